//! `grade`: every student's program on every case, in the sandbox, resuming from the results so far.

mod cases;
mod evidence;
mod folder;
mod grader;
mod ledger;
mod record;
mod redact;
mod settings;
mod slurm;
mod stress;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub use cases::CaseInfo;
pub use record::{Evidence, Grade, Record, Status};
pub use redact::{CaseFeedback, Detail, Feedback};
pub use slurm::{Slurm, TASK_VARIABLE};

use self::folder::Folder;
use self::grader::Grader;
use self::ledger::Ledger;
use super::Steps;
use super::reference::Reference;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Event;
use crate::judge::{Judge, Worker};
use crate::pool;
use crate::problem::Group;
use crate::problem::submissions::{Class, Origin};
use crate::units::count;
use crate::verdict::Verdict;

/// How often an array is submitted while its tasks keep dying.
const SLURM_ROUNDS: usize = 3;

#[derive(Debug)]
pub struct Plan {
    pub submissions: PathBuf,
    /// All of `submissions` is one student's.
    pub single: bool,
    pub roster: Option<PathBuf>,
    pub out: PathBuf,
    pub place: Place,
    pub stress: Option<Duration>,
    pub sandbox: bool,
    pub jobs: usize,
}

/// Where the programs are run.
#[derive(Debug)]
pub enum Place {
    Here(Shard),
    Slurm(Slurm),
    /// Here, as one task of a Slurm array, which need not know about the other shards.
    Task(Shard),
}

/// Every `of`th student, starting with the `number`th.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn holds(self, index: usize) -> bool {
        index % self.of == self.number - 1
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
        let shard = parts.map(|(number, of)| Self { number, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("write K/N with K from 1 to N, such as 2/8")
    }
}

/// The state of the whole class. No other `grade` reports on the folder while this lives.
pub struct Grading {
    pub title: String,
    pub origin: Origin,
    pub max_score: f64,
    pub cases: Vec<CaseInfo>,
    pub grades: Vec<Grade>,
    /// The name of each student's files, without the extension.
    pub stems: Vec<String>,
    /// The students that this command answers for.
    pub shard: Shard,
    /// How many students' programs this command had judged.
    pub judged: usize,
    pub elapsed: Duration,
    points: Group,
    ledger: Ledger,
    folder: Folder,
    _lock: Option<File>,
}

pub fn grade(judge: &Judge, plan: &Plan) -> Result<Grading> {
    let started = Instant::now();
    judge.problem.require_cases()?;
    let class = load(judge, plan)?;
    let workers = &mut judge.workers(plan.jobs);
    let grader = Grader::new(judge, workers, &class, plan)?;
    grader.refuse_lost_work()?;
    let mut known = vec![None; class.submissions.len()];
    let (shard, judged) = match &plan.place {
        Place::Here(shard) | Place::Task(shard) => {
            (*shard, grade_here(&grader, workers, *shard, &mut known)?)
        }
        Place::Slurm(slurm) => (Shard::WHOLE, grade_on_slurm(&grader, workers, slurm)?),
    };
    let is_task = matches!(plan.place, Place::Task(_));
    let lock = (!is_task).then(|| grader.folder.lock()).flatten();
    let grades = pool::map(workers, known.into_iter().enumerate(), |_, (index, known)| match known {
        Some(grade) => Ok(grade),
        None if is_task => Ok(grader.pending(index)),
        None => grader.standing(index),
    });
    let grading = Grading {
        title: judge
            .problem
            .root
            .file_name()
            .map_or("Problem".into(), |name| name.to_string_lossy().into_owned()),
        origin: class.origin,
        max_score: grader.max_score,
        grades: grades.into_iter().collect::<Result<_>>()?,
        cases: grader.cases.into_iter().map(|case| case.info).collect(),
        stems: grader.stems,
        shard,
        judged,
        elapsed: started.elapsed(),
        points: grader.points,
        ledger: grader.folder.ledger()?,
        folder: grader.folder,
        _lock: lock,
    };
    grading.ledger.dropouts(&grading.grades).into_iter().map(Event::Warning).for_each(judge.events);
    if judged > 0 && !plan.single && !is_task {
        doubt_answers(judge, workers, &grading.grades);
    }
    Ok(grading)
}

/// When nobody passes, an answer file may be wrong, and the reference would show it.
fn doubt_answers(judge: &Judge, workers: &mut [Worker], grades: &[Grade]) {
    let any = |verdict| grades.iter().any(|grade| grade.verdict == verdict);
    if let Some(source) = judge.problem.reference.as_ref().filter(|_| any(Verdict::Wa) && !any(Verdict::Ac))
        && let Err(error) = Reference::prepare(judge, workers, source)
        && !judge.interrupt.is_set()
    {
        (judge.events)(Event::Warning(Diagnostic {
            message: format!("nobody passes, and {}", error.message),
            ..error
        }));
    }
}

