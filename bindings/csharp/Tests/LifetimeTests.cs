using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tests;

internal static class LifetimeTests
{
    public static void ADisposedHandleThrowsAndMayBeDisposedAgain()
    {
        var curve = ArcCurve.Polyline([Vector3.Zero, Vector3.UnitX]);
        var path = ArcPath.Bake(curve);
        var (slot, profile, arc) = (ArcSlot.Create(path), ArcProfile.Eased(1, 1, Easing.Linear), ArcTrajectory.Linear());
        using var live = path.Retain();
        foreach (var handle in new ArcHandle[] { curve, path, slot, profile, arc })
        {
            handle.Dispose();
            handle.Dispose();
            True(handle.IsDisposed, "disposed");
        }
        Action[] uses =
        [
            () => ArcPath.Bake(curve),
            () => path.Position(0),
            () => slot.Acquire(),
            () => profile.State(0),
            () => live.Offset(default, arc),
            () => ArcPath.Join([live, path]),
            () => path.Retain(),
            () => path.Ahead(0, 1),
            () => slot.PublishIf(live, 0),
            () => path.AdvanceCrowd(default, 0, default),
        ];
        Array.ForEach(uses, use => Throws<ObjectDisposedException>(use));
        Near(live.Position(0.5), new(0.5, 0, 0));
    }

    public static void AViewReadsTheCallersBytesAndKeepsTheAllocatorFromChanging()
    {
        using var path = Line();
        var file = path.Save();
        var room = Marshal.AllocHGlobal(file.Length + 64);
        var bytes = IntPtr.Add(room, (int)(-(long)room & 63));
        Marshal.Copy(file, 0, bytes, file.Length);
        using (var view = ArcPath.View(bytes, file.Length))
        {
            Equal(view.Position(0.5), path.Position(0.5));
            Throws<ArcwayException>(() => ArcPath.View(bytes, file.Length - 8));
            Throws<ArcwayException>(ArcLibrary.ResetAllocator);
            Throws<ArcwayException>(() => ArcLibrary.SetAllocator(IntPtr.Zero, IntPtr.Zero));
        }
        Marshal.FreeHGlobal(room);
    }

    public static void EachRetainedHandleOutlivesTheFirst()
    {
        static T Second<T>(T first, Func<T, T> retain) where T : ArcHandle
        {
            using (first)
            {
                return retain(first);
            }
        }
        using var curve = Second(ArcCurve.Polyline([Vector3.Zero, Vector3.UnitX]), first => first.Retain());
        using var path = Second(ArcPath.Bake(curve), first => first.Retain());
        using var slot = Second(ArcSlot.Create(path), first => first.Retain());
        using var profile = Second(ArcProfile.Eased(4, 2, Easing.Linear), first => first.Retain());
        using var arc = Second(ArcTrajectory.Spline([3]), first => first.Retain());
        Equal(slot.Version, path.Version);
        Near(profile.State(1).Distance, 2);
        Equal(arc.Parameters().Single(), 3);
    }

    public static void DisposingDuringACallSpoilsNoAnswer()
    {
        for (var round = 0; round < 24; round++)
        {
            var path = Line();
            using var started = new ManualResetEventSlim();
            void Ask() => Throws<ObjectDisposedException>(() =>
            {
                var (distances, points) = (Enumerable.Repeat(7.5, 200_000).ToArray(), new Vector3[200_000]);
                while (true)
                {
                    started.Set();
                    path.Positions(distances, points);
                    Equal(points[^1], new Vector3(7.5f, 0, 0));
                }
            });
            void Dispose()
            {
                started.Wait();
                path.Dispose();
                Churn();
            }
            // The thread that made the path takes each part in turn.
            var other = new Task(round % 2 == 0 ? Ask : Dispose, TaskCreationOptions.LongRunning);
            other.Start();
            (round % 2 == 0 ? (Action)Dispose : Ask)();
            other.Wait();
        }
    }

    public static void CollectingDuringACallSpoilsNoAnswer()
    {
        var (distances, points) = (Enumerable.Repeat(7.5, 500_000).ToArray(), new Vector3[500_000]);
        var collector = Task.Run(() => Array.ForEach(new int[30], _ => Churn()));
        do
        {
            Line().Positions(distances, points);
            Equal(points[^1], new Vector3(7.5f, 0, 0));
        }
        while (!collector.IsCompleted);
    }

    public static void OnlyAHandleThatWasSharedWaitsForTheCollector()
    {
        foreach (var shared in new[] { false, true })
        {
            var hold = Disposed(shared, out var freed);
            Equal(freed, !shared);
            Churn();
            True(PointerOf(hold.Target) == IntPtr.Zero, "freed by its finalizer");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference Disposed(bool shared, out bool freed)
    {
        var path = Line();
        var flags = System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Instance;
        WeakReference? hold = null;
        var wasFreed = false;
        // On its own thread, so that Mono finds no stale pointer to the hold on this one's stack.
        var thread = new Thread(() =>
        {
            var own = shared ? path : path.Retain();
            var target = typeof(ArcHandle).GetField("hold", flags)!.GetValue(own);
            own.Position(1);
            own.Dispose();
            (wasFreed, hold) = (PointerOf(target) == IntPtr.Zero, new WeakReference(target, trackResurrection: true));
        });
        thread.Start();
        thread.Join();
        freed = wasFreed;
        return hold!;
    }

    private static IntPtr PointerOf(object? hold) =>
        hold is null ? IntPtr.Zero : (IntPtr)hold.GetType().GetProperty("Pointer")!.GetValue(hold)!;

    private static ArcPath Line(double height = 0)
    {
        using var curve = ArcCurve.PolylineD(Enumerable.Range(0, 20).Select(x => new Vector3d(x, height)).ToArray());
        return ArcPath.Bake(curve);
    }

    /// <summary>Frees what can be freed, and puts another path where it was.</summary>
    private static void Churn()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Line(99).Dispose();
    }
}
