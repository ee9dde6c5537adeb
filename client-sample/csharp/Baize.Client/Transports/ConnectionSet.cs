using System;
using System.Collections.Generic;
using Baize.Core;

namespace Baize.Transports
{
    /// <summary>Keeps the connections that a session wants, and carries bytes between them and the session.</summary>
    internal sealed class ConnectionSet
    {
        // One frame reads about this much from a connection, so a large snapshot or a backlog is spread over several.
        private const int MaxBytesPerPoll = 256 * 1024;

        private readonly Session _session;
        private readonly AddressList _addresses;
        private readonly ITransport _transport;
        private readonly List<Entry> _entries = new();
        private readonly byte[] _buffer = new byte[16 * 1024];

        public ConnectionSet(Session session, AddressList addresses, ITransport transport)
        {
            _session = session;
            _addresses = addresses;
            _transport = transport;
        }

        /// <summary>Tells the session what the connections have done. Call it before the session advances.</summary>
        public void Read()
        {
            foreach (Entry entry in _entries)
            {
                // The reason is read first, so that all the bytes which came before the close are there to be taken.
                string? closeReason = entry.Connection.CloseReason;
                if (!entry.HasOpened && entry.Connection.HasOpened)
                {
                    entry.HasOpened = true;
                    _session.Opened(entry.Number);
                }

                bool isDrained = !entry.HasOpened || Drain(entry);
                if (isDrained && closeReason != null)
                {
                    _session.Closed(entry.Number, closeReason);
                }
            }
        }

        /// <summary>Tells the session that every connection is lost.</summary>
        public void CloseAll(string reason)
        {
            foreach (Entry entry in _entries)
            {
                _session.Closed(entry.Number, reason);
            }
        }

        /// <summary>Closes, writes to and opens connections. Call it after the session has advanced.</summary>
        public void Write()
        {
            for (int i = _entries.Count - 1; i >= 0; i--)
            {
                Entry entry = _entries[i];
                if (!IsWanted(entry.Number))
                {
                    _entries.RemoveAt(i);
                    entry.Connection.Dispose();
                    continue;
                }

                ReadOnlySpan<byte> output = _session.TakeOutput(entry.Number);
                if (!output.IsEmpty)
                {
                    entry.Connection.Send(output);
                }
            }

            for (int i = 0; i < _session.Connections.Count; i++)
            {
                if (!Has(_session.Connections[i].Number))
                {
                    Connect(_session.Connections[i]);
                }
            }
        }

        // Returns false if the connection may have more bytes than this frame takes.
        private bool Drain(Entry entry)
        {
            for (int total = 0; total < MaxBytesPerPoll;)
            {
                int count = entry.Connection.Receive(_buffer);
                if (count == 0)
                {
                    return true;
                }

                _session.Received(entry.Number, _buffer.AsSpan(0, count));
                total += count;
            }

            return false;
        }

        private void Connect(WantedConnection wanted)
        {
            Uri? uri = _addresses.ToUri(wanted.Address);
            if (uri == null)
            {
                _session.Closed(wanted.Number, "a redirect gave an address that is malformed or has no TLS");
                return;
            }

            _entries.Add(new Entry(wanted.Number, _transport.Connect(uri)));
        }

        // These two search with plain loops, since they run in every frame and a lambda would allocate.
        private bool IsWanted(long number)
        {
            for (int i = 0; i < _session.Connections.Count; i++)
            {
                if (_session.Connections[i].Number == number)
                {
                    return true;
                }
            }

            return false;
        }

        private bool Has(long number)
        {
            foreach (Entry entry in _entries)
            {
                if (entry.Number == number)
                {
                    return true;
                }
            }

            return false;
        }

        private sealed class Entry
        {
            public Entry(long number, IConnection connection)
            {
                Number = number;
                Connection = connection;
            }

            public long Number { get; }

            public IConnection Connection { get; }

            /// <summary>Whether the session has been told that the connection opened.</summary>
            public bool HasOpened { get; set; }
        }
    }
}
