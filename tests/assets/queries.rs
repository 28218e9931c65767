//! Loads any bytes, and puts every kind of question to what comes of them. The fuzzer uses it too.

use arcway::glam::{DAffine3, DVec3, dvec3};
use arcway::*;

use crate::file::Placed;

/// Whether the bytes were accepted. It panics if an answer is not finite.
pub fn load_and_query(bytes: &[u8]) -> bool {
    let leg = Leg { from: DVec3::ZERO, to: DVec3::X, offset: DVec3::Y };
    let trajectory = Trajectory::load(bytes).map(|trajectory| {
        assert!(trajectory.position(&leg, 0.3).is_finite());
        assert!(trajectory.velocity(&leg, 0.7).is_finite());
    });
    let curve = Curve::load(bytes).map(|curve| query_curve(&curve));
    let placed = Placed::new(bytes, 0);
    // SAFETY: the view is dropped before its bytes.
    let (loaded, view) = (Path::load(bytes), unsafe { Path::view_borrowed(placed.bytes()) });
    assert!(view.as_ref().map(Path::save) == loaded.as_ref().map(Path::save));
    // Only a load has nothing after its last section, so a sanitizer sees a read past that.
    let path = loaded.map(|path| query_path(&path));
    if let Ok(view) = view {
        query_samples(&view);
    }
    for error in [&trajectory, &curve, &path].into_iter().filter_map(|result| result.as_ref().err())
    {
        assert!(
            matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::NewerVersion),
            "{error}"
        );
    }
    trajectory.or(curve).or(path).is_ok()
}

const SHARES: [f64; 8] = [-0.25, 0.0, 1e-9, 0.21, 0.5, 0.83, 1.0, 2.5];

fn query_curve(curve: &Curve) {
    for t in SHARES.map(|share| share * curve.segment_count() as f64) {
        assert!(curve.position(t).is_finite() && curve.second_derivative(t).is_finite());
    }
}

/// Returns the distances that it asked about, and the positions there.
fn query_samples(path: &Path) -> (Vec<f64>, Vec<DVec3>) {
    let (length, segments) = (path.length(), path.curve().segment_count() as f64);
    let starts = path.entries().map(|(_, distance)| distance).take(24);
    let distances: Vec<_> = SHARES.map(|share| share * length).into_iter().chain(starts).collect();
    let mut points = vec![DVec3::ZERO; distances.len()];
    path.positions(&distances, DVec3::ZERO, &mut points[..]).unwrap();
    for (&distance, &point) in distances.iter().zip(&points) {
        assert!(point.is_finite() && path.tangent(distance).is_normalized());
        assert!((0.0..=segments).contains(&path.parameter(distance)));
        for channel in 0..path.curve().channel_count() {
            assert!(path.channel(channel, distance).unwrap().is_finite());
        }
    }
    for share in SHARES {
        assert!((0.0..=length).contains(&path.distance(share * segments)));
    }
    assert!(path.markers().iter().all(|marker| (0.0..=length).contains(marker)));
    (distances, points)
}

fn query_path(path: &Path) {
    query_curve(path.curve());
    let (distances, points) = query_samples(path);
    query_proximity(path, &points[2..6]);
    query_frames(path, &distances);
    query_motion(path);
    query_derived(path);
    query_assets(path);
}

/// Arguments taken from a huge path may be refused as too large.
fn query_proximity(path: &Path, points: &[DVec3]) {
    let length = path.length();
    let (low, high) = path.bounds();
    assert!(low.is_finite() && high.is_finite());
    for &point in points {
        let point = point + dvec3(0.1, 0.2, -0.05) * length;
        let found = [
            path.closest(point),
            path.closest_within(point, 0.3 * length, 1.2 * length),
            path.ahead_of(point, 0.2 * length, 0.3 * length),
        ];
        for Closest { position, distance, gap, .. } in found.into_iter().flatten() {
            assert!(position.is_finite() && gap.is_finite() && (0.0..=length).contains(&distance));
        }
        let mut stretches = [Stretch::default(); 4];
        let _ = path.stretches_within(point, 0.3 * length, &mut stretches[..]);
        assert!(stretches.iter().all(|stretch| stretch.from <= stretch.to));
    }
    let mut outline = [DVec3::ZERO; 16];
    let _ = path.polyline(0.01 * (high - low).max_element(), DVec3::ZERO, &mut outline[..]);
    assert!(outline.iter().all(|point| point.is_finite()));
}

fn query_frames(path: &Path, distances: &[f64]) {
    let mut frames = vec![path.frame(0.0); distances.len()];
    path.frames(distances, &mut frames[..]).unwrap();
    for (&distance, batched) in distances.iter().zip(frames) {
        for frame in [path.frame(distance), batched] {
            assert!(frame.position.is_finite() && frame.rotation(Axes::default()).is_finite());
        }
        assert!(path.curvature(distance).is_finite() && path.normal(distance).is_finite());
        assert!(path.heading(distance).is_finite());
    }
}

fn query_motion(path: &Path) {
    let length = path.length();
    let crossings = path.stored_crossings(Wrap::PingPong, -length, 2.5 * length).unwrap();
    assert!(crossings.take(32).all(|crossing| crossing.travel.is_finite()));
    let (mut travels, mut poses) = (SHARES.map(|share| share * length), [[0f32; 12]; 8]);
    let crowd = Crowd { travels: &mut travels, speeds: &[1.0; 8], lanes: &[0.01 * length; 8] };
    let _ = path.advance_crowd(crowd, 0.1, &CrowdOptions::default(), &mut poses[..]);
    assert!(travels.iter().all(|travel| travel.is_finite()));
    let limits = SpeedLimits { sideways_acceleration: Some(5.0), ..SpeedLimits::new(10.0, 3.0) };
    if let Ok(profile) = Profile::fastest(path, &limits) {
        for share in SHARES {
            let state = profile.state(share * profile.duration());
            assert!(dvec3(state.distance, state.speed, state.acceleration).is_finite());
            assert!(profile.time(share * length).is_finite());
        }
    }
}

fn query_derived(path: &Path) {
    let length = path.length();
    let derived = [
        path.offset(&Offset::lane(0.01 * length)),
        path.slice(0.2 * length, 0.7 * length),
        path.reversed(),
        path.transformed(&DAffine3::from_scale(dvec3(0.5, -1.0, 0.25))),
        path.reversed().and_then(|back| Path::join(&[path, &back], true)),
    ];
    for path in derived.iter().flatten().chain([path]) {
        assert!(path.position(0.4 * path.length()).is_finite());
        if let Ok(place) = path.to_parent(0.4 * path.length()) {
            assert!(place.distance.is_finite());
        }
        assert!(path.from_parent(0, 0.4 * length).unwrap_or(0.0).is_finite());
    }
}

fn query_assets(path: &Path) {
    assert_eq!(Path::load(&path.save()).unwrap().version(), path.version());
    assert_eq!(&Curve::load(&path.curve().save()).unwrap(), path.curve());
    assert!(path.audit().unwrap().error.is_finite());
    let mut points = path.curve().points().to_vec();
    points[0] *= 0.5;
    if let Ok(edited) = path.curve().with_points(&points).and_then(|curve| path.rebake(&curve)) {
        for distance in SHARES.map(|share| share * path.length()) {
            let mapped = path.map_distance(&edited, distance, Keep::Place);
            assert!((0.0..=edited.length()).contains(&mapped));
        }
    }
}
