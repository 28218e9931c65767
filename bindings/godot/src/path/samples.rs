//! Queries by distance.

use arcway::glam::DVec3;
use arcway::{Layout, Placement};
use bytemuck::{Pod, cast_slice_mut};
use godot::prelude::*;

use super::ArcwayPath;
use super::shared::answer;
use crate::convert::{MAX_COUNT, Vector, axes, numbers, rounded_transform, vectors};
use crate::direct::direct_methods;
use crate::fault::{Outcome, index};

direct_methods! {
    ArcwayPath, CONST;

    /// The point at `distance`.
    fn position(this, distance: f64) -> Vector3 {
        answer(this, |path| Vector::rounded(path.position(distance)))
    }

    /// The point at `distance`, in 2D.
    fn position_2d(this, distance: f64) -> Vector2 {
        answer(this, |path| Vector::rounded(path.position(distance)))
    }

    /// The unit tangent at `distance`. At a corner it is the one leaving.
    fn tangent(this, distance: f64) -> Vector3 {
        answer(this, |path| Vector::rounded(path.tangent(distance)))
    }

    /// The unit tangent at `distance`, in 2D.
    fn tangent_2d(this, distance: f64) -> Vector2 {
        answer(this, |path| Vector::rounded(path.tangent(distance)))
    }

    /// The transform at `distance`, with tilt. -Z is forward, or +Z with `use_model_front`.
    fn frame(this, distance: f64, use_model_front: bool = false) -> Transform3D {
        answer(this, |path| rounded_transform(path.frame(distance).transform(axes(use_model_front))))
    }

    /// The 2D transform at `distance`, with +X forward.
    fn frame_2d(this, distance: f64) -> Transform2D {
        answer(this, |path| {
            let normal = Vector2::rounded(path.normal(distance).extend(0.0));
            Transform2D::from_cols(normal.orthogonal(), normal, Vector::rounded(path.position(distance)))
        })
    }

    /// The angle of the 2D tangent at `distance`, as a `Node2D` takes it.
    fn heading(this, distance: f64) -> f64 {
        answer(this, |path| path.heading(distance))
    }

    /// The unit 2D normal at `distance`: the way that `v_offset` goes.
    fn normal(this, distance: f64) -> Vector2 {
        answer(this, |path| Vector::rounded(path.normal(distance).extend(0.0)))
    }

    /// The vector that points into the bend at `distance`. Its length is one over the radius.
    fn curvature(this, distance: f64) -> Vector3 {
        answer(this, |path| Vector::rounded(path.curvature(distance)))
    }
}

#[godot_api(secondary)]
impl ArcwayPath {
    /// The `position`, `velocity` and `acceleration` of a mover at `distance`, whose `speed` changes
    /// at the rate `speed_change`.
    #[func]
    fn kinematics(
        &self,
        distance: f64,
        speed: f64,
        #[opt(default = 0.0)] speed_change: f64,
    ) -> Outcome<VarDictionary> {
        let motion = self.path()?.kinematics(distance, speed, speed_change)?;
        Ok(vdict! {
            "position" => Vector3::rounded(motion.position),
            "velocity" => Vector3::rounded(motion.velocity),
            "acceleration" => Vector3::rounded(motion.acceleration),
        })
    }

    /// The curve's t at `distance`. Point i of a curve is at t = i.
    #[func]
    fn parameter(&self, distance: f64) -> Outcome<f64> {
        Ok(self.path()?.parameter(distance))
    }

    /// The distance at the curve's `t`. So `distance(2)` is the progress at point 2.
    #[func]
    fn distance(&self, t: f64) -> Outcome<f64> {
        Ok(self.path()?.distance(t))
    }

    /// The distances of the markers in a path that was loaded from `data`.
    #[func]
    fn markers(&self) -> Outcome<PackedFloat64Array> {
        Ok(self.path()?.markers().into())
    }

    /// The value at `distance` of a channel in a path that was loaded from `data`.
    #[func]
    fn channel(&self, channel: i64, distance: f64) -> Outcome<f64> {
        let path = self.path()?;
        let channel = index("channel", channel, path.curve().channel_count())?;
        Ok(path.channel(channel, distance)?)
    }

