#nullable enable
#if ARCWAY_POINTERS
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Arcway
{
    /// <summary>
    /// The brief calls. Mono changes the thread's state around a P/Invoke, which costs ten queries, but not around a
    /// call through a function pointer. Until those are found, and on other runtimes, these are the P/Invokes.
    /// </summary>
    internal static partial class Brief
    {
        /// <summary>Builds that are compiled ahead of time, such as IL2CPP's, cannot take a delegate's address.</summary>
        public static bool PointersHelp => RuntimeFeature.IsDynamicCodeCompiled && Type.GetType("Mono.Runtime") != null;

        /// <summary>Mono gives the native function itself. Any other address lasts only as long as the delegate.</summary>
        private static IntPtr AddressOf(Delegate import)
        {
            GCHandle.Alloc(import);
            return Marshal.GetFunctionPointerForDelegate(import);
        }
    }
}
#endif
