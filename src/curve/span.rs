//! A smooth stretch of one segment, and its direction.

use glam::DVec3;

use super::{Form, STILL, Segment, Side};
use crate::numeric::{norm, unit};

/// The most speed that doubles leave at a true stop, as a share of the segment's size.
pub(super) const STOPPED: f64 = 1e-14;

/// A stretch of one segment's t that is smooth, and can stop only at its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    /// Which of the curve's segments it is part of. It shares that segment's t.
    pub index: usize,
    /// That segment, cleaned.
    pub segment: Segment<'a>,
    pub from: f64,
    pub to: f64,
    /// Whether it goes back the way that the span before it came, as at a cusp.
    pub reverses: bool,
    /// Its direction, if it is straight.
    pub straight: Option<DVec3>,
    /// The t at which a polynomial stops before it, and after it.
    pub stops: [Option<f64>; 2],
}

impl<'a> Span<'a> {
    pub fn whole(index: usize, segment: Segment<'a>) -> Self {
        Self {
            index,
            segment,
            from: 0.0,
            to: 1.0,
            reverses: false,
            straight: None,
            stops: [None; 2],
        }
    }

    /// The unit tangent. At an end where the span stops, it is the limit from within.
    pub fn tangent(&self, t: f64) -> DVec3 {
        let limit = || {
            let side = if t - self.from <= self.to - t { Side::Leaving } else { Side::Arriving };
            self.segment.direction(t, side)
        };
        let own = || self.hodograph(t).and_then(|[ahead, _]| unit(ahead));
        self.straight.or_else(own).or_else(limit).unwrap_or(DVec3::X)
    }

    /// The derivative of [`Self::tangent`] by t.
    pub fn turn(&self, t: f64) -> DVec3 {
        let turn = |[ahead, change]: [DVec3; 2]| {
            Some(change.reject_from_normalized(unit(ahead)?) / norm(ahead))
        };
        self.hodograph(t).filter(|_| self.straight.is_none()).and_then(turn).unwrap_or_default()
    }

    /// How many times the rounding of a double there may be in [`Self::tangent`].
    pub fn tangent_noise(&self, t: f64) -> f64 {
        let hodograph = self.hodograph(t).filter(|_| self.straight.is_none());
        hodograph.map_or(1.0, |[ahead, _]| self.segment.size() / norm(ahead))
    }

    /// A vector along the tangent and its derivative, unless it is too short to trust. It is the
    /// velocity, divided by the way to a stop if there is one: what is left has all its digits.
    fn hodograph(&self, t: f64) -> Option<[DVec3; 2]> {
        let end = match self.stops {
            [Some(first), Some(last)] => usize::from(last - t < t - first),
            [first, _] => usize::from(first.is_none()),
        };
        let found = match (self.stops[end], self.terms()) {
            (Some(stop), Some(terms)) => {
                // Synthetic division by t - stop, and Horner's rule on the quotient.
                let [mut quotient, mut value, mut slope] = [DVec3::ZERO; 3];
                for (power, &term) in terms.iter().enumerate().skip(1).rev() {
                    quotient = quotient * stop + term * (power + 1) as f64;
                    (value, slope) = (value * t + quotient, slope * t + value);
                }
                [value, slope].map(|vector| if end == 0 { vector } else { -vector })
            }
            _ => {
                let [_, velocity, acceleration] = self.segment.derivatives(t);
                [velocity, acceleration]
            }
        };
        (found[0].abs().max_element() > STILL * self.segment.size()).then_some(found)
    }

    /// The coefficients of t, t² and so on, if its segment is a polynomial that may bend.
    fn terms(&self) -> Option<&[DVec3]> {
        match &self.segment.form {
            Form::Cubic(terms) => Some(terms),
            Form::Polynomial(terms) => Some(*terms),
            _ => None,
        }
    }

    /// Fills in [`Self::straight`] and [`Self::stops`].
    pub(super) fn find_stops(&mut self) {
        let Self { segment, from, to, .. } = *self;
        let (rounding, chord) = (STOPPED * segment.size(), [segment.end - segment.start]);
        let Some(terms) = self.terms().or(matches!(segment.form, Form::Line).then_some(&chord[..]))
        else {
            return;
        };
        let is_on_line = |along: &DVec3| {
            terms.iter().all(|term| norm(term.reject_from_normalized(*along)) <= rounding)
        };
        let way = |along: DVec3| along.dot(segment.offset(to) - segment.offset(from)).signum();
        self.straight = unit(longest(terms)).filter(is_on_line).map(|along| along * way(along));
        self.stops =
            [from, to].map(|t| (segment.velocity(t).abs().max_element() <= rounding).then_some(t));
    }
}

pub(super) fn longest(vectors: &[DVec3]) -> DVec3 {
    let longer = |best: DVec3, &next: &DVec3| if norm(next) > norm(best) { next } else { best };
    vectors.iter().fold(DVec3::ZERO, longer)
}
