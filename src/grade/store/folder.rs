//! The `--out` folder as a store: a result file for each student and exercise, and the scores last reported.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::last_scores::LastScores;
use super::record::Record;
use super::reports::{FileOrigin, Reports};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::grade::lms;
use crate::sys::{NameRules, Slashed, portable_name};
use crate::units::Bytes;
use crate::writing::{open_lock, write_atomically};

const MOST_RESULT: Bytes = Bytes::mib(256);
/// Its presence also shows that the reports in the folder are ours to replace.
const LAST_SCORES: &str = ".scores.json";
/// The last `--adjust` file.
const ADJUSTMENTS: &str = ".adjustments.csv";
const REPORTS: [&str; 3] = ["grades.csv", "index.html", "feedback"];

#[derive(Debug, Clone)]
pub struct OutFolder {
    pub path: PathBuf,
    results: PathBuf,
}

impl OutFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Self { path: path.to_owned(), results: path.join("results") };
        let taken = REPORTS
            .into_iter()
            .chain(lms::upload_names())
            .map(|name| path.join(name))
            .find(|report| report.exists());
        let results = fs::read_dir(&folder.results).into_iter().flatten().flatten().map(|entry| entry.path());
        let has_results = results.take(20).any(|file| matches!(read::<Record>(&file), Ok(Some(_))));
        if let Some(taken) = taken.filter(|_| !has_results && !path.join(LAST_SCORES).exists()) {
            return Err(Diagnostic::new(format!(
                "{} was not written by `grade`, and would be replaced",
                taken.slashed()
            ))
            .help("give --out a new folder"));
        }
        folder.create()?;
        if !path.join(LAST_SCORES).exists() {
            folder.remember(&LastScores::default())?;
        }
        [path.to_owned(), folder.results.clone(), path.join("feedback")]
            .iter()
            .for_each(|inner| sweep(inner));
        Ok(folder)
    }

    /// The same folder, for the results of one exercise.
    pub fn of_exercise(&self, name: &str) -> Result<Self> {
        let folder = Self { path: self.path.clone(), results: self.results.join(name) };
        sweep(&folder.results);
        folder.create().map(|()| folder)
    }

    /// The same folder, for the results of references.
    pub fn of_references(&self) -> Self {
        Self { path: self.path.clone(), results: self.path.join(".references") }
    }

    pub fn create(&self) -> Result<()> {
        fs::create_dir_all(&self.results).to_path("create", &self.results)
    }

    pub fn adjustments(&self) -> PathBuf {
        self.path.join(ADJUSTMENTS)
    }

    /// Makes the file at `path` the one that holds from now on. Gives a warning if the last had been edited.
    pub fn keep_adjustments(&self, path: &Path) -> Result<Option<Diagnostic>> {
        let mut reports = Reports::open(&self.path)?;
        reports.write(ADJUSTMENTS, &fs::read(path).to_path("read", path)?)?;
        Ok(reports.replaced.iter().find(|file| file.origin == FileOrigin::Edited).map(|file| {
            Diagnostic::new(format!("you changed {ADJUSTMENTS}; your version is {}", file.copy.slashed()))
        }))
    }

    pub fn result(&self, stem: &str) -> PathBuf {
        self.results.join(format!("{stem}.json"))
    }

    /// `None` if there is none, or it is damaged and so must be made again.
    pub fn load(&self, stem: &str) -> Result<Option<Record>> {
        read(&self.result(stem))
    }

    pub fn save(&self, stem: &str, record: &Record) -> Result<()> {
        write(&self.result(stem), record)
    }

    /// When each result file was last written, by its name.
    pub fn stamps(&self) -> HashMap<PathBuf, SystemTime> {
        let entries = fs::read_dir(&self.results).into_iter().flatten().flatten().map(|entry| entry.path());
        let results = entries.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        results.filter_map(|path| Some((path.clone(), path.metadata().ok()?.modified().ok()?))).collect()
    }

    /// Removes the result of a student who now goes by another name.
    pub fn forget(&self, stem: &str) {
        if !stem.contains('/') && NameRules::HERE.fault(stem).is_none() {
            _ = fs::remove_file(self.result(stem));
        }
    }

    pub fn last_scores(&self) -> Result<LastScores> {
        Ok(read(&self.path.join(LAST_SCORES))?.unwrap_or_default())
    }

    pub fn remember(&self, last_scores: &LastScores) -> Result<()> {
        write(&self.path.join(LAST_SCORES), last_scores)
    }

    /// Keeps two shards from writing the reports at once, where the file system has locks.
    pub fn lock(&self) -> Option<File> {
        let file = open_lock(&self.path.join(".lock")).ok()?;
        file.lock().ok().map(|()| file)
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    if path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
        return Ok(None);
    }
    let bytes = Content::open(path)?.head(MOST_RESULT.0 as usize).to_path("read", path)?;
    match serde_json::from_slice(&bytes) {
        Ok(Versioned { format }) if format > Record::FORMAT => {
            Err(Diagnostic::new(format!("{} has format {format}, from a newer Blockhouse", path.slashed()))
                .help("upgrade Blockhouse, or give --out a new folder"))
        }
        _ => Ok(serde_json::from_slice(&bytes).ok()),
    }
}

fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    let mut bytes = serde_json::to_vec_pretty(value).to_path("write", path)?;
    bytes.push(b'\n');
    write_atomically(path, &bytes)
}

/// Removes the half-written files of runs that were killed. A recent one may be another shard's.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().as_encoded_bytes().starts_with(b".blockhouse-")
            && age() > Some(Duration::from_secs(3600))
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// A file name for each label, safe on any system. It is the label itself where it can be.
pub fn stems<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    labels.clone().for_each(|label| *uses.entry(label.to_lowercase()).or_default() += 1);
    let is_safe = |letter: char| letter.is_alphanumeric() || " -_.,'()@".contains(letter);
    let stem = |label: &str| {
        let safe: String =
            label.chars().take(50).map(|letter| if is_safe(letter) { letter } else { '_' }).collect();
        let safe = safe.trim_matches(['.', '-', ' ']);
        let safe = if safe.is_empty() { String::new() } else { portable_name(safe) };
        if safe == label && !label.is_empty() && uses[&label.to_lowercase()] == 1 {
            label.to_owned()
        } else {
            format!("{safe}~{}", &blake3::hash(label.as_bytes()).to_hex()[..12])
        }
    };
    labels.map(stem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_are_distinct_and_stay_in_their_folder() {
        let long = "世".repeat(300);
        let stems = stems(["Zoë O'Neil", "../a", "..\\a", "al", "Al", "", "-rf", &long].into_iter());
        assert_eq!(stems[0], "Zoë O'Neil");
        let distinct: std::collections::HashSet<_> = stems.iter().map(|stem| stem.to_lowercase()).collect();
        assert_eq!(distinct.len(), 8);
        assert!(
            stems.iter().all(|stem| !stem.starts_with(['.', '-']) && !stem.contains('/') && stem.len() < 250)
        );
    }
}