fn load(judge: &Judge, plan: &Plan) -> Result<Class> {
    let ours = [&plan.out, &judge.problem.root, &judge.problem.cases_folder];
    let skip: Vec<PathBuf> = ours.into_iter().chain(&plan.roster).cloned().collect();
    let is = |other: &Path| {
        plan.submissions.canonicalize().is_ok_and(|own| other.canonicalize().is_ok_and(|it| it == own))
    };
    if is(&plan.out) {
        return Err(Diagnostic::new("--out is the folder of the submissions")
            .help("give the results a folder of their own"));
    }
    if is(&judge.problem.root) {
        return Err(Diagnostic::new("the submissions' folder is also the problem folder")
            .help("keep the submissions in a folder of their own, and choose the problem with -C"));
    }
    let class = if plan.single {
        Class::of_one(&plan.submissions, &skip)?
    } else {
        Class::load(&plan.submissions, plan.roster.as_deref(), &skip)?
    };
    class.warnings.iter().cloned().map(Event::Warning).for_each(judge.events);
    Ok(class)
}

/// Brings the shard's results up to date, notes their grades in `known`, and counts the programs judged.
fn grade_here(
    grader: &Grader,
    workers: &mut [Worker],
    shard: Shard,
    known: &mut [Option<Grade>],
) -> Result<usize> {
    let own: Vec<_> = known.iter_mut().enumerate().filter(|(index, _)| shard.holds(*index)).collect();
    let steps = Steps::begin(grader.judge.events, "grading", own.len());
    // A result that cannot be stored stops the rest, which would be lost in the same way.
    let fault = OnceLock::new();
    let own = own.into_iter().take_while(|_| fault.get().is_none() && !grader.judge.interrupt.is_set());
    let judged = pool::map(workers, own, |worker, (index, slot)| {
        let update = grader.update(worker, index).map_err(|error| fault.set(error)).ok().flatten();
        steps.advance();
        update.is_some_and(|(grade, was_judged)| {
            *slot = Some(grade);
            was_judged
        })
    });
    fault.into_inner().map_or(Ok(judged.into_iter().filter(|was_judged| *was_judged).count()), Err)
}

/// Has Slurm judge whoever is due, and counts the results that it wrote.
fn grade_on_slurm(grader: &Grader, workers: &mut [Worker], slurm: &Slurm) -> Result<usize> {
    let (events, interrupt) = (grader.judge.events, &grader.judge.interrupt);
    let mut tally = |is_due: &(dyn Fn(usize) -> Result<bool> + Sync)| {
        let answers = pool::map(workers, 0..grader.stems.len(), |_, index| is_due(index).map(usize::from));
        answers.into_iter().sum::<Result<usize>>()
    };
    let total = tally(&|index| grader.is_due(index))?;
    let before = grader.folder.stamps();
    let written =
        || grader.folder.stamps().iter().filter(|(path, time)| before.get(*path) != Some(time)).count();
    let mut left = total;
    for _ in 0..SLURM_ROUNDS {
        if left == 0 || interrupt.is_set() {
            break;
        }
        let mut job = slurm.submit(left, &grader.folder.path.join("slurm"))?;
        events(Event::Note(format!("Slurm job {} grades {}", job.id, count(left, "submission"))));
        job.wait(interrupt, |label| {
            events(Event::Progress { label, done: written().min(total) as u64, total: Some(total as u64) });
        })?;
        left = tally(&|index| Ok(grader.standing(index)?.status == Status::Pending))?;
        if interrupt.is_set() {
            events(Event::Note(format!("cancelled Slurm job {}", job.id)));
        } else {
            job.failures().map(Event::Warning).for_each(events);
        }
        if job.was_cancelled() {
            break;
        }
    }
    Ok(total.saturating_sub(left))
}

impl Grading {
    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    /// The grades that this command answers for, each with its index.
    pub fn own(&self) -> impl Iterator<Item = (usize, &Grade)> + Clone {
        self.grades.iter().enumerate().filter(|(index, _)| self.shard.holds(*index))
    }

    /// Reads a student's whole result. Only their grades are kept in memory.
    pub fn record(&self, index: usize) -> Result<Record> {
        let grade = &self.grades[index];
        if grade.status == Status::Pending {
            return Ok(Record::new(grade.clone()));
        }
        let fits = |record: &Record| {
            let judged = record.cases.iter().map(|case| &case.digest);
            record.cases.is_empty() || judged.eq(self.cases.iter().map(|case| &case.digest))
        };
        self.folder.load(&self.stems[index])?.filter(fits).ok_or_else(|| {
            Diagnostic::new(format!(
                "the result of {} changed while the reports were written",
                grade.student.label
            ))
            .help("run it again when nothing else is using the folder")
        })
    }

    /// Each grade whose score differs from the last reports', with the score that they gave.
    pub fn moved(&self) -> Vec<(&Grade, Option<f64>)> {
        self.ledger.moved(&self.grades)
    }

    /// Notes that the reports now give these scores.
    pub fn mark_reported(&self) -> Result<()> {
        self.ledger.outdated_stems(&self.grades, &self.stems).for_each(|stem| self.folder.forget(stem));
        self.folder.remember(&self.ledger.next(&self.grades, &self.stems))
    }
}
