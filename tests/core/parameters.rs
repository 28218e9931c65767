//! Between distance and t.

use arcway::{BakeOptions, Curve, CurveKind, Path};

use crate::awkward::{self, for_all, magnitude, pick, probes, require};
use crate::common;
use crate::oracle::{Oracle, norm};

#[test]
fn t_never_decreases_even_between_neighbouring_doubles() {
    for_all(300, awkward::any, |curve, random| {
        let usual = common::bake(curve);
        let loose = usual.report().max_error * magnitude(random, 0.0, 7.0) + f64::MIN_POSITIVE;
        let options = match pick(random, 4) {
            0 if curve.kind() == CurveKind::Bezier => {
                BakeOptions { chords: 9, ..Default::default() }
            }
            _ => BakeOptions::with_tolerance(2.0 * loose),
        };
        for path in [usual, Path::bake(curve, &options).map_err(|error| error.to_string())?] {
            let mut distances = probes(&path, 20, random);
            for distance in distances.clone() {
                let stride = distance * magnitude(random, -16.0, -12.0);
                distances.extend([distance.next_down(), distance.next_up()]);
                distances.extend((1..6).map(|step| distance + stride * f64::from(step)));
            }
            distances.retain(|distance| (0.0..=path.length()).contains(distance));
            distances.sort_by(f64::total_cmp);
            let mut before = 0.0;
            for distance in distances {
                let t = path.parameter(distance);
                require!(t >= before, "t falls by {:e} to {t} at {distance:e}", before - t);
                before = t;
            }
            let last = if path.length() > 0.0 { curve.segment_count() as f64 } else { 0.0 };
            require!(before == last, "t ends at {before}");
        }
        Ok(())
    });
}

#[test]
fn t_and_distance_are_exact_whatever_the_tolerance() {
    for_all(300, awkward::any, |curve, random| {
        let oracle = Oracle::new(curve);
        let loose =
            oracle.length * magnitude(random, -6.0, 0.0) + 1e-14 * norm(curve.position(0.0));
        let path = Path::bake(curve, &BakeOptions::with_tolerance(loose + f64::MIN_POSITIVE))
            .map_err(|error| error.to_string())?;
        for distance in probes(&path, 20, random) {
            let t = path.parameter(distance);
            let exact = oracle.distance(t);
            let miss = (exact - distance).abs().max((exact - path.distance(t)).abs());
            require!(
                miss <= 1e-8 * oracle.length,
                "out by {:.1e} at t = {t}",
                miss / oracle.length
            );
        }
        Ok(())
    });
}

#[test]
fn t_is_exact_where_velocity_and_acceleration_both_nearly_vanish() {
    let points = common::points(&[
        [0.0, 0.0, 0.0],
        [0.04467871878705354, 0.05508831857524315, 0.042672355364495033],
        [-0.07931847173160413, -0.0977987139800923, -0.07575655937744669],
        [0.26481188225878627, 0.32650984021970086, 0.25292011613730886],
        [0.2648118827729776, 0.3265098404769841, 0.2529201158076468],
        [0.2648118689497503, 0.3265098335603282, 0.2529201246700953],
        [-0.48223110897596544, -0.0472841497818276, 0.7318697753720025],
        [-0.4822311089759659, -0.047284149781826976, 0.7318697753720024],
    ]);
    let curve = Curve::new(CurveKind::BSpline, &points, false, 0.0).unwrap();
    let largest = common::bake(&curve).report().max_error;
    for power in 0..7 {
        let options = BakeOptions::with_tolerance(largest * 10f64.powi(power) * 2.0);
        let path = Path::bake(&curve, &options).unwrap();
        for step in 1..2000 {
            let distance = path.distance(3.0 + 1e-6 * f64::from(step));
            let miss = path.distance(path.parameter(distance)) - distance;
            assert!(miss.abs() < 1e-13, "{miss:e} at step {step}");
        }
    }
}
