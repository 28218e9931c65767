//! One cell of a table: position as a polynomial in distance. Only this file knows a cell's bytes.

use std::marker::PhantomData;
use std::ptr::NonNull;

use bytemuck::{Pod, Zeroable, cast_mut, cast_slice, cast_slice_mut};
use fearless_simd::{Simd, f32x4, f32x8, f64x4, f64x8, prelude::*};
use glam::{DVec3, DVec4, Vec3};

use crate::error::numbered;
use crate::numeric::{norm, unit};

/// The number of coefficients: the degree is 7.
pub(crate) const TERMS: usize = 8;
/// After the last cell come the path's end point and a zero.
const END_WORDS: usize = 4;
/// The most that rounding to a float changes a number by, as a share of the result.
const FLOAT_ROUNDING: f64 = 0.5 * f32::EPSILON as f64;

/// How all the cells of one path are stored. Each starts with its anchor, the point at u = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub(crate) enum Encoding {
    /// A [`FullCell`].
    Full = 0,
    /// The anchor, the linear term and the rate, then the six higher terms as floats.
    Compact = 1,
    /// The anchor and the rate. It runs straight to the next anchor.
    Line = 2,
}

numbered!(Encoding, "encoding", [Full, Compact, Line]);

/// Runs `$body` with `$known` as a constant equal to `$encoding`, so that each encoding gets code of
/// its own.
macro_rules! with_encoding {
    ($encoding:expr, $known:ident => $body:expr) => {
        $crate::runtime::table::cell::with_encoding!(@ $encoding, $known => $body; Full, Compact, Line)
    };
    (@ $encoding:expr, $known:ident => $body:expr; $($variant:ident),+) => {
        match $encoding {
            $($crate::runtime::table::Encoding::$variant => {
                const $known: $crate::runtime::table::Encoding = $crate::runtime::table::Encoding::$variant;
                $body
            })+
        }
    };
}
pub(crate) use with_encoding;

impl Encoding {
    /// The size of a cell, in doubles.
    #[inline(always)]
    pub const fn words(self) -> usize {
        1 << match self {
            Self::Full => 5,
            Self::Compact => 4,
            Self::Line => 2,
        }
    }

    /// The bytes of `count` cells and the end point.
    pub fn bytes(self, count: usize) -> usize {
        count.saturating_mul(8 * self.words()).saturating_add(8 * END_WORDS)
    }

    /// Writes `cell` over the zeros of `words`.
    #[inline(always)]
    pub fn write<S: Simd>(self, simd: S, cell: &FullCell, words: &mut [f64]) {
        let [first, higher @ ..] = cell.cell().rows(simd);
        match self {
            Self::Full => {
                let used =
                    f64x8::simd_from(simd, [1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0]).simd_gt(0.0);
                first.store_slice(&mut words[..8]);
                for (row, words) in higher.into_iter().zip(words[8..32].chunks_exact_mut(8)) {
                    used.select(row, f64x8::splat(simd, 0.0)).store_slice(words);
                }
            }
            Self::Compact => {
                let (doubles, floats) = words[..16].split_at_mut(7);
                let floats: &mut [[f32; 6]] = cast_slice_mut(floats);
                // The linear term takes up what the others lose, so that the end is still hit.
                let mut lost = f64x8::splat(simd, 0.0);
                for (floats, row) in floats.iter_mut().zip(higher) {
                    let rounded = row.narrow(row).split().0;
                    *floats =
                        [rounded[0], rounded[1], rounded[2], rounded[4], rounded[5], rounded[6]];
                    lost += row - widened(rounded);
                }
                let ((anchor, linear), (even, odd)) = (first.split(), lost.split());
                anchor.store_slice(&mut doubles[..4]);
                (linear + (even + odd)).store_slice(&mut doubles[3..]);
                doubles[6] = cell.rows[1].w;
            }
            Self::Line => cell.anchor().extend(cell.rows[1].w).write_to_slice(words),
        }
    }
}

