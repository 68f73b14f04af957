//! The built-in languages, a file or a folder for each. `docs/languages.md` gives the reasons for their flags.
//!
//! To add one, start from `go.rs`, and list it here. To let `explain` edit it, set `Traits::edits` to rules like those
//! of `rust/edits.rs`.

mod c;
mod cpp;
mod go;
mod java;
mod javascript;
mod kotlin;
#[cfg(test)]
mod name_tests;
mod pypy;
mod python;
mod rust;

use std::sync::LazyLock;

use super::definition::Language;
use super::traits::Traits;
pub use java::main_class;

const LANGUAGES: &[fn() -> Language] = &[
    c::language,
    cpp::language,
    rust::language,
    python::language,
    pypy::language,
    java::language,
    kotlin::language,
    go::language,
    javascript::language,
];

pub fn all() -> &'static [Language] {
    static ALL: LazyLock<Vec<Language>> =
        LazyLock::new(|| LANGUAGES.iter().map(|language| language()).collect());
    &ALL
}

/// What is known of the language that has this name in the config.
pub fn traits_of(name: &str) -> &'static Traits {
    all().iter().find(|language| language.name == name).map_or(&Traits::NONE, |language| &language.traits)
}

#[cfg(test)]
mod edit_tests;
