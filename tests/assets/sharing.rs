//! Slots. `.ci/sanitize` runs these under ThreadSanitizer too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use arcway::glam::DVec3;
use arcway::{Curve, ErrorKind, Slot};

use crate::allocations::measure;
use crate::common::line;

fn lengthen(curve: &Curve) -> arcway::Result<Curve> {
    curve.with_points(&[DVec3::ZERO, curve.points()[1] + DVec3::X])
}

#[test]
fn readers_see_whole_paths_in_order_while_writers_lose_no_edit() {
    let (slot, done) = (Slot::new(line(1.0)), AtomicBool::new(false));
    let read = || {
        let mut held = slot.acquire();
        while !done.load(Ordering::Relaxed) {
            let (changed, path) = (slot.version() != held.version(), slot.acquire());
            assert!(path.length() >= held.length());
            assert_eq!(path.curve().points()[1], DVec3::X * path.length());
            assert_eq!(path.position(path.length()), path.curve().points()[1]);
            if changed {
                held = path;
            }
            thread::yield_now();
        }
    };
    let write = || {
        for _ in 0..1000 {
            while let Err(error) = slot.edit(lengthen) {
                assert_eq!(error.kind(), ErrorKind::Conflict);
            }
        }
    };
    thread::scope(|scope| {
        let _readers = [(); 3].map(|()| scope.spawn(read));
        let written = [(); 2].map(|()| scope.spawn(write)).map(|writer| writer.join());
        done.store(true, Ordering::Relaxed);
        assert!(written.iter().all(Result::is_ok));
    });
    assert_eq!(slot.acquire().length(), 2001.0);
    assert_eq!(slot.version(), line(2001.0).version());
}

#[test]
fn a_path_lives_while_it_is_held_and_no_longer() {
    let slot = Slot::new(line(1.0));
    let held = slot.acquire();
    let first = Arc::downgrade(&held);
    slot.publish(line(2.0));
    let second = Arc::downgrade(&slot.acquire());
    assert_eq!(held.length(), 1.0);
    drop(held);
    assert_eq!([first.strong_count(), second.strong_count()], [0, 1]);
    drop(slot);
    assert_eq!(second.strong_count(), 0);
}

#[test]
fn a_slow_bake_cannot_overwrite_a_newer_one() {
    let slot = Slot::new(line(1.0));
    let edited = slot.version();
    slot.publish_if(line(2.0), edited).unwrap();
    assert_eq!(slot.publish_if(line(3.0), edited).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(slot.acquire().length(), 2.0);
}

#[test]
fn a_failed_edit_leaves_the_old_path_in_use() {
    let slot = Slot::new(line(1.0));
    let before = slot.acquire();
    let failure = slot.edit(|curve| curve.with_points(&[DVec3::ZERO, DVec3::NAN])).unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::NotFinite);
    assert!(Arc::ptr_eq(&before, &slot.acquire()) && slot.version() == before.version());
}

#[test]
fn only_a_threads_first_acquire_may_allocate() {
    let slot = Slot::new(line(1.0));
    slot.acquire();
    assert_eq!(measure(|| (slot.version(), slot.acquire().length())).1.allocations, 0);
}
