//! Curves and paths under an affine transform.

use glam::{DAffine3, DMat3, DVec3};

use super::carry::{CarriedChannel, Stretch};
use crate::curve::{
    Anchor, Attachments, Curve, CurveKind, Derivation, FramePiece, Inherited, Piece,
};
use crate::error::{Result, check_numbers};
use crate::memory::{Collect, List};
use crate::numeric::{gain, greater, norm, unit};
use crate::runtime::Path;
use crate::trajectory::Leg;

impl Curve {
    /// The exact image of this curve, with the same t. It keeps its kind where that kind can hold
    /// the image; under uneven scale a spline becomes Hermite, and arcs become a derived curve.
    /// Up vectors turn with it, and rolls are mirrored with it. Channels keep their keys.
    pub fn transformed(&self, transform: &DAffine3) -> Result<Self> {
        check_numbers("transform", &transform.to_cols_array())?;
        let linear = Linear::new(transform.matrix3);
        let (image, own, sign) =
            (self.image(transform, &linear)?, self.attachments()?, linear.handedness());
        if own.is_empty() {
            return Ok(image);
        }
        let Inherited { mut frames, mut upright, rolls } = own.inherited;
        if upright.is_some() && !linear.keeps_slopes {
            (frames, upright) = (&[], None);
        }
        let turned = |piece: &FramePiece| FramePiece {
            ups: piece.ups.map(|up| linear.direction(up)),
            vertical: linear.direction(piece.vertical),
            twist: piece.twist.signed(sign),
            ..*piece
        };
        image.with_attachments(&Attachments {
            ups: &own.ups.iter().map(|&up| linear.direction(up)).collect_list()?,
            rolls: &own.rolls.iter().map(|roll| roll * sign).collect_list()?,
            inherited: Inherited {
                frames: &frames.iter().map(turned).collect_list()?,
                upright: upright.map(|up| linear.direction(up)),
                rolls: &rolls.iter().map(|roll| roll.signed(sign)).collect_list()?,
            },
            ..own
        })
    }

    fn image(&self, transform: &DAffine3, linear: &Linear) -> Result<Self> {
        let point = |point: DVec3| moved(transform, point) + transform.translation;
        let vector = |vector: DVec3| moved(transform, vector);
        let (kind, closed, given) = (self.kind(), self.is_closed(), self.points());
        let same_kind = |parameter: f64| {
            Self::new(kind, &listed(given.len(), &|index| point(given[index]))?, closed, parameter)
        };
        let count = self.segment_count();
        let knots = || listed(self.knot_count(), &|knot| point(self.knot(knot)));
        if let Some(trajectory) = self.trajectory() {
            let leg = Leg { from: point(given[0]), to: point(given[1]), offset: vector(given[2]) };
            return Self::from_trajectory(trajectory, &leg);
        }
        match kind {
            CurveKind::Bezier | CurveKind::Polyline | CurveKind::BSpline => same_kind(0.0),
            CurveKind::Hermite => {
                // Each knot lies between its two velocities.
                let image = |index: usize| {
                    if index % 3 == 1 { point(given[index]) } else { vector(given[index]) }
                };
                Self::new(kind, &listed(given.len(), &image)?, closed, 0.0)
            }
            CurveKind::CatmullRom | CurveKind::Spline => {
                // Spacing follows the lengths of chords, which only a similarity keeps in step.
                let uniform = self.parameter() == 0.0 && linear.scaled.determinant().abs() > 1e-12;
                if linear.similar || uniform {
                    return same_kind(self.parameter());
                }
                let velocity = |index: usize, t: f64| vector(self.segment(index).velocity(t));
                let leave = listed(self.knot_count(), &|knot| match knot < count {
                    true => velocity(knot, 0.0),
                    false => velocity(count - 1, 1.0),
                })?;
                let arrive = listed(self.knot_count(), &|knot| match knot > 0 || closed {
                    true => velocity(knot.checked_sub(1).unwrap_or(count - 1), 1.0),
                    false => leave[0],
                })?;
                Self::hermite(&knots()?, &arrive, &leave, closed)
            }
            CurveKind::Arc if linear.similar => {
                let axis = linear.scaled * unit(given[2]).unwrap_or_default() * linear.handedness();
                Self::new(kind, &[point(given[0]), point(given[1]), axis], closed, self.parameter())
            }
            CurveKind::RoundedPolyline if linear.similar => {
                same_kind(self.parameter() * linear.stretch)
            }
            _ => {
                let pieces = &(0..count)
                    .map(|index| Piece::from(self.segment(index).form).mapped(vector))
                    .collect_list()?;
                let fit_error = self.fit_error() * linear.stretch;
                let kinks = self.derivation().map(|own| own.kinks).unwrap_or_default();
                let end_leans = self.end_leans();
                let derivation =
                    Derivation { pieces, kinks, end_leans, fit_error, ..Derivation::default() };
                Self::from_derivation(&knots()?, closed, derivation)
            }
        }
    }
}

