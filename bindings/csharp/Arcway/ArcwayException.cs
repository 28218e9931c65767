#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Arcway
{
    /// <summary>A call that the native library refused. The message names the argument and the cause.</summary>
    public sealed class ArcwayException : Exception
    {
        private ArcwayException(Status status, string? message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(int status)
        {
            if (status != (int)Status.Ok)
            {
                throw Last(status);
            }
        }

        /// <summary>False for the one failure that the caller expects.</summary>
        internal static bool Passed(int status, Status expected) =>
            status == (int)Status.Ok || (status == (int)expected ? false : throw Last(status));

        private static unsafe ArcwayException Last(int status) =>
            new((Status)status, Marshal.PtrToStringUTF8((IntPtr)Native.arcway_last_error()));
    }
}
