using System.Collections;
using Baize.V1;
using Google.Protobuf;
using Google.Protobuf.Reflection;

namespace Baize.Tests.Core;

/// <summary>Seeded tests of damaged messages. No damage may throw, and the mirror must come right again.</summary>
public class MutationTests
{
    private const int Seeds = 2000;
    private static readonly long[] Edges =
        [0, 1, 2, 3, -1, 257, int.MaxValue, int.MinValue, 1L << 53, long.MaxValue, long.MinValue];

    [Fact]
    public void A_mutated_pack_is_applied_as_it_promises_or_asks_for_a_snapshot()
    {
        int applied = 0;
        for (int seed = 0; seed < Seeds; seed++)
        {
            (FakeNetwork network, FakeTable table, Watch watch) = Start(seed);
            var random = new Random(seed);
            Pack pack = table.NextPack(random.Next(1, 8));
            for (int left = random.Next(1, 3); left > 0; left--)
            {
                Mutate(pack, random);
            }
            network.Deliver(new ServerMessage { Pack = pack });

            if (network.TakeRequests() is [Request request])
            {
                Assert.Null(request.Watch.After);
                Assert.False(watch.IsLive);
                Recover(network, table, watch, request);
                continue;
            }
            applied++;
            Assert.Equal(
                (seed, table.Sequence, table.Checksum), (seed, watch.Mirror.Sequence, SumOfHashes(watch.Mirror)));
            Assert.Equal(table.Snapshot().Summary.Counts, watch.Mirror.Counts);
            Assert.Equal(table.Snapshot().Summary.Totals, watch.Mirror.Totals);
        }
        Assert.InRange(applied, Seeds / 20, Seeds / 2);
    }

    [Fact]
    public void Damaged_frames_never_throw_and_leave_a_mirror_that_agrees_with_itself()
    {
        HashSet<string> endings = [];
        for (int seed = 0; seed < Seeds; seed++)
        {
            (FakeNetwork network, FakeTable table, Watch watch) = Start(seed);
            var random = new Random(seed);
            int results = 0;
            network.Session.Send(FakeNetwork.Bet("x"), _ => results++);
            ServerMessage[] messages =
            [
                new() { Pack = table.NextPack(5) },
                new() { Reply = new Reply { Id = network.TakeRequests()[0].Id, Change = new() { FirstId = 1 } } },
                new() { Update = new() { Table = "t", Sequence = table.Sequence + 1, Checksum = table.Checksum } },
                new() { Snapshot = table.Snapshot() },
                new() { CaughtUp = new() { Table = "t", Epoch = 7, Sequence = table.Sequence } },
            ];
            byte[] bytes = [.. messages.SelectMany(FakeNetwork.Frame)];
            bytes[random.Next(seed % 2 == 0 ? 160 : bytes.Length)] = (byte)random.Next(256);

            long connection = network.ConnectionTo();
            foreach (byte[] piece in bytes.Chunk(random.Next(1, 300)))
            {
                network.Session.Received(connection, piece);
                network.Settle();
            }

            Assert.Equal((seed, SumOfHashes(watch.Mirror)), (seed, watch.Mirror.Checksum));
            Assert.All(watch.Mirror.Chips, chip => Assert.Same(chip, watch.Mirror.FindChip(chip.Id)));
            endings.Add($"{network.Session.State} {watch.IsLive}");
            network.Wait(TimeSpan.FromSeconds(30));
            Assert.Equal((seed, 1), (seed, results));
        }
        Assert.Superset(new HashSet<string> { "Connected True", "Connected False", "Waiting False" }, endings);
    }

    [Fact]
    public void Frames_may_be_cut_anywhere_and_what_a_later_release_adds_is_skipped()
    {
        (FakeNetwork network, FakeTable table, Watch watch) = Start(seed: 1);
        byte[] unknownField = [0xF8, 0x07, 1];
        var random = new Random(1);
        List<byte> bytes = [];
        for (int i = 0; i < 200; i++)
        {
            Pack pack = table.NextPack(random.Next(1, 40));
            var message = new ServerMessage { Pack = pack };
            IMessage[] parts = [pack, pack.Counts, message, new Pack()];
            parts[i % 4].MergeFrom(unknownField);
            bytes.AddRange([.. FakeNetwork.Frame(message), 0, 3, .. unknownField]);
        }
        foreach (byte[] piece in bytes.Chunk(7))
        {
            network.Session.Received(network.ConnectionTo(), piece);
            network.Settle();
        }
        Assert.True(watch.IsLive);
        Assert.Equal(table.VisibleChips.Values, watch.Mirror.Chips);
    }

    private static uint SumOfHashes(Mirror mirror) =>
        mirror.Chips.Aggregate(0u, (sum, chip) => sum + FakeTable.Hash(chip));

    private static (FakeNetwork, FakeTable, Watch) Start(int seed)
    {
        var network = new FakeNetwork();
        var table = new FakeTable(seed);
        table.NextPack(18);
        network.Connect();
        return (network, table, network.Watch(table.Snapshot()));
    }

    private static void Recover(FakeNetwork network, FakeTable table, Watch watch, Request request)
    {
        network.Accept(request);
        network.Deliver(new ServerMessage { Snapshot = table.Snapshot() });
        network.Deliver(new ServerMessage { Pack = table.NextPack(3) });
        Assert.Empty(network.TakeRequests());
        Assert.Equal(table.VisibleChips.Values, watch.Mirror.Chips);
    }

    // Sets a number of the pack to a value at the edge of a range, or adds, changes or removes an entry of a column.
    private static void Mutate(Pack pack, Random random)
    {
        FieldDescriptor[] fields = [.. Pack.Descriptor.Fields.InFieldNumberOrder().Where(
            each => each.FieldType is not (FieldType.String or FieldType.Bytes or FieldType.Message))];
        FieldDescriptor field = fields[random.Next(fields.Length)];
        long edge = Edges[random.Next(Edges.Length)];
        object value = field.FieldType switch
        {
            FieldType.UInt64 => (object)(ulong)edge,
            FieldType.SInt64 => edge,
            FieldType.SInt32 => (int)edge,
            FieldType.Enum => Enum.ToObject(field.EnumType.ClrType, (int)edge),
            _ => (uint)edge,
        };
        if (field.Accessor.GetValue(pack) is not IList column)
        {
            field.Accessor.SetValue(pack, value);
            return;
        }
        if (column.Count > 0 && random.Next(3) > 0)
        {
            column.RemoveAt(random.Next(column.Count));
        }
        if (random.Next(3) > 0)
        {
            column.Insert(random.Next(column.Count + 1), value);
        }
    }
}
