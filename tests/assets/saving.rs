//! What is saved comes back the same.

use arcway::glam::{DVec3, dvec3};
use arcway::*;
use proptest::prelude::*;

use crate::common::{self, Random, bake, test_cubic};
use crate::file::{COMPACT, FULL, File, LINE, doubles, field, integers};
use crate::samples;

/// Everything that a path answers at some distances. Its text tells every two doubles apart.
pub fn answers(path: &Path) -> String {
    let answer = |step: i32| {
        let distance = f64::from(step) / 37.0 * path.length();
        let point = path.position(distance);
        let channels: Vec<_> = (0..3).map(|channel| path.channel(channel, distance).ok()).collect();
        let (frame, closest) = (path.frame(distance), path.closest(point + 0.5));
        (point, path.tangent(distance), path.parameter(distance), frame, closest, channels)
    };
    let answers: Vec<_> = (-2..40).map(answer).collect();
    let report = PathReport { bytes: 0, ..path.report() };
    format!("{answers:?} {:?} {:?} {report:?}", path.markers(), path.options())
}

#[test]
fn a_loaded_path_gives_the_same_bits_from_any_alignment() {
    for path in samples::paths().into_iter().chain([bake(&common::track())]) {
        let shifted = [&[0][..], &path.save()].concat();
        let loaded = Path::load(&shifted[1..]).unwrap();
        assert_eq!(answers(&loaded), answers(&path));
        assert_eq!((loaded.curve(), loaded.report()), (path.curve(), path.report()));
        assert_eq!(loaded.save(), shifted[1..]);
        assert_eq!(File::parse(&shifted[1..]).unwrap().bytes(), shifted[1..]);
    }
}

#[test]
fn the_documented_bytes_give_the_same_positions() {
    let mut encodings = std::collections::BTreeSet::new();
    for path in samples::paths().iter().filter(|path| path.length() > 0.0) {
        let file = File::parse(&path.save()).unwrap();
        let (cells, starts, buckets) =
            (file.cells(), doubles(&file["Starts"]), integers(&file["Buckets"]));
        let per_unit = doubles(&file["Header"])[field::BUCKETS_PER_UNIT / 8];
        for distance in common::along(path, 50).take(50) {
            let first = buckets[(distance * per_unit) as usize] as usize;
            let cell = (first..).find(|cell| starts[cell + 1] > distance).unwrap();
            let (rate, terms) = &cells[cell];
            let u = (distance - starts[cell]) * rate;
            let point = terms.iter().rfold(DVec3::ZERO, |sum, &term| sum * u + DVec3::from(term));
            assert!(point.distance(path.position(distance)) < 1e-13);
        }
        encodings.insert(file.encoding());
    }
    assert_eq!(encodings, [FULL, COMPACT, LINE].into());
}

#[test]
fn curves_and_trajectories_come_back() {
    let coil = Curve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, -3000.0).unwrap();
    for curve in samples::curves().into_iter().chain([coil]) {
        assert_eq!(Curve::load(&curve.save()).unwrap(), curve);
        assert_eq!(Path::load(&bake(&curve).save()).unwrap().curve(), &curve);
    }
    for trajectory in samples::trajectories() {
        assert_eq!(Trajectory::load(&trajectory.save()).unwrap(), trajectory);
    }
}

proptest! {
    #![proptest_config(common::seeded(common::effort(2500)))]

    /// Points on a coarse grid give cusps, loops, zero handles and empty segments.
    #[test]
    fn whatever_bakes_loads_and_passes_its_audit(
        seed: u64,
        is_rolled: bool,
        kind in prop::sample::select(vec![0, 1, 2, 3, 5, 6, 8]),
        scale in prop::sample::select(vec![1e-320, 1e-305, 1e-289, 1e-200, 1e-100, 1e-28, 1e-3, 1.0, 1e28, 1e100, 1e140]),
        shift in prop::sample::select(vec![0.0, 1e6, 1e9]),
        blur in prop::sample::select(vec![0.0, 1e-14, 1e-9, 1e-4, 1.0]),
        chords in prop::sample::select(vec![0, 0, 0, 1, 9]),
        tolerance in prop::sample::select(vec![None, Some(10.0), Some(1e-4), Some(1e-11)]),
    ) {
        let mut random = Random(seed);
        let points = [(); 6].map(|()| (random.point(1.5).round() + random.point(blur) + shift) * scale);
        let parameter = match kind { 1 | 5 => 0.5, 8 => 0.3 * scale, _ => 0.0 };
        let curve = Curve::new(kind.try_into().unwrap(), &points, true, parameter).unwrap();
        let rolls: Vec<_> = (0..curve.knot_count()).map(|_| random.between(-1.0, 1.0)).collect();
        let curve = if is_rolled { curve.with_rolls(&rolls).unwrap() } else { curve };
        let tolerance = tolerance.map(|share| share * scale);
        if let Ok(path) = Path::bake(&curve, &BakeOptions { chords, tolerance, ..Default::default() }) {
            prop_assert!(Path::load(&path.save()).unwrap().save() == path.save());
            let audit = path.audit().unwrap();
            // The audit's own table takes the smallest segments to be straight.
            prop_assert!(audit.passed || scale < 1e-280, "{audit:?} {:?}", path.report());
        }
    }
}

