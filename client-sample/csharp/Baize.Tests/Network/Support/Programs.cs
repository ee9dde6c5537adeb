using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Baize.Tests.Network;

/// <summary>Finds and runs the programs that the tests need.</summary>
internal static class Programs
{
    public const int SigInt = 2;
    public const int SigCont = 18;
    public const int SigStop = 19;

    /// <summary>After this long, a test calls something hung.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    // The tests run from client-sample/csharp/Baize.Tests/bin/CONFIGURATION/FRAMEWORK.
    private static readonly DirectoryInfo Output = new(AppContext.BaseDirectory);
    private static readonly string Solution = Path.GetFullPath("../../../..", Output.FullName);

    public static string InRepository(string path) => Path.GetFullPath(Path.Combine("../..", path), Solution);

    public static string Built(string name)
    {
        string path = Path.Combine(Environment.GetEnvironmentVariable("BAIZE_BIN") ?? InRepository("build/bin"), name);
        Assert.True(File.Exists(path), $"{path} is missing: build it, or set BAIZE_BIN");
        return path;
    }

    public static string Mono()
    {
        string path = Environment.GetEnvironmentVariable("BAIZE_MONO");
        Assert.True(File.Exists(path), "BAIZE_MONO must name Mono 6.12; scripts/test csharp sets it");
        return path;
    }

    public static string Probe(string framework) =>
        Path.Combine(Solution, "Baize.Probe", "bin", Output.Parent.Name, framework, "Baize.Probe.dll");

    /// <summary>Describes a process that does not get the developer's own settings for Baize.</summary>
    public static ProcessStartInfo Describe(string program, params IEnumerable<string> arguments)
    {
        var description = new ProcessStartInfo(program, arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        foreach (string name in description.Environment.Keys.Where(IsBaizeSetting).ToList())
        {
            description.Environment.Remove(name);
        }

        return description;
    }

    /// <summary>Gives the output of a program that must succeed.</summary>
    public static string Run(ProcessStartInfo description)
    {
        using var process = new Daemon(description);
        Assert.True(process.WaitForExit() == 0, process.Log);
        return process.Log.Trim();
    }

    public static void Signal(int processId, int signal) => Assert.Equal(0, kill(processId, signal));

    private static bool IsBaizeSetting(string name) => name.StartsWith("BAIZE_", StringComparison.Ordinal);

    [DllImport("libc")]
    private static extern int kill(int processId, int signal);
}
