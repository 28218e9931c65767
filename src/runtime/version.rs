//! A path's content as tagged arrays, which are hashed for its version and written when it is saved.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::DVec3;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{BakeOptions, Path};
use crate::curve::Curve;
use crate::trajectory::Trajectory;

#[cfg(target_endian = "big")]
compile_error!("arcway's versions and saved files need a little-endian target");

/// Takes each section's tag and bytes, in the order of `docs/format.md`.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8; 4], &[u8]);

/// The `CURV` section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CurveRecord {
    pub kind: u32,
    pub closed: u32,
    pub parameter: f64,
}

/// The `OPTS` section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OptionsRecord {
    pub chords: u32,
    pub frame_mode: u32,
    /// Zero for the default.
    pub tolerance: f64,
    pub up: DVec3,
    pub blend: u32,
    pub reserved: u32,
}

impl Trajectory {
    pub(crate) fn sections(&self, visit: Visit) {
        visit(b"TRAJ", bytes_of(&(self.kind() as u32)));
        visit(b"TPAR", cast_slice(self.parameters()));
    }
}

impl Curve {
    pub(crate) fn sections(&self, visit: Visit) {
        let (kind, closed) = (self.kind() as u32, self.is_closed().into());
        visit(b"CURV", bytes_of(&CurveRecord { kind, closed, parameter: self.parameter() }));
        visit(b"PNTS", cast_slice(self.points()));
        if let Some(trajectory) = self.trajectory() {
            trajectory.sections(visit);
        }
        if let Some(derivation) = self.derivation() {
            visit(b"DERV", bytes_of(&[derivation.fit_error, derivation.parent_lap]));
            visit(b"PIEC", cast_slice(&derivation.pieces));
            visit(b"LINK", cast_slice(&derivation.links));
            visit(b"KINK", cast_slice(&derivation.kinks));
            if derivation.end_leans != [0.0; 2] {
                visit(b"LEAN", bytes_of(&derivation.end_leans));
            }
        }
        let (annotations, inherited) = (self.annotations(), self.inherited());
        visit(b"UPVS", cast_slice(&annotations.ups));
        visit(b"ROLL", cast_slice(&annotations.rolls));
        visit(b"MARK", cast_slice(&annotations.markers));
        visit(b"FRAM", cast_slice(&inherited.frames));
        visit(b"FRUP", cast_slice(inherited.upright.as_slice()));
        visit(b"TWST", cast_slice(&inherited.rolls));
        for (number, channel) in annotations.channels.iter().enumerate() {
            visit(b"CHAN", bytes_of(&[channel.anchor as u32, channel.interpolation as u32]));
            visit(b"KEYS", cast_slice(&channel.keys));
            visit(b"VALS", cast_slice(&channel.values));
            visit(b"SLOP", cast_slice(inherited.slopes(number)));
        }
    }
}

impl BakeOptions {
    pub(crate) fn sections(&self, visit: Visit) {
        let Self { tolerance, chords, up, frame_mode, blend } = *self;
        let (frame_mode, blend) = (frame_mode as u32, blend as u32);
        let tolerance = tolerance.unwrap_or(0.0);
        let record = OptionsRecord { chords, frame_mode, tolerance, up, blend, reserved: 0 };
        visit(b"OPTS", bytes_of(&record));
    }
}

impl Path {
    /// A hash of the curve, its annotations and the options, which is the same on every platform.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }
}

pub(super) fn content_version(curve: &Curve, options: &BakeOptions) -> u64 {
    hash_sections(curve, &|visit| options.sections(visit))
}

/// The hash of a curve's sections and then those that `more` visits. Empty sections are passed over,
/// so adding a new kind of section changes no existing version.
pub(crate) fn hash_sections(curve: &Curve, more: &dyn Fn(Visit)) -> u64 {
    let mut version = 0;
    let mut mix = |tag: &[u8; 4], bytes: &[u8]| {
        if !bytes.is_empty() {
            let section = [u32::from_le_bytes(*tag).into(), xxh3_64(bytes)];
            version = xxh3_64_with_seed(bytes_of::<[u64; 2]>(&section), version);
        }
    };
    curve.sections(&mut mix);
    more(&mut mix);
    version
}
