using Baize.Core;
using Baize.V1;
using Google.Protobuf;

namespace Baize.Tests.Core;

/// <summary>
/// A session's clock and connections, with the test in the place of the nodes. Node a has the address a:1.
/// </summary>
internal sealed class FakeNetwork
{
    public const ulong StartTime = 5_000_000;

    public FakeNetwork(ClientOptions options = null, params string[] seeds)
    {
        string[] addresses = seeds.DefaultIfEmpty("a").Select(node => $"{node}:1").ToArray();
        Session = new Session(addresses, options ?? new ClientOptions(), AddressKind.Tcp, () => 0);
        Settle();
    }

    public Session Session { get; }

    public TimeSpan Now { get; set; }

    public static byte[] Frame(ServerMessage message)
    {
        using var stream = new MemoryStream();
        message.WriteDelimitedTo(stream);
        return stream.ToArray();
    }

    public static Request Bet(string tag, string table = "t") =>
        new() { Table = table, Change = new Change { Drops = { new Drop { Tag = tag } } } };

    public Welcome NewWelcome() => new()
    {
        Version = 1,
        Time = StartTime + (ulong)Now.TotalMilliseconds,
        Features = { Feature.TimedKeys, Feature.Polygons, Feature.HouseRules, Feature.Records },
        Limits =
            new Limits { RequestBytes = 1000, FrameBytes = 100_000, RequestsInFlight = 100, KeyMilliseconds = 900_000 },
    };

    public long ConnectionTo(string node = "a") =>
        Assert.Single(Session.Connections, connection => connection.Address == $"{node}:1").Number;

    /// <summary>Lets the session do all that it can without time passing. It runs only if it asks to.</summary>
    public void Settle()
    {
        for (int turns = 0; Session.NextAdvance <= Now; turns++)
        {
            Assert.True(turns < 100, "the session keeps asking to run");
            Session.Advance(Now);
        }
    }

    public void Wait(TimeSpan time)
    {
        TimeSpan end = Now + time;
        Settle();
        while (Session.NextAdvance is TimeSpan next && next <= end)
        {
            Now = next;
            Settle();
        }
        Now = end;
    }

    /// <summary>Opens a connection, and returns the hello.</summary>
    public Request Open(string node = "a")
    {
        Session.Opened(ConnectionTo(node));
        Request hello = Assert.Single(TakeRequests(node));
        Assert.NotNull(hello.Hello);
        return hello;
    }

    public void Connect(Welcome welcome = null, string node = "a")
    {
        Deliver(
            new ServerMessage { Reply = new Reply { Id = Open(node).Id, Welcome = welcome ?? NewWelcome() } }, node);
        Settle();
    }

    /// <summary>Hands a message to the session, but does not let it run.</summary>
    public void Deliver(ServerMessage message, string node = "a") =>
        Session.Received(ConnectionTo(node), Frame(message));

    public void Accept(Request request) => Deliver(new ServerMessage { Reply = new Reply { Id = request.Id } });

    public List<Request> TakeRequests(string node = "a")
    {
        Settle();
        using var stream = new MemoryStream(Session.TakeOutput(ConnectionTo(node)).ToArray());
        List<Request> requests = [];
        while (stream.Position < stream.Length)
        {
            requests.Add(Request.Parser.ParseDelimitedFrom(stream));
        }
        return requests;
    }

    /// <summary>Starts a watch of table t at node a, and catches it up with a snapshot.</summary>
    public Watch Watch(SnapshotPart snapshot, bool includeCovered = false)
    {
        Watch watch = Session.Watch("t", includeCovered);
        Accept(Assert.Single(TakeRequests()));
        Deliver(new ServerMessage { Snapshot = snapshot });
        var caughtUp = new CaughtUp { Table = "t", Epoch = snapshot.Epoch, Sequence = snapshot.Sequence };
        Deliver(new ServerMessage { CaughtUp = caughtUp });
        Settle();
        Assert.True(watch.IsLive);
        return watch;
    }
}
