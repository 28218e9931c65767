//! A view is a load that reads the bytes where they lie. `validation.rs` has what it refuses.

use arcway::*;

use crate::allocations::measure;
use crate::common::{bake, line, track};
use crate::file::{Placed, field};
use crate::saving::{answers, older};
use crate::{format_1, samples};

fn placed(bytes: &[u8], past: usize) -> &'static [u8] {
    // Kept in reach, so that no sanitizer calls them a leak.
    static KEPT: std::sync::Mutex<Vec<&Placed>> = std::sync::Mutex::new(Vec::new());
    let placed: &Placed = Box::leak(Box::new(Placed::new(bytes, past)));
    KEPT.lock().unwrap().push(placed);
    placed.bytes()
}

fn borrows(path: &Path, bytes: &[u8]) -> bool {
    bytes.as_ptr_range().contains(&path.curve().points().as_ptr().cast())
}

#[test]
fn a_view_gives_the_bits_of_a_load_and_of_the_original() {
    for path in samples::paths().into_iter().chain([bake(&track())]) {
        let bytes = placed(&path.save(), 0);
        let view = Path::view(bytes).unwrap();
        assert_eq!(answers(&view), answers(&path));
        assert_eq!(answers(&view), answers(&Path::load(bytes).unwrap()));
        assert!(borrows(&view, bytes) && view.save() == bytes && view.curve() == path.curve());
        assert!(view.reversed().map(|back| back.save()) == path.reversed().map(|back| back.save()));
    }
}

#[test]
fn a_view_keeps_the_same_little_memory_for_any_path() {
    for path in [line(1.0), bake(&track()), bake(&samples::annotated())] {
        let bytes = placed(&path.save(), 0);
        let (view, usage) = measure(|| Path::view(bytes).unwrap());
        assert!(usage.kept <= 128 && usage.kept as usize == view.report().bytes, "{usage:?}");
    }
}

#[test]
fn misaligned_bytes_are_refused() {
    for past in [1, 8, 16, 32, 63] {
        let error = Path::view(placed(&line(1.0).save(), past)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().contains(&format!("not aligned to 64: it starts {past} past")));
    }
}

#[test]
fn an_older_file_is_loaded_and_its_bytes_are_not_kept() {
    let path = bake(&samples::annotated());
    let unbakeable = older(&path).with("Header", field::TOLERANCE, &1e-300f64.to_le_bytes());
    for (bytes, past) in [
        (format_1::kept("paths/annotated.arcway"), 0),
        (format_1::kept("paths/sine.arcway"), 3),
        (include_bytes!("format_1_tightest.arcway").into(), 0),
        (older(&path).bytes(), 0),
        (unbakeable.with("Header", field::MAX_ERROR, &[0; 8]).repaired().bytes(), 0),
    ] {
        let placed = Placed::new(&bytes, past);
        // SAFETY: it is loaded, so it does not need the bytes.
        let view = unsafe { Path::view_borrowed(placed.bytes()) }.unwrap();
        assert!(!borrows(&view, placed.bytes()));
        drop(placed);
        assert!(view.save() == Path::load(&bytes).unwrap().save());
    }
}

#[test]
fn what_is_made_from_a_view_does_not_need_its_bytes() {
    let path = bake(&samples::annotated());
    let bytes = placed(&path.save(), 0);
    let view = Path::view(bytes).unwrap();
    for made in [
        view.rebake(view.curve()),
        Path::bake(view.curve(), &view.options()),
        view.slice(0.0, view.length()),
        view.offset(&Offset::lane(0.0)),
        view.transformed(&glam::DAffine3::IDENTITY),
        Path::join(&[&view], true),
    ] {
        assert!(!borrows(&made.unwrap(), bytes));
    }
    assert!(borrows(&Slot::new(view).acquire(), bytes));
}
