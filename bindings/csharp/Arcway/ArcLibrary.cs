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
