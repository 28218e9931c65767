//! Where a path crosses a sphere: the point ahead, and the stretches within a radius.

use std::ops::ControlFlow;

use fearless_simd::{f32x8, prelude::*};
use glam::DVec3;

use super::gap::{CellGap, Extrema};
use super::node::{FAN, Node, lanes};
use super::walk::Walk;
use super::{Closest, Path, Place, Span, Stretch};
use crate::error::{Result, check_finite, check_number, check_point, ensure};
use crate::numeric::simd::baseline;
use crate::numeric::{greater, lesser, norm};
use crate::strided::Strided;

impl Path {
    /// The first place after `travel` that is `reach` away from the point there, in a straight
    /// line: where a carriage's other bogie stands. A negative reach looks behind.
    ///
    /// If the path never gets that far away, the search stops at its end, or after one lap, and
    /// the answer's gap is less than the reach.
    pub fn ahead(&self, travel: f64, reach: f64) -> Result<Closest> {
        self.ahead_of(self.position(travel), travel, reach)
    }

    /// As [`Self::ahead`], but measured from `point`, which may be off the path: where a pursuer
    /// steers to. If the place at `travel` is already out of reach, it is the answer.
    pub fn ahead_of(&self, point: DVec3, travel: f64, reach: f64) -> Result<Closest> {
        check_finite("travel", travel)?;
        check_number("reach", reach)?;
        check_point("point", point)?;
        let (length, start) = (self.length(), self.table.within(travel));
        let loops = self.is_closed() && length > 0.0;
        let (travel, position) = (if loops { travel } else { start }, self.position(start));
        let here = Closest { position, distance: start, travel, gap: norm(position - point) };
        if here.gap >= reach.abs() {
            return Ok(here);
        }
        let backwards = reach < 0.0;
        let sphere = Sphere { centre: point, radius: reach.abs() };
        let exit = |span| {
            let mut exit = None;
            self.cross_sphere(sphere, span, backwards, true, &mut |place| {
                exit = Some(place);
                ControlFlow::Break(())
            });
            exit
        };
        let (before, after) = (self.span(0.0, start), self.span(start, length));
        let (this_lap, next_lap, end, lap) = match backwards {
            true => (before, after, before.first, -length),
            false => (after, before, after.last, length),
        };
        let (place, lap) = match exit(this_lap) {
            Some(place) => (place, 0.0),
            None if !loops => (end, 0.0),
            None => match exit(next_lap) {
                Some(place) => (place, lap),
                None => return Ok(Closest { travel: travel + lap, ..here }),
            },
        };
        let found = self.describe(place, point);
        let reached = travel - start + lap + found.distance;
        let travel = if backwards { lesser(reached, travel) } else { greater(reached, travel) };
        Ok(Closest { travel, ..found })
    }

