//! How a path is baked.

use glam::DVec3;

use crate::block::{Block, Section};
use crate::curve::Curve;
use crate::error::{Result, check_finite, check_point, ensure, numbered};
use crate::numeric::unit;

/// How a path chooses its up vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameMode {
    /// Authored if the curve has ups, and otherwise upright.
    #[default]
    Automatic = 0,
    /// With the least twist, for coasters and loops.
    Transported = 1,
    /// From the up vector at each knot, in the curve's annotations.
    Authored = 2,
    /// Level and head up, for cars and cameras.
    Upright = 3,
}

/// How rolls and authored ups blend from one knot to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// By distance, with a continuous rate, as a [smooth](crate::Interpolation::Smooth) channel does.
    #[default]
    Smooth = 0,
    /// Linear in distance.
    Even = 1,
    /// Linear in t, as in Godot and Unity.
    Parameter = 2,
}

numbered!(FrameMode, "frame_mode", [Automatic, Transported, Authored, Upright]);
numbered!(Blend, "blend", [Smooth, Even, Parameter]);

/// How a path is baked. The default suits any curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BakeOptions {
    /// The largest position error, in the points' unit. Without one, each segment is fitted to a
    /// millionth of its length, or as closely as doubles allow there.
    pub tolerance: Option<f64>,
    /// Above zero, builds the classic table with this many equal-t chords a segment.
    pub chords: u32,
    /// The world's up, of any length. The default is +Y.
    pub up: DVec3,
    /// How frames choose their up vector.
    pub frame_mode: FrameMode,
    /// How rolls and authored ups blend between knots.
    pub blend: Blend,
}

impl Default for BakeOptions {
    fn default() -> Self {
        let (frame_mode, blend) = Default::default();
        Self { tolerance: None, chords: 0, up: DVec3::Y, frame_mode, blend }
    }
}

impl BakeOptions {
    /// The defaults, with a tolerance.
    pub fn with_tolerance(tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..Self::default() }
    }

    /// The frame mode that these options give `curve`. It is never [`FrameMode::Automatic`].
    pub fn frame_mode_for(&self, curve: &Curve) -> FrameMode {
        match self.frame_mode {
            FrameMode::Automatic if curve.ups().is_empty() => FrameMode::Upright,
            FrameMode::Automatic => FrameMode::Authored,
            chosen => chosen,
        }
    }

    /// Those of a path's block, whose frame mode and blend must be known.
    #[inline]
    pub(crate) fn stored_in(block: &Block) -> Self {
        let header = block.header();
        Self {
            tolerance: Some(header.tolerance).filter(|&tolerance| tolerance != 0.0),
            chords: header.chords,
            up: block.items(Section::GivenUp).first().copied().unwrap_or(header.up),
            frame_mode: FrameMode::ALL[usize::from(header.frame_mode)],
            blend: Blend::ALL[usize::from(header.blend)],
        }
    }

    pub(crate) fn unit_up(&self) -> DVec3 {
        unit(self.up).unwrap_or(DVec3::Y)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some(tolerance) = self.tolerance {
            check_finite("tolerance", tolerance)?;
            ensure!(
                tolerance > 0.0,
                InvalidArgument,
                "tolerance is {tolerance}, but must be above 0"
            );
        }
        check_point("up", self.up)?;
        ensure!(self.up != DVec3::ZERO, InvalidArgument, "up has no length");
        Ok(())
    }
}
