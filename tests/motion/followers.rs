use arcway::{ErrorKind, MAX_LAPS, Progress};

use super::*;

proptest! {
    #![proptest_config(common::seeded(4000))]

    #[test]
    fn the_lap_is_the_last_whose_start_is_reached(
        length in lengths(),
        near in laps(),
        share in prop_oneof![Just(0.0), Just(0.5), 0.0..1.0],
        steps in -2..=2,
    ) {
        let path = line(length);
        let length = path.length();
        let travel = nudged(near as f64 * length + share * length, steps);
        let lap = (near - 8..near + 8).rfind(|&lap| lap as f64 * length <= travel).unwrap();
        let into = (travel - lap as f64 * length).min(length);

        let looped = Progress { distance: into, travel, overshoot: 0.0, heading: 1.0, lap };
        let returning = Progress { distance: length - into, heading: -1.0, ..looped };
        prop_assert_eq!(path.wrap(Wrap::Loop, travel)?, looped);
        prop_assert_eq!(path.wrap(Wrap::PingPong, travel)?, if lap % 2 == 0 { looped } else { returning });
    }
}

#[test]
fn auto_loops_a_closed_path_and_clamps_an_open_one() {
    assert_eq!(square().wrap(Wrap::Auto, 95.0), square().wrap(Wrap::Loop, 95.0));
    for (given, kept) in [(-3.0, 0.0), (4.0, 4.0), (25.0, 10.0), (f64::INFINITY, 10.0)] {
        let overshoot = given - kept;
        let clamped = Progress { distance: kept, travel: kept, overshoot, heading: 1.0, lap: 0 };
        assert_eq!(line(10.0).wrap(Wrap::Auto, given), Ok(clamped));
    }
    assert_eq!(square().wrap(Wrap::Clamp, 95.0).unwrap().overshoot, 55.0);
}

#[test]
fn a_path_of_no_length_clamps_in_every_mode() {
    for wrap in [Wrap::Auto, Wrap::Clamp, Wrap::Loop, Wrap::PingPong] {
        let stopped = Progress { overshoot: 1e300, heading: 1.0, ..Progress::default() };
        assert_eq!(line(0.0).wrap(wrap, 1e300), Ok(stopped));
        assert_eq!(line(0.0).crossings(wrap, -1.0, 1.0, &[-1.0, 0.0, 1.0]).unwrap().len(), 0);
        assert_eq!(line(0.0).track(wrap, 3.0, DVec3::X, f64::INFINITY).unwrap().travel, 0.0);
    }
}

#[test]
fn travel_is_accepted_up_to_the_limit_and_no_further() {
    let path = line(0.1);
    let limit = MAX_LAPS * path.length();
    assert_eq!(path.wrap(Wrap::Loop, limit).unwrap().lap, 1 << 52);
    assert_eq!(path.wrap(Wrap::PingPong, -limit).unwrap().lap, -1 << 52);
    fails(path.wrap(Wrap::Loop, limit.next_up()), ErrorKind::LimitExceeded, "travel");
    fails(path.wrap(Wrap::PingPong, f64::NEG_INFINITY), ErrorKind::NotFinite, "travel");
    fails(path.wrap(Wrap::Clamp, f64::NAN), ErrorKind::NotFinite, "travel");
}

#[test]
fn overshoot_carries_a_follower_over_a_junction() {
    let (first, second) = (
        line(10.0),
        common::polyline(&common::points(&[[10.0, 0.0, 0.0], [10.0, 5.0, 0.0]]), false),
    );
    let left_over = first.wrap(Wrap::Clamp, 9.5 + 2.0).unwrap().overshoot;
    assert!(second.position(left_over).distance(dvec3(10.0, 1.5, 0.0)) < 1e-12);
    let back = second.wrap(Wrap::Clamp, left_over - 2.0).unwrap().overshoot;
    assert_eq!(first.length() + back, 9.5);
}

#[test]
fn a_negative_speed_loops_backwards_or_stops_at_the_start() {
    let curve = common::bezier(&[[0.0; 3], [0.0, 4.0, 0.0], [6.0, 6.0, 0.0], [10.0, 0.0, 0.0]]);
    let (path, speed) = (common::bake(&curve), -3.0f64);
    assert!((path.length() - 13.527_328_8).abs() < 1e-7);
    let looped = path.wrap(Wrap::Loop, 2.0 + speed * 5.0).unwrap();
    assert!((looped.distance - 0.527_328_81).abs() < 1e-8);
    assert!((looped.distance / path.length() - 0.038_982_478_9).abs() < 1e-9);
    let expected = dvec3(0.035_503_977_6, 0.525_723_086, 0.0);
    assert!(path.position(looped.distance).distance(expected) <= path.report().max_error);
    let facing = path.tangent(looped.distance) * looped.heading * speed.signum();
    assert!(facing.distance(dvec3(-0.135_854_25, -0.990_728_834, 0.0)) < 3e-4);

    let stopped = path.wrap(Wrap::Clamp, 2.0 + speed * 5.0).unwrap();
    assert_eq!(stopped.distance, 0.0);
    assert!((5.0 - stopped.overshoot / speed - 0.666_666_667).abs() < 1e-9);
}
