//! Frames, beside the chord table with an up vector stored at each entry.

use std::hint::black_box;

use arcway::ffi::annotations::arcway_path_channel;
use arcway::ffi::frame::*;
use arcway::glam::{DVec3, Vec3};
use arcway::{
    Anchor, BakeOptions, Channel, Curve, Frame, FrameMode, Interpolation, Kinematics, Layout, Path,
};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch};

use crate::chord_table::{ChordTable, TOLERANCE, bake_to_tolerance};
use crate::common;
use crate::paths::{call_each, inline_each};
use crate::timing::{Distances, PASS, race};

/// The peer. Its ups are floats, blended and then made perpendicular to the tangent.
pub struct FrameTable {
    table: ChordTable,
    ups: Vec<Vec3>,
}

impl FrameTable {
    pub fn new(path: &Path) -> Self {
        let table = ChordTable::fewest(path.curve());
        let entries = (0..table.cubics.len()).flat_map(|segment| {
            (0..=table.chords).map(move |chord| segment as f64 + chord as f64 / table.chords as f64)
        });
        let ups = entries.map(|t| path.frame(path.distance(t)).up.as_vec3()).collect();
        Self { table, ups }
    }

    #[inline(always)]
    pub fn frame(&self, distance: f64) -> Frame {
        let place @ (segment, chord, share) = self.table.locate(distance);
        let (&[start, a, b, c], t) = self.table.cubic_at(place);
        let entry = segment * (self.table.chords + 1) + chord;
        // SAFETY: each segment has an up at both ends of each chord.
        let (from, to) =
            unsafe { (*self.ups.get_unchecked(entry), *self.ups.get_unchecked(entry + 1)) };
        let forward = (a + t * (2.0 * b + t * 3.0 * c)).normalize();
        let up =
            (from + (to - from) * share).as_dvec3().reject_from_normalized(forward).normalize();
        Frame { position: start + t * (a + t * (b + t * c)), forward, up }
    }
}

/// The matrix of [`Layout::Rows3x4`], as a user would write it.
#[inline(always)]
pub fn rows(Frame { position, forward, up }: Frame, lane: f64) -> [f32; 12] {
    let right = forward.cross(up);
    let [x, y, z, p] =
        [right, up, -forward, position + right * lane].map(|column| column.as_vec3());
    [x.x, y.x, z.x, p.x, x.y, y.y, z.y, p.y, x.z, y.z, z.z, p.z]
}

pub fn run() {
    let (track, upright) = (common::track(), BakeOptions::with_tolerance(TOLERANCE));
    let transported = BakeOptions { frame_mode: FrameMode::Transported, ..upright };
    let on_edge = BakeOptions { up: DVec3::X, ..upright };
    compare("track", &track, &upright, Some(3.0));
    compare("road", &common::road(), &upright, Some(3.0));
    compare("test cubic", &common::test_cubic(), &upright, None);
    compare("track, transported", &track, &transported, None);
    compare("track stood on edge, with steep stretches", &track, &on_edge, None);
    let flat: Vec<DVec3> = track.points().iter().map(|at| DVec3::new(at.x, at.z, 0.0)).collect();
    let flat = Curve::bezier(&flat, false).unwrap();
    compare("track in XY, with +Y up", &flat, &upright, None);
    derivatives(&track);
    channels(&track);

    let rolls: Vec<f64> = (0..65).map(|knot| 0.4 * f64::from(knot).sin()).collect();
    let (rolled, z_up) =
        (track.with_rolls(&rolls).unwrap(), BakeOptions { up: DVec3::Z, ..upright });
    let bake = |curve: &Curve, options: &BakeOptions| Path::bake(black_box(curve), options);
    for (label, curve, options) in [
        ("transported", &track, transported),
        ("stood on edge", &track, on_edge),
        ("rolled", &rolled, upright),
    ] {
        let label = format!("bake {label}, beside upright and level");
        race(&label, None, 1, || bake(curve, &options), || bake(&track, &upright));
    }
    race(
        "bake in XY with +Y up, beside +Z up",
        None,
        1,
        || bake(&flat, &upright),
        || bake(&flat, &z_up),
    );
    let chords = ChordTable::fewest(&track).chords;
    let steps = fewest_steps(&ChordTable::new(&track, chords));
    race(
        &format!("bake transported, beside a chord table and {steps} ups a segment"),
        None,
        1,
        || bake(&track, &transported),
        || {
            let table = ChordTable::new(black_box(&track), chords);
            (transported_ups(&table, steps), table)
        },
    );
}

/// Plain transport: an up at `steps` equal steps of each segment's t, each by the least rotation.
fn transported_ups(table: &ChordTable, steps: usize) -> Vec<Vec3> {
    let mut ups = Vec::with_capacity(table.cubics.len() * steps + 1);
    let (mut last, mut tangents) = (table.cubics[0][1].normalize(), vec![DVec3::ZERO; steps]);
    let mut up = DVec3::Y.reject_from_normalized(last).normalize();
    ups.push(up.as_vec3());
    dispatch!(Level::new(), _ => for &[_, a, b, c] in &table.cubics {
        for (step, tangent) in (1..).zip(&mut tangents) {
            let t = f64::from(step) * (1.0 / steps as f64);
            *tangent = (a + t * (2.0 * b + t * 3.0 * c)).normalize();
        }
        ups.extend(tangents.iter().map(|&next| {
            up -= (last + next) * (1.0 / (1.0 + last.dot(next))) * up.dot(next);
            last = next;
            up.as_vec3()
        }));
    });
    ups
}

