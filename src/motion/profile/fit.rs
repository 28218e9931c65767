//! Straight spans under a limit that varies, fitted only where the run can touch it.
//!
//! A limit is sampled as a load: a number that the squared speed, multiplied by it, must keep under
//! one. Unlike the speed that it allows, a load stays tame where a bend straightens out.

use fearless_simd::{Simd, f64x8, prelude::*};

use super::ceiling::{Ceiling, DISTANCE_ROUNDING, LOSS, Span};
use super::fastest::Rates;
use crate::numeric::simd::dispatch;
use crate::numeric::{greater, lesser};

/// How many equally spaced samples are taken of a stretch, its ends included.
pub(super) const SAMPLES: usize = 8;
const GAPS: usize = SAMPLES - 1;
/// Where each sample stands in its stretch.
const SHARES: Samples =
    [0.0, 1.0 / 7.0, 2.0 / 7.0, 3.0 / 7.0, 4.0 / 7.0, 5.0 / 7.0, 6.0 / 7.0, 1.0];
/// A stretch is not divided once it is this small a share of the one that it came from.
const FINEST: f64 = 4e-9;
/// A product with a load is surely under one, whichever way it was rounded, if it is under this.
pub(super) const CLEAR: f64 = 1.0 - 1e-9;

/// A number for each sample, or for the gap after it.
pub(super) type Samples = [f64; SAMPLES];

/// The places of a stretch's samples. They never descend, and the ends are exact.
#[inline(always)]
pub(super) fn spread([from, to]: [f64; 2]) -> Samples {
    let mut places = SHARES.map(|share| lesser(from + share * (to - from), to));
    places[GAPS] = to;
    places
}

/// A smooth limit on the speed.
pub(super) trait Limit {
    /// The loads at `places`, each within 1e±300, unless they say nothing of what lies between.
    fn loads(&self, places: &Samples) -> Option<Samples>;
    /// Adds a stretch that is too short to divide.
    fn add_least(&self, stretch: &Stretch, ceiling: &mut Ceiling);
}

/// Part of a limit.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// Its ends as the limit counts them, and as distances.
    pub places: [f64; 2],
    pub distances: [f64; 2],
    /// Squared speeds that the run cannot pass at its ends.
    pub reach: [f64; 2],
}

impl Stretch {
    /// Whether the rounding of a distance can change a load across it by more than the millionth
    /// that is kept in hand.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        let [from, to] = self.distances;
        to - from < 1e7 * DISTANCE_ROUNDING * to
    }
}

pub(super) struct Fitter {
    pub ceiling: Ceiling,
    pub rates: Rates,
}

impl Fitter {
    /// Adds `stretch`, which has these `loads` and is a `share` of the whole limit.
    pub fn fit(
        &mut self,
        limit: &dyn Limit,
        stretch: &Stretch,
        loads: Option<&Samples>,
        share: f64,
    ) {
        if share < FINEST || loads.is_some() && stretch.is_narrow() {
            return limit.add_least(stretch, &mut self.ceiling);
        }
        let mut gaps = Gaps::unknown();
        match loads {
            Some(loads) => gaps.judge(loads, stretch, &self.rates, self.ceiling.top),
            None => gaps.reach_from_ends(stretch, &self.rates),
        }
        let distances = spread(stretch.distances);
        let mut todo = gaps.followed | gaps.coarse | gaps.touched;
        while todo != 0 {
            let first = todo.trailing_zeros() as usize;
            let run = |mask: u32| first + (mask >> first).trailing_ones() as usize;
            let mut last = first + 1;
            if gaps.followed >> first & 1 != 0 {
                last = run(gaps.followed);
                self.follow(&distances[first..=last], &gaps.squares[first..=last]);
            } else if gaps.coarse >> first & 1 != 0 {
                // Neighbours share one set of samples, if that is likely to be enough.
                let mut excess = gaps.excess[first];
                while last < run(gaps.coarse) {
                    excess = greater(excess, gaps.excess[last]);
                    let wider = (last + 1 - first) as f64;
                    if excess * wider * wider > 45.0 {
                        break;
                    }
                    last += 1;
                }
                let ends = |all: &Samples| [all[first], all[last]];
                let places = ends(&spread(stretch.places));
                let part =
                    Stretch { places, distances: ends(&distances), reach: ends(&gaps.reach) };
                let loads = limit.loads(&spread(places));
                self.fit(limit, &part, loads.as_ref(), share * SHARES[last - first]);
            } else {
                self.ceiling.add(Span::flat([distances[first]; 2], gaps.squares[first]));
            }
            todo &= u32::MAX << last;
        }
    }

