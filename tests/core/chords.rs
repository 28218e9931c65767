//! The classic table of equal steps of t.

use arcway::glam::DVec3;
use arcway::{BakeOptions, Curve, ErrorKind, Leg, Path, Trajectory};

use crate::awkward::{self, for_all, pick, require};
use crate::common;
use crate::oracle::{Oracle, norm};
use crate::promise::true_error;

fn classic(curve: &Curve, chords: u32, tolerance: Option<f64>) -> arcway::Result<Path> {
    Path::bake(curve, &BakeOptions { chords, tolerance, ..BakeOptions::default() })
}

#[test]
fn the_reported_error_is_true_and_close() {
    for_all(200, awkward::chain, |curve, random| {
        let chords = [1, 2, 3, 7, 16, 50, 300][pick(random, 7)];
        let (path, oracle) = (classic(curve, chords, None).unwrap(), Oracle::new(curve));
        let (error, reported) = (true_error(&path, &oracle, random), path.report().max_error);
        let error =
            error.max(if path.length() > 0.0 { oracle.length - path.length() } else { 0.0 });
        require!(error <= reported, "{chords} chords: {:.4} times the reported", error / reported);
        let noise = 1e-10 * oracle.length + 1e-15 * norm(curve.position(0.0));
        let loose =
            reported > 3.0 * error + noise && chords <= 16 && path.length() > 1e-9 * oracle.length;
        require!(!loose, "{chords} chords: reported is {:.2} times the error", reported / error);
        Ok(())
    });
}

#[test]
fn it_sums_chords_and_interpolates_t() {
    let curve = common::test_cubic();
    let (path, mut sum) = (classic(&curve, 10, None).unwrap(), 0.0);
    for (step, (t, distance)) in (0..10).zip(path.entries()) {
        assert!(t == f64::from(step) / 10.0 && (distance - sum).abs() < 1e-13);
        let chord = curve.position(t).distance(curve.position(t + 0.1));
        assert!((path.parameter(sum + 0.3 * chord) - (t + 0.03)).abs() < 1e-13);
        assert!(path.position(sum + 0.3 * chord).distance(curve.position(t + 0.03)) < 1e-13);
        sum += chord;
    }
    assert!((path.length() - sum).abs() < 1e-13);
}

#[test]
fn it_refuses_a_tolerance_it_misses_and_curves_that_are_not_cubic() {
    let cubic = common::test_cubic();
    assert!(classic(&cubic, 4000, Some(1e-5)).is_ok());
    assert_eq!(classic(&cubic, 10, Some(1e-5)).unwrap_err().kind(), ErrorKind::ToleranceUnmet);
    let (sine, leg) = (Trajectory::sine(1.0, 1.0, false, 0.0).unwrap(), Leg::default());
    let flight = Curve::from_trajectory(&sine, &Leg { offset: DVec3::Y, ..leg }).unwrap();
    assert_eq!(classic(&flight, 10, None).unwrap_err().kind(), ErrorKind::InvalidArgument);
}
