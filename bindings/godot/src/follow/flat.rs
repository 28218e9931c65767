//! `ArcwayFollow2D`.

use arcway::glam::{DVec2, dvec2};
use godot::classes::Path2D;
use godot::classes::notify::CanvasItemNotification;

use super::class::follower_class;
use crate::convert::Vector;
use crate::engine;

follower_class! {
    /// Follows its parent `Path2D` at true speed.
    ///
    /// It has the properties and methods of `PathFollow2D`, so Change Type swaps one for the other.
    /// Set `speed` or `profile` and it moves by itself, with signals at markers and ends.
    ArcwayFollow2D: Node2D, INode2D, CanvasItemNotification, under Path2D, in "px",
    named in __godot_ArcwayFollow2D_Funcs;

    fields {
        /// The offset along the tangent, or along the parent's X if `rotates` is off.
        #[export]
        #[var(set)]
        h_offset: f64,
        /// The offset across the curve, or along the parent's Y if `rotates` is off.
        #[export]
        #[var(set)]
        v_offset: f64,
        /// Turns the node so that its +X follows the curve.
        #[export]
        #[var(get = is_rotating, set)]
        #[init(val = true)]
        rotates: bool,
    }

    methods {
        #[func]
        fn is_rotating(&self) -> bool {
            self.rotates
        }

        #[func]
        fn set_rotates(&mut self, enabled: bool) {
            self.rotates = enabled;
            self.update();
        }
    }
}

#[derive(Default)]
struct Style {
    offset: DVec2,
    rotates: bool,
    face_tangent: bool,
}

impl ArcwayFollow2D {
    fn style(&self) -> Style {
        let offset = dvec2(self.h_offset, self.v_offset);
        Style { offset, rotates: self.rotates, face_tangent: self.face_tangent }
    }
}

struct Pose {
    position: Vector2,
    rotation: Option<real>,
}

fn pose(follower: &Follower<Style>) -> Option<Pose> {
    let (style, (path, distance)) = (&follower.style, follower.place()?);
    let tangent = if style.rotates { path.tangent(distance).truncate() } else { DVec2::X };
    let position = path.position(distance) + tangent.rotate(style.offset).extend(0.0);
    let facing = if follower.backwards && !style.face_tangent { -tangent } else { tangent };
    let rotation = style.rotates.then(|| Vector2::rounded(facing.extend(0.0)).angle());
    Some(Pose { position: Vector::rounded(position), rotation })
}

impl Pose {
    fn apply(self, node: Handle<Node2D>) {
        if let Some(rotation) = self.rotation {
            engine::set_rotation(node, rotation.into());
        }
        engine::set_position(node, self.position);
    }
}
