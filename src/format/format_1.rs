//! What format 1 stores differently: its options have no blend, and number upright frames 0.

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::DVec3;

use super::container::Reader;
use crate::curve::Curve;
use crate::error::{Result, ensure};
use crate::runtime::{Blend, FrameMode, OptionsRecord, hash_sections};

/// Its `OPTS` section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Options {
    chords: u32,
    frame_mode: u32,
    tolerance: f64,
    up: DVec3,
}

/// Today's record of the same meaning, and the content version that format 1 gives with `curve`.
pub(super) fn read_options(reader: &mut Reader, curve: &Curve) -> Result<(OptionsRecord, u64)> {
    let saved @ Options { chords, frame_mode, tolerance, up } = reader.record(b"OPTS")?;
    ensure!(
        frame_mode <= FrameMode::Authored as u32,
        InvalidData,
        "frame_mode is {frame_mode}, which format 1 does not have"
    );
    let frame_mode = if frame_mode == 0 { FrameMode::Upright as u32 } else { frame_mode };
    let blend = Blend::Parameter as u32;
    let record = OptionsRecord { chords, frame_mode, tolerance, up, blend, reserved: 0 };
    Ok((record, hash_sections(curve, &|visit| visit(b"OPTS", bytes_of(&saved)))))
}
