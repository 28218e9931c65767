use arcway::{Crossing, ErrorKind};

use super::*;

fn crossed(path: &Path, wrap: Wrap, stops: &[f64], markers: &[f64]) -> Vec<Crossing> {
    let step = |pair: &[f64]| path.crossings(wrap, pair[0], pair[1], markers).unwrap();
    stops.windows(2).flat_map(step).collect()
}

/// As "A2 B2.5", from travel 0 to `end` in equal steps.
fn events(path: &Path, wrap: Wrap, end: f64, steps: u32, markers: &[f64]) -> String {
    let stops: Vec<f64> =
        (0..=steps).map(|step| end * f64::from(step) / f64::from(steps)).collect();
    let name =
        |event: &Crossing| format!("{}{}", char::from(b'A' + event.marker as u8), event.travel);
    crossed(path, wrap, &stops, markers).iter().map(name).collect::<Vec<_>>().join(" ")
}

/// Every pass of every marker in `laps`, forwards, written out from the stated rules.
fn passes(length: f64, wrap: Wrap, laps: std::ops::Range<i64>, markers: &[f64]) -> Vec<Crossing> {
    let returning = |lap: i64| wrap == Wrap::PingPong && lap % 2 != 0;
    let mut passes = Vec::new();
    for lap in if wrap == Wrap::Clamp { 0..1 } else { laps.clone() } {
        let mut order: Vec<usize> = (0..markers.len()).collect();
        if returning(lap) {
            order.reverse();
        }
        for marker in order {
            let distance = markers[marker].clamp(0.0, length);
            let x = if returning(lap) { length - distance } else { distance };
            if wrap == Wrap::PingPong && x == 0.0 {
                continue;
            }
            let end = (lap + 1) as f64 * length;
            let travel = if x == length { end } else { (lap as f64 * length + x).min(end) };
            let below = (lap - 2..lap + 2).rfind(|&lap| (lap as f64 * length) < travel).unwrap();
            let direction = if returning(below) { -1 } else { 1 };
            passes.push(Crossing { travel, marker: marker as u32, direction });
        }
    }
    passes
}

fn undone(crossings: &[Crossing]) -> Vec<Crossing> {
    let undo = |crossing: &Crossing| Crossing { direction: -crossing.direction, ..*crossing };
    crossings.iter().rev().map(undo).collect()
}

/// Shares of a length: at, beside and beyond both ends, and often equal.
fn shares() -> impl Strategy<Value = f64> {
    let chosen = vec![-0.5, 0.0, 1e-20, 1e-16, 0.3, 0.5, 1f64.next_down(), 1.0, 1.5];
    prop_oneof![2 => prop::sample::select(chosen), 1 => 0.0..1.0]
}

proptest! {
    #![proptest_config(common::seeded(4000))]

    #[test]
    fn each_marker_fires_once_a_pass_however_the_motion_is_cut(
        length in lengths(),
        wrap in prop::sample::select(vec![Wrap::Clamp, Wrap::Loop, Wrap::PingPong]),
        lap in laps(),
        marker_shares in prop::collection::vec(shares(), 0..7),
        stops in prop::collection::vec((-3..3i64, shares(), -1..=1, any::<prop::sample::Index>(), any::<bool>()), 2..9),
    ) {
        let path = line(length);
        let (length, lap) = (path.length(), if wrap == Wrap::Clamp { 0 } else { lap });
        let mut markers: Vec<f64> = marker_shares.iter().map(|share| share * length).collect();
        markers.sort_by(f64::total_cmp);
        let all = passes(length, wrap, lap - 12..lap + 12, &markers);
        let on_markers = passes(length, wrap, lap - 3..lap + 3, &markers);
        let mut stops: Vec<f64> = stops.iter().map(|&(laps_on, share, steps, index, lands)| {
            let anywhere = (lap + laps_on) as f64 * length + share * length;
            nudged(if lands && !markers.is_empty() { index.get(&on_markers).travel } else { anywhere }, steps)
        }).collect();

        let is_past = |travel: f64, pass: &Crossing| match wrap {
            Wrap::Clamp if pass.travel == 0.0 => travel > 0.0,
            _ => travel >= pass.travel,
        };
        for pair in stops.windows(2) {
            let mut expected = all.clone();
            expected.retain(|pass| is_past(pair[0], pass) != is_past(pair[1], pass));
            let expected = if pair[1] < pair[0] { undone(&expected) } else { expected };
            prop_assert_eq!(path.crossings(wrap, pair[0], pair[1], &markers)?.len(), expected.len());
            prop_assert_eq!(crossed(&path, wrap, pair, &markers), expected);
        }

        stops.sort_by(f64::total_cmp);
        let whole = crossed(&path, wrap, &[stops[0], stops[stops.len() - 1]], &markers);
        prop_assert_eq!(&crossed(&path, wrap, &stops, &markers), &whole);
        stops.reverse();
        prop_assert_eq!(crossed(&path, wrap, &stops, &markers), undone(&whole));
    }
}

