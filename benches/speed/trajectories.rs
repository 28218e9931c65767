//! Trajectories beside the loop that a C programmer would write, with the C library's `sin`.

use std::f64::consts::PI;
use std::hint::black_box;

use arcway::glam::{DVec3, Vec3};
use arcway::{Leg, Trajectory};

use crate::common::Random;
use crate::timing::{PASS, race};

pub fn run() {
    let (waves, amplitude, arch) = black_box((3.0, 1.5, 2.0));
    let sine = |enveloped, arch| Trajectory::sine(waves, amplitude, enveloped, arch).unwrap();
    compare("sine", Some(3.0), &sine(false, 0.0), |t| amplitude * (2.0 * PI * waves * t).sin());
    compare("sine with envelope and arch", Some(3.0), &sine(true, arch), |t| {
        (amplitude * (2.0 * PI * waves * t).sin() + arch) * (PI * t).sin()
    });

    let terms = black_box(vec![-2.0, 1.0, -3.0, 4.0]);
    let polynomial = Trajectory::polynomial(&terms[1..]).unwrap();
    compare("polynomial", None, &polynomial, |t| {
        terms.iter().rev().fold(0.0, |sum, term| (sum + term) * t)
    });

    let spline = Trajectory::random_spline(1, 8, amplitude).unwrap();
    let offsets = spline.parameters();
    let knots = [&[-offsets[0], 0.0], offsets, &[0.0, -offsets[7]]].concat();
    compare("spline", None, &spline, |t| {
        let x = t * (knots.len() - 3) as f64;
        let (k, x) = (&knots[x as usize..][..4], x - x as u32 as f64);
        let (square, cube) =
            (2.0 * k[0] - 5.0 * k[1] + 4.0 * k[2] - k[3], 3.0 * (k[1] - k[2]) + k[3] - k[0]);
        k[1] + 0.5 * x * (k[2] - k[0] + x * (square + x * cube))
    });
}

fn compare(name: &str, target: Option<f64>, trajectory: &Trajectory, plain: impl Fn(f64) -> f64) {
    let mut random = Random(3);
    let legs: Vec<Leg> = (0..PASS)
        .map(|_| Leg { from: random.point(50.0), to: random.point(50.0), offset: DVec3::Y })
        .collect();
    let times: Vec<f64> = (0..PASS).map(|_| random.between(0.0, 1.0)).collect();
    let (mut ours, mut theirs) = (vec![Vec3::ZERO; PASS], vec![Vec3::ZERO; PASS]);
    let mut plain_loop = || {
        for ((leg, &t), out) in legs.iter().zip(&times).zip(black_box(&mut theirs)) {
            *out = (leg.from + (leg.to - leg.from) * t + leg.offset * plain(t)).as_vec3();
        }
    };
    let batch = || trajectory.positions(&legs, &times, DVec3::ZERO, black_box(&mut ours));
    race(&format!("{name}, in a batch"), target, PASS, batch, &mut plain_loop);
    let each = || {
        for ((leg, &t), out) in legs.iter().zip(&times).zip(black_box(&mut ours)) {
            *out = trajectory.position(leg, t).as_vec3();
        }
    };
    race(&format!("{name}, one at a time"), None, PASS, each, &mut plain_loop);
    assert!(ours.iter().zip(&theirs).all(|(ours, theirs)| ours.distance(*theirs) < 1e-4), "{name}");
}
