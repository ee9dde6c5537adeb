using System.Collections.Generic;
using Baize.V1;
using Google.Protobuf;

namespace Baize.Core
{
    /// <summary>Turns a well-formed pack into its updates, one at a time and always in the same objects.</summary>
    internal sealed class PackReader
    {
        private readonly Update _update = new() { Counts = new Counts() };
        private readonly Pool<Chip> _chipPool = new(() => new Chip());
        private readonly Pool<ZoneContact> _contactPool = new(() => new ZoneContact());
        private readonly Pool<Burial> _burialPool = new(() => new Burial());
        private readonly Pool<ZoneTotal> _totalPool = new(() => new ZoneTotal());
        private readonly Dictionary<uint, ZoneTotal> _totalsByZone = new();
        private Pack _pack = new();

        // The next row of each group of columns.
        private int _row;
        private int _chip;
        private int _contact;
        private int _partial;
        private int _covered;
        private int _noteByte;
        private long _time;

        public bool IsAtEnd => _row == _pack.Times.Count;

        public void Start(Pack pack)
        {
            _pack = pack;
            _row = _chip = _contact = _partial = _covered = _noteByte = 0;
            _time = 0;
        }

        /// <summary>
        /// Gives the next update, without its checksum, or null if it cannot be right. The mirror must have applied all
        /// earlier updates, since the counts and totals follow from it.
        /// </summary>
        public Update? Read(Mirror mirror)
        {
            Reset(mirror);
            _time += _pack.Times[_row];
            _update.Table = _pack.Table;
            _update.Sequence = _pack.Sequence + (ulong)_row;
            _update.Time = (ulong)_time;

            int noteSize = (int)_pack.NoteSizes.At(_row);
            _update.Note = noteSize == 0
                ? ByteString.Empty
                : ByteString.CopyFrom(_pack.Notes.Span.Slice(_noteByte, noteSize));
            _noteByte += noteSize;

            bool isRight = ReadDrops(mirror) && ReadOlderChips(mirror);
            _row++;
            return isRight ? _update : null;
        }

        /// <summary>Whether the mirror, after the last update, is as the pack says that it must be.</summary>
        public bool AgreesWith(Mirror mirror)
        {
            for (int i = 0; i < _pack.Totals.Count; i++)
            {
                ZoneTotal total = _pack.Totals[i];
                if (mirror.FindTotal(total.Zone) is not ZoneTotal own || own.Count != total.Count ||
                    own.Value != total.Value)
                {
                    return false;
                }
            }

            // Equals would also compare the fields that a later release may add.
            Counts counts = _pack.Counts ?? new Counts();
            return mirror.Checksum == _pack.Checksum &&
                mirror.Counts.Exposed == counts.Exposed &&
                mirror.Counts.Partial == counts.Partial &&
                mirror.Counts.Covered == counts.Covered &&
                mirror.Counts.Value == counts.Value;
        }

        private void Reset(Mirror mirror)
        {
            _chipPool.ReturnAll(_update.Dropped);
            _burialPool.ReturnAll(_update.Covered);
            _totalPool.ReturnAll(_update.Totals);
            _totalsByZone.Clear();
            _update.Partial.Clear();
            _update.Counts.Exposed = mirror.Counts.Exposed;
            _update.Counts.Partial = mirror.Counts.Partial;
            _update.Counts.Covered = mirror.Counts.Covered;
            _update.Counts.Value = mirror.Counts.Value;
        }

        private bool ReadDrops(Mirror mirror)
        {
            Counts counts = _update.Counts;
            for (uint left = _pack.DropCounts.At(_row); left > 0; left--)
            {
                Chip chip = ReadChip();
                _update.Dropped.Add(chip);
                counts.Value += chip.Value;
                switch (chip.State)
                {
                    case State.Exposed:
                        counts.Exposed++;
                        break;
                    case State.Partial:
                        counts.Partial++;
                        break;
                    case State.Covered:
                        counts.Covered++;
                        break;
                    default:
                        return false;
                }
                if (chip.Zone != 0)
                {
                    ZoneTotal total = TotalOf(chip.Zone, mirror);
                    total.Count++;
                    total.Value += chip.Value;
                }
            }
            return true;
        }

        private Chip ReadChip()
        {
            Chip chip = _chipPool.Take();
            chip.Id = _pack.FirstId + (ulong)_chip;
            chip.Z = _pack.FirstZ + (ulong)_chip;
            chip.X = _pack.Xs[_chip] / ChipHash.StepsPerUnit;
            chip.Y = _pack.Ys[_chip] / ChipHash.StepsPerUnit;
            chip.Radius = _pack.Radii.At(_chip) / ChipHash.StepsPerUnit;
            chip.Value = _pack.Values.At(_chip);
            chip.Owner = Text(_pack.Owners.At(_chip));
            chip.Tag = Text(_pack.Tags.At(_chip));
            chip.State = _pack.States.At(_chip);
            chip.Zone = _pack.Zones.At(_chip);

            _contactPool.ReturnAll(chip.Contacts);
            for (uint left = _pack.ContactCounts.At(_chip); left > 0; left--, _contact++)
            {
                ZoneContact contact = _contactPool.Take();
                contact.Zone = _pack.ContactZones[_contact];
                contact.Contact = _pack.Contacts.At(_contact);
                chip.Contacts.Add(contact);
            }
            _chip++;
            return chip;
        }

        private string Text(uint number) => number == 0 ? "" : _pack.Texts[(int)number - 1];

        // Gives the update's total for a zone, which starts out as the table's.
        private ZoneTotal TotalOf(uint zone, Mirror mirror)
        {
            if (!_totalsByZone.TryGetValue(zone, out ZoneTotal total))
            {
                ZoneTotal? before = mirror.FindTotal(zone);
                total = _totalPool.Take();
                total.Zone = zone;
                total.Count = before?.Count ?? 0;
                total.Value = before?.Value ?? 0;
                _totalsByZone.Add(zone, total);
                _update.Totals.Add(total);
            }
            return total;
        }

        // Reads `partial` and `covered`, which name each chip by how much older it is than the update's last.
        private bool ReadOlderChips(Mirror mirror)
        {
            Counts counts = _update.Counts;
            ulong firstId = _update.Dropped[0].Id;
            ulong lastId = _update.Dropped[_update.Dropped.Count - 1].Id;
            for (uint left = _pack.PartialCounts.At(_row); left > 0; left--, _partial++)
            {
                _update.Partial.Add(lastId - _pack.Partial[_partial]);
                counts.Exposed--;
                counts.Partial++;
            }
            for (uint left = _pack.CoveredCounts.At(_row); left > 0; left--, _covered++)
            {
                Burial burial = _burialPool.Take();
                burial.Id = lastId - _pack.Covered[_covered];
                burial.By = lastId - _pack.CoveredBy.At(_covered);
                _update.Covered.Add(burial);
                if (burial.Id >= firstId)
                {
                    // The update's own chips came as covered, and were counted so.
                    continue;
                }
                switch (mirror.FindChip(burial.Id)?.State)
                {
                    case State.Exposed:
                        counts.Exposed--;
                        break;
                    case State.Partial:
                        counts.Partial--;
                        break;
                    default:
                        return false;
                }
                counts.Covered++;
            }
            return true;
        }
    }
}
