//! The exact trimmed lane of a curve in the XY plane. It shares no method with the library: a point
//! is trimmed if the curve comes nearer to it than the offset, and lengths follow from the turning.

use arcway::glam::DVec2;
use arcway::{Curve, Path};

use crate::oracle::Oracle;

/// A place on the untrimmed lane. Segment i has 2i to 2i + 1, and the corner after it the next unit.
type Place = f64;

const STEPS: usize = 32;

fn angle(from: DVec2, to: DVec2) -> f64 {
    from.perp_dot(to).atan2(from.dot(to))
}

pub struct FlatLane<'a> {
    curve: &'a Curve,
    ruler: Oracle,
    /// To the left.
    offset: f64,
    /// The segments that have any length.
    segments: Vec<usize>,
    /// The angle turned up to each of `STEPS` places in each unit.
    turned: Vec<f64>,
    /// The stretches that are trimmed, in order.
    loops: Vec<[Place; 2]>,
    end: Place,
}

impl<'a> FlatLane<'a> {
    pub fn new(curve: &'a Curve, offset: f64) -> Self {
        let ruler = Oracle::new(curve);
        let segments: Vec<_> = (0..curve.segment_count())
            .filter(|&index| ruler.segment_lengths[index] > 0.0)
            .collect();
        let end = (2 * segments.len() - usize::from(!curve.is_closed())) as f64;
        let mut lane =
            Self { curve, ruler, offset, segments, turned: vec![0.0], loops: Vec::new(), end };
        for step in 0..end as usize * STEPS {
            let from = step as f64 / STEPS as f64;
            lane.turned.push(lane.turned[step] + lane.turning(from, from + 1.0 / STEPS as f64));
        }
        lane.find_loops();
        lane
    }

    /// The curve's t, held just inside its segment.
    fn t(&self, place: Place) -> f64 {
        let place = self.on_first_lap(place);
        let index = self.segments[(place / 2.0) as usize] as f64;
        (index + (place % 2.0).min(1.0)).min((index + 1.0).next_down())
    }

    fn on_first_lap(&self, place: Place) -> Place {
        if self.curve.is_closed() {
            place.rem_euclid(self.end) % self.end
        } else {
            place.clamp(0.0, self.end)
        }
    }

    fn corner(&self, place: Place) -> f64 {
        angle(self.tangent(place.floor()), self.tangent(place.floor() + 1.0))
    }

    fn tangent(&self, place: Place) -> DVec2 {
        let place = self.on_first_lap(place);
        if place % 2.0 > 1.0 {
            return DVec2::from_angle(self.corner(place) * place.fract())
                .rotate(self.tangent(place.floor()));
        }
        let (velocity, acceleration) = self.derivatives(place);
        let is_stop = velocity.length() < 1e-10 * acceleration.length();
        if is_stop { acceleration * (0.5 - place % 2.0) } else { velocity }.normalize()
    }

    fn derivatives(&self, place: Place) -> (DVec2, DVec2) {
        (
            self.curve.derivative(self.t(place)).truncate(),
            self.curve.second_derivative(self.t(place)).truncate(),
        )
    }

    fn turning(&self, from: Place, to: Place) -> f64 {
        let (middle, angle) = (from.midpoint(to), angle(self.tangent(from), self.tangent(to)));
        if angle.abs() < 0.5 || to - from < 1e-12 {
            angle
        } else {
            self.turning(from, middle) + self.turning(middle, to)
        }
    }

    fn centre(&self, place: Place) -> DVec2 {
        self.curve.position(self.t(place)).truncate()
    }

    fn point(&self, place: Place) -> DVec2 {
        self.centre(place) + self.tangent(place).perp() * self.offset
    }

    /// The untrimmed lane's length up to a place, with backward stretches counted against it.
    fn signed_length(&self, place: Place) -> f64 {
        let place = place.clamp(0.0, self.end);
        let step = (place * STEPS as f64) as usize;
        let turned = self.turned[step] + self.turning(step as f64 / STEPS as f64, place);
        let is_lap = place == self.end && self.curve.is_closed();
        (if is_lap { self.ruler.length } else { self.ruler.distance(self.t(place)) })
            - self.offset * turned
    }

