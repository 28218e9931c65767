//! Segments that are stored as they are, and what a curve keeps of the path that it came from.

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::{Curve, DEGREE, Form, MAX_SEGMENTS, Segment, Turn};
use crate::block::Section;
use crate::error::{
    Result, check_count, check_limit, check_number, check_numbers, check_points, ensure,
};
use crate::memory::List;
use crate::numeric::greater;

const LINE: u64 = 0;
const CUBIC: u64 = 1;
const ARC: u64 = 2;
const POLYNOMIAL: u64 = 3;

/// A [`Form`] as plain data.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Piece {
    form: u64,
    terms: [DVec3; DEGREE],
}

impl From<Form<'_>> for Piece {
    /// A swing cannot be stored: it has to be fitted first.
    fn from(form: Form) -> Self {
        let padded = |form, given: &[DVec3]| {
            let mut terms = [DVec3::ZERO; DEGREE];
            terms[..given.len()].copy_from_slice(given);
            Self { form, terms }
        };
        match form {
            Form::Line => padded(LINE, &[]),
            Form::Cubic(terms) => padded(CUBIC, &terms),
            Form::Arc(turn) => padded(ARC, &[turn.leave, turn.bend, DVec3::X * turn.angle]),
            Form::Polynomial(terms) => padded(POLYNOMIAL, terms),
            Form::Swing { .. } => unreachable!("a swing is fitted before it is stored"),
        }
    }
}

impl Turn {
    pub fn piece(self) -> Piece {
        Piece::from(if self.angle < Self::SLIGHTEST { Form::Line } else { Form::Arc(self) })
    }
}

impl Piece {
    #[inline]
    pub fn form(&self) -> Form<'_> {
        let [first, second, third, ..] = self.terms;
        match self.form {
            LINE => Form::Line,
            CUBIC => Form::Cubic([first, second, third]),
            ARC => Form::Arc(Turn { leave: first, bend: second, angle: third.x }),
            _ => Form::Polynomial(&self.terms),
        }
    }

    /// The same piece with each of its vectors passed through a linear map.
    pub fn mapped(mut self, map: impl Fn(DVec3) -> DVec3) -> Self {
        let vectors = if self.form == ARC { 2 } else { DEGREE };
        self.terms[..vectors].iter_mut().for_each(|term| *term = map(*term));
        self
    }
}

/// Segments, each from its knot to the next. A closed chain does not repeat its first knot.
#[derive(Debug, Default)]
pub(crate) struct Chain {
    pub knots: List<DVec3>,
    pub pieces: List<Piece>,
}

/// The segment of a chain with these knots and pieces.
#[inline]
pub(super) fn segment<'a>(knots: &[DVec3], pieces: &'a [Piece], index: usize) -> Segment<'a> {
    let end = *knots.get(index + 1).unwrap_or(&knots[0]);
    Segment { start: knots[index], end, form: pieces[index].form() }
}

/// The stretch of a parent path that one segment stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    /// Which of a route's parts, or 0.
    pub parent: u32,
    /// 1 if u is the segment's t, and 0 if it is the share of the segment's length.
    pub by_parameter: u32,
    /// The parent's distance at u = 0. It runs on past a closed parent's seam.
    pub from: f64,
    /// The same at u = 1.
    pub to: f64,
    /// What is added between them: u (1 - u) times the polynomial with these coefficients.
    pub bulge: [f64; DEGREE - 1],
}

/// All that a derived curve holds beside its knots, which are its points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Derivation<'a> {
    /// One for each segment.
    pub pieces: &'a [Piece],
    /// One for each segment, or none if the curve shares its parent's t.
    pub links: &'a [Link],
    /// For each segment, the most that the turn at its first knot counts for to a run, in radians.
    /// It is less than the true turn where offsetting made some of that. Empty if all count in full.
    pub kinks: &'a [f64],
    /// The angle that offsetting made between its tangent and its parent's, at its start and at its
    /// end. A route does not count that as a corner.
    pub end_leans: [f64; 2],
    /// How far a position may be from the exact curve's at the same distance.
    pub fit_error: f64,
    /// The length of a closed parent, or zero.
    pub parent_lap: f64,
}

