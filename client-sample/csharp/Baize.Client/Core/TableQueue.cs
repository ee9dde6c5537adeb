using System;
using System.Collections.Generic;

namespace Baize.Core
{
    /// <summary>
    /// One table's unfinished calls, in order, and where they go (R1 and R2). Usually the calls are sent as fast as
    /// the connection takes them. After a retryable refusal the table is held back: once all replies are in and a pause
    /// is over, the oldest call goes alone as a probe, and the rest follow when that one has ended.
    /// </summary>
    internal sealed class TableQueue
    {
        private readonly LinkedList<Call> _calls = new();

        // Unless the table is held back, the calls before this one are in flight and the others are not.
        private LinkedListNode<Call>? _firstUnsent;
        private Call? _probe;

        public TableQueue(string name) => Name = name;

        public string Name { get; }

        public Call? Oldest => _calls.First?.Value;

        /// <summary>The call to send next, once the pause is over.</summary>
        public Call? Next => !IsHeldBack ? _firstUnsent?.Value : RepliesOwed == 0 ? Oldest : null;

        /// <summary>How many tries are unanswered, counting those of calls that have ended.</summary>
        public int RepliesOwed { get; private set; }

        /// <summary>The connection that owes those replies.</summary>
        public Connection? SentOn { get; private set; }

        public bool IsHeldBack { get; private set; }

        public TimeSpan PausedUntil { get; set; }

        /// <summary>How many times in a row the table was held back.</summary>
        public int Failures { get; private set; }

        /// <summary>The last of those times was for a redirect.</summary>
        public bool WasRedirected { get; set; }

        /// <summary>The node to send to, or null for any.</summary>
        public KnownNode? Target { get; set; }

        /// <summary>If the target is not ready by then, another node is asked (N3).</summary>
        public TimeSpan WaitForTargetUntil { get; set; }

        /// <summary>The node that was last chosen in place of an unavailable one (N5).</summary>
        public KnownNode? LastAlternative { get; set; }

        public Scheduler.Timer? WakeUp { get; set; }

        /// <summary>The connection in whose line the table waits for its turn to send.</summary>
        public Connection? InLineFor { get; set; }

        public void Add(Call call)
        {
            _calls.AddLast(call.Place);
            _firstUnsent ??= call.Place;
        }

        public void Remove(Call call)
        {
            if (_firstUnsent == call.Place)
            {
                _firstUnsent = call.Place.Next;
            }
            _calls.Remove(call.Place);
            if (_probe == call)
            {
                _probe = null;
                IsHeldBack = false;
                WasRedirected = false;
                Failures = 0;
            }
        }

        public void Sent(Call call, Connection connection)
        {
            _firstUnsent = call.Place.Next;
            _probe = IsHeldBack ? call : null;
            RepliesOwed++;
            SentOn = connection;
            Target = connection.Node;
        }

        public void Answered() => RepliesOwed--;

        /// <summary>
        /// Holds the table back after this call's refusal. Returns false if the refusal is no new failure, since the
        /// call was sent together with one that has held the table back already.
        /// </summary>
        public bool HoldBack(Call call)
        {
            if (IsHeldBack && call != _probe)
            {
                return false;
            }
            IsHeldBack = true;
            _probe = null;
            Failures++;
            return true;
        }

        public void ConnectionLost(Connection connection, bool wasReady)
        {
            if (wasReady && Target == connection.Node)
            {
                Target = null;
            }
            if (SentOn == connection)
            {
                SentOn = null;
                RepliesOwed = 0;
                _firstUnsent = _calls.First;
                _probe = null;
            }
        }
    }
}
