//! Lanes and routes whose right answers are known, kept as their points.

use std::f64::consts::{PI, TAU};

use arcway::glam::{Affine3A, DAffine3, DVec3, Vec3, dvec3};
use arcway::{BakeOptions, Curve, ErrorKind, Offset, Path, Profile, SpeedLimits, Trajectory};

use crate::common::{self, bake, bezier, points, polyline};
use crate::roads::{assert_forwards, car};
use crate::{along, ring, tight};

fn speed_beside(path: &Path, distance: f64) -> f64 {
    let run = Profile::fastest(path, &car()).unwrap();
    run.state(run.time(path.from_parent(0, distance).unwrap())).speed
}

/// Whether a run with no limit in bends takes as long as on a straight line.
fn never_stops(path: &Path) -> bool {
    let duration =
        |path: &Path| Profile::fastest(path, &SpeedLimits::new(30.0, 5.0)).unwrap().duration();
    duration(path) < duration(&common::line(path.length())) + 1e-6
}

#[track_caller]
fn assert_same(path: &Path, expected: &Path, slack: f64) {
    let bound = path.report().max_error + expected.report().max_error + slack;
    assert!(
        (path.length() - expected.length()).abs() <= bound,
        "{} is not {}",
        path.length(),
        expected.length()
    );
    for distance in along(expected, 200) {
        let miss = path.position(distance).distance(expected.position(distance));
        assert!(miss <= bound, "{miss:e} is over {bound:e} at {distance}");
    }
}

fn flat(corners: &[[f64; 2]], closed: bool) -> Path {
    polyline(&corners.iter().map(|&[x, y]| dvec3(x, y, 0.0)).collect::<Vec<_>>(), closed)
}

#[test]
fn the_inside_of_a_corner_is_a_mitre() {
    let lane =
        flat(&[[0., 0.], [20., 0.], [20., 20.]], false).offset(&Offset::lane_2d(1.5)).unwrap();
    assert_same(&lane, &flat(&[[0., 1.5], [18.5, 1.5], [18.5, 20.]], false), 0.0);
    // What is trimmed away maps to the corner.
    assert!(
        [18.6, 20.0, 21.4]
            .iter()
            .all(|&cut| (lane.from_parent(0, cut).unwrap() - 18.5).abs() < 1e-12)
    );
    assert!(!never_stops(&lane));
}

#[test]
fn a_closed_lane_is_trimmed_at_its_seam_too() {
    let lane = common::square().offset(&Offset::lane_2d(2.0)).unwrap();
    assert_same(&lane, &flat(&[[2., 2.], [8., 2.], [8., 8.], [2., 8.]], true), 0.0);
    assert!(lane.is_closed() && (lane.to_parent(3.0).unwrap().distance - 5.0).abs() < 1e-12);
}

#[test]
fn a_side_that_is_too_short_vanishes() {
    let bevelled = flat(&[[0., 0.], [19.5, 0.], [20., 0.5], [20., 20.]], false);
    let expected = flat(&[[0., 1.5], [18.5, 1.5], [18.5, 20.]], false);
    assert_same(&bevelled.offset(&Offset::lane_2d(1.5)).unwrap(), &expected, 0.0);
}

#[test]
fn on_a_slope_the_two_heights_are_blended() {
    let centre = polyline(&points(&[[0., 0., 0.], [20., 2., 0.], [20., 4., 20.]]), false);
    let lane = centre.offset(&Offset::lane(1.5)).unwrap();
    for corner in points(&[[0., 0., 1.5], [18.5, 2., 1.5], [18.5, 4., 20.], [5., 0.5, 1.5]]) {
        assert!(lane.closest(corner).unwrap().gap < 1e-5, "{corner}");
    }
    assert_forwards(&lane, &centre);
}

