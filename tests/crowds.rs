//! A crowd does what a loop over single followers would.

#[path = "common/allocations.rs"]
mod allocations;
mod common;

use arcway::glam::{Vec2, Vec3, dvec3};
use arcway::{
    Axes, Crowd, CrowdCrossing, CrowdEvents, CrowdOptions, Curve, ErrorKind, Frame, Layout, Path,
    Placement, Result, Strided, Wrap,
};
use common::{Random, bake, seeded};
use proptest::prelude::*;

const WRAPS: [Wrap; 4] = [Wrap::Auto, Wrap::Clamp, Wrap::Loop, Wrap::PingPong];

/// Travels, speeds and lanes.
fn followers(seed: u64, count: usize) -> [Vec<f64>; 3] {
    let mut random = Random(seed);
    [300.0, 200.0, 3.0].map(|reach| (0..count).map(|_| random.between(-reach, reach)).collect())
}

fn ride(seed: u64, closed: bool) -> Path {
    let mut random = Random(seed);
    bake(&Curve::catmull_rom(&[(); 6].map(|()| random.point(20.0)), closed, 0.5).unwrap())
}

fn options(wrap: Wrap, layout: Layout) -> CrowdOptions {
    CrowdOptions { wrap, placement: layout.into(), ..CrowdOptions::default() }
}

/// Takes a step of one unit of time, and gives the outcome and the total.
fn step(
    path: &Path,
    wrap: Wrap,
    crowd: Crowd,
    markers: &[f64],
    crossings: &mut [CrowdCrossing],
) -> (Result<()>, usize) {
    let (mut total, mut out) = (0, [Vec3::ZERO; 200]);
    let events = CrowdEvents { markers, crossings: crossings.into(), total: &mut total };
    let (out, options) = (&mut out[..crowd.travels.len()], options(wrap, Layout::Position));
    (path.advance_crowd_with_markers(crowd, 1.0, &options, out, events), total)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_crowd_matches_single_followers(
        seed: u64, closed: bool, face_tangent: bool, wrap in 0..4usize, count in 0..200usize,
    ) {
        let (path, wrap, origin) = (ride(seed, closed), WRAPS[wrap], dvec3(1.0, 2.0, 3.0));
        let [before, speeds, lanes] = followers(seed, count);
        let placement = Placement { layout: Layout::Columns3x4, axes: Axes::UNREAL, origin };
        let options = CrowdOptions { wrap, face_tangent, placement };
        let (mut travels, mut out) = (before.clone(), vec![[0f32; 12]; count]);
        let crowd = Crowd { travels: &mut travels, speeds: &speeds, lanes: &lanes };
        let (outcome, usage) = allocations::measure(|| path.advance_crowd(crowd, 0.25, &options, &mut out));
        prop_assert_eq!((outcome, usage.allocations), (Ok(()), 0));
        for index in 0..count {
            let progress = path.wrap(wrap, before[index] + speeds[index] * 0.25).unwrap();
            let frame = path.frame(progress.distance);
            let facing = if face_tangent { 1.0 } else { progress.heading * speeds[index].signum() };
            let position = frame.position - origin + frame.right() * lanes[index];
            let expected = Frame { position, forward: frame.forward * facing, up: frame.up }.transform(Axes::UNREAL);
            prop_assert_eq!(travels[index], progress.travel);
            prop_assert_eq!(out[index], expected.to_cols_array().map(|number| number as f32));
        }
    }

    #[test]
    fn every_follower_s_crossings_are_reported(
        seed: u64,
        closed: bool,
        wrap in 0..4usize,
        more in prop::collection::vec(-0.1..1.1, 0..300),
    ) {
        let (path, wrap) = (ride(seed, closed), WRAPS[wrap]);
        let shares = [0.0, 0.3, 0.3, 0.8, 1.0].iter().chain(&more[..more.len() >> (seed % 9)]);
        let mut markers: Vec<f64> = shares.map(|share| share * path.length()).collect();
        markers.sort_by(f64::total_cmp);
        let [mut travels, mut speeds, _] = followers(seed, 150);
        // Short steps too, and the shortest of all onto a marker on a later lap.
        speeds[..100].iter_mut().for_each(|speed| *speed /= 50.0);
        for lap in 0..30 {
            let onto = lap as f64 * path.length() + 0.8 * path.length();
            (travels[lap], speeds[lap]) = (onto.next_down(), onto - onto.next_down());
        }
        let mut expected = Vec::new();
        for (follower, (&from, speed)) in (0..).zip(travels.iter().zip(&speeds)) {
            let crossings = path.crossings(wrap, from, from + speed, &markers).unwrap();
            expected.extend(crossings.map(|crossing| CrowdCrossing { crossing, follower, reserved: 0 }));
        }
        let (before, mut found) = (travels.clone(), vec![CrowdCrossing::default(); expected.len()]);

        let crowd = Crowd { travels: &mut travels, speeds: &speeds, lanes: &[] };
        let (outcome, total) = step(&path, wrap, crowd, &markers, &mut found[1..]);
        prop_assert_eq!((outcome.unwrap_err().kind(), total), (ErrorKind::BufferTooSmall, expected.len()));
        prop_assert_eq!(&travels, &before);

        let crowd = Crowd { travels: &mut travels, speeds: &speeds, lanes: &[] };
        let (answer, usage) = allocations::measure(|| step(&path, wrap, crowd, &markers, &mut found));
        prop_assert_eq!((answer, usage.allocations), ((Ok(()), total), 0));
        prop_assert_eq!(found, expected);
        prop_assert_ne!(travels, before);
    }
}

