using System;
using System.Collections.Generic;

namespace Baize.Core
{
    /// <summary>The time of the present Advance, and the timers that wait for a later one.</summary>
    internal sealed class Scheduler
    {
        private readonly SortedSet<Timer> _timers = new(Comparer<Timer>.Create(
            (a, b) => a.Due != b.Due ? a.Due.CompareTo(b.Due) : a.Number.CompareTo(b.Number)));

        private long _timersMade;

        public TimeSpan Now { get; set; }

        public TimeSpan NextDue => _timers.Count > 0 ? _timers.Min.Due : TimeSpan.MaxValue;

        public Timer Start(TimeSpan due, Action action)
        {
            var timer = new Timer(due, ++_timersMade, action);
            _timers.Add(timer);
            return timer;
        }

        /// <summary>Cancels a timer, if there is one and it has not run.</summary>
        public void Cancel(Timer? timer)
        {
            if (timer != null)
            {
                _timers.Remove(timer);
            }
        }

        public void RunDueTimers()
        {
            while (NextDue <= Now)
            {
                Timer timer = _timers.Min;
                _timers.Remove(timer);
                timer.Action();
            }
        }

        internal sealed class Timer
        {
            public Timer(TimeSpan due, long number, Action action)
            {
                Due = due;
                Number = number;
                Action = action;
            }

            public TimeSpan Due { get; }

            public long Number { get; }

            public Action Action { get; }
        }
    }
}
