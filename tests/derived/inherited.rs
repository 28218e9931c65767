//! A derived path has its parent's frames and channels between knots too, however it is made.

use std::f64::consts::TAU;

use arcway::glam::{DAffine3, DQuat, DVec3, dvec3};
use arcway::{
    BakeOptions, Blend, Channel, Curve, FrameMode, Interpolation, Leg, Offset, Path, Trajectory,
};
use proptest::prelude::*;

use crate::common::{Random, along, bake, line, seeded, winding};

const MODES: [FrameMode; 3] = [FrameMode::Upright, FrameMode::Transported, FrameMode::Authored];
const BLENDS: [Blend; 3] = [Blend::Smooth, Blend::Even, Blend::Parameter];
const INTERPOLATIONS: [Interpolation; 3] =
    [Interpolation::Smooth, Interpolation::Linear, Interpolation::Step];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.between(0.0, choices.len() as f64) as usize]
}

/// `curve` with ups, rolls and three channels, baked in any mode and with any blend.
fn dress(random: &mut Random, curve: &Curve, tilt: f64) -> Path {
    let knots = 0..curve.knot_count();
    let ups: Vec<_> = knots.clone().map(|_| DVec3::Y + random.point(tilt)).collect();
    let values: Vec<_> = knots.map(|_| random.between(-tilt, tilt)).collect();
    let rolls = if random.between(0.0, 1.0) < 0.7 { &values[..] } else { &[] };
    let channels = [
        Channel::at_knots(&values, Interpolation::Smooth),
        Channel::at_distances(
            &[-9.0, 8.0, 21.0, 500.0],
            &[0.0, 1.0, 1.5, 4.0],
            Interpolation::Smooth,
        ),
        Channel::at_parameters(&[0.2, 0.5, 0.9], &[1.0, 2.0, 2.5], pick(random, &INTERPOLATIONS)),
    ];
    let curve = curve.with_ups(&ups).unwrap().with_rolls(rolls).unwrap();
    let curve = channels.into_iter().fold(curve, |curve, one| curve.with_channel(one).unwrap());
    let (frame_mode, blend) = (pick(random, &MODES), pick(random, &BLENDS));
    Path::bake(&curve, &BakeOptions { frame_mode, blend, ..BakeOptions::default() }).unwrap()
}

/// A path of any kind, which is often steep, and may have corners, stops or a repeated knot.
fn parent(random: &mut Random) -> Path {
    let squash = pick(random, &[dvec3(1.0, 1.0, 1.0), dvec3(0.3, 2.0, 0.2), dvec3(1.0, 2.0, 0.0)]);
    let [a, b, c, d, e, f] = [(); 6].map(|()| random.point(15.0) * squash);
    let closed = pick(random, &[false, true]);
    let swing = Trajectory::sine(1.5, 0.5, true, 2.0).unwrap();
    let curves = [
        Curve::catmull_rom(&[a, b, c, d, e, f], closed, 0.5),
        Curve::spline(&[a, b, c, d, e, f], closed, 0.5),
        Curve::polyline(&[a, b, c, c, d, e], closed),
        Curve::rounded_polyline(&[a, b, c, d, e], closed, 2.0),
        Curve::bezier(&[a, a, b, c, d, e, e], false),
        Curve::from_trajectory(&swing, &Leg { from: a, to: b, offset: 0.2 * c }),
    ];
    let curve = pick(random, &curves.each_ref()).as_ref().unwrap();
    dress(random, curve, 3.0)
}

/// A cut in mid-segment, across the seam if there is one.
fn cut(random: &mut Random, path: &Path) -> Path {
    let [from, to] = [0.0, 0.55].map(|low| random.between(low, low + 0.45) * path.length());
    if path.is_closed() { path.slice(to, from) } else { path.slice(from, to) }.unwrap()
}

/// Distances that are at no knot or key, save by chance.
fn places(path: &Path) -> impl Iterator<Item = f64> + use<> {
    let length = path.length();
    (0..97).map(move |step| (f64::from(step) + 0.371) / 97.0 * length)
}

