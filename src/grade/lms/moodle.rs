//! Moodle: a folder for each participant, and the offline grading worksheet.

use super::interface::{
    Download, Enrolment, Entrant, GradeColumn, Lms, LmsTraits, Numbers, Owner, RosterField, UploadRow,
    UploadTarget,
};
use crate::diagnostic::Diagnostic;
use crate::files::is_number;
use crate::grade::sheet::{CsvTable, Sheet, SheetRow, cell};
use crate::grade::student::Student;

pub struct Moodle;

impl Lms for Moodle {
    fn traits(&self) -> LmsTraits {
        LmsTraits {
            name: "Moodle",
            upload: Some("moodle.csv"),
            roster: "grading worksheet",
            numbers: Numbers::Participants,
            refuses_bonus: true,
            ..LmsTraits::default()
        }
    }

    /// `Full Name_PARTICIPANT_assignsubmission_KIND[_[FILE]]`. A team has its own number there, or none if it is the default.
    fn owner(&self, name: &str, _: bool, _: &Download) -> Option<Owner> {
        let (person, rest) = name.split_once("_assignsubmission_")?;
        let numbered = person.rsplit_once('_').filter(|(_, id)| is_number(id));
        let (label, id) = numbered.map_or((person, None), |(label, id)| (label, Some(id.to_owned())));
        let student = Student { label: label.to_owned(), id, ..Student::default() };
        Some(Owner {
            student,
            file: rest.split_once('_').map_or("", |(_, file)| file).into(),
            ..Owner::default()
        })
    }

    fn headings(&self) -> &'static [(RosterField, &'static [&'static str])] {
        &[(RosterField::Id, &["identifier"]), (RosterField::Alias, &["idnumber"])]
    }

    fn exported(&self, roster: &Sheet) -> bool {
        let others = ["fullname", "status", "maximumgrade", "lastmodifiedgrade"];
        roster.column(&["identifier"]).and(roster.column(&others)).is_some()
    }

    fn columns(&self, roster: &Sheet) -> Vec<GradeColumn> {
        let filled = |heading| {
            let at = roster.column(&[heading])?;
            roster.rows.iter().find(|row| !row.cell(Some(at)).is_empty()).map(|row| (row, at))
        };
        let levels = |(row, at): (&SheetRow, usize)| Vec::from_iter(row.cell(Some(at)).lines()).join(", ");
        vec![GradeColumn {
            at: roster.column(&["grade"]),
            title: None,
            maximum: filled("maximumgrade").map_or(Ok(None), |(row, at)| roster.points(row, at)),
            other_scale: filled("scale").map(|scale| format!("a scale ({})", levels(scale))),
            takes_comments: roster.column(&["feedbackcomments"]).is_some(),
        }]
    }

    /// An extension beats the `Due date` column, which is there if anybody has an override.
    fn read_row(&self, roster: &Sheet, row: &SheetRow, enrolment: &mut Enrolment) {
        let status = roster.value(row, &["status"]).to_lowercase();
        if let Some((_, until)) = status.split_once("extension granted until:") {
            enrolment.due = until.split(" - ").next().unwrap_or_default().trim().into();
            enrolment.is_usual_due = false;
        }
        enrolment.has_submitted = status.starts_with("submitted");
        enrolment.is_draft = status.starts_with("draft");
        let is_late = status.split(' ').any(|word| word == "late");
        enrolment.is_late = (is_late || enrolment.has_submitted || enrolment.is_draft).then_some(is_late);
        enrolment.echoed =
            ["lastmodifiedgrade", "feedbackcomments"].map(|it| roster.value(row, &[it]).into());
    }

    fn obstacle(&self, class: &[Entrant], has_roster: bool) -> Option<Diagnostic> {
        let is_team = |it: &&Entrant| {
            let label = it.student.label.to_lowercase();
            label.contains(|letter: char| letter.is_ascii_digit())
                || label.split(' ').any(|word| ["group", "team"].contains(&word))
                || label.is_ascii() && !label.contains(' ') && label != "participant"
        };
        let is_default = |it: &Entrant| it.student.id.is_none() && it.student.label == "Default group";
        let has_teams =
            class.iter().any(is_default) || 2 * class.iter().filter(is_team).count() >= class.len();
        let why = if has_teams && !has_roster {
            "the names look like teams', whose numbers are not students'"
        } else if class.iter().all(|it| it.student.id.is_none()) {
            "no submission has a known participant number"
        } else {
            return None;
        };
        let help =
            "give Moodle's grading worksheet as --roster; its `Group` column says who is in which team";
        Some(Diagnostic::new(why).help(help))
    }

    fn table(&self, target: &UploadTarget, scores: &[UploadRow]) -> Option<CsvTable> {
        let has_comments = target.takes_comments && scores.iter().any(|score| !score.remark.is_empty());
        let width = 5 + usize::from(has_comments);
        let header = [
            "Identifier",
            "Full name",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
            "Feedback comments",
        ];
        let mut table =
            CsvTable { comment: has_comments.then_some(5), ..CsvTable::new(&header[..width], 0, 2) };
        for UploadRow { index, entrant: Entrant { student, enrolment, .. }, points, remark } in scores {
            let Some(id) = &student.id else { continue };
            let [graded, comments] = &enrolment.echoed;
            // Moodle takes a comment for HTML, and an empty one for an order to erase the one that is there.
            let comment = match cell(remark).replace('&', "&amp;").replace('<', "&lt;") {
                own if own.is_empty() => as_html(comments),
                own => own,
            };
            let (id, name) = (cell(&format!("Participant {id}")), cell(student.shown()));
            table.push(
                Some(*index),
                &[&id, &name, points, &target.maximum, &cell(graded), &comment].map(String::as_str)[..width],
            );
        }
        Some(table)
    }
}

/// A comment that shows the same in Moodle, and is only text to a spreadsheet or a terminal.
fn as_html(comment: &str) -> String {
    let spelt = |(at, letter): (usize, char)| {
        let is_formula = at == 0 && "=+-@".contains(letter);
        if is_formula || letter.is_control() && !"\n\t".contains(letter) {
            format!("&#{};", u32::from(letter))
        } else {
            letter.to_string()
        }
    };
    comment.char_indices().map(spelt).collect()
}