/// If each marker read every repeat, this would take minutes.
#[test]
fn many_markers_beside_many_repeated_points_load_quickly() {
    let points = [samples::knots(), vec![DVec3::ONE; 300_000]].concat();
    let curve = Curve::catmull_rom(&points, false, 0.5).unwrap();
    let curve = curve.with_markers(&vec![5.5; 300_000]).unwrap();
    let start = std::time::Instant::now();
    Path::load(&Path::bake(&curve, &BakeOptions::with_tolerance(1e-3)).unwrap().save()).unwrap();
    assert!(start.elapsed().as_secs() < 20);
}

#[test]
fn a_small_buffer_is_refused_untouched() {
    let path = bake(&test_cubic());
    let mut buffer = vec![7; path.saved_size() + 1];
    let short = path.save_into(&mut buffer[2..]).unwrap_err();
    assert_eq!(short.kind(), ErrorKind::BufferTooSmall);
    assert!(buffer.iter().all(|&byte| byte == 7));
    assert_eq!(path.save_into(&mut buffer), Ok(path.saved_size()));
    assert_eq!(buffer, [path.save(), vec![7]].concat());
}

#[test]
fn the_version_changes_with_any_point_option_or_annotation() {
    let (curve, plain) = (samples::annotated(), BakeOptions::default());
    let mut curves = vec![curve.clone()];
    for coordinate in 0..3 * curve.points().len() {
        let mut points = curve.points().to_vec();
        let number = &mut points[coordinate / 3][coordinate % 3];
        *number = number.next_up();
        curves.push(curve.with_points(&points).unwrap());
    }
    let changes: [fn(&mut Annotations); 8] = [
        |all| all.ups[2].z = 0.1,
        |all| all.rolls[5] = 0.0,
        |all| all.markers[0] = 0.5,
        |all| all.channels.swap(0, 1),
        |all| all.channels[1].keys[0] = 2.0,
        |all| all.channels[1].values[0] = 2.0,
        |all| all.channels[2].anchor = Anchor::Distances,
        |all| all.channels[2].interpolation = Interpolation::Linear,
    ];
    for change in changes {
        let mut annotations = curve.annotations();
        change(&mut annotations);
        curves.push(curve.with_annotations(annotations).unwrap());
    }
    curves.extend(samples::curves().into_iter().filter(|other| *other != curve));
    let options = [
        BakeOptions::with_tolerance(0.1),
        BakeOptions { chords: 3, ..plain },
        BakeOptions { up: dvec3(0.0, 2.0, 0.0), ..plain },
        BakeOptions { frame_mode: FrameMode::Transported, ..plain },
        BakeOptions { blend: Blend::Even, ..plain },
    ];
    let paths = curves.iter().map(bake).chain(options.map(|one| Path::bake(&curve, &one).unwrap()));
    let versions: std::collections::HashSet<_> = paths.map(|path| path.report().version).collect();
    assert_eq!(versions.len(), curves.len() + options.len());
}

/// Saved by 0.1.0, and never to be rewritten.
#[test]
fn the_kept_file_of_format_1_loads() {
    let loaded = Path::load(include_bytes!("format_1.arcway")).unwrap();
    let (frame_mode, blend) = (FrameMode::Upright, Blend::Parameter);
    let options = BakeOptions { frame_mode, blend, ..BakeOptions::default() };
    assert!(loaded.save() == Path::bake(&samples::annotated(), &options).unwrap().save());
    assert!(loaded.audit().unwrap().passed);
}

