// Usage: Baize.Garbage ADDRESS WARM_UP_SECONDS SECONDS [AUTHORITY.pem]
// Follows the server's first table at 60 frames a second, and prints as JSON what all its threads allocated after the
// warm-up. scripts/benchmarks/garbage runs it.
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Baize;
using Baize.V1;

SocketTransport transport = args.Length > 3 ? new SocketTransport(File.ReadAllText(args[3])) : new SocketTransport();
using var client = new BaizeClient(args[0], new ClientOptions { RetryFirstConnection = false }, transport);
var clock = Stopwatch.StartNew();
long frames = 0;
long drops = 0;
long interruptions = 0;
CheckMeter();

Watch watch = client.Watch(Finish(client.ListTablesAsync()).Tables.Tables[0].Name);
watch.Updated += update => drops += update.Dropped.Count;
watch.Snapshot += () => interruptions++;
client.StateChanged += _ => interruptions++;
Play(double.Parse(args[1], CultureInfo.InvariantCulture));
Check(client.Welcome!.Features.Contains(Feature.Packs), "the server has no packs");

double seconds = double.Parse(args[2], CultureInfo.InvariantCulture);
frames = drops = interruptions = 0;
long before = AllocatedBytes();
Play(seconds);
long bytes = AllocatedBytes() - before;

Check(watch.IsLive && interruptions == 0, "the watch did not last through the run");
Console.WriteLine(
    $"{{\"bytes\": {bytes}, \"frames\": {frames}, \"drops\": {drops}, \"visible\": {watch.Mirror.Chips.Count}}}");

void Play(double duration)
{
    for (double end = clock.Elapsed.TotalSeconds + duration; clock.Elapsed.TotalSeconds < end;)
    {
        Frame();
    }
}

void Frame()
{
    client.Poll();
    frames++;
    Thread.Sleep(16);
}

Reply Finish(Task<Result> task)
{
    while (!task.IsCompleted)
    {
        Frame();
    }

    Check(task.Result.Outcome == Outcome.Accepted, task.Result.ToString());
    return task.Result.Reply;
}

// Mono has no such count. It must run with collection turned off, so that the heap grows by what is allocated.
static long AllocatedBytes() =>
#if NET
    GC.GetTotalAllocatedBytes(precise: true);
#else
    GC.GetTotalMemory(forceFullCollection: false);
#endif

// A figure of zero means something only if garbage from another thread would have shown.
static void CheckMeter()
{
    const int Arrays = 50_000;
    const int BytesEach = 100;
    long start = AllocatedBytes();
    var thread = new Thread(() =>
    {
        for (int i = 0; i < Arrays; i++)
        {
            GC.KeepAlive(new byte[BytesEach]);
        }
    });
    thread.Start();
    thread.Join();
    GC.Collect();
    Check(AllocatedBytes() - start >= Arrays * BytesEach, "garbage is not counted: run mono-boehm with GC_DONT_GC=1");
}

static void Check(bool holds, string otherwise)
{
    if (!holds)
    {
        Console.Error.WriteLine(otherwise);
        Environment.Exit(1);
    }
}
