// Usage: Baize.Probe ADDRESS [AUTHORITY.pem]
// Pings a server and prints the result. The tests run it to try TLS on Mono, and with other system roots.
using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Baize;

SocketTransport transport = args.Length > 1 ? new SocketTransport(File.ReadAllText(args[1])) : new SocketTransport();
using var client = new BaizeClient(args[0], new ClientOptions { RetryFirstConnection = false }, transport);
Task<Result> ping = client.PingAsync();
while (!ping.IsCompleted)
{
    client.Poll();
    Thread.Sleep(1);
}

Console.WriteLine(ping.Result);
