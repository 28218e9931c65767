#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Arcway
{
    /// <summary>What a follower's axes line up with.</summary>
    public enum AlignmentMode
    {
        /// <summary>Its rotation is left alone.</summary>
        None,
        /// <summary>The path's tangent and up.</summary>
        SplineElement,
        /// <summary>The container's +Z and +Y.</summary>
        SplineObject,
        /// <summary>The world's +Z and +Y.</summary>
        World,
    }

    /// <summary>Moves its object along a path, as <c>SplineAnimate</c> does, but at true speed and with markers.</summary>
    [AddComponentMenu("Arcway/Arc Animate")]
    public sealed class ArcAnimate : MonoBehaviour
    {
        public ArcSplinePath? Path;
        public bool PlayOnAwake = true;
        public LoopMode Loop = LoopMode.Loop;
        public AnimationMethod AnimationMethod = AnimationMethod.Time;

        [Min(0), Tooltip("For the Time method: the seconds that one pass takes.")]
        public float Duration = 1;

        [Min(0), Tooltip("For Speed and Limits: the top speed, in world units a second.")]
        public float MaxSpeed = 10;

        [Tooltip("For Time and Speed.")]
        public EasingMode Easing;

        [Min(0.001f), Tooltip("For Limits: the highest rate of gaining speed.")]
        public float Acceleration = 5;

        [Min(0), Tooltip("For Limits: the highest rate of losing speed. 0 is the same as the acceleration.")]
        public float Braking;

        [Min(0), Tooltip("For Limits: the grip in bends, as speed squared over radius. 0 is no limit.")]
        public float SidewaysAcceleration;

        [Range(0, 1), Tooltip("Where each pass starts, as a share of the length.")]
        public float StartOffset;

        public AlignmentMode Alignment = AlignmentMode.SplineElement;
        public Axis ObjectForwardAxis = Axis.Z;
        public Axis ObjectUpAxis = Axis.Y;
        public PathMarker[] Markers = Array.Empty<PathMarker>();

        [Tooltip("Gets the name of each marker passed, in order, however long the frame.")]
        public UnityEvent<string> MarkerPassed = new();

        [NonSerialized] private readonly List<int> passed = new(8);

        // Neither is readonly, which would keep Unity from carrying it across a domain reload.
        private Playback playback = new();
        private bool playing;

        /// <summary>Gets the position and rotation each time that they are set.</summary>
        public event Action<Vector3, Quaternion>? Updated;

        /// <summary>Raised at the end of each pass.</summary>
        public event Action? Completed;

        /// <summary>Whether it is moving on each frame.</summary>
        public bool IsPlaying => playing;

        /// <summary>Its distance along the path, gaps between splines included.</summary>
        public double Distance => Follow() is null ? 0 : playback.Distance;

        /// <summary>Whole passes, plus the share of this one's length. Setting it fires no markers.</summary>
        public float NormalizedTime
        {
            get => Follow() is null ? 0 : (float)playback.NormalizedTime;
            set
            {
                if (Follow() is { } path)
                {
                    playback.NormalizedTime = value;
                    Place(path);
                }
            }
        }

        /// <summary>The seconds that it takes to get here from the start. Setting it fires no markers.</summary>
        public float ElapsedTime
        {
            get => Follow() is null ? 0 : (float)playback.ElapsedTime;
            set
            {
                if (Follow() is { } path)
                {
                    playback.ElapsedTime = value;
                    Place(path);
                }
            }
        }

        /// <summary>Goes on from where it is.</summary>
        public void Play() => playing = true;

        /// <summary>Stays where it is.</summary>
        public void Pause() => playing = false;

        /// <summary>Goes back to the start.</summary>
        public void Restart(bool autoplay)
        {
            (playback.Pass, playback.Share, playing) = (0, 0, autoplay);
            Start();
        }

        /// <summary>Moves on, playing or not. Pause it and call this to use a clock of your own.</summary>
        public void Advance(float seconds)
        {
            if (Follow() is not { } path)
            {
                return;
            }
            // A handler may advance it again, or change its markers.
            var (first, markers) = (passed.Count, Markers);
            playback.Advance(seconds, passed);
            playing &= !playback.IsFinished;
            try
            {
                Place(path);
                for (var i = first; i < passed.Count; i++)
                {
                    if (passed[i] == Playback.PassEnd)
                    {
                        Completed?.Invoke();
                    }
                    else
                    {
                        MarkerPassed.Invoke(markers[passed[i]].Name);
                    }
                }
            }
            finally
            {
                passed.RemoveRange(first, passed.Count - first);
            }
        }

        private ArcPath? Follow()
        {
            var path = Path != null ? Path.Resting : null;
            if (path != null)
            {
                var settings = new PlaybackSettings
                {
                    Method = AnimationMethod,
                    Loop = Loop,
                    Easing = Easing,
                    Duration = Duration,
                    MaxSpeed = MaxSpeed,
                    StartOffset = StartOffset,
                    Acceleration = Acceleration,
                    Braking = Braking,
                    SidewaysAcceleration = SidewaysAcceleration,
                };
                playback.Follow(path, Path!.Gaps, settings, Markers);
            }
            return path;
        }

        private void Place(ArcPath path)
        {
            var frame = Path!.Carry(path.Frame(playback.Distance));
            if (Alignment == AlignmentMode.SplineObject)
            {
                (frame.Forward, frame.Up) = (Path.Space.forward, Path.Space.up);
            }
            else if (Alignment == AlignmentMode.World)
            {
                (frame.Forward, frame.Up) = (Vector3.forward, Vector3.up);
            }
            var position = frame.Position.ToUnity();
            var rotation = Alignment == AlignmentMode.None ? transform.rotation : frame.Rotation(ObjectForwardAxis, ObjectUpAxis).ToUnity();
            transform.SetPositionAndRotation(position, rotation);
            Updated?.Invoke(position, rotation);
        }

        private void Awake() => playing = PlayOnAwake;

        private void Start()
        {
            if (Follow() is { } path)
            {
                Place(path);
            }
        }

        private void Update()
        {
            if (playing)
            {
                Advance(Time.deltaTime);
            }
        }

        // Unity also calls this before a domain reload.
        private void OnDisable() => playback.Dispose();

        // It may have been advanced by hand since it was disabled.
        private void OnDestroy() => playback.Dispose();

        private void OnDrawGizmosSelected()
        {
            if (Path != null && Path.Resting is { } path)
            {
                Gizmos.matrix = Path.Motion;
                foreach (var marker in Markers)
                {
                    ArcGizmos.DrawMarker(path, MarkerSet.Distance(path, Path.Gaps, marker));
                }
                Gizmos.matrix = Matrix4x4.identity;
            }
        }
    }
}
