//! Where a path stands in relation to a point: closest points, ranges, bounds and outlines.
//!
//! All of it works on the table's cells, so every kind of curve is treated alike.

mod bounds;
pub(crate) mod boxes;
mod chords;
mod closest;
mod gap;
mod nearest;
pub(crate) mod node;
mod reach;
mod settle;
mod walk;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::Path;
use crate::numeric::simd::baseline;
use crate::numeric::{lesser, norm};

/// A place on a path, as found from a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Closest {
    /// The point on the path.
    pub position: DVec3,
    /// Its distance along the path, in `0..=length`.
    pub distance: f64,
    /// The same place, on the lap that was asked about. With no window it is `distance`.
    pub travel: f64,
    /// From the query point to `position`, in a straight line.
    pub gap: f64,
}

/// A part of a path, by travel. On a closed path it may be on any lap and cross the seam.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Stretch {
    /// Where it begins.
    pub from: f64,
    /// Where it ends, which is not before `from`.
    pub to: f64,
}

/// A cell, and u in it.
#[derive(Clone, Copy)]
struct Place {
    cell: usize,
    u: f64,
}

/// The cells from one place to a later one.
#[derive(Clone, Copy)]
struct Span {
    first: Place,
    last: Place,
}

impl Span {
    /// The values of u that it covers in one of its cells.
    #[inline(always)]
    fn part(&self, cell: usize) -> (f64, f64) {
        // Chosen by index, as the compiler would choose between doubles with a branch.
        let from = [0.0, self.first.u][usize::from(cell == self.first.cell)];
        (from, [1.0, self.last.u][usize::from(cell == self.last.cell)])
    }
}

impl Path {
    #[inline(always)]
    fn whole_span(&self) -> Span {
        let last = Place { cell: self.table.cells().len() - 1, u: 1.0 };
        Span { first: Place { cell: 0, u: 0.0 }, last }
    }

    /// Between two distances in `0..=length`.
    #[inline(always)]
    fn span(&self, from: f64, to: f64) -> Span {
        let place = |distance| {
            let (cell, _, u) = self.table.locate(distance);
            Place { cell, u }
        };
        Span { first: place(from), last: place(to) }
    }

    /// Where a cell starts. One past the last is the end of the path.
    #[inline(always)]
    fn joint(&self, cell: usize) -> DVec3 {
        self.table.cells().joint(cell)
    }

    /// A place as seen from `point`, on the first lap.
    #[inline(never)]
    fn describe(&self, place: Place, point: DVec3) -> Closest {
        baseline!(simd => self.describe_in_lanes(simd, place, point))
    }

    #[inline(always)]
    fn describe_in_lanes<S: Simd>(
        &self,
        simd: S,
        Place { cell, u }: Place,
        point: DVec3,
    ) -> Closest {
        let (starts, own) = (self.table.starts(), self.table.cells().get(cell));
        let (position, distance) = match u < 1.0 {
            true => (
                DVec3::from_slice(own.position_lanes(simd, u).as_slice()),
                lesser(starts[cell] + u * own.width(), starts[cell + 1]),
            ),
            false => (self.joint(cell + 1), starts[cell + 1]),
        };
        Closest { position, distance, travel: distance, gap: norm(position - point) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Curve;
    use crate::bake::{arc_length::Fitted, table::write_table};
    use crate::memory::List;
    use crate::runtime::table::FullCell;

    /// Cells that wander, and are not as long as they claim, as a file might hold.
    fn arbitrary_path(
        exponents: impl Strategy<Value = i32> + Clone,
    ) -> impl Strategy<Value = Path> {
        let number = (-1.0..1.0, exponents).prop_map(|(share, power)| share * 10f64.powi(power));
        let cell = prop::array::uniform25(number).prop_map(|numbers: [f64; 25]| {
            let terms: [_; 8] =
                std::array::from_fn(|power| DVec3::from_slice(&numbers[3 * power..]));
            FullCell::new(terms, numbers[24].abs())
        });
        prop::collection::vec(cell, 1..80).prop_map(|mut cells| {
            let mut next = DVec3::X;
            for (index, full) in cells.iter_mut().enumerate().rev() {
                let mut terms = full.cell().terms();
                terms[1] += next - terms.iter().sum::<DVec3>();
                let cell = FullCell::new(terms, full.cell().width());
                (*full, next) = (cell.placed(0, index as f64 / 80.0), terms[0]);
            }
            let curve = Curve::polyline(&[DVec3::ZERO, DVec3::X], false).unwrap();
            let fitted = Fitted::new(List::from_slice(&cells).unwrap(), 0.0);
            Path::new(write_table(&curve, curve.header(), &fitted).unwrap())
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn any_cells_give_the_least_gap(path in arbitrary_path(-3..2)) {
            let piece = |cell| gap::CellGap::new(cell, DVec3::ONE);
            let least = path.table.cells().iter().map(piece).flat_map(|piece| {
                (0..=64).map(move |step| piece.squared_gap(f64::from(step) / 64.0).sqrt() / piece.gain)
            });
            prop_assert!(path.closest(DVec3::ONE)?.gap <= least.fold(f64::MAX, f64::min) + 1e-9);
        }

        #[test]
        fn cells_of_any_size_give_finite_answers(path in arbitrary_path(-320..150)) {
            let (point, middle) = (DVec3::ONE, 0.5 * path.length());
            for found in [
                path.closest(point)?,
                path.closest_within(point, 0.5 * middle, middle)?,
                path.ahead(0.0, 1e100)?,
            ] {
                prop_assert!(found.gap.is_finite() && found.travel.is_finite());
            }
            prop_assert!(path.stretches_within(point, 1e100, &mut [])? <= 8 * path.table.cells().len());
            prop_assert!(path.bounds().0.is_finite() && path.bounds().1.is_finite());
        }
    }
}
