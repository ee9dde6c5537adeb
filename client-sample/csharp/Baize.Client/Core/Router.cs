using System;
using System.Collections.Generic;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>Chooses the node for each table's requests (N2, N3, N5 and N6).</summary>
    internal sealed class Router
    {
        // Forgetting a table's node costs one redirect, so a client that meets ever new tables just starts over.
        private const int MaxRememberedTables = 10_000;

        private readonly ConnectionPool _pool;
        private readonly Scheduler _scheduler;
        private readonly Timing _timing;
        private readonly Dictionary<string, KnownNode> _lastNodes = new();

        public Router(ConnectionPool pool, Scheduler scheduler, Timing timing)
        {
            _pool = pool;
            _scheduler = scheduler;
            _timing = timing;
        }

        /// <summary>Chooses the target of a table that had nothing queued before this request.</summary>
        public void Start(TableQueue table, Request first)
        {
            _lastNodes.Remove(table.Name, out KnownNode? last);
            if (first.CreateTable != null)
            {
                Aim(table, _pool.NextSeed());
            }
            else if (last != null && _pool.Find(last)?.IsReady == true)
            {
                Aim(table, last);
            }
        }

        /// <summary>Keeps the target of a table that has nothing left to send.</summary>
        public void Remember(TableQueue table)
        {
            if (_lastNodes.Count == MaxRememberedTables)
            {
                _lastNodes.Clear();
            }
            if (table.Target != null && _pool.KnowsSeveralNodes)
            {
                _lastNodes[table.Name] = table.Target;
            }
        }

        /// <summary>Changes the table's target if the refusal calls for another node.</summary>
        public void Follow(TableQueue table, KnownNode from, Refusal refusal)
        {
            if (refusal.Code == Code.Moved && _pool.Learn(refusal.Owner, from) is KnownNode owner)
            {
                Aim(table, owner);
            }
            else if (refusal.Code is Code.Moved or Code.Unavailable && (table.Target ?? from) == from)
            {
                table.LastAlternative = _pool.NodeAfter(table.LastAlternative ?? from, except: from);
                Aim(table, table.LastAlternative);
            }
        }

        /// <summary>Gives the pause after a retryable refusal that is this many failures in a row.</summary>
        public TimeSpan Pause(KnownNode from, Refusal refusal, int failures, bool afterRedirect) => refusal.Code switch
        {
            Code.Moved when !afterRedirect && _pool.Learn(refusal.Owner, from) != null => TimeSpan.Zero,
            Code.Moved or Code.Unavailable => Timing.Min(_timing.Pause(failures), _timing.Moment),
            _ => _timing.Pause(failures),
        };

        /// <summary>
        /// Gives the ready connection for the table, and dials its target if need be. Without one, `askAgainAt` says
        /// when the answer may change even if no connection does.
        /// </summary>
        public Connection? Connect(TableQueue table, out TimeSpan askAgainAt)
        {
            askAgainAt = TimeSpan.MaxValue;
            if (table.Target is KnownNode target)
            {
                if (_pool.Find(target) is { IsReady: true } connection)
                {
                    return connection;
                }
                if (_scheduler.Now < table.WaitForTargetUntil)
                {
                    _pool.Dial(target);
                    askAgainAt = Timing.Min(
                        table.WaitForTargetUntil, _pool.Find(target) == null ? target.RetryAt : TimeSpan.MaxValue);
                    return null;
                }
                table.Target = null;
            }
            return _pool.FirstReady;
        }

        private void Aim(TableQueue table, KnownNode node)
        {
            table.Target = node;
            table.WaitForTargetUntil = _scheduler.Now + _timing.Moment;
        }
    }
}
