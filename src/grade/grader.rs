//! One exercise for the whole class: what of each stored result still holds, and having the rest judged.

use std::collections::HashMap;

use super::evidence;
use super::exercise::PreparedExercise;
use super::placement::code::listed;
use super::placement::selection::{Absence, Selector, Work};
use super::store::fingerprints;
use super::store::folder::Folder;
use super::store::record::{Grade, Record, Status};
use super::stress::FeedbackSearch;
use super::submissions::{Class, Student};
use super::suspects;
use crate::diagnostic::Result;
use crate::judge::Worker;
use crate::verdict::Verdict;

/// About so many programs are also run on the cases as they were saved, where those were changed.
const RAW_TRIALS: usize = 30;

pub struct Grader<'a> {
    pub exercise: PreparedExercise<'a>,
    /// The exercise's place in the assignment.
    pub index: usize,
    pub folder: Folder,
    pub stems: &'a [String],
    pub class: &'a Class,
    pub selector: &'a Selector<'a>,
    pub stress: Option<FeedbackSearch<'a>>,
    pub explains: bool,
}

/// A stored result, held against what is now asked.
pub struct Review {
    stored: Option<Record>,
    /// The parts of it that still hold.
    pub record: Record,
    /// The work, if anything needs judging.
    pub due: Option<Work>,
    /// Nothing has changed since it was stored, though it may have no score and so be due again.
    is_current: bool,
}

impl Grader<'_> {
    pub fn pending(&self, index: usize) -> Grade {
        let submission = &self.class.submissions[index];
        self.blank(submission.student.clone(), submission.notes.clone())
    }

    pub fn blank(&self, student: Student, notes: Vec<String>) -> Grade {
        Grade {
            student,
            status: Status::Pending,
            verdict: Verdict::Je,
            message: "not graded yet".into(),
            score: None,
            max_score: self.exercise.max_score,
            program: None,
            language: None,
            passed: 0,
            failed_case: None,
            notes,
        }
    }

    pub fn is_due(&self, index: usize) -> Result<bool> {
        Ok(self.review(index)?.due.is_some())
    }

    /// The student's grade as far as it can be had without running anything.
    pub fn standing(&self, index: usize) -> Result<Grade> {
        let Review { stored, record, is_current, .. } = self.review(index)?;
        if is_current { self.store(index, record, stored) } else { Ok(self.pending(index)) }
    }

    /// Judges what is due, and gives the grade and whether anything was. `None` after a Ctrl-C.
    pub fn update(&self, worker: &mut Worker, index: usize) -> Result<Option<(Grade, bool)>> {
        let Review { stored, mut record, due, .. } = self.review(index)?;
        if let Some(work) = &due {
            let tries_raw = index.is_multiple_of(self.stems.len().div_ceil(RAW_TRIALS));
            self.exercise.run(worker, work, &mut record, tries_raw, |worker, record, program| {
                self.stress.iter().for_each(|stress| stress.add_to(record, worker, program));
                if self.explains {
                    suspects::add_to(record, &self.exercise.suite, worker, program);
                }
            });
            if self.exercise.judge.interrupt.is_set() {
                return Ok(None);
            }
        }
        Ok(Some((self.store(index, record, stored)?, due.is_some())))
    }

    fn review(&self, index: usize) -> Result<Review> {
        let stored = self.folder.load(&self.stems[index])?;
        let submission = &self.class.submissions[index];
        let mut grade = self.pending(index);
        let nothing = || (Status::Missing, Verdict::Ce, "nothing handed in".to_owned());
        let (status, verdict, message) = match self.class.unpack(submission) {
            _ if submission.is_missing() => nothing(),
            Err(error) => (Status::Judged, Verdict::Je, error.to_string()),
            Ok(Err(reason)) => (Status::Refused, Verdict::Ce, format!("refused: {reason}")),
            Ok(Ok(files)) => match self.selector.select(files, self.index) {
                Err(Absence::Missing(notes)) => {
                    grade.notes.extend(notes);
                    nothing()
                }
                Err(Absence::Ambiguous(files, notes)) => {
                    grade.notes.extend(notes);
                    (
                        Status::NoProgram,
                        Verdict::Je,
                        format!(
                            "no file is named for it, but it may be {}",
                            listed(files).replace("` and `", "` or `")
                        ),
                    )
                }
                Ok(mut work) => match self.exercise.requirements.apply(&mut work) {
                    Ok(()) => return Ok(self.review_work(work, grade, stored)),
                    Err(message) => (Status::NoProgram, Verdict::Ce, message),
                },
            },
        };
        grade.end(status, verdict, message);
        Ok(Review { stored, record: Record::new(grade), due: None, is_current: true })
    }

    /// `grade` is blank.
    pub fn review_work(&self, work: Work, mut grade: Grade, stored: Option<Record>) -> Review {
        let exercise = &self.exercise;
        grade.notes.extend(work.files.notes.iter().cloned());
        let mut record = Record::new(grade);
        record.files = fingerprints::work(&work);
        record.sources = evidence::sources(&work.files, &exercise.judge.problem.languages);
        let holds = |old: &Record| {
            old.files == record.files && old.settings == exercise.settings.of(old.grade.language.as_deref())
        };
        let Some(old) = stored.clone().filter(holds) else {
            return Review { stored, record, due: Some(work), is_current: false };
        };
        let Record { grade: Grade { student, notes, max_score, .. }, sources, .. } = record;
        let mut record = Record { grade: Grade { student, notes, max_score, ..old.grade }, sources, ..old };
        let was_run = !record.cases.is_empty();
        let mut results: HashMap<_, _> =
            record.cases.drain(..).map(|it| ((it.name.clone(), it.digest.clone()), it)).collect();
        let kept = exercise
            .cases
            .iter()
            .filter_map(|case| results.remove(&(case.name.clone(), case.digest.clone())));
        record.cases = kept.collect();
        let is_current = !was_run || record.cases.len() == exercise.cases.len();
        let is_settled = if was_run {
            record.cases.iter().all(|case| case.verdict.is_judged())
        } else {
            record.grade.verdict == Verdict::Ce
        };
        let lacks_search = self.stress.as_ref().is_some_and(|stress| stress.is_due(&record))
            || self.explains && suspects::is_due(&record);
        Review {
            stored,
            record,
            due: (!is_current || !is_settled || lacks_search).then_some(work),
            is_current,
        }
    }

    /// Scores `record`, and saves it unless it is what is `stored`.
    fn store(&self, index: usize, mut record: Record, stored: Option<Record>) -> Result<Grade> {
        self.exercise.conclude(&mut record);
        // A download that cannot be read says nothing of the work, whose verdicts are kept for when it can.
        let is_unread = record.files.is_empty() && record.grade.verdict == Verdict::Je;
        if stored.is_none_or(|stored| stored != record && (!is_unread || stored.files.is_empty())) {
            self.folder.save(&self.stems[index], &record)?;
        }
        Ok(record.grade)
    }
}
