using System;
using System.Threading;

namespace Baize.Core
{
    /// <summary>The times of <see cref="ClientOptions"/>, checked and copied.</summary>
    internal sealed class Timing
    {
        /// <summary>Stands for no limit. Unlike TimeSpan.MaxValue, it can be added to a time.</summary>
        public static readonly TimeSpan Forever = TimeSpan.FromDays(365_000);

        private readonly TimeSpan _longestPause;
        private readonly Func<double> _random;

        public Timing(ClientOptions options, Func<double> random)
        {
            RequestTimeout = Limit(options.RequestTimeout, nameof(options.RequestTimeout));
            ConnectTimeout = Limit(options.ConnectTimeout, nameof(options.ConnectTimeout));
            PingInterval = Limit(options.PingInterval, nameof(options.PingInterval));
            PingTimeout = Limit(options.PingTimeout, nameof(options.PingTimeout));
            FailoverTimeout = Finite(options.FailoverTimeout, nameof(options.FailoverTimeout));
            ShortestPause = Finite(options.ShortestPause, nameof(options.ShortestPause));
            _longestPause = Finite(options.LongestPause, nameof(options.LongestPause));
            if (_longestPause < ShortestPause)
            {
                throw new ArgumentException("LongestPause must not be less than ShortestPause.", nameof(options));
            }
            _random = random;
        }

        public TimeSpan RequestTimeout { get; }

        public TimeSpan ConnectTimeout { get; }

        public TimeSpan PingInterval { get; }

        public TimeSpan PingTimeout { get; }

        public TimeSpan FailoverTimeout { get; }

        public TimeSpan ShortestPause { get; }

        /// <summary>The longest that one node may hold up the client while there is another to ask.</summary>
        public TimeSpan Moment => FailoverTimeout / 3;

        public static TimeSpan Min(TimeSpan a, TimeSpan b) => a < b ? a : b;

        public static TimeSpan Max(TimeSpan a, TimeSpan b) => a > b ? a : b;

        /// <summary>Gives the pause after this many failures in a row, counted from 1.</summary>
        public TimeSpan Pause(int failures)
        {
            double ticks = Math.Min(ShortestPause.Ticks * Math.Pow(2, failures - 1), _longestPause.Ticks);
            return TimeSpan.FromTicks((long)(ticks * (1 - _random() / 2)));
        }

        private static TimeSpan Limit(TimeSpan time, string name) =>
            time == Timeout.InfiniteTimeSpan ? Forever : Finite(time, name);

        private static TimeSpan Finite(TimeSpan time, string name) =>
            time >= TimeSpan.FromMilliseconds(1)
                ? Min(time, Forever)
                : throw new ArgumentException($"{name} must be at least a millisecond, but is {time}.");
    }
}
