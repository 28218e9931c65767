//! Closest points.

use crate::curve::Curve;
use crate::error::Result;
use crate::table::Table;

#[derive(Clone, Debug)]
pub(crate) struct Boxes;

impl Boxes {
    pub fn new(_curve: &Curve, _table: &Table) -> Result<Self> {
        Ok(Self)
    }

    pub fn heap_bytes(&self) -> usize {
        0
    }
}
