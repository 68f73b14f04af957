//! One exercise for the whole class: what of each stored result still holds, and having the rest judged.

use super::exercise::PreparedExercise;
use super::explain;
use super::identical::IdenticalWork;
use super::stress::FeedbackSearch;
use crate::diagnostic::Result;
use crate::grade::decision::{self, Decision, Loss, Outcome, Rank};
use crate::grade::placement::{Candidate, Placement, Selector};
use crate::grade::store::folder::OutFolder;
use crate::grade::store::record::{Grade, Record, Status};
use crate::grade::submissions::{Class, Submission};
use crate::judge::Worker;
use crate::sources::submission::listed;
use crate::verdict::Verdict;

/// About so many programs are also run on the cases as they were saved, where those were changed.
const RAW_TRIALS: usize = 30;

pub struct Grader<'a> {
    pub exercise: PreparedExercise<'a>,
    /// The exercise's place in the assignment.
    pub index: usize,
    pub folder: OutFolder,
    pub stems: &'a [String],
    pub class: &'a Class,
    pub selector: &'a Selector<'a>,
    pub stress: Option<FeedbackSearch<'a>>,
    pub explains: bool,
    pub identical: IdenticalWork,
}

/// A student's work, and the stored result.
struct Review {
    stored: Option<Record>,
    placement: Placement,
    /// Their grade, if there is no program to judge; and else a blank one.
    grade: Grade,
}

