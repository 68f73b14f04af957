//! `grades.csv`, and the file that the LMS imports.

use std::collections::HashSet;

use super::wording::policy_lines;
use crate::diagnostic::Diagnostic;
use crate::grade::lms::interface::{UploadRow, UploadTarget};
use crate::grade::sheet::{CsvTable, cell};
use crate::grade::{Grade, Grading, Marks, Status};
use crate::units::{list, points};

/// The columns after `comment` are there only where the assignment has a use for them.
pub fn grades(grading: &Grading) -> CsvTable {
    let fixed =
        ["student", "score", "max_score", "verdict", "passed", "name", "id", "late", "language", "comment"];
    let any = |test: fn(&Marks) -> bool| grading.marks.iter().any(test);
    let optional_columns = [
        ("penalty", grading.policy.late_penalty.is_some()),
        ("adjustment", any(|marks| !marks.adjustments.is_empty())),
        ("same_as", any(|marks| !marks.same_as.is_empty())),
    ];
    let names: Vec<&String> = grading.exercises.iter().flat_map(|exercise| &exercise.name).collect();
    let mut header: Vec<String> = fixed.map(String::from).into();
    header.extend(optional_columns.iter().filter(|(_, is_used)| *is_used).map(|(name, _)| (*name).into()));
    let heading =
        |name: &&String| if header.contains(name) { format!("{name} (exercise)") } else { cell(name) };
    header.extend(names.iter().map(heading).collect::<Vec<_>>());
    let row = |(grade, marks): (&Grade, &Marks)| {
        let student = &grade.student;
        let is_judged = grade.status == Status::Judged;
        let mut row = vec![
            cell(&student.label),
            grade.score.map(points).unwrap_or_default(),
            points(grade.max_score),
            if is_judged { grade.verdict.to_string() } else { String::new() },
            grade.score.map(|_| grade.passed.to_string()).unwrap_or_default(),
            optional(&student.name),
            optional(&student.id),
            if student.late { "late".into() } else { String::new() },
            optional(&grade.language),
            cell(&marks.outcome),
        ];
        let same_as = super::wording::same_as(grading, marks);
        let more = [points(marks.penalty), cell(&adjustment(grading, marks)), cell(&same_as.join(", "))];
        row.extend(
            more.into_iter().zip(optional_columns).filter(|(_, column)| column.1).map(|(cell, _)| cell),
        );
        row.extend(
            marks.parts.iter().take(names.len()).map(|part| part.score.map(points).unwrap_or_default()),
        );
        row
    };
    let rows = grading.grades.iter().zip(&grading.marks).map(row).enumerate();
    CsvTable {
        rows: rows.map(|(index, row)| (Some(index), row)).collect(),
        comment: Some(fixed.len() - 1),
        exercises: (header.len() - names.len()..header.len()).collect(),
        ..CsvTable::new(&header, 0, 1)
    }
}

fn adjustment(grading: &Grading, marks: &Marks) -> String {
    policy_lines(marks, |index| grading.exercises[index].name.as_deref()).join("; ")
}

/// The name and content of the file for the LMS, if the download came from one that imports grades.
/// Students with no score are left out, since a blank could erase a grade that was entered by hand.
pub fn upload(grading: &Grading) -> Option<(&'static str, CsvTable)> {
    let (class, lms) = (grading.class, grading.class.lms);
    let most = if lms.traits().refuses_bonus { grading.max_score } else { f64::INFINITY };
    let score = |(index, grade): (usize, &Grade)| {
        Some(UploadRow {
            index,
            entrant: class.submissions[index].entrant(),
            points: points(grade.score?.min(most)),
            remark: adjustment(grading, &grading.marks[index]),
        })
    };
    let scores: Vec<UploadRow> = grading.grades.iter().enumerate().filter_map(score).collect();
    let target = UploadTarget { maximum: points(grading.max_score), ..class.target.clone() };
    lms.traits().upload.zip(lms.table(&target, &scores))
}

/// Names the students who have a score, and no row in the upload called `name`.
pub fn left_out(grading: &Grading, name: &str, upload: &CsvTable) -> Option<Diagnostic> {
    let listed: HashSet<usize> = upload.rows.iter().filter_map(|(index, _)| *index).collect();
    let others = grading.own().filter(|(index, grade)| grade.score.is_some() && !listed.contains(index));
    let labels = list(others.map(|(_, grade)| &grade.student.label));
    (!labels.is_empty()).then(|| {
        Diagnostic::new(format!(
            "{name} has no row for {labels}, since the roster does not say who they are in the LMS"
        ))
        .help("mend the roster, or enter their scores from grades.csv")
    })
}

/// Says so if the upload called `name` has only a title for its column, and not the LMS's own heading.
pub fn untied_column(grading: &Grading, name: &str) -> Option<String> {
    let (lms, UploadTarget { title, heading, .. }) = (grading.class.lms.traits(), &grading.class.target);
    (lms.has_columns && heading.is_none()).then(|| {
        format!(
            "{name} calls its column `{title}`, which {} may take for a new one; its {} as --roster names the real one",
            lms.name, lms.roster
        )
    })
}

fn optional(text: &Option<String>) -> String {
    text.as_deref().map(cell).unwrap_or_default()
}
