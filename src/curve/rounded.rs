//! A polyline with its corners rounded.

use glam::DVec3;

use super::derivation::{Chain, Piece};
use super::{Form, Turn};
use crate::error::{Result, check_number, ensure};
use crate::memory::{Collect, List};
use crate::numeric::{lesser, norm, unit};

/// A line between two different points, and the corner at its end.
struct Edge {
    /// The point that it starts from.
    index: usize,
    direction: DVec3,
    length: f64,
    /// The tangent of half the corner's angle: how much of each edge a unit radius takes.
    sharpness: f64,
    /// How much of each edge the corner takes.
    cut: f64,
}

/// For each edge a line, then the arc at its end. Repeated points give empty ones.
pub(super) fn chain(points: &[DVec3], closed: bool, radius: f64) -> Result<Chain> {
    check_number("radius", radius)?;
    ensure!(radius >= 0.0, InvalidArgument, "radius is {radius}, but must not be negative");
    let count = points.len() - usize::from(!closed);
    let point = |index: usize| points[index % points.len()];
    let edges = edges(points, closed, radius)?;

    let mut knots = List::filled(points[0], 2 * count + 1)?;
    let mut pieces = List::filled(Piece::from(Form::Line), 2 * count)?;
    let mut filled = 0;
    for (place, edge) in edges.iter().enumerate() {
        let before = &edges[(place + edges.len() - 1) % edges.len()];
        let after = &edges[(place + 1) % edges.len()];
        let corner = point(edge.index + 1);
        let start = point(edge.index) + edge.direction * before.cut;
        // Where two arcs meet, rounding would leave a speck of a line that points anywhere.
        let speck = 8.0 * f64::EPSILON * (edge.length + norm(corner));
        let meets = before.cut + edge.cut > 0.0 && edge.length - before.cut - edge.cut <= speck;
        let end = if meets && edge.cut > 0.0 { start } else { corner - edge.direction * edge.cut };
        let line = 2 * edge.index;
        knots[filled..=line].fill(if meets { end } else { start });
        knots[line + 1] = end;
        filled = line + 2;
        if edge.cut > 0.0 {
            let angle = 2.0 * libm::atan(edge.sharpness);
            let speed = edge.cut * (angle / edge.sharpness);
            let change = after.direction - edge.direction * after.direction.dot(edge.direction);
            let inward = unit(change.reject_from_normalized(edge.direction)).unwrap_or_default();
            let (leave, bend) = (edge.direction * speed, inward * (speed * angle));
            pieces[line + 1] = Turn { leave, bend, angle }.piece();
        }
    }
    let last = if closed { knots[0] } else { point(count) };
    knots[filled..].fill(last);
    knots.pop();
    pieces.truncate(2 * count - usize::from(!closed));
    Ok(Chain { knots, pieces })
}

fn edges(points: &[DVec3], closed: bool, radius: f64) -> Result<List<Edge>> {
    let mut edges = super::chords(points, closed)
        .map(|(index, chord)| {
            let direction = unit(chord).unwrap_or_default();
            Edge { index, direction, length: norm(chord), sharpness: 0.0, cut: 0.0 }
        })
        .collect_list()?;
    let count = edges.len();
    for place in 0..count.saturating_sub(usize::from(!closed)) {
        let (from, to) = (edges[place].direction, edges[(place + 1) % count].direction);
        let (apart, along) = (norm(to - from), norm(to + from));
        // No arc fits a line that doubles back, and one that goes straight on needs none.
        edges[place].sharpness = if lesser(apart, along) > 1e-12 { apart / along } else { 0.0 };
    }
    for place in 0..count {
        let (before, own) = (&edges[(place + count - 1) % count], &edges[place]);
        let after = &edges[(place + 1) % count];
        if own.sharpness > 0.0 {
            // An edge too short for both its corners gives them the same, smaller radius.
            let room = lesser(
                own.length / (before.sharpness + own.sharpness),
                after.length / (own.sharpness + after.sharpness),
            );
            edges[place].cut = lesser(radius, room) * own.sharpness;
        }
    }
    Ok(edges)
}
