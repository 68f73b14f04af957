//! The `[[compare]]` tables, each an original with its ports.

use std::path::PathBuf;

use super::document::{KeyValue, Location};
use super::keys::unknown;
use crate::case_input::check_path;
use crate::diagnostic::Result;
use crate::diff::Mode;
use crate::files::stem_of;
use crate::language::config_path;
use crate::problem::{StderrRule, parse_tolerance};

#[derive(Debug, Clone)]
pub struct CompareTable {
    pub name: String,
    pub place: Location,
    pub original: PathBuf,
    pub ports: Vec<PathBuf>,
    pub spec: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub cases: Option<PathBuf>,
    /// Folders in which its programs find headers and modules.
    pub include: Vec<PathBuf>,
    pub stderr: Option<StderrRule>,
    pub mode: Option<Mode>,
    pub tolerance: Option<f64>,
}

pub fn read(tables: &KeyValue) -> Result<Vec<CompareTable>> {
    let mut all: Vec<CompareTable> = Vec::new();
    for entry in tables.items() {
        let table = table(&entry)?;
        if all.iter().any(|other| other.name == table.name) {
            let message = format!("two [[compare]] tables are called `{}`", table.name);
            return Err(table.place.error(message, "give each a `name` of its own"));
        }
        all.push(table);
    }
    Ok(all)
}

fn table(table: &KeyValue) -> Result<CompareTable> {
    let path = |entry: &KeyValue| entry.string().map(PathBuf::from);
    let mut it = CompareTable {
        name: String::new(),
        place: table.value_location(),
        original: PathBuf::new(),
        ports: Vec::new(),
        spec: None,
        generator: None,
        validator: None,
        cases: None,
        include: Vec::new(),
        stderr: None,
        mode: None,
        tolerance: None,
    };
    for entry in table.entries()? {
        match entry.key {
            // It names a folder of cases too.
            "name" => it.name = entry.parsed(|name| check_path(name).map(|()| name.into()))?,
            "original" => it.original = path(&entry)?,
            "ports" => it.ports = entry.each(path)?,
            "spec" => it.spec = Some(path(&entry)?),
            "generator" => it.generator = Some(path(&entry)?),
            "validator" => it.validator = Some(path(&entry)?),
            "cases" => it.cases = Some(path(&entry)?),
            "include" => it.include = entry.each(|item| Ok(config_path(item.string()?, "".as_ref())))?,
            "stderr" => it.stderr = Some(entry.choice(&StderrRule::NAMES)?),
            "mode" => it.mode = Some(entry.choice(&Mode::NAMED[..=Mode::Exact as usize])?),
            "tolerance" => it.tolerance = Some(entry.parsed(parse_tolerance)?),
            _ => return Err(unknown(&entry, "[compare]")),
        }
    }
    if it.original.as_os_str().is_empty() || it.ports.is_empty() {
        let example = "as in original = \"old.cpp\" and ports = [\"new.rs\"]";
        return Err(table.error("each [[compare]] needs an `original` and its `ports`", example));
    }
    if it.name.is_empty() {
        it.name = stem_of(&it.original);
    }
    Ok(it)
}
