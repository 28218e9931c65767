//! Limit curves: the highest speed that the limits allow at each distance.
//!
//! This is the maximum velocity curve of time-optimal path parameterisation. Speeds are kept
//! squared, as they then change linearly with distance under a constant acceleration. A limit curve
//! is a list of nodes, joined by straight spans, that stays under the true limit.

use std::mem::replace;

use crate::memory::{List, OutOfMemory};
use crate::numeric::{greater, held, lesser};

/// The share of the squared speed by which a span may be under the true limit. It costs half that share of time.
pub(super) const SPAN_TOLERANCE: f64 = 2e-3;

/// The share of a distance by which rounding may move a node, or a state, along the path.
pub(super) const DISTANCE_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A squared speed at a distance. Two at one distance make a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub distance: f64,
    pub squared_speed: f64,
}

impl Node {
    /// Whether the run must be at rest here. A bend, however tight, allows some speed.
    pub fn is_stop(&self) -> bool {
        self.squared_speed == 0.0
    }
}

/// A straight part of a limit curve. It may have no width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
    /// The squared speed at each end.
    pub squared_speeds: [f64; 2],
}

impl Span {
    #[inline(always)]
    pub fn flat([from, to]: [f64; 2], squared_speed: f64) -> Self {
        Self { from, to, squared_speeds: [squared_speed; 2] }
    }

    #[inline(always)]
    pub fn between(first: Node, last: Node) -> Self {
        Self {
            from: first.distance,
            to: last.distance,
            squared_speeds: [first.squared_speed, last.squared_speed],
        }
    }

    /// The part between two distances on it.
    fn part(&self, from: f64, to: f64) -> Self {
        let [first, last] = self.squared_speeds;
        if first == last || self.from == self.to {
            return Self { from, to, ..*self };
        }
        let at = |distance: f64| {
            let share = held((distance - self.from) / (self.to - self.from), 0.0, 1.0);
            first * (1.0 - share) + last * share
        };
        Self { from, to, squared_speeds: [at(from), at(to)] }
    }

    /// Adds its ends to `nodes`, unless they are there already.
    #[inline(always)]
    fn append(self, nodes: &mut List<Node>) -> Result<(), OutOfMemory> {
        for (distance, squared_speed) in [self.from, self.to].into_iter().zip(self.squared_speeds) {
            if nodes.last() != Some(&Node { distance, squared_speed }) {
                nodes.push(Node { distance, squared_speed })?;
            }
        }
        Ok(())
    }

    /// Appends the lower of two spans that cover the same interval, in one part or two.
    fn append_lower(self, other: Self, nodes: &mut List<Node>) -> Result<(), OutOfMemory> {
        let [first, last] = [0, 1].map(|end| self.squared_speeds[end] - other.squared_speeds[end]);
        if first <= 0.0 && last <= 0.0 {
            self.append(nodes)
        } else if first >= 0.0 && last >= 0.0 {
            other.append(nodes)
        } else {
            let crossing =
                lesser(self.from + (self.to - self.from) * (first / (first - last)), self.to);
            let (early, late) = if first < 0.0 { (self, other) } else { (other, self) };
            let (mut early, mut late) =
                (early.part(self.from, crossing), late.part(crossing, self.to));
            early.squared_speeds[1] = lesser(early.squared_speeds[1], late.squared_speeds[0]);
            late.squared_speeds[0] = early.squared_speeds[1];
            early.append(nodes)?;
            late.append(nodes)
        }
    }
}

/// A limit curve that is being built, from distance 0 onwards. Where nothing is added it is the top
/// speed.
pub(super) struct LimitCurveBuilder {
    nodes: List<Node>,
    /// Flat spans, in order, that may overlap those of the nodes but not each other.
    widened: List<Span>,
    /// The top speed, squared.
    pub top: f64,
    /// The distance at which the last span ends.
    end: f64,
}

impl LimitCurveBuilder {
    /// `top` is the top speed, squared.
    pub fn new(top: f64) -> Result<Self, OutOfMemory> {
        let nodes = List::filled(Node { distance: 0.0, squared_speed: top }, 1)?;
        Ok(Self { nodes, widened: List::new(), top, end: 0.0 })
    }

