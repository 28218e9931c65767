//! A second reader and writer of the format, written from `docs/format.md`, for damaging files in
//! ways that the checksum does not catch. The fuzzer uses it too.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

#[derive(Clone)]
pub struct File {
    /// The magic, the format's version and the kind of asset.
    pub opening: [u8; 16],
    pub sections: Vec<([u8; 4], Vec<u8>)>,
}

impl File {
    /// Takes as many sections as can be made out.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (mut rest, mut sections) = (bytes.get(24..)?, Vec::new());
        while let Some((header, after)) = rest.split_first_chunk::<16>() {
            let size = u64::from_le_bytes(*header.last_chunk()?).min(after.len() as u64) as usize;
            sections.push((*header.first_chunk()?, after[..size].to_vec()));
            rest = after.get(size.next_multiple_of(8)..).unwrap_or_default();
        }
        Some(Self { opening: *bytes.first_chunk()?, sections })
    }

    /// With the right size and checksum.
    pub fn bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for (tag, bytes) in &self.sections {
            body.extend([tag, &[0; 4][..], &(bytes.len() as u64).to_le_bytes(), bytes].concat());
            body.resize(body.len().next_multiple_of(8), 0);
        }
        sealed([&self.opening[..], &(body.len() as u64 + 32).to_le_bytes(), &body].concat())
    }

    pub fn section(&mut self, tag: &[u8; 4]) -> Option<&mut Vec<u8>> {
        self.sections.iter_mut().find(|(own, _)| own == tag).map(|(_, bytes)| bytes)
    }

    /// Makes the table claim the curve and options as they now are.
    pub fn repair_version(&mut self) {
        let content = self.sections.iter().take_while(|(tag, _)| tag != b"BAKE");
        let version = content.fold(0, |version, (tag, bytes)| {
            let section = [tag, &[0; 4][..], &xxh3_64(bytes).to_le_bytes()].concat();
            xxh3_64_with_seed(&section, version)
        });
        if let Some(field) = self.section(b"BAKE").and_then(|record| record.get_mut(8..16)) {
            field.copy_from_slice(&version.to_le_bytes());
        }
    }

    /// Makes the distances and the length agree with the cells' widths.
    pub fn repair_distances(&mut self) -> Option<()> {
        let (mut distances, mut rounded, mut lost, mut start) = (vec![0; 8], 0.0, 0.0, 0.0);
        for cell in self.section(b"CELL")?.chunks_exact(200) {
            let width = f64::from_le_bytes(*cell[192..].first_chunk()?);
            let sum = rounded + width;
            lost += (rounded - (sum - (sum - rounded))) + (width - (sum - rounded));
            (rounded, start) = (sum, f64::max(start, sum + lost));
            distances.extend(start.to_le_bytes());
        }
        self.section(b"BAKE")?.get_mut(16..24)?.copy_from_slice(&start.to_le_bytes());
        *self.section(b"DIST")? = distances;
        Some(())
    }
}

/// `content` and its checksum.
pub fn sealed(mut content: Vec<u8>) -> Vec<u8> {
    content.extend(xxh3_64(&content).to_le_bytes());
    content
}
