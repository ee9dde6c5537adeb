using Baize.V1;

namespace Baize.Tests.Network;

public sealed class TokenTests : IDisposable
{
    private readonly Server _server = new("--secret-file", "secret");

    public void Dispose() => _server.Dispose();

    [Fact]
    public void A_token_gives_its_role_and_its_subject_owns_the_chips()
    {
        using var dealer = new BaizeClient(_server.Address(), new ClientOptions { Token = _server.Token("dealer") });
        using var bob = new BaizeClient(_server.Address("ws"), new() { Token = _server.Token("player", "bob") });
        dealer.CreateFelt();

        bob.Accepted(bob.ThrowAsync("t", "felt", 5, radius: 1));

        Assert.Equal((Role.Player, "bob"), (bob.Welcome.Role, bob.Welcome.Subject));
        Assert.Equal("bob", dealer.Accepted(dealer.ListChipsAsync("t")).Chips.Chips[0].Owner);
        Assert.Equal(Code.Forbidden, bob.Refused(bob.SealAsync("t")).Code);
    }

    [Fact]
    public void A_fresh_token_keeps_one_connection_beyond_the_end_of_the_first()
    {
        string lasting = _server.Token("dealer");
        string token = _server.Token("dealer", seconds: 4);
        var transport = new SpyTransport(new SocketTransport());
        using var client = new BaizeClient(_server.Address(), new() { FreshToken = () => token }, transport);
        client.Accepted(client.PingAsync());
        ulong firstExpiry = client.Welcome.Expires;
        token = lasting;

        while (client.Accepted(client.PingAsync()).Pong.Time < firstExpiry + 500)
        {
            client.PollFor(TimeSpan.FromMilliseconds(100));
        }

        Assert.True(client.Welcome.Expires > firstExpiry);
        Assert.Single(transport.Connections);
    }

    [Fact]
    public void A_token_that_expired_while_the_game_was_suspended_is_replaced()
    {
        string lasting = _server.Token("dealer");
        string token = _server.Token("dealer", seconds: 3);
        using var client = new BaizeClient(_server.Address(), new ClientOptions { FreshToken = () => token });
        client.CreateFelt();
        Watch watch = client.Watch("t");
        client.PollUntil(() => watch.IsLive);

        Thread.Sleep(TimeSpan.FromSeconds(4));
        token = lasting;

        client.Accepted(client.ThrowAsync("t", "felt", 5, radius: 1));
        client.AssertInStep(watch);
    }

    [Theory]
    [InlineData("tcp")]
    [InlineData("ws")]
    public void A_bad_token_closes_the_client_until_it_is_given_a_good_one(string scheme)
    {
        using var client = new BaizeClient(_server.Address(scheme), new ClientOptions { Token = "not.a.token" });
        Assert.Equal(Code.BadToken, client.Finish(client.PingAsync()).Refusal?.Code);
        Assert.Equal((ConnectionState.Closed, Code.BadToken), (client.State, client.LastError.Code));

        client.SetToken(_server.Token("watcher"));

        client.Accepted(client.PingAsync());
        Assert.Equal(Role.Watcher, client.Welcome.Role);
    }
}