    pub fn add(&mut self, span: Span) -> Result<(), OutOfMemory> {
        let [first, last] = span.squared_speeds;
        if lesser(first, last) >= self.top {
            return Ok(());
        }
        if span.from > self.end {
            Span::flat([self.end, span.from], self.top).append(&mut self.nodes)?;
        }
        self.end = span.to;
        match greater(first, last) <= self.top {
            true => span.append(&mut self.nodes),
            false => span.append_lower(Span::flat([span.from, span.to], self.top), &mut self.nodes),
        }
    }

    /// Adds a flat span that also covers the rounding of its distances. In a hairpin, the run could
    /// otherwise gain more than the whole limit between one double and the next.
    pub fn add_widened(
        &mut self,
        [from, to]: [f64; 2],
        squared_speed: f64,
    ) -> Result<(), OutOfMemory> {
        let mut from = from * (1.0 - DISTANCE_ROUNDING);
        // The lower of two spans takes the interval that they share.
        while let Some(last) = self.widened.last_mut().filter(|last| last.to > from) {
            if last.squared_speeds[0] <= squared_speed {
                from = last.to;
            } else if last.from < from {
                last.to = from;
            } else {
                self.widened.pop();
            }
        }
        self.widened.push(Span::flat([from, to * (1.0 + DISTANCE_ROUNDING)], squared_speed))
    }

    /// Adds two or more nodes that were fitted to a smooth limit. A small step from the slope
    /// before is closed, or the run would brake and accelerate at every joint.
    #[inline(always)]
    pub fn add_fitted(
        &mut self,
        distances: &[f64],
        squared_speeds: &[f64],
    ) -> Result<(), OutOfMemory> {
        let mut first = Node { distance: distances[0], squared_speed: squared_speeds[0] };
        if let [.., before, last] = &mut self.nodes[..]
            && last.distance == first.distance
            && before.squared_speed != last.squared_speed
            && (last.squared_speed - first.squared_speed).abs()
                <= 3.0 * SPAN_TOLERANCE * first.squared_speed
        {
            last.squared_speed = lesser(last.squared_speed, first.squared_speed);
            first.squared_speed = last.squared_speed;
        }
        let rest = distances[1..].iter().zip(&squared_speeds[1..]);
        let mut rest = rest.map(|(&distance, &squared_speed)| Node { distance, squared_speed });
        if self.nodes.last() == Some(&first)
            && squared_speeds.iter().all(|&squared_speed| squared_speed < self.top)
        {
            self.end = distances[distances.len() - 1];
            self.nodes.extend(rest)
        } else {
            rest.try_for_each(|node| self.add(Span::between(replace(&mut first, node), node)))
        }
    }

    /// Gives at least two nodes, even if there is no length.
    pub fn finish(mut self, length: f64) -> Result<List<Node>, OutOfMemory> {
        self.close(length)?;
        if self.widened.is_empty() {
            return Ok(self.nodes);
        }
        let mut widened = Self::new(self.top)?;
        for &span in &self.widened {
            let (from, to) = (lesser(span.from, length), lesser(span.to, length));
            widened.add(Span { from, to, ..span })?;
        }
        widened.close(length)?;
        lower_envelope(&self.nodes, &widened.nodes)
    }

    /// Carries the nodes on to `length`, at the top speed.
    fn close(&mut self, length: f64) -> Result<(), OutOfMemory> {
        if length > self.end {
            Span::flat([self.end, length], self.top).append(&mut self.nodes)?;
        }
        self.nodes.push(Node { distance: length, squared_speed: self.top })
    }
}

/// The lower of two limit curves over the same path.
#[inline(never)]
pub(super) fn lower_envelope(first: &[Node], second: &[Node]) -> Result<List<Node>, OutOfMemory> {
    let mut nodes = List::with_capacity(first.len() + second.len())?;
    let (mut rests, mut from) = ([first, second], 0.0);
    loop {
        let [one, other] = rests.map(|rest| Span::between(rest[0], rest[1]));
        let to = lesser(one.to, other.to);
        one.part(from, to).append_lower(other.part(from, to), &mut nodes)?;
        // Each keeps its last span until the other's spans of no width are used too.
        let ended = rests.map(|rest| rest[1].distance == to && rest.len() > 2);
        if ended == [false; 2] {
            return Ok(nodes);
        }
        rests = [0, 1].map(|side| &rests[side][usize::from(ended[side])..]);
        from = to;
    }
}
