//! The engine's methods that a move calls.
//!
//! The `godot` crate checks an object two or three times for each call, and each check first looks
//! up a class name under a global lock. A [`Handle`] checks once, by finding the object from its id.

use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::OnceLock;

use godot::classes::{CanvasItem, Path2D};
use godot::prelude::*;
use godot::sys::{self, interface_fn};

/// An object that is a `T`, or was until it was freed. A call then does nothing and gives a default.
pub struct Handle<T>(InstanceId, PhantomData<fn() -> T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T: GodotClass> Handle<T> {
    pub fn of(object: &Gd<T>) -> Self {
        Self(object.instance_id_unchecked(), PhantomData)
    }

    pub fn of_base(base: &Base<T>) -> Self {
        // SAFETY: an object outlives the instance that holds its base.
        Self(unsafe { id_of(base.obj_sys()) }, PhantomData)
    }

    pub fn id(self) -> InstanceId {
        self.0
    }
}

/// # Safety
/// The object is alive.
unsafe fn id_of(object: sys::GDExtensionObjectPtr) -> InstanceId {
    InstanceId::from_i64(unsafe { interface_fn!(object_get_instance_id)(object) } as i64)
}

struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: the engine keeps a method, unchanged, for as long as it runs.
unsafe impl Send for Method {}
// SAFETY: as above.
unsafe impl Sync for Method {}

impl Method {
    /// `hash` is the one in `extension_api.json`. It pins the signature in every later Godot.
    fn find<T: GodotClass>(name: &str, hash: i64) -> Self {
        let (class, method) = (T::class_id().to_string_name(), StringName::from(name));
        // SAFETY: both names outlive the call.
        let found = unsafe {
            interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash)
        };
        assert!(!found.is_null(), "this Godot has no {class}.{name}");
        Self(found)
    }

    /// # Safety
    /// The object is null, or alive and has this method. The types are those of its signature.
    #[inline]
    unsafe fn call<Out>(
        &self,
        object: sys::GDExtensionObjectPtr,
        arguments: &[*const c_void],
        mut out: Out,
    ) -> Out {
        if !object.is_null() {
            let (arguments, out) = (arguments.as_ptr().cast(), (&raw mut out).cast());
            unsafe { interface_fn!(object_method_bind_ptrcall)(self.0, object, arguments, out) };
        }
        out
    }
}

/// The method of that name, which is looked up once.
macro_rules! method {
    ($class:ident.$name:ident, $hash:literal) => {{
        static METHOD: OnceLock<Method> = OnceLock::new();
        METHOD.get_or_init(|| Method::find::<$class>(stringify!($name), $hash))
    }};
}

/// The object, or null once it is freed.
fn object(id: InstanceId) -> sys::GDExtensionObjectPtr {
    // SAFETY: any id may be asked for.
    unsafe { interface_fn!(object_get_instance_from_id)(id.to_i64() as u64) }
}

/// Declares methods that take and give plain values. The engine passes every float as `f64`.
macro_rules! methods {
    ($($class:ident.$name:ident($($value:ident: $type:ty)?) $(-> $out:ty)?, $hash:literal;)*) => {$(
        pub fn $name(node: Handle<impl Inherits<$class>> $(, $value: $type)?) $(-> $out)? {
            let arguments = [$((&raw const $value).cast())?];
            // SAFETY: the handle's type has this method, and the hash pins its signature.
            unsafe { method!($class.$name, $hash).call(object(node.0), &arguments, Default::default()) }
        }
    )*};
}

methods! {
    Node.get_process_delta_time() -> f64, 1740695150;
    Node.get_physics_process_delta_time() -> f64, 1740695150;
    CanvasItem.get_global_transform() -> Transform2D, 3814499831;
    Node2D.set_position(position: Vector2), 743155724;
    Node2D.set_rotation(radians: f64), 373806689;
    Node3D.get_global_basis() -> Basis, 2716978435;
    Node3D.get_transform() -> Transform3D, 3229777777;
    Node3D.set_transform(transform: Transform3D), 2952846383;
}

/// The engine's counted reference to the curve that a `Path2D` last gave, or null. Assigning the
/// same curve to it again saves two atomic operations, which is a tenth of a move.
#[derive(Default)]
pub struct LastCurve(Cell<sys::GDExtensionObjectPtr>);

impl LastCurve {
    /// Asks again, and gives the curve's id.
    pub fn of(&self, path: Handle<Path2D>) -> Option<InstanceId> {
        // SAFETY: as in `methods`. The engine assigns to the reference, which keeps the curve alive.
        unsafe {
            let curve =
                method!(Path2D.get_curve, 660369445).call(object(path.0), &[], self.0.take());
            self.0.set(curve);
            (!curve.is_null()).then(|| id_of(curve))
        }
    }
}

impl Drop for LastCurve {
    fn drop(&mut self) {
        // SAFETY: this owns one reference, and whoever gives back the last must free the object.
        unsafe {
            if method!(RefCounted.unreference, 2240911060).call(self.0.get(), &[], false) {
                interface_fn!(object_destroy)(self.0.get());
            }
        }
    }
}
