using System.Collections.Generic;
using System.Linq;
using Baize.Core;
using Baize.V1;
using Google.Protobuf.Collections;

namespace Baize
{
    /// <summary>A local copy of a table, which a <see cref="Watch"/> keeps up to date. It starts out empty.</summary>
    /// <remarks>
    /// Do not change the messages that it gives out. It reuses its chips, totals and counts, so those are valid only
    /// until the next snapshot or update: keep a chip's id, or a Clone() of it. Zones, rounds and settings may be kept.
    /// </remarks>
    public sealed class Mirror
    {
        private readonly bool _includeCovered;
        private readonly Dictionary<ulong, Chip> _chipsById = new();
        private readonly Pool<Chip> _chipPool = new(() => new Chip());
        private readonly Pool<ZoneContact> _contactPool = new(() => new ZoneContact());

        // These three lists have an entry for each zone, in the same order.
        private readonly List<uint> _zoneNumbers = new();
        private readonly List<Zone> _zones = new();
        private readonly List<ZoneTotal> _totals = new();

        internal Mirror(bool includeCovered) => _includeCovered = includeCovered;

        /// <summary>Names this life of the table. It is 0 until the first snapshot.</summary>
        public ulong Epoch { get; private set; }

        /// <summary>The sequence number of the latest snapshot or update.</summary>
        public ulong Sequence { get; private set; }

        /// <summary>The checksum of the visible chips that the mirror holds.</summary>
        public uint Checksum { get; private set; }

        /// <summary>The visible chips, bottom first, with the covered ones if the watch asked for them.</summary>
        public ChipCollection Chips { get; } = new();

        /// <summary>The zones, by rising number.</summary>
        public IReadOnlyList<Zone> Zones => _zones;

        /// <summary>A total for each zone, in the order of <see cref="Zones"/>. Covered chips count too.</summary>
        public IReadOnlyList<ZoneTotal> Totals => _totals;

        /// <summary>How many chips the table has in each state, and their value.</summary>
        public Counts Counts { get; } = new();

        /// <summary>The present round, with its result once that is announced.</summary>
        public Round Round { get; private set; } = new();

        /// <summary>The table's settings.</summary>
        public Settings Settings { get; private set; } = new();

        /// <summary>Gives the chip with this id, or null if the mirror does not hold it.</summary>
        public Chip? FindChip(ulong id) => _chipsById.TryGetValue(id, out Chip chip) ? chip : null;

        /// <summary>Gives the zone with this number, or null.</summary>
        public Zone? FindZone(uint number)
        {
            int index = _zoneNumbers.BinarySearch(number);
            return index >= 0 ? _zones[index] : null;
        }

        /// <summary>Gives the zone with this name, or null.</summary>
        public Zone? FindZone(string name)
        {
            foreach (Zone zone in _zones)
            {
                if (zone.Name == name)
                {
                    return zone;
                }
            }
            return null;
        }

        /// <summary>Gives the total of the zone with this number, or null if there is no such zone.</summary>
        public ZoneTotal? FindTotal(uint zone)
        {
            int index = _zoneNumbers.BinarySearch(zone);
            return index >= 0 ? _totals[index] : null;
        }

        /// <summary>Replaces everything with a whole snapshot.</summary>
        internal void Load(SnapshotPart snapshot)
        {
            Summary summary = snapshot.Summary;
            Epoch = snapshot.Epoch;
            Sequence = snapshot.Sequence;
            Round = summary.Round ?? new Round();
            Settings = summary.Settings ?? new Settings();
            SetCounts(summary.Counts);

            _zoneNumbers.Clear();
            _zones.Clear();
            _totals.Clear();
            foreach (Zone zone in summary.Zones.OrderBy(zone => zone.Number))
            {
                SetZone(zone);
            }
            SetTotals(summary.Totals);

            ForgetAllChips();
            StoreChips(snapshot.Chips);
        }

