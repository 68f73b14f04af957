//! Made-up folders and texts, for the tests of all that reads them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

/// `text` with a few stretches cut out or replaced by what parsers trip on.
pub fn mangled(text: &'static str) -> impl Strategy<Value = String> {
    let filler = "(|[\\[\\]{}<>\"'=:.,*&%/\\\\\n -]{1,3}|é|-1|0|1e999|nan|99999999999999999999)";
    prop::collection::vec((0..text.len(), 0..6usize, filler), 1..4).prop_map(move |edits| {
        edits.into_iter().fold(text.to_owned(), |mut text, (at, length, filler)| {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), &filler);
            text
        })
    })
}

/// A folder of `files`. Several paths, parted by blanks, share a text.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (paths, text) in files {
        for path in paths.split(' ').map(|path| folder.path().join(path)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            if text.starts_with("#!") || text.starts_with("\x7fELF") {
                fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
            }
        }
    }
    folder
}
