//! How a run leaves its start speed and reaches its end speed, or why it cannot.
//!
//! Stops and the end speed must be met. Every other limit yields to a start that is too fast for it.

use super::limit_curve::Node;
use super::limits::SpeedLimits;
use super::path_limits::PathLimits;
use super::reachability::Reachability;
use crate::error::{Error, Result, error};
use crate::memory::{List, OutOfMemory};
use crate::numeric::{gain, greater, held, lesser, norm};
use crate::runtime::Path;

/// The share of a length that a table may be wrong by, whatever its tolerance.
const LENGTH_ERROR: f64 = 1e-10;
/// The share of a curvature that a default table may be wrong by, in a bend whose radius is about
/// its segment's length.
const CURVATURE_ERROR: f64 = 0.02;
/// The turn beside a zero handle, in radians, whose curvature a default table may not show.
const UNRESOLVED_TURN: f64 = 0.01;
/// A curve whose velocity is under this share of its segment's size is at a zero handle. The last
/// part of a segment has lost many digits.
const AT_REST: f64 = 1e-6;
/// A speed this share over a limit is on it. A caller may have worked it out in floats.
const ON_LIMIT: f64 = 1e-6;

/// A run's start and end, under the limit curves of one path.
pub(super) struct Ends<'a> {
    path: &'a Path,
    limits: &'a SpeedLimits,
    path_limits: &'a PathLimits,
    reachability: Reachability,
    /// How far a stop or the end may be from where the run on a parent path had it.
    distance_error: f64,
}

impl<'a> Ends<'a> {
    pub fn new(path: &'a Path, limits: &'a SpeedLimits, path_limits: &'a PathLimits) -> Self {
        // A short slice was cut at a distance that has the error of its long parent.
        let cut = path.curve().derivation().and_then(|derivation| derivation.links.last());
        let scale = greater(path.length(), cut.map_or(0.0, |link| link.to));
        let distance_error = LENGTH_ERROR * scale + path.curve().fit_error();
        Self { path, limits, path_limits, reachability: Reachability::new(limits), distance_error }
    }

    /// The highest squared start speed that can brake for every stop and for the end speed.
    pub fn highest_start(&self) -> f64 {
        let stop = self.path_limits.lowest().iter().find(|node| node.is_stop());
        let targets = stop.copied().into_iter().chain(self.end());
        targets
            .map(|node| node.squared_speed + self.reachability.fall * node.distance)
            .fold(f64::INFINITY, lesser)
    }

    /// The squared speed to start at. One that misses a stop or the end speed by no more than the
    /// error of the distances is moved to meet it, so that the miss cannot grow from plan to plan.
    pub fn start(&self) -> Result<f64> {
        let (given, highest) = (self.reachability.start, self.highest_start());
        if !self.is_nearly_under(given, highest, self.reachability.fall) {
            return Err(self.explain(End::Start, highest, Node::is_stop));
        }
        let lowest = self.approach(0.0);
        if !self.is_nearly_under(lowest, given, self.reachability.rise) {
            return Err(self.explain_end(given));
        }
        Ok(lesser(if given > 0.0 { greater(given, lowest) } else { given }, highest))
    }

    /// The limit curve for a run from the squared speed `start`. It begins where braking has
    /// brought the run within the limits, and lets it reach the end speed.
    pub fn limit_curve(&self, start: f64) -> Result<List<Node>> {
        let mut nodes = List::from_slice(self.path_limits.lowest())?;
        if let Some(end) = self.end().filter(|end| end.squared_speed > 0.0) {
            let reachable = |node: &Node| {
                let (needed, rate) =
                    (self.approach(node.distance), self.reachability.rise + self.reachability.fall);
                self.is_nearly_under(needed, node.squared_speed, rate)
                    || !node.is_stop() && self.allows(node.distance, needed)
            };
            let (skipped, first) = self.end_of_braking(&nodes, start);
            if !(reachable(&first) && nodes[skipped + 1..].iter().all(reachable)) {
                return Err(self.explain_end(start));
            }
            self.raise_to_approach(&mut nodes, end)?;
        }
        let (skipped, first) = self.end_of_braking(&nodes, start);
        nodes[skipped] = first;
        nodes.drain(..skipped);
        Ok(nodes)
    }

