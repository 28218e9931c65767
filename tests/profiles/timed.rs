//! Easings and timetables.

use std::f64::consts::PI;

use arcway::Easing;
use proptest::prelude::*;

use super::common::seeded;
use super::*;

fn share(easing: Easing, u: f64) -> f64 {
    let halves = |power| {
        if u < 0.5 { (2.0 * u).powi(power) / 2.0 } else { 1.0 - (2.0 - 2.0 * u).powi(power) / 2.0 }
    };
    match easing {
        Easing::Linear => u,
        Easing::QuadraticIn => u * u,
        Easing::QuadraticOut => u * (2.0 - u),
        Easing::QuadraticInOut => halves(2),
        Easing::CubicIn => u * u * u,
        Easing::CubicOut => 1.0 - (1.0 - u).powi(3),
        Easing::CubicInOut => halves(3),
        Easing::SineIn => 1.0 - (PI * u / 2.0).cos(),
        Easing::SineOut => (PI * u / 2.0).sin(),
        Easing::SineInOut => (1.0 - (PI * u).cos()) / 2.0,
        Easing::Smoothstep => u * u * (3.0 - 2.0 * u),
    }
}

#[test]
fn easings_follow_their_formulas() {
    for easing in (0..11).map(|number| Easing::try_from(number).unwrap()) {
        for (length, duration) in [(70.0, 4.0), (1e-100, 0.3), (1e100, 7.0)] {
            let profile = Profile::eased(length, duration, easing).unwrap();
            assert_eq!((profile.duration(), profile.state(duration).distance), (duration, length));
            assert_eq!((profile.state(0.0).distance, profile.time(length)), (0.0, duration));
            for u in (0..200).map(|step| (f64::from(step) + 0.5) / 200.0) {
                let [before, here, after] = [u - 1e-4, u, u + 1e-4].map(|u| share(easing, u));
                let ProfileState { distance, speed, acceleration } = profile.state(u * duration);
                assert!((distance / length - here).abs() < 1e-8, "{easing:?} {u}");
                assert!((speed * duration / length - (after - before) / 2e-4).abs() < 1e-5);
                let second = (after - 2.0 * here + before) / 1e-8;
                assert!((acceleration * duration * duration / length - second).abs() < 2e-3);
                assert_near(profile.time(distance), u * duration, 1e-8);
            }
        }
        assert_eq!(Profile::eased(0.0, 2.0, easing).unwrap().state(1.0), ProfileState::default());
    }
}

#[test]
fn a_timetable_waits_and_gives_the_first_time_at_a_distance() {
    let profile =
        Profile::timetable(&[1.0, 3.0, 5.0, 6.0], &[4.0, 10.0, 10.0, 12.0], 0.0, 1.0).unwrap();
    assert_eq!(profile.state(0.5), ProfileState { distance: 4.0, ..Default::default() });
    assert_eq!(profile.state(4.0), ProfileState { distance: 10.0, ..Default::default() });
    assert_eq!(
        [0.0, 4.0, 7.0, 10.0, 12.0].map(|distance| profile.time(distance)),
        [0.0, 0.0, 2.0, 3.0, 6.0]
    );
    assert_eq!(profile.state(6.0).speed, 1.0);
}

#[test]
fn an_even_timetable_keeps_its_speed() {
    let profile =
        Profile::timetable(&[0.0, 1.0, 4.0, 5.0], &[0.0, 2.0, 8.0, 10.0], 2.0, 2.0).unwrap();
    (0..50).for_each(|step| assert_near(profile.state(f64::from(step) / 10.0).speed, 2.0, 1e-14));
}

#[test]
fn bad_timings_are_named() {
    use ErrorKind::*;
    let table = |times: &[f64], distances: &[f64]| Profile::timetable(times, distances, 0.0, 0.0);
    assert_fails(table(&[0.0], &[0.0]), InvalidArgument, "at least 2");
    assert_fails(table(&[0.0, 1.0], &[0.0]), InvalidArgument, "distances has 1");
    assert_fails(table(&[1.0, 1.0], &[0.0, 1.0]), InvalidArgument, "times[1] is not after");
    assert_fails(table(&[0.0, 1.0], &[2.0, 1.0]), InvalidArgument, "distances[1] is less");
    assert_fails(table(&[0.0, f64::NAN], &[0.0, 1.0]), NotFinite, "times[1]");
    assert_fails(table(&[0.0, 1e-200], &[0.0, 1.0]), LimitExceeded, "1e-200");
    assert_fails(
        Profile::timetable(&[0.0, 1.0], &[0.0, 1.0], 3.5, 0.0),
        Infeasible,
        "from distance 0 to 1",
    );
    assert_fails(Profile::eased(1.0, 0.0, Easing::Linear), InvalidArgument, "duration");
    assert_fails(Profile::eased(-1.0, 1.0, Easing::Linear), InvalidArgument, "length");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_timetable_is_kept_smoothly_and_never_backwards(
        stages in prop::collection::vec((0.05..9.0, prop_oneof![Just(0.0), 0.01..90.0]), 1..9)
    ) {
        let (mut times, mut distances) = (vec![0.0], vec![0.0]);
        for (key, (time, distance)) in stages.into_iter().enumerate() {
            times.push(times[key] + time);
            distances.push(distances[key] + distance);
        }
        let profile = Profile::timetable(&times, &distances, 0.0, 0.0).unwrap();
        for (&time, &distance) in times.iter().zip(&distances) {
            assert_eq!(profile.state(time).distance, distance);
            assert!((profile.state(time - 1e-11).speed - profile.state(time).speed).abs() < 1e-5);
        }
        let mut last = 0.0;
        for step in 0..=500 {
            let distance = profile.state(profile.duration() * f64::from(step) / 500.0).distance;
            assert!(distance >= last);
            assert_near(profile.state(profile.time(distance)).distance, distance, 1e-10);
            last = distance;
        }
    }
}
