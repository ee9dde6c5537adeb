using System.Collections.Concurrent;
using System.Diagnostics;
using System.Text.RegularExpressions;

namespace Baize.Tests.Network;

/// <summary>A running process and what it has written. Disposing of it sends SIGKILL.</summary>
internal sealed class Daemon : IDisposable
{
    private readonly ConcurrentQueue<string> _lines = new();
    private readonly Process _process;
    private readonly Thread[] _readers;

    public Daemon(ProcessStartInfo description)
    {
        _process = Process.Start(description);

        // The tests block the thread pool's threads, so the output is read on threads of its own.
        _readers = [Collect(_process.StandardOutput), Collect(_process.StandardError)];
    }

    public string Log => string.Join('\n', _lines);

    /// <summary>Waits until the log matches, and gives the pattern's first group.</summary>
    public string WaitForLog(string pattern)
    {
        var waited = Stopwatch.StartNew();
        while (!Regex.IsMatch(Log, pattern))
        {
            Assert.True(!_process.HasExited && waited.Elapsed < Programs.Patience, $"no \"{pattern}\" in:\n{Log}");
            Thread.Sleep(5);
        }

        return Regex.Match(Log, pattern).Groups[1].Value;
    }

    public void Signal(int signal) => Programs.Signal(_process.Id, signal);

    public int WaitForExit()
    {
        Assert.True(_process.WaitForExit(Programs.Patience), $"the process did not end:\n{Log}");
        Array.ForEach(_readers, reader => reader.Join());
        return _process.ExitCode;
    }

    public void Dispose()
    {
        _process.Kill();
        WaitForExit();
        _process.Dispose();
    }

    private Thread Collect(StreamReader output)
    {
        var thread = new Thread(() =>
        {
            while (output.ReadLine() is string line)
            {
                _lines.Enqueue(line);
            }
        });
        thread.Start();
        return thread;
    }
}
