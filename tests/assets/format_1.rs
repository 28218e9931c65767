//! Files that 0.1.1 saved, and the ups that it gave along them. Neither is ever to be rewritten.

use arcway::glam::DVec3;
use arcway::*;

use crate::file::File;

fn kept(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/assets/format_1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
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
    let sound = File::parse(&kept("rolls.arcway")).unwrap();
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
