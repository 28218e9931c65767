//! Curves and trajectories have the shapes that the manual gives them.

use arcway::glam::{DVec3, dvec3};
use arcway::{Curve, Leg, Trajectory};

use crate::awkward::{self, for_all, require};
use crate::common::{self, Random};
use crate::oracle::{Oracle, norm};

#[test]
fn positions_and_derivatives_match_the_oracle() {
    for_all(300, awkward::any, |curve, random| {
        let oracle = Oracle::new(curve);
        let exact = oracle.at(random.between(0.01, 0.99) * oracle.length);
        let (t, noise) = (exact.t, 1e-10 * oracle.length);
        if t.fract() == 0.0 {
            return Ok(());
        }
        require!(exact.gap(curve.position(t)) <= noise + 1e-15 * norm(exact.position), "at {t}");
        require!(norm(curve.derivative(t) - exact.velocity) <= noise, "velocity at {t}");
        let miss = norm(curve.second_derivative(t) - exact.acceleration);
        require!(miss <= 100.0 * noise, "acceleration at {t}");
        Ok(())
    });
}

#[test]
fn catmull_rom_is_the_barry_goldman_pyramid() {
    let mut random = Random(4);
    for alpha in [0.0, 0.5, 1.0] {
        let knots = [(); 4].map(|()| random.point(10.0));
        let mut times = [0.0; 4];
        for knot in 1..4 {
            times[knot] = times[knot - 1] + knots[knot].distance(knots[knot - 1]).powf(alpha);
        }
        let time = times[1] + 0.3 * (times[2] - times[1]);
        let mix = |a: DVec3, b, from: usize, to: usize| {
            a.lerp(b, (time - times[from]) / (times[to] - times[from]))
        };
        let [a, b, c] = [0, 1, 2].map(|knot| mix(knots[knot], knots[knot + 1], knot, knot + 1));
        let expected = mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2);
        let curve = Curve::catmull_rom(&knots, false, alpha).unwrap();
        assert!(curve.position(1.3).distance(expected) < 1e-13);

        let repeated = [knots[0], knots[1], knots[1], knots[2], knots[3]];
        let curve = Curve::catmull_rom(&repeated, false, alpha).unwrap();
        assert!(curve.position(2.3).distance(expected) < 1e-13);
    }
}

#[test]
fn a_flight_ends_exactly_and_has_no_jump_in_velocity() {
    for_all(300, awkward::flight, |curve, _| {
        let (trajectory, leg) = (curve.trajectory().unwrap(), curve.points());
        let leg = Leg { from: leg[0], to: leg[1], offset: leg[2] };
        let ends = [-1.0, 0.0, 1.0, 2.0].map(|t| trajectory.position(&leg, t));
        require!(ends == [leg.from, leg.from, leg.to, leg.to], "ends are {ends:?}");
        let near_end = trajectory.offset(1f64.next_down());
        require!(near_end.abs() < 1e-11, "k jumps from {near_end:e} at the end");
        let stretches = trajectory.parameters().len() + 1;
        for t in (1..stretches).map(|knot| knot as f64 / stretches as f64) {
            let jump = trajectory.velocity(&leg, t + 1e-14) - trajectory.velocity(&leg, t - 1e-14);
            require!(norm(jump) <= 1e-7 * norm(leg.offset) + 1e-15 * norm(leg.to), "jump at {t}");
        }
        Ok(())
    });
}

#[test]
fn a_seed_gives_the_published_split_mix_numbers() {
    let drawn = Trajectory::random_spline(0, 2, 1.0).unwrap();
    let published = [0xe220_a839_7b1d_cdaf_u64, 0x6e78_9e6a_a1b9_65f4];
    let expected = published.map(|bits| (bits >> 11) as f64 / (1u64 << 52) as f64 - 1.0);
    assert_eq!(drawn.parameters(), expected);
    assert!((drawn.offset(1.0 / 3.0) - expected[0]).abs() < 1e-15);
    assert_ne!(drawn, Trajectory::random_spline(1, 2, 1.0).unwrap());
}

#[test]
fn a_sideways_leg_always_has_a_unit_perpendicular() {
    let up = dvec3(1.0, 2.0, 3.0);
    for to in [DVec3::X, up * 0.1, -up, DVec3::ZERO, up + DVec3::X * 1e-10, DVec3::Y * 1e-200] {
        let offset = Leg::sideways(DVec3::ZERO, to, up).unwrap().offset;
        assert!((offset.length() - 1.0).abs() < 1e-15 && offset.dot(to).abs() < 1e-4, "{to}");
    }
    assert_eq!(Leg::sideways(DVec3::ZERO, DVec3::X, DVec3::Z).unwrap().offset, DVec3::Y);
}

#[test]
fn entries_ascend_and_every_knot_is_hit_exactly() {
    for_all(300, awkward::any, |curve, _| {
        let path = common::bake(curve);
        let entries: Vec<_> = path.entries().collect();
        let ascends = entries.is_sorted_by(|a, b| a.0 <= b.0 && a.1 <= b.1);
        require!(ascends && entries.len() == path.report().cells + 1, "entries are out of order");
        let last = curve.segment_count() as f64;
        require!(entries[0] == (0.0, 0.0), "the first is {:?}", entries[0]);
        require!(entries.last() == Some(&(last, path.length())), "the last is wrong");
        require!(path.position(path.length()) == curve.position(last), "the end is missed");
        for pair in entries.windows(2).filter(|pair| pair[0].1 < pair[1].1) {
            let (t, distance) = pair[0];
            let hit = t.fract() > 0.0 || path.position(distance) == curve.position(t);
            require!(hit, "the knot at {t} is missed");
        }
        Ok(())
    });
}
