using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using Baize.V1;
using Google.Protobuf;

namespace Baize.Core
{
    /// <summary>
    /// The client contract of docs/protocol.md, with no socket, thread or clock. Its owner reports what the connections
    /// did, calls <see cref="Advance"/>, and then opens, closes and writes to connections as the session asks.
    /// </summary>
    /// <remarks>
    /// Use it from one thread at a time. Callbacks and events fire only inside Advance, and may call anything but
    /// Advance. Names such as C1 and K4 in this namespace's comments are those of the contract's rules.
    /// </remarks>
    public sealed class Session
    {
        private const uint ProtocolVersion = 1;

        private readonly string _clientName = NewClientName();
        private readonly Scheduler _scheduler = new();
        private readonly Callbacks _callbacks = new();
        private readonly ServerMessageParser _parser = new();
        private readonly Handlers<Action<ConnectionState>> _stateChanged = new();
        private readonly bool _retryFirstConnection;
        private readonly Timing _timing;
        private readonly ConnectionPool _pool;
        private readonly Tokens _tokens;
        private readonly Dispatcher _dispatcher;
        private readonly Subscriptions _subscriptions;

        // What the game has asked for, in order. It waits for Advance, which knows the time.
        private readonly Queue<Action> _deferred = new();
        private Refusal? _closeReason;
        private bool _closedByUser;
        private bool _isAdvancing;

        /// <summary>Makes a session, which asks for its first connection in the first Advance.</summary>
        /// <param name="addresses">One or more nodes to start from.</param>
        /// <param name="options">These are copied.</param>
        /// <param name="addressKind">Which of a node's addresses to follow in a redirect.</param>
        /// <param name="random">Gives numbers from 0 up to 1, for the first address and for pauses.</param>
        /// <exception cref="ArgumentException">An address is missing or an option is out of range.</exception>
        public Session(
            IReadOnlyList<string> addresses, ClientOptions options, AddressKind addressKind, Func<double> random)
        {
            _ = addresses ?? throw new ArgumentNullException(nameof(addresses));
            _ = options ?? throw new ArgumentNullException(nameof(options));
            _ = random ?? throw new ArgumentNullException(nameof(random));
            if (addresses.Count == 0 || addresses.Any(string.IsNullOrWhiteSpace))
            {
                throw new ArgumentException("Give at least one address, and none that is empty.", nameof(addresses));
            }
            _retryFirstConnection = options.RetryFirstConnection;
            _timing = new Timing(options, random);
            _pool = new ConnectionPool(addresses, addressKind, random(), _scheduler, _timing);
            _tokens = new Tokens(options, _scheduler, _timing, _callbacks);
            var router = new Router(_pool, _scheduler, _timing);
            _dispatcher = new Dispatcher(_clientName, _pool, router, _scheduler, _callbacks);
            _subscriptions = new Subscriptions(
                _dispatcher, _pool, router, _scheduler, _timing, _callbacks, _deferred.Enqueue);
        }

        /// <summary>Fires at the end of an Advance in which <see cref="State"/> has changed.</summary>
        public event Action<ConnectionState>? StateChanged
        {
            add => _stateChanged.Add(value);
            remove => _stateChanged.Remove(value);
        }

        /// <summary>Whether a server could be reached, as of the last Advance.</summary>
        public ConnectionState State { get; private set; } = ConnectionState.Connecting;

        /// <summary>The latest welcome, or null before the first. You may keep it, but not change it.</summary>
        public Welcome? Welcome { get; private set; }

        /// <summary>Why the session closed or else why the latest connection failed, or null if none has.</summary>
        public Refusal? LastError => _closeReason ?? _dispatcher.LastError;

        /// <summary>
        /// The connections to have. After each Advance, open those that are new and close any that is not listed. The
        /// list is reused. Go through it by index, since a foreach would make garbage.
        /// </summary>
        public IReadOnlyList<WantedConnection> Connections => _pool.Wanted;

