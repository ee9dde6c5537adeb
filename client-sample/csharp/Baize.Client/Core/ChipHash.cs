using System;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>A chip's share of its table's checksum, as the top of watch.proto defines it.</summary>
    internal static class ChipHash
    {
        /// <summary>The server rounds every length to a whole number of these steps.</summary>
        public const double StepsPerUnit = 10000;

        public static uint Of(Chip chip)
        {
            if (chip.State == State.Covered)
            {
                return 0;
            }
            uint hash = 0x811C9DC5;
            hash = Mix(hash, chip.Id);
            hash = Mix(hash, chip.Z);
            hash = Mix(hash, Steps(chip.X));
            hash = Mix(hash, Steps(chip.Y));
            hash = Mix(hash, Steps(chip.Radius));
            hash = Mix(hash, chip.Value);
            hash = Mix(hash, (ulong)chip.State);
            return Mix(hash, chip.Zone);
        }

        private static ulong Steps(double length) => (ulong)(long)Math.Round(length * StepsPerUnit);

        private static uint Mix(uint hash, ulong word)
        {
            hash = (hash ^ (uint)word) * 0x9E3779B1;
            return hash ^ (hash >> 15);
        }
    }
}