    fn end(&self) -> Option<Node> {
        let [_, end] = self.limits.end_speeds();
        end.map(|speed| Node { distance: self.path.length(), squared_speed: speed * speed })
    }

    /// The least squared speed at `distance` from which the end speed can be reached.
    fn approach(&self, distance: f64) -> f64 {
        self.end().map_or(0.0, |end| {
            end.squared_speed - self.reachability.rise * (end.distance - distance)
        })
    }

    /// Whether `squared_speed` is under `most`, or would be after changing at `rate` over the error of
    /// the distances.
    fn is_nearly_under(&self, squared_speed: f64, most: f64, rate: f64) -> bool {
        squared_speed * (1.0 - LENGTH_ERROR) <= most + rate * self.distance_error
    }

    /// The last place where a run that brakes from `start` is over `nodes`: the index of the node
    /// before it, and the node that takes that one's place.
    fn end_of_braking(&self, nodes: &[Node], start: f64) -> (usize, Node) {
        let reachability = self.reachability.starting_at(start);
        let braked = |distance| reachability.after_braking(distance);
        let moving = nodes.partition_point(|node| braked(node.distance) > 0.0);
        let is_over = |node: &Node| braked(node.distance) > node.squared_speed;
        let Some(last) = nodes[..moving].iter().rposition(is_over) else { return (0, nodes[0]) };
        let over = nodes[last];
        match nodes.get(last + 1) {
            Some(&within) => (last, intersection(over, within, braked)),
            None => (last, Node { squared_speed: braked(over.distance), ..over }),
        }
    }

    /// A limit curve stays a little under a limit that varies, but the end speed may be on that
    /// limit. This lets the run accelerate all the way to it.
    fn raise_to_approach(&self, nodes: &mut List<Node>, end: Node) -> Result<(), OutOfMemory> {
        let approach = |distance| self.approach(distance);
        let moving = nodes.iter().rposition(Node::is_stop).map_or(0, |stop| stop + 1);
        let is_under = |node: &Node| node.squared_speed < approach(node.distance);
        let Some(first) = nodes[moving..].iter().position(is_under) else { return Ok(()) };
        let (first, under) = (moving + first, nodes[moving + first]);
        let raised = match first > moving {
            true => intersection(under, nodes[first - 1], approach),
            false => Node { squared_speed: approach(under.distance), ..under },
        };
        nodes.truncate(first);
        nodes.extend([raised, end])
    }

    /// Whether the limits themselves allow a squared speed on both sides of `distance`.
    #[cold]
    fn allows(&self, distance: f64, squared_speed: f64) -> bool {
        let (path, limits, speed) =
            (self.path, self.limits, squared_speed.sqrt() * (1.0 - ON_LIMIT));
        let allows_at = |distance: f64| {
            let channel = limits.speed_channel.and_then(|index| path.channel(index, distance).ok());
            let sideways = speed * speed * least_curvature(path, distance);
            channel.is_none_or(|limit| speed <= limit)
                && limits.sideways_acceleration.is_none_or(|limit| sideways <= limit)
        };
        squared_speed <= limits.top_speed * limits.top_speed
            && allows_at(distance)
            && allows_at(greater(distance.next_down(), 0.0))
    }

    /// Why a run from the squared speed `start` falls short of the end speed.
    #[cold]
    fn explain_end(&self, start: f64) -> Error {
        let nodes = self.path_limits.lowest();
        let (skipped, first) = self.end_of_braking(nodes, start);
        let at_end = |node: &Node| {
            node.squared_speed + self.reachability.rise * (self.path.length() - node.distance)
        };
        let remaining = [&first].into_iter().chain(&nodes[skipped + 1..]);
        let most = remaining
            .map(at_end)
            .fold(at_end(&Node { distance: 0.0, squared_speed: start }), lesser);
        self.explain(End::Finish, most, |node| node.distance >= first.distance)
    }

