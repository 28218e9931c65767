//! Queries from a point, and the path's outline.

use arcway::glam::DVec3;
use arcway::{Closest, Stretch};
use godot::prelude::*;

use super::ArcwayPath;
use crate::convert::{self, Vector, batch, like, vectors};
use crate::fault::Outcome;

#[godot_api(secondary)]
impl ArcwayPath {
    /// The distance along the path of the place closest to `point`, as `get_closest_offset` gives.
    #[func]
    fn closest_distance(&self, point: Variant) -> Outcome<f64> {
        Ok(self.path()?.closest(convert::point("point", &point)?)?.distance)
    }

    /// The place closest to `point`: its `position`, its `distance` along the path, its `travel`,
    /// which also counts laps, and its `gap` from the point.
    #[func]
    fn closest(&self, point: Variant) -> Outcome<VarDictionary> {
        Ok(place(&point, self.path()?.closest(convert::point("point", &point)?)?))
    }

    /// As `closest`, but between two travels, which keeps a mover on its own branch at a crossing.
    #[func]
    fn closest_within(&self, point: Variant, from: f64, to: f64) -> Outcome<VarDictionary> {
        Ok(place(&point, self.path()?.closest_within(convert::point("point", &point)?, from, to)?))
    }

    /// `closest_distance` for each of an array of points.
    #[func]
    fn closest_distances(&self, points: Variant) -> Outcome<PackedFloat64Array> {
        let (path, points) = (self.path()?, convert::points("points", &points)?);
        let places = batch(points.len(), |out| path.closest_batch(&points, out))?;
        Ok(places.iter().map(|place| place.distance).collect())
    }

    /// The first travel after `travel` that is `reach` away in a straight line: where a carriage's
    /// other bogie stands. A negative reach looks behind.
    #[func]
    fn ahead(&self, travel: f64, reach: f64) -> Outcome<f64> {
        Ok(self.path()?.ahead(travel, reach)?.travel)
    }

    /// As `ahead`, but measured from `point`, which may be off the path: where a pursuer steers to.
    #[func]
    fn ahead_of(&self, point: Variant, travel: f64, reach: f64) -> Outcome<f64> {
        Ok(self.path()?.ahead_of(convert::point("point", &point)?, travel, reach)?.travel)
    }

    /// The stretches within `radius` of `point`, such as a tower's range. Each runs from distance
    /// `x` to `y`. One across a closed path's seam comes last, and ends past the length.
    #[func]
    fn stretches_within(&self, point: Variant, radius: f64) -> Outcome<PackedVector2Array> {
        let (path, point) = (self.path()?, convert::point("point", &point)?);
        let count = path.stretches_within(point, radius, &mut Vec::<Stretch>::new())?;
        let stretches = batch(count, |out| path.stretches_within(point, radius, out).map(drop))?;
        Ok(stretches.iter().map(|it| Vector2::new(it.from as real, it.to as real)).collect())
    }

    /// The smallest box that holds the path.
    #[func]
    fn bounds(&self) -> Outcome<Aabb> {
        let (low, high) = self.path()?.bounds();
        Ok(Aabb::new(Vector::rounded(low), Vector::rounded(high - low)))
    }

    /// The smallest rectangle that holds the path.
    #[func]
    fn bounds_2d(&self) -> Outcome<Rect2> {
        let (low, high) = self.path()?.bounds();
        Ok(Rect2::new(Vector::rounded(low), Vector::rounded(high - low)))
    }

    /// Points whose polyline stays within `tolerance` of the path.
    #[func]
    fn polyline(&self, tolerance: f64) -> Outcome<PackedVector3Array> {
        self.packed_polyline(tolerance)
    }

    /// Points for a `Line2D` that stays within `tolerance` of the path.
    #[func]
    fn polyline_2d(&self, tolerance: f64) -> Outcome<PackedVector2Array> {
        self.packed_polyline(tolerance)
    }
}

impl ArcwayPath {
    fn packed_polyline<V: Vector>(&self, tolerance: f64) -> Outcome<PackedArray<V>> {
        let path = self.path()?;
        let count = path.polyline(tolerance, DVec3::ZERO, &mut [DVec3::ZERO; 0])?;
        vectors(count, |out| path.polyline(tolerance, DVec3::ZERO, out).map(drop))
    }
}

fn place(point: &Variant, closest: Closest) -> VarDictionary {
    vdict! {
        "position" => &like(point, closest.position),
        "distance" => closest.distance,
        "travel" => closest.travel,
        "gap" => closest.gap,
    }
}
