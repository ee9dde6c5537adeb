using System;
using System.Collections;
using System.Collections.Generic;
using Baize.V1;

namespace Baize
{
    /// <summary>A mirror's chips, bottom first. A foreach over them makes no garbage.</summary>
    public sealed class ChipCollection : IReadOnlyCollection<Chip>
    {
        // The chips lie in order in a list of short blocks, none of which is empty. So adding or removing a chip
        // anywhere in the pile takes two binary searches, and shifts the chips of one block only.
        private const int MaxBlockSize = 128;

        private readonly List<List<Chip>> _blocks = new();
        private readonly Stack<List<Chip>> _spareBlocks = new();

        internal ChipCollection()
        {
        }

        /// <summary>How many chips the mirror holds.</summary>
        public int Count { get; private set; }

        /// <summary>Goes through the chips in rising z. Finish before the client is polled again.</summary>
        public Enumerator GetEnumerator() => new(_blocks);

        IEnumerator<Chip> IEnumerable<Chip>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal void Add(Chip chip)
        {
            if (_blocks.Count == 0)
            {
                _blocks.Add(NewBlock());
            }
            int index = FindBlock(chip);
            List<Chip> block = _blocks[index];
            block.Insert(~block.BinarySearch(chip, BottomFirst.Instance), chip);
            Count++;
            if (block.Count == MaxBlockSize)
            {
                _blocks.Insert(index + 1, NewBlock());
                MoveChips(block, MaxBlockSize / 2, _blocks[index + 1]);
            }
        }

        internal void Remove(Chip chip)
        {
            int index = FindBlock(chip);
            List<Chip> block = _blocks[index];
            block.RemoveAt(block.BinarySearch(chip, BottomFirst.Instance));
            Count--;

            // Small blocks are joined, so that the few chips that outlast their neighbours do not keep a block each.
            if (index > 0 && _blocks[index - 1].Count + block.Count <= MaxBlockSize / 2)
            {
                MoveChips(block, 0, _blocks[index - 1]);
            }
            if (block.Count == 0)
            {
                _blocks.RemoveAt(index);
                _spareBlocks.Push(block);
            }
        }

        internal void Clear()
        {
            foreach (List<Chip> block in _blocks)
            {
                block.Clear();
                _spareBlocks.Push(block);
            }
            _blocks.Clear();
            Count = 0;
        }

        private static void MoveChips(List<Chip> from, int start, List<Chip> to)
        {
            for (int i = start; i < from.Count; i++)
            {
                to.Add(from[i]);
            }
            from.RemoveRange(start, from.Count - start);
        }

        private List<Chip> NewBlock() => _spareBlocks.Count > 0 ? _spareBlocks.Pop() : new List<Chip>(MaxBlockSize);

        // Finds the last block that does not start above the chip, or else the first block.
        private int FindBlock(Chip chip)
        {
            int low = 0;
            int high = _blocks.Count - 1;
            while (low < high)
            {
                int middle = (low + high + 1) / 2;
                if (BottomFirst.Instance.Compare(_blocks[middle][0], chip) <= 0)
                {
                    low = middle;
                }
                else
                {
                    high = middle - 1;
                }
            }
            return low;
        }

        /// <summary>A place among the chips.</summary>
        public struct Enumerator : IEnumerator<Chip>
        {
            private readonly List<List<Chip>> _blocks;
            private int _block;
            private int _index;

            internal Enumerator(List<List<Chip>> blocks)
            {
                _blocks = blocks;
                _block = 0;
                _index = -1;
            }

            /// <inheritdoc/>
            public Chip Current => _blocks[_block][_index];

            object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext()
            {
                if (_block < _blocks.Count && ++_index >= _blocks[_block].Count)
                {
                    _block++;
                    _index = 0;
                }
                return _block < _blocks.Count;
            }

            void IEnumerator.Reset() => this = new Enumerator(_blocks);

            void IDisposable.Dispose()
            {
            }
        }

        private sealed class BottomFirst : IComparer<Chip>
        {
            public static readonly BottomFirst Instance = new();

            public int Compare(Chip a, Chip b) => a.Z != b.Z ? a.Z.CompareTo(b.Z) : a.Id.CompareTo(b.Id);
        }
    }
}
