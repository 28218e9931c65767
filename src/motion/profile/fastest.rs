//! The fastest run under a ceiling: accelerate, follow the ceiling, and brake in time.

use super::bends::shape_ceiling;
use super::ceiling::{LOSS, Node, Span, lower};
use super::limits::{RunEnds, SpeedLimits};
use super::posted::channel_ceiling;
use super::{Piece, Profile};
use crate::error::{Error, Result, ensure, error};
use crate::math::{greater, held, lesser, norm};
use crate::path::Path;

/// A start or end speed whose square is within this share of a limit counts as meeting it.
const SLACK: f64 = 1e-12;

impl Profile {
    /// The fastest run along `path` within `limits`, which hold at every time. It stops at corners
    /// and cusps. If it cannot be done, the error names the limit and the distance.
    pub fn fastest(path: &Path, limits: &SpeedLimits) -> Result<Self> {
        limits.check()?;
        let flying = limits.ends == RunEnds::FlyingLap;
        ensure!(!flying || path.is_closed(), InvalidArgument, "a flying lap needs a closed path");
        let shape = shape_ceiling(path, limits);
        let posted =
            limits.speed_channel.map(|channel| channel_ceiling(path, limits, channel, &shape));
        let posted = posted.transpose()?.unwrap_or_default();
        let both = if posted.is_empty() { Vec::new() } else { lower(&shape, &posted) };
        let nodes = if posted.is_empty() { &shape } else { &both };

        let (rates, last) = (Rates::new(limits), nodes.len() - 1);
        let squares = rates.swept(nodes, limits);
        for (end, speed) in limits.end_speeds().into_iter().enumerate() {
            let (most, distance) = (squares[end * last], nodes[end * last].distance);
            let Some(speed) = speed.filter(|speed| speed * speed * (1.0 - SLACK) > most) else {
                continue;
            };
            // A speed that is on a limit gives up the margin that the ceiling keeps below it.
            let in_margin = nodes.contains(&Node { distance, square: most })
                && most >= speed * speed * (1.0 - 4.0 * LOSS);
            if !(in_margin && allows(path, limits, distance, speed)?) {
                return Err(explain([&shape, &posted], limits, end, speed, most.sqrt()));
            }
        }

        let room = nodes.len() + nodes.len() / 4 + 8;
        let (pieces, times) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut run = Run { pieces, times, time: 0.0, speed: squares[0].sqrt() };
        for (nodes, ends) in nodes.windows(2).zip(squares.windows(2)) {
            run.cross(&Span::between(nodes[0], nodes[1]), [ends[0], ends[1]], &rates);
        }
        let square = run.pieces.first().filter(|_| flying).map_or(0.0, |first| first.square);
        run.pieces.push(Piece { square, ..Piece::held_at(path.length(), run.speed) });
        run.times.push(run.time);
        Self::new(run.pieces, run.times, flying)
    }
}

/// Whether the limits themselves allow `speed` at `distance`.
#[cold]
fn allows(path: &Path, limits: &SpeedLimits, distance: f64, speed: f64) -> Result<bool> {
    let posted = limits.speed_channel.map(|channel| path.channel(channel, distance)).transpose()?;
    // The table's curvature is a little off the exact one, from which a caller would work.
    let sideways = speed * speed * norm(path.curvature(distance)) * (1.0 - LOSS);
    Ok(speed <= limits.top_speed
        && posted.is_none_or(|limit| speed * (1.0 - SLACK) <= limit)
        && limits.sideways_acceleration.is_none_or(|grip| sideways <= grip))
}

/// How fast the squared speed can change with distance.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    pub rise: f64,
    pub fall: f64,
    /// Between equal speeds, the share of the way that is spent accelerating.
    pub rising_share: f64,
    pub falling_share: f64,
}

impl Rates {
    pub fn new(limits: &SpeedLimits) -> Self {
        let (rise, fall) = (2.0 * limits.acceleration, 2.0 * limits.braking);
        Self { rise, fall, rising_share: fall / (rise + fall), falling_share: rise / (rise + fall) }
    }

    /// The highest squared speed between two that are `width` apart and within reach of each other.
    #[inline(always)]
    pub fn summit(&self, [first, last]: [f64; 2], width: f64) -> f64 {
        (first + self.rise * width) * self.rising_share + last * self.falling_share
    }

    /// The highest squared speed at a place that is `past` the first of two and `before` the last.
    #[inline(always)]
    pub fn reach(&self, [first, last]: [f64; 2], past: f64, before: f64) -> f64 {
        lesser(first + self.rise * past, last + self.fall * before)
    }

    /// The run's squared speed at each node of a ceiling.
    #[inline(never)]
    pub fn swept(&self, nodes: &[Node], limits: &SpeedLimits) -> Vec<f64> {
        let mut squares: Vec<_> = nodes.iter().map(|node| node.square).collect();
        self.sweep(&mut squares, |node| nodes[node].distance, limits);
        squares
    }

    /// Lowers the squared speeds along a whole path to what its ends and each other allow.
    pub fn sweep(
        &self,
        squares: &mut [f64],
        distance: impl Fn(usize) -> f64,
        limits: &SpeedLimits,
    ) {
        let last = squares.len() - 1;
        for (node, speed) in [0, last].into_iter().zip(limits.end_speeds()) {
            squares[node] =
                speed.map_or(squares[node], |speed| lesser(speed * speed, squares[node]));
        }
        self.sweep_once(squares, &distance);
        if limits.ends == RunEnds::FlyingLap {
            let seam = lesser(squares[0], squares[last]);
            (squares[0], squares[last]) = (seam, seam);
            self.sweep_once(squares, &distance);
        }
    }