    /// Why the squared speed at one `end` can be no more than `most`. The cause is the other end's
    /// speed, or one of the nodes that `binds`.
    #[cold]
    fn explain(&self, end: End, most: f64, binds: impl Fn(&Node) -> bool) -> Error {
        let (limits, end) = (self.limits, end as usize);
        let (names, places) = (["start_speed", "end_speed"], [0.0, self.path.length()]);
        let (rate_name, rate) =
            [("braking", limits.braking), ("acceleration", limits.acceleration)][end];
        let sources = [
            (&self.path_limits.shape, "sideways_acceleration", "a corner"),
            (&self.path_limits.channel, "the speed channel", "the speed channel"),
        ];
        let on_nodes = sources.into_iter().flat_map(|(nodes, slows, stops)| {
            nodes.iter().filter(|node| binds(node)).map(move |&node| match node.squared_speed {
                _ if node.is_stop() => (stops, node),
                squared_speed if squared_speed < limits.top_speed * limits.top_speed => {
                    (slows, node)
                }
                _ => ("top_speed", node),
            })
        });
        let speeds = limits.end_speeds();
        let other_end = speeds[1 - end].map(|speed| {
            (names[1 - end], Node { distance: places[1 - end], squared_speed: speed * speed })
        });
        let allows = |(_, node): &(&str, Node)| {
            node.squared_speed + 2.0 * rate * (node.distance - places[end]).abs()
        };
        let tightest = on_nodes.chain(other_end).min_by(|a, b| allows(a).total_cmp(&allows(b)));
        let (cause, Node { distance, squared_speed }) = tightest.unwrap_or_default();
        let (name, speed) = (names[end], speeds[end].unwrap_or_default());
        let (there, most) = (squared_speed.sqrt(), most.sqrt());
        let limit = format_args!(
            "{name} is {speed}, but {cause} holds the speed to {there} at distance {distance}"
        );
        match distance == places[end] {
            true => error!(Infeasible, "{limit}"),
            false => error!(Infeasible, "{limit}, so {rate_name} of {rate} allows at most {most}"),
        }
    }
}

#[derive(Clone, Copy)]
enum End {
    Start = 0,
    Finish = 1,
}

/// Where a straight `line` of squared speeds meets the span from a node `under` it to one that is not.
fn intersection(under: Node, other: Node, line: impl Fn(f64) -> f64) -> Node {
    let between = |value: f64, a: f64, b: f64| held(value, lesser(a, b), greater(a, b));
    let [first, last] = [under, other].map(|node| line(node.distance) - node.squared_speed);
    let distance = under.distance + (other.distance - under.distance) * (first / (first - last));
    let distance = between(distance, under.distance, other.distance);
    Node {
        distance,
        squared_speed: between(line(distance), under.squared_speed, other.squared_speed),
    }
}

/// The least curvature that an end speed may have been chosen for: the table's or the curve's own,
/// or on a slice, that of the parent's table.
fn least_curvature(path: &Path, distance: f64) -> f64 {
    let index = path.table().segment_at(distance);
    let segment = path.curve().segment(index);
    let (t, gain) = (held(path.parameter(distance) - index as f64, 0.0, 1.0), gain(segment.size()));
    let [_, velocity, acceleration] = segment.derivatives(t).map(|vector| vector * gain);
    let (speed, from_table) = (velocity.length(), norm(path.curvature(distance)));
    let (turning, cube) = (velocity.cross(acceleration).length() * gain, speed * speed * speed);
    let least = if turning < from_table * cube { turning / cube } else { from_table };
    if path.curve().derivation().is_none() {
        return least;
    }
    // Curvature is unbounded at a zero handle, and a shorter slice's table shows more of it.
    let is_beside_zero_handle = [0.0, 1.0].into_iter().any(|end| {
        let [_, stopped, leaving] = segment.derivatives(end).map(|vector| vector * gain);
        let turn = leaving.cross(velocity).length();
        stopped.length() < AT_REST
            && (speed < AT_REST || turn <= UNRESOLVED_TURN * leaving.length() * speed)
    });
    if is_beside_zero_handle { 0.0 } else { least * (1.0 - CURVATURE_ERROR) }
}
