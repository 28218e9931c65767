//! The closest point, over a whole path or within a window.

use glam::{DVec3, Vec3};

use super::boxes::{FAN, Node, RUN, Search};
use super::piece::{Piece, settle};
use super::{Closest, Path, Place, Span, Stretch};
use crate::error::{Item, Result, check_count, check_finite, check_point, check_points, ensure};
use crate::math::{gain, greater, held, lesser};
use crate::strided::Strided;

impl Path {
    /// The place on the whole path that is closest to `point`. Of several that are equally close
    /// it gives one, the same on every machine.
    pub fn closest(&self, point: DVec3) -> Result<Closest> {
        check_point("point", point)?;
        Ok(self.closest_anywhere(point))
    }

    /// The closest place whose travel is in `from..=to`, which keeps a mover on its own branch at
    /// a crossing.
    ///
    /// An open path clamps the window. On a closed one it may be on any lap and cross the seam; if
    /// it is longer than a lap, the answer's travel is the one nearest its middle.
    pub fn closest_within(&self, point: DVec3, from: f64, to: f64) -> Result<Closest> {
        check_point("point", point)?;
        check_finite("from", from)?;
        check_finite("to", to)?;
        ensure!(from <= to, InvalidArgument, "from is {from}, which is past to, {to}");
        Ok(self.closest_in_window(point, from, to))
    }

    /// [`Self::closest`] for each point.
    ///
    /// A bad point gets zeros and spoils no other item; the error then names the first.
    pub fn closest_each<'a>(
        &self,
        points: &[DVec3],
        out: impl Into<Strided<'a, Closest>>,
    ) -> Result<()> {
        let mut out = out.into();
        check_count("out", out.len(), points.len())?;
        for (index, &point) in points.iter().enumerate() {
            out.set(index, self.closest(point).unwrap_or_default());
        }
        check_points("points", points)
    }

    /// [`Self::closest_within`] for each point and its own window. Bad items are as in
    /// [`Self::closest_each`].
    pub fn closest_within_each<'a>(
        &self,
        points: &[DVec3],
        windows: &[Stretch],
        out: impl Into<Strided<'a, Closest>>,
    ) -> Result<()> {
        let (mut out, mut first_bad) = (out.into(), None);
        check_count("windows", windows.len(), points.len())?;
        check_count("out", out.len(), points.len())?;
        for (index, (&point, window)) in points.iter().zip(windows).enumerate() {
            let closest = self.closest_within(point, window.from, window.to);
            first_bad = first_bad.or(closest.is_err().then_some(index));
            out.set(index, closest.unwrap_or_default());
        }
        let Some(index) = first_bad else { return Ok(()) };
        let (name, Stretch { from, to }) = (Item("windows", index), windows[index]);
        check_point(Item("points", index), points[index])?;
        check_finite(format_args!("{name}.from"), from)?;
        check_finite(format_args!("{name}.to"), to)?;
        ensure!(from <= to, InvalidArgument, "{name}.from is {from}, which is past its to, {to}");
        Ok(())
    }

    fn closest_anywhere(&self, point: DVec3) -> Closest {
        let closest = self.closest_in_span(point, self.whole_span());
        match closest.distance == self.length() && self.is_closed() {
            true => Closest { distance: 0.0, travel: 0.0, ..closest },
            false => closest,
        }
    }

    fn closest_in_window(&self, point: DVec3, from: f64, to: f64) -> Closest {
        let length = self.length();
        let between = |from: f64, to: f64| {
            let whole = from == 0.0 && to == length;
            let span = if whole { self.whole_span() } else { self.span(from, to) };
            let closest = self.closest_in_span(point, span);
            let distance = held(closest.distance, from, to);
            Closest { distance, travel: distance, ..closest }
        };
        if (from >= 0.0 && to <= length) || !self.is_closed() || length == 0.0 {
            return between(held(from, 0.0, length), held(to, 0.0, length));
        }
        let (closest, lap_start) = if to - from >= length {
            let closest = self.closest_anywhere(point);
            (closest, length * libm::round((0.5 * from + 0.5 * to - closest.distance) / length))
        } else {
            let start = self.table.within(from);
            let end = start + (to - from);
            let before = between(start, lesser(end, length));
            match (end > length).then(|| between(0.0, lesser(end - length, length))) {
                Some(after) if after.gap <= before.gap => (after, from - start + length),
                _ => (before, from - start),
            }
        };
        Closest { travel: held(lap_start + closest.distance, from, to), ..closest }
    }

    fn closest_in_span(&self, point: DVec3, span: Span) -> Closest {
        let (first, last) = (span.first.cell, span.last.cell);
        let size = (point - self.boxes.end).abs().element_sum() + self.length();
        let mut search = Nearest {
            path: self,
            span,
            point,
            local: Vec3::ZERO,
            gain: gain(size),
            best: span.first,
            gap: f64::INFINITY,
        };
        if last - first < 2 * RUN {
            search.visit(first, last);
        } else {
            search.local = self.boxes.local(point);
            self.boxes.walk(first..=last, &mut search);
        }
        self.describe(search.best, point)
    }
}

