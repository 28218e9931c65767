//! Queries, baking and memory, beside the chord table at 0.1 mm.

use std::hint::black_box;

use arcway::ffi::path::*;
use arcway::ffi::status::ArcwayStatus;
use arcway::ffi::types::*;
use arcway::glam::{DVec3, Vec3};
use arcway::{Curve, Path};

use crate::chord_table::{ChordTable, bake_to_tolerance};
use crate::common;
use crate::timing::{Distances, PASS, race, row};

/// Times better than the chord table: one position, a batch, and bake and memory.
type Targets = [Option<f64>; 3];

pub fn run() {
    compare("test cubic", &common::test_cubic(), [Some(3.0), Some(6.0), None]);
    compare("track", &common::track(), [Some(5.0), Some(10.0), Some(2.0)]);
    compare("road", &common::road(), [Some(5.0), Some(10.0), Some(2.0)]);
}

/// A handle for calls that only borrow it.
pub fn handle(path: &Path) -> *const ArcwayPath {
    std::ptr::from_ref(path).cast()
}

type Query<T> = unsafe extern "C" fn(*const ArcwayPath, f64, *mut T) -> ArcwayStatus;

/// One call for each distance, through a pointer, so that it cannot be inlined.
pub fn call_each<T>(query: Query<T>, path: &Path, distances: &[f64], out: &mut [T]) {
    let query = black_box(query);
    for (&distance, out) in distances.iter().zip(black_box(out)) {
        // SAFETY: the path and the output are live.
        unsafe { query(handle(path), distance, out) };
    }
}

/// The peer's loop, with `query` inlined into it.
#[inline(always)]
pub fn inline_each<T>(distances: &[f64], out: &mut [T], query: impl Fn(f64) -> T) {
    for (&distance, out) in distances.iter().zip(black_box(out)) {
        *out = query(distance);
    }
}

pub fn batch(path: &Path, distances: &[f64], out: &mut [Vec3]) {
    let (count, floats) = (distances.len().min(out.len()), out.as_mut_ptr().cast());
    // SAFETY: both arrays have `count` items.
    unsafe {
        arcway_path_positions(handle(path), distances.as_ptr(), count, std::ptr::null(), floats, 12)
    };
}

pub fn compare(name: &str, curve: &Curve, [single, batched, built]: Targets) {
    let (path, table) = (bake_to_tolerance(curve), ChordTable::fewest(curve));
    println!(
        "  {name}: {} segments, {} cells, {} chords a segment",
        curve.segment_count(),
        path.report().cells,
        table.chords
    );
    let (mut ours, mut theirs) = (Distances::new(path.length()), Distances::new(path.length()));
    let (mut exact, mut peer_exact) = (vec![ArcwayVec3::default(); PASS], vec![DVec3::ZERO; PASS]);
    let (mut floats, mut peer_floats) = (vec![Vec3::ZERO; PASS], vec![Vec3::ZERO; PASS]);
    race(
        "  one position, through the C ABI",
        single,
        PASS,
        || call_each(arcway_path_position, &path, ours.pass(), &mut exact),
        || inline_each(theirs.pass(), &mut peer_exact, |distance| table.position(distance)),
    );
    race(
        "  positions in a batch",
        batched,
        PASS,
        || batch(&path, ours.pass(), &mut floats),
        || {
            inline_each(theirs.pass(), &mut peer_floats, |distance| {
                table.position(distance).as_vec3()
            })
        },
    );
    race(
        "  one tangent, through the C ABI",
        None,
        PASS,
        || call_each(arcway_path_tangent, &path, ours.pass(), &mut exact),
        || inline_each(theirs.pass(), &mut peer_exact, |distance| table.tangent(distance)),
    );
    race(
        "  tangents in a batch",
        None,
        PASS,
        || path.tangents(ours.pass(), &mut floats),
        || {
            inline_each(theirs.pass(), &mut peer_floats, |distance| {
                table.tangent(distance).as_vec3()
            })
        },
    );
    let segments = curve.segment_count();
    race(
        "  bake, a segment",
        built,
        segments,
        || bake_to_tolerance(curve),
        || ChordTable::new(curve, table.chords),
    );
    let each = |bytes: usize| bytes as f64 / segments as f64;
    row("  memory, a segment", built, "B", each(path.report().bytes), each(table.bytes()));
}
