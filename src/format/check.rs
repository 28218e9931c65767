//! Checks a saved path's block, so that no bytes that pass can crash or hang a query.
//!
//! What follows cheaply from the curve and the cells must be what baking gives. The cells and the
//! frames cannot be checked so without baking, so they must only be of a size that is possible.

use bytemuck::Zeroable;
use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::sections::{check_curve_sections, check_frame_sections};
use crate::bake::arc_length::{MAX_CELLS, SHORTEST_CHORD};
use crate::bake::channels::PlacedChannels;
use crate::bake::table::{Distance, section_sizes};
use crate::bake::{BAKER_REVISION, knot_chains, tree};
use crate::block::{Block, Header, Section};
use crate::curve::{Curve, Segment, TINY};
use crate::error::{
    Error, ErrorKind, Item, Result, check_all_finite, check_finite, check_limit, ensure, error,
};
use crate::memory::List;
use crate::numeric::simd::dispatch;
use crate::numeric::{MAX_COORDINATE, greater};
use crate::runtime::proximity::node::Node;
use crate::runtime::table::{
    Cell, Cells, Encoding, Index, SegmentError, Table, cell::with_encoding,
};
use crate::runtime::{BakeOptions, Blend, FrameMode, Path, content_version};

/// The most that a fitted cell's coefficients add up to, over its width. Real cells stay far
/// below it, and it keeps derivatives by distance finite.
const STEEPEST: f64 = 1e12;

pub(super) fn checked_path(block: Block) -> Result<Path> {
    let header = *block.header();
    check_revision(header.revision.into())?;
    FrameMode::try_from(u32::from(header.frame_mode))?;
    Blend::try_from(u32::from(header.blend))?;
    let options = BakeOptions::stored_in(&block);
    options.check()?;
    ensure!(header.up == options.unit_up(), InvalidData, "the unit up does not follow from the up");
    ensure!(header.strict <= 1, InvalidData, "strict is {}, not 0 or 1", header.strict);
    let curve = Curve::checked(block)?;
    check_curve_sections(&curve)?;
    check_content_version(header.version, content_version(&curve, &options))?;
    if u32::from(header.revision) < BAKER_REVISION {
        return from_older_baker(curve, &options);
    }
    let path = Path::new(checked_table(curve, &options)?);
    check_frame_sections(path.table().block())?;
    let cells = path.table().cells().len();
    ensure!(path.stored_frames().is_sound(cells), InvalidData, "the frames are impossible");
    let placed = PlacedChannels::new(path.table())?;
    let holds = |(section, bytes)| path.table().block().holds(section, bytes);
    ensure!(
        PlacedChannels::SECTIONS.into_iter().zip(placed.bytes()).all(holds),
        InvalidData,
        "the distances of the channels and markers do not follow from the curve"
    );
    Ok(path)
}

#[cold]
fn from_older_baker(curve: Curve, options: &BakeOptions) -> Result<Path> {
    // Only a line is smaller than a compact cell, and chords are never lines.
    let smallest = if options.chords == 0 { Encoding::Line } else { Encoding::Compact };
    let room = Cells::new(curve.block.items(Section::Cells), smallest).len();
    match rebaked(&curve, options, room)? {
        Some(path) => Ok(path),
        None => {
            let header = Header { strict: 1, ..*curve.block.header() };
            let block =
                Block::new(header, &curve.block.sections())?.with_trajectory_of(&curve.block);
            Path::new(checked_table(Curve { block }, options)?).with_curve(&curve, options)
        }
    }
}

pub(super) fn check_revision(revision: u32) -> Result<()> {
    ensure!(
        revision <= BAKER_REVISION,
        NewerVersion,
        "the file was baked by a newer version: revision {revision}, where this arcway has \
         {BAKER_REVISION}"
    );
    Ok(())
}

pub(super) fn check_content_version(saved: u64, found: u64) -> Result<()> {
    match saved == found {
        true => Ok(()),
        false => Err(foreign(format_args!(
            "it was baked from another version of them or of the options"
        ))),
    }
}

/// The path of a file from an older baker, which has room for so many cells. At the limit of
/// doubles, one baker can meet a tolerance that another misses. Then the saved cells must stand.
pub(super) fn rebaked(curve: &Curve, options: &BakeOptions, room: usize) -> Result<Option<Path>> {
    check_room(curve, options, room)?;
    match Path::bake(curve, options) {
        Err(cause) if cause.kind() == ErrorKind::ToleranceUnmet => Ok(None),
        baked => baked.map(Some),
    }
}

/// A few bytes can ask a bake for millions of chords or waves, but a real file held their cells too.
fn check_room(curve: &Curve, options: &BakeOptions, room: usize) -> Result<()> {
    let least = |segment: Segment| match options.chords {
        0 if segment.size() < TINY => 1,
        0 => segment.stretches() as u64,
        chords => chords.into(),
    };
    let cells: u64 = (0..curve.segment_count()).map(|index| least(curve.segment(index))).sum();
    ensure!(
        cells <= room as u64,
        InvalidData,
        "the curve and options need at least {cells} cells, but the table has room for only {room}"
    );
    Ok(())
}

