//! A rebake is bit for bit a fresh bake.

use arcway::glam::DVec3;
use arcway::*;
use proptest::prelude::*;

use crate::common::{self, Random, bake};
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

#[test]
fn any_path_rebakes_to_any_curve() {
    for path in samples::paths() {
        for curve in samples::curves() {
            let saved = |result: Result<Path>| result.map(|path| path.save());
            assert!(saved(path.rebake(&curve)) == saved(Path::bake(&curve, path.options())));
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
