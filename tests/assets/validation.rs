//! Each way for a file to be wrong has its own message.

use arcway::glam::DVec3;
use arcway::*;

use crate::allocations::measure;
use crate::common::{bake, line, polyline, test_cubic};
use crate::file::{COMPACT, File, HEADER_BYTES, LINE, Placed, SECTIONS, field, sealed};
use crate::samples;

/// A load refuses `bytes` with these `words`, and a view gives the same error.
#[track_caller]
pub fn assert_refused(bytes: &[u8], words: &str) {
    let error = Path::load(bytes).map(|path| path.report()).expect_err(words);
    let newer = words.contains("newer");
    assert_eq!(error.kind(), if newer { ErrorKind::NewerVersion } else { ErrorKind::InvalidData });
    assert!(error.to_string().contains(words), "{error}, not: {words}");
    // SAFETY: no view outlives this statement.
    assert_eq!(unsafe { Path::view_borrowed(Placed::new(bytes, 0).bytes()) }.unwrap_err(), error);
}

fn file_of(path: &Path) -> File {
    File::parse(&path.save()).unwrap()
}

fn sound() -> File {
    file_of(&bake(&samples::annotated()))
}

/// `file` with the double at `index` in a part replaced.
fn with_number(file: File, part: &str, index: usize, number: f64) -> File {
    file.with(part, 8 * index, &number.to_le_bytes())
}

#[test]
fn other_kinds_of_file() {
    assert_refused(b"x,y\n1,2\n", "wrong kind of file: it was not saved by arcway");
    assert_refused(b"version https://git-lfs.github.com/spec/v1\n", "Git LFS");
    assert_refused(&test_cubic().save(), "wrong kind of file: it holds a curve, not a path");
    assert_refused(&Trajectory::linear().save(), "it holds a trajectory");
    let mut converted = sound().bytes();
    converted.remove(6);
    assert_refused(&converted, "line endings");
    assert_refused(&sound().with("Header", field::FORMAT, &[0]).bytes(), "never existed");
    assert_refused(&sound().with("Header", field::ASSET, &[9]).bytes(), "an unknown asset");
}

