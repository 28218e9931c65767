//! Samples segments of any form, one at a time.

use glam::DVec3;

use super::samples::{PLACES, Samples, Window, stop_speed};
use crate::bake::arc_length::input::Spans;
use crate::numeric::lanes::{Lanes, Part};
use crate::numeric::quadrature::NODES;
use crate::numeric::simd::baseline;

/// An end whose speed is under the share `still` of its segment's size counts as a stop. Unused
/// lanes keep their old samples.
#[inline(never)]
pub(super) fn sample_one_by_one(spans: &Spans, still: f64, out: &mut Samples) {
    baseline!(simd => for part in Part::all(simd, spans.count) {
        Window::new(part, spans, out);
    });
    out.stops = [0; 2];
    for lane in 0..spans.count {
        let (from, width, gain) = (out.from[lane], out.width[lane], out.gain[lane]);
        let mirrored = |x: f64| [from + width * x, from + width * (1.0 - x)];
        let set = |axes: &mut [Lanes; 3], vector: DVec3| {
            [axes[0][lane], axes[1][lane], axes[2][lane]] = vector.to_array();
        };
        let segment = spans.segment(lane);
        for (node, speeds) in out.speeds.iter_mut().enumerate() {
            for (side, t) in mirrored(NODES[node]).into_iter().enumerate() {
                let velocity = segment.velocity(t) * gain * width;
                let speed = velocity.length();
                speeds[side][lane] = speed;
                if node == 0 {
                    set(&mut out.tangents[side], velocity * speed.recip());
                    out.stops[side] |= u8::from(speed < stop_speed(width, still)) << lane;
                }
            }
        }
        let [first, last] = mirrored(0.0).map(|t| segment.offset(t));
        for (offsets, place) in out.offsets.iter_mut().zip(PLACES) {
            for (axes, t) in offsets.iter_mut().zip(mirrored(place)) {
                set(axes, (segment.offset(t) - first) * gain);
            }
        }
        set(&mut out.anchor, segment.start + first);
        set(&mut out.chord, (last - first) * gain);
    }
}