/// The fewest steps whose blended ups are within arcway's 1e-5 radians of roll.
fn fewest_steps(table: &ChordTable) -> usize {
    let reaches = |&steps: &usize| {
        let (ups, exact) = (transported_ups(table, steps), transported_ups(table, 16 * steps));
        ups.windows(2).enumerate().all(|(step, pair)| {
            let ([_, a, b, c], t) =
                (table.cubics[step / steps], ((step % steps) as f64 + 0.5) / steps as f64);
            let right =
                (a + t * (2.0 * b + t * 3.0 * c)).normalize().as_vec3().cross(exact[16 * step + 8]);
            pair[0].midpoint(pair[1]).dot(right).abs() <= 1e-5
        })
    };
    (8..).step_by(4).find(reaches).unwrap()
}

fn derivatives(curve: &Curve) {
    let (path, table) = (bake_to_tolerance(curve), ChordTable::fewest(curve));
    let motion = |distance: f64| {
        let (&[start, a, b, c], t) = table.cubic_at(table.locate(distance));
        let (velocity, bend) = (a + t * (2.0 * b + t * 3.0 * c), 2.0 * b + t * 6.0 * c);
        let curvature = bend.reject_from(velocity) / velocity.length_squared();
        (start + t * (a + t * (b + t * c)), velocity, curvature)
    };
    println!("  track, in batches");
    batches("curvatures", &path, |all, out| path.curvatures(all, out), |at| motion(at).2.as_vec3());
    batches(
        "normals",
        &path,
        |all, out| path.normals(all, out),
        |at| motion(at).1.truncate().normalize().perp().as_vec2(),
    );
    batches(
        "headings",
        &path,
        |all, out| path.headings(all, out),
        |at| motion(at).1.truncate().to_angle(),
    );
    let moving = |at: f64| {
        let (position, velocity, curvature) = motion(at);
        Kinematics {
            position,
            velocity: velocity.normalize() * at,
            acceleration: curvature * at * at,
        }
    };
    batches("kinematics", &path, |all, out| path.kinematics_batch(all, all, &[], out), moving);
}

/// A value at each knot, beside a binary search and a blend.
fn channels(curve: &Curve) {
    let values: Vec<f64> = (0..curve.knot_count()).map(|knot| (knot as f64).sin()).collect();
    let channel = Channel {
        anchor: Anchor::Knots,
        interpolation: Interpolation::Linear,
        keys: vec![],
        values: values.clone(),
    };
    let path = bake_to_tolerance(&curve.with_channel(channel).unwrap());
    let keys: Vec<f64> = (0..values.len()).map(|knot| path.distance(knot as f64)).collect();
    let blended = |at: f64| {
        let key = keys[1..keys.len() - 1].partition_point(|&key| key <= at);
        values[key]
            + (values[key + 1] - values[key]) * ((at - keys[key]) / (keys[key + 1] - keys[key]))
    };
    batches("a channel's values", &path, |all, out| path.channel_values(0, all, out), blended);
    let one_by_one = |all: &[f64], out: &mut [f64]| {
        let (query, path) = (
            black_box(arcway_path_channel as unsafe extern "C" fn(_, u32, _, *mut f64) -> _),
            std::ptr::from_ref(&path).cast(),
        );
        // SAFETY: the path and the output are live.
        all.iter().zip(out).for_each(|(&at, out)| _ = unsafe { query(path, 0, at, out) });
    };
    batches("the same one at a time, through the C ABI", &path, one_by_one, blended);
}

fn batches<T: Pod, R>(
    label: &str,
    path: &Path,
    batch: impl Fn(&[f64], &mut [T]) -> R,
    peer: impl Fn(f64) -> T,
) {
    let (mut ours, mut theirs) = (Distances::new(path.length()), Distances::new(path.length()));
    let (mut out, mut peer_out) = (vec![T::zeroed(); PASS], vec![T::zeroed(); PASS]);
    race(
        &format!("  {label}"),
        None,
        PASS,
        || batch(ours.pass(), black_box(&mut out)),
        || inline_each(theirs.pass(), &mut peer_out, &peer),
    );
}

fn compare(name: &str, curve: &Curve, options: &BakeOptions, target: Option<f64>) {
    let path = Path::bake(curve, options).unwrap();
    let peer = FrameTable::new(&path);
    println!("  {name}");
    let (mut ours, mut theirs) = (Distances::new(path.length()), Distances::new(path.length()));
    let (mut frames, mut peer_frames) =
        (vec![ArcwayFrame::default(); PASS], vec![Frame::zeroed(); PASS]);
    race(
        "  one frame, through the C ABI",
        target,
        PASS,
        || call_each(arcway_path_frame, &path, ours.pass(), &mut frames),
        || inline_each(theirs.pass(), &mut peer_frames, |at| peer.frame(at)),
    );
    let (mut matrices, mut peer_matrices) = (vec![[0f32; 12]; PASS], vec![[0f32; 12]; PASS]);
    race(
        "  a batch of 3x4 matrices",
        target,
        PASS,
        || path.transforms(ours.pass(), &Layout::Rows3x4.into(), black_box(&mut matrices)),
        || inline_each(theirs.pass(), &mut peer_matrices, |at| rows(peer.frame(at), 0.0)),
    );
}
