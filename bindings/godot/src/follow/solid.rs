//! `ArcwayFollow3D`, and Godot's rotation modes.

use arcway::glam::{DAffine3, DMat3, DVec3, dvec3};
use arcway::{Axes, FrameMode, Path};
use godot::classes::notify::Node3DNotification;
use godot::classes::path_follow_3d::RotationMode;
use godot::classes::{Path3D, PathFollow3D};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};

use super::class::follower_class;
use crate::convert::{rounded_transform, scale_of};
use crate::engine;
use crate::fault::{Outcome, chosen};

follower_class! {
    /// Follows its parent `Path3D` at true speed.
    ///
    /// It has the properties and methods of `PathFollow3D`, so Change Type swaps one for the other.
    /// Set `speed` or `profile` and it moves by itself, with signals at markers and ends.
    ArcwayFollow3D: Node3D, INode3D, Node3DNotification, under Path3D, in "m",
    named in __godot_ArcwayFollow3D_Funcs;

    fields {
        /// The offset sideways, along the node's own X.
        #[export]
        #[var(set)]
        h_offset: f64,
        /// The offset upwards, along the node's own Y.
        #[export]
        #[var(set)]
        v_offset: f64,
        /// How it turns. `ROTATION_NONE` does not, `ROTATION_Y` only yaws, `ROTATION_XY` and
        /// `ROTATION_ORIENTED` yaw and pitch, and `ROTATION_XYZ` also rolls with the curve.
        #[export(enum = (None, Y, XY, XYZ, Oriented))]
        #[var(get, set)]
        rotation_mode: PhantomVar<i64>,
        /// Leads with +Z, as imported models do, in place of -Z.
        #[export]
        #[var(get = is_using_model_front, set)]
        use_model_front: bool,
        /// Banks by the tilt of the curve's points.
        #[export]
        #[var(get = is_tilt_enabled, set)]
        #[init(val = true)]
        tilt_enabled: bool,
        #[init(val = RotationMode::XYZ)]
        mode: RotationMode,
    }

    methods {
        /// `transform`, with only the rotation that `rotation_mode` allows.
        #[func]
        fn correct_posture(transform: Transform3D, rotation_mode: i64) -> Outcome<Transform3D> {
            Ok(PathFollow3D::correct_posture(transform, mode(rotation_mode)?))
        }

        #[func]
        fn get_rotation_mode(&self) -> i64 {
            self.mode.ord().into()
        }

        #[func]
        fn set_rotation_mode(&mut self, rotation_mode: i64) {
            self.mode = reported(mode(rotation_mode)).unwrap_or(self.mode);
            self.update();
        }

        #[func]
        fn is_using_model_front(&self) -> bool {
            self.use_model_front
        }

        #[func]
        fn set_use_model_front(&mut self, enabled: bool) {
            self.use_model_front = enabled;
            self.update();
        }

        #[func]
        fn is_tilt_enabled(&self) -> bool {
            self.tilt_enabled
        }

        #[func]
        fn set_tilt_enabled(&mut self, enabled: bool) {
            self.tilt_enabled = enabled;
            self.update();
        }
    }
}

struct Style {
    offset: DVec3,
    mode: RotationMode,
    tilts: bool,
    use_model_front: bool,
    face_tangent: bool,
}

impl Default for Style {
    fn default() -> Self {
        let (offset, mode) = (DVec3::ZERO, RotationMode::XYZ);
        Self { offset, mode, tilts: true, use_model_front: false, face_tangent: false }
    }
}

impl ArcwayFollow3D {
    fn style(&self) -> Style {
        Style {
            offset: dvec3(self.h_offset, self.v_offset, 0.0),
            mode: self.mode,
            tilts: self.tilt_enabled,
            use_model_front: self.use_model_front,
            face_tangent: self.face_tangent,
        }
    }
}

/// A transform that has yet to be given the node's own scale.
struct Pose(DAffine3);

fn pose(follower: &Follower<Style>) -> Option<Pose> {
    let (style, (path, distance)) = (&follower.style, follower.place()?);
    let mut pose = posture(path, distance, style.mode, style.tilts);
    let half_turn_if = |turn: bool| {
        if turn && style.mode != RotationMode::NONE { dvec3(-1.0, 1.0, -1.0) } else { DVec3::ONE }
    };
    let front = half_turn_if(style.use_model_front);
    pose.translation += pose.matrix3 * (front * style.offset);
    let signs = front * half_turn_if(follower.backwards && !style.face_tangent);
    pose.matrix3 = pose.matrix3.mul_diagonal_scale(signs);
    Some(Pose(pose))
}

impl Pose {
    fn apply(mut self, node: Handle<Node3D>) {
        self.0.matrix3 =
            self.0.matrix3.mul_diagonal_scale(scale_of(engine::get_transform(node).basis));
        engine::set_transform(node, rounded_transform(self.0));
    }
}

/// Scripts name the type `RotationMode` as well as its constants, which `#[constant]` cannot do.
pub fn register_rotation_modes() {
    let enumerators = RotationMode::all_constants()
        .iter()
        .map(|constant| IntegerConstant::new(constant.godot_name(), constant.value().ord()));
    let kind =
        ConstantKind::Enum { name: "RotationMode".into(), enumerators: enumerators.collect() };
    ExportConstant::new(ArcwayFollow3D::class_id(), kind).register();
}

fn mode(value: i64) -> Outcome<RotationMode> {
    chosen("rotation_mode", value, RotationMode::values())
}

/// Godot locks axes first and tilts afterwards, about the true tangent.
fn posture(path: &Path, distance: f64, mode: RotationMode, tilts: bool) -> DAffine3 {
    if mode == RotationMode::NONE {
        return DAffine3::from_translation(path.position(distance));
    }
    let frame = path.frame(distance);
    let mut pose = frame.transform(Axes::GODOT);
    let rolls = mode == RotationMode::XYZ && path.options().frame_mode == FrameMode::Transported;
    if rolls && tilts {
        return pose;
    }
    let tilt = tilt(path, distance).map(|angle| DMat3::from_axis_angle(frame.forward, angle));
    if let Some(tilt) = tilt {
        pose.matrix3 = tilt.transpose() * pose.matrix3;
    }
    if !rolls {
        // Straight up or down, only the path's own frame knows which way is right.
        let level = frame.forward.cross(DVec3::Y);
        let right = if level.length_squared() > 1e-12 { level } else { pose.x_axis.with_y(0.0) };
        let right = right.normalize_or(DVec3::X);
        let back = if mode == RotationMode::Y { right.cross(DVec3::Y) } else { -frame.forward };
        pose.matrix3 = DMat3::from_cols(right, back.cross(right), back);
    }
    if let Some(tilt) = tilt.filter(|_| tilts) {
        pose.matrix3 = tilt * pose.matrix3;
    }
    pose
}

/// The tilt that the path's frame includes, if its curve has any.
fn tilt(path: &Path, distance: f64) -> Option<f64> {
    let tilts = path.curve().rolls();
    if tilts.is_empty() {
        return None;
    }
    let t = path.parameter(distance);
    let [before, after] = [0, 1].map(|step| tilts[(t as usize + step) % tilts.len()]);
    Some(before + (after - before) * t.fract())
}