        /// <summary>When Advance is next needed if nothing else happens, or null for never.</summary>
        public TimeSpan? NextAdvance
        {
            get
            {
                if (_deferred.Count > 0 || CurrentState != State)
                {
                    return _scheduler.Now;
                }
                if (_closeReason != null)
                {
                    return null;
                }
                TimeSpan next = Timing.Min(_scheduler.NextDue, Timing.Min(_pool.NextReconnect, _dispatcher.NextSend));
                foreach (Connection connection in _pool.Connections)
                {
                    next = Timing.Min(next, connection.NextCheck(_pool.KnowsSeveralNodes));
                    next = connection.IsReady ? Timing.Min(next, _tokens.NextRenew(connection)) : next;
                    next = connection.HasNews ? _scheduler.Now : next;
                }
                return next < Timing.Forever ? Timing.Max(next, _scheduler.Now) : null;
            }
        }

        private ConnectionState CurrentState =>
            _closeReason != null ? ConnectionState.Closed
            : _pool.FirstReady != null ? ConnectionState.Connected
            : _pool.Connections.Count > 0 ? ConnectionState.Connecting
            : ConnectionState.Waiting;

        /// <summary>Queues a copy of a request.</summary>
        /// <param name="request">What to send.</param>
        /// <param name="done">This is called exactly once.</param>
        /// <param name="madeAt">When its time starts to run. The default is the time of the next Advance.</param>
        /// <exception cref="ArgumentException">It is a hello, a renew, a watch or an unwatch.</exception>
        public void Send(Request request, Action<Result> done, TimeSpan? madeAt = null)
        {
            _ = request ?? throw new ArgumentNullException(nameof(request));
            _ = done ?? throw new ArgumentNullException(nameof(done));
            if (request.Hello != null || request.Renew != null || request.Watch != null || request.Unwatch != null)
            {
                throw new ArgumentException(
                    $"The client sends {request.BodyCase} itself. Use SetToken, Watch or Watch.Stop.", nameof(request));
            }

            // Protobuf writes half of a surrogate pair as U+FFFD, which would turn two keys or owners into one.
            Request copy = Request.Parser.ParseFrom(request.ToByteArray());
            if (copy.Equals(request))
            {
                _deferred.Enqueue(() => Dispatch(copy, done, madeAt ?? _scheduler.Now));
                return;
            }
            var refusal = new Refusal
            {
                Code = Code.InvalidArgument,
                Message = "a text has half of a surrogate pair, which UTF-8 cannot hold",
            };
            _deferred.Enqueue(() => _callbacks.Invoke(done, Refusals.ToResult(Outcome.Refused, refusal)));
        }

        /// <summary>Starts a watch, and stops any earlier one of that table.</summary>
        /// <param name="table">The table's name.</param>
        /// <param name="includeCovered">Whether the mirror holds covered chips too.</param>
        public Watch Watch(string table, bool includeCovered = false) =>
            _subscriptions.Start(table ?? throw new ArgumentNullException(nameof(table)), includeCovered);

        /// <summary>Replaces the token. A new one also reopens a session that was closed over its token.</summary>
        public void SetToken(string token)
        {
            _ = token ?? throw new ArgumentNullException(nameof(token));
            if (token != _tokens.Newest && !_closedByUser && _closeReason != null && Tokens.IsAboutToken(_closeReason))
            {
                _closeReason = null;
            }
            _tokens.Newest = token;
        }

        /// <summary>
        /// Closes the session for good. The present or next Advance still reports the replies that have arrived, and
        /// then ends every other request and every watch.
        /// </summary>
        public void Close()
        {
            _closedByUser = true;
            _closeReason ??= new Refusal { Code = Code.Unavailable, Message = "the client was closed" };
            _subscriptions.DetachAll();
        }

        /// <summary>Reports that a connection has opened. A connection that is no longer wanted is ignored.</summary>
        public void Opened(long connection)
        {
            if (_pool.Find(connection) is Connection found)
            {
                found.HasOpened = true;
            }
        }

        /// <summary>Copies bytes that have arrived on an open connection. The next Advance reads them.</summary>
        public void Received(long connection, ReadOnlySpan<byte> bytes)
        {
            if (_pool.Find(connection) is { HasOpened: true } found && !bytes.IsEmpty)
            {
                bytes.CopyTo(found.Input.Append(bytes.Length));
                found.HasNewInput = true;
            }
        }