    /// Joins the nodes, with one span if they are nearly in line.
    #[inline(always)]
    fn follow(&mut self, distances: &[f64], squares: &[f64]) {
        let gaps = squares.len() - 1;
        let (first, last) = (squares[0], squares[gaps]);
        if gaps == GAPS {
            let (mut above, mut below) = (0.0, 0.0);
            for (share, square) in SHARES.iter().zip(squares) {
                let miss = first + (last - first) * share - square;
                (above, below) = (greater(above, miss), lesser(below, miss));
            }
            if above - below <= 0.75 * LOSS * lesser(first, last) {
                let ends = [distances[0], distances[gaps]];
                return self.ceiling.add_fitted(&ends, &[first - above, last - above]);
            }
        }
        self.ceiling.add_fitted(distances, squares);
    }
}

/// What to do in each gap between a stretch's samples. A gap in neither mask is free: the run stays
/// under the limit there, if it does so at the samples.
#[repr(align(64))]
struct Gaps {
    /// A squared speed that the run cannot pass at each sample.
    reach: Samples,
    /// What each sample allows, less the margin that the gaps beside it need if they are followed.
    squares: Samples,
    /// How many times too much a straight span would give away.
    excess: Samples,
    /// A bit for each gap where a straight span is close enough.
    followed: u32,
    /// A bit for each gap that needs more samples.
    coarse: u32,
    /// A bit for each sample that the run may touch, though the gaps beside it are free.
    touched: u32,
}

impl Gaps {
    const ALL: u32 = (1 << GAPS) - 1;

    fn unknown() -> Self {
        let any = [f64::INFINITY; SAMPLES];
        Self { reach: any, squares: any, excess: any, followed: 0, coarse: Self::ALL, touched: 0 }
    }

    /// Near a stop the loads may be rounding, which no division would fit. But the run is too slow
    /// there to touch them.
    #[cold]
    fn reach_from_ends(&mut self, stretch: &Stretch, rates: &Rates) {
        let width = stretch.distances[1] - stretch.distances[0];
        for (reach, share) in self.reach.iter_mut().zip(SHARES) {
            *reach = rates.reach(stretch.reach, width * share, width * (1.0 - share));
        }
    }

    #[inline(never)]
    fn judge(&mut self, loads: &Samples, stretch: &Stretch, rates: &Rates, top: f64) {
        dispatch!(simd => self.judge_lanes(f64x8::simd_from(simd, *loads), stretch, rates, top));
    }

