//! A class's submissions, as an LMS or a teacher hands them over: who handed in which files.

mod download;
mod enrol;
mod grouping;
mod listing;
mod roster;
mod submission;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use roster::Roster;
pub use submission::Submission;

use self::grouping::Grouped;
use self::listing::{DownloadFiles, KnownNames};
use super::lms::gradebook::{Gradebook, NoUpload, Title};
use super::lms::interface::{Exemption, Lms, Numbers, UploadTarget};
use super::lms::{PLAIN, gradescope};
use super::student::Student;
use crate::config::{Assignment, Policy};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{is_among, natural};
use crate::sys::Slashed;

pub struct Class {
    /// Where the download came from, as its names show.
    pub lms: &'static dyn Lms,
    /// In natural order of their students.
    pub submissions: Vec<Submission>,
    pub gradebook: Gradebook,
    pub target: UploadTarget,
    /// Why there is no upload, if the LMS takes one.
    pub refusal: Option<NoUpload>,
    pub warnings: Vec<Diagnostic>,
}

impl Class {
    /// Lists the download at `path`, a folder or a zip, without the teacher's own files in `skip`.
    /// `folder` is the name of the assignment's.
    pub fn load(
        path: &Path,
        mut roster: Option<Roster>,
        assignment: &Assignment,
        folder: &str,
        skip: &[PathBuf],
    ) -> Result<Self> {
        let exercises: &[&str] = &Vec::from_iter(assignment.exercises.iter().map(|it| it.name.as_str()));
        let listing = DownloadFiles::open(path, skip, KnownNames { exercises, roster: roster.as_ref() })?;
        let mut warnings = Vec::new();
        let Grouped { lms, title, mut submissions } = grouping::by_student(&listing, &mut warnings);
        if submissions.is_empty() {
            return Err(Diagnostic::new(format!("{} holds no submissions", path.slashed()))
                .help("give an LMS download, or a folder with a file or a folder for each student"));
        }
        let is_exercise = |it: &&Submission| is_among(exercises, &it.student.label);
        if let Some(Submission { student, .. }) = submissions.iter().find(is_exercise) {
            return Err(Diagnostic::new(format!(
                "`{}` in {} is an exercise, and no student",
                student.label,
                path.slashed()
            ))
            .help("give a folder that has a folder for each student, with their exercises inside"));
        }
        let title =
            Title { stated: assignment.policy.column.as_deref(), in_download: title.as_deref(), folder };
        let gradebook =
            roster.as_mut().map(|roster| roster.take_column(title)).transpose()?.unwrap_or_default();
        // Nobody on a roster can be told from the anonymous.
        let is_anonymous =
            lms.traits().numbers == Numbers::Users && submissions.iter().any(|it| it.student.is_anonymous());
        if let Some(roster) = roster.as_ref().filter(|_| !is_anonymous) {
            submissions = enrol::enrol(roster, lms.traits(), submissions, &mut warnings)?;
        }
        // A receipt with no file may stand for a program that was typed into the LMS.
        for submission in submissions.iter_mut().filter(|it| it.is_in_download && it.is_missing()) {
            submission.enrolment.exemption.get_or_insert(Exemption::NotDownloaded);
        }
        let entrants: Vec<_> =
            submissions.iter().filter(|it| it.is_in_download).map(Submission::entrant).collect();
        let obstacle =
            lms.obstacle(&entrants, roster.is_some()).map(|cause| NoUpload { cause, is_failure: false });
        let refusal = obstacle.or_else(|| gradebook.refusal(lms, assignment.policy.points));
        let refusal = refusal.filter(|_| lms.traits().upload.is_some());
        warnings.extend(gradebook.doubt.clone().filter(|_| refusal.is_none()).map(|doubt| doubt.cause));
        tell_apart(&mut submissions);
        let order = |submission: &Submission| submission.student.shown().to_lowercase();
        submissions.sort_by(|a, b| natural(&order(a), &order(b)).then(a.student.label.cmp(&b.student.label)));
        let target = gradebook.target(lms, title);
        Ok(Self { lms, submissions, gradebook, target, refusal, warnings })
    }

    /// Takes everything at `path` as the work of one student, as Gradescope hands it over.
    pub fn of_one(path: &Path, policy: &Policy, skip: &[PathBuf]) -> Result<Self> {
        let entries = download::list(path, skip)?;
        let label = path.file_stem().map_or("submission".into(), |stem| stem.to_string_lossy().into_owned());
        let enrolment = policy.has_times().then(|| gradescope::times(path)).transpose()?.unwrap_or_default();
        let student = Student { label, ..Student::default() };
        let submissions = vec![Submission { student, entries, enrolment, ..Submission::default() }];
        let (gradebook, target, refusal, warnings) = Default::default();
        Ok(Self { lms: PLAIN, submissions, gradebook, target, refusal, warnings })
    }
}

/// Adds an ID or a number to the labels of namesakes.
fn tell_apart(submissions: &mut [Submission]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for submission in &*submissions {
        *uses.entry(submission.student.label.clone()).or_default() += 1;
    }
    for Submission { student, .. } in submissions {
        if uses[&student.label] > 1 {
            let marks = student.id.clone().into_iter().chain((1..).map(|number: usize| number.to_string()));
            let mut labels = marks.map(|mark| format!("{} ({mark})", student.label));
            student.label = labels.find(|label| !uses.contains_key(label)).unwrap_or_default();
            uses.insert(student.label.clone(), 1);
        }
    }
}
