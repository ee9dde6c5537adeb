using Baize.V1;

namespace Baize.Tests.Core;

/// <summary>A phone suspends the app, so minutes pass between one Advance and the next.</summary>
public class SuspensionTests
{
    private static readonly TimeSpan Suspension = TimeSpan.FromMinutes(20);

    private readonly List<Result> _results = [];
    private FakeNetwork _network = new();

    [Fact]
    public void What_has_arrived_is_read_before_any_timeout_is_judged()
    {
        var table = new FakeTable(seed: 1);
        _network.Connect();
        Watch watch = _network.Watch(table.Snapshot());
        Request bet = SendBet();
        _network.Wait(TimeSpan.FromSeconds(5));
        Assert.NotNull(Assert.Single(_network.TakeRequests()).Ping);

        _network.Now += Suspension;
        _network.Deliver(new ServerMessage { Pack = table.NextPack(3) });
        _network.Accept(bet);

        Assert.Empty(_network.TakeRequests());
        Assert.Equal(Outcome.Accepted, Assert.Single(_results).Outcome);
        Assert.True(watch.IsLive);
        Assert.Equal(table.Sequence, watch.Mirror.Sequence);
    }

    [Fact]
    public void A_bet_made_just_before_is_not_placed_on_waking_but_one_made_then_is()
    {
        _network.Connect();
        _network.Session.Send(FakeNetwork.Bet("before"), _results.Add, _network.Now);
        _network.Now += Suspension;
        _network.Session.Send(FakeNetwork.Bet("after"), _results.Add, _network.Now);
        _network.Settle();

        Assert.Equal(Outcome.Unreachable, Assert.Single(_results).Outcome);
        Request sent = Assert.Single(_network.TakeRequests(), request => request.Change != null);
        Assert.Equal(FakeNetwork.Bet("after").Change, sent.Change);
    }

    [Fact]
    public void A_reply_that_came_before_the_connection_broke_counts()
    {
        _network.Connect();
        _network.Accept(SendBet());
        SuspendAndReconnect();
        Assert.Equal(Outcome.Accepted, Assert.Single(_results).Outcome);
        Assert.Empty(_network.TakeRequests());
    }

    [Fact]
    public void A_welcome_that_has_arrived_is_not_too_late()
    {
        var welcome = new Reply { Id = _network.Open().Id, Welcome = _network.NewWelcome() };
        _network.Now += Suspension;
        _network.Deliver(new ServerMessage { Reply = welcome });
        _network.Settle();
        Assert.Equal(ConnectionState.Connected, _network.Session.State);
    }

    [Fact]
    public void An_unanswered_bet_is_unknown_an_unsent_one_unreachable_and_neither_is_sent_afterwards()
    {
        Welcome welcome = _network.NewWelcome();
        welcome.Limits.RequestsInFlight = 2;
        _network.Connect(welcome);
        SendBet();
        _network.Session.Send(FakeNetwork.Bet("unsent"), _results.Add);
        Assert.Empty(_network.TakeRequests());

        SuspendAndReconnect();
        Assert.Equal([Outcome.Unknown, Outcome.Unreachable], _results.Select(result => result.Outcome));
        Assert.Empty(_network.TakeRequests());
    }

    [Fact]
    public void A_bet_made_on_waking_has_its_full_time_and_a_quiet_server_is_pinged_before_it_is_left()
    {
        _network.Connect();
        _network.Now += Suspension;
        _network.Session.Send(FakeNetwork.Bet("x"), _results.Add);

        List<Request> sent = _network.TakeRequests();
        Assert.NotNull(sent[0].Ping);
        Assert.Equal(_network.NewWelcome().Time - 1000, sent[1].Key.FirstSent);
        _network.Wait(TimeSpan.FromSeconds(14));
        Assert.Equal(ConnectionState.Connected, _network.Session.State);
        Assert.Empty(_results);
    }

    [Fact]
    public void A_bet_with_no_time_limit_is_sent_again_under_the_same_key()
    {
        _network = new FakeNetwork(new ClientOptions { RequestTimeout = Timeout.InfiniteTimeSpan });
        _network.Connect();
        Request first = SendBet();
        SuspendAndReconnect();
        Assert.Equal(first.Key, Assert.Single(_network.TakeRequests()).Key);
    }

    [Fact]
    public void A_key_with_no_time_is_not_sent_again_though_the_phones_clock_stood_still()
    {
        _network.Connect();
        SendBet(new CommandKey { Name = "mine" });
        _network.Session.Closed(_network.ConnectionTo(), "cut");
        _network.Wait(TimeSpan.FromMilliseconds(50));
        Welcome welcome = _network.NewWelcome();
        welcome.Time += (ulong)Suspension.TotalMilliseconds;
        _network.Connect(welcome);

        Assert.Empty(_network.TakeRequests());
        Assert.Equal(Outcome.Unknown, Assert.Single(_results).Outcome);
    }

    [Fact]
    public void A_key_with_a_time_is_not_sent_again_to_a_server_that_was_downgraded_meanwhile()
    {
        _network.Connect();
        SendBet();
        _network.Session.Closed(_network.ConnectionTo(), "cut");
        _network.Wait(TimeSpan.FromMilliseconds(50));
        Welcome welcome = _network.NewWelcome();
        welcome.Features.Clear();
        _network.Connect(welcome);

        Assert.Empty(_network.TakeRequests());
        Assert.Equal(Outcome.Unknown, Assert.Single(_results).Outcome);
    }

    private Request SendBet(CommandKey key = null)
    {
        Request bet = FakeNetwork.Bet("x");
        bet.Key = key;
        _network.Session.Send(bet, _results.Add);
        return Assert.Single(_network.TakeRequests());
    }

    private void SuspendAndReconnect()
    {
        _network.Now += Suspension;
        _network.Session.Closed(_network.ConnectionTo(), "cut");
        _network.Wait(TimeSpan.FromMilliseconds(50));
        _network.Connect();
    }
}
