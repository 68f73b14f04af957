//! The result of `grade`, from which the reports are made.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use super::checks::statistics::{self, SettingEffect, Statistics};
use super::judging::cases::CaseInfo;
use super::judging::setting_checks::Setting;
use super::options::Shard;
use super::policy::scoring::Marks;
use super::store::folder::OutFolder;
use super::store::last_scores::{LastScore, LastScores, Previous};
use super::store::record::{Grade, Record, Status};
use super::submissions::Class;
use crate::config::Policy;
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::Group;
use crate::verdict::Verdict;

/// The state of the whole class. No other `grade` reports on the folder while this lives.
pub struct Grading<'a> {
    pub title: String,
    pub class: &'a Class,
    pub policy: &'a Policy,
    pub max_score: f64,
    /// One with no name, if the assignment is one problem.
    pub exercises: Vec<GradedExercise>,
    /// The final ones.
    pub grades: Vec<Grade>,
    pub marks: Vec<Marks>,
    /// The name of each student's files, without the extension.
    pub stems: Vec<String>,
    /// The students that this command answers for.
    pub shard: Shard,
    /// How many students' programs this command had judged.
    pub judged: usize,
    pub elapsed: Duration,
    pub(super) previous: Previous,
    pub(super) folder: OutFolder,
    pub(super) _lock: Option<File>,
}

pub struct GradedExercise {
    pub name: Option<String>,
    /// Its points in the assignment.
    pub worth: f64,
    pub cases: Vec<CaseInfo>,
    pub statistics: Statistics,
    /// An ICPC validator judges it, whose words are for the judges; and it does so in an interaction.
    pub(super) has_validator: bool,
    pub(super) is_interactive: bool,
    pub(super) points: Group,
    pub(super) folder: OutFolder,
}

impl GradedExercise {
    /// `ex01/small`.
    pub fn case_name(&self, case: &str) -> String {
        self.name.as_ref().map_or(case.to_owned(), |name| format!("{name}/{case}"))
    }

    /// Reads the whole result that has this `grade`, from the file `stem`.
    pub(super) fn record(&self, stem: &str, grade: &Grade) -> Result<Record> {
        if grade.status == Status::Pending {
            return Ok(Record::new(grade.clone()));
        }
        let fits = |record: &Record| {
            let judged = record.cases.iter().map(|case| &case.digest);
            record.cases.is_empty() || judged.eq(self.cases.iter().map(|case| &case.digest))
        };
        let stored = self.folder.load(stem)?;
        // What is stored is from before the download became unreadable.
        if grade.verdict == Verdict::Je && stored.as_ref().is_some_and(|stored| stored.grade != *grade) {
            return Ok(Record::new(grade.clone()));
        }
        stored.filter(fits).ok_or_else(|| {
            Diagnostic::new(format!(
                "the result of {} changed while the reports were written",
                grade.student.label
            ))
            .help("run it again when nothing else is using the folder")
        })
    }
}

impl Grading<'_> {
    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    /// The grades that this command answers for, each with its index.
    pub fn own(&self) -> impl Iterator<Item = (usize, &Grade)> + Clone {
        self.grades.iter().enumerate().filter(|(index, _)| self.shard.holds(*index))
    }

    /// Whether the student has no score, and should have one.
    pub fn is_ungraded(&self, index: usize) -> bool {
        self.grades[index].score.is_none() && !self.marks[index].is_left_alone()
    }

    /// Reads a student's whole result in each exercise. Only their grades are kept in memory.
    pub fn records(&self, index: usize) -> Result<Vec<Record>> {
        let parts = self.exercises.iter().zip(&self.marks[index].parts);
        parts.map(|(exercise, part)| exercise.record(&self.stems[index], &part.grade)).collect()
    }

    /// The settings that would change many verdicts.
    pub fn settings(&self) -> Vec<(Setting, SettingEffect)> {
        statistics::settings(self.exercises.iter().map(|exercise| &exercise.statistics))
    }

    /// Each grade whose score differs from the last reports', with the score that they gave.
    /// The first reports have no news, and nor has a first score for someone who was waiting for one.
    pub fn moved(&self) -> Vec<(&Grade, Option<f64>)> {
        let Previous { lines, dropouts } = &self.previous;
        let is_first = dropouts.is_empty() && lines.iter().all(Option::is_none);
        let news = self.grades.iter().zip(lines).filter_map(|(grade, line)| match (line, grade.score?) {
            (Some(line), score) => ((line.score? - score).abs() > 1e-9).then_some((grade, line.score)),
            (None, _) => (!is_first).then_some((grade, None)),
        });
        news.collect()
    }

    /// The score that each student had in the last reports.
    pub fn last_scores(&self) -> Vec<Option<f64>> {
        self.previous.lines.iter().map(|line| line.as_ref()?.score).collect()
    }

    /// The names of the files of students who now go by another.
    pub fn outdated_stems(&self) -> impl Iterator<Item = &String> {
        let in_use: HashSet<String> = self.stems.iter().map(|stem| stem.to_lowercase()).collect();
        let earlier = self.previous.lines.iter().flatten().map(|line| &line.stem);
        earlier.filter(move |stem| !in_use.contains(&stem.to_lowercase()))
    }

    /// Notes that the reports now give these scores. Someone with no score keeps their last.
    pub fn mark_reported(&self) -> Result<()> {
        for stem in self.outdated_stems() {
            self.exercises.iter().for_each(|exercise| exercise.folder.forget(stem));
        }
        let lines =
            self.grades.iter().zip(&self.stems).zip(self.last_scores()).map(|((grade, stem), last)| {
                LastScore { student: grade.student.clone(), stem: stem.clone(), score: grade.score.or(last) }
            });
        self.folder.remember(&LastScores::new(lines.collect()))
    }
}
