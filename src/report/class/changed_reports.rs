//! What a teacher is told of the reports that they changed: where their version is, and the rows that keep its scores.

use std::collections::{BTreeMap, HashMap};

use crate::diagnostic::Diagnostic;
use crate::event::Event;
use crate::grade::Grading;
use crate::grade::reports::{FileOrigin, Replaced};
use crate::grade::sheet::{CsvTable, Sheet, cell, fold, identifier, number};
use crate::sys::Slashed;
use crate::units::{list, points};

/// The score and the comment, by the student and the exercise.
type Changes = BTreeMap<(usize, Option<usize>), [String; 2]>;

/// `tables` are the new gradebooks, by their names.
pub fn notices(grading: &Grading, replaced: &[Replaced], tables: &[(&str, CsvTable)]) -> Vec<Event<'static>> {
    let (mut changes, mut edited) = (Changes::new(), Vec::new());
    for file in replaced {
        let table = tables.iter().find(|(name, _)| *name == file.name);
        let own = table.and_then(|(_, table)| self::changes(grading, file, table)).unwrap_or_default();
        edited.extend((file.origin == FileOrigin::Edited || !own.is_empty()).then_some(&file.name));
        for (key, cells) in own {
            let known = changes.entry(key).or_default();
            known.iter_mut().zip(cells).filter(|(_, new)| !new.is_empty()).for_each(|(old, new)| *old = new);
        }
    }
    let shelf = replaced.first().and_then(|file| file.copy.ancestors().nth(file.name.split('/').count()));
    let Some(shelf) = shelf.map(Slashed::slashed) else { return Vec::new() };
    let mut notices = Vec::new();
    if edited.len() < replaced.len() {
        let note =
            format!("it cannot be told whether the earlier reports were edited, so they are kept in {shelf}");
        notices.push(Event::Note(note));
    }
    if !edited.is_empty() {
        let message = format!("you changed {}; what you saved is kept in {shelf}", list(edited));
        let help = match rows(grading, &changes) {
            Some(rows) => format!("to keep the change, put this in the file for --adjust:\n{rows}"),
            None => "a score or a comment that is given with --adjust holds for every run".into(),
        };
        notices.push(Event::Warning(Diagnostic::new(message).help(help)));
    }
    notices
}

/// The cells of `file` that are neither what the last run reported nor what this one does.
fn changes(grading: &Grading, file: &Replaced, table: &CsvTable) -> Option<Changes> {
    let headings: Vec<String> = table.header.iter().map(|heading| fold(heading)).collect();
    let sheet = Sheet::read(&file.copy, |heading| headings.iter().any(|own| own == heading)).ok()?;
    let column = |at: usize| sheet.column(&[headings.get(at)?]);
    // The assignment's heading changes with the roster.
    let (key, score) = (column(table.key)?, column(table.score).unwrap_or(table.score));
    let students: HashMap<String, (usize, &Vec<String>)> = table
        .rows
        .iter()
        .filter_map(|(index, row)| Some((identifier(&row[table.key]), ((*index)?, row))))
        .collect();
    let (last_scores, mut changes) = (grading.last_scores(), Changes::new());
    for row in sheet.people() {
        let Some(&(index, new)) = students.get(&identifier(row.cell(Some(key)))) else { continue };
        let (typed, last) = (row.cell(Some(score)), last_scores[index].map(points).unwrap_or_default());
        if is_other_score(typed, &last) && is_other_score(typed, &new[table.score]) {
            changes.entry((index, None)).or_default()[0] = plain(typed);
        }
        // The other cells can be told from our own only where this run has changed nothing.
        if file.origin == FileOrigin::Unknown || last != new[table.score] {
            continue;
        }
        for (exercise, at) in table.exercises.iter().enumerate() {
            if is_other_score(row.cell(column(*at)), &new[*at]) {
                changes.entry((index, Some(exercise))).or_default()[0] = plain(row.cell(column(*at)));
            }
        }
        if let Some((typed, own)) = table.comment.map(|at| (row.cell(column(at)), new[at].trim()))
            && typed != own
            && !typed.is_empty()
        {
            changes.entry((index, None)).or_default()[1] = typed.into();
        }
    }
    Some(changes)
}

fn is_other_score(typed: &str, own: &str) -> bool {
    !typed.is_empty() && plain(typed) != plain(own)
}

fn plain(score: &str) -> String {
    number(score).map_or_else(|| score.to_owned(), points)
}

/// A file for `--adjust`, with the columns that it needs.
fn rows(grading: &Grading, changes: &Changes) -> Option<String> {
    let row = |((student, exercise), [score, comment]): (&(usize, Option<usize>), &[String; 2])| {
        let exercise = exercise.and_then(|at| grading.exercises[at].name.as_deref()).unwrap_or_default();
        [grading.grades[*student].student.label.as_str(), exercise, score, comment].map(cell)
    };
    let rows: Vec<[String; 4]> = changes.iter().map(row).collect();
    let used: Vec<usize> = (0..4).filter(|at| rows.iter().any(|row| !row[*at].is_empty())).collect();
    let pick = |row: &[String; 4]| Vec::from_iter(used.iter().map(|at| row[*at].clone()));
    let mut table =
        CsvTable::new(&pick(&["student", "exercise", "score", "comment"].map(String::from)), 0, 0);
    rows.iter().for_each(|row| table.push(None, &pick(row)));
    String::from_utf8(table.to_csv().ok()?).ok().filter(|_| !rows.is_empty())
}
