using Baize.Core;
using Baize.V1;

namespace Baize.Tests.Core;

public class QueueTests
{
    private readonly FakeNetwork _network = new();

    [Theory]
    [InlineData(1)]
    [InlineData(5000)]
    public void Thousands_of_bets_are_each_applied_once_and_in_order_through_cuts(int tables)
    {
        const int Bets = 20_000;
        List<Result> results = [];
        for (int i = 0; i < Bets; i++)
        {
            _network.Session.Send(FakeNetwork.Bet($"{i}", $"t{i % tables}"), results.Add);
        }
        _network.Connect();

        Dictionary<string, ulong> lastCounters = [];
        HashSet<ulong> applied = [];
        var unread = new Queue<Request>(_network.TakeRequests());
        while (unread.TryDequeue(out Request request))
        {
            bool isNew = applied.Add(request.Key.Counter);
            if (isNew)
            {
                Assert.True(request.Key.Counter > lastCounters.GetValueOrDefault(request.Table));
                lastCounters[request.Table] = request.Key.Counter;
            }
            if (isNew && applied.Count % 3000 == 0)
            {
                unread.Clear();
                _network.Session.Closed(_network.ConnectionTo(), "cut");
                _network.Wait(TimeSpan.FromMilliseconds(50));
                _network.Connect();
            }
            else
            {
                _network.Accept(request);
            }
            _network.TakeRequests().ForEach(unread.Enqueue);
        }

        Assert.Equal(Bets, applied.Count);
        Assert.Equal(Enumerable.Repeat(Outcome.Accepted, Bets), results.Select(result => result.Outcome));
    }

    [Fact]
    public void A_table_with_a_long_queue_does_not_starve_another()
    {
        _network.Connect();
        for (int i = 0; i < 1000; i++)
        {
            _network.Session.Send(FakeNetwork.Bet("x", "busy"), _ => { });
        }
        List<Request> inFlight = _network.TakeRequests();
        _network.Session.Send(FakeNetwork.Bet("y", "quiet"), _ => { });
        inFlight.Take(2).ToList().ForEach(_network.Accept);
        Assert.Contains(_network.TakeRequests(), request => request.Table == "quiet");
    }

    [Fact]
    public void Up_to_half_of_a_pause_is_taken_off_and_the_first_address_is_random()
    {
        var session = new Session(["a:1", "b:1"], new ClientOptions(), AddressKind.Tcp, () => 0.5);
        session.Advance(TimeSpan.Zero);
        Assert.Equal("b:1", Assert.Single(session.Connections).Address);
        session.Closed(1, "cut");
        session.Advance(TimeSpan.Zero);
        Assert.Equal(TimeSpan.FromMilliseconds(37.5), session.NextAdvance);
    }
}
