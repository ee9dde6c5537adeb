using Baize.V1;

namespace Baize.Tests.Core;

public class MirrorTests
{
    private readonly FakeNetwork _network = new();
    private readonly Dictionary<ulong, Chip> _chips = [];
    private ulong _sequence = 1;

    public MirrorTests()
    {
        Welcome welcome = _network.NewWelcome();
        welcome.Limits.FrameBytes = 16 << 20;
        _network.Connect(welcome);
    }

    [Fact]
    public void The_checksum_is_that_of_the_example_in_the_schema()
    {
        Mirror mirror = Start();
        var chip =
            new Chip { Id = 1, Z = 2, X = -1.5, Y = 2, Radius = 0.5, Value = 25, State = State.Exposed, Zone = 3 };
        _chips[1] = chip;
        Apply(new Update { Dropped = { chip } });
        Assert.Equal(0x16F71D8Du, mirror.Checksum);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Chips_stay_in_order_through_every_kind_of_change(bool includeCovered)
    {
        Mirror mirror = Start(includeCovered);
        var random = new Random(5);
        ulong top = 0;
        for (int step = 0; step < 600; step++)
        {
            var update = new Update { Cleared = step == 400 };
            if (update.Cleared)
            {
                _chips.Clear();
            }
            int changes = step % 100 < 70 ? 6 : 60;
            foreach (Chip chip in _chips.Values.OrderBy(_ => random.Next()).Take(changes).ToList())
            {
                Change(chip, update, random.Next(6), ++top);
            }
            for (int i = 0; i < 8; i++)
            {
                update.Dropped.Add(
                    _chips[++top] = new Chip { Id = top, Z = top, State = State.Exposed, Tag = $"{top}" });
            }
            Apply(update);

            Chip[] expected =
                [.. _chips.Values.Where(chip => includeCovered || chip.State != State.Covered).OrderBy(chip => chip.Z)];
            Assert.True(expected.SequenceEqual(mirror.Chips), $"step {step}");
            Assert.Equal(expected.Length, mirror.Chips.Count);
        }
    }

    [Fact]
    public void A_replaced_zone_keeps_its_total_and_a_new_one_with_an_old_number_starts_at_zero()
    {
        Mirror mirror = Start();
        Apply(new Update { Totals = { new ZoneTotal { Zone = 1, Value = 5 }, new ZoneTotal { Zone = 2, Value = 7 } } });
        Apply(new Update
        {
            ZonesRemoved = { 1 },
            ZonesSet = { new Zone { Name = "right", Number = 2, Max = 9 }, new Zone { Name = "new", Number = 1 } },
        });

        Assert.Equal(["new", "right"], mirror.Zones.Select(zone => zone.Name));
        Assert.Equal([0UL, 7UL], mirror.Totals.Select(total => total.Value));
        Assert.Equal(9UL, mirror.FindZone("right").Max);
        Assert.Same(mirror.FindZone("new"), mirror.FindZone(1));
        Assert.Null(mirror.FindZone("left"));
        Assert.Null(mirror.FindTotal(3));
    }

    [Fact]
    public void A_hundred_thousand_chips_can_be_uncovered_from_the_top_down_and_half_of_them_removed()
    {
        Mirror mirror = Start();
        var update = new Update();
        for (ulong id = 100_000; id > 0; id--)
        {
            update.Uncovered.Add(_chips[id] = new Chip { Id = id, Z = id, State = State.Partial });
        }
        Apply(update);
        Apply(new Update { Removed = { _chips.Keys.ToList().Where(id => id % 2 == 1 && _chips.Remove(id)) } });
        Assert.True(
            mirror.Chips.Select(chip => (int)chip.Id).SequenceEqual(Enumerable.Range(1, 50_000).Select(i => 2 * i)));
    }

    private Mirror Start(bool includeCovered = false) =>
        _network.Watch(new FakeTable(1).Snapshot(), includeCovered).Mirror;

    private void Change(Chip chip, Update update, int kind, ulong top)
    {
        if (kind == 0)
        {
            update.Removed.Add(chip.Id);
            _chips.Remove(chip.Id);
        }
        else if (kind == 1)
        {
            (chip.Z, chip.X, chip.State) = (top, chip.X + 1, State.Exposed);
            update.Moved.Add(chip);
        }
        else if (chip.State == State.Covered)
        {
            chip.State = State.Partial;
            update.Uncovered.Add(chip);
        }
        else if (kind == 2)
        {
            chip.State = chip.State == State.Exposed ? State.Partial : State.Exposed;
            (chip.State == State.Exposed ? update.Exposed : update.Partial).Add(chip.Id);
        }
        else if (kind == 3)
        {
            chip.Zone = chip.Zone % 2 + 1;
            chip.Contacts.Add(new ZoneContact { Zone = chip.Zone, Contact = Contact.Center });
            update.Reassigned.Add(new Reassignment { Id = chip.Id, Zone = chip.Zone, Contacts = { chip.Contacts } });
        }
        else
        {
            chip.State = State.Covered;
            update.Covered.Add(new Burial { Id = chip.Id });
        }
    }

    private void Apply(Update update)
    {
        update.Table = "t";
        update.Sequence = ++_sequence;
        update.Checksum = _chips.Values.Where(chip => chip.State != State.Covered)
            .Aggregate(0u, (sum, chip) => sum + FakeTable.Hash(chip));
        _network.Deliver(new ServerMessage { Update = update });
        Assert.Empty(_network.TakeRequests());
    }
}