    /// The point at each distance.
    #[func]
    fn positions(&self, distances: PackedFloat64Array) -> Outcome<PackedVector3Array> {
        self.packed_positions(distances.as_slice())
    }

    /// The point at each distance, in 2D.
    #[func]
    fn positions_2d(&self, distances: PackedFloat64Array) -> Outcome<PackedVector2Array> {
        self.packed_positions(distances.as_slice())
    }

    /// The unit tangent at each distance.
    #[func]
    fn tangents(&self, distances: PackedFloat64Array) -> Outcome<PackedVector3Array> {
        self.packed_tangents(distances.as_slice())
    }

    /// The unit tangent at each distance, in 2D.
    #[func]
    fn tangents_2d(&self, distances: PackedFloat64Array) -> Outcome<PackedVector2Array> {
        self.packed_tangents(distances.as_slice())
    }

    /// The curvature at each distance.
    #[func]
    fn curvatures(&self, distances: PackedFloat64Array) -> Outcome<PackedVector3Array> {
        let path = self.path()?;
        vectors(distances.len(), |out| path.curvatures(distances.as_slice(), out))
    }

    /// The 2D heading at each distance.
    #[func]
    fn headings(&self, distances: PackedFloat64Array) -> Outcome<PackedFloat64Array> {
        let path = self.path()?;
        numbers(distances.len(), |out| path.headings(distances.as_slice(), out))
    }

    /// The 2D normal at each distance.
    #[func]
    fn normals(&self, distances: PackedFloat64Array) -> Outcome<PackedVector2Array> {
        let path = self.path()?;
        vectors(distances.len(), |out| path.normals(distances.as_slice(), out))
    }

    /// The frame at each distance, as the `buffer` of a 3D `MultiMesh`: 12 floats each.
    #[func]
    fn transforms(
        &self,
        distances: PackedFloat64Array,
        #[opt(default = false)] use_model_front: bool,
    ) -> Outcome<PackedFloat32Array> {
        let placement = Placement { axes: axes(use_model_front), ..Layout::Rows3x4.into() };
        self.packed_transforms::<[f32; 12]>(distances.as_slice(), placement)
    }

    /// The frame at each distance, as the `buffer` of a 2D `MultiMesh`: 8 floats each.
    #[func]
    fn transforms_2d(&self, distances: PackedFloat64Array) -> Outcome<PackedFloat32Array> {
        self.packed_transforms::<[f32; 8]>(distances.as_slice(), Layout::Rows2x4.into())
    }

    /// `count` points at equal distances. A closed path does not repeat its start.
    #[func]
    fn even_points(&self, count: i64) -> Outcome<PackedVector3Array> {
        self.packed_even_points(count)
    }

    /// `count` points at equal distances, in 2D.
    #[func]
    fn even_points_2d(&self, count: i64) -> Outcome<PackedVector2Array> {
        self.packed_even_points(count)
    }
}

impl ArcwayPath {
    fn packed_positions<V: Vector>(&self, distances: &[f64]) -> Outcome<PackedArray<V>> {
        let path = self.path()?;
        vectors(distances.len(), |out| path.positions(distances, DVec3::ZERO, out))
    }

    fn packed_tangents<V: Vector>(&self, distances: &[f64]) -> Outcome<PackedArray<V>> {
        let path = self.path()?;
        vectors(distances.len(), |out| path.tangents(distances, out))
    }

    fn packed_even_points<V: Vector>(&self, count: i64) -> Outcome<PackedArray<V>> {
        let path = self.path()?;
        vectors(index("count", count, MAX_COUNT + 1)?, |out| path.even_points(DVec3::ZERO, out))
    }

    fn packed_transforms<T: Pod>(
        &self,
        distances: &[f64],
        placement: Placement,
    ) -> Outcome<PackedFloat32Array> {
        let path = self.path()?;
        numbers(distances.len() * placement.layout.floats(), |out| {
            path.transforms(distances, &placement, cast_slice_mut::<f32, T>(out))
        })
    }
}