#[test]
fn a_raised_lane_is_trimmed_in_a_valley() {
    let valley = flat(&[[-10., 10.], [0., 0.], [10., 10.]], false);
    let lane = valley.offset(&Offset { up: 2f64.sqrt(), ..Offset::default() }).unwrap();
    assert_same(&lane, &flat(&[[-9., 11.], [0., 2.], [9., 11.]], false), 0.0);
}

#[test]
fn a_figure_of_eight_still_crosses() {
    let eight = flat(&[[-20., -20.], [20., 20.], [20., -20.], [-20., 20.]], true);
    // Each side has two outer corners and two inner ones, each of three eighths of a turn.
    let expected = eight.length() + 2.0 * (0.75 * PI - 2.0 * (0.375 * PI).tan());
    for sideways in [-1.0, 1.0] {
        assert!(
            (eight.offset(&Offset::lane_2d(sideways)).unwrap().length() - expected).abs() < 1e-9
        );
    }
}

#[test]
fn a_loop_that_never_crosses_is_gone_round() {
    // Three quarters of a circle of radius 1, between two lines.
    let circle = bake(&Curve::arc(dvec3(0., 1., 0.), DVec3::ZERO, DVec3::Z, 1.5 * PI).unwrap());
    let [before, after] =
        [flat(&[[-20., 0.], [0., 0.]], false), flat(&[[-1., 1.], [-1., -20.]], false)];
    let centre = Path::join(&[&before, &circle, &after], false).unwrap();
    let lane = centre.offset(&Offset::lane_2d(2.0)).unwrap();
    assert!((lane.length() - (41.0 + 0.5 * PI)).abs() < 1e-3 && never_stops(&lane));
}

#[test]
fn an_open_end_loses_what_runs_backwards() {
    let turn =
        bake(&Curve::arc(dvec3(0., 1., 0.), dvec3(-1., 1., 0.), DVec3::Z, 0.5 * PI).unwrap());
    let centre = Path::join(&[&turn, &common::line(10.0)], false).unwrap();
    let expected = flat(&[[0., 3.], [10., 3.]], false);
    assert_same(&centre.offset(&Offset::lane_2d(3.0)).unwrap(), &expected, 0.0);
    let backwards = centre.reversed().unwrap().offset(&Offset::lane_2d(-3.0)).unwrap();
    assert_same(&backwards, &expected.reversed().unwrap(), 0.0);

    // The first side is swallowed, and the lane starts where it is clear of the path's start.
    let stub = flat(&[[0., 0.], [1., 0.], [1., 20.]], false).offset(&Offset::lane_2d(1.5)).unwrap();
    assert_same(&stub, &flat(&[[-0.5, 2f64.sqrt()], [-0.5, 20.]], false), 0.0);
}

#[test]
fn a_lane_with_nothing_left_says_so() {
    let corner = flat(&[[0., 0.], [1., 0.], [1., 1.]], false);
    for (path, offset) in [
        (bake(&ring(10.0)), Offset::lane(-10.0)),
        (bake(&ring(10.0)), Offset::lane(-25.0)),
        (common::square(), Offset::lane_2d(5.01)),
        (common::square(), Offset::lane_2d(500.0)),
        (corner, Offset::lane_2d(1.5)),
    ] {
        let error = path.offset(&offset).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidArgument
                && error.to_string().contains("nothing is left")
        );
    }
}

#[test]
fn a_weave_that_swings_past_the_centre_is_not_trimmed() {
    let weave = Trajectory::sine(3.0, 1.0, false, 0.0).unwrap();
    let offset = Offset { weave: Some(weave), weave_sideways: 15.0, ..Offset::default() };
    let lane = tight(&ring(10.0), 1e-6).offset(&offset).unwrap();
    crate::lanes::assert_promise(&lane, 8, |t| {
        let angle = t / 8.0 * TAU;
        dvec3(angle.cos(), 0.0, -angle.sin()) * (10.0 + 15.0 * (3.0 * angle).sin())
    });
}