#[test]
fn parts_on_threads_give_the_bits_of_the_whole() {
    let (path, options) = (&ride(1, true), &options(Wrap::Auto, Layout::Pose));
    let [mut travels, speeds, _] = followers(2, 1000);
    let (mut apart, mut whole, mut parts) =
        (travels.clone(), vec![[0f32; 7]; 1000], vec![[0f32; 7]; 1000]);
    let crowd = Crowd { travels: &mut travels, speeds: &speeds, lanes: &[] };
    path.advance_crowd(crowd, 0.1, options, &mut whole).unwrap();
    std::thread::scope(|scope| {
        for ((travels, speeds), out) in
            apart.chunks_mut(333).zip(speeds.chunks(333)).zip(parts.chunks_mut(333))
        {
            scope.spawn(move || {
                path.advance_crowd(Crowd { travels, speeds, lanes: &[] }, 0.1, options, out)
                    .unwrap()
            });
        }
    });
    assert_eq!((travels, whole), (apart, parts));
}

#[test]
fn lanes_in_2d_follow_the_normal_and_the_rest_of_an_instance_is_kept() {
    let mut instances = [[7f32; 8]; 2];
    let out = Strided::<[f32; 6]>::field(&mut instances, 4).unwrap();
    let crowd = Crowd { travels: &mut [1.0, 9.0], speeds: &[2.0, 3.0], lanes: &[0.5, 0.5] };
    common::line(10.0)
        .advance_crowd(crowd, 1.0, &options(Wrap::PingPong, Layout::Columns2x3), out)
        .unwrap();
    assert_eq!(instances, [[7., 1., 0., 0., 1., 3., 0.5, 7.], [7., -1., 0., 0., -1., 8., 0.5, 7.]]);
}

#[test]
fn a_bad_follower_stays_put_and_spoils_no_other() {
    for (name, travel, speed, lane) in [
        ("travels[70]", f64::NAN, 1.0, 0.0),
        ("speeds[70]", 0.0, f64::INFINITY, 0.0),
        ("lanes[70]", 0.0, 1.0, f64::NAN),
        ("travels[70] after the step", 0.0, 1e300, 0.0),
    ] {
        let (mut travels, mut speeds, mut lanes) = ([2.0; 140], [1.0; 140], [0.0; 140]);
        (travels[70], speeds[70], lanes[70], speeds[130]) = (travel, speed, lane, f64::NAN);
        let (crowd, mut out) =
            (Crowd { travels: &mut travels, speeds: &speeds, lanes: &lanes }, [Vec2::NAN; 140]);
        let outcome = common::line(10.0).advance_crowd(
            crowd,
            1.0,
            &options(Wrap::Loop, Layout::Position2d),
            &mut out,
        );
        assert!(outcome.unwrap_err().to_string().starts_with(name));
        assert_eq!((travels[70].to_bits(), out[70]), (travel.to_bits(), Vec2::ZERO));
        assert_eq!(out.iter().filter(|&&place| place == Vec2::new(3.0, 0.0)).count(), 138);
    }
}

#[test]
fn a_step_of_many_laps_is_counted_and_not_walked() {
    let crowd = Crowd { travels: &mut [0.0], speeds: &[1e10], lanes: &[] };
    let (outcome, total) = step(&common::line(10.0), Wrap::Loop, crowd, &[5.0], &mut []);
    assert_eq!((outcome.unwrap_err().kind(), total), (ErrorKind::BufferTooSmall, 1_000_000_000));
}

