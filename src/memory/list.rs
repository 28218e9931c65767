//! A growing array whose every allocation can fail.

use std::ops::{Deref, DerefMut, RangeBounds};

use allocator_api2::vec::{Drain, IntoIter, Vec};

use super::allocator::{Current, OutOfMemory};

/// A `Vec` in the current allocator's memory, without the methods that abort when it runs out.
#[derive(Debug)]
pub(crate) struct List<T>(Vec<T, Current>);

impl<T> List<T> {
    pub const fn new() -> Self {
        Self(Vec::new_in(Current))
    }

    pub fn with_capacity(capacity: usize) -> Result<Self, OutOfMemory> {
        let mut list = Self::new();
        list.0.try_reserve_exact(capacity).map_err(|_| OutOfMemory)?;
        Ok(list)
    }

    /// How many more items there is room for.
    #[inline(always)]
    pub fn spare(&self) -> usize {
        self.0.capacity() - self.0.len()
    }

    /// Makes room for at least `more` items.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        if self.spare() >= more { Ok(()) } else { self.grow(more) }
    }

    #[inline(never)]
    fn grow(&mut self, more: usize) -> Result<(), OutOfMemory> {
        self.0.try_reserve(more).map_err(|_| OutOfMemory)
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<(), OutOfMemory> {
        self.reserve(1).map(|()| self.0.push(item))
    }

    pub fn insert(&mut self, index: usize, item: T) -> Result<(), OutOfMemory> {
        self.reserve(1).map(|()| self.0.insert(index, item))
    }

    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), OutOfMemory> {
        let mut items = items.into_iter();
        self.reserve(items.size_hint().0)?;
        items.try_for_each(|item| self.push(item))
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    pub fn dedup_by(&mut self, repeats: impl FnMut(&mut T, &mut T) -> bool) {
        self.0.dedup_by(repeats);
    }

    pub fn drain(&mut self, range: impl RangeBounds<usize>) -> Drain<'_, T, Current> {
        self.0.drain(range)
    }
}

impl<T: Clone> List<T> {
    pub fn filled(item: T, length: usize) -> Result<Self, OutOfMemory> {
        let mut list = Self::with_capacity(length)?;
        list.0.resize(length, item);
        Ok(list)
    }

    pub fn from_slice(items: &[T]) -> Result<Self, OutOfMemory> {
        let mut list = Self::with_capacity(items.len())?;
        list.0.extend_from_slice(items);
        Ok(list)
    }

    #[inline]
    pub fn resize(&mut self, length: usize, item: T) -> Result<(), OutOfMemory> {
        self.reserve(length.saturating_sub(self.len())).map(|()| self.0.resize(length, item))
    }

    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), OutOfMemory> {
        self.reserve(items.len()).map(|()| self.0.extend_from_slice(items))
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = IntoIter<T, Current>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// `collect`, for a [`List`].
pub(crate) trait Collect: Iterator + Sized {
    #[inline]
    fn collect_list(self) -> Result<List<Self::Item>, OutOfMemory> {
        let mut list = List::with_capacity(self.size_hint().0)?;
        list.extend(self).map(|()| list)
    }

    /// The same for results, up to the first that failed.
    fn try_collect_list<T, E: From<OutOfMemory>>(mut self) -> Result<List<T>, E>
    where
        Self: Iterator<Item = Result<T, E>>,
    {
        let mut list = List::with_capacity(self.size_hint().0)?;
        self.try_for_each(|item| Ok(list.push(item?)?)).map(|()| list)
    }
}

impl<I: Iterator> Collect for I {}