        /// <summary>Reports that a connection broke or failed to open. What it brought before is still read.</summary>
        public void Closed(long connection, string reason)
        {
            if (_pool.Find(connection) is Connection found)
            {
                found.CloseReason ??= reason ?? throw new ArgumentNullException(nameof(reason));
            }
        }

        /// <summary>Takes all the bytes to write to a connection. They are valid until the next Advance.</summary>
        public ReadOnlySpan<byte> TakeOutput(long connection) =>
            _pool.Find(connection) is Connection found ? found.Output.Take(found.Output.Bytes.Length) : default;

        /// <summary>
        /// Reads all that has arrived, only then judges time-outs, and sends what it may. If a handler throws, this
        /// finishes its work and then throws the same, or an <see cref="AggregateException"/> for several.
        /// </summary>
        /// <param name="now">The time since any fixed start. A time before the last one counts as the last one.</param>
        /// <exception cref="InvalidOperationException">A handler has called it.</exception>
        public void Advance(TimeSpan now)
        {
            if (_isAdvancing)
            {
                throw new InvalidOperationException("The client cannot be polled from one of its own handlers.");
            }
            _isAdvancing = true;
            try
            {
                _scheduler.Now = Timing.Max(_scheduler.Now, now);
                Work();
                Report();
                if ((_closeReason != null && State != ConnectionState.Closed) || (_closedByUser && _deferred.Count > 0))
                {
                    // One of the last handlers closed the session, and its owner may never call again.
                    Work();
                    Report();
                }
            }
            finally
            {
                _isAdvancing = false;
            }
            _callbacks.Rethrow();
        }

        // Fifteen characters of base64 hold the 90 random bits of C1.
        private static string NewClientName()
        {
            var bytes = new byte[12];
            RandomNumberGenerator.Fill(bytes);
            return Convert.ToBase64String(bytes).Substring(0, 15).Replace('+', '-').Replace('/', '_');
        }

        // The app may have been suspended since the request was made, and a bet must not go out long after that.
        private void Dispatch(Request request, Action<Result> done, TimeSpan madeAt)
        {
            TimeSpan left = _timing.RequestTimeout;
            if (left < Timing.Forever && madeAt < _scheduler.Now)
            {
                left -= _scheduler.Now - madeAt;
            }
            if (left > TimeSpan.Zero)
            {
                _dispatcher.Add(request, left, done);
                return;
            }
            Refusal reason = Refusals.Unavailable("the request's time ran out before the client was polled");
            _callbacks.Invoke(done, Refusals.ToResult(Outcome.Unreachable, reason));
        }

        private void Work()
        {
            ServeConnections();
            _scheduler.RunDueTimers();
            _dispatcher.ReportResults();

            // What these actions defer in turn waits for the next Advance, so a retrying handler cannot hang this one.
            for (int left = _deferred.Count; left > 0; left--)
            {
                _deferred.Dequeue()();
            }
            for (int i = 0; i < _pool.Connections.Count && _closeReason == null; i++)
            {
                if (_pool.Connections[i].IsReady)
                {
                    _tokens.Renew(_pool.Connections[i]);
                }
            }
            if (_closeReason != null)
            {
                ShutDown(_closeReason);
                return;
            }
            _pool.Reconnect();
            _dispatcher.SendCalls();
        }

        private void Report()
        {
            ConnectionState state = CurrentState;
            bool hasChanged = state != State;
            State = state;
            _dispatcher.ReportResults();
            if (hasChanged)
            {
                _callbacks.Raise(_stateChanged, state);
            }
        }

        private void ShutDown(Refusal reason)
        {
            while (_pool.Connections.Count > 0)
            {
                Drop(_pool.Connections[0], reason);
            }
            _dispatcher.EndAll(reason);
            _subscriptions.EndAll(reason);
        }

