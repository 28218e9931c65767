//! `ArcwayFollow2D`.

use godot::classes::Path2D;
use godot::classes::notify::CanvasItemNotification;

use super::class::follower_class;
use crate::convert::Vector;

follower_class! {
    /// Follows its parent `Path2D` at true speed.
    ///
    /// It has the properties and methods of `PathFollow2D`, so Change Type swaps one for the other.
    /// Set `speed` or `profile` and it moves by itself, with signals at markers and ends.
    ArcwayFollow2D: Node2D, INode2D, CanvasItemNotification, under Path2D, in "px";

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

impl ArcwayFollow2D {
    fn place(&mut self) {
        let Some((path, distance)) = self.follower.place() else { return };
        let position = path.position(distance).truncate();
        let mut offset = arcway::glam::dvec2(self.h_offset, self.v_offset);
        let rotation = self.rotates.then(|| {
            let tangent = path.tangent(distance).truncate();
            offset = tangent.rotate(offset);
            Vector2::rounded(if self.is_turned() { -tangent } else { tangent }.extend(0.0)).angle()
        });
        let mut node = self.base_mut();
        if let Some(rotation) = rotation {
            node.set_rotation(rotation);
        }
        node.set_position(Vector::rounded((position + offset).extend(0.0)));
    }
}
