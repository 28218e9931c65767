using System;
using System.Text;
using Arcway;
using Unity.Mathematics;
using UnityEngine;
using UnityEngine.Splines;
using static Tests.Check;
using static Tests.MotionTests;
using static Tests.Scene;

namespace Tests
{
    /// <summary>Containers that move, and containers of several splines.</summary>
    internal static class ContainerTests
    {
        public static void ASceneThatStoredZeroForItsModeStaysUpright()
        {
            var follower = Follower(Lines((0, 0), (10, 3)));
            follower.Path.FrameMode = 0;
            Equal(follower.Path.Resting!.Options.FrameMode, FrameMode.Upright);
            Equal(follower.Path.Resting!.Options.Blend, Blend.Parameter);
        }

        public static void ACarriedFollowerMatchesOneThatIsRebakedAndMakesNoGarbage()
        {
            foreach (FrameMode mode in Enum.GetValues(typeof(FrameMode)))
            {
                var spline = Lines((0, 0), (10, 3));
                spline[0] = new BezierKnot { TangentOut = new float3(3, 1, -2) };
                var (carried, rebaked, frame) = (Follower(spline), Follower(spline), 0);
                carried.Path.FrameMode = rebaked.Path.FrameMode = mode;
                carried.Path.transform.localScale = rebaked.Path.transform.localScale = new Vector3(2, 1, -3);
                void Move(ArcAnimate follower)
                {
                    var turn = System.Numerics.Quaternion.CreateFromYawPitchRoll(frame * 0.3f, 0.4f * MathF.Sin(frame), 0.3f * MathF.Cos(frame));
                    follower.Path.transform.SetPositionAndRotation(new Vector3(frame, 2, -frame), new Quaternion(turn.X, turn.Y, turn.Z, turn.W));
                    follower.Advance(0.037f);
                }
                var first = carried.Path.Resting;
                for (; frame < 40; frame++)
                {
                    rebaked.Path.SetDirty();
                    Move(carried);
                    Move(rebaked);
                    Near(carried.transform.position, rebaked.transform.position, 2e-4);
                    Near(carried.transform.forward, rebaked.transform.forward, 1e-4);
                    Near(carried.transform.up, rebaked.transform.up, 1e-3);
                }
                Affine motion = carried.Path.Motion;
                var rest = first.PositionD(carried.Distance);
                Near(motion.XAxis * rest.X + motion.YAxis * rest.Y + motion.ZAxis * rest.Z + motion.Origin, carried.transform.position, 1e-4);
                carried.Path.Send("OnDrawGizmos", "OnDrawGizmosSelected");
                carried.Send("OnDrawGizmosSelected");
                NoGarbage(() =>
                {
                    frame++;
                    Move(carried);
                });
                True(carried.Path.Resting == first, "no rebake");
                Near(carried.Path.Baked.Position(carried.Distance), carried.transform.position, 1e-3);
                var length = carried.Path.Resting.Length;
                carried.Path.transform.localScale = new Vector3(2.002f, 1.001f, -3.003f);
                Near(carried.Path.Resting.Length, length * 1.001, 1e-4);
            }
        }

        public static void AFollowerRecoversFromAContainerThatWasNowhere()
        {
            var follower = Follower(Lines((0, 0), (10, 0)));
            follower.Advance(0.1f);
            follower.Path.transform.position = new Vector3(float.NaN, 0, 0);
            Throws<ArcwayException>(() => follower.Advance(0.1f));
            follower.Path.transform.position = new Vector3(0, 5, 0);
            follower.Advance(0.1f);
            Near(follower.transform.position, new Vector3d(2, 5));
        }

        public static void AFollowerJumpsBetweenSplines()
        {
            (LoopMode, float Offset, float Seconds, double X, double Z, string Passed)[] cases =
            {
                (LoopMode.Once, 0, 0.75f, 7.5, 0, ""), (LoopMode.Once, 0, 1.25f, 2.5, 50, "ab"), (LoopMode.Once, 0, 9, 30, 50, "abh"),
                (LoopMode.Loop, 0, 5.5f, 5, 50, "abhab"), (LoopMode.Loop, 0.5f, 2.5f, 5, 0, "h"),
                (LoopMode.PingPong, 0, 6.5f, 5, 50, "abhh"), (LoopMode.PingPong, 0, 7.5f, 5, 0, "abhhba"),
            };
            foreach (var (loop, offset, seconds, x, z, passed) in cases)
            {
                var (follower, log) = (Follower(Lines((0, 0), (10, 0)), Lines((7, 7)), Lines((0, 50), (30, 50))), new StringBuilder());
                (follower.Loop, follower.StartOffset) = (loop, offset);
                follower.Markers = new PathMarker[]
                {
                    new() { Name = "a", Position = 1 },
                    new() { Name = "b", Position = 3 },
                    new() { Name = "h", Unit = MarkerUnit.Normalized, Position = 0.625f },
                };
                follower.MarkerPassed.AddListener(name => log.Append(name));
                follower.Play(seconds, 7);
                follower.Path.SetDirty();
                follower.Play(0);
                Near(follower.transform.position, new Vector3d(x, 0, z), 1e-4);
                Near(follower.transform.forward, new Vector3d(1, 0));
                Equal(log.ToString(), passed);
            }
        }

        public static void LimitsSpendNoTimeOnAGap()
        {
            var follower = Follower(Lines((0, 0), (20, 0)), Lines((0, 50), (20, 50)));
            follower.AnimationMethod = AnimationMethod.Limits;
            // From rest to rest at 5 a second squared, each spline takes 4 seconds.
            follower.Play(5, 7);
            Near(follower.transform.position, new Vector3d(2.5, 0, 50), 0.02);
            follower.NormalizedTime = 0.75f;
            Near(follower.ElapsedTime, 6, 0.02);
        }

        public static void NothingButGapsIsHarmless()
        {
            foreach (AnimationMethod method in Enum.GetValues(typeof(AnimationMethod)))
            {
                var follower = Follower(Lines((1, 0)), Lines((5, 0)));
                follower.AnimationMethod = method;
                follower.Play(2.5f, 3);
                Near(follower.transform.position, new Vector3d(1, 0));
            }
        }

        public static void UnitysOwnArraysTakeAnswers()
        {
            var path = PathOf(Lines((0, 0), (10, 0))).Baked;
            var (flat, points, turns, at) = (new Vector2[1], new Vector3[1], new Quaternion[1], new[] { path.Closest(new Vector2(4, 1)).Distance });
            path.Positions(at, flat);
            path.Transforms(at, points);
            path.Transforms(at, turns, Placement.Unity);
            Near(flat[0].x + points[0].x + turns[0].y, 8 + Math.Sqrt(0.5), 1e-5);
        }
    }
}