impl Grader<'_> {
    pub fn pending(&self, index: usize) -> Grade {
        let Submission { student, notes, .. } = &self.class.submissions[index];
        let max_score = self.exercise.max_score;
        Grade { student: student.clone(), notes: notes.clone(), max_score, ..Grade::default() }
    }

    pub fn is_due(&self, worker: &mut Worker, index: usize) -> Result<bool> {
        let review = self.review(index)?;
        let records = self.kept(&review, review.stored.iter(), Some(worker));
        Ok(self.next_due(&review, &records, 0).is_some())
    }

    /// The student's grade as far as it can be had without running anything, from whichever machine judged it.
    pub fn standing(&self, index: usize) -> Result<Grade> {
        let review = self.review(index)?;
        let records = self.kept(&review, review.stored.iter(), None);
        let is_whole = self.wanted(&review, &records).all(|at| self.exercise.is_whole(&records[at]));
        if is_whole { self.store(index, review, records) } else { Ok(self.pending(index)) }
    }

    /// Judges what is due, and gives the grade and whether anything was. `None` after a Ctrl-C.
    pub fn update(&self, worker: &mut Worker, index: usize) -> Result<Option<(Grade, bool)>> {
        let review = self.review(index)?;
        let mut records = self.kept(&review, review.stored.iter(), Some(worker));
        if self.next_due(&review, &records, 0).is_none() {
            return Ok(Some((self.store(index, review, records)?, false)));
        }
        let first_judged = self.identical.of(&records[0].files, &self.folder, self.stems);
        let mut first_judged = first_judged.lock();
        if let Some(first) = first_judged.filter(|first| *first != index) {
            let theirs = self.folder.load(&self.stems[first])?;
            records = self.kept(&review, theirs.iter().chain(&review.stored), Some(worker));
        }
        let mut from = 0;
        while let Some(at) = self.next_due(&review, &records, from) {
            let tries_raw = at == 0 && index.is_multiple_of(self.stems.len().div_ceil(RAW_TRIALS));
            let work = &review.placement.candidates[at].work;
            self.exercise.run(worker, work, &mut records[at], tries_raw, |worker, record, program| {
                self.stress.iter().filter(|_| at == 0).for_each(|it| it.add_to(record, worker, program));
                if self.explains && at == 0 {
                    explain::add_to(record, &self.exercise.suite, worker, program);
                }
            });
            if self.exercise.judge.interrupt.is_set() {
                return Ok(None);
            }
            from = at + 1;
        }
        let grade = self.store(index, review, records)?;
        *first_judged = Some(index);
        Ok(Some((grade, true)))
    }

    fn review(&self, index: usize) -> Result<Review> {
        let stored = self.folder.load(&self.stems[index])?;
        let submission = &self.class.submissions[index];
        let (mut grade, mut placement) = (self.pending(index), Placement::default());
        grade.end(Status::Missing, Verdict::Ce, "nothing handed in".into());
        match submission.unpack() {
            _ if submission.is_missing() => {}
            Err(error) => {
                grade.status = Status::Judged;
                placement.leave_unjudged(format!("{error}; download it again"), Loss::Any);
            }
            Ok(Err(reason)) => {
                grade.status = Status::Refused;
                placement.leave_unjudged(
                    format!("refused: {reason}; put only its source files in its place"),
                    Loss::Any,
                );
            }
            Ok(Ok(files)) => {
                placement = self.selector.place(files, &submission.student.label, self.index);
                if placement.candidates.is_empty() && !submission.dropped.is_empty() {
                    let earlier = listed(&submission.dropped);
                    let line = format!(
                        "the last attempt has no program, but an earlier one has {earlier}; remove the attempt that should not count"
                    );
                    placement.leave_unjudged(line, Loss::Any);
                }
                grade.notes.append(&mut placement.notes);
                grade.is_guess = placement.is_guess;
                if placement.absence.is_some() || placement.unjudged.is_some() {
                    grade.end(Status::NoProgram, Verdict::Ce, placement.absence.take().unwrap_or_default());
                }
            }
        }
        Ok(Review { stored, placement, grade })
    }

    /// For each candidate, what still holds of the first of the `stored` results that is about it.
    /// With a `worker`, that must have been built by this machine's tools.
    fn kept<'r>(
        &self,
        review: &Review,
        stored: impl Iterator<Item = &'r Record>,
        mut worker: Option<&mut Worker>,
    ) -> Vec<Record> {
        let stored: Vec<&Record> = stored.flat_map(|it| [it].into_iter().chain(&it.others)).collect();
        let kept = |it: &Candidate| {
            self.exercise.kept(&it.work, review.grade.clone(), &stored, worker.as_deref_mut())
        };
        review.placement.candidates.iter().map(kept).collect()
    }

    /// The places of the candidates whose results the decision needs.
    fn wanted<'r>(&'r self, review: &'r Review, records: &'r [Record]) -> impl Iterator<Item = usize> + 'r {
        let candidates = &review.placement.candidates;
        (0..records.len()).filter(move |at| {
            *at == 0
                || outcome(&candidates[0], &records[0])
                    .leaves_open(candidates[*at].rank, self.exercise.max_score)
        })
    }

    fn next_due(&self, review: &Review, records: &[Record], from: usize) -> Option<usize> {
        let lacks_search = |record: &Record| {
            self.stress.as_ref().is_some_and(|stress| stress.is_due(record))
                || self.explains && explain::is_due(record)
        };
        let is_due =
            |at: usize| !self.exercise.is_settled(&records[at]) || at == 0 && lacks_search(&records[0]);
        self.wanted(review, records).find(|at| *at >= from && is_due(*at))
    }

    /// Decides on the `records` of the candidates, and saves the result unless it is what is stored.
    fn store(&self, index: usize, review: Review, records: Vec<Record>) -> Result<Grade> {
        let Review { stored, placement: Placement { candidates, unjudged, .. }, grade } = review;
        let outcomes: Vec<Outcome> =
            candidates.iter().zip(&records).map(|(it, record)| outcome(it, record)).collect();
        let decision = decision::decide(&outcomes, unjudged.as_ref(), self.exercise.max_score);
        let mut records = records.into_iter();
        let mut record = records.next().unwrap_or_else(|| Record::new(grade));
        record.others =
            records.filter(|it| it.grade.status != Status::Pending).map(Record::into_verdicts).collect();
        let has_rival = candidates.get(1).is_some_and(|it| it.rank == Rank::Likely);
        record.is_ambiguous = has_rival && matches!(decision, Decision::Ambiguous(_));
        let grade = &mut record.grade;
        grade.score = None;
        match decision {
            Decision::Score(score) => grade.score = Some(score),
            Decision::NotJudged(line) => grade.message = line,
            Decision::Ambiguous(line) | Decision::Withheld(line) => {
                grade.end(
                    if candidates.is_empty() { grade.status } else { Status::NoProgram },
                    Verdict::Je,
                    line,
                );
                (grade.passed, grade.failed_case) = (0, None);
            }
        }
        // A download that cannot be read says nothing of the work, whose verdicts are kept for when it can.
        let is_unread = candidates.is_empty() && grade.status == Status::Judged;
        if stored.is_none_or(|stored| stored != record && (!is_unread || stored.files.is_empty())) {
            self.folder.save(&self.stems[index], &record)?;
        }
        Ok(record.grade)
    }
}

fn outcome<'r>(candidate: &'r Candidate, record: &'r Record) -> Outcome<'r> {
    let Grade { verdict, message, score, .. } = &record.grade;
    Outcome { name: &candidate.name, rank: candidate.rank, verdict: *verdict, message, points: *score }
}
