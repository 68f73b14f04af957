//! What a search works with: where its inputs come from, what checks them, and what answers them.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;

use super::counts::TestCounts;
use super::differences::known::KnownDifferences;
use super::evidence::{Evidence, Oracle};
use super::inputs::generator::{Generator, Repeats};
use super::inputs::listing::ValidTests;
use super::inputs::provenance::{Provenance, SpecSource};
use super::inputs::validity::Validity;
use super::options::{Roles, SearchOptions};
use super::traits::shared::SharedTraits;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::{Event, Stage, Steps};
use crate::judge::{Judge, LoadedCase, RunMode, Worker};
use crate::language::Source;
use crate::problem::Problem;
use crate::spec::{MOST_TESTS, Spec, Test};
use crate::toolchain::{Build, Program};
use crate::verdict::Verdict;
use crate::{pool, suite, units};

/// How long the reference gets for a stored case. A brute force would never finish the large ones.
pub const CHECK_TIME: Duration = Duration::from_millis(1500);

pub struct Search<'a> {
    pub judge: &'a Judge,
    /// What answers the inputs. Without one, only crashes and broken limits are looked for.
    pub reference: Option<Program>,
    pub is_original: bool,
    can_check_alone: bool,
    /// Inputs come from the generator if there is one, and else from the spec.
    pub generator: Option<Generator>,
    pub validity: Validity,
    /// Solutions that are filed as accepted. One that fails a guessed input casts doubt on the input.
    pub accepted: Vec<Program>,
    /// For each port that has a baseline, by name: that, and whether neither program has changed since.
    pub(super) known: HashMap<String, (KnownDifferences, bool)>,
    pub(super) listing: ValidTests,
    /// The reference timed out on an input as easy as a sample, so its other time-outs may not be for size either.
    pub(super) reference_has_hung: AtomicBool,
    /// The topics that have had their warning.
    warned: Mutex<HashSet<&'static str>>,
}

/// The programs that have a role in a search, before they are built.
struct RoleSources {
    reference: Option<Source>,
    generator: Option<Source>,
    validators: Vec<Source>,
}

impl RoleSources {
    fn of(problem: &Problem, roles: &Roles) -> Result<Self> {
        let named = |path: &Option<PathBuf>| path.as_deref().map(|path| problem.source(path)).transpose();
        let wants_spec = roles.spec.is_some() || !roles.maxima.is_empty() && problem.inputs.spec.is_some();
        let usual_generator =
            problem.inputs.generator.clone().filter(|_| !wants_spec && !roles.without_generator);
        Ok(Self {
            reference: named(&roles.against)?
                .or(problem.reference.clone())
                .filter(|_| !roles.without_reference),
            generator: named(&roles.generator)?.or(usual_generator),
            validators: named(&roles.validator)?
                .map_or(problem.inputs.validators.clone(), |validator| vec![validator]),
        })
    }
}

