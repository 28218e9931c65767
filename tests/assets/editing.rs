//! A rebake is bit for bit a fresh bake.

use arcway::glam::DVec3;
use arcway::*;
use proptest::prelude::*;

use crate::common::{self, Random, bake};
use crate::file::{COMPACT, FULL, File, LINE};
use crate::samples;

/// Moves, inserts or removes a knot's `group` of points, trims and appends, or flips a zero.
fn edit(points: &mut Vec<DVec3>, group: usize, random: &mut Random) {
    let place = group * random.between(0.0, (points.len() / group) as f64) as usize;
    let fresh: Vec<_> = (0..group).map(|_| points[place] + random.point(5.0)).collect();
    match random.between(0.0, 5.0) as u32 {
        0 => points[place + group / 2] = fresh[0],
        1 => drop(points.splice(place..place, fresh)),
        2 => drop(points.drain(place..place + group)),
        3 => {
            points.drain(..2 * group);
            points.extend(fresh);
        }
        _ => points[place].y *= -1.0,
    }
}

proptest! {
    #![proptest_config(common::seeded(250))]

    #[test]
    fn a_chain_of_rebakes_equals_fresh_bakes(
        seed: u64,
        kind in prop::sample::select(vec![0, 1, 2, 3, 5, 6, 8]),
        closed: bool,
        knots in 24..60usize,
        tolerance in prop::sample::select(vec![None, None, Some(1e-3), Some(1e-9)]),
        chords in prop::sample::select(vec![0, 0, 0, 0, 4]),
    ) {
        let (mut random, group) = (Random(seed), if kind == 0 || kind == 2 { 3 } else { 1 });
        let count = group * knots + usize::from(kind == 0 && !closed);
        let mut points: Vec<_> = (0..count).map(|_| random.point(20.0).round().with_y(0.0)).collect();
        let parameter = if [1, 5, 8].contains(&kind) { 0.5 } else { 0.0 };
        let curve = Curve::new(kind.try_into().unwrap(), &points, closed, parameter).unwrap();
        let chords = if kind == 8 || tolerance.is_some() { 0 } else { chords };
        let options = BakeOptions { tolerance, chords, ..Default::default() };
        let mut path = Path::load(&Path::bake(&curve, &options).unwrap().save()).unwrap();
        for edits in 1..=3 {
            (0..edits).for_each(|_| edit(&mut points, group, &mut random));
            let curve = path.curve().with_points(&points).unwrap();
            let fresh = Path::bake(&curve, &options).unwrap();
            path = path.rebake(&curve).unwrap();
            prop_assert!(path.save() == fresh.save());
            prop_assert_eq!(path.report(), fresh.report());
        }
    }
}

/// Rebakes `path` to `curve`, and checks that a fresh bake gives the same file.
#[track_caller]
fn rebaked(path: &Path, curve: &Curve) -> Path {
    let rebaked = path.rebake(curve).unwrap();
    assert!(rebaked.save() == Path::bake(curve, &path.options()).unwrap().save());
    rebaked
}

proptest! {
    #![proptest_config(common::seeded(400))]

    /// A segment reads past repeated points, so an edit can change one that is far away in the list.
    #[test]
    fn catmull_rom_curves_with_repeated_points_rebake_as_fresh(
        knots in prop::collection::vec((0..4u8, 0..3u8, 1..4usize), 2..24),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..5u8), 1..5),
        mut closed: bool,
        tolerance in prop::sample::select(vec![None, Some(1e-3)]),
    ) {
        let repeated = |&(x, z, times): &(u8, u8, usize)| vec![DVec3::new(x.into(), 0.0, z.into()); times];
        let mut points: Vec<_> = knots.iter().flat_map(repeated).collect();
        let options = BakeOptions { tolerance, ..Default::default() };
        let mut path = Path::bake(&Curve::catmull_rom(&points, closed, 0.5).unwrap(), &options).unwrap();
        for (place, change) in edits {
            let place = place.index(points.len());
            match change {
                0 => points.insert(place, points[place]),
                1 if points.len() > 2 => drop(points.remove(place)),
                2 => points.rotate_left(place),
                3 => closed = !closed,
                _ => points[place].x += 1.0,
            }
            path = rebaked(&path, &Curve::catmull_rom(&points, closed, 0.5).unwrap());
        }
    }
}

#[test]
fn an_edit_can_change_the_encoding_from_any_to_any_other() {
    let corners = &samples::zigzag()[..9];
    let handles = |pair: &[DVec3]| [pair[0], pair[1], pair[1]];
    let lines: Vec<_> =
        [corners[0]].into_iter().chain(corners.windows(2).flat_map(handles)).collect();
    let mut bent = lines.clone();
    bent.iter_mut().skip(1).step_by(6).for_each(|handle| handle.z += 0.5);
    // Floats cannot hold the terms of so small a segment.
    let speck = [DVec3::X, DVec3::Z, DVec3::Y].map(|point| point * 1e-40);
    let specked = [&speck[..], &bent].concat();

    let curves = [(lines, LINE), (bent, COMPACT), (specked, FULL)]
        .map(|(points, encoding)| (Curve::bezier(&points, false).unwrap(), encoding));
    for (from, _) in &curves {
        let path = Path::bake(from, &BakeOptions::with_tolerance(1e-4)).unwrap();
        for (to, encoding) in &curves {
            assert_eq!(File::parse(&rebaked(&path, to).save()).unwrap().encoding(), *encoding);
        }
    }
}

/// Here the rounding of floats decides the encoding, and one moved point can tip it.
#[test]
fn rebakes_equal_fresh_bakes_where_compact_cells_only_just_fit() {
    let (mut random, mut changes) = (Random(5), 0);
    let encoding = |path: &Path| File::parse(&path.save()).unwrap().encoding();
    for tolerance in [1e-5, 3e-6, 1e-6, 3e-7, 1e-7] {
        let mut points = samples::knots();
        let curve = Curve::catmull_rom(&points, false, 0.5).unwrap();
        let mut path = Path::bake(&curve, &BakeOptions::with_tolerance(tolerance)).unwrap();
        for _ in 0..30 {
            points[5] = random.point(30.0);
            let edited = rebaked(&path, &curve.with_points(&points).unwrap());
            changes += u32::from(encoding(&edited) != encoding(&path));
            path = edited;
        }
    }
    assert!(changes >= 4, "the encoding changed only {changes} times");
}

#[test]
fn any_path_rebakes_to_any_curve() {
    for path in samples::paths() {
        for curve in samples::curves() {
            let saved = |result: Result<Path>| result.map(|path| path.save());
            assert!(saved(path.rebake(&curve)) == saved(Path::bake(&curve, &path.options())));
        }
    }
}

#[test]
fn new_points_keep_the_kind_and_annotations() {
    for curve in samples::curves().iter().filter(|curve| curve.kind() != CurveKind::Derived) {
        let doubled: Vec<_> = curve.points().iter().map(|point| point * 2.0).collect();
        let edited = curve.with_points(&doubled).unwrap();
        assert_eq!(edited.points(), doubled);
        assert_eq!(&edited.with_points(curve.points()).unwrap(), curve);
    }
    let longer = [samples::knots(), vec![DVec3::ONE]].concat();
    let refusal = samples::annotated().with_points(&longer).unwrap_err().to_string();
    assert!(refusal.contains("annotations do not fit") && refusal.contains("ups"), "{refusal}");
    let marked = Curve::polyline(&samples::knots(), false).unwrap().with_markers(&[1.5]).unwrap();
    assert_eq!(bake(&marked.with_points(&longer).unwrap()).markers(), bake(&marked).markers());
}
