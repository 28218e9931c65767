//! The closest point, over a whole path or within a window.

use glam::DVec3;

use super::{Closest, Path, Stretch};
use crate::error::{Item, Result, check_count, check_finite, check_point, check_points, ensure};
use crate::math::{held, lesser};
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
}