/// A cell in doubles, as baking makes it. It does not depend on where along the path it stands, so
/// an edit can reuse it.
///
/// It fills four cache lines, each with two coefficients laid out as two vectors of four lanes. The
/// spare lanes hold its width and its rate, and while it is being baked, the baker's notes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct FullCell {
    rows: [DVec4; TERMS],
}

impl FullCell {
    /// From its first coefficients, that of u⁰ first. A width too small to have a finite
    /// reciprocal counts as none.
    #[inline(always)]
    pub fn new<const N: usize>(terms: [DVec3; N], width: f64) -> Self {
        let mut rows = [DVec4::ZERO; TERMS];
        rows.iter_mut().zip(terms).for_each(|(row, term)| *row = term.extend(0.0));
        if width >= f64::MIN_POSITIVE {
            (rows[0].w, rows[1].w) = (width, 1.0 / width);
        }
        Self { rows }
    }

    /// The same cell, starting at t = `from` in that segment of its curve.
    #[inline(always)]
    pub fn placed(mut self, segment: usize, from: f64) -> Self {
        // A whole number is kept as a double so that no lane holds a denormal, which is slow.
        (self.rows[2].w, self.rows[3].w) = (from, f64::from(segment as u32));
        self
    }

    /// The segment and the t that it was [`Self::placed`] at.
    #[inline(always)]
    pub fn place(&self) -> (usize, f64) {
        (self.rows[3].w as u32 as usize, self.rows[2].w)
    }

    /// Two numbers that the baker keeps with a segment's first cell.
    #[inline(always)]
    pub fn notes(&self) -> [f64; 2] {
        [self.rows[4].w, self.rows[5].w]
    }

    #[inline(always)]
    pub fn set_notes(&mut self, notes: [f64; 2]) {
        [self.rows[4].w, self.rows[5].w] = notes;
    }

    /// Says that the cell which belongs in this one's place lies so many places on.
    #[inline(always)]
    pub fn set_shift(&mut self, shift: i32) {
        self.rows[6].w = shift.into();
    }

    /// Each of `cells` in the place where it belongs.
    #[inline(always)]
    pub fn in_order(cells: &[Self]) -> impl Iterator<Item = &Self> {
        let shifted =
            |(place, cell): (usize, &Self)| place.wrapping_add(cell.rows[6].w as i32 as usize);
        cells.iter().enumerate().map(shifted).map(|place| &cells[place])
    }

    #[inline(always)]
    pub fn anchor(&self) -> DVec3 {
        self.rows[0].truncate()
    }

    #[inline(always)]
    pub fn cell(&self) -> Cell<'_> {
        self.read_as(Encoding::Full)
    }

    /// A cell that is at `point` when u is 0, whichever encoding it is read in.
    #[inline(always)]
    pub(super) fn resting_at(point: DVec3) -> Self {
        let mut cell = Self::zeroed();
        point.write_to_slice(cast_mut::<_, [f64; 32]>(&mut cell));
        cell
    }

    #[inline(always)]
    pub(super) fn read_as(&self, encoding: Encoding) -> Cell<'_> {
        Cell { words: NonNull::from(self).cast(), encoding, borrow: PhantomData }
    }
}

/// A path's cells, and its end point.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    words: &'a [f64],
    encoding: Encoding,
}

impl<'a> Cells<'a> {
    #[inline(always)]
    pub fn new(words: &'a [f64], encoding: Encoding) -> Self {
        Self { words, encoding }
    }

    #[inline(always)]
    pub fn encoding(self) -> Encoding {
        self.encoding
    }

    /// The same cells, for a caller that has their encoding as a constant.
    #[inline(always)]
    pub fn known_as(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.words.len().saturating_sub(END_WORDS) >> self.encoding.words().ilog2()
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Cell<'a> {
        assert!(index < self.len());
        // SAFETY: as asserted.
        unsafe { self.get_unchecked(index) }
    }

