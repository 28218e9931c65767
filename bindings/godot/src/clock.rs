//! When nodes move by themselves. They use internal processing, which leaves `_process` and
//! `set_process` to their scripts.

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::{self, Handle};
use crate::fault::{index, reported};

pub const PHYSICS: i64 = 0;
pub const IDLE: i64 = 1;
pub const MANUAL: i64 = 2;

/// A node that can usually take its tick without being borrowed.
pub trait Ticking: GodotClass {
    /// Returns false, having done nothing, if it needs the borrow.
    fn tick(this: Handle<Self::Base>, callback: i64) -> bool;
}

/// Stores a new `process_callback`, unless there is no such choice.
pub fn choose(callback: &mut i64, value: i64) {
    if reported(index("process_callback", value, 3)).is_some() {
        *callback = value;
    }
}

/// Starts or stops a node's clock. It never runs in the editor.
pub fn run(node: &mut Node, callback: i64, moving: bool) {
    let moving = moving && !Engine::singleton().is_editor_hint();
    node.set_process_internal(moving && callback == IDLE);
    node.set_physics_process_internal(moving && callback == PHYSICS);
}

/// The time that the current tick stands for.
pub fn delta(node: Handle<impl Inherits<Node>>, callback: i64) -> f64 {
    match callback {
        PHYSICS => engine::get_physics_process_delta_time(node),
        _ => engine::get_process_delta_time(node),
    }
}
