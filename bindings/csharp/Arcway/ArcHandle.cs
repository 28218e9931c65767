#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Arcway
{
    /// <summary>Owns something in native memory. Any thread may use it or dispose of it at any time.</summary>
    public abstract class ArcHandle : IDisposable
    {
        private Hold? hold;

        private protected ArcHandle(IntPtr pointer, Action<IntPtr> release)
        {
            hold = new Hold(pointer, release);
#if !NET8_0_OR_GREATER
            // .NET orders an object's fields before its publication. Mono and IL2CPP on ARM need not, and a thread
            // that read a maker of zero would take the hold for its own.
            Interlocked.MemoryBarrier();
#endif
        }

        /// <summary>Whether <see cref="Dispose"/> has been called.</summary>
        public bool IsDisposed => Volatile.Read(ref hold) is null;

        /// <summary>
        /// Ends its use. The memory is freed at once if only one thread ever touched it, and otherwise
        /// by the garbage collector, when no call can still be reading it.
        /// </summary>
        public void Dispose()
        {
            var last = Interlocked.Exchange(ref hold, null);
            if (last != null && !last.TryFree())
            {
                last.Weigh(Bytes(last.Pointer));
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>The hold for a call, which must keep it alive until the call returns.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static Hold Enter(ArcHandle? handle, string name)
        {
            var hold = handle?.hold;
            return hold != null && hold.Admit() ? hold : throw Unusable(handle, name);
        }

        /// <summary>Adds a native owner, who must release the pointer.</summary>
        internal IntPtr AddOwner(Action<IntPtr> retain)
        {
            var held = Enter(this, "this");
            var pointer = held.Pointer;
            retain(pointer);
            GC.KeepAlive(held);
            return pointer;
        }

        /// <summary>About how much native memory it keeps alive.</summary>
        private protected virtual long Bytes(IntPtr pointer) => 4096;

        private static Exception Unusable(ArcHandle? handle, string name) =>
            handle is null ? new ArgumentNullException(name) : new ObjectDisposedException(handle.GetType().Name);
    }
}
