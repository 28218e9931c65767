//! One trajectory on many legs, in one call.

use glam::DVec3;

use super::leg::Leg;
use super::offset::{GROUP, OffsetFunction};
use super::{Shape, Trajectory, with_offset_function};
use crate::error::{Item, Result, check_all_finite, check_count, check_point};
use crate::numeric::simd::dispatch;
use crate::numeric::{all_usable, held};
use crate::strided::{Point, Strided};

const CHUNK: usize = 64;
/// Up to this many times are quicker one by one than as a group.
const FEW: usize = 4;

impl Trajectory {
    /// [`Self::position`] for each leg at its own time, relative to `origin`.
    ///
    /// Every item is written. A time that is not finite is held to 0..=1 (NaN to 0), a leg that
    /// is not finite gives zero, and the error names the first of either.
    pub fn positions<'a, P: Point>(
        &self,
        legs: &[Leg],
        times: &[f64],
        origin: DVec3,
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        check_point("origin", origin)?;
        self.evaluate::<0, P>(legs, times, out.into(), |leg, t, k| leg.position(t, k) - origin)
    }

    /// [`Self::velocity`] for each leg at its own time. Bad items are as in [`Self::positions`].
    pub fn velocities<'a, P: Point>(
        &self,
        legs: &[Leg],
        times: &[f64],
        out: impl Into<Strided<'a, P>>,
    ) -> Result<()> {
        self.evaluate::<1, P>(legs, times, out.into(), |leg, _, slope| leg.velocity(slope))
    }

    /// [`Self::series`] at each of `times`, which are whole groups.
    #[inline(never)]
    pub(crate) fn sample<const N: usize>(&self, times: &[f64], rows: &mut [[f64; N]; 4]) {
        dispatch!(_ => with_offset_function!(self, k => {
            for (group, times) in times.as_chunks().0.iter().enumerate() {
                for (row, found) in rows.iter_mut().zip(k.series(times)) {
                    row.as_chunks_mut().0[group] = found;
                }
            }
        }));
    }

    fn evaluate<const ORDER: usize, P: Point>(
        &self,
        legs: &[Leg],
        times: &[f64],
        mut out: Strided<P>,
        place: impl Fn(&Leg, f64, f64) -> DVec3,
    ) -> Result<()> {
        check_count("times", times.len(), legs.len())?;
        check_count("out", out.len(), legs.len())?;
        let (mut chunk, mut all_valid) =
            (Chunk { times: [0.0; CHUNK], values: [0.0; CHUNK] }, true);
        for (legs, times) in legs.chunks(CHUNK).zip(times.chunks(CHUNK)) {
            let usable = chunk.fill::<ORDER>(self, legs, times);
            all_valid &= usable;
            let mut out = out.take_front(legs.len());
            for (index, leg) in legs.iter().enumerate() {
                out.set(index, P::from_exact(place(leg, chunk.times[index], chunk.values[index])));
            }
            if !usable {
                let bad = legs.iter().enumerate().filter(|(_, leg)| is_bad(leg));
                bad.for_each(|(index, _)| out.set(index, P::zeroed()));
            }
        }
        if all_valid { Ok(()) } else { first_error(legs, times) }
    }
}

#[cold]
#[inline(never)]
fn is_bad(leg: &Leg) -> bool {
    !leg.is_usable()
}

#[cold]
#[inline(never)]
fn first_error(legs: &[Leg], times: &[f64]) -> Result<()> {
    check_all_finite("times", times)?;
    legs.iter().enumerate().try_for_each(|(index, leg)| leg.check(Item("legs", index)))
}

/// Times held to 0..=1, and one derivative of k at each.
#[repr(align(64))]
struct Chunk {
    times: [f64; CHUNK],
    values: [f64; CHUNK],
}

impl Chunk {
    /// Returns whether every leg and time is usable.
    #[inline(never)]
    fn fill<const ORDER: usize>(
        &mut self,
        trajectory: &Trajectory,
        legs: &[Leg],
        times: &[f64],
    ) -> bool {
        let usable = self.clamp_times(legs, times);
        let (times, values) = (&self.times[..times.len()], &mut self.values);
        if times.len() <= FEW {
            for (value, &t) in values.iter_mut().zip(times) {
                *value = trajectory.derivatives(t)[ORDER];
            }
            return usable;
        }
        let padded = &self.times[..times.len().next_multiple_of(GROUP)];
        dispatch!(_ => with_offset_function!(trajectory, k => k.fill::<ORDER>(padded, values)));
        usable
    }

    #[inline(never)]
    fn clamp_times(&mut self, legs: &[Leg], times: &[f64]) -> bool {
        dispatch!(_ => {
            let mut usable = all_usable(bytemuck::cast_slice(legs));
            for (&time, t) in times.iter().zip(&mut self.times) {
                usable &= time.is_finite();
                *t = held(time, 0.0, 1.0);
            }
            usable
        })
    }
}