    /// # Safety
    /// `index` must be below the length.
    #[inline(always)]
    pub unsafe fn get_unchecked(self, index: usize) -> Cell<'a> {
        // SAFETY: the caller's promise.
        let words = unsafe { NonNull::from(self.words).cast().add(index * self.encoding.words()) };
        Cell { words, encoding: self.encoding, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Cell<'a>> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// Where a cell starts. One past the last is the end of the path.
    #[inline(always)]
    pub fn joint(self, index: usize) -> DVec3 {
        DVec3::from_slice(&self.words[index * self.encoding.words()..][..3])
    }

    /// [`Self::joint`] in the first three lanes.
    #[inline(always)]
    pub fn joint_lanes<S: Simd>(self, simd: S, index: usize) -> f64x4<S> {
        f64x4::from_slice(simd, &self.words[index * self.encoding.words()..][..4])
    }

    /// The joints of `count` cells from `first` on, by their place among those. Any later place
    /// gives the end of the last. Only the run's own bounds are checked.
    #[inline(always)]
    pub fn joints_from<S: Simd>(
        self,
        simd: S,
        first: usize,
        count: usize,
    ) -> impl Fn(usize) -> f64x4<S> {
        let stride = self.encoding.words();
        let words = &self.words[first * stride..][..count * stride + END_WORDS];
        #[inline(always)]
        move |place| {
            let start = place.min(count) * stride;
            // SAFETY: `start` is at most `count * stride`.
            f64x4::from_slice(simd, unsafe { words.get_unchecked(start..start + 4) })
        }
    }

    /// The stored form of the cells from `first` up to `end`.
    pub fn words(self, first: usize, end: usize) -> &'a [f64] {
        &self.words[first * self.encoding.words()..end * self.encoding.words()]
    }
}

/// Position as a polynomial in u, the share of the cell's width that has been covered.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    /// The cell, followed in a line by at least [`END_WORDS`] more.
    words: NonNull<f64>,
    encoding: Encoding,
    borrow: PhantomData<&'a [f64]>,
}

