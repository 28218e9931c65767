//! Where a batch writes: a slice, or one field of each item of a larger array.

use std::marker::PhantomData;

use bytemuck::Pod;
use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::error::{Result, ensure};

/// The output of a batch: items of type `T` a fixed number of bytes apart. Any `&mut [T]`,
/// `&mut [T; N]` or `&mut Vec<T>` converts to it.
#[derive(Debug)]
pub struct Strided<'a, T> {
    first: *mut u8,
    stride: usize,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Pod> Strided<'a, T> {
    /// The field that starts `offset` bytes into each of `items`, such as a vertex's position.
    pub fn field<Item: Pod>(items: &'a mut [Item], offset: usize) -> Result<Self> {
        let (size, stride) = (size_of::<T>(), size_of::<Item>());
        ensure!(
            offset.saturating_add(size) <= stride,
            InvalidArgument,
            "offset {offset} leaves no room for {size} bytes in an item of {stride}"
        );
        let first = items.as_mut_ptr().cast::<u8>().wrapping_add(offset);
        Ok(Self { first, stride, len: items.len(), borrow: PhantomData })
    }

    /// # Safety
    /// For `'a`, each of the `len` items must be writable. They need no alignment.
    pub(crate) unsafe fn from_raw(first: *mut u8, stride: usize, len: usize) -> Self {
        Self { first, stride, len, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Splits off the first `count` items. Setting those in a loop to `count` needs no check.
    #[inline(always)]
    pub(crate) fn take_front(&mut self, count: usize) -> Self {
        assert!(count <= self.len);
        let front = Self { len: count, ..*self };
        self.first = self.first.wrapping_add(count * self.stride);
        self.len -= count;
        front
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, value: T) {
        assert!(index < self.len);
        // SAFETY: every constructor makes each of the `len` items writable.
        unsafe { self.first.add(index * self.stride).cast::<T>().write_unaligned(value) }
    }
}

impl<'a, T: Pod, Items: AsMut<[T]> + ?Sized> From<&'a mut Items> for Strided<'a, T> {
    fn from(items: &'a mut Items) -> Self {
        let items = items.as_mut();
        let (first, len) = (items.as_mut_ptr().cast(), items.len());
        Self { first, stride: size_of::<T>(), len, borrow: PhantomData }
    }
}

/// A [`Strided`] whose items' size is known only at run time, so that one copy of a batch serves
/// every layout.
pub(crate) struct AnyStrided<'a> {
    items: Strided<'a, ()>,
    item_bytes: usize,
}

impl<'a> AnyStrided<'a> {
    /// # Safety
    /// As [`Strided::from_raw`], for items of `item_bytes`.
    pub unsafe fn from_raw(first: *mut u8, stride: usize, len: usize, item_bytes: usize) -> Self {
        Self { items: Strided { first, stride, len, borrow: PhantomData }, item_bytes }
    }

    pub fn len(&self) -> usize {
        self.items.len
    }

    pub fn item_bytes(&self) -> usize {
        self.item_bytes
    }

    /// Splits off the first `count` items, as a type of their size.
    #[inline(always)]
    pub fn take_front<T: Pod>(&mut self, count: usize) -> Strided<'a, T> {
        assert!(size_of::<T>() == self.item_bytes);
        let Strided { first, stride, len, .. } = self.items.take_front(count);
        Strided { first, stride, len, borrow: PhantomData }
    }
}

impl<'a, T: Pod> From<Strided<'a, T>> for AnyStrided<'a> {
    fn from(Strided { first, stride, len, .. }: Strided<'a, T>) -> Self {
        // SAFETY: the items are those of a `Strided`.
        unsafe { Self::from_raw(first, stride, len, size_of::<T>()) }
    }
}

/// A type that a batch can write a vector as: floats or doubles, with three components or two.
pub trait Point: Pod {
    /// Takes what it needs from one vector in both precisions. The rest is never computed.
    #[doc(hidden)]
    fn from_lanes(exact: [f64; 4], rounded: [f32; 4]) -> Self;

    /// Rounds or drops what the type cannot hold.
    #[inline(always)]
    fn from_exact(vector: DVec3) -> Self {
        Self::from_lanes(
            vector.extend(0.0).to_array(),
            [vector.x as f32, vector.y as f32, vector.z as f32, 0.0],
        )
    }
}

macro_rules! points {
    ($($point:ident from $lanes:tt;)+) => {$(
        impl Point for $point {
            #[inline(always)]
            fn from_lanes(exact: [f64; 4], rounded: [f32; 4]) -> Self {
                Self::from_slice(&(exact, rounded).$lanes)
            }
        }
    )+};
}

points! {
    DVec3 from 0;
    DVec2 from 0;
    Vec3 from 1;
    Vec2 from 1;
}
