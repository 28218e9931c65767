//! Methods that Godot calls without borrowing their object.
//!
//! With threads enabled, `#[func]` ends each borrow with a system call, and `gd_self` compares class
//! names instead. Either costs more than a whole `sample_baked`. So these methods are registered as
//! `#[func]` would do it, and get only a `Handle`. That takes parts of the `godot` crate that only
//! its macros are meant for, so `Cargo.toml` names one exact version.

use godot::prelude::*;
use godot::private::{Storage, as_storage};
use godot::sys::GDExtensionClassInstancePtr;

use crate::engine::Handle;

/// # Safety
/// `instance` is what Godot has just passed to a callback of `T`.
pub unsafe fn receiver<T: GodotClass>(instance: GDExtensionClassInstancePtr) -> Handle<T::Base> {
    // SAFETY: the caller's promise. The base lies outside the cell that borrows guard.
    Handle::of_base(unsafe { as_storage::<T>(instance) }.base())
}

/// Declares methods of a class, which all have the given `MethodFlags`.
macro_rules! direct_methods {
    ($class:ident, $flags:ident; $(
        $(#[$($doc:tt)*])*
        fn $name:ident($this:ident $(, $param:ident: $type:ty $(= $default:expr)?)*) $(-> $out:ident)?
        $body:block
    )*) => {
        // These are never compiled: they only put the methods in the editor's help.
        #[godot_api(secondary)]
        impl $class {$(
            $(#[$($doc)*])*
            #[cfg(false)]
            #[func]
            fn $name(&self $(, $param: $type)*) $(-> $out)? {}
        )*}

        // With the class's other methods, so before the properties that name them.
        godot::sys::shard_execute_pre_main!({
            $crate::bake::locked($class::__registration_storage()).0.push(register_direct_methods);
        });

        fn register_direct_methods() {
            use godot::private::{
                CallContext, Signature, handle_fallible_ptrcall, handle_fallible_varcall,
            };
            use godot::register::info::MethodFlags;
            use godot::register::private::method::ClassMethodInfo;
            use godot::sys;

            $({
                type Params = ($($type,)*);
                #[allow(unused_parens)]
                type Out = ($($out)?);
                type Call = Signature<Params, Out>;

                fn context() -> CallContext<'static> {
                    CallContext::func(stringify!($class), stringify!($name))
                }

                fn run(instance: sys::GDExtensionClassInstancePtr, ($($param,)*): Params) -> Out {
                    // SAFETY: only the two entry points below call this, with Godot's pointer.
                    let $this = unsafe { $crate::direct::receiver::<$class>(instance) };
                    $body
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
                            Call::in_varcall(instance, &context, args, count, &defaults, out, error, run)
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
                        Call::in_ptrcall(instance, &context, args, out, run, sys::PtrcallType::Standard)
                    });
                }

                // SAFETY: both entry points read `Params` and write the result's type.
                let method = unsafe {
                    ClassMethodInfo::from_signature::<$class, Params, Out>(
                        stringify!($name).into(),
                        Some(untyped),
                        Some(typed),
                        MethodFlags::NORMAL | MethodFlags::$flags,
                        &[$(stringify!($param)),*],
                        vec![$($($default.to_variant(),)?)*],
                    )
                };
                method.register_extension_class_method();
            })*
        }
    };
}

pub(crate) use direct_methods;