/// The table in the block of `curve`.
pub(super) fn checked_table(curve: Curve, options: &BakeOptions) -> Result<Table> {
    let (block, header) = (&curve.block, curve.block.header());
    let encoding = Encoding::try_from(u32::from(header.encoding))?;
    let cells = Cells::new(block.items(Section::Cells), encoding);
    check_limit("cells", cells.len(), MAX_CELLS)?;
    if cells.len() < curve.segment_count() {
        return Err(foreign(format_args!("it has fewer cells than they have segments")));
    }
    let is_suited = match encoding {
        Encoding::Full => true,
        Encoding::Compact => options.chords == 0 && options.tolerance.is_some(),
        Encoding::Line => options.chords == 0 && cells.len() == curve.segment_count(),
    };
    ensure!(is_suited, InvalidData, "the cells' encoding does not suit the curve and options");
    if options.chords > 0 || curve.trajectory().is_some() {
        check_room(&curve, options, cells.len())?;
    }
    for (section, size) in section_sizes(&curve, cells.len(), encoding, options.chords > 0) {
        let found = block.items::<u8>(section).len();
        ensure!(
            found == size,
            InvalidData,
            "section {section:?} has {found} bytes, but the table's {} cells need {size}",
            cells.len()
        );
    }
    check_distances(block, cells)?;
    // SAFETY: the encoding, the number of cells and the index have all been checked.
    let table = unsafe { Table::new(curve) };
    check_segments(&table)?;
    check_errors(&table, options)?;
    dispatch!(simd => with_encoding!(encoding, KNOWN => check_cells(simd, &table, table.cells().known_as(KNOWN))))?;
    let mut distance = Distance::default();
    ensure!(
        table
            .cells()
            .iter()
            .zip(&table.starts()[1..])
            .all(|(cell, &end)| distance.after(cell) == end),
        InvalidData,
        "the table's distances are not the sums of its cells' widths"
    );
    check_tree(&table)?;
    check_knot_chains(table.curve()).map(|()| table)
}

fn check_distances(block: &Block, cells: Cells) -> Result<()> {
    let (starts, header) = (block.items::<f64>(Section::Starts), block.header());
    if Index::is_sound(
        starts,
        block.items(Section::Buckets),
        header.buckets_per_unit,
        header.length,
    ) {
        return Ok(());
    }
    let (distances, length) = (&starts[..=cells.len()], header.length);
    check_finite("the length", length)?;
    check_all_finite("distances", distances)?;
    let (first, last) = (distances[0], distances[cells.len()]);
    ensure!(first == 0.0, InvalidData, "the first distance is {first:?}, not zero");
    if let Some(index) = distances.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(error!(InvalidData, "distances decrease at entry {}", index + 1));
    }
    ensure!(
        last == length,
        InvalidData,
        "the last distance is {last:?}, not the length {length:?}"
    );
    Err(error!(InvalidData, "the table's buckets do not follow from its distances"))
}

/// Checks the sections that relate cells to segments, if there are any.
fn check_segments(table: &Table) -> Result<()> {
    let (segments, parameters) =
        (table.block().items(Section::CellSegments), table.cell_parameters());
    if parameters.is_empty() {
        return Ok(());
    }
    check_places(segments, parameters, table.curve().segment_count())?;
    let is_first =
        |cell: usize| parameters[cell] != 0.0 || table.first_cell(segments[cell] as usize) == cell;
    ensure!(
        (0..segments.len()).all(is_first)
            && table.first_cell(table.curve().segment_count()) == segments.len(),
        InvalidData,
        "the segments' first cells do not follow from the cells' segments"
    );
    Ok(())
}

/// Cells run through every segment in turn, from t = 0 upwards in each.
pub(super) fn check_places(segments: &[u32], parameters: &[f64], count: usize) -> Result<()> {
    check_all_finite("parameters", parameters)?;
    let mut last = (-1, 0.0);
    for (index, (&segment, &t)) in segments.iter().zip(parameters).enumerate() {
        let place = (i64::from(segment), t);
        ensure!(place > last, InvalidData, "parameters decrease or repeat at entry {index}");
        let follows = if place.0 == last.0 { t < 1.0 } else { place == (last.0 + 1, 0.0) };
        ensure!(follows, InvalidData, "parameters skip part of the curve at entry {index}");
        last = place;
    }
    if last.0 + 1 != count as i64 {
        return Err(foreign(format_args!("it has {} segments, and they have {count}", last.0 + 1)));
    }
    Ok(())
}

