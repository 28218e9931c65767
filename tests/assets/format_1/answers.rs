//! What a path answers, in calls that 0.1.1 has too.

use arcway::Path;

/// The numbers that each query gives along `path`, which has so many `channels`.
pub fn answers(path: &Path, channels: usize) -> Vec<(&'static str, Vec<f64>)> {
    let distances = [0.013, 0.29, 0.47, 0.71, 0.98].map(|share| share * path.length());
    let along = |answer: &dyn Fn(f64) -> Vec<f64>| distances.into_iter().flat_map(answer).collect();
    let channel = |at| (0..channels).map(|channel| path.channel(channel, at).unwrap()).collect();
    let parent =
        |at| path.to_parent(at).map_or(vec![], |place| vec![place.parent as f64, place.distance]);
    vec![
        ("length", vec![path.length()]),
        ("position", along(&|at| path.position(at).to_array().into())),
        ("tangent", along(&|at| path.tangent(at).to_array().into())),
        ("up", along(&|at| path.frame(at).up.to_array().into())),
        ("parameter", along(&|at| vec![path.parameter(at)])),
        ("channels", along(&channel)),
        ("parent", along(&parent)),
        ("markers", path.markers().into()),
    ]
}
