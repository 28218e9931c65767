//! The frame of every saved file: a header, tagged sections and a checksum.

use std::fmt;

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Result, ensure, error};

/// The version of the format that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 2;

/// The line ending shows up a transfer that treated the file as text.
const MAGIC: [u8; 8] = *b"ARCWAY\r\n";
const CHECKSUM: usize = size_of::<u64>();

/// What a file holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Asset {
    Trajectory = 1,
    Curve = 2,
    Path = 3,
}

fn asset_name(number: u32) -> &'static str {
    match number {
        1 => "a trajectory",
        2 => "a curve",
        3 => "a path",
        _ => "an unknown asset",
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    asset: u32,
    size: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SectionHeader {
    tag: [u8; 4],
    reserved: u32,
    size: u64,
}

/// Lays out sections. With no buffer it only counts their bytes.
pub(super) struct Writer<'a> {
    buffer: Option<&'a mut [u8]>,
    size: usize,
}

impl Writer<'_> {
    /// A section of these bytes.
    pub fn bytes(&mut self, tag: &[u8; 4], bytes: &[u8]) {
        self.section(tag, bytes.len(), |body| body.copy_from_slice(bytes));
    }

    /// A section of items that are not laid out in memory as they are in the file.
    pub fn items<T: Pod>(&mut self, tag: &[u8; 4], items: impl ExactSizeIterator<Item = T>) {
        self.section(tag, items.len() * size_of::<T>(), |body| {
            let places = body.chunks_exact_mut(size_of::<T>());
            places.zip(items).for_each(|(place, item)| place.copy_from_slice(bytes_of(&item)));
        });
    }

    /// An empty section is left out.
    fn section(&mut self, &tag: &[u8; 4], size: usize, fill: impl FnOnce(&mut [u8])) {
        if size == 0 {
            return;
        }
        let start = self.size;
        self.size += size_of::<SectionHeader>() + size.next_multiple_of(8);
        if let Some(buffer) = &mut self.buffer {
            let (header, rest) = buffer[start..self.size].split_at_mut(size_of::<SectionHeader>());
            let (body, padding) = rest.split_at_mut(size);
            header.copy_from_slice(bytes_of(&SectionHeader {
                tag,
                reserved: 0,
                size: size as u64,
            }));
            fill(body);
            padding.fill(0);
        }
    }
}

pub(super) fn size(sections: &dyn Fn(&mut Writer)) -> usize {
    let mut writer = Writer { buffer: None, size: size_of::<Header>() };
    sections(&mut writer);
    writer.size + CHECKSUM
}

/// Writes the file at the start of `buffer`, and returns its size.
pub(super) fn write(
    asset: Asset,
    sections: &dyn Fn(&mut Writer),
    buffer: &mut [u8],
) -> Result<usize> {
    let (size, capacity) = (size(sections), buffer.len());
    ensure!(
        size <= capacity,
        BufferTooSmall,
        "capacity is {capacity}, but {size} bytes are needed"
    );
    let (content, checksum) = buffer[..size].split_at_mut(size - CHECKSUM);
    let header =
        Header { magic: MAGIC, version: FORMAT_VERSION, asset: asset as u32, size: size as u64 };
    content[..size_of::<Header>()].copy_from_slice(bytes_of(&header));
    sections(&mut Writer { buffer: Some(content), size: size_of::<Header>() });
    checksum.copy_from_slice(&xxh3_64(content).to_le_bytes());
    Ok(size)
}

struct Section<'a> {
    tag: [u8; 4],
    body: &'a [u8],
    /// All that follows it.
    rest: &'a [u8],
}

/// The sections of a file that are still to be read, in order.
pub(super) struct Reader<'a> {
    unread: &'a [u8],
    /// The version of the format that the file is in.
    pub format: u32,
}

impl<'a> Reader<'a> {
    /// Checks the header and the checksum.
    pub fn open(bytes: &'a [u8], wanted: Asset) -> Result<Self> {
        let found = bytes.len() as u64;
        check_magic(bytes)?;
        let Some((header, Some((sections, checksum)))) = bytes
            .split_at_checked(size_of::<Header>())
            .map(|(header, rest)| (header, rest.split_last_chunk::<CHECKSUM>()))
        else {
            return Err(error!(InvalidData, "the file is cut short: it has only {found} bytes"));
        };
        let Header { version, asset, size, .. } = pod_read_unaligned(header);
        ensure!(
            version <= FORMAT_VERSION,
            NewerVersion,
            "the file is in a newer version of the format: {version}, where this arcway reads up \
             to {FORMAT_VERSION}"
        );
        ensure!(version > 0, InvalidData, "the file's format version is 0, which never existed");
        ensure!(
            found >= size,
            InvalidData,
            "the file is cut short: it has {found} of {size} bytes"
        );
        ensure!(found == size, InvalidData, "the file has {} trailing bytes", found - size);
        ensure!(
            xxh3_64(&bytes[..bytes.len() - CHECKSUM]) == u64::from_le_bytes(*checksum),
            InvalidData,
            "the file is damaged: its checksum does not match"
        );
        ensure!(
            asset == wanted as u32,
            InvalidData,
            "wrong kind of file: it holds {}, not {}",
            asset_name(asset),
            asset_name(wanted as u32)
        );
        Ok(Self { unread: sections, format: version })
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
    fn items<T: Pod>(
        &mut self,
        tag: &[u8; 4],
    ) -> Result<impl ExactSizeIterator<Item = T> + use<'a, T>> {
        Ok(self.body(tag, size_of::<T>())?.chunks_exact(size_of::<T>()).map(pod_read_unaligned))
    }

    /// The bytes of [`Self::items`], for items of this size.
    #[inline(never)]
    pub fn body(&mut self, tag: &[u8; 4], item_size: usize) -> Result<&'a [u8]> {
        let found = self.peek()?.filter(|found| found.tag == *tag);
        let (body, rest) = found.map_or((&[][..], self.unread), |found| (found.body, found.rest));
        self.unread = rest;
        let whole = body.len().is_multiple_of(item_size);
        ensure!(whole, InvalidData, "section {} ends in the middle of an item", Tag(*tag));
        Ok(body)
    }

    /// [`Self::items`], copied out.
    pub fn array<T: Pod>(&mut self, tag: &[u8; 4]) -> Result<Vec<T>> {
        let (items, mut array) = (self.items::<T>(tag)?, Vec::new());
        array.try_reserve_exact(items.len())?;
        array.extend(items);
        Ok(array)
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

/// A file too short to hold the whole magic is left for the check of its size.
fn check_magic(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(&MAGIC) || MAGIC.starts_with(bytes) {
        return Ok(());
    }
    let cause = if bytes.starts_with(b"ARCWAY\n") || bytes.starts_with(b"ARCWAY\r\r") {
        "its line endings were converted: store and open it as binary"
    } else if bytes.starts_with(b"version https://git-lfs") {
        "it is a Git LFS pointer, whose content has not been fetched"
    } else {
        "it was not saved by arcway"
    };
    Err(error!(InvalidData, "wrong kind of file: {cause}"))
}

struct Tag([u8; 4]);

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.escape_ascii().fmt(formatter)
    }
}