/// Saved by 0.1.0 with the least tolerance that it could meet on this cubic.
#[test]
fn an_older_table_is_kept_if_its_tolerance_is_now_out_of_reach() {
    let loaded = Path::load(include_bytes!("format_1_tightest.arcway")).unwrap();
    let (curve, options) = (loaded.curve(), loaded.options());
    assert_eq!(Path::bake(curve, &options).unwrap_err().kind(), ErrorKind::ToleranceUnmet);
    assert!(loaded.report().max_error <= options.tolerance.unwrap());
    for t in [0.0, 0.3, 0.8, 1.0] {
        assert!(loaded.position(loaded.distance(t)).distance(curve.position(t)) < 1e-12);
    }
    assert_eq!(answers(&Path::load(&loaded.save()).unwrap()), answers(&loaded));
}

/// Otherwise a rebake would mix one baker's cells with another's. After raising the revision,
/// `ARCWAY_WRITE_ASSET=1` writes its file, which is a path in each encoding, end to end.
#[test]
fn baking_gives_the_bits_of_its_revision() {
    let (curve, loose) = (samples::annotated(), BakeOptions::with_tolerance(1e-3));
    let lines = common::polyline(&samples::zigzag(), false);
    let fresh =
        [bake(&curve), Path::bake(&curve, &loose).unwrap(), lines].map(|path| path.save()).concat();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assets");
    let kept = format!("{folder}/baker_{BAKER_REVISION}.arcway");
    if std::env::var_os("ARCWAY_WRITE_ASSET").is_some() {
        std::fs::write(&kept, &fresh).unwrap();
    }
    assert!(std::fs::read(kept).unwrap() == fresh, "baking gives other bits: raise BAKER_REVISION");
}

/// The file of `path`, marked as an older baker's.
pub fn older(path: &Path) -> File {
    File::parse(&path.save()).unwrap().with("Header", field::REVISION, &[BAKER_REVISION as u8 - 1])
}

#[test]
fn a_file_from_an_older_baker_is_baked_again() {
    for path in samples::paths() {
        let mut file = older(&path);
        file["Cells"].fill(0xff);
        file["Starts"].clear();
        assert!(Path::load(&file.bytes()).unwrap().save() == path.save());
    }
}

#[test]
fn an_older_bakers_cells_stand_in_any_encoding_if_no_bake_meets_their_tolerance() {
    for path in samples::paths().iter().filter(|path| path.curve().kind() != CurveKind::Derived) {
        let file = older(path).with("Header", field::TOLERANCE, &1e-300f64.to_le_bytes());
        let file = file.with("Header", field::MAX_ERROR, &[0; 8]).repaired();
        let kept = File::parse(&Path::load(&file.bytes()).unwrap().save()).unwrap();
        assert!(kept["Cells"] == file["Cells"] && kept["Header"][field::STRICT] == 1);
        assert!(Path::load(&kept.bytes()).unwrap().save() == kept.bytes());
    }
}

#[test]
fn an_audit_finds_the_error_that_is_there() {
    // With one chord, t is the share of the length: this line is at 8t³ where it should be at 8t.
    let eased = common::bezier(&[[0., 0., 0.], [0., 0., 0.], [0., 0., 0.], [8., 0., 0.]]);
    let classic = Path::bake(&eased, &BakeOptions { chords: 1, ..Default::default() }).unwrap();
    let audit = classic.audit().unwrap();
    assert!(audit.passed && (audit.error - 16.0 / 27f64.sqrt()).abs() < 0.01, "{audit:?}");
    assert!((audit.distance - 8.0 / 3f64.sqrt()).abs() < 0.3);

    let ring = common::bezier(&[[0., 0., 0.], [4., 4., 0.], [-4., 4., 0.], [0., 0., 0.]]);
    let point = Path::bake(&ring, &classic.options()).unwrap();
    assert!(point.length() == 0.0 && point.audit().unwrap().passed);

    // A cell that leaves its curve still loads, for it starts on it.
    let straight = common::bezier(&[[0., 0., 0.], [1., 0., 0.], [2., 0., 0.], [3., 0., 0.]]);
    let file = File::parse(&bake(&straight).save()).unwrap();
    let audit = Path::load(&file.with("Cells", 40, &0.04f64.to_le_bytes()).bytes())
        .unwrap()
        .audit()
        .unwrap();
    assert!(!audit.passed && (audit.error - 0.04 * audit.distance / 3.0).abs() < 1e-9, "{audit:?}");
    assert!(audit.distance > 2.9);
}