fn check_errors(table: &Table, options: &BakeOptions) -> Result<()> {
    let max_error = table.max_error();
    check_finite("max_error", max_error)?;
    // Numbers from +0 up are ordered as their bits are, and all others come after them.
    let worst = table.errors().as_flattened().iter().copied().max().unwrap_or(0);
    let worst = SegmentError::from_stored([worst; 2]).fit;
    // A chord table's error can be as large as the sum of all its segments.
    let is_possible = |error: f64| error.to_bits() <= (1e10 * MAX_COORDINATE).to_bits();
    ensure!(
        is_possible(max_error) && is_possible(worst),
        InvalidData,
        "an error bound is negative, impossibly large or not finite"
    );
    ensure!(
        table.encoding() != Encoding::Line || max_error >= table.curve().fit_error(),
        InvalidData,
        "max_error is {max_error:e}, which is below the derived curve's own error"
    );
    ensure!(
        options.tolerance.is_none_or(|tolerance| max_error <= tolerance),
        InvalidData,
        "max_error is {max_error:e}, which is above the tolerance"
    );
    Ok(())
}

#[inline(always)]
fn check_cells<S: Simd>(simd: S, table: &Table, cells: Cells) -> Result<()> {
    let curve = table.curve();
    for index in 0..curve.segment_count() {
        // No segment is smaller than its chord, which saves building most of them.
        let (places, start) =
            (table.first_cell(index)..table.first_cell(index + 1), curve.knot(index));
        let chord = (curve.knot(index + 1) - start).abs().max_element();
        if places.len() == 1
            && !table.has_chords()
            && is_possible(simd, cells.get(places.start), start, chord, false) == [true; 2]
        {
            continue;
        }
        let segment = curve.segment_inlined(index);
        let size = segment.size();
        for place in places {
            let t = table.stretch(place).1;
            let anchor = if t == 0.0 { segment.start } else { segment.position(t) };
            let [anchored, possible] =
                is_possible(simd, cells.get(place), anchor, size, table.has_chords());
            if !(anchored && possible) {
                return Err(bad_cell(place, cells.get(place), anchored));
            }
        }
    }
    if cells.joint_lanes(simd, cells.len()).as_slice()
        != curve.knot(curve.segment_count()).extend(0.0).to_array()
    {
        return Err(foreign(format_args!("it does not end on their curve")));
    }
    Ok(())
}

/// Whether a cell starts at its `anchor` on the curve, and whether it is no larger than a segment of this `size` can
/// explain. NaN fails every comparison here.
#[inline(always)]
fn is_possible<S: Simd>(simd: S, cell: Cell, anchor: DVec3, size: f64, chords: bool) -> [bool; 2] {
    let sum = |vector: DVec3| vector.abs().element_sum();
    let ([first, a, b, c], start, width) = (cell.rows(simd), cell.term(0), cell.width());
    let (even, odd) = (a.abs() + b.abs() + c.abs()).split();
    let reach = DVec3::from_slice((even + odd + first.split().1.abs()).as_slice()).element_sum();
    let gentle = match chords {
        true => reach <= 64.0 * size && (width == 0.0 || width >= SHORTEST_CHORD * size),
        false => reach <= STEEPEST * greater(width, f64::MIN_POSITIVE),
    };
    let anchored =
        start == anchor || sum(start - anchor) <= 1e-9 * size + 4.0 * f64::EPSILON * sum(anchor);
    let has_rate = match width {
        0.0 => cell.rate() == 0.0,
        _ => (cell.rate() * width - 1.0).abs() <= 2.0 * f64::EPSILON,
    };
    let possible = (0.0..=16.0 * size).contains(&width) && gentle && reach <= 1e3 * size;
    [anchored, possible && has_rate && cell.unused() == 0.0]
}

#[cold]
fn bad_cell(index: usize, cell: Cell, anchored: bool) -> Error {
    let terms: [f64; 24] = bytemuck::cast(cell.terms());
    let mut numbers = terms.into_iter().chain([cell.width(), cell.rate()]);
    match numbers.try_for_each(|number| check_finite(Item("cells", index), number)) {
        Err(cause) => cause,
        Ok(()) if anchored => error!(InvalidData, "cell {index} has an impossible width or shape"),
        Ok(()) => foreign(format_args!("cell {index} does not start on their curve")),
    }
}

fn check_tree(table: &Table) -> Result<()> {
    let saved = [Section::Bends, Section::Nodes].map(|section| table.block().items::<u8>(section));
    let mut bends = List::filled(0u16, saved[0].len() / 2)?;
    let mut nodes = List::filled(Node::zeroed(), saved[1].len() / size_of::<Node>())?;
    tree::fill(table.cells(), table.length(), &mut bends, &mut nodes);
    ensure!(
        table.block().holds(Section::Bends, &bends) && table.block().holds(Section::Nodes, &nodes),
        InvalidData,
        "the closest-point index does not follow from the cells"
    );
    Ok(())
}

fn check_knot_chains(curve: &Curve) -> Result<()> {
    let mut links = List::filled(0, knot_chains::size(curve))?;
    knot_chains::fill(curve, &mut links);
    ensure!(
        curve.block.holds(Section::KnotChains, &links),
        InvalidData,
        "the index of knots does not follow from the curve"
    );
    Ok(())
}

#[cold]
fn foreign(evidence: std::fmt::Arguments) -> Error {
    error!(InvalidData, "the table belongs to other control points: {evidence}")
}
