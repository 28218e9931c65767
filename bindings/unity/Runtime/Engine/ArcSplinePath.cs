#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Splines;

namespace Arcway
{
    /// <summary>The path of a <see cref="SplineContainer"/> at world scale, through every edit, move and scaling.</summary>
    [ExecuteAlways, AddComponentMenu("Arcway/Arc Spline Path")]
    public sealed class ArcSplinePath : MonoBehaviour
    {
        [Tooltip("The splines to follow. If empty, the container on this object.")]
        public SplineContainer? Container;

        [Min(-1), Tooltip("Which spline, or -1 for all of them, end to end.")]
        public int SplineIndex = -1;

        [Min(0), Tooltip("The largest position error, in world units. 0 is a millionth of each segment.")]
        public float Tolerance;

        [Tooltip("Authored meets each knot's up, as Unity's splines do. Upright stays level. Transported starts from the container's up. Automatic becomes Upright.")]
        public FrameMode FrameMode = FrameMode.Authored;

        [NonSerialized] private readonly List<Spline> watched = new();
        [NonSerialized] private ArcPath? baked;
        [NonSerialized] private Matrix4x4 bakedMatrix;
        [NonSerialized] private Quaternion bakedRotation;
        [NonSerialized] private (float, FrameMode) bakedOptions;
        [NonSerialized] private (float, FrameMode, Vector3d) reusableWith;
        [NonSerialized] private RigidMotion motion;
        [NonSerialized] private Gaps? gaps;
        [NonSerialized] private Vector3[]? outline;
        [NonSerialized] private bool dirty = true, listening, failed;

        /// <summary>
        /// The path in world space, or null if there are no knots. It is disposed of at the next change, so ask
        /// each frame, or keep your own with <see cref="ArcPath.Retain"/>. Asking after a move rebakes it.
        /// </summary>
        public ArcPath? Baked => Refresh(mayCarry: false);

        /// <summary>
        /// As <see cref="Baked"/>, but left where the container last rebaked, so that moving and turning cost nothing.
        /// <see cref="Carry"/> or <see cref="Motion"/> takes its answers to the world.
        /// </summary>
        public ArcPath? Resting => Refresh(mayCarry: true);

        /// <summary>The move and turn from <see cref="Resting"/> to the world, as of the last time that you asked for it.</summary>
        public Matrix4x4 Motion => new(
            Column(motion.Direction(new(1, 0, 0)), 0), Column(motion.Direction(new(0, 1, 0)), 0),
            Column(motion.Direction(new(0, 0, 1)), 0), Column(motion.Point(default), 1));

        internal Gaps Gaps => gaps!;

        internal Transform Space => Container != null ? Container.transform : transform;

        /// <summary>Call this after an edit that Unity does not announce, such as <c>SetKnotNoNotify</c>.</summary>
        public void SetDirty() => dirty = true;

        /// <summary>Applies <see cref="Motion"/> to a frame of <see cref="Resting"/>. An upright frame stays level.</summary>
        public Frame Carry(Frame frame) => motion.Carry(frame, level: FrameMode == FrameMode.Upright);

        private static Vector4 Column(Vector3d vector, float w) => new((float)vector.X, (float)vector.Y, (float)vector.Z, w);

        private ArcPath? Refresh(bool mayCarry)
        {
            // Scenes store the mode's number, and those saved by 0.1 have 0 for upright. A spline always
            // has ups, so Automatic would only repeat Authored.
            if (FrameMode == FrameMode.Automatic)
            {
                FrameMode = FrameMode.Upright;
            }
            Listen();
            Watch();
            var matrix = Space.localToWorldMatrix;
            motion = default;
            if (!dirty && bakedOptions == (Tolerance, FrameMode))
            {
                if (matrix.Equals(bakedMatrix))
                {
                    return baked;
                }
                if (mayCarry && !failed && RigidMotion.Between(bakedMatrix, bakedRotation.ToNumerics(), matrix, Space.rotation.ToNumerics()) is { } moved)
                {
                    motion = moved;
                    return baked;
                }
            }
            Bake(matrix);
            return baked;
        }

        private void Bake(Matrix4x4 matrix)
        {
            // Set first, so that a spline that cannot be baked throws once and leaves the last good path.
            (dirty, bakedMatrix, bakedRotation, bakedOptions) = (false, matrix, Space.rotation, (Tolerance, FrameMode));
            failed = true;
            var chain = new SplineChain();
            foreach (var spline in watched)
            {
                var knots = new SplineKnot[spline.Count];
                for (var i = 0; i < knots.Length; i++)
                {
                    knots[i] = spline[i].ToKnot();
                }
                chain.Add(knots, spline.Closed);
            }
            Vector3d up = FrameMode == FrameMode.Upright ? Vector3.up : Space.up;
            var options = new BakeOptions { Tolerance = Tolerance, FrameMode = FrameMode, Blend = Blend.Parameter, Up = up };
            var next = chain.Bake(matrix, options, reusableWith == (Tolerance, FrameMode, up) ? baked : null);
            baked?.Dispose();
            (baked, outline, reusableWith) = (next, null, (Tolerance, FrameMode, up));
            gaps = next is null ? null : chain.GapsOn(next);
            failed = false;
        }

        /// <summary>Notices splines that were added, removed, replaced or reordered.</summary>
        private void Watch()
        {
            if (Container == null)
            {
                TryGetComponent(out Container);
            }
            var splines = Container != null ? Container.Splines : Array.Empty<Spline>();
            var first = Math.Max(SplineIndex, 0);
            var count = SplineIndex < 0 ? splines.Count : SplineIndex < splines.Count ? 1 : 0;
            var same = count == watched.Count;
            for (var i = 0; same && i < count; i++)
            {
                same = watched[i] == splines[first + i];
            }
            if (!same)
            {
                dirty = true;
                watched.Clear();
                for (var i = 0; i < count; i++)
                {
                    watched.Add(splines[first + i]);
                }
            }
        }

        private void Listen()
        {
            if (!listening)
            {
                listening = true;
                Spline.Changed += OnSplineChanged;
#if UNITY_EDITOR
                UnityEditor.Undo.undoRedoPerformed += SetDirty;
                UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Release;
#endif
            }
        }

        private void Release()
        {
            Spline.Changed -= OnSplineChanged;
#if UNITY_EDITOR
            UnityEditor.Undo.undoRedoPerformed -= SetDirty;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Release;
#endif
            baked?.Dispose();
            (baked, dirty, listening) = (null, true, false);
        }

        private void OnSplineChanged(Spline spline, int knot, SplineModification how) => dirty |= watched.Contains(spline);

        private void OnDisable() => Release();

        // A follower may have asked for the path since it was disabled.
        private void OnDestroy() => Release();

        private void OnDrawGizmos()
        {
            if (Resting is { } path)
            {
                Gizmos.matrix = Motion;
                ArcGizmos.DrawLine(outline ??= ArcGizmos.Outline(path));
                Gizmos.matrix = Matrix4x4.identity;
            }
        }

        private void OnDrawGizmosSelected()
        {
            if (Resting is { } path)
            {
                ArcGizmos.DrawFrames(path, carry: Carry);
            }
        }
    }
}
