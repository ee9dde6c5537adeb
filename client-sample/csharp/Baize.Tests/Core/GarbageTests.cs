using Baize.V1;

namespace Baize.Tests.Core;

/// <summary>These count the bytes that this thread allocates, which does not depend on timing.</summary>
public class GarbageTests
{
    private readonly FakeNetwork _network = new();
    private readonly FakeTable _table = new(seed: 1);
    private readonly Watch _watch;
    private readonly long _connection;
    private ulong _sum;

    public GarbageTests()
    {
        _network.Connect();
        _connection = _network.ConnectionTo();
        _watch = _network.Watch(_table.Snapshot());
        _watch.Updated += update => _sum += update.Sequence;
        _network.Session.Send(FakeNetwork.Bet("unanswered"), _ => { });

        // The first frames make the buffers and pools grow.
        AllocatedByFrame(PackOf(500));
        AllocatedByFrame(PackOf(500));
    }

    [Fact]
    public void A_frame_in_which_nothing_arrives_allocates_nothing() => Assert.Equal(0, AllocatedByFrame([]));

    [Fact]
    public void The_updates_of_a_pack_allocate_nothing_of_their_own()
    {
        Assert.Equal(AllocatedByFrame(PackOf(20)), AllocatedByFrame(PackOf(400)));
        Assert.Equal(_table.Sequence, _watch.Mirror.Sequence);
    }

    private byte[] PackOf(int updates) => FakeNetwork.Frame(new ServerMessage { Pack = _table.NextPack(updates) });

    private long AllocatedByFrame(byte[] input)
    {
        _network.Now += TimeSpan.FromMilliseconds(16);
        long before = GC.GetAllocatedBytesForCurrentThread();
        _network.Session.Received(_connection, input);
        _network.Session.Advance(_network.Now);
        _network.Session.TakeOutput(_connection);
        _ = _network.Session.NextAdvance;
        foreach (Chip chip in _watch.Mirror.Chips)
        {
            _sum += chip.Value;
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
