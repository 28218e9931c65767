//! Reads what was authored. It goes through the public constructors, and so gets all their checks.

use std::f64::consts::TAU;

use bytemuck::bytes_of;

use super::container::{Reader, Writer};
use super::format_1;
use crate::curve::{Annotations, Channel, Curve, CurveKind, Derivation, Inherited, MAX_CHANNELS};
use crate::error::{Result, check_count, check_limit, ensure, error};
use crate::runtime::{BakeOptions, CurveRecord, OptionsRecord, hash_sections};
use crate::trajectory::{Leg, Trajectory};

/// An arc's file has at least this many bytes for each whole turn. Otherwise one number could ask
/// for millions of segments.
const TURN_BYTES: usize = 64;

pub(super) fn write_trajectory(trajectory: &Trajectory, writer: &mut Writer) {
    trajectory.sections(&mut |tag, bytes| writer.bytes(tag, bytes));
}

/// For a file that holds only a curve. In a path's, the table gives an arc its room.
pub(super) fn write_curve(curve: &Curve, writer: &mut Writer) {
    curve.sections(&mut |tag, bytes| writer.bytes(tag, bytes));
    let turns = if curve.kind() == CurveKind::Arc { curve.segment_count() / 4 } else { 0 };
    (1..turns).for_each(|_| writer.bytes(b"room", &[0; TURN_BYTES]));
}

pub(super) fn read_trajectory(reader: &mut Reader) -> Result<Trajectory> {
    let kind: u32 = reader.record(b"TRAJ")?;
    Trajectory::new(kind.try_into()?, &reader.array(b"TPAR")?)
}

pub(super) fn read_curve(reader: &mut Reader) -> Result<Curve> {
    let CurveRecord { kind, closed, parameter } = reader.record(b"CURV")?;
    let points = reader.array(b"PNTS")?;
    let curve = match kind.try_into()? {
        CurveKind::Trajectory => {
            check_count("points", points.len(), 3)?;
            let leg = Leg { from: points[0], to: points[1], offset: points[2] };
            Curve::from_trajectory(&read_trajectory(reader)?, &leg)?
        }
        CurveKind::Derived => {
            let [fit_error, parent_lap] = reader.record(b"DERV")?;
            let (pieces, links) = (reader.array(b"PIEC")?, reader.array(b"LINK")?);
            let kinks = reader.array(b"KINK")?;
            let end_leans = reader.optional(b"LEAN")?.unwrap_or_default();
            let derivation = Derivation { pieces, links, kinks, end_leans, fit_error, parent_lap };
            Curve::from_derivation(&points, closed != 0, derivation)?
        }
        CurveKind::Arc if parameter.abs() / TAU > (2 + reader.remaining() / TURN_BYTES) as f64 => {
            return Err(error!(InvalidData, "the file is too small for an angle of {parameter:e}"));
        }
        kind => Curve::new(kind, &points, closed != 0, parameter)?,
    };
    ensure!(
        closed == u32::from(curve.is_closed()) && parameter == curve.parameter(),
        InvalidData,
        "section CURV does not suit its kind of curve"
    );
    let (annotations, inherited) = read_annotations(reader)?;
    curve.with_annotations(annotations)?.with_inherited(inherited)
}

fn read_annotations(reader: &mut Reader) -> Result<(Annotations, Inherited)> {
    let (ups, rolls, markers) =
        (reader.array(b"UPVS")?, reader.array(b"ROLL")?, reader.array(b"MARK")?);
    let mut inherited = Inherited {
        frames: reader.array(b"FRAM")?,
        upright: reader.optional(b"FRUP")?,
        rolls: reader.array(b"TWST")?,
        slopes: Vec::new(),
    };
    let mut channels = Vec::new();
    while let Some([anchor, interpolation]) = reader.optional::<[u32; 2]>(b"CHAN")? {
        check_limit("channels", channels.len() + 1, MAX_CHANNELS)?;
        channels.push(Channel {
            anchor: anchor.try_into()?,
            interpolation: interpolation.try_into()?,
            keys: reader.array(b"KEYS")?,
            values: reader.array(b"VALS")?,
        });
        inherited.slopes.push(reader.array(b"SLOP")?);
    }
    channels.shrink_to_fit();
    Ok((Annotations { ups, rolls, channels, markers }, inherited))
}

/// The options, and the content version that the file's format gives them with `curve`.
pub(super) fn read_options(reader: &mut Reader, curve: &Curve) -> Result<(BakeOptions, u64)> {
    let (record, version) = match reader.format {
        1 => format_1::read_options(reader, curve)?,
        _ => {
            let record: OptionsRecord = reader.record(b"OPTS")?;
            (record, hash_sections(curve, &|visit| visit(b"OPTS", bytes_of(&record))))
        }
    };
    let OptionsRecord { chords, frame_mode, tolerance, up, blend, reserved } = record;
    ensure!(reserved == 0, InvalidData, "section OPTS does not end in zeros");
    let tolerance = Some(tolerance).filter(|&tolerance| tolerance != 0.0);
    let (frame_mode, blend) = (frame_mode.try_into()?, blend.try_into()?);
    let options = BakeOptions { tolerance, chords, up, frame_mode, blend };
    options.check().map(|()| (options, version))
}
