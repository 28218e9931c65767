#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Splines;

namespace Arcway
{
    /// <summary>The path of a <see cref="SplineContainer"/> in world space, through every edit, move and scaling.</summary>
    [ExecuteAlways, AddComponentMenu("Arcway/Arc Spline Path")]
    public sealed class ArcSplinePath : MonoBehaviour
    {
        [Tooltip("The splines to follow. If empty, the container on this object.")]
        public SplineContainer? Container;

        [Min(-1), Tooltip("Which spline, or -1 for all of them, end to end.")]
        public int SplineIndex = -1;

        [Min(0), Tooltip("The largest position error, in world units. 0 is a millionth of each segment.")]
        public float Tolerance;

        [Tooltip("Authored meets each knot's up, as Unity's splines do. Upright stays level.")]
        public FrameMode FrameMode = FrameMode.Authored;

        [NonSerialized] private readonly List<Spline> watched = new();
        [NonSerialized] private ArcPath? baked;
        [NonSerialized] private Matrix4x4 bakedMatrix;
        [NonSerialized] private (float, FrameMode) bakedOptions;
        [NonSerialized] private Vector3[]? outline;
        [NonSerialized] private bool dirty = true, listening;

        /// <summary>
        /// The present path, or null if there are no knots. It is disposed of at the next change, so ask
        /// each frame, or keep your own with <see cref="ArcPath.Retain"/>.
        /// </summary>
        public ArcPath? Baked
        {
            get
            {
                Refresh();
                return baked;
            }
        }

        internal Transform Space => Container != null ? Container.transform : transform;

        /// <summary>Call this after an edit that Unity does not announce, such as <c>SetKnotNoNotify</c>.</summary>
        public void SetDirty() => dirty = true;

        private void Refresh()
        {
            Listen();
            Watch();
            var matrix = Space.localToWorldMatrix;
            if (!dirty && matrix.Equals(bakedMatrix) && bakedOptions == (Tolerance, FrameMode))
            {
                return;
            }
            // Set first, so that a spline that cannot be baked throws once and leaves the last good path.
            (dirty, bakedMatrix, bakedOptions) = (false, matrix, (Tolerance, FrameMode));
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
            var next = chain.Bake(matrix, new BakeOptions { Tolerance = Tolerance, FrameMode = FrameMode }, baked);
            baked?.Dispose();
            (baked, outline) = (next, null);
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
            if (Baked is { } path)
            {
                ArcGizmos.DrawLine(outline ??= ArcGizmos.Outline(path));
            }
        }

        private void OnDrawGizmosSelected()
        {
            if (Baked is { } path)
            {
                ArcGizmos.DrawFrames(path);
            }
        }
    }
}