    /// The stretches of the path within `radius` of `point`, in order: a tower's range. Returns
    /// how many there are, and writes as many as `out` holds.
    ///
    /// A stretch across a closed path's seam is given whole and last, with `to` past the length.
    pub fn stretches_within<'a>(
        &self,
        point: DVec3,
        radius: f64,
        out: impl Into<Strided<'a, Stretch>>,
    ) -> Result<usize> {
        check_point("point", point)?;
        check_number("radius", radius)?;
        ensure!(radius >= 0.0, InvalidArgument, "radius is {radius}, but must not be negative");
        let (mut out, mut total) = (out.into(), 0);
        let mut add = |from, to| {
            if total < out.len() {
                out.set(total, Stretch { from, to });
            }
            total += 1;
        };
        let starts_inside = norm(self.joint(0) - point) <= radius;
        let (mut entry, mut past_seam) = (starts_inside.then_some(0.0), None);
        let sphere = Sphere { centre: point, radius };
        self.cross_sphere(sphere, self.whole_span(), false, starts_inside, &mut |place| {
            let distance = self.describe(place, point).distance;
            match entry.take() {
                None => entry = Some(distance),
                Some(_) if starts_inside && self.is_closed() && past_seam.is_none() => {
                    past_seam = Some(distance);
                }
                Some(from) => add(from, distance),
            }
            ControlFlow::Continue(())
        });
        if entry.is_some() || past_seam.is_some() {
            add(entry.unwrap_or(self.length()), self.length() + past_seam.unwrap_or(0.0));
        }
        Ok(total)
    }

    /// Reports in turn each place where the path enters or leaves the sphere.
    fn cross_sphere(
        &self,
        sphere: Sphere,
        span: Span,
        backwards: bool,
        inside: bool,
        report: &mut dyn FnMut(Place) -> ControlFlow<()>,
    ) {
        let (local, shell) = (
            self.table.boxes().local_floats(sphere.centre),
            self.table.boxes().shell(sphere.radius),
        );
        // Boxes that are wholly inside or outside are passed over.
        let ranks = |node: &Node| {
            baseline!(simd => {
                let [nearest, furthest] = node.squares(simd, local);
                let crossed = furthest.simd_ge(shell[0]) & nearest.simd_le(shell[1]);
                let order = lanes(simd).to_float::<f32x8<_>>();
                let order = if backwards { order.reverse() } else { order };
                crossed.select(order, f32x8::splat(simd, f32::INFINITY)).into()
            })
        };
        let mut crossings = Crossings { path: self, sphere, span, backwards, inside, report };
        let mut walk = Walk::new(self.table.boxes(), span.first.cell..=span.last.cell);
        while let Some(mut run) = walk.next(FAN as f32, &ranks) {
            while let Some(cell) = if backwards { run.next_back() } else { run.next() } {
                if crossings.examine(cell).is_break() {
                    return;
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Sphere {
    centre: DVec3,
    radius: f64,
}

/// Follows a path in and out of a sphere.
struct Crossings<'a> {
    path: &'a Path,
    sphere: Sphere,
    span: Span,
    backwards: bool,
    inside: bool,
    report: &'a mut dyn FnMut(Place) -> ControlFlow<()>,
}

impl Crossings<'_> {
    #[inline(never)]
    fn examine(&mut self, cell: usize) -> ControlFlow<()> {
        let Sphere { centre, radius } = self.sphere;
        let (start, end) = (self.path.joint(cell), self.path.joint(cell + 1));
        let (gaps, stray) =
            ([norm(start - centre), norm(end - centre)], self.path.table.boxes().stray(cell));
        let chord = norm(end - start);
        let stays = match self.inside {
            true => greater(gaps[0], gaps[1]) + stray < radius,
            false => 0.5 * (gaps[0] + gaps[1] - chord) - stray > radius,
        };
        if stays {
            return ControlFlow::Continue(());
        }
        let piece = CellGap::new(self.path.table.cells().get(cell), centre);
        let square = (radius * piece.gain) * (radius * piece.gain);
        // Both cells at a joint must agree on which side it is.
        let is_inside = |u| match u {
            0.0 => gaps[0] <= radius,
            1.0 => gaps[1] <= radius,
            _ => piece.squared_gap(u) <= square,
        };
        // A cell that bends less than the sphere is inside it over one stretch at most.
        let ((from, to), slowest) = (self.span.part(cell), greater(chord - 4.0 * stray, 0.0));
        let gentle = 8.0 * stray / slowest * radius < 0.9 * slowest;
        let once = gentle && (is_inside(from) || is_inside(to));
        let turns = if once { Extrema::NONE } else { piece.extrema() };
        let (mut places, mut previous) = (turns.between(from, to), None);
        while let Some(u) = if self.backwards { places.next_back() } else { places.next() } {
            let inside = is_inside(u);
            if inside != self.inside {
                self.inside = inside;
                let u = previous.map_or(u, |previous| match inside {
                    true => piece.crossing(square, u, previous),
                    false => piece.crossing(square, previous, u),
                });
                (self.report)(Place { cell, u })?;
            }
            previous = Some(u);
        }
        ControlFlow::Continue(())
    }
}
