//! Writes a path's table, and reads one back without trusting it.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::DVec3;

use super::container::{Reader, Writer};
use crate::bake::arc_length::{MAX_CELLS, SHORTEST_CHORD};
use crate::curve::{Curve, Segment, TINY};
use crate::error::{
    Error, ErrorKind, Item, Result, check_all_finite, check_finite, check_limit, ensure, error,
};
use crate::numeric::{MAX_COORDINATE, greater};
use crate::runtime::table::{Cell, Fitted, Table};
use crate::runtime::{BakeOptions, Path};

/// Rises whenever baking gives other bits. A path saved with a lower one is baked again on loading.
pub const BAKER_REVISION: u32 = 3;

/// No baker, past or future, stores a cell in fewer bytes.
const LEAST_CELL_BYTES: usize = 64;
/// The most that a fitted cell's coefficients add up to, over its width. Real cells stay far
/// below it, and it keeps derivatives by distance finite.
const STEEPEST: f64 = 1e12;

/// The `BAKE` section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BakeRecord {
    revision: u32,
    strict: u32,
    version: u64,
    length: f64,
    max_error: f64,
}

/// An item of the `CELL` section, which does not depend on how a [`Cell`] is laid out in memory.
/// It is packed so that it can be read where it lies in a file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct CellRecord {
    terms: [DVec3; 8],
    width: f64,
}

impl From<&Cell> for CellRecord {
    fn from(cell: &Cell) -> Self {
        Self { terms: cell.terms(), width: cell.width }
    }
}

pub(super) fn write_table(path: &Path, writer: &mut Writer) {
    let (table, fitted) = (path.table(), path.table().fitted());
    let record = BakeRecord {
        revision: BAKER_REVISION,
        strict: fitted.strict.into(),
        version: path.version(),
        length: table.length(),
        max_error: table.max_error(),
    };
    writer.bytes(b"BAKE", bytes_of(&record));
    writer.bytes(b"DIST", cast_slice(table.starts()));
    writer.items(b"PARM", table.cells().iter().map(|cell| cell.from));
    writer.items(b"SEGM", table.cells().iter().map(|cell| cell.segment() as u32));
    writer.bytes(b"ERRS", cast_slice(&fitted.errors));
    writer.items(b"CELL", table.cells().iter().map(CellRecord::from));
}

/// `version` is the content version that the file must state.
pub(super) fn read_path(
    reader: &mut Reader,
    curve: Curve,
    options: BakeOptions,
    version: u64,
) -> Result<Path> {
    let mut record: BakeRecord = reader.record(b"BAKE")?;
    let revision = record.revision;
    ensure!(
        revision <= BAKER_REVISION,
        NewerVersion,
        "the file was baked by a newer version: revision {revision}, where this arcway has \
         {BAKER_REVISION}"
    );
    if record.version != version {
        return Err(foreign(format_args!(
            "it was baked from another version of them or of the options"
        )));
    }
    if revision < BAKER_REVISION {
        check_rebake_is_justified(&curve, &options, reader.remaining())?;
        match Path::bake(&curve, &options) {
            // At the limit of doubles, one baker can meet a tolerance that another misses. The
            // saved cells then stand, marked so that no edit mixes them with new ones.
            Err(cause) if cause.kind() == ErrorKind::ToleranceUnmet => record.strict = 1,
            baked => {
                reader.skip_rest();
                return baked;
            }
        }
    }
    let table = read_table(reader, &curve, &options, &record)?;
    Path::assemble(curve, options, table)
}

/// A few bytes can ask for millions of chords or waves, but a real file held their cells too.
fn check_rebake_is_justified(curve: &Curve, options: &BakeOptions, bytes: usize) -> Result<()> {
    let least = |segment: Segment| match options.chords {
        0 if segment.size() < TINY => 1,
        0 => segment.stretches() as u64,
        chords => chords.into(),
    };
    let cells: u64 = (0..curve.segment_count()).map(|index| least(curve.segment(index))).sum();
    ensure!(
        cells <= (bytes / LEAST_CELL_BYTES) as u64,
        InvalidData,
        "the curve and options need at least {cells} cells, but the table has only {bytes} bytes"
    );
    Ok(())
}