    fn is_backward(&self, place: Place) -> bool {
        if self.on_first_lap(place) % 2.0 > 1.0 {
            let is_in_bend =
                || [-1e-7, 1.0].iter().all(|side| self.is_backward(place.floor() + side));
            let turn = self.corner(place) * self.offset.signum();
            return turn > 1e-4 || turn > -0.01 && is_in_bend();
        }
        let (velocity, acceleration) =
            self.derivatives(place.floor() + place.fract().clamp(1e-7, 1.0 - 1e-7));
        self.offset * velocity.perp_dot(acceleration) > velocity.length().powi(3)
    }

    /// Whether the curve between two places comes nearer to the lane's point than the offset.
    fn is_too_near(&self, place: Place, [from, to]: [Place; 2]) -> bool {
        let (point, reach) = (self.point(place), self.offset.abs() * (1.0 - 1e-11));
        let is_near = |unit: f64| {
            let gap = |t: f64| self.centre(unit + t).distance(point);
            if gap(0.0) > self.ruler.segment_lengths[self.t(unit) as usize] + reach {
                return false;
            }
            let gaps: [f64; 25] = std::array::from_fn(|step| gap(step as f64 / 24.0));
            let is_least =
                |&step: &usize| gaps[step] <= gaps[step.max(1) - 1].min(gaps[24.min(step + 1)]);
            (0..=24).filter(is_least).any(|step| {
                let [mut low, mut high] =
                    [-1.0, 1.0].map(|side| ((step as f64 + side) / 24.0).clamp(0.0, 1.0));
                (0..45).any(|_| {
                    let [first, second] = [0.38, 0.62].map(|share| low + share * (high - low));
                    let gaps = [gap(first), gap(second)];
                    if gaps[0] < gaps[1] {
                        high = second
                    } else {
                        low = first
                    }
                    gaps[0] < reach
                })
            })
        };
        let [first, last] = [from, to].map(|end| (end / 2.0).floor() as i32);
        let units = (first - 12..=last + 12).map(|half| 2.0 * f64::from(half));
        units.filter(|unit| self.curve.is_closed() || (0.0..self.end).contains(unit)).any(is_near)
    }

    /// The first place from `place`, going `way`, at which `holds` fails.
    fn edge(&self, mut place: Place, way: f64, holds: impl Fn(Place) -> bool) -> Place {
        let (mut step, start) = (1e-7, place);
        while holds(place + way * step) {
            place += way * step;
            step = (1.5 * step).min(0.01);
            if (place - start).abs() > self.end
                || !self.curve.is_closed() && !(0.0..self.end).contains(&place)
            {
                return place;
            }
        }
        for _ in 0..40 {
            step *= 0.5;
            place += if holds(place + way * step) { way * step } else { 0.0 };
        }
        place + way * step
    }

    fn find_loops(&mut self) {
        let mut places: Vec<_> =
            (0..self.end as usize * 256).map(|step| (step as f64 + 0.5) / 256.0).collect();
        places.extend(
            (0..self.end as usize)
                .step_by(2)
                .flat_map(|unit| [1e-7, 1.0 - 1e-7].map(|t| unit as f64 + t)),
        );
        places.sort_by(f64::total_cmp);
        for seed in places {
            if self.loops.last().is_some_and(|last| seed <= last[1]) || !self.is_backward(seed) {
                continue;
            }
            let backward =
                [-1.0, 1.0].map(|way| self.edge(seed, way, |place| self.is_backward(place)));
            let mut ends = backward;
            if self.curve.is_closed() || backward[0] > 0.0 && backward[1] < self.end {
                for (end, way) in [(0, -1.0), (1, 1.0)] {
                    let is_in_loop = |place: Place| {
                        self.is_backward(place)
                            || self.is_too_near(place, [place.min(seed), place.max(seed)])
                    };
                    ends[end] = self.edge(backward[end], way, is_in_loop);
                }
            }
            while let Some(earlier) = self.loops.pop_if(|earlier| earlier[1] >= ends[0]) {
                ends[0] = ends[0].min(earlier[0]);
            }
            self.loops.push(ends);
        }
        self.loops = self.loops.iter().map(|&ends| self.polished(ends)).collect();
    }

