//! Reads format 1. What was authored goes through the constructors, and so gets all their checks.

mod reader;

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::DVec3;

use super::check::{check_content_version, check_places, check_revision, checked_table, rebaked};
use crate::bake::arc_length::Fitted;
use crate::bake::{path_header, table::write_table};
use crate::curve::{Attachments, ChannelRef, Curve, CurveKind, Derivation, Geometry, MAX_CHANNELS};
use crate::error::{Result, check_count, check_limit, check_numbers, ensure, error};
use crate::memory::{Collect, List};
use crate::runtime::table::FullCell;
use crate::runtime::{BakeOptions, Blend, CurveRecord, FrameMode, Path, hash_sections};
use crate::trajectory::Trajectory;
use reader::Reader;

/// An arc's file has at least this many bytes for each whole turn. Otherwise one number could ask
/// for millions of segments.
const TURN_BYTES: usize = 64;
/// A cell has more bytes than this.
const LEAST_CELL_BYTES: usize = 64;

/// The `OPTS` section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OptionsRecord {
    chords: u32,
    frame_mode: u32,
    tolerance: f64,
    up: DVec3,
}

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

/// An item of the `CELL` section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CellRecord {
    terms: [DVec3; 8],
    width: f64,
}

pub(super) fn read_whole<T>(sections: &[u8], read: fn(&mut Reader) -> Result<T>) -> Result<T> {
    let mut reader = Reader::new(sections);
    let loaded = read(&mut reader)?;
    reader.finish().map(|()| loaded)
}

pub(super) fn read_trajectory(reader: &mut Reader) -> Result<Trajectory> {
    let kind: u32 = reader.record(b"TRAJ")?;
    Trajectory::new(kind.try_into()?, &reader.array(b"TPAR")?)
}

pub(super) fn read_curve(reader: &mut Reader) -> Result<Curve> {
    let CurveRecord { kind, closed, parameter } = reader.record(b"CURV")?;
    ensure!(closed <= 1, InvalidData, "section CURV does not suit its kind of curve");
    let points = reader.array(b"PNTS")?;
    let plain = Geometry::new(kind.try_into()?, &points, closed == 1, parameter);
    let curve = match plain.kind {
        CurveKind::Trajectory => {
            Geometry { trajectory: Some(&read_trajectory(reader)?), ..plain }.to_curve()?
        }
        CurveKind::Derived => {
            let [fit_error, parent_lap] = reader.record(b"DERV")?;
            let (pieces, links) = (&reader.array(b"PIEC")?, &reader.array(b"LINK")?);
            let derivation =
                Derivation { pieces, links, fit_error, parent_lap, ..Derivation::default() };
            Geometry { derivation: Some(derivation), ..plain }.to_curve()?
        }
        CurveKind::Arc if parameter.abs() / TAU > (2 + reader.remaining() / TURN_BYTES) as f64 => {
            return Err(error!(InvalidData, "the file is too small for an angle of {parameter:e}"));
        }
        _ => plain.to_curve()?,
    };
    read_annotations(reader, &curve)
}

fn read_annotations(reader: &mut Reader, curve: &Curve) -> Result<Curve> {
    let (ups, rolls, markers) =
        (&reader.array(b"UPVS")?, &reader.array(b"ROLL")?, &reader.array(b"MARK")?);
    let mut saved = List::new();
    while let Some([anchor, interpolation]) = reader.optional::<[u32; 2]>(b"CHAN")? {
        check_limit("channels", saved.len() + 1, MAX_CHANNELS)?;
        let (anchor, interpolation) = (anchor.try_into()?, interpolation.try_into()?);
        saved.push((anchor, interpolation, reader.array(b"KEYS")?, reader.array(b"VALS")?))?;
    }
    let channels = (saved.iter())
        .map(|&(anchor, interpolation, ref keys, ref values)| ChannelRef {
            anchor,
            interpolation,
            keys,
            values,
            slopes: &[],
        })
        .collect_list()?;
    curve.with_attachments(&Attachments { ups, rolls, markers, channels, ..Attachments::default() })
}

pub(super) fn read_path(reader: &mut Reader) -> Result<Path> {
    let curve = read_curve(reader)?;
    let saved: OptionsRecord = reader.record(b"OPTS")?;
    let frame_mode = match saved.frame_mode {
        0 => FrameMode::Upright,
        1 => FrameMode::Transported,
        2 => FrameMode::Authored,
        other => {
            return Err(error!(InvalidData, "frame_mode is {other}, which format 1 does not have"));
        }
    };
    let tolerance = Some(saved.tolerance).filter(|&tolerance| tolerance != 0.0);
    let options = BakeOptions {
        tolerance,
        chords: saved.chords,
        up: saved.up,
        frame_mode,
        blend: Blend::Parameter,
    };
    options.check()?;

    let record: BakeRecord = reader.record(b"BAKE")?;
    check_revision(record.revision)?;
    check_content_version(record.version, hash_sections(&curve, bytes_of(&saved)))?;
    match rebaked(&curve, &options, reader.remaining() / LEAST_CELL_BYTES)? {
        Some(path) => {
            reader.skip_rest();
            Ok(path)
        }
        None => with_saved_cells(reader, &curve, &options, record.max_error),
    }
}

/// The path with the cells that it was saved with, marked so that no edit mixes them with new ones.
#[inline(never)]
fn with_saved_cells(
    reader: &mut Reader,
    curve: &Curve,
    options: &BakeOptions,
    max_error: f64,
) -> Result<Path> {
    // The distances follow from the widths.
    reader.items::<f64>(b"DIST").map(drop)?;
    let (parameters, segments) = (reader.array::<f64>(b"PARM")?, reader.array::<u32>(b"SEGM")?);
    let (errors, records) =
        (reader.array::<[f64; 2]>(b"ERRS")?, reader.items::<CellRecord>(b"CELL")?);
    check_count("parameters", parameters.len(), records.len())?;
    check_count("segments", segments.len(), records.len())?;
    check_places(&segments, &parameters, curve.segment_count())?;
    let mut cells = List::with_capacity(records.len())?;
    for (CellRecord { terms, width }, (&segment, &from)) in
        records.zip(segments.iter().zip(&parameters))
    {
        check_numbers("a cell's width", &[width / 16.0])?;
        let mut cell = FullCell::new(terms, width).placed(segment as usize, from);
        cell.set_notes(errors.get(segment as usize).copied().unwrap_or_default());
        cells.push(cell)?;
    }
    let fitted = Fitted { strict: true, ..Fitted::new(cells, max_error) };
    let table = write_table(curve, path_header(curve, options), &fitted)?;
    // Frames are fitted to the table, so it must pass its checks first.
    Path::completed(checked_table(table.into_curve(), options)?, options)
}
