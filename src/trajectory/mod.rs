//! Trajectories: an offset k(t) that bends the way between any two points.

mod batch;
mod leg;
mod polynomial;
mod sine;
mod spline;

use std::sync::Arc;

use glam::DVec3;

use crate::error::{Result, check_limit, check_number, check_numbers, ensure, numbered};
use crate::numeric::held;
pub use leg::Leg;
use polynomial::Polynomial;
use sine::Sine;
use spline::Spline;

/// The most waves of a sine trajectory, of either sign.
pub const MAX_WAVES: f64 = 10_000.0;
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
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectory(Arc<Shared>);

#[derive(Debug, PartialEq)]
struct Shared {
    kind: TrajectoryKind,
    parameters: Box<[f64]>,
    prepared: Prepared,
}

/// What a kind works out from its parameters, once.
#[derive(Debug, PartialEq)]
struct Prepared {
    shape: Shape,
    /// A bound on |k'|, and on each term that is summed to give it.
    steepness: f64,
    /// A number of equal stretches of t, each smooth and with no more than one wiggle.
    stretches: usize,
}

#[derive(Debug, PartialEq)]
#[repr(u8)]
enum Shape {
    Polynomial(Polynomial),
    Sine(Sine),
    Spline(Spline),
}

/// How many times a batch evaluates together.
pub(crate) const GROUP: usize = 8;

/// What each kind of trajectory provides, for t in 0..=1.
trait Swing: Sized {
    /// k, its first two derivatives, and an estimate of the third.
    fn derivatives(&self, t: f64) -> [f64; 4];
    /// All of them at each of `times`, a row for each.
    #[inline(always)]
    fn series(&self, times: &[f64; GROUP]) -> [[f64; GROUP]; 4] {
        let mut rows = [[0.0; GROUP]; 4];
        for (i, &t) in times.iter().enumerate() {
            [rows[0][i], rows[1][i], rows[2][i], rows[3][i]] = self.derivatives(t);
        }
        rows
    }
    /// One of them at each of `times`, which are whole groups.
    #[inline(always)]
    fn fill<const ORDER: usize>(&self, times: &[f64], out: &mut [f64]) {
        for (times, out) in times.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
            *out = self.series(times)[ORDER];
        }
    }
}

/// Runs `$body` with `$swing` bound to the trajectory's own type, so that loops specialise.
macro_rules! with_swing {
    ($trajectory:expr, $swing:ident => $body:expr) => {
        match &$trajectory.0.prepared.shape {
            Shape::Polynomial($swing) => $body,
            Shape::Sine($swing) => $body,
            Shape::Spline($swing) => $body,
        }
    };
}
use with_swing;

impl Trajectory {
    /// A trajectory from its kind and parameters, as [`Self::kind`] and [`Self::parameters`]
    /// give them.
    pub fn new(kind: TrajectoryKind, parameters: &[f64]) -> Result<Self> {
        let check_each = |name, limit| {
            check_limit(name, parameters.len(), limit)?;
            check_numbers(name, parameters)
        };
        match kind {
            TrajectoryKind::Linear => {
                ensure!(parameters.is_empty(), InvalidArgument, "a line has no parameters");
            }
            TrajectoryKind::Sine => Sine::check(parameters)?,
            TrajectoryKind::Polynomial => check_each("coefficients", MAX_COEFFICIENTS)?,
            TrajectoryKind::Spline => check_each("offsets", MAX_OFFSETS)?,
        }
        let trajectory = Self::prepared(kind, parameters);
        check_number("the trajectory's steepest slope", trajectory.steepness())?;
        Ok(trajectory)
    }

    fn prepared(kind: TrajectoryKind, parameters: &[f64]) -> Self {
        let prepared = match kind {
            TrajectoryKind::Linear | TrajectoryKind::Polynomial => Polynomial::prepare(parameters),
            TrajectoryKind::Sine => Sine::prepare(parameters),
            TrajectoryKind::Spline => Spline::prepare(parameters),
        };
        Self(Arc::new(Shared { kind, parameters: parameters.into(), prepared }))
    }

    /// The straight line: k = 0.
    pub fn linear() -> Self {
        Self::prepared(TrajectoryKind::Linear, &[])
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
        Self::spline(&spline::draw_offsets(seed, count, amplitude))
    }

    /// Which kind of trajectory this is. A random spline is a spline.
    pub fn kind(&self) -> TrajectoryKind {
        self.0.kind
    }

    /// The numbers that define it: see [`TrajectoryKind`].
    pub fn parameters(&self) -> &[f64] {
        &self.0.parameters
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
        let [k, slope, bend, _] = self.series(t);
        [k, slope, bend]
    }

    /// [`Self::derivatives`] and an estimate of the third. A t outside 0..=1 is harmless.
    #[inline(always)]
    pub(crate) fn series(&self, t: f64) -> [f64; 4] {
        with_swing!(self, swing => swing.derivatives(t))
    }

    /// A bound on |k'|, and on each term that is summed to give it.
    pub(crate) fn steepness(&self) -> f64 {
        self.0.prepared.steepness
    }

    /// A number of equal stretches of t, each smooth and with no more than one wiggle.
    pub(crate) fn stretches(&self) -> usize {
        self.0.prepared.stretches
    }

    /// The memory that it keeps alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        let terms = match &self.0.prepared.shape {
            Shape::Polynomial(polynomial) => size_of_val(&*polynomial.high),
            Shape::Sine(_) => 0,
            Shape::Spline(spline) => size_of_val(&*spline.0),
        };
        size_of::<(Shared, [usize; 2])>() + size_of_val(self.parameters()) + terms
    }
}
