//! From a frame to the rotation of a model, whichever way that model faces.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::Frame;
use crate::error::{Error, Result, error, numbered};

/// One of a model's own six directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "directions")]
pub enum Axis {
    X = 1,
    Y = 2,
    Z = 3,
    NegX = 4,
    NegY = 5,
    NegZ = 6,
}

numbered!(Axis, "axis", [X, Y, Z, NegX, NegY, NegZ]);

impl Axis {
    fn index(self) -> usize {
        match self {
            Self::X | Self::NegX => 0,
            Self::Y | Self::NegY => 1,
            Self::Z | Self::NegZ => 2,
        }
    }

    fn sign(self) -> f64 {
        if self as usize <= 3 { 1.0 } else { -1.0 }
    }
}

/// Which of a model's axes point forward and up. The third follows from them, so that the result
/// is a rotation in left-handed and right-handed worlds alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    forward: Axis,
    up: Axis,
}

impl Default for Axes {
    fn default() -> Self {
        Self::GODOT
    }
}

impl Axes {
    /// -Z forward and +Y up, as in OpenGL and Bevy too. This is the default.
    pub const GODOT: Self = Self { forward: Axis::NegZ, up: Axis::Y };
    /// +Z forward and +Y up, as in glTF too.
    pub const UNITY: Self = Self { forward: Axis::Z, up: Axis::Y };
    /// +X forward and +Z up.
    pub const UNREAL: Self = Self { forward: Axis::X, up: Axis::Z };

    /// Fails if the two lie on one line.
    pub fn new(forward: Axis, up: Axis) -> Result<Self> {
        Self::perpendicular(forward, up).ok_or_else(|| Self::refusal(forward, up))
    }

    #[inline(always)]
    pub(crate) fn perpendicular(forward: Axis, up: Axis) -> Option<Self> {
        (forward.index() != up.index()).then_some(Self { forward, up })
    }

    #[cold]
    pub(crate) fn refusal(forward: Axis, up: Axis) -> Error {
        error!(
            InvalidArgument,
            "the forward axis is {forward:?} and the up axis is {up:?}, but they must be perpendicular"
        )
    }

    /// For a sprite, which lies in the XY plane: it faces +X unless told another way in that plane.
    pub(super) fn flattened(self) -> Self {
        Self { forward: if self.forward.index() < 2 { self.forward } else { Axis::X }, up: Axis::Z }
    }

    /// For the model's X, Y and Z: which of forward, up and right it lies along, and with what sign.
    #[inline(always)]
    pub(super) fn sources(self) -> [(usize, f64); 3] {
        let (forward, up) = (self.forward, self.up);
        let cyclic = matches!((forward.index(), up.index()), (0, 1) | (1, 2) | (2, 0));
        let right_sign = if cyclic { 1.0 } else { -1.0 } * forward.sign() * up.sign();
        let source = |axis| match axis {
            _ if axis == forward.index() => (0, forward.sign()),
            _ if axis == up.index() => (1, up.sign()),
            _ => (2, right_sign),
        };
        [source(0), source(1), source(2)]
    }

    /// Where the model's X, Y and Z point, given its forward, up and right.
    #[inline(always)]
    pub(super) fn columns(self, [forward, up, right]: [DVec3; 3]) -> [DVec3; 3] {
        let column = |(source, sign): (usize, f64)| match source {
            0 => forward * sign,
            1 => up * sign,
            _ => right * sign,
        };
        let [x, y, z] = self.sources();
        [column(x), column(y), column(z)]
    }
}

impl Frame {
    /// The rotation that turns a model's `axes` to this frame's forward and up.
    #[inline]
    pub fn rotation(&self, axes: Axes) -> DQuat {
        DQuat::from_array(quaternion(self.columns(axes)))
    }

    /// [`Self::rotation`] as a matrix, with the position as its translation.
    #[inline]
    pub fn transform(&self, axes: Axes) -> DAffine3 {
        let [x, y, z] = self.columns(axes);
        DAffine3 { matrix3: DMat3::from_cols(x, y, z), translation: self.position }
    }

    #[inline]
    fn columns(&self, axes: Axes) -> [DVec3; 3] {
        axes.columns([self.forward, self.up, self.right()])
    }
}

/// The x, y, z and w of a rotation, from whichever is largest (Shepperd's method). It selects and
/// does not branch, so a loop over it vectorises.
#[inline(always)]
pub(super) fn quaternion([x, y, z]: [DVec3; 3]) -> [f64; 4] {
    let (xy, xz, yz) = (x.y + y.x, x.z + z.x, y.z + z.y);
    let (wx, wy, wz) = (y.z - z.y, z.x - x.z, x.y - y.x);
    let (xx, yy) = ((1.0 - z.z) + (x.x - y.y), (1.0 - z.z) - (x.x - y.y));
    let (zz, ww) = ((1.0 + z.z) - (x.x + y.y), (1.0 + z.z) + (x.x + y.y));
    let pick = |of_x: f64, of_y: f64, of_z: f64, of_w: f64| {
        let (first, second) =
            (if xx > yy { of_x } else { of_y }, if zz > ww { of_z } else { of_w });
        if z.z < 0.0 { first } else { second }
    };
    let scale = 0.5 / pick(xx, yy, zz, ww).sqrt();
    [
        pick(xx, xy, xz, wx) * scale,
        pick(xy, yy, yz, wy) * scale,
        pick(xz, yz, zz, wz) * scale,
        pick(wx, wy, wz, ww) * scale,
    ]
}
