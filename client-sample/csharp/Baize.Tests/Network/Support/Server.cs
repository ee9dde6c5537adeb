using System.Globalization;

namespace Baize.Tests.Network;

/// <summary>A baize-server on loopback. It takes free ports at first, and keeps them through restarts.</summary>
internal sealed class Server : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("baize-server-");
    private readonly string[] _options;
    private string _tcp = "127.0.0.1:0";
    private string _http = "127.0.0.1:0";
    private Daemon _process;

    /// <summary>Starts a server. File names in the options are in a folder of its own, as its store is.</summary>
    public Server(params string[] options)
    {
        _options = options;
        Start();
    }

    /// <summary>The address for a scheme: tcp, tls, ws or wss.</summary>
    public string Address(string scheme = "tcp") => scheme switch
    {
        "tcp" => _tcp,
        "tls" => $"tls://{_tcp}",
        _ => $"{scheme}://{_http}",
    };

    /// <summary>Signs a token, for a server that was started with "--secret-file secret".</summary>
    public string Token(string role, string subject = "ann", int seconds = 3600) => Programs.Run(Programs.Describe(
        Programs.Built("baize"), "token", "--secret-file", Path.Combine(_folder.FullName, "secret"),
        "--role", role, "--subject", subject, "--seconds", seconds.ToString(CultureInfo.InvariantCulture)));

    public void Start()
    {
        var description = Programs.Describe(
            Programs.Built("baize-server"), ["--listen", _tcp, "--http", _http, .. _options]);
        description.WorkingDirectory = _folder.FullName;
        _process = new Daemon(description);
        _tcp = _process.WaitForLog(@"listening on ([\d.]+:\d+)");
        _http = _process.WaitForLog(@"http on ([\d.]+:\d+)");
    }

    public void Kill()
    {
        _process?.Dispose();
        _process = null;
    }

    public void Pause() => _process.Signal(Programs.SigStop);

    public void Resume() => _process.Signal(Programs.SigCont);

    public void Dispose()
    {
        Kill();
        _folder.Delete(recursive: true);
    }
}
