//! The configs of a handout. They are written afresh, so that no comment, group or other key gives anything away.

use std::path::Path;

use toml::{Table, Value};

use super::programs::PathKeys;
use crate::config::{self, Exercise};
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::{Problem, Protocol};
use crate::sys::Slashed;
use crate::text;
use crate::units::Bytes;

/// The tables that say how a program is built and judged.
const KEPT: [&str; 5] = ["limits", "check", "files", "languages", "submission"];
const PATHS: [&str; 5] = ["checker", "interactor", "supply", "starter", "tests"];

/// What students need of the config in `folder`, without the teacher's paths.
pub fn shared(folder: &Path) -> Result<Table> {
    let path = folder.join(config::FILE);
    let text = if path.exists() { text::read(&path, Bytes::mib(1))? } else { String::new() };
    let mut config: Table =
        text.parse().map_err(|error| Diagnostic::new(format!("{}: {error}", path.slashed())))?;
    config.retain(|heading, table| {
        table.as_table_mut().into_iter().for_each(|table| table.retain(|key, _| !PATHS.contains(&key)));
        KEPT.contains(&heading) && table.as_table().is_some_and(|table| !table.is_empty())
    });
    Ok(config)
}

/// `config`, with the handout's own `paths` and with what a statement or a package said.
pub fn of_problem(mut config: Table, problem: &Problem, mut paths: PathKeys) -> Table {
    paths.extend((problem.checking.protocol == Protocol::Icpc).then(|| ("check", "protocol", "icpc".into())));
    for (key, name) in [("input", &problem.files.input), ("output", &problem.files.output)] {
        paths.extend(name.as_deref().map(|name| ("files", key, name.into())));
    }
    for (heading, key, value) in paths {
        if let Value::Table(table) = config.entry(heading).or_insert(Table::new().into()) {
            table.insert(key.into(), value);
        }
    }
    config
}

/// The text of the uppermost. The points are those that the visible cases decide.
pub fn of_assignment<'a>(
    config: &Table,
    exercises: impl Iterator<Item = (&'a Exercise, f64)>,
    total: Option<f64>,
) -> String {
    let mut text = config.to_string();
    for (exercise, points) in exercises {
        let mut table = Table::from_iter([("points".to_owned(), points.into())]);
        table.extend(exercise.file.as_ref().map(|glob| ("file".to_owned(), glob.pattern().into())));
        text += &format!("\n[exercises.{}]\n{table}", Value::from(exercise.name.as_str()));
    }
    text.extend(total.filter(|total| *total >= 0.01).map(|total| format!("\n[grading]\npoints = {total}\n")));
    text.trim_start().into()
}
