//! `blockhouse cases validate` and `cases generate`, which both work from the spec.

use std::path::PathBuf;

use super::flags::Confining;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::{Context, Result};
use crate::problem::Overrides;
use crate::report::{json, terminal};
use crate::search::{Roles, SearchOptions};
use crate::workflows::Workspace;
use crate::workflows::cases::{self, GenerateOptions, Validation};

const GENERATE_EXAMPLES: &str = "\
Examples:
  blockhouse cases generate --save                         add 20 cases to the problem
  blockhouse cases generate --count 100 --seed 1 --out more";

/// Check each case's input against the spec and the validator
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse cases validate\n  blockhouse cases validate --spec small.spec --cases cases/small"
)]
pub struct Validate {
    /// Which problem, if the folder holds several: a stem or a solution
    problem: Option<PathBuf>,
    /// What a valid input looks like [default: input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR|ZIP")]
    cases: Option<PathBuf>,
    /// Check the files byte for byte, whatever their encoding and line endings
    #[arg(long)]
    raw: bool,
}

/// Write new cases, from tiny ones up to the limits, with the reference's answers
#[derive(Debug, clap::Args)]
#[command(after_help = GENERATE_EXAMPLES)]
pub struct Generate {
    /// Which problem, if the folder holds several: a stem or a solution
    problem: Option<PathBuf>,
    /// What a valid input looks like [default: input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that gets a seed as its only argument, and prints an input
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// The program that gives the answers [default: the reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// How many cases
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// Make the same cases as an earlier time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write them to this folder [default: one in the cache]
    #[arg(long, value_name = "DIR", conflicts_with = "save")]
    out: Option<PathBuf>,
    /// Add them to the problem's cases
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    confining: Confining,
}

impl Validate {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let overrides =
            Overrides { cases: self.cases.clone(), raw: self.raw, ..Overrides::of(self.problem.as_deref()) };
        let judge = workspace.judge(&cases::to_validate(workspace, &overrides)?)?;
        let roles = Roles { spec: self.spec.clone(), validator: self.validator.clone(), ..Roles::default() };
        let results = cases::validate(&judge, &roles, workspace.jobs)?;
        let status = |validation: &Validation| match validation {
            Ok(None) if judge.problem.messages.case_errors.is_empty() => CommandStatus::Expected,
            Ok(Some(_)) => CommandStatus::Finding,
            _ => CommandStatus::Unjudged,
        };
        printer.finish(
            results.iter().map(|(_, validation)| status(validation)).max().unwrap_or(CommandStatus::Unjudged),
            |view| terminal::cases::validated(&results, view),
            || json::cases::validated(&judge.problem, &results),
        )
    }
}

impl Generate {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let problem = workspace.problem(&Overrides::of(self.problem.as_deref()))?;
        let judge = workspace.judge(&problem)?;
        let seed = self.seed.unwrap_or(SearchOptions::default().seed);
        let folder = match &self.out {
            Some(out) => Some(std::path::absolute(workspace.output_path(out)?).to_path("open", out)?),
            None if self.save => workspace.require_writable_problem().map(|()| None)?,
            None => Some(cases::folder_in_cache(&judge, seed)?),
        };
        let (spec, generator, against) = (self.spec.clone(), self.generator.clone(), self.against.clone());
        let roles = Roles { spec, generator, against, ..Roles::default() };
        let options = GenerateOptions {
            roles,
            seed,
            count: self.count,
            folder: folder.as_deref(),
            jobs: workspace.jobs,
        };
        let written = cases::generate(&judge, &options)?;
        printer.finish(
            CommandStatus::Expected,
            |view| terminal::cases::generated(&written, seed, view),
            || json::cases::generated(&written, seed),
        )
    }
}
