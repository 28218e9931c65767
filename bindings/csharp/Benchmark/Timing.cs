using System.Diagnostics;

namespace Benchmark;

/// <summary>Pairs of the same operation, through the binding and bare.</summary>
internal sealed class Timing(double[] distances)
{
    private readonly List<(string Name, int Calls, Action Ours, Action Bare)> pairs = [];

    public static double Nanoseconds(Action action)
    {
        var start = Stopwatch.GetTimestamp();
        action();
        return (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
    }

    /// <summary>An operation that is called with each distance.</summary>
    public void Quick(string name, Action<double> ours, Action<double> bare) =>
        pairs.Add((name, distances.Length, () => Array.ForEach(distances, ours), () => Array.ForEach(distances, bare)));

    /// <summary>One that is long enough to time alone.</summary>
    public void Slow(string name, Action ours, Action bare) => pairs.Add((name, 1, ours, bare));

    /// <summary>Goes round them all several times, so that each is timed after it has been optimised.</summary>
    public void Print()
    {
        var best = pairs.Select(_ => (Ours: double.MaxValue, Bare: double.MaxValue)).ToArray();
        for (var turn = 0; turn < 8 * pairs.Count; turn++)
        {
            var (_, calls, ours, bare) = pairs[turn % pairs.Count];
            ref var times = ref best[turn % pairs.Count];
            for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < 8;)
            {
                times = (Math.Min(times.Ours, Nanoseconds(ours) / calls), Math.Min(times.Bare, Nanoseconds(bare) / calls));
            }
        }
        Console.WriteLine($"{"ns for each call on the track",-44}{"arcway",10}{"bare",10}{"adds",8}");
        foreach (var (name, (ours, bare)) in pairs.Zip(best, (pair, times) => (pair.Name, times)))
        {
            Console.WriteLine($"{name,-44}{ours,10:f1}{bare,10:f1}{ours - bare,8:f1}");
        }
    }
}
