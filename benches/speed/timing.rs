//! Measuring two things in turns, and printing how they compare.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::common::Random;

/// How many queries one timed pass makes.
pub const PASS: usize = 4096;

/// Random distances. Each pass takes the next [`PASS`] of them, so that neither the branch
/// predictor nor the cache can learn the order.
pub struct Distances {
    all: Vec<f64>,
    next: usize,
}

impl Distances {
    pub fn new(length: f64) -> Self {
        let mut random = Random(7);
        Self { all: (0..32 * PASS).map(|_| random.between(0.0, length)).collect(), next: 0 }
    }

    pub fn pass(&mut self) -> &[f64] {
        self.next = (self.next + PASS) % self.all.len();
        black_box(&self.all[self.next..][..PASS])
    }
}

/// The least time of a call to `work` within `budget`, in nanoseconds. Other programs can only
/// add to a time, so the least is the steadiest.
fn least<T>(budget: Duration, work: &mut impl FnMut() -> T) -> f64 {
    let (begun, mut least) = (Instant::now(), f64::INFINITY);
    while least.is_infinite() || begun.elapsed() < budget {
        let start = Instant::now();
        black_box(work());
        least = least.min(start.elapsed().as_nanos() as f64);
    }
    least
}

/// Nanoseconds for each of the `items` that one call to `work` handles.
pub fn time<T>(items: usize, mut work: impl FnMut() -> T) -> f64 {
    (0..3).map(|_| least(Duration::from_millis(30), &mut work)).fold(f64::INFINITY, f64::min)
        / items as f64
}

/// Times both in turns, each call handling `items`, and prints the row.
pub fn race<A, B>(
    label: &str,
    target: Option<f64>,
    items: usize,
    mut ours: impl FnMut() -> A,
    mut peer: impl FnMut() -> B,
) {
    let (turn, mut best) = (Duration::from_millis(20), [f64::INFINITY; 2]);
    for _ in 0..5 {
        best = [best[0].min(least(turn, &mut ours)), best[1].min(least(turn, &mut peer))];
    }
    row(label, target, "ns", best[0] / items as f64, best[1] / items as f64);
}

pub fn heading(name: &str) {
    println!("\n{name:<66}{:>15}{:>15}{:>9}{:>8}", "arcway", "peer", "ratio", "target");
}

/// Prints two costs and how many times better arcway's is.
pub fn row(label: &str, target: Option<f64>, unit: &str, ours: f64, peer: f64) {
    let ratio = peer / ours;
    let verdict = target.map_or(String::new(), |target| {
        format!("{target:>8.2}{}", if ratio < target { "  MISSED" } else { "" })
    });
    println!("  {label:<64}{ours:>12.2} {unit:<2}{peer:>12.2} {unit:<2}{ratio:>9.2}{verdict}");
}
