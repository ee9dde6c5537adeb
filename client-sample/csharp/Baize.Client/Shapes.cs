using System.Collections.Generic;

// These add short ways of making points, shapes and zones to the classes that are generated from proto/.
namespace Baize.V1
{
    /// <summary>A position on a table.</summary>
    public sealed partial class Point
    {
        /// <summary>Makes the point (x, y), in the game's own unit.</summary>
        public Point(double x, double y)
        {
            X = x;
            Y = y;
        }
    }

    public sealed partial class Shape
    {
        /// <summary>A single point, as the probe of a hit.</summary>
        public static Shape FromPoint(double x, double y) => FromCircle(x, y, 0);

        /// <summary>A circle around (x, y).</summary>
        public static Shape FromCircle(double x, double y, double radius) =>
            new() { Circle = new Circle { X = x, Y = y, Radius = radius } };

        /// <summary>A rectangle whose least corner is (x, y), as in Unity's Rect.</summary>
        public static Shape FromRectangle(double x, double y, double width, double height) =>
            new() { Rect = new Rectangle { X = x, Y = y, Width = width, Height = height } };

        /// <summary>A polygon with one outline of three or more points.</summary>
        public static Shape FromPolygon(params Point[] outline) => FromRings(outline);

        /// <summary>A polygon with several outlines, of which one that lies in another is a hole.</summary>
        public static Shape FromRings(params IEnumerable<Point>[] rings)
        {
            var polygon = new Polygon();
            foreach (IEnumerable<Point> points in rings)
            {
                polygon.Rings.Add(new Ring { Points = { points } });
            }

            return new Shape { Polygon = polygon };
        }
    }

    public sealed partial class Zone
    {
        /// <summary>Makes a zone. Set its priority and house rules in an object initializer.</summary>
        public Zone(string name, Shape shape)
        {
            Name = name;
            Shape = shape;
        }
    }
}
