using System.Collections.Concurrent;
using Baize.V1;

namespace Baize.Tests.Network;

/// <summary>Where and when a game's code runs, and what disposing of a client does.</summary>
public sealed class PollTests : IDisposable
{
    private readonly Server _server = new("--store", "memory", "--max-page-size", "1");
    private readonly SpyTransport _transport = new(new SocketTransport());
    private readonly BaizeClient _client;

    public PollTests() => _client = new BaizeClient(_server.Address(), transport: _transport);

    public void Dispose()
    {
        _client.Dispose();
        _server.Dispose();
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Continuations_and_events_run_inside_Poll_on_its_thread(bool hasContext)
    {
        var context = new CountingContext();
        var seen = new ConcurrentQueue<(string What, bool IsInPoll)>();
        int? threadInPoll = null;
        void Note(string what) => seen.Enqueue((what, threadInPoll == Environment.CurrentManagedThreadId));
        async Task Play()
        {
            _client.StateChanged += _ => Note("state");
            await _client.CreateTableAsync("t");
            Note("command");
            Watch watch = _client.Watch("t");
            watch.Snapshot += () => Note("snapshot");
            watch.CaughtUp += () => Note("caught up");
            watch.Updated += _ => Note("update");
            watch.Ended += _ => Note("ended");
            await Task.WhenAll(_client.PlaceAsync("t", 0, 0, 1, 1), _client.PlaceAsync("t", 5, 0, 1, 1));
            Note("all");
            await _client.ListChipsAsync("t");
            Note("pages");
            await _client.DeleteTableAsync("t");
        }

        Assert.Null(OnNewThread(() =>
        {
            SynchronizationContext.SetSynchronizationContext(hasContext ? context : null);
            Task play = Play();
            Assert.True(SpinWait.SpinUntil(
                () =>
                {
                    threadInPoll = Environment.CurrentManagedThreadId;
                    _client.Poll();
                    threadInPoll = null;
                    return play.IsCompleted && seen.Any(each => each.What == "ended");
                },
                Programs.Patience));
        }));

        Assert.Equal(
            ["all", "caught up", "command", "ended", "pages", "snapshot", "state", "update"],
            seen.Select(each => each.What).Distinct().Order());
        Assert.All(seen, each => Assert.True(each.IsInPoll, each.What));
        Assert.Equal(0, context.Posts);
    }

    [Fact]
    public void Nothing_completes_between_polls()
    {
        _client.CreateFelt();
        Task<Result> bet = _client.ThrowAsync("t", "felt", 1, radius: 1);
        _client.Poll();

        using var witness = new BaizeClient(_server.Address());
        Watch watch = witness.Watch("t");
        witness.PollUntil(() => watch.Mirror.Chips.Count == 1);

        Assert.False(bet.IsCompleted);
        _client.Accepted(bet);
    }

    [Fact]
    public void A_call_from_another_thread_is_thrown_back()
    {
        _client.Poll();
        Action[] calls =
        [
            _client.Poll, () => _client.PingAsync(), () => _client.ListTablesAsync(), () => _client.Watch("t"),
            () => _client.SetToken("x"),
        ];

        Assert.All(calls, call => Assert.Contains("the thread that polls it", OnNewThread(call)?.Message));
    }

    [Fact]
    public void A_handler_that_throws_or_polls_does_not_break_the_client()
    {
        _client.CreateFelt();
        Watch watch = _client.Watch("t");
        watch.Snapshot += _client.Poll;

        var thrown = Assert.Throws<InvalidOperationException>(() => _client.PollUntil(() => false));

        Assert.Contains("inside Poll", thrown.Message);
        _client.Accepted(_client.ThrowAsync("t", "felt", 1, radius: 1));
        _client.AssertInStep(watch);
    }

    [Fact]
    public void Dispose_ends_every_request_and_watch_before_it_returns()
    {
        _client.CreateFelt();
        Refusal end = null;
        _client.Watch("t").Ended += reason => end = reason;
        Task<Result> sent = _client.SealAsync("t");
        _client.Poll();
        Task<Result> unsent = _client.SealAsync("t");
        Task<Result> list = _client.ListTablesAsync();

        _client.Dispose();

        Assert.True(sent.IsCompleted && unsent.IsCompleted && list.IsCompleted);
        Assert.Equal(
            [Outcome.Unknown, Outcome.Unreachable, Outcome.Unreachable],
            new[] { sent, unsent, list }.Select(task => _client.Finish(task).Outcome));
        Assert.NotNull(end);
        Assert.Equal(ConnectionState.Closed, _client.State);
        Assert.Throws<ObjectDisposedException>(() => _client.Watch("t"));
        _client.Dispose();
        _client.Poll();
        Assert.Equal(1, Assert.Single(_transport.Connections).Disposals);
    }

    [Fact]
    public void A_handler_may_dispose_of_the_client_even_between_two_pages()
    {
        _client.CreateFelt("a");
        _client.CreateFelt("b");

        Result result = _client.Finish(_client.ReadPagesAsync(new Request { ListTables = new() }, _ =>
        {
            _client.Dispose();
            return true;
        }));

        Assert.Equal(Outcome.Unreachable, result.Outcome);
        Assert.Equal(1, Assert.Single(_transport.Connections).Disposals);
    }

    [Fact]
    public void A_client_that_was_never_polled_opens_nothing()
    {
        Task<Result> ping = _client.PingAsync();

        _client.Dispose();

        Assert.Equal(Outcome.Unreachable, _client.Finish(ping).Outcome);
        Assert.Empty(_transport.Connections);
    }

    private static Exception OnNewThread(Action work)
    {
        Exception thrown = null;
        var thread = new Thread(() => thrown = Record.Exception(work));
        thread.Start();
        thread.Join();
        return thrown;
    }

    /// <summary>Stands for Unity's context, which would run whatever is posted to it later in the frame.</summary>
    private sealed class CountingContext : SynchronizationContext
    {
        public int Posts { get; private set; }

        public override void Post(SendOrPostCallback d, object state) => Posts++;
    }
}
