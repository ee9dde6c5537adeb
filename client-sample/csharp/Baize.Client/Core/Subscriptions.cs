using System;
using System.Collections.Generic;
using System.Linq;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>The client's watches: starts them, starts them again and ends them (W1 to W4).</summary>
    internal sealed class Subscriptions
    {
        private const int MaxSnapshotsAskedFor = 3;

        private readonly Dispatcher _dispatcher;
        private readonly ConnectionPool _pool;
        private readonly Router _router;
        private readonly Scheduler _scheduler;
        private readonly Timing _timing;
        private readonly Callbacks _callbacks;
        private readonly Action<Action> _defer;
        private readonly Dictionary<string, Subscription> _byTable = new();

        // Each table's latest watch or unwatch, until it has ended. No earlier one is retried.
        private readonly Dictionary<string, Call> _latestCalls = new();

        /// <summary>`defer` runs an action inside Advance, in order with the requests that the game sends.</summary>
        public Subscriptions(
            Dispatcher dispatcher, ConnectionPool pool, Router router, Scheduler scheduler, Timing timing,
            Callbacks callbacks, Action<Action> defer)
        {
            _dispatcher = dispatcher;
            _pool = pool;
            _router = router;
            _scheduler = scheduler;
            _timing = timing;
            _callbacks = callbacks;
            _defer = defer;
        }

        public Watch Start(string table, bool includeCovered)
        {
            var subscription = new Subscription(table, includeCovered, _callbacks, Stop);
            if (_byTable.TryGetValue(table, out Subscription replaced))
            {
                Remove(replaced);
            }
            _byTable.Add(table, subscription);
            _defer(() => SendWatch(subscription));
            return subscription.Watch;
        }

        /// <summary>Keeps every watch from reporting more of the message that is being read.</summary>
        public void DetachAll()
        {
            foreach (Subscription subscription in _byTable.Values)
            {
                subscription.Detach();
            }
        }

        public void EndAll(Refusal reason)
        {
            _latestCalls.Clear();
            if (_byTable.Count > 0)
            {
                foreach (Subscription subscription in _byTable.Values.ToList())
                {
                    End(subscription, reason.Clone());
                }
            }
        }

        public void ConnectionLost(Connection connection)
        {
            foreach (Subscription subscription in _byTable.Values.Where(each => each.Source == connection))
            {
                SendWatch(subscription);
            }
        }

        /// <summary>Takes a message of a watch of this table.</summary>
        public void Handle(Connection connection, string table, ServerMessage message)
        {
            if (!_byTable.TryGetValue(table, out Subscription subscription) || subscription.Source != connection)
            {
                return;
            }
            if (message.WatchEnded != null)
            {
                HandleEnd(subscription, connection.Node, message.WatchEnded.Reason ?? new Refusal());
            }
            else if (subscription.Handle(message) is string fault)
            {
                AskForSnapshot(subscription, fault);
            }
        }

        private void HandleEnd(Subscription subscription, KnownNode from, Refusal reason)
        {
            if (!reason.Retryable)
            {
                End(subscription, reason);
                return;
            }
            subscription.Detach();
            int failures = ++subscription.Interruptions;
            subscription.Restart = _scheduler.Start(
                _scheduler.Now + _router.Pause(from, reason, failures, afterRedirect: failures > 1),
                () => _dispatcher.Reroute(SendWatch(subscription)!, from, reason));
        }

        private void AskForSnapshot(Subscription subscription, string fault)
        {
            if (++subscription.SnapshotsAskedFor <= MaxSnapshotsAskedFor)
            {
                SendWatch(subscription);
                return;
            }
            SendUnwatch(subscription);
            End(subscription, Refusals.Malformed($"{fault}, and {MaxSnapshotsAskedFor} new snapshots have not helped"));
        }

        private Call? SendWatch(Subscription subscription)
        {
            if (subscription.IsOver)
            {
                return null;
            }
            subscription.Detach();
            var request = new Request { Table = subscription.Watch.Table, Watch = new WatchRequest() };
            Call call = SendAsLatest(request, Timing.Forever, result =>
            {
                if (result.Refusal != null)
                {
                    End(subscription, result.Refusal);
                }
                else if (!subscription.IsOver)
                {
                    subscription.Source = subscription.AskedOn;
                }
            });
            call.BeforeTry = subscription.Prepare;
            return call;
        }

        private void SendUnwatch(Subscription subscription)
        {
            string table = subscription.Watch.Table;
            if (_pool.FirstReady != null)
            {
                SendAsLatest(new Request { Table = table, Unwatch = new Unwatch() }, _timing.RequestTimeout, null);
            }
            else if (_latestCalls.Remove(table, out Call call))
            {
                // With no connection there is no watch to end, so it is enough not to ask for one.
                _dispatcher.Cancel(call);
            }
        }

        private Call SendAsLatest(Request request, TimeSpan timeout, Action<Result>? done)
        {
            _latestCalls.TryGetValue(request.Table, out Call? earlier);
            _dispatcher.Cancel(earlier);
            return _latestCalls[request.Table] = _dispatcher.Add(request, timeout, result =>
            {
                if (_latestCalls.TryGetValue(request.Table, out Call latest) && latest.HasEnded)
                {
                    _latestCalls.Remove(request.Table);
                }
                done?.Invoke(result);
            });
        }

        private void Stop(Subscription subscription)
        {
            if (!subscription.IsOver)
            {
                Remove(subscription);
                _defer(() => SendUnwatch(subscription));
            }
        }

        private void End(Subscription subscription, Refusal reason)
        {
            if (!subscription.IsOver)
            {
                Remove(subscription);
                _callbacks.Raise(subscription.Watch.EndedHandlers, reason);
            }
        }

        private void Remove(Subscription subscription)
        {
            subscription.IsOver = true;
            subscription.Detach();
            _scheduler.Cancel(subscription.Restart);
            _byTable.Remove(subscription.Watch.Table);
        }
    }
}
