//! The fastest run under a ceiling: accelerate, follow the ceiling, and brake in time.

use super::bends::shape_ceiling;
use super::ceiling::{Node, Span, lower};
use super::ends::Ends;
use super::limits::{RunEnds, SpeedLimits};
use super::posted::channel_ceiling;
use super::{Piece, Profile};
use crate::error::{Result, ensure};
use crate::numeric::{MAX_COORDINATE, greater, held, lesser};
use crate::runtime::Path;

impl Profile {
    /// The fastest run along `path` within `limits`. It stops at corners and cusps. From a start
    /// that is too fast for the other limits it brakes until it is within them, and they hold from
    /// then on. If a stop or the end speed cannot be met, the error names the cause and the distance.
    pub fn fastest(path: &Path, limits: &SpeedLimits) -> Result<Self> {
        let flying = limits.ends == RunEnds::FlyingLap;
        let ceilings = Ceilings::new(path, limits)?;
        let (ends, rates) = (Ends::new(path, limits, &ceilings), Rates::new(limits));
        let start = ends.start()?;
        let nodes = ends.ceiling(start)?;
        let mut squares: Vec<_> = nodes.iter().map(|node| node.square).collect();
        let rates = Rates { start_square: start, ..rates };
        rates.sweep(&mut squares, |node| nodes[node].distance, limits);

        let room = nodes.len() + nodes.len() / 4 + 8;
        let (pieces, times) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut run = Run { pieces, times, time: 0.0, speed: squares[0].sqrt() };
        let braking = nodes[0].distance;
        run.add([0.0, braking], braking, [start.sqrt(), run.speed], -rates.fall);
        for (nodes, ends) in nodes.windows(2).zip(squares.windows(2)) {
            run.cross(&Span::between(nodes[0], nodes[1]), [ends[0], ends[1]], &rates);
        }
        let square = run.pieces.first().filter(|_| flying).map_or(0.0, |first| first.square);
        run.pieces.push(Piece { square, ..Piece::held_at(path.length(), run.speed) });
        run.times.push(run.time);
        Self::new(run.pieces, run.times, flying)
    }

    /// The highest start speed that [`Self::fastest`] accepts: the one that can just brake for the
    /// first stop, or for the end speed. The start speed in `limits` is ignored. With neither to
    /// brake for, it is [`MAX_COORDINATE`], the largest number that any call accepts.
    ///
    /// It fails if no start speed would do, and for a flying lap, which is given none.
    pub fn highest_start_speed(path: &Path, limits: &SpeedLimits) -> Result<f64> {
        let from_rest = limits.starting_at(0.0)?;
        let highest =
            Ends::new(path, &from_rest, &Ceilings::new(path, &from_rest)?).highest_start();
        let speed = lesser(highest.sqrt(), MAX_COORDINATE);
        // Even this start may fall short of the end speed.
        if limits.end_speeds()[1].is_some_and(|end| end > 0.0) {
            Self::fastest(path, &limits.starting_at(speed)?)?;
        }
        Ok(speed)
    }
}

/// The ceilings that a path's shape and its speed channel set.
pub(super) struct Ceilings {
    pub shape: Vec<Node>,
    /// Empty with no speed channel, as is the lower of the two.
    pub posted: Vec<Node>,
    both: Vec<Node>,
}

impl Ceilings {
    fn new(path: &Path, limits: &SpeedLimits) -> Result<Self> {
        limits.check()?;
        let flying = limits.ends == RunEnds::FlyingLap;
        ensure!(!flying || path.is_closed(), InvalidArgument, "a flying lap needs a closed path");
        let shape = shape_ceiling(path, limits);
        let posted =
            limits.speed_channel.map(|channel| channel_ceiling(path, limits, channel, &shape));
        let posted = posted.transpose()?.unwrap_or_default();
        let both = if posted.is_empty() { Vec::new() } else { lower(&shape, &posted) };
        Ok(Self { shape, posted, both })
    }

    pub fn lowest(&self) -> &[Node] {
        if self.posted.is_empty() { &self.shape } else { &self.both }
    }
}

/// How fast the squared speed can change with distance.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    pub rise: f64,
    pub fall: f64,
    /// Between equal speeds, the share of the way that is spent accelerating.
    pub rising_share: f64,
    pub falling_share: f64,
    /// The squared speed at distance 0, or zero for a flying lap.
    pub start_square: f64,
}

impl Rates {
    pub fn new(limits: &SpeedLimits) -> Self {
        let (rise, fall) = (2.0 * limits.acceleration, 2.0 * limits.braking);
        let (rising_share, falling_share) = (fall / (rise + fall), rise / (rise + fall));
        let start_square = limits.end_speeds()[0].map_or(0.0, |speed| speed * speed);
        Self { rise, fall, rising_share, falling_share, start_square }
    }

    /// The squared speed at `distance` after braking all the way from the start. No limit can hold
    /// the run under it.
    #[inline(always)]
    pub fn braked(&self, distance: f64) -> f64 {
        self.start_square - self.fall * distance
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

    /// Turns the squared speeds that some limits allow along a whole path into ones that the run
    /// cannot pass, even if it starts too fast for those limits.
    #[inline(always)]
    pub fn bound(
        &self,
        squares: &mut [f64],
        distance: impl Fn(usize) -> f64,
        limits: &SpeedLimits,
    ) {
        let braked = (0..squares.len()).map(|node| self.braked(distance(node)));
        for (square, braked) in squares.iter_mut().zip(braked.take_while(|&braked| braked > 0.0)) {
            *square = greater(*square, braked);
        }
        self.sweep(squares, distance, limits);
    }

    /// Lowers the squared speeds along a whole path to what its ends and each other allow.
    fn sweep(&self, squares: &mut [f64], distance: impl Fn(usize) -> f64, limits: &SpeedLimits) {
        let (last, [start, end]) = (squares.len() - 1, limits.end_speeds());
        if start.is_some() {
            squares[0] = lesser(self.start_square, squares[0]);
        }
        if let Some(speed) = end {
            squares[last] = lesser(speed * speed, squares[last]);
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
