//! Bytes that pass the checksum but are otherwise arbitrary.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use crate::allocations::measure;
use crate::common::{effort, seeded};
use crate::file::{File, HEADER_BYTES, sealed};
use crate::queries::load_and_query;
use crate::tagged::Tagged;
use crate::{format_1, samples};

static FILES: LazyLock<Vec<File>> =
    LazyLock::new(|| samples::files().iter().map(|bytes| File::parse(bytes).unwrap()).collect());
static OLD_FILES: LazyLock<Vec<Tagged>> = LazyLock::new(|| {
    format_1::answered().iter().map(|name| Tagged::parse(&format_1::kept(name)).unwrap()).collect()
});

#[derive(Clone, Copy, Debug)]
enum Damage {
    Word(u64),
    Byte(u8),
    Scale(f64),
    ScaleAll(f64),
    Cut,
}

fn damage() -> impl Strategy<Value = Damage> {
    let factors =
        || select(vec![0.0, -1.0, 0.5, 1.001, 7.0, 300.0, 1e-6, 1e-11, 1e-150, 1e-305, 1e140]);
    prop_oneof![
        any::<u64>().prop_map(Damage::Word),
        any::<f64>().prop_map(|number| Damage::Word(number.to_bits())),
        (0..12u8).prop_map(Damage::Byte),
        factors().prop_map(Damage::Scale),
        factors().prop_map(Damage::Scale),
        factors().prop_map(Damage::ScaleAll),
        Just(Damage::Cut),
    ]
}

/// Among cells, each takes `stride` words.
fn apply(damage: Damage, bytes: &mut Vec<u8>, place: Index, stride: usize) {
    let (words, _) = bytes.as_chunks_mut::<8>();
    if words.is_empty() {
        return bytes.fill(place.index(4) as u8);
    }
    let index = place.index(words.len());
    let scale = |word: &mut [u8; 8], factor: f64| {
        *word = (f64::from_le_bytes(*word) * factor).to_le_bytes()
    };
    match damage {
        Damage::Word(word) => words[index] = word.to_le_bytes(),
        Damage::Byte(byte) => words[index][place.index(1 << 20) % 8] = byte,
        Damage::Scale(factor) => scale(&mut words[index], factor),
        Damage::ScaleAll(factor) => {
            // In a table, this leaves the cells' anchors on the curve.
            let rest = words
                .iter_mut()
                .enumerate()
                .filter(|(other, _)| other % stride >= 3.max(index % stride));
            rest.for_each(|(_, word)| scale(word, factor));
        }
        Damage::Cut => bytes.truncate(4 * place.index(bytes.len() / 4)),
    }
}

/// `damaged` gives a file from one of so many `files` and some damages, each to a section or else
/// to the cells. At `least` so many must be accepted, and none may do harm.
fn assert_harmless(
    files: usize,
    least: u32,
    damaged: impl Fn(usize, Vec<(Option<Index>, Index, Damage)>) -> Vec<u8>,
) {
    let section = prop::option::weighted(0.7, any::<Index>());
    let damages = prop::collection::vec((section, any::<Index>(), damage()), 1..4);
    let accepted = std::cell::Cell::new(0);
    let outcome =
        TestRunner::new(seeded(effort(3000))).run(&(0..files, damages), |(file, damages)| {
            let bytes = damaged(file, damages);
            let (_, usage) = measure(|| arcway::Path::load(&bytes));
            // Only frames that roll through many turns are far larger than their file.
            let has_rolls =
                || arcway::Path::load(&bytes).is_ok_and(|path| !path.curve().rolls().is_empty());
            prop_assert!(
                usage.largest <= 65536 + 64 * bytes.len() || bytes[8] == 1 && has_rolls(),
                "{usage:?}"
            );
            accepted.set(accepted.get() + u32::from(load_and_query(&bytes)));
            Ok(())
        });
    outcome.unwrap();
    assert!(accepted.get() > least, "only {} files reached the queries", accepted.get());
}

#[test]
fn damaged_files_are_refused_or_harmless() {
    assert_harmless(FILES.len(), 250, |file, damages| {
        let mut file = FILES[file].clone();
        let stride = if file.encoding() == 0 { 32 } else { 16 };
        for (part, place, damage) in damages {
            let mut filled: Vec<_> =
                file.parts.iter_mut().filter(|part| !part.is_empty()).collect();
            let part = part.map_or(1.min(filled.len() - 1), |part| part.index(filled.len()));
            apply(damage, filled[part], place, stride);
            file["Header"].resize(HEADER_BYTES, 0);
        }
        file.repaired().bytes()
    });
}

/// The library builds the indexes of kept cells itself, so these reach the queries in any shape.
#[test]
fn damaged_files_of_format_1_are_refused_or_harmless() {
    assert_harmless(OLD_FILES.len(), 250, |file, damages| {
        let mut file = OLD_FILES[file].clone();
        if damages.iter().any(|(section, ..)| section.is_none()) {
            file.keep_cells();
        }
        for (section, place, damage) in damages {
            let count = file.sections.len();
            let section = section.map_or(count - 1, |section| section.index(count));
            apply(damage, &mut file.sections[section].1, place, 25);
        }
        file.repair_version();
        file.bytes()
    });
}

proptest! {
    #![proptest_config(seeded(effort(3000)))]

    /// The word may be in the directory or in padding, and no index is repaired.
    #[test]
    fn any_word_changed_is_refused_or_harmless(file in 0..FILES.len(), place: Index, damage in damage()) {
        let mut bytes = FILES[file].bytes();
        bytes.truncate(bytes.len() - 8);
        apply(damage, &mut bytes, place, usize::MAX);
        if let Some(mut file) = File::parse(&bytes) {
            file.repair_version();
            bytes[..HEADER_BYTES].copy_from_slice(&file["Header"]);
        }
        load_and_query(&sealed(bytes));
    }

    #[test]
    fn noise_in_place_of_a_section_is_refused_or_harmless(
        file in 0..FILES.len(),
        section: Index,
        noise in prop::collection::vec(any::<u8>(), 0..300),
    ) {
        let mut file = FILES[file].clone();
        *section.get_mut(&mut file.parts[1..]) = noise;
        load_and_query(&file.repaired().bytes());
    }
}

/// With `ARCWAY_CORPUS` set, also writes the samples there, for the fuzzer to start from.
#[test]
fn sound_files_answer_every_query() {
    for (file, bytes) in FILES.iter().zip(samples::files()) {
        assert!(file.clone().repaired().bytes() == bytes);
    }
    let files = FILES.iter().map(File::bytes).chain(OLD_FILES.iter().map(Tagged::bytes));
    for (index, bytes) in files.enumerate() {
        assert!(load_and_query(&bytes));
        if let Some(folder) = std::env::var_os("ARCWAY_CORPUS").map(std::path::PathBuf::from) {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(format!("sample_{index}")), bytes).unwrap();
        }
    }
}
