//! All that comes before anybody is judged: the class, the exercises, the adjustments, and the checks on them.

use std::path::{Path, PathBuf};

use super::judging::exercise::PreparedExercise;
use super::judging::grader::Grader;
use super::judging::identical::IdenticalWork;
use super::judging::reference;
use super::judging::stress::FeedbackSearch;
use super::options::{GradeOptions, RunOn};
use super::placement::Selector;
use super::policy::adjustments::{self, Adjustments};
use super::policy::scoring::Weights;
use super::store::folder::OutFolder;
use super::store::last_scores::LastScore;
use super::store::record::Status;
use super::submissions::{Class, Roster, Submission};
use crate::config::Assignment;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Event;
use crate::judge::{Judge, Worker};
use crate::pool;
use crate::sys::{RealPath, Slashed};
use crate::units::{self, list};

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The assignment's folder, as an absolute path.
    pub root: &'a Path,
    pub assignment: &'a Assignment,
    /// One for each exercise, or one for the problem that the assignment is.
    pub judges: &'a [Judge],
    pub options: &'a GradeOptions,
}

impl<'a> Setup<'a> {
    pub(super) fn title(&self) -> String {
        self.root.file_name().map_or("Problem".into(), |name| name.to_string_lossy().into_owned())
    }

    fn say(&self, event: Event) {
        self.judges[0].events.send(event);
    }

    /// What is the teacher's: no part of any submission, and unreadable to every program.
    fn own_files(&self) -> Vec<PathBuf> {
        let problems =
            self.judges.iter().flat_map(|judge| [&judge.problem.root, &judge.problem.cases_folder]);
        let GradeOptions { out, roster, adjust, .. } = self.options;
        problems.chain([out]).chain(roster).chain(adjust).cloned().chain([self.root.to_owned()]).collect()
    }

    pub fn class(&self) -> Result<Class> {
        let options = self.options;
        self.judges.iter().try_for_each(|judge| judge.problem.require_cases())?;
        let is = |other: &Path| {
            options.submissions.real_path().is_ok_and(|own| other.real_path().is_ok_and(|it| it == own))
        };
        if is(&options.out) {
            return Err(Diagnostic::new("--out is the folder of the submissions")
                .help("give the results a folder of their own"));
        }
        if is(self.root) || self.judges.iter().any(|judge| is(&judge.problem.root)) {
            return Err(Diagnostic::new("the submissions' folder is also the problem folder")
                .help("keep the submissions in a folder of their own, and choose the problem with -C"));
        }
        if options.single {
            return Class::of_one(&options.submissions, &self.assignment.policy, &self.own_files());
        }
        let roster = options.roster.as_deref().map(Roster::read).transpose()?;
        let class =
            Class::load(&options.submissions, roster, self.assignment, &self.title(), &self.own_files())?;
        class.warnings.iter().cloned().for_each(|warning| self.say(Event::Warning(warning)));
        if let Some(heading) = &class.gradebook.heading {
            self.say(Event::Note(format!("took `{heading}` as this assignment's column in the roster")));
        }
        Ok(class)
    }

    /// The class of one student, whose work may lie among the files that they were `given`.
    pub fn own_work(&self, given: &[PathBuf]) -> Result<Class> {
        let mut class = Class::of_one(&self.options.submissions, &self.assignment.policy, given)?;
        class.submissions.iter_mut().for_each(Submission::forget_folders);
        Ok(class)
    }

