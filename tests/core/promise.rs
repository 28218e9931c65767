//! True error ≤ reported error ≤ tolerance, and what the default adds to that.

use arcway::glam::DVec3;
use arcway::{BakeOptions, Curve, CurveKind, ErrorKind, Leg, Path, Trajectory};

use crate::awkward::{self, Checked, for_all, magnitude, pick, probes, require};
use crate::common::{self, Random};
use crate::oracle::{Oracle, norm};

pub fn true_error(path: &Path, oracle: &Oracle, random: &mut Random) -> f64 {
    let gap = |distance: f64| oracle.at(distance).gap(path.position(distance));
    probes(path, 150, random).into_iter().map(gap).max_by(f64::total_cmp).unwrap()
}

fn keeps_promise(path: &Path, oracle: &Oracle, random: &mut Random) -> Checked {
    let (error, reported) = (true_error(path, oracle, random), path.report().max_error);
    require!(error <= reported, "error is {:.3} times the reported {reported:e}", error / reported);
    let drift = (path.length() - oracle.length).abs();
    require!(drift <= reported, "length is out by {:.3} times the bound", drift / reported);
    for distance in probes(path, 50, random) {
        let tangent = path.tangent(distance);
        require!((tangent.length() - 1.0).abs() < 1e-14, "tangent {tangent} at {distance:e}");
    }
    Ok(())
}

/// The gap between neighbouring doubles at the curve's furthest coordinate, or at its length.
fn rounding(curve: &Curve, oracle: &Oracle) -> (f64, f64) {
    let knots = (0..=curve.segment_count()).map(|knot| curve.position(knot as f64).abs());
    let reach = knots.fold(DVec3::ZERO, DVec3::max);
    (f64::EPSILON * norm(reach), f64::EPSILON * oracle.length)
}

fn default_is_close(curve: &Curve, random: &mut Random) -> Checked {
    let (path, oracle) = (common::bake(curve), Oracle::new(curve));
    let drift = (path.length() - oracle.length).abs();
    require!(drift <= 2e-11 * oracle.length, "length is out by {:e}", drift / oracle.length);
    let longest = oracle.segment_lengths.iter().copied().fold(0.0, f64::max);
    let (reported, allowed) = (path.report().max_error, 1e-6 * longest);
    let allowed = match curve.kind() {
        // Its knots are worked out from its corners, which may be much further from the origin.
        CurveKind::RoundedPolyline => {
            let reach = curve.points().iter().fold(DVec3::ZERO, |all, one| all.max(one.abs()));
            allowed + 20.0 * f64::EPSILON * norm(reach)
        }
        _ => allowed + 2.0 * rounding(curve, &oracle).0,
    };
    require!(reported <= allowed, "bound is {:.3} times the default's", reported / allowed);
    keeps_promise(&path, &oracle, random)
}

fn tolerance_is_met(curve: &Curve, random: &mut Random) -> Checked {
    let oracle = Oracle::new(curve);
    let (of_place, of_length) = rounding(curve, &oracle);
    let least = 0.5 * of_place + of_length + f64::MIN_POSITIVE;
    let loosest = [-11.0, 0.5][pick(random, 2)];
    let tolerance = least + oracle.length * magnitude(random, -15.0, loosest);
    match Path::bake(curve, &BakeOptions::with_tolerance(tolerance)) {
        Ok(path) => {
            require!(path.report().max_error <= tolerance, "bound is over {tolerance:e}");
            keeps_promise(&path, &oracle, random).map_err(|cause| {
                format!("{cause}, at a tolerance of {:.1e} lengths", tolerance / oracle.length)
            })
        }
        Err(error) => {
            require!(error.kind() == ErrorKind::ToleranceUnmet, "{error}");
            let share = (tolerance - 2.0 * of_place) / oracle.length;
            let floor = if curve.trajectory().is_some() { 1e-11 } else { 1e-12 };
            require!(share < floor, "refused {share:.1e} of the length: {error}");
            Ok(())
        }
    }
}

#[test]
fn every_curve_bakes_by_default() {
    for_all(400, awkward::any, default_is_close);
}

#[test]
fn a_tolerance_is_met_or_is_at_the_limit_of_doubles() {
    for_all(400, awkward::any, tolerance_is_met);
}

