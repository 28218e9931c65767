//! The arcway add-on for Godot 4. Doc comments on classes and their members are the editor's help.

// Each module uses only those above it.
mod fault;

mod convert;

mod curves;

mod bake;

mod link;

mod clock;

mod events;

mod path;

mod profile;

mod trajectory;

mod follow;

mod homing;

mod crowd;

use godot::prelude::*;

struct Arcway;

// SAFETY: the library is entered only by Godot, through the entry point that this generates.
// A release build does not check that an object is alive, so no `Gd` may outlive one. Resources are
// counted, a parent is held only while its child is in the tree, a target is held by its id, and a
// node is checked with `is_instance_valid` after each signal. A debug build checks all this.
#[gdextension]
unsafe impl ExtensionLibrary for Arcway {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            path::register_queries();
            follow::register_rotation_modes();
        }
    }
}
