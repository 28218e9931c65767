//! `ArcwayPath`: making, saving and loading. Its queries are in the files beside this one.

mod derived;
mod proximity;
mod samples;
mod shared;

use std::sync::Arc;

use arcway::{Curve, CurveKind, Keep, Path};
use godot::prelude::*;

use crate::convert::points as exact_points;
use crate::curves::{Source, flat_options, upright_options};
use crate::fault::{Fault, Outcome, chosen, reported};

/// A curve that answers questions by true distance.
///
/// Make one with `from_curve` or `from_points`. It is a snapshot: later edits of the curve do not
/// reach it. Any thread may query it, and it saves and loads like any resource.
///
/// Beyond its ends an open path clamps and a closed one wraps. Methods that take a point accept a
/// `Vector2` or a `Vector3`. Bad input logs an error and gives zero, an empty result or `null`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ArcwayPath {
    /// The baked path, in the format that arcway reads in every language. Damaged bytes are refused.
    #[var(get, set, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,
    path: Option<Arc<Path>>,
    base: Base<Resource>,
}

/// A new path, which a script gets as `null` after a fault.
type Made = Outcome<Option<Gd<ArcwayPath>>>;

#[godot_api]
impl ArcwayPath {
    /// Passes through every point, with continuous curvature.
    #[constant]
    const KIND_SPLINE: i64 = 0;
    /// Passes through every point. Moving one changes only the curve near it.
    #[constant]
    const KIND_CATMULL_ROM: i64 = 1;
    /// Straight lines from each point to the next.
    #[constant]
    const KIND_POLYLINE: i64 = 2;
    /// Straight lines whose corners are arcs of `radius`.
    #[constant]
    const KIND_ROUNDED_POLYLINE: i64 = 3;
    /// Cubic Beziers: a knot and two absolute handles for each, then the last knot if open.
    #[constant]
    const KIND_BEZIER: i64 = 4;
    /// A uniform cubic B-spline, which passes near its points.
    #[constant]
    const KIND_B_SPLINE: i64 = 5;

    /// `map_distance` keeps the place on the curve.
    #[constant]
    const KEEP_PLACE: i64 = 0;
    /// `map_distance` keeps the distance from the start.
    #[constant]
    const KEEP_DISTANCE: i64 = 1;
    /// `map_distance` keeps the share of the length.
    #[constant]
    const KEEP_FRACTION: i64 = 2;

    /// Bakes a `Curve3D`, with its tilts, or a `Curve2D`, which is closed if it ends on its first
    /// point. `tolerance` is the largest position error. Zero means a millionth of each segment.
    #[func]
    fn from_curve(curve: Option<Gd<Resource>>, #[opt(default = 0.0)] tolerance: f64) -> Made {
        let mut source = source(curve)?;
        source.options.tolerance = Some(tolerance).filter(|&tolerance| tolerance != 0.0);
        Ok(Self::holding(source.bake(None)?))
    }

    /// Bakes an array of `Vector2` or `Vector3`, joined as one of the `KIND_` constants says.
    /// Frames stay upright.
    #[func]
    fn from_points(
        points: Variant,
        #[opt(default = 0)] kind: i64,
        #[opt(default = false)] closed: bool,
        #[opt(default = 1.0)] radius: f64,
    ) -> Made {
        let kinds = [
            (CurveKind::Spline, 0.5),
            (CurveKind::CatmullRom, 0.5),
            (CurveKind::Polyline, 0.0),
            (CurveKind::RoundedPolyline, radius),
            (CurveKind::Bezier, 0.0),
            (CurveKind::BSpline, 0.0),
        ];
        let (kind, parameter) = chosen("kind", kind, &kinds)?;
        let curve = Curve::new(kind, &exact_points("points", &points)?, closed, parameter)?;
        let flat = points.get_type() == VariantType::PACKED_VECTOR2_ARRAY
            || (points.try_to::<AnyArray>().ok().and_then(|points| points.front()))
                .is_some_and(|first| first.get_type() == VariantType::VECTOR2);
        let options = if flat { flat_options() } else { upright_options() };
        Ok(Self::holding(Path::bake(&curve, &options)?))
    }

    /// A new path for an edited curve. Only the segments that differ from this path's are baked.
    #[func]
    fn rebake(&self, curve: Option<Gd<Resource>>) -> Made {
        let (path, mut source) = (self.path()?, source(curve)?);
        source.options.tolerance = path.options().tolerance;
        Ok(Self::holding(source.bake(Some(path))?))
    }

    /// The distance on `edited` that stands for `distance` on this path. `keep` is one of the
    /// `KEEP_` constants.
    #[func]
    fn map_distance(
        &self,
        edited: Option<Gd<ArcwayPath>>,
        distance: f64,
        #[opt(default = 0)] keep: i64,
    ) -> Outcome<f64> {
        let keep = chosen("keep", keep, &[Keep::Place, Keep::Distance, Keep::Fraction])?;
        Ok(self.path()?.map_distance(&*Self::held("edited", edited)?, distance, keep))
    }

    /// The distance from start to end, or of one lap. It is zero for an empty path.
    #[func]
    fn length(&self) -> f64 {
        self.path.as_ref().map_or(0.0, |path| path.length())
    }

    /// Whether the end joins the start.
    #[func]
    fn is_closed(&self) -> bool {
        self.path.as_ref().is_some_and(|path| path.is_closed())
    }

    /// What baking achieved: `max_error`, which no position exceeds, and `cells`, `bytes` and
    /// `version`, a hash of the curve and options.
    #[func]
    fn report(&self) -> Outcome<VarDictionary> {
        let report = self.path()?.report();
        Ok(vdict! {
            "max_error" => report.max_error,
            "cells" => report.cells as i64,
            "bytes" => report.bytes as i64,
            "version" => report.version.cast_signed(),
        })
    }

    /// Whether both use the very same bake in memory.
    #[func]
    fn shares_bake_with(&self, other: Option<Gd<ArcwayPath>>) -> Outcome<bool> {
        Ok(Arc::ptr_eq(self.path()?, &Self::held("other", other)?))
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.path.as_ref().map(|path| path.save().into()).unwrap_or_default()
    }

    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        let loaded = (!data.is_empty()).then(|| Path::load(data.as_slice())).transpose();
        if let Some(path) = reported(loaded.map_err(Fault::from)) {
            self.hold(path.map(Arc::new));
            self.base_mut().emit_changed();
        }
    }
}

impl ArcwayPath {
    pub fn holding(path: impl Into<Arc<Path>>) -> Option<Gd<Self>> {
        let mut resource = Self::new_gd();
        resource.bind_mut().hold(Some(path.into()));
        Some(resource)
    }

    /// The path in an argument.
    pub fn held(name: &str, resource: Option<Gd<Self>>) -> Outcome<Arc<Path>> {
        let resource = resource.ok_or_else(|| Fault(format!("{name} is null")))?;
        resource.bind().path().cloned()
    }

    fn path(&self) -> Outcome<&Arc<Path>> {
        self.path.as_ref().ok_or_else(empty)
    }
}

fn empty() -> Fault {
    Fault("the path is empty: make one with from_curve or from_points".into())
}

fn source(curve: Option<Gd<Resource>>) -> Outcome<Source> {
    Source::read(&curve.ok_or_else(|| Fault("curve is null".into()))?)?
        .ok_or_else(|| Fault("curve has fewer than two points".into()))
}
