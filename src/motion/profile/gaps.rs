//! What a constraint's samples show about the gaps between them.
//!
//! In a gap, the error of linear interpolation bounds the coefficient c by a parabola, whose second
//! derivative is estimated from finite differences. The eight samples are the lanes of one vector.

use fearless_simd::{Simd, f64x8, prelude::*};

use super::constraint::{GAPS, Interval, SAMPLES, SHARES, SURELY_MET, Samples, rise_above_chord};
use super::limit_curve::SPAN_TOLERANCE;
use super::reachability::Reachability;
use crate::numeric::simd::dispatch;
use crate::numeric::{greater, lesser};

/// What to do in each gap between an interval's samples. In a gap that is neither followed nor
/// coarse, the constraint is inactive: the run meets it there, if it does so at the samples.
#[repr(align(64))]
pub(super) struct Gaps {
    /// A squared speed that the run cannot pass at each sample.
    pub reachable: Samples,
    /// What each sample allows, less the margin that the gaps beside it need if they are followed.
    pub squared_speeds: Samples,
    /// The error of a straight span, as a multiple of [`SPAN_TOLERANCE`].
    pub error_ratio: Samples,
    /// A bit for each gap where a straight span is close enough.
    pub followed: u32,
    /// A bit for each gap that needs more samples.
    pub coarse: u32,
    /// A bit for each sample that the run may touch, though the gaps beside it are inactive.
    pub touched: u32,
}

impl Gaps {
    const ALL: u32 = (1 << GAPS) - 1;

    /// Nothing is known yet, so every gap is coarse.
    pub const UNKNOWN: Self = {
        let any = [f64::INFINITY; SAMPLES];
        Self {
            reachable: any,
            squared_speeds: any,
            error_ratio: any,
            followed: 0,
            coarse: Self::ALL,
            touched: 0,
        }
    };

    /// Learns from an interval's `coefficients`, if it has any. `top` is the top speed, squared.
    #[inline(never)]
    pub fn classify(
        &mut self,
        coefficients: Option<&Samples>,
        interval: &Interval,
        reachability: &Reachability,
        top: f64,
    ) {
        match coefficients {
            Some(&c) => dispatch!(simd => {
                self.classify_lanes(f64x8::simd_from(simd, c), interval, reachability, top);
            }),
            None => self.bound_from_ends(interval, reachability),
        }
    }

    /// Near a stop c may be mostly rounding error, which no division would fit. These bounds show
    /// that the run is too slow there to be limited by it.
    #[cold]
    fn bound_from_ends(&mut self, interval: &Interval, reachability: &Reachability) {
        let width = interval.distances[1] - interval.distances[0];
        for (reachable, share) in self.reachable.iter_mut().zip(SHARES) {
            *reachable =
                reachability.highest_at(interval.reachable, width * share, width * (1.0 - share));
        }
    }

