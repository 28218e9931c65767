//! Lanes and the other curves, beside what a chord table's user would do.

use std::iter::successors;

use arcway::glam::{DAffine3, DVec3, dvec3};
use arcway::{Curve, Offset, Path};
use fearless_simd::{Level, dispatch};

use crate::chord_table::{ChordTable, TOLERANCE, bake_to_tolerance, cubics};
use crate::common;
use crate::timing::{Distances, PASS, race};

const SIDEWAYS: f64 = 2.0;

pub fn run() {
    let inputs =
        [("cubic", common::test_cubic()), ("track", common::track()), ("road", common::road())];
    for (name, curve) in inputs {
        let (centre, peer) = (bake_to_tolerance(&curve), ChordTable::fewest(&curve));
        let offset = Offset::lane(SIDEWAYS);
        let lane = centre.offset(&offset).unwrap();
        // The usual lane: a shift from the centre line, which does not keep true speed.
        let shifted = |distance: f64| {
            let ([a, b, c, d], t) = peer.cubic_at(peer.locate(distance));
            let [ab, bc, cd] = [(a, b), (b, c), (c, d)].map(|(from, to)| from.lerp(*to, t));
            let (from, to) = (ab.lerp(bc, t), bc.lerp(cd, t));
            from.lerp(to, t) + (to - from).cross(DVec3::Y).normalize() * SIDEWAYS
        };
        let queries = |label: &str, ours: &dyn Fn(&[f64]) -> f64| {
            let (mut own, mut other) =
                (Distances::new(lane.length()), Distances::new(centre.length()));
            let peer = || total(other.pass(), |at| shifted(at).element_sum());
            race(
                &format!("{name}: {label} / shifted chord table"),
                None,
                PASS,
                || ours(own.pass()),
                peer,
            );
        };
        queries("lane position", &|all| total(all, |at| lane.position(at).element_sum()));
        queries("to_parent", &|all| total(all, |at| lane.to_parent(at).unwrap().distance));
        queries("from_parent", &|all| total(all, |at| lane.from_parent(0, at).unwrap()));

        let wide = DAffine3::from_scale(dvec3(1.5, 1.0, 1.0));
        let knots: Vec<_> = curve.points().iter().copied().step_by(3).collect();
        let builds: [(&str, &dyn Fn() -> Path); 7] = [
            ("lane", &|| centre.offset(&offset).unwrap()),
            ("reverse", &|| centre.reversed().unwrap()),
            ("slice", &|| centre.slice(1.0, centre.length() - 1.0).unwrap()),
            ("route", &|| Path::join(&[&centre], false).unwrap()),
            ("transform", &|| centre.transformed(&wide).unwrap()),
            ("spline", &|| bake_to_tolerance(&Curve::spline(&knots, false, 0.5).unwrap())),
            ("rounded", &|| {
                bake_to_tolerance(&Curve::rounded_polyline(&knots, false, 5.0).unwrap())
            }),
        ];
        for (label, build) in builds {
            let label = format!("{name}: build {label} / chord table, a segment");
            race(&label, None, curve.segment_count(), build, || {
                ChordTable::new(&curve, peer.chords)
            });
        }
        // The test cubic's lane has cusps, where no count of chords is enough.
        if name != "cubic" {
            let chords = fewest_lane_chords(&centre, &lane);
            let label = format!("{name}: build lane / a table of {chords} along it, a segment");
            let build = || centre.offset(&offset).unwrap();
            race(&label, None, curve.segment_count(), build, || lane_table(&curve, chords));
        }
    }
}

/// The plain way to a lane's true speed: its distance from each segment's start, at equal steps of
/// t. Unlike a path it has no error bound, and nothing checks the drift of its length.
fn lane_table(curve: &Curve, chords: usize) -> Vec<f32> {
    let (step, mut distances) =
        (1.0 / chords as f32, Vec::with_capacity(curve.segment_count() * chords));
    let mut speeds = vec![0.0; chords.next_multiple_of(16)];
    dispatch!(Level::new(), _ => for [_, a, b, c] in cubics(curve) {
        let [a, b, c] = [a, 2.0 * b, 3.0 * c].map(|term| term.as_vec3());
        for (chord, speed) in (0..).zip(&mut speeds) {
            let t = (chord as f32 + 0.5) * step;
            let (velocity, bend) = (a + t * (b + t * c), b + t * 2.0 * c);
            let level = velocity.x * velocity.x + velocity.z * velocity.z;
            let turn = (velocity.x * bend.z - velocity.z * bend.x) / level;
            let ahead = level.sqrt() - SIDEWAYS as f32 * turn;
            *speed = (ahead * ahead + velocity.y * velocity.y).sqrt() * step;
        }
        let mut sum = 0.0;
        distances.extend(speeds[..chords].iter().map(|&speed| {
            sum += f64::from(speed);
            sum as f32
        }));
    });
    distances
}

/// The fewest chords, to within 5%, that are within the tolerance in the middle of each.
fn fewest_lane_chords(centre: &Path, lane: &Path) -> usize {
    let exact = |t: f64| lane.from_parent(0, centre.distance(t)).unwrap();
    let reaches = |&chords: &usize| {
        lane_table(centre.curve(), chords).chunks(chords).zip(0..).all(|(ends, segment)| {
            let start = exact(f64::from(segment));
            ends.windows(2).zip(1..).all(|(pair, chord)| {
                let middle = exact(f64::from(segment) + (f64::from(chord) + 0.5) / chords as f64);
                (start + f64::from(pair[0].midpoint(pair[1])) - middle).abs() <= TOLERANCE
            })
        })
    };
    successors(Some(200), |chords| Some(chords + chords / 20)).take(80).find(reaches).unwrap()
}

fn total(distances: &[f64], query: impl Fn(f64) -> f64) -> f64 {
    distances.iter().map(|&distance| query(distance)).sum()
}
