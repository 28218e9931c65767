using System.Reflection;
using System.Runtime.InteropServices;
using static Arcway.Native;

namespace Benchmark;

/// <summary>What the binding adds to each native call. A batch is of 64, where that shows the most.</summary>
internal static unsafe class BareCalls
{
    private const int N = 64;

    public static IntPtr Pointer(ArcHandle handle)
    {
        var hold = typeof(ArcHandle).GetField("hold", BindingFlags.NonPublic | BindingFlags.Instance)!.GetValue(handle)!;
        return (IntPtr)hold.GetType().GetProperty("Pointer")!.GetValue(hold)!;
    }

    public static void Run(ArcCurve shape)
    {
        using var marked = shape.WithMarkers([1, 20, 40]);
        using var curve = marked.WithChannel(Anchor.Knots, Interpolation.Smooth, null, Enumerable.Range(0, 65).Select(i => i % 5.0).ToArray());
        using var path = ArcPath.Bake(curve);
        using var back = path.Reversed();
        using var slot = ArcSlot.Create(path);
        using var weave = ArcTrajectory.Sine(2, 1);
        var limits = Sized(new SpeedLimits { TopSpeed = 30, Acceleration = 5, SidewaysAcceleration = 9 });
        using var profile = ArcProfile.Fastest(path, *limits);
        var (c, p, b, s, w, r) = (Pointer(curve), Pointer(path), Pointer(back), Pointer(slot), Pointer(weave), Pointer(profile));

        var random = new Random(1);
        var distances = Enumerable.Range(0, 256).Select(_ => random.NextDouble() * path.Length).ToArray();
        var (ds, ts) = (distances[..N], distances[..N].Select(each => each / path.Length).ToArray());
        var (points, windows) = (ds.Select(each => path.PositionD(each) + Vector3.One).ToArray(), ds.Select(each => new Stretch(each - 5, each + 5)).ToArray());
        var legs = Enumerable.Repeat(Leg.Sideways(default, new(1e4, 0), Vector3.UnitY), N).ToArray();
        var (homings, targets) = (legs.Select(each => weave.Launch(each)).ToArray(), legs.Select(each => each.To).ToArray());
        var (travels, steps, markers) = (ds.ToArray(), Enumerable.Repeat(1e-4, N).ToArray(), path.Markers());
        var (vectors, matrices, numbers) = (new Vector3[N], new Matrix4x4[N], new double[N]);
        var (frames, motions, places, states) = (new Frame[N], new Kinematics[N], new Closest[N], new ProfileState[N]);
        var (stretches, crossings, met) = (new Stretch[N], new Crossing[N], new CrowdCrossing[N]);
        var (controls, file, version) = (curve.Points(), path.Save(), path.Version);
        var singles = controls.Select(each => (Vector3)each).ToArray();

        double* at = Pin(ds), t = Pin(ts), step = Pin(steps), marks = Pin(markers);
        var frame = Pin([path.Frame(1)]);
        var point = Pin(points);
        var window = Pin(windows);
        var leg = Pin(legs);
        var homing = Pin(homings);
        var target = Pin(targets);
        var control = Pin(controls);
        var bytes = Pin(file);
        var o = (void*)Pin(new double[1 << 16]);
        var total = Pin(new nuint[1]);
        var made = Pin(new IntPtr[1]);
        var parts = Pin([p, b]);
        var moved = Pin<Affine>([Matrix4x4.CreateScale(2)]);
        var lane = Sized(new Offset { Sideways = 1 });
        var audit = Sized(new Audit());
        var placement = Sized(new Placement());
        ((Layout*)placement)[1] = Layout.Columns4x4;
        var crowd = Pin([new NativeCrowd { Travels = Pin(travels), Speeds = step, Lanes = null, Count = N, Wrap = 0, FaceTangent = 0 }]);
        const uint Floats = (uint)Format.Float3;

        var time = new Timing(distances);
        time.Quick("Position", d => path.Position(d), d => arcway_path_position(p, d, (Vector3d*)o));
        time.Quick("Tangent", d => path.Tangent(d), d => arcway_path_tangent(p, d, (Vector3d*)o));
        time.Quick("Normal", d => path.Normal(d), d => arcway_path_normal(p, d, (Vector3d*)o));
        time.Quick("Curvature", d => path.Curvature(d), d => arcway_path_curvature(p, d, (Vector3d*)o));
        time.Quick("Heading", d => path.Heading(d), d => arcway_path_heading(p, d, (double*)o));
        time.Quick("Frame", d => path.Frame(d), d => arcway_path_frame(p, d, (Frame*)o));
        time.Quick("Frame.Rotation", _ => frame->Rotation(), _ => arcway_frame_rotation(frame, 0, 0, (Quaterniond*)o));
        time.Quick("Kinematics", d => path.Kinematics(d, 2), d => arcway_path_kinematics(p, d, 2, 0, (Kinematics*)o));
        time.Quick("Channel", d => path.Channel(0, d), d => arcway_path_channel(p, 0, d, (double*)o));
        time.Quick("Parameter", d => path.Parameter(d), d => arcway_path_parameter(p, d, (double*)o));
        time.Quick("Distance", d => path.Distance(d / 40), d => arcway_path_distance(p, d / 40, (double*)o));
        time.Quick("Wrap", d => path.Wrap(d), d => arcway_path_wrap(p, 0, d, (Progress*)o));
        time.Quick("Crossings", d => path.Crossings(d, d + 1, markers, crossings), d => arcway_path_crossings(p, 0, d, d + 1, marks, 3, (Crossing*)o, N, total));
        time.Quick("StoredCrossings", d => path.StoredCrossings(d, d + 1, crossings), d => arcway_path_stored_crossings(p, 0, d, d + 1, (Crossing*)o, N, total));
        time.Quick("MapDistance", d => path.MapDistance(path, d), d => arcway_path_map_distance(p, p, d, 0, (double*)o));
        time.Quick("MapTravel", d => path.MapTravel(path, d), d => arcway_path_map_travel(p, p, 0, d, 0, (Progress*)o));
        time.Quick("ToParent", d => back.ToParent(d), d => arcway_path_to_parent(b, d, (ParentPlace*)o));
        time.Quick("FromParent", d => back.FromParent(d), d => arcway_path_from_parent(b, 0, d, (double*)o));
        time.Quick("Closest", d => path.Closest(point[(int)d % N]), d => arcway_path_closest(p, point + (int)d % N, (Closest*)o));
        time.Quick("ClosestWithin", d => path.ClosestWithin(*point, d, d + 9), d => arcway_path_closest_within(p, point, d, d + 9, (Closest*)o));
        time.Quick("Track", d => path.Track(d, *point, 1), d => arcway_path_track(p, 0, d, point, 1, (Closest*)o));
        time.Quick("Ahead", d => path.Ahead(d, 5), d => arcway_path_ahead(p, null, d, 5, (Closest*)o));
        time.Quick("StretchesWithin", _ => path.StretchesWithin(*point, 6, stretches), _ => arcway_path_stretches_within(p, point, 6, (Stretch*)o, N, total));
        time.Quick("Bounds", _ => path.Bounds(), _ => arcway_path_bounds(p, (ArcBounds*)o));
        time.Quick("curve.Position", d => curve.Position(d / 40), d => arcway_curve_position(c, d / 40, (Vector3d*)o));
        time.Quick("curve.Derivative", d => curve.Derivative(d / 40), d => arcway_curve_derivative(c, d / 40, (Vector3d*)o));
        time.Quick("curve.SecondDerivative", d => curve.SecondDerivative(d / 40), d => arcway_curve_second_derivative(c, d / 40, (Vector3d*)o));
        time.Quick("Leg.Sideways", _ => Leg.Sideways(*point, *target, point[1]), _ => arcway_leg_sideways(point, target, point + 1, (Leg*)o));
        time.Quick("profile.State", d => profile.State(d / 30), d => arcway_profile_state(r, d / 30, (ProfileState*)o));
        time.Quick("profile.Time", d => profile.Time(d), d => arcway_profile_time(r, d, (double*)o));
        time.Quick("trajectory.Position", d => weave.Position(*leg, d / 3e3), d => arcway_trajectory_position(w, leg, d / 3e3, (Vector3d*)o));
        time.Quick("trajectory.Velocity", d => weave.Velocity(*leg, d / 3e3), d => arcway_trajectory_velocity(w, leg, d / 3e3, (Vector3d*)o));
        time.Quick("trajectory.Launch", _ => weave.Launch(*leg), _ => arcway_trajectory_launch(w, leg, (Homing*)o));
        time.Quick("trajectory.Home", _ => weave.Home(ref *homing, *target, 1e-4), _ => arcway_trajectory_home(w, homing, target, 1e-4));
        time.Quick("slot.Version", d => _ = slot.Version, _ => arcway_slot_version(s));
        time.Quick("slot.Publish", _ => slot.Publish(path), _ => arcway_slot_publish(s, p));
        time.Quick("slot.PublishIf", _ => slot.PublishIf(path, version), _ => arcway_slot_publish_if(s, p, version));
        time.Quick("slot.Acquire, Dispose", _ => slot.Acquire().Dispose(), _ => FreePath(arcway_slot_acquire(s, made)));

        time.Quick("Positions x64", _ => path.Positions(ds, vectors), _ => arcway_path_positions(p, at, N, null, (float*)o, 12));
        time.Quick("Tangents x64", _ => path.Tangents(ds, vectors), _ => arcway_path_tangents(p, at, N, Floats, o, 12));
        time.Quick("Normals x64", _ => path.Normals(ds, vectors), _ => arcway_path_normals(p, at, N, Floats, o, 12));
        time.Quick("Curvatures x64", _ => path.Curvatures(ds, vectors), _ => arcway_path_curvatures(p, at, N, Floats, o, 12));
        time.Quick("Headings x64", _ => path.Headings(ds, numbers), _ => arcway_path_headings(p, at, N, (double*)o, 8));
        time.Quick("Frames x64", _ => path.Frames(ds, frames), _ => arcway_path_frames(p, at, N, (Frame*)o, 72));
        time.Quick("KinematicsBatch x64", _ => path.KinematicsBatch(ds, ts, default, motions), _ => arcway_path_kinematics_batch(p, at, t, null, N, (Kinematics*)o));
        time.Quick("ChannelValues x64", _ => path.ChannelValues(0, ds, numbers), _ => arcway_path_channel_values(p, 0, at, N, (double*)o, 8));
        time.Quick("EvenPoints x64", _ => path.EvenPoints(vectors), _ => arcway_path_even_points(p, N, null, Floats, o, 12));
        time.Quick("Transforms x64", _ => path.Transforms(ds, matrices), _ => arcway_path_transforms(p, at, N, placement, (float*)o, 64));
        time.Quick("AdvanceCrowd x64", _ => path.AdvanceCrowd(new Crowd(travels, steps), 0.016, matrices), _ => arcway_path_advance_crowd(p, crowd, 0.016, placement, (float*)o, 64));
        time.Quick("TryAdvanceCrowdWithMarkers x64", d => path.TryAdvanceCrowdWithMarkers(new Crowd(travels, steps), 0.016, matrices, markers, met, out _),
            _ => arcway_path_advance_crowd_with_markers(p, crowd, 0.016, placement, (float*)o, 64, marks, 3, (CrowdCrossing*)o + 999, N, total));
        time.Quick("profile.States x64", _ => profile.States(ts, states), _ => arcway_profile_states(r, t, N, (ProfileState*)o, 24));
        time.Quick("profile.Distances x64", _ => profile.Distances(ts, numbers), _ => arcway_profile_distances(r, t, N, (double*)o, 8));
        time.Quick("profile.Times x64", _ => profile.Times(ds, numbers), _ => arcway_profile_times(r, at, N, (double*)o, 8));
        time.Quick("trajectory.Positions x64", _ => weave.Positions(legs, ts, vectors), _ => arcway_trajectory_positions(w, leg, t, N, null, Floats, o, 12));
        time.Quick("trajectory.Velocities x64", _ => weave.Velocities(legs, ts, vectors), _ => arcway_trajectory_velocities(w, leg, t, N, Floats, o, 12));
        time.Quick("trajectory.HomeBatch x64", _ => weave.HomeBatch(homings, targets, steps), _ => arcway_trajectory_home_batch(w, homing, target, step, N));
        time.Slow("ClosestBatch x64", () => path.ClosestBatch(points, places), () => arcway_path_closest_batch(p, point, N, (Closest*)o, 48));
        time.Slow("ClosestWithinBatch x64", () => path.ClosestWithinBatch(points, windows, places), () => arcway_path_closest_within_batch(p, point, window, N, (Closest*)o, 48));

        time.Slow("ArcCurve.Bezier, from floats", () => ArcCurve.Bezier(singles).Dispose(), () => FreeCurve(arcway_curve_bezier(control, (nuint)controls.Length, 0, made)));
        time.Slow("ArcCurve.SplineD", () => ArcCurve.SplineD(controls).Dispose(), () => FreeCurve(arcway_curve_spline(control, (nuint)controls.Length, 0, 0.5, made)));
        time.Slow("ArcCurve.CatmullRomD", () => ArcCurve.CatmullRomD(points).Dispose(), () => FreeCurve(arcway_curve_catmull_rom(point, N, 0, 0.5, made)));
        time.Slow("ArcCurve.HermiteD", () => ArcCurve.HermiteD(points, targets, targets).Dispose(), () => FreeCurve(arcway_curve_hermite(point, target, target, N, 0, made)));
        time.Slow("ArcCurve.PolylineD", () => ArcCurve.PolylineD(points).Dispose(), () => FreeCurve(arcway_curve_polyline(point, N, 0, made)));
        time.Slow("ArcCurve.BSplineD", () => ArcCurve.BSplineD(points).Dispose(), () => FreeCurve(arcway_curve_b_spline(point, N, 0, made)));
        time.Slow("ArcCurve.RoundedPolylineD", () => ArcCurve.RoundedPolylineD(points, 1).Dispose(), () => FreeCurve(arcway_curve_rounded_polyline(point, N, 0, 1, made)));
        time.Slow("ArcCurve.ArcThrough", () => ArcCurve.ArcThrough(*point, point[1], point[2]).Dispose(), () => FreeCurve(arcway_curve_arc_through(point, point + 1, point + 2, made)));
        time.Slow("curve.WithPointsD", () => curve.WithPointsD(controls).Dispose(), () => FreeCurve(arcway_curve_with_points(c, control, (nuint)controls.Length, made)));
        time.Slow("ArcTrajectory.Spline", () => ArcTrajectory.Spline(ts).Dispose(), () => arcway_trajectory_release(Made(arcway_trajectory_spline(t, N, made))));
        time.Slow("ArcProfile.Eased", () => ArcProfile.Eased(9, 2, default).Dispose(), () => arcway_profile_release(Made(arcway_profile_eased(9, 2, 0, made))));
        time.Slow("Audit", () => path.Audit(), () => arcway_path_audit(p, audit));
        time.Slow("Bake", () => ArcPath.Bake(curve).Dispose(), () => FreePath(arcway_path_bake(c, null, made)));
        time.Slow("Rebake", () => path.Rebake(curve).Dispose(), () => FreePath(arcway_path_rebake(p, c, made)));
        time.Slow("Transformed", () => path.Transformed(*moved).Dispose(), () => FreePath(arcway_path_transformed(p, moved, made)));
        time.Slow("Slice", () => path.Slice(9, 900).Dispose(), () => FreePath(arcway_path_slice(p, 9, 900, made)));
        time.Slow("Reversed", () => path.Reversed().Dispose(), () => FreePath(arcway_path_reversed(p, made)));
        time.Slow("Join", () => ArcPath.Join([path, back]).Dispose(), () => FreePath(arcway_path_join(parts, 2, 0, made)));
        time.Slow("Offset", () => path.Offset(*lane).Dispose(), () => FreePath(arcway_path_offset(p, lane, default, made)));
        time.Slow("Load", () => ArcPath.Load(file).Dispose(), () => FreePath(arcway_path_load(bytes, (nuint)file.Length, made)));
        time.Slow("Save, to a new array", () => path.Save(), () => arcway_path_save(p, (byte*)o, 8 << 16, total));
        time.Slow("Polyline, to a new array", () => path.Polyline(0.01), () => arcway_path_polyline(p, 0.01, null, Floats, o, 12, 40000, total));
        time.Slow("ArcProfile.Fastest", () => ArcProfile.Fastest(path, *limits).Dispose(), () => arcway_profile_release(Made(arcway_profile_fastest(p, limits, made))));
        time.Print();

        IntPtr Made(int status) => status == 0 ? *made : throw new InvalidOperationException($"status {status}");
        void FreePath(int status) => arcway_path_release(Made(status));
        void FreeCurve(int status) => arcway_curve_release(Made(status));
    }

    /// <summary>Pinned until the program ends.</summary>
    private static T* Pin<T>(T[] items) where T : unmanaged => (T*)GCHandle.Alloc(items, GCHandleType.Pinned).AddrOfPinnedObject();

    private static T* Sized<T>(T options) where T : unmanaged
    {
        var pinned = Pin([options]);
        *(int*)pinned = sizeof(T);
        return pinned;
    }
}