#[test]
fn a_small_kink_is_mitred_on_both_sides() {
    let angle = 0.009f64;
    let end = [100.0 * (1.0 + angle.cos()), 100.0 * angle.sin()];
    for side in [-3.0, 3.0] {
        let lane =
            flat(&[[0., 0.], [100., 0.], end], false).offset(&Offset::lane_2d(side)).unwrap();
        let mitre = [100.0 - side * (0.5 * angle).tan(), side];
        let last = [end[0] - side * angle.sin(), end[1] + side * angle.cos()];
        assert_same(&lane, &flat(&[[0., side], mitre, last], false), 1e-12);
        assert_eq!(speed_beside(&lane, 100.0), 30.0);
    }
}

#[test]
fn a_handle_that_is_a_millimetre_out_does_not_slow_the_car() {
    let road = bezier(&[
        [0., 0., 0.],
        [30., 0., 0.],
        [95., 0., 0.],
        [100., 0., 0.],
        [105., 0., 0.001],
        [170., 0., 0.],
        [200., 0., 0.],
    ]);
    for sideways in [-1.75, 1.75] {
        assert_eq!(
            speed_beside(&bake(&road).offset(&Offset::lane(sideways)).unwrap(), 100.0),
            30.0
        );
    }
}

#[test]
fn a_change_of_bank_does_not_slow_the_car() {
    let road =
        Curve::spline(&points(&[[0., 0., 0.], [50., 0., 0.], [100., 0., 0.]]), false, 0.5).unwrap();
    for blend in [arcway::Blend::Smooth, arcway::Blend::Even, arcway::Blend::Parameter] {
        let options = BakeOptions { blend, ..BakeOptions::default() };
        let centre = Path::bake(&road.with_rolls(&[0.0, 0.1, 0.0]).unwrap(), &options).unwrap();
        let speed = speed_beside(&centre.offset(&Offset::lane(3.5)).unwrap(), 50.0);
        assert!((speed - 500f64.sqrt()).abs() < 0.01, "{speed}");
    }
}

#[test]
fn a_kink_that_offsetting_made_is_no_corner_however_the_lane_is_used() {
    let corners = points(&[[0., 0., 0.], [100., 10., 0.], [150., 15., 50.]]);
    let centre = bake(&Curve::rounded_polyline(&corners, false, 15.0).unwrap());
    let bend = centre.distance(1.0);
    for sideways in [-1.75, 1.75] {
        let lane = centre.offset(&Offset::lane(sideways)).unwrap();
        let kink = lane.from_parent(0, bend).unwrap();
        assert!(lane.tangent(kink - 1e-6).angle_between(lane.tangent(kink + 1e-6)) > 0.01);
        let expected = (9.0 * (15.0 - sideways)).sqrt();
        assert!((speed_beside(&lane, bend) / expected - 1.0).abs() < 0.02);

        let cut =
            |path: &Path, at: f64| [path.slice(0.0, at).unwrap(), path.slice(at, 1e9).unwrap()];
        let stored = |path: Path| Path::load(&path.save()).unwrap();
        let joined = |parts: [Path; 2]| Path::join(&parts.map(stored).each_ref(), false).unwrap();
        let lanes_of_parts =
            cut(&centre, bend).map(|part| part.offset(&Offset::lane(sideways)).unwrap());
        for (use_, path) in [
            ("loaded", stored(lane.clone())),
            ("sliced", lane.slice(50.0, 120.0).unwrap()),
            ("reversed", lane.reversed().unwrap()),
            ("moved", lane.transformed(&DAffine3::from_scale(dvec3(2.0, 3.0, 2.0))).unwrap()),
            ("cut before it and joined", joined(cut(&lane, 40.0))),
            ("cut on it and joined", joined(cut(&lane, kink))),
            ("joined from lanes", joined(lanes_of_parts)),
            ("offset again", lane.offset(&Offset { up: 1.0, ..Offset::lane(0.5) }).unwrap()),
        ] {
            assert!(never_stops(&path), "{use_}");
        }
    }
}

