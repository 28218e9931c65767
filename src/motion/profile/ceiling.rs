//! The highest speed that the limits allow at each distance.
//!
//! Speeds are kept as their squares, which change linearly with distance under a constant
//! acceleration. A ceiling is a chain of nodes, joined by straight spans, that stays under the true limit.

use std::mem::replace;

use crate::numeric::{greater, held, lesser};

/// The share of the squared speed that a span may give away. It costs half that share of time.
pub(super) const LOSS: f64 = 2e-3;

/// The share of a distance by which rounding may move a node, or a state, along the path.
pub(super) const DISTANCE_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A squared speed at a distance. Two at one distance make a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub distance: f64,
    pub square: f64,
}

impl Node {
    /// Whether the run must be at rest here. A bend, however tight, allows some speed.
    pub fn is_stop(&self) -> bool {
        self.square == 0.0
    }
}

/// A straight part of a ceiling. It may have no width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
    /// The squared speed at each end.
    pub squares: [f64; 2],
}

impl Span {
    #[inline(always)]
    pub fn flat([from, to]: [f64; 2], square: f64) -> Self {
        Self { from, to, squares: [square; 2] }
    }

    #[inline(always)]
    pub fn between(first: Node, last: Node) -> Self {
        Self { from: first.distance, to: last.distance, squares: [first.square, last.square] }
    }

    /// The part between two distances on it.
    fn part(&self, from: f64, to: f64) -> Self {
        let [first, last] = self.squares;
        if first == last || self.from == self.to {
            return Self { from, to, ..*self };
        }
        let at = |distance: f64| {
            let share = held((distance - self.from) / (self.to - self.from), 0.0, 1.0);
            first * (1.0 - share) + last * share
        };
        Self { from, to, squares: [at(from), at(to)] }
    }

    /// Adds its ends to `nodes`, unless they are there already.
    #[inline(always)]
    fn append(self, nodes: &mut Vec<Node>) {
        for (distance, square) in [self.from, self.to].into_iter().zip(self.squares) {
            if nodes.last() != Some(&Node { distance, square }) {
                nodes.push(Node { distance, square });
            }
        }
    }

    /// Appends the lower of two spans that cover the same stretch, in one part or two.
    fn append_lower(self, other: Self, nodes: &mut Vec<Node>) {
        let [first, last] = [0, 1].map(|end| self.squares[end] - other.squares[end]);
        if first <= 0.0 && last <= 0.0 {
            self.append(nodes);
        } else if first >= 0.0 && last >= 0.0 {
            other.append(nodes);
        } else {
            let crossing =
                lesser(self.from + (self.to - self.from) * (first / (first - last)), self.to);
            let (early, late) = if first < 0.0 { (self, other) } else { (other, self) };
            let (mut early, mut late) =
                (early.part(self.from, crossing), late.part(crossing, self.to));
            early.squares[1] = lesser(early.squares[1], late.squares[0]);
            late.squares[0] = early.squares[1];
            early.append(nodes);
            late.append(nodes);
        }
    }
}

/// A ceiling that is being built, from distance 0 onwards. Where nothing is added it is the top
/// speed.
pub(super) struct Ceiling {
    nodes: Vec<Node>,
    /// Flat spans, in order, that may overlap those of the nodes but not each other.
    widened: Vec<Span>,
    /// The top speed, squared.
    pub top: f64,
    end: f64,
}

impl Ceiling {
    pub fn new(top_speed: f64) -> Self {
        Self::level(top_speed * top_speed)
    }

    fn level(top: f64) -> Self {
        Self {
            nodes: vec![Node { distance: 0.0, square: top }],
            widened: Vec::new(),
            top,
            end: 0.0,
        }
    }

    pub fn add(&mut self, span: Span) {
        let [first, last] = span.squares;
        if lesser(first, last) >= self.top {
            return;
        }
        if span.from > self.end {
            Span::flat([self.end, span.from], self.top).append(&mut self.nodes);
        }
        self.end = span.to;
        match greater(first, last) <= self.top {
            true => span.append(&mut self.nodes),
            false => span.append_lower(Span::flat([span.from, span.to], self.top), &mut self.nodes),
        }
    }

    /// Adds a flat span that also covers the rounding of its distances. In a hairpin, the run could
    /// otherwise gain more than the whole limit between one double and the next.
    pub fn add_widened(&mut self, [from, to]: [f64; 2], square: f64) {
        let mut from = from * (1.0 - DISTANCE_ROUNDING);
        // The lower of two spans takes the stretch that they share.
        while let Some(last) = self.widened.last_mut().filter(|last| last.to > from) {
            if last.squares[0] <= square {
                from = last.to;
            } else if last.from < from {
                last.to = from;
            } else {
                self.widened.pop();
            }
        }
        self.widened.push(Span::flat([from, to * (1.0 + DISTANCE_ROUNDING)], square));
    }

    /// Adds two or more nodes that were fitted to a smooth limit. A small step from the slope
    /// before is closed, or the run would brake and accelerate at every joint.
    #[inline(always)]
    pub fn add_fitted(&mut self, distances: &[f64], squares: &[f64]) {
        let mut first = Node { distance: distances[0], square: squares[0] };
        if let [.., before, last] = &mut self.nodes[..]
            && last.distance == first.distance
            && before.square != last.square
            && (last.square - first.square).abs() <= 3.0 * LOSS * first.square
        {
            last.square = lesser(last.square, first.square);
            first.square = last.square;
        }
        let rest = distances[1..].iter().zip(&squares[1..]);
        let rest = rest.map(|(&distance, &square)| Node { distance, square });
        if self.nodes.last() == Some(&first) && squares.iter().all(|&square| square < self.top) {
            self.nodes.extend(rest);
            self.end = distances[distances.len() - 1];
        } else {
            rest.for_each(|node| self.add(Span::between(replace(&mut first, node), node)));
        }
    }

    /// Gives at least two nodes, even if there is no length.
    pub fn finish(mut self, length: f64) -> Vec<Node> {
        if length > self.end {
            Span::flat([self.end, length], self.top).append(&mut self.nodes);
        }
        self.nodes.push(Node { distance: length, square: self.top });
        if self.widened.is_empty() {
            return self.nodes;
        }
        let mut widened = Self::level(self.top);
        for span in self.widened {
            widened.add(Span {
                from: lesser(span.from, length),
                to: lesser(span.to, length),
                ..span
            });
        }
        lower(&self.nodes, &widened.finish(length))
    }
}

/// The lower of two ceilings over the same path.
#[inline(never)]
pub(super) fn lower(first: &[Node], second: &[Node]) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(first.len() + second.len());
    let (mut rests, mut from) = ([first, second], 0.0);
    loop {
        let [one, other] = rests.map(|rest| Span::between(rest[0], rest[1]));
        let to = lesser(one.to, other.to);
        one.part(from, to).append_lower(other.part(from, to), &mut nodes);
        // Each keeps its last span until the other's spans of no width are used too.
        let ended = rests.map(|rest| rest[1].distance == to && rest.len() > 2);
        if ended == [false; 2] {
            return nodes;
        }
        rests = [0, 1].map(|side| &rests[side][usize::from(ended[side])..]);
        from = to;
    }
}
