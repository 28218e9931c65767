//! `ArcwayTrajectory`.

use arcway::{Curve, Leg, Path, Trajectory};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::convert::{like, point};
use crate::fault::{Outcome, index, reported};
use crate::path::ArcwayPath;

/// Bends the way between two points.
///
/// It is an offset k(t) that is zero at both ends. A flight is at
/// `from + (to - from) * t + offset * k(t)`, so one trajectory serves every projectile. Give it to
/// an `ArcwayHoming3D` or `ArcwayHoming2D`, or query it yourself. A value that makes no trajectory
/// is refused with an error.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ArcwayTrajectory {
    /// One of the `KIND_` constants.
    #[export(enum = (Linear, Sine, Polynomial, Spline, RandomSpline))]
    #[var(get, set)]
    kind: PhantomVar<i64>,
    /// How many whole waves a sine makes.
    #[export(range = (0.0, 10.0, 0.01, or_greater, or_less))]
    #[var(get, set)]
    waves: PhantomVar<f64>,
    /// The height of a sine's waves, or the largest offset of a random spline.
    #[export]
    #[var(get, set)]
    amplitude: PhantomVar<f64>,
    /// Fades a sine's waves in and out.
    #[export]
    #[var(get = is_enveloped, set)]
    enveloped: PhantomVar<bool>,
    /// The height of one arch that is added to a sine. With no `amplitude`, it makes a lob.
    #[export]
    #[var(get, set)]
    arch: PhantomVar<f64>,
    /// A polynomial's coefficients, from that of t squared upwards.
    #[export]
    #[var(get, set)]
    coefficients: PhantomVar<PackedFloat64Array>,
    /// The offsets that a spline passes through, evenly spaced between the ends.
    #[export]
    #[var(get, set)]
    offsets: PhantomVar<PackedFloat64Array>,
    /// Picks a random spline, which is the same on every machine.
    #[export]
    #[var(get, set)]
    seed: PhantomVar<i64>,
    /// How many offsets a random spline has.
    #[export(range = (1.0, 16.0, 1.0, or_greater))]
    #[var(get, set)]
    count: PhantomVar<i64>,
    settings: Settings,
    #[init(val = Settings::default().build().expect("the defaults are sound"))]
    trajectory: Trajectory,
    base: Base<Resource>,
}

#[derive(Clone)]
struct Settings {
    kind: i64,
    waves: f64,
    amplitude: f64,
    enveloped: bool,
    arch: f64,
    coefficients: PackedFloat64Array,
    offsets: PackedFloat64Array,
    seed: i64,
    count: i64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            kind: ArcwayTrajectory::KIND_SINE,
            waves: 1.0,
            amplitude: 1.0,
            enveloped: true,
            arch: 0.0,
            coefficients: [-4.0].into(),
            offsets: [1.0, -1.0].into(),
            seed: 0,
            count: 3,
        }
    }
}

impl Settings {
    fn build(&self) -> Outcome<Trajectory> {
        index("kind", self.kind, 5)?;
        Ok(match self.kind {
            ArcwayTrajectory::KIND_SINE => {
                Trajectory::sine(self.waves, self.amplitude, self.enveloped, self.arch)?
            }
            ArcwayTrajectory::KIND_POLYNOMIAL => {
                Trajectory::polynomial(self.coefficients.as_slice())?
            }
            ArcwayTrajectory::KIND_SPLINE => Trajectory::spline(self.offsets.as_slice())?,
            ArcwayTrajectory::KIND_RANDOM_SPLINE => {
                let count = index("count", self.count, arcway::MAX_OFFSETS + 1)?;
                Trajectory::random_spline(self.seed.cast_unsigned(), count, self.amplitude)?
            }
            _ => Trajectory::linear(),
        })
    }
}

