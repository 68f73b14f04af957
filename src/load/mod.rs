//! Builds a `Problem`: what its format describes, then the config over that, then the flags over both.
//!
//! This file tells which problems a folder holds, and `single.rs` loads each.

mod calls;
mod comparison;
mod exercises;
mod groups;
mod interruptible;
mod patterns;
mod points;
mod settings;
mod single;
mod statement;
#[cfg(test)]
pub mod tests;
mod unit_tests;
mod verification;

use std::path::{Path, PathBuf};

use self::interruptible::abandon_on;
use crate::config::Config;
use crate::diagnostic::{Advice, Diagnostic, Result};
use crate::formats::description::Description;
use crate::formats::handout::is_handout;
use crate::formats::package_reader;
use crate::formats::plain::{self, FolderScan, FoundProblem};
use crate::interrupt::Interrupt;
use crate::problem::{Messages, Overrides, Problem, Root};
use crate::units::list;

impl Problem {
    /// The one problem that `folder` holds, or that the solutions in `overrides` belong to.
    #[cfg(test)]
    pub fn load(folder: &Path, overrides: &Overrides) -> Result<Self> {
        Self::only(Self::load_all(folder, overrides)?, None)
    }

    /// The problems of the solutions in `overrides`, or else all in `folder`; there is at least one.
    /// Finding no cases or no solutions is no error here, since not every command needs them.
    pub fn load_all(folder: &Path, overrides: &Overrides) -> Result<Vec<Self>> {
        let user_config = overrides.user_config.as_deref();
        let config = Config::of_problem(folder, user_config, overrides.exercise.as_ref())?;
        let root = Root::new(&config.folder, &config.languages);
        if let Some(clone) = &overrides.problems {
            return verification::load(&config, clone, overrides);
        }
        let is_assignment = overrides.exercise.is_none() && overrides.cases.is_none();
        if is_assignment && exercises::are_apart(root.path, &config.assignment.exercises) {
            return exercises::load(root, &config.assignment.exercises, overrides);
        }
        let mut messages = Messages::default();
        let members = if package_reader(root.path).is_some()
            || is_handout(root.path)
            || !config.groups.is_empty()
            || config.submission.has_tests()
        {
            vec![FoundProblem::whole(root, FolderScan::default(), &overrides.solutions)]
        } else {
            plain::members(root, overrides, &mut messages)?
        };
        let load = |member: &FoundProblem| {
            let own = member.configured().filter(|home| *home != root.path).map(|home| {
                let in_home = |error: Diagnostic| error.prefixed(&format!("in {}/: ", root.name_of(home)));
                let config = Config::of_problem(home, user_config, None).map_err(in_home)?;
                Ok::<_, Diagnostic>(Config { folder: home.into(), ..config })
            });
            let own = own.transpose()?;
            let config = own.as_ref().unwrap_or(&config);
            let root = Root { path: &member.folder, languages: &config.languages, ..root };
            single::load(root, member, config, overrides, std::mem::take(&mut messages))
        };
        members.iter().map(load).collect()
    }

    /// The one of `problems`, or an error that says how to choose one, for that `command` if it takes a solution.
    pub fn only(problems: Vec<Self>, command: Option<&str>) -> Result<Self> {
        let [problem] = <[Self; 1]>::try_from(problems).map_err(|problems| {
            let names: Vec<&str> = problems.iter().filter_map(|problem| problem.name.as_deref()).collect();
            let help = match command.zip(names.first()) {
                Some((command, first)) => {
                    Advice::with_command("name one, as in `", command.split(' ').chain([*first]), "`")
                }
                None => "choose one's folder with -C, or name the cases with --cases".into(),
            };
            Diagnostic::new(format!("there are several problems here: {}", list(names))).help(help)
        })?;
        Ok(problem)
    }

    /// As `load_all`, but a Ctrl-C ends the wait at once, however large the problems or slow their disk.
    pub fn load_all_unless_interrupted(
        folder: PathBuf,
        overrides: Overrides,
        interrupt: &Interrupt,
    ) -> Result<Vec<Self>> {
        abandon_on(|| interrupt.check(), move || Self::load_all(&folder, &overrides))?
    }

    /// Only the config's languages, for a command that works in any folder.
    pub fn languages_only(folder: &Path, user_config: Option<&Path>) -> Result<Self> {
        let config = Config::of_problem(folder, user_config, None)?;
        let root = Root::new(&config.folder, &config.languages);
        Ok(Self::new(single::finish(root, Description::default(), Messages::default())))
    }
}
