//! How rolls and authored ups blend between knots.

use std::f64::consts::{FRAC_PI_2, PI};

use arcway::glam::{DQuat, DVec3};
use arcway::{Blend, Channel, Curve, FrameMode, Interpolation, Path};
use proptest::prelude::*;

use crate::common::{bake, bezier, seeded};
use crate::{BLENDS, MODES, along, assert_near, bake_blended, level, rolled, tangle, transport};

/// What `blend` gives at a distance, from a value at each knot. By distance it is a channel's rule.
fn blended(curve: &Curve, values: &[f64], blend: Blend) -> impl Fn(f64) -> f64 + use<> {
    let interpolation =
        if blend == Blend::Smooth { Interpolation::Smooth } else { Interpolation::Linear };
    let path = bake(&curve.with_channel(Channel::at_knots(values, interpolation)).unwrap());
    let values = values.to_vec();
    move |at| match blend {
        Blend::Parameter => {
            let t = path.parameter(at);
            let [from, to] = [0, 1].map(|next| values[(t as usize + next) % values.len()]);
            from + t.fract() * (to - from)
        }
        _ => path.channel(0, at).unwrap(),
    }
}

fn angle(from: DVec3, to: DVec3, tangent: DVec3) -> f64 {
    from.cross(to).dot(tangent.normalize()).atan2(from.dot(to))
}

/// Radians for each unit of distance that the up turns about the tangent, between two places.
fn twist_rate(path: &Path, from: f64, to: f64) -> f64 {
    let (first, last) = (path.frame(from), path.frame(to));
    let carried = DQuat::from_rotation_arc(first.forward, last.forward) * first.up;
    angle(carried, last.up, last.forward) / (to - from)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn rolls_blend_on_every_mode(seed: u64, closed: bool) {
        let curve = tangle(seed, closed);
        for (mode, blend) in MODES.into_iter().flat_map(|mode| BLENDS.map(|blend| (mode, blend))) {
            let roll = blended(&curve, &curve.annotations().rolls, blend);
            let [path, plain] = [&curve, &curve.with_rolls(&[]).unwrap()].map(|curve| bake_blended(curve, mode, blend));
            for at in along(&path, 300) {
                // Unrolled level frames lean with the table's tangent, the more so on a slope.
                let base = plain.frame(at);
                let lean = base.forward.distance(curve.derivative(path.parameter(at)).normalize());
                assert_near(path.frame(at).up, rolled(base.up, base.forward, roll(at)), 4e-5 + 6.0 * lean);
            }
        }
    }

    #[test]
    fn authored_meets_each_knot_and_blends_the_mismatch(seed: u64) {
        let curve = tangle(seed, false).with_rolls(&[]).unwrap();
        let pinned = |knot: usize| level(curve.derivative(knot as f64), curve.annotations().ups[knot]);
        let mut twists = vec![0.0];
        for knot in 0..curve.segment_count() {
            let t = knot as f64;
            let end = transport(&curve, pinned(knot), t, t + 1.0);
            twists.push(twists[knot] + angle(end, pinned(knot + 1), curve.derivative(t + 1.0)));
        }
        for blend in BLENDS {
            let (path, twist) = (bake_blended(&curve, FrameMode::Authored, blend), blended(&curve, &twists, blend));
            for (knot, before) in twists[..curve.segment_count()].iter().enumerate() {
                let t = knot as f64;
                assert_near(path.frame(path.distance(t)).up, pinned(knot), 1e-9);
                let at = path.distance(t + 0.3);
                let (carried, frame) = (transport(&curve, pinned(knot), t, t + 0.3), path.frame(at));
                assert_near(frame.up, rolled(level(frame.forward, carried), frame.forward, twist(at) - before), 2e-5);
            }
        }
    }

    #[test]
    fn a_smooth_rate_is_continuous_at_knots_and_over_the_seam(seed: u64) {
        let curve = tangle(seed, true);
        let path = bake_blended(&curve, FrameMode::Authored, Blend::Smooth);
        for knot in 0..curve.segment_count() {
            let at = path.distance(knot as f64);
            let [before, after] = [twist_rate(&path, at - 1e-4, at), twist_rate(&path, at, at + 1e-4)];
            prop_assert!((before - after).abs() < 2e-3, "{before} and {after} at knot {knot}");
        }
    }
}

fn straight_with_zero_handles() -> Curve {
    bezier(&[[0., 0., 0.], [0., 0., 0.], [0., 0., -10.], [0., 0., -10.]])
}

#[test]
fn an_even_roll_ignores_zero_handles() {
    let curve = straight_with_zero_handles().with_rolls(&[0.0, PI]).unwrap();
    let path = bake_blended(&curve, FrameMode::Automatic, Blend::Even);
    for at in along(&path, 100) {
        let angle = (18.0 * at).to_radians();
        assert_near(path.frame(at).up, [angle.sin(), angle.cos(), 0.0], 2e-5);
    }
}

#[test]
fn a_roll_follows_t_through_zero_handles_and_many_turns() {
    for turn in [FRAC_PI_2, -40.0 * PI] {
        let curve = straight_with_zero_handles().with_rolls(&[0.0, turn]).unwrap();
        let path = bake_blended(&curve, FrameMode::Automatic, Blend::Parameter);
        for t in [0.0, 1e-3, 0.01, 0.2, 0.5, 0.77, 0.999, 1.0] {
            let angle = turn * t;
            assert_near(path.frame(path.distance(t)).up, [angle.sin(), angle.cos(), 0.0], 1e-4);
        }
    }
}
