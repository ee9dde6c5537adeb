using System;
using System.Diagnostics;

namespace Baize
{
    /// <summary>A clock that never goes back, and that also counts the time for which the device was asleep.</summary>
    /// <remarks>
    /// On Android, iOS, Linux and macOS, a Stopwatch stands still while the device sleeps. The server's clock does
    /// not, so a client that went by a Stopwatch alone could send a command again after the server has forgotten its
    /// key. The date does move on, so this clock follows the date whenever that leaps ahead. It cannot tell sleep
    /// from a user who sets the date forward, but that only makes time-outs come early, which is safe.
    /// </remarks>
    internal sealed class Clock
    {
        // The date moves in coarse steps on some systems, and adding up that jitter would make the clock run fast.
        private static readonly TimeSpan SmallestLeap = TimeSpan.FromMilliseconds(250);

        private readonly Stopwatch _stopwatch = Stopwatch.StartNew();
        private TimeSpan _lastAwake;
        private DateTime? _lastDate;
        private TimeSpan _asleep;

        /// <summary>The time since the clock was made.</summary>
        public TimeSpan Read() => Read(_stopwatch.Elapsed, DateTime.UtcNow);

        /// <summary>The same, from the given readings of a stopwatch and of the date.</summary>
        public TimeSpan Read(TimeSpan awake, DateTime date)
        {
            TimeSpan leap = (date - (_lastDate ?? date)) - (awake - _lastAwake);
            if (leap >= SmallestLeap)
            {
                _asleep += leap;
            }

            _lastAwake = awake;
            _lastDate = date;
            return awake + _asleep;
        }
    }
}
