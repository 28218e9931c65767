//! One node of the tree of boxes.

use glam::Vec3;

/// The children of a node.
pub(super) const FAN: usize = 8;

/// The boxes of a node's children, by axis, in the index's own coordinates.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct Node {
    pub low: [[f32; FAN]; 3],
    pub high: [[f32; FAN]; 3],
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Node {
    pub const EMPTY: Self =
        Self { low: [[f32::INFINITY; FAN]; 3], high: [[f32::NEG_INFINITY; FAN]; 3] };

    /// The squared gap from `point` to the nearest point of each box.
    #[inline(always)]
    pub fn nearest(&self, point: Vec3) -> [f32; FAN] {
        self.squares(point, |below, above| larger(larger(below, above), 0.0))
    }

    /// The squared gap from `point` to the furthest corner of each box.
    #[inline(always)]
    pub fn furthest(&self, point: Vec3) -> [f32; FAN] {
        self.squares(point, |below, above| larger(-below, -above))
    }

    #[inline(always)]
    fn squares(&self, point: Vec3, side: impl Fn(f32, f32) -> f32) -> [f32; FAN] {
        let mut sums = [0.0; FAN];
        for (axis, at) in point.to_array().into_iter().enumerate() {
            for (lane, sum) in sums.iter_mut().enumerate() {
                let gap = side(self.low[axis][lane] - at, at - self.high[axis][lane]);
                *sum += gap * gap;
            }
        }
        sums
    }

    /// The box round all of its boxes.
    pub fn hull(&self) -> [[f32; 3]; 2] {
        let most = |a, b: &f32| larger(*b, a);
        let least = |a, b: &f32| if *b < a { *b } else { a };
        [
            self.low.each_ref().map(|lanes| lanes.iter().fold(f32::INFINITY, least)),
            self.high.each_ref().map(|lanes| lanes.iter().fold(f32::NEG_INFINITY, most)),
        ]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [low, high]: [[f32; 3]; 2]) {
        for axis in 0..3 {
            (self.low[axis][lane], self.high[axis][lane]) = (low[axis], high[axis]);
        }
    }
}
