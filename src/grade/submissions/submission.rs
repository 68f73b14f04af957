//! What one student handed in, and what the roster says of them.

use std::path::Path;

use crate::diagnostic::Result;
use crate::formats::handout::{self, HandoutFile};
use crate::grade::dates::Moment;
use crate::grade::lms::interface::{Enrolment, Entrant};
use crate::grade::student::Student;
use crate::sources::submission::archive::{ListedFile, ListedKind};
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
        Ok(unpack::unpack(&self.entries)?.map(without_handout))
    }

    /// Leaves only its files, so that with none it is missing.
    pub fn forget_folders(&mut self) {
        self.entries.retain(|entry| !matches!(entry.kind, ListedKind::Folder));
    }

    pub fn entrant(&self) -> Entrant<'_> {
        let is_in_download = self.is_in_download && self.team.is_none();
        Entrant { student: &self.student, enrolment: &self.enrolment, is_in_download }
    }
}

/// Many students hand in the whole handout. The teacher's files in it, such as a checker, are no work of theirs.
fn without_handout(mut files: Files) -> Files {
    let manifest = files.contents.get(Path::new(handout::FILE));
    let manifest = manifest.and_then(|bytes| serde_json::from_slice::<HandoutFile>(bytes).ok());
    if let Some(contents) = manifest.and_then(|file| file.contents) {
        for name in contents.files.keys().map(String::as_str).chain([handout::FILE]) {
            files.contents.remove(Path::new(name));
        }
        files.unwrap_folders();
    }
    files
}
