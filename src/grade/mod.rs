//! `grade`: every student's programs on every case, in the sandbox, resuming from the results so far.
//!
//! `submissions/` reads the download through `lms/`, `placement/` tells which files are which exercise's program,
//! `judging/` runs them, `store/` keeps the results, `policy/` makes grades of them, and `checks/` looks the class over.

mod checks;
mod dates;
mod decision;
mod feedback;
mod grading;
mod judging;
pub mod lms;
mod options;
mod placement;
mod policy;
mod setup;
pub mod sheet;
mod store;
mod student;
mod submissions;

use std::time::Instant;

pub use self::feedback::{CaseFeedback, ExerciseFeedback, FailureDetail, StudentFeedback};
pub use self::grading::{GradedExercise, Grading};
pub use self::judging::cases::CaseInfo;
pub use self::judging::setting_checks::Setting;
pub use self::judging::slurm::{Slurm, TASK_VARIABLE};
pub use self::options::{GradeOptions, RunOn, Shard};
pub use self::policy::lateness::Lateness;
pub use self::policy::scoring::{ExerciseScore, Marks, Weights};
pub use self::setup::Setup;
pub use self::store::fingerprints::files_of_language;
pub use self::store::record::{Grade, LineRemark, Record, RemarkKind, RunExcerpt, SourceFile, Status};
pub use self::store::reports;

use self::checks::statistics::Statistics;
use self::checks::warnings;
use self::judging::grader::Grader;
use self::judging::schedule;
use self::policy::lateness::{Deadline, Times};
use self::policy::scoring::Scorer;
use self::store::folder::{self, OutFolder};
use self::submissions::{Class, Submission};
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::Protocol;
use crate::{pool, sys};

const NEEDS_EXERCISES: &str = "most submissions hold several programs, and the config names no exercises";

pub fn grade<'a>(setup: &Setup<'a>, class: &'a Class) -> Result<Grading<'a>> {
    let started = Instant::now();
    let Setup { assignment, judges, options, .. } = *setup;
    let (policy, events) = (&assignment.policy, &judges[0].events);
    let times = Times::all(class, policy)?;
    let stems = folder::stems(class.submissions.iter().map(|submission| submission.student.label.as_str()));
    let (folder, selector) = (OutFolder::open(&options.out)?, setup.selector(class));
    // Before any launcher starts, since programs take it from theirs.
    sys::fix_addresses();
    let workers = &mut judges[0].workers(options.jobs);
    let graders = setup.graders(workers, class, &stems, &selector, &folder)?;
    let total = policy.points.or(class.gradebook.maximum);
    let scale = Weights::new(&assignment.exercises, graders[0].exercise.max_score, total)?;
    let adjustments = setup.adjustments(class, &scale, &folder)?;
    setup.check(&graders, workers)?;

    let mut known = vec![vec![None; stems.len()]; graders.len()];
    let (shard, judged) = match &options.place {
        RunOn::Here(shard) | RunOn::Task(shard) => {
            (*shard, schedule::here(&graders, workers, *shard, &mut known)?)
        }
        RunOn::Slurm(slurm) => (Shard::WHOLE, schedule::on_slurm(&graders, workers, slurm)?),
    };
    let is_task = matches!(options.place, RunOn::Task(_));
    let lock = (!is_task).then(|| folder.lock()).flatten();
    let (mut exercises, mut parts) = (Vec::new(), vec![Vec::new(); stems.len()]);
    for ((grader, known), worth) in graders.into_iter().zip(known).zip(&scale.worths) {
        let grades = pool::map(workers, known.into_iter().enumerate(), |_, (index, known)| match known {
            Some(grade) => Ok(grade),
            None if is_task => Ok(grader.pending(index)),
            None => grader.standing(index),
        });
        let grades: Vec<Grade> = grades.into_iter().collect::<Result<_>>()?;
        let name = assignment.exercises.get(grader.index).map(|exercise| exercise.name.clone());
        exercises.push(with_statistics(grader, name, *worth, &grades));
        parts.iter_mut().zip(grades).for_each(|(parts, grade)| parts.push(grade));
    }

    let withheld = (assignment.exercises.is_empty() && exercises[0].statistics.wants_exercises())
        .then_some(NEEDS_EXERCISES);
    let scorer = Scorer {
        deadline: Deadline::new(policy, jiff::tz::TimeZone::system(), &times, &adjustments),
        policy,
        exercises: &assignment.exercises,
        scale: &scale,
        adjustments: &adjustments,
        withheld,
    };
    let score = |(index, parts)| scorer.grade(index, &class.submissions[index], &times[index], parts);
    let (grades, mut marks): (Vec<Grade>, Vec<Marks>) = parts.into_iter().enumerate().map(score).unzip();
    note_copies(&exercises, &class.submissions, &mut marks);
    let grading = Grading {
        title: setup.title(),
        class,
        policy,
        max_score: scale.total,
        exercises,
        grades,
        marks,
        stems,
        shard,
        judged,
        elapsed: started.elapsed(),
        previous: folder.last_scores()?.pair(&class.submissions),
        folder,
        _lock: lock,
    };
    if !is_task && !options.single {
        let help = "give each exercise a table, such as [exercises.ex1] with `problem = \"FOLDER\"`";
        let withheld = withheld.map(|why| Diagnostic::new(format!("nobody gets a grade: {why}")).help(help));
        withheld.into_iter().chain(warnings::all(&grading)).for_each(|it| events.warn(it));
    }
    Ok(grading)
}

/// Who wrote a submission: its team, or else its student.
fn author(submission: &Submission) -> &str {
    submission.team.as_ref().unwrap_or(&submission.student.label)
}

fn with_statistics(grader: Grader, name: Option<String>, worth: f64, grades: &[Grade]) -> GradedExercise {
    let Grader { exercise, folder, class, stems, .. } = grader;
    let (problem, checking) = (&exercise.judge.problem, &exercise.judge.problem.checking);
    let has_validator = checking.protocol == Protocol::Icpc && checking.programs().next().is_some();
    let graded = GradedExercise {
        name,
        worth,
        cases: exercise.cases,
        statistics: Statistics::default(),
        has_validator,
        is_interactive: has_validator && checking.interactor.is_some(),
        points: exercise.points,
        folder,
    };
    // A result that cannot be read is an error when the reports are written.
    let records = grades.iter().enumerate().filter_map(|(index, grade)| {
        Some((index, author(&class.submissions[index]), graded.record(&stems[index], grade).ok()?))
    });
    let statistics = Statistics::of(records, graded.cases.len(), &problem.languages);
    GradedExercise { statistics, ..graded }
}

fn note_copies(exercises: &[GradedExercise], submissions: &[Submission], marks: &mut [Marks]) {
    for (at, exercise) in exercises.iter().enumerate() {
        for group in &exercise.statistics.copies {
            for student in group {
                let others =
                    group.iter().filter(|it| author(&submissions[**it]) != author(&submissions[*student]));
                marks[*student].same_as.extend(others.map(|other| (*other, at)));
            }
        }
    }
}
