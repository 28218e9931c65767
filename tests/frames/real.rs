//! A roller coaster with published frames, and race circuits.

use arcway::glam::DVec3;
use arcway::{Curve, FrameMode};

use crate::derivatives::assert_derivatives;
use crate::{along, assert_continuous, assert_near, bake_as, common, rolled};

struct Sample {
    position: DVec3,
    forward: DVec3,
    up: DVec3,
}

/// Samples at least `gap` apart. The file's normal points down.
fn coaster(gap: f64) -> Option<Vec<Sample>> {
    let rows = common::table("track3d/kexedit_shuttle.csv")?;
    let sample = |row: &Vec<f64>| Sample {
        position: DVec3::from_slice(&row[1..]),
        forward: DVec3::from_slice(&row[4..]),
        up: -DVec3::from_slice(&row[10..]),
    };
    let mut samples: Vec<_> = rows.iter().map(sample).collect();
    samples.dedup_by(|next, kept| next.position.distance(kept.position) < gap);
    Some(samples)
}

fn through(samples: &[Sample]) -> Curve {
    Curve::spline(&samples.iter().map(|sample| sample.position).collect::<Vec<_>>(), false, 1.0)
        .unwrap()
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn sparse_authored_ups_give_the_coaster_s_frames_between_them() {
    let (Some(knots), Some(all)) = (coaster(1.5), coaster(1e-6)) else { return };
    let ups: Vec<_> = knots.iter().map(|knot| knot.up).collect();
    let path = bake_as(&through(&knots).with_ups(&ups).unwrap(), FrameMode::Authored);
    assert_continuous(&path);
    let (mut distance, mut worst) = (0.0, 0.0f64);
    for pair in all.windows(2) {
        distance += pair[0].position.distance(pair[1].position);
        if distance < path.length() {
            let frame = path.frame(distance);
            worst = worst
                .max(frame.up.distance(pair[1].up))
                .max(frame.forward.distance(pair[1].forward));
        }
    }
    assert!(worst < 0.03, "{worst}");
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn rolls_on_transported_frames_give_the_coaster_s_own() {
    let Some(knots) = coaster(0.5) else { return };
    // The roll at each knot, from the published frames alone.
    let (mut carried, mut rolls) = (knots[0].up, vec![0.0]);
    for pair in knots.windows(2) {
        let (old, new) = (pair[0].forward, pair[1].forward);
        carried -= (old + new) * (carried.dot(new) / (1.0 + old.dot(new)));
        let (roll, up) = (rolls[rolls.len() - 1], pair[1].up);
        let so_far = rolled(carried, new.normalize(), roll);
        rolls.push(roll + so_far.cross(up).dot(new).atan2(so_far.dot(up)));
    }
    let path = bake_as(&through(&knots).with_rolls(&rolls).unwrap(), FrameMode::Transported);
    assert_continuous(&path);
    assert!(knots.iter().any(|knot| knot.up.y < -0.9), "the ride goes upside down");
    for (t, knot) in knots.iter().enumerate() {
        assert_near(path.frame(path.distance(t as f64)).up, knot.up, 0.03);
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn an_upright_camera_on_the_coaster_never_flips_or_hangs() {
    let Some(knots) = coaster(0.5) else { return };
    let path = bake_as(&through(&knots), FrameMode::Upright);
    assert_continuous(&path);
    let frames = along(&path, 4000).map(|at| path.frame(at));
    let (level, steep): (Vec<_>, Vec<_>) = frames.partition(|frame| frame.forward.y.abs() < 0.9848);
    assert!(level.iter().all(|frame| frame.right().y.abs() < 1e-4 && frame.up.y > 0.0));
    assert!(!steep.is_empty());
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn circuits_have_true_curvature_and_steady_frames_with_the_default_up() {
    for points in common::CIRCUITS.into_iter().filter_map(common::circuit) {
        let curve = Curve::spline(&points, true, 0.5).unwrap();
        assert_derivatives(&curve, 8);
        assert_continuous(&bake_as(&curve, FrameMode::Upright));
    }
}
