using System;
using System.Linq;
using System.Text;
using Arcway;
using Unity.Collections;
using Unity.Mathematics;
using UnityEngine;
using UnityEngine.Splines;
using static Tests.Check;
using static Tests.Scene;

namespace Tests
{
    internal static class MotionTests
    {
        public static void EachLoopAndEasingFollowsItsFormula()
        {
            (LoopMode, EasingMode, float Offset, float Seconds, double X)[] cases =
            {
                (LoopMode.Once, EasingMode.None, 0, 0.5f, 5), (LoopMode.Once, EasingMode.None, 0, 9, 10),
                (LoopMode.Once, EasingMode.None, 0.25f, 9, 2.5), (LoopMode.Loop, EasingMode.None, 0.25f, 1.875f, 1.25),
                (LoopMode.Loop, EasingMode.EaseIn, 0, 3, 2.5), (LoopMode.Loop, EasingMode.EaseOut, 0, 1, 7.5),
                (LoopMode.Loop, EasingMode.EaseInOut, 0, 1.5f, 8.75), (LoopMode.PingPong, EasingMode.EaseIn, 0, 2.5f, 5.625),
                (LoopMode.PingPong, EasingMode.None, 0.5f, 1.25f, 2.5), (LoopMode.LoopEaseInOnce, EasingMode.EaseInOut, 0, 1, 2.5),
                (LoopMode.LoopEaseInOnce, EasingMode.EaseIn, 0, 3.25f, 2.5),
            };
            foreach (var (loop, easing, offset, seconds, x) in cases)
            {
                foreach (var method in new[] { AnimationMethod.Time, AnimationMethod.Speed })
                {
                    var follower = Follower(Lines((0, 0), (10, 0)));
                    (follower.Loop, follower.Easing, follower.StartOffset, follower.AnimationMethod) = (loop, easing, offset, method);
                    follower.Duration = easing == EasingMode.None ? 1 : 2;
                    follower.Play(seconds, 8);
                    Near(follower.transform.position, new Vector3d(x, 0), 1e-4);
                    var (normalized, elapsed) = (follower.NormalizedTime, follower.ElapsedTime);
                    follower.Restart(false);
                    Near(follower.Distance, offset * 10);
                    follower.NormalizedTime = normalized;
                    Near(follower.ElapsedTime, elapsed, 1e-5);
                    follower.ElapsedTime = seconds;
                    Near(follower.Distance, x, 1e-4);
                }
            }
        }

        public static void MarkersAndEndsComeInOrderAtAnyFrameRate()
        {
            foreach (var (loop, offset, expected) in new[]
            {
                (LoopMode.Once, 0, "ABE."), (LoopMode.Loop, 0, "ABE.ABE.ABE.A"), (LoopMode.PingPong, 0, "ABE.BA.ABE.B"),
                (LoopMode.Loop, 0.5f, "BEA.BEA.BEA.BE"), (LoopMode.PingPong, 0.5f, "BEA.AEB.BEA.AE"),
            })
            {
                foreach (var frames in new[] { 1, 29, 116 })
                {
                    var (follower, log) = (Follower(Lines((0, 0), (10, 0))), new StringBuilder());
                    (follower.Loop, follower.StartOffset) = (loop, offset);
                    follower.Markers = new PathMarker[]
                    {
                        new() { Name = "E", Position = 1 },
                        new() { Name = "A", Unit = MarkerUnit.Distance, Position = 3 },
                        new() { Name = "B", Unit = MarkerUnit.Normalized, Position = 0.7f },
                    };
                    follower.MarkerPassed.AddListener(name => log.Append(name));
                    follower.Completed += () => log.Append('.');
                    follower.Play(3.625f, frames);
                    Equal((log.ToString(), follower.IsPlaying), (expected, loop != LoopMode.Once));
                }
            }
        }

