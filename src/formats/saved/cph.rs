//! The cases and limits that the CPH editor extension keeps for each source file.

use std::path::Path;

use serde::Deserialize;

use super::companion::Header;
use super::contents::{LARGEST, SavedCase, SavedCases};
use crate::diagnostic::{Diagnostic, Result};
use crate::text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProbFile {
    tests: Vec<ProbTest>,
    #[serde(flatten)]
    header: Header,
    /// Made in the editor, which fills in 3000 ms and 1024 MB whatever the problem.
    #[serde(default)]
    local: bool,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct ProbTest {
    input: String,
    output: String,
}

/// The source that `.SOURCE_HASH.prob` is for. The hash is of its path, which changes when a folder moves.
pub fn source_of(file: &str) -> Option<&str> {
    let (source, hash) = file.strip_prefix('.')?.strip_suffix(".prob")?.rsplit_once('_')?;
    hash.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(source)
}

pub fn read(path: &Path, name: &str) -> Result<SavedCases> {
    let refuse = |why: String| {
        Diagnostic::new(format!("cannot read {name}: {why}")).help("save the problem in CPH again")
    };
    let saved: ProbFile =
        serde_json::from_str(&text::read(path, LARGEST)?).map_err(|error| refuse(error.to_string()))?;
    let is_filled_in = saved.local
        && saved.header.time().is_some_and(|time| time.as_millis() == 3000)
        && saved.header.memory().is_some_and(|memory| memory.0 == 1 << 30);
    let tests = saved.tests.into_iter().zip(1..);
    Ok(SavedCases {
        tests: tests
            .filter_map(|(test, number)| SavedCase::of_boxes(number, test.input.into(), test.output.into()))
            .collect(),
        time: saved.header.time().filter(|_| !is_filled_in),
        memory: saved.header.memory().filter(|_| !is_filled_in),
        is_interactive: saved.header.is_interactive(),
        files: saved.header.files().map_err(|why| refuse(why.to_string()))?,
        checker: saved.custom_checker_path.filter(|path| !path.is_empty()),
        ..SavedCases::default()
    })
}
