//! GitHub Classroom: a clone of each repository, and its roster or its grades. It imports nothing.

use super::interface::{Download, Enrolment, Lms, LmsTraits, Owner, RosterField};
use crate::grade::sheet::{Sheet, SheetRow};
use crate::grade::student::Student;

const SUBMITTED: [&str; 1] = ["submissiontimestamp"];

pub struct Classroom;

impl Lms for Classroom {
    fn traits(&self) -> LmsTraits {
        LmsTraits { name: "GitHub Classroom", roster: "grades", ..LmsTraits::default() }
    }

    /// `SLUG-submissions/SLUG-LOGIN/`.
    fn owner(&self, name: &str, is_file: bool, download: &Download) -> Option<Owner> {
        let (slug, _) = download.title.rsplit_once("-submissions").filter(|_| !is_file)?;
        let label = name.strip_prefix(slug)?.strip_prefix('-')?.to_owned();
        Some(Owner { student: Student { label, ..Student::default() }, ..Owner::default() })
    }

    fn headings(&self) -> &'static [(RosterField, &'static [&'static str])] {
        &[
            (RosterField::Name, &["rosteridentifier"]),
            (RosterField::Alias, &["github", "githubusername", "studentrepositoryname"]),
        ]
    }

    fn exported(&self, roster: &Sheet) -> bool {
        roster.column(&SUBMITTED).is_some()
    }

    fn read_row(&self, roster: &Sheet, row: &SheetRow, enrolment: &mut Enrolment) {
        if enrolment.submitted.is_empty() {
            enrolment.submitted = roster.value(row, &SUBMITTED).into();
        }
        enrolment.has_submitted = !enrolment.submitted.is_empty();
    }
}
