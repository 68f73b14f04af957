//! `blockhouse grade`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::flags::Judging;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::{Context, Result};
use crate::grade::{self, GradeOptions, RunOn, Shard};
use crate::report::{class, json, terminal};
use crate::units::parse_duration;
use crate::workflows::Workspace;
use crate::workflows::grade::LoadedAssignment;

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
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let assignment = LoadedAssignment::load(workspace, self.judging.overrides(&[]))?;
        let scratch = self.out.is_none().then(tempfile::tempdir).transpose().to("make a temporary folder")?;
        let out = self.out.as_deref().map(|path| workspace.output_path(path)).transpose()?;
        let gradescope = self.gradescope.as_deref().map(|path| workspace.output_path(path)).transpose()?;
        let mut options = GradeOptions {
            submissions: workspace.input_path(&self.submissions),
            single: gradescope.is_some(),
            roster: self.roster.as_deref().map(|path| workspace.input_path(path)),
            adjust: self.adjust.as_deref().map(|path| workspace.input_path(path)),
            out: scratch.as_ref().map(|scratch| scratch.path().to_owned()).or(out).unwrap_or_default(),
            place: RunOn::Here(self.shard.unwrap_or(Shard::WHOLE)),
            stress: self.stress,
            explain: self.explain,
            sandbox: !self.judging.confining.no_sandbox,
            jobs: workspace.jobs,
        };
        if self.on.is_some() {
            let arguments = std::env::args_os().skip(1).take_while(|word| word != "--").collect();
            options = assignment.on_slurm(options, arguments, self.sbatch.clone())?;
        }
        let setup = assignment.setup(&options);
        let students = setup.class()?;
        let grading = grade::grade(&setup, &students)?;
        let is_task = matches!(options.place, RunOn::Task(_));
        let written = (self.out.is_some() && !is_task)
            .then(|| class::write(&grading, &workspace.events))
            .transpose()?;
        gradescope.as_deref().map(|path| class::gradescope::write(&grading, path)).transpose()?;
        // A task that got this far has finished; JE and SKIP are for the command that submitted it to report.
        let is_complete = is_task || grading.own().all(|(index, _)| !grading.is_ungraded(index));
        let has_failed = written.is_some() && students.refusal.as_ref().is_some_and(|it| it.is_failure);
        let status =
            if is_complete && !has_failed { CommandStatus::Expected } else { CommandStatus::Unjudged };
        if self.out.is_none() && self.gradescope.is_none() {
            workspace.events.note("nothing is kept; add --out DIR for grades.csv and feedback".into());
        }
        let text = |view: &_| terminal::grade::report(&grading, written.as_deref().unwrap_or_default(), view);
        printer.finish(status, text, || json::grade::body(&grading))
    }
}
