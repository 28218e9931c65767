//! A derived curve while it is put together, and its way to a path.

use glam::DVec3;

use super::carry;
use crate::curve::{Chain, Curve, DEGREE, Derivation, Form, Link, MAX_SEGMENTS, Piece, Segment};
use crate::error::{Result, check_limit};
use crate::math::{greater, lesser, norm};
use crate::path::{BakeOptions, FrameMode, Path};

/// The share of a tolerance that a fit aims for. The rest is left to baking.
const TOLERANCE_SHARE: f64 = 0.1;

pub(super) struct Draft {
    /// The end of the last segment is among its knots.
    chain: Chain,
    links: Vec<Link>,
    /// The most that a fit may miss by, where that is less than the default.
    pub allowed: f64,
    /// The largest miss of any one place.
    pub miss: f64,
    /// The errors of length, which add up.
    pub drift: f64,
}

/// How far a [`Draft`] had come.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    segments: usize,
    pub miss: f64,
    drift: f64,
}

impl Draft {
    fn new(allowed: f64) -> Self {
        Self { chain: Chain::default(), links: Vec::new(), allowed, miss: 0.0, drift: 0.0 }
    }

    /// The path of the segments that `build` adds, baked as the first of `parents` was, but never
    /// with chords.
    pub fn bake(
        parents: &[&Path],
        closed: bool,
        build: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<Path> {
        let options = *parents[0].options();
        let budget = options.tolerance.map_or(f64::INFINITY, |all| TOLERANCE_SHARE * all);
        let attempt = |allowed: f64| {
            let mut draft = Self::new(allowed);
            build(&mut draft).map(|()| draft)
        };
        // A miss changes the length by its size times the turning, which is not known at first.
        let segments: usize = parents.iter().map(|parent| parent.curve().segment_count()).sum();
        let mut draft = attempt(3.0 * budget / (segments + 8) as f64)?;
        let fitted = draft.links.iter().any(|link| link.by_parameter == 1);
        if fitted && draft.error() > budget {
            draft = attempt(0.5 * lesser(draft.allowed, draft.miss) * (budget / draft.error()))?;
        }

        let inherited: f64 = parents.iter().map(|parent| parent.curve().fit_error()).sum();
        let fit_error = draft.error() + inherited;
        let Chain { mut knots, pieces } = draft.chain;
        knots.truncate(pieces.len() + usize::from(!closed));
        let parent_lap = match parents {
            [parent] if parent.is_closed() => parent.length(),
            _ => 0.0,
        };
        let derivation =
            Derivation { pieces, links: draft.links, kinks: Vec::new(), fit_error, parent_lap };
        let curve = Curve::from_derivation(&knots, closed, derivation)?;
        let bare = Path::bake(
            &curve,
            &BakeOptions { frame_mode: FrameMode::Upright, chords: 0, ..options },
        )?;
        carry::dress(bare, parents)
    }

    /// A miss counts twice: across the curve, and along it.
    fn error(&self) -> f64 {
        2.0 * self.miss + self.drift
    }

    pub fn missed_by(&mut self, miss: f64) {
        self.miss = greater(miss, self.miss);
    }

    pub fn end(&self) -> Option<DVec3> {
        self.chain.knots.last().copied()
    }

    /// The straight distance that the last segment covers.
    pub fn last_chord(&self) -> f64 {
        self.chain.knots.last_chunk().map_or(0.0, |&[start, end]| norm(end - start))
    }

    /// Adds a segment that starts where the last one ended, to within rounding.
    pub fn push(&mut self, segment: Segment, link: Link) -> Result<()> {
        check_limit("segments", self.links.len() + 1, MAX_SEGMENTS)?;
        self.chain.pieces.try_reserve(1)?;
        self.links.try_reserve(1)?;
        if self.chain.knots.is_empty() {
            self.chain.knots.push(segment.start);
        }
        self.chain.knots.push(segment.end);
        self.chain.pieces.push(segment.form.into());
        self.links.push(link);
        Ok(())
    }

    /// The place to go back to with [`Self::undo`].
    pub fn mark(&self) -> Mark {
        Mark { segments: self.links.len(), miss: self.miss, drift: self.drift }
    }

    /// Takes back the segments that were added since `mark`, and their errors.
    pub fn undo(&mut self, Mark { segments, miss, drift }: Mark) {
        self.chain.knots.truncate(segments + usize::from(segments > 0));
        self.chain.pieces.truncate(segments);
        self.links.truncate(segments);
        (self.miss, self.drift) = (miss, drift);
    }

    /// Closes a tiny gap by moving the end of the last segment, which keeps its tangents.
    pub fn move_end(&mut self, to: DVec3) {
        let (Some(end), Some(piece)) = (self.chain.knots.last_mut(), self.chain.pieces.last_mut())
        else {
            return;
        };
        let gap = to - std::mem::replace(end, to);
        let ease = |terms: &mut [DVec3]| {
            terms[1] += 3.0 * gap;
            terms[2] -= 2.0 * gap;
        };
        match piece.form() {
            Form::Cubic(mut terms) => {
                ease(&mut terms);
                *piece = Piece::from(Form::Cubic(terms));
            }
            Form::Polynomial(terms) => {
                let mut terms: [DVec3; DEGREE] = *terms;
                ease(&mut terms);
                *piece = Piece::from(Form::Polynomial(&terms));
            }
            _ => {}
        }
        self.missed_by(norm(gap));
    }
}
