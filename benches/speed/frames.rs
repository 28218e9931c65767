//! Frames, beside the chord table with an up vector stored at each entry.

use std::hint::black_box;

use arcway::ffi::frame::*;
use arcway::glam::{DVec3, Vec3};
use arcway::{BakeOptions, Curve, Frame, FrameMode, Layout, Path};
use bytemuck::Zeroable;

use crate::chord_table::{ChordTable, TOLERANCE};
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
    for (label, options) in [("transported", transported), ("stood on edge", on_edge)] {
        let bake = |options: &BakeOptions| Path::bake(black_box(&track), options);
        race(
            &format!("bake {label}, beside upright and level"),
            None,
            1,
            || bake(&options),
            || bake(&upright),
        );
    }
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
