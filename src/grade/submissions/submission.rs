//! What one student handed in, and what the roster says of them.

use crate::diagnostic::Result;
use crate::grade::dates::Moment;
use crate::grade::lms::interface::{Enrolment, Entrant};
use crate::grade::student::Student;
use crate::sources::submission::archive::ListedFile;
use crate::sources::submission::{Files, unpack};

#[derive(Debug, Clone, Default)]
pub struct Submission {
    pub student: Student,
    /// What a teacher should know about which files were taken.
    pub notes: Vec<String>,
    /// The team that handed it in.
    pub team: Option<String>,
    /// When it came, if the download says.
    pub time: Option<Moment>,
    pub enrolment: Enrolment,
    /// The files of earlier attempts that the last one lacks.
    pub dropped: Vec<String>,
    /// They are not known from the roster alone.
    pub(super) is_in_download: bool,
    /// With paths relative to the submission. None at all means that nothing was handed in.
    pub(super) entries: Vec<ListedFile>,
}

impl Submission {
    pub fn is_missing(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its files, unpacked in memory, or the reason to refuse it.
    /// An `Err` is a fault of the download or the machine, not of the student.
    pub fn unpack(&self) -> Result<Result<Files, String>> {
        unpack::unpack(&self.entries)
    }

    pub fn entrant(&self) -> Entrant<'_> {
        let is_in_download = self.is_in_download && self.team.is_none();
        Entrant { student: &self.student, enrolment: &self.enrolment, is_in_download }
    }
}
