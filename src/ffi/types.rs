//! Plain values that many calls share.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// A point or a direction. For 2D, leave z at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "coordinates")]
pub struct ArcwayVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl From<DVec3> for ArcwayVec3 {
    #[inline(always)]
    fn from(vector: DVec3) -> Self {
        bytemuck::cast(vector)
    }
}

impl From<ArcwayVec3> for DVec3 {
    #[inline(always)]
    fn from(vector: ArcwayVec3) -> Self {
        bytemuck::cast(vector)
    }
}

/// A batch writes three floats for each item.
pub const ARCWAY_FORMAT_FLOAT3: u32 = 0;
/// A batch writes two floats for each item: x and y.
pub const ARCWAY_FORMAT_FLOAT2: u32 = 1;
/// A batch writes three doubles for each item, as an `ArcwayVec3`.
pub const ARCWAY_FORMAT_DOUBLE3: u32 = 2;
/// A batch writes two doubles for each item: x and y.
pub const ARCWAY_FORMAT_DOUBLE2: u32 = 3;