/// The places of one follower in a lane, at every `step` of travel.
fn ride_in_lane(path: &Path, lane: f64, layout: Layout, step: f64) -> Vec<Vec3> {
    let count = (path.length() / step) as usize + 2;
    let travels = &mut (0..count).map(|index| index as f64 * step).collect::<Vec<_>>();
    let crowd = Crowd { travels, speeds: &vec![0.0; count], lanes: &vec![lane; count] };
    let options = options(Wrap::Auto, layout);
    if layout == Layout::Position2d {
        let mut out = vec![Vec2::ZERO; count];
        path.advance_crowd(crowd, 0.0, &options, &mut out).unwrap();
        return out.into_iter().map(|place| place.extend(0.0)).collect();
    }
    let mut out = vec![Vec3::ZERO; count];
    path.advance_crowd(crowd, 0.0, &options, &mut out).unwrap();
    out
}

fn longest_step(places: &[Vec3]) -> f64 {
    places.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max).into()
}

#[test]
fn a_lane_goes_round_a_corner_as_an_offset_path_does() {
    let corner = common::points(&[[0., 0., 0.], [20., 0., 0.], [20., 20., 0.]]);
    let on_ground: Vec<_> = corner.iter().map(|point| dvec3(point.x, 0.0, point.y)).collect();
    for (points, layout) in [(corner, Layout::Position2d), (on_ground, Layout::Position)] {
        for (closed, sideways) in [(false, 1.5), (false, -1.5), (true, 0.5), (true, -1.5)] {
            let path = common::polyline(&points, closed);
            let places = ride_in_lane(&path, sideways, layout, 0.1);
            assert!(longest_step(&places) <= 0.1501, "{}", longest_step(&places));
            let planar = layout == Layout::Position2d;
            let lane = path.offset(&arcway::Offset { planar, ..arcway::Offset::lane(sideways) });
            let gap = |place: &Vec3| lane.as_ref().unwrap().closest(place.as_dvec3()).unwrap().gap;
            // The closed path's two sharp corners are so wide inside that they meet the third.
            assert!(closed && sideways.abs() > 1.0 || places.iter().all(|place| gap(place) < 1e-4));
        }
    }
}

#[test]
fn a_lane_goes_round_the_tip_of_a_reversal_and_passes_over_a_wiggle() {
    let there_and_back = common::points(&[[0., 0., 0.], [10., 0., 0.], [0., 0., 0.]]);
    let speck = common::points(&[[0., 0., 0.], [5., 0., 0.], [5. - 1e-6, 0., 1e-6], [10., 0., 0.]]);
    for sideways in [-1.0, 1.0] {
        let ride = |points| {
            ride_in_lane(&common::polyline(points, false), sideways, Layout::Position, 0.05)
        };
        let round_tip = ride(&there_and_back);
        assert!(longest_step(&round_tip) < 0.076 && round_tip[200].distance(11.0 * Vec3::X) < 1e-5);
        assert!(ride(&speck).iter().all(|place| (f64::from(place.z) - sideways).abs() < 1e-5));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    /// A jump would stay as long when the steps get shorter.
    #[test]
    fn a_lane_never_jumps(seed: u64, closed: bool, flat: bool, count in 2usize..90, lane in -4.0..4.0) {
        let (mut random, mut at) = (Random(seed), dvec3(0.0, 0.0, 0.0));
        let mut corner = |_| {
            let length = 10f64.powf(random.between(-2.0, 0.7));
            at += random.point(length) * if flat { dvec3(1.0, 1.0, 0.0) } else { dvec3(1.0, 0.2, 1.0) };
            at
        };
        let path = common::polyline(&(0..count).map(&mut corner).collect::<Vec<_>>(), closed);
        let layout = if flat { Layout::Position2d } else { Layout::Position };
        for (_, knot) in path.entries() {
            let travels = &mut [knot - 1e-9, knot + 1e-9];
            let (crowd, mut out) = (Crowd { travels, speeds: &[0.0; 2], lanes: &[lane; 2] }, [Vec3::ZERO; 2]);
            let options = options(Wrap::Auto, layout);
            match flat {
                true => path.advance_crowd(crowd, 0.0, &options, Strided::<Vec2>::field(&mut out, 0)?)?,
                false => path.advance_crowd(crowd, 0.0, &options, &mut out)?,
            }
            prop_assert!(longest_step(&out) < 1e-4, "{} at {knot}", longest_step(&out));
        }
    }
}
