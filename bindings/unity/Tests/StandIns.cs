// The parts of Unity's API that the package uses, declared as its documentation gives them, with just
// enough behaviour to drive the components. Members that Unity does not have are internal.
#pragma warning disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Unity.Mathematics;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public class Object
    {
        internal bool Destroyed;
        public static bool operator ==(Object a, Object b) => ReferenceEquals(a?.Destroyed == true ? null : a, b);
        public static bool operator !=(Object a, Object b) => !(a == b);
    }

    public class Component : Object
    {
        internal List<Component> Siblings;
        public Transform transform => (Transform)Siblings[0];
        public bool TryGetComponent<T>(out T component) => (component = Siblings.OfType<T>().FirstOrDefault()) != null;
    }

    public class MonoBehaviour : Component { }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = new(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = new(1, 1, 1);
        public Vector3 forward => Vector3.From(Numerics.Vector3.Transform(Numerics.Vector3.UnitZ, rotation.Value));
        public Vector3 up => Vector3.From(Numerics.Vector3.Transform(Numerics.Vector3.UnitY, rotation.Value));
        public Matrix4x4 localToWorldMatrix => MemoryMarshal.Cast<Numerics.Matrix4x4, Matrix4x4>(stackalloc[] { ToWorld })[0];
        internal Numerics.Matrix4x4 ToWorld => Numerics.Matrix4x4.CreateScale(localScale.Value)
            * Numerics.Matrix4x4.CreateFromQuaternion(rotation.Value) * Numerics.Matrix4x4.CreateTranslation(position.Value);
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
        public static implicit operator Vector3(Vector2 v) => new(v.x, v.y, 0);
        public static implicit operator Vector2(Vector3 v) => new(v.x, v.y);
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3 forward => new(0, 0, 1);
        public static Vector3 up => new(0, 1, 0);
        internal Numerics.Vector3 Value => new(x, y, z);
        internal static Vector3 From(Numerics.Vector3 v) => new(v.X, v.Y, v.Z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        internal Numerics.Quaternion Value => new(x, y, z, w);
        public static Quaternion LookRotation(Vector3 forward)
        {
            var q = Numerics.Quaternion.CreateFromYawPitchRoll(MathF.Atan2(forward.x, forward.z), -MathF.Asin(forward.y), 0);
            return new(q.X, q.Y, q.Z, q.W);
        }
    }

    public struct Matrix4x4 : IEquatable<Matrix4x4>
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;
        public Matrix4x4(Vector4 column0, Vector4 column1, Vector4 column2, Vector4 column3) =>
            this = MemoryMarshal.Cast<Vector4, Matrix4x4>(stackalloc[] { column0, column1, column2, column3 })[0];
        public static Matrix4x4 identity => new(new(1, 0, 0, 0), new(0, 1, 0, 0), new(0, 0, 1, 0), new(0, 0, 0, 1));
        public bool Equals(Matrix4x4 other) =>
            MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref this, 1)).SequenceEqual(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref other, 1)));
    }

    public struct Color
    {
        public static Color cyan => default;
        public static Color green => default;
        public static Color yellow => default;
    }

    public sealed class Gizmos
    {
        internal static readonly List<Vector3> Drawn = new();
        public static Color color { get; set; }
        public static Matrix4x4 matrix { get; set; }
        public static void DrawLine(Vector3 from, Vector3 to) => Drawn.Add(to);
        public static void DrawWireSphere(Vector3 center, float radius) => Drawn.Add(center);
    }

    public class Time { public static float deltaTime { get; internal set; } }
    [AttributeUsage(AttributeTargets.Class)] public sealed class ExecuteAlways : Attribute { }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    [AttributeUsage(AttributeTargets.Field)] public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    [AttributeUsage(AttributeTargets.Field)] public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();
    public delegate void UnityAction<T0>(T0 arg0);

    public class UnityEvent
    {
        private UnityAction calls;
        public void AddListener(UnityAction call) => calls += call;
        public void Invoke() => calls?.Invoke();
    }

    public class UnityEvent<T0>
    {
        private UnityAction<T0> calls;
        public void AddListener(UnityAction<T0> call) => calls += call;
        public void Invoke(T0 arg0) => calls?.Invoke(arg0);
    }
}

namespace UnityEngine.Splines
{
    public enum SplineModification { Default }

    public struct BezierKnot
    {
        public float3 Position, TangentIn, TangentOut;
        public quaternion Rotation;
    }

    public class Spline
    {
        internal List<BezierKnot> Stored = new();
        public static event Action<Spline, int, SplineModification> Changed;
        public int Count => Stored.Count;
        public bool Closed { get; set; }
        public BezierKnot this[int index]
        {
            get => Stored[index];
            set { Stored[index] = value; Changed?.Invoke(this, index, default); }
        }
    }

    public sealed class SplineContainer : MonoBehaviour { public IReadOnlyList<Spline> Splines { get; set; } }
}

#if UNITY_EDITOR
namespace UnityEditor
{
    public class Undo
    {
        public delegate void UndoRedoCallback();
        public static UndoRedoCallback undoRedoPerformed;
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();
        public static event AssemblyReloadCallback beforeAssemblyReload;
        internal static void Raise() => beforeAssemblyReload?.Invoke();
    }
}
#endif

namespace Unity.Mathematics
{
    public struct float3
    {
        public float x, y, z;
        public float3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public static implicit operator float3(UnityEngine.Vector3 v) => new(v.x, v.y, v.z);
        public static implicit operator UnityEngine.Vector3(float3 v) => new(v.x, v.y, v.z);
    }

    public struct float4 { public float x, y, z, w; }
    public struct float4x4 { public float4 c0, c1, c2, c3; }

    public struct quaternion
    {
        public float4 value;
        public quaternion(float x, float y, float z, float w) => value = new float4 { x = x, y = y, z = z, w = w };
    }
}

namespace Unity.Burst { public class BurstCompileAttribute : Attribute { } }

namespace Unity.Jobs { public interface IJob { void Execute(); } }

namespace Unity.Collections
{
    public enum Allocator { Persistent = 4 }
    public sealed class ReadOnlyAttribute : Attribute { }

    public struct NativeArray<T> where T : struct
    {
        internal IntPtr Buffer;
        public NativeArray(T[] array, Allocator allocator) =>
            (Length, Buffer) = (array.Length, GCHandle.Alloc(array.Clone(), GCHandleType.Pinned).AddrOfPinnedObject());
        public int Length { get; }
        public T this[int index] => Marshal.PtrToStructure<T>(Buffer + index * Marshal.SizeOf<T>());
    }
}

namespace Unity.Collections.LowLevel.Unsafe
{
    public sealed class NativeDisableUnsafePtrRestrictionAttribute : Attribute { }

    public static unsafe class NativeArrayUnsafeUtility
    {
        public static void* GetUnsafePtr<T>(this NativeArray<T> nativeArray) where T : struct => (void*)nativeArray.Buffer;
        public static void* GetUnsafeReadOnlyPtr<T>(this NativeArray<T> nativeArray) where T : struct => (void*)nativeArray.Buffer;
    }
}
