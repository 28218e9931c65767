//! Checks that a saved block has no bytes that nothing reads, which its content version would miss.

use glam::DVec3;

use crate::block::{Block, Section};
use crate::curve::{CHANNEL_RECORD_BYTES, ChannelRef, Curve, Derivation, Piece};
use crate::error::{Result, ensure};
use crate::runtime::frame::guide;

/// Each section of a checked curve holds whole items, and only those that its kind uses.
pub(super) fn check_curve_sections(curve: &Curve) -> Result<()> {
    let (block, derivation, inherited) = (&curve.block, curve.derivation(), curve.inherited());
    let derived = |size: fn(Derivation) -> usize| derivation.map_or(0, size);
    let in_channels = |size: fn(ChannelRef) -> usize| curve.channels().map(size).sum();
    let parameters = curve.trajectory().map_or(0, |own| size_of_val(own.parameters()));
    check_used(
        block,
        [
            (Section::Points, size_of_val(curve.points())),
            (Section::Pieces, size_of_val(block.items::<Piece>(Section::Pieces))),
            (Section::Derivation, derived(|_| size_of::<[f64; 4]>())),
            (Section::Links, derived(|own| size_of_val(own.links))),
            (Section::Kinks, derived(|own| size_of_val(own.kinks))),
            (Section::Ups, size_of_val(curve.ups())),
            (Section::Rolls, size_of_val(curve.rolls())),
            (Section::Markers, size_of_val(curve.markers())),
            (Section::FramePieces, size_of_val(inherited.frames)),
            (Section::FrameUp, size_of_val(inherited.upright.as_slice())),
            (Section::Twists, size_of_val(inherited.rolls)),
            (Section::Channels, CHANNEL_RECORD_BYTES * curve.channel_count()),
            (Section::Keys, in_channels(|own| size_of_val(own.keys))),
            (Section::Values, in_channels(|own| size_of_val(own.values))),
            (Section::Slopes, in_channels(|own| size_of_val(own.slopes))),
            (Section::TrajectoryParameters, parameters),
        ],
    )
}

/// The same for the sections of a path's frames.
pub(super) fn check_frame_sections(block: &Block) -> Result<()> {
    let pieces = block.items::<guide::Piece>(Section::GuidePieces);
    let up = block.items::<DVec3>(Section::GivenUp).first().map_or(0, size_of_val);
    check_used(block, [(Section::GuidePieces, size_of_val(pieces)), (Section::GivenUp, up)])
}

#[inline(always)]
fn check_used<const N: usize>(block: &Block, sizes: [(Section, usize); N]) -> Result<()> {
    for (section, used) in sizes {
        let found = block.items::<u8>(section).len();
        ensure!(
            found == used,
            InvalidData,
            "section {section:?} has {found} bytes, of which only {used} have a meaning"
        );
    }
    Ok(())
}

/// A trajectory or a curve that was `found` in a larger file than it `needs` had more beside it.
pub(super) fn check_alone(found: u64, needs: usize) -> Result<()> {
    ensure!(
        found == needs as u64,
        InvalidData,
        "the file has {found} bytes, but what it is said to hold needs {needs}"
    );
    Ok(())
}
