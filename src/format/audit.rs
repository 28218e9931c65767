//! Measures a path against its own curve.

use crate::bake::reference_table;
use crate::error::Result;
use crate::numeric::{greater, lesser, norm};
use crate::runtime::Path;

/// Samples in each cell: several to each lobe of a fit's error.
const SAMPLES: u32 = 32;

/// What [`Path::audit`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Audit {
    /// The largest gap found between a position and the curve's exact point at that distance.
    pub error: f64,
    /// The distance at which it was found.
    pub distance: f64,
    /// Whether it is within the path's reported `max_error`, allowing for the audit's own rounding.
    pub passed: bool,
}

impl Path {
    /// Measures the path's error afresh, trusting nothing in its table. It takes tens of times as
    /// long as baking, so it is for asset pipelines and not for loading screens.
    pub fn audit(&self) -> Result<Audit> {
        let curve = self.curve();
        // Chords across closed loops have no length. Such a path stands only for the curve's start.
        if self.table().has_chords() && self.length() == 0.0 {
            let error = norm(self.position(0.0) - curve.position(0.0));
            return Ok(Audit { error, distance: 0.0, passed: error <= self.table().max_error() });
        }
        // Only its lengths are used, which are far more exact than its cells.
        let exact = reference_table(curve)?;
        let mut audit = Audit { error: 0.0, distance: 0.0, passed: true };
        let mut note = |error: f64, distance: f64| {
            if error > audit.error {
                (audit.error, audit.distance) = (error, distance);
            }
        };
        // The new table's cells show where the curve needs samples, whatever the audited one says.
        for table in [self.table(), &exact] {
            for cell in 0..table.cells().len() {
                let (place, from, to) = table.stretch(cell);
                let segment = curve.segment(place);
                for sample in 0..SAMPLES {
                    let t = from + (to - from) * f64::from(sample) / f64::from(SAMPLES);
                    let distance = lesser(exact.distance_in(curve, place, t), self.length());
                    note(norm(self.position(distance) - segment.position(t)), distance);
                }
            }
        }
        note((self.length() - exact.length()).abs(), self.length());

        let drift = exact.drift();
        let reach = curve.points().iter().fold(0.0, |reach, &point| greater(reach, norm(point)));
        audit.passed = audit.error <= self.table().max_error() + drift + 2.0 * f64::EPSILON * reach;
        Ok(audit)
    }
}
