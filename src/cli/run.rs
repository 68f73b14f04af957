//! `blockhouse run`.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use super::flags::Judging;
use super::junit::Junit;
use super::session::Session;
use super::status::Status;
use crate::diagnostic::{Context, Result};
use crate::report::{json, junit, terminal};
use crate::workflows::run::baseline::Baseline;
use crate::workflows::run::{self, Run, RunOptions};
use crate::workflows::watch::Watch;

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

const EXAMPLES: &str = "\
Examples:
  blockhouse run                                judge every solution on every case
  blockhouse run A                              problem A alone, in a folder that holds several
  blockhouse run a.cpp -t 1s -m 256MiB          one solution, under the statement's limits
  blockhouse run --case 'large*' --fail-fast    some cases, up to the first failure
  blockhouse run --watch                        again after every save
  blockhouse run --baseline old.json --junit report.xml";

/// Judge solutions on the cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Source files, their stems, executables or folders [default: all that are found]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    /// Only the cases with matching names; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    only: Vec<String>,
    /// Stop each solution at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Run again whenever a source, a case or the config changes
    #[arg(long)]
    watch: bool,
    /// Build with LOCAL defined and run-time checks on, so that a crash names its line
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    junit: Junit,
    /// Find only what got worse since this output of `run --json`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        if !self.watch {
            return self.once(session, &mut || {});
        }
        let overrides = session.located(&self.judging.overrides(&self.solutions));
        let mut watch =
            Watch::begin(session.root().canonicalize().to("open the problem folder")?, &overrides);
        while !session.interrupt.is_set() {
            if std::io::stdout().is_terminal() && !session.global.json {
                // Not through `print`, which may strip escape codes.
                let _ = std::io::stdout().write_all(CLEAR_SCREEN).and_then(|()| std::io::stdout().flush());
            }
            let mut wait = || {
                if !session.interrupt.is_set() {
                    session.events().note("watching for changes; Ctrl-C stops".into());
                    watch.wait(&session.interrupt);
                }
            };
            if let Err(error) = self.once(session, &mut wait) {
                session.fail(&error);
                wait();
            }
        }
        Ok(Status::Interrupted)
    }

    /// `afterwards` is called once the report is out, while the judge's work in the background goes on.
    fn once(&self, session: &Session, afterwards: &mut dyn FnMut()) -> Result<Status> {
        let baseline =
            self.baseline.as_deref().map(|path| Baseline::read(&session.input_path(path))).transpose()?;
        let junit_path = self.junit.target(session)?;
        let overrides = self.judging.overrides(&self.solutions);
        let problems = session.problems_as_found(&overrides)?;
        if let [problem] = &problems[..] {
            problem.require_solutions()?;
            problem.require_cases()?;
        }
        let (mut prepared, mut options) = (Vec::new(), Vec::new());
        for (problem, only) in run::select_among(problems, &self.only)? {
            let chosen: HashSet<String> =
                run::select(&problem.cases, &only)?.iter().map(|case| case.name.clone()).collect();
            let (problem, passes) = session.prepare(problem, &|case| chosen.contains(&case.name))?;
            prepared.push(problem);
            options.push(RunOptions { only, fail_fast: self.fail_fast, passes });
        }
        let judges = prepared.iter().map(|problem| Ok(session.judge(problem)?.with_debug(self.debug)));
        let judges: Vec<_> = judges.collect::<Result<Vec<_>>>()?.into_iter().zip(options).collect();
        let mut runs = run::run_all(&judges, session.jobs())?;
        let gone = baseline.map(|baseline| run::hold_against(&mut runs, &baseline, &overrides, &self.only));
        let gone = gone.unwrap_or_default();
        if let Some(path) = &junit_path {
            junit::write(path, junit::of_runs(&runs, &gone))?;
        }
        let status = if prepared.iter().any(|problem| !problem.messages.case_errors.is_empty())
            || !Run::all_outcomes(&runs).all(|(_, outcome)| outcome.is_judged())
        {
            Status::Unjudged
        } else if !gone.is_empty() || Run::all_outcomes(&runs).any(|(run, outcome)| run.is_finding(outcome)) {
            Status::Finding
        } else {
            Status::Expected
        };
        session
            .finish(
                status,
                || terminal::run::report(&runs, &gone, &session.view),
                || json::run::body(&runs, &gone),
            )
            .inspect(|_| afterwards())
    }
}
