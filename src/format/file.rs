//! What every saved file has: a prefix that says what it is, and a checksum at its end.

use bytemuck::pod_read_unaligned;
use xxhash_rust::xxh3::xxh3_64;

use crate::block::{
    Asset, CHECKSUM_BYTES, FORMAT_VERSION, Header, Layout, MAGIC, Prefix, Sections,
};
use crate::error::{Result, ensure, error};

pub(super) enum Content<'a> {
    /// All that follows the prefix.
    Format1(&'a [u8]),
    Block(&'a [u8]),
}

fn layout(header: Header, sections: &Sections) -> Layout {
    Layout::new(header, sections, &[]).expect("the sections came from a block")
}

pub(super) fn size(header: Header, sections: &Sections) -> usize {
    layout(header, sections).size + CHECKSUM_BYTES
}

/// Writes the file at the start of `buffer`, and returns its size.
pub(super) fn write(header: Header, sections: &Sections, buffer: &mut [u8]) -> Result<usize> {
    let layout = layout(header, sections);
    let (size, capacity) = (layout.size + CHECKSUM_BYTES, buffer.len());
    ensure!(
        size <= capacity,
        BufferTooSmall,
        "capacity is {capacity}, but {size} bytes are needed"
    );
    let (block, checksum) = buffer[..size].split_at_mut(layout.size);
    block.fill(0);
    layout.write(sections, block);
    checksum.copy_from_slice(&xxh3_64(block).to_le_bytes());
    Ok(size)
}

/// Checks the prefix and the checksum.
pub(super) fn open(bytes: &[u8], wanted: Asset) -> Result<Content<'_>> {
    let found = bytes.len() as u64;
    check_magic(bytes)?;
    let Some((header, Some((sections, checksum)))) = bytes
        .split_at_checked(size_of::<Prefix>())
        .map(|(header, rest)| (header, rest.split_last_chunk::<CHECKSUM_BYTES>()))
    else {
        return Err(error!(InvalidData, "the file is cut short: it has only {found} bytes"));
    };
    let Prefix { format: version, asset, size, .. } = pod_read_unaligned(header);
    ensure!(
        version <= FORMAT_VERSION,
        NewerVersion,
        "the file is in a newer version of the format: {version}, where this arcway reads up \
         to {FORMAT_VERSION}"
    );
    ensure!(version > 0, InvalidData, "the file's format version is 0, which never existed");
    ensure!(found >= size, InvalidData, "the file is cut short: it has {found} of {size} bytes");
    ensure!(found == size, InvalidData, "the file has {} trailing bytes", found - size);
    ensure!(
        xxh3_64(&bytes[..bytes.len() - CHECKSUM_BYTES]) == u64::from_le_bytes(*checksum),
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
    Ok(if version == 1 {
        Content::Format1(sections)
    } else {
        Content::Block(&bytes[..bytes.len() - CHECKSUM_BYTES])
    })
}

fn asset_name(number: u32) -> &'static str {
    match number {
        1 => "a trajectory",
        2 => "a curve",
        3 => "a path",
        _ => "an unknown asset",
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
