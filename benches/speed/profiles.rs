//! Speed profiles and channels, measured in the path's own positions and bakes.

use std::hint::black_box;

use arcway::glam::DVec3;
use arcway::{
    Channel, Curve, Easing, Interpolation, Path, Profile, ProfileState, RunEnds, SpeedLimits,
};

use crate::common::{bake, circuit, road, test_cubic, track};
use crate::timing::{Distances, PASS, race};

fn car() -> SpeedLimits {
    SpeedLimits { braking: 14.0, sideways_acceleration: Some(15.0), ..SpeedLimits::new(80.0, 8.0) }
}

pub fn run() {
    let monza =
        circuit("Monza").map(|points| ("Monza", Curve::spline(&points, true, 0.5).unwrap()));
    for (name, curve) in
        [("cubic", test_cubic()), ("track", track()), ("road", road())].into_iter().chain(monza)
    {
        let path = bake(&curve);
        let mut limits = car();
        if path.is_closed() {
            limits.ends = RunEnds::FlyingLap;
        }
        let build = || Profile::fastest(black_box(&path), &limits).unwrap();
        race(&format!("{name}: build the fastest run"), Some(1.0 / 3.0), 1, build, || bake(&curve));
        queries(name, &path, &build());
        // With this much power, grip sets the speed nearly everywhere: the most work there can be.
        let limits = SpeedLimits { acceleration: 1e3, braking: 1e3, ..limits };
        let build = || Profile::fastest(black_box(&path), &limits).unwrap();
        race(&format!("{name}: build, bound by grip alone"), Some(1.0 / 3.0), 1, build, || {
            bake(&curve)
        });
    }

    let widths: Vec<_> = (0..65).map(|knot| f64::from(knot % 7)).collect();
    let path =
        bake(&track().with_channel(Channel::at_knots(&widths, Interpolation::Smooth)).unwrap());
    for easing in [Easing::SineInOut, Easing::CubicOut, Easing::Smoothstep] {
        queries(
            &format!("{easing:?}"),
            &path,
            &Profile::eased(path.length(), 60.0, easing).unwrap(),
        );
    }
    let speeds: Vec<_> = (0..65).map(|knot| f64::from(5 + knot * 17 % 36)).collect();
    let posted = track().with_channel(Channel::at_knots(&speeds, Interpolation::Smooth)).unwrap();
    let (zoned, limits) = (bake(&posted), SpeedLimits { speed_channel: Some(0), ..car() });
    let build = || Profile::fastest(black_box(&zoned), &limits).unwrap();
    race("track: build, with a smooth speed channel", Some(1.0 / 3.0), 1, build, || bake(&posted));
    let times: Vec<_> = (0..65).map(|knot| f64::from(2 * knot + knot % 2)).collect();
    let distances: Vec<_> = (0..65).map(|knot| path.distance(f64::from(knot))).collect();
    queries("timetable", &path, &Profile::timetable(&times, &distances, 0.0, 0.0).unwrap());
    against_position("track: a smooth channel", None, &path, path.length(), |distance| {
        path.channel(0, distance)
    });
}

fn queries(name: &str, path: &Path, profile: &Profile) {
    let row = |what: &str| format!("{name}: {what}");
    let (duration, target) = (profile.duration(), Some(0.5));
    against_position(&row("state at a time"), target, path, duration, |time| profile.state(time));
    against_position(&row("time at a distance"), target, path, path.length(), |distance| {
        profile.time(distance)
    });
    if path.is_closed() {
        against_position(&row("state on a later lap"), target, path, 100.0 * duration, |time| {
            profile.state(time)
        });
    }
    let (mut times, mut distances) = (Distances::new(duration), Distances::new(path.length()));
    let (mut states, mut points) = (vec![ProfileState::default(); PASS], vec![DVec3::ZERO; PASS]);
    race(
        &row("states in a batch"),
        target,
        PASS,
        || profile.states(times.pass(), black_box(&mut states)),
        || path.positions(distances.pass(), DVec3::ZERO, black_box(&mut points)),
    );
}

/// Races `query`, on inputs from 0 to `range`, against the path's position.
fn against_position<T>(
    label: &str,
    target: Option<f64>,
    path: &Path,
    range: f64,
    query: impl Fn(f64) -> T,
) {
    let (mut inputs, mut distances) = (Distances::new(range), Distances::new(path.length()));
    race(
        label,
        target,
        PASS,
        || inputs.pass().iter().for_each(|&input| _ = black_box(query(input))),
        || distances.pass().iter().for_each(|&distance| _ = black_box(path.position(distance))),
    );
}