impl<'a> Search<'a> {
    /// Reads the spec, and builds the programs that have a role together with `solutions`, whose builds it returns.
    pub fn prepare(
        judge: &'a Judge,
        workers: &mut [Worker],
        roles: &Roles,
        solutions: &[&Source],
    ) -> Result<(Self, Vec<Build>)> {
        let spec = load_spec(&judge.problem, roles.spec.as_ref())?;
        let sources_of = RoleSources::of(&judge.problem, roles)?;
        let with_roles =
            sources_of.reference.iter().chain(&sources_of.generator).chain(&sources_of.validators);
        let sources: Vec<&Source> = solutions.iter().copied().chain(with_roles).collect();
        let steps = Steps::begin(&judge.events, Stage::Building, sources.len());
        let builds = pool::map(workers, sources, |worker, source| {
            let build = judge.build(worker, source);
            steps.advance();
            build
        });
        let mut builds = builds.into_iter().collect::<Result<Vec<Build>>>()?;
        let mut role_builds = builds.split_off(solutions.len()).into_iter();
        let mut built = |role: &str, source: &Source| {
            let build = role_builds
                .next()
                .ok_or_else(|| Diagnostic::new(format!("{} was not built", source.name)))?;
            build.map_err(|unbuilt| unbuilt.into_error(role, source))
        };
        let reference = sources_of
            .reference
            .as_ref()
            .map(|source| built(title(roles.is_original), source))
            .transpose()?;
        reference.iter().for_each(|program| judge.take_answers_from(program));
        let generator =
            sources_of.generator.as_ref().map(|source| built("the generator", source)).transpose()?;
        let validators = sources_of
            .validators
            .iter()
            .map(|source| built("the validator", source))
            .collect::<Result<_>>()?;
        if let Some(program) = reference.as_ref().filter(|_| !roles.is_original) {
            suite::check_reference(judge, workers, program, Some(CHECK_TIME))?;
        }
        let source = match &generator {
            Some(_) => Some(SpecSource::Generator),
            None => spec.as_ref().map(|_| SpecSource::Spec),
        };
        let only_validates = solutions.is_empty() && roles.without_reference;
        let search = Self {
            judge,
            can_check_alone: reference.is_none() && !only_validates && judge.can_check_alone(&mut workers[0]),
            reference,
            is_original: roles.is_original,
            generator: generator.map(Generator::new),
            validity: Validity {
                spec,
                provenance: Provenance { source, ..Provenance::default() },
                validators,
                shared: SharedTraits::default(),
                largest_sample: 0,
            },
            accepted: Vec::new(),
            known: HashMap::new(),
            listing: ValidTests::default(),
            reference_has_hung: false.into(),
            warned: Mutex::default(),
        };
        search.validity.check_spec(&judge.problem).into_iter().for_each(|it| judge.events.warn(it));
        Ok((search, builds))
    }

    /// Whether outputs are judged by a checker program with no answers.
    pub fn checks_alone(&self) -> bool {
        self.reference.is_none() && self.can_check_alone
    }

    /// Whether an output is judged even where no answer is to be had.
    pub(super) fn decides_without_answer(&self) -> bool {
        self.checks_alone() || !self.judge.problem.checking.needs_answer()
    }

    /// What is known of a program after `counts`, with the verdict of its `failure` if it had one.
    pub fn evidence(&self, counts: TestCounts, failure: Option<Verdict>) -> Evidence {
        let oracle = match &self.reference {
            Some(_) if self.is_original => Oracle::Original,
            None if self.checks_alone() => Oracle::Checker,
            None if self.judge.problem.checking.needs_answer() => Oracle::None,
            _ => Oracle::Reference,
        };
        Evidence { oracle, source: self.validity.provenance.source, failure, counts }
    }

