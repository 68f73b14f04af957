//! `blockhouse cases infer`.

use std::path::PathBuf;

use super::session::Session;
use super::status::Status;
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::Overrides;
use crate::report::json::cases::Inferred;
use crate::search::guess;
use crate::text::escape;

const EXAMPLES: &str = "\
Examples:
  blockhouse cases infer                      print the spec
  blockhouse cases infer --save               write it to input.spec, to edit
  blockhouse cases infer --statement a.html   read it from a saved page";

/// Read a spec from the statement, or guess one from the cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// In a folder of several problems, the one that is meant
    #[arg(value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Read this statement: Markdown, HTML, LaTeX or plain text
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Write the spec to input.spec, unless there is one
    #[arg(long)]
    save: bool,
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR|ZIP")]
    cases: Option<PathBuf>,
}

impl Args {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        self.save.then(|| session.require_writable_problem()).transpose()?;
        let problem = session.problem_as_found(&Overrides {
            cases: self.cases.clone(),
            statement: self.statement.clone(),
            solutions: self.problem.iter().cloned().collect(),
            ..Overrides::default()
        })?;
        let guess = guess::spec(&problem)?;
        guess.fallback.clone().into_iter().for_each(|it| session.events().warn(it));
        let statement = guess::statement(&problem).ok().flatten();
        let saved = self
            .save
            .then(|| guess::save(&problem, &guess.text))
            .transpose()?
            .map(|path| problem.name_of(&path));
        if let Some(name) = &saved {
            session.events().note(format!("wrote {name}"));
        }
        if !guess.fits {
            let warning = Diagnostic::new("no spec fits the samples")
                .help("edit the start that follows, or write a generator");
            session.events().warn(warning);
        }
        session.finish(
            if guess.fits { Status::Expected } else { Status::Unjudged },
            || guess.text.lines().map(|line| escape(line) + "\n").collect(),
            || Inferred::new(&guess, statement.as_ref(), saved.as_deref()),
        )
    }
}