    #[inline(always)]
    fn classify_lanes<S: Simd>(
        &mut self,
        c: f64x8<S>,
        interval: &Interval,
        reachability: &Reachability,
        top: f64,
    ) {
        let splat = |value: f64| f64x8::splat(c.simd, value);
        let next = |lanes: f64x8<S>| lanes.rotate_elements_left::<1>();
        // The squared speed that each sample allows.
        let limit = splat(1.0) / c;
        let (next_c, next_limit) = (next(c), next(limit));

        // At x of the way across a gap, c is at most `concavity` x (1 - x) above its chord.
        let step = next_c - c;
        let (concavity, uncertainty, rough_rise) = concavities(step);
        // Samples that are far from a cubic may hide a sharper turn than their differences show.
        let is_smooth = (uncertainty * lane_min(limit, next_limit)).simd_lt(splat(0.01));

        // The fastest that the run can be, from each end and each sample. These are the forward
        // and backward passes, as a parallel prefix scan (Hillis and Steele, 1986).
        let width = interval.distances[1] - interval.distances[0];
        let (rise, fall) =
            (reachability.rise * width * SHARES[1], reachability.fall * width * SHARES[1]);
        let mut ends = [top; SAMPLES];
        [ends[0], ends[GAPS]] =
            [lesser(interval.reachable[0], top), lesser(interval.reachable[1], top)];
        let shares = f64x8::simd_from(c.simd, SHARES);
        let braked = splat(reachability.after_braking(interval.distances[0]))
            - shares * (reachability.fall * width);
        let own = lane_min(lane_max(limit, braked), ends.simd_into(c.simd));
        let rising = lane_min(own, own.shift_elements_right::<1>(top) + rise);
        let falling = lane_min(own, own.shift_elements_left::<1>(top) + fall);
        let rising = lane_min(rising, rising.shift_elements_right::<2>(top) + 2.0 * rise);
        let falling = lane_min(falling, falling.shift_elements_left::<2>(top) + 2.0 * fall);
        let rising = lane_min(rising, rising.shift_elements_right::<4>(top) + 4.0 * rise);
        let falling = lane_min(falling, falling.shift_elements_left::<4>(top) + 4.0 * fall);
        let reachable = lane_min(rising, falling);
        let next_reachable = next(reachable);

        // A line times c is under a parabola, which is under its Bezier points (the convex hull).
        let is_met_between = |from: f64x8<S>, to: f64x8<S>| {
            let middle = from * next_c + to * c + lane_max(concavity * from, concavity * to);
            middle.simd_lt(splat(2.0 * SURELY_MET))
        };
        let is_met =
            |squared_speed: f64x8<S>, c: f64x8<S>| (squared_speed * c).simd_lt(splat(SURELY_MET));
        let (risen, fallen) = (reachable + rise, next_reachable + fall);
        let highest = lane_min(
            risen * reachability.rising_share + next_reachable * reachability.falling_share,
            splat(top),
        );
        let peak_c = lane_max(c, next_c)
            + is_smooth.select(lane_max(concavity, splat(0.0)) * 0.25, splat(rough_rise));
        // After a fast start, the run may still be over the limit at the samples.
        let is_bounded = is_smooth & reachable.simd_le(limit) & next_reachable.simd_le(next_limit);
        let inactive = is_met(highest, peak_c)
            | is_bounded & is_met(risen, next_c) & is_met_between(reachable, risen)
            | is_bounded & is_met(fallen, c) & is_met_between(fallen, next_reachable);

        // Midway, the chord of the limits is over the limit by at most this share. A span that
        // has to be lowered is still close in its middle, so it may miss by more.
        let chord_error = (step * limit) * (step * next_limit)
            + lane_max(concavity * limit, concavity * next_limit);
        let chord_error = chord_error * 0.25;
        let error_ratio = (lane_max(chord_error * 0.35, chord_error * -0.8)
            + uncertainty * limit * 0.25)
            * (1.0 / SPAN_TOLERANCE);
        let last_lane = shares.simd_eq(splat(1.0));
        let followed = error_ratio.simd_le(splat(1.0)) & !(inactive | last_lane);
        let margin = followed.select(lane_max(chord_error, splat(0.0)), splat(0.0));
        let margin = lane_max(margin, margin.rotate_elements_right::<1>());

        let active = !(inactive.to_bitmask() as u32) & Self::ALL;
        self.followed = followed.to_bitmask() as u32;
        self.coarse = active & !self.followed;
        self.touched = (!is_met(reachable, c)).to_bitmask() as u32 & !(active | active << 1);
        self.reachable = reachable.into();
        self.squared_speeds = (limit - limit * margin).into();
        self.error_ratio = lane_min(error_ratio, splat(f64::INFINITY)).into();
    }
}

/// From the `step` of c across each gap, a bound on minus half its second derivative there,
/// how much of that bound is uncertainty, and the [`rise_above_chord`].
#[inline(always)]
fn concavities<S: Simd>(step: f64x8<S>) -> (f64x8<S>, f64, f64) {
    let second: Samples = (step.rotate_elements_right::<1>() - step).into();
    let [_, a, b, c, d, e, f, _] = second;
    // A cubic's would be on a line, so the fourth differences say how far off that is. The largest
    // covers any quintic, which is the degree of a cell's second derivative.
    let fourth = |before: f64, here: f64, after: f64| ((before - here) + (after - here)).abs();
    let uncertainty = 0.5
        * greater(
            greater(fourth(a, b, c), fourth(b, c, d)),
            greater(fourth(c, d, e), fourth(d, e, f)),
        );
    let here = f64x8::simd_from(step.simd, [2.0 * a - b, a, b, c, d, e, f, 2.0 * f - e]);
    let next = here.rotate_elements_left::<1>();
    let concavity = (here + next + lane_max(here, next)) * (1.0 / 6.0) + uncertainty;
    (concavity, uncertainty, rise_above_chord(&[a, b, c, d, e, f]))
}

/// [`lesser`] in each lane.
#[inline(always)]
fn lane_min<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_lt(b).select(a, b)
}

/// [`greater`] in each lane.
#[inline(always)]
fn lane_max<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}
