//! Many projectiles of one trajectory in one call.
//!
//! A chunk is laid out in columns and taken through each stage of the usual step in turn, so that
//! every stage vectorises. The few steps that are not usual are then finished one by one.

use std::fmt::Display;

use bytemuck::Zeroable;
use glam::DVec3;

use super::state::Homing;
use super::step::{Step, TRIES};
use crate::error::{Item, Result, check_count};
use crate::numeric::nodes;
use crate::numeric::simd::dispatch;
use crate::trajectory::{GROUP, Trajectory};

/// A chunk takes 265 bytes of stack for each projectile. With 32, a failing call would pass 12 KB.
const CHUNK: usize = 24;
/// Up to this many steps are quicker one by one than as a chunk.
const FEW: usize = 4;

type Column = [f64; CHUNK];
type Vectors = nodes::Vectors<CHUNK>;

impl Trajectory {
    /// [`Self::home`] for each projectile, with its own target and distance. A bad item is left as
    /// it was and spoils no other; the error names the first.
    pub fn home_batch(
        &self,
        homings: &mut [Homing],
        targets: &[DVec3],
        distances: &[f64],
    ) -> Result<()> {
        check_count("targets", targets.len(), homings.len())?;
        check_count("distances", distances.len(), homings.len())?;
        let mut outcome = Ok(());
        let mut singly = |index: usize, homing: &mut Homing| {
            let item = |name| Item(name, index);
            let names: [&dyn Display; 3] = [&item("homings"), &item("targets"), &item("distances")];
            if let Err(error) = self.home_named(homing, targets[index], distances[index], &names)
                && outcome.is_ok()
            {
                outcome = Err(error);
            }
        };
        if homings.len() <= FEW {
            homings.iter_mut().enumerate().for_each(|(index, homing)| singly(index, homing));
            return outcome;
        }
        let mut chunk = Chunk::zeroed();
        let requests = targets.chunks(CHUNK).zip(distances.chunks(CHUNK));
        for (number, (homings, (targets, distances))) in
            homings.chunks_mut(CHUNK).zip(requests).enumerate()
        {
            chunk.load(homings, targets, distances);
            chunk.sample(self, homings.len());
            chunk.turn();
            chunk.guess();
            for _ in 0..TRIES {
                chunk.sample(self, homings.len());
                chunk.try_share(self.stretches());
                if chunk.is_end[..homings.len()].iter().filter(|is_end| !**is_end).count() <= FEW {
                    break;
                }
            }
            for (i, homing) in homings.iter_mut().enumerate() {
                if chunk.is_end[i] && homing.is_reserved_zero() {
                    homing.update(&chunk.moved(i));
                } else {
                    singly(number * CHUNK + i, homing);
                }
            }
        }
        outcome
    }
}

/// A short chunk repeats its last item, so that every row holds a real step. The repeats' results
/// are not used.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Chunk {
    position: Vectors,
    offset: Vectors,
    up: Vectors,
    heading: Vectors,
    to_target: Vectors,
    target: Vectors,
    t: Column,
    distance: Column,
    k: Column,
    /// Where to sample the trajectory next, and k with its derivatives there.
    sample_t: Column,
    sampled: [Column; 4],
    share: Column,
    moved: Vectors,
    direction: Vectors,
    is_end: [bool; CHUNK],
}

impl Chunk {
    fn load(&mut self, homings: &[Homing], targets: &[DVec3], distances: &[f64]) {
        for i in 0..CHUNK {
            let item = i.min(homings.len() - 1);
            let homing = &homings[item];
            self.position.set(i, homing.position);
            self.offset.set(i, homing.offset);
            self.up.set(i, homing.up);
            self.heading.set(i, homing.heading);
            self.to_target.set(i, homing.to_target);
            self.target.set(i, targets[item]);
            self.distance[i] = distances[item];
            (self.t[i], self.sample_t[i]) = (homing.t, homing.t);
        }
    }

    #[inline(always)]
    fn step(&self, i: usize) -> Step {
        let (position, offset) = (self.position.get(i), self.offset.get(i));
        let (up, heading, to_target) = (self.up.get(i), self.heading.get(i), self.to_target.get(i));
        let homing =
            Homing { position, offset, t: self.t[i], up, heading, to_target, ..Homing::default() };
        Step { homing, target: self.target.get(i), distance: self.distance[i], k: self.k[i] }
    }

    #[inline(always)]
    fn moved(&self, i: usize) -> Homing {
        let (position, direction) = (self.moved.get(i), self.direction.get(i));
        let (t, to_target) = (self.sample_t[i], self.to_target.get(i));
        Homing { position, direction, t, to_target, ..self.step(i).homing }
    }

    fn sample(&mut self, trajectory: &Trajectory, count: usize) {
        trajectory.sample(&self.sample_t[..count.next_multiple_of(GROUP)], &mut self.sampled);
    }

    fn turn(&mut self) {
        self.k = self.sampled[0];
        dispatch!(_ => {
            for i in 0..CHUNK {
                let turned = self.step(i).turned().homing;
                self.offset.set(i, turned.offset);
                self.heading.set(i, turned.heading);
            }
        });
    }

    fn guess(&mut self) {
        dispatch!(_ => {
            for i in 0..CHUNK {
                let step = self.step(i);
                self.share[i] = step.guess(self.sampled.each_ref().map(|row| row[i]));
                self.sample_t[i] = step.t_at(self.share[i]);
            }
        });
    }

    fn try_share(&mut self, stretches: usize) {
        dispatch!(_ => {
            for i in 0..CHUNK {
                let (k, slope) = (self.sampled[0][i], self.sampled[1][i]);
                let (step, share) = (self.step(i), self.share[i]);
                let (moved, is_end) = step.try_share(share, k, slope, stretches);
                let corrected = step.corrected(share, k, slope);
                self.share[i] = if is_end { share } else { corrected };
                self.sample_t[i] = step.t_at(self.share[i]);
                self.moved.set(i, moved.position);
                self.direction.set(i, moved.direction);
                self.to_target.set(i, moved.to_target);
                self.is_end[i] = is_end;
            }
        });
    }
}
