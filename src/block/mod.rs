//! The block: one aligned run of bytes that holds a whole curve or path, and is also its file.
//!
//! It is a header, a directory and sections. This module knows where they lie, not what they mean.

mod layout;

use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::{fmt, slice};

use bytemuck::{Pod, cast_slice_mut, pod_read_unaligned};
use fearless_simd::Level;

use crate::error::{Result, ensure};
use crate::memory::Shared;
use crate::trajectory::Trajectory;
pub use layout::FORMAT_VERSION;
pub(crate) use layout::{
    ALIGNMENT, Asset, CHECKSUM_BYTES, Header, Layout, MAGIC, Prefix, Section, Sections,
};
use layout::{ALWAYS_LISTED, UNIT};

/// One owner of a block. The block never changes, and its directory has been checked.
pub(crate) struct Block {
    bytes: NonNull<u8>,
    /// Stands for one owner of a `Shared<Holder>`.
    holder: NonNull<Holder>,
    level: Level,
    /// Where the first two sections start, which every query by distance needs: in bytes, and in
    /// doubles.
    cells: u16,
    starts: u32,
}

/// What the owners of a block share beside it. The block is its tail, unless that is borrowed.
#[repr(C)]
pub(crate) struct Holder {
    /// It comes first, so that a C handle can be read as the block's owner.
    owner: ManuallyDrop<Block>,
    /// The trajectory that the block's parameters give, ready to evaluate.
    pub trajectory: OnceLock<Trajectory>,
    /// How far a crowd's corrections at corners reach for each unit of offset, in 3D and in 2D.
    pub corner_reach: [AtomicU64; 2],
}

// SAFETY: the bytes never change, and the rest is an `Arc` of values that any thread may use.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

/// A block that is being filled in.
pub(crate) struct Writer<'a> {
    layout: &'a Layout,
    /// What lies after the sections that have been taken.
    rest: &'a mut [u8],
    pub header: &'a mut Header,
}

impl<'a> Writer<'a> {
    /// A section's zeros, to write over. Sections are taken in their order.
    #[inline(always)]
    pub fn take<T: Pod>(&mut self, section: Section) -> &'a mut [T] {
        let range = self.layout.range(section as usize);
        if range.is_empty() {
            return &mut [];
        }
        let skipped = range.start - (self.layout.size - self.rest.len());
        let (taken, rest) = std::mem::take(&mut self.rest)[skipped..].split_at_mut(range.len());
        self.rest = rest;
        cast_slice_mut(taken)
    }
}

impl Block {
    /// A block of these sections.
    pub fn new(header: Header, sections: &Sections) -> Result<Self> {
        Self::filled(header, sections, &[], |_| ())
    }

    /// The same, with `more` sections of the given sizes in bytes, which `fill` writes in place.
    #[inline]
    pub fn filled(
        header: Header,
        sections: &Sections,
        more: &[(Section, usize)],
        fill: impl FnOnce(Writer),
    ) -> Result<Self> {
        let layout = Layout::new(header, sections, more)?;
        Self::held(layout.size, |block| {
            layout.write(sections, block);
            let (header, rest) = block.split_at_mut(size_of::<Header>());
            fill(Writer { layout: &layout, rest, header: bytemuck::from_bytes_mut(header) });
            NonNull::from(block).cast()
        })
    }

    /// A copy of a saved block, without its checksum.
    pub fn copied(saved: &[u8]) -> Result<Self> {
        check_directory(saved)?;
        Self::held(saved.len(), |block| {
            block.copy_from_slice(saved);
            NonNull::from(block).cast()
        })
    }

    /// A saved block, without its checksum, where it lies.
    ///
    /// # Safety
    /// The bytes must stay as they are for as long as the block has an owner.
    pub unsafe fn borrowed(saved: &[u8]) -> Result<Self> {
        assert!(saved.as_ptr().addr().is_multiple_of(ALIGNMENT));
        check_directory(saved)?;
        Self::held(0, |_| NonNull::from(saved).cast())
    }

    /// `place` gets `size` zeros in a new holder, and says where the block is.
    #[inline(always)]
    fn held(size: usize, place: impl FnOnce(&mut [u8]) -> NonNull<u8>) -> Result<Self> {
        let holder = Shared::with_tail(size, |tail| Holder {
            owner: ManuallyDrop::new(Self {
                bytes: place(tail),
                holder: NonNull::dangling(),
                level: Level::new(),
                cells: 0,
                starts: 0,
            }),
            trajectory: OnceLock::new(),
            corner_reach: Default::default(),
        })?;
        let mut holder = holder.into_raw();
        // SAFETY: nothing else can reach the holder yet, and its one owner becomes the result. The
        // first two sections are always listed.
        unsafe {
            let owner = &mut *holder.as_mut().owner;
            owner.holder = holder;
            owner.cells = owner.start(Section::Cells as usize) as u16;
            owner.starts = (owner.start(Section::Starts as usize) / 8) as u32;
            Ok(Self::from_handle(holder.cast()))
        }
    }

    /// A pointer that can be read as a `Block` for as long as the owner that it stands for lives.
    #[inline]
    pub fn into_handle(self) -> NonNull<Self> {
        ManuallyDrop::new(self).holder.cast()
    }

    /// # Safety
    /// `handle` came from [`Self::into_handle`], and stands for an owner that is now this.
    #[inline]
    pub unsafe fn from_handle(handle: NonNull<Self>) -> Self {
        // SAFETY: a holder starts with a copy of its owners.
        unsafe { handle.read() }
    }

