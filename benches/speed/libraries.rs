//! kurbo and lyon beside arcway, on flat curves, as both are 2D.

use arcway::ffi::path::{arcway_path_distance, arcway_path_parameter, arcway_path_position};
use arcway::ffi::types::ArcwayVec3;
use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, Path};
use kurbo::{CubicBez, ParamCurve, ParamCurveArclen};
use lyon_algorithms::measure::{PathMeasurements, SampleType};

use crate::chord_table::{TOLERANCE, bake_to_tolerance};
use crate::common;
use crate::paths::{call_each, inline_each};
use crate::timing::{Distances, PASS, race};

pub fn run() {
    let flat = |curve: Curve| {
        let points: Vec<DVec3> =
            curve.points().iter().map(|point| dvec3(point.x, point.z, 0.0)).collect();
        Curve::bezier(&points, false).unwrap()
    };
    for (name, curve) in [
        ("test cubic", common::test_cubic()),
        ("flat track", flat(common::track())),
        ("flat road", flat(common::road())),
    ] {
        println!("  {name}");
        let path = bake_to_tolerance(&curve);
        beside_kurbo(&path);
        beside_lyon(&path);
    }
}

/// kurbo keeps no table, so it is given each segment's start for nothing.
fn beside_kurbo(path: &Path) {
    let cubic = |p: &[DVec3]| {
        CubicBez::new((p[0].x, p[0].y), (p[1].x, p[1].y), (p[2].x, p[2].y), (p[3].x, p[3].y))
    };
    let cubics: Vec<CubicBez> = path.curve().points().windows(4).step_by(3).map(cubic).collect();
    let starts: Vec<f64> = (0..cubics.len()).map(|segment| path.distance(segment as f64)).collect();
    let parameter = |distance: f64| {
        let segment = starts.partition_point(|&start| start <= distance) - 1;
        (segment, cubics[segment].inv_arclen(distance - starts[segment], TOLERANCE))
    };
    let (mut ours, mut theirs) = (Distances::new(path.length()), Distances::new(path.length()));
    let (mut numbers, mut peer_numbers) = (vec![0.0; PASS], vec![0.0; PASS]);
    race(
        "  t from distance, beside kurbo's inv_arclen",
        Some(5.0),
        PASS,
        || call_each(arcway_path_parameter, path, ours.pass(), &mut numbers),
        || inline_each(theirs.pass(), &mut peer_numbers, |distance| parameter(distance).1),
    );
    let (mut points, mut peer_points) =
        (vec![ArcwayVec3::default(); PASS], vec![kurbo::Point::ZERO; PASS]);
    let position = |(segment, t): (usize, f64)| cubics[segment].eval(t);
    race(
        "  one position, beside kurbo",
        None,
        PASS,
        || call_each(arcway_path_position, path, ours.pass(), &mut points),
        || inline_each(theirs.pass(), &mut peer_points, |distance| position(parameter(distance))),
    );
    let (mut ours, mut theirs) =
        (Distances::new(cubics.len() as f64), Distances::new(cubics.len() as f64));
    let distance = |t: f64| {
        starts[t as usize] + cubics[t as usize].subsegment(0.0..t.fract()).arclen(TOLERANCE)
    };
    race(
        "  distance from t, beside kurbo's arclen",
        None,
        PASS,
        || call_each(arcway_path_distance, path, ours.pass(), &mut numbers),
        || inline_each(theirs.pass(), &mut peer_numbers, distance),
    );
}

fn beside_lyon(path: &Path) {
    let points: Vec<_> = path
        .curve()
        .points()
        .iter()
        .map(|p| lyon_algorithms::math::point(p.x as f32, p.y as f32))
        .collect();
    let mut builder = lyon_algorithms::path::Path::builder();
    builder.begin(points[0]);
    for handles in points[1..].chunks(3) {
        builder.cubic_bezier_to(handles[0], handles[1], handles[2]);
    }
    builder.end(false);
    let outline = builder.build();
    let measurements = PathMeasurements::from_path(&outline, TOLERANCE as f32);
    let mut sampler = measurements.create_sampler(&outline, SampleType::Distance);
    let mut position = |distance: f64| {
        let point = sampler.sample(distance as f32).position();
        dvec3(point.x.into(), point.y.into(), 0.0)
    };
    let (mut ours, mut theirs) = (Distances::new(path.length()), Distances::new(path.length()));
    let gaps =
        theirs.pass().iter().map(|&distance| position(distance).distance(path.position(distance)));
    let label = format!(
        "  one position, beside lyon (whose error is {:.1} mm)",
        1e3 * gaps.fold(0.0, f64::max)
    );
    let mut points = vec![ArcwayVec3::default(); PASS];
    race(
        &label,
        None,
        PASS,
        || call_each(arcway_path_position, path, ours.pass(), &mut points),
        || theirs.pass().iter().map(|&distance| position(distance)).sum::<DVec3>(),
    );
}
