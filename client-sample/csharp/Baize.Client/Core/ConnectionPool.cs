using System;
using System.Collections.Generic;
using System.Linq;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>The nodes that the client knows, its connections to them, and when to open another.</summary>
    internal sealed class ConnectionPool
    {
        private readonly AddressKind _addressKind;
        private readonly Scheduler _scheduler;
        private readonly Timing _timing;

        // The addresses that the client was given, or seeds, come first. Those from redirects follow.
        private readonly List<KnownNode> _nodes;
        private readonly int _seedCount;
        private readonly List<WantedConnection> _wanted = new();
        private long _connectionsMade;
        private int _nextSeedForTable;
        private int _nextNodeToTry;
        private TimeSpan _nextTryAt;

        public ConnectionPool(
            IEnumerable<string> addresses, AddressKind addressKind, double random, Scheduler scheduler, Timing timing)
        {
            _addressKind = addressKind;
            _scheduler = scheduler;
            _timing = timing;
            _nodes = addresses.Distinct().Select(address => new KnownNode(address)).ToList();
            _seedCount = _nodes.Count;
            _nextNodeToTry = _nextSeedForTable = (int)(random * _seedCount) % _seedCount;
        }

        /// <summary>The connections that are open or opening, oldest first.</summary>
        public List<Connection> Connections { get; } = new();

        public IReadOnlyList<WantedConnection> Wanted => _wanted;

        public bool KnowsSeveralNodes => _nodes.Count > 1;

        public bool HasNeverConnectedAndFailedEverywhere =>
            _nodes.TrueForAll(node => node.Welcomes == 0 && node.Failures > 0);

        /// <summary>The oldest connection that is ready. It serves the tables whose node is not known.</summary>
        public Connection? FirstReady => Connections.Find(connection => connection.IsReady);

        /// <summary>When <see cref="Reconnect"/> has something to do.</summary>
        public TimeSpan NextReconnect
        {
            get
            {
                TimeSpan next = TimeSpan.MaxValue;
                if (FirstReady == null)
                {
                    foreach (KnownNode node in _nodes)
                    {
                        next = Find(node) == null ? Timing.Min(next, node.RetryAt) : next;
                    }
                }
                return Timing.Max(next, _nextTryAt);
            }
        }

        public Connection? Find(long number)
        {
            foreach (Connection connection in Connections)
            {
                if (connection.Number == number)
                {
                    return connection;
                }
            }
            return null;
        }

        public Connection? Find(KnownNode node)
        {
            foreach (Connection connection in Connections)
            {
                if (connection.Node == node)
                {
                    return connection;
                }
            }
            return null;
        }

        /// <summary>While no connection is ready, tries the nodes in turn (N1).</summary>
        public void Reconnect()
        {
            if (_scheduler.Now < NextReconnect)
            {
                return;
            }
            for (int i = 0; i < _nodes.Count; i++)
            {
                KnownNode node = _nodes[_nextNodeToTry];
                _nextNodeToTry = (_nextNodeToTry + 1) % _nodes.Count;
                if (Dial(node))
                {
                    _nextTryAt = _scheduler.Now + _timing.Moment;
                    return;
                }
            }
        }

        /// <summary>Starts a connection, unless the node has one or its pause is not over.</summary>
        public bool Dial(KnownNode node)
        {
            if (Find(node) != null || _scheduler.Now < node.RetryAt)
            {
                return false;
            }
            Connections.Add(new Connection(++_connectionsMade, node, _scheduler, _timing));
            _wanted.Add(new WantedConnection(_connectionsMade, node.Address));
            return true;
        }

        /// <summary>Gives a connection up, and starts its node's pause (C2).</summary>
        public void Remove(Connection connection)
        {
            int index = Connections.IndexOf(connection);
            Connections.RemoveAt(index);
            _wanted.RemoveAt(index);
            connection.IsReady = false;

            KnownNode node = connection.Node;
            node.RetryAt = _scheduler.Now + _timing.Pause(++node.Failures);
            _nextTryAt = Timing.Min(node.RetryAt, _scheduler.Now + _timing.ShortestPause);
        }

        /// <summary>Gives the node whose turn it is to create a table (N6).</summary>
        public KnownNode NextSeed()
        {
            KnownNode seed = _nodes[_nextSeedForTable];
            _nextSeedForTable = (_nextSeedForTable + 1) % _seedCount;
            return seed;
        }

        /// <summary>Gives the node after `previous`, skipping `except` unless there is no other.</summary>
        public KnownNode NodeAfter(KnownNode previous, KnownNode except)
        {
            int index = _nodes.IndexOf(previous);
            KnownNode next = _nodes[(index + 1) % _nodes.Count];
            return next != except ? next : _nodes[(index + 2) % _nodes.Count];
        }

        /// <summary>Gives the node that a redirect names, or null if it has no address that may be followed.</summary>
        public KnownNode? Learn(Node? owner, KnownNode from)
        {
            string address = owner == null ? "" : AddressOf(owner, from.Address);
            if (address.Length == 0)
            {
                return null;
            }
            KnownNode? node = _nodes.Find(known => known.Address == address);
            if (node == null)
            {
                node = new KnownNode(address);
                _nodes.Add(node);
            }
            return node;
        }

        private static bool HasTls(string url) => url.StartsWith("wss://", StringComparison.OrdinalIgnoreCase);

        private string AddressOf(Node owner, string from)
        {
            if (_addressKind == AddressKind.Tcp)
            {
                return owner.Address;
            }
            if (owner.WebsocketUrl.Length > 0)
            {
                // A URL without TLS would expose the token.
                return HasTls(from) && !HasTls(owner.WebsocketUrl) ? "" : owner.WebsocketUrl;
            }
            return owner.HttpAddress.Length == 0 ? "" : $"{(HasTls(from) ? "wss" : "ws")}://{owner.HttpAddress}/ws";
        }
    }
}
