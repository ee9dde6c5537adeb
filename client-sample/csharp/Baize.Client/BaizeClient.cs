using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Baize.Core;
using Baize.Transports;
using Baize.V1;

namespace Baize
{
    /// <summary>
    /// Connects a game to a server or a cluster. It reconnects by itself, and never has a command applied twice.
    /// Call <see cref="Poll"/> once each frame: requests are sent, tasks complete and events fire only there.
    /// </summary>
    /// <remarks>
    /// Use a client only on the thread that polls it. Await its tasks, since waiting for one would stop that thread
    /// from polling. A task does not throw when its request fails: look at <see cref="Result.Outcome"/>.
    /// </remarks>
    public sealed partial class BaizeClient : IDisposable
    {
        private readonly Session _session;
        private readonly ConnectionSet _connections;
        private readonly Clock _clock = new();
        private TimeSpan _lastPoll;
        private int? _pollingThread;
        private bool _isPolling;
        private bool _isDisposed;

        /// <summary>Makes a client, which starts to connect in its first <see cref="Poll"/>.</summary>
        /// <param name="addresses">
        /// HOST:PORT for TCP, tls://HOST:PORT for TCP with TLS, or a ws:// or wss:// URL, whose path is /ws if it has
        /// none. For a cluster, give several of the same kind with commas between.
        /// </param>
        /// <param name="options">Time-outs and the token.</param>
        /// <param name="transport">What opens connections. The default is a <see cref="SocketTransport"/>.</param>
        /// <exception cref="ArgumentException">An address or an option is not valid.</exception>
        public BaizeClient(string addresses, ClientOptions? options = null, ITransport? transport = null)
            : this((addresses ?? throw new ArgumentNullException(nameof(addresses))).Split(','), options, transport)
        {
        }

        /// <summary>Makes a client from a list that has one address in each entry.</summary>
        /// <exception cref="ArgumentException">An address or an option is not valid.</exception>
        public BaizeClient(IEnumerable<string> addresses, ClientOptions? options = null, ITransport? transport = null)
        {
            var list = new AddressList(addresses ?? throw new ArgumentNullException(nameof(addresses)));

            // Mono seeds a Random from the time, which would give clients that start together the same pauses.
            var random = new Random(Guid.NewGuid().GetHashCode());
            _session = new Session(list.Addresses, options ?? new ClientOptions(), list.Kind, random.NextDouble);
            _connections = new ConnectionSet(_session, list, transport ?? new SocketTransport());
        }

        /// <summary>Fires when <see cref="State"/> has changed.</summary>
        public event Action<ConnectionState>? StateChanged
        {
            add => _session.StateChanged += value;
            remove => _session.StateChanged -= value;
        }

        /// <summary>Whether a server can be reached. Requests that are made meanwhile wait for a connection.</summary>
        public ConnectionState State => _session.State;

        /// <summary>The latest welcome, with the client's role and limits. It is null before the first.</summary>
        public Welcome? Welcome => _session.Welcome;

        /// <summary>Why the latest connection failed or the client closed, or null if neither has happened.</summary>
        public Refusal? LastError => _session.LastError;

        /// <summary>
        /// Reads what has arrived, completes tasks, fires events and sends what is due. It never waits. If one of
        /// your handlers throws, it finishes its work and then throws that. After Dispose it does nothing.
        /// </summary>
        /// <exception cref="InvalidOperationException">It was called from a handler, or on another thread.</exception>
        public void Poll()
        {
            if (_isDisposed)
            {
                return;
            }

            CheckUsable();
            if (_isPolling)
            {
                throw new InvalidOperationException("Poll was called from a handler or a continuation inside Poll.");
            }

            _pollingThread = Environment.CurrentManagedThreadId;
            TimeSpan now = _clock.Read();
            _connections.Read();
            CloseIfServerHasGivenUp(now - _lastPoll);
            _lastPoll = now;
            Advance(now);
        }

        /// <summary>Sends any request but a hello, renew, watch or unwatch, which the client makes itself.</summary>
        /// <param name="request">The client copies it, and gives it an id and, if it is a command, a key.</param>
        public Task<Result> SendAsync(Request request)
        {
            CheckUsable();

            // Without RunContinuationsAsynchronously, the code that awaits the task goes on inside SetResult.
            var completion = new TaskCompletionSource<Result>();
            _session.Send(request, completion.SetResult, _clock.Read());
            return completion.Task;
        }

        /// <summary>Starts to follow a table, in place of any earlier watch of it.</summary>
        /// <param name="table">The table's name.</param>
        /// <param name="includeCovered">Whether the mirror also holds the chips that cannot be seen.</param>
        public Watch Watch(string table, bool includeCovered = false)
        {
            CheckUsable();
            return _session.Watch(table, includeCovered);
        }

        /// <summary>Replaces the token. A client that was closed for a bad or expired one connects again.</summary>
        public void SetToken(string token)
        {
            CheckUsable();
            _session.SetToken(token);
        }

        /// <summary>
        /// Closes the connections, and ends every request and watch. Their continuations and events run before it
        /// returns or, if a handler calls it, before that <see cref="Poll"/> returns.
        /// </summary>
        public void Dispose()
        {
            if (_isDisposed)
            {
                return;
            }

            _isDisposed = true;
            _session.Close();
            if (!_isPolling)
            {
                Advance(_clock.Read());
            }
        }

        private void Advance(TimeSpan now)
        {
            _isPolling = true;
            try
            {
                _session.Advance(now);
            }
            finally
            {
                _isPolling = false;
                _connections.Write();
            }
        }

        // A server closes a connection that has been silent for too long, and a device that was asleep may never hear
        // of that. Starting afresh saves waiting for a ping to time out, and keeps new bets off a dead connection.
        private void CloseIfServerHasGivenUp(TimeSpan sinceLastPoll)
        {
            uint allowedMilliseconds = Welcome?.Limits?.SilenceMilliseconds ?? 0;
            if (allowedMilliseconds > 0 && sinceLastPoll.TotalMilliseconds > allowedMilliseconds)
            {
                _connections.CloseAll("the game did not poll for longer than the server waits");
            }
        }

        private void CheckUsable()
        {
            if (_isDisposed)
            {
                throw new ObjectDisposedException(nameof(BaizeClient));
            }

            if (_pollingThread != null && _pollingThread != Environment.CurrentManagedThreadId)
            {
                throw new InvalidOperationException(
                    "A BaizeClient must be used on the thread that polls it. Code leaves that thread in Task.Run, "
                    + "and after an await with ConfigureAwait(false).");
            }
        }
    }
}