#[test]
fn a_real_corner_is_still_one_on_a_lane() {
    let crest = polyline(&points(&[[0., 0., 0.], [50., 10., 0.], [100., 0., 0.]]), false);
    assert_eq!(speed_beside(&crest.offset(&Offset::lane(2.0)).unwrap(), crest.distance(1.0)), 0.0);
    // A small kink is one too, to a run that asks for that.
    let kinked =
        flat(&[[0., 0.], [100., 0.], [200., 0.5]], false).offset(&Offset::lane_2d(-2.0)).unwrap();
    let duration = |corner_angle| {
        Profile::fastest(&kinked, &SpeedLimits { corner_angle, ..car() }).unwrap().duration()
    };
    assert!(duration(0.001) > duration(0.01) + 1.0);
}

#[test]
fn a_handle_that_is_all_but_zero_gives_the_lane_of_a_zero_one() {
    let lane = |handle: [f64; 3], sideways: f64| {
        bake(&bezier(&[[0., 0., 0.], handle, [17., 0., -1.], [21., 0., 7.]]))
            .offset(&Offset::lane(sideways))
            .unwrap()
    };
    for handle in [[-1e-6, 0., 0.], [0., 0., 1e-6], [0., 1e-5, 0.], [1e-12, 0., -1e-12]] {
        for sideways in [-2.0, 2.0] {
            assert_same(&lane(handle, sideways), &lane([0.0; 3], sideways), 0.0);
        }
    }
}

#[test]
fn a_point_that_is_all_but_repeated_is_no_corner() {
    let far = dvec3(3000.0, 0.0, 3000.0);
    for speck in [[0., 0., 2e-4], [-2e-4, 0., 1e-4], [0., 2e-4, 0.], [0.004, 0., 2e-4]] {
        for last in [dvec3(60., 0., 0.), dvec3(30., 0., 30.)] {
            let middle = dvec3(30., 0., 0.);
            let with = |points: &[DVec3], sideways: f64| {
                polyline(&points.iter().map(|point| far + point).collect::<Vec<_>>(), false)
                    .offset(&Offset::lane(sideways))
                    .unwrap()
            };
            for sideways in [-2.0, 2.0] {
                let lane =
                    with(&[DVec3::ZERO, middle, middle + DVec3::from(speck), last], sideways);
                let clean = with(&[DVec3::ZERO, middle, last], sideways);
                assert_same(&lane, &clean, 3.0 * DVec3::from(speck).length());
                assert_eq!(never_stops(&lane), never_stops(&clean), "{speck:?} {last} {sideways}");
            }
        }
    }
}

#[test]
fn doubles_far_from_the_origin_keep_their_detail() {
    let step = [[0., 0.], [10., 0.], [10., 0.002], [20., 0.002]];
    let far =
        flat(&step.map(|[x, y]| [x + 1e7, y + 1e7]), false).offset(&Offset::lane_2d(1.0)).unwrap();
    let near = flat(&step, false).offset(&Offset::lane_2d(1.0)).unwrap();
    assert!((far.length() - near.length()).abs() < 1e-6 && near.length() > 20.00004);
}

#[test]
fn a_line_that_doubles_back_in_floats_has_a_half_circle_at_its_tip() {
    let controls = points(&[[-0.6, 0., 0.], [3., 0., 1.6], [12.9, 0., 6.], [8.4, 0., 4.]]);
    let floats: Vec<_> = controls.iter().map(|point| point.as_vec3().as_dvec3()).collect();
    let curve = Curve::bezier(&floats, false).unwrap();
    let (start, end) = (floats[0], floats[3]);
    let ahead = (end - start).normalize();
    let tip =
        start + ahead * (0.5 * (crate::oracle::Oracle::new(&curve).length + start.distance(end)));
    for sideways in [-2.0, 2.0] {
        let arm = ahead.cross(DVec3::Y) * sideways;
        let turn = bake(&Curve::arc(tip, tip + arm, DVec3::Y * sideways, PI).unwrap());
        let [out, back] =
            [[start + arm, tip + arm], [tip - arm, end - arm]].map(|ends| polyline(&ends, false));
        let lane = bake(&curve).offset(&Offset::lane(sideways)).unwrap();
        assert_same(&lane, &Path::join(&[&out, &turn, &back], false).unwrap(), 0.0);
    }
}

