using System;
using System.Collections.Generic;
using System.Linq;
using static Baize.NativeMethods;

namespace Baize
{
    /// <summary>How a circle meets a shape, from the weakest contact to the strongest.</summary>
    public enum PileContact
    {
        /// <summary>They share no point.</summary>
        None = 0,

        /// <summary>They share a point.</summary>
        Touch = 1,

        /// <summary>The circle's centre is in the shape.</summary>
        Center = 2,

        /// <summary>The whole circle is in the shape.</summary>
        Inside = 3,
    }

    /// <summary>A circle, a rectangle or a polygon. Its lengths are checked when it is used.</summary>
    public readonly struct PileShape
    {
        private readonly Shape _shape;
        private readonly uint[]? _ringSizes;
        private readonly double[]? _points;

        private PileShape(Shape shape, uint[]? ringSizes = null, double[]? points = null)
        {
            _shape = shape;
            _ringSizes = ringSizes;
            _points = points;
        }

        /// <summary>A single point.</summary>
        public static PileShape FromPoint(double x, double y) => FromCircle(x, y, 0);

        /// <summary>A circle around (x, y).</summary>
        public static PileShape FromCircle(double x, double y, double radius) =>
            new(new Shape { Kind = Shape.Circle, X = x, Y = y, Radius = radius });

        /// <summary>A rectangle whose least corner is (x, y), as in Unity's Rect.</summary>
        public static PileShape FromRectangle(double x, double y, double width, double height) =>
            new(new Shape { Kind = Shape.Rect, X = x, Y = y, Width = width, Height = height });

        /// <summary>A polygon with outlines of three or more points. One that lies in another is a hole.</summary>
        public static PileShape FromPolygon(params IReadOnlyList<(double X, double Y)>[] rings)
        {
            if (rings is null || rings.Any(ring => ring is null))
            {
                throw new PileException(PileError.NullPointer);
            }

            return new PileShape(
                new Shape { Kind = Shape.Polygon, RingCount = (uint)rings.Length },
                rings.Select(ring => (uint)ring.Count).ToArray(),
                rings.SelectMany(ring => ring).SelectMany(point => new[] { point.X, point.Y }).ToArray());
        }

        /// <summary>The strongest contact that a circle has with this shape. Its radius may be 0.</summary>
        public unsafe PileContact ContactWith(double x, double y, double radius)
        {
            Shape shape = _shape;
            fixed (uint* ringSizes = _ringSizes)
            fixed (double* points = _points)
            {
                shape.RingSizes = ringSizes;
                shape.Points = points;
                Check(baize_pile_contact(&shape, x, y, radius, out PileContact contact));
                return contact;
            }
        }

        internal unsafe int Hit(PileHandle pile, Span<ulong> ids)
        {
            Shape shape = _shape;
            fixed (uint* ringSizes = _ringSizes)
            fixed (double* points = _points)
            fixed (ulong* first = ids)
            {
                shape.RingSizes = ringSizes;
                shape.Points = points;
                Check(baize_pile_hit(pile, &shape, first, (nuint)ids.Length, out nuint count));
                return (int)count;
            }
        }
    }
}