/// The search for a closest point.
struct Nearest<'a> {
    path: &'a Path,
    span: Span,
    point: DVec3,
    /// The point in the index's coordinates.
    local: Vec3,
    /// Lengths are multiplied by this before they are squared.
    gain: f64,
    best: Place,
    gap: f64,
}

/// What a cell's chord tells of it, with lengths multiplied by the gain.
#[derive(Clone, Copy, Default)]
struct Chord {
    /// No point of the cell is closer than this.
    least_gap: f64,
    /// Where the chord is closest.
    u: f64,
    squared_length: f64,
    bend: f64,
}

impl Search for Nearest<'_> {
    #[inline(always)]
    fn ranks(&self, node: &Node) -> [f32; FAN] {
        node.nearest(self.local)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.path.boxes.square_above(self.gap)
    }

    /// Takes up to two runs, and looks at the most promising cell first.
    fn visit(&mut self, first: usize, last: usize) {
        let mut chords = [Chord::default(); 2 * RUN];
        let chords = &mut chords[..=last - first];
        let mut start = self.path.joint(first);
        for (cell, chord) in (first..).zip(&mut *chords) {
            let end = self.path.joint(cell + 1);
            let (offset, along) = ((self.point - start) * self.gain, (end - start) * self.gain);
            let (squared_length, bend) =
                (along.length_squared(), self.path.boxes.bend(cell) * self.gain);
            let u = held(offset.dot(along) / squared_length, 0.0, 1.0);
            let least_gap = (offset - along * u).length() - 0.125 * bend;
            *chord = Chord { least_gap, u, squared_length, bend };
            start = end;
        }
        loop {
            let (mut next, mut least) = (0, f64::INFINITY);
            for (place, chord) in chords.iter().enumerate() {
                next = std::hint::select_unpredictable(chord.least_gap < least, place, next);
                least = lesser(chord.least_gap, least);
            }
            if least >= self.gap * self.gain {
                return;
            }
            self.examine(first + next, chords[next]);
            chords[next].least_gap = f64::INFINITY;
        }
    }
}

impl Nearest<'_> {
    /// A local least is the cell's least if gap × bend < 0.7 speed², where speed is along the
    /// chord. All closer points are then so near it that the squared gap is convex between them.
    #[inline(always)]
    fn examine(&mut self, cell: usize, chord: Chord) {
        let (own, part) = (&self.path.table.cells()[cell], self.span.part(cell));
        let speed = greater(chord.squared_length.sqrt() - 0.5 * chord.bend, 0.0);
        let is_sure = |gap: f64| greater(gap, 0.0) * chord.bend < 0.7 * speed * speed;
        if is_sure(chord.least_gap)
            && let Some((u, square)) =
                settle(own, self.point, self.gain, part, held(chord.u, part.0, part.1))
            && is_sure(square.sqrt())
        {
            self.offer(Place { cell, u }, square.sqrt() / self.gain);
        } else {
            self.examine_every_turn(cell, part);
        }
    }

    #[inline(never)]
    fn examine_every_turn(&mut self, cell: usize, (from, to): (f64, f64)) {
        let piece = Piece::new(&self.path.table.cells()[cell], self.point);
        for u in piece.turns().between(from, to) {
            self.offer(Place { cell, u }, piece.squared_gap(u).sqrt() / piece.gain);
        }
    }

    #[inline(always)]
    fn offer(&mut self, place: Place, gap: f64) {
        if gap < self.gap {
            (self.best, self.gap) = (place, gap);
        }
    }
}