impl Derivation<'_> {
    /// Its single numbers, as [`Section::Derivation`] holds them.
    pub(super) fn record(self) -> [f64; 4] {
        [self.fit_error, self.parent_lap, self.end_leans[0], self.end_leans[1]]
    }

    pub(super) fn check(&self, knots: &[DVec3], closed: bool) -> Result<()> {
        let segments = self.pieces.len();
        ensure!(segments > 0, InvalidArgument, "a derived curve needs at least one segment");
        check_limit("segments", segments, MAX_SEGMENTS)?;
        check_count("points", knots.len(), segments + usize::from(!closed))?;
        for (name, value) in [("fit_error", self.fit_error), ("parent_lap", self.parent_lap)] {
            check_number(name, value)?;
            ensure!(value >= 0.0, InvalidArgument, "{name} is {value}, but must not be negative");
        }
        for (index, piece) in self.pieces.iter().enumerate() {
            check_points("a segment's terms", &piece.terms)?;
            let sound = match piece.form() {
                Form::Arc(turn) => (Turn::SLIGHTEST..=1.001 * PI).contains(&turn.angle),
                _ => piece.form <= POLYNOMIAL,
            };
            ensure!(sound, InvalidArgument, "segment {index} is not of a known form");
        }
        if !self.links.is_empty() {
            check_count("links", self.links.len(), segments)?;
        }
        if !self.kinks.is_empty() {
            check_count("kinks", self.kinks.len(), segments)?;
        }
        let angles = self.kinks.iter().chain(&self.end_leans).all(|kink| (0.0..=PI).contains(kink));
        ensure!(angles, InvalidArgument, "a kink is not an angle from 0 to pi");
        let mut parent = 0;
        for (index, link) in self.links.iter().enumerate() {
            check_numbers("a link's ends", &[link.from, link.to])?;
            check_numbers("a link's terms", &link.bulge)?;
            let in_order = link.parent == parent || (index > 0 && link.parent == parent + 1);
            ensure!(in_order && link.by_parameter <= 1, InvalidArgument, "link {index} is unsound");
            parent = link.parent;
        }
        Ok(())
    }
}

impl Curve {
    /// What a derived curve holds beside its points.
    #[inline]
    pub(crate) fn derivation(&self) -> Option<Derivation<'_>> {
        let &[fit_error, parent_lap, end_leans @ ..] =
            self.block.items::<[f64; 4]>(Section::Derivation).first()?;
        Some(Derivation {
            pieces: self.block.items(Section::Pieces),
            links: self.block.items(Section::Links),
            kinks: self.block.items(Section::Kinks),
            end_leans,
            fit_error,
            parent_lap,
        })
    }

    /// The most that the turn from the end of segment `before` to the start of segment `after`
    /// counts for to a run, in radians. Any segments between them have no length.
    pub(crate) fn kink_limit(&self, before: usize, after: usize) -> f64 {
        let kinks = self.derivation().map_or(&[][..], |derivation| derivation.kinks);
        if kinks.is_empty() {
            return PI;
        }
        let end = if after > before { after } else { after + kinks.len() };
        (before + 1..=end).map(|knot| kinks[knot % kinks.len()]).fold(0.0, greater)
    }

    /// As [`Derivation::end_leans`].
    pub(crate) fn end_leans(&self) -> [f64; 2] {
        self.derivation().map_or([0.0; 2], |derivation| derivation.end_leans)
    }

    /// How far this curve may be from the exact one that it stands for. Only a curve that was
    /// fitted to another has any.
    pub(crate) fn fit_error(&self) -> f64 {
        self.derivation().map_or(0.0, |derivation| derivation.fit_error)
    }
}
