//! The error bound of lanes that lean, and of lanes of lanes, against the rules worked out afresh.

use arcway::glam::{DQuat, DVec3, dvec3};
use arcway::{BakeOptions, Blend, Curve, FrameMode, Offset, Path};
use proptest::prelude::*;

use crate::common::{self, seeded};
use crate::flat_lane::FlatLane;
use crate::lanes::{assert_promise, near_trims};
use crate::tight;

/// Samples in each segment: those that [`assert_promise`] asks for.
const STEPS: usize = 2000;

fn square(up: DVec3, tangent: DVec3) -> DVec3 {
    up.reject_from(tangent).normalize()
}

fn angle(from: DVec3, to: DVec3, tangent: DVec3) -> f64 {
    from.cross(to).dot(tangent.normalize()).atan2(from.dot(to))
}

/// How much of a segment's change has been made at t. The smooth rule is Fritsch and Butland's.
fn blended(path: &Path, blend: Blend, changes: &[f64], segment: usize, t: f64) -> f64 {
    let (count, start) = (changes.len(), |knot: usize| path.distance(knot as f64));
    let width = |segment: usize| start(segment + 1) - start(segment);
    let slope = |knot: usize| {
        let [before, after] = [knot + count - 1, knot].map(|segment| segment % count);
        let [first, second] = [before, after].map(|segment| changes[segment] / width(segment));
        let weight = (1.0 + width(after) / (width(before) + width(after))) / 3.0;
        let is_level = first * second <= 0.0 || !path.is_closed() && knot.is_multiple_of(count);
        if is_level { 0.0 } else { first * second / (weight * second + (1.0 - weight) * first) }
    };
    let x = (path.distance(t) - start(segment)) / width(segment);
    match blend {
        Blend::Parameter => changes[segment] * (t - segment as f64),
        Blend::Even => changes[segment] * x,
        Blend::Smooth => {
            let arch = (1.0 - x) * slope(segment) - x * slope(segment + 1);
            changes[segment] * x * x * (3.0 - 2.0 * x) + width(segment) * x * (1.0 - x) * arch
        }
    }
}

/// The up at each step of a smooth curve. Transport is solved by the Runge-Kutta method.
fn exact_ups(curve: &Curve, mode: FrameMode, blend: Blend) -> Vec<DVec3> {
    let (count, notes) = (curve.segment_count(), curve.annotations());
    let (step, tangent) = (1.0 / STEPS as f64, |t: f64| curve.derivative(t).normalize());
    let (mut ups, mut twists) = (vec![], vec![]);
    let mut up = square(DVec3::Y, tangent(0.0));
    for knot in 0..count {
        let rate = |t: f64, up: DVec3| {
            let t = t.min(((knot + 1) as f64).next_down());
            let velocity = curve.derivative(t);
            -velocity * (up.dot(curve.second_derivative(t)) / velocity.length_squared())
        };
        if mode == FrameMode::Authored {
            up = square(notes.ups[knot], tangent(knot as f64));
        }
        for t in (0..STEPS).map(|index| knot as f64 + index as f64 * step) {
            ups.push(up);
            let first = rate(t, up);
            let second = rate(t + step / 2.0, up + first * step / 2.0);
            let third = rate(t + step / 2.0, up + second * step / 2.0);
            up += (first + 2.0 * (second + third) + rate(t + step, up + third * step)) * step / 6.0;
        }
        let goal = notes.ups[(knot + 1) % notes.ups.len()];
        twists.push(angle(
            up,
            square(goal, tangent(knot as f64 + 1.0)),
            tangent(knot as f64 + 1.0),
        ));
    }
    ups.push(up);
    let leftover = if curve.is_closed() { angle(up, ups[0], tangent(0.0)) } else { 0.0 };
    let ruler = tight(curve, 1e-8);
    let rolls = &notes.rolls;
    let change = |knot: usize| rolls[(knot + 1) % rolls.len()] - rolls[knot];
    let changes: Vec<_> = (0..count).map(change).collect();
    let rolled = |(index, up): (usize, DVec3)| {
        let (t, knot) = (index as f64 * step, (index / STEPS).min(count - 1));
        let covered = if index < count * STEPS { ruler.distance(t) / ruler.length() } else { 1.0 };
        let (up, twist) = match mode {
            FrameMode::Upright => (square(DVec3::Y, tangent(t)), 0.0),
            FrameMode::Transported => (up, leftover * covered),
            _ => (up, blended(&ruler, blend, &twists, knot, t)),
        };
        let roll = rolls[knot] + blended(&ruler, blend, &changes, knot, t);
        DQuat::from_axis_angle(tangent(t), twist + roll) * up
    };
    ups.into_iter().enumerate().map(rolled).collect()
}

