//! Lanes and the other curves, beside what a chord table's user would do.

use arcway::glam::{DAffine3, DVec3, dvec3};
use arcway::{Curve, Offset};

use crate::chord_table::{ChordTable, bake_to_tolerance};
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
        let builds: [(&str, &dyn Fn() -> arcway::Path); 5] = [
            ("lane", &|| centre.offset(&offset).unwrap()),
            ("reverse", &|| centre.reversed().unwrap()),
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
    }
}

fn total(distances: &[f64], query: impl Fn(f64) -> f64) -> f64 {
    distances.iter().map(|&distance| query(distance)).sum()
}
