#nullable enable
using System;
using System.Runtime.InteropServices;

#if NET8_0_OR_GREATER
[module: System.Runtime.CompilerServices.SkipLocalsInit]
#endif

namespace Arcway
{
    /// <summary>The native library that is loaded.</summary>
    public static class ArcLibrary
    {
        private static bool suits;

        /// <summary>Its version: major × 1,000,000 + minor × 1,000 + patch.</summary>
        public static int Version => Calls.Version();

        /// <summary>Its version as text, such as "1.2.3".</summary>
        public static unsafe string VersionString => Marshal.PtrToStringUTF8((IntPtr)Native.arcway_version_string())!;

        /// <summary>
        /// Makes all native memory come from two C functions, as <c>ArcwayAllocator</c> describes them. Either may
        /// be called on any thread, the finalizer's included. Throws while any handle is alive, even one that only
        /// waits for its finalizer.
        /// </summary>
        /// <param name="allocate"><c>void *(void *user, size_t bytes, size_t alignment)</c>.</param>
        /// <param name="release"><c>void (void *user, void *block, size_t bytes)</c>.</param>
        /// <param name="user">Passed to both.</param>
        public static unsafe void SetAllocator(IntPtr allocate, IntPtr release, IntPtr user = default)
        {
            CheckVersion();
            var allocator = new NativeAllocator
            {
                Size = (uint)sizeof(NativeAllocator),
                Reserved = 0,
                Allocate = (void*)allocate,
                Release = (void*)release,
                User = (void*)user,
            };
            ArcwayException.Check(Native.arcway_set_allocator(&allocator));
        }

        /// <summary>Restores the default allocator. Throws while any handle is alive.</summary>
        public static unsafe void ResetAllocator() => ArcwayException.Check(Native.arcway_set_allocator(null));

        /// <summary>Throws if it does not suit this assembly. Making any handle does this first.</summary>
        public static void CheckVersion()
        {
            if (!suits)
            {
                Calls.VersionCheck(Native.HeaderVersion);
#if ARCWAY_POINTERS
                if (Brief.PointersHelp)
                {
                    Brief.Find();
                }
#endif
                suits = true;
            }
        }
    }
}
