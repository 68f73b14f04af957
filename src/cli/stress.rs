//! `blockhouse stress` and `shrink`, and the flags and the report that they share with `compare`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::flags::{Judging, Junit};

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::problem::{Overrides, StderrRule};
use crate::report::{json, junit, terminal};
use crate::search::{Findings, Maximum, Roles, SearchOptions, Tracing};
use crate::spec;
use crate::units::parse_duration;
use crate::workflows::stress::{self, StressOptions};
use crate::workflows::{Workspace, compare};

/// Someone who asks for a long search, or for nothing but shrinking, will wait this long for it.
const SHRINK_TIME: Duration = Duration::from_secs(60);

const STRESS_EXAMPLES: &str = "\
Examples:
  blockhouse stress a.cpp                        against brute.py, on inputs from input.spec
  blockhouse stress a.cpp --against slow.cpp --generator gen.py
  blockhouse stress a.cpp --for 2min --save      search longer, and keep what fails as a case
  blockhouse stress --exhaustive --keep-going    count the failures among all valid inputs";

const SHRINK_EXAMPLES: &str = "\
Examples:
  blockhouse shrink a.cpp cases/17.in
  blockhouse shrink a.cpp big.txt --against brute.py --validator validate.py --save";

/// Search for an input on which a solution fails, and shrink it
#[derive(Debug, clap::Args)]
#[command(after_help = STRESS_EXAMPLES)]
pub struct Stress {
    /// Source files, executables or folders [default: all that are found]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    /// The program that gives the right answers [default: the reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Build with LOCAL defined and run-time checks on, so that a crash names its line
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    covering: Covering,
    #[command(flatten)]
    junit: Junit,
    #[command(flatten)]
    judging: Judging,
}

