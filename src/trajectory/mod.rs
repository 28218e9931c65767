//! Trajectories: an offset k(t) that bends the way between any two points.

mod batch;
mod leg;
mod polynomial;
mod sine;
mod spline;

use std::sync::Arc;

use glam::DVec3;

use crate::error::{Result, check_limit, check_number, check_numbers, ensure, numbered};
use crate::math::held;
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
pub struct Trajectory {
    kind: TrajectoryKind,
    parameters: Arc<[f64]>,
    steepness: f64,
}

/// How many times a batch evaluates together.
const GROUP: usize = 32;

/// What each kind of trajectory provides, for t in 0..=1.
trait Swing: Sized {
    /// k and its first two derivatives.
    fn derivatives(&self, t: f64) -> [f64; 3];
    /// One of [`Self::derivatives`] at each of `times`.
    #[inline(always)]
    fn fill<const ORDER: usize>(&self, times: &[f64; GROUP], out: &mut [f64; GROUP]) {
        fill_singly::<ORDER>(self, times, out);
    }
    /// A bound on |k'|, and on each term that is summed to give it.
    fn steepness(&self) -> f64;
    /// A number of equal stretches of t, each smooth and with no more than one wiggle.
    fn stretches(&self) -> usize;
}

#[inline(always)]
fn fill_singly<const ORDER: usize>(
    swing: &impl Swing,
    times: &[f64; GROUP],
    out: &mut [f64; GROUP],
) {
    for (out, &t) in out.iter_mut().zip(times) {
        *out = swing.derivatives(t)[ORDER];
    }
}

/// Runs `$body` with `$swing` bound to the trajectory's own type, so that loops specialise.
macro_rules! with_swing {
    ($trajectory:expr, $swing:ident => $body:expr) => {
        match $trajectory.kind {
            TrajectoryKind::Linear | TrajectoryKind::Polynomial => {
                let $swing = Polynomial(&$trajectory.parameters);
                $body
            }
            TrajectoryKind::Sine => {
                let $swing = Sine::new(&$trajectory.parameters);
                $body
            }
            TrajectoryKind::Spline => {
                let $swing = Spline(&$trajectory.parameters);
                $body
            }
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
        let mut trajectory = Self { kind, parameters: parameters.into(), steepness: 0.0 };
        trajectory.steepness = with_swing!(trajectory, swing => swing.steepness());
        check_number("the trajectory's steepest slope", trajectory.steepness)?;
        Ok(trajectory)
    }

    /// The straight line: k = 0.
    pub fn linear() -> Self {
        Self { kind: TrajectoryKind::Linear, parameters: Arc::new([]), steepness: 0.0 }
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
        self.kind
    }

    /// The numbers that define it: see [`TrajectoryKind`].
    pub fn parameters(&self) -> &[f64] {
        &self.parameters
    }

    /// The offset k(t), with t held to 0..=1.
    #[inline]
    pub fn offset(&self, t: f64) -> f64 {
        if t > 0.0 && t < 1.0 { self.derivatives(t)[0] } else { 0.0 }
    }

    /// The place on `leg` at t, held to 0..=1: exactly `from` at 0 and `to` at 1.
    #[inline]
    pub fn position(&self, leg: &Leg, t: f64) -> DVec3 {
        let t = held(t, 0.0, 1.0);
        leg.position(t, self.derivatives(t)[0])
    }

    /// The derivative of [`Self::position`] by t. Divide it by the flight's duration for a
    /// velocity in time.
    #[inline]
    pub fn velocity(&self, leg: &Leg, t: f64) -> DVec3 {
        leg.velocity(self.derivatives(held(t, 0.0, 1.0))[1])
    }

    /// k and its first two derivatives, for t in 0..=1. What the caller drops is not computed.
    #[inline(always)]
    pub(crate) fn derivatives(&self, t: f64) -> [f64; 3] {
        with_swing!(self, swing => swing.derivatives(t))
    }

    /// A bound on |k'|, and on each term that is summed to give it.
    pub(crate) fn steepness(&self) -> f64 {
        self.steepness
    }

    /// A number of equal stretches of t, each smooth and with no more than one wiggle.
    pub(crate) fn stretches(&self) -> usize {
        with_swing!(self, swing => swing.stretches())
    }

    /// The memory that it keeps alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.parameters) + size_of::<[usize; 2]>()
    }
}
