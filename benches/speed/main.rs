//! Times arcway beside its peers, and prints the ratios. `cargo bench -- NAME...` runs only the
//! named groups.

#[path = "../../tests/common/mod.rs"]
mod common;

mod assets;
mod chord_table;
mod crowds;
mod derived;
mod followers;
mod frames;
mod inputs;
mod libraries;
mod paths;
mod profiles;
mod proximity;
mod short_paths;
mod small_batches;
mod timing;
mod trajectories;

fn main() {
    let groups: [(&str, fn()); _] = [
        ("paths", paths::run),
        ("short_paths", short_paths::run),
        ("libraries", libraries::run),
        ("trajectories", trajectories::run),
        ("inputs", inputs::run),
        ("assets", assets::run),
        ("frames", frames::run),
        ("proximity", proximity::run),
        ("derived", derived::run),
        ("followers", followers::run),
        ("profiles", profiles::run),
        ("crowds", crowds::run),
        ("small_batches", small_batches::run),
    ];
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            timing::heading(name);
            run();
        }
    }
}
