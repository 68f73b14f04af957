//! A loaded problem, which can only be read.

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::case::{Case, CaseOptions, CaseRecipe};
use super::check::{Checker, Checking, NamedFiles};
use super::group::Group;
use super::limits::Limits;
use super::new_case::{Naming, NewCase};
use super::overrides::Overrides;
use super::package::Package;
use super::root::Root;
use super::solution::Solution;
use crate::content::Content;
use crate::diagnostic::{Advice, Diagnostic, Result};
use crate::diff::{Mode, Rule, Tolerance};
use crate::language::{Languages, Source};
use crate::sources::Assembly;
use crate::sys::Slashed;
use crate::text;
use crate::units::list;

/// It lends its parts and never lets them be changed. The few steps that complete one take it and return another.
/// Clones share one copy.
#[derive(Debug, Clone)]
pub struct Problem(Arc<ProblemData>);

#[derive(Debug, Clone)]
pub struct ProblemData {
    /// The stem or the folder that tells it from others in `root`. With no others, the stem of its cases, if any.
    pub name: Option<String>,
    /// Absolute: the folder that the user chose.
    pub root: PathBuf,
    /// Where its files lie: `root`, or a folder in it.
    pub folder: PathBuf,
    /// What the names of its files start with, if it shares that folder with other problems.
    pub stem: Option<String>,
    pub languages: Languages,
    pub limits: Limits,
    pub rule: Rule,
    pub checking: Checking,
    /// For inputs that are no stored case.
    pub options: CaseOptions,
    pub files: NamedFiles,
    /// Inputs and answers are passed on byte for byte.
    pub raw: bool,
    /// The seed of string hashes, in place of the one that a runtime draws for each run.
    pub hash_seed: Option<u32>,
    /// In the order of the report. The reference is among them if it is a solution too.
    pub solutions: Vec<Solution>,
    pub reference: Option<Source>,
    /// Its one solution is a bundle, which is built and run as a judge would: with none of the user's search paths.
    pub is_bundled: bool,
    /// In judging order.
    pub cases: Vec<Case>,
    /// Where the cases are, and where new ones are saved.
    pub cases_folder: PathBuf,
    /// How the cases add up to a score, if the problem has points.
    pub points: Option<Group>,
    pub inputs: Inputs,
    pub package: Package,
    pub messages: Messages,
    pub searched: Searched,
    pub naming: Naming,
    /// The words of the command line that stood for its solutions.
    pub aliases: Vec<PathBuf>,
}

/// What makes new inputs, and what tells whether one is valid.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// `input.spec`, if there is one.
    pub spec: Option<PathBuf>,
    /// Where a spec is saved, if there is none.
    pub new_spec: PathBuf,
    pub statement: Option<PathBuf>,
    pub generator: Option<Source>,
    pub validators: Vec<Source>,
}

/// What loading has to tell the user.
#[derive(Debug, Clone, Default)]
pub struct Messages {
    /// What was taken and what was skipped, a line each.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// Why some cases cannot be judged: they are unpaired, missing or not generated. While there are any, nothing
    /// passes.
    pub case_errors: Vec<Diagnostic>,
}

/// Where cases and solutions were looked for, in words.
#[derive(Debug, Clone, Default)]
pub struct Searched {
    pub cases: String,
    pub solutions: String,
}

impl Deref for Problem {
    type Target = ProblemData;

    fn deref(&self) -> &ProblemData {
        &self.0
    }
}

impl Problem {
    pub fn new(parts: ProblemData) -> Self {
        Self(Arc::new(parts))
    }

