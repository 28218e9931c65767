//! As `file.rs`, for format 1.

use crate::file::{content_version, sealed};

#[derive(Clone)]
pub struct Tagged {
    /// The magic, the format's version and the kind of asset.
    pub opening: [u8; 16],
    pub sections: Vec<([u8; 4], Vec<u8>)>,
}

impl Tagged {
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
        let version = content_version(content.map(|(tag, bytes)| (tag, &bytes[..])));
        if let Some(field) = self.section(b"BAKE").and_then(|record| record.get_mut(8..16)) {
            field.copy_from_slice(&version.to_le_bytes());
        }
    }

    /// Claims a tolerance that no bake can meet, so that loading keeps the saved cells.
    pub fn keep_cells(&mut self) -> Option<()> {
        self.section(b"OPTS")?.get_mut(8..16)?.copy_from_slice(&1e-300f64.to_le_bytes());
        self.section(b"BAKE")?.get_mut(24..32)?.fill(0);
        Some(())
    }
}
