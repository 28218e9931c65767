//! The program that wrote `paths`, `curves`, `trajectories` and `answers.csv`. It needs arcway 0.1.1.

mod answers;

use std::fmt::Write;

use arcway::glam::{DAffine3, DVec3, dvec3};
use arcway::*;

fn main() -> Result<()> {
    let knots = [[0., 0., 0.], [4., 1., 3.], [9., -2., 4.], [11., 3., -2.]].map(DVec3::from_array);
    let leg = Leg { from: DVec3::ZERO, to: dvec3(9., 0., 1.), offset: DVec3::Y };
    let annotations = Annotations {
        ups: vec![DVec3::Y, dvec3(0.3, 1., 0.), dvec3(0., 1., -0.4), dvec3(-0.2, 1., 0.2)],
        rolls: vec![0.0, 0.3, -0.2, 0.1],
        channels: vec![
            Channel::at_knots(&[1.0, 2.0, 5.0, 3.0], Interpolation::Smooth),
            Channel::at_distances(&[1.0, 20.0], &[7.0, 9.0], Interpolation::Linear),
            Channel::at_parameters(&[0.5, 2.2], &[1.0, 0.0], Interpolation::Step),
        ],
        markers: vec![0.25, 1.5, 3.0],
    };
    let annotated = Curve::catmull_rom(&knots, true, 0.5)?.with_annotations(annotations)?;
    let mut curves = vec![
        ("bezier", Curve::bezier(&knots, false)?),
        ("catmull_rom", Curve::catmull_rom(&knots, false, 0.5)?),
        ("hermite", Curve::hermite(&knots[..2], &knots[2..], &knots[1..3], false)?),
        ("polyline", Curve::polyline(&[knots[0], knots[1], knots[1], knots[2]], true)?),
        ("spline", Curve::spline(&knots, false, 0.5)?),
        ("b_spline", Curve::b_spline(&knots, true)?),
        ("arc", Curve::arc(knots[0], knots[1], DVec3::Y, 20.0)?),
        ("circle", Curve::circle(knots[0], knots[1], DVec3::Y)?),
        ("rounded_polyline", Curve::rounded_polyline(&knots, false, 1.0)?),
        ("annotated", annotated.clone()),
    ];
    let mut table = String::new();
    let mut note = |file: &str, query: &str, numbers: &[f64]| {
        let numbers: String = numbers.iter().map(|number| format!(",{number:.9}")).collect();
        writeln!(table, "{file},{query}{numbers}").unwrap();
    };
    let save = |folder: &str, name: &str, bytes: Vec<u8>| {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(format!("{folder}/{name}.arcway"), bytes).unwrap();
        format!("{folder}/{name}")
    };
    for (name, trajectory) in [
        ("linear", Trajectory::linear()),
        ("sine", Trajectory::sine(1.3, 0.5, true, 2.0)?),
        ("polynomial", Trajectory::polynomial(&[1.0, -3.0, 0.5])?),
        ("random_spline", Trajectory::random_spline(7, 3, 1.5)?),
    ] {
        let file = save("trajectories", name, trajectory.save());
        note(&file, "position", &trajectory.position(&leg, 0.3).to_array());
        curves.push((name, Curve::from_trajectory(&trajectory, &leg)?));
    }

    let options = BakeOptions::with_tolerance(1e-4);
    let mut paths = Vec::new();
    for (name, curve) in &curves {
        paths.push((*name, Path::bake(curve, &options)?));
    }
    let framed =
        |frame_mode, up| Path::bake(&annotated, &BakeOptions { frame_mode, up, ..options });
    let upright = framed(FrameMode::Upright, DVec3::Y)?;
    let transported = framed(FrameMode::Transported, dvec3(0., 3., 1.))?;
    let authored = framed(FrameMode::Authored, DVec3::Y)?;
    let parts = [upright.slice(2.0, 9.0)?, upright.slice(9.0, 17.0)?];
    let turn = DAffine3::from_axis_angle(dvec3(0.6, 0., 0.8), 0.5);
    let stretch = DAffine3::from_scale(dvec3(-1., 2., 0.5));
    let derived = [
        ("lane", upright.offset(&Offset::lane(0.4))?),
        ("trimmed_lane", paths[3].1.offset(&Offset::lane(0.1))?),
        ("slice", authored.slice(0.8 * authored.length(), 1.3 * authored.length())?),
        ("transported_slice", transported.slice(3.0, 15.0)?),
        ("reversed", authored.reversed()?),
        ("route", Path::join(&[&parts[0], &parts[1]], false)?),
        ("turned", authored.transformed(&turn)?),
        ("stretched_arc", paths[7].1.transformed(&stretch)?),
    ];
    curves.push(("route", derived[5].1.curve().clone()));
    paths.extend(derived);
    paths.extend([("transported", transported), ("authored", authored)]);
    paths.push((
        "chords",
        Path::bake(&curves[0].1, &BakeOptions { chords: 5, ..Default::default() })?,
    ));
    paths.push(("default", Path::bake(&curves[0].1, &BakeOptions::default())?));

    for (name, curve) in curves {
        let file = save("curves", name, curve.save());
        note(&file, "position", &curve.position(0.7 * curve.segment_count() as f64).to_array());
    }
    for (name, path) in paths {
        let file = save("paths", name, path.save());
        for (query, numbers) in answers::answers(&path, path.curve().annotations().channels.len()) {
            if !numbers.is_empty() {
                note(&file, query, &numbers);
            }
        }
    }
    std::fs::write("answers.csv", table).unwrap();
    Ok(())
}