#[test]
fn a_lane_of_a_lane_of_a_hairpin_meets_its_tolerance() {
    let centre = tight(&bezier(&[[1., 0., 0.], [10., 2., 8.], [0., 0., 1.], [6., 2., 10.]]), 1e-5);
    for sideways in [-1.0, 1.0] {
        let second =
            centre.offset(&Offset::lane(2.0)).unwrap().offset(&Offset::lane(sideways)).unwrap();
        assert!(second.report().max_error <= 1e-5 && second.length() > 1.0);
    }
}

#[test]
fn pieces_placed_by_float_transforms_are_welded() {
    for heading in (0..100u8).map(|step| f32::from(step) * 0.0631) {
        let first = Affine3A::from_translation(Vec3::new(2000.0, 0.0, 2000.0))
            * Affine3A::from_rotation_y(heading);
        let second = first * Affine3A::from_translation(Vec3::X * 30.0);
        let piece = |place: Affine3A| {
            let exact = DAffine3::from_cols_array(&place.to_cols_array().map(f64::from));
            common::line(30.0).transformed(&exact).unwrap()
        };
        let route = Path::join(&[&piece(first), &piece(second)], false).unwrap();
        for path in [route.offset(&Offset::lane(0.75)).unwrap(), route] {
            assert!((path.length() - 60.0).abs() < 5e-4 && never_stops(&path), "{heading}");
            let top = Profile::fastest(&path, &car()).unwrap();
            assert!((top.state(top.time(30.0)).speed - 300f64.sqrt()).abs() < 1e-3);
        }
    }
}

/// Each side moves by its share of the gap, times smoothstep of the distance.
#[test]
fn a_wider_gap_is_welded_on_request() {
    let arc = tight(
        &Curve::arc(dvec3(0., 20., 0.), dvec3(-20., 20., 0.), DVec3::Z, 0.5 * PI).unwrap(),
        1e-7,
    );
    let (gap, quarter) = (dvec3(-0.1, 0.3, 0.2), 10.0 * PI);
    let line = polyline(&[gap, gap + DVec3::X * 40.0], false);
    assert_eq!(Path::join_within(&[&arc, &line], false, 0.3).unwrap().curve().segment_count(), 3);
    let route = Path::join_within(&[&arc, &line], false, 0.4).unwrap();
    assert!(route.report().max_error <= 1e-7 && never_stops(&route));
    let ease = |share: f64| gap * (share * share * (3.0 - 2.0 * share) / (quarter + 40.0));
    crate::lanes::assert_promise(&route, 2, |t| match t <= 1.0 {
        true => arc.curve().position(t) + ease(t) * quarter,
        false => line.curve().position(t - 1.0) - ease(2.0 - t) * 40.0,
    });
    let error = Path::join_within(&[&arc], false, -1.0).unwrap_err();
    assert!(error.to_string().contains("distance is -1"));
}

#[test]
fn a_mitre_at_the_seam_leaves_the_map_whole() {
    let centre = flat(&[[0., 0.], [100., 0.2], [0., 90.], [-100., 0.2]], true);
    let lane = centre.offset(&Offset::lane_2d(-2.0)).unwrap();
    for distance in [50.0, 150.0, 300.0, 420.0] {
        let beside = lane.position(lane.from_parent(0, distance).unwrap());
        assert!((beside.distance(centre.position(distance)) - 2.0).abs() < 1e-6, "{distance}");
    }
}

