//! GitHub Classroom: a clone of each repository, and its roster or its grades. It imports nothing.

use super::interface::{Download, Enrolment, Field, Lms, Owner, Traits};
use crate::grade::sheet::{Row, Sheet};
use crate::grade::student::Student;

const SUBMITTED: [&str; 1] = ["submissiontimestamp"];

pub struct Classroom;

impl Lms for Classroom {
    fn traits(&self) -> Traits {
        Traits { name: "GitHub Classroom", roster: "grades", ..Traits::default() }
    }

    /// `SLUG-submissions/SLUG-LOGIN/`.
    fn owner(&self, name: &str, is_file: bool, download: &Download) -> Option<Owner> {
        let (slug, _) = download.title.rsplit_once("-submissions").filter(|_| !is_file)?;
        let label = name.strip_prefix(slug)?.strip_prefix('-')?.to_owned();
        Some(Owner { student: Student { label, ..Student::default() }, ..Owner::default() })
    }

    fn headings(&self) -> &'static [(Field, &'static [&'static str])] {
        &[
            (Field::Name, &["rosteridentifier"]),
            (Field::Alias, &["github", "githubusername", "studentrepositoryname"]),
        ]
    }

    fn exported(&self, roster: &Sheet) -> bool {
        roster.column(&SUBMITTED).is_some()
    }

    fn read_row(&self, roster: &Sheet, row: &Row, enrolment: &mut Enrolment) {
        if enrolment.submitted.is_empty() {
            enrolment.submitted = roster.value(row, &SUBMITTED).into();
        }
        enrolment.has_submitted = !enrolment.submitted.is_empty();
    }
}
