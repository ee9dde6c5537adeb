namespace Baize.Tests.Network;

/// <summary>A server that speaks one scheme, with a certificate if that has TLS.</summary>
internal sealed class Endpoint : IDisposable
{
    private readonly Certificates _certificates;
    private readonly string _scheme;

    public Endpoint(string scheme, params string[] options)
    {
        _scheme = scheme;
        _certificates = scheme is "tls" or "wss" ? new Certificates() : null;
        Server = new Server([.. options, .. _certificates?.ServerOptions() ?? []]);
    }

    public static TheoryData<string> Schemes => ["tcp", "tls", "ws", "wss"];

    public Server Server { get; }

    public string Address => Server.Address(_scheme);

    public ITransport Transport => _certificates == null ? new SocketTransport() : new(_certificates.RootPem);

    public BaizeClient Connect(ClientOptions options = null) => new(Address, options, Transport);

    public void Dispose()
    {
        Server.Dispose();
        _certificates?.Dispose();
    }
}
