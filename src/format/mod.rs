//! Saving and loading. `docs/format.md` describes the bytes.

mod audit;
mod container;
mod format_1;
mod geometry;
mod table;

use crate::Error;
use crate::curve::Curve;
use crate::error::{ErrorKind, Result, error};
use crate::runtime::Path;
use crate::trajectory::Trajectory;
pub use audit::Audit;
pub use container::FORMAT_VERSION;
use container::{Asset, Reader, Writer};
pub use table::BAKER_REVISION;

macro_rules! saved {
    ($type:ident, $write:path, $read:path, $(#[$loading:meta])+) => {
        impl $type {
            /// Its file, which is the same on every platform.
            pub fn save(&self) -> Vec<u8> {
                let mut bytes = vec![0; self.saved_size()];
                self.save_into(&mut bytes).expect("the buffer has the size needed");
                bytes
            }

            /// The size of its file, in bytes.
            pub fn saved_size(&self) -> usize {
                container::size(&|writer| $write(self, writer))
            }

            /// Writes its file at the start of `buffer`, and returns the size.
            pub fn save_into(&self, buffer: &mut [u8]) -> Result<usize> {
                container::write(Asset::$type, &|writer| $write(self, writer), buffer)
            }

            $(#[$loading])+
            pub fn load(bytes: &[u8]) -> Result<Self> {
                load(bytes, Asset::$type, $read)
            }
        }
    };
}

saved! {
    Trajectory, geometry::write_trajectory, geometry::read_trajectory,
    /// Validates a saved trajectory. The bytes need no alignment.
}
saved! {
    Curve, geometry::write_curve, geometry::read_curve,
    /// Validates a saved curve, with its annotations. The bytes need no alignment.
}
saved! {
    Path, write_path, read_path,
    /// Validates a saved path, which then gives the same bits as the one that was saved. One from
    /// an older [`BAKER_REVISION`] is baked again. The bytes need no alignment.
}

fn write_path(path: &Path, writer: &mut Writer) {
    path.curve().sections(&mut |tag, bytes| writer.bytes(tag, bytes));
    path.options().sections(&mut |tag, bytes| writer.bytes(tag, bytes));
    table::write_table(path, writer);
}

fn read_path(reader: &mut Reader) -> Result<Path> {
    let curve = geometry::read_curve(reader)?;
    let (options, version) = geometry::read_options(reader, &curve)?;
    table::read_path(reader, curve, options, version)
}

fn load<T>(bytes: &[u8], asset: Asset, read: fn(&mut Reader) -> Result<T>) -> Result<T> {
    let mut reader = Reader::open(bytes, asset)?;
    let loaded = read(&mut reader).map_err(blame_file)?;
    reader.finish().map(|()| loaded)
}

/// The constructors that check a file's content speak of their arguments.
fn blame_file(cause: Error) -> Error {
    match cause.kind() {
        ErrorKind::InvalidData | ErrorKind::NewerVersion | ErrorKind::OutOfMemory => cause,
        _ => error!(InvalidData, "the file's content is not valid: {cause}"),
    }
}
