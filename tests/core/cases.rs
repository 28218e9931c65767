//! Small inputs of the kinds that break other path libraries, and published lengths.

use std::f64::consts::TAU;

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Curve, Path};
use kurbo::{BezPath, PathSeg};

use crate::common::{self, bake, bezier, points};

/// The answers are rounded to 9 digits.
#[track_caller]
fn assert_digits(value: f64, expected: f64) {
    assert!((value - expected).abs() <= 5e-9 * expected.abs(), "{value} is not {expected}");
}

#[track_caller]
fn assert_position(path: &Path, distance: f64, expected: DVec3) {
    let allowed = path.report().max_error + 5e-9 * path.length();
    let position = path.position(distance);
    assert!(position.distance(expected) <= allowed, "{position} is not {expected}");
}

#[track_caller]
fn assert_tangent(path: &Path, distance: f64, expected: [f64; 3]) {
    let tangent = path.tangent(distance);
    assert!(tangent.distance(expected.into()) <= 3e-4, "{tangent} is not {expected:?}");
}

fn plane(coordinates: &[[f64; 2]]) -> Path {
    bake(&bezier(&coordinates.iter().map(|&[x, y]| [x, y, 0.0]).collect::<Vec<_>>()))
}

#[test]
fn duplicate_points() {
    let (a, b) = ([100.0; 2], [200.0; 2]);
    let path = plane(&[a, a, a, a, a, b, b]);
    assert_digits(path.length(), 141.421356);
    assert_tangent(&path, 0.0, [0.5f64.sqrt(), 0.5f64.sqrt(), 0.0]);
}

#[test]
fn zero_handles() {
    let corners = [[0, 0], [0, 0], [3, 5], [5, 5], [7, 5], [10, 0], [10, 0]];
    let path = bake(&bezier(&corners.map(|[x, z]| [x, 0, z].map(f64::from))));
    assert_digits(path.length(), 14.5193294);
    assert_tangent(&path, 0.0, [0.514495755, 0.0, 0.857492926]);
    assert_tangent(&path, 0.01, [0.517597901, 0.0, 0.85562399]);
    assert_tangent(&path, path.length(), [0.514495755, 0.0, -0.857492926]);
}

#[test]
fn a_path_of_no_length_gives_its_one_point() {
    let point = dvec3(0.1, 0.1, 0.0);
    for (closed, chords) in [(false, 0), (true, 0), (false, 5), (true, 5)] {
        let beziers = Curve::bezier(&[point; 4][usize::from(closed)..], closed);
        for curve in [beziers, Curve::catmull_rom(&[point; 3], closed, 0.5)] {
            let options = BakeOptions { chords, ..BakeOptions::default() };
            let path = Path::bake(&curve.unwrap(), &options).unwrap();
            let mut even = [DVec3::NAN; 5];
            path.even_points(DVec3::ZERO, &mut even).unwrap();
            assert_eq!((path.length(), even, path.distance(0.5)), (0.0, [point; 5], 0.0));
            for distance in [-1.0, 0.0, 1.0, f64::NAN, f64::INFINITY] {
                let answers = (path.position(distance), path.tangent(distance));
                assert_eq!((answers, path.parameter(distance)), ((point, DVec3::X), 0.0));
            }
        }
    }
}

#[test]
fn a_very_short_path() {
    let path = plane(&[[0.0, 0.0], [0.0, 1e-9], [3e-9, 2e-9], [4e-9, 0.0]]);
    assert_digits(path.length(), 4.93396204e-9);
    assert_position(&path, path.length() / 2.0, dvec3(1.97745464e-9, 1.154054e-9, 0.0));
}

#[test]
fn uneven_speed_on_a_straight_line() {
    let path = plane(&[635.74, 646.73, 2344.09, 2366.63].map(|y| [1833.0, y]));
    assert_digits(path.length(), 1730.89);
    for distance in (0..=247).map(|step| 7.0 * f64::from(step)) {
        assert_position(&path, distance, dvec3(1833.0, 635.74 + distance, 0.0));
    }
    assert_digits(path.parameter(7.0), 0.0344430793);
    assert_digits(path.parameter(63.0), 0.112545286);
}

