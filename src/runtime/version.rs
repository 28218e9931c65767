//! A path's content version: a hash of what was authored, which no encoding of it changes.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::DVec3;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{BakeOptions, Path};
use crate::curve::Curve;

/// The `CURV` part.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CurveRecord {
    pub kind: u32,
    pub closed: u32,
    pub parameter: f64,
}

/// The `OPTS` part.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OptionsRecord {
    pub chords: u32,
    pub frame_mode: u32,
    /// Zero for the default.
    pub tolerance: f64,
    pub up: DVec3,
    pub blend: u32,
    pub reserved: u32,
}

impl Curve {
    /// Visits each part's tag and bytes, in the order of `docs/format.md`.
    #[inline(always)]
    fn sections(&self, mut visit: impl FnMut(&[u8; 4], &[u8])) {
        let (kind, closed) = (self.kind() as u32, self.is_closed().into());
        visit(b"CURV", bytes_of(&CurveRecord { kind, closed, parameter: self.parameter() }));
        visit(b"PNTS", cast_slice(self.points()));
        if let Some(trajectory) = self.trajectory() {
            visit(b"TRAJ", bytes_of(&(trajectory.kind() as u32)));
            visit(b"TPAR", cast_slice(trajectory.parameters()));
        }
        if let Some(derivation) = self.derivation() {
            visit(b"DERV", bytes_of(&[derivation.fit_error, derivation.parent_lap]));
            visit(b"PIEC", cast_slice(derivation.pieces));
            visit(b"LINK", cast_slice(derivation.links));
            visit(b"KINK", cast_slice(derivation.kinks));
            if derivation.end_leans != [0.0; 2] {
                visit(b"LEAN", bytes_of(&derivation.end_leans));
            }
        }
        let inherited = self.inherited();
        visit(b"UPVS", cast_slice(self.ups()));
        visit(b"ROLL", cast_slice(self.rolls()));
        visit(b"MARK", cast_slice(self.markers()));
        visit(b"FRAM", cast_slice(inherited.frames));
        visit(b"FRUP", cast_slice(inherited.upright.as_slice()));
        visit(b"TWST", cast_slice(inherited.rolls));
        for channel in self.channels() {
            visit(b"CHAN", bytes_of(&[channel.anchor as u32, channel.interpolation as u32]));
            visit(b"KEYS", cast_slice(channel.keys));
            visit(b"VALS", cast_slice(channel.values));
            visit(b"SLOP", cast_slice(channel.slopes));
        }
    }
}

impl BakeOptions {
    fn record(&self) -> OptionsRecord {
        let Self { tolerance, chords, up, frame_mode, blend } = *self;
        let (frame_mode, blend) = (frame_mode as u32, blend as u32);
        let tolerance = tolerance.unwrap_or(0.0);
        OptionsRecord { chords, frame_mode, tolerance, up, blend, reserved: 0 }
    }
}

impl Path {
    /// A hash of the curve, its annotations and the options, which is the same on every platform.
    #[inline]
    pub fn version(&self) -> u64 {
        self.table.block().header().version
    }
}

pub(crate) fn content_version(curve: &Curve, options: &BakeOptions) -> u64 {
    hash_sections(curve, bytes_of(&options.record()))
}

/// The hash of a curve's sections and then the record of its `options`. Empty sections are passed over,
/// so adding a new kind of section changes no existing version.
pub(crate) fn hash_sections(curve: &Curve, options: &[u8]) -> u64 {
    #[inline(never)]
    fn mixed(version: u64, tag: [u8; 4], bytes: &[u8]) -> u64 {
        let part = [u32::from_le_bytes(tag).into(), xxh3_64(bytes)];
        xxh3_64_with_seed(bytes_of::<[u64; 2]>(&part), version)
    }
    let mut version = 0;
    curve.sections(
        #[inline(always)]
        |&tag, bytes| {
            if !bytes.is_empty() {
                version = mixed(version, tag, bytes);
            }
        },
    );
    mixed(version, *b"OPTS", options)
}
