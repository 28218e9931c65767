//! The highest speed that the limits allow at each distance.
//!
//! Speeds are kept as their squares, which change linearly with distance under a constant
//! acceleration. A ceiling is a chain of straight spans that stays under the true limit.

use crate::error::{Result, ensure};
use crate::math::{greater, held, lesser};
use crate::path::Ramps;

/// How many equally spaced samples are taken of a stretch, its ends included.
pub(super) const SAMPLES: usize = 8;
/// Where each sample stands in its stretch.
pub(super) const SHARES: [f64; SAMPLES] =
    [0.0, 1.0 / 7.0, 2.0 / 7.0, 3.0 / 7.0, 4.0 / 7.0, 5.0 / 7.0, 6.0 / 7.0, 1.0];
/// The share of the squared speed that a span may give away. It costs half that share of time.
pub(super) const LOSS: f64 = 2e-3;
/// How many times a stretch may be divided. The last parts are two billionths of it.
pub(super) const MAX_DEPTH: u32 = 10;

/// Which limit holds a speed down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    TopSpeed,
    Bend,
    Channel,
    Corner,
}

/// A straight part of a ceiling. It starts where the one before ends, and may have no width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
    /// The squared speed at each end.
    pub squares: [f64; 2],
    pub cause: Cause,
}

impl Span {
    /// The part between two distances on it.
    fn part(&self, from: f64, to: f64) -> Self {
        let [first, last] = self.squares;
        let at = |distance: f64| {
            let share = held((distance - self.from) / (self.to - self.from), 0.0, 1.0);
            if first == last { first } else { first * (1.0 - share) + last * share }
        };
        Self { from, to, squares: [at(from), at(to)], ..*self }
    }

    /// Gives `keep` the lower of two spans that cover the same stretch, in one part or two.
    #[inline]
    fn lower(self, other: Self, mut keep: impl FnMut(Self)) {
        let [first, last] = [0, 1].map(|end| self.squares[end] - other.squares[end]);
        if first <= 0.0 && last <= 0.0 {
            keep(self);
        } else if first >= 0.0 && last >= 0.0 {
            keep(other);
        } else {
            let crossing =
                lesser(self.from + (self.to - self.from) * (first / (first - last)), self.to);
            let (early, late) = if first < 0.0 { (self, other) } else { (other, self) };
            let (mut early, mut late) =
                (early.part(self.from, crossing), late.part(crossing, self.to));
            early.squares[1] = lesser(early.squares[1], late.squares[0]);
            late.squares[0] = early.squares[1];
            keep(early);
            keep(late);
        }
    }
}

/// A ceiling that is being built, from distance 0 onwards. Where nothing is added it is the top
/// speed.
pub(super) struct Ceiling {
    spans: Vec<Span>,
    top: f64,
    end: f64,
}

impl Ceiling {
    pub fn new(top_speed: f64) -> Self {
        Self { spans: Vec::new(), top: top_speed * top_speed, end: 0.0 }
    }

    fn top_span(&self, from: f64, to: f64) -> Span {
        Span { from, to, squares: [self.top; 2], cause: Cause::TopSpeed }
    }

    #[inline]
    pub fn add(&mut self, span: Span) {
        if span.squares[0] >= self.top && span.squares[1] >= self.top {
            return;
        }
        if span.from > self.end {
            self.spans.push(self.top_span(self.end, span.from));
        }
        self.end = span.to;
        span.lower(self.top_span(span.from, span.to), |span| self.spans.push(span));
    }

    /// Adds a span that was fitted to a smooth limit. A small step from the one before is closed,
    /// or the run would brake and accelerate at every joint.
    #[inline]
    pub fn add_fitted(&mut self, mut span: Span) {
        if let Some(last) = self.spans.last_mut()
            && last.to == span.from
            && last.cause == span.cause
            && last.squares[0] != last.squares[1]
            && (last.squares[1] - span.squares[0]).abs() <= 2.0 * LOSS * span.squares[0]
        {
            last.squares[1] = lesser(last.squares[1], span.squares[0]);
            span.squares[0] = last.squares[1];
        }
        self.add(span);
    }

    pub fn add_stop(&mut self, distance: f64) {
        self.add(Span { from: distance, to: distance, squares: [0.0; 2], cause: Cause::Corner });
    }

    pub fn finish(mut self, length: f64) -> Vec<Span> {
        if length > self.end || self.spans.is_empty() {
            self.spans.push(self.top_span(self.end, length));
        }
        self.spans
    }
}

/// Samples of a load: any number that the squared speed, multiplied by it, must keep under 1.
pub(super) struct Loads {
    samples: [f64; SAMPLES],
    /// How far the load may rise above the straight line between two neighbouring samples.
    bulge: f64,
}

impl Loads {
    #[inline(always)]
    pub fn new(samples: [f64; SAMPLES]) -> Self {
        let second = |i: usize| (samples[i] - 2.0 * samples[i + 1] + samples[i + 2]).abs();
        // A parabola bulges by an eighth of its second difference. Four times the largest covers
        // any quintic, which is the degree of a cell's second derivative.
        Self { samples, bulge: 0.5 * (0..SAMPLES - 2).map(second).fold(0.0, greater) }
    }