#[test]
fn cusps() {
    let pause = bake(&bezier(&[[0.0; 3], [4.0, 0.0, 3.0], [0.0; 3], [4.0, 0.0, 3.0]]));
    assert_digits(pause.length(), 5.0);
    assert_position(&pause, 2.5, dvec3(2.0, 0.0, 1.5));
    assert_tangent(&pause, 2.5, [0.8, 0.0, 0.6]);

    let cusp = plane(&[[0.0, 0.0], [10.0, 10.0], [0.0, 10.0], [10.0, 0.0]]);
    let half = cusp.length() / 2.0;
    assert_digits(cusp.length(), 18.2842712);
    assert_position(&cusp, half, dvec3(5.0, 7.5, 0.0));
    assert_position(&cusp, 10.0, dvec3(5.18575296, 6.66496421, 0.0));
    assert_tangent(&cusp, half - 1e-9, [0.0, 1.0, 0.0]);
    assert_tangent(&cusp, half + 1e-9, [0.0, -1.0, 0.0]);
    assert_tangent(&cusp, half, [0.0, cusp.tangent(half).y.signum(), 0.0]);
}

#[test]
fn small_steps_at_the_end_of_a_very_long_path() {
    let path = plane(&[[4e12, 0.0], [2e12, 1e12], [1e12, 0.0], [0.0, 0.0]]);
    assert_digits(path.length(), 4.1252449e12);
    for left in (0..=40).map(|step| 10.0 - 0.25 * f64::from(step)) {
        let position = path.position(path.length() - left);
        assert!(position.distance(DVec3::X * left) <= 0.01, "{position} with {left} left");
    }
}

#[test]
fn far_from_the_origin() {
    let origin = DVec3::splat(1e7);
    let near = [[0.0; 3], [0.0, 1.0, 0.0], [2.0, 2.0, 1.0], [3.0, 0.0, 1.0]];
    let path = bake(&bezier(&near.map(|point| point.map(|coordinate| coordinate + 1e7))));
    assert_digits(path.length(), 4.22523786);
    assert_position(&path, 1.0, origin + dvec3(0.459459181, 0.819360289, 0.216207364));
    assert_tangent(&path, 1.0, [0.741435726, 0.581524673, 0.334816546]);
}

#[test]
fn a_closed_path_wraps_at_its_seam() {
    let knots = [[0, 0, 0], [10, 0, 0], [10, 6, 8], [0, 8, 10], [-4, -3, 5]];
    let knots = points(&knots.map(|knot| knot.map(f64::from)));
    let path = bake(&Curve::catmull_rom(&knots, true, 0.0).unwrap());
    assert_digits(path.length(), 52.4967962);
    for laps in [-3.0, 0.0, 1.0, 1000.0] {
        assert_tangent(&path, laps * path.length(), [0.923132663, 0.197814142, -0.329690237]);
        let opposite = dvec3(5.3400922, 8.03878495, 9.79635236);
        assert_position(&path, (laps + 0.5) * path.length(), opposite);
    }
}

#[test]
fn a_handle_of_one_rounding_step() {
    let end = [111.0, 319.0];
    let path = plane(&[[461.0, 123.0], [460.99999999999994, 123.00000000000004], end, end]);
    assert_digits(path.length(), 401.143366);
    assert_position(&path, 205.11274, dvec3(282.0379, 223.218776, 0.0));
}

/// The words that mark each path with arcs, their radius, and their turns in all.
const ARCS: [(&str, f64, f64); 4] = [
    ("A100,100", 100.0, 1.0),
    ("a150,150 0 1", 150.0, 0.75),
    ("a150,150 0 0", 150.0, 0.25),
    ("A50,50", 50.0, 0.5),
];

/// Each piece of an SVG path as a curve of its own, since a path may have gaps.
#[test]
#[cfg_attr(not(has_data), ignore = "ARCWAY_DATA is not set")]
fn published_lengths_of_svg_paths() {
    let Some(rows) = common::data("svg/lengths.tsv") else { return };
    assert_eq!(rows.lines().count(), 35);
    for row in rows.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let (text, exact) = (fields[0], fields[3].parse::<f64>().unwrap());
        // The parser turns an arc into cubics that are only near it, so arcs are listed here.
        let arc = ARCS.iter().find(|(words, ..)| text.contains(words));
        let length = |piece: PathSeg| {
            let kurbo::CubicBez { p0, p1, p2, p3 } = piece.to_cubic();
            plane(&[p0, p1, p2, p3].map(|point| [point.x, point.y])).length()
        };
        let outline = BezPath::from_svg(text).unwrap();
        let pieces =
            outline.segments().filter(|piece| arc.is_none() || matches!(piece, PathSeg::Line(_)));
        let round = arc.map_or(0.0, |&(_, radius, turns)| {
            bake(&Curve::arc(DVec3::ZERO, DVec3::X * radius, DVec3::Z, turns * TAU).unwrap())
                .length()
        });
        let sum = round + pieces.map(length).sum::<f64>();
        assert!((sum - exact).abs() <= 1e-12 * exact, "{text}: {sum} is not {exact}");
    }
}
