using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Arcway;
using Unity.Mathematics;
using UnityEngine;
using UnityEngine.Splines;

namespace Tests
{
    /// <summary>Plays Unity's part: makes objects, sends messages and reads scenes.</summary>
    internal static class Scene
    {
        public static T Spawn<T>() where T : Component, new()
        {
            var transform = new Transform();
            transform.Siblings = new List<Component> { transform };
            return transform.Add<T>();
        }

        public static T Add<T>(this Component beside) where T : Component, new()
        {
            var component = new T { Siblings = beside.Siblings };
            beside.Siblings.Add(component);
            component.Send("Awake", "OnEnable");
            return component;
        }

        public static void Send(this Component component, params string[] messages)
        {
            foreach (var message in messages)
            {
                component.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)?.Invoke(component, null);
            }
        }

        public static void Play(this Component component, float seconds, int frames = 1)
        {
            Time.deltaTime = seconds / frames;
            component.Send(Enumerable.Repeat("Update", frames).ToArray());
        }

        public static ArcSplinePath PathOf(params Spline[] splines)
        {
            var container = Spawn<SplineContainer>();
            container.Splines = splines;
            return container.Add<ArcSplinePath>();
        }

        /// <summary>Linear knots at each (x, z).</summary>
        public static Spline Lines(params (float X, float Z)[] corners) =>
            new() { Stored = corners.Select(each => new BezierKnot { Position = new float3(each.X, 0, each.Z) }).ToList() };

        /// <summary>The splines of a scene's one container.</summary>
        public static Spline[] Read(string scene)
        {
            var container = scene[scene.IndexOf("  m_Splines:", System.StringComparison.Ordinal)..];
            var splines = Regex.Matches(container[..container.IndexOf("m_KnotsLink", System.StringComparison.Ordinal)], @"(?s)m_Knots:(.*?)m_Closed: (\d)");
            return splines.Select(spline => new Spline
            {
                Closed = spline.Groups[2].Value == "1",
                Stored = spline.Groups[1].Value.Split("- Position:").Skip(1).Select(Knot).ToList(),
            }).ToArray();
        }

        private static BezierKnot Knot(string text)
        {
            var n = Regex.Matches(text, @" [xyzw]: (\S+)").Select(each => float.Parse(each.Groups[1].Value, CultureInfo.InvariantCulture)).ToArray();
            return new BezierKnot
            {
                Position = new float3(n[0], n[1], n[2]),
                TangentIn = new float3(n[3], n[4], n[5]),
                TangentOut = new float3(n[6], n[7], n[8]),
                Rotation = new quaternion(n[9], n[10], n[11], n[12]),
            };
        }
    }
}