    /// Near a centre of curvature the nearest point is hard to find, so ends that nearly meet are
    /// slid along their tangents until they do.
    fn polished(&self, mut ends: [Place; 2]) -> [Place; 2] {
        let gap = |ends: [Place; 2]| self.point(ends[1]) - self.point(ends[0]);
        for _ in 0..8 {
            let [first, second] =
                ends.map(|end| (self.point(end + 1e-6) - self.point(end - 1e-6)) / 2e-6);
            let steps =
                [second, first].map(|other| gap(ends).perp_dot(other) / first.perp_dot(second));
            let next = [ends[0] + steps[0], ends[1] + steps[1]];
            if gap(ends).length() < 1e-3
                && steps.iter().all(|step| step.abs() < 0.1 * (ends[1] - ends[0]).min(1.0))
                && gap(next).length() < gap(ends).length()
            {
                ends = next;
            }
        }
        ends
    }

    /// Whether this is no guide: some loop does not close, or swallows an end that also runs backwards.
    pub fn is_unsure(&self) -> bool {
        let is_unsure = |&[from, to]: &[Place; 2]| match self.curve.is_closed()
            || from > 0.0 && to < self.end
        {
            true => self.point(from).distance(self.point(to)) > 1e-4,
            false => {
                let [from, to] = [from.max(0.0) + 1e-6, to.min(self.end) - 1e-6];
                let outer = if from < 1e-5 { from } else { to };
                self.is_backward(outer)
                    && (0..=500)
                        .any(|step| !self.is_backward(from + (to - from) * f64::from(step) / 500.0))
            }
        };
        self.loops.iter().any(is_unsure)
    }

    pub fn loop_count(&self) -> usize {
        self.loops.len()
    }

    /// Points of the lane with their distances, and its length. It is empty if nothing is left.
    pub fn samples(&self) -> (Vec<(f64, DVec2)>, f64) {
        let (mut samples, mut from, mut covered) = (Vec::new(), 0.0, 0.0);
        for &[exit, entry] in self.loops.iter().chain([&[self.end; 2]]) {
            let (first, last) = ((8.0 * from) as usize + 1, (8.0 * exit.max(0.0)).ceil() as usize);
            let origin = self.signed_length(from);
            for place in (first..last).map(|step| step as f64 / 8.0) {
                let kink = if place % 2.0 >= 1.0 || place % 2.0 == 0.0 {
                    self.corner(place - 0.01 + 0.02 * f64::from(place % 2.0 == 1.0))
                } else {
                    1.0
                };
                if kink.abs() >= 0.01 {
                    samples.push((covered + self.signed_length(place) - origin, self.point(place)));
                } else if place % 2.0 == 1.5 {
                    // A mitre is a little longer than an arc.
                    covered -= self.offset * (2.0 * (0.5 * kink).tan() - kink);
                }
            }
            if exit > from {
                covered += self.signed_length(exit) - origin;
            }
            if exit > 0.0 && entry < self.end {
                // Where the crossing is very shallow, its two ends are found a little apart.
                covered += (self.point(entry) - self.point(exit)).dot(self.tangent(entry));
            }
            from = entry.max(from);
        }
        (samples, covered)
    }

    /// The lane keeps its promise. `slack` is for what the library cleans and this does not.
    #[track_caller]
    pub fn assert_matches(&self, lane: &Path, slack: f64) {
        let (bound, (samples, length)) = (lane.report().max_error + slack + 1e-8, self.samples());
        let describe = || {
            format!(
                "offset {} of {:?} {:?}",
                self.offset,
                self.curve.kind(),
                &self.curve.points()[..self.curve.points().len().min(40)]
            )
        };
        assert!(
            (lane.length() - length).abs() <= bound,
            "{} is not {length} to {bound:e}: {}",
            lane.length(),
            describe()
        );
        for (distance, point) in samples {
            let miss = lane.position(distance).truncate().distance(point);
            assert!(miss <= bound, "{miss:e} is over {bound:e} at {distance}: {}", describe());
        }
    }
}