    /// At least the load anywhere in the stretch.
    #[inline(always)]
    pub fn peak(&self) -> f64 {
        self.samples.into_iter().fold(0.0, greater) + self.bulge
    }

    /// At least the load between two neighbouring samples.
    #[inline(always)]
    pub fn peak_in(&self, gap: usize) -> f64 {
        greater(self.samples[gap], self.samples[gap + 1]) + self.bulge
    }

    /// A line under the squared speed that the load allows, from the sample `from` to the furthest
    /// that gives little enough away. Gives that sample and the line's ends.
    #[inline(always)]
    pub fn fit(&self, from: usize) -> Option<(usize, [f64; 2])> {
        // Against the first sample, so that the squares below stay in range.
        let unit = 1.0 / (self.samples[from] + self.bulge);
        let (first, bulge) = (self.samples[from] * unit, self.bulge * unit);
        let mut best = None;
        for to in from + 1..SAMPLES {
            // The samples between may stand above the line from end to end, as a parabola's do.
            let gaps = (to - from) as u32;
            let margin = bulge * f64::from(1 + gaps * gaps / 4);
            let last = self.samples[to] * unit;
            let (middle, tilt) = (0.5 * (first + last) + margin, 0.5 * (last - first));
            match tilt * tilt + margin * middle <= LOSS * middle * middle {
                true => best = Some((to, middle, tilt)),
                false => break,
            }
        }
        // The reciprocal of a line is convex, so its tangent at the middle stays under it.
        best.map(|(to, middle, tilt)| {
            let scale = unit / (middle * middle);
            (to, [(middle + tilt) * scale, (middle - tilt) * scale])
        })
    }
}

/// The places of a stretch's samples. They never descend, and the ends are exact.
#[inline(always)]
pub(super) fn spread(from: f64, to: f64) -> [f64; SAMPLES] {
    let mut places = SHARES.map(|share| lesser(from + share * (to - from), to));
    places[SAMPLES - 1] = to;
    places
}

/// The ceiling of a speed-limit channel.
pub(super) fn channel_ceiling(
    ramps: &Ramps,
    length: f64,
    top_speed: f64,
    channel: usize,
) -> Result<Vec<Span>> {
    let mut ceiling = Ceiling::new(top_speed);
    for (from, to, ramp) in ramps.stretches() {
        for distance in [from, to] {
            let limit = ramp.value(distance);
            ensure!(
                limit >= 1e-150,
                Infeasible,
                "speed channel {channel} falls to {limit} at distance {distance}, so the run would \
                 never get there: for a stop, end one run there and start another"
            );
        }
        fit_ramp(&mut ceiling, &|distance| ramp.value(distance), from, to, 0);
    }
    // A key at the very end covers no distance, but still limits the last speed.
    let last = greater(ramps.value(length), 0.0);
    ceiling.add(Span {
        from: length,
        to: length,
        squares: [last * last; 2],
        cause: Cause::Channel,
    });
    Ok(ceiling.finish(length))
}

/// `limit` only rises or only falls.
fn fit_ramp(ceiling: &mut Ceiling, limit: &impl Fn(f64) -> f64, from: f64, to: f64, depth: u32) {
    let ends = [from, to].map(limit).map(|speed| speed * speed);
    let least = lesser(ends[0], ends[1]);
    if ends[0] == ends[1] || least >= ceiling.top || depth == MAX_DEPTH {
        return ceiling.add(Span { from, to, squares: [least; 2], cause: Cause::Channel });
    }
    let places = spread(from, to);
    let loads = Loads::new(places.map(limit).map(|speed| 1.0 / (speed * speed)));
    let mut gap = 0;
    while gap < SAMPLES - 1 {
        let from = places[gap];
        if let Some((end, squares)) = loads.fit(gap) {
            ceiling.add_fitted(Span { from, to: places[end], squares, cause: Cause::Channel });
            gap = end;
        } else {
            gap += 1;
            fit_ramp(ceiling, limit, from, places[gap], depth + 1);
        }
    }
}

/// The lower of two ceilings over the same path.
pub(super) fn lower(first: &[Span], second: &[Span]) -> Vec<Span> {
    let mut spans = Vec::with_capacity(first.len() + second.len());
    let (mut rests, mut from) = ([first, second], 0.0);
    while let [[one, ..], [other, ..]] = rests {
        let to = lesser(one.to, other.to);
        one.part(from, to).lower(other.part(from, to), |span| spans.push(span));
        // Each keeps its last span until the other's spans of no width are used too.
        let ended = rests.map(|rest| rest[0].to == to && rest.len() > 1);
        if ended == [false; 2] {
            break;
        }
        rests = [0, 1].map(|side| &rests[side][usize::from(ended[side])..]);
        from = to;
    }
    spans
}
