//! Lanes on roads as editors leave them, and on real circuits and streets.

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, CurveKind, Offset, Path, Profile, SpeedLimits};
use proptest::prelude::*;

use crate::along;
use crate::common::{self, Random, seeded};
use crate::flat_lane::FlatLane;

pub fn car() -> SpeedLimits {
    SpeedLimits { braking: 8.0, sideways_acceleration: Some(9.0), ..SpeedLimits::new(30.0, 5.0) }
}

/// With +Z up, so that the frame's right is minus the normal in the plane.
fn bake(curve: &Curve, tolerance: Option<f64>) -> Path {
    Path::bake(curve, &BakeOptions { up: DVec3::Z, tolerance, ..BakeOptions::default() }).unwrap()
}

/// To doubles, floats, 1 mm or 1 cm.
fn rounded(points: &[DVec3], rounding: u32) -> Vec<DVec3> {
    let round = |&point: &DVec3| match rounding {
        0 => point,
        1 => point.as_vec3().as_dvec3(),
        2 => (point * 1e3).round() / 1e3,
        _ => (point * 1e2).round() / 1e2,
    };
    points.iter().map(round).collect()
}

const KINDS: u32 = 7;

/// A road of one of each kind that an editor makes, with +Z up and 2 km from the origin.
fn road(seed: u64, kind: u32, step: f64, slope: f64, rounding: u32) -> Curve {
    let smooth = common::winding(seed, 8, step, slope);
    let place = |point: &DVec3| dvec3(point.x + 1500.0, point.z - 1300.0, point.y);
    let mut points = rounded(&smooth.points().iter().map(place).collect::<Vec<_>>(), rounding);
    let knots: Vec<_> = points.iter().step_by(3).copied().collect();
    match kind {
        0 => Curve::bezier(&points, false),
        1 => Curve::catmull_rom(&knots, false, 0.5),
        2 => Curve::spline(&knots, false, 0.5),
        3 => Curve::b_spline(&knots, false),
        4 => Curve::polyline(&knots, false),
        5 => Curve::rounded_polyline(&knots, false, 0.4 * step),
        _ => {
            // Some knots have no handles, as Godot's have at first.
            for knot in [0, 6, 9, 18] {
                points[knot + 1] = points[knot];
                points[knot.max(1) - 1] = points[knot];
            }
            Curve::bezier(&points, false)
        }
    }
    .unwrap()
}

/// A Bezier chain in which each segment that has a zero handle, and is straight but for a wiggle, is
/// made straight.
fn cleaned(curve: &Curve, tolerance: Option<f64>) -> Curve {
    let mut points = curve.points().to_vec();
    for first in (0..points.len() - 1).step_by(3).filter(|_| curve.kind() == CurveKind::Bezier) {
        let [start, a, b, end] = [0, 1, 2, 3].map(|index| points[first + index]);
        let [on_a, on_b] = [a, b].map(|handle| start + (handle - start).project_onto(end - start));
        let length = start.distance(end);
        let rounding =
            (4.0 * f64::from(f32::EPSILON) * (start.length() + length)).min(1e-4 * length);
        let wiggle = tolerance.unwrap_or(1e-6 * length).max(rounding);
        if (a == start) != (b == end) && 4.0 / 9.0 * (a.distance(on_a) + b.distance(on_b)) <= wiggle
        {
            points[first + 1] = if a == start { a } else { on_a };
            points[first + 2] = if b == end { b } else { on_b };
        }
    }
    curve.with_points(&points).unwrap()
}

/// It goes its parent's way, and no step is longer than the distance travelled.
#[track_caller]
pub fn assert_forwards(lane: &Path, centre: &Path) {
    let mut distances: Vec<_> =
        along(lane, 400).chain(lane.entries().map(|entry| entry.1)).collect();
    distances.sort_by(f64::total_cmp);
    let beside = |distance: f64| lane.to_parent(distance).unwrap().distance;
    for pair in distances.windows(2) {
        let (middle, step) = (pair[0].midpoint(pair[1]), pair[1] - pair[0]);
        let moved = lane.position(pair[0]).distance(lane.position(pair[1]));
        assert!(moved <= step + 2.0 * lane.report().max_error, "a jump of {moved} at {middle}");
        // An arc round a corner goes the way of one side or the other.
        let way = |near: f64| lane.tangent(middle).dot(centre.tangent(beside(middle) + near));
        assert!(step < 1e-9 || way(-1e-9).max(way(1e-9)) > 0.0, "backwards at {middle}");
    }
}

