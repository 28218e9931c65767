//! Inputs that nothing was tuned on: real circuits, awkward curves, and very large jobs.

use std::hint::black_box;

use arcway::Curve;
use arcway::glam::{DVec3, Vec3};

use crate::chord_table::{ChordTable, bake_to_tolerance};
use crate::common::{self, Random};
use crate::paths::{batch, compare, inline_each};
use crate::timing::{PASS, race, row, time};

pub fn run() {
    for name in ["Monza", "Suzuka"] {
        if let Some(points) = common::circuit(name) {
            // The circuits have +Z up.
            let points: Vec<_> = points.iter().map(|at| DVec3::new(at.x, at.z, -at.y)).collect();
            compare(name, &Curve::catmull_rom(&points, true, 0.5).unwrap(), [None; 3]);
        }
    }
    for (name, curve) in awkward(0.1) {
        compare(name, &curve, [None; 3]);
    }
    let track = common::track();
    orders(&track);
    streaming(&track);
    let bake = |segments: usize| {
        let curve = common::winding(4, segments, 25.0, 0.1);
        time(segments, || bake_to_tolerance(&curve))
    };
    row("bake, a segment: a million, beside 100,000", None, "ns", bake(1_000_000), bake(100_000));
}

/// A polyline and cubics with stops on the track's knots, and very uneven segments.
pub fn awkward(max_slope: f64) -> [(&'static str, Curve); 3] {
    let mut stopping = common::winding(1, 64, 31.0, max_slope).points().to_vec();
    let knots: Vec<DVec3> = stopping.iter().step_by(3).copied().collect();
    (0..64).for_each(|segment| stopping[3 * segment + 1] = stopping[3 * segment]);
    let mut uneven = common::winding(5, 1000, 0.01, max_slope).points().to_vec();
    let end = uneven[uneven.len() - 1];
    uneven.extend(
        [20.0, 60.0, 100.0].map(|reach| end + DVec3::new(reach, 0.0, reach * reach / 500.0)),
    );
    [
        ("polyline", Curve::polyline(&knots, false).unwrap()),
        ("a zero handle in every segment", Curve::bezier(&stopping, false).unwrap()),
        ("one huge segment after 1,000 tiny ones", Curve::bezier(&uneven, false).unwrap()),
    ]
}

/// Distances in order, which help the peer's branches and caches, and distances that must wrap.
fn orders(track: &Curve) {
    let (mut ours, mut theirs) = (vec![Vec3::ZERO; PASS], vec![Vec3::ZERO; PASS]);
    let (path, table) = (bake_to_tolerance(track), ChordTable::fewest(track));
    let ascending: Vec<f64> =
        (0..PASS).map(|step| path.length() * step as f64 / PASS as f64).collect();
    race(
        "track, a batch in ascending order",
        None,
        PASS,
        || batch(&path, &ascending, &mut ours),
        || inline_each(&ascending, &mut theirs, |distance| table.position(distance).as_vec3()),
    );

    let lap = bake_to_tolerance(&Curve::bezier(&track.points()[..192], true).unwrap());
    let (length, mut random) = (lap.length(), Random(5));
    let table = ChordTable::new(lap.curve(), table.chords);
    let travels: Vec<f64> = (0..PASS).map(|_| random.between(0.0, 50.0 * length)).collect();
    let wrapped = |travel: f64| travel - length * f64::from((travel / length) as u32);
    race(
        "closed track, a batch many laps on",
        None,
        PASS,
        || batch(&lap, &travels, &mut ours),
        || inline_each(&travels, &mut theirs, |travel| table.position(wrapped(travel)).as_vec3()),
    );
}

fn streaming(track: &Curve) {
    const COUNT: usize = 10_000_000;
    let (path, mut random) = (bake_to_tolerance(track), Random(6));
    let distances: Vec<f64> = (0..COUNT).map(|_| random.between(0.0, path.length())).collect();
    let (mut ours, mut theirs) = (vec![Vec3::ONE; COUNT], vec![Vec3::ONE; COUNT]);
    race(
        "ten million positions, beside only reading and writing them",
        Some(1.0 / 3.0),
        COUNT,
        || batch(&path, &distances, &mut ours),
        || inline_each(black_box(&distances), &mut theirs, |distance| Vec3::splat(distance as f32)),
    );
}