/// `source` gives the distance along `parent` for one along `path`, and `turn` what became of its ups.
#[track_caller]
fn assert_same(
    path: &Path,
    parent: &Path,
    turn: impl Fn(DVec3) -> DVec3,
    source: impl Fn(f64) -> Option<f64>,
) {
    for (at, there) in places(path).filter_map(|at| Some((at, source(at)?))) {
        let (frame, expected) = (path.frame(at), parent.frame(there));
        // Level frames lean with each table's own tangent, by up to tan 80° times its error.
        let lean = frame.forward.cross(turn(expected.forward)).length();
        let miss = frame.up.distance(turn(expected.up));
        assert!(
            miss < 1e-4 + 6.0 * lean,
            "{miss} at {at}: {:?} {:?}",
            parent.curve().kind(),
            parent.options()
        );
        for channel in 0..3 {
            let miss = path.channel(channel, at).unwrap() - parent.channel(channel, there).unwrap();
            assert!(miss.abs() < 1e-6, "{miss} in channel {channel} at {at}");
        }
    }
}

fn back(path: &Path, distance: f64) -> f64 {
    path.to_parent(distance).unwrap().distance
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn slices_and_reverses_match_their_parent_through_any_chain(seed: u64) {
        let random = &mut Random(seed);
        let parent = parent(random);
        let reverse = parent.reversed().unwrap();
        assert_same(&reverse, &parent, |up| up, |at| Some(back(&reverse, at)));
        let slice = cut(random, &reverse);
        assert_same(&slice, &parent, |up| up, |at| Some(back(&reverse, back(&slice, at))));
        let loaded = Path::load(&slice.save()).unwrap();
        prop_assert!(loaded.curve() == slice.curve() && places(&slice).all(|at| loaded.frame(at) == slice.frame(at)));
        let again = cut(random, &loaded);
        assert_same(&again, &parent, |up| up, |at| Some(back(&reverse, back(&slice, back(&again, at)))));
    }

    #[test]
    fn a_route_matches_each_of_its_parts(seed: u64, closed: bool) {
        let random = &mut Random(seed);
        let (first, second) = (parent(random), parent(random));
        let end = first.position(first.length());
        // The third part starts where the first ends, and has its own world's up.
        let tail = dress(random, &Curve::polyline(&[end, end + dvec3(3.0, 1.0, 9.0)], false).unwrap(), 3.0);
        let up = pick(random, &[DVec3::Y, DVec3::X]);
        let tail = Path::bake(tail.curve(), &BakeOptions { up, ..tail.options() }).unwrap();
        let parts = [&first, &tail, &cut(random, &second)];
        let route = Path::join(&parts, closed).unwrap();
        for (index, part) in parts.into_iter().enumerate() {
            assert_same(&route, part, |up| up, |at| {
                let place = route.to_parent(at).unwrap();
                (place.parent == index && place.distance < part.length()).then_some(place.distance)
            });
        }
    }

    #[test]
    fn an_image_of_a_slice_has_the_image_of_its_frames(seed: u64, mirrored: bool) {
        let random = &mut Random(seed);
        let parent = parent(random);
        let slice = cut(random, &parent);
        // Upright frames stay level, so they move with the path only if it keeps the vertical.
        let upright = slice.options().frame_mode == FrameMode::Upright;
        let turn = DQuat::from_scaled_axis(random.point(2.0) * if upright { DVec3::Y } else { DVec3::ONE });
        let scale = dvec3(if mirrored { -2.0 } else { 2.0 }, 2.0, 2.0);
        let transform = DAffine3::from_scale_rotation_translation(scale, turn, random.point(50.0));
        let image = slice.transformed(&transform).unwrap();
        assert_same(&image, &parent, |up| transform.transform_vector3(up) / 2.0, |at| Some(back(&slice, at / 2.0)));
    }

    #[test]
    fn a_stretched_slice_has_no_jump_in_its_frames(seed: u64) {
        let random = &mut Random(seed);
        let curve = Curve::spline(&[(); 6].map(|()| random.point(15.0)), false, 0.5).unwrap();
        let parent = dress(random, &curve, 3.0);
        let image = cut(random, &parent).transformed(&DAffine3::from_scale(dvec3(1.0, 0.4, -2.0))).unwrap();
        for (_, at) in image.entries() {
            prop_assert!(image.frame(at.next_down()).up.distance(image.frame(at).up) < 1e-6);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_lane_has_its_parent_s_up_at_its_knots_and_nearly_between(seed: u64) {
        let road = dress(&mut Random(seed), &winding(seed, 5, 40.0, 0.1), 0.3);
        let lane = road.offset(&Offset::lane(1.75)).unwrap();
        let miss = |at: f64| lane.frame(at).right().dot(road.frame(back(&lane, at)).up).abs();
        for at in (0..=lane.curve().segment_count()).map(|knot| lane.distance(knot as f64)) {
            prop_assert!(miss(at) < 5e-5, "{} at the knot at {at}", miss(at));
        }
        for at in places(&lane) {
            prop_assert!(miss(at) < 2e-3, "{} at {at}", miss(at));
        }
    }
}

#[test]
fn a_transform_keeps_the_shape_of_a_smooth_channel_whose_keys_lie_beyond_the_ends() {
    let channel = Channel::at_distances(&[-10.0, 30.0], &[0.0, 1.0], Interpolation::Smooth);
    let path = bake(&line(10.0).curve().with_channel(channel).unwrap());
    let image = path.transformed(&DAffine3::from_scale(DVec3::splat(2.0))).unwrap();
    for at in along(&image, 20) {
        let u = (at / 2.0 + 10.0) / 40.0;
        assert!((image.channel(0, at).unwrap() - u * u * (3.0 - 2.0 * u)).abs() < 1e-12);
    }
}

#[test]
fn a_bridge_blends_the_roll_the_short_way() {
    let part = |start: f64, rolls: [f64; 2]| {
        let curve = Curve::polyline(&[start, start + 10.0].map(|x| DVec3::X * x), false).unwrap();
        bake(&curve.with_rolls(&rolls).unwrap())
    };
    let route = Path::join(&[&part(0.0, [0.0, TAU]), &part(14.0, [0.4, 0.0])], false).unwrap();
    for step in 0..=4 {
        let angle = 0.1 * f64::from(step);
        let up = route.frame(10.0 + f64::from(step)).up;
        assert!(up.distance(dvec3(0.0, angle.cos(), angle.sin())) < 2e-5, "{up}");
    }
}

#[test]
fn only_annotations_that_are_replaced_lose_their_inherited_shape() {
    let curve = line(10.0).curve().with_rolls(&[0.0, 1.0]).unwrap();
    let curve = curve.with_channel(Channel::at_knots(&[0.0, 1.0], Interpolation::Smooth)).unwrap();
    let half = bake(&curve).slice(0.0, 5.0).unwrap();
    let roll = |path: &Path| path.frame(2.5).up.z.asin();
    // A quarter of the way along 3u² - 2u³.
    let marked = half.rebake(&half.curve().with_markers(&[0.5]).unwrap()).unwrap();
    assert!((roll(&marked) - 0.15625).abs() < 2e-5);
    let rolled = half.rebake(&half.curve().with_rolls(&[0.0, 0.6]).unwrap()).unwrap();
    assert!((roll(&rolled) - 0.3).abs() < 2e-5);
    assert!((rolled.channel(0, 2.5).unwrap() - 0.15625).abs() < 1e-12);
    let mut annotations = half.curve().annotations().clone();
    annotations.channels[0].values[1] = 2.0;
    let keyed = half.rebake(&half.curve().with_annotations(annotations).unwrap()).unwrap();
    assert!((keyed.channel(0, 2.5).unwrap() - 1.0).abs() < 1e-12);
}