#[test]
fn a_reversal_too_slow_for_a_tangent_adds_to_the_length() {
    for depth in [1e-8, 3e-9, 1e-9, 3e-10] {
        // The speed along x is 3 ((t - 0.3)² - depth).
        let [a, b, c] = [0.09, -0.21, 0.49].map(|side| side - depth);
        let curve = common::bezier(&[0.0, a, a + b, a + b + c].map(|x| [x, 0.0, 0.0]));
        let (path, exact) = (common::bake(&curve), a + b + c + 8.0 * depth * depth.sqrt());
        assert!((path.length() - exact).abs() <= path.report().max_error, "{depth:e}");
        tolerance_is_met(&curve, &mut Random(1)).unwrap();
    }
}

#[test]
fn rare_curves_that_once_broke_the_promise() {
    for seed in [6459, 14966, 19154, 21521, 22328, 26214, 29662, 42151] {
        for check in [default_is_close, tolerance_is_met] {
            let mut random = Random(seed);
            check(&awkward::any(&mut random), &mut random).unwrap();
        }
    }
}

#[test]
fn thousands_of_waves_keep_the_promise() {
    let sine = Trajectory::sine(2500.25, 0.01, true, 1.0).unwrap();
    let spline = Trajectory::random_spline(3, 3000, 0.01).unwrap();
    for (trajectory, offset) in [(&sine, DVec3::Y), (&sine, DVec3::X), (&spline, DVec3::Y)] {
        let leg = Leg { from: DVec3::ZERO, to: DVec3::X * 50.0, offset };
        let curve = Curve::from_trajectory(trajectory, &leg).unwrap();
        default_is_close(&curve, &mut Random(1)).unwrap();
        let path = Path::bake(&curve, &BakeOptions::with_tolerance(1e-8)).unwrap();
        keeps_promise(&path, &Oracle::new(&curve), &mut Random(2)).unwrap();
    }
}

#[test]
#[ignore = "takes a minute"]
fn the_largest_trajectories_keep_the_promise() {
    let coefficients: Vec<_> = (0..64).map(|power| f64::from(power % 7 - 3)).collect();
    for trajectory in [
        Trajectory::sine(arcway::MAX_WAVES, 1.0, true, 1.0),
        Trajectory::polynomial(&coefficients),
        Trajectory::random_spline(3, 20_000, 0.01),
    ] {
        let leg = Leg { from: DVec3::ZERO, to: DVec3::X * 500.0, offset: DVec3::Y };
        let curve = Curve::from_trajectory(&trajectory.unwrap(), &leg).unwrap();
        default_is_close(&curve, &mut Random(1)).unwrap();
    }
}

#[test]
fn long_roads_and_real_circuits_keep_the_promise() {
    let circuits = common::CIRCUITS.into_iter().filter_map(common::circuit);
    let circuits = circuits.map(|points| Curve::catmull_rom(&points, true, 0.5).unwrap());
    for curve in circuits.chain([common::track(), common::road()]) {
        let oracle = Oracle::new(&curve);
        for tolerance in [1e-1, 1e-4, 1e-9] {
            let path = Path::bake(&curve, &BakeOptions::with_tolerance(tolerance)).unwrap();
            assert!(path.report().max_error <= tolerance);
            keeps_promise(&path, &oracle, &mut Random(1)).unwrap();
        }
    }
}

#[test]
fn default_tangents_and_curvatures_are_close_on_smooth_curves() {
    for_all(300, awkward::smooth, |curve, random| {
        let (path, oracle) = (common::bake(curve), Oracle::new(curve));
        let starts: Vec<_> = path.entries().map(|(_, distance)| distance).collect();
        for distance in probes(&path, 100, random) {
            let angle = path.tangent(distance).distance(oracle.at(distance).tangent());
            require!(angle <= 3e-4, "tangent is out by {angle:e}");

            // Curvature may jump between cells, so the difference stays inside one.
            let cell = starts.partition_point(|&start| start <= distance).min(starts.len() - 1);
            let step = 1e-3 * (starts[cell] - starts[cell - 1]);
            let middle = distance.clamp(starts[cell - 1] + 2.0 * step, starts[cell] - 2.0 * step);
            let turn = (path.tangent(middle + step) - path.tangent(middle - step)) / (2.0 * step);
            let exact = oracle.at(middle).curvature();
            let share = norm(turn - exact) / (norm(exact) + 1.0 / oracle.length);
            require!(share <= 0.01, "curvature is out by {share:.4}");
        }
        Ok(())
    });
}