fn read_table(
    reader: &mut Reader,
    curve: &Curve,
    options: &BakeOptions,
    record: &BakeRecord,
) -> Result<Table> {
    let distances: Vec<f64> = reader.array(b"DIST")?;
    let parameters: Vec<f64> = reader.array(b"PARM")?;
    let segments: Vec<u32> = reader.array(b"SEGM")?;
    let mut fitted = Fitted {
        errors: reader.array(b"ERRS")?,
        cells: Default::default(),
        max_error: record.max_error,
        chords: options.chords > 0,
        strict: record.strict != 0,
    };
    let cells: &[CellRecord] = cast_slice(reader.body(b"CELL", size_of::<CellRecord>())?);
    let count = cells.len();
    check_limit("cells", count, MAX_CELLS)?;
    let errors = if fitted.chords { 0 } else { curve.segment_count() };
    ensure!(
        [distances.len(), parameters.len(), segments.len()] == [count + 1, count, count],
        InvalidData,
        "the table's sections disagree on its number of cells"
    );
    if fitted.errors.len() != errors {
        return Err(foreign(format_args!("it has errors for {} segments", fitted.errors.len())));
    }
    check_distances(&distances, record.length)?;
    check_places(&segments, &parameters, curve.segment_count())?;
    check_errors(&fitted, options)?;

    // Checking each cell as it is copied reads it from memory only once.
    fitted.cells.reserve(count + 1)?;
    let mut unread = fitted.cells.overwrite(0..count).iter_mut().zip(cells).enumerate();
    for run in segments.chunk_by(|a, b| a == b) {
        let segment = curve.segment_inlined(run[0] as usize);
        let size = segment.size();
        for (index, (cell, record)) in unread.by_ref().take(run.len()) {
            let t = parameters[index];
            let anchor = if t == 0.0 { segment.start } else { segment.position(t) };
            check_cell(index, record, anchor, size, options.chords > 0)?;
            cell.fill(record.terms, record.width).place(run[0] as usize, t);
        }
    }
    let table = Table::new(curve, fitted);
    ensure!(
        table.starts() == distances,
        InvalidData,
        "the table's distances are not the sums of its cells' widths"
    );
    Ok(table)
}

fn check_distances(distances: &[f64], length: f64) -> Result<()> {
    check_finite("the length", length)?;
    check_all_finite("distances", distances)?;
    let (first, last) = (distances[0], distances[distances.len() - 1]);
    ensure!(first == 0.0, InvalidData, "the first distance is {first:?}, not zero");
    if let Some(index) = distances.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(error!(InvalidData, "distances decrease at entry {}", index + 1));
    }
    ensure!(
        last == length,
        InvalidData,
        "the last distance is {last:?}, not the length {length:?}"
    );
    Ok(())
}

/// Cells run through every segment in turn, from t = 0 upwards in each.
fn check_places(segments: &[u32], parameters: &[f64], count: usize) -> Result<()> {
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

fn check_errors(fitted: &Fitted, options: &BakeOptions) -> Result<()> {
    let (max_error, errors): (f64, &[f64]) = (fitted.max_error, cast_slice(&fitted.errors));
    check_finite("max_error", max_error)?;
    check_all_finite("errors", errors)?;
    // A chord table's error can be as large as the sum of all its segments.
    let possible = |error: &f64| (0.0..=1e10 * MAX_COORDINATE).contains(error);
    ensure!(
        possible(&max_error) && errors.iter().all(possible),
        InvalidData,
        "an error bound is negative or impossibly large"
    );
    ensure!(
        options.tolerance.is_none_or(|tolerance| max_error <= tolerance),
        InvalidData,
        "max_error is {max_error:e}, which is above the tolerance"
    );
    Ok(())
}

/// A cell starts at its `anchor` on the curve, and is no larger than a segment of this `size` can
/// explain. NaN fails every comparison here.
#[inline(always)]
fn check_cell(
    index: usize,
    cell: &CellRecord,
    anchor: DVec3,
    size: f64,
    chords: bool,
) -> Result<()> {
    let sum = |vector: DVec3| vector.abs().element_sum();
    // Four running sums side by side vectorise, where one would not.
    let numbers: [f64; 25] = bytemuck::cast(*cell);
    let (start, width) = (DVec3::from_slice(&numbers), cell.width);
    let [a, b, c, d] = numbers[4..24]
        .as_chunks::<4>()
        .0
        .iter()
        .fold([0.0; 4], |sums, four| std::array::from_fn(|lane| sums[lane] + four[lane].abs()));
    let reach = (a + c) + (b + d) + numbers[3].abs();
    let gentle = match chords {
        true => reach <= 64.0 * size && (width == 0.0 || width >= SHORTEST_CHORD * size),
        false => reach <= STEEPEST * greater(width, f64::MIN_POSITIVE),
    };
    let anchored =
        start == anchor || sum(start - anchor) <= 1e-9 * size + 4.0 * f64::EPSILON * sum(anchor);
    let possible = (0.0..=16.0 * size).contains(&width) && gentle && reach <= 1e3 * size;
    if anchored && possible { Ok(()) } else { Err(bad_cell(index, cell, anchored)) }
}

#[cold]
fn bad_cell(index: usize, cell: &CellRecord, anchored: bool) -> Error {
    let numbers: [f64; 25] = bytemuck::cast(*cell);
    match numbers.into_iter().try_for_each(|number| check_finite(Item("cells", index), number)) {
        Err(cause) => cause,
        Ok(()) if anchored => error!(InvalidData, "cell {index} has an impossible width or shape"),
        Ok(()) => foreign(format_args!("cell {index} does not start on their curve")),
    }
}

#[cold]
fn foreign(evidence: std::fmt::Arguments) -> Error {
    error!(InvalidData, "the table belongs to other control points: {evidence}")
}
