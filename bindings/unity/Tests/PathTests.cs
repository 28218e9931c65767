using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Arcway;
using Unity.Mathematics;
using UnityEngine;
using UnityEngine.Splines;
using static Tests.Check;
using static Tests.Scene;

namespace Tests
{
    internal static class PathTests
    {
        public static void RealScenesMatchAFineSumOfChords()
        {
            var data = Environment.GetEnvironmentVariable("ARCWAY_DATA");
            if (data is null)
            {
                Console.Error.WriteLine("skipped: ARCWAY_DATA is not set, so there are no real scenes");
                return;
            }
            foreach (var (name, knots) in new[] { ("RacingLineExample", "8"), ("SplineRoadsSample", "3 2") })
            {
                var splines = Read(File.ReadAllText($"{data}/unity/{name}.unity"));
                Equal(string.Join(" ", splines.Select(spline => spline.Count)), knots);
                MatchesChords(splines);
            }
        }

        public static void ATurnedLoopMatchesAFineSumOfChords()
        {
            var spline = Lines((0, 0), (9, 1), (4, 8));
            spline.Closed = true;
            for (var i = 0; i < 3; i++)
            {
                var (knot, turn) = (spline[i], System.Numerics.Quaternion.CreateFromYawPitchRoll(1.5f - 2 * i, 0.2f, 0.4f * i));
                (knot.TangentIn.z, knot.TangentOut.z, knot.Rotation) = (-2, 3, new quaternion(turn.X, turn.Y, turn.Z, turn.W));
                spline[i] = knot;
            }
            MatchesChords(spline, Lines((20, 0), (20, 5)));
        }

        public static void ItFollowsEditsAndOtherwiseKeepsItsPath()
        {
            var (spline, other) = (Lines((0, 0), (10, 0)), Lines((10, 5), (10, 7)));
            var path = PathOf(spline);
            var first = path.Baked;
            other[0] = other[0];
            True(path.Baked == first, "no rebake for another spline's edit");
            spline[1] = new BezierKnot { Position = new float3(10, 0, 1) };
            Near(path.Baked.Length, Math.Sqrt(101));
            True(first.IsDisposed, "the old path freed");
            path.Container.Splines = new[] { spline, other };
            Near(path.Baked.Length, Math.Sqrt(101) + 4 + 2);
            path.SplineIndex = 1;
            path.transform.localScale = new Vector3(1, 1, 3);
            Near(path.Baked.Length, 6);
            other[0] = new BezierKnot { Position = new float3(float.NaN, 0, 0) };
            Throws<ArcwayException>(() => _ = path.Baked);
            Near(path.Baked.Length, 6);
        }

        public static void TooLittleToFollowIsHarmless()
        {
            var (flat, dot) = (PathOf(Lines((0, 0), (1, 1))), Lines((3, 4)));
            dot.Closed = true;
            flat.transform.localScale = default;
            var paths = new[] { Spawn<ArcSplinePath>(), PathOf(), PathOf(Lines()), PathOf(Lines((3, 4))), PathOf(dot), flat };
            Equal(string.Join(",", paths.Select(path => path.Baked?.Length)), ",,,0,0,0");
            foreach (var path in paths)
            {
                path.Send("OnDrawGizmos", "OnDrawGizmosSelected");
                foreach (AnimationMethod method in Enum.GetValues(typeof(AnimationMethod)))
                {
                    var follower = Spawn<ArcAnimate>();
                    (follower.Path, follower.AnimationMethod) = (path, method);
                    follower.Play(2.5f, 2);
                    Near(follower.transform.position, path.Baked?.PositionD(0) ?? default);
                }
            }
        }

#if UNITY_EDITOR
        public static void UndoRebakesAndAReloadFreesThePath()
        {
            var spline = Lines((0, 0), (10, 0));
            var path = PathOf(spline);
            Near(path.Baked.Length, 10);
            spline.Stored[1] = new BezierKnot { Position = new float3(4, 0, 0) };
            UnityEditor.Undo.undoRedoPerformed();
            var before = path.Baked;
            UnityEditor.AssemblyReloadEvents.Raise();
            True(before.IsDisposed && UnityEditor.Undo.undoRedoPerformed is null, "everything let go");
            Near(before.Length + path.Baked.Length, 8);
        }
#endif

        public static void EveryAssetOfThePackageHasItsOwnGuid()
        {
            var assets = Directory.GetFileSystemEntries(Root, "*", SearchOption.AllDirectories)
                .Where(each => !each.Contains("Documentation~") && Path.GetExtension(each) != ".meta").ToArray();
            var guids = assets.Select(each => Regex.Match(File.ReadAllText(each + ".meta"), "guid: ([0-9a-f]{32})\n").Groups[1].Value);
            Equal(guids.Where(guid => guid != "").Distinct().Count(), assets.Length);
            // Scenes that users have saved hold this one.
            True(File.ReadAllText(Root + "/Runtime/Engine/ArcAnimate.cs.meta").Contains("19de2769468a98688e27afc9efc74e3b"), "a stable GUID");
        }

        private static void MatchesChords(params Spline[] splines)
        {
            const int Chords = 4000;
            var component = PathOf(splines);
            component.transform.SetPositionAndRotation(new Vector3(5, -2, 1), new Quaternion(0, 0.6f, 0, 0.8f));
            foreach (var scale in new[] { new Vector3(1, 1, 1), new Vector3(3, 1, -0.5f) })
            {
                for (var index = 0; index < splines.Length; index++)
                {
                    (component.transform.localScale, component.SplineIndex) = (scale, index);
                    var (spline, path, sum) = (splines[index], component.Baked, 0.0);
                    Affine map = component.transform.ToWorld;
                    Vector3d World(Vector3d p) => map.XAxis * p.X + map.YAxis * p.Y + map.ZAxis * p.Z + map.Origin;
                    for (var i = 0; i < spline.Count - (spline.Closed ? 0 : 1); i++)
                    {
                        var (a, b) = (spline[i], spline[(i + 1) % spline.Count]);
                        Vector3d p0 = a.Position, p3 = b.Position, p1 = p0 + Turn(a, a.TangentOut), p2 = p3 + Turn(b, b.TangentIn);
                        Vector3d At(double t) =>
                            World(Math.Pow(1 - t, 3) * p0 + 3 * t * (1 - t) * ((1 - t) * p1 + t * p2) + t * t * t * p3);
                        if (scale.x == 1)
                        {
                            var (frame, up) = (path.Frame(path.Distance(i)), World(Turn(a, new Vector3d(0, 1))) - map.Origin);
                            var upright = up - frame.Forward * (up.X * frame.Forward.X + up.Y * frame.Forward.Y + up.Z * frame.Forward.Z);
                            Near(frame.Up, upright * (1 / upright.Length()), 1e-3);
                        }
                        for (var step = 1.0; step <= Chords; step++)
                        {
                            sum += (At(step / Chords) - At((step - 1) / Chords)).Length();
                            Near(path.PositionD(sum), At(step / Chords), 5e-4);
                        }
                    }
                    Near(path.Length, sum, 5e-4);
                }
            }
        }

        /// <summary>v + 2w (q × v) + 2 q × (q × v).</summary>
        private static Vector3d Turn(BezierKnot knot, Vector3d v)
        {
            var q = knot.Rotation.value;
            Vector3d Cross(Vector3d u) => new(q.y * u.Z - q.z * u.Y, q.z * u.X - q.x * u.Z, q.x * u.Y - q.y * u.X);
            return v + 2 * q.w * Cross(v) + 2 * Cross(Cross(v));
        }
    }
}
