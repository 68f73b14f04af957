//! `similarity/`: the students' own code, laid out as JPlag and Dolos read it.
//!
//! JPlag takes a folder with a folder for each submission. Dolos takes the `info.csv` in it, which lists the files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::grade::reports::Reports;
use crate::grade::sheet::{CsvTable, cell};
use crate::grade::{Grading, Record};
use crate::sys::{NameRules, portable_name};

/// Lists the files that we wrote, and so may remove.
const MARK: &str = ".blockhouse";

pub struct Similarity<'a> {
    grading: &'a Grading<'a>,
    root: PathBuf,
    written: HashSet<String>,
    /// The rows of each exercise's `info.csv`.
    rows: Vec<CsvTable>,
    teams: HashSet<&'a str>,
}

impl<'a> Similarity<'a> {
    /// `None` if the teacher has a folder of that name.
    pub fn open(grading: &'a Grading<'a>) -> Result<Option<Self>> {
        let root = grading.folder().join("similarity");
        if root.exists() && !root.join(MARK).exists() && fs::remove_dir(&root).is_err() {
            return Ok(None);
        }
        let rows =
            grading.exercises.iter().map(|_| CsvTable::new(&["filename", "full_name"], 0, 0)).collect();
        let mark = || fs::File::options().append(true).create(true).open(root.join(MARK));
        fs::create_dir_all(&root).and_then(|()| mark()).to_path("write in", &root)?;
        Ok(Some(Self { grading, root, written: HashSet::new(), rows, teams: HashSet::new() }))
    }

    /// A team's work is added once, under its first member.
    pub fn add(&mut self, reports: &mut Reports, index: usize, records: &[Record]) -> Result<()> {
        let grading = self.grading;
        let team = grading.class.submissions[index].team.as_deref();
        if team.is_some_and(|team| !self.teams.insert(team)) {
            return Ok(());
        }
        let name = cell(team.unwrap_or(grading.grades[index].student.shown()));
        for (at, record) in records.iter().enumerate() {
            let mut taken = HashSet::new();
            for source in record.sources.iter().filter(|source| is_inside(&source.name)) {
                let is_free = taken.insert(NameRules::EVERYWHERE.key(&source.name));
                let file = format!("{}/{}", grading.stems[index], listable(&source.name, is_free));
                self.write(reports, at, &file, source.text.as_bytes())?;
                self.rows[at].push(None, &[&format!("./{file}"), &name]);
            }
        }
        Ok(())
    }

    /// Writes the lists, and removes the files of work that is no longer in the download.
    pub fn finish(mut self, reports: &mut Reports) -> Result<()> {
        for (at, rows) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            self.write(reports, at, "info.csv", &rows.to_csv().to_path("write in", &self.root)?)?;
        }
        let mut listed = Vec::from_iter(&self.written);
        listed.sort_unstable();
        let before = fs::read(self.root.join(MARK)).unwrap_or_default();
        let before: Vec<String> = serde_json::from_slice(&before).unwrap_or_default();
        let written = HashSet::<String>::from_iter(listed.iter().map(|name| NameRules::HERE.key(name)));
        let is_stale = |name: &&String| !written.contains(&NameRules::HERE.key(name));
        for name in before.iter().filter(is_stale).filter(|name| NameRules::HERE.fault(name).is_none()) {
            reports.remove(&format!("similarity/{name}"))?;
            _ = Path::new(name)
                .ancestors()
                .skip(1)
                .try_for_each(|folder| fs::remove_dir(self.root.join(folder)));
        }
        let list = serde_json::to_vec(&listed).to_path("write in", &self.root)?;
        crate::writing::write_atomically(&self.root.join(MARK), &list)
    }

    fn write(&mut self, reports: &mut Reports, exercise: usize, name: &str, bytes: &[u8]) -> Result<()> {
        let folder = self.grading.exercises[exercise].name.as_ref();
        let name = folder.map_or(name.to_owned(), |folder| format!("{folder}/{name}"));
        reports.write(&format!("similarity/{name}"), bytes)?;
        self.written.insert(name);
        Ok(())
    }
}

/// A stored name may have been edited, and must not steer where a file is put.
fn is_inside(name: &str) -> bool {
    !name.split('/').any(|part| matches!(part, "" | ".."))
}

/// A name for the copy that any system takes, and that `info.csv` can give as it is: nothing in it is a control code
/// or starts a formula. It `is_free` unless another differs from it only in case.
fn listable(name: &str, is_free: bool) -> String {
    let shown = format!("./{name}");
    if is_free && cell(&shown) == shown && NameRules::EVERYWHERE.fault(name).is_none() {
        return name.to_owned();
    }
    let plain = name.replace(|letter: char| !letter.is_alphanumeric() && !"./-".contains(letter), "_");
    format!("{}/{}", &blake3::hash(name.as_bytes()).to_hex()[..8], portable_name(&plain))
}
