//! Frames in bulk. A chunk's cells are found, then evaluated, then normalised with one item in
//! each vector lane. Every item gets the bits of the single call.

use fearless_simd::{Simd, prelude::*};
use glam::DVec3;

use super::{Frame, orient};
use crate::numeric::all_finite;
use crate::numeric::simd::dispatch;
use crate::runtime::Path;

/// The most items in a chunk. Twice as many would take a crowd past 16 KB of stack.
pub(crate) const CHUNK: usize = 32;

/// Up to this many items are quicker one by one than clearing a chunk is.
pub(crate) const FEW: usize = 4;

/// One number for each item.
pub(crate) type Row = [f64; CHUNK];

/// One vector for each item.
pub(crate) type Vectors<const N: usize = CHUNK> = crate::numeric::vectors::Vectors<N>;

/// The frames of up to [`CHUNK`] items.
#[repr(C, align(64))]
pub(crate) struct Chunk {
    pub position: Vectors,
    pub forward: Vectors,
    pub up: Vectors,
    /// Each item's position, and each one's velocity, as three numbers. They are written four
    /// at a time, so there is room to spare.
    samples: [[f64; 3 * CHUNK + 8]; 2],
}

impl Chunk {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = Vectors::ZERO;
        Self { position: zero, forward: zero, up: zero, samples: [[0.0; 3 * CHUNK + 8]; 2] }
    }

    #[inline(always)]
    pub fn frame(&self, index: usize) -> Frame {
        let Self { position, forward, up, .. } = self;
        Frame { position: position.get(index), forward: forward.get(index), up: up.get(index) }
    }

    /// Returns whether every distance was finite. `flat` frames lie in the XY plane, with +Z up.
    pub fn fill(&mut self, path: &Path, distances: &[f64], flat: bool) -> bool {
        dispatch!(simd => self.fill_with(simd, path, distances, flat))
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, path: &Path, distances: &[f64], flat: bool) -> bool {
        let (table, count) = (path.table(), distances.len());
        assert!(count <= CHUNK);
        let (mut places, mut found) = ([0; CHUNK], [(table.cells().get(0), 0.0); CHUNK]);
        for (index, &distance) in distances.iter().enumerate() {
            let (place, cell, u) = table.locate(distance);
            (places[index], found[index]) = (place as u32, (cell, u));
        }

        let [positions, velocities] = &mut self.samples;
        for (index, &(cell, u)) in found[..count].iter().enumerate() {
            cell.position_lanes(simd, u).store_slice(&mut positions[3 * index..][..4]);
            cell.velocity_lanes(simd, u).store_slice(&mut velocities[3 * index..][..4]);
            if u >= 1.0 {
                path.any_position(distances[index]).write_to_slice(&mut positions[3 * index..]);
            }
        }

        match if flat { Some(DVec3::Z) } else { path.stored_frames().constant_guide() } {
            Some(guide) => (0..3).for_each(|axis| self.up.0[axis] = [guide[axis]; CHUNK]),
            None => {
                for index in 0..count {
                    self.up.set(
                        index,
                        path.stored_frames().guide(simd, places[index] as usize, found[index].1),
                    );
                }
            }
        }

        // Whole vectors need no scalar loop after them. The spare items are never read.
        let padded = count.next_multiple_of(8).min(CHUNK);
        let mut unsound = 0u64;
        for index in 0..padded {
            let velocity = sample(velocities, index);
            let velocity = if flat { velocity.with_z(0.0) } else { velocity };
            let (forward, up, sound) = orient(velocity, self.up.get(index));
            self.position.set(index, sample(positions, index));
            self.forward.set(index, forward);
            self.up.set(index, up);
            unsound |= u64::from(!sound & (index < count));
        }
        if unsound != 0 {
            self.orient_singly(path, distances, flat);
        }
        if flat {
            self.up.0[2] = [1.0; CHUNK];
        }
        all_finite(distances)
    }

    #[cold]
    fn orient_singly(&mut self, path: &Path, distances: &[f64], flat: bool) {
        for (index, &distance) in distances.iter().enumerate() {
            let frame = if flat { path.flat_frame(distance) } else { path.any_frame(distance) };
            self.forward.set(index, frame.forward);
            self.up.set(index, frame.up);
        }
    }
}

#[inline(always)]
fn sample(all: &[f64], index: usize) -> DVec3 {
    DVec3::new(all[3 * index], all[3 * index + 1], all[3 * index + 2])
}
