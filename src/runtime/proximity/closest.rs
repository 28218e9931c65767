//! The closest point, over a whole path or within a window.

use glam::DVec3;

use super::nearest::Nearest;
use super::{Closest, Path, Span, Stretch};
use crate::error::{Item, Result, check_count, check_finite, check_point, ensure};
use crate::numeric::{all_usable, held, lesser};
use crate::strided::Strided;

/// How many searches of a batch run together.
const CHUNK: usize = 8;

impl Path {
    /// The place on the whole path that is closest to `point`. Of several that are equally close
    /// it gives one, the same on every machine.
    pub fn closest(&self, point: DVec3) -> Result<Closest> {
        check_point("point", point)?;
        Ok(self.closest_in_window(&point, Window::Everywhere))
    }

    /// The closest place whose travel is in `from..=to`, which keeps a mover on its own branch at
    /// a crossing.
    ///
    /// An open path clamps the window. On a closed one it may be on any lap and cross the seam; if
    /// it is longer than a lap, the answer's travel is the one nearest its middle.
    pub fn closest_within(&self, point: DVec3, from: f64, to: f64) -> Result<Closest> {
        // The usual window needs no more checks, no clamps and no laps.
        if all_usable(&point.to_array()) && from > 0.0 && from <= to && to <= self.length() {
            return Ok(self.closest_in_window(&point, Window::Plain(Stretch { from, to })));
        }
        self.checked_closest_within(point, from, to)
    }

    #[inline(never)]
    fn checked_closest_within(&self, point: DVec3, from: f64, to: f64) -> Result<Closest> {
        check_point("point", point)?;
        check_finite("from", from)?;
        check_finite("to", to)?;
        ensure!(from <= to, InvalidArgument, "from is {from}, which is past to, {to}");
        Ok(self.closest_in_any_window(&point, Window::new(self, Stretch { from, to })))
    }

    /// [`Self::closest`] for each point.
    ///
    /// A bad point gets zeros and spoils no other item; the error then names the first.
    pub fn closest_batch<'a>(
        &self,
        points: &[DVec3],
        out: impl Into<Strided<'a, Closest>>,
    ) -> Result<()> {
        let out = out.into();
        check_count("out", out.len(), points.len())?;
        let first_bad = self.closest_in_windows(points, out, |_| Some(Window::Everywhere));
        first_bad.map_or(Ok(()), |index| check_point(Item("points", index), points[index]))
    }

    /// [`Self::closest_within`] for each point and its own window. Bad items are as in
    /// [`Self::closest_batch`].
    pub fn closest_within_batch<'a>(
        &self,
        points: &[DVec3],
        windows: &[Stretch],
        out: impl Into<Strided<'a, Closest>>,
    ) -> Result<()> {
        let out = out.into();
        check_count("windows", windows.len(), points.len())?;
        check_count("out", out.len(), points.len())?;
        let first_bad = self.closest_in_windows(points, out, |index| {
            let travel @ Stretch { from, to } = windows[index];
            (from >= f64::MIN && from <= to && to <= f64::MAX).then(|| Window::new(self, travel))
        });
        let Some(index) = first_bad else { return Ok(()) };
        let (name, Stretch { from, to }) = (Item("windows", index), windows[index]);
        check_point(Item("points", index), points[index])?;
        check_finite(format_args!("{name}.from"), from)?;
        check_finite(format_args!("{name}.to"), to)?;
        ensure!(from <= to, InvalidArgument, "{name}.from is {from}, which is past its to, {to}");
        Ok(())
    }

    /// Answers each point in its window. Returns the first item that is bad.
    #[inline(always)]
    fn closest_in_windows(
        &self,
        points: &[DVec3],
        mut out: Strided<Closest>,
        window: impl Fn(usize) -> Option<Window>,
    ) -> Option<usize> {
        let mut first_bad = None;
        let mut chunk: [Option<(Window, Nearest)>; CHUNK] = [const { None }; CHUNK];
        for (first, points) in (0..).step_by(CHUNK).zip(points.chunks(CHUNK)) {
            for ((index, point), slot) in (first..).zip(points).zip(&mut chunk) {
                match window(index).filter(|_| all_usable(&point.to_array())) {
                    Some(window) => slot
                        .insert((window, Nearest::new(self, point, window.span(self))))
                        .1
                        .start(),
                    None => (*slot, first_bad) = (None, first_bad.or(Some(index))),
                }
            }
            for ((index, point), slot) in (first..).zip(points).zip(&mut chunk) {
                let answer = slot
                    .as_mut()
                    .map(|(window, search)| window.finish(self, point, search.finish()));
                out.set(index, answer.unwrap_or_default());
            }
        }
        first_bad
    }

    #[inline(always)]
    fn closest_in_window(&self, point: &DVec3, window: Window) -> Closest {
        window.finish(self, point, Nearest::new(self, point, window.span(self)).finish())
    }

    #[inline(never)]
    fn closest_in_any_window(&self, point: &DVec3, window: Window) -> Closest {
        self.closest_in_window(point, window)
    }
}

/// Where a closest point is sought.
#[derive(Clone, Copy)]
enum Window {
    /// The whole path.
    Everywhere,
    /// Distances in `0..=length`.
    Plain(Stretch),
    /// Less than a lap of a closed path, which starts at the distance `start`.
    Lapped { travel: Stretch, start: f64 },
    /// A lap or more of a closed path.
    Laps(Stretch),
}

impl Window {
    #[inline(always)]
    fn new(path: &Path, travel @ Stretch { from, to }: Stretch) -> Self {
        let length = path.length();
        if (from >= 0.0 && to <= length) || !path.is_closed() || length == 0.0 {
            Self::Plain(Stretch { from: held(from, 0.0, length), to: held(to, 0.0, length) })
        } else if to - from < length {
            Self::Lapped { travel, start: path.table.within(from) }
        } else {
            Self::Laps(travel)
        }
    }

    /// Its cells, as far as the seam.
    #[inline(always)]
    fn span(self, path: &Path) -> Span {
        let (from, to) = match self {
            Self::Plain(Stretch { from, to }) if from > 0.0 || to < path.length() => (from, to),
            Self::Lapped { travel, start } => {
                (start, lesser(start + (travel.to - travel.from), path.length()))
            }
            _ => return path.whole_span(),
        };
        path.span(from, to)
    }

    /// The answer, given the closest place in [`Self::span`].
    #[inline(always)]
    fn finish(self, path: &Path, point: &DVec3, mut found: Closest) -> Closest {
        let length = path.length();
        let (Stretch { from, to }, lap_start) = match self {
            Self::Plain(Stretch { from, to }) => {
                let distance = held(found.distance, from, to);
                return Closest { distance, travel: distance, ..found };
            }
            Self::Everywhere if found.distance == length && path.is_closed() => {
                return Closest { distance: 0.0, travel: 0.0, ..found };
            }
            Self::Everywhere => return found,
            Self::Laps(travel) => {
                let middle = 0.5 * travel.from + 0.5 * travel.to;
                (travel, length * libm::round((middle - found.distance) / length))
            }
            Self::Lapped { travel, start } => {
                let mut lap_start = travel.from - start;
                let past_seam = start + (travel.to - travel.from) - length;
                if past_seam > 0.0 {
                    let rest = Self::Plain(Stretch { from: 0.0, to: lesser(past_seam, length) });
                    let after = path.closest_in_any_window(point, rest);
                    if after.gap <= found.gap {
                        (found, lap_start) = (after, lap_start + length);
                    }
                }
                (travel, lap_start)
            }
        };
        Closest { travel: held(lap_start + found.distance, from, to), ..found }
    }
}
