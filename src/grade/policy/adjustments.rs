//! `--adjust FILE`: a teacher's extensions, overrides and comments, from a spreadsheet.

use std::collections::HashMap;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::grade::dates::{self, Moment};
use crate::grade::sheet::{self, DUE, SUBMITTED, Sheet, SheetRow, fold};
use crate::grade::submissions::Submission;
use crate::units::{count, list};

const STUDENT: [&str; 8] = ["student", "name", "studentname", "fullname", "id", "login", "username", "email"];
const OTHERS: [(&str, &[&str]); 7] = [
    ("due", &DUE),
    ("submitted", &SUBMITTED),
    ("days-late", &["dayslate"]),
    ("score", &["score"]),
    ("add", &["add"]),
    ("exercise", &["exercise"]),
    ("comment", &["comment", "comments"]),
];

/// For one student, and for one exercise or for all.
#[derive(Debug, Clone, Default)]
pub struct Adjustment {
    pub line: u64,
    pub due: Option<Moment>,
    pub submitted: Option<Moment>,
    pub days_late: Option<u32>,
    pub score: Option<f64>,
    pub is_excused: bool,
    pub add: f64,
    pub comment: String,
}

/// By the index of the student, and of the exercise if the row names one.
pub type Adjustments = HashMap<(usize, Option<usize>), Adjustment>;

/// What the rows refer to.
pub struct Adjustable<'a> {
    pub submissions: &'a [Submission],
    /// Each one's name and points.
    pub exercises: Vec<(&'a str, f64)>,
    pub max_score: f64,
}

pub fn read(path: &Path, context: &Adjustable, warnings: &mut Vec<Diagnostic>) -> Result<Adjustments> {
    let is_known =
        |heading: &str| STUDENT.contains(&heading) || OTHERS.iter().any(|it| it.1.contains(&heading));
    let sheet = Sheet::read(path, is_known)?;
    let names = || OTHERS.iter().map(|(name, _)| *name);
    let Some(column) = STUDENT.iter().find_map(|name| sheet.column(&[name])) else {
        let help =
            format!("give it a header row with `student` and any of {}", Vec::from_iter(names()).join(", "));
        return Err(Diagnostic::new(format!("{} has no `student` column", sheet.file)).help(help));
    };
    let header = sheet.header.clone().unwrap_or_default();
    for (at, heading) in header.cells.iter().enumerate().filter(|(_, heading)| !heading.is_empty()) {
        if !is_known(&fold(heading)) {
            let help = nearest(heading, names()).map(|near| format!("did you mean `{near}`?"));
            warnings
                .push(sheet.error(&header, format!("the column `{heading}` is not used")).maybe_help(help));
        } else if sheet.column(&[&fold(heading)]) != Some(at) {
            return Err(sheet.error(&header, format!("there are two columns `{heading}`")).help("keep one"));
        }
    }
    let mut adjustments = Adjustments::new();
    for row in &sheet.rows {
        if row.is_unclosed {
            return Err(sheet
                .error(row, "a quotation mark is never closed")
                .help("close it, or take it out"));
        } else if row.cells.len() > header.cells.len() {
            let help = "put quotation marks around a cell that holds the separator";
            return Err(sheet.error(row, "there are more cells than columns").help(help));
        }
        let (exercise, adjustment) = adjustment(&sheet, row, context)?;
        for student in students(&sheet, row, row.cell(Some(column)), context.submissions)? {
            if let Some(first) = adjustments.insert((student, exercise), adjustment.clone()) {
                let name = context.submissions[student].student.shown();
                let twice = format!("{name} also has a row on line {}", first.line);
                return Err(sheet
                    .error(row, twice)
                    .help("keep one row for each student, or for each exercise of theirs"));
            }
        }
    }
    Ok(adjustments)
}

