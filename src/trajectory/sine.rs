//! A sine wave, with an optional envelope and arch.

use std::f64::consts::PI;

use super::offset::{OffsetFunction, Variation};
use crate::error::{Result, check_count, check_number, ensure};
use crate::numeric::{cos_pi, lesser, sin_pi};

/// The most waves of a sine trajectory, of either sign.
pub const MAX_WAVES: f64 = 10_000.0;

#[derive(Debug)]
pub(super) struct Sine {
    half_waves: f64,
    amplitude: f64,
    enveloped: bool,
    arch: f64,
    /// Whether the envelope or the arch needs sin(πt).
    uses_half_sine: bool,
    /// Where the wave alone would end.
    end: f64,
}

impl Sine {
    /// `parameters` are waves, amplitude, enveloped (0 or 1) and arch.
    pub fn new(parameters: &[f64]) -> Result<Self> {
        check_count("parameters", parameters.len(), 4)?;
        let names = ["waves", "amplitude", "enveloped", "arch"];
        names.iter().zip(parameters).try_for_each(|(name, &value)| check_number(name, value))?;
        let (waves, enveloped) = (parameters[0], parameters[2]);
        ensure!(
            waves.abs() <= MAX_WAVES,
            LimitExceeded,
            "waves is {waves:e}, past the limit of {MAX_WAVES}"
        );
        ensure!(enveloped == 0.0 || enveloped == 1.0, InvalidArgument, "enveloped is not 0 or 1");

        let (half_waves, amplitude) = (2.0 * waves, parameters[1]);
        let (enveloped, arch) = (enveloped != 0.0, parameters[3]);
        let uses_half_sine = enveloped || arch != 0.0;
        let ends_at_zero = enveloped || half_waves == f64::from(half_waves as i32);
        let end = if ends_at_zero { 0.0 } else { amplitude * sin_pi(half_waves) };
        Ok(Self { half_waves, amplitude, enveloped, arch, uses_half_sine, end })
    }

    pub fn variation(&self) -> Variation {
        let Self { half_waves, amplitude, arch, .. } = *self;
        // A small part of a wave never reaches its amplitude.
        let height = lesser(PI * half_waves.abs(), 1.0);
        Variation {
            steepness: PI * (amplitude.abs() * (half_waves.abs() + height) + arch.abs()),
            stretches: (2.0 * half_waves.abs()) as usize + 2,
        }
    }

    #[inline(always)]
    fn fill_singly<const ORDER: usize>(&self, times: &[f64], out: &mut [f64]) {
        for (out, &t) in out.iter_mut().zip(times) {
            *out = self.derivatives(t)[ORDER];
        }
    }
}

impl OffsetFunction for Sine {
    #[inline(always)]
    fn derivatives(&self, t: f64) -> [f64; 4] {
        let sine = |half_waves: f64, amplitude: f64| {
            let rate = PI * half_waves;
            let value = amplitude * sin_pi(half_waves * t);
            [value, amplitude * rate * cos_pi(half_waves * t), -rate * rate * value]
        };
        let wave = sine(self.half_waves, self.amplitude);
        let half_sine = if self.uses_half_sine { sine(1.0, 1.0) } else { [0.0; 3] };
        let envelope = if self.enveloped { half_sine } else { [1.0, 0.0, 0.0] };
        [
            wave[0] * envelope[0] + self.arch * half_sine[0] - self.end * t,
            wave[1] * envelope[0] + wave[0] * envelope[1] + self.arch * half_sine[1] - self.end,
            wave[2] * envelope[0]
                + 2.0 * wave[1] * envelope[1]
                + wave[0] * envelope[2]
                + self.arch * half_sine[2],
            -(PI * self.half_waves) * (PI * self.half_waves) * wave[1] * envelope[0]
                + 3.0 * wave[2] * envelope[1],
        ]
    }

    /// Left to itself, a vector loop would compute sin(πt) and then drop it.
    #[inline(always)]
    fn fill<const ORDER: usize>(&self, times: &[f64], out: &mut [f64]) {
        match self.uses_half_sine {
            true => Self { uses_half_sine: true, ..*self }.fill_singly::<ORDER>(times, out),
            false => Self { uses_half_sine: false, ..*self }.fill_singly::<ORDER>(times, out),
        }
    }
}
