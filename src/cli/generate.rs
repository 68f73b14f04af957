//! `blockhouse cases validate` and `cases generate`, which both work from the spec.

use std::path::PathBuf;

use super::flags::Confining;
use super::session::Session;
use super::status::Status;
use crate::diagnostic::{Context, Result};
use crate::problem::Overrides;
use crate::report::json::cases::{Generated, GeneratedCase};
use crate::report::json::{CaseEntry, Cases};
use crate::report::terminal;
use crate::search::{Roles, SearchOptions};
use crate::workflows::cases::{self, GenerateOptions, Validation, Written};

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
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let overrides =
            Overrides { cases: self.cases.clone(), raw: self.raw, ..Overrides::of(self.problem.as_deref()) };
        let (problem, _) =
            session.prepare(session.problem_as_found(&overrides)?.without_timing(), &|_| true)?;
        let judge = session.judge(&problem)?;
        let roles = Roles { spec: self.spec.clone(), validator: self.validator.clone(), ..Roles::default() };
        let results = cases::validate(&judge, &roles, session.jobs())?;
        let status = |validation: &Validation| match validation {
            Ok(None) if problem.messages.case_errors.is_empty() => Status::Expected,
            Ok(Some(_)) => Status::Finding,
            _ => Status::Unjudged,
        };
        let message = |validation: &Validation| match validation {
            Ok(None) => String::new(),
            Ok(Some(why)) | Err(why) => why.to_string(),
        };
        session.finish(
            results.iter().map(|(_, validation)| status(validation)).max().unwrap_or(Status::Unjudged),
            || terminal::cases::validated(&results, &session.view),
            || Cases {
                cases: results
                    .iter()
                    .map(|(case, validation)| CaseEntry::new(&problem, case, message(validation)))
                    .collect(),
            },
        )
    }
}

impl Generate {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let problem = session.problem(&Overrides::of(self.problem.as_deref()))?;
        let judge = session.judge(&problem)?;
        let seed = self.seed.unwrap_or(SearchOptions::default().seed);
        let folder = match &self.out {
            Some(out) => Some(std::path::absolute(session.output_path(out)?).to_path("open", out)?),
            None if self.save => session.require_writable_problem().map(|()| None)?,
            None => {
                session.events().note("without --save or --out, the cases go to the cache".into());
                Some(judge.toolchain.cache().folder("generated")?.join(seed.to_string()))
            }
        };
        let (spec, generator, against) = (self.spec.clone(), self.generator.clone(), self.against.clone());
        let roles = Roles { spec, generator, against, ..Roles::default() };
        let options = GenerateOptions {
            roles,
            seed,
            count: self.count,
            folder: folder.as_deref(),
            jobs: session.jobs(),
        };
        let written = cases::generate(&judge, &options)?;
        let cases = written.iter().map(|case: &Written| GeneratedCase {
            answer: case.answer.as_deref(),
            input: &case.input,
            message: if case.answer.is_some() { "" } else { "no answer" },
            name: &case.name,
        });
        session.finish(
            Status::Expected,
            || terminal::cases::generated(&written, seed, &session.view),
            || Generated { cases: cases.collect(), seed },
        )
    }
}
