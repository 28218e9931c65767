//! Each way for a file to be wrong has its own message.

use arcway::glam::DVec3;
use arcway::*;

use crate::allocations::measure;
use crate::common::{bake, test_cubic};
use crate::file::{File, sealed};
use crate::samples;

#[track_caller]
fn assert_refused(bytes: &[u8], words: &str) {
    let error = Path::load(bytes).map(|path| path.report()).unwrap_err();
    let newer = words.contains("newer");
    assert_eq!(error.kind(), if newer { ErrorKind::NewerVersion } else { ErrorKind::InvalidData });
    assert!(error.to_string().contains(words), "{error}");
}

fn sound() -> File {
    File::parse(&bake(&samples::annotated()).save()).unwrap()
}

/// `file` with the double at `index` in a section replaced.
fn with_number(mut file: File, tag: &[u8; 4], index: usize, number: f64) -> File {
    file.section(tag).unwrap()[8 * index..][..8].copy_from_slice(&number.to_le_bytes());
    file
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
}

#[test]
fn newer_files() {
    let mut bytes = sound().bytes();
    bytes[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_refused(&bytes, "newer version of the format");
    let mut file = sound();
    file.section(b"BAKE").unwrap()[..4].copy_from_slice(&(BAKER_REVISION + 1).to_le_bytes());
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
fn numbers_that_break_the_table() {
    let cases = [
        (b"DIST", 0, 1e-9, "first distance is 1e-9, not zero"),
        (b"DIST", 3, 1e-9, "distances decrease at entry 3"),
        (b"DIST", 1, 1e-9, "not the sums"),
        (b"DIST", 2, f64::NAN, "distances[2] is not finite"),
        (b"BAKE", 2, 5.0, "not the length 5"),
        (b"BAKE", 2, f64::INFINITY, "length is not finite"),
        (b"BAKE", 3, f64::NAN, "max_error is not finite"),
        (b"BAKE", 3, -1.0, "negative"),
        (b"PARM", 1, -0.5, "parameters decrease or repeat at entry 1"),
        (b"PARM", 0, 1e-3, "parameters skip"),
        (b"PARM", 1, f64::NAN, "parameters[1] is not finite"),
        (b"ERRS", 1, f64::INFINITY, "errors[1] is not finite"),
        (b"CELL", 25 + 9, f64::NAN, "cells[1] is not finite"),
        (b"CELL", 9, 1e30, "cell 0 has an impossible"),
        (b"CELL", 24, -1.0, "cell 0 has an impossible"),
        (b"CELL", 24, 1e9, "cell 0 has an impossible"),
        (b"PNTS", 4, f64::NAN, "points[1] is not finite"),
        (b"MARK", 1, 99.0, "markers run"),
        (b"OPTS", 1, -1.0, "tolerance"),
    ];
    for (tag, index, number, words) in cases {
        assert_refused(&with_number(sound(), tag, index, number).bytes(), words);
    }
}

#[test]
fn inherited_frames_rolls_and_slopes_that_do_not_fit() {
    let slice = bake(&samples::annotated()).slice(3.0, 15.0).unwrap();
    let sound = File::parse(&slice.save()).unwrap();
    for (tag, index, number, words) in [
        (b"FRAM", 0, 1.0, "piece 0 of the frames is unsound"),
        (b"FRAM", 2, 1.5, "piece 0 of the frames is unsound"),
        (b"FRAM", 4, f64::NAN, "not finite"),
        (b"FRAM", 13, 1e9, "piece 0 of the frames is unsound"),
        (b"TWST", 1, 1e9, "too many turns"),
        (b"SLOP", 0, f64::INFINITY, "not finite"),
    ] {
        assert_refused(&with_number(sound.clone(), tag, index, number).bytes(), words);
    }
    for (tag, size, words) in [(b"TWST", 40, "rolls"), (b"SLOP", 16, "slopes")] {
        let mut file = sound.clone();
        file.section(tag).unwrap().truncate(size);
        assert_refused(&file.bytes(), words);
    }
}

#[test]
fn a_chord_too_short_for_its_segment() {
    let options = BakeOptions { chords: 1, ..Default::default() };
    let file = File::parse(&Path::bake(&test_cubic(), &options).unwrap().save()).unwrap();
    let mut file = with_number(file, b"CELL", 24, 1e-200);
    file.repair_distances();
    assert_refused(&file.bytes(), "cell 0 has an impossible");
}

#[test]
fn a_table_of_other_control_points() {
    let mut moved = with_number(sound(), b"PNTS", 4, 1.001);
    assert_refused(&moved.bytes(), "belongs to other control points: it was baked from another");
    moved.repair_version();
    assert_refused(&moved.bytes(), "belongs to other control points: cell");
}

#[test]
fn sections_that_are_missing_unknown_or_ragged() {
    let damaged = |damage: fn(&mut File)| {
        let mut file = sound();
        damage(&mut file);
        file.bytes()
    };
    assert_refused(&damaged(|file| drop(file.sections.remove(0))), "CURV is missing");
    assert_refused(&damaged(|file| drop(file.sections.pop())), "number of cells");
    assert_refused(&damaged(|file| file.sections.push((*b"NEW\n", vec![1]))), "NEW\\n is unknown");
    assert_refused(&damaged(|file| file.sections[1].1.push(0)), "middle of an item");
}

#[test]
fn counts_drive_no_large_allocation() {
    let mut endless = sound().bytes();
    endless.truncate(endless.len() - 8);
    endless[32..40].copy_from_slice(&(u64::MAX - 3).to_le_bytes());

    let mut chords = File::parse(&bake(&test_cubic()).save()).unwrap();
    chords.section(b"OPTS").unwrap()[..4].copy_from_slice(&(1u32 << 24).to_le_bytes());
    chords.section(b"BAKE").unwrap()[..4].fill(0);
    chords.repair_version();

    let arc = bake(&Curve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, 1.0).unwrap());
    let coil = with_number(File::parse(&arc.save()).unwrap(), b"CURV", 1, 6e6);

    let cases =
        [(sealed(endless), "past the end"), (chords.bytes(), "cells"), (coil.bytes(), "angle")];
    for (bytes, words) in cases {
        let ((), usage) = measure(|| assert_refused(&bytes, words));
        assert!(usage.largest <= bytes.len(), "{usage:?}");
    }
}
