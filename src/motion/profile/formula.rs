//! The time at a distance on an easing, by its formula: solving a cubic piece is slow.

use super::Easing;
use crate::numeric::{greater, lesser};

/// How an easing sets off from rest: a share of the distance by u, a share of the time.
#[derive(Clone, Copy, Debug)]
enum Start {
    /// 1 - cos(πu/2).
    Sine,
    /// u³.
    Cubic,
    /// (3u² - u³)/2.
    Smoothstep,
}

/// A [`Start`] up to the turn, and after that the same played backwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Formula {
    start: Start,
    /// The share of the time, and of the distance, that is before the turn.
    turn: f64,
    length: f64,
    duration: f64,
    /// The share of the whole that one start takes, and one over its length.
    part: f64,
    per_part_length: f64,
}

impl Formula {
    /// None for an easing whose pieces are parabolas, which are quick both ways.
    pub fn new(easing: Easing, length: f64, duration: f64) -> Option<Self> {
        let (start, turn) = match easing {
            Easing::CubicIn => (Start::Cubic, 1.0),
            Easing::CubicOut => (Start::Cubic, 0.0),
            Easing::CubicInOut => (Start::Cubic, 0.5),
            Easing::SineIn => (Start::Sine, 1.0),
            Easing::SineOut => (Start::Sine, 0.0),
            Easing::SineInOut => (Start::Sine, 0.5),
            Easing::Smoothstep => (Start::Smoothstep, 0.5),
            _ => return None,
        };
        let part = greater(turn, 1.0 - turn);
        let per_part_length = 1.0 / (part * length);
        Some(Self { start, turn, length, duration, part, per_part_length })
    }

    /// The time at a distance that is between the ends.
    #[inline(always)]
    pub fn time(&self, distance: f64) -> Option<f64> {
        if !(distance > 0.0 && distance < self.length) {
            return None;
        }
        // Arithmetic picks the half, as a branch would be a guess.
        let is_late = f64::from(distance > self.turn * self.length);
        let share = lesser((distance - is_late * self.length).abs() * self.per_part_length, 1.0);
        let u = match self.start {
            Start::Sine => share.sqrt() * polynomial(&SINE, share),
            Start::Cubic => cube_root(share),
            Start::Smoothstep => {
                share.sqrt() * polynomial(&SMOOTH_ODD, share)
                    + share * polynomial(&SMOOTH_EVEN, share)
            }
        };
        Some((is_late - lesser(u, 1.0) * self.part).abs() * self.duration)
    }
}

/// u over the root of the share, by the share, to 1e-14. It interpolates at Chebyshev's points.
#[rustfmt::skip]
const SINE: [f64; 16] = [
    0.9003163161571061, 0.07502635968008958, 0.01688093087837945, 0.005024088794951473,
    0.0017095389606892376, 0.0006299829216904018, 0.00024005013461112577, 0.00011849662219128557,
    -2.9881059346041767e-5, 0.00019167426409029734, -0.00030257531835254167, 0.0003964636135246462,
    -0.0003477046356329724, 0.00020779333278498835, -7.422796679673199e-5, 1.2693620019731942e-5,
];

/// The same for the parts of u that are odd and even in that root, to 2e-11.
#[rustfmt::skip]
const SMOOTH_ODD: [f64; 12] = [
    0.816496580927726, 0.037800767832418765, 0.008085148331812696, 0.0023638972685607117,
    0.0007928312593431861, 0.00031679162790036785, 2.1189478149613175e-5, 0.0002579270820719146,
    -0.00029789641477128033, 0.0003031390484812145, -0.0001562509333328964, 4.1278276078325044e-5,
];
#[rustfmt::skip]
const SMOOTH_EVEN: [f64; 12] = [
    0.1111111111111111, 0.01646090548284786, 0.00426763141140165, 0.0013550618308087725,
    0.00047557491766683676, 0.0001972692058200578, 9.280398487841202e-6, 0.0001726472793023189,
    -0.0002016965433012954, 0.0002044923058808529, -0.00010549198323268731, 2.7810798768036323e-5,
];

/// As four short chains, which run side by side.
#[inline(always)]
fn polynomial(terms: &[f64], x: f64) -> f64 {
    let (square, rows) = (x * x, terms.as_chunks::<4>().0.iter().rev().copied());
    let step = |sums: [f64; 4], row: [f64; 4]| {
        std::array::from_fn(|chain| sums[chain] * (square * square) + row[chain])
    };
    let [a, b, c, d] = rows.reduce(step).unwrap_or_default();
    (a + c * square) + (b + d * square) * x
}

/// To 1e-14. A third of the exponent is within 4%, and each of
/// Halley's steps cubes that.
#[inline(always)]
fn cube_root(value: f64) -> f64 {
    let value = greater(value, 1e-300);
    let closer = |root: f64| {
        let cube = root * root * root;
        root * ((cube + 2.0 * value) / (2.0 * cube + value))
    };
    closer(closer(f64::from_bits(value.to_bits() / 3 + (715_094_163 << 32))))
}
