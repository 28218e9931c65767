//! Godot's types to arcway's and back. 2D is the XY plane.

use arcway::Axes;
use arcway::glam::{DAffine3, DMat3, DVec3, dvec3};
use bytemuck::{Pod, Zeroable};
use godot::meta::PackedElement;
use godot::prelude::*;

use crate::fault::{Fault, Outcome};

/// The most items that a count may ask for.
pub const MAX_COUNT: usize = 1 << 24;

/// `Vector2` or `Vector3`.
pub trait Vector: Copy + PackedElement + ToGodot {
    fn exact(self) -> DVec3;
    fn rounded(vector: DVec3) -> Self;
}

impl Vector for Vector3 {
    fn exact(self) -> DVec3 {
        dvec3(self.x.into(), self.y.into(), self.z.into())
    }

    fn rounded(vector: DVec3) -> Self {
        Self::new(vector.x as real, vector.y as real, vector.z as real)
    }
}

impl Vector for Vector2 {
    fn exact(self) -> DVec3 {
        dvec3(self.x.into(), self.y.into(), 0.0)
    }

    fn rounded(vector: DVec3) -> Self {
        Self::new(vector.x as real, vector.y as real)
    }
}

pub fn exact_basis(basis: Basis) -> DMat3 {
    DMat3::from_cols(basis.col_a().exact(), basis.col_b().exact(), basis.col_c().exact())
}

pub fn exact_basis_2d(transform: Transform2D) -> DMat3 {
    let (x, y) = (transform.a.exact(), transform.b.exact());
    // Z has no effect on a flat path, but one of like size keeps comparisons fair.
    DMat3::from_cols(x, y, DVec3::Z * x.length())
}

pub fn rounded_transform(transform: DAffine3) -> Transform3D {
    let [x, y, z, origin] =
        transform.to_cols_array_2d().map(|column| Vector3::rounded(column.into()));
    Transform3D::from_cols(x, y, z, origin)
}

/// A point that a script gave in either dimension.
pub fn point(name: &str, value: &Variant) -> Outcome<DVec3> {
    match value.get_type() {
        VariantType::VECTOR3 => Ok(value.to::<Vector3>().exact()),
        VariantType::VECTOR2 => Ok(value.to::<Vector2>().exact()),
        other => Err(Fault(format!("{name} is {other:?}, but it must be a Vector2 or Vector3"))),
    }
}

/// `vector`, in the dimension of the point that a script gave.
pub fn like(given: &Variant, vector: DVec3) -> Variant {
    match given.get_type() {
        VariantType::VECTOR2 => Vector2::rounded(vector).to_variant(),
        _ => Vector3::rounded(vector).to_variant(),
    }
}

/// Points that a script gave in either dimension, packed or not.
pub fn points(name: &str, value: &Variant) -> Outcome<Vec<DVec3>> {
    fn unpacked<V: Vector>(points: PackedArray<V>) -> Vec<DVec3> {
        points.as_slice().iter().map(|point| point.exact()).collect()
    }
    match value.get_type() {
        VariantType::PACKED_VECTOR3_ARRAY => Ok(unpacked(value.to::<PackedVector3Array>())),
        VariantType::PACKED_VECTOR2_ARRAY => Ok(unpacked(value.to::<PackedVector2Array>())),
        VariantType::ARRAY => {
            let name = format!("an item of {name}");
            value.to::<AnyArray>().iter_shared().map(|item| point(&name, &item)).collect()
        }
        other => Err(Fault(format!("{name} is {other:?}, but it must be an array of vectors"))),
    }
}

/// The `count` items that a batch writes.
pub fn batch<T: Pod>(
    count: usize,
    write: impl FnOnce(&mut [T]) -> arcway::Result<()>,
) -> Outcome<Vec<T>> {
    let mut items = vec![Zeroable::zeroed(); count];
    write(&mut items)?;
    Ok(items)
}

/// The `count` vectors that a batch writes, packed.
pub fn vectors<V: Vector>(
    count: usize,
    write: impl FnOnce(&mut [DVec3]) -> arcway::Result<()>,
) -> Outcome<PackedArray<V>> {
    let exact = batch(count, write)?;
    let mut packed = PackedArray::<V>::new();
    packed.resize(count);
    for (item, vector) in packed.as_mut_slice().iter_mut().zip(exact) {
        *item = V::rounded(vector);
    }
    Ok(packed)
}

/// The `count` numbers that a batch writes, packed.
pub fn numbers<T: PackedElement>(
    count: usize,
    write: impl FnOnce(&mut [T]) -> arcway::Result<()>,
) -> Outcome<PackedArray<T>> {
    let mut packed = PackedArray::<T>::new();
    packed.resize(count);
    write(packed.as_mut_slice())?;
    Ok(packed)
}

/// Which way a model faces.
pub fn axes(use_model_front: bool) -> Axes {
    if use_model_front { Axes::UNITY } else { Axes::GODOT }
}

/// As `Basis.get_scale` gives it.
pub fn scale_of(basis: Basis) -> DVec3 {
    let basis = exact_basis(basis);
    let lengths = dvec3(basis.x_axis.length(), basis.y_axis.length(), basis.z_axis.length());
    lengths * basis.determinant().signum()
}
