using System.Collections.Generic;
using Baize.V1;

namespace Baize.Samples
{
    /// <summary>
    /// Works out which chips to draw in each frame, and where. A mirror forgets a chip as soon as it
    /// is covered. This class keeps it until the chip that buries it has landed.
    /// </summary>
    public sealed class ChipAnimator
    {
        private readonly List<AnimatedChip> _chips = new();
        private readonly Dictionary<ulong, AnimatedChip> _chipsById = new();
        private readonly double _handX;
        private readonly double _handY;

        /// <summary>Dropped chips fly in from the hand, which is a point in the table's coordinates.</summary>
        public ChipAnimator(double handX, double handY)
        {
            _handX = handX;
            _handY = handY;
        }

        /// <summary>The chips to draw, bottom first.</summary>
        public IReadOnlyList<AnimatedChip> Chips => _chips;

        /// <summary>Replaces all the chips with those of a snapshot, with no animation.</summary>
        public void Reset(IEnumerable<Chip> chips)
        {
            Clear();
            foreach (Chip chip in chips)
            {
                Put(chip, flightSeconds: 0);
            }
        }

        /// <summary>Starts the animations of an update. Its chips land after so many seconds.</summary>
        public void Apply(Update update, double flightSeconds)
        {
            if (update.Cleared)
            {
                Clear();
            }

            // The loops use indexes, since a foreach over a repeated field makes garbage.
            for (int i = 0; i < update.Removed.Count; i++)
            {
                Remove(update.Removed[i]);
            }
            for (int i = 0; i < update.Uncovered.Count; i++)
            {
                Uncover(update.Uncovered[i]);
            }
            for (int i = 0; i < update.Moved.Count; i++)
            {
                Put(update.Moved[i], flightSeconds);
            }
            for (int i = 0; i < update.Dropped.Count; i++)
            {
                Put(update.Dropped[i], flightSeconds);
            }
            for (int i = 0; i < update.Covered.Count; i++)
            {
                Burial burial = update.Covered[i];
                if (_chipsById.TryGetValue(burial.Id, out AnimatedChip buried))
                {
                    buried.BuryUnder(_chipsById[burial.By]);
                }
            }
        }

        /// <summary>Moves the chips that are in the air, and destroys those that now lie buried.</summary>
        public void Advance(double seconds)
        {
            for (int index = _chips.Count - 1; index >= 0; index--)
            {
                AnimatedChip chip = _chips[index];
                chip.Advance(seconds);
                if (chip.IsBuried)
                {
                    _chips.RemoveAt(index);
                    _chipsById.Remove(chip.Id);
                }
            }
        }

        private void Clear()
        {
            _chips.Clear();
            _chipsById.Clear();
        }

        private void Remove(ulong id)
        {
            if (_chipsById.Remove(id, out AnimatedChip chip))
            {
                _chips.Remove(chip);
            }
        }

        private void Uncover(Chip chip)
        {
            // The chip is still here if the one that was to bury it has been taken out of the air.
            if (_chipsById.TryGetValue(chip.Id, out AnimatedChip drawn))
            {
                drawn.CancelBurial();
            }
            else
            {
                Put(chip, flightSeconds: 0);
            }
        }

        private void Put(Chip chip, double flightSeconds)
        {
            _chipsById.TryGetValue(chip.Id, out AnimatedChip earlier);
            var animated = new AnimatedChip(chip, earlier?.X ?? _handX, earlier?.Y ?? _handY, flightSeconds);
            Remove(chip.Id);

            // Most chips belong on top, so the search starts there.
            int index = _chips.Count;
            while (index > 0 && _chips[index - 1].Z > chip.Z)
            {
                index--;
            }
            _chips.Insert(index, animated);
            _chipsById.Add(chip.Id, animated);
        }
    }
}
