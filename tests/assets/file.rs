//! A second reader and writer of the format, written from `docs/format.md`, for damaging files in
//! ways that the checksum does not catch. The fuzzer uses it too.
#![allow(dead_code, reason = "it names every field, used or not")]

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub const HEADER_BYTES: usize = 112;

/// The offset of each field of the header.
pub mod field {
    pub const FORMAT: usize = 8;
    pub const ASSET: usize = 12;
    pub const SIZE: usize = 16;
    pub const VERSION: usize = 24;
    pub const MAX_ERROR: usize = 32;
    pub const TOLERANCE: usize = 40;
    pub const PARAMETER: usize = 48;
    pub const SEGMENTS: usize = 56;
    pub const CHORDS: usize = 60;
    pub const UP: usize = 64;
    pub const LENGTH: usize = 88;
    pub const BUCKETS_PER_UNIT: usize = 96;
    pub const KIND: usize = 104;
    pub const CLOSED: usize = 105;
    pub const FRAME_MODE: usize = 106;
    pub const BLEND: usize = 107;
    pub const ENCODING: usize = 108;
    pub const STRICT: usize = 109;
    pub const REVISION: usize = 110;
    pub const LISTED: usize = 111;
}

pub const FULL: u8 = 0;
pub const COMPACT: u8 = 1;
pub const LINE: u8 = 2;

/// Each section's name and alignment.
#[rustfmt::skip]
pub const SECTIONS: [(&str, usize); 37] = [
    ("Cells", 64), ("Starts", 8), ("Buckets", 4), ("Points", 8), ("Errors", 4), ("Bends", 4),
    ("CellParameters", 8), ("CellSegments", 4), ("FirstCells", 4), ("Nodes", 16), ("KnotChains", 4),
    ("GuideFirsts", 4), ("GuidePieces", 64), ("GivenUp", 8), ("Velocities", 8), ("Knots", 8),
    ("Pieces", 8), ("Derivation", 8), ("Links", 8), ("Kinks", 8), ("Ups", 8), ("Rolls", 8),
    ("Markers", 8), ("FramePieces", 8), ("FrameUp", 8), ("Twists", 8), ("Channels", 4), ("Keys", 8),
    ("Values", 8), ("Slopes", 8), ("TrajectoryKind", 4), ("TrajectoryParameters", 8),
    ("MarkerDistances", 8), ("RampChannels", 8), ("RampStarts", 8), ("RampBuckets", 4), ("Ramps", 8),
];

/// Its parts are indexed by name: `"Header"`, or that of a section.
#[derive(Clone)]
pub struct File {
    /// The header, then every section.
    pub parts: Vec<Vec<u8>>,
}

fn place(name: &str) -> usize {
    let section = || SECTIONS.iter().position(|section| section.0 == name).expect(name);
    if name == "Header" { 0 } else { 1 + section() }
}

impl std::ops::Index<&str> for File {
    type Output = Vec<u8>;

    fn index(&self, name: &str) -> &Vec<u8> {
        &self.parts[place(name)]
    }
}

impl std::ops::IndexMut<&str> for File {
    fn index_mut(&mut self, name: &str) -> &mut Vec<u8> {
        &mut self.parts[place(name)]
    }
}

