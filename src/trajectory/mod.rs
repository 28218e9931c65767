//! Trajectories: an offset k(t) that bends the way between any two points.

mod batch;
mod leg;
mod offset;
mod polynomial;
mod sine;
mod spline;

use glam::DVec3;

use crate::error::{Result, check_limit, check_number, check_numbers, ensure, numbered};
use crate::memory::{List, Shared};
use crate::numeric::held;
pub use leg::Leg;
pub(crate) use leg::unit_up;
pub(crate) use offset::GROUP;
use offset::{OffsetFunction, Variation};
use polynomial::Polynomial;
pub use sine::MAX_WAVES;
use sine::Sine;
use spline::Spline;

/// The most coefficients of a polynomial trajectory.
pub const MAX_COEFFICIENTS: usize = 64;
/// The most offsets of a spline trajectory.
pub const MAX_OFFSETS: usize = 1 << 20;

/// The kinds of trajectory, each with the meaning of its [`Trajectory::parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrajectoryKind {
    /// None.
    Linear = 0,
    /// Waves, amplitude, enveloped (0 or 1) and arch.
    Sine = 1,
    /// The coefficients a2 to an.
    Polynomial = 2,
    /// The offsets.
    Spline = 3,
}

numbered!(TrajectoryKind, "kind", [Linear, Sine, Polynomial, Spline]);

/// An offset k(t) with k(0) = k(1) = 0. It has no end points, so one serves every projectile.
/// Cloning shares it.
#[derive(Clone, Debug)]
pub struct Trajectory(Option<Shared<Definition>>);

#[derive(Debug)]
struct Definition {
    kind: TrajectoryKind,
    parameters: List<f64>,
    shape: Shape,
    variation: Variation,
}

/// A trajectory that holds `None` is this. Making a line cannot fail, so it must not allocate.
static LINE: Definition = Definition {
    kind: TrajectoryKind::Linear,
    parameters: List::new(),
    shape: Shape::Polynomial(Polynomial::ZERO),
    variation: Variation { steepness: 0.0, stretches: 1 },
};

/// k in the form that is quickest to evaluate.
#[derive(Debug)]
#[repr(u8)]
enum Shape {
    Polynomial(Polynomial),
    Sine(Sine),
    Spline(Spline),
}

/// Runs `$body` with `$k` bound to the trajectory's own [`OffsetFunction`], so that loops specialise.
macro_rules! with_offset_function {
    ($trajectory:expr, $k:ident => $body:expr) => {
        match &$trajectory.definition().shape {
            Shape::Polynomial($k) => $body,
            Shape::Sine($k) => $body,
            Shape::Spline($k) => $body,
        }
    };
}
use with_offset_function;

impl PartialEq for Trajectory {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.parameters() == other.parameters()
    }
}

impl Trajectory {
    /// A trajectory from its kind and parameters, as [`Self::kind`] and [`Self::parameters`]
    /// give them.
    pub fn new(kind: TrajectoryKind, parameters: &[f64]) -> Result<Self> {
        let check_each = |name, limit| {
            check_limit(name, parameters.len(), limit)?;
            check_numbers(name, parameters)
        };
        let (shape, variation) = match kind {
            TrajectoryKind::Linear => {
                ensure!(parameters.is_empty(), InvalidArgument, "a line has no parameters");
                return Ok(Self::linear());
            }
            TrajectoryKind::Sine => {
                let sine = Sine::new(parameters)?;
                let variation = sine.variation();
                (Shape::Sine(sine), variation)
            }
            TrajectoryKind::Polynomial => {
                check_each("coefficients", MAX_COEFFICIENTS)?;
                (Shape::Polynomial(Polynomial::new(parameters)?), Polynomial::variation(parameters))
            }
            TrajectoryKind::Spline => {
                check_each("offsets", MAX_OFFSETS)?;
                (Shape::Spline(Spline::new(parameters)?), Spline::variation(parameters))
            }
        };
        check_number("the trajectory's steepest slope", variation.steepness)?;
        let parameters = List::from_slice(parameters)?;
        Ok(Self(Some(Shared::new(Definition { kind, parameters, shape, variation })?)))
    }

