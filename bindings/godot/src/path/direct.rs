//! Queries that Godot calls without borrowing the resource.
//!
//! With threads enabled, `#[func]` ends each borrow with a system call, and `gd_self` compares class
//! names instead. Either costs more than a whole `sample_baked`. So these queries are registered as
//! `#[func]` would do it, and find their path in a table. That takes parts of the `godot` crate
//! that only its macros are meant for, so `Cargo.toml` names one exact version.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use arcway::Path;
use godot::private::{Storage, as_storage};
use godot::sys::GDExtensionClassInstancePtr;

use super::{ArcwayPath, empty};
use crate::fault::reported;

/// The path of each resource that has one, by the address of its object.
static PATHS: RwLock<BTreeMap<usize, Arc<Path>>> = RwLock::new(BTreeMap::new());

impl ArcwayPath {
    /// The only way to change `path`, which keeps the table in step.
    pub(super) fn hold(&mut self, path: Option<Arc<Path>>) {
        let address = self.base.obj_sys().addr();
        let mut paths = PATHS.write().unwrap_or_else(PoisonError::into_inner);
        match &path {
            Some(path) => paths.insert(address, path.clone()),
            None => paths.remove(&address),
        };
        drop(paths);
        self.path = path;
    }
}

impl Drop for ArcwayPath {
    fn drop(&mut self) {
        self.hold(None);
    }
}

/// # Safety
/// `instance` is what Godot passed to a method of `ArcwayPath` that has yet to return.
pub unsafe fn answer<T: Default>(
    instance: GDExtensionClassInstancePtr,
    query: impl FnOnce(&Path) -> T,
) -> T {
    // SAFETY: the caller's promise. The base lies outside the cell that borrows guard.
    let address = unsafe { as_storage::<ArcwayPath>(instance) }.base().obj_sys().addr();
    let paths = PATHS.read().unwrap_or_else(PoisonError::into_inner);
    let answer = paths.get(&address).map(|path| query(path));
    // A script's logger may make paths.
    drop(paths);
    reported(answer.ok_or_else(empty)).unwrap_or_default()
}

/// Declares methods of `ArcwayPath`, and a `register_queries` to call once the class is registered.
macro_rules! direct_queries {
    ($(
        $(#[$($doc:tt)*])*
        fn $name:ident($path:ident $(, $param:ident: $type:ty $(= $default:expr)?)*) -> $out:ident
        $body:block
    )*) => {
        // These are never compiled: they only put the methods in the editor's help.
        #[godot_api(secondary)]
        impl ArcwayPath {$(
            $(#[$($doc)*])*
            #[cfg(false)]
            #[func]
            fn $name(&self $(, $param: $type)*) -> $out {}
        )*}

        pub fn register_queries() {
            use godot::private::{
                CallContext, Signature, handle_fallible_ptrcall, handle_fallible_varcall,
            };
            use godot::register::info::MethodFlags;
            use godot::register::private::method::ClassMethodInfo;
            use godot::sys;

            $({
                type Params = ($($type,)*);
                type Call = Signature<Params, $out>;

                fn context() -> CallContext<'static> {
                    CallContext::func("ArcwayPath", stringify!($name))
                }

                fn query(instance: sys::GDExtensionClassInstancePtr, ($($param,)*): Params) -> $out {
                    let query = |$path: &arcway::Path| $body;
                    // SAFETY: only the two entry points below call this, with Godot's pointer.
                    unsafe { $crate::path::direct::answer(instance, query) }
                }

                unsafe extern "C" fn untyped(
                    _: *mut std::ffi::c_void,
                    instance: sys::GDExtensionClassInstancePtr,
                    args: *const sys::GDExtensionConstVariantPtr,
                    count: sys::GDExtensionInt,
                    out: sys::GDExtensionVariantPtr,
                    error: *mut sys::GDExtensionCallError,
                ) {
                    let context = context();
                    // SAFETY: Godot's pointers are passed on as they came.
                    unsafe {
                        handle_fallible_varcall(&context, &mut *error, || {
                            let defaults = [$($($default.to_variant(),)?)*];
                            Call::in_varcall(instance, &context, args, count, &defaults, out, error, query)
                        });
                    }
                }

                unsafe extern "C" fn typed(
                    _: *mut std::ffi::c_void,
                    instance: sys::GDExtensionClassInstancePtr,
                    args: *const sys::GDExtensionConstTypePtr,
                    out: sys::GDExtensionTypePtr,
                ) {
                    let context = context();
                    // SAFETY: as above, and Godot gives the types that were registered.
                    handle_fallible_ptrcall(&context, || unsafe {
                        Call::in_ptrcall(instance, &context, args, out, query, sys::PtrcallType::Standard)
                    });
                }

                // SAFETY: both entry points read `Params` and write the result's type.
                let method = unsafe {
                    ClassMethodInfo::from_signature::<ArcwayPath, Params, $out>(
                        stringify!($name).into(),
                        Some(untyped),
                        Some(typed),
                        MethodFlags::NORMAL | MethodFlags::CONST,
                        &[$(stringify!($param)),*],
                        vec![$($($default.to_variant(),)?)*],
                    )
                };
                method.register_extension_class_method();
            })*
        }
    };
}

pub(super) use direct_queries;
