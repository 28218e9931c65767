//! Carries a distance from one path to its edited successor.
//!
//! Knots that the two paths share pin them together. Nothing is remembered of the edit itself, so
//! the answer is the same whether the new path was rebaked, baked afresh or loaded.

use crate::error::numbered;
use crate::numeric::held;
use crate::runtime::Path;

/// What a follower keeps when its path is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// Its place on the curve: it stays put unless its own part of the curve was edited.
    #[default]
    Place = 0,
    /// Its distance from the start, held to the new length.
    Distance = 1,
    /// Its share of the whole length.
    Fraction = 2,
}

numbered!(Keep, "keep", [Place, Distance, Fraction]);

/// A knot that both paths have, by its number in each. On a closed path, numbers run on past the
/// seam in both directions.
#[derive(Clone, Copy)]
struct Pin {
    old: isize,
    new: isize,
}

impl Path {
    /// The distance on `new`, in `0..=new.length()`, that stands for `distance` on this path. It
    /// allocates nothing.
    ///
    /// [`Keep::Place`] keeps t between knots that were moved, and the share of the way between
    /// the nearest unmoved knots where some were inserted or removed. A place that was trimmed
    /// away goes to the end that is left.
    pub fn map_distance(&self, new: &Path, distance: f64, keep: Keep) -> f64 {
        let distance = self.table.within(distance);
        let mapped = match keep {
            _ if self.version() == new.version() => distance,
            Keep::Place => Edit { old: self, new }.place(distance),
            Keep::Distance => distance,
            Keep::Fraction => distance / self.length() * new.length(),
        };
        held(mapped, 0.0, new.length())
    }

    fn segments(&self) -> isize {
        self.curve().segment_count() as isize
    }

    /// The knot that a number stands for, and on which lap.
    fn unwound(&self, number: isize) -> (usize, isize) {
        if self.is_closed() && !(0..self.segments()).contains(&number) {
            (number.rem_euclid(self.segments()) as usize, number.div_euclid(self.segments()))
        } else {
            (number as usize, 0)
        }
    }

    fn knot_distance(&self, number: isize) -> f64 {
        let (index, lap) = self.unwound(number);
        self.table.starts()[self.table.first_cell(index)] + lap as f64 * self.length()
    }
}

struct Edit<'a> {
    old: &'a Path,
    new: &'a Path,
}

impl Edit<'_> {
    fn place(&self, distance: f64) -> f64 {
        let Self { old, new } = *self;
        let own = old.table.stretch(old.table.locate(distance).0).0;
        if let Some(twin) = self.twin(own) {
            let pin = Pin { old: own as isize, new: twin as isize };
            if old.curve().segment(own) != new.curve().segment(twin) {
                return self.at_same_t(distance, pin, 1.0);
            }
            // Adding the shift leaves a follower before the edit with the very same distance.
            let (start, end) = (new.knot_distance(pin.new), new.knot_distance(pin.new + 1));
            let shifted = distance + (start - old.knot_distance(pin.old));
            return if distance == old.length() { end } else { held(shifted, start, end) };
        }

        let before = self.nearest_pin(own as isize, -1, 0);
        let shift = before.map_or(new.segments() - old.segments(), |pin| pin.new - pin.old);
        let after = self.nearest_pin(own as isize + 1, 1, shift);
        let same_count = old.segments() == new.segments();
        match (before, after) {
            (Some(before), Some(after)) => self.between(distance, before, after),
            (Some(pin), None) if old.segments() - pin.old == new.segments() - pin.new => {
                self.at_same_t(distance, pin, 1.0)
            }
            (None, Some(pin)) if pin.old == pin.new => self.at_same_t(distance, pin, 1.0),
            (Some(pin), None) | (None, Some(pin)) => self.at_same_reach(distance, pin),
            (None, None) if same_count => self.at_same_t(distance, Pin { old: 0, new: 0 }, 1.0),
            (None, None) => distance / old.length() * new.length(),
        }
    }

    fn between(&self, distance: f64, before: Pin, mut after: Pin) -> f64 {
        let Self { old, new } = *self;
        let span = after.old - before.old;
        let reversed = old.segments() == new.segments()
            && new.unwound(before.new - span).0 == after.new as usize;
        if new.is_closed() && after.new <= before.new {
            after.new += new.segments();
        }
        if after.new - before.new == span {
            self.at_same_t(distance, before, 1.0)
        } else if reversed {
            self.at_same_t(distance, before, -1.0)
        } else if after.new < before.new {
            self.at_same_reach(distance, before)
        } else {
            let (from, to) = (old.knot_distance(before.old), old.knot_distance(after.old));
            let share = held((distance - from) / (to - from), 0.0, 1.0);
            let (from, to) = (new.knot_distance(before.new), new.knot_distance(after.new));
            new.table.within(from + share * (to - from))
        }
    }

    /// As far from the pin in t as it was, in the given direction.
    fn at_same_t(&self, distance: f64, pin: Pin, direction: f64) -> f64 {
        let past = self.old.parameter(distance) - pin.old as f64;
        self.new.distance(pin.new as f64 + direction * past)
    }

    /// As far from the pin in distance as it was.
    fn at_same_reach(&self, distance: f64, pin: Pin) -> f64 {
        let past = distance - self.old.knot_distance(pin.old);
        self.new.table.within(self.new.knot_distance(pin.new) + past)
    }

    /// The new segment that joins the same two knots as an old one.
    fn twin(&self, own: usize) -> Option<usize> {
        let Self { old, new } = *self;
        let (start, end) = (old.curve().knot(own), old.curve().knot(own + 1));
        let joins = |&index: &usize| {
            index < new.curve().segment_count()
                && new.curve().knot(index) == start
                && new.curve().knot(index + 1) == end
        };
        // After one edit, a segment has kept its number from the start or else from the end.
        let usual = [own, own.wrapping_add_signed(new.segments() - old.segments())];
        (usual.into_iter().find(joins))
            .or_else(|| new.knots_at(start).filter(joins).min_by_key(|index| index.abs_diff(own)))
    }

    /// The old knot `number` in the new path. Of several there, the one nearest to `shift` on.
    fn pin(&self, number: isize, shift: isize) -> Option<Pin> {
        let point = self.old.curve().knot(self.old.unwound(number).0);
        let found = self.new.knots_at(point).map(|index| index as isize);
        found.min_by_key(|index| index.abs_diff(number + shift)).map(|new| Pin { old: number, new })
    }

    /// The pin that ends the run of edited knots from `first` in `direction`. Steps double and
    /// then halve, so a long run costs little.
    fn nearest_pin(&self, first: isize, direction: isize, shift: isize) -> Option<Pin> {
        let furthest = match (self.old.is_closed(), direction) {
            (true, _) => self.old.segments() - 1,
            (false, 1) => self.old.segments() - first,
            (false, _) => first,
        };
        let pin_at = |steps: isize| self.pin(first + direction * steps, shift);
        let (mut edited, mut steps) = (-1, 0);
        let mut pin = loop {
            match pin_at(steps) {
                Some(pin) => break pin,
                None if steps == furthest => return None,
                None => (edited, steps) = (steps, (steps + 1 + steps / 8 * 8).min(furthest)),
            }
        };
        while steps - edited > 1 {
            let middle = edited.midpoint(steps);
            match pin_at(middle) {
                Some(nearer) => (pin, steps) = (nearer, middle),
                None => edited = middle,
            }
        }
        Some(pin)
    }
}
