namespace Baize.Tests.Network;

/// <summary>Records what a client does with another transport.</summary>
internal sealed class SpyTransport(ITransport inner) : ITransport
{
    public List<Connection> Connections { get; } = [];

    public IConnection Connect(Uri address)
    {
        Connections.Add(new Connection(address, inner.Connect(address)));
        return Connections[^1];
    }

    public sealed class Connection(Uri address, IConnection inner) : IConnection
    {
        public Uri Address => address;

        public int Disposals { get; private set; }

        public long BytesSent { get; private set; }

        /// <summary>Makes the connection seem idle, as one does whose end the device has slept through.</summary>
        public bool IsDeaf { get; set; }

        /// <summary>Hides whatever arrives, but lets the client see the connection close.</summary>
        public bool LosesInput { get; set; }

        public bool HasOpened => inner.HasOpened;

        public string CloseReason => IsDeaf ? null : inner.CloseReason;

        public int Receive(byte[] buffer) => IsDeaf || LosesInput ? 0 : inner.Receive(buffer);

        public void Send(ReadOnlySpan<byte> bytes)
        {
            BytesSent += bytes.Length;
            inner.Send(bytes);
        }

        public void Dispose()
        {
            Disposals++;
            inner.Dispose();
        }
    }
}
