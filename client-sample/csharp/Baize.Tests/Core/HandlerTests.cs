using Baize.Core;
using Baize.V1;

namespace Baize.Tests.Core;

/// <summary>
/// Each test starts with a pack of updates 2 to 5 and then a bet's reply waiting to be read, and one bet unanswered.
/// </summary>
public class HandlerTests
{
    private readonly FakeNetwork _network = new();
    private readonly FakeTable _table = new(seed: 1);
    private readonly List<string> _log = [];
    private readonly Watch _watch;

    public HandlerTests()
    {
        _network.Connect();
        _watch = _network.Watch(_table.Snapshot());
        _watch.Ended += reason => _log.Add($"ended {reason.Code}");
        Session.StateChanged += state => _log.Add($"{state}");
        Session.Send(FakeNetwork.Bet("answered"), result => _log.Add($"answered {result.Outcome}"));
        Session.Send(FakeNetwork.Bet("unanswered"), result => _log.Add($"unanswered {result.Outcome}"));
        Request answered = _network.TakeRequests()[0];
        _network.Deliver(new ServerMessage { Pack = _table.NextPack(4) });
        _network.Accept(answered);
    }

    private Session Session => _network.Session;

    [Fact]
    public void A_handler_that_throws_loses_nothing_and_the_caller_gets_its_exception()
    {
        AtUpdate3(() => throw new FormatException());
        Assert.Throws<FormatException>(Advance);
        Assert.Equal(["2", "3", "4", "5", "answered Accepted"], _log);
        Assert.Equal(_table.VisibleChips.Values, _watch.Mirror.Chips);
        Assert.Empty(_network.TakeRequests());
    }

    [Fact]
    public void Several_exceptions_come_together_and_only_once()
    {
        _watch.Updated += _ => throw new InvalidDataException();
        Assert.Equal(4, Assert.Throws<AggregateException>(Advance).InnerExceptions.Count);
        Advance();
        Assert.Equal(["answered Accepted"], _log);
    }

    [Fact]
    public void Stopping_the_watch_drops_the_rest_of_the_pack_and_nothing_else()
    {
        AtUpdate3(_watch.Stop);
        Assert.NotNull(Assert.Single(_network.TakeRequests()).Unwatch);
        Assert.Equal(["2", "3", "answered Accepted"], _log);
        Assert.Equal(3UL, _watch.Mirror.Sequence);
        Assert.False(_watch.IsLive);
    }

    [Fact]
    public void Replacing_the_watch_drops_the_rest_of_the_pack_and_the_old_one_cannot_stop_the_new()
    {
        AtUpdate3(() =>
        {
            Session.Watch("t");
            _watch.Stop();
        });
        Assert.NotNull(Assert.Single(_network.TakeRequests()).Watch);
        Assert.Equal(["2", "3", "answered Accepted"], _log);
    }

    [Fact]
    public void Closing_the_client_still_reports_the_replies_that_have_arrived()
    {
        AtUpdate3(Session.Close);
        Advance();
        Assert.Equal(["2", "3", "answered Accepted", "ended Unavailable", "unanswered Unknown", "Closed"], _log);
        Assert.Empty(Session.Connections);
    }

    [Fact]
    public void A_handler_cannot_advance_the_session()
    {
        AtUpdate3(Advance);
        Assert.Throws<InvalidOperationException>(Advance);
        Assert.Equal(["2", "3", "4", "5", "answered Accepted"], _log);
    }

    [Fact]
    public void Closing_in_the_last_handler_of_an_advance_needs_no_further_one()
    {
        Session.StateChanged += _ => Session.Close();
        Session.Closed(_network.ConnectionTo(), "cut");
        Advance();
        Assert.Equal(["answered Accepted", "Waiting", "ended Unavailable", "unanswered Unknown", "Closed"], _log);
    }

    [Fact]
    public void A_callback_that_always_sends_again_does_not_hang_a_closed_session()
    {
        int calls = 0;
        void SendAgain(Result result)
        {
            calls++;
            Session.Send(FakeNetwork.Bet("again"), SendAgain);
        }
        Session.Close();
        Session.Send(FakeNetwork.Bet("first"), SendAgain);
        Advance();

        // The second call is for a request that a handler made while the session closed, which must end too.
        Assert.Equal(2, calls);
    }

    [Fact]
    public void A_token_callback_that_throws_keeps_the_token_in_use()
    {
        var network =
            new FakeNetwork(new ClientOptions { Token = "old", FreshToken = () => throw new FormatException() });
        network.Session.Opened(network.ConnectionTo());
        Assert.Throws<FormatException>(network.Settle);
        Assert.Equal("old", Assert.Single(network.TakeRequests()).Hello.Token);
    }

    private void Advance() => Session.Advance(_network.Now);

    // The handler that logs comes second, so it also shows that one handler does not keep an event from the next.
    private void AtUpdate3(Action action)
    {
        _watch.Updated += update => (update.Sequence == 3 ? action : null)?.Invoke();
        _watch.Updated += update => _log.Add($"{update.Sequence}");
    }
}