proptest! {
    #![proptest_config(seeded(36))]

    #[test]
    fn a_leaning_lane_keeps_the_promise(
        seed: u64, closed: bool, mode in 1u32..4, blend in 0u32..3, power in 0..8, sideways in -2.0..2.0,
    ) {
        let mut random = common::Random(seed);
        let knot = |index: u32| {
            let (sine, cosine) = f64::from(index).sin_cos();
            dvec3(40.0 * cosine, 0.0, 40.0 * sine) + random.point(7.0) * dvec3(1.0, 2.0, 1.0)
        };
        let curve = Curve::spline(&(0..6).map(knot).collect::<Vec<_>>(), closed, 0.0).unwrap();
        let curve = curve.with_ups(&[(); 6].map(|()| DVec3::Y + random.point(0.4))).unwrap();
        let curve = curve.with_rolls(&[(); 6].map(|()| random.between(-1.0, 1.0))).unwrap();
        let (frame_mode, tolerance) = (mode.try_into().unwrap(), (power > 0).then(|| 0.1f64.powi(power)));
        let blend = blend.try_into().unwrap();
        let centre = Path::bake(&curve, &BakeOptions { frame_mode, blend, tolerance, ..BakeOptions::default() });
        let lane = centre.unwrap().offset(&Offset { up: 1.0, ..Offset::lane(sideways) }).unwrap();
        prop_assert!(lane.report().max_error <= tolerance.unwrap_or(1e-3));
        let ups = exact_ups(&curve, frame_mode, blend);
        assert_promise(&lane, curve.segment_count(), |t| {
            let up = ups[(t * STEPS as f64).round() as usize];
            curve.position(t) + curve.derivative(t).normalize().cross(up) * sideways + up
        });
    }
}

/// The first lane has a corner where it was trimmed, which the second rounds or trims again.
#[test]
fn the_lane_of_a_trimmed_lane_keeps_the_promise() {
    for (seed, tolerance) in (0..24).zip([None, Some(1e-3), Some(1e-5)].into_iter().cycle()) {
        let mut random = common::Random(seed);
        let (first, second) = (random.between(0.6, 1.5), random.between(-0.4, 0.4));
        // The parabola y = x² from x = -2 to 2, whose tightest radius is a half.
        let parabola =
            [[-2., 4., 0.], [-2. / 3., -4. / 3., 0.], [2. / 3., -4. / 3., 0.], [2., 4., 0.]];
        let frame_mode = [FrameMode::Upright, FrameMode::Transported][seed as usize % 2];
        let options = BakeOptions { up: DVec3::Z, frame_mode, tolerance, ..BakeOptions::default() };
        let mut parent = Path::bake(&common::bezier(&parabola), &options).unwrap();
        for offset in [first, second] {
            let lane = parent.offset(&Offset::lane(-offset)).unwrap();
            FlatLane::new(parent.curve(), offset).assert_matches(&lane, 0.0);
            parent = lane;
        }
    }
}

/// How far the lane strays from where the parent's frames put it, as a share of the offset.
fn stray_from_frames(centre: &Path) -> f64 {
    let lane = centre.offset(&Offset::lane(0.01)).unwrap();
    let is_near_trim = near_trims(&lane, centre, 0.01);
    let stray = |distance: f64| {
        let frame = centre.frame(distance);
        lane.closest(frame.position + 0.01 * frame.right()).unwrap().gap / 0.01
    };
    let distances = (0..200).map(|step| centre.length() * (f64::from(step) + 0.37) / 200.0);
    distances.filter(|&distance| !is_near_trim(distance)).map(stray).fold(0.0, f64::max)
}

/// A chord table's frames are fitted, and its lane follows those of a closed form.
#[test]
fn the_lane_of_a_2d_chord_table_rolls_the_way_that_its_frames_do() {
    for (x, y) in [(1., 1.), (1., -1.), (-1., 1.), (-1., -1.)] {
        for up in [DVec3::Y, -DVec3::Y] {
            let bend =
                common::bezier(&[[0., 0., 0.], [3. * x, 0., 0.], [2. * x, y, 0.], [0., y, 0.]]);
            let options = BakeOptions { chords: 200, up, ..BakeOptions::default() };
            let stray = stray_from_frames(&Path::bake(&bend, &options).unwrap());
            assert!(stray < 0.05, "{stray} for {x}, {y} and {up}");
        }
    }
}

#[test]
fn a_lane_keeps_to_its_parents_frames_past_a_tiny_handle() {
    for seed in (0..40).chain([1930, 2275, 2331, 2990, 3950, 5554]) {
        let mut random = common::Random(seed);
        let mut points = [(); 7].map(|()| random.point(1.0));
        let handle = [1, 2, 4, 5][seed as usize / 2 % 4];
        let size = 10f64.powf(random.between(-14.0, -4.0));
        points[handle] = points[(handle + 1) / 3 * 3] + random.point(size);
        let curve = Curve::bezier(&points, false).unwrap();
        let curve = curve.with_ups(&[(); 3].map(|()| random.point(1.0))).unwrap();
        let frame_mode = [FrameMode::Authored, FrameMode::Transported][seed as usize % 2];
        let options = BakeOptions { frame_mode, ..BakeOptions::default() };
        let stray = stray_from_frames(&Path::bake(&curve, &options).unwrap());
        assert!(stray < 5e-3, "{stray} for seed {seed}");
    }
}

/// It all but stops for a long while, but a straight line gives rounding nothing to twist.
#[test]
fn a_transported_lane_beside_a_line_that_doubles_back_meets_its_tolerance() {
    for seed in [1557, 2943] {
        let mut random = common::Random(seed);
        let way = random.point(1.0).normalize();
        let curve = Curve::bezier(&[(); 4].map(|()| way * random.between(-9.0, 9.0)), false);
        let options = BakeOptions::with_tolerance(1e-5);
        let options = BakeOptions { frame_mode: FrameMode::Transported, ..options };
        Path::bake(&curve.unwrap(), &options).unwrap().offset(&Offset::lane(1.0)).unwrap();
    }
}