        public static void ChangesLeaveAFollowerInItsPlace()
        {
            var spline = Lines((0, 0), (100, 0));
            var follower = Follower(spline);
            follower.MaxSpeed = 5;
            follower.Play(5);
            spline.Stored.Add(new BezierKnot { Position = new float3(100, 0, 75) });
            follower.Path.SetDirty();
            follower.Play(1);
            Near(follower.transform.position, new Vector3d(30, 0));
            follower.Path.transform.localScale = new Vector3(2, 2, 2);
            follower.MaxSpeed = 1;
            follower.Send("OnDrawGizmosSelected");
            follower.Play(1);
            Near(follower.Distance, 61, 1e-4);
            (follower.Easing, follower.Loop) = (EasingMode.EaseInOut, LoopMode.PingPong);
            Near(follower.Distance, 61, 1e-4);
            follower.Send("OnDisable", "OnEnable");
            follower.MaxSpeed = 0;
            follower.Play(1);
            Near(follower.Distance, 61, 1e-4);
        }

        public static void LimitsSpeedUpAndBrake()
        {
            var follower = Follower(Lines((0, 0), (100, 0)));
            (follower.AnimationMethod, follower.Braking, follower.Loop) = (AnimationMethod.Limits, 10, LoopMode.Once);
            follower.Play(1, 4);
            Near(follower.Distance, 2.5, 0.01);
            follower.Play(10, 4);
            Near(follower.Distance, 100 - 10 * 0.5 * 0.5 / 2, 0.05);
        }

        public static void WithAnOffsetLimitsStillStopAtTheCorners()
        {
            var square = Lines((0, 0), (10, 0), (10, 10), (0, 10));
            square.Closed = true;
            var follower = Follower(square);
            (follower.AnimationMethod, follower.StartOffset) = (AnimationMethod.Limits, 0.125f);
            Near(follower.Distance, 5, 1e-6);
            // Half a side, to or from rest at 5 a second squared, takes the root of 2 seconds.
            follower.Play(7 * MathF.Sqrt(2) + 0.5f, 10);
            Near(follower.Distance, 5 * 0.5 * 0.5 / 2, 0.02);
        }

        public static void AContainerThatKeepsMovingChangesNothingAlongIt()
        {
            foreach (var (closed, offset, loop) in new[] { (true, 0.3f, LoopMode.Loop), (true, 0, LoopMode.PingPong), (false, 0.6f, LoopMode.PingPong), (false, 0, LoopMode.Loop) })
            {
                var spline = Lines((0, 0), (10, 0), (10, 7), (3, 10));
                spline.Closed = closed;
                var (still, carried, balance) = (Follower(spline), Follower(spline), 0);
                still.Completed += () => balance++;
                carried.Completed += () => balance--;
                (still.Loop, still.StartOffset, still.Easing) = (carried.Loop, carried.StartOffset, carried.Easing) = (loop, offset, EasingMode.EaseIn);
                for (var frame = 1; frame < 200; frame++)
                {
                    carried.Path.transform.position = new Vector3(frame * 0.37f, 0, frame * 0.11f);
                    still.Play(0.13f);
                    carried.Play(0.13f);
                    Near(carried.transform.position - (Vector3d)carried.Path.transform.position, still.transform.position, 1e-3);
                    Equal(balance, 0);
                }
            }
        }

        public static void ATinyDurationOrAHandlerThatRestartsDoesNoHarm()
        {
            var (follower, passes) = (Follower(Lines((0, 0), (10, 0))), 0);
            follower.Completed += () => passes++;
            (follower.AnimationMethod, follower.Duration) = (AnimationMethod.Time, 1e-30f);
            follower.Play(1);
            True(passes is > 1000 and <= 1025, $"about 1,024 passes, not {passes}");
            (follower.Loop, follower.Duration) = (LoopMode.Once, 0);
            follower.Completed += () => follower.Restart(true);
            follower.Play(1);
            Equal((follower.Distance, follower.IsPlaying), (0, true));
        }

