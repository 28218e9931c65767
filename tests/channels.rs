//! Channels and stored markers, read by distance.

#[path = "common/allocations.rs"]
mod allocations;
mod common;

use arcway::Interpolation::{self, Linear, Smooth, Step};
use arcway::{Channel, Curve, ErrorKind, Path};
use common::{bake, points, seeded};
use proptest::prelude::*;

/// Knots at distances 0, 30, 40 and 70. It is 80 long if closed.
fn rectangle(closed: bool) -> Curve {
    let corners = [[0.0, 0.0, 0.0], [30.0, 0.0, 0.0], [30.0, 10.0, 0.0], [0.0, 10.0, 0.0]];
    Curve::polyline(&points(&corners), closed).unwrap()
}

fn carrying(closed: bool, channel: Channel) -> Path {
    bake(&rectangle(closed).with_channel(channel).unwrap())
}

#[track_caller]
fn assert_reads(path: &Path, expected: &[(f64, f64)]) {
    for &(distance, expected) in expected {
        let value = path.channel(0, distance).unwrap();
        assert!((value - expected).abs() < 1e-12, "{value} at {distance} is not {expected}");
    }
}

#[test]
fn knot_values_blend_by_distance() {
    let values = [1.0, 4.0, 2.0, 8.0];
    let open = |interpolation| carrying(false, Channel::at_knots(&values, interpolation));
    assert_reads(&open(Linear), &[(-5.0, 1.0), (10.0, 2.0), (35.0, 3.0), (70.0, 8.0), (99.0, 8.0)]);
    assert_reads(&open(Step), &[(0.0, 1.0), (29.9, 1.0), (30.0, 4.0), (69.9, 2.0), (70.0, 8.0)]);
    assert_reads(&open(Smooth), &[(7.5, 1.468_75), (35.0, 3.0), (70.0, 8.0)]);
    let closed = carrying(true, Channel::at_knots(&values, Linear));
    assert_reads(&closed, &[(75.0, 4.5), (-5.0, 4.5), (80.0, 1.0), (90.0, 2.0)]);
}

#[test]
fn a_closed_path_runs_across_its_seam_and_an_open_one_holds() {
    let channel = |interpolation| Channel::at_distances(&[10.0, 50.0], &[0.0, 8.0], interpolation);
    assert_reads(
        &carrying(true, channel(Linear)),
        &[(0.0, 2.0), (5.0, 1.0), (70.0, 4.0), (80.0, 2.0)],
    );
    assert_reads(&carrying(true, channel(Step)), &[(0.0, 8.0), (10.0, 0.0), (80.0, 8.0)]);
    assert_reads(&carrying(false, channel(Linear)), &[(0.0, 0.0), (30.0, 4.0), (70.0, 8.0)]);
    let single = Channel::at_distances(&[20.0], &[3.0], Smooth);
    assert_reads(&carrying(true, single), &[(0.0, 3.0), (50.0, 3.0)]);
}

#[test]
fn keys_may_repeat_or_lie_beyond_the_ends() {
    let jump = Channel::at_distances(&[-10.0, 10.0, 10.0, 110.0], &[0.0, 2.0, 5.0, 15.0], Linear);
    assert_reads(
        &carrying(false, jump.clone()),
        &[(0.0, 1.0), (9.0, 1.9), (10.0, 5.0), (70.0, 11.0)],
    );
    assert_reads(&carrying(true, jump), &[(0.0, 0.0), (5.0, 1.0), (45.0, 10.0)]);
}

#[test]
fn markers_and_parameter_keys_stand_at_their_distances() {
    let curve = rectangle(true).with_markers(&[0.0, 0.5, 2.0, 2.0, 4.0]).unwrap();
    let path = bake(
        &curve.with_channel(Channel::at_parameters(&[0.5, 1.5], &[0.0, 4.0], Linear)).unwrap(),
    );
    assert_eq!(path.markers(), [0.0, 15.0, 40.0, 40.0, 80.0]);
    assert_reads(&path, &[(15.0, 0.0), (30.0, 3.0), (35.0, 4.0)]);
    let loaded = Path::load(&path.save()).unwrap();
    assert_eq!(loaded.markers(), path.markers());
    assert_reads(&loaded, &[(30.0, 3.0)]);
}

#[test]
fn a_path_of_no_length_has_a_value() {
    for closed in [false, true] {
        let point = Curve::polyline(&points(&[[1.0; 3]; 2]), closed).unwrap();
        let path = bake(&point.with_channel(Channel::at_knots(&[5.0, 5.0], Smooth)).unwrap());
        assert_reads(&path, &[(0.0, 5.0), (3.0, 5.0), (f64::NAN, 5.0)]);
    }
}

#[test]
fn batches_match_and_allocate_nothing() {
    let path = carrying(true, Channel::at_knots(&[1.0, 4.0, 2.0, 8.0], Smooth));
    let (distances, mut values) = ([3.0, -7.0, 500.0], [0.0; 3]);
    let (result, usage) = allocations::measure(|| path.channel_values(0, &distances, &mut values));
    assert_eq!((result, usage.allocations), (Ok(()), 0));
    assert_eq!(values, distances.map(|distance| path.channel(0, distance).unwrap()));
    assert_eq!(path.channel(1, 0.0).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn real_widths_are_met_at_their_knots() {
    let Some(rows) = common::table("tracks/Monza.csv") else { return };
    let widths: Vec<_> = rows.iter().map(|row| row[2]).collect();
    let curve = Curve::catmull_rom(&common::circuit("Monza").unwrap(), true, 0.5).unwrap();
    let path = bake(&curve.with_channel(Channel::at_knots(&widths, Smooth)).unwrap());
    for (knot, &width) in widths.iter().enumerate() {
        assert_eq!(path.channel(0, path.distance(knot as f64)), Ok(width));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn values_stay_between_their_keys_and_smooth_ones_have_no_kink(
        keys in prop::collection::btree_map(0..80u32, -9.0..9.0f64, 2..9), closed: bool, kind in 0..3u32
    ) {
        let distances: Vec<_> = keys.keys().map(|&key| f64::from(key) * if closed { 1.0 } else { 0.8 }).collect();
        let (values, kind) = (Vec::from_iter(keys.into_values()), Interpolation::try_from(kind).unwrap());
        let path = carrying(closed, Channel::at_distances(&distances, &values, kind));
        let read = |distance| path.channel(0, distance).unwrap();
        for (key, (&from, &value)) in distances.iter().zip(&values).enumerate() {
            assert_eq!(read(from), value);
            let to = distances.get(key + 1).copied().unwrap_or(distances[0] + 80.0);
            let next = values[(key + 1) % values.len()];
            for step in 0..20 {
                let between = read(from + (to - from) * f64::from(step) / 20.0);
                assert!((value.min(next)..=value.max(next)).contains(&between));
            }
            for at in [from, 0.0].into_iter().filter(|_| kind == Smooth) {
                assert!((read(at - 1e-6) - 2.0 * read(at) + read(at + 1e-6)).abs() < 1e-9);
            }
        }
    }
}
