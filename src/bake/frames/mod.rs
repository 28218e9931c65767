//! A curve's exact frames, and the polynomial guide that a path stores for them.

mod derivatives;
mod exact;
mod fit;
mod inherited;
mod modes;
mod rules;
mod slope;
mod stretch;
mod transport;
mod twist;
mod upright;

pub(crate) use exact::ExactFrames;
pub(crate) use twist::{Place, segment_rolls};

use crate::curve::Curve;
use crate::error::{Result, check_limit};
use crate::memory::List;
use crate::runtime::BakeOptions;
use crate::runtime::frame::guide::Piece;
use crate::runtime::table::Table;
use fit::Fitter;
use rules::Rules;
use stretch::FrameStretch;

/// What a path stores for its frames. Both are empty if it is level.
#[derive(Default)]
pub(crate) struct Guide {
    /// Each cell's first piece, then the number of pieces.
    pub firsts: List<u32>,
    pub pieces: List<Piece>,
}

pub(crate) fn fit_guide(curve: &Curve, options: &BakeOptions, table: &Table) -> Result<Guide> {
    let rules = Rules::new(curve, options, table);
    match curve.rolls().iter().all(|&roll| roll == 0.0) && rules.is_level() {
        true => Ok(Guide::default()),
        false => fit_pieces(curve, options, table),
    }
}

/// A cell is fitted whole or not at all. Only at its ends is its tangent exact, so only there
/// does the world's up give the exact level frame.
#[inline(never)]
fn fit_pieces(curve: &Curve, options: &BakeOptions, table: &Table) -> Result<Guide> {
    let (frames, up) = (ExactFrames::new(curve, options, table)?, options.unit_up());
    let is_level =
        |stretch: &FrameStretch| stretch.vertical() == Some(up) && frames.is_untwisted(stretch);
    let (mut firsts, mut fitter) = (List::new(), Fitter::new(curve, table, &frames));
    for cell in (0..table.cells().len()).filter(|&cell| table.cells().get(cell).rate() > 0.0) {
        let (index, from, to) = table.stretch(cell);
        let stretches = frames.stretches_in(index, from, to);
        if !stretches.iter().all(is_level) {
            firsts.resize(cell + 1, fitter.pieces.len() as u32)?;
            stretches.iter().try_for_each(|stretch| fitter.add(cell, stretch))?;
            check_limit("pieces of frames", fitter.pieces.len(), u32::MAX as usize)?;
        }
    }
    if !firsts.is_empty() {
        firsts.resize(table.cells().len() + 1, fitter.pieces.len() as u32)?;
    }
    Ok(Guide { firsts, pieces: fitter.pieces })
}
