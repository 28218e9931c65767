//! The library's entry point, which lets a follower take its tick without being borrowed.
//!
//! The `godot` crate borrows a node for every notification, and the system calls that end a borrow
//! cost more than the move. It has no other hook, so this stands between it and the engine's C
//! interface, and puts [`notified`] in front of each follower class's own callback.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::panic::catch_unwind;
use std::sync::OnceLock;

use godot::classes::notify::NodeNotification;
use godot::obj::cap::GodotNotification;
use godot::prelude::*;
use godot::private::callbacks;
use godot::sys::{
    GDExtensionBool, GDExtensionClassCreationInfo4, GDExtensionClassInstancePtr,
    GDExtensionClassLibraryPtr, GDExtensionConstStringNamePtr, GDExtensionInitialization,
    GDExtensionInterfaceClassdbRegisterExtensionClass4, GDExtensionInterfaceFunctionPtr,
    GDExtensionInterfaceGetProcAddress,
};

use crate::clock::{self, Ticking};
use crate::direct::receiver;
use crate::follow::{ArcwayFollow2D, ArcwayFollow3D};

type Register = GDExtensionInterfaceClassdbRegisterExtensionClass4;
const REGISTER: &CStr = c"classdb_register_extension_class4";

static ENGINE: OnceLock<GDExtensionInterfaceGetProcAddress> = OnceLock::new();

#[unsafe(no_mangle)]
unsafe extern "C" fn arcway_godot_init(
    engine: GDExtensionInterfaceGetProcAddress,
    library: GDExtensionClassLibraryPtr,
    initialization: *mut GDExtensionInitialization,
) -> GDExtensionBool {
    ENGINE.get_or_init(|| engine);
    // SAFETY: `look_up` answers as the engine does, and the rest is passed on as it came.
    unsafe { crate::gdext_rust_init(Some(look_up), library, initialization) }
}

/// # Safety
/// `name` is a C string.
unsafe fn engine_function(name: *const c_char) -> GDExtensionInterfaceFunctionPtr {
    unsafe { (*ENGINE.get()?)?(name) }
}

unsafe extern "C" fn look_up(name: *const c_char) -> GDExtensionInterfaceFunctionPtr {
    // SAFETY: the caller gives a C string, and casts the result to the type that it names.
    unsafe {
        let found = engine_function(name)?;
        let ours = transmute::<Register, unsafe extern "C" fn()>(register);
        Some(if CStr::from_ptr(name) == REGISTER { ours } else { found })
    }
}

unsafe extern "C" fn register(
    library: GDExtensionClassLibraryPtr,
    class: GDExtensionConstStringNamePtr,
    parent: GDExtensionConstStringNamePtr,
    info: *const GDExtensionClassCreationInfo4,
) {
    // SAFETY: the arguments are those of the engine's function, which copies `info`.
    unsafe {
        let mut info = *info;
        let name = &*class.cast::<StringName>();
        if *name == ArcwayFollow2D::class_id().to_string_name() {
            info.notification_func = Some(notified::<ArcwayFollow2D>);
        } else if *name == ArcwayFollow3D::class_id().to_string_name() {
            info.notification_func = Some(notified::<ArcwayFollow3D>);
        }
        if let Some(engine) = engine_function(REGISTER.as_ptr()) {
            transmute::<unsafe extern "C" fn(), Register>(engine)(library, class, parent, &info);
        }
    }
}

unsafe extern "C" fn notified<T: Ticking + GodotNotification>(
    instance: GDExtensionClassInstancePtr,
    what: i32,
    reversed: GDExtensionBool,
) {
    // SAFETY: Godot gives an instance of the class that this was registered for.
    let tick = |callback| catch_unwind(|| T::tick(unsafe { receiver::<T>(instance) }, callback));
    let done = match what.into() {
        NodeNotification::INTERNAL_PROCESS => tick(clock::IDLE),
        NodeNotification::INTERNAL_PHYSICS_PROCESS => tick(clock::PHYSICS),
        _ => Ok(false),
    };
    // The crate's hook has logged any panic.
    if matches!(done, Ok(false)) {
        // SAFETY: as above, and a tick that declines has run no script that could free it.
        unsafe { callbacks::notification::<T>(instance, what, reversed) }
    }
}
