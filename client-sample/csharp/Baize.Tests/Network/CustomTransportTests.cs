using System.Net.Sockets;

namespace Baize.Tests.Network;

public sealed class CustomTransportTests
{
    [Fact]
    public void A_transport_with_no_thread_that_splits_bytes_anywhere_plays_through_a_restart()
    {
        using var server = new Server();
        var transport = new SpyTransport(new ThreadlessTransport());
        using var client = new BaizeClient(server.Address(), transport: transport);
        client.CreateFelt();
        Watch watch = client.Watch("t");

        List<Task<Result>> bets = [.. Enumerable.Range(0, 200).Select(_ => client.ThrowAsync("t", "felt", 1, 3))];
        client.Accepted(bets[0]);
        server.Kill();
        server.Start();

        bets.ForEach(bet => client.Accepted(bet));
        client.AssertInStep(watch);
        Assert.Equal(200ul, watch.Mirror.Counts.Value);
        client.Dispose();
        Assert.True(transport.Connections.Count > 1);
        Assert.All(transport.Connections, connection => Assert.Equal(1, connection.Disposals));
    }

    [Fact]
    public void Poll_returns_though_a_connection_never_runs_out_of_bytes()
    {
        var transport = new EndlessTransport();
        using var client = new BaizeClient("endless.invalid:1", transport: transport);

        client.PollUntil(() => transport.Given > 0);

        Assert.InRange(transport.Given, 1, 512 * 1024);
    }

    private sealed class ThreadlessTransport : ITransport
    {
        public IConnection Connect(Uri address) => new ThreadlessConnection(address);
    }

    /// <summary>Uses a socket only inside the client's calls, and hands over a few bytes at a time.</summary>
    private sealed class ThreadlessConnection : IConnection
    {
        private readonly Socket _socket = new(SocketType.Stream, ProtocolType.Tcp);
        private readonly Random _random = new(1);

        public ThreadlessConnection(Uri address)
        {
            _socket.Connect(address.Host, address.Port);
            _socket.Blocking = false;
        }

        public bool HasOpened => true;

        public string CloseReason { get; private set; }

        public int Receive(byte[] buffer)
        {
            int count = _socket.Receive(buffer, 0, _random.Next(1, 8), SocketFlags.None, out SocketError error);
            if (count == 0 && error != SocketError.WouldBlock)
            {
                CloseReason = $"{error}";
            }

            return count;
        }

        public void Send(ReadOnlySpan<byte> bytes)
        {
            if (_socket.Send(bytes, SocketFlags.None, out SocketError error) != bytes.Length)
            {
                CloseReason = $"{error}";
            }
        }

        public void Dispose() => _socket.Dispose();
    }

    private sealed class EndlessTransport : ITransport, IConnection
    {
        public int Given { get; private set; }

        public bool HasOpened => true;

        public string CloseReason => null;

        public IConnection Connect(Uri address) => this;

        public int Receive(byte[] buffer)
        {
            Assert.True(Given < 10_000_000, "Poll does not stop reading");
            Given += buffer.Length;
            return buffer.Length;
        }

        public void Send(ReadOnlySpan<byte> bytes)
        {
        }

        public void Dispose()
        {
        }
    }
}
