using System.Net;
using System.Net.Sockets;

namespace Baize.Tests.Network;

/// <summary>A port on loopback whose other end the test plays itself.</summary>
internal sealed class FakeServer : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);

    public FakeServer() => _listener.Start();

    public string Address => _listener.LocalEndpoint.ToString();

    public bool HasCaller => _listener.Pending();

    public NetworkStream Accept()
    {
        Assert.True(_listener.Server.Poll(Programs.Patience, SelectMode.SelectRead), "nothing connected");
        return new NetworkStream(_listener.AcceptSocket(), ownsSocket: true)
        {
            ReadTimeout = (int)Programs.Patience.TotalMilliseconds,
        };
    }

    public void Dispose() => _listener.Dispose();
}