/// Declares the class's methods, with a getter and a setter for each setting.
macro_rules! with_accessors {
    ([$($field:ident: $type:ident, $get:ident, $set:ident;)*] $($rest:tt)*) => {
        #[godot_api]
        impl ArcwayTrajectory {
            $(
                #[func]
                fn $get(&self) -> $type {
                    Clone::clone(&self.settings.$field)
                }

                #[func]
                fn $set(&mut self, value: $type) {
                    self.adopt(Settings { $field: value, ..self.settings.clone() });
                }
            )*
            $($rest)*
        }
    };
}

with_accessors! {
    [
        kind: i64, get_kind, set_kind;
        waves: f64, get_waves, set_waves;
        amplitude: f64, get_amplitude, set_amplitude;
        enveloped: bool, is_enveloped, set_enveloped;
        arch: f64, get_arch, set_arch;
        coefficients: PackedFloat64Array, get_coefficients, set_coefficients;
        offsets: PackedFloat64Array, get_offsets, set_offsets;
        seed: i64, get_seed, set_seed;
        count: i64, get_count, set_count;
    ]

    /// The straight line.
    #[constant]
    const KIND_LINEAR: i64 = 0;
    /// Waves, an arch or both.
    #[constant]
    const KIND_SINE: i64 = 1;
    /// A polynomial with the given `coefficients`.
    #[constant]
    const KIND_POLYNOMIAL: i64 = 2;
    /// A smooth curve through the given `offsets`.
    #[constant]
    const KIND_SPLINE: i64 = 3;
    /// A smooth curve through `count` offsets drawn from `seed`.
    #[constant]
    const KIND_RANDOM_SPLINE: i64 = 4;

    /// The offset k(t), with `t` held between 0 and 1.
    #[func]
    fn offset(&self, t: f64) -> f64 {
        self.trajectory.offset(t)
    }

    /// The place at `t` on the flight between two points, swinging along `offset`. Give three
    /// `Vector2` or three `Vector3`, and get one back.
    #[func]
    fn position(&self, from: Variant, to: Variant, offset: Variant, t: f64) -> Outcome<Variant> {
        Ok(like(&from, self.trajectory.position(&leg(&from, &to, &offset)?, t)))
    }

    /// The derivative of `position` by `t`. Divide it by the flight's duration for a velocity.
    #[func]
    fn velocity(&self, from: Variant, to: Variant, offset: Variant, t: f64) -> Outcome<Variant> {
        Ok(like(&from, self.trajectory.velocity(&leg(&from, &to, &offset)?, t)))
    }

    /// One flight as a path, to draw it or to query it by distance.
    #[func]
    fn bake(&self, from: Variant, to: Variant, offset: Variant) -> Outcome<Option<Gd<ArcwayPath>>> {
        let curve = Curve::from_trajectory(&self.trajectory, &leg(&from, &to, &offset)?)?;
        Ok(ArcwayPath::holding(Path::bake(&curve, &Default::default())?))
    }
}

#[godot_api]
impl IResource for ArcwayTrajectory {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let kinds: &[i64] = match property.property_name.to_string().as_str() {
            "waves" | "enveloped" | "arch" => &[Self::KIND_SINE],
            "amplitude" => &[Self::KIND_SINE, Self::KIND_RANDOM_SPLINE],
            "coefficients" => &[Self::KIND_POLYNOMIAL],
            "offsets" => &[Self::KIND_SPLINE],
            "seed" | "count" => &[Self::KIND_RANDOM_SPLINE],
            _ => return,
        };
        if !kinds.contains(&self.settings.kind) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

impl ArcwayTrajectory {
    pub fn trajectory(&self) -> &Trajectory {
        &self.trajectory
    }

    fn adopt(&mut self, settings: Settings) {
        let Some(trajectory) = reported(settings.build()) else { return };
        let other_kind = settings.kind != self.settings.kind;
        (self.settings, self.trajectory) = (settings, trajectory);
        if other_kind {
            self.base_mut().notify_property_list_changed();
        }
        self.base_mut().emit_changed();
    }
}

fn leg(from: &Variant, to: &Variant, offset: &Variant) -> Outcome<Leg> {
    Ok(Leg { from: point("from", from)?, to: point("to", to)?, offset: point("offset", offset)? })
}
