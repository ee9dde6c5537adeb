namespace Baize.Tests.Network;

/// <summary>Two real nodes, of which the client is given only the one that does not own the table.</summary>
public sealed class RedirectTests(Postgres postgres) : IClassFixture<Postgres>
{
    [Theory]
    [MemberData(nameof(Endpoint.Schemes), MemberType = typeof(Endpoint))]
    public void Bets_and_watches_follow_a_table_to_its_owner(string scheme)
    {
        using var certificates = new Certificates();
        bool hasTls = scheme is "tls" or "wss";
        string[] options = ["--store", postgres.Url, .. hasTls ? certificates.ServerOptions() : []];
        SocketTransport sockets = hasTls ? new(certificates.RootPem) : new();
        using var owner = new Server(options);
        using var other = new Server(options);
        using var dealer = new BaizeClient(owner.Address(scheme), transport: sockets);
        dealer.CreateFelt(scheme);
        var transport = new SpyTransport(sockets);
        using var client = new BaizeClient(other.Address(scheme), transport: transport);

        Watch watch = client.Watch(scheme);
        client.Accepted(client.ThrowAsync(scheme, "felt", 5, radius: 1));

        client.AssertInStep(watch);
        Assert.Equal(5ul, watch.Mirror.Counts.Value);
        Assert.EndsWith(transport.Connections[^1].Address.Authority, owner.Address(scheme));
        Assert.All(transport.Connections, connection => Assert.Equal(scheme, connection.Address.Scheme));
    }

    [Fact]
    public void A_redirect_from_tls_to_no_tls_is_not_followed()
    {
        using var certificates = new Certificates();
        using var plain = new FakeServer();
        using var owner = new Server("--store", postgres.Url, "--advertise-http", $"ws://{plain.Address}/ws");
        using var other = new Server(["--store", postgres.Url, .. certificates.ServerOptions()]);
        using var dealer = new BaizeClient(owner.Address());
        dealer.CreateFelt("exposed");
        var transport = new SpyTransport(new SocketTransport(certificates.RootPem));
        var options = new ClientOptions { RequestTimeout = TimeSpan.FromSeconds(2) };
        using var client = new BaizeClient(other.Address("wss"), options, transport);
        client.PollUntil(() => client.State == ConnectionState.Connected);

        Assert.NotEqual(Outcome.Accepted, client.Finish(client.GetSummaryAsync("exposed")).Outcome);

        Assert.All(transport.Connections, connection => Assert.Equal("wss", connection.Address.Scheme));
        Assert.False(plain.HasCaller);
    }
}