#[test]
fn a_thin_triangle_has_no_lane_beyond_its_inner_circle() {
    let triangle = flat(&[[-7.238, 2.07], [-9.798, 0.599], [9.955, -0.284]], true);
    assert!(triangle.offset(&Offset::lane_2d(0.8)).is_err());
}

/// Checks that a 2D lane passes beside each of these distances along its parent.
#[track_caller]
fn assert_passes(centre: &Path, sideways: f64, distances: &[f64]) -> Path {
    let lane = centre.offset(&Offset::lane_2d(sideways)).unwrap();
    for &distance in distances {
        let beside = centre.position(distance) + centre.normal(distance).extend(0.0) * sideways;
        let gap = lane.closest(beside).unwrap().gap;
        assert!(gap < 1e-4, "it misses by {gap} at {distance}");
    }
    lane
}

#[test]
fn a_closed_lane_does_not_take_its_own_start_for_a_crossing() {
    assert_passes(&flat(&[[-2., 2.], [-4., -3.], [-2., 0.], [-2., 4.]], true), 2.0, &[11.4]);
    let controls = [[4., -1.], [4., -1.], [0., -6.], [0., -6.], [-3., -6.], [4., -1.]];
    let sliver = Curve::bezier(&controls.map(|[x, y]| dvec3(x, y, 0.0)), true).unwrap();
    let lane = bake(&sliver).offset(&Offset::lane_2d(-0.5));
    assert!(lane.is_err() || lane.is_ok_and(|lane| lane.length() > 0.0));
}

#[test]
fn a_thin_triangle_has_a_lane_up_to_its_inner_circle() {
    for corners in
        [[[9.98, 0.19], [7.07, 2.122], [-3.755, -2.78]], [[0., -3.], [-3., 1.], [-3., -1.]]]
    {
        let triangle = flat(&corners, true);
        let [a, b, c] = corners.map(|[x, y]| dvec3(x, y, 0.0));
        let radius = (b - a).cross(c - a).z / triangle.length();
        for share in [0.5, 0.7, 0.9, 0.999] {
            let lane = triangle.offset(&Offset::lane_2d(share * radius)).unwrap();
            assert!((lane.length() - (1.0 - share) * triangle.length()).abs() < 1e-9, "{share}");
        }
    }
}

#[test]
fn a_wide_gap_does_not_pull_the_lane_off_its_line() {
    assert_passes(&flat(&[[-3., -3.], [4., 0.], [4., -1.], [-1., -1.]], false), -1.0, &[4.8]);
    let knot = flat(&[[3.49, -4.27], [9.97, -1.75], [1.99, 5.33], [2.25, 5.92]], true);
    assert_passes(&knot, 4.0, &[22.0]);
    let corners =
        [[-6.3, -4.3], [-3.4, 4.9], [-4.5, 3.4], [2.5, 9.4]].map(|[x, y]| dvec3(x, y, 0.));
    assert_passes(&bake(&Curve::rounded_polyline(&corners, true, 1.0).unwrap()), 0.25, &[4.67]);
}

#[test]
fn a_step_back_in_a_noisy_track_makes_no_detour() {
    #[rustfmt::skip]
    let track = flat(&[
        [0.06, 0.06], [0.04, 0.16], [-0.12, 0.33], [-0.13, 0.34], [-0.1, 0.47], [-0.15, 0.58],
        [-0.14, 0.77], [-0.09, 0.85], [-0.15, 0.8], [-0.14, 0.92], [-0.13, 1.07], [-0.19, 1.21],
        [-0.17, 1.3], [-0.32, 1.31], [-0.34, 1.46], [-0.22, 1.62], [-0.22, 1.76], [-0.28, 1.81],
        [-0.3, 1.94], [-0.43, 2.01],
    ], false);
    assert!(assert_passes(&track, 3.5, &[1.782]).length() < 4.0);
}

