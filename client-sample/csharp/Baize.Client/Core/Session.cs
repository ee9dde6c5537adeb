#pragma warning disable CA1822
using System;
using System.Collections.Generic;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>
    /// The client contract with no socket, thread or clock. Its owner reports what the connections did, calls Advance,
    /// and then opens, closes and writes to connections as the session asks. Use it from one thread at a time.
    /// </summary>
    public sealed class Session
    {
        /// <summary>Throws ArgumentException for bad options. `random` gives numbers in [0, 1), for pauses and the first address.</summary>
        public Session(IReadOnlyList<string> addresses, ClientOptions options, AddressKind addressKind, Func<double> random) => throw new NotImplementedException();

        /// <summary>Fires inside Advance when State has changed.</summary>
        public event Action<ConnectionState>? StateChanged { add => throw new NotImplementedException(); remove => throw new NotImplementedException(); }

        /// <summary>Whether a server can be reached.</summary>
        public ConnectionState State => throw new NotImplementedException();

        /// <summary>The latest welcome, or null before the first.</summary>
        public Welcome? Welcome => throw new NotImplementedException();

        /// <summary>Why the latest connection failed or the session closed, or null.</summary>
        public Refusal? LastError => throw new NotImplementedException();

        /// <summary>The connections to have, after Advance. Close any other. Index it, since foreach would allocate.</summary>
        public IReadOnlyList<WantedConnection> Connections => throw new NotImplementedException();

        /// <summary>When Advance is next needed if nothing else happens, or null for never.</summary>
        public TimeSpan? NextAdvance => throw new NotImplementedException();

        /// <summary>Copies and queues a request. `done` is called once, inside Advance. Throws ArgumentException for hello, renew, watch and unwatch.</summary>
        public void Send(Request request, Action<Result> done) => throw new NotImplementedException();

        /// <summary>Starts a watch, which replaces any earlier one of that table.</summary>
        public Watch Watch(string table, bool includeCovered = false) => throw new NotImplementedException();

        /// <summary>Replaces the token.</summary>
        public void SetToken(string token) => throw new NotImplementedException();

        /// <summary>Closes for good. The present or next Advance ends every request and watch. A handler may call it.</summary>
        public void Close() => throw new NotImplementedException();

        /// <summary>Reports that a connection has opened. This and the next three ignore a number that is not wanted.</summary>
        public void Opened(long connection) => throw new NotImplementedException();

        /// <summary>Copies bytes that have arrived. The next Advance reads them.</summary>
        public void Received(long connection, ReadOnlySpan<byte> bytes) => throw new NotImplementedException();

        /// <summary>Reports that a connection broke or failed to open. What it brought before is still read.</summary>
        public void Closed(long connection, string reason) => throw new NotImplementedException();

        /// <summary>Takes all the bytes to write to a connection. They are valid until the next Advance.</summary>
        public ReadOnlySpan<byte> TakeOutput(long connection) => throw new NotImplementedException();

        /// <summary>
        /// Reads what has arrived, judges time-outs and sends. Callbacks and events fire only here. If handlers throw,
        /// it finishes its work and then rethrows (several as an AggregateException), so write output in a finally.
        /// A call from inside a handler throws InvalidOperationException.
        /// </summary>
        public void Advance(TimeSpan now) => throw new NotImplementedException();
    }
}
