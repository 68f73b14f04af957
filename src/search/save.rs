//! Puts what a search found on disk: in the cache, or among the cases.

use std::fs;
use std::path::{Path, PathBuf};

use super::failure::Counterexample;
use super::inputs::validity::whole;
use crate::cache::COUNTEREXAMPLES;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::writing::{write_atomically, write_new};

/// Enough of a hash to name a file by its content.
fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.len().to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..10].to_owned()
}

/// Writes `files` into a folder that is named for them, so that no later search replaces it.
fn folder_of(judge: &Judge, files: &[(&str, Option<&Content>)]) -> Result<PathBuf> {
    let present = files.iter().filter_map(|&(name, content)| Some((name, content?)));
    let files =
        present.map(|(name, content)| Ok((name, whole(name, content)?))).collect::<Result<Vec<_>>>()?;
    let parts: Vec<&[u8]> = files.iter().map(|(_, bytes)| bytes.as_slice()).collect();
    let cache = judge.toolchain.cache();
    let parent = match cache.lasts() {
        true => cache.folder(COUNTEREXAMPLES)?,
        false => tempfile::tempdir().to("make a folder for the counterexample")?.keep(),
    };
    let folder = parent.join(digest(&parts));
    fs::create_dir_all(&folder).to_path("make", &folder)?;
    files.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))?;
    Ok(folder.join(files[0].0))
}

pub(super) fn input(judge: &Judge, input: &Content) -> Result<PathBuf> {
    folder_of(judge, &[("found.in", Some(input))])
}

/// Keeps a counterexample in a folder that `--cases` can take, and gives the path of its input.
pub fn counterexample(judge: &Judge, found: &Counterexample) -> Result<PathBuf> {
    let failure = &found.failure;
    let output =
        Some(&failure.judgement.run.stdout).filter(|output| output.len() <= crate::spec::MOST_INPUT.0);
    folder_of(
        judge,
        &[
            ("found.in", Some(&failure.case.input)),
            ("found.ans", failure.answer()),
            ("printed", output),
            ("unshrunk", found.unshrunk.as_ref()),
        ],
    )
}

/// Adds the case `PREFIX-HASH` to `problem`, named and placed as its others are, and gives its input as shown.
/// A folder that cannot be written to must not cost the user the input, so that is only a warning.
pub fn add_case(judge: &Judge, prefix: &str, input: &Content, answer: Option<&Content>) -> Option<String> {
    let saved = save_own_case(&judge.problem, prefix, input, answer);
    let saved = saved.map_err(|error| judge.events.warn(error));
    saved.ok().map(|(input, _)| judge.problem.name_of(&input))
}

/// As `save_case`, but among the cases of `problem`.
pub fn save_own_case(
    problem: &Problem,
    prefix: &str,
    input: &Content,
    answer: Option<&Content>,
) -> Result<(PathBuf, Option<PathBuf>)> {
    let place = |name: &str| {
        let case = problem.new_case(Some(name));
        [case.input, case.answer]
    };
    write_case(place, prefix, input, answer)
}

/// Writes the case `PREFIX-HASH` into `folder`, and gives the paths of its input and its answer.
pub fn save_case(
    folder: &Path,
    prefix: &str,
    input: &Content,
    answer: Option<&Content>,
) -> Result<(PathBuf, Option<PathBuf>)> {
    write_case(|name| ["in", "ans"].map(|end| folder.join(format!("{name}.{end}"))), prefix, input, answer)
}

/// `place` gives the paths for a name. A file that is there already is never replaced.
fn write_case(
    place: impl FnOnce(&str) -> [PathBuf; 2],
    prefix: &str,
    input: &Content,
    answer: Option<&Content>,
) -> Result<(PathBuf, Option<PathBuf>)> {
    let input = whole("the input", input)?;
    let [input_path, answer_path] = place(&format!("{prefix}-{}", digest(&[&input])));
    let answer = answer.map(|answer| whole("the answer", answer)).transpose()?;
    let files = [(&input_path, Some(&input)), (&answer_path, answer.as_ref())].into_iter();
    write_new(&files.filter_map(|(path, bytes)| Some((path, bytes?))).collect::<Vec<_>>())
        .map_err(|error| error.help("make room for it, and run this again"))?;
    Ok((input_path, answer.map(|_| answer_path)))
}