    /// The input with this `text` as a case, with the arguments and files of `stored` if it comes from there.
    pub fn case_of(&self, text: Vec<u8>, stored: Option<&LoadedCase<'a>>) -> LoadedCase<'a> {
        let mut case = match stored {
            Some(stored) => stored.with_text(text),
            None => LoadedCase::of_text(&self.judge.problem, text),
        };
        case.checks_alone = self.checks_alone();
        case
    }

    /// Whether the valid tests are so few that a search may well try them all.
    pub fn can_list(&self) -> bool {
        let spec = self
            .validity
            .spec
            .as_ref()
            .filter(|_| self.generator.is_none() && !self.validity.provenance.is_guess());
        spec.is_some_and(|spec| {
            self.listing
                .up_to(spec, if spec.packs() { 200_000 } else { 2000 })
                .is_ok_and(|tests| tests.is_some())
        })
    }

    /// Every valid test, smallest first, if there are few enough for a search with `options` to try.
    pub(super) fn listed(&self, options: &SearchOptions) -> Result<Option<&[Test]>> {
        if options.exhaustive {
            return self.all_tests().map(Some);
        }
        let Some(spec) = self.validity.spec.as_ref().filter(|_| self.generator.is_none()) else {
            return Ok(None);
        };
        let most = match options.count {
            Some(count) => count.saturating_mul(4).min(MOST_TESTS as u64) as usize,
            None if options.packs(spec) => 1_000_000,
            None => 100_000,
        };
        self.listing.up_to(spec, most)
    }

    /// Every valid test, smallest first, for `--exhaustive`.
    pub(super) fn all_tests(&self) -> Result<&[Test]> {
        let spec = self.validity.spec.as_ref().filter(|_| self.generator.is_none()).ok_or_else(|| {
            Diagnostic::new("--exhaustive needs a spec, whose inputs can be listed")
                .help("describe the input in input.spec, or name a spec with --spec")
        })?;
        self.listing.up_to(spec, MOST_TESTS)?.ok_or_else(|| {
            Diagnostic::new(format!("{} has too many tests to try them all", spec.name)).help(format!(
                "--exhaustive takes up to {}; narrow the ranges in a copy and name it with --spec, or drop the flag",
                units::number(MOST_TESTS)
            ))
        })
    }

    /// Whether a validator rejects `case`, which the spec made. If so, it warns.
    pub(super) fn is_skipped(
        &self,
        worker: &mut Worker,
        case: &LoadedCase,
        options: &SearchOptions,
    ) -> Result<bool> {
        let objection = self.validity.objection(self.judge, worker, case, RunMode::Confirmed)?;
        let warn = |why: &String| {
            self.warn(options, "invalid", || {
                Diagnostic::new(format!("the spec allows an input that is skipped, since {why}"))
                    .help("a narrower spec wastes less of the search")
            });
        };
        Ok(objection.inspect(warn).is_some())
    }

    /// Complains of the generator, if there is one and a search has found it to repeat itself.
    pub(super) fn check_generator(&self, repeats: &Repeats, options: &SearchOptions) -> Result<()> {
        let warning = self.generator.as_ref().map(|generator| repeats.check(generator)).transpose()?;
        warning.flatten().into_iter().for_each(|warning| self.warn(options, "repeats", || warning));
        Ok(())
    }

    /// Whether there is a spec or a generator.
    pub fn has_inputs(&self) -> bool {
        self.generator.is_some() || self.validity.spec.is_some()
    }

    /// "the reference brute.py".
    pub(super) fn reference_title(&self) -> String {
        format!("{} {}", title(self.is_original), self.reference.as_ref().map_or("", Program::name))
    }

    /// Gives one warning for each topic.
    pub(super) fn warn(
        &self,
        options: &SearchOptions,
        topic: &'static str,
        warning: impl FnOnce() -> Diagnostic,
    ) {
        if !options.quiet {
            self.warn_once(topic, warning);
        }
    }

    pub(super) fn warn_once(&self, topic: &'static str, warning: impl FnOnce() -> Diagnostic) {
        if self.warned.lock().insert(topic) {
            self.judge.events.warn(warning());
        }
    }

    pub(super) fn progress(&self, options: &SearchOptions, stage: Stage, done: u64, total: Option<u64>) {
        if !options.quiet {
            self.judge.events.send(Event::Progress { stage, done, total });
        }
    }
}

fn title(is_original: bool) -> &'static str {
    if is_original { "the original" } else { "the reference" }
}

/// The spec that is `named`, or else the problem's, if it has one.
pub fn load_spec(problem: &Problem, named: Option<&PathBuf>) -> Result<Option<Spec>> {
    let path = named.map(|path| problem.root.join(path)).or(problem.inputs.spec.clone());
    path.map(|path| Spec::load(&problem.name_of(&path), &path)).transpose()
}

/// The error for a command that has no inputs to try.
pub fn no_inputs(problem: &Problem) -> Diagnostic {
    let by_spec =
        "describe the input in input.spec, as in the two lines `n: 1..2e5` and `list(n, 1..1e9)`; or ";
    Diagnostic::new("there is no spec and no generator to make inputs").help(problem.advise_new(
        by_spec,
        "generator",
        ", or name one with --generator",
    ))
}