#[test]
fn a_long_step_skips_no_marker() {
    let (line, square) = (line(10.0), square());
    for steps in [1, 100] {
        assert_eq!(
            events(&line, Wrap::Clamp, 25.0, steps, &[2.0, 2.5, 7.0, 10.0]),
            "A2 B2.5 C7 D10"
        );
        assert_eq!(events(&square, Wrap::Loop, 95.0, steps, &[5.0, 25.0]), "A5 B25 A45 B65 A85");
    }
    assert_eq!(line.wrap(Wrap::Clamp, 25.0).unwrap().distance, 10.0);
    let end = square.wrap(Wrap::Loop, 95.0).unwrap();
    assert_eq!((end.lap, end.distance), (2, 15.0));
    assert!(square.position(end.distance).distance(dvec3(10.0, 5.0, 0.0)) < 1e-12);
}

#[test]
fn landing_on_a_marker_or_turning_at_one_does_not_double_it() {
    for steps in [1, 36] {
        let events = events(&line(10.0), Wrap::PingPong, 36.0, steps, &[3.0, 7.0, 10.0]);
        assert_eq!(events, "A3 B7 C10 B13 A17 A23 B27 C30 B33");
    }
    let end = line(10.0).wrap(Wrap::PingPong, 36.0).unwrap();
    assert_eq!((end.distance, end.heading), (4.0, -1.0));
}

#[test]
fn on_a_loop_a_marker_at_the_length_fires_just_before_one_at_zero() {
    assert_eq!(events(&square(), Wrap::Loop, 80.0, 2, &[0.0, 40.0]), "B40 A40 B80 A80");
}

#[test]
fn a_clamped_follower_fires_on_setting_off_and_coming_home_but_not_while_held() {
    let stops = [-2.0, 0.0, 0.0, 1.0, 10.0, 12.0, f64::INFINITY, 10.0, 0.0, -1.0];
    let events = crossed(&line(10.0), Wrap::Clamp, &stops, &[0.0, f64::INFINITY]);
    let events: Vec<_> = events.iter().map(|event| (event.travel, event.direction)).collect();
    assert_eq!(events, [(0.0, 1), (10.0, 1), (10.0, -1), (0.0, -1)]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn laps_are_counted_and_the_total_saturates() {
    let (path, far) = (line(1.0), arcway::MAX_LAPS / 2.0);
    let total = |wrap, markers| path.crossings(wrap, far, -far, markers).unwrap().len();
    assert_eq!(total(Wrap::Loop, &[0.0, 0.5, 1.0]), 3 << 52);
    assert_eq!(total(Wrap::PingPong, &[0.0, 0.5, 1.0]), 2 << 52);
    assert_eq!(total(Wrap::PingPong, &[]), 0);
    assert_eq!(total(Wrap::Loop, &[0.5; 5000]), usize::MAX);
}

#[test]
fn stored_markers_stay_put_through_an_edit() {
    let corners =
        |start: f64| common::points(&[[start, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 8.0, 0.0]]);
    let curve = Curve::polyline(&corners(0.0), false).unwrap().with_markers(&[1.0, 1.5]).unwrap();
    let edited = curve.with_points(&corners(-5.0)).unwrap();
    for (curve, expected) in [(curve, [10.0, 14.0]), (edited, [15.0, 19.0])] {
        let path = common::bake(&curve);
        let crossings: Vec<_> = path.stored_crossings(Wrap::Auto, 0.0, 99.0).unwrap().collect();
        assert_eq!(crossings.len(), 2);
        assert!(crossings.iter().zip(expected).all(|(got, at)| (got.travel - at).abs() < 1e-12));
    }
}

#[test]
fn bad_markers_and_travels_are_named() {
    let path = line(10.0);
    let step = |from, to, markers| path.crossings(Wrap::Loop, from, to, markers);
    fails(step(0.0, 1.0, &[1.0, 3.0, 2.0]), ErrorKind::InvalidArgument, "markers[2] is 2");
    fails(step(0.0, 1.0, &[f64::NAN]), ErrorKind::NotFinite, "markers[0]");
    fails(step(0.0, 1.0, &[1.0, f64::NAN]), ErrorKind::NotFinite, "markers[1]");
    fails(step(f64::NAN, 1.0, &[]), ErrorKind::NotFinite, "from");
    fails(step(0.0, 1e30, &[]), ErrorKind::LimitExceeded, "to");
}
