#nullable enable
using System;

namespace Arcway
{
    /// <summary>A curve with its arc-length table, asked by distance from its start. It never changes.</summary>
    public sealed partial class ArcPath : ArcHandle
    {
        internal ArcPath(IntPtr pointer) : base(pointer, static held => Native.arcway_path_release(held)) =>
            Length = Calls.PathLength(this);

        /// <summary>The distance from start to end, or of one lap.</summary>
        public double Length { get; }

        /// <summary>A hash of its curve and options, which is the same on every platform.</summary>
        public ulong Version => Calls.PathVersion(this);

        /// <summary>Its error bound, size and version.</summary>
        public PathReport Report => Calls.PathReport(this);

        /// <summary>The options that it was baked with.</summary>
        public BakeOptions Options => Calls.PathOptions(this);

        /// <summary>
        /// Builds the table for <paramref name="curve"/>, which may then be disposed of. Throws if a tolerance was
        /// set and cannot be met.
        /// </summary>
        public static ArcPath Bake(ArcCurve curve, in BakeOptions options = default) => Calls.PathBake(curve, options);

        /// <summary>
        /// The path of an edited <paramref name="curve"/>, with these options. It reuses every segment that did not
        /// change.
        /// </summary>
        public ArcPath Rebake(ArcCurve curve) => Calls.PathRebake(this, curve);

        /// <summary>The curve that it was baked from, which is yours to dispose of.</summary>
        public ArcCurve Curve() => Calls.PathCurve(this);

        /// <summary>The table's entries: one where each cell starts, and one at the end.</summary>
        public Entry[] Entries() => Spans.All<Entry>(output => Calls.PathEntries(this, output));

        /// <summary>The distances of its curve's markers.</summary>
        public double[] Markers() => Spans.All<double>(output => Calls.PathMarkers(this, output));

        /// <summary>Measures its error against its own curve. It is slow, and meant for asset pipelines.</summary>
        public Audit Audit() => Calls.PathAudit(this);

        /// <summary>A second owner of the same path, to be disposed of separately.</summary>
        public ArcPath Retain() => new(AddOwner(static held => Native.arcway_path_retain(held)));

        /// <summary>Its file, which is the same on every platform.</summary>
        public byte[] Save() => Spans.All<byte>(buffer => Calls.PathSave(this, buffer));

        /// <summary>Validates what <see cref="Save"/> gave, and reads it.</summary>
        public static ArcPath Load(ReadOnlySpan<byte> bytes) => Calls.PathLoad(bytes);

        /// <summary>
        /// As <see cref="Load"/>, but it reads the bytes where they lie, such as in a mapped file. They are aligned
        /// to 64, and must stay there unchanged until the path's native memory is freed: see
        /// <see cref="ArcHandle.Dispose"/>. A retained copy, or a slot that holds the path, needs them too.
        /// </summary>
        public static unsafe ArcPath View(IntPtr bytes, int size)
        {
            Spans.NotNegative(size, nameof(size));
            ArcLibrary.CheckVersion();
            IntPtr path;
            ArcwayException.Check(Native.arcway_path_view((byte*)bytes, (nuint)size, &path));
            return new ArcPath(path);
        }

        private protected override unsafe long Bytes(IntPtr pointer)
        {
            var report = new PathReport { Size = sizeof(PathReport) };
            return Native.arcway_path_report(pointer, &report) == (int)Status.Ok ? (long)report.Bytes : 0;
        }
    }
}
