//! Reads a `Curve2D` or `Curve3D`.

use arcway::glam::DVec3;
use arcway::{BakeOptions, Blend, Curve, FrameMode, Path};
use godot::classes::{Curve2D, Curve3D};
use godot::prelude::*;

use crate::convert::Vector;
use crate::fault::{Fault, Outcome};

/// The options for level frames. Tilts are linear in t, as Godot's own are.
pub fn upright_options() -> BakeOptions {
    let (frame_mode, blend) = (FrameMode::Upright, Blend::Parameter);
    BakeOptions { frame_mode, blend, ..BakeOptions::default() }
}

/// The options for a path in the XY plane, whose frames then need no storage.
pub fn flat_options() -> BakeOptions {
    BakeOptions { up: DVec3::Z, ..upright_options() }
}

/// All that decides a curve's path.
pub struct Source {
    pub curve: Curve,
    pub options: BakeOptions,
}

impl Source {
    /// Gives nothing for a curve of fewer than two points.
    pub fn read(curve: &Gd<Resource>) -> Outcome<Option<Self>> {
        match curve.clone().try_cast::<Curve3D>().map_err(Gd::try_cast::<Curve2D>) {
            Ok(curve) => Self::read_3d(&curve),
            Err(Ok(curve)) => Self::read_2d(&curve),
            Err(Err(other)) => Err(Fault(format!(
                "curve is a {}, but it must be a Curve2D or Curve3D",
                other.get_class()
            ))),
        }
    }

    /// Bakes only what differs from `previous`.
    pub fn bake(&self, previous: Option<&Path>) -> Outcome<Path> {
        Ok(match previous.filter(|path| path.options() == self.options) {
            Some(path) => path.rebake(&self.curve)?,
            None => Path::bake(&self.curve, &self.options)?,
        })
    }

    fn read_3d(source: &Curve3D) -> Outcome<Option<Self>> {
        let indices = 0..source.get_point_count();
        let knots = indices.clone().map(|index| {
            let position = source.get_point_position(index);
            knot(position, source.get_point_in(index), source.get_point_out(index))
        });
        let Some(mut curve) = bezier(knots.collect(), source.is_closed())? else { return Ok(None) };
        let tilts: Vec<f64> = indices.map(|index| source.get_point_tilt(index).into()).collect();
        if tilts.iter().any(|&tilt| tilt != 0.0) {
            curve = curve.with_rolls(&tilts)?;
        }
        let frame_mode =
            if source.is_up_vector_enabled() { FrameMode::Transported } else { FrameMode::Upright };
        Ok(Some(Self { curve, options: BakeOptions { frame_mode, ..upright_options() } }))
    }

    fn read_2d(source: &Curve2D) -> Outcome<Option<Self>> {
        let knots = (0..source.get_point_count()).map(|index| {
            let position = source.get_point_position(index);
            knot(position, source.get_point_in(index), source.get_point_out(index))
        });
        let mut knots: Vec<_> = knots.collect();
        // Curve2D has no flag: a loop repeats its first point.
        let closed = matches!(knots[..], [first, _, .., last] if first[1] == last[1]);
        if closed && let Some([arrive, ..]) = knots.pop() {
            knots[0][0] = arrive;
        }
        Ok(bezier(knots, closed)?.map(|curve| Self { curve, options: flat_options() }))
    }
}

/// The control points before, at and after a point.
fn knot<V: Vector>(position: V, arrive: V, leave: V) -> [DVec3; 3] {
    let position = position.exact();
    [position + arrive.exact(), position, position + leave.exact()]
}

fn bezier(knots: Vec<[DVec3; 3]>, closed: bool) -> Outcome<Option<Curve>> {
    if knots.len() < 2 {
        return Ok(None);
    }
    let mut points = knots.into_flattened();
    points.rotate_left(1);
    points.truncate(points.len() - if closed { 0 } else { 2 });
    Ok(Some(Curve::bezier(&points, closed)?))
}