    #[inline(always)]
    pub fn holder(&self) -> &Holder {
        // SAFETY: it lives for as long as it has an owner.
        unsafe { self.holder.as_ref() }
    }

    fn shared(&self) -> ManuallyDrop<Shared<Holder>> {
        // SAFETY: this owner is only lent, as the result is not dropped.
        ManuallyDrop::new(unsafe { Shared::from_raw(self.holder) })
    }

    /// The widest vectors that the CPU has, for less than it costs to ask.
    #[inline(always)]
    pub fn level(&self) -> Level {
        self.level
    }

    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: a block is aligned, and starts with one.
        unsafe { self.bytes.cast().as_ref() }
    }

    /// A section's whole items.
    #[inline(always)]
    pub fn items<T: Pod>(&self, section: Section) -> &[T] {
        self.items_at(section as usize)
    }

    #[inline(always)]
    fn items_at<T: Pod>(&self, index: usize) -> &[T] {
        assert!(align_of::<T>() <= Section::alignment(index));
        if index >= ALWAYS_LISTED && index >= self.header().listed.into() {
            return &[];
        }
        // SAFETY: the directory has this entry. Its ends are in order and inside the block, and an
        // empty slice may start anywhere that is aligned.
        unsafe {
            let start = match index {
                0 => self.cells.into(),
                1 => 8 * self.starts as usize,
                _ => self.start(index),
            };
            let count = self.end(index).saturating_sub(start) / size_of::<T>();
            slice::from_raw_parts(self.bytes.as_ptr().wrapping_add(start).cast(), count)
        }
    }

    /// # Safety
    /// The directory must list the section at `index`.
    #[inline(always)]
    unsafe fn start(&self, index: usize) -> usize {
        // SAFETY: it lists the one before too.
        let before = index.checked_sub(1).map(|before| unsafe { self.end(before) });
        Section::start(index, before.unwrap_or(self.header().directory_end()))
    }

    /// # Safety
    /// As for [`Self::start`].
    #[inline(always)]
    unsafe fn end(&self, index: usize) -> usize {
        // SAFETY: the directory follows the header.
        UNIT * unsafe { self.bytes.add(size_of::<Header>()).cast::<u32>().add(index).read() }
            as usize
    }

    /// Whether a section is exactly `items`.
    #[inline(always)]
    pub fn holds<T: Pod>(&self, section: Section, items: &[T]) -> bool {
        let (own, other): (&[u8], &[u8]) = (self.items(section), bytemuck::cast_slice(items));
        // Comparing no bytes at an unmapped address takes the C library hundreds of cycles.
        own.len() == other.len() && (own.is_empty() || own == other)
    }

    pub fn sections(&self) -> Sections<'_> {
        self.sections_where(|_| true)
    }

    /// The sections that are part of the curve, with the rest empty.
    #[inline]
    pub fn curve_sections(&self) -> Sections<'_> {
        self.sections_where(Section::is_of_curve)
    }

    #[inline(always)]
    fn sections_where(&self, is_wanted: impl Fn(usize) -> bool) -> Sections<'_> {
        let mut sections = Sections::default();
        for index in (0..self.header().listed.into()).filter(|&index| is_wanted(index)) {
            sections.set_at(index, self.items_at(index));
        }
        sections
    }

    /// The same owner, with the trajectory that `other` has ready.
    #[inline]
    pub fn with_trajectory_of(self, other: &Self) -> Self {
        if let Some(trajectory) = other.holder().trajectory.get() {
            self.holder().trajectory.get_or_init(|| trajectory.clone());
        }
        self
    }

    /// The memory that it keeps alive. Borrowed bytes do not count.
    pub fn heap_bytes(&self) -> usize {
        self.shared().bytes() + self.holder().trajectory.get().map_or(0, Trajectory::heap_bytes)
    }
}

impl Clone for Block {
    #[inline]
    fn clone(&self) -> Self {
        Self { holder: Shared::clone(&self.shared()).into_raw(), ..*self }
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        drop(ManuallyDrop::into_inner(self.shared()));
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.header().fmt(formatter)
    }
}

/// Proves what [`Block::items`] relies on.
fn check_directory(block: &[u8]) -> Result<()> {
    let whole = block.len() >= size_of::<Header>() && block.len().is_multiple_of(8);
    ensure!(whole, InvalidData, "the file's size of {} bytes is impossible", block.len());
    let header: Header = pod_read_unaligned(&block[..size_of::<Header>()]);
    let (listed, mut reached) = (usize::from(header.listed), header.directory_end() as u64);
    ensure!(
        (ALWAYS_LISTED..=Section::COUNT).contains(&listed) && reached <= block.len() as u64,
        InvalidData,
        "the directory cannot list {listed} sections"
    );
    let ends = block[size_of::<Header>()..header.directory_end()].as_chunks().0;
    for (index, &end) in ends.iter().enumerate() {
        let end = UNIT as u64 * u64::from(u32::from_le_bytes(end));
        ensure!(end >= reached, InvalidData, "section {index} ends before it starts");
        reached = end;
    }
    let size = block.len() as u64;
    ensure!(reached <= size, InvalidData, "a section runs past the end of the file");
    ensure!(size - reached < 8, InvalidData, "the file has bytes after its last section");
    Ok(())
}
