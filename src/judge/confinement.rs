//! What solutions are kept from, and what their judgements say when that may be why they failed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::judgement::Judgement;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Events;
use crate::exec::{Attempted, Grant, Refusal, Sandbox, containment};
use crate::language::Source;
use crate::problem::Problem;
use crate::sys::RealPath;
use crate::toolchain::{Program, refusals};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Confinement {
    None,
    /// Where the system can contain.
    #[default]
    Contained,
    /// Builds too.
    Sandbox,
}

/// Carries out a `Confinement` for one problem.
pub struct Confiner {
    problem: Problem,
    events: Events,
    pub confinement: Confinement,
    /// Under `Confinement::Sandbox`, a grant of nothing.
    grant: Option<Grant>,
    can_contain: OnceLock<bool>,
    /// The programs of whose refusals a note has told, and the excuses that a warning has.
    told: Mutex<HashSet<String>>,
}

impl Confiner {
    pub(super) fn new(problem: &Problem, events: &Events) -> Self {
        let (confinement, grant, can_contain, told) = Default::default();
        Self { problem: problem.clone(), events: events.clone(), confinement, grant, can_contain, told }
    }

    pub(super) fn set(&mut self, confinement: Confinement, cache: &Path) -> Result<()> {
        self.confinement = confinement;
        self.grant = (confinement == Confinement::Sandbox).then(|| self.sandbox(cache, [])).transpose()?;
        Ok(())
    }

    pub(super) fn contains(&self) -> bool {
        self.confinement == Confinement::Contained
            && *self.can_contain.get_or_init(|| containment::check().is_ok())
    }

    pub(super) fn sandbox(&self, cache: &Path, secrets: impl IntoIterator<Item = PathBuf>) -> Result<Grant> {
        let problem = &self.problem;
        let secrets: Vec<PathBuf> = [&problem.root, &problem.cases_folder, cache]
            .into_iter()
            .map(PathBuf::from)
            .chain(secrets)
            .collect();
        // The problem folder may hold a library too, so there each case and solution is named.
        let holds_root =
            |folder: &PathBuf| folder.real_path().is_ok_and(|real| problem.root.starts_with(real));
        let mut answers: Vec<PathBuf> =
            secrets.iter().filter(|secret| !holds_root(secret)).cloned().collect();
        let cases = problem.cases.iter().flat_map(|case| case.paths());
        let solutions = problem.solutions.iter().map(|solution| &solution.source).chain(&problem.reference);
        let files = cases.chain(solutions.map(|source| source.path.as_path()));
        let apart = files.filter(|file| !answers.iter().any(|folder| file.starts_with(folder)));
        answers.extend(apart.map(PathBuf::from).collect::<Vec<_>>());
        let sandbox = Sandbox::new(secrets, answers)?;
        sandbox.try_rules(cache)?;
        Ok(Grant::of_nothing(sandbox))
    }

    /// Under `--sandbox`, what a program needs that is built where it lies: the code that it includes or imports.
    pub(super) fn grant_in_place(&self, source: &Source) -> Option<Grant> {
        let (mut grant, languages) = (self.grant.clone()?, &self.problem.languages);
        let mut files = languages.files_of(source, &self.problem.root);
        let settings = source.traits().compiler.settings;
        files.retain(|file| {
            let is_code =
                languages.traits_of_file(file).is_some() || settings.iter().any(|name| file.ends_with(name));
            is_code && file.is_file() && *file != source.path
        });
        grant.list.extend(source.path.parent().filter(|_| !files.is_empty()).map(PathBuf::from));
        grant.read.extend(files);
        Some(grant)
    }

    /// An edited program is expected to fail, so an `excuse` for one is no verdict. It may hide a repair, though.
    pub(super) fn warn_of_edits(&self, excuse: &str) {
        if self.told.lock().insert(excuse.into()) {
            let warning =
                Diagnostic::new(format!("an edited program failed, and may not be to blame: {excuse}"));
            self.events.warn(warning);
        }
    }

    /// Has the `judgement` of `program` tell of what its run was refused.
    ///
    /// | The run | Then |
    /// |---|---|
    /// | Failed in the sandbox, for want of something that it had a right to | JE |
    /// | Failed in the sandbox otherwise | If it printed the error, the message says what is forbidden |
    /// | Failed when contained | The message names the refusal and `--no-sandbox` |
    /// | Has not failed so far, when contained | A note does, once. Its output may yet be compared, or be an answer |
    pub(super) fn with_refusals(&self, program: &Program, mut judgement: Judgement) -> Judgement {
        let (run, failed) = (&judgement.run, judgement.verdict.blames_program());
        if run.sandboxed {
            let first = refusals::telling(run).find(|it| failed || it.attempted != Attempted::Read);
            judgement.refusal = first.map(in_words);
            match failed.then(|| program.excuse(run)).flatten() {
                Some(excuse) if program.is_experiment() => self.warn_of_edits(&excuse),
                Some(excuse) => {
                    return Judgement {
                        difference: None,
                        award: None,
                        ..judgement.failed(Verdict::Je, excuse)
                    };
                }
                None => {}
            }
            if judgement.verdict == Verdict::Re
                && refusals::tells_of_refusal(&String::from_utf8_lossy(&run.stderr))
            {
                judgement.message += "; the sandbox forbids sockets, signals to other processes, and files outside the working folder";
            }
            return judgement;
        }
        let language = program.language();
        let is_meant = |refusal: &&Refusal| {
            let stderr = String::from_utf8_lossy(&run.stderr);
            match language.traits.runtime.network_error {
                _ if refusal.attempted != Attempted::Network => true,
                Some(words) => stderr.contains(words),
                // A runtime that we do not know may be a JVM too.
                None => !language.has_custom_run() || refusals::tells_of_refusal(&stderr),
            }
        };
        judgement.refusal = refusals::telling(run).find(is_meant).map(in_words);
        // Signals and sockets with a path are refused unseen, as is everything where there is no listener.
        let may_be_refused =
            || self.contains() && refusals::tells_of_refusal(&String::from_utf8_lossy(&run.stderr));
        if judgement.refusal.is_none() && failed && may_be_refused() {
            judgement.refusal =
                Some("the sandbox may have refused that, and --no-sandbox turns it off".into());
        }
        match &judgement.refusal {
            Some(refusal) if failed => judgement.message += &format!("; {refusal}"),
            Some(refusal) if self.told.lock().insert(program.name().into()) => {
                self.events.note(format!("{}: {refusal}", program.name()))
            }
            _ => {}
        }
        judgement
    }
}

fn in_words(refusal: &Refusal) -> String {
    let refused = match refusal.attempted {
        Attempted::Network => "the network".into(),
        Attempted::Read => format!("a read of {}", refusal.path.display()),
        Attempted::Write => format!("a write to {}", refusal.path.display()),
    };
    format!("the sandbox refused it {refused}, which --no-sandbox allows")
}