    #[inline(always)]
    fn judge_lanes<S: Simd>(&mut self, load: f64x8<S>, stretch: &Stretch, rates: &Rates, top: f64) {
        let splat = |value: f64| f64x8::splat(load.simd, value);
        let next = |lanes: f64x8<S>| lanes.rotate_elements_left::<1>();
        let square = splat(1.0) / load;
        let (next_load, next_square) = (next(load), next(square));

        // At x of the way across a gap, the load is at most `bulge` x (1 - x) above its chord.
        let step = next_load - load;
        let (bulge, doubt, roughness) = bulges(step);
        // Samples that are far from a cubic may hide a sharper turn than their differences show.
        let is_smooth = (doubt * least(square, next_square)).simd_lt(splat(0.01));

        // The fastest that the run can be, from each end and each sample.
        let width = stretch.distances[1] - stretch.distances[0];
        let (rise, fall) = (rates.rise * width * SHARES[1], rates.fall * width * SHARES[1]);
        let mut ends = [top; SAMPLES];
        [ends[0], ends[GAPS]] = [lesser(stretch.reach[0], top), lesser(stretch.reach[1], top)];
        let shares = f64x8::simd_from(load.simd, SHARES);
        let braked = splat(rates.braked(stretch.distances[0])) - shares * (rates.fall * width);
        let own = least(most(square, braked), ends.simd_into(load.simd));
        let rising = least(own, own.shift_elements_right::<1>(top) + rise);
        let falling = least(own, own.shift_elements_left::<1>(top) + fall);
        let rising = least(rising, rising.shift_elements_right::<2>(top) + 2.0 * rise);
        let falling = least(falling, falling.shift_elements_left::<2>(top) + 2.0 * fall);
        let rising = least(rising, rising.shift_elements_right::<4>(top) + 4.0 * rise);
        let falling = least(falling, falling.shift_elements_left::<4>(top) + 4.0 * fall);
        let reach = least(rising, falling);
        let next_reach = next(reach);

        // A line times the load is under a parabola, and that is under its Bezier points.
        let is_clear = |from: f64x8<S>, to: f64x8<S>| {
            let middle = from * next_load + to * load + most(bulge * from, bulge * to);
            middle.simd_lt(splat(2.0 * CLEAR))
        };
        let is_under = |square: f64x8<S>, load: f64x8<S>| (square * load).simd_lt(splat(CLEAR));
        let (risen, fallen) = (reach + rise, next_reach + fall);
        let summit =
            least(risen * rates.rising_share + next_reach * rates.falling_share, splat(top));
        let peak = most(load, next_load)
            + is_smooth.select(most(bulge, splat(0.0)) * 0.25, splat(roughness));
        // After a fast start, the run may still be over the limit at the samples.
        let is_bounded = is_smooth & reach.simd_le(square) & next_reach.simd_le(next_square);
        let free = is_under(summit, peak)
            | is_bounded & is_under(risen, next_load) & is_clear(reach, risen)
            | is_bounded & is_under(fallen, load) & is_clear(fallen, next_reach);

        // Midway, the chord of the squares is over the limit by at most this share. A span that
        // has to be lowered is still close in its middle, so it may miss by more.
        let sag =
            (step * square) * (step * next_square) + most(bulge * square, bulge * next_square);
        let sag = sag * 0.25;
        let excess = (most(sag * 0.35, sag * -0.8) + doubt * square * 0.25) * (1.0 / LOSS);
        let last_lane = shares.simd_eq(splat(1.0));
        let followed = excess.simd_le(splat(1.0)) & !(free | last_lane);
        let margin = followed.select(most(sag, splat(0.0)), splat(0.0));
        let margin = most(margin, margin.rotate_elements_right::<1>());

        let bound = !(free.to_bitmask() as u32) & Self::ALL;
        self.followed = followed.to_bitmask() as u32;
        self.coarse = bound & !self.followed;
        self.touched = (!is_under(reach, load)).to_bitmask() as u32 & !(bound | bound << 1);
        self.reach = reach.into();
        self.squares = (square - square * margin).into();
        self.excess = least(excess, splat(f64::INFINITY)).into();
    }
}

/// From the `step` of the load across each gap, a bound on minus half its second derivative there,
/// how much of that bound is doubt, and the [`roughness`].
#[inline(always)]
fn bulges<S: Simd>(step: f64x8<S>) -> (f64x8<S>, f64, f64) {
    let second: Samples = (step.rotate_elements_right::<1>() - step).into();
    let [_, a, b, c, d, e, f, _] = second;
    // A cubic's would be on a line, so the fourth differences say how far off that is. The largest
    // covers any quintic, which is the degree of a cell's second derivative.
    let fourth = |before: f64, here: f64, after: f64| ((before - here) + (after - here)).abs();
    let doubt = 0.5
        * greater(
            greater(fourth(a, b, c), fourth(b, c, d)),
            greater(fourth(c, d, e), fourth(d, e, f)),
        );
    let here = f64x8::simd_from(step.simd, [2.0 * a - b, a, b, c, d, e, f, 2.0 * f - e]);
    let next = here.rotate_elements_left::<1>();
    ((here + next + most(here, next)) * (1.0 / 6.0) + doubt, doubt, roughness(&[a, b, c, d, e, f]))
}

/// How far any load may rise above its chord in a gap, from its `second` differences. A parabola
/// does by an eighth of its own. Four times the largest covers any quintic.
#[inline(always)]
pub(super) fn roughness(second: &[f64; SAMPLES - 2]) -> f64 {
    let larger = |i: usize| greater(second[i].abs(), second[i + 3].abs());
    0.5 * greater(greater(larger(0), larger(1)), larger(2))
}

/// [`lesser`] in each lane.
#[inline(always)]
fn least<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_lt(b).select(a, b)
}

/// [`greater`] in each lane.
#[inline(always)]
fn most<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}