        /// <summary>
        /// Takes the steps of "Applying an update" in docs/protocol.md. The loops use indexes, since a foreach over a
        /// repeated field makes garbage.
        /// </summary>
        internal void Apply(Update update)
        {
            if (update.Cleared)
            {
                ForgetAllChips();
            }
            for (int i = 0; i < update.Removed.Count; i++)
            {
                ForgetChip(update.Removed[i]);
            }

            StoreChips(update.Uncovered);
            StoreChips(update.Moved);
            StoreChips(update.Dropped);

            for (int i = 0; i < update.Exposed.Count; i++)
            {
                SetState(update.Exposed[i], State.Exposed);
            }
            for (int i = 0; i < update.Partial.Count; i++)
            {
                SetState(update.Partial[i], State.Partial);
            }
            for (int i = 0; i < update.Covered.Count; i++)
            {
                SetState(update.Covered[i].Id, State.Covered);
            }

            for (int i = 0; i < update.ZonesRemoved.Count; i++)
            {
                RemoveZone(update.ZonesRemoved[i]);
            }
            for (int i = 0; i < update.ZonesSet.Count; i++)
            {
                SetZone(update.ZonesSet[i]);
            }
            for (int i = 0; i < update.Reassigned.Count; i++)
            {
                Reassign(update.Reassigned[i]);
            }

            SetTotals(update.Totals);
            SetCounts(update.Counts);
            Round = update.Round ?? Round;
            Sequence = update.Sequence;
        }

        private void StoreChips(RepeatedField<Chip> chips)
        {
            for (int i = 0; i < chips.Count; i++)
            {
                Chip source = chips[i];
                ForgetChip(source.Id);
                if (source.State != State.Covered || _includeCovered)
                {
                    Chip chip = CopyChip(source);
                    _chipsById.Add(chip.Id, chip);
                    Chips.Add(chip);
                    Checksum += ChipHash.Of(chip);
                }
            }
        }

        private Chip CopyChip(Chip source)
        {
            Chip chip = _chipPool.Take();
            chip.Id = source.Id;
            chip.Z = source.Z;
            chip.X = source.X;
            chip.Y = source.Y;
            chip.Radius = source.Radius;
            chip.Value = source.Value;
            chip.Owner = source.Owner;
            chip.Tag = source.Tag;
            chip.State = source.State;
            chip.Zone = source.Zone;
            SetContacts(chip, source.Contacts);
            return chip;
        }

        private void SetContacts(Chip chip, RepeatedField<ZoneContact> contacts)
        {
            _contactPool.ReturnAll(chip.Contacts);
            for (int i = 0; i < contacts.Count; i++)
            {
                ZoneContact contact = _contactPool.Take();
                contact.Zone = contacts[i].Zone;
                contact.Contact = contacts[i].Contact;
                chip.Contacts.Add(contact);
            }
        }

        private void ForgetChip(ulong id)
        {
            if (_chipsById.Remove(id, out Chip chip))
            {
                Checksum -= ChipHash.Of(chip);
                Chips.Remove(chip);
                _chipPool.Return(chip);
            }
        }

        private void ForgetAllChips()
        {
            foreach (Chip chip in Chips)
            {
                _chipPool.Return(chip);
            }
            Chips.Clear();
            _chipsById.Clear();
            Checksum = 0;
        }

        private void SetState(ulong id, State state)
        {
            if (state == State.Covered && !_includeCovered)
            {
                ForgetChip(id);
            }
            else if (_chipsById.TryGetValue(id, out Chip chip))
            {
                Checksum -= ChipHash.Of(chip);
                chip.State = state;
                Checksum += ChipHash.Of(chip);
            }
        }

        private void Reassign(Reassignment reassignment)
        {
            if (_chipsById.TryGetValue(reassignment.Id, out Chip chip))
            {
                Checksum -= ChipHash.Of(chip);
                chip.Zone = reassignment.Zone;
                SetContacts(chip, reassignment.Contacts);
                Checksum += ChipHash.Of(chip);
            }
        }

        private void SetZone(Zone zone)
        {
            int index = _zoneNumbers.BinarySearch(zone.Number);
            if (index >= 0)
            {
                _zones[index] = zone;
                return;
            }
            _zoneNumbers.Insert(~index, zone.Number);
            _zones.Insert(~index, zone);
            _totals.Insert(~index, new ZoneTotal { Zone = zone.Number });
        }

        private void RemoveZone(uint number)
        {
            int index = _zoneNumbers.BinarySearch(number);
            if (index >= 0)
            {
                _zoneNumbers.RemoveAt(index);
                _zones.RemoveAt(index);
                _totals.RemoveAt(index);
            }
        }

        private void SetTotals(RepeatedField<ZoneTotal> totals)
        {
            for (int i = 0; i < totals.Count; i++)
            {
                if (FindTotal(totals[i].Zone) is ZoneTotal total)
                {
                    total.Count = totals[i].Count;
                    total.Value = totals[i].Value;
                }
            }
        }

        private void SetCounts(Counts? counts)
        {
            Counts.Exposed = counts?.Exposed ?? 0;
            Counts.Partial = counts?.Partial ?? 0;
            Counts.Covered = counts?.Covered ?? 0;
            Counts.Value = counts?.Value ?? 0;
        }
    }
}