    /// The straight line: k = 0.
    pub fn linear() -> Self {
        Self(None)
    }

    #[inline(always)]
    fn definition(&self) -> &Definition {
        self.0.as_deref().unwrap_or(&LINE)
    }

    /// k = `amplitude` sin(2π `waves` t), times sin(πt) if `enveloped`, plus `arch` sin(πt).
    /// Where that does not end at zero, t k(1) is subtracted.
    pub fn sine(waves: f64, amplitude: f64, enveloped: bool, arch: f64) -> Result<Self> {
        Self::new(TrajectoryKind::Sine, &[waves, amplitude, f64::from(enveloped), arch])
    }

    /// The polynomial with `coefficients` a2 to an, a0 = 0 and a1 = -(a2 + ... + an).
    pub fn polynomial(coefficients: &[f64]) -> Result<Self> {
        Self::new(TrajectoryKind::Polynomial, coefficients)
    }

    /// Catmull-Rom through `offsets[i]` at t = (i + 1) / (count + 1), and through 0 at each end.
    pub fn spline(offsets: &[f64]) -> Result<Self> {
        Self::new(TrajectoryKind::Spline, offsets)
    }

    /// A spline through `count` offsets drawn evenly from ±`amplitude`. A seed gives the same
    /// offsets on every machine and in every version.
    pub fn random_spline(seed: u64, count: usize, amplitude: f64) -> Result<Self> {
        check_limit("offsets", count, MAX_OFFSETS)?;
        check_number("amplitude", amplitude)?;
        Self::spline(&spline::draw_offsets(seed, count, amplitude)?)
    }

    /// Which kind of trajectory this is. A random spline is a spline.
    pub fn kind(&self) -> TrajectoryKind {
        self.definition().kind
    }

    /// The numbers that define it: see [`TrajectoryKind`].
    pub fn parameters(&self) -> &[f64] {
        &self.definition().parameters
    }

    /// The offset k(t), with t held to 0..=1.
    #[inline(always)]
    pub fn offset(&self, t: f64) -> f64 {
        if t > 0.0 && t < 1.0 { self.derivatives(t)[0] } else { 0.0 }
    }

    /// The place on `leg` at t, held to 0..=1: exactly `from` at 0 and `to` at 1.
    #[inline(always)]
    pub fn position(&self, leg: &Leg, t: f64) -> DVec3 {
        let t = held(t, 0.0, 1.0);
        leg.position(t, self.derivatives(t)[0])
    }

    /// The derivative of [`Self::position`] by t. Divide it by the flight's duration for a
    /// velocity in time.
    #[inline(always)]
    pub fn velocity(&self, leg: &Leg, t: f64) -> DVec3 {
        leg.velocity(self.derivatives(held(t, 0.0, 1.0))[1])
    }

    /// k and its first two derivatives, for t in 0..=1. What the caller drops is not computed.
    #[inline(always)]
    pub(crate) fn derivatives(&self, t: f64) -> [f64; 3] {
        let [k, slope, second, _] = self.series(t);
        [k, slope, second]
    }

    /// [`Self::derivatives`] and an estimate of the third. A t outside 0..=1 is harmless.
    #[inline(always)]
    pub(crate) fn series(&self, t: f64) -> [f64; 4] {
        with_offset_function!(self, k => k.derivatives(t))
    }

    /// A bound on |k'|, and on each term that is summed to give it.
    pub(crate) fn steepness(&self) -> f64 {
        self.definition().variation.steepness
    }

    /// A number of equal stretches of t, each smooth and with at most one oscillation.
    pub(crate) fn stretches(&self) -> usize {
        self.definition().variation.stretches
    }

    /// The memory that it keeps alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        let Some(definition) = &self.0 else { return 0 };
        let terms = match &definition.shape {
            Shape::Polynomial(polynomial) => polynomial.heap_bytes(),
            Shape::Sine(_) => 0,
            Shape::Spline(spline) => spline.heap_bytes(),
        };
        definition.bytes() + size_of_val(self.parameters()) + terms
    }
}
