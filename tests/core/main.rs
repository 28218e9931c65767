//! Curves, trajectories and paths, checked against mathematics and an independent oracle.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/mod.rs"]
mod common;
#[path = "../common/oracle.rs"]
mod oracle;

mod awkward;
mod batches;
mod cases;
mod chords;
mod parameters;
mod promise;
mod resources;
mod shapes;
