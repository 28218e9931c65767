//! Transported and authored frames on the exact curve.
//!
//! A path's own frames are carried along its table's tangent, and then fitted. Their error, times
//! an offset, would be far more than a lane's tolerance, so a lane works the same rules out again.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec3;

use super::stops::{ROUNDING, smooth_ends, stop_at};
use crate::curve::{Segment, Side};
use crate::math::{gain, greater, lesser};
use crate::path::nodes::{GAUSS, derivatives, directions};
use crate::path::{Attitude, FrameMode, Path, across, solid_angle_rates as twist_rates};

/// How far a stride may miss its two halves, in radians. They are kept, and are good to rounding.
const SETTLED: f64 = 1e-11;
/// The cosine of the most that a stride's tangent turns.
const ALIGNED: f64 = 0.7;
/// A stride narrower than this in t is on a hairpin.
const HAIRPIN: f64 = 1.0 / 512.0;
/// How far a path's frames may be from these, in radians, before they are taken to have gone
/// another way: past a hairpin that its table may not resolve, and elsewhere.
const AGREEMENT: [f64; 2] = [2e-3, 0.5];

/// A roll about the tangent, which is linear in a segment's t and in distance.
#[derive(Clone, Copy, Default)]
pub(super) struct Roll {
    pub start: f64,
    pub by_t: f64,
    pub by_distance: f64,
}

impl Roll {
    /// That of the curve's own rolls.
    pub fn of(path: &Path, index: usize) -> Self {
        let rolls = &path.curve().annotations().rolls;
        rolls.get(index).map_or_else(Self::default, |&roll| Self {
            start: libm::fmod(roll, TAU),
            by_t: rolls.get(index + 1).unwrap_or(&rolls[0]) - roll,
            by_distance: 0.0,
        })
    }

    #[inline(always)]
    pub fn at(&self, t: f64, distance: f64) -> f64 {
        self.start + self.by_t * t + self.by_distance * distance
    }
}

/// The exact frames of a path whose frames are carried.
pub(super) struct Bank<'a> {
    path: &'a Path,
    /// Short stretches of each segment, as their first t and the attitude there before any roll.
    strides: Vec<(f64, Attitude)>,
    /// Each segment's strides, and its whole roll unless the path's frames go another way.
    segments: Vec<(Range<usize>, Option<Roll>)>,
    /// What rounding may have done to a roll.
    pub doubt: f64,
    has_hairpin: bool,
}

impl<'a> Bank<'a> {
    #[inline(never)]
    pub fn new(path: &'a Path) -> Self {
        let (curve, mut ends) = (path.curve(), Vec::new());
        let authored = path.options().frame_mode_for(curve) == FrameMode::Authored;
        let ups = if authored { &curve.annotations().ups[..] } else { &[] };
        let mut bank = Self {
            path,
            strides: Vec::new(),
            segments: Vec::new(),
            doubt: 0.0,
            has_hairpin: false,
        };
        let mut latest: Option<Attitude> = None;
        for index in 0..curve.segment_count() {
            let (segment, [start, end]) = (curve.segment(index), path.segment_ends(index));
            let first = bank.strides.len();
            if start == end {
                bank.segments.push((first..first, None));
                continue;
            }
            let tangent = direction(&segment, 0.0, Side::Leaving);
            let mut attitude = match (ups.get(index).and_then(|&up| across(up, tangent)), latest) {
                (Some(up), _) => Attitude { tangent, up },
                (None, Some(latest)) => latest,
                (None, None) => Attitude::new(tangent, path.world_up().0),
            };
            smooth_ends(&segment, &mut ends);
            // A handle that is all but zero counts as zero here, but the table may turn with it.
            let creeps = |rest: DVec3| rest.abs().max_element() > ROUNDING * segment.size();
            bank.has_hairpin |= ends.len() > 1 || stop_at(&segment, 1.0).is_some_and(creeps);
            let mut from = 0.0;
            for &to in &ends {
                attitude = attitude.swung(direction(&segment, from, Side::Leaving));
                let (rough, _) = carried(&segment, attitude, from, to);
                attitude = bank.stride(&segment, [from, to], [attitude, rough], &mut 256);
                from = to;
            }
            bank.segments.push((first..bank.strides.len(), None));
            if authored {
                let at_seam = curve.is_closed() && end == path.length();
                let seam = at_seam.then(|| bank.strides[0].1.swung(attitude.tangent).up);
                let target = across(ups[(index + 1) % ups.len()], attitude.tangent).or(seam);
                let mismatch = target.map_or(0.0, |up| attitude.roll_to(up));
                bank.spread(index..index + 1, mismatch, [1.0, 0.0]);
                attitude = attitude.rolled(mismatch);
            }
            latest = Some(attitude);
        }
        if let Some(end) = latest.filter(|_| !authored) {
            let (start, loops) = (bank.strides[0].1, path.is_closed());
            let leftover = if loops { end.swung(start.tangent).roll_to(start.up) } else { 0.0 };
            bank.spread(0..curve.segment_count(), leftover, [0.0, 1.0 / path.length()]);
        }
        bank
    }

