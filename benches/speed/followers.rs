//! Wrapping, markers, tracking and homing, each beside the plain code that a user would write.
//! The plain code checks nothing and is not exact at seams, so it is a floor more than a rival.

use std::hint::black_box;

use arcway::glam::DVec3;
use arcway::{Homing, Leg, Path, Trajectory, Wrap};

use crate::common::{self, Random};
use crate::timing::{Distances, PASS, race};

pub fn run() {
    let path = common::bake(&common::track());
    wrapping(&path);
    [4, 64, 4096].into_iter().for_each(markers);
    tracking(&path);
    homing("sine", &Trajectory::sine(3.0, 2.0, true, 4.0).unwrap());
    homing("polynomial", &Trajectory::polynomial(&[-30.0, 12.0]).unwrap());
    homing("spline", &Trajectory::random_spline(1, 8, 3.0).unwrap());
}

/// Races two queries over random travels in `0..reach`.
fn race_travels<A, B>(label: &str, reach: f64, ours: impl Fn(f64) -> A, peer: impl Fn(f64) -> B) {
    fn pass<T>(travels: &mut Distances, query: &impl Fn(f64) -> T) {
        for &travel in travels.pass() {
            black_box(query(travel));
        }
    }
    let (mut first, mut second) = (Distances::new(reach), Distances::new(reach));
    race(label, None, PASS, || pass(&mut first, &ours), || pass(&mut second, &peer));
}

fn wrapping(path: &Path) {
    let length = path.length();
    for laps in [10.0, 1e9] {
        race_travels(
            &format!("ping-pong within {laps:e} laps / fmod and floor"),
            laps * length,
            |travel| path.wrap(Wrap::PingPong, travel).map(|at| (at.distance, at.lap)).ok(),
            |travel| {
                (
                    length - (travel.rem_euclid(2.0 * length) - length).abs(),
                    (travel / length).floor() as i64,
                )
            },
        );
    }
}

fn markers(count: u32) {
    let curve = common::track();
    let places: Vec<f64> =
        (0..count).map(|index| 64.0 * f64::from(index) / f64::from(count)).collect();
    let path = common::bake(&curve.with_markers(&places).unwrap());
    let (length, markers, step) = (path.length(), path.markers(), 0.5);
    let scan = |travel: f64| {
        let (from, to) = (travel % length, (travel + step) % length);
        let is_crossed =
            |at: f64| if from <= to { from < at && at <= to } else { from < at || at <= to };
        (0..).zip(markers).filter(|&(_, &at)| is_crossed(at)).map(|(index, _)| index).sum::<u32>()
    };
    let fired = |crossings: arcway::Crossings| crossings.map(|met| met.marker).sum::<u32>();
    race_travels(
        &format!("crossings of {count} given markers / a scan"),
        10.0 * length,
        |travel| fired(path.crossings(Wrap::Loop, travel, travel + step, markers).unwrap()),
        scan,
    );
    race_travels(
        &format!("crossings of {count} stored markers / two binary searches"),
        10.0 * length,
        |travel| fired(path.stored_crossings(Wrap::Loop, travel, travel + step).unwrap()),
        |travel| {
            let passed = |travel: f64| markers.partition_point(|&at| at <= travel % length) as u32;
            let (from, to) = (passed(travel), passed(travel + step));
            if from <= to { (from..to).sum::<u32>() } else { (from..count).chain(0..to).sum() }
        },
    );
}

fn tracking(path: &Path) {
    let target = |travel: f64| path.position(travel + 0.5) + DVec3::Y;
    race_travels(
        "tracking within 5 m / a bracketing search to 0.1 mm",
        path.length(),
        |travel| path.track(Wrap::Auto, travel, target(travel), 5.0).unwrap().travel,
        |travel| {
            let (target, mut low, mut high) = (target(travel), travel - 5.0, travel + 5.0);
            let gap = |distance| path.position(distance).distance_squared(target);
            while high - low > 1e-4 {
                let (left, right) = (0.51 * low + 0.49 * high, 0.49 * low + 0.51 * high);
                (low, high) = if gap(left) < gap(right) { (low, right) } else { (left, high) };
            }
            low
        },
    );
}

/// Each pass steps every projectile once, from the same places spread along their flights.
fn homing(name: &str, trajectory: &Trajectory) {
    let mut random = Random(3);
    let mut flight = |_| {
        let leg = Leg::sideways(random.point(50.0), random.point(50.0), DVec3::Y).unwrap();
        let mut homing = trajectory.launch(&leg).unwrap();
        homing.t = random.between(0.0, 0.95);
        homing.position = trajectory.position(&leg, homing.t);
        (homing, (leg, leg.to + random.point(0.2)))
    };
    let (start, (legs, targets)): (Vec<Homing>, (Vec<Leg>, Vec<DVec3>)) =
        (0..PASS).map(&mut flight).unzip();
    let (distances, mut ours, mut theirs) = (vec![0.5; PASS], start.clone(), start.clone());

    // One Euler step in t. Its length is off by as much as the target has moved.
    let mut euler = || {
        theirs.copy_from_slice(&start);
        for ((homing, leg), &to) in theirs.iter_mut().zip(&legs).zip(&targets) {
            let leg = Leg { to, ..*leg };
            homing.t += 0.5 / trajectory.velocity(&leg, homing.t).length();
            let position = trajectory.position(&leg, homing.t);
            (homing.direction, homing.position) =
                ((position - homing.position).normalize(), position);
        }
        black_box(&theirs);
    };
    // The same job as arcway's: a step of the right length, to 0.1%, by Newton's method.
    let mut theirs = start.clone();
    let mut newton = || {
        theirs.copy_from_slice(&start);
        for (homing, &to) in theirs.iter_mut().zip(&targets) {
            // The leg that passes through the projectile, wherever the target has gone.
            let Homing { position, offset, t, .. } = *homing;
            let from = (position - offset * trajectory.offset(t) - to * t) * (1.0 / (1.0 - t));
            let leg = Leg { from, to, offset };
            homing.t += 0.5 / trajectory.velocity(&leg, t).length();
            for _ in 0..8 {
                homing.position = trajectory.position(&leg, homing.t);
                let velocity = trajectory.velocity(&leg, homing.t);
                let (reach, per_speed) =
                    (homing.position.distance(position), velocity.length_recip());
                if (reach - 0.5).abs() <= 5e-4 || homing.t >= 1.0 {
                    homing.direction = velocity * per_speed;
                    break;
                }
                homing.t += (0.5 - reach) * per_speed;
            }
        }
        black_box(&theirs);
    };
    let mut singly = || {
        ours.copy_from_slice(&start);
        for (homing, &target) in ours.iter_mut().zip(&targets) {
            trajectory.home(homing, target, 0.5).unwrap();
        }
    };
    let label = |peer: &str| format!("homing, {name} / {peer}");
    race(&label("an Euler step of uneven length"), None, PASS, &mut singly, &mut euler);
    race(&label("plain steps to the right length"), None, PASS, &mut singly, &mut newton);
    let batched = || {
        ours.copy_from_slice(&start);
        trajectory.home_batch(&mut ours, &targets, &distances).unwrap();
    };
    race(&format!("homing in a batch, {name} / the Euler step"), None, PASS, batched, &mut euler);
}