/// The highest curvature of the exact lane of upright frames, within `reach` of a parent's distance.
fn tightest_bend(centre: &Path, sideways: f64, distance: f64, reach: f64) -> f64 {
    let curve = centre.curve();
    let rolls = &curve.annotations().rolls;
    let rolled = (!rolls.is_empty()).then(|| {
        let channel = arcway::Channel::at_knots(rolls, arcway::Interpolation::Smooth);
        bake(&curve.with_channel(channel).unwrap(), None)
    });
    let point = |t: f64| {
        let forward = curve.derivative(t).normalize();
        let right = forward.cross(DVec3::Z).normalize();
        let roll = rolled.as_ref().map_or(0.0, |path| path.channel(0, path.distance(t)).unwrap());
        curve.position(t) + (right * roll.cos() + forward.cross(right) * roll.sin()) * sideways
    };
    let bend = |step: i32| {
        let t = centre.parameter(distance + reach * (f64::from(step) / 40.0).powi(3));
        let t = t.min(curve.segment_count() as f64 - 1e-9);
        let [a, b, c] = [-1e-4, 0.0, 1e-4]
            .map(|near| point(t.floor() + t.fract().clamp(2e-4, 1.0 - 2e-4) + near));
        2.0 * (b - a).cross(c - b).length() / (a.distance(b) * b.distance(c) * c.distance(a))
    };
    (-40..=40).map(bend).fold(0.0, f64::max)
}

/// The car is slowest only where the centre line's is as slow or all but stops, the lane is that tight, or trimming
/// made a corner.
#[track_caller]
fn assert_slows_only_with_cause(lane: &Path, centre: &Path, sideways: f64) {
    let [own, reference] = [lane, centre].map(|path| Profile::fastest(path, &car()).unwrap());
    let speed = |run: &Profile, distance: f64| run.state(run.time(distance)).speed;
    let beside = |distance: f64| lane.to_parent(distance).unwrap().distance;
    let mut distances: Vec<_> =
        along(lane, 2000).chain(lane.entries().map(|entry| entry.1)).collect();
    distances.sort_by(f64::total_cmp);
    distances.dedup_by(|a, b| *a - *b < 1e-6);
    for near in distances.windows(3) {
        let [before, slowest, after] = [0, 1, 2].map(|index| speed(&own, near[index]));
        if slowest >= before || slowest > after {
            continue;
        }
        let (at, reach) = (beside(near[1]), 2.0 * lane.length() / 2000.0);
        let nearby =
            centre.entries().map(|entry| entry.1).filter(|entry| (entry - at).abs() < reach);
        let on_centre = nearby.chain([at]).map(|at| speed(&reference, at)).fold(f64::MAX, f64::min);
        let skipped = beside(near[1] + 1e-6) - beside(near[1] - 1e-6);
        // Beside a zero handle the true curvature has no bound, and each table stops short of it.
        let knot = centre.parameter(at).round();
        let stops = centre.curve().derivative(knot).length() < 1e-9
            && (centre.distance(knot) - at).abs() < 3.0;
        let is_trimmed = skipped > 0.009 * sideways.abs();
        assert!(
            slowest >= 0.95 * on_centre
                || on_centre < if stops { 29.9 } else { 2.0 }
                || is_trimmed
                || slowest * slowest * tightest_bend(centre, sideways, at, reach) >= 0.9 * 9.0,
            "{slowest} at {}, beside {on_centre} at {at}: lane {sideways} of {:?}",
            near[1],
            centre.curve()
        );
    }
}

