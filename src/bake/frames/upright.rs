//! Upright frames: level wherever they can be, with a bridge over each steep stretch.

use super::exact::FrameStretch;
use super::rules::{Rules, length, spread};
use super::slope::SlopeSearch;
use crate::curve::Span;
use crate::error::Result;
use crate::numeric::{held, norm};

impl<'a> Rules<'a> {
    pub fn upright(&mut self, spans: &[Span<'a>]) -> Result<Vec<FrameStretch<'a>>> {
        let (mut search, mut stretches, mut steep) =
            (SlopeSearch::new(self.up), Vec::new(), Vec::new());
        for span in spans {
            let mut from = span.from;
            for &(to, is_steep) in search.divide_span(span) {
                if from < to {
                    stretches.push(self.level(span, from, to));
                    steep.push(is_steep);
                    from = to;
                }
            }
        }
        let Some(first_level) = steep.iter().position(|&steep| !steep) else {
            return self.transported(&mut stretches).map(|()| stretches);
        };
        // On a loop, a run over the seam is brought together at the end.
        let loops = self.loops(&stretches);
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
        Ok(stretches)
    }

    fn bridge_steep(
        &mut self,
        run: &mut [FrameStretch],
        neighbours: [Option<&FrameStretch>; 2],
    ) -> Result<()> {
        let mut twist = self.bridge(run, neighbours)?;
        if let [Some(before), Some(after)] = neighbours {
            // Meeting the level frames' own rate of twist hides the joins. The limit stops a long
            // run from swinging far past its goal.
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
