//! A polyline that stays within a tolerance of a path.

use glam::DVec3;

use crate::error::{Result, check_finite, check_point, ensure};
use crate::numeric::{greater, norm};
use crate::runtime::Path;
use crate::strided::{Point, Strided};

/// The most points that a polyline's tolerance may call for, beyond one for each cell.
pub const MAX_POLYLINE_POINTS: usize = 1 << 24;

impl Path {
    /// Points on the path, relative to `origin`, whose polyline stays within `tolerance` of it.
    /// Returns how many there are, and writes as many as `out` holds.
    ///
    /// Both ends are given, so a closed path repeats its start.
    pub fn polyline<'a, P: Point>(
        &self,
        tolerance: f64,
        origin: DVec3,
        out: impl Into<Strided<'a, P>>,
    ) -> Result<usize> {
        check_point("origin", origin)?;
        let (mut out, mut total) = (out.into(), 0);
        self.flatten(tolerance, &mut |point| {
            if total < out.len() {
                out.set(total, P::from_exact(point - origin));
            }
            total += 1;
        })?;
        Ok(total)
    }

    /// Cuts each cell into equal steps, and joins steps while the tolerance allows.
    fn flatten(&self, tolerance: f64, add: &mut dyn FnMut(DVec3)) -> Result<()> {
        check_finite("tolerance", tolerance)?;
        ensure!(tolerance > 0.0, InvalidArgument, "tolerance is {tolerance}, but must be above 0");
        let cells =
            || self.table().cells().iter().enumerate().filter(|(_, cell)| cell.width() > 0.0);
        let stray = |cell: usize| self.table().boxes().stray(cell);
        let cuts = |cell: usize| (stray(cell) / tolerance).sqrt();
        let needed: f64 = cells().map(|(index, _)| cuts(index)).sum();
        ensure!(
            needed <= MAX_POLYLINE_POINTS as f64,
            LimitExceeded,
            "tolerance {tolerance:e} needs {needed:.1e} points, past the limit of {MAX_POLYLINE_POINTS}"
        );
        let (mut kept, mut last) = (self.table().cells().joint(0), self.table().cells().joint(0));
        let (mut walked, mut worst) = (0.0, 0.0);
        add(kept);
        for (index, cell) in cells() {
            let steps = cuts(index) as u32 + 1;
            let stray = stray(index) / (f64::from(steps) * f64::from(steps));
            for step in 1..=steps {
                let point = match step < steps {
                    true => cell.position(f64::from(step) / f64::from(steps)),
                    false => self.table().cells().joint(index + 1),
                };
                let (stride, chord) = (norm(point - last), norm(point - kept));
                // The steps lie in an ellipse with the chord's ends as foci.
                let around = (walked + stride) * (1.0 + 4.0 * f64::EPSILON);
                let bulge = 0.5 * greater(around - chord, 0.0).sqrt() * (around + chord).sqrt();
                if walked > 0.0 && bulge + greater(worst, stray) > tolerance {
                    add(last);
                    (kept, walked, worst) = (last, 0.0, 0.0);
                }
                (last, walked, worst) = (point, walked + stride, greater(worst, stray));
            }
        }
        add(self.table().cells().joint(self.table().cells().len()));
        Ok(())
    }
}
