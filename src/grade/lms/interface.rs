//! What an LMS has to say about its download, its roster and its upload.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::grade::dates::Moment;
use crate::grade::sheet::{CsvTable, Sheet, SheetRow};
use crate::grade::student::Student;

pub trait Lms: Sync {
    fn traits(&self) -> LmsTraits;

    /// Whose the file or folder `name` is, which lies at the top of `download`.
    fn owner(&self, name: &str, is_file: bool, download: &Download) -> Option<Owner>;

    fn made(&self, download: &Download) -> bool {
        download.is_mostly(|name| self.owner(name, false, download).is_some())
    }

    /// Whether `one` puts `other` out of date. Both are the same student's.
    fn replaces(&self, _one: &Version, _other: &Version) -> bool {
        false
    }

    /// The folded headings that say who a row is about. They are known in any roster.
    fn headings(&self) -> &'static [(RosterField, &'static [&'static str])] {
        &[]
    }

    fn exported(&self, _roster: &Sheet) -> bool {
        false
    }

    /// The columns of its roster that are assignments.
    fn columns(&self, _roster: &Sheet) -> Vec<GradeColumn> {
        Vec::new()
    }

    /// Adds what its roster says of one student's work.
    fn read_row(&self, _roster: &Sheet, _row: &SheetRow, _enrolment: &mut Enrolment) {}

    /// What a cell in the assignment's column means, where it is no grade.
    fn exemption(&self, _cell: &str) -> Option<Exemption> {
        None
    }

    /// Why an upload could not give each grade to the right student.
    fn obstacle(&self, _class: &[Entrant], _has_roster: bool) -> Option<Diagnostic> {
        None
    }

    /// The upload. Someone whom it cannot name has no row.
    fn table(&self, _target: &UploadTarget, _scores: &[UploadRow]) -> Option<CsvTable> {
        None
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct LmsTraits {
    pub name: &'static str,
    /// The name of the file for it to import.
    pub upload: Option<&'static str>,
    /// What it calls the roster that it exports.
    pub roster: &'static str,
    /// Its upload names the assignment, as one column of a gradebook.
    pub has_columns: bool,
    /// The files in a download that are nobody's.
    pub own_files: &'static [&'static str],
    pub numbers: Numbers,
    /// Its names say which work is late, so any other is on time.
    pub marks_late_work: bool,
    /// It adds `-1` to the name of a file that was uploaded before.
    pub numbers_files: bool,
    /// It files a group's work under one member, and passes that one's grade on.
    pub shares_grades: bool,
    /// It skips a grade above the maximum.
    pub refuses_bonus: bool,
    /// A name may have anything and a `-` before the student's login.
    pub has_prefixes: bool,
}

/// Whose the numbers in a download's names are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Numbers {
    #[default]
    None,
    /// A student's own, which outlives a change of name.
    Users,
    /// A student's in this assignment only, or a team's.
    Participants,
}

/// The top of a download.
#[derive(Default)]
pub struct Download<'a> {
    /// The name of the zip or folder.
    pub title: &'a str,
    pub names: BTreeSet<&'a str>,
    pub read: Option<ReadStart<'a>>,
}

/// Gives the start of the file with that name.
type ReadStart<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Download<'_> {
    pub fn is_mostly(&self, fits: impl Fn(&str) -> bool) -> bool {
        2 * self.names.iter().filter(|name| fits(name)).count() >= self.names.len().max(1)
    }
}

/// What the name of a file or folder at the top of a download says.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Owner {
    pub student: Student,
    /// The name that the student gave it. Empty for a folder that stands for the student.
    pub file: String,
    /// Rises with each upload.
    pub order: u64,
    pub time: Option<Moment>,
    /// The assignment's title.
    pub assignment: Option<String>,
    /// The LMS wrote it, to show that something was handed in.
    pub is_receipt: bool,
}

/// One file that a student handed in.
pub struct Version<'a> {
    pub owner: &'a Owner,
    /// Within the submission.
    pub path: &'a [String],
}

/// What a column of a roster says of who a row is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RosterField {
    Name,
    FirstName,
    LastName,
    Id,
    Login,
    /// Anything else that a submission may be named after.
    Alias,
    Team,
}

/// From a student's row in the roster. A cell that is absent is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Enrolment {
    /// Each name, ID and login, folded.
    pub aliases: Vec<String>,
    pub login: String,
    pub exemption: Option<Exemption>,
    /// The LMS has work of theirs.
    pub has_submitted: bool,
    /// They saved their work in the LMS, and did not submit it.
    pub is_draft: bool,
    /// The file and line, for a message on `submitted` or `due`.
    pub place: String,
    pub submitted: String,
    pub due: String,
    /// `due` is the LMS's for the class, and not one of their own.
    pub is_usual_due: bool,
    /// By the LMS's own due time, if it says.
    pub is_late: Option<bool>,
    /// Cells that the LMS wants back as they were.
    pub echoed: [String; 2],
}

/// Why a student gets no score, and so no 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exemption {
    Excused,
    /// The assignment is for other students.
    NotAssigned,
    /// The account with which a teacher sees the course as a student.
    TestStudent,
    /// They may belong to a group, whose grade the LMS passes on to them.
    Teammate,
    /// Some work could not be matched with the roster, and may be theirs.
    Unmatched,
    /// The roster says that they handed in, and the download has nothing of theirs.
    NotDownloaded,
    /// They handed in nothing, and yet the gradebook has points for them, which a 0 would replace.
    GradedElsewhere,
}

/// An assignment in an LMS's roster.
#[derive(Debug, Clone)]
pub struct GradeColumn {
    /// Where its grades are.
    pub at: Option<usize>,
    /// `None` where the whole roster is that of one assignment.
    pub title: Option<String>,
    pub maximum: Result<Option<f64>>,
    /// What it takes in place of points.
    pub other_scale: Option<String>,
    pub takes_comments: bool,
}

impl GradeColumn {
    pub fn new(at: usize, title: &str, maximum: Result<Option<f64>>) -> Self {
        Self {
            at: Some(at),
            title: Some(title.trim().into()),
            maximum,
            other_scale: None,
            takes_comments: false,
        }
    }
}

/// Where an upload puts its grades.
#[derive(Debug, Clone, Default)]
pub struct UploadTarget {
    pub title: String,
    /// The column's, if the LMS's own roster has it.
    pub heading: Option<String>,
    pub maximum: String,
    pub takes_comments: bool,
}

/// A student, as an upload needs to know them.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub student: &'a Student,
    pub enrolment: &'a Enrolment,
    /// The download has work under their own name.
    pub is_in_download: bool,
}

pub struct UploadRow<'a> {
    /// Their place in the class.
    pub index: usize,
    pub entrant: Entrant<'a>,
    pub points: String,
    /// What lateness and the teacher did to it.
    pub remark: String,
}
