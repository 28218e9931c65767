//! A district's thousands of short lanes: memory, allocations, baking and viewing.

use std::ffi::c_void;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use arcway::glam::DVec3;
use arcway::{Allocator, BakeOptions, Curve, Path, set_allocator};

use crate::assets::Aligned;
use crate::common;
use crate::timing::{race, row, time};

pub fn run() {
    let options = BakeOptions { up: DVec3::Z, ..BakeOptions::with_tolerance(1e-3) };
    let line = Curve::polyline(&[DVec3::ZERO, DVec3::ONE], false).unwrap();
    let bytes = Path::bake(&line, &options).unwrap().report().bytes;
    row("a two-point line; peer: the budget", Some(1.0), "B", bytes as f64, 384.0);
    drop(line);

    let Some(lanes) = common::network("berlin") else { return };
    let count = lanes.len();
    let curve = |points: &Vec<DVec3>| Curve::catmull_rom(points, false, 0.5).unwrap();
    let bake = |curve: &Curve| Path::bake(curve, &options).unwrap();
    let allocations = count_allocations(|| lanes.iter().for_each(|lane| drop(bake(&curve(lane)))));
    let mean = allocations as f64 / count as f64;
    row("allocations for a Berlin lane; peer: the budget", Some(1.0), "", mean, 4.0);

    let curves: Vec<_> = lanes.iter().map(curve).collect();
    let paths: Vec<_> = curves.iter().map(bake).collect();
    let bytes: usize = paths.iter().map(|path| path.report().bytes).sum();
    row("a Berlin lane; peer: the budget", Some(1.0), "B", bytes as f64 / count as f64, 800.0);

    let bake_all = || curves.iter().for_each(|curve| drop(black_box(bake(curve))));
    let files: Vec<_> = paths.iter().map(|path| Aligned::new(&path.save())).collect();
    let view_all = || files.iter().for_each(|file| file.view());
    race("view a Berlin lane; peer: bake it", Some(3.0), count, view_all, bake_all);
    let from_points = time(count, || lanes.iter().for_each(|lane| drop(bake(&curve(lane)))));
    println!("  a Berlin lane takes {from_points:.0} ns from its points to its path");
}

/// How many allocations `work` makes. No handle may be alive before or after it.
fn count_allocations(work: impl FnOnce()) -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    fn layout(bytes: usize) -> std::alloc::Layout {
        std::alloc::Layout::from_size_align(bytes, 64).unwrap()
    }
    unsafe extern "C" fn allocate(_: *mut c_void, bytes: usize, _: usize) -> *mut c_void {
        COUNT.fetch_add(1, Ordering::Relaxed);
        // SAFETY: arcway never asks for no bytes.
        unsafe { std::alloc::alloc(layout(bytes)) }.cast()
    }
    unsafe extern "C" fn release(_: *mut c_void, block: *mut c_void, bytes: usize) {
        // SAFETY: `allocate` gave the block for this size.
        unsafe { std::alloc::dealloc(block.cast(), layout(bytes)) }
    }
    // SAFETY: both functions work on any thread.
    unsafe { set_allocator(Some(Allocator { allocate, release, user: std::ptr::null_mut() })) }
        .unwrap();
    work();
    // SAFETY: this is the system's.
    unsafe { set_allocator(None) }.unwrap();
    COUNT.load(Ordering::Relaxed)
}
