//! Orientation along a path.

use crate::curve::Curve;
use crate::error::Result;
use crate::table::Table;

#[derive(Clone, Debug)]
pub(crate) struct Frames;

impl Frames {
    pub fn new(_curve: &Curve, _options: &super::BakeOptions, _table: &Table) -> Result<Self> {
        Ok(Self)
    }

    pub fn heap_bytes(&self) -> usize {
        0
    }
}
