//! Files that 0.1.1 saved, and the answers that it gave for them. Neither is ever to be rewritten.

mod answers;

use arcway::glam::{DVec3, dvec3};
use arcway::*;

use crate::allocations::measure;
use crate::file::sealed;
use crate::tagged::Tagged;
use crate::validation::assert_refused;

pub fn kept(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/assets/format_1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each row of `answers.csv`: a file's name, a query, and the numbers that it gave.
fn old_answers() -> Vec<(String, String, Vec<f64>)> {
    let row = |row: &str| {
        let mut fields = row.split(',');
        let (file, query) = (fields.next().unwrap(), fields.next().unwrap());
        (
            format!("{file}.arcway"),
            query.into(),
            fields.map(|field| field.parse().unwrap()).collect(),
        )
    };
    String::from_utf8(kept("answers.csv")).unwrap().lines().map(row).collect()
}

/// The names of the files that have answers.
pub fn answered() -> Vec<String> {
    let mut names: Vec<_> = old_answers().into_iter().map(|(name, ..)| name).collect();
    names.dedup();
    names
}

#[test]
fn every_kind_of_file_gives_the_answers_that_it_gave() {
    let leg = Leg { from: DVec3::ZERO, to: dvec3(9., 0., 1.), offset: DVec3::Y };
    let mut misses = Vec::new();
    for (name, query, old) in old_answers() {
        let bytes = kept(&name);
        assert_eq!(bytes[8..12], 1u32.to_le_bytes());
        let (new, allowed): (Vec<f64>, _) = match name.split('/').next().unwrap() {
            "trajectories" => {
                (Trajectory::load(&bytes).unwrap().position(&leg, 0.3).to_array().into(), 1e-9)
            }
            "curves" => {
                let curve = Curve::load(&bytes).unwrap();
                (curve.position(0.7 * curve.segment_count() as f64).to_array().into(), 1e-9)
            }
            _ => {
                let path = Path::load(&Path::load(&bytes).unwrap().save()).unwrap();
                let all = answers::answers(&path, path.curve().channel_count());
                let new = all.into_iter().find(|(own, _)| *own == query).unwrap().1;
                // Each table is within 1e-4 of the curve. Directions follow a table's derivative.
                match &query[..] {
                    "position" => (new, 2e-4),
                    "tangent" | "up" => (new, 2e-3),
                    _ => (new, 1e-7),
                }
            }
        };
        assert_eq!(new.len(), old.len(), "{name} {query}");
        if !new.iter().zip(&old).all(|(new, old)| (new - old).abs() <= allowed) {
            misses.push(format!("{name} {query}: {new:?}, not {old:?}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_curve_opens_with_all_that_its_path_holds() {
    for name in answered().iter().filter_map(|name| name.strip_prefix("curves/")) {
        let path = Path::load(&kept(&format!("paths/{name}"))).unwrap();
        assert_eq!(&Curve::load(&kept(&format!("curves/{name}"))).unwrap(), path.curve());
        assert!(path.audit().unwrap().passed);
    }
}

#[track_caller]
fn assert_has_old_frames(path: &Path, name: &str) {
    let table = String::from_utf8(kept("ups.csv")).unwrap();
    let rows: Vec<_> =
        table.lines().filter_map(|row| row.strip_prefix(name)?.strip_prefix(',')).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let numbers: Vec<f64> = row.split(',').map(|field| field.parse().unwrap()).collect();
        let miss = path.frame(numbers[0]).up.distance(DVec3::from_slice(&numbers[1..]));
        // 0.1.1 followed its table's tangent, which at this tolerance is the larger error.
        assert!(miss < 3e-4, "{name} is out by {miss} at {}", numbers[0]);
    }
}

#[test]
fn paths_keep_their_frames_and_save_as_the_present_format() {
    for (name, frame_mode) in [
        ("rolls", FrameMode::Upright),
        ("ignored_ups", FrameMode::Upright),
        ("authored", FrameMode::Authored),
        ("slice", FrameMode::Authored),
        ("lane", FrameMode::Upright),
    ] {
        let bytes = kept(&format!("{name}.arcway"));
        assert_eq!(bytes[8..12], 1u32.to_le_bytes());
        let path = Path::load(&bytes).unwrap();
        assert_eq!(
            (path.options().frame_mode, path.options().blend),
            (frame_mode, Blend::Parameter)
        );
        assert_has_old_frames(&path, name);
        assert!(path.audit().unwrap().passed);
        let saved = path.save();
        assert_eq!(saved[8..12], FORMAT_VERSION.to_le_bytes());
        assert_has_old_frames(&Path::load(&saved).unwrap(), name);
    }
}

#[test]
fn a_curve_has_its_old_frames_if_it_is_baked_with_the_old_rules() {
    let curve = Curve::load(&kept("curve.arcway")).unwrap();
    for (name, frame_mode) in [("rolls", FrameMode::Upright), ("authored", FrameMode::Authored)] {
        let options = BakeOptions { frame_mode, blend: Blend::Parameter, ..Default::default() };
        assert_has_old_frames(&Path::bake(&curve, &options).unwrap(), name);
    }
}

#[test]
fn the_content_version_and_the_frame_mode_are_still_checked() {
    let sound = Tagged::parse(&kept("rolls.arcway")).unwrap();
    for (tag, offset, words) in [
        (b"ROLL", 8, "another version"),
        (b"OPTS", 8, "another version"),
        (b"OPTS", 4, "frame_mode is 3"),
    ] {
        let mut file = sound.clone();
        file.section(tag).unwrap()[offset] ^= 3;
        let error = Path::load(&file.bytes()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidData && error.to_string().contains(words),
            "{error}"
        );
    }
}

fn damaged(name: &str, damage: impl FnOnce(&mut Tagged)) -> Vec<u8> {
    let mut file = Tagged::parse(&kept(name)).unwrap();
    damage(&mut file);
    file.repair_version();
    file.bytes()
}

fn set(file: &mut Tagged, tag: &[u8; 4], offset: usize, bytes: &[u8]) {
    file.section(tag).unwrap()[offset..][..bytes.len()].copy_from_slice(bytes);
}

#[test]
fn sections_with_a_small_letter_are_passed_over() {
    let mut file = Tagged::parse(&kept("paths/annotated.arcway")).unwrap();
    let path = Path::load(&file.bytes()).unwrap();
    for place in (0..=file.sections.len()).rev() {
        file.sections.insert(place, (*b"note", b"hello".to_vec()));
    }
    assert!(Path::load(&file.bytes()).unwrap().save() == path.save());
}

#[test]
fn sections_that_are_missing_unknown_or_ragged() {
    type Damage = fn(&mut Tagged);
    let cases: [(Damage, &str); 9] = [
        (|file| drop(file.sections.remove(0)), "CURV is missing"),
        (|file| file.sections[0].1.extend([0; 16]), "CURV is too long"),
        (|file| file.sections[0].1[4] = 2, "CURV does not suit"),
        (|file| file.sections[1].1.push(0), "middle of an item"),
        (|file| set(file, b"BAKE", 0, &[99]), "baked by a newer version"),
        (|file| file.sections.push((*b"NEW\n", vec![1])), "NEW\\n is unknown"),
        (|file| file.section(b"PARM").unwrap().clear(), "parameters"),
        (|file| set(file, b"CELL", 72, &[0xff; 8]), "cells[0] is not finite"),
        (|file| set(file, b"CELL", 192, &[0xff; 8]), "width"),
    ];
    for (damage, words) in cases {
        let with_kept_cells = |file: &mut Tagged| {
            file.keep_cells();
            damage(file);
        };
        assert_refused(&damaged("paths/annotated.arcway", with_kept_cells), words);
    }
}

#[test]
fn counts_drive_no_large_allocation() {
    let with_header = |offset: usize, bytes: &[u8]| {
        let mut file = kept("paths/bezier.arcway");
        file[offset..][..bytes.len()].copy_from_slice(bytes);
        sealed(file[..file.len() - 8].into())
    };
    let cases = [
        (with_header(32, &(u64::MAX - 3).to_le_bytes()), "past the end"),
        (with_header(28, &[1]), "damaged header"),
        (damaged("paths/chords.arcway", |file| set(file, b"OPTS", 0, &[0, 0, 0, 1])), "cells"),
        (damaged("paths/arc.arcway", |file| set(file, b"CURV", 8, &6e6f64.to_le_bytes())), "angle"),
    ];
    for (bytes, words) in cases {
        let (_, usage) = measure(|| Path::load(&bytes));
        assert!(usage.largest <= bytes.len(), "{usage:?}");
        assert_refused(&bytes, words);
    }
}
