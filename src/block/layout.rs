//! Where everything lies in a block. `docs/format.md` describes the same bytes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::DVec3;

use crate::error::{Result, ensure};

#[cfg(target_endian = "big")]
compile_error!("arcway's versions and saved files need a little-endian target");

/// The version of the format that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 2;
/// The line ending shows up a transfer that treated the file as text.
pub(crate) const MAGIC: [u8; 8] = *b"ARCWAY\r\n";
/// A file is a block and then its checksum.
pub(crate) const CHECKSUM_BYTES: usize = size_of::<u64>();
/// A block starts on a cache line.
pub(crate) const ALIGNMENT: usize = 64;
/// The directory counts in units of this many bytes, so a block can reach 16 GB.
pub(super) const UNIT: usize = 4;
/// The directory always lists the sections up to [`Section::Points`].
pub(super) const ALWAYS_LISTED: usize = Section::Points as usize + 1;

/// What a block holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Asset {
    Trajectory = 1,
    Curve = 2,
    Path = 3,
}

/// How a file of any format starts.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Prefix {
    pub magic: [u8; 8],
    pub format: u32,
    pub asset: u32,
    /// The size of the file, with its checksum.
    pub size: u64,
}

/// The start of a block. What every query reads comes last, to share a cache line with the
/// directory that follows it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    pub prefix: Prefix,
    pub version: u64,
    pub max_error: f64,
    /// Zero for the default.
    pub tolerance: f64,
    pub parameter: f64,
    pub segments: u32,
    pub chords: u32,
    /// The world's up, as a unit vector.
    pub up: DVec3,
    pub length: f64,
    pub buckets_per_unit: f64,
    pub kind: u8,
    pub closed: u8,
    pub frame_mode: u8,
    pub blend: u8,
    pub encoding: u8,
    /// 1 if the tolerance took a second, stricter pass, whose cells an edit cannot reuse.
    pub strict: u8,
    pub revision: u8,
    /// How many sections the directory lists. Later ones are empty.
    pub listed: u8,
}

impl Header {
    pub fn new(asset: Asset) -> Self {
        let prefix = Prefix { magic: MAGIC, format: FORMAT_VERSION, asset: asset as u32, size: 0 };
        Self { prefix, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn directory_end(&self) -> usize {
        size_of::<Self>() + UNIT * usize::from(self.listed)
    }
}

macro_rules! sections {
    ($($name:ident $alignment:literal),+ $(,)?) => {
        /// A block's arrays, in order. The rarer ones come last, so that most directories are short.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Section { $($name),+ }

        impl Section {
            pub const COUNT: usize = [$($alignment),+].len();
            const ALIGNMENTS: [u8; Self::COUNT] = [$($alignment),+];
        }
    };
}

// Each has its alignment beside it.
sections! {
    Cells 64, Starts 8, Buckets 4, Points 8,
    Errors 4, Bends 4, CellParameters 8, CellSegments 4, FirstCells 4, Nodes 16, KnotChains 4,
    GuideFirsts 4, GuidePieces 64, GivenUp 8,
    Velocities 8, Knots 8, Pieces 8, Derivation 8, Links 8, Kinks 8,
    Ups 8, Rolls 8, Markers 8, FramePieces 8, FrameUp 8, Twists 8,
    Channels 4, Keys 8, Values 8, Slopes 8, TrajectoryKind 4, TrajectoryParameters 8,
    MarkerDistances 8, RampChannels 8, RampStarts 8, RampBuckets 4, Ramps 8,
}

impl Section {
    /// Whether the section at `index` is part of the curve, and not of what baking adds.
    #[inline(always)]
    pub(super) fn is_of_curve(index: usize) -> bool {
        index == Self::Points as usize
            || (Self::Velocities as usize..=Self::TrajectoryParameters as usize).contains(&index)
    }

    #[inline(always)]
    pub(super) fn alignment(index: usize) -> usize {
        Self::ALIGNMENTS[index].into()
    }

    /// Where the section at `index` starts, if the one before it ends at `end`.
    #[inline(always)]
    pub(super) fn start(index: usize, end: usize) -> usize {
        let mask = Self::alignment(index) - 1;
        (end + mask) & !mask
    }
}

/// Each section's bytes.
#[derive(Clone, Copy)]
pub(crate) struct Sections<'a> {
    bytes: [&'a [u8]; Section::COUNT],
    /// Every section from this one on is empty. Most blocks have few, so loops stop here.
    end: usize,
}

impl Default for Sections<'_> {
    #[inline(always)]
    fn default() -> Self {
        Self { bytes: [&[]; Section::COUNT], end: 0 }
    }
}

impl<'a> Sections<'a> {
    #[inline(always)]
    pub fn set<T: Pod>(&mut self, section: Section, items: &'a [T]) {
        self.set_at(section as usize, cast_slice(items));
    }

