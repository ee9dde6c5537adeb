using System;
using static Baize.NativeMethods;

namespace Baize
{
    /// <summary>An ordered pile of round chips that knows exactly which are covered. It needs no server.</summary>
    /// <remarks>
    /// Lengths are rounded to 0.0001. Coordinates lie within ±100,000, and a radius is at most 10,000. Bad input throws a
    /// <see cref="PileException"/> and changes nothing. No call that succeeds makes garbage. Use a pile from one thread
    /// at a time.
    /// </remarks>
    public sealed class Pile : IDisposable
    {
        private readonly PileHandle _pile = new();

        /// <summary>Makes an empty pile.</summary>
        public Pile()
        {
            if (_pile.IsInvalid)
            {
                throw new PileException(PileError.OutOfMemory);
            }
        }

        /// <summary>All the chips on the pile.</summary>
        public int Count
        {
            get
            {
                Check(baize_pile_count(_pile, out nuint chips, out _));
                return (int)chips;
            }
        }

        /// <summary>The chips that are exposed or partial.</summary>
        public int VisibleCount
        {
            get
            {
                Check(baize_pile_count(_pile, out _, out nuint visible));
                return (int)visible;
            }
        }

        /// <summary>
        /// How many chips had their state changed by the last successful edit. A chip that it dropped or removed is not
        /// among them, but one that it moved can be.
        /// </summary>
        public int ChangeCount => Changes.Length;

        // This points into the native pile, so it must not outlive the next edit, nor reach the user.
        private unsafe ReadOnlySpan<ChipChange> Changes
        {
            get
            {
                ChipChange* first;
                Check(baize_pile_changes(_pile, &first, out nuint count));
                return new ReadOnlySpan<ChipChange>(first, (int)count);
            }
        }

        /// <summary>Drops a chip on top, and gives its id. Ids count from 1, and a pile never uses one twice.</summary>
        public ulong Drop(double x, double y, double radius)
        {
            Check(baize_pile_drop(_pile, x, y, radius, out ulong id));
            return id;
        }

        /// <summary>Lifts a chip and drops it on top, with the same id and radius.</summary>
        public void Move(ulong id, double x, double y) => Check(baize_pile_move(_pile, id, x, y));

        /// <summary>Removes one chip.</summary>
        public unsafe void Remove(ulong id) => Check(baize_pile_remove(_pile, &id, 1));

        /// <summary>Removes all of these chips, or none. That is quicker than removing them one by one.</summary>
        public unsafe void Remove(ReadOnlySpan<ulong> ids)
        {
            fixed (ulong* first = ids)
            {
                Check(baize_pile_remove(_pile, first, (nuint)ids.Length));
            }
        }

        /// <summary>Removes every chip, and frees their memory.</summary>
        public void Clear() => Check(baize_pile_clear(_pile));

        /// <summary>
        /// While this is on, a chip leaves the pile as soon as it is covered, though the changes tell of its burial.
        /// Memory then follows the visible chips, but no removal or move brings such a chip back.
        /// </summary>
        public void ForgetCovered(bool forgets) => Check(baize_pile_forget_covered(_pile, forgets ? 1 : 0));

        /// <summary>One of the last edit's <see cref="ChangeCount"/> changes, which are in no order.</summary>
        /// <remarks>Each edit replaces the changes, so read them all before you edit the pile again.</remarks>
        public ChipChange GetChange(int index)
        {
            ReadOnlySpan<ChipChange> changes = Changes;
            if (index < 0 || index >= changes.Length)
            {
                throw new ArgumentOutOfRangeException(nameof(index), index, "It must be from 0 to ChangeCount - 1.");
            }

            ChipChange change = changes[index];
            GC.KeepAlive(_pile);
            return change;
        }

        /// <summary>How much of a chip shows.</summary>
        public ChipState GetState(ulong id) => GetChip(id).State;

        /// <summary>Where a chip lies, and how much of it shows.</summary>
        public unsafe PileChip GetChip(ulong id)
        {
            PileChip chip;
            Check(baize_pile_chip(_pile, id, &chip));
            return chip;
        }

        /// <summary>Writes the ids of the visible chips in the order in which to draw them, bottom first.</summary>
        /// <returns>How many there are, which may be more than <paramref name="ids"/> had room for.</returns>
        public unsafe int GetVisible(Span<ulong> ids)
        {
            fixed (ulong* first = ids)
            {
                Check(baize_pile_visible(_pile, first, (nuint)ids.Length, out nuint count));
                return (int)count;
            }
        }

        /// <summary>Writes the ids of the chips, covered or not, that share a point with a shape, topmost first.</summary>
        /// <returns>How many there are, which may be more than <paramref name="ids"/> had room for.</returns>
        public int Hit(in PileShape shape, Span<ulong> ids) => shape.Hit(_pile, ids);

        /// <summary>Frees the pile's native memory now, and not when the garbage collector gets to it.</summary>
        public void Dispose() => _pile.Dispose();
    }
}