#[test]
fn an_ellipse_has_no_lane_just_beyond_its_half_width() {
    let circle = Curve::circle(DVec3::ZERO, 10.0 * DVec3::X, DVec3::Z).unwrap();
    let ellipse = bake(&circle.transformed(&DAffine3::from_scale(dvec3(1., 0.5, 1.))).unwrap());
    assert!(ellipse.offset(&Offset::lane_2d(5.000005)).is_err());
}

#[test]
fn a_lane_of_a_chord_table_maps_to_that_tables_distances() {
    let knots = points(&[[6., 3.3, 0.], [7.3, 6.1, 0.], [1.9, 8.9, 0.]]);
    let options = BakeOptions { chords: 2, ..BakeOptions::default() };
    let centre = Path::bake(&Curve::spline(&knots, true, 0.5).unwrap(), &options).unwrap();
    let lane = centre.offset(&Offset::lane_2d(-2.0)).unwrap();
    for t in [1.0, 2.0] {
        let beside = lane.position(lane.from_parent(0, centre.distance(t)).unwrap());
        assert!((beside.distance(centre.curve().position(t)) - 2.0).abs() < 1e-5);
    }
    assert!(along(&lane, 100).take(99).map(|at| lane.to_parent(at).unwrap().distance).is_sorted());
}

#[test]
fn a_tight_bend_of_very_short_lines_is_trimmed() {
    let corners: Vec<_> = (-1500..=1500).map(|step| f64::from(step) / 500.0).collect();
    let parabola = flat(&corners.iter().map(|&x| [x, x * x]).collect::<Vec<_>>(), false);
    let lane = parabola.offset(&Offset::lane_2d(1.75)).unwrap();
    // It crosses itself on the axis, where the normals are as long as the offset.
    let corner = lane.position(0.5 * lane.length());
    assert!(corner.distance(dvec3(0.0, 1.75 * 1.75 + 0.25, 0.0)) < 1e-4, "{corner}");
}

#[test]
fn a_tight_bend_of_far_shorter_lines_is_trimmed() {
    let corners: Vec<_> = (-3000..=3000).map(|step| f64::from(step) / 1000.0).collect();
    let parabola = flat(&corners.iter().map(|&x| [x, x * x]).collect::<Vec<_>>(), false);
    let lane = parabola.offset(&Offset::lane_2d(1.75)).unwrap();
    let corner = lane.position(0.5 * lane.length());
    assert!(corner.distance(dvec3(0.0, 1.75 * 1.75 + 0.25, 0.0)) < 1e-4, "{corner}");
}

#[test]
fn a_closed_lane_keeps_a_marker_on_its_seam() {
    let corners = points(&[[-8.9, 9., 0.], [8.7, 6.2, 0.], [-6.6, 2.5, 0.]]);
    let curve = Curve::rounded_polyline(&corners, true, 1.0).unwrap();
    let lane = bake(&curve.with_markers(&[0.0, 0.5]).unwrap()).offset(&Offset::lane_2d(-1.0));
    assert_eq!(lane.unwrap().markers().len(), 2);
}

#[test]
fn a_stretch_behind_a_narrow_neck_is_kept() {
    let hook = flat(&[[8.6, -6.01], [-5.34, 1.89], [2.17, 8.73], [0.72, -1.19]], false);
    assert_passes(&hook, -2.0, &[11.5, 19.5, 32.5]);
    let corners = [[-3., -1.], [-1., 0.], [-1., 2.], [-1., -1.], [4., -3.], [1., 3.]];
    assert_passes(&flat(&corners, true), 2.0, &[4.0]);
}

/// The most that a flat lane is off its offset, where it runs beside its parent.
fn largest_stray(lane: &Path, centre: &Path, offset: f64) -> f64 {
    let parent = |distance: f64| lane.to_parent(distance).unwrap().distance;
    let is_beside = |&at: &f64| [-1e-6, 1e-6].iter().all(|step| parent(at + step) != parent(at));
    let stray = |at: f64| (lane.position(at).distance(centre.position(parent(at))) - offset).abs();
    along(lane, 500).filter(is_beside).map(stray).fold(0.0, f64::max)
}