    #[inline(always)]
    pub(super) fn set_at(&mut self, index: usize, bytes: &'a [u8]) {
        self.bytes[index] = bytes;
        if !bytes.is_empty() {
            self.end = self.end.max(index + 1);
        }
    }

    /// Takes the curve's sections from `other`.
    pub fn set_curve(&mut self, other: &Self) {
        for index in (0..Section::COUNT).filter(|&index| Section::is_of_curve(index)) {
            self.set_at(index, other.bytes[index]);
        }
    }
}

/// The places of a block's sections.
pub(crate) struct Layout {
    /// Where each listed section ends.
    ends: [u32; Section::COUNT],
    pub(super) header: Header,
    /// The size of the block, without a checksum.
    pub size: usize,
}

impl Layout {
    /// Room for `sections`, and for `more` bytes in those that are still to be filled in.
    #[inline]
    pub fn new(mut header: Header, sections: &Sections, more: &[(Section, usize)]) -> Result<Self> {
        let (mut sizes, mut listed) = ([0; Section::COUNT], ALWAYS_LISTED);
        let given = sections.bytes[..sections.end].iter().map(|bytes| bytes.len()).enumerate();
        for (index, size) in
            given.chain(more.iter().map(|&(section, size)| (section as usize, size)))
        {
            sizes[index] = size;
            listed = listed.max(if size > 0 { index + 1 } else { 0 });
        }
        header.listed = listed as u8;
        let (mut ends, mut end) = ([0; Section::COUNT], header.directory_end());
        for (index, &size) in sizes[..listed].iter().enumerate() {
            if size > 0 {
                end = Section::start(index, end).saturating_add(size.next_multiple_of(UNIT));
                let fits = end / UNIT < u32::MAX as usize && end < isize::MAX as usize;
                ensure!(fits, LimitExceeded, "the result would be past the limit of 16 GB");
            }
            ends[index] = (end / UNIT) as u32;
        }
        let size = end.next_multiple_of(8);
        header.prefix.size = (size + CHECKSUM_BYTES) as u64;
        Ok(Self { ends, header, size })
    }

    /// Writes the header, the directory and `sections` into a `block` of zeros.
    #[inline]
    pub fn write(&self, sections: &Sections, block: &mut [u8]) {
        let (header, rest) = block.split_at_mut(size_of::<Header>());
        let directory: &[u8] = cast_slice(&self.ends[..self.header.listed.into()]);
        header.copy_from_slice(bytes_of(&self.header));
        rest[..directory.len()].copy_from_slice(directory);
        for (index, bytes) in sections.bytes[..sections.end].iter().enumerate() {
            if !bytes.is_empty() {
                block[self.range(index)][..bytes.len()].copy_from_slice(bytes);
            }
        }
    }

    /// Where a section lies. It is empty and at zero if the section is.
    #[inline(always)]
    pub(super) fn range(&self, index: usize) -> Range<usize> {
        let end = |index: usize| UNIT * self.ends[index] as usize;
        let before = index.checked_sub(1).map_or(self.header.directory_end(), end);
        if end(index) > before { Section::start(index, before)..end(index) } else { 0..0 }
    }
}
