//! Slots. `.ci/sanitize` runs these under ThreadSanitizer too.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use arcway::glam::DVec3;
use arcway::{Curve, ErrorKind, Slot};

use crate::allocations::{measure, so_far};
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

/// Each path's only owner is the slot, so a reader that lost the race would read freed memory.
#[test]
fn readers_that_never_pause_neither_lose_a_path_nor_stop_a_writer() {
    let (slot, done) = (Slot::new(line(1.0)), AtomicBool::new(false));
    let read = || {
        while !done.load(Ordering::Relaxed) {
            let path = slot.acquire();
            assert_eq!(path.position(path.length()), DVec3::X * path.length());
        }
    };
    let write = || (1..200).for_each(|length| slot.publish(line(length.into())));
    thread::scope(|scope| {
        let _readers = [(); 2].map(|()| scope.spawn(read));
        let written = [(); 2].map(|()| scope.spawn(write)).map(|writer| writer.join());
        done.store(true, Ordering::Relaxed);
        assert!(written.iter().all(Result::is_ok));
    });
    assert_eq!(slot.version(), line(199.0).version());
}

#[test]
fn a_path_lives_while_it_is_held_and_no_longer() {
    let one = line(1.0).report().bytes as isize;
    measure(|| {
        let slot = Slot::new(line(1.0));
        let held = slot.acquire();
        slot.publish(line(2.0));
        assert_eq!((held.length(), so_far().kept), (1.0, 2 * one));
        drop(held);
        assert_eq!(so_far().kept, one);
        drop(slot);
        assert_eq!(so_far().kept, 0);
    });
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
    assert!(std::ptr::eq(before.curve().points(), slot.acquire().curve().points()));
    assert_eq!(slot.version(), before.version());
}

#[test]
fn a_slot_never_allocates() {
    let paths = [line(1.0), line(2.0)];
    let (_, usage) = measure(|| {
        let slot = Slot::new(&paths[0]);
        slot.publish(&paths[1]);
        (slot.version(), slot.acquire().length())
    });
    assert_eq!(usage.allocations, 0);
}
