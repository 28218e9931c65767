#nullable enable
using System;
using System.Collections.Generic;

namespace Arcway
{
    /// <summary>Gathers splines, end to end, into one Bezier curve. A straight segment bridges each gap.</summary>
    internal sealed class SplineChain
    {
        private readonly List<Vector3d> points = new(), ups = new();
        private readonly List<int> bridges = new();
        private bool loops;

        public void Add(ReadOnlySpan<SplineKnot> knots, bool closed)
        {
            if (knots.IsEmpty)
            {
                return;
            }
            loops = closed && points.Count == 0;
            if (points.Count == 0)
            {
                points.Add(knots[0].Position);
                ups.Add(knots[0].Up);
            }
            else
            {
                bridges.Add(ups.Count - 1);
                Segment(points[^1], knots[0].Position, knots[0]);
            }
            for (var i = 1; i < knots.Length + (closed ? 1 : 0); i++)
            {
                var next = knots[i % knots.Length];
                Segment(knots[i - 1].HandleOut, next.HandleIn, next);
            }
        }

        /// <summary>The path in world space, or null with no knots. A <paramref name="previous"/> path lends its options and segments.</summary>
        public ArcPath? Bake(in Affine toWorld, in BakeOptions options, ArcPath? previous)
        {
            if (points.Count == 0)
            {
                return null;
            }
            if (points.Count == 1)
            {
                points.AddRange(new[] { points[0], points[0], points[0] });
                ups.Add(ups[0]);
            }
            // A closed curve does not repeat its first knot.
            var repeated = loops ? 1 : 0;
            using var shape = ArcCurve.BezierD(points.ToArray().AsSpan(0, points.Count - repeated), loops);
            using var local = shape.WithUpsD(ups.ToArray().AsSpan(0, ups.Count - repeated));
            using var world = local.Transformed(toWorld);
            return previous?.Rebake(world) ?? ArcPath.Bake(world, options);
        }

        /// <summary>Where the bridges lie on the path that <see cref="Bake"/> gave.</summary>
        public Gaps GapsOn(ArcPath path) =>
            new(path.Length, bridges.ConvertAll(segment => new Stretch(path.Distance(segment), path.Distance(segment + 1))).ToArray());

        private void Segment(Vector3d leave, Vector3d arrive, in SplineKnot end)
        {
            points.Add(leave);
            points.Add(arrive);
            points.Add(end.Position);
            ups.Add(end.Up);
        }
    }
}
