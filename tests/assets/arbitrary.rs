//! Bytes that pass the checksum but are otherwise arbitrary.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use crate::allocations::measure;
use crate::common::seeded;
use crate::file::File;
use crate::queries::load_and_query;
use crate::samples;

static FILES: LazyLock<Vec<File>> =
    LazyLock::new(|| samples::files().iter().map(|bytes| File::parse(bytes).unwrap()).collect());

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

fn apply(damage: Damage, bytes: &mut Vec<u8>, place: Index) {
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
        Damage::Byte(byte) => words[index][4 * place.index(2)] = byte,
        Damage::Scale(factor) => scale(&mut words[index], factor),
        Damage::ScaleAll(factor) => {
            // In a table, this leaves the cells' anchors on the curve.
            let rest =
                words.iter_mut().enumerate().filter(|(other, _)| other % 25 >= 3.max(index % 25));
            rest.for_each(|(_, word)| scale(word, factor));
        }
        Damage::Cut => bytes.truncate(8 * index),
    }
}

#[test]
fn damaged_files_are_refused_or_harmless() {
    // The last section of a path holds its cells, and takes half of the damage.
    let section = prop::option::of(any::<Index>());
    let damages = prop::collection::vec((section, any::<Index>(), damage()), 1..4);
    let accepted = std::cell::Cell::new(0);
    let outcome =
        TestRunner::new(seeded(2000)).run(&(0..FILES.len(), damages), |(file, damages)| {
            let mut file = FILES[file].clone();
            for (section, place, damage) in damages {
                let count = file.sections.len();
                let section = section.map_or(count - 1, |section| section.index(count));
                apply(damage, &mut file.sections[section].1, place);
            }
            file.repair_version();
            file.repair_distances();
            let bytes = file.bytes();
            let (_, usage) = measure(|| arcway::Path::load(&bytes));
            prop_assert!(usage.largest <= 4096 + 64 * bytes.len(), "{usage:?}");
            accepted.set(accepted.get() + u32::from(load_and_query(&bytes)));
            Ok(())
        });
    outcome.unwrap();
    assert!(accepted.get() > 250, "only {} files reached the queries", accepted.get());
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn noise_in_place_of_a_section_is_refused_or_harmless(
        file in 0..FILES.len(),
        section: Index,
        noise in prop::collection::vec(any::<u8>(), 0..300),
    ) {
        let mut file = FILES[file].clone();
        section.get_mut(&mut file.sections).1 = noise;
        file.repair_version();
        load_and_query(&file.bytes());
    }
}

/// With `ARCWAY_CORPUS` set, also writes the samples there, for the fuzzer to start from.
#[test]
fn sound_files_answer_every_query() {
    for (index, file) in FILES.iter().enumerate() {
        let mut repaired = file.clone();
        repaired.repair_version();
        repaired.repair_distances();
        assert!(repaired.bytes() == file.bytes() && load_and_query(&file.bytes()));
        if let Some(folder) = std::env::var_os("ARCWAY_CORPUS").map(std::path::PathBuf::from) {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(format!("sample_{index}")), file.bytes()).unwrap();
        }
    }
}
