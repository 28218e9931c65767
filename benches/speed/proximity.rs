//! Closest points, beside `kurbo`'s `nearest` behind an `rstar` tree.

use std::hint::black_box;

use arcway::glam::{DVec3, dvec3};
use arcway::{BakeOptions, Closest, Curve, CurveKind, Path, Stretch};
use kurbo::{CubicBez, Line, ParamCurveExtrema, ParamCurveNearest, PathSeg, Point};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::common::{Random, circuit, winding};
use crate::inputs::awkward;
use crate::timing::{PASS, race};

const TOLERANCE: f64 = 1e-4;
/// How far a window reaches either way.
const WINDOW: f64 = 10.0;

/// One timed pass over points and their windows.
type Pass<'a> = dyn Fn(&[DVec3], &[Stretch], &mut [Closest]) + 'a;

/// The segments of a curve in the XZ plane, and a tree of their tight boxes.
struct Peer {
    segments: Vec<PathSeg>,
    tree: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

impl Peer {
    /// The curve's segments must be lines or cubics.
    fn new(curve: &Curve) -> Self {
        let segment = |index: usize| {
            let at = |third: f64| curve.position(index as f64 + third / 3.0);
            let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(at);
            let handle = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| {
                (-5.0 * a + 18.0 * b - 9.0 * c + 2.0 * d) / 6.0
            };
            let [a, b, c, d] =
                [a, handle(a, b, c, d), handle(d, c, b, a), d].map(|p| Point::new(p.x, p.z));
            match curve.kind() {
                CurveKind::Polyline => PathSeg::Line(Line::new(a, d)),
                _ => PathSeg::Cubic(CubicBez::new(a, b, c, d)),
            }
        };
        let segments: Vec<_> = (0..curve.segment_count()).map(segment).collect();
        let boxes = segments.iter().map(PathSeg::bounding_box).enumerate().map(|(index, rect)| {
            GeomWithData::new(
                Rectangle::from_corners([rect.x0, rect.y0], [rect.x1, rect.y1]),
                index,
            )
        });
        Self { tree: RTree::bulk_load(boxes.collect()), segments }
    }

    /// The squared gap. It stops at the first box that is too far, and never finds the distance.
    fn closest(&self, point: DVec3) -> f64 {
        let mut least = f64::INFINITY;
        for (item, square) in self.tree.nearest_neighbor_iter_with_distance_2([point.x, point.z]) {
            if square >= least {
                break;
            }
            let nearest = self.segments[item.data].nearest(Point::new(point.x, point.z), TOLERANCE);
            least = least.min(nearest.distance_sq);
        }
        least
    }
}

/// Points up to `spread` from the path on each axis, each with a window round where it came from.
fn queries(path: &Path, spread: f64) -> (Vec<DVec3>, Vec<Stretch>) {
    let mut random = Random(9);
    let query = |_| {
        let distance = random.between(0.0, path.length());
        let point = path.position(distance) + random.point(spread) * dvec3(1.0, 0.0, 1.0);
        (point, Stretch { from: distance - WINDOW, to: distance + WINDOW })
    };
    (0..16 * PASS).map(query).unzip()
}

/// Flat curves that nothing was tuned on.
fn other_curves() -> Vec<(&'static str, Curve)> {
    let mut curves = vec![
        ("4 segments", winding(3, 4, 31.0, 0.0)),
        ("100,000 segments", winding(4, 100_000, 25.0, 0.0)),
    ];
    curves.extend(awkward(0.0));
    if let Some(points) = circuit("Monza") {
        let points: Vec<_> = points.iter().map(|point| dvec3(point.x, 0.0, point.y)).collect();
        curves.push(("Monza", Curve::catmull_rom(&points, true, 0.5).unwrap()));
    }
    curves
}

pub fn run() {
    let usual = [("track", winding(1, 64, 31.0, 0.0)), ("road", winding(2, 4096, 25.0, 0.0))];
    for (name, curve) in usual.into_iter().chain(other_curves()) {
        let targeted = matches!(name, "track" | "road");
        let path = Path::bake(&curve, &BakeOptions::with_tolerance(TOLERANCE)).unwrap();
        let peer = Peer::new(&curve);
        let spreads: &[f64] = if targeted { &[1.0, 5.0, 100.0] } else { &[5.0, 100.0] };
        for &spread in spreads {
            let (points, windows) = queries(&path, spread);
            for &point in &points[..256] {
                assert!(
                    (path.closest(point).unwrap().gap - peer.closest(point).sqrt()).abs() < 1e-3
                );
            }
            let passes = || points.chunks(PASS).zip(windows.chunks(PASS)).cycle();
            let mut out = vec![Closest::default(); PASS];
            let mut compare = |form: &str, target: f64, ours: &Pass| {
                let (mut our_passes, mut peer_passes) = (passes(), passes());
                race(
                    &format!("{name}, within {spread} m: {form}"),
                    (targeted && spread < 100.0).then_some(target),
                    PASS,
                    || our_passes.next().map(|pass| ours(pass.0, pass.1, black_box(&mut out))),
                    || {
                        let pass = peer_passes.next().unwrap().0;
                        pass.iter().map(|&point| peer.closest(point)).sum::<f64>()
                    },
                );
            };
            compare("closest", 2.0, &|points, _, out| {
                for (&point, out) in points.iter().zip(out) {
                    *out = path.closest(point).unwrap();
                }
            });
            compare("closest, batch", 2.0, &|points, _, out| {
                path.closest_batch(points, out).unwrap()
            });
            if spread < 100.0 {
                compare(&format!("window of ±{WINDOW} m"), 4.0, &|points, windows, out| {
                    for ((&point, window), out) in points.iter().zip(windows).zip(out) {
                        *out = path.closest_within(point, window.from, window.to).unwrap();
                    }
                });
                compare(&format!("window of ±{WINDOW} m, batch"), 4.0, &|points, windows, out| {
                    path.closest_within_batch(points, windows, out).unwrap();
                });
            }
        }
    }
}
