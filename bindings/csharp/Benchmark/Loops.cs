namespace Benchmark;

/// <summary>Written out, as a delegate for each item would cost as much as a query.</summary>
internal static class Loops
{
    public static void Positions(ArcPath path, double[] distances, Vector3[] output)
    {
        for (var i = 0; i < distances.Length; i++)
        {
            output[i] = path.Position(distances[i]);
        }
    }

    public static unsafe void BarePositions(IntPtr path, double[] distances, Vector3[] output)
    {
        for (var i = 0; i < distances.Length; i++)
        {
            Vector3d found;
            _ = Native.arcway_path_position(path, distances[i], &found);
            output[i] = (Vector3)found;
        }
    }

    public static void Positions(ChordTable table, double[] distances, Vector3[] output)
    {
        for (var i = 0; i < distances.Length; i++)
        {
            output[i] = table.Position(distances[i]);
        }
    }

    public static void SmallBatches(ArcPath path, double[] distances, Vector3[] output)
    {
        for (var i = 0; i < distances.Length; i += 64)
        {
            path.Positions(distances.AsSpan(i, 64), output.AsSpan(i, 64));
        }
    }

    public static void Tangents(ArcPath path, double[] distances, Vector3[] output)
    {
        for (var i = 0; i < distances.Length; i++)
        {
            output[i] = path.Tangent(distances[i]);
        }
    }

    public static void Tangents(ChordTable table, double[] distances, Vector3[] output)
    {
        for (var i = 0; i < distances.Length; i++)
        {
            output[i] = table.Tangent(distances[i]);
        }
    }

    public static void Transforms(ChordTable table, double[] distances, Matrix4x4[] output)
    {
        for (var i = 0; i < distances.Length; i++)
        {
            output[i] = table.Transform(distances[i]);
        }
    }
}
