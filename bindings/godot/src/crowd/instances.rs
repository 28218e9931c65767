//! A crowd's share of a `MultiMesh`.

use arcway::{Crowd, CrowdOptions, Path, Strided};
use bytemuck::{Pod, cast_slice_mut};
use godot::classes::MultiMesh;
use godot::classes::multi_mesh::TransformFormat;
use godot::prelude::*;

use crate::fault::Outcome;

/// The floats that are sent to the renderer, kept so that no frame allocates.
#[derive(Default)]
pub struct Instances(PackedFloat32Array);

impl Instances {
    /// Advances `crowd`, and shows it in `multimesh` if there is one. Colours and custom data are kept.
    pub fn advance<T: Pod>(
        &mut self,
        mut multimesh: Option<Gd<MultiMesh>>,
        path: &Path,
        crowd: Crowd,
        delta: f64,
        options: &CrowdOptions,
    ) -> Outcome<()> {
        let count = crowd.travels.len();
        let Some(multimesh) = &mut multimesh else {
            self.0.resize(count * options.placement.layout.floats());
            let unseen = cast_slice_mut::<f32, T>(self.0.as_mut_slice());
            return Ok(path.advance_crowd(crowd, delta, options, unseen)?);
        };
        let (floats, stride) = floats::<T>(multimesh);
        make_room::<T>(multimesh, count);
        if stride > floats {
            self.0 = multimesh.get_buffer();
        }
        self.0.resize(multimesh.get_instance_count() as usize * stride);
        let used = &mut self.0.as_mut_slice()[..count * stride];
        let out: Strided<T> = match stride {
            8 => Strided::field(cast_slice_mut::<f32, [f32; 8]>(used), 0),
            12 => Strided::field(cast_slice_mut::<f32, [f32; 12]>(used), 0),
            16 => Strided::field(cast_slice_mut::<f32, [f32; 16]>(used), 0),
            _ => Strided::field(cast_slice_mut::<f32, [f32; 20]>(used), 0),
        }?;
        // One bad follower spoils no other, so the rest are still shown.
        let outcome = path.advance_crowd(crowd, delta, options, out);
        if !self.0.is_empty() {
            multimesh.set_buffer(&self.0);
        }
        Ok(outcome?)
    }
}

/// How many floats an instance has in its transform `T`, and in all.
fn floats<T>(multimesh: &MultiMesh) -> (usize, usize) {
    let floats = size_of::<T>() / size_of::<f32>();
    let extras = [multimesh.is_using_colors(), multimesh.is_using_custom_data()];
    (floats, floats + 4 * extras.into_iter().filter(|&used| used).count())
}

/// Shows `count` instances with transforms `T`. New ones are white.
pub fn make_room<T>(multimesh: &mut MultiMesh, count: usize) {
    let (floats, stride) = floats::<T>(multimesh);
    let format =
        if floats == 8 { TransformFormat::TRANSFORM_2D } else { TransformFormat::TRANSFORM_3D };
    if multimesh.get_transform_format() != format {
        multimesh.set_instance_count(0);
        multimesh.set_transform_format(format);
    }
    let room = multimesh.get_instance_count() as usize;
    if room < count {
        // Godot forgets every instance when their number changes, so that must be rare.
        let new_room = count.max(2 * room);
        let mut buffer = if room > 0 { multimesh.get_buffer() } else { Default::default() };
        buffer.resize(new_room * stride);
        for instance in buffer.as_mut_slice().chunks_mut(stride).skip(room) {
            instance.fill(0.0);
            if multimesh.is_using_colors() {
                instance[floats..floats + 4].fill(1.0);
            }
        }
        multimesh.set_instance_count(new_room as i32);
        multimesh.set_buffer(&buffer);
    }
    if multimesh.get_visible_instance_count() != count as i32 {
        multimesh.set_visible_instance_count(count as i32);
    }
}

/// Gives instance `to` the colour and custom data of `from`, which gets the defaults.
pub fn move_extras(multimesh: &mut MultiMesh, from: i32, to: i32) {
    if from >= multimesh.get_instance_count() {
        return;
    }
    if multimesh.is_using_colors() {
        multimesh.set_instance_color(to, multimesh.get_instance_color(from));
        multimesh.set_instance_color(from, Color::WHITE);
    }
    if multimesh.is_using_custom_data() {
        multimesh.set_instance_custom_data(to, multimesh.get_instance_custom_data(from));
        multimesh.set_instance_custom_data(from, Color::TRANSPARENT_BLACK);
    }
}
