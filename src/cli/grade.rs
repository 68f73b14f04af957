//! `blockhouse grade`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::flags::Judging;
use super::session::Session;
use super::status::Status;
use crate::config::{Assignment, Exercise};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::{Event, Stage};
use crate::grade::{self, GradeOptions, Grading, Place, Setup, Shard, Slurm, StudentFeedback, TASK_VARIABLE};
use crate::problem::{Overrides, Problem};
use crate::report::{class, json, terminal};
use crate::units::parse_duration;
use crate::writing;

const EXAMPLES: &str = "\
Examples:
  blockhouse grade submissions.zip --out results    grade a download; run it again to resume
  blockhouse grade class/ --roster roster.csv --adjust exceptions.csv --out results --explain
  blockhouse grade submissions.zip --out results --on slurm -- --partition=short --time=20";

/// Grade a class in a sandbox
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Canvas, Moodle, Blackboard, Brightspace or GitHub Classroom download, or a folder or zip with an entry for each student
    submissions: PathBuf,
    /// The folder for grades, feedback and results [default: keep nothing]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A CSV of who is enrolled, so that those who handed in nothing get a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A CSV of extensions, overrides and comments; it holds for later runs too
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// Grade every Nth student, starting with the Kth
    #[arg(long, value_name = "K/N", requires = "out", conflicts_with = "on")]
    shard: Option<Shard>,
    /// Submit the shards as a job array over a shared folder
    #[arg(long, value_name = "SCHEDULER", value_parser = ["slurm"], requires = "out")]
    on: Option<String>,
    /// Grade one submission, and write Gradescope's results file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "shard", "on"])]
    gradescope: Option<PathBuf>,
    /// Search this long for a small input that each failing program gets wrong, for its feedback
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    stress: Option<Duration>,
    /// Find the line of each failing program that is most likely at fault, for its feedback
    #[arg(long)]
    explain: bool,
    /// Passed on to sbatch
    #[arg(last = true, value_name = "SBATCH OPTION", requires = "on")]
    sbatch: Vec<OsString>,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let root = session.root().canonicalize().to_path("open the problem folder", &session.root())?;
        let assignment = Assignment::read(&root)?;
        let problems: Vec<Problem> = match &assignment.exercises[..] {
            [] => vec![session.problem(&Overrides { is_graded: true, ..self.judging.overrides(&[]) })?],
            exercises => {
                exercises.iter().map(|it| self.problem_of(session, &root, it)).collect::<Result<_>>()?
            }
        };
        let judges: Vec<_> = problems.iter().map(|problem| session.judge(problem)).collect::<Result<_>>()?;
        let scratch = self.out.is_none().then(tempfile::tempdir).transpose().to("make a temporary folder")?;
        let [out, gradescope] =
            [&self.out, &self.gradescope].map(|path| path.as_deref().map(|it| session.output_path(it)));
        let (out, gradescope) = (out.transpose()?, gradescope.transpose()?);
        let out = scratch.as_ref().map(|scratch| scratch.path().to_owned()).or(out);
        let options = self.options(session, &problems, out.unwrap_or_default())?;
        if self.judging.confining.no_sandbox {
            let risk =
                Diagnostic::new("without the sandbox, a program can read the answers and change your files");
            session.events().warn(risk);
        }
        let setup = Setup { root: &root, assignment: &assignment, judges: &judges, options: &options };
        let students = setup.class()?;
        let grading = grade::grade(&setup, &students)?;
        let mut written = None;
        let is_task = matches!(options.place, Place::Task(_));
        if self.out.is_some() && !is_task {
            session.events().begin(Stage::WritingReports);
            written = Some(class::write(&grading, session.events())?);
            grading.mark_reported()?;
        }
        gradescope.as_deref().map(|path| write_gradescope(&grading, path)).transpose()?;
        // A task that got this far has finished; JE and SKIP are for the command that submitted it to report.
        let is_complete = is_task || grading.own().all(|(index, _)| !grading.is_ungraded(index));
        let has_failed = written.is_some() && students.refusal.as_ref().is_some_and(|it| it.is_failure);
        let status = if is_complete && !has_failed { Status::Expected } else { Status::Unjudged };
        if self.out.is_none() && self.gradescope.is_none() {
            session.events().note("nothing is kept; add --out DIR for grades.csv and feedback".into());
        }
        let text =
            || terminal::grade::report(&grading, written.as_deref().unwrap_or_default(), &session.view);
        session.finish(status, text, || json::grade::Body::of(&grading))
    }

    fn problem_of(&self, session: &Session, root: &Path, exercise: &Exercise) -> Result<Problem> {
        let (name, folder) = (&exercise.name, root.join(&exercise.problem));
        if self.judging.cases.is_some() {
            return Err(Diagnostic::new("--cases would give every exercise the same cases")
                .help("name each one's folder as its `problem`"));
        } else if !folder.is_dir() {
            let missing = format!("there is no folder {} for this exercise", exercise.problem.display());
            return Err(exercise.place.error(missing, "make it, or name another as `problem`"));
        }
        let mut overrides =
            Overrides { exercise: Some((root.into(), name.clone())), ..self.judging.overrides(&[]) };
        for path in
            overrides.checker.iter_mut().chain(&mut overrides.interactor).filter(|it| root.join(it).exists())
        {
            *path = root.join(&*path);
        }
        let named = |error: Diagnostic| Diagnostic { message: format!("{name}: {}", error.message), ..error };
        let problem =
            Problem::load_unless_interrupted(folder, overrides, &session.interrupt).map_err(named)?;
        let messages = &problem.messages;
        let warnings =
            messages.warnings.iter().chain(&messages.case_errors).cloned().map(named).map(Event::Warning);
        let notes = messages.notes.iter().map(|note| Event::Note(format!("{name}: {note}")));
        notes.chain(warnings).for_each(|event| session.events().send(event));
        Ok(session.prepare(problem, &|_| true).map_err(named)?.0)
    }

    fn options(&self, session: &Session, problems: &[Problem], out: PathBuf) -> Result<GradeOptions> {
        let mut jobs = session.jobs();
        let place = match (&self.on, std::env::var(TASK_VARIABLE)) {
            (None, _) => Place::Here(self.shard.unwrap_or(Shard::WHOLE)),
            (Some(_), Ok(shard)) => {
                // Not every cluster hides the processors that a task was not given.
                let given = std::env::var("SLURM_CPUS_ON_NODE").ok().and_then(|count| count.parse().ok());
                jobs = given.map_or(jobs, |given| jobs.min(given));
                Place::Task(shard.parse().map_err(|why| Diagnostic::new(format!("{TASK_VARIABLE}: {why}")))?)
            }
            (Some(_), Err(_)) => {
                let program = std::env::current_exe().to("find the blockhouse binary")?.into_os_string();

                let mut command = vec![program];
                command.extend(std::env::args_os().skip(1).take_while(|word| word != "--"));
                // Each node would derive a limit of its own.
                let derived = problems
                    .iter()
                    .find(|it| it.package.timing.is_some() && self.judging.time_limit.is_none());
                match derived {
                    Some(problem) if problems.len() > 1 => {
                        return Err(Diagnostic::new(format!(
                            "{} states no time limit",
                            problem.root.display()
                        ))
                        .help("set `time` under [limits], so that all nodes use the same"));
                    }
                    Some(problem) => {
                        command.push(format!("--time-limit={}", problem.limits.time.as_secs_f64()).into())
                    }
                    None => {}
                }
                let working_folder = std::env::current_dir().to("find the working folder")?;
                Place::Slurm(Slurm { command, working_folder, options: self.sbatch.clone() })
            }
        };
        Ok(GradeOptions {
            submissions: session.input_path(&self.submissions),
            single: self.gradescope.is_some(),
            roster: self.roster.as_deref().map(|path| session.input_path(path)),
            adjust: self.adjust.as_deref().map(|path| session.input_path(path)),
            out,
            place,
            stress: self.stress,
            explain: self.explain,
            sandbox: !self.judging.confining.no_sandbox,
            jobs,
        })
    }
}

fn write_gradescope(grading: &Grading, path: &Path) -> Result<()> {
    let results = class::gradescope::results(&StudentFeedback::of(grading.records(0)?, 0, grading));
    path.parent().map_or(Ok(()), std::fs::create_dir_all).to_path("write", path)?;
    writing::write_atomically(path, format!("{results:#}\n").as_bytes())
}
