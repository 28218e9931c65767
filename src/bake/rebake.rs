//! Baking again after an edit, with the cells of the segments that did not change.

use bytemuck::{Pod, bytes_of, cast_slice};

use super::arc_length::Reuse;
use crate::curve::{Curve, CurveKind, Form, Piece};
use crate::error::Result;
use crate::memory::List;
use crate::runtime::{Path, Slot};

impl Slot {
    /// Rebakes the current path from `change` of its curve, and publishes the result unless
    /// another was published meanwhile. On any failure the slot is left alone.
    pub fn edit(&self, change: impl FnOnce(&Curve) -> Result<Curve>) -> Result<()> {
        let old = self.acquire();
        self.publish_if(old.rebake(&change(old.curve())?)?, old.version())
    }
}

impl Path {
    /// Bakes `curve` with this path's options, copying the cells of every segment that the two
    /// share. The result is bit for bit that of [`Self::bake`].
    pub fn rebake(&self, curve: &Curve) -> Result<Self> {
        // Lines and chords keep no errors to reuse, and are as quick to make as to copy.
        let is_reusable =
            !self.table().errors().is_empty() && self.table().block().header().strict == 0;
        let reuse = if is_reusable { self.shared_runs(curve)? } else { List::new() };
        Self::bake_reusing(curve, &self.options(), &reuse)
    }

    /// The runs of `curve`'s segments that this path has too, wherever they now stand.
    fn shared_runs(&self, curve: &Curve) -> Result<List<Reuse<'_>>> {
        let (count, old_count) = (curve.segment_count(), self.curve().segment_count());
        let (mut runs, mut next) = (List::new(), 0);
        while next < count {
            let run_from = |first: usize| {
                let known = with_same_points(curve, next, self.curve(), first);
                let pairs = (next + known..count).zip(first + known..old_count);
                let same = |&(new, old): &(usize, usize)| same_bits(curve, new, self.curve(), old);
                known + pairs.take_while(same).count()
            };
            let found = (self.knots_at(curve.knot(next)))
                .filter(|&first| first < old_count)
                .map(|first| (first, run_from(first)))
                .find(|&(_, length)| length > 0);
            if let Some((first, length)) = found {
                runs.push(Reuse { segments: next..next + length, table: self.table(), first })?;
            }
            next += found.map_or(1, |(_, length)| length);
        }
        Ok(runs)
    }
}

/// How many segments from these two on are the same by their control points alone, which is far
/// quicker to see than by building them.
fn with_same_points(curve: &Curve, index: usize, other: &Curve, other_index: usize) -> usize {
    if let (CurveKind::CatmullRom, CurveKind::CatmullRom) = (curve.kind(), other.kind()) {
        return with_same_neighbours(curve, index, other, other_index);
    }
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

/// The same for Catmull-Rom curves, whose segments also read the nearest other point on each side.
fn with_same_neighbours(curve: &Curve, index: usize, other: &Curve, other_index: usize) -> usize {
    if curve.parameter() != other.parameter() || !same_bits(curve, index, other, other_index) {
        return 0;
    }
    let (own, others) = (&curve.points()[index..], &other.points()[other_index..]);
    let same = own.iter().zip(others).take_while(|&(own, other)| same_words(own, other)).count();
    let steps = own[..same].windows(2).take_while(|pair| pair[0] != pair[1]).count();
    steps.saturating_sub(1).max(1)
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
    use glam::DVec3;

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
        let runs = path.shared_runs(&curve.with_points(&points).unwrap()).unwrap();
        let runs: Vec<_> = runs.into_iter().map(|run| (run.segments, run.first)).collect();
        assert_eq!(runs, [(0..19, 40), (21..59, 61), (61..110, 100), (111..159, 151)]);
    }
}
