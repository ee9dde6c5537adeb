using System;

namespace Baize
{
    /// <summary>
    /// Opens connections for a client. <see cref="SocketTransport"/> is the usual one. Write another for a platform
    /// with no sockets or threads, such as WebGL.
    /// </summary>
    /// <remarks>
    /// The client calls a transport and its connections only from Poll and Dispose, so they need no thread and no
    /// callback. No member may block, and a network failure goes in <see cref="IConnection.CloseReason"/> rather than
    /// in an exception. The client does the framing, time-outs and reconnecting.
    /// </remarks>
    public interface ITransport
    {
        /// <summary>Starts to open a connection, and returns at once.</summary>
        /// <param name="address">
        /// Its scheme is tcp, tls, ws or wss. It is one of the client's own addresses, or one from a redirect.
        /// </param>
        IConnection Connect(Uri address);
    }

    /// <summary>
    /// A stream of bytes to a server and back. Over WebSocket the bytes go in binary messages, which may be split or
    /// joined anywhere. The client disposes of every connection once, in whatever state it is.
    /// </summary>
    public interface IConnection : IDisposable
    {
        /// <summary>Whether the connection has opened. It may stay true after the connection has closed.</summary>
        bool HasOpened { get; }

        /// <summary>Why the connection closed or failed to open, or null if it has not.</summary>
        string? CloseReason { get; }

        /// <summary>
        /// Moves bytes that have arrived to the start of the buffer, and returns their number, or 0 if there are none.
        /// Bytes that arrived before the connection closed must still be given, since they may say why it did.
        /// </summary>
        int Receive(byte[] buffer);

        /// <summary>Copies all the bytes, to be sent in order. The connection has opened by then.</summary>
        void Send(ReadOnlySpan<byte> bytes);
    }
}