    pub fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.parts().messages.notes.extend(notes);
        self
    }

    fn parts(&mut self) -> &mut ProblemData {
        Arc::make_mut(&mut self.0)
    }

    /// With the files that were `made`: for each, the index of its case, its recipe, and where it lies.
    pub fn with_generated(mut self, made: impl IntoIterator<Item = ((usize, CaseRecipe), PathBuf)>) -> Self {
        for ((index, recipe), path) in made {
            let case = &mut self.parts().cases[index];
            match (recipe, &mut case.answer) {
                (CaseRecipe::Input { .. }, _) => case.input.made_at(path),
                (CaseRecipe::Answer, Some(answer)) => answer.made_at(path),
                (CaseRecipe::Answer, None) => {}
            }
        }
        self
    }

    /// With the `folders` in which its `params.h` was written. Every program now finds the package's headers.
    pub fn with_headers(mut self, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let ProblemData { package, solutions, reference, checking, inputs, .. } = self.parts();
        package.include.extend(folders);
        let checkers = checking.checkers.iter_mut().filter_map(|checker| match checker {
            Checker::Program(source) => Some(source),
            Checker::Standard(_) => None,
        });
        let judged = solutions.iter_mut().map(|solution| &mut solution.source).chain(reference);
        let makers =
            package.generators.iter_mut().chain(&mut package.main_solution).chain(&mut inputs.generator);
        for source in judged.chain(checkers).chain(makers).chain(&mut inputs.validators) {
            source.include.extend_from_slice(&package.include);
        }
        self
    }

    /// For one whose cases could not be made.
    pub fn without_cases(mut self, why: Diagnostic) -> Self {
        self.parts().cases.clear();
        self.parts().messages.case_errors.push(why);
        self
    }

    /// With this `bundle` as its one solution.
    pub fn with_bundle(mut self, bundle: Source) -> Self {
        self.parts().solutions = vec![Solution::new(bundle, None)];
        self.parts().is_bundled = true;
        self
    }

    /// With the time limit that was derived.
    pub fn with_time_limit(mut self, time: Duration) -> Self {
        self.parts().limits.state(Some(time), None, None);
        self
    }

    /// For a command that runs no solution, and so has no time limit to derive.
    pub fn without_timing(mut self) -> Self {
        self.parts().package.timing = None;
        self
    }

    /// For comparing ports with their original, where only the `flags` loosen what counts as equal.
    pub fn for_ports(mut self, flags: &Overrides) -> Self {
        let loosened = flags.tolerance.is_some() || flags.ignore_case;
        self.parts().rule = Rule {
            mode: match flags.mode {
                // An original's output is no pattern.
                Some(Mode::Regex) => Mode::Contains,
                mode => mode.unwrap_or(if loosened { Mode::Tokens } else { Mode::Exact }),
            },
            tolerance: flags.tolerance.map(|error| Tolerance { absolute: error, relative: error }),
            ignore_case: flags.ignore_case,
            ..Rule::default()
        };
        self.parts().cases.iter_mut().for_each(|case| case.options.rule = None);
        self.parts().checking.any_answer = false;
        self.parts().checking.exit = Default::default();
        self.parts().checking.compares_files = true;
        self.parts().checking.stderr = flags.stderr;
        if flags.checker.is_none() {
            self.parts().checking.checkers.clear();
        }
        self
    }

    fn folder(&self) -> Root<'_> {
        Root { supplied: Some(&self.package.added.supplied), ..Root::new(&self.root, &self.languages) }
    }

    /// The program at `path`, which is relative to the problem folder or absolute, or the one with that stem.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let root = self.folder();
        let tested = self.solutions.iter().map(|solution| &solution.source.path);
        let mut meant: Vec<PathBuf> = if self.aliases.iter().any(|alias| alias == path) {
            tested.cloned().collect()
        } else {
            let beside = root.sources_in(&self.root);
            let reference = self.reference.iter().map(|source| &source.path);
            root.expand(&[path.into()], tested.chain(reference).chain(&beside))
        };
        meant.sort();
        meant.dedup();
        let [meant] = &meant[..] else {
            let names = list(meant.iter().map(|path| self.name_of(path)));
            return Err(
                Diagnostic::new(format!("{} stands for {names}", path.slashed())).help("name one of them")
            );
        };
        let mut source = root.source(meant)?;
        source.include.extend_from_slice(&self.package.include);
        if self.package.params.is_some() {
            let listed = self.solutions.iter().find(|it| it.source.path == source.path);
            return Ok(listed.map_or(source, |it| it.source.clone()));
        }
        Ok(source)
    }

    /// An absolute path as it is shown: relative to the problem folder.
    pub fn name_of(&self, path: &Path) -> String {
        self.folder().name_of(path)
    }

    /// Where to save a new case. With no `name` it gets the next free number. A named one may exist already.
    pub fn new_case(&self, name: Option<&str>) -> NewCase {
        match name {
            Some(name) => self.naming.named(&self.cases_folder, &self.cases, name),
            None => self.naming.next(&self.cases_folder, &self.cases),
        }
    }

    /// Whether `source` is a checker, an interactor, a generator or a validator.
    pub fn has_role(&self, source: &Source) -> bool {
        let Inputs { generator, validators, .. } = &self.inputs;
        let mut tools =
            self.checking.programs().chain(generator).chain(validators).chain(&self.package.generators);
        tools.any(|tool| tool.path == source.path)
    }

    /// The files to build in place of `source`, or `None` if it is built where it lies.
    pub fn assemble(&self, source: &Source) -> Result<Option<Assembly>> {
        self.package.added.assemble(source, !self.has_role(source), &self.languages)
    }

    /// `source` as the program in `folder`, which holds its assembly.
    pub fn assembled(&self, source: &Source, folder: &Path) -> Result<Source> {
        self.package.added.assembled(source, !self.has_role(source), folder, &self.languages)
    }

    /// An input from elsewhere as programs get it: cleaned as the stored ones are, unless `raw` is set.
    pub fn clean(&self, input: Content) -> io::Result<Content> {
        if self.raw { Ok(input) } else { text::clean(input) }
    }

    /// Whether `case` cannot be judged until the reference has answered it.
    pub fn lacks_answer(&self, case: &Case) -> bool {
        case.answer.is_none() && !case.options.states_result() && self.checking.needs_answer()
    }

    /// The problem's points or, if it has none, one point for each case.
    pub fn points_or_default(&self) -> Group {
        self.points.clone().unwrap_or_else(|| Group::one_point_each(&self.cases))
    }

    pub fn how_to_add_a_case(&self) -> String {
        let NewCase { input, answer, .. } = self.new_case(None);
        let answer =
            self.checking.needs_answer().then(|| format!(" and its answer as {}", self.name_of(&answer)));
        format!("save an input as {}{}", self.name_of(&input), answer.unwrap_or_default())
    }

    /// The arguments that have `new` start a program of this `kind` for it.
    pub fn new_command<'a>(&'a self, kind: &'a str) -> Vec<&'a str> {
        ["new", kind].into_iter().chain(self.name_among_others()).collect()
    }

    /// The arguments that save a guess at its spec.
    pub fn save_spec_command(&self) -> Vec<&str> {
        ["cases", "infer"].into_iter().chain(self.name_among_others()).chain(["--save"]).collect()
    }

    /// What a command must be given to tell it from the folder's other problems.
    fn name_among_others(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.stem.is_some() || self.folder != self.root)
    }

    /// Advice to start a program of this `kind`, between two more parts of a sentence.
    pub fn advise_new(&self, before: &str, kind: &str, after: &str) -> Advice {
        let article = if kind == "interactor" { "an" } else { "a" };
        let what = if kind == "brute" { "brute force" } else { kind };
        let before = format!("{before}start {article} {what} with `");
        Advice::with_command(&before, self.new_command(kind), &format!("`{after}"))
    }

    /// An error if the problem is interactive and has no interactor, so that nothing can be judged.
    pub fn require_interactor(&self) -> Result<()> {
        let Some(source) = self.checking.missing_interactor() else { return Ok(()) };
        let others = ", name one with --interactor, or play its part by typing in `try`; `interactive = false` under \
                      [check] judges the cases as they are";
        Err(Diagnostic::new(format!("the problem is interactive, says {source}, and has no interactor"))
            .help(self.advise_new("", "interactor", others)))
    }

    /// An error that says where Blockhouse looked, if there are no cases.
    pub fn require_cases(&self) -> Result<()> {
        self.require_interactor()?;
        match (&self.cases[..], &self.messages.case_errors[..]) {
            ([], []) => Err(Diagnostic::new(format!("no cases found in {}", self.searched.cases))
                .help(format!("{}, or name their folder with -C or --cases", self.how_to_add_a_case()))),
            ([], [first, ..]) => Err(Diagnostic {
                message: format!("no usable cases in {}: {}", self.searched.cases, first.message),
                ..first.clone()
            }),
            _ => Ok(()),
        }
    }

    pub fn require_solutions(&self) -> Result<()> {
        if self.solutions.is_empty() {
            return Err(Diagnostic::new(format!("no solutions found in {}", self.searched.solutions))
                .help("put a source file there, name one on the command line, or choose a problem with -C"));
        }
        Ok(())
    }
}
