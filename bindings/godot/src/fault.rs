//! Failures, which become an error in Godot's log and a harmless result.

use godot::meta::error::{CallOutcome, ErrorToGodot};
use godot::prelude::*;

/// What went wrong, naming the argument and the cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault(pub String);

/// A script gets the value, or else its type's default.
pub type Outcome<T> = Result<T, Fault>;

impl From<arcway::Error> for Fault {
    fn from(error: arcway::Error) -> Self {
        Self(error.to_string())
    }
}

impl<T: ToGodot + Default> ErrorToGodot<T> for Fault {
    type Mapped = T;

    fn result_to_godot(outcome: Outcome<T>) -> CallOutcome<T> {
        CallOutcome::Return(reported(outcome).unwrap_or_default())
    }
}

/// The value, unless there is a fault to log.
pub fn reported<T>(outcome: Outcome<T>) -> Option<T> {
    outcome.inspect_err(|fault| godot_error!("Arcway: {}", fault.0)).ok()
}

/// Logs a fault that would recur every frame only when it first appears.
#[derive(Default)]
pub struct Complaint(Option<Fault>);

impl Complaint {
    pub fn reported<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        if outcome.is_ok() && self.0.is_none() {
            return outcome.ok();
        }
        let previous = std::mem::replace(&mut self.0, outcome.as_ref().err().cloned());
        if previous == self.0 { outcome.ok() } else { reported(outcome) }
    }
}

pub fn finite(name: &str, value: f64) -> Outcome<f64> {
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Fault(format!("{name} is {value}, but it must be finite")))
    }
}

/// Stores a property's new value, unless it is not finite.
pub fn set_finite(property: &mut f64, name: &str, value: f64) {
    *property = reported(finite(name, value)).unwrap_or(*property);
}

/// `value` as an index below `count`.
pub fn index(name: &str, value: i64, count: usize) -> Outcome<usize> {
    let index = usize::try_from(value).ok().filter(|&index| index < count);
    index.ok_or_else(|| match count.checked_sub(1) {
        Some(last) => Fault(format!("{name} is {value}, but it must be from 0 to {last}")),
        None => Fault(format!("{name} is {value}, but there are none")),
    })
}

/// The choice that an enum constant stands for.
pub fn chosen<T: Copy>(name: &str, value: i64, choices: &[T]) -> Outcome<T> {
    Ok(choices[index(name, value, choices.len())?])
}

/// A node's configuration warnings.
pub fn warnings(faults: impl IntoIterator<Item = Option<Fault>>) -> PackedStringArray {
    faults.into_iter().flatten().map(|fault| GString::from(&fault.0)).collect()
}