    /// Lowers each squared speed until it can be reached from the one before, and braked to the next.
    #[inline(always)]
    fn sweep_once(&self, squares: &mut [f64], distance: impl Fn(usize) -> f64) {
        let (mut square, gap) = (squares[0], |node: usize| distance(node + 1) - distance(node));
        for (node, next) in squares[1..].iter_mut().enumerate() {
            square = lesser(square + self.rise * gap(node), *next);
            *next = square;
        }
        for (node, previous) in squares.iter_mut().enumerate().rev().skip(1) {
            square = lesser(square + self.fall * gap(node), *previous);
            *previous = square;
        }
    }
}

/// Pieces of constant acceleration, and when each starts.
struct Run {
    pieces: Vec<Piece>,
    times: Vec<f64>,
    /// Where the last piece ends.
    time: f64,
    speed: f64,
}

impl Run {
    /// Goes as fast as it can along `span`, between the given squared speeds.
    #[inline(always)]
    fn cross(&mut self, span: &Span, [first, last]: [f64; 2], rates: &Rates) {
        let (Rates { rise, fall, .. }, width) = (*rates, span.to - span.from);
        if width <= 0.0 {
            return;
        }
        let slope = (span.squares[1] - span.squares[0]) / width;
        let (speed, end_speed) = (self.speed, last.sqrt());
        self.speed = end_speed;
        if [first, last] == span.squares {
            return self.add(
                [span.from, span.to],
                width,
                [speed, end_speed],
                held(slope, -fall, rise),
            );
        }
        // The lengths of the three stages: accelerating, following the span and braking.
        let mut rising = (span.squares[0] - first) / (rise - slope);
        let mut falling = (span.squares[1] - last) / (fall + slope);
        let mut following = width - rising - falling;
        if !(slope < rise && slope > -fall && following > 0.0) {
            let shift = (last - first) / (rise + fall);
            rising = held(width * rates.rising_share + shift, 0.0, width);
            falling = held(width * rates.falling_share - shift, 0.0, width);
            following = 0.0;
        }
        let speeds =
            [speed, (first + rise * rising).sqrt(), (last + fall * falling).sqrt(), end_speed];
        let joined = lesser(span.from + rising, span.to);
        let left = if following > 0.0 { greater(span.to - falling, joined) } else { joined };
        self.add([span.from, joined], rising, [speeds[0], speeds[1]], rise);
        self.add([joined, left], following, [speeds[1], speeds[2]], slope);
        self.add([left, span.to], falling, [speeds[2], speeds[3]], -fall);
    }

    /// `length` is given apart from the ends, which may be too far along the path to show it.
    #[inline(always)]
    fn add(&mut self, [from, to]: [f64; 2], length: f64, [speed, end_speed]: [f64; 2], slope: f64) {
        if length <= 0.0 {
            return;
        }
        let (square, duration) = (0.25 * slope, 2.0 * length / (speed + end_speed));
        match self.pieces.last_mut() {
            Some(last) if last.square == square && square != 0.0 => last.to = to,
            _ => {
                self.pieces.push(Piece { from, to, speed, square, cube: 0.0 });
                self.times.push(self.time);
            }
        }
        // Times are rounded down, so that no piece runs on past its limit.
        let next = self.time + duration;
        let last_place = next * (0.5 * f64::EPSILON);
        self.time = next - if next - self.time > duration { last_place } else { 0.0 };
    }
}

/// Why the start (`end` is 0) or the end (1) can be no faster than `most`.
#[cold]
fn explain(
    [shape, posted]: [&[Node]; 2],
    limits: &SpeedLimits,
    end: usize,
    speed: f64,
    most: f64,
) -> Error {
    let (names, ends) = (["start_speed", "end_speed"], [0.0, shape[shape.len() - 1].distance]);
    let (rate_name, rate) =
        [("braking", limits.braking), ("acceleration", limits.acceleration)][end];
    let sources = [
        (shape, "sideways_acceleration", "a corner"),
        (posted, "the speed channel", "the speed channel"),
    ];
    let on_nodes = sources.into_iter().flat_map(|(nodes, slows, stops)| {
        nodes.iter().map(move |&Node { distance, square }| match square {
            0.0 => (stops, distance, square),
            _ if square < limits.top_speed * limits.top_speed => (slows, distance, square),
            _ => ("top_speed", distance, square),
        })
    });
    let other_end =
        limits.end_speeds()[1 - end].map(|speed| (names[1 - end], ends[1 - end], speed * speed));
    let allows = |&(_, distance, square): &(&str, f64, f64)| {
        square + 2.0 * rate * (distance - ends[end]).abs()
    };
    let tightest = on_nodes.chain(other_end).min_by(|a, b| allows(a).total_cmp(&allows(b)));
    let (cause, distance, square) = tightest.unwrap_or_default();
    let (name, there) = (names[end], square.sqrt());
    let limit =
        format!("{name} is {speed}, but {cause} holds the speed to {there} at distance {distance}");
    match distance == ends[end] {
        true => error!(Infeasible, "{limit}"),
        false => error!(Infeasible, "{limit}, so {rate_name} of {rate} allows at most {most}"),
    }
}
