//! The flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, ColorChoice, ValueHint};

use crate::diagnostic::Result;
use crate::diff::Mode;
use crate::judge::Confinement;
use crate::problem::{Overrides, parse_tolerance};
use crate::report::junit;
use crate::units::{Bytes, parse_bytes, parse_duration};
use crate::workflows::Workspace;

#[derive(Debug, Args)]
#[command(next_help_heading = "General", next_display_order = 900)]
pub struct Global {
    /// The problem folder; other paths are then relative to it
    #[arg(short = 'C', value_name = "DIR", global = true, value_hint = ValueHint::DirPath)]
    pub folder: Option<PathBuf>,
    /// Print one JSON object in place of the report
    #[arg(long, global = true)]
    pub json: bool,
    /// How many programs to run at once [default: the number of processors]
    #[arg(short, long, value_name = "N", global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub color: ColorChoice,
    /// Show every case and every compile command
    #[arg(short, long, global = true, overrides_with = "quiet")]
    pub verbose: bool,
    /// Show only the summary, warnings and errors
    #[arg(short, long, global = true, overrides_with = "verbose")]
    pub quiet: bool,
}

/// What overrides `blockhouse.toml`.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Judging", next_display_order = 500, about = None, long_about = None)]
pub struct Judging {
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR|ZIP")]
    pub cases: Option<PathBuf>,
    /// The statement, for its samples, limits and rules [default: statement.*]
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// CPU time for one case, such as 2s or 500ms
    #[arg(short, long, value_name = "DURATION", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Peak resident memory, such as 256MiB
    #[arg(short, long, value_name = "SIZE", value_parser = parse_bytes)]
    pub memory_limit: Option<Bytes>,
    /// The most that a program may print, such as 64MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    pub output_limit: Option<Bytes>,
    /// How output is compared with the answer
    #[arg(long, value_parser = PossibleValuesParser::new(Mode::NAMED.map(|(name, _)| name)).map(mode))]
    pub mode: Option<Mode>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance, allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
    /// Accept YES for Yes
    #[arg(long)]
    pub ignore_case: bool,
    /// Judge outputs with this program, or with a standard checker of testlib's such as rcmp6
    #[arg(long, value_name = "PROGRAM")]
    pub checker: Option<PathBuf>,
    /// Let solutions talk to this program
    #[arg(long, value_name = "PROGRAM")]
    pub interactor: Option<PathBuf>,
    /// Pass case files on byte for byte, whatever their encoding and line endings
    #[arg(long)]
    pub raw: bool,
    /// Fix Python's hash seed, and with it the order of its sets [default: a new one for each run]
    #[arg(long, value_name = "N")]
    pub hash_seed: Option<u32>,
    #[command(flatten)]
    pub confining: Confining,
}

/// For `run`, `stress` and `compare`.
#[derive(Debug, Args)]
#[command(about = None, long_about = None)]
pub struct Junit {
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Junit {
    /// Where the report goes, if one is wanted. Ask before the work, since a bad path is an error.
    pub fn target(&self, workspace: &Workspace) -> Result<Option<PathBuf>> {
        let path = self.junit.as_deref().map(|path| workspace.output_path(path)).transpose()?;
        path.as_deref().map(junit::check_target).transpose()?;
        Ok(path)
    }
}

/// They are read once, for whichever command has them.
#[derive(Debug, Default, Args)]
#[command(about = None, long_about = None)]
pub struct Confining {
    /// Build and run programs as `grade` does, where they cannot read your files either
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,
    /// Run programs with all of your rights: to write outside their own folders, and to use the network
    #[arg(long, overrides_with = "sandbox")]
    pub no_sandbox: bool,
}

impl Confining {
    /// What the command in `matches` was asked for.
    pub fn asked(matches: &ArgMatches) -> Confinement {
        let is_set = |flag| matches!(matches.try_get_one(flag), Ok(Some(true)));
        match matches.subcommand() {
            // It puts submissions in the sandbox itself, and only those.
            Some(("grade" | "check", inner)) if Self::asked(inner) == Confinement::Sandbox => {
                Confinement::Contained
            }
            Some((_, inner)) => Self::asked(inner),
            None if is_set("no_sandbox") => Confinement::None,
            None if is_set("sandbox") => Confinement::Sandbox,
            None => Confinement::Contained,
        }
    }
}

fn mode(name: String) -> Mode {
    Mode::NAMED.into_iter().find(|(own, _)| *own == name).map(|(_, mode)| mode).unwrap_or_default()
}

impl Judging {
    /// `solutions` are those named on the command line.
    pub fn overrides(&self, solutions: &[PathBuf]) -> Overrides {
        Overrides {
            solutions: solutions.to_vec(),
            cases: self.cases.clone(),
            statement: self.statement.clone(),
            time: self.time_limit,
            memory: self.memory_limit,
            output: self.output_limit,
            mode: self.mode,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            raw: self.raw,
            hash_seed: self.hash_seed,
            ..Overrides::default()
        }
    }
}
