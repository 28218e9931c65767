//! Closes the gaps in a chain of sections, by easing the sections on both sides towards each other.

use glam::DVec3;

use super::fit::Sample;
use crate::memory::{Collect, List, OutOfMemory};
use crate::numeric::{greater, held, lesser, norm};

/// How many sections a weld looks at for a long one, and how many other welds it may overlap.
const NEIGHBOURS: usize = 8;

/// A gap before one section.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// From the end of the section before to the start of this one.
    pub step: DVec3,
    /// The length to spread it over on each side, where there is room.
    pub spread: [f64; 2],
}

/// The lengths of the sections, in order.
#[derive(Clone, Copy)]
pub(super) struct Lengths<'a> {
    pub all: &'a [f64],
    pub closed: bool,
}

impl Lengths<'_> {
    /// The sections that lead away from the start of `section`: backwards on side 0, forwards on side 1.
    fn away_from(self, section: usize, side: usize) -> impl Iterator<Item = usize> {
        let count = self.all.len();
        let available = if self.closed { count } else { [section, count - section][side] };
        (0..available)
            .map(move |step| [section + 2 * count - 1 - step, section + step][side] % count)
    }

    /// On each side of the start of `section`, the way to the far end of the first section that is not
    /// a sliver beside its neighbours.
    pub fn adjoining(self, section: usize) -> [f64; 2] {
        [0, 1].map(|side| {
            let near =
                || self.away_from(section, side).take(NEIGHBOURS).map(|other| self.all[other]);
            let least = 0.1 * near().fold(0.0, greater);
            let slivers = near().take_while(|&length| length < least).count();
            near().take(slivers + 1).sum()
        })
    }

    /// As much of `wanted` as there is on each side, passing only a few joints that `have_gaps`.
    pub fn room(
        self,
        section: usize,
        wanted: [f64; 2],
        has_gap: impl Fn(usize) -> bool,
    ) -> [f64; 2] {
        [0, 1].map(|side| {
            let (mut room, mut gaps) = (0.0, 0);
            for other in self.away_from(section, side) {
                room += self.all[other];
                gaps += usize::from(has_gap((other + side) % self.all.len()));
                if room >= wanted[side] || gaps == NEIGHBOURS {
                    break;
                }
            }
            lesser(room, wanted[side])
        })
    }
}

/// One weld's shift of one section: `shift` times smoothstep of a share, which is linear in length.
#[derive(Clone, Copy)]
struct Ease {
    section: usize,
    /// It fixes the order in which one section's shifts are summed, and so their rounding.
    order: usize,
    shift: DVec3,
    /// The share at the section's start, and its change for each unit of length.
    start: f64,
    rate: f64,
}

/// The shifts that close every gap.
pub(super) struct Welds(List<Ease>);

impl Welds {
    /// `gaps` has an entry for each section. Each side takes a share of a gap in step with its spread.
    pub fn new(lengths: Lengths, gaps: &[Option<Gap>]) -> Result<Self, OutOfMemory> {
        let mut eases = List::new();
        for (joint, gap) in gaps.iter().enumerate() {
            let Some(Gap { step, spread }) = *gap else { continue };
            let spread = lengths.room(joint, spread, |other| gaps[other].is_some());
            for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                if spread[side] < f64::MIN_POSITIVE {
                    continue;
                }
                let shift = step * (sign * spread[side] / (spread[0] + spread[1]));
                let mut passed = 0.0;
                for section in lengths.away_from(joint, side) {
                    let to_start = [passed + lengths.all[section], passed][side];
                    let (start, rate) = (1.0 - to_start / spread[side], sign / spread[side]);
                    eases.push(Ease { section, order: eases.len(), shift, start, rate })?;
                    passed += lengths.all[section];
                    if passed >= spread[side] {
                        break;
                    }
                }
            }
        }
        eases.sort_unstable_by_key(|ease| (ease.section, ease.order));
        Ok(Self(eases))
    }

    pub fn of(&self, section: usize) -> Shift<'_> {
        let first = |section: usize| self.0.partition_point(|ease| ease.section < section);
        Shift(&self.0[first(section)..first(section + 1)])
    }
}

/// What the welds do to one section.
#[derive(Clone, Copy)]
pub(super) struct Shift<'a>(&'a [Ease]);

impl Shift<'_> {
    pub const NONE: Self = Self(&[]);

    pub fn is_none(self) -> bool {
        self.0.is_empty()
    }

    /// The lengths into the section at which a weld starts or ends, ascending.
    pub fn breaks(self, length: f64) -> Result<List<f64>, OutOfMemory> {
        let margin = 1e-6 * length;
        let places = self.0.iter().map(|ease| -ease.start / ease.rate);
        let mut breaks = places.filter(|&at| at > margin && at < length - margin).collect_list()?;
        breaks.sort_unstable_by(f64::total_cmp);
        breaks.dedup_by(|later, earlier| *later - *earlier <= margin);
        Ok(breaks)
    }

    /// The shift at a length `along` the section, and its derivative by that.
    pub fn at(self, along: f64) -> [DVec3; 2] {
        self.0.iter().fold([DVec3::ZERO; 2], |[sum, slope], &Ease { shift, start, rate, .. }| {
            let share = held(start + rate * along, 0.0, 1.0);
            [
                sum + shift * (share * share * (3.0 - 2.0 * share)),
                slope + shift * (6.0 * share * (1.0 - share) * rate),
            ]
        })
    }

    /// Moves a sample that is `along` the section, and goes `speed` along it for each unit of t.
    pub fn apply(self, sample: Sample, along: f64, speed: f64) -> Sample {
        let [shift, slope] = self.at(along);
        Sample {
            point: sample.point + shift,
            velocity: sample.velocity + slope * speed,
            noise: sample.noise
                + 8.0 * f64::EPSILON * (norm(shift) + norm(slope) * sample.distance),
            ..sample
        }
    }
}