#[test]
fn ends_that_pass_wide_of_each_other_are_not_welded() {
    let star = flat(&[[-1., 2.], [-3., -2.], [3., 0.], [-3., 2.], [1., 1.]], true);
    let lane = star.offset(&Offset::lane_2d(1.5)).unwrap();
    assert!(largest_stray(&lane, &star, 1.5) < 1e-6 && lane.report().max_error < 1e-4);
}

#[test]
fn a_shallow_crossing_on_a_rounded_track_is_found() {
    // Knots are 2 cm apart, and each run of them is 1 cm further to the side.
    let runs = [7, 14, 13, 11, 12, 10, 11, 11, 11].into_iter().zip(0..);
    let columns = runs.flat_map(|(count, column)| std::iter::repeat_n(column, count));
    let knot = |(column, row): (i32, i32)| dvec3(column.into(), (2 * row).into(), 0.0) / 100.0;
    let knots: Vec<_> = columns.zip(1..).map(knot).collect();
    let track = bake(&Curve::spline(&knots, false, 0.5).unwrap());
    let lane = track.offset(&Offset::lane_2d(-3.5)).unwrap();
    assert!(largest_stray(&lane, &track, 3.5) < 1e-6 && lane.report().max_error < 1e-5);
}

#[test]
fn a_lane_that_has_all_but_vanished_on_a_slope_runs_forwards_from_above() {
    let corners = points(&[[3.23, -0.12, -6.03], [9.51, 0.5, -6.5], [-6.2, 0.04, 9.73]]);
    let centre = polyline(&corners, true);
    let lane = centre.offset(&Offset::lane(2.0)).unwrap();
    for step in 0..200 {
        let at = (f64::from(step) + 0.5) / 200.0 * lane.length();
        let ahead = centre.tangent(lane.to_parent(at).unwrap().distance).with_y(0.0);
        assert!(lane.tangent(at).dot(ahead) > 0.0, "at {at}");
    }
}

#[test]
fn an_ellipse_has_a_lens_for_a_lane_up_to_its_half_width() {
    for (width, start) in [(5.0, 0.0), (5.0, 0.1), (5.0, 0.4794), (1.0, 1.0), (9.0, 0.4794)] {
        let start = 10.0 * dvec3(f64::cos(start), f64::sin(start), 0.0);
        let circle = Curve::circle(DVec3::ZERO, start, DVec3::Z).unwrap();
        let squash = DAffine3::from_scale(dvec3(1.0, 0.1 * width, 1.0));
        let ellipse = bake(&circle.transformed(&squash).unwrap());
        for offset in [0.999 * width, 0.9999 * width] {
            // The lens ends on the long axis, and is so thin that its sides are almost as short.
            let tip = ((100.0 - width * width) * (width * width - offset * offset)).sqrt() / width;
            let length = ellipse.offset(&Offset::lane_2d(offset)).unwrap().length();
            assert!((1.0..1.002).contains(&(length / (4.0 * tip))), "{length} at {offset}");
        }
        let error = ellipse.offset(&Offset::lane_2d(width)).unwrap_err();
        assert!(error.to_string().contains("nothing is left"));
    }
}

#[test]
fn a_hairpin_that_tips_over_does_not_drag_its_lane_aside() {
    #[rustfmt::skip]
    let controls = points(&[
        [0.8, -0.48, -7.7], [9.2, -0.48, 8.4], [-4.2, -0.4, 1.6], [-0.9, 0.49, 8.], [6.4, 0.32, 2.7],
    ]);
    let centre = bake(&Curve::b_spline(&controls, true).unwrap());
    let lane = centre.offset(&Offset::lane(-4.0)).unwrap();
    let beside = centre.position(8.0) - 4.0 * centre.frame(8.0).right();
    assert!(lane.closest(beside).unwrap().gap < 1e-4);
}