/// Shrink an input that is known to fail
#[derive(Debug, clap::Args)]
#[command(after_help = SHRINK_EXAMPLES)]
pub struct Shrink {
    /// A source file, an executable or a folder
    solution: PathBuf,
    /// The file with the input; it is left as it is
    input: PathBuf,
    /// The program that gives the right answers [default: the reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Hold the solution to this program as `compare` holds a port
    #[arg(long, value_name = "PROGRAM", conflicts_with = "against")]
    original: Option<PathBuf>,
    /// How much of the original's error output must match
    #[arg(long, value_name = "RULE", default_value = "ignore", value_parser = stderr_rules(), requires = "original")]
    stderr: StderrRule,
    #[command(flatten)]
    shrinking: Shrinking,
    #[command(flatten)]
    judging: Judging,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
struct Shrinking {
    /// What a valid input looks like [default: input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// Add the counterexample to the cases
    #[arg(long)]
    save: bool,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Searching {
    #[command(flatten)]
    shrinking: Shrinking,
    /// A program that gets a seed as its only argument, and prints an input
    #[arg(long, value_name = "PROGRAM", conflicts_with = "exhaustive")]
    generator: Option<PathBuf>,
    /// Lower one bound of the spec, as in n=1000 or h=1e6; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_maximum, conflicts_with = "generator")]
    max: Vec<Maximum>,
    /// Stop after this many tests
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Stop after this long [default: 10s, without --count or --exhaustive]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Repeat the inputs of an earlier search
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Try every valid test, each as an input of its own
    #[arg(long)]
    exhaustive: bool,
    /// Count the failures, and do not stop at the first; for a port, show each kind
    #[arg(long)]
    keep_going: bool,
    /// Give each test a process of its own
    #[arg(long)]
    no_pack: bool,
    /// Show a failing input as it was found
    #[arg(long)]
    no_shrink: bool,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Covering {
    /// Trace every input, and list the lines that none reached
    #[arg(long)]
    coverage: bool,
}

impl Covering {
    pub fn tracing(&self) -> Tracing {
        if self.coverage { Tracing::Complete } else { Tracing::Sampled }
    }
}

pub(super) fn stderr_rules() -> impl TypedValueParser<Value = StderrRule> {
    let named =
        |name: String| StderrRule::NAMES.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_default();
    PossibleValuesParser::new(StderrRule::NAMES.map(|it| it.0)).map(named)
}

fn parse_maximum(text: &str) -> Result<Maximum, String> {
    let (name, value) = text.split_once('=').ok_or("give a name and a value, as in n=1000")?;
    let value = spec::constant(value).ok_or("the value must be a whole number, like 1000, 2e5 or 10^6")?;
    Ok(Maximum { name: name.trim().into(), value })
}

impl Shrinking {
    fn request(
        &self,
        workspace: &Workspace,
        against: Option<PathBuf>,
        options: SearchOptions,
    ) -> StressOptions {
        let (spec, validator) = (self.spec.clone(), self.validator.clone());
        let roles = Roles { against, spec, validator, without_generator: true, ..Roles::default() };
        StressOptions { roles, options, jobs: workspace.jobs, save: self.save }
    }
}

impl Searching {
    /// The time of `--for` starts now.
    pub fn request(&self, workspace: &Workspace, against: Option<PathBuf>) -> StressOptions {
        let usual = SearchOptions::default();
        let time = self.time.or(usual.time.filter(|_| self.count.is_none() && !self.exhaustive));
        let options = SearchOptions {
            seed: self.seed.unwrap_or(usual.seed),
            time,
            deadline: self.time.map(|time| Instant::now() + time),
            count: self.count,
            exhaustive: self.exhaustive,
            keep_going: self.keep_going,
            pack: !self.no_pack,
            shrink: usual
                .shrink
                .max(Some(time.unwrap_or(SHRINK_TIME).min(SHRINK_TIME)))
                .filter(|_| !self.no_shrink),
            ..usual
        };
        let mut request = self.shrinking.request(workspace, against, options);
        let roles = &mut request.roles;
        (roles.generator, roles.maxima) = (self.generator.clone(), self.max.clone());
        roles.without_generator = self.exhaustive;
        request
    }
}

impl Stress {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let mut request = self.searching.request(workspace, self.against.clone());
        request.options.tracing = self.covering.tracing();
        let judge =
            stress::judge(workspace, self.judging.overrides(&self.solutions), &request.roles, request.save)?;
        let (judge, junit) = (judge.with_debug(self.debug), self.junit.target(workspace)?);
        let stress = stress::stress(&judge, &request)?;
        junit.map(|path| junit::write(&path, junit::of_search(&stress))).transpose()?;
        finish(printer, &stress, true)
    }
}

impl Shrink {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let options = SearchOptions { seed: 0, shrink: Some(SHRINK_TIME), ..SearchOptions::default() };
        let mut programs = Vec::from_iter(self.original.iter().chain([&self.solution]).cloned());
        if self.original.is_some() {
            programs = compare::with_installed(&compare::config(workspace)?, &programs, &workspace.events);
        }
        let solution = programs.split_off(programs.len() - 1);
        let mut request = self.shrinking.request(workspace, self.against.clone().or(programs.pop()), options);
        request.roles.is_original = self.original.is_some();
        let flags = Overrides { stderr: self.stderr, ..self.judging.overrides(&solution) };
        let judge = stress::judge(workspace, flags, &request.roles, request.save)?;
        let stress = stress::shrink(&judge, &request, &self.input)?;
        finish(printer, &stress, false)
    }
}

pub(super) fn status(stress: &Findings) -> CommandStatus {
    let statuses = stress.entries.iter().map(|entry| CommandStatus::from(entry.claim_beyond_baseline()));
    statuses.max().unwrap_or(CommandStatus::Unjudged)
}

pub(super) fn finish(printer: &Printer, stress: &Findings, searched: bool) -> Result<CommandStatus> {
    printer.finish(
        status(stress),
        |view| terminal::stress::report(stress, searched, view),
        || json::stress::body(stress),
    )
}
