use arcway::ErrorKind;

use super::*;

proptest! {
    #![proptest_config(common::seeded(200))]

    #[test]
    fn tracking_a_mover_on_a_loop_recovers_its_travel(
        closed: bool,
        start in -1e4..1e4,
        steps in prop::collection::vec(-9.0..9.0, 1..40),
        reach in prop::sample::select(vec![9.5, 100.0, f64::INFINITY]),
    ) {
        let path = if closed { square() } else { line(20.0) };
        let (mut mover, mut follower): (f64, f64) = (start, start);
        for step in steps {
            mover += step;
            let target = path.position(path.wrap(Wrap::Loop, mover)?.distance);
            follower = path.track(Wrap::Loop, follower, target, reach)?.travel;
            prop_assert!((follower - mover).abs() < 1e-6, "{follower} is not {mover}");
        }
    }

    #[test]
    fn an_edit_keeps_the_lap_and_the_heading(
        (old, new) in (lengths(), lengths()),
        wrap in prop::sample::select(vec![Wrap::Clamp, Wrap::Loop, Wrap::PingPong]),
        keep in prop::sample::select(vec![Keep::Place, Keep::Distance, Keep::Fraction]),
        lap in -1000..1000,
        share in prop_oneof![Just(0.0), 0.0..1.0],
    ) {
        let (old, new) = (line(old), line(new));
        let travel = (f64::from(lap) + share) * old.length();
        let (before, after) = (old.wrap(wrap, travel)?, old.map_travel(&new, wrap, travel, keep)?);
        prop_assert_eq!((after.lap, after.heading), (before.lap, before.heading));
        let distance = old.map_distance(&new, before.distance, keep);
        prop_assert!((after.distance - distance).abs() <= 1e-12 * new.length());
        prop_assert_eq!(old.map_travel(&old, wrap, travel, keep)?.travel, before.travel);
    }
}

#[test]
fn tracking_stays_on_its_branch_at_a_crossing() {
    let points = [[0.0; 3], [20.0, 10.0, 0.0], [-10.0, 10.0, 0.0], [10.0, 0.0, 0.0]];
    let path = common::bake(&common::bezier(&points));
    let track = |reach| path.track(Wrap::Auto, 5.5, dvec3(5.02, 2.98, 0.0), reach).unwrap().travel;
    assert!((track(1.0) - 5.843_196_31).abs() < 1e-4);
    assert!((track(f64::INFINITY) - 19.550_839_8).abs() < 1e-4);
}

#[test]
fn tracking_respects_each_kind_of_end() {
    let track = |path: &Path, wrap, travel, target: DVec3| {
        path.wrap(wrap, path.track(wrap, travel, target, 3.0).unwrap().travel).unwrap()
    };
    let past_the_end = track(&line(10.0), Wrap::Loop, 19.0, DVec3::X * 12.0);
    assert!(past_the_end.lap == 1 && past_the_end.distance > 9.999);

    let turned = track(&line(10.0), Wrap::PingPong, 9.0, DVec3::X * 12.0);
    assert_eq!((turned.travel, turned.heading), (10.0, -1.0));
    assert!((track(&line(10.0), Wrap::PingPong, 10.0, DVec3::X * 8.0).travel - 12.0).abs() < 1e-9);

    assert_eq!(track(&square(), Wrap::Clamp, 39.0, DVec3::X).travel, 40.0);
    assert_eq!(track(&square(), Wrap::Clamp, 1.0, DVec3::Y).travel, 0.0);
}

#[test]
fn tracking_names_a_bad_argument() {
    let track = |target, reach| square().track(Wrap::Auto, 0.0, target, reach);
    fails(track(DVec3::NAN, 1.0), ErrorKind::NotFinite, "target");
    fails(track(DVec3::X, f64::NAN), ErrorKind::NotFinite, "reach");
    fails(track(DVec3::X, -1.0), ErrorKind::InvalidArgument, "reach");
}

#[test]
fn a_follower_stays_put_when_its_path_is_extended() {
    let longer = common::polyline(
        &common::points(&[[0.0; 3], [100.0, 0.0, 0.0], [100.0, 75.0, 0.0]]),
        false,
    );
    assert_eq!(longer.length(), 175.0);
    let kept = line(100.0).map_travel(&longer, Wrap::Auto, 5.0 * 5.0, Keep::default()).unwrap();
    assert!(longer.position(kept.distance).distance(DVec3::X * 25.0) < 1e-12);
    let later = longer.wrap(Wrap::Auto, kept.travel + 5.0).unwrap();
    assert!(longer.position(later.distance).distance(DVec3::X * 30.0) < 1e-12);
}
