//! Between distance and t.

use arcway::{BakeOptions, CurveKind, Path};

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
