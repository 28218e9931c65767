//! Upright frames: level wherever they can be, and transported across each steep stretch.

use super::rules::Rules;
use super::slope::divide_span;
use super::stretch::{FrameStretch, length, spread};
use crate::curve::Span;
use crate::error::Result;
use crate::memory::{List, OutOfMemory};
use crate::numeric::{held, norm};

impl<'a> Rules<'a> {
    /// Fills `stretches`, which starts empty.
    pub fn upright(
        &mut self,
        spans: &[Span<'a>],
        stretches: &mut List<FrameStretch<'a>>,
    ) -> Result<()> {
        let mut steep = List::with_capacity(spans.len())?;
        for span in spans {
            let mut from = span.from;
            divide_span(span, self.up, |to, is_steep| {
                if from < to {
                    stretches.push(self.level(span, from, to))?;
                    steep.push(is_steep)?;
                    from = to;
                }
                Ok::<_, OutOfMemory>(())
            })?;
        }
        let Some(first_level) = steep.iter().position(|&steep| !steep) else {
            return self.transported(stretches);
        };
        // On a loop, a run over the seam is brought together at the end.
        let loops = self.loops(stretches);
        let shift = if loops { first_level } else { 0 };
        stretches.rotate_left(shift);
        steep.rotate_left(shift);
        let mut start = 0;
        for run in steep.chunk_by(|a, b| a == b) {
            if run[0] {
                let (earlier, rest) = stretches.split_at_mut(start);
                let (run, later) = rest.split_at_mut(run.len());
                let after = later.first().or(earlier.first().filter(|_| loops));
                self.bridge_steep(run, [earlier.last(), after])?;
            }
            start += run.len();
        }
        stretches.rotate_right(shift);
        Ok(())
    }

    fn bridge_steep(
        &mut self,
        run: &mut [FrameStretch],
        neighbours: [Option<&FrameStretch>; 2],
    ) -> Result<()> {
        let mut twist = self.bridge(run, neighbours)?;
        if let [Some(before), Some(after)] = neighbours {
            // Meeting the level frames' own rate of twist hides the joins. The limit stops a long
            // run from overshooting far: it is Fritsch and Carlson's (1980) for a monotone cubic.
            let (length, limit) = (length(run), 3.0 * twist.change.abs());
            twist.excess =
                [(before, before.span.to), (after, after.span.from)].map(|(level, t)| {
                    let slope =
                        level.reference_rate(t) * (length / norm(level.span.segment.velocity(t)));
                    (if slope.is_nan() { 0.0 } else { held(slope, -limit, limit) }) - twist.change
                });
        }
        spread(run, twist);
        Ok(())
    }
}
