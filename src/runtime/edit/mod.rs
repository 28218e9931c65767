//! Editing: a new curve from an old one, a new path from both, and followers carried across.

mod knots;
mod mapping;

use bytemuck::{Pod, bytes_of, cast_slice};
use glam::DVec3;

use super::Path;
use crate::bake::arc_length::Reuse;
use crate::curve::{Curve, CurveKind, Form, Piece};
use crate::error::{Result, check_count, error};
use crate::trajectory::Leg;
pub(super) use knots::Knots;
pub use mapping::Keep;

pub(crate) use super::version::{CurveRecord, OptionsRecord, hash_sections};

impl Curve {
    /// The same kind of curve with other [`Self::points`], and the same annotations.
    ///
    /// Values of t, such as markers, are not renumbered. It fails if the annotations no longer
    /// fit, as when a knot is added to a curve that has a roll at each.
    pub fn with_points(&self, points: &[DVec3]) -> Result<Self> {
        let bare = match self.trajectory() {
            Some(trajectory) => {
                check_count("points", points.len(), 3)?;
                let leg = Leg { from: points[0], to: points[1], offset: points[2] };
                Self::from_trajectory(trajectory, &leg)?
            }
            None => Self::new(self.kind(), points, self.is_closed(), self.parameter())?,
        };
        bare.with_annotations(self.annotations().clone()).map_err(|cause| {
            error!(InvalidArgument, "the curve's annotations do not fit the new points: {cause}")
        })
    }
}

impl Path {
    /// Bakes `curve` with this path's options, copying the cells of every segment that the two
    /// share. The result is bit for bit that of [`Self::bake`].
    pub fn rebake(&self, curve: &Curve) -> Result<Self> {
        let reuse = if self.options.chords == 0 { self.shared_runs(curve) } else { Vec::new() };
        Self::bake_reusing(curve, &self.options, &reuse)
    }

    /// The runs of `curve`'s segments that this path has too, wherever they now stand.
    fn shared_runs(&self, curve: &Curve) -> Vec<Reuse<'_>> {
        let (count, old_count) = (curve.segment_count(), self.curve.segment_count());
        let (mut runs, mut next) = (Vec::new(), 0);
        while next < count {
            let run_from = |first: usize| {
                let known = with_same_points(curve, next, &self.curve, first);
                let pairs = (next + known..count).zip(first + known..old_count);
                let same = |&(new, old): &(usize, usize)| same_bits(curve, new, &self.curve, old);
                known + pairs.take_while(same).count()
            };
            let found = (self.knots_at(curve.knot(next)))
                .map(|first| (first, run_from(first)))
                .find(|&(_, length)| length > 0);
            if let Some((first, length)) = found {
                runs.push(Reuse { segments: next..next + length, table: &self.table, first });
            }
            next += found.map_or(1, |(_, length)| length);
        }
        runs
    }
}

/// How many segments from these two on are the same by their control points alone, which is far
/// quicker to see than by building them.
fn with_same_points(curve: &Curve, index: usize, other: &Curve, other_index: usize) -> usize {
    // How many points each segment adds, and how many more it reads.
    let (step, more) = match (curve.kind(), other.kind()) {
        (CurveKind::Bezier, CurveKind::Bezier) => (3, 1),
        (CurveKind::Hermite, CurveKind::Hermite) => (3, 2),
        (CurveKind::Polyline, CurveKind::Polyline) => (1, 1),
        _ => return 0,
    };
    let pairs = curve.points()[step * index..].iter().zip(&other.points()[step * other_index..]);
    pairs.take_while(|&(own, other)| same_words(own, other)).count().saturating_sub(more) / step
}

/// Whether two segments bake to the same bits. `==` would not tell the two zeros apart.
#[inline(always)]
fn same_bits(curve: &Curve, index: usize, other: &Curve, other_index: usize) -> bool {
    let (own, other) = (curve.segment_inlined(index), other.segment_inlined(other_index));
    same_words(&[own.start, own.end], &[other.start, other.end])
        && match (own.form, other.form) {
            (Form::Line, Form::Line) => true,
            (Form::Cubic(own), Form::Cubic(other)) => same_words(&own, &other),
            (Form::Swing { .. }, _) | (_, Form::Swing { .. }) => false,
            (own, other) => same_words(&Piece::from(own), &Piece::from(other)),
        }
}

#[inline(always)]
fn same_words<T: Pod>(own: &T, other: &T) -> bool {
    let [own, other]: [&[u64]; 2] = [own, other].map(|value| cast_slice(bytes_of(value)));
    own.iter().zip(other).fold(0, |bits, (own, other)| bits | (own ^ other)) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BakeOptions;

    #[test]
    fn only_edited_segments_are_baked_again() {
        let knot = |index: u32| DVec3::new(index.into(), (index * index % 7).into(), 0.0);
        let mut points: Vec<_> = (0..200).map(knot).collect();
        let curve = Curve::polyline(&points, false).unwrap();
        let path = Path::bake(&curve, &BakeOptions::default()).unwrap();
        points.push(knot(200));
        points.remove(150);
        points.insert(100, DVec3::NEG_ONE);
        points[60].z = -0.0;
        points.drain(..40);
        let runs = path.shared_runs(&curve.with_points(&points).unwrap());
        let runs: Vec<_> = runs.into_iter().map(|run| (run.segments, run.first)).collect();
        assert_eq!(runs, [(0..19, 40), (21..59, 61), (61..110, 100), (111..159, 151)]);
    }
}