impl File {
    /// A section that cannot be made out is left empty.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let header = bytes.get(..HEADER_BYTES)?;
        let mut before = HEADER_BYTES + 4 * usize::from(header[field::LISTED]);
        let mut ends = integers(bytes.get(HEADER_BYTES..before)?).into_iter();
        let mut parts = vec![header.to_vec()];
        for (_, alignment) in SECTIONS {
            let end = ends.next().map_or(before, |end| 4 * end as usize);
            parts.push(bytes.get(before.next_multiple_of(alignment)..end).unwrap_or(&[]).into());
            before = end;
        }
        Some(Self { parts })
    }

    /// With the right directory, size and checksum.
    pub fn bytes(&self) -> Vec<u8> {
        let listed = self.parts.iter().rposition(|part| !part.is_empty()).unwrap().max(4);
        let mut bytes = self["Header"].clone();
        bytes[field::LISTED] = listed as u8;
        bytes.resize(HEADER_BYTES + 4 * listed, 0);
        for (index, section) in self.parts[1..=listed].iter().enumerate() {
            if !section.is_empty() {
                bytes.resize(bytes.len().next_multiple_of(SECTIONS[index].1), 0);
                bytes.extend(section);
                bytes.resize(bytes.len().next_multiple_of(4), 0);
            }
            let end = (bytes.len() / 4) as u32;
            bytes[HEADER_BYTES + 4 * index..][..4].copy_from_slice(&end.to_le_bytes());
        }
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        sealed(bytes)
    }

    /// The same file with `bytes` written at an offset in a part.
    pub fn with(mut self, part: &str, offset: usize, bytes: &[u8]) -> Self {
        self[part][offset..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn encoding(&self) -> u8 {
        self["Header"][field::ENCODING]
    }

    /// Makes the table claim the curve and options as they now are.
    pub fn repair_version(&mut self) {
        let header = &self["Header"];
        let (bytes, widened) = (|at, size| &header[at..][..size], |at| [header[at], 0, 0, 0]);
        let curve = [&widened(field::KIND), &widened(field::CLOSED), bytes(field::PARAMETER, 8)];
        let options = [
            bytes(field::CHORDS, 4),
            &widened(field::FRAME_MODE),
            bytes(field::TOLERANCE, 8),
            self["GivenUp"].get(..24).unwrap_or(bytes(field::UP, 24)),
            &widened(field::BLEND),
            &[0; 4],
        ];
        let (curve, options) = (curve.concat(), options.concat());
        let (derivation, leans) = self["Derivation"].split_at_checked(16).unwrap_or_default();
        let leans_count = doubles(leans).iter().any(|&lean| lean != 0.0);
        let mut parts: Vec<(&[u8; 4], &[u8])> = vec![
            (b"CURV", &curve),
            (b"PNTS", &self["Points"]),
            (b"TRAJ", &self["TrajectoryKind"]),
            (b"TPAR", &self["TrajectoryParameters"]),
            (b"DERV", derivation),
            (b"PIEC", if derivation.is_empty() { &[] } else { &self["Pieces"] }),
            (b"LINK", &self["Links"]),
            (b"KINK", &self["Kinks"]),
            (b"LEAN", if leans_count { leans } else { &[] }),
            (b"UPVS", &self["Ups"]),
            (b"ROLL", &self["Rolls"]),
            (b"MARK", &self["Markers"]),
            (b"FRAM", &self["FramePieces"]),
            (b"FRUP", &self["FrameUp"]),
            (b"TWST", &self["Twists"]),
        ];
        let mut starts = [0; 3];
        for channel in self["Channels"].chunks_exact(20) {
            parts.push((b"CHAN", &channel[..8]));
            let arrays = [(b"KEYS", "Keys", 8), (b"VALS", "Values", 8), (b"SLOP", "Slopes", 16)];
            for (array, (tag, name, size)) in arrays.into_iter().enumerate() {
                let end = size * integers(channel)[2 + array] as usize;
                parts.push((tag, self[name].get(starts[array]..end).unwrap_or(&[])));
                starts[array] = end;
            }
        }
        parts.push((b"OPTS", &options));
        let version = content_version(parts);
        self.set_field(field::VERSION, version.to_le_bytes());
    }

    /// Makes the distances, the buckets and the length agree with the cells' widths.
    pub fn repair_distances(&mut self) {
        let (mut starts, mut rounded, mut lost, mut length) = (vec![0.0], 0.0, 0.0, 0.0);
        for width in self.widths() {
            let sum = rounded + width;
            lost += (rounded - (sum - (sum - rounded))) + (width - (sum - rounded));
            (rounded, length) = (sum, f64::max(length, sum + lost));
            starts.push(length);
        }
        let cells = starts.len() - 1;
        let divisions = if cells > 2 { 3 * cells } else { 0 };
        let per_unit = Some(divisions as f64 / length).filter(|all| all.is_finite()).unwrap_or(0.0);
        let ended_before =
            |bucket| starts[1..].partition_point(|end| ((end * per_unit) as usize) < bucket) as u32;
        self["Buckets"] = (0..divisions + 2).map(ended_before).flat_map(u32::to_le_bytes).collect();
        self["Starts"] =
            starts.into_iter().chain([f64::INFINITY]).flat_map(f64::to_le_bytes).collect();
        self.set_field(field::LENGTH, length.to_le_bytes());
        self.set_field(field::BUCKETS_PER_UNIT, per_unit.to_le_bytes());
    }

    /// Both repairs, if it holds a path.
    pub fn repaired(mut self) -> Self {
        if self["Header"][field::ASSET] == 3 {
            self.repair_version();
            self.repair_distances();
        }
        self
    }

    /// Each cell's rate, and its coefficients from the constant up.
    pub fn cells(&self) -> Vec<(f64, Vec<[f64; 3]>)> {
        let (bytes, numbers) = (&self["Cells"], doubles(&self["Cells"]));
        let step = [32, 16, 4][usize::from(self.encoding().min(LINE))];
        let cell = |first: usize| {
            let vector = |at: usize| [0, 1, 2].map(|axis| numbers[first + at + axis]);
            match self.encoding() {
                FULL => (numbers[first + 7], (0..8).map(|power| vector(4 * power)).collect()),
                COMPACT => {
                    let floats = integers(&bytes[8 * first + 56..][..72]);
                    let widened = |term: &[u32; 3]| term.map(|bits| f32::from_bits(bits).into());
                    let higher = floats.as_chunks().0.iter().map(widened);
                    (numbers[first + 6], [vector(0), vector(3)].into_iter().chain(higher).collect())
                }
                _ => {
                    let step = [0, 1, 2].map(|axis| vector(4)[axis] - vector(0)[axis]);
                    (numbers[first + 3], vec![vector(0), step])
                }
            }
        };
        (0..numbers.len().saturating_sub(4) / step).map(|index| cell(step * index)).collect()
    }

    fn widths(&self) -> Vec<f64> {
        let numbers = doubles(&self["Cells"]);
        let width = |(index, (rate, terms)): (usize, (f64, Vec<[f64; 3]>))| match self.encoding() {
            FULL => numbers[32 * index + 3],
            _ if rate == 0.0 => 0.0,
            COMPACT => 1.0 / rate,
            _ => terms[1].iter().map(|step| step * step).sum::<f64>().sqrt(),
        };
        self.cells().into_iter().enumerate().map(width).collect()
    }

    fn set_field(&mut self, offset: usize, bytes: [u8; 8]) {
        self["Header"][offset..][..8].copy_from_slice(&bytes);
    }
}

pub fn doubles(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect()
}

pub fn integers(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

pub fn content_version<'a>(parts: impl IntoIterator<Item = (&'a [u8; 4], &'a [u8])>) -> u64 {
    parts.into_iter().filter(|(_, bytes)| !bytes.is_empty()).fold(0, |version, (tag, bytes)| {
        xxh3_64_with_seed(&[tag, &[0; 4][..], &xxh3_64(bytes).to_le_bytes()].concat(), version)
    })
}

/// `content` with the right size, and its checksum.
pub fn sealed(mut content: Vec<u8>) -> Vec<u8> {
    let size = content.len() as u64 + 8;
    if let Some(field) = content.get_mut(field::SIZE..field::SIZE + 8) {
        field.copy_from_slice(&size.to_le_bytes());
    }
    content.extend(xxh3_64(&content).to_le_bytes());
    content
}

/// A copy of some bytes, for a view to borrow.
pub struct Placed {
    buffer: Vec<u8>,
    start: usize,
}

impl Placed {
    /// It starts so many bytes `past` a multiple of 64.
    pub fn new(bytes: &[u8], past: usize) -> Self {
        let mut buffer = Vec::<u8>::with_capacity(bytes.len() + 64);
        let start = past.wrapping_sub(buffer.as_ptr().addr()) % 64;
        buffer.resize(start, 0);
        buffer.extend(bytes);
        Self { buffer, start }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}
