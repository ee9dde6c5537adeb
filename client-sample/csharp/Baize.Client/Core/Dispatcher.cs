using System;
using System.Collections.Generic;
using System.Linq;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>
    /// Sends calls, retries them and ends them. It looks at a table only when something has happened to it, so the
    /// work of one Advance does not grow with the number of calls or tables that are waiting.
    /// </summary>
    internal sealed class Dispatcher
    {
        private readonly string _clientName;
        private readonly ConnectionPool _pool;
        private readonly Router _router;
        private readonly Scheduler _scheduler;
        private readonly Callbacks _callbacks;

        // A table is here while it has calls or is owed replies.
        private readonly Dictionary<string, TableQueue> _tables = new();
        private readonly Queue<TableQueue> _changedTables = new();
        private readonly Dictionary<Connection, Traffic> _traffic = new();
        private readonly Queue<(Action<Result> Done, Result Result)> _results = new();
        private ulong _lastCounter;

        public Dispatcher(
            string clientName, ConnectionPool pool, Router router, Scheduler scheduler, Callbacks callbacks)
        {
            _clientName = clientName;
            _pool = pool;
            _router = router;
            _scheduler = scheduler;
            _callbacks = callbacks;
        }

        /// <summary>Why the latest connection failed, which may explain a time-out.</summary>
        public Refusal? LastError { get; set; }

        /// <summary>When <see cref="SendCalls"/> has something to do.</summary>
        public TimeSpan NextSend
        {
            get
            {
                TimeSpan next = _changedTables.Count > 0 ? _scheduler.Now : TimeSpan.MaxValue;
                foreach ((Connection connection, Traffic traffic) in _traffic)
                {
                    if (traffic.Line.Count > 0 && connection.HasRoom)
                    {
                        next = Timing.Min(next, connection.Rate.NextAllowed);
                    }
                }
                return next;
            }
        }

        /// <summary>Queues a request, which the dispatcher then owns.</summary>
        public Call Add(Request request, TimeSpan timeout, Action<Result>? done)
        {
            if (!_tables.TryGetValue(request.Table, out TableQueue table))
            {
                table = new TableQueue(request.Table);
                _tables.Add(table.Name, table);
                _router.Start(table, request);
            }
            var call = new Call(request, ++_lastCounter, _scheduler.Now + timeout, done);
            call.Tries = Tries.IsCommand(request) ? new Tries(request, _clientName, call.Counter) : null;
            table.Add(call);
            SetTimeout(call, call.Deadline);
            _changedTables.Enqueue(table);
            return call;
        }

        /// <summary>Sends a queued call's table to another node, if this refusal calls for that.</summary>
        public void Reroute(Call call, KnownNode from, Refusal refusal) =>
            _router.Follow(_tables[call.Request.Table], from, refusal);

        /// <summary>Ends a call, if it has not ended, without telling anyone. It is not sent again.</summary>
        public void Cancel(Call? call)
        {
            if (call is { HasEnded: false })
            {
                TableQueue table = _tables[call.Request.Table];
                table.Remove(call);
                _scheduler.Cancel(call.Timeout);
                _changedTables.Enqueue(table);
            }
        }

        /// <summary>Ends every call, since the client has closed (O3).</summary>
        public void EndAll(Refusal reason)
        {
            foreach (TableQueue table in _tables.Values)
            {
                while (table.Oldest is Call call)
                {
                    End(call, MayBeApplied(call)
                        ? Refusals.Unknown(reason.Message)
                        : Refusals.ToResult(Outcome.Unreachable, reason.Clone()));
                }
                _scheduler.Cancel(table.WakeUp);
            }
            _tables.Clear();
            _changedTables.Clear();
        }

        /// <summary>Calls back for the calls that have ended.</summary>
        public void ReportResults()
        {
            while (_results.TryDequeue(out (Action<Result> Done, Result Result) ended))
            {
                _callbacks.Invoke(ended.Done, ended.Result);
            }
        }

        public void ConnectionReady(Connection connection)
        {
            _traffic.Add(connection, new Traffic());
            foreach (TableQueue table in _tables.Values)
            {
                _changedTables.Enqueue(table);
            }
        }

        public void ConnectionLost(Connection connection)
        {
            bool wasReady = _traffic.Remove(connection, out Traffic traffic);
            foreach (TableQueue table in _tables.Values)
            {
                table.ConnectionLost(connection, wasReady);
                _changedTables.Enqueue(table);
            }
            if (!wasReady)
            {
                return;
            }
            foreach (Call call in traffic.InFlight.Values.Where(call => !call.HasEnded))
            {
                call.Tries?.Lost(connection.Node);
                AwaitRetry(call);
            }
        }

        public void HandleReply(Connection connection, Reply reply)
        {
            if (!_traffic[connection].InFlight.Remove(reply.Id, out Call call))
            {
                return;
            }
            TableQueue table = _tables[call.Request.Table];
            table.Answered();
            _changedTables.Enqueue(table);
            if (call.HasEnded)
            {
                return;
            }
            if (reply.Refusal == null)
            {
                End(call, new Result(Outcome.Accepted, reply));
            }
            else
            {
                HandleRefusal(connection, table, call, reply);
            }
        }

        /// <summary>Sends all that may be sent. The tables in a connection's line take turns, one call each.</summary>
        public void SendCalls()
        {
            LineUpChangedTables();
            foreach ((Connection connection, Traffic traffic) in _traffic)
            {
                while (connection.HasRoom && connection.Rate.NextAllowed <= _scheduler.Now &&
                    traffic.Line.TryDequeue(out TableQueue table))
                {
                    if (table.InLineFor == connection)
                    {
                        table.InLineFor = null;
                        Send(table, table.Next!, connection);
                        _changedTables.Enqueue(table);
                        LineUpChangedTables();
                    }
                }
            }
        }

        private static bool MayBeApplied(Call call) => call.Tries != null && (call.IsInFlight || call.Tries.IsInDoubt);

        private static bool IsRetryable(Refusal refusal) =>
            refusal.Code == Code.Superseded || (refusal.Retryable && refusal.Code != Code.TooManyKeys);

        private void HandleRefusal(Connection connection, TableQueue table, Call call, Reply reply)
        {
            Refusal refusal = reply.Refusal;
            if (refusal.Code is Code.KeyInFuture or Code.KeyTooOld)
            {
                connection.Ping();
            }
            bool keyNeedsRetry = call.Tries?.Refused(refusal) ?? false;
            if (!keyNeedsRetry && !IsRetryable(refusal))
            {
                bool settled = call.Tries?.IsSettledBy(refusal) ?? true;
                End(call, new Result(settled ? Outcome.Refused : Outcome.Unknown, reply));
                return;
            }

            call.LastRefusal = reply;
            AwaitRetry(call);
            _router.Follow(table, connection.Node, refusal);
            if (table.HoldBack(call))
            {
                TimeSpan pause = _router.Pause(connection.Node, refusal, table.Failures, table.WasRedirected);
                table.PausedUntil = _scheduler.Now + pause;
                table.WasRedirected = refusal.Code == Code.Moved;
            }
        }

        // Puts each table that can send in its connection's line, and takes out each that cannot. An entry in a line
        // counts only while the table's InLineFor agrees with it.
        private void LineUpChangedTables()
        {
            while (_changedTables.TryDequeue(out TableQueue table))
            {
                _scheduler.Cancel(table.WakeUp);
                Connection? connection = table.Oldest == null ? null : ConnectionToSendOn(table);
                if (connection != null && connection != table.InLineFor)
                {
                    _traffic[connection].Line.Enqueue(table);
                }
                table.InLineFor = connection;
                if (table.Oldest == null && table.RepliesOwed == 0 && _tables.Remove(table.Name))
                {
                    _router.Remember(table);
                }
            }
        }

        private Connection? ConnectionToSendOn(TableQueue table)
        {
            Connection? connection = _router.Connect(table, out TimeSpan wakeAt);
            if (_scheduler.Now < table.PausedUntil)
            {
                connection = null;
                wakeAt = Timing.Min(wakeAt, table.PausedUntil);
            }
            if (wakeAt != TimeSpan.MaxValue)
            {
                table.WakeUp = _scheduler.Start(wakeAt, () => _changedTables.Enqueue(table));
            }
            return table.Next != null && (table.RepliesOwed == 0 || table.SentOn == connection) ? connection : null;
        }

        private void Send(TableQueue table, Call call, Connection connection)
        {
            if (call.Tries?.WhyUnsafe(connection, _scheduler.Now) is string reason)
            {
                End(call, Refusals.Unknown(reason));
                return;
            }
            call.Tries?.Prepare(connection, _scheduler.Now, table.Oldest!.Counter);
            call.BeforeTry?.Invoke(call.Request, connection);
            if (connection.IsTooLarge(call.Request))
            {
                uint limit = connection.Limits.RequestBytes;
                string message = $"the request has {call.Request.CalculateSize()} bytes, and the limit is {limit}";
                var refusal = new Refusal { Code = Code.LimitExceeded, Message = message, Limit = limit };
                End(call, MayBeApplied(call) ? Refusals.Unknown(message) : Refusals.ToResult(Outcome.Refused, refusal));
                return;
            }
            _traffic[connection].InFlight.Add(connection.Send(call.Request), call);
            table.Sent(call, connection);
            call.IsInFlight = true;
            call.LastRefusal = null;
            SetTimeout(call, call.Deadline);
        }

        private void AwaitRetry(Call call)
        {
            call.IsInFlight = false;
            SetTimeout(call, Timing.Min(call.Deadline, call.Tries?.SafeUntil ?? TimeSpan.MaxValue));
        }

        private void SetTimeout(Call call, TimeSpan due)
        {
            if (call.Timeout?.Due != due)
            {
                _scheduler.Cancel(call.Timeout);
                call.Timeout = _scheduler.Start(due, () => TimeOut(call));
            }
        }

        private void TimeOut(Call call)
        {
            string reason = _scheduler.Now < call.Deadline ? "the server may have forgotten its key"
                : _pool.FirstReady == null && LastError != null ? $"the request timed out ({LastError.Message})"
                : "the request timed out";
            End(call, MayBeApplied(call) ? Refusals.Unknown(reason)
                : call.LastRefusal != null ? new Result(Outcome.Refused, call.LastRefusal)
                : Refusals.ToResult(Outcome.Unreachable, Refusals.Unavailable(reason)));
        }

        private void End(Call call, Result result)
        {
            Cancel(call);
            if (call.Done != null)
            {
                _results.Enqueue((call.Done, result));
            }
        }

        // The calls that one ready connection carries, by id, and the tables that wait to send on it.
        private sealed class Traffic
        {
            public Dictionary<ulong, Call> InFlight { get; } = new();

            public Queue<TableQueue> Line { get; } = new();
        }
    }
}
