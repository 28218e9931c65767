//! Loading and rebaking beside baking, and a slot beside `std::shared_ptr`.

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;

use arcway::ffi::path::arcway_path_release;
use arcway::ffi::slot::arcway_slot_acquire;
use arcway::glam::DVec3;
use arcway::{Curve, Keep, Path, Slot};

use crate::common::{bake, road, test_cubic, track};
use crate::timing::{Distances, PASS, race, row, time};

/// A file that starts at a multiple of 64, as a mapped one does.
pub struct Aligned {
    memory: Vec<u8>,
    start: usize,
}

impl Aligned {
    pub fn new(file: &[u8]) -> Self {
        let mut memory: Vec<u8> = Vec::with_capacity(file.len() + 64);
        let start = memory.as_ptr().align_offset(64);
        memory.resize(start, 0);
        memory.extend_from_slice(file);
        Self { memory, start }
    }

    /// Opens a view, and releases it.
    pub fn view(&self) {
        // SAFETY: the path is dropped at once.
        black_box(unsafe { Path::view_borrowed(&self.memory[self.start..]) }.unwrap());
    }
}

pub fn run() {
    for (name, curve) in [("test cubic", test_cubic()), ("track", track()), ("road", road())] {
        let bytes = bake(&curve).save();
        let label = format!("load the {name}; peer: bake it");
        race(&label, None, 1, || Path::load(black_box(&bytes)).unwrap(), || bake(&curve));
        let (label, file) = (format!("view the {name}; peer: bake it"), Aligned::new(&bytes));
        race(&label, Some(3.0), 1, || file.view(), || bake(&curve));
    }
    editing();
    sharing();
}

fn editing() {
    let old = bake(&road());
    let edited = |change: fn(&mut Vec<DVec3>)| -> Curve {
        let mut points = old.curve().points().to_vec();
        change(&mut points);
        old.curve().with_points(&points).unwrap()
    };
    let moved = edited(|points| points[5999..6002].iter_mut().for_each(|point| point.y += 2.0));
    let trimmed = edited(|points| {
        points.drain(..300);
        let last = points[points.len() - 1];
        points.extend([1.0, 2.0, 3.0].map(|step| last + step));
    });
    let edits = [("one knot moved", Some(10.0), moved), ("trimmed and appended", None, trimmed)];
    for (name, target, curve) in edits {
        let label = format!("rebake the road, {name}; peer: bake it");
        race(&label, target, 1, || old.rebake(&curve).unwrap(), || bake(&curve));

        let (new, mut distances) = (bake(&curve), Distances::new(old.length()));
        let mut each = |query: &dyn Fn(f64) -> f64| {
            time(PASS, || distances.pass().iter().map(|&distance| query(distance)).sum::<f64>())
        };
        let ours = each(&|distance| old.map_distance(&new, distance, Keep::Place));
        let peer = each(&|distance| new.distance(old.parameter(distance)));
        row(&format!("map a follower, {name}; peer: by way of t"), None, "ns", ours, peer);
    }
}

fn sharing() {
    let slot = Arc::new(Slot::new(bake(&test_cubic())));
    let handle = Arc::as_ptr(&slot).cast();
    let through_c = |_| {
        let mut path = std::ptr::null_mut();
        // SAFETY: a handle is an `Arc`'s pointer, and the path is released once.
        unsafe {
            black_box(arcway_slot_acquire as unsafe extern "C" fn(_, _) -> _)(
                handle,
                &raw mut path,
            );
            black_box(arcway_path_release as unsafe extern "C" fn(_))(path);
        }
    };
    let peer = shared_ptr_copy();
    let rust = time(PASS, || (0..PASS).for_each(|_| drop(black_box(slot.acquire()))));
    let c = time(PASS, || (0..PASS).for_each(through_c));
    let poll = time(PASS, || (0..PASS).for_each(|_| _ = black_box(slot.version())));
    row("acquire and release; peer: copy a std::shared_ptr", Some(0.5), "ns", rust, peer);
    row("the same through the C interface", Some(0.5), "ns", c, peer);
    row("see that nothing has changed; same peer", None, "ns", poll, peer);
}

fn shared_ptr_copy() -> f64 {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/shared_ptr.cpp");
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/shared_ptr");
    let built = Command::new("c++").args(["-O2", "-pthread", source, "-o", program]).status();
    assert!(built.expect("the peer needs a C++ compiler called c++").success());
    let printed = Command::new(program).output().unwrap().stdout;
    String::from_utf8(printed).unwrap().trim().parse().unwrap()
}
