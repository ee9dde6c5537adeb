using System.Diagnostics;
using Baize.V1;

namespace Baize.Tests.Network;

/// <summary>Polls a client as a game would, until something has happened.</summary>
internal static class GameLoop
{
    public static void PollUntil(this BaizeClient client, Func<bool> condition)
    {
        var waited = Stopwatch.StartNew();
        for (client.Poll(); !condition(); client.Poll())
        {
            Assert.True(waited.Elapsed < Programs.Patience, $"gave up; {client.State}, {client.LastError?.Message}");
            Thread.Sleep(1);
        }
    }

    public static void PollFor(this BaizeClient client, TimeSpan time)
    {
        var waited = Stopwatch.StartNew();
        client.PollUntil(() => waited.Elapsed >= time);
    }

    public static T Finish<T>(this BaizeClient client, Task<T> task)
    {
        client.PollUntil(() => task.IsCompleted);
        return task.GetAwaiter().GetResult();
    }

    public static Reply Accepted(this BaizeClient client, Task<Result> task)
    {
        Result result = client.Finish(task);
        Assert.True(result.Outcome == Outcome.Accepted, result.ToString());
        return result.Reply;
    }

    public static Refusal Refused(this BaizeClient client, Task<Result> task)
    {
        Result result = client.Finish(task);
        Assert.Equal(Outcome.Refused, result.Outcome);
        return result.Refusal;
    }

    /// <summary>Makes a table with one zone, "felt".</summary>
    public static void CreateFelt(this BaizeClient client, string table = "t") =>
        client.Accepted(client.CreateTableAsync(table, [new Zone("felt", Shape.FromRectangle(0, 0, 100, 100))]));

    /// <summary>Waits for a watch to reach the table's latest state, and compares it with the server's own.</summary>
    public static void AssertInStep(this BaizeClient client, Watch watch)
    {
        Reply reply = client.Accepted(client.GetSummaryAsync(watch.Table));
        client.PollUntil(() => watch.IsLive && watch.Mirror.Sequence >= reply.Sequence);
        Assert.Equal(reply.Summary.Checksum, watch.Mirror.Checksum);
        Assert.Equal(reply.Summary.Counts, watch.Mirror.Counts);
    }

    /// <summary>Gives the reason why a client cannot connect at all.</summary>
    public static string FailureToConnect(string address, ITransport transport = null)
    {
        using var client = new BaizeClient(address, new ClientOptions { RetryFirstConnection = false }, transport);
        Result result = client.Finish(client.PingAsync());
        Assert.Equal(Outcome.Unreachable, result.Outcome);
        Assert.Equal(ConnectionState.Closed, client.State);
        return client.LastError.Message;
    }
}
