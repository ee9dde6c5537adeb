using System.Net;
using System.Net.Sockets;

namespace Baize.Tests.Network;

/// <summary>A PostgreSQL server with an empty database, for the nodes of a cluster to share.</summary>
public sealed class Postgres : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("baize-postgres-");
    private readonly ManualResetEventSlim _disposed = new();
    private readonly Daemon _process;

    public Postgres()
    {
        int port = FreePort();
        Url = $"postgresql://baize:hunter2@127.0.0.1:{port}/baize";

        // The script has Linux end the server along with the thread that started it, so that thread must last.
        var started = new TaskCompletionSource<Daemon>();
        new Thread(() =>
        {
            started.SetResult(new Daemon(Programs.Describe(
                Programs.InRepository("tests/support/run-postgres"),
                _folder.FullName, "-h", "127.0.0.1", "-p", $"{port}")));
            _disposed.Wait();
        })
        { IsBackground = true }.Start();
        _process = started.Task.Result;
        _process.WaitForLog("database system is ready to accept");
    }

    public string Url { get; }

    public void Dispose()
    {
        _process.Signal(Programs.SigInt);
        _process.WaitForExit();
        _process.Dispose();
        _disposed.Set();
        _folder.Delete(recursive: true);
    }

    private static int FreePort()
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        return ((IPEndPoint)listener.LocalEndpoint).Port;
    }
}
