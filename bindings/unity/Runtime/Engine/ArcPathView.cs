#nullable enable
using System;
using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using Unity.Mathematics;

namespace Arcway
{
    /// <summary>
    /// A path for jobs and Burst. It keeps the path alive, whatever happens to the handle that it came from.
    /// Dispose of one copy, once, after every job that uses it has completed: nothing checks that for you.
    /// It throws nothing: bad input gives finite numbers, and batches return a status.
    /// </summary>
    public unsafe struct ArcPathView : IDisposable
    {
        [NativeDisableUnsafePtrRestriction]
        private IntPtr path;

        /// <summary>A view of <paramref name="source"/>. Make it outside the job.</summary>
        public ArcPathView(ArcPath source) => path = source.AddOwner(static held => Native.arcway_path_retain(held));

        /// <summary>The distance from start to end, or of one lap.</summary>
        public readonly double Length => Native.arcway_path_length(path);

        /// <summary>The point at a distance.</summary>
        public readonly float3 Position(double distance)
        {
            Vector3d found;
            _ = Native.arcway_path_position(path, distance, &found);
            return Narrow(found);
        }

        /// <summary>The unit tangent at a distance.</summary>
        public readonly float3 Tangent(double distance)
        {
            Vector3d found;
            _ = Native.arcway_path_tangent(path, distance, &found);
            return Narrow(found);
        }

        /// <summary>The rotation that turns +Z along the path, and +Y to its up.</summary>
        public readonly quaternion Rotation(double distance)
        {
            Frame frame;
            Quaterniond turn;
            _ = Native.arcway_path_frame(path, distance, &frame);
            _ = Native.arcway_frame_rotation(&frame, (uint)Axis.Z, (uint)Axis.Y, &turn);
            return new quaternion((float)turn.X, (float)turn.Y, (float)turn.Z, (float)turn.W);
        }

        /// <summary>Where a travel puts a follower.</summary>
        public readonly Progress Wrap(double travel, Wrap wrap = default)
        {
            Progress found;
            _ = Native.arcway_path_wrap(path, (uint)wrap, travel, &found);
            return found;
        }

        /// <summary>The place on the path that is closest to a point.</summary>
        public readonly Closest Closest(float3 point)
        {
            Vector3d from = point;
            Closest found;
            _ = Native.arcway_path_closest(path, &from, &found);
            return found;
        }

        /// <summary>Writes the point at each distance.</summary>
        public readonly Status Positions(NativeArray<double> distances, NativeArray<float3> output) =>
            output.Length < distances.Length ? Status.BufferTooSmall : (Status)Native.arcway_path_positions(
                path, (double*)distances.GetUnsafeReadOnlyPtr(), (nuint)distances.Length, null,
                (float*)output.GetUnsafePtr(), (nuint)sizeof(float3));

        /// <summary>Adds speed × <paramref name="dt"/> to each travel, and writes a matrix for a model that faces +Z.</summary>
        public readonly Status AdvanceCrowd(
            NativeArray<double> travels, NativeArray<double> speeds, double dt, NativeArray<float4x4> output, Wrap wrap = default)
        {
            if (speeds.Length < travels.Length || output.Length < travels.Length)
            {
                return Status.BufferTooSmall;
            }
            var crowd = new NativeCrowd
            {
                Travels = (double*)travels.GetUnsafePtr(),
                Speeds = (double*)speeds.GetUnsafeReadOnlyPtr(),
                Count = (nuint)travels.Length,
                Wrap = (uint)wrap,
            };
            var placement = Placement.Unity;
            placement.Size = sizeof(Placement);
            placement.Layout = Layout.Columns4x4;
            return (Status)Native.arcway_path_advance_crowd(
                path, &crowd, dt, &placement, (float*)output.GetUnsafePtr(), (nuint)sizeof(float4x4));
        }

        /// <summary>Lets go of the path.</summary>
        public void Dispose()
        {
            Native.arcway_path_release(path);
            path = default;
        }

        private static float3 Narrow(Vector3d vector) => new((float)vector.X, (float)vector.Y, (float)vector.Z);
    }
}
