//! `ArcwayHoming2D` and `ArcwayHoming3D`.

use arcway::glam::{DMat3, DVec3};
use arcway::{Homing, Leg, Trajectory};
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use crate::clock;
use crate::convert::{Vector, rounded_transform, scale_of};
use crate::engine::Handle;
use crate::fault::{Complaint, Fault, Outcome, finite, reported, set_finite, warnings};
use crate::trajectory::ArcwayTrajectory;

/// The class must also have `UP`, across which it swings, `fn face(&mut self, direction)`, and
/// `fn up_for(offset)`, about which an offset that the user has set turns.
macro_rules! homing_class {
    (
        $(#[$($doc:tt)*])*
        $class:ident: $base:ident, $interface:ident, $notification:ident, $vector:ident, at $speed:tt,
        named in $names:ident;
        fields { $($fields:tt)* }
    ) => {
        // A property's setter must take its type. This has Godot call one that takes any.
        #[allow(non_upper_case_globals)]
        impl $names {
            const chase: &str = "set_target";
        }

        $(#[$($doc)*])*
        ///
        /// Set `target` or `target_position`, and call `launch`. It flies in global space at a
        /// constant speed, however the target moves, and lands exactly on it.
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// The shape of the flight. Without one it flies straight.
            #[export]
            trajectory: Option<Gd<ArcwayTrajectory>>,
            /// What to chase. If it is freed, the flight ends where it was last seen.
            #[export]
            #[var(get, set = chase)]
            target: PhantomVar<Option<Gd<$base>>>,
            /// Where to fly, in global space. It follows `target` while there is one.
            #[export]
            target_position: $vector,
            /// World units a second.
            #[export(range = (0.0, 1000.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = $speed)]
            speed: f64,
            /// The direction and scale of the swing, in global space: point it up for a lob. Zero
            /// swings to the side, by the trajectory's own amounts. It is read at launch. In 3D
            /// its level part turns with the line to the target.
            #[export]
            offset: $vector,
            /// Turns the node to face the way it flies.
            #[export]
            #[init(val = true)]
            rotates: bool,
            $($fields)*
            /// Whether it is on its way. Turn it off to pause, or on in a scene to launch at once.
            #[export]
            #[var(set)]
            flying: bool,
            /// When it moves: one of the `PROCESS_CALLBACK_` constants.
            #[export(enum = (Physics, Idle, Manual))]
            #[var(set)]
            #[init(val = clock::IDLE)]
            process_callback: i64,
            target_id: Option<InstanceId>,
            flight: Option<Homing>,
            complaint: Complaint,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// Moves on each physics tick.
            #[constant]
            const PROCESS_CALLBACK_PHYSICS: i64 = clock::PHYSICS;
            /// Moves on each drawn frame.
            #[constant]
            const PROCESS_CALLBACK_IDLE: i64 = clock::IDLE;
            /// Moves only when `advance` is called.
            #[constant]
            const PROCESS_CALLBACK_MANUAL: i64 = clock::MANUAL;

            /// It has landed on the target, and stopped flying.
            #[signal]
            fn arrived();

            /// Starts a new flight, from wherever the node is at its next step.
            #[func]
            fn launch(&mut self) {
                self.flight = None;
                self.set_flying(true);
                self.aim();
            }

            /// Flies on for `delta` seconds, if it is flying.
            #[func(gd_self)]
            fn advance(mut this: Gd<Self>, delta: f64) {
                if reported(finite("delta", delta)).is_some() && this.bind_mut().step(delta) {
                    this.emit_signal("arrived", &[]);
                }
            }

            /// The way that it is flying, in global space. It is zero before the first step.
            #[func]
            fn get_direction(&self) -> $vector {
                Vector::rounded(self.flight.unwrap_or_default().direction)
            }

            #[func]
            fn get_target(&self) -> Option<Gd<$base>> {
                Gd::try_from_instance_id(self.target_id?).ok()
            }

            // A typed call would hand over a freed node unchecked.
            #[func]
            fn set_target(&mut self, target: Variant) {
                match target.try_to() {
                    Ok(target) => self.chase(target),
                    Err(_) => godot_error!("Arcway: target must be null or a living {}", $base::class_id()),
                }
            }

            #[func]
            fn set_speed(&mut self, speed: f64) {
                set_finite(&mut self.speed, "speed", speed);
            }

            #[func]
            fn set_flying(&mut self, flying: bool) {
                self.flying = flying;
                let callback = self.process_callback;
                clock::run(&mut self.base_mut(), callback, flying);
                self.base_mut().update_configuration_warnings();
            }

            #[func]
            fn set_process_callback(&mut self, callback: i64) {
                clock::choose(&mut self.process_callback, callback);
                self.set_flying(self.flying);
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                if let $notification::INTERNAL_PROCESS | $notification::INTERNAL_PHYSICS_PROCESS = what {
                    let delta = clock::delta(Handle::of_base(&self.base), self.process_callback);
                    if self.step(delta) {
                        // Deferred, so that the node is not borrowed while handlers run.
                        self.base_mut().call_deferred("emit_signal", vslice!["arrived"]);
                    }
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let aimless = self.get_target().is_none() && self.target_position == $vector::ZERO;
                let advice = "It will fly to the origin. Set a target or a target position.";
                warnings([(self.flying && aimless).then(|| Fault(advice.into()))])
            }
        }

        impl $class {
            fn chase(&mut self, target: Option<Gd<$base>>) {
                self.target_id = target.map(|target| target.instance_id());
                self.aim();
                self.base_mut().update_configuration_warnings();
            }

            fn aim(&mut self) {
                let target = self.get_target().filter(|target| target.is_inside_tree());
                // In the editor this would change the scene.
                if let Some(target) = target.filter(|_| !godot::init::is_editor_hint()) {
                    self.target_position = target.get_global_position();
                }
            }

            /// Returns whether it has arrived.
            fn step(&mut self, delta: f64) -> bool {
                if !self.flying || !self.base().is_inside_tree() {
                    return false;
                }
                self.aim();
                let flown = self.flown(self.speed * delta);
                let Some(flight) = self.complaint.reported(flown) else { return false };
                self.flight = Some(flight).filter(|flight| !flight.has_arrived());
                self.base_mut().set_global_position(Vector::rounded(flight.position));
                if self.rotates {
                    self.face(flight.direction);
                }
                if flight.has_arrived() {
                    self.set_flying(false);
                }
                flight.has_arrived()
            }

            fn flown(&self, distance: f64) -> Outcome<Homing> {
                let leg = Leg {
                    from: self.base().get_global_position().exact(),
                    to: self.target_position.exact(),
                    offset: self.offset.exact(),
                };
                let up = if leg.offset == DVec3::ZERO { Self::UP } else { Self::up_for(leg.offset) };
                match &self.trajectory {
                    Some(shape) => fly(shape.bind().trajectory(), self.flight, leg, up, distance),
                    None => fly(&Trajectory::linear(), self.flight, leg, up, distance),
                }
            }
        }
    };
}

/// Goes on with `flight` from the start of `leg`, or else launches one there.
fn fly(
    trajectory: &Trajectory,
    flight: Option<Homing>,
    leg: Leg,
    up: DVec3,
    distance: f64,
) -> Outcome<Homing> {
    let mut flight = match flight {
        Some(flight) => flight,
        None if leg.offset != DVec3::ZERO => trajectory.launch_with_up(&leg, up)?,
        None => trajectory.launch_with_up(&Leg::sideways(leg.from, leg.to, up)?, up)?,
    };
    // Unless a script has moved the node, the flight's doubles are better than its floats.
    if flight.position.distance(leg.from) > f64::from(f32::EPSILON) * leg.from.length() {
        flight.position = leg.from;
    }
    trajectory.home(&mut flight, leg.to, distance)?;
    Ok(flight)
}

homing_class! {
    /// Flies an `ArcwayTrajectory` to a moving target in 2D.
    ArcwayHoming2D: Node2D, INode2D, CanvasItemNotification, Vector2, at 400.0,
    named in __godot_ArcwayHoming2D_Funcs;
    fields {}
}

impl ArcwayHoming2D {
    const UP: DVec3 = DVec3::Z;

    /// A lob's up is in the plane, so its offset does not turn.
    fn up_for(offset: DVec3) -> DVec3 {
        offset
    }

    fn face(&mut self, direction: DVec3) {
        self.base_mut().set_global_rotation(Vector2::rounded(direction).angle());
    }
}

homing_class! {
    /// Flies an `ArcwayTrajectory` to a moving target in 3D.
    ArcwayHoming3D: Node3D, INode3D, Node3DNotification, Vector3, at 10.0,
    named in __godot_ArcwayHoming3D_Funcs;
    fields {
        /// Leads with +Z, as imported models do, in place of -Z.
        #[export]
        use_model_front: bool,
    }
}

impl ArcwayHoming3D {
    const UP: DVec3 = DVec3::Y;

    fn up_for(_offset: DVec3) -> DVec3 {
        Self::UP
    }

    fn face(&mut self, direction: DVec3) {
        let back = if self.use_model_front { direction } else { -direction };
        let right = Self::UP.cross(back).normalize_or(DVec3::X);
        let mut node = self.base_mut();
        let scale = DMat3::from_diagonal(scale_of(node.get_global_basis()));
        let basis = DMat3::from_cols(right, back.cross(right), back) * scale;
        node.set_global_basis(rounded_transform(arcway::glam::DAffine3::from_mat3(basis)).basis);
    }
}
