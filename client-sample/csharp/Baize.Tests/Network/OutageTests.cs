using Baize.V1;

namespace Baize.Tests.Network;

public sealed class OutageTests
{
    [Theory]
    [MemberData(nameof(Endpoint.Schemes), MemberType = typeof(Endpoint))]
    public void Bets_in_flight_are_applied_once_each_through_kills_of_the_server(string scheme)
    {
        using var endpoint = new Endpoint(scheme);
        var transport = new SpyTransport(endpoint.Transport);
        using var client = new BaizeClient(endpoint.Address, transport: transport);
        client.CreateFelt();
        Watch watch = client.Watch("t");
        var bets = new List<Task<Result>>();
        void Bet(int count) => bets.AddRange(Enumerable.Range(bets.Count, count).ToList()
            .Select(number => client.ThrowAsync("t", "felt", 1, radius: 2, tag: $"{number}")));

        for (int kill = 0; kill < 3; kill++)
        {
            // The client hears nothing of the first batch, though the server has stored it. The second races the kill.
            client.AssertInStep(watch);
            transport.Connections[^1].LosesInput = true;
            Bet(100);
            client.Poll();
            using BaizeClient witness = endpoint.Connect();
            client.PollUntil(
                () => witness.Accepted(witness.GetSummaryAsync("t")).Summary.Counts.Value >= (ulong)bets.Count);

            Bet(400);
            client.Poll();
            endpoint.Server.Kill();
            endpoint.Server.Start();
        }

        List<Reply> replies = bets.ConvertAll(client.Accepted);
        Assert.InRange(replies.Count(reply => reply.RepeatedKey), 300, 1500);
        Assert.Equal(
            Enumerable.Range(0, 1500).Select(number => $"{number}"),
            client.Accepted(client.ListChipsAsync("t")).Chips.Chips.Select(chip => chip.Tag));
        client.AssertInStep(watch);
    }

    [Theory]
    [MemberData(nameof(Endpoint.Schemes), MemberType = typeof(Endpoint))]
    public void Polling_goes_on_while_a_stopped_server_takes_no_bytes(string scheme)
    {
        using var endpoint = new Endpoint(scheme);
        using BaizeClient client = endpoint.Connect(
            new ClientOptions { PingInterval = TimeSpan.FromSeconds(1), PingTimeout = TimeSpan.FromSeconds(2) });
        client.CreateFelt();
        Watch watch = client.Watch("t");
        client.PollUntil(() => watch.IsLive);
        endpoint.Server.Pause();

        // These 12 MB are more than the sockets hold, so a Poll that wrote them itself would never return.
        Task<Result> bet = client.ThrowAsync("t", "felt", 7, radius: 1);
        string longName = new('x', 1_000_000);
        Task<Result>[] large = [.. Enumerable.Range(0, 12).Select(_ => client.RemoveZonesAsync("t", [longName]))];
        client.PollUntil(() => client.State != ConnectionState.Connected);
        Assert.False(watch.IsLive || bet.IsCompleted);
        endpoint.Server.Resume();

        client.Accepted(bet);
        Assert.All(large, request => Assert.NotEqual(Outcome.Accepted, client.Finish(request).Outcome));
        client.AssertInStep(watch);
        Assert.Equal(7ul, watch.Mirror.Counts.Value);
    }

    [Theory]
    [MemberData(nameof(Endpoint.Schemes), MemberType = typeof(Endpoint))]
    public void A_game_that_stopped_polling_catches_up_with_a_table_that_went_on(string scheme)
    {
        using var endpoint = new Endpoint(scheme, "--store", "memory", "--max-history-bytes", "65536");
        using BaizeClient dealer = endpoint.Connect();
        using BaizeClient game = endpoint.Connect();
        dealer.CreateFelt();
        Watch watch = game.Watch("t");
        game.PollUntil(() => watch.IsLive);

        // With their long tags, these drops are far more than the client buffers or the table's history holds.
        static Drop Tagged(int number) => new() { Zone = "felt", Radius = 2, Value = 1, Tag = $"{number:D60}" };
        var change = new Change { Drops = { Enumerable.Range(0, 1000).Select(Tagged) } };
        for (int i = 0; i < 30; i++)
        {
            dealer.Accepted(dealer.ChangeAsync("t", change));
        }

        Assert.Equal(1ul, watch.Mirror.Sequence);
        game.AssertInStep(watch);
        Assert.Equal(30_000ul, watch.Mirror.Counts.Value);
    }

    [Fact]
    public void A_gap_in_polling_times_out_neither_an_answered_request_nor_a_new_one()
    {
        using var server = new Server();
        var options = new ClientOptions { RequestTimeout = TimeSpan.FromSeconds(3) };
        using var client = new BaizeClient(server.Address(), options);
        client.CreateFelt();
        Task<Result> before = client.ThrowAsync("t", "felt", 1, radius: 1);
        client.Poll();

        Thread.Sleep(TimeSpan.FromSeconds(4));
        Task<Result> after = client.ThrowAsync("t", "felt", 1, radius: 1);

        Assert.Equal(1ul, client.Accepted(before).Change.FirstId);
        Assert.Equal(2ul, client.Accepted(after).Change.FirstId);
    }

    [Fact]
    public void After_a_gap_that_the_server_does_not_wait_for_nothing_is_sent_on_the_old_connection()
    {
        using var server = new Server("--silence-seconds", "2");
        var transport = new SpyTransport(new SocketTransport());
        using var client = new BaizeClient(server.Address(), transport: transport);
        client.CreateFelt();
        Watch watch = client.Watch("t");
        client.PollUntil(() => watch.IsLive);
        SpyTransport.Connection old = transport.Connections[^1];
        long sent = old.BytesSent;

        old.IsDeaf = true;
        Thread.Sleep(TimeSpan.FromSeconds(2.5));
        client.Accepted(client.ThrowAsync("t", "felt", 1, radius: 1));

        Assert.Equal((sent, 1), (old.BytesSent, old.Disposals));
        client.AssertInStep(watch);
    }
}
