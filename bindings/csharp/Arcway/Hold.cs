#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Threading;

namespace Arcway
{
    /// <summary>
    /// One native reference. A SafeHandle's two atomic operations cost more than a query, so calls are
    /// not counted. A thread cannot be in a call while it disposes, so a hold that no other thread has
    /// used is freed at once. Any other is left to its finalizer, which waits for every call.
    /// </summary>
    internal sealed class Hold : CriticalFinalizerObject
    {
        private const int Private = 0, Shared = 1, Freed = 2;

        private static long threads;

        /// <summary>Unlike a managed thread's id, never reused. Zero until the thread makes a hold.</summary>
        [ThreadStatic]
        private static long thread;

        private readonly Action<IntPtr> release;
        private readonly long maker;
        private int state;
        private long pressure;

        public Hold(IntPtr pointer, Action<IntPtr> release)
        {
            if (thread == 0)
            {
                thread = Interlocked.Increment(ref threads);
            }
            (Pointer, this.release, maker) = (pointer, release, thread);
        }

        ~Hold()
        {
            // Another object's finalizer may have kept the handle, and must then be refused.
            if (Interlocked.Exchange(ref state, Freed) != Freed)
            {
                Free();
            }
            if (pressure > 0)
            {
                GC.RemoveMemoryPressure(pressure);
            }
        }

        /// <summary>Null once freed, which every native call refuses.</summary>
        public IntPtr Pointer { get; private set; }

        /// <summary>
        /// Whether this thread may use the pointer for as long as it keeps the hold alive. The plain read is safe
        /// in any memory order: only the finalizer leaves Shared, and a stale Private meets the exchange.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Admit() =>
            state == Shared || maker == thread || Interlocked.CompareExchange(ref state, Shared, Private) != Freed;

        public bool TryFree()
        {
            var alone = maker == thread && Interlocked.CompareExchange(ref state, Freed, Private) == Private;
            if (alone)
            {
                Free();
#pragma warning disable CA1816 // This is the hold's Dispose.
                GC.SuppressFinalize(this);
#pragma warning restore CA1816
            }
            return alone;
        }

        /// <summary>Tells the collector how much it would free by finalizing this.</summary>
        public void Weigh(long bytes)
        {
            pressure = Math.Max(bytes, 1);
            GC.AddMemoryPressure(pressure);
            GC.KeepAlive(this);
        }

        private void Free()
        {
            var pointer = Pointer;
            Pointer = IntPtr.Zero;
            release(pointer);
        }
    }
}
