using Baize.Core;
using Baize.V1;

namespace Baize.Tests.Core;

public class BadInputTests
{
    [Theory]
    [InlineData("RequestTimeout", 0)]
    [InlineData("ConnectTimeout", -2)]
    [InlineData("PingInterval", 0)]
    [InlineData("PingTimeout", -1000)]
    [InlineData("FailoverTimeout", -1)]
    [InlineData("ShortestPause", 0)]
    [InlineData("ShortestPause", 2001)]
    [InlineData("LongestPause", -1)]
    public void A_bad_option_is_named(string option, int milliseconds)
    {
        var options = new ClientOptions();
        typeof(ClientOptions).GetProperty(option).SetValue(options, TimeSpan.FromMilliseconds(milliseconds));
        Assert.Contains(option, Assert.Throws<ArgumentException>(() => new FakeNetwork(options)).Message);
    }

    [Fact]
    public void The_longest_times_do_not_overflow()
    {
        var network = new FakeNetwork(new ClientOptions
        {
            RequestTimeout = TimeSpan.MaxValue,
            ConnectTimeout = TimeSpan.MaxValue,
            PingInterval = TimeSpan.MaxValue,
            LongestPause = TimeSpan.MaxValue,
        });
        network.Wait(TimeSpan.FromDays(1));
        network.Connect();
        network.Session.Send(FakeNetwork.Bet("x"), result => Assert.Fail($"{result}"));
        Assert.Single(network.TakeRequests());
        Assert.Null(network.Session.NextAdvance);
    }

    [Fact]
    public void A_session_needs_addresses_that_are_not_empty()
    {
        Assert.All(new string[][] { [], [""], ["a:1", null] }, addresses => Assert.Throws<ArgumentException>(
            nameof(addresses), () => new Session(addresses, new ClientOptions(), AddressKind.Tcp, () => 0)));
    }

    [Fact]
    public void Requests_that_the_session_makes_itself_are_rejected()
    {
        Session session = new FakeNetwork().Session;
        Request[] requests =
            [new() { Hello = new() }, new() { Renew = new() }, new() { Watch = new() }, new() { Unwatch = new() }];
        Assert.All(requests, request => Assert.Throws<ArgumentException>(() => session.Send(request, _ => { })));
    }

    [Fact]
    public void Text_that_utf8_cannot_hold_is_refused_without_being_sent()
    {
        var network = new FakeNetwork();
        network.Connect();
        Request badKey = FakeNetwork.Bet("x");
        badKey.Key = new CommandKey { Name = "bet-\uDC00" };
        List<Result> results = [];
        foreach (Request request in new[] { badKey, FakeNetwork.Bet("\uD83C"), FakeNetwork.Bet("\U0001F3B2\uFFFD") })
        {
            network.Session.Send(request, results.Add);
        }

        Assert.Equal("\U0001F3B2\uFFFD", Assert.Single(network.TakeRequests()).Change.Drops[0].Tag);
        Assert.Equal(
            [(Outcome.Refused, Code.InvalidArgument), (Outcome.Refused, Code.InvalidArgument)],
            results.Select(result => (result.Outcome, result.Refusal.Code)));
    }

    [Fact]
    public void A_request_may_be_changed_and_sent_again_at_once()
    {
        var network = new FakeNetwork();
        network.Connect();
        Request request = FakeNetwork.Bet("first");
        network.Session.Send(request, _ => { });
        request.Change.Drops[0].Tag = "second";
        network.Session.Send(request, _ => { });

        List<Request> sent = network.TakeRequests();
        Assert.Equal(["first", "second"], sent.Select(each => each.Change.Drops[0].Tag));
        Assert.NotEqual(sent[0].Key.Counter, sent[1].Key.Counter);
        Assert.Null(request.Key);
    }

    [Theory]
    [InlineData(new byte[] { 0xFF, 0xFF, 0xFF, 0xFF, 0x0F })]
    [InlineData(new byte[] { 0x80, 0x80, 0x80, 0x80, 0x80 })]
    [InlineData(new byte[] { 5, 0x12, 3, 0x0A, 1, 0xFF })]
    public void A_huge_frame_an_endless_length_or_bad_utf8_ends_the_connection_at_once(byte[] bytes)
    {
        var network = new FakeNetwork();
        network.Connect();
        network.Session.Received(network.ConnectionTo(), bytes);
        network.Settle();
        Assert.Equal(ConnectionState.Waiting, network.Session.State);
        Assert.Contains("not Baize's protocol", network.Session.LastError.Message);
    }

    [Theory]
    [InlineData("ws://a:1/ws", "b:2", "", "ws://b:2/ws")]
    [InlineData("wss://a:1/ws", "b:2", "", "wss://b:2/ws")]
    [InlineData("ws://a:1/ws", "", "wss://proxy/b/ws", "wss://proxy/b/ws")]
    [InlineData("wss://a:1/ws", "", "ws://proxy/b/ws", null)]
    [InlineData("ws://a:1/ws", "", "", null)]
    public void A_redirect_over_websocket_never_leaves_tls(string seed, string http, string url, string followed)
    {
        var session = new Session([seed], new ClientOptions(), AddressKind.WebSocket, () => 0);
        session.Send(FakeNetwork.Bet("x"), _ => { });
        session.Advance(TimeSpan.Zero);
        session.Opened(1);
        var owner = new Node { Address = "b:1", HttpAddress = http, WebsocketUrl = url };
        Reply[] replies =
        [
            new() { Id = 1, Welcome = new Welcome() },
            new() { Id = 2, Refusal = new Refusal { Code = Code.Moved, Retryable = true, Owner = owner } },
        ];
        foreach (Reply reply in replies)
        {
            session.Received(1, FakeNetwork.Frame(new ServerMessage { Reply = reply }));
            session.Advance(TimeSpan.Zero);
        }
        Assert.Equal(followed == null ? [seed] : [seed, followed], session.Connections.Select(each => each.Address));
    }
}
