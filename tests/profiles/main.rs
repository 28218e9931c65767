//! Speed profiles, against closed forms and a dense solution.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/mod.rs"]
mod common;
mod ends;
mod fastest;
mod limits;
mod replanning;
mod timed;

use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, ErrorKind, Path, Profile, ProfileState, Result, RunEnds, SpeedLimits};

fn straight(length: f64) -> Curve {
    Curve::polyline(&[DVec3::ZERO, dvec3(length, 0.0, 0.0)], false).unwrap()
}

fn circle(radius: f64) -> Path {
    common::bake(&Curve::circle(DVec3::ZERO, DVec3::X * radius, DVec3::Y).unwrap())
}

fn car(ends: RunEnds) -> SpeedLimits {
    let limits = SpeedLimits::new(80.0, 8.0);
    SpeedLimits { braking: 14.0, sideways_acceleration: Some(15.0), ends, ..limits }
}

/// The same limits from another start speed.
fn from(start: f64, limits: &SpeedLimits) -> SpeedLimits {
    let ends = match limits.ends {
        RunEnds::Speeds { end, .. } => RunEnds::Speeds { start, end },
        _ => RunEnds::FreeEnd { start },
    };
    SpeedLimits { ends, ..*limits }
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not {expected}");
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn batches_match_single_queries_and_allocate_nothing() {
    let lap = Profile::fastest(&circle(50.0), &car(RunEnds::FlyingLap)).unwrap();
    let run =
        Profile::fastest(&common::bake(&common::track()), &car(RunEnds::FreeEnd { start: 0.0 }));
    let table = Profile::timetable(&[0.0, 9.0, 70.0], &[0.0, 50.0, 90.0], 0.0, 0.0);
    let inputs: Vec<_> = (-20..200).map(|step| f64::from(step) * 0.7).collect();
    for profile in [lap, run.unwrap(), table.unwrap()] {
        let (mut states, mut distances, mut times) =
            ([ProfileState::default(); 220], [0.0; 220], [0.0; 220]);
        let ((), usage) = allocations::measure(|| {
            profile.states(&inputs, &mut states).unwrap();
            profile.distances(&inputs, &mut distances).unwrap();
            profile.times(&inputs, &mut times).unwrap();
            for (index, &input) in inputs.iter().enumerate() {
                assert_eq!(states[index], profile.state(input));
                assert_eq!(distances[index], states[index].distance);
                assert_eq!(times[index], profile.time(input));
            }
        });
        assert_eq!(usage.allocations, 0);

        let error = profile.distances(&[1.0, f64::NAN, 2.0], &mut distances[..3]).unwrap_err();
        assert!(error.to_string().contains("times[1]"));
        assert_eq!(distances[1..3], [0.0, profile.state(2.0).distance]);
        for odd in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, -0.0] {
            let ProfileState { distance, speed, acceleration } = profile.state(odd);
            assert!(![distance, speed, acceleration, profile.time(odd)].iter().any(|x| x.is_nan()));
        }
    }
}