        public static void AlignmentTurnsTheChosenAxes()
        {
            var follower = Follower(Lines((0, 0), (10, 0)));
            follower.Path.transform.rotation = new Quaternion(0, 1, 0, 0);
            foreach (var (alignment, x, z) in new[] { (AlignmentMode.SplineElement, -1, 0), (AlignmentMode.None, -1, 0), (AlignmentMode.SplineObject, 0, -1), (AlignmentMode.World, 0, 1) })
            {
                follower.Alignment = alignment;
                follower.Play(0.1f);
                Near(follower.transform.forward, new Vector3d(x, 0, z));
                Near(follower.transform.up, Vector3.up);
            }
            (follower.Alignment, follower.ObjectForwardAxis, follower.ObjectUpAxis) = (AlignmentMode.SplineElement, Axis.Y, Axis.NegZ);
            follower.Play(0.1f);
            Near(follower.transform.up, new Vector3d(-1, 0));
            Near(follower.transform.forward, new Vector3d(0, -1));
        }

        public static void AProjectileKeepsItsSpeedAndArrivesOnce()
        {
            var (projectile, target, arrivals) = (Spawn<ArcProjectile>(), Spawn<MonoBehaviour>().transform, 0);
            (projectile.Target, target.position) = (target, new Vector3(20, 0, 0));
            projectile.Arrived.AddListener(() => arrivals++);
            Gizmos.Drawn.Clear();
            projectile.Send("OnDrawGizmosSelected", "Start");
            Near(Gizmos.Drawn.Max(point => point.y), 2, 0.01);
            for (var frame = 1; frame <= 30; frame++)
            {
                Vector3d before = projectile.transform.position;
                target.position = new Vector3(20, 0, frame * 0.1f);
                projectile.Play(0.01f);
                Near(projectile.transform.position - before, (Vector3d)projectile.transform.forward * 0.2, 0.005);
            }
            (target.Destroyed, target.position) = (true, default);
            projectile.Play(5, 100);
            Near(projectile.transform.position, new Vector3d(20, 0, 3));
            Equal(arrivals, 1);
        }

        public static void FramesAndRelaunchesMakeNoGarbage()
        {
            var (follower, projectile) = (Follower(Lines((0, 0), (10, 0))), Spawn<ArcProjectile>());
            follower.Markers = new PathMarker[] { new() { Name = "A", Position = 0.5f } };
            follower.Advance(3);
            NoGarbage(() =>
            {
                follower.MaxSpeed += 0.01f;
                follower.Advance(0.3f);
                projectile.Launch(follower.transform);
                projectile.Advance(0.1f);
            });
        }

        public static void TheManualsJobRunsOnAViewThatOutlivesItsPath()
        {
            var path = PathOf(Lines((0, 0), (10, 0)));
            var job = new MarchJob
            {
                Path = new ArcPathView(path.Baked),
                Travels = Native(1.0, 9),
                Speeds = Native(2.0, 4),
                Matrices = Native(new float4x4[2]),
                DeltaTime = 0.5f,
            };
            path.Send("OnDisable");
            job.Execute();
            Near(job.Matrices[0].c3.x + job.Matrices[1].c3.x + job.Matrices[1].c2.x, 2 + 1 + 1, 1e-5);
            var (view, points) = (job.Path, Native(new float3[2]));
            Equal((view.Positions(job.Travels, points), points[0].x), (Status.Ok, 2));
            Equal(view.Positions(job.Travels, Native(new float3[1])), Status.BufferTooSmall);
            Near(view.Position(view.Closest(new float3(3, 1, 0)).Distance), 3 * (Vector3d)view.Tangent(0));
            Near(view.Rotation(view.Wrap(12, Wrap.PingPong).Distance).value.y, Math.Sqrt(0.5), 1e-6);
            view.Dispose();
            Equal((view.Length, view.Position(1).x, view.Positions(job.Travels, points)), (0, 0, Status.NullPointer));
        }

        public static void TheManualsWaveMarches()
        {
            var wave = Spawn<Wave>();
            wave.Road = PathOf(Lines((0, 0), (0, 10)));
            wave.Play(2);
            Near(wave.Matrices[0].m23 + wave.Matrices[0].m22, 6 + 1, 1e-5);
        }

        private static NativeArray<T> Native<T>(params T[] items) where T : struct => new(items, Allocator.Persistent);

        internal static ArcAnimate Follower(params Spline[] splines)
        {
            var follower = Spawn<ArcAnimate>();
            (follower.Path, follower.AnimationMethod) = (PathOf(splines), AnimationMethod.Speed);
            return follower;
        }
    }
}
