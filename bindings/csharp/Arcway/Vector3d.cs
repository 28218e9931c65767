#nullable enable
using System;
using System.Numerics;

namespace Arcway
{
    public partial struct Vector3d : IEquatable<Vector3d>
    {
        /// <summary>A vector from its components. For 2D, leave out <paramref name="z"/>.</summary>
        public Vector3d(double x, double y, double z = 0) => (X, Y, Z) = (x, y, z);

        /// <summary>Widens exactly.</summary>
        public static implicit operator Vector3d(Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>Widens exactly, with a Z of zero.</summary>
        public static implicit operator Vector3d(Vector2 vector) => new(vector.X, vector.Y);

        /// <summary>Rounds to floats.</summary>
        public static explicit operator Vector3(Vector3d vector) =>
            new((float)vector.X, (float)vector.Y, (float)vector.Z);

        /// <summary>Rounds X and Y to floats.</summary>
        public static explicit operator Vector2(Vector3d vector) => new((float)vector.X, (float)vector.Y);

        /// <summary>Its length.</summary>
        public readonly double Length() => Math.Sqrt(X * X + Y * Y + Z * Z);

        /// <summary>The sum.</summary>
        public static Vector3d operator +(Vector3d a, Vector3d b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vector3d operator -(Vector3d a, Vector3d b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>The opposite.</summary>
        public static Vector3d operator -(Vector3d a) => a * -1;

        /// <summary>A multiple.</summary>
        public static Vector3d operator *(Vector3d a, double scale) => new(a.X * scale, a.Y * scale, a.Z * scale);

        /// <summary>A multiple.</summary>
        public static Vector3d operator *(double scale, Vector3d a) => a * scale;

        /// <summary>Whether every component is equal.</summary>
        public static bool operator ==(Vector3d a, Vector3d b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;

        /// <summary>Whether any component differs.</summary>
        public static bool operator !=(Vector3d a, Vector3d b) => !(a == b);

        /// <inheritdoc/>
        public readonly bool Equals(Vector3d other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Vector3d other && Equals(other);

        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"<{X}, {Y}, {Z}>");
    }
}