    /// A segment's whole roll, unless the path's own frames have to be followed there.
    pub fn roll(&self, index: usize) -> Option<Roll> {
        self.segments[index].1
    }

    /// The attitude before any roll. At a cusp it is the one on the given side.
    #[inline(never)]
    pub fn attitude(&self, index: usize, segment: &Segment, t: f64, side: Side) -> Attitude {
        let strides = &self.strides[self.segments[index].0.clone()];
        let passed = |&(from, _): &(f64, _)| from < t || from == t && side == Side::Leaving;
        let (from, start) = strides[strides[1..].partition_point(passed)];
        if from == t { start } else { carried(segment, start, from, t).0 }
    }

    /// Adds strides, and returns the attitude after them, of which `rough` is an estimate.
    fn stride(
        &mut self,
        segment: &Segment,
        [from, to]: [f64; 2],
        [start, rough]: [Attitude; 2],
        spare_halvings: &mut u32,
    ) -> Attitude {
        let middle = 0.5 * (from + to);
        let (halfway, first_doubt) = carried(segment, start, from, middle);
        let (end, second_doubt) = carried(segment, halfway, middle, to);
        let (miss, doubt) = (end.up.distance(rough.up), first_doubt + second_doubt);
        let turns = start.tangent.dot(halfway.tangent) < ALIGNED
            || end.tangent.dot(halfway.tangent) < ALIGNED;
        if (turns || miss > SETTLED + doubt) && to - from > 1e-12 && *spare_halvings > 0 {
            *spare_halvings -= 1;
            let halfway = self.stride(segment, [from, middle], [start, halfway], spare_halvings);
            let (rough, _) = carried(segment, halfway, middle, to);
            return self.stride(segment, [middle, to], [halfway, rough], spare_halvings);
        }
        // A tangent's rounding rolls the up only as far as the tangent leaves its line.
        let sine = |other: Attitude| other.tangent.cross(halfway.tangent).length();
        let turn = sine(start) + sine(end);
        self.doubt += lesser(doubt * (turn + doubt) + 8.0 * f64::EPSILON, doubt);
        self.has_hairpin |= to - from < HAIRPIN;
        self.strides.extend([(from, start), (middle, halfway)]);
        end
    }

    /// Sets the rolls of `segments`, with `angle` added at these rates by t and by distance. Half
    /// a turn is as short either way, so the path's frames choose.
    fn spread(&mut self, segments: Range<usize>, angle: f64, [by_t, by_distance]: [f64; 2]) {
        let allowed = AGREEMENT[usize::from(!std::mem::take(&mut self.has_hairpin))];
        for angle in [angle, angle - TAU.copysign(angle)] {
            let mut agrees = |index: usize| {
                let mut roll = Roll::of(self.path, index);
                (roll.by_t, roll.by_distance) = (roll.by_t + angle * by_t, angle * by_distance);
                self.segments[index].1 = Some(roll);
                self.segments[index].0.is_empty()
                    || [0.29, 0.83].into_iter().all(|t| self.gap(index, roll, t) <= allowed)
            };
            if segments.clone().all(&mut agrees) {
                return;
            }
        }
        self.segments[segments].iter_mut().for_each(|(_, roll)| *roll = None);
    }

    /// How far the path's up is rolled from this one.
    #[inline(never)]
    fn gap(&self, index: usize, roll: Roll, t: f64) -> f64 {
        let (path, curve) = (self.path, self.path.curve());
        let distance = path.table().distance_in(curve, index, t);
        let exact = self.attitude(index, &curve.segment(index), t, Side::Leaving);
        exact.rolled(roll.at(t, distance)).roll_to(path.any_frame(distance).up).abs()
    }
}

#[inline(never)]
fn direction(segment: &Segment, t: f64, side: Side) -> DVec3 {
    segment.direction(t, side).unwrap_or(DVec3::X)
}

/// `start` carried over a stretch on which the tangent turns little, and what rounding may do to it.
#[inline(never)]
fn carried(segment: &Segment, start: Attitude, from: f64, to: f64) -> (Attitude, f64) {
    let places = GAUSS.map(|(node, _)| from + node * (to - from));
    let [_, velocities, bends] = &derivatives(segment, gain(segment.size()), &places);
    let (tangents, slowness) = &directions(velocities);
    let rates = twist_rates(start.tangent, tangents, bends, slowness);
    let twist =
        rates.iter().zip(GAUSS).map(|(rate, (_, weight))| rate * weight).sum::<f64>() * (to - from);
    let slowest = slowness.iter().fold(1.0, |most, &one| greater(one, most));
    // So near a stop the direction is rounding, and its limit is taken in its place.
    let (twist, slowest) = if slowest < 1e9 { (twist, slowest) } else { (0.0, 1e9) };
    let end = start.swung(direction(segment, to, Side::Arriving)).rolled(twist);
    (end, 4.0 * f64::EPSILON * slowest)
}