        private void ServeConnections()
        {
            for (int i = 0; i < _pool.Connections.Count; i++)
            {
                Connection connection = _pool.Connections[i];
                if (Serve(connection) is Refusal failure)
                {
                    Drop(connection, failure);
                    i--;
                    if (!_retryFirstConnection && _pool.HasNeverConnectedAndFailedEverywhere)
                    {
                        _closeReason ??= failure;
                    }
                }
            }
        }

        // Serve, Read and the Handle methods return why the connection is over, or null if it is not.
        private Refusal? Serve(Connection connection)
        {
            if (connection.HasOpened && connection.HelloId == 0)
            {
                string token = _tokens.ForHello(connection);
                connection.SendHello(new Hello { Version = ProtocolVersion, Token = token, Client = _clientName });
            }
            if (connection.HasNewInput && Read(connection) is Refusal failure)
            {
                return failure;
            }
            string? reason = connection.CloseReason ?? connection.CheckAlive(_pool.KnowsSeveralNodes);
            return reason == null ? null : Refusals.Unavailable($"{connection.Node.Address}: {reason}");
        }

        private Refusal? Read(Connection connection)
        {
            connection.NoteInput();
            try
            {
                while (Frames.TryTake(connection.Input, connection.MaxFrameSize, out ReadOnlySpan<byte> frame))
                {
                    if (Handle(connection, _parser.Parse(frame)) is Refusal failure)
                    {
                        return failure;
                    }
                }
                return null;
            }
            catch (Exception exception) when (exception is InvalidProtocolBufferException or InvalidDataException)
            {
                return NotTheProtocol(connection, exception.Message);
            }
        }

        private static Refusal NotTheProtocol(Connection connection, string detail) =>
            Refusals.Unavailable($"{connection.Node.Address} sent bytes that are not Baize's protocol. {detail}");

        private Refusal? Handle(Connection connection, ServerMessage message)
        {
            if (message.Goodbye != null)
            {
                return HandleGoodbye(connection, message.Goodbye);
            }
            if (!connection.IsReady)
            {
                return message.Reply != null ? HandleHelloReply(connection, message.Reply) : null;
            }
            connection.Node.Failures = 0;
            if (message.Reply != null)
            {
                return HandleReply(connection, message.Reply);
            }
            if (message.Ping != null)
            {
                connection.AnswerPing();
            }
            string? table = message.Pack?.Table ?? message.Update?.Table ?? message.Snapshot?.Table ??
                message.CaughtUp?.Table ?? message.WatchEnded?.Table;
            if (table != null && !_closedByUser)
            {
                _subscriptions.Handle(connection, table, message);
            }
            return null;
        }

        private Refusal HandleGoodbye(Connection connection, Refusal goodbye)
        {
            bool mayReconnect = Tokens.IsAboutToken(goodbye)
                ? _tokens.MayRecover(connection, goodbye)
                : goodbye.Retryable || goodbye.Code == Code.Superseded;
            if (!mayReconnect)
            {
                _closeReason ??= goodbye;
            }
            return goodbye;
        }

        private Refusal? HandleHelloReply(Connection connection, Reply reply)
        {
            if (reply.Welcome == null || !connection.NoteReply(reply))
            {
                return NotTheProtocol(connection, "The first reply is no welcome.");
            }
            connection.IsReady = true;
            connection.Node.Welcomes++;
            Welcome = reply.Welcome;
            _tokens.Welcomed(connection);
            _dispatcher.ConnectionReady(connection);
            return null;
        }

        private Refusal? HandleReply(Connection connection, Reply reply)
        {
            if (!connection.NoteReply(reply))
            {
                return null;
            }
            connection.Node.WasLeftEarly = false;
            if (_tokens.IsRenewal(connection, reply))
            {
                Welcome = reply.Welcome ?? Welcome;
                return _tokens.RenewalAnswered(connection, reply) ? null : reply.Refusal;
            }
            _dispatcher.HandleReply(connection, reply);
            _dispatcher.ReportResults();
            return null;
        }

        private void Drop(Connection connection, Refusal reason)
        {
            _dispatcher.LastError = reason;
            _pool.Remove(connection);
            _tokens.ConnectionLost(connection);
            _dispatcher.ConnectionLost(connection);
            _subscriptions.ConnectionLost(connection);
        }
    }
}
