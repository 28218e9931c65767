//! The tagged sections of a format 1 file.

use std::fmt;

use bytemuck::{Pod, Zeroable, pod_read_unaligned};

use crate::error::{Result, ensure, error};
use crate::memory::{Collect, List};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SectionHeader {
    tag: [u8; 4],
    reserved: u32,
    size: u64,
}

struct Section<'a> {
    tag: [u8; 4],
    body: &'a [u8],
    /// All that follows it.
    rest: &'a [u8],
}

/// The sections of a file that are still to be read, in order.
pub(in crate::format) struct Reader<'a> {
    unread: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(sections: &'a [u8]) -> Self {
        Self { unread: sections }
    }

    /// How many bytes are still to be read.
    pub fn remaining(&self) -> usize {
        self.unread.len()
    }

    pub fn skip_rest(&mut self) {
        self.unread = &[];
    }

    /// The next section that matters. One whose tag starts with a small letter does not.
    fn peek(&mut self) -> Result<Option<Section<'a>>> {
        while !self.unread.is_empty() {
            let overrun = || error!(InvalidData, "a section runs past the end of the file");
            let (header, rest) =
                self.unread.split_at_checked(size_of::<SectionHeader>()).ok_or_else(overrun)?;
            let SectionHeader { tag, reserved, size } = pod_read_unaligned(header);
            ensure!(reserved == 0, InvalidData, "section {} has a damaged header", Tag(tag));
            let padded =
                usize::try_from(size).ok().and_then(|size| size.checked_next_multiple_of(8));
            let (body, rest) =
                padded.and_then(|padded| rest.split_at_checked(padded)).ok_or_else(overrun)?;
            if !tag[0].is_ascii_lowercase() {
                return Ok(Some(Section { tag, body: &body[..size as usize], rest }));
            }
            self.unread = rest;
        }
        Ok(None)
    }

    /// The items of the next section if it has this tag, and otherwise none.
    pub fn items<T: Pod>(
        &mut self,
        tag: &[u8; 4],
    ) -> Result<impl ExactSizeIterator<Item = T> + use<'a, T>> {
        Ok(self.body(tag, size_of::<T>())?.chunks_exact(size_of::<T>()).map(pod_read_unaligned))
    }

    /// The bytes of [`Self::items`], for items of this size.
    #[inline(never)]
    fn body(&mut self, tag: &[u8; 4], item_size: usize) -> Result<&'a [u8]> {
        let found = self.peek()?.filter(|found| found.tag == *tag);
        let (body, rest) = found.map_or((&[][..], self.unread), |found| (found.body, found.rest));
        self.unread = rest;
        let whole = body.len().is_multiple_of(item_size);
        ensure!(whole, InvalidData, "section {} ends in the middle of an item", Tag(*tag));
        Ok(body)
    }

    /// [`Self::items`], copied out.
    pub fn array<T: Pod>(&mut self, tag: &[u8; 4]) -> Result<List<T>> {
        Ok(self.items(tag)?.collect_list()?)
    }

    /// The one item of the next section, if it has this tag.
    pub fn optional<T: Pod>(&mut self, tag: &[u8; 4]) -> Result<Option<T>> {
        let mut items = self.items(tag)?;
        ensure!(items.len() <= 1, InvalidData, "section {} is too long", Tag(*tag));
        Ok(items.next())
    }

    /// The one item of the next section, which must have this tag.
    pub fn record<T: Pod>(&mut self, tag: &[u8; 4]) -> Result<T> {
        self.optional(tag)?.ok_or_else(|| error!(InvalidData, "section {} is missing", Tag(*tag)))
    }

    /// Checks that nothing is left.
    pub fn finish(mut self) -> Result<()> {
        self.peek()?.map_or(Ok(()), |left| {
            Err(error!(InvalidData, "section {} is unknown or out of place", Tag(left.tag)))
        })
    }
}

struct Tag([u8; 4]);

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.escape_ascii().fmt(formatter)
    }
}