/// The student whom `cell` names, or the members of the team.
fn students(sheet: &Sheet, row: &SheetRow, cell: &str, class: &[Submission]) -> Result<Vec<usize>> {
    let cell = sheet::identifier(cell);
    let folded = fold(&cell);
    let turned = sheet::word_orders(&cell);
    let tests: [&dyn Fn(&Submission) -> bool; 3] = [
        &|it| it.student.label == cell || it.student.id.as_ref() == Some(&cell),
        &|it| {
            let own = it.student.label.rsplit_once(" (").map_or(it.student.label.as_str(), |(name, _)| name);
            it.enrolment.aliases.contains(&folded)
                || turned.contains(&fold(own))
                || fold(&it.student.label) == folded
        },
        &|it| it.team.as_deref().is_some_and(|team| fold(team) == folded),
    ];
    for (tier, test) in tests.iter().enumerate().filter(|_| !folded.is_empty()) {
        let found: Vec<usize> = (0..class.len()).filter(|index| test(&class[*index])).collect();
        if found.len() > 1 && tier < 2 {
            let labels = list(found.iter().map(|index| &class[*index].student.label));
            let several = format!("`{cell}` fits {}: {labels}", count(found.len(), "student"));
            return Err(sheet.error(row, several).help("give the `student` or the `id` of grades.csv"));
        } else if !found.is_empty() {
            return Ok(found);
        }
    }
    let names = class.iter().flat_map(|it| [it.student.label.as_str(), it.student.shown()]);
    let help = nearest(&cell, names).map_or(
        "give the `student` or the `id` of grades.csv; for one who handed in nothing, add --roster".into(),
        |near| format!("did you mean `{near}`?"),
    );
    let unknown = if cell.is_empty() {
        "the row names no student".into()
    } else {
        format!("there is no student `{cell}`")
    };
    Err(sheet.error(row, unknown).help(help))
}

fn adjustment(sheet: &Sheet, row: &SheetRow, context: &Adjustable) -> Result<(Option<usize>, Adjustment)> {
    let cells = OTHERS
        .map(|(_, headings)| Some(row.cell(sheet.column(headings))).filter(|it| !["", "-"].contains(it)));
    let [due, submitted, days_late, score, add, exercise, comment] = cells;
    let fail = |message: String, help: &str| sheet.error(row, message).help(help);
    let find = |name: &str| {
        let names = || context.exercises.iter().map(|(name, _)| *name);
        let help = match names().next() {
            Some(_) => format!("choose from {}", list(names())),
            None => "the config has no [exercises], so leave the cell empty".into(),
        };
        let found = names().position(|own| own == name).or(names().position(|own| fold(own) == fold(name)));
        found.ok_or_else(|| fail(format!("there is no exercise `{name}`"), &help))
    };
    let exercise = exercise.map(find).transpose()?;
    let most = exercise.map_or(context.max_score, |index| context.exercises[index].1);
    let points = |cell: &str| {
        let points = match cell.strip_suffix('%') {
            Some(percent) => sheet::number(percent).map(|percent| most * percent / 100.0),
            None => sheet::number(cell),
        };
        points.ok_or_else(|| {
            fail(format!("`{cell}` is not plainly a number of points"), "write it like 7.5 or 75%")
        })
    };
    let time = |cell: &str| dates::parse(cell).map_err(|why| sheet.error(row, why));
    let days = |cell: &str| {
        let days = sheet::number(cell).filter(|days| *days >= 0.0).map(|days| days.ceil() as u32);
        days.ok_or_else(|| fail(format!("`{cell}` is not a number of days"), "write 2, or 0 for on time"))
    };
    let is_excused = score.is_some_and(|cell| ["ex", "excused"].contains(&fold(cell).as_str()));
    if is_excused && exercise.is_some() {
        return Err(fail("only the whole assignment can be excused".into(), "give the exercise a score"));
    }
    let score = score.filter(|_| !is_excused).map(points).transpose()?;
    if let Some(score) = score.filter(|score| !(0.0..=most + 1e-9).contains(score)) {
        return Err(fail(format!("the score {score} is not from 0 to {most}"), "a bonus goes under `add`"));
    }
    let adjustment = Adjustment {
        line: row.line,
        due: due.map(time).transpose()?,
        submitted: submitted.map(time).transpose()?,
        days_late: days_late.map(days).transpose()?,
        score,
        is_excused,
        add: add.map(points).transpose()?.unwrap_or_default(),
        comment: comment.unwrap_or_default().into(),
    };
    Ok((exercise, adjustment))
}