proptest! {
    #![proptest_config(seeded(common::effort(24)))]

    #[test]
    fn a_flat_lane_is_the_trimmed_offset(
        seed: u64, rounding in 0u32..4, step in 5.0..30.0, offset in -5.0..5.0f64, power in 3..7,
    ) {
        for kind in 0..KINDS {
            let curve = road(seed, kind, step, 0.0, rounding);
            let tolerance = (power > 3).then(|| 0.1f64.powi(power));
            let (centre, clean) = (bake(&curve, tolerance), cleaned(&curve, tolerance));
            let exact = FlatLane::new(&clean, offset);
            let lane = centre.offset(&Offset::lane(-offset)).unwrap();
            prop_assert!(lane.report().max_error <= tolerance.unwrap_or(1e-4));
            assert_forwards(&lane, &centre);
            if !exact.is_unsure() {
                exact.assert_matches(&lane, 0.0);
            }
        }
    }

    /// Seen from above it is the flat lane, and it keeps between the heights that it joins.
    #[test]
    fn a_hilly_lane_blends_its_heights(seed: u64, rounding in 0u32..4, step in 5.0..30.0, offset in -4.0..4.0f64) {
        for kind in [0, 3, 4, 6] {
            let curve = road(seed, kind, step, 0.15, rounding);
            let shadow = curve.with_points(&curve.points().iter().map(|point| point.with_z(0.0)).collect::<Vec<_>>()).unwrap();
            let centre = bake(&curve, None);
            let lane = centre.offset(&Offset::lane(-offset)).unwrap();
            assert_forwards(&lane, &centre);
            let flat = bake(&shadow, None).offset(&Offset::lane(-offset)).unwrap();
            for distance in along(&lane, 300) {
                let point = lane.position(distance);
                let gap = flat.closest(point.with_z(0.0)).unwrap().gap;
                prop_assert!(gap < 1e-3, "{gap} at {distance} of {curve:?}");
                let height = centre.position(lane.to_parent(distance).unwrap().distance).z;
                prop_assert!((point.z - height).abs() <= 0.6 * offset.abs() + 1e-4);
            }
        }
    }

    #[test]
    fn a_run_on_a_lane_slows_only_with_cause(
        seed: u64, rounding in 1u32..4, terrain in 0u32..3, step in 15.0..120.0, sideways in -4.0..4.0f64, loose: bool,
    ) {
        for kind in 0..KINDS {
            let mut curve = road(seed, kind, step, [0.0, 0.1, 0.1][terrain as usize], rounding);
            if terrain == 2 && kind != 5 {
                let mut random = Random(seed);
                let rolls: Vec<_> = (0..curve.knot_count()).map(|_| random.between(-0.15, 0.15)).collect();
                curve = curve.with_rolls(&rolls).unwrap();
            }
            let centre = bake(&curve, loose.then_some(1e-3));
            let lane = centre.offset(&Offset::lane(sideways)).unwrap();
            assert_forwards(&lane, &centre);
            assert_slows_only_with_cause(&lane, &centre, sideways);
        }
    }

    /// Rounding bends a straight road a little, and beside a zero handle that bend is very tight.
    #[test]
    fn a_straight_road_with_any_handles_is_as_quick_on_its_lanes(
        seed: u64, rounding in 1u32..4, sideways in -4.0..4.0f64, slope in 0.0..0.1, loose: bool,
    ) {
        let mut random = Random(seed);
        let (start, angle) = (random.point(2000.0), random.between(0.0, 6.3));
        let at = |along: f64| start + dvec3(angle.cos(), angle.sin(), slope) * along;
        let mut points = vec![at(0.0)];
        for knot in (0..6).map(|knot| 100.0 * f64::from(knot)) {
            let [first, second] = [(); 2].map(|()| random.between(-20.0, 35.0)).map(|handle| if handle < 5.0 { 0.0 } else { handle });
            points.extend([at(knot + first), at(knot + 100.0 - second), at(knot + 100.0)]);
        }
        let centre = bake(&Curve::bezier(&rounded(&points, rounding), false).unwrap(), loose.then_some(1e-3));
        let lane = centre.offset(&Offset::lane(sideways)).unwrap();
        assert_forwards(&lane, &centre);
        let [own, reference] = [&lane, &centre].map(|path| Profile::fastest(path, &car()).unwrap().duration());
        prop_assert!(own <= 1.02 * reference, "{own} against {reference} on {:?}", centre.curve().points());
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn the_edges_of_every_circuit_are_their_trimmed_offsets() {
    let mut loops = 0;
    for name in common::CIRCUITS {
        let Some(points) = common::circuit(name) else { return };
        let curve = Curve::spline(&points, true, 0.5).unwrap();
        let centre = bake(&curve, Some(1e-4));
        for offset in [-12.0, -5.0, 5.0, 12.0] {
            let (lane, exact) =
                (centre.offset(&Offset::lane(-offset)).unwrap(), FlatLane::new(&curve, offset));
            assert!(lane.report().max_error <= 1e-4 && !exact.is_unsure(), "{name}");
            assert_forwards(&lane, &centre);
            exact.assert_matches(&lane, 0.0);
            loops += exact.loop_count();
        }
    }
    assert!(loops > 5, "{loops}");
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn the_lanes_of_real_streets_are_their_trimmed_offsets() {
    let (mut checked, mut all) = (0, 0);
    for name in ["berlin", "ingolstadt", "rail"] {
        let Some(streets) = common::network(name) else { return };
        for (number, points) in streets
            .iter()
            .enumerate()
            .filter(|(_, points)| points.windows(2).any(|pair| pair[0] != pair[1]))
        {
            let flat: Vec<_> = points.iter().map(|point| point.with_z(0.0)).collect();
            for (kind, alpha) in [(CurveKind::Polyline, 0.0), (CurveKind::CatmullRom, 0.5)] {
                let curve = Curve::new(kind, &flat, false, alpha).unwrap();
                let offset = if number % 2 == 0 { 1.6 } else { -1.6 };
                let (centre, exact) = (bake(&curve, None), FlatLane::new(&curve, offset));
                all += 1;
                if exact.is_unsure() {
                    continue;
                }
                match centre.offset(&Offset::lane(-offset)) {
                    Ok(lane) => {
                        assert_forwards(&lane, &centre);
                        exact.assert_matches(&lane, 0.0);
                    }
                    Err(error) => {
                        assert!(exact.samples().1 <= 0.0, "{error}: {name} {number} as {kind:?}")
                    }
                }
                checked += 1;
            }
        }
    }
    assert!(checked * 200 > all * 199, "{checked} of {all}");
}
