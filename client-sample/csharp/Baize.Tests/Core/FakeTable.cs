using Baize.V1;

namespace Baize.Tests.Core;

/// <summary>
/// A plain model of table t with two zones, which makes the messages that a server would send about it.
/// </summary>
internal sealed class FakeTable(int seed)
{
    private readonly Random _random = new(seed);
    private readonly ZoneTotal[] _totals = [new() { Zone = 1 }, new() { Zone = 2 }];
    private readonly Counts _counts = new();
    private ulong _lastId;

    public SortedDictionary<ulong, Chip> VisibleChips { get; } = [];

    public ulong Sequence { get; private set; } = 1;

    public uint Checksum { get; private set; }

    public static uint Hash(Chip chip)
    {
        long[] words =
        [
            (long)chip.Id, (long)chip.Z, (long)Math.Round(chip.X * 10000), (long)Math.Round(chip.Y * 10000),
            (long)Math.Round(chip.Radius * 10000), (long)chip.Value, (long)chip.State, chip.Zone,
        ];
        uint hash = 0x811C9DC5;
        foreach (long word in words)
        {
            hash = (hash ^ (uint)word) * 0x9E3779B1;
            hash ^= hash >> 15;
        }
        return hash;
    }

    public SnapshotPart Snapshot() => new()
    {
        Table = "t",
        Epoch = 7,
        Sequence = Sequence,
        Last = true,
        Chips = { VisibleChips.Values.Select(chip => chip.Clone()) },
        Summary = new Summary
        {
            Zones = { new Zone { Name = "left", Number = 1 }, new Zone { Name = "right", Number = 2 } },
            Totals = { _totals.Select(total => total.Clone()) },
            Counts = _counts.Clone(),
            Checksum = Checksum,
        },
    };

    /// <summary>
    /// Makes a pack of updates that each drop a chip. Once 20 are visible, each also covers the oldest.
    /// </summary>
    public Pack NextPack(int updates)
    {
        var pack = new Pack
        {
            Table = "t",
            Sequence = Sequence + 1,
            FirstId = _lastId + 1,
            FirstZ = _lastId + 1,
            DropCounts = { 1 },
            Radii = { 5000 },
            Values = { 25 },
            Owners = { 1 },
            Texts = { "ann" },
            States = { State.Exposed },
            ContactCounts = { 1 },
            Contacts = { Contact.Inside },
        };
        for (int i = 0; i < updates; i++)
        {
            Chip chip = Drop();
            pack.Times.Add(1);
            pack.Xs.Add((int)Math.Round(chip.X * 10000));
            pack.Ys.Add((int)Math.Round(chip.Y * 10000));
            pack.Zones.Add(chip.Zone);
            pack.ContactZones.Add(chip.Zone);
            bool covers = VisibleChips.Count > 20;
            pack.CoveredCounts.Add(covers ? 1u : 0u);
            if (covers)
            {
                pack.Covered.Add(chip.Id - CoverOldest());
            }
        }
        pack.Totals.Add(_totals.Where(total => pack.Zones.Contains(total.Zone)).Select(total => total.Clone()));
        pack.Counts = _counts.Clone();
        pack.Checksum = Checksum;
        return pack;
    }

    private Chip Drop()
    {
        uint zone = (uint)_random.Next(1, 3);
        var chip = new Chip
        {
            Id = ++_lastId,
            Z = _lastId,
            X = _random.Next(-100_000, 100_000) / 10000.0,
            Y = _random.Next(-100_000, 100_000) / 10000.0,
            Radius = 0.5,
            Value = 25,
            Owner = "ann",
            State = State.Exposed,
            Zone = zone,
            Contacts = { new ZoneContact { Zone = zone, Contact = Contact.Inside } },
        };
        VisibleChips.Add(chip.Id, chip);
        Sequence++;
        Checksum += Hash(chip);
        _counts.Exposed++;
        _counts.Value += chip.Value;
        _totals[zone - 1].Count++;
        _totals[zone - 1].Value += chip.Value;
        return chip;
    }

    private ulong CoverOldest()
    {
        Chip oldest = VisibleChips.Values.First();
        VisibleChips.Remove(oldest.Id);
        Checksum -= Hash(oldest);
        _counts.Exposed--;
        _counts.Covered++;
        return oldest.Id;
    }
}
