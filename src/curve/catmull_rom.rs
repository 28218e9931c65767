//! The tangents of a Catmull-Rom curve.

use glam::DVec3;

use crate::numeric::norm;

/// The stretch of an even parameter that a chord takes.
#[inline]
pub(super) fn spacing(chord: DVec3, alpha: f64) -> f64 {
    match alpha {
        0.0 => 1.0,
        0.5 => norm(chord).sqrt(),
        1.0 => norm(chord),
        _ => libm::pow(norm(chord), alpha),
    }
}

/// For each segment, its velocity on leaving and on arriving. Segments between repeated points
/// get none, and are passed over as neighbours.
pub(super) fn velocities(points: &[DVec3], closed: bool, alpha: f64) -> Box<[[DVec3; 2]]> {
    let count = points.len() - usize::from(!closed);
    let chords: Vec<(usize, DVec3, f64)> = super::chords(points, closed)
        .map(|(index, chord)| (index, chord, spacing(chord, alpha)))
        .collect();

    let mut velocities = vec![[DVec3::ZERO; 2]; count].into_boxed_slice();
    for (place, &(index, chord, own)) in chords.iter().enumerate() {
        // An open end mirrors its neighbour, which makes the segment its own neighbour.
        let wrapped = |other_end: usize| if closed { other_end } else { place };
        let before = place.checked_sub(1).unwrap_or(wrapped(chords.len() - 1));
        let after = if place + 1 < chords.len() { place + 1 } else { wrapped(0) };
        velocities[index] = [before, after].map(|neighbour| {
            let (_, other_chord, other) = chords[neighbour];
            let share = own / (own + other);
            other_chord / other * (own * share) + chord * (other / (own + other))
        });
    }
    velocities
}
