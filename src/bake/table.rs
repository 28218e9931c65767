//! Writes a curve and its fitted cells into a block, with the indexes that follow from them.

use fearless_simd::Simd;

use super::arc_length::{Fitted, MAX_CELLS, Run};
use super::{knot_chains, tree};
use crate::block::{Block, Header, Section, Writer};
use crate::curve::Curve;
use crate::error::{Result, check_limit};
use crate::numeric::simd::dispatch;
use crate::numeric::{Sum, greater, norm};
use crate::runtime::table::{
    Cell, Cells, Encoding, FullCell, Index, StoredError, Table, cell::with_encoding,
};

/// `header` has the curve's fields and the options. Widths must be finite and not negative, with a
/// finite sum.
pub(crate) fn write_table(curve: &Curve, header: Header, fitted: &Fitted) -> Result<Table> {
    let (segments, encoding) = (curve.segment_count(), fitted.encoding);
    let count = match encoding {
        Encoding::Line => segments,
        _ => fitted.runs().map(Run::cell_count).sum(),
    };
    check_limit("cells", count, MAX_CELLS)?;
    let sizes = section_sizes(curve, count, encoding, header.chords > 0);
    let (max_error, strict) = (fitted.max_error, fitted.strict.into());
    let header = Header { encoding: encoding as u8, max_error, strict, ..header };
    let block = Block::filled(header, &curve.block.curve_sections(), &sizes, |writer| {
        fill(writer, curve, fitted);
    })?;
    // SAFETY: `fill` wrote a cell for each interval of an index that `Index::fill` completed.
    Ok(unsafe { Table::new(Curve { block: block.with_trajectory_of(&curve.block) }) })
}

/// The bytes of each section of a table of `count` cells.
#[inline]
pub(crate) fn section_sizes(
    curve: &Curve,
    count: usize,
    encoding: Encoding,
    has_chords: bool,
) -> [(Section, usize); 10] {
    let segments = curve.segment_count();
    let ([starts, buckets], [bends, nodes]) = (Index::sizes(count), tree::sizes(count, encoding));
    let has_errors = encoding != Encoding::Line && !has_chords;
    // Where each segment is one cell, the sections that relate the two are left out.
    let if_split = |size: usize| if count > segments { size } else { 0 };
    [
        (Section::Cells, encoding.bytes(count)),
        (Section::Starts, 8 * starts),
        (Section::Buckets, 4 * buckets),
        (Section::Errors, if has_errors { 8 * segments } else { 0 }),
        (Section::Bends, bends),
        (Section::CellParameters, if_split(8 * count)),
        (Section::CellSegments, if_split(4 * count)),
        (Section::FirstCells, if_split(4 * (segments + 1))),
        (Section::Nodes, nodes),
        (Section::KnotChains, 4 * knot_chains::size(curve)),
    ]
}

fn fill(mut writer: Writer, curve: &Curve, fitted: &Fitted) {
    let (words, starts) = (writer.take(Section::Cells), writer.take(Section::Starts));
    dispatch!(simd => with_encoding!(fitted.encoding, KNOWN => {
        write_cells(simd, curve, fitted, KNOWN, words);
        let mut distance = Distance::default();
        for (start, cell) in starts[1..].iter_mut().zip(Cells::new(words, KNOWN).iter()) {
            *start = distance.after(cell);
        }
    }));
    let cells = Cells::new(words, fitted.encoding);
    let length = starts[cells.len()];
    writer.header.length = length;
    writer.header.buckets_per_unit = Index::fill(starts, writer.take(Section::Buckets));

    let errors: &mut [StoredError] = writer.take(Section::Errors);
    if !errors.is_empty() {
        let mut unwritten = errors.iter_mut();
        let mut write = |error| *unwritten.next().expect("one for each segment") = error;
        fitted.runs().for_each(|run| run.each_error(&mut write));
    }
    let bends = writer.take(Section::Bends);
    let (parameters, segments) =
        (writer.take(Section::CellParameters), writer.take(Section::CellSegments));
    write_places(fitted, parameters, segments, writer.take(Section::FirstCells));
    tree::fill(cells, length, bends, writer.take(Section::Nodes));
    knot_chains::fill(curve, writer.take(Section::KnotChains));
}

#[inline(always)]
fn write_cells<S: Simd>(
    simd: S,
    curve: &Curve,
    fitted: &Fitted,
    encoding: Encoding,
    mut words: &mut [f64],
) {
    let mut take =
        |cells: usize| words.split_off_mut(..cells * encoding.words()).expect("there is room");
    if encoding == Encoding::Line {
        let mut start = curve.knot(0);
        for knot in 1..=curve.segment_count() {
            let end = curve.knot(knot);
            Encoding::Line.write(simd, &FullCell::new([start], norm(end - start)), take(1));
            start = end;
        }
    }
    for run in fitted.runs() {
        match run {
            Run::Fresh(cells) => {
                for cell in FullCell::in_order(cells) {
                    encoding.write(simd, cell, take(1));
                }
            }
            Run::Reused(run) => {
                let cells = run.cells();
                take(cells.len()).copy_from_slice(run.table.cells().words(cells.start, cells.end));
            }
        }
    }
    curve.knot(curve.segment_count()).write_to_slice(words);
}

/// The distance along a row of cells: the compensated sum of their widths, which never falls.
#[derive(Default)]
pub(crate) struct Distance {
    sum: Sum,
    reached: f64,
}

impl Distance {
    /// The distance at the end of the next cell.
    #[inline(always)]
    pub fn after(&mut self, cell: Cell) -> f64 {
        self.sum.add(cell.width());
        self.reached = greater(self.sum.value(), self.reached);
        self.reached
    }
}

fn write_places(fitted: &Fitted, parameters: &mut [f64], segments: &mut [u32], firsts: &mut [u32]) {
    if parameters.is_empty() {
        return;
    }
    let mut cell = 0;
    for run in fitted.runs() {
        run.each_place(|(segment, from)| {
            (parameters[cell], segments[cell]) = (from, segment as u32);
            cell += 1;
            firsts[segment + 1] = cell as u32;
        });
    }
}