impl Path {
    /// [`Curve::transformed`], baked with this path's options, so that distances are true after
    /// the transform. Both share t: `moved.distance(path.parameter(distance))` maps a distance.
    /// Channels that are keyed by distance keep their places on the curve.
    pub fn transformed(&self, transform: &DAffine3) -> Result<Self> {
        let curve = self.curve().transformed(transform)?;
        let whole = Stretch { parent: self, from: 0.0, to: self.length(), wraps: self.is_closed() };
        let mut rekeyed = List::new();
        for (number, channel) in curve.channels().enumerate() {
            if channel.anchor == Anchor::Distances {
                let keys = whole.keys(number, channel.interpolation)?;
                let carried = CarriedChannel {
                    interpolation: channel.interpolation,
                    keys: keys.iter().map(|key| self.parameter(key.0)).collect_list()?,
                    values: keys.iter().map(|key| key.1).collect_list()?,
                    slopes: whole.slopes(number, channel.interpolation, &keys)?,
                };
                rekeyed.push((number, carried))?;
            }
        }
        let mut attachments = curve.attachments()?;
        for (number, channel) in &rekeyed {
            attachments.channels[*number] = channel.borrowed();
        }
        Self::bake(&curve.with_attachments(&attachments)?, &self.options())
    }
}

#[inline(never)]
fn moved(transform: &DAffine3, vector: DVec3) -> DVec3 {
    transform.transform_vector3(vector)
}

#[inline(never)]
fn listed(count: usize, item: &dyn Fn(usize) -> DVec3) -> Result<List<DVec3>> {
    Ok((0..count).map(item).collect_list()?)
}

/// What a transform does to vectors.
struct Linear {
    /// The matrix, brought to a size near 1.
    scaled: DMat3,
    /// Whether it keeps every angle, to within rounding.
    similar: bool,
    /// Whether it does so to within the rounding of floats, so that the same stretches are steep.
    keeps_slopes: bool,
    /// A bound on how much it lengthens a vector, which is its scale if it is similar.
    stretch: f64,
}

impl Linear {
    fn new(matrix: DMat3) -> Self {
        let largest = |matrix: DMat3| {
            matrix.to_cols_array().iter().fold(0.0, |largest, entry| greater(entry.abs(), largest))
        };
        let gain = gain(largest(matrix));
        let scaled = matrix * gain;
        let products = scaled.transpose() * scaled;
        let square = products.x_axis.x;
        let distortion = largest(products - DMat3::IDENTITY * square);
        let [similar, keeps_slopes] =
            [f64::EPSILON, f32::EPSILON.into()].map(|step| distortion < 8.0 * step * square);
        let lengths = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(norm);
        let stretch = if similar { lengths[0] } else { norm(lengths.into()) };
        Self { scaled, similar, keeps_slopes, stretch }
    }

    /// The direction of a vector's image, or the vector itself if it is flattened away.
    fn direction(&self, vector: DVec3) -> DVec3 {
        unit(self.scaled * vector).unwrap_or(vector)
    }

    /// -1 for a mirror image, or else 1.
    fn handedness(&self) -> f64 {
        if self.scaled.determinant() < 0.0 { -1.0 } else { 1.0 }
    }
}
