#nullable enable
using System;
using System.Numerics;

namespace Arcway
{
    public sealed partial class ArcCurve
    {
        /// <summary>How many channels it has.</summary>
        public int ChannelCount => Calls.CurveChannelCount(this);

        /// <summary>A new curve with other points and the same annotations.</summary>
        public ArcCurve WithPoints(ReadOnlySpan<Vector3> points) => WithPointsD(Spans.Widen(points));

        /// <summary>A new curve with other points and the same annotations, from doubles.</summary>
        public ArcCurve WithPointsD(ReadOnlySpan<Vector3d> points) => Calls.CurveWithPoints(this, points);

        /// <summary>A new curve with an up vector at each knot. <see cref="FrameMode.Automatic"/> and <see cref="FrameMode.Authored"/> use them.</summary>
        public ArcCurve WithUps(ReadOnlySpan<Vector3> ups) => WithUpsD(Spans.Widen(ups));

        /// <summary>A new curve with an up vector at each knot, from doubles.</summary>
        public ArcCurve WithUpsD(ReadOnlySpan<Vector3d> ups) => Calls.CurveWithUps(this, ups);

        /// <summary>A new curve with a roll at each knot: a right-handed turn about the tangent, in radians.</summary>
        public ArcCurve WithRolls(ReadOnlySpan<double> rolls) => Calls.CurveWithRolls(this, rolls);

        /// <summary>A new curve with these markers: values of t that never descend.</summary>
        public ArcCurve WithMarkers(ReadOnlySpan<double> markers) => Calls.CurveWithMarkers(this, markers);

        /// <summary>
        /// A new curve with one more channel. They are numbered from 0. <see cref="Anchor.Knots"/> needs no
        /// <paramref name="keys"/>.
        /// </summary>
        public ArcCurve WithChannel(Anchor anchor, Interpolation interpolation, ReadOnlySpan<double> keys, ReadOnlySpan<double> values) =>
            Calls.CurveWithChannel(this, anchor, interpolation, keys, values);

        /// <summary>Its up vectors.</summary>
        public Vector3d[] Ups() => Spans.All<Vector3d>(output => Calls.CurveUps(this, output));

        /// <summary>Its rolls.</summary>
        public double[] Rolls() => Spans.All<double>(output => Calls.CurveRolls(this, output));

        /// <summary>Its markers, as values of t.</summary>
        public double[] Markers() => Spans.All<double>(output => Calls.CurveMarkers(this, output));

        /// <summary>How a channel was made.</summary>
        public ChannelInfo ChannelInfo(int channel) => Calls.CurveChannelInfo(this, channel);

        /// <summary>A channel's keys.</summary>
        public double[] ChannelKeys(int channel) =>
            Spans.All<double>(output => Calls.CurveChannelKeys(this, channel, output));

        /// <summary>A channel's values.</summary>
        public double[] ChannelValues(int channel) =>
            Spans.All<double>(output => Calls.CurveChannelValues(this, channel, output));
    }
}
