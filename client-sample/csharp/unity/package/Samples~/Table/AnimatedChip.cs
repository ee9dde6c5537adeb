using System;
using Baize.V1;

namespace Baize.Samples
{
    /// <summary>A chip as it is drawn: on its way to its place on the table, or lying there.</summary>
    public sealed class AnimatedChip
    {
        private readonly double _toX;
        private readonly double _toY;
        private readonly double _fromX;
        private readonly double _fromY;
        private readonly double _flightSeconds;
        private double _secondsToLanding;
        private double _secondsToBurial = double.PositiveInfinity;

        internal AnimatedChip(Chip chip, double fromX, double fromY, double flightSeconds)
        {
            Id = chip.Id;
            Z = chip.Z;
            Radius = chip.Radius;
            Value = chip.Value;
            _toX = chip.X;
            _toY = chip.Y;
            _fromX = fromX;
            _fromY = fromY;
            _flightSeconds = flightSeconds;
            _secondsToLanding = flightSeconds;
        }

        public ulong Id { get; }

        public ulong Z { get; }

        public double Radius { get; }

        public ulong Value { get; }

        public double X => _toX + ((_fromX - _toX) * ShareOfWayLeft);

        public double Y => _toY + ((_fromY - _toY) * ShareOfWayLeft);

        internal bool IsBuried => _secondsToBurial <= 0;

        // The square makes a chip slow down as it nears its place.
        private double ShareOfWayLeft => _secondsToLanding > 0 ? Math.Pow(_secondsToLanding / _flightSeconds, 2) : 0;

        internal void BuryUnder(AnimatedChip upper) => _secondsToBurial = upper._secondsToLanding;

        internal void CancelBurial() => _secondsToBurial = double.PositiveInfinity;

        internal void Advance(double seconds)
        {
            _secondsToLanding -= seconds;
            _secondsToBurial -= seconds;
        }
    }
}
