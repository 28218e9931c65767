#nullable enable
using System;

namespace Arcway
{
    public sealed partial class ArcPath
    {
        /// <summary>Writes the unit tangent at each distance.</summary>
        public void Tangents(ReadOnlySpan<double> distances, VectorSpan output) =>
            Calls.PathTangents(this, distances, output);

        /// <summary>Writes the normal in the XY plane at each distance.</summary>
        public void Normals(ReadOnlySpan<double> distances, VectorSpan output) =>
            Calls.PathNormals(this, distances, output);

        /// <summary>Writes the curvature at each distance.</summary>
        public void Curvatures(ReadOnlySpan<double> distances, VectorSpan output) =>
            Calls.PathCurvatures(this, distances, output);

        /// <summary>Writes the heading at each distance.</summary>
        public void Headings(ReadOnlySpan<double> distances, Span<double> output) =>
            Calls.PathHeadings(this, distances, output);

        /// <summary>Writes the frame at each distance.</summary>
        public void Frames(ReadOnlySpan<double> distances, Span<Frame> output) =>
            Calls.PathFrames(this, distances, output);

        /// <summary>
        /// Writes the motion at each distance and speed. <paramref name="speedChanges"/> may be empty, for zeros.
        /// </summary>
        public void KinematicsBatch(ReadOnlySpan<double> distances, ReadOnlySpan<double> speeds, ReadOnlySpan<double> speedChanges, Span<Kinematics> output) =>
            Calls.PathKinematicsBatch(this, distances, speeds, speedChanges, output);

        /// <summary>Writes a channel's value at each distance.</summary>
        public void ChannelValues(int channel, ReadOnlySpan<double> distances, Span<double> output) =>
            Calls.PathChannelValues(this, channel, distances, output);

        /// <summary>
        /// Fills <paramref name="output"/> with points at equal distances. An open path gives both its ends; a
        /// closed one does not repeat its start.
        /// </summary>
        public void EvenPoints(VectorSpan output, Vector3d origin = default) =>
            Calls.PathEvenPoints(this, origin, output);

        /// <summary>Writes the point at each distance, relative to <paramref name="origin"/>.</summary>
        public void Positions(ReadOnlySpan<double> distances, VectorSpan output, Vector3d origin = default)
        {
            if (output.Format == Format.Float3)
            {
                Calls.PathPositions(this, distances, origin, output);
            }
            else
            {
                Calls.PathPositionsAs(this, distances, origin, output);
            }
        }

        /// <summary>Writes the frame at each distance as a matrix, a quaternion or a 2D transform.</summary>
        public unsafe void Transforms(ReadOnlySpan<double> distances, TransformSpan output, Placement placement = default)
        {
            var hold = Enter(this, "path");
            Spans.Room(output.Length, distances.Length, nameof(output));
            output.Complete(ref placement);
            fixed (double* from = distances)
            fixed (byte* to = output.Bytes)
            {
                Spans.Apart(distances, output.Bytes, nameof(output));
                ArcwayException.Check(Native.arcway_path_transforms(
                    hold.Pointer, from, (nuint)distances.Length, &placement, (float*)to, (nuint)output.Stride));
            }
            GC.KeepAlive(hold);
        }
    }
}
