//! Baking: from a curve to the block of its path.

pub(crate) mod arc_length;
pub(crate) mod channels;
pub(crate) mod frames;
pub(crate) mod knot_chains;
mod rebake;
pub(crate) mod table;
pub(crate) mod tree;

use bytemuck::bytes_of;

use crate::block::{Asset, Block, Header, Section};
use crate::curve::Curve;
use crate::error::{Result, ensure};
use crate::runtime::table::Table;
use crate::runtime::{BakeOptions, Path, content_version};
use arc_length::{Fitted, Reuse, chord_cells, chord_error, fit_cells};
use channels::PlacedChannels;
use table::write_table;

/// Rises whenever baking gives other bits. A path saved with a lower one is baked again on loading.
pub const BAKER_REVISION: u32 = 3;

impl Path {
    /// Builds the table for `curve`. It fails if a tolerance was set and cannot be met.
    pub fn bake(curve: &Curve, options: &BakeOptions) -> Result<Self> {
        Self::bake_reusing(curve, options, &[])
    }

    fn bake_reusing(curve: &Curve, options: &BakeOptions, reuse: &[Reuse]) -> Result<Self> {
        options.check()?;
        let fitted = match options.chords {
            0 => fit_cells(curve, options.tolerance, reuse)?,
            _ => measured_chords(curve, options)?,
        };
        let table = write_table(curve, path_header(curve, options), &fitted)?;
        drop(fitted);
        Self::completed(table, options)
    }

    /// This path's table with other options for its frames, and another `curve` of the same geometry.
    pub(crate) fn with_curve(&self, curve: &Curve, options: &BakeOptions) -> Result<Self> {
        let block = self.table().block();
        let Header { max_error, length, buckets_per_unit, encoding, strict, .. } = *block.header();
        let header = Header {
            max_error,
            length,
            buckets_per_unit,
            encoding,
            strict,
            ..path_header(curve, options)
        };
        let mut sections = block.sections();
        sections.set_curve(&curve.block.curve_sections());
        for section in PlacedChannels::SECTIONS.into_iter().chain(FRAME_SECTIONS) {
            sections.set::<u8>(section, &[]);
        }
        let block = Block::new(header, &sections)?.with_trajectory_of(block);
        // SAFETY: the cells and the index are those of a table.
        Self::completed(unsafe { Table::new(Curve { block }) }, options)
    }

    /// Frames and channels are found by querying the table, so a path that has any is written twice.
    pub(crate) fn completed(table: Table, options: &BakeOptions) -> Result<Self> {
        let (curve, block) = (table.curve(), table.block());
        let guide = frames::fit_guide(curve, options, &table)?;
        let is_up_kept = bytes_of(&options.up) == bytes_of(&block.header().up);
        if guide.pieces.is_empty()
            && curve.markers().len() + curve.channel_count() == 0
            && is_up_kept
        {
            return Ok(Self::new(table));
        }
        let channels = PlacedChannels::new(&table)?;
        let mut sections = block.sections();
        sections.set(Section::GuideFirsts, &guide.firsts);
        sections.set(Section::GuidePieces, &guide.pieces);
        sections.set(Section::GivenUp, if is_up_kept { &[] } else { bytes_of(&options.up) });
        for (section, bytes) in PlacedChannels::SECTIONS.into_iter().zip(channels.bytes()) {
            sections.set(section, bytes);
        }
        let block = Block::new(*block.header(), &sections)?.with_trajectory_of(block);
        // SAFETY: the cells and the index are those of a table.
        Ok(Self::new(unsafe { Table::new(Curve { block }) }))
    }
}

const FRAME_SECTIONS: [Section; 3] = [Section::GuideFirsts, Section::GuidePieces, Section::GivenUp];

/// All of a path's header that does not depend on its cells.
pub(crate) fn path_header(curve: &Curve, options: &BakeOptions) -> Header {
    Header {
        prefix: Header::new(Asset::Path).prefix,
        version: content_version(curve, options),
        tolerance: options.tolerance.unwrap_or(0.0),
        chords: options.chords,
        up: options.unit_up(),
        frame_mode: options.frame_mode as u8,
        blend: options.blend as u8,
        revision: BAKER_REVISION as u8,
        ..curve.header()
    }
}

/// A table at the default precision, to measure another against. Its lengths are far more exact
/// than its cells.
pub(crate) fn reference_table(curve: &Curve) -> Result<Table> {
    write_table(curve, curve.header(), &fit_cells(curve, None, &[])?)
}

/// The classic table, with the error that it has.
fn measured_chords(curve: &Curve, options: &BakeOptions) -> Result<Fitted<'static>> {
    let (chords, tolerance) = (options.chords, options.tolerance.unwrap_or(f64::INFINITY));
    let fitted = Fitted::new(chord_cells(curve, chords)?, 0.0);
    let table = write_table(curve, Header { chords, ..curve.header() }, &fitted)?;
    let max_error = chord_error(&table, &reference_table(curve)?, chords);
    ensure!(
        max_error <= tolerance,
        ToleranceUnmet,
        "tolerance {tolerance:e} cannot be met: {chords} chords a segment have an error of {max_error:.2e}"
    );
    Ok(Fitted { max_error, ..fitted })
}