impl<'a> Cell<'a> {
    /// All the words that it depends on.
    #[inline(always)]
    fn words(self) -> &'a [f64] {
        let count =
            self.encoding.words() + if self.encoding == Encoding::Line { END_WORDS } else { 0 };
        // SAFETY: every constructor gives it that many.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr(), count) }
    }

    /// Where it lies. A loop that keeps only this lets the compiler know the encoding.
    #[inline(always)]
    pub(super) fn address(self) -> NonNull<f64> {
        self.words
    }

    /// # Safety
    /// `address` must be that of a cell in this encoding, which lives for as long as the result.
    #[inline(always)]
    pub(super) unsafe fn at(address: NonNull<f64>, encoding: Encoding) -> Self {
        Self { words: address, encoding, borrow: PhantomData }
    }

    /// A compact cell's higher terms.
    #[inline(always)]
    fn floats(self) -> &'a [f32] {
        cast_slice(&self.words()[7..16])
    }

    /// The distance that it covers.
    #[inline(always)]
    pub fn width(self) -> f64 {
        match self.encoding {
            Encoding::Full => self.words()[3],
            _ if self.rate() == 0.0 => 0.0,
            Encoding::Compact => 1.0 / self.rate(),
            Encoding::Line => norm(self.term(1)),
        }
    }

    /// One over the width, or zero for an empty cell.
    #[inline(always)]
    pub fn rate(self) -> f64 {
        match self.encoding {
            Encoding::Full => self.words()[7],
            Encoding::Compact => self.words()[6],
            Encoding::Line => self.words()[3],
        }
    }

    /// The coefficient of u to the `power`. The first is a position; the rest are relative to it.
    #[inline(always)]
    pub fn term(self, power: usize) -> DVec3 {
        let at = |word: usize| DVec3::from_slice(&self.words()[word..][..3]);
        match (self.encoding, power) {
            (_, 0) => at(0),
            (Encoding::Full, _) => at(4 * power),
            (Encoding::Compact, 1) => at(3),
            (Encoding::Compact, _) => Vec3::from_slice(&self.floats()[3 * (power - 2)..]).into(),
            (Encoding::Line, 1) => at(4) - at(0),
            (Encoding::Line, _) => DVec3::ZERO,
        }
    }

    /// Every [`Self::term`].
    #[inline(always)]
    pub fn terms(self) -> [DVec3; TERMS] {
        let mut terms = [DVec3::ZERO; TERMS];
        with_encoding!(self.encoding, KNOWN => for (power, term) in terms.iter_mut().enumerate() {
            *term = Self { encoding: KNOWN, ..self }.term(power);
        });
        terms
    }

    /// The terms in pairs, each in the first three lanes of its half. The other lanes are finite.
    #[inline(always)]
    pub fn rows<S: Simd>(self, simd: S) -> [f64x8<S>; TERMS / 2] {
        let mut rows = [f64x8::splat(simd, 0.0); TERMS / 2];
        match self.encoding {
            Encoding::Full => {
                for (row, words) in rows.iter_mut().zip(self.words().as_chunks::<8>().0) {
                    *row = f64x8::simd_from(simd, *words);
                }
            }
            Encoding::Compact => {
                let (words, floats) = (self.words(), self.floats());
                let linear = f64x4::from_slice(simd, &words[3..7]);
                rows[0] = f64x4::from_slice(simd, &words[..4]).combine(linear);
                for (row, first) in rows[1..].iter_mut().zip([0, 6, 12]) {
                    let even = f32x4::from_slice(simd, &floats[first..][..4]);
                    // The last term is read with the float before it, as none comes after.
                    let odd = match first {
                        12 => {
                            let last = f32x4::from_slice(simd, &floats[14..]);
                            last.slide::<1>(last)
                        }
                        _ => f32x4::from_slice(simd, &floats[first + 3..][..4]),
                    };
                    *row = widened(even.combine(odd));
                }
            }
            Encoding::Line => {
                let anchor = f64x4::from_slice(simd, &self.words()[..4]);
                rows[0] = anchor.combine(f64x4::from_slice(simd, &self.words()[4..8]) - anchor);
            }
        }
        rows
    }

    /// The sum of the sizes of all its numbers that no query uses. Those of a baked cell are zero.
    #[inline(always)]
    pub fn unused(self) -> f64 {
        match self.encoding {
            Encoding::Full => (2..TERMS).map(|power| self.words()[4 * power + 3].abs()).sum(),
            _ => 0.0,
        }
    }

    /// The most that the compact encoding moves it, or has moved it: both give the same bits.
    ///
    /// Rounding changes term k by δ, and the linear term takes that up, which adds δ (u - uᵏ). That
    /// is less than δ. The width is rounded twice, and the linear term once.
    #[inline(always)]
    pub fn compaction_error<S: Simd>(self, simd: S) -> f64 {
        let [_, a, b, c] = self.rows(simd);
        let (ab, c) = (a.narrow(b).abs().split(), c.narrow(c).abs().split().0);
        let (even, odd) = (ab.0 + ab.1 + c).split();
        let sizes = even + odd;
        // The floats' sum is rounded too, and the sum of the axes is no less than the length.
        1.001 * FLOAT_ROUNDING * f64::from(sizes[0] + sizes[1] + sizes[2])
    }

    /// Position as the even terms plus u times the odd ones: two short chains, which together
    /// fill one vector.
    #[inline(always)]
    pub fn position(self, u: f64) -> DVec3 {
        let (square, c) = (u * u, self.terms());
        let chain = |k: usize| c[k] + square * (c[k + 2] + square * (c[k + 4] + square * c[k + 6]));
        chain(0) + u * chain(1)
    }

    /// The bits of [`Self::position`] in the first three lanes.
    #[inline(always)]
    pub fn position_lanes<S: Simd>(self, simd: S, u: f64) -> f64x4<S> {
        let square = u * u;
        let (even, odd) = match self.encoding {
            // Each pair of terms is read as it lies, in six lanes, and only the sums are parted.
            Encoding::Compact => {
                let floats = self.floats();
                let last = f32x8::from_slice(simd, &floats[10..]);
                let b = widened(f32x8::from_slice(simd, &floats[..8]));
                let c = widened(f32x8::from_slice(simd, &floats[6..14]));
                let d = widened(last.slide::<2>(last));
                let sums = chain([f64x8::from_slice(simd, &self.words()[..8]), b, c, d], square);
                (sums.split().0, sums.slide::<3>(sums).split().0)
            }
            _ => chain(self.rows(simd), square).split(),
        };
        even + odd * u
    }

    /// The derivative by distance, whose length is close to 1 in a fitted cell.
    #[inline(always)]
    pub fn velocity(self, u: f64) -> DVec3 {
        let (square, terms) = (u * u, self.terms());
        let term = |k: usize| terms[k] * k as f64;
        let odd = term(1) + square * (term(3) + square * (term(5) + square * term(7)));
        let even = term(2) + square * (term(4) + square * term(6));
        (odd + u * even) * self.rate()
    }

    /// The bits of [`Self::velocity`] in the first three lanes.
    #[inline(always)]
    pub fn velocity_lanes<S: Simd>(self, simd: S, u: f64) -> f64x4<S> {
        let ([a, b, c, d], square) = (self.rows(simd), u * u);
        let higher =
            times(b, 2.0, 3.0) + (times(c, 4.0, 5.0) + times(d, 6.0, 7.0) * square) * square;
        // The even chain is one term shorter than the odd one.
        let (even, odd) = higher.split();
        (times(a, 0.0, 1.0).split().1 + odd * square + even * u) * self.rate()
    }

    /// The second derivative by distance, times the width.
    #[inline(always)]
    pub fn bend(self, u: f64) -> DVec3 {
        let (square, terms) = (u * u, self.terms());
        let term = |k: usize| terms[k] * (k * (k - 1)) as f64;
        let chain = |k: usize| term(k) + square * (term(k + 2) + square * term(k + 4));
        (chain(2) + u * chain(3)) * self.rate()
    }

    /// The bits of [`Self::bend`] in the first three lanes.
    #[inline(always)]
    pub fn bend_lanes<S: Simd>(self, simd: S, u: f64) -> f64x4<S> {
        let ([_, b, c, d], square) = (self.rows(simd), u * u);
        let chains =
            times(b, 2.0, 6.0) + (times(c, 12.0, 20.0) + times(d, 30.0, 42.0) * square) * square;
        let (even, odd) = chains.split();
        (even + odd * u) * self.rate()
    }

    /// The unit tangent. An empty cell gives +X.
    #[inline(always)]
    pub fn tangent(self, u: f64) -> DVec3 {
        self.direction(self.velocity(u), u)
    }

    /// The bits of [`Self::tangent`], with the polynomial in vector lanes.
    #[inline(always)]
    pub fn tangent_in_lanes<S: Simd>(self, simd: S, u: f64) -> DVec3 {
        self.direction(DVec3::from_slice(self.velocity_lanes(simd, u).as_slice()), u)
    }

    #[inline(always)]
    fn direction(self, velocity: DVec3, u: f64) -> DVec3 {
        let squared = velocity.length_squared();
        if squared > 1e-18 && squared < 1e300 {
            velocity * (1.0 / squared.sqrt())
        } else {
            self.tangent_at_rest(u)
        }
    }

    /// A chord table's cells follow t, so they stop where the curve does.
    #[cold]
    fn tangent_at_rest(self, u: f64) -> DVec3 {
        let bend = self.bend(u) * if u < 0.5 { 1.0 } else { -1.0 };
        let limit = if bend.length_squared() > 1e-18 { bend } else { self.term(3) };
        unit(limit).filter(|tangent| tangent.is_finite()).unwrap_or(DVec3::X)
    }
}

/// One of [`Cell::rows`] with a factor for each of its terms, and zero in its spare lanes.
#[inline(always)]
pub(crate) fn times<S: Simd>(row: f64x8<S>, even: f64, odd: f64) -> f64x8<S> {
    row * f64x8::simd_from(row.simd, [even, even, even, 0.0, odd, odd, odd, 0.0])
}

#[inline(always)]
fn widened<S: Simd>(floats: f32x8<S>) -> f64x8<S> {
    let (low, high) = floats.widen();
    low.combine(high)
}

/// Horner's rule in u², for the even and the odd terms at once.
#[inline(always)]
fn chain<S: Simd>([a, b, c, d]: [f64x8<S>; 4], square: f64) -> f64x8<S> {
    a + (b + (c + d * square) * square) * square
}
