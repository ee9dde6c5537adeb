using System.Text;
using Baize.V1;
using Google.Protobuf.Collections;

namespace Baize.Core
{
    /// <summary>The shape of a pack's columns, as "Packs" in docs/protocol.md gives it.</summary>
    internal static class PackFormat
    {
        private const ulong NumberLimit = 1UL << 53;
        private const int MaxTextBytes = 256;

        /// <summary>Reads a short column, whose last entry holds for the remaining rows.</summary>
        public static T At<T>(this RepeatedField<T> column, int row)
            where T : struct =>
            row < column.Count ? column[row] : column.Count > 0 ? column[column.Count - 1] : default;

        /// <summary>Whether a pack can be unpacked. It takes time in proportion to the pack's size.</summary>
        public static bool IsWellFormed(Pack pack)
        {
            int updates = pack.Times.Count;
            int chips = pack.Xs.Count;
            return updates > 0 &&
                AddsUp(pack.DropCounts, updates, chips) &&
                AddsUp(pack.PartialCounts, updates, pack.Partial.Count) &&
                AddsUp(pack.CoveredCounts, updates, pack.Covered.Count) &&
                AddsUp(pack.NoteSizes, updates, pack.Notes.Length) &&
                AddsUp(pack.ContactCounts, chips, pack.ContactZones.Count) &&
                pack.Ys.Count == chips &&
                pack.Radii.Count <= chips &&
                pack.Values.Count <= chips &&
                pack.Owners.Count <= chips &&
                pack.Tags.Count <= chips &&
                pack.States.Count <= chips &&
                pack.Zones.Count <= chips &&
                pack.Contacts.Count <= pack.ContactZones.Count &&
                pack.CoveredBy.Count <= pack.Covered.Count &&
                StaysInRange(pack.Sequence, updates) &&
                StaysInRange(pack.FirstId, chips) &&
                StaysInRange(pack.FirstZ, chips) &&
                HasSoundTexts(pack) &&
                HasSoundUpdates(pack);
        }

        private static bool AddsUp(RepeatedField<uint> counts, int rows, int length)
        {
            long sum = 0;
            for (int row = 0; row < rows; row++)
            {
                sum += counts.At(row);
            }
            return counts.Count <= rows && sum == length;
        }

        private static bool StaysInRange(ulong first, int count) => first <= NumberLimit - (ulong)count;

        private static bool HasSoundTexts(Pack pack)
        {
            for (int i = 0; i < pack.Texts.Count; i++)
            {
                if (Encoding.UTF8.GetByteCount(pack.Texts[i]) > MaxTextBytes)
                {
                    return false;
                }
            }
            for (int chip = 0; chip < pack.Xs.Count; chip++)
            {
                if (pack.Owners.At(chip) > pack.Texts.Count || pack.Tags.At(chip) > pack.Texts.Count)
                {
                    return false;
                }
            }
            return true;
        }

        private static bool HasSoundUpdates(Pack pack)
        {
            long time = 0;
            ulong lastId = pack.FirstId - 1;
            int partial = 0;
            int covered = 0;
            for (int row = 0; row < pack.Times.Count; row++)
            {
                uint drops = pack.DropCounts.At(row);
                lastId += drops;
                time += pack.Times[row];
                if (drops == 0 || time < 0 || time >= (long)NumberLimit)
                {
                    return false;
                }
                for (uint left = pack.PartialCounts.At(row); left > 0; left--, partial++)
                {
                    if (pack.Partial[partial] >= lastId)
                    {
                        return false;
                    }
                }
                for (uint left = pack.CoveredCounts.At(row); left > 0; left--, covered++)
                {
                    if (pack.Covered[covered] >= lastId || pack.CoveredBy.At(covered) >= drops)
                    {
                        return false;
                    }
                }
            }
            return true;
        }
    }
}
