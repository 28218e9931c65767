//! Any allocation for a trajectory or a profile may fail. The allocator belongs to the whole
//! process, so this test has a binary of its own.

use std::alloc::{Layout, alloc, dealloc};
use std::ffi::c_void;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arcway::glam::dvec3;
use arcway::{
    Allocator, BakeOptions, Channel, Curve, Easing, ErrorKind, Interpolation, Path, Profile,
    Result, RunEnds, SpeedLimits, Trajectory, set_allocator,
};

static REQUESTS: AtomicUsize = AtomicUsize::new(0);
static REFUSED_REQUEST: AtomicUsize = AtomicUsize::new(usize::MAX);
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, 64).unwrap()
}

unsafe extern "C" fn allocate(_: *mut c_void, bytes: usize, _: usize) -> *mut c_void {
    if REQUESTS.fetch_add(1, Relaxed) == REFUSED_REQUEST.load(Relaxed) {
        return std::ptr::null_mut();
    }
    LIVE_BYTES.fetch_add(bytes, Relaxed);
    // SAFETY: arcway never asks for no bytes.
    unsafe { alloc(layout(bytes)) }.cast()
}

unsafe extern "C" fn release(_: *mut c_void, block: *mut c_void, bytes: usize) {
    LIVE_BYTES.fetch_sub(bytes, Relaxed);
    // SAFETY: `allocate` gave the block for this size.
    unsafe { dealloc(block.cast(), layout(bytes)) }
}

/// Refuses each of the allocations of `make` in turn, and gives how many there are.
#[track_caller]
fn refuse_each<T: Clone>(make: impl Fn() -> Result<T>) -> usize {
    let (before, mut refused) = (LIVE_BYTES.load(Relaxed), 0);
    loop {
        REQUESTS.store(0, Relaxed);
        REFUSED_REQUEST.store(refused, Relaxed);
        let outcome = make().map(|made| {
            drop(made.clone());
            assert_eq!(REQUESTS.load(Relaxed), refused, "a refusal was ignored, or a clone asked");
        });
        REFUSED_REQUEST.store(usize::MAX, Relaxed);
        assert_eq!(LIVE_BYTES.load(Relaxed), before, "a leak at allocation {refused}");
        match outcome {
            Ok(()) => return refused,
            Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory),
        }
        refused += 1;
    }
}

#[test]
fn any_allocation_may_fail_and_nothing_leaks() {
    let user = std::ptr::null_mut();
    // SAFETY: the functions above work on any thread.
    unsafe { set_allocator(Some(Allocator { allocate, release, user })) }.unwrap();

    assert_eq!(refuse_each(|| Ok(Trajectory::linear())), 0);
    assert!(refuse_each(|| Trajectory::sine(2.0, 1.0, true, 0.5)) > 0);
    assert!(refuse_each(|| Trajectory::polynomial(&[1.0; 9])) > 0);
    assert!(refuse_each(|| Trajectory::random_spline(1, 20, 1.0)) > 0);
    assert!(refuse_each(|| Profile::eased(9.0, 2.0, Easing::SineInOut)) > 0);
    assert!(refuse_each(|| Profile::timetable(&[1.0, 2.0, 4.0], &[0.0, 3.0, 4.0], 0.0, 0.0)) > 0);

    // A cusp and a steep channel reach every list that the fastest run builds.
    let cusp = [[0.0, 0.0], [100.0, 100.0], [0.0, 100.0], [100.0, 0.0]];
    let curve = Curve::bezier(&cusp.map(|[x, z]| dvec3(x, 0.0, z)), false).unwrap();
    let curve = curve.with_channel(Channel::at_knots(&[0.5, 40.0], Interpolation::Smooth)).unwrap();
    let limits = SpeedLimits {
        sideways_acceleration: Some(15.0),
        speed_channel: Some(0),
        ends: RunEnds::Speeds { start: 9.0, end: 5.0 },
        ..SpeedLimits::new(80.0, 8.0)
    };
    for chords in [0, 9] {
        let path = Path::bake(&curve, &BakeOptions { chords, ..Default::default() }).unwrap();
        assert!(refuse_each(|| Profile::fastest(&path, &limits)) > 0);
        assert!(refuse_each(|| Profile::highest_start_speed(&path, &limits)) > 0);
    }
}