#[test]
fn newer_files() {
    let mut bytes = sound().bytes();
    bytes[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_refused(&bytes, "newer version of the format");
    let file = sound().with("Header", field::REVISION, &[BAKER_REVISION as u8 + 1]);
    assert_refused(&file.bytes(), "baked by a newer version");
}

#[test]
fn every_cut_and_every_flipped_byte() {
    let bytes = bake(&test_cubic()).save();
    for place in 0..bytes.len() {
        assert_refused(&bytes[..place], "cut short");
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(Path::load(&flipped).is_err());
        if place >= 24 {
            assert_refused(&flipped, "checksum");
        }
    }
    assert_refused(&[&bytes[..], b"\r\n"].concat(), "2 trailing bytes");
}

#[test]
fn directories_that_do_not_fit() {
    let mut block = line(1.0).save();
    block.truncate(block.len() - 8);
    let with = |offset: usize, byte: u8| {
        let mut block = block.clone();
        block[offset] = byte;
        sealed(block)
    };
    assert_refused(&with(field::LISTED, 3), "cannot list 3 sections");
    assert_refused(&with(field::LISTED, 38), "cannot list 38 sections");
    assert_refused(&with(HEADER_BYTES + 4, 0), "section 1 ends before it starts");
    assert_refused(&with(HEADER_BYTES + 15, 0xff), "past the end");
    assert_refused(&sealed([&block[..], &[0; 8]].concat()), "bytes after its last section");
    assert_refused(&sealed([&block[..], &[0; 4]].concat()), "is impossible");
    assert_refused(&sealed(block[..HEADER_BYTES - 8].into()), "is impossible");
    assert_refused(&sealed(block[..HEADER_BYTES].into()), "cannot list 4 sections");
}

#[test]
fn fields_that_are_not_known() {
    for (offset, byte, words) in [
        (field::KIND, 10, "kind is 10"),
        (field::KIND, 4, "needs a trajectory"),
        (field::KIND, 9, "needs a path"),
        (field::KIND, 5, "segments do not follow from its points"),
        (field::SEGMENTS, 5, "segments do not follow from its points"),
        (field::CLOSED, 2, "closed is 2"),
        (field::FRAME_MODE, 4, "frame_mode is 4"),
        (field::BLEND, 3, "blend is 3"),
        (field::ENCODING, 3, "encoding is 3"),
        (field::ENCODING, COMPACT, "encoding does not suit"),
        (field::ENCODING, LINE, "encoding does not suit"),
        (field::STRICT, 2, "strict is 2"),
    ] {
        assert_refused(&sound().with("Header", offset, &[byte]).bytes(), words);
    }
}

#[test]
fn numbers_that_break_the_table() {
    let cases = [
        ("Starts", 0, 1e-9, "first distance is 1e-9, not zero"),
        ("Starts", 3, 1e-9, "distances decrease at entry 3"),
        ("Starts", 2, f64::NAN, "distances[2] is not finite"),
        ("Buckets", 1, 1.0, "buckets do not follow"),
        ("Header", field::BUCKETS_PER_UNIT / 8, 1e9, "buckets do not follow"),
        ("Header", field::LENGTH / 8, 5.0, "not the length 5"),
        ("Header", field::LENGTH / 8, f64::INFINITY, "length is not finite"),
        ("Header", field::MAX_ERROR / 8, f64::NAN, "max_error is not finite"),
        ("Header", field::MAX_ERROR / 8, -1.0, "negative"),
        ("Header", field::TOLERANCE / 8, -1.0, "tolerance"),
        ("Header", field::UP / 8, 1.0, "unit up does not follow"),
        ("CellParameters", 1, -0.5, "parameters decrease or repeat at entry 1"),
        ("CellParameters", 0, 1e-3, "parameters skip"),
        ("CellParameters", 1, f64::NAN, "parameters[1] is not finite"),
        ("FirstCells", 1, 0.0, "first cells do not follow"),
        ("Errors", 1, f64::INFINITY, "an error bound is"),
        ("Cells", 32 + 9, f64::NAN, "cells[1] is not finite"),
        ("Cells", 9, 1e30, "cell 0 has an impossible"),
        ("Cells", 3, -1.0, "cell 0 has an impossible"),
        ("Cells", 3, 1e9, "cell 0 has an impossible"),
        ("Cells", 3, 0.0, "cell 0 has an impossible"),
        ("Cells", 7, 1e9, "cell 0 has an impossible"),
        ("Cells", 11, 1.0, "cell 0 has an impossible"),
        ("Bends", 0, 0.0, "closest-point index"),
        ("GuideFirsts", 1, -1.0, "frames are impossible"),
        ("GuidePieces", 0, f64::NAN, "frames are impossible"),
        ("GuidePieces", 3, 2.0, "frames are impossible"),
        ("GuidePieces", 7, 1e25, "frames are impossible"),
        ("MarkerDistances", 0, 0.0, "channels and markers do not follow"),
        ("RampChannels", 0, 1.0, "channels and markers do not follow"),
        ("RampBuckets", 0, 1.0, "channels and markers do not follow"),
        ("Points", 4, f64::NAN, "points[1] is not finite"),
        ("Markers", 1, 99.0, "markers run"),
        ("Channels", 1, 1.0, "channel 0 lies outside"),
    ];
    for (part, index, number, words) in cases {
        assert_refused(&with_number(sound(), part, index, number).bytes(), words);
    }
    let second = crate::file::doubles(&sound()["Starts"])[1];
    assert_refused(&with_number(sound(), "Starts", 1, second.next_up()).bytes(), "not the sums");
    let tightened = with_number(sound(), "Header", field::TOLERANCE / 8, 1e-12).repaired();
    assert_refused(&tightened.bytes(), "above the tolerance");
}

#[test]
fn numbers_that_break_compact_cells_and_lines() {
    let compact = file_of(&Path::bake(&test_cubic(), &BakeOptions::with_tolerance(1e-3)).unwrap());
    let lines = file_of(&polyline(&samples::zigzag(), false));
    for (file, part, index, number, words) in [
        (&compact, "Cells", 6, 0.0, "cell 0 has an impossible"),
        (&compact, "Cells", 6, -1.0, "cell 0 has an impossible"),
        (&compact, "Cells", 6, f64::INFINITY, "cells[0] is not finite"),
        (&compact, "Cells", 15, f64::NAN, "cells[0] is not finite"),
        (&lines, "Cells", 3, 0.0, "cell 0 has an impossible"),
        (&lines, "Cells", 3, 5.0, "cell 0 has an impossible"),
        (&lines, "Cells", 4 * 33 + 3, 1.0, "does not end on their curve"),
        (&lines, "Nodes", 0, 1.0, "closest-point index"),
        (&lines, "KnotChains", 20, 0.0, "index of knots"),
    ] {
        assert_refused(&with_number(file.clone(), part, index, number).bytes(), words);
    }
    let slice = file_of(&line(9.0).slice(0.0, 9.0).unwrap());
    let unsure = with_number(slice, "Derivation", 0, 1.0).repaired();
    assert_refused(&unsure.bytes(), "below the derived curve's own error");
}

#[test]
fn inherited_frames_rolls_and_slopes_that_do_not_fit() {
    let sound = file_of(&bake(&samples::annotated()).slice(3.0, 15.0).unwrap());
    for (part, index, number, words) in [
        ("FramePieces", 0, 1.0, "piece 0 of the frames is unsound"),
        ("FramePieces", 2, 1.5, "piece 0 of the frames is unsound"),
        ("FramePieces", 4, f64::NAN, "not finite"),
        ("FramePieces", 13, 1e9, "piece 0 of the frames is unsound"),
        ("Twists", 1, 1e9, "too many turns"),
        ("Slopes", 0, f64::INFINITY, "not finite"),
    ] {
        assert_refused(&with_number(sound.clone(), part, index, number).bytes(), words);
    }
    assert_refused(&sound.clone().with("Channels", 16, &[1]).bytes(), "slopes");
    let mut file = sound;
    file["Twists"].truncate(40);
    assert_refused(&file.bytes(), "rolls");
}

#[test]
fn a_chord_too_short_for_its_segment() {
    let options = BakeOptions { chords: 1, ..Default::default() };
    let file =
        with_number(file_of(&Path::bake(&test_cubic(), &options).unwrap()), "Cells", 3, 1e-200);
    let file = with_number(file, "Cells", 7, 1e200).repaired();
    assert_refused(&file.bytes(), "cell 0 has an impossible");
}

#[test]
fn a_table_of_other_control_points() {
    let moved = with_number(sound(), "Points", 4, 1.001);
    assert_refused(&moved.bytes(), "belongs to other control points: it was baked from another");
    assert_refused(&moved.repaired().bytes(), "belongs to other control points: cell");
    let mut longer = file_of(&bake(&test_cubic())).with("Header", field::SEGMENTS, &[2]);
    longer["Points"].extend([0; 72]);
    assert_refused(&longer.clone().repaired().bytes(), "section Errors has 8 bytes");
    longer["Errors"].extend([0; 8]);
    longer["FirstCells"].extend([0; 4]);
    assert_refused(&longer.repaired().bytes(), "it has 1 segments, and they have 2");
}

#[test]
fn sections_that_are_missing_ragged_or_out_of_place() {
    for (name, added, words) in [
        ("Cells", 0, "fewer cells than they have segments"),
        ("Points", 0, "count is 0"),
        ("Starts", 0, "section Starts has 0 bytes, but the table's"),
        ("GuideFirsts", 0, "frames are impossible"),
        ("Ups", 8, "section Ups has 152 bytes, of which only 144"),
        ("Links", 72, "section Links has 72 bytes, of which only 0"),
        ("Derivation", 32, "do not suit a CatmullRom"),
        ("GuidePieces", 64, "section GuidePieces has"),
    ] {
        let mut file = sound();
        let size = if added == 0 { 0 } else { file[name].len() + added };
        file[name].resize(size, 0);
        assert_refused(&file.bytes(), words);
    }
    let mut trajectory = File::parse(&samples::trajectories()[1].save()).unwrap();
    trajectory["TrajectoryKind"].clear();
    assert!(
        Trajectory::load(&trajectory.bytes()).unwrap_err().to_string().contains("kind is missing")
    );
}

#[test]
fn no_section_of_any_file_can_have_bytes_to_spare() {
    for bytes in samples::files() {
        for (name, _) in SECTIONS {
            let mut file = File::parse(&bytes).unwrap();
            file[name].extend([0; 12]);
            let bytes = file.repaired().bytes();
            let loads = [
                Path::load(&bytes).is_ok(),
                Curve::load(&bytes).is_ok(),
                Trajectory::load(&bytes).is_ok(),
            ];
            // The repair writes the first two afresh, and zeros can list no pieces for two cells.
            assert!(
                loads == [false; 3]
                    || loads[0] && ["Starts", "Buckets", "GuideFirsts"].contains(&name),
                "{name}"
            );
        }
    }
}

#[test]
fn a_curve_file_with_no_sections() {
    for kind in 0..10 {
        let mut file =
            File::parse(&test_cubic().save()).unwrap().with("Header", field::KIND, &[kind]);
        file["Points"].clear();
        assert_eq!(Curve::load(&file.bytes()).unwrap_err().kind(), ErrorKind::InvalidData);
    }
}

#[test]
fn counts_drive_no_large_allocation() {
    let chords = file_of(&bake(&test_cubic())).with("Header", field::CHORDS, &[0, 0, 0, 1]);
    let older = chords.clone().with("Header", field::REVISION, &[0]);
    let arc = file_of(&bake(&Curve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, 1.0).unwrap()));
    let leg = Leg { from: DVec3::ZERO, to: DVec3::X, offset: DVec3::Y };
    let sine = file_of(&bake(&Curve::from_trajectory(&samples::trajectories()[1], &leg).unwrap()));
    for (file, words) in [
        (chords, "need at least 16777216 cells"),
        (older, "need at least 16777216 cells"),
        (with_number(sine, "TrajectoryParameters", 0, 9999.0), "need at least"),
        (with_number(arc, "Header", field::PARAMETER / 8, 6e6), "angle"),
    ] {
        let bytes = file.repaired().bytes();
        let (_, usage) = measure(|| Path::load(&bytes));
        assert!(usage.largest <= bytes.len() + 128, "{usage:?}");
        assert_refused(&bytes, words);
    }
}
