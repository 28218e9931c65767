//! A derived curve while it is put together, and its way to a path.

use std::f64::consts::PI;

use glam::DVec3;

use super::carry;
use crate::curve::{Chain, Curve, Derivation, Form, Link, MAX_SEGMENTS, Segment, Turn};
use crate::error::{Result, check_limit};
use crate::memory::List;
use crate::numeric::{greater, held, lesser, norm};
use crate::runtime::{BakeOptions, FrameMode, Path};

/// The share of a tolerance that a fit aims for. The rest is left to baking.
const TOLERANCE_SHARE: f64 = 0.1;
/// What rounding does to a segment's length when it is cut or turned round, over its size.
pub(super) const CUT_NOISE: f64 = 16.0 * f64::EPSILON;

#[derive(Default)]
pub(super) struct Draft {
    /// The end of the last segment is among its knots.
    chain: Chain,
    links: List<Link>,
    kinks: List<f64>,
    /// As [`Derivation::kinks`], for the next segment that is added. Those after it have none.
    pub next_kink: f64,
    /// As [`Derivation::end_leans`].
    pub end_leans: [f64; 2],
    /// The most that a fit may miss by, where that is less than the default.
    pub allowed: f64,
    /// The largest miss of any one place.
    miss: f64,
    /// The errors of length, which add up.
    pub drift: f64,
}

impl Draft {
    /// The path of the segments that `build` adds, baked as the first of `parents` was, but never
    /// with chords.
    pub fn bake(
        parents: &[&Path],
        closed: bool,
        build: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<Path> {
        let options = parents[0].options();
        let budget = options.tolerance.map_or(f64::INFINITY, |all| TOLERANCE_SHARE * all);
        let attempt = |allowed: f64| {
            let mut draft = Self { allowed, ..Self::default() };
            build(&mut draft)?;
            if closed {
                draft.move_end(draft.chain.knots[0]);
                draft.end_leans = [0.0; 2];
            }
            Ok(draft)
        };
        // A miss changes the length by its size times the turning, which is not known at first.
        let segments: usize = parents.iter().map(|parent| parent.curve().segment_count()).sum();
        let first: Result<Self> = attempt(3.0 * budget / (segments + 8) as f64);
        let mut draft = first?;
        let fitted = draft.links.iter().any(|link| link.by_parameter == 1);
        if fitted && draft.error() > budget {
            draft = attempt(0.5 * lesser(draft.allowed, draft.miss) * (budget / draft.error()))?;
        }
        let inherited: f64 = parents.iter().map(|parent| parent.curve().fit_error()).sum();
        let fit_error = draft.error() + inherited;

        let Self { chain: Chain { mut knots, pieces }, links, mut kinks, end_leans, .. } = draft;
        knots.truncate(pieces.len() + usize::from(!closed));
        if kinks.iter().all(|&kink| kink == PI) {
            kinks.clear();
        }
        let parent_lap = match parents {
            [parent] if parent.is_closed() => parent.length(),
            _ => 0.0,
        };
        let derivation = Derivation {
            pieces: &pieces,
            links: &links,
            kinks: &kinks,
            end_leans,
            fit_error,
            parent_lap,
        };
        let curve = Curve::from_derivation(&knots, closed, derivation)?;
        let bare = Path::bake(
            &curve,
            &BakeOptions { frame_mode: FrameMode::Upright, chords: 0, ..options },
        )?;
        carry::with_attachments(bare, parents)
    }

    /// A miss counts twice: across the curve, and along it.
    fn error(&self) -> f64 {
        2.0 * self.miss + self.drift
    }

    pub fn missed_by(&mut self, miss: f64) {
        self.miss = greater(miss, self.miss);
    }

    /// Changes the parent's distance at each knot. Between knots the map keeps its shape.
    pub fn relink(&mut self, change: &dyn Fn(f64) -> f64) {
        for link in self.links.iter_mut() {
            let span = link.to - link.from;
            [link.from, link.to] = [link.from, link.to].map(change);
            let stretch = if span == 0.0 { 0.0 } else { (link.to - link.from) / span };
            link.bulge = link.bulge.map(|term| term * stretch);
        }
    }

    /// Where the last segment ends.
    pub fn end(&self) -> DVec3 {
        self.chain.knots.last().copied().unwrap_or_default()
    }

    /// Adds a segment that starts where the last one ended, to within far less than the tolerance.
    pub fn push(&mut self, segment: Segment, link: Link) -> Result<()> {
        check_limit("segments", self.links.len() + 1, MAX_SEGMENTS)?;
        match self.chain.knots.is_empty() {
            true => self.chain.knots.push(segment.start)?,
            false => self.move_end(segment.start),
        }
        self.chain.knots.push(segment.end)?;
        self.chain.pieces.push(segment.form.into())?;
        self.links.push(link)?;
        self.kinks.push(std::mem::take(&mut self.next_kink))?;
        Ok(())
    }

    /// Adds the part of a segment from t = `from` to `to`, in either order. It is not a swing.
    pub fn push_exact(&mut self, segment: Segment, [from, to]: [f64; 2], link: Link) -> Result<()> {
        let (width, [_, velocity, acceleration]) = (to - from, segment.derivatives(from));
        let mut restricted;
        let form = match segment.form {
            _ if width == 1.0 => return self.push(segment, link),
            Form::Line if width == -1.0 => Form::Line,
            Form::Cubic(mut terms) => {
                restrict(&mut terms, from, width);
                Form::Cubic(terms)
            }
            Form::Arc(Turn { angle, .. }) => Form::Arc(Turn {
                leave: velocity * width,
                bend: acceleration * (width * width),
                angle: held(angle * width.abs(), Turn::SLIGHTEST, angle),
            }),
            Form::Polynomial(terms) => {
                restricted = *terms;
                restrict(&mut restricted, from, width);
                Form::Polynomial(&restricted)
            }
            // Rounded ends would not give the direction of a very short piece of a line.
            _ => Form::Cubic([velocity * width, DVec3::ZERO, DVec3::ZERO]),
        };
        self.drift += CUT_NOISE * segment.size();
        self.push(Segment { start: segment.position(from), end: segment.position(to), form }, link)
    }

    /// Moves the last knot by far less than the tolerance. The segment is left to miss it, as easing
    /// a short one there would bend it sharply.
    fn move_end(&mut self, to: DVec3) {
        let end = self.chain.knots.last_mut().map_or(to, |end| std::mem::replace(end, to));
        self.missed_by(norm(to - end));
    }
}

/// Makes the coefficients of t, t² and so on into those of u, where t = `from` + `width` u.
#[inline(never)]
fn restrict(terms: &mut [DVec3], from: f64, width: f64) {
    for pass in 0..terms.len() {
        for k in (pass.saturating_sub(1)..terms.len() - 1).rev() {
            terms[k] += terms[k + 1] * from;
        }
    }
    let mut power = 1.0;
    for term in terms {
        power *= width;
        *term *= power;
    }
}
