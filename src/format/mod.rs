//! Saving, loading and viewing. `docs/format.md` describes the bytes.

mod audit;
mod check;
mod file;
mod format_1;
mod sections;

use crate::Error;
use crate::block::{ALIGNMENT, Asset, Block, Header, Section, Sections};
use crate::curve::Curve;
use crate::error::{ErrorKind, Result, ensure, error};
use crate::runtime::Path;
use crate::trajectory::Trajectory;
pub use audit::Audit;
use check::checked_path;
use file::Content;
use sections::{check_alone, check_curve_sections};

macro_rules! saved {
    ($type:ident, $read_format_1:path, $read:path, $(#[$loading:meta])+) => {
        impl $type {
            /// Its file, which is the same on every platform.
            #[allow(clippy::disallowed_types, clippy::disallowed_macros, reason = "it is the caller's own")]
            pub fn save(&self) -> Vec<u8> {
                let mut bytes = vec![0; self.saved_size()];
                self.save_into(&mut bytes).expect("the buffer has the size needed");
                bytes
            }

            /// The size of its file, in bytes.
            pub fn saved_size(&self) -> usize {
                self.with_sections(file::size)
            }

            /// Writes its file at the start of `buffer`, and returns the size.
            pub fn save_into(&self, buffer: &mut [u8]) -> Result<usize> {
                self.with_sections(|header, sections| file::write(header, sections, buffer))
            }

            $(#[$loading])+
            pub fn load(bytes: &[u8]) -> Result<Self> {
                let loaded = match file::open(bytes, Asset::$type)? {
                    Content::Format1(sections) => format_1::read_whole(sections, $read_format_1),
                    Content::Block(block) => Block::copied(block).and_then($read),
                };
                loaded.map_err(blame_file)
            }
        }
    };
}

saved! {
    Trajectory, format_1::read_trajectory, checked_trajectory,
    /// Validates a saved trajectory. The bytes need no alignment.
}
saved! {
    Curve, format_1::read_curve, checked_curve,
    /// Validates a saved curve, with its annotations. The bytes need no alignment.
}
saved! {
    Path, format_1::read_path, checked_path,
    /// Validates and copies a saved path, which then gives the same bits as the one that was saved.
    /// One from an older [`BAKER_REVISION`](crate::BAKER_REVISION) is baked again. The bytes need no
    /// alignment.
}

impl Trajectory {
    fn with_sections<R>(&self, work: impl FnOnce(Header, &Sections) -> R) -> R {
        let (kind, mut sections) = ([self.kind() as u32], Sections::default());
        sections.set(Section::TrajectoryKind, &kind);
        sections.set(Section::TrajectoryParameters, self.parameters());
        work(Header::new(Asset::Trajectory), &sections)
    }
}

impl Curve {
    fn with_sections<R>(&self, work: impl FnOnce(Header, &Sections) -> R) -> R {
        work(self.header(), &self.block.curve_sections())
    }
}

impl Path {
    fn with_sections<R>(&self, work: impl FnOnce(Header, &Sections) -> R) -> R {
        work(*self.table().block().header(), &self.table().block().sections())
    }

    /// As [`Self::load`], with the same checks, but it reads the bytes where they lie. They must
    /// start at a multiple of 64. A file of an older format or baker is loaded instead.
    pub fn view(bytes: &'static [u8]) -> Result<Self> {
        // SAFETY: the bytes never change.
        unsafe { Self::view_borrowed(bytes) }
    }

    /// [`Self::view`] of bytes that do not last for ever, such as a mapped file's.
    ///
    /// # Safety
    /// They must stay as they are until the path is dropped, with every clone of it or of its
    /// curve, and every profile or slot that holds it.
    pub unsafe fn view_borrowed(bytes: &[u8]) -> Result<Self> {
        let Content::Block(block) = file::open(bytes, Asset::Path)? else {
            return Self::load(bytes);
        };
        let past = bytes.as_ptr().addr() % ALIGNMENT;
        ensure!(
            past == 0,
            InvalidArgument,
            "bytes is not aligned to {ALIGNMENT}: it starts {past} past a multiple of that"
        );
        // SAFETY: the caller's promise.
        unsafe { Block::borrowed(block) }.and_then(checked_path).map_err(blame_file)
    }
}

fn checked_trajectory(block: Block) -> Result<Trajectory> {
    let trajectory = block.read_trajectory()?;
    check_alone(block.header().prefix.size, trajectory.saved_size()).map(|()| trajectory)
}

fn checked_curve(block: Block) -> Result<Curve> {
    let curve = Curve::checked(block)?;
    check_curve_sections(&curve)?;
    check_alone(curve.block.header().prefix.size, curve.saved_size()).map(|()| curve)
}

/// The constructors that check a file's content speak of their arguments.
#[cold]
fn blame_file(cause: Error) -> Error {
    match cause.kind() {
        ErrorKind::InvalidData | ErrorKind::NewerVersion | ErrorKind::OutOfMemory => cause,
        _ => error!(InvalidData, "the file's content is not valid: {cause}"),
    }
}
