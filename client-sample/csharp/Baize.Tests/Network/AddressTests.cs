using Baize.Transports;

namespace Baize.Tests.Network;

public sealed class AddressTests
{
    [Theory]
    [InlineData("a.example:7340", "tcp://a.example:7340/")]
    [InlineData(" tcp://[::1]:7340/ ", "tcp://[::1]:7340/")]
    [InlineData("TLS://a.example:7340", "tls://a.example:7340/")]
    [InlineData("ws://a.example:7341", "ws://a.example:7341/ws")]
    [InlineData("wss://a.example", "wss://a.example/ws")]
    [InlineData("wss://a.example/", "wss://a.example/")]
    [InlineData("wss://a.example/node-1/ws?game=2", "wss://a.example/node-1/ws?game=2")]
    public void A_transport_is_given_a_whole_uri(string address, string expected)
    {
        var list = new AddressList([address]);
        Assert.Equal(expected, list.ToUri(list.Addresses[0]).AbsoluteUri);
    }

    [Theory]
    [InlineData("")]
    [InlineData("a.example")]
    [InlineData(":7340")]
    [InlineData("a.example:0")]
    [InlineData("a.example:65536")]
    [InlineData("a.example:port")]
    [InlineData("a example:7340")]
    [InlineData("::1:7340")]
    [InlineData("a.example:7340/ws")]
    [InlineData("ann@a.example:7340")]
    [InlineData("tls://a.example")]
    [InlineData("https://a.example:7341/ws")]
    [InlineData("ws://")]
    [InlineData("ws://a.example/ws#part")]
    public void A_bad_address_is_thrown_back_by_name(string address)
    {
        var thrown = Assert.Throws<ArgumentException>(() => new BaizeClient($"{address},{address}"));
        Assert.Contains($"\"{address}\" is not an address", thrown.Message);
    }

    [Fact]
    public void There_must_be_addresses_and_of_one_kind()
    {
        Assert.Contains("no address", Assert.Throws<ArgumentException>(() => new BaizeClient([])).Message);
        var thrown = Assert.Throws<ArgumentException>(() => new BaizeClient("tls://a.example:1,b.example:1"));
        Assert.Contains("mix tls and tcp", thrown.Message);
    }

    [Theory]
    [InlineData("tls://a:1", "b:2", "tls://b:2/")]
    [InlineData("tls://a:1", "tcp://b:2", null)]
    [InlineData("a:1", "b", null)]
    [InlineData("ws://a:1", "wss://b/ws", "wss://b/ws")]
    [InlineData("ws://a:1", "tcp://b:2", null)]
    [InlineData("wss://a:1", "ws://b:2/ws", null)]
    public void A_redirect_keeps_the_kind_of_connection_and_its_tls(string given, string redirect, string expected) =>
        Assert.Equal(expected, new AddressList([given]).ToUri(redirect)?.AbsoluteUri);

    [Fact]
    public void A_server_that_is_down_is_named_in_the_error_and_passed_over_in_a_list()
    {
        using var up = new Server();
        using var down = new Server();
        down.Kill();

        string failure = GameLoop.FailureToConnect(down.Address());
        Assert.Contains(down.Address(), failure);
        Assert.Contains("refused", failure);

        using var client = new BaizeClient($"{down.Address()}, {up.Address()}");
        client.Accepted(client.PingAsync());
    }

    [Fact]
    public void The_wrong_path_or_port_gives_an_error_that_says_so()
    {
        using var server = new Server("--hello-seconds", "1");
        Assert.Contains("404", GameLoop.FailureToConnect(server.Address("ws") + "/elsewhere"));
        Assert.Contains("check the port", GameLoop.FailureToConnect("ws://" + server.Address("tcp")));
    }
}
