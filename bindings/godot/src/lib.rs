//! The arcway add-on for Godot 4. Doc comments on classes and their members are the editor's help.

// Each module uses only those above it.
mod fault;

mod convert;

mod engine;

mod curves;

mod bake;

mod direct;

mod link;

mod clock;

mod events;

mod path;

mod profile;

mod trajectory;

mod follow;

mod homing;

mod crowd;

mod entry;

use godot::prelude::*;

struct Arcway;

// SAFETY: the library is entered only by Godot, through `entry`, which calls what this generates.
#[gdextension]
unsafe impl ExtensionLibrary for Arcway {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            follow::register_rotation_modes();
        }
    }
}
