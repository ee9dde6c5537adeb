using System;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>Keeps a connection's requests a little below the server's rate limit (R5).</summary>
    internal sealed class RateLimiter
    {
        private TimeSpan _spacing;
        private long _burst = 1;

        // When the requests sent so far would all have gone, had they been evenly spaced.
        private TimeSpan _drainedAt;

        public TimeSpan NextAllowed => _drainedAt - _spacing * (_burst - 1);

        public void SetLimits(Limits limits)
        {
            uint rate = limits.RequestsPerSecond;
            _spacing = TimeSpan.FromTicks(rate == 0 ? 0 : TimeSpan.TicksPerSecond * 102 / 100 / rate);
            _burst = Math.Max(1, limits.RequestBurst * 9L / 10);
        }

        public void CountRequest(TimeSpan now) => _drainedAt = Timing.Max(_drainedAt, now) + _spacing;

        public void UseUpBurst(TimeSpan now) => _drainedAt = Timing.Max(_drainedAt, now + _spacing * _burst);
    }
}