    pub(super) fn selector(&self, class: &Class) -> Selector<'a> {
        let problems: Vec<_> = self.judges.iter().map(|judge| &judge.problem).collect();
        Selector::new(&self.assignment.exercises, &problems, class.lms.traits().numbers_files)
    }

    pub(super) fn graders<'g>(
        &self,
        workers: &mut [Worker],
        class: &'g Class,
        stems: &'g [String],
        selector: &'g Selector<'g>,
        folder: &OutFolder,
    ) -> Result<Vec<Grader<'g>>>
    where
        'a: 'g,
    {
        let options = self.options;
        let is_here = !matches!(options.place, RunOn::Slurm(_));
        let secrets = self.own_files().into_iter().chain([options.submissions.clone()]);
        let grant = match options.sandbox.then(|| self.judges[0].sandbox(secrets)).transpose() {
            Err(error) if is_here => {
                let own = error.help.clone().map_or(String::new(), |help| format!("{help}, or "));
                return Err(
                    error.help(format!("{own}pass --no-sandbox if you trust every program with your files"))
                );
            }
            grant => grant.unwrap_or_default(),
        };
        let grader = |(index, judge): (usize, &'a Judge)| {
            let own = self.assignment.exercises.get(index).map(|exercise| folder.of_exercise(&exercise.name));
            let has_inputs = judge.problem.require_inputs("--stress or --explain");
            let is_asked = options.explain || options.stress.is_some();
            if let (Err(warning), true) = (has_inputs.clone(), is_asked) {
                judge.events.warn(warning.help("that is left out for them"));
            }
            Ok(Grader {
                exercise: PreparedExercise::new(judge, workers, options.sandbox, grant.clone())?,
                index,
                folder: own.transpose()?.unwrap_or(folder.clone()),
                stems,
                class,
                selector,
                explains: options.explain && has_inputs.is_ok(),
                identical: IdenticalWork::default(),
                stress: options
                    .stress
                    .filter(|_| has_inputs.is_ok())
                    .and_then(|time| FeedbackSearch::prepare(judge, workers, time, is_here)),
            })
        };
        self.judges.iter().enumerate().map(grader).collect()
    }

    /// Those of `--adjust`, which are then kept in the folder; or else those that were kept.
    pub(super) fn adjustments(
        &self,
        class: &Class,
        scale: &Weights,
        folder: &OutFolder,
    ) -> Result<Adjustments> {
        let kept = folder.adjustments();
        let path = self.options.adjust.as_ref().or(Some(&kept).filter(|kept| kept.exists()));
        let Some(path) = path.filter(|_| !matches!(self.options.place, RunOn::Task(_))) else {
            return Ok(Adjustments::new());
        };
        let names = self.assignment.exercises.iter().map(|exercise| exercise.name.as_str());
        let context = adjustments::Adjustable {
            submissions: &class.submissions,
            exercises: names.zip(scale.worths.iter().copied()).collect(),
            max_score: scale.total,
        };
        let mut warnings = Vec::new();
        let adjustments = adjustments::read(path, &context, &mut warnings)?;
        warnings.into_iter().for_each(|warning| self.say(Event::Warning(warning)));
        if self.options.adjust.is_some() {
            folder.keep_adjustments(path)?.into_iter().for_each(|warning| self.say(Event::Warning(warning)));
        } else if !adjustments.is_empty() {
            self.say(Event::Note(format!(
                "the last --adjust still holds; to drop it, delete {}",
                kept.slashed()
            )));
        }
        Ok(adjustments)
    }

    /// Refuses to grade where that would give wrong zeros.
    pub(super) fn check(&self, graders: &[Grader], workers: &mut [Worker]) -> Result<()> {
        refuse_lost_work(graders)?;
        let (tables, options) = (&self.assignment.exercises, self.options);
        // A login node may have no sandbox, and is no measure of the others, which check for themselves.
        let is_here = !matches!(options.place, RunOn::Slurm(_));
        if self.assignment.policy.trusts_reference || options.sandbox && graders[0].exercise.grant.is_none() {
            return Ok(());
        }
        let lacking = tables.iter().zip(self.judges).filter(|(_, judge)| judge.problem.reference.is_none());
        let lacking: Vec<&String> = lacking.map(|(table, _)| &table.name).collect();
        let is_lone_lacking = tables.is_empty() && self.judges[0].problem.reference.is_none();
        if (is_lone_lacking || !lacking.is_empty()) && !options.single {
            let of = if is_lone_lacking { String::new() } else { format!(" for {}", list(lacking)) };
            self.say(Event::Note(format!("there is no solutions/reference.*{of} to check the set-up with")));
        }
        let check =
            |worker: &mut Worker, it: &Grader| reference::check(it, tables.get(it.index), worker, is_here);
        pool::map(workers, graders, check).into_iter().collect()
    }
}

/// Refuses a download that lacks work which has been graded, since the roster would make it a zero.
fn refuse_lost_work(graders: &[Grader]) -> Result<()> {
    let Grader { class, folder, .. } = &graders[0];
    let previous = folder.last_scores()?.pair(&class.submissions);
    let mut lost = Vec::new();
    for (submission, line) in class.submissions.iter().zip(&previous.lines) {
        let would_get_zero = submission.is_missing() && submission.enrolment.exemption.is_none();
        let Some(LastScore { stem, .. }) = line.as_ref().filter(|_| would_get_zero) else { continue };
        for Grader { folder, .. } in graders {
            if folder.load(stem)?.is_some_and(|record| record.grade.status != Status::Missing) {
                lost.push((stem, folder.result(stem)));
                break;
            }
        }
    }
    let Some((first, result)) = lost.first() else { return Ok(()) };
    let students = units::count(lost.len(), "graded student");
    Err(Diagnostic::new(format!(
        "this download lacks the work of {students}, such as {first}, who would get 0"
    ))
    .help(format!(
        "grade the whole class's download; or, if they should get 0, delete {} and the like",
        result.slashed()
    )))
}
