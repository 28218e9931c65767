#nullable enable
using System;
using UnityEngine;

namespace Arcway
{
    /// <summary>Draws paths in the scene view. Call these from <c>OnDrawGizmos</c>.</summary>
    public static class ArcGizmos
    {
        /// <summary>Points for <see cref="DrawLine"/>, which are worth keeping while the path is unchanged.</summary>
        public static Vector3[] Outline(ArcPath path) => path.Length > 0
            ? Array.ConvertAll(path.Polyline(path.Length * 1e-4), point => point.ToUnity())
            : Array.Empty<Vector3>();

        /// <summary>Joins the points.</summary>
        public static void DrawLine(Vector3[] points)
        {
            Gizmos.color = Color.cyan;
            for (var i = 1; i < points.Length; i++)
            {
                Gizmos.DrawLine(points[i - 1], points[i]);
            }
        }

        /// <summary>Up vectors at equal distances, which show both the banking and the even pace.</summary>
        public static void DrawFrames(ArcPath path, int steps = 48, Func<Frame, Frame>? carry = null)
        {
            Gizmos.color = Color.green;
            var step = path.Length / steps;
            for (var i = 0; i <= steps; i++)
            {
                var frame = path.Frame(i * step);
                frame = carry?.Invoke(frame) ?? frame;
                Gizmos.DrawLine(frame.Position.ToUnity(), (frame.Position + frame.Up * (step / 2)).ToUnity());
            }
        }

        /// <summary>A ball at a distance along the path.</summary>
        public static void DrawMarker(ArcPath path, double distance)
        {
            Gizmos.color = Color.yellow;
            Gizmos.DrawWireSphere(path.Position(Math.Clamp(distance, 0, path.Length)).ToUnity(), (float)path.Length / 150);
        }
    }
}
