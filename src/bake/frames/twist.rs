//! Angles about the tangent, and how they blend from one knot to the next.

use crate::curve::{Curve, MAX_ROLL_STEP, Twist};
use crate::error::{Result, ensure};
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::held;
use crate::runtime::Blend;
use crate::runtime::channels::{bulge, bulge_slope, excess_between, smooth_excess};
use crate::runtime::table::Table;

/// A place in one segment: its own t, and the path's distance. Or the share of a stretch that has
/// been covered, by each of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub t: f64,
    pub distance: f64,
}

impl Place {
    /// The shares of the interval from `first` to `last`. Where they have no distance between them, t
    /// stands in for it.
    #[inline]
    pub fn shares(self, [first, last]: [Self; 2]) -> Self {
        let t = held((self.t - first.t) / (last.t - first.t), 0.0, 1.0);
        let length = last.distance - first.distance;
        let distance = if length == 0.0 { t } else { (self.distance - first.distance) / length };
        Self { t, distance: held(distance, 0.0, 1.0) }
    }

    /// The two ends of a segment.
    pub fn ends_of(table: &Table, index: usize) -> [Self; 2] {
        let distance = |knot: usize| table.starts()[table.first_cell(knot)];
        [Self { t: 0.0, distance: distance(index) }, Self { t: 1.0, distance: distance(index + 1) }]
    }
}

impl Twist {
    /// From zero, linear in distance.
    pub fn even(change: f64) -> Self {
        Self { change, ..Self::default() }
    }

    #[inline]
    pub fn at(&self, Place { t, distance }: Place) -> f64 {
        let even = self.change - self.by_parameter;
        self.start + self.by_parameter * t + even * distance + bulge(distance, self.excess)
    }

    /// The slope of the cubic, by the share of distance.
    fn slope(&self, share: f64) -> f64 {
        self.change - self.by_parameter + bulge_slope(share, self.excess)
    }

    /// The derivative by t at `place`, over a stretch with these `ends`. `speed` is that of distance.
    pub fn rate(&self, ends: [Place; 2], place: Place, speed: f64) -> f64 {
        let (width, length) = (ends[1].t - ends[0].t, ends[1].distance - ends[0].distance);
        let share_rate = if length > 0.0 { speed / length } else { 1.0 / width };
        self.by_parameter / width + self.slope(place.shares(ends).distance) * share_rate
    }

    /// The part between two shares, which may descend.
    pub fn between(&self, [from, to]: [Place; 2]) -> Self {
        Self {
            start: self.at(from),
            change: self.at(to) - self.at(from),
            by_parameter: self.by_parameter * (to.t - from.t),
            excess: excess_between(from.distance, to.distance, self.excess),
        }
    }

    /// With the cubic's slope at each end multiplied by its factor.
    pub fn with_scaled_slopes(self, factors: [f64; 2]) -> Self {
        let mean = self.change - self.by_parameter;
        Self { excess: [0, 1].map(|end| (mean + self.excess[end]) * factors[end] - mean), ..self }
    }

    /// About the most that it turns through.
    pub fn total_turn(&self) -> f64 {
        self.change.abs() + self.by_parameter.abs() + self.excess[0].abs() + self.excess[1].abs()
    }
}

impl Blend {
    /// A twist from zero for each of a chain of steps, given as its length and its change of angle.
    pub(super) fn twists(
        self,
        steps: &[[f64; 2]],
        closed: bool,
    ) -> Result<List<Twist>, OutOfMemory> {
        let mut twists = steps.iter().map(|&[_, change]| Twist::even(change)).collect_list()?;
        match self {
            Self::Even => {}
            Self::Parameter => twists.iter_mut().for_each(|one| one.by_parameter = one.change),
            Self::Smooth => {
                // As in a channel, a repeated key is no jump, and must not flatten the slope there.
                let kept = (0..steps.len()).filter(|&at| steps[at] != [0.0; 2]).collect_list()?;
                let step = |place: usize| {
                    let place =
                        if closed { place % kept.len() } else { place.wrapping_sub(kept.len()) };
                    kept.get(place).map(|&index| steps[index])
                };
                for (place, &index) in (kept.len()..).zip(&kept) {
                    let excess = smooth_excess(step(place - 1), steps[index], step(place + 1));
                    twists[index].excess = excess.map(|excess| excess * steps[index][1]);
                }
            }
        }
        Ok(twists)
    }
}

/// The roll over each segment, or none if the curve has no rolls.
pub(crate) fn segment_rolls(curve: &Curve, blend: Blend, table: &Table) -> Result<List<Twist>> {
    let rolls = curve.rolls();
    if rolls.is_empty() || !curve.inherited().rolls.is_empty() {
        return Ok(List::from_slice(curve.inherited().rolls)?);
    }
    let step = |knot: usize| -> Result<[f64; 2]> {
        let [start, end] = Place::ends_of(table, knot).map(|end| end.distance);
        let change = rolls[(knot + 1) % rolls.len()] - rolls[knot];
        ensure!(
            change.abs() <= MAX_ROLL_STEP || start == end,
            LimitExceeded,
            "rolls[{knot}] is {change:e} radians from the next, past the limit of {MAX_ROLL_STEP}"
        );
        Ok([end - start, change])
    };
    let steps = (0..curve.segment_count()).map(step).try_collect_list()?;
    let mut twists = blend.twists(&steps, curve.is_closed())?;
    twists.iter_mut().zip(rolls).for_each(|(twist, &roll)| twist.start = roll);
    Ok(twists)
}
