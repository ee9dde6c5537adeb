using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Threading;

namespace Baize.Transports
{
    /// <summary>
    /// One connection of a <see cref="SocketTransport"/>. One thread opens it and then reads, and another writes.
    /// They use blocking calls, because each asynchronous call makes garbage on Mono.
    /// </summary>
    internal sealed class SocketConnection : IConnection
    {
        // When the game stops polling, reading stops at this much. TCP then holds back the server, which later catches
        // the client up from its history or with a snapshot.
        private const int MaxUnreadBytes = 256 * 1024;

        // A TLS record holds no more than this.
        private const int ChunkBytes = 16 * 1024;

        private readonly Uri _address;
        private readonly CertificateAuthority? _authority;
        private readonly BytePipe _incoming = new();

        // The session bounds this pipe, by the number of requests that it leaves unanswered.
        private readonly BytePipe _outgoing = new();

        // The lock guards the two fields after it.
        private readonly object _lock = new();
        private Socket? _socket;
        private bool _isClosed;

        // The reading thread sets these two, and the game's thread reads them.
        private volatile bool _hasOpened;
        private volatile string? _closeReason;

        public SocketConnection(Uri address, CertificateAuthority? authority)
        {
            _address = address;
            _authority = authority;
            StartThread("Baize reader", Run);
        }

        public bool HasOpened => _hasOpened;

        public string? CloseReason => _closeReason;

        public int Receive(byte[] buffer) => _incoming.Take(buffer);

        public void Send(ReadOnlySpan<byte> bytes) => _outgoing.Add(bytes);

        // Closing a socket waits for the calls that are blocked on it, so the game's thread must not do it.
        public void Dispose() => StartThread("Baize closer", Close);

        private static Thread StartThread(string name, ThreadStart work)
        {
            var thread = new Thread(work) { Name = name, IsBackground = true };
            thread.Start();
            return thread;
        }

        private void Run()
        {
            Stream? stream = null;
            Thread? writer = null;
            try
            {
                if (_authority != null && !AddressList.HasTls(_address.Scheme))
                {
                    throw new IOException("a certificate authority was given, so the address must be tls:// or wss://");
                }

                stream = new NetworkStream(ConnectSocket());
                if (AddressList.HasTls(_address.Scheme))
                {
                    stream = StartTls(stream);
                }

                if (AddressList.IsWebSocket(_address.Scheme))
                {
                    WebSocketHandshake.Perform(stream, _address);
                    stream = new WebSocketStream(stream);
                }

                writer = StartThread("Baize writer", () => WriteUntilClosed(stream));
                _hasOpened = true;
                ReadUntilClosed(stream);
                _closeReason = "the server closed the connection";
            }
            catch (Exception exception)
            {
                // Sockets and TLS throw different types on each runtime, and one that escaped would end the game.
                _closeReason = exception.GetBaseException().Message;
            }
            finally
            {
                Close();
                writer?.Join();
                stream?.Dispose();
            }
        }

        private Socket ConnectSocket()
        {
            var failure = new SocketException((int)SocketError.HostNotFound);

            // An address that never answers uses up a whole attempt, so it must not come first every time.
            foreach (IPAddress host in Dns.GetHostAddresses(_address.IdnHost).OrderBy(_ => Guid.NewGuid()))
            {
                try
                {
                    Socket socket = ReplaceSocket(host.AddressFamily);
                    socket.Connect(host, _address.Port);
                    socket.NoDelay = true;
                    return socket;
                }
                catch (SocketException exception)
                {
                    failure = exception;
                }
            }

            throw failure;
        }

        // The socket is kept from before it connects, so that Close can interrupt the attempt.
        private Socket ReplaceSocket(AddressFamily family)
        {
            lock (_lock)
            {
                if (_isClosed)
                {
                    throw new ObjectDisposedException(nameof(SocketConnection));
                }

                _socket?.Dispose();
                _socket = new Socket(family, SocketType.Stream, ProtocolType.Tcp);
                return _socket;
            }
        }

        private SslStream StartTls(Stream stream)
        {
            string host = _address.IdnHost;
            string? objection = null;
            SslStream tls = _authority == null
                ? new SslStream(stream)
                : new SslStream(stream, false, (_, certificate, chain, _) =>
                    (objection = _authority.FindObjection(certificate, chain, host)) == null);
            try
            {
                tls.AuthenticateAsClient(host);
                return tls;
            }
            catch (Exception exception)
            {
                tls.Dispose();
                throw new IOException($"the TLS handshake failed: {objection ?? exception.GetBaseException().Message}");
            }
        }

        private void ReadUntilClosed(Stream stream)
        {
            byte[] chunk = new byte[ChunkBytes];
            while (_incoming.WaitUntilBelow(MaxUnreadBytes))
            {
                int count = stream.Read(chunk, 0, chunk.Length);
                if (count == 0)
                {
                    return;
                }

                _incoming.Add(chunk.AsSpan(0, count));
            }
        }

        private void WriteUntilClosed(Stream stream)
        {
            byte[] chunk = new byte[ChunkBytes];
            try
            {
                while (_outgoing.WaitForBytes())
                {
                    stream.Write(chunk, 0, _outgoing.Take(chunk));
                }
            }
            catch (Exception)
            {
                // The reading thread reports the broken connection, after it has read any goodbye that explains it.
                _outgoing.Close();
            }
        }

        private void Close()
        {
            _incoming.Close();
            _outgoing.Close();
            lock (_lock)
            {
                _isClosed = true;
                _socket?.Dispose();
            }
        }
    }
}
