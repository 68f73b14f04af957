//! The search for a failing input, which `stress`, `compare`, `explain`, `cases audit` and `grade` share.
//!
//! Prepare a `Search` once. `hunt` then tries built programs on its inputs: `feed` makes batches of tests,
//! `batch` finds which of them fail, and `reduce` shrinks what was found.

mod batch;
mod feed;
mod generator;
mod hunt;
mod keep;
mod pace;
mod reduce;
mod trial;
mod validity;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use self::generator::{Generator, Repeats};
pub use self::hunt::{Coverage, Extent, Outcome, Usage};
pub use self::keep::{keep, save_case};
pub use self::reduce::Counterexample;
pub use self::trial::Failure;
pub use self::validity::{Validity, check_size, whole};
use super::Steps;
use super::reference::Reference;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Event;
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::pool;
use crate::problem::Problem;
use crate::spec::Spec;
use crate::toolchain::{Build, Program};

pub const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// How long the reference gets for a stored case. A brute force would never finish the large ones.
const PROOF_TIME: Duration = Duration::from_millis(1500);

/// The files that flags name, in place of the problem's own.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub against: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    /// `against` is the original of a port: its crashes count too, and it need not be right.
    pub is_original: bool,
    /// Leave the problem's generator aside, unless `generator` names one.
    pub without_generator: bool,
    /// Look only for crashes and broken limits.
    pub without_reference: bool,
}

/// How far one hunt goes.
#[derive(Debug, Clone)]
pub struct Plan {
    pub seed: u64,
    /// With neither a time nor a count, it goes on until it has tried everything.
    pub time: Option<Duration>,
    pub count: Option<u64>,
    /// Try every valid test, or else refuse.
    pub exhaustive: bool,
    /// Count the failures, and do not stop at the first.
    pub keep_going: bool,
    pub pack: bool,
    /// The stored cases' inputs come first.
    pub stored: bool,
    /// How long shrinking one counterexample may take, if it is to be shrunk.
    pub shrink: Option<Duration>,
    /// No progress, notes or warnings.
    pub quiet: bool,
}

impl Default for Plan {
    /// That of plain `stress`, with a new seed.
    fn default() -> Self {
        Self {
            seed: RandomState::new().hash_one(0) % 1_000_000_000,
            time: Some(DEFAULT_TIME),
            count: None,
            exhaustive: false,
            keep_going: false,
            pack: true,
            stored: false,
            shrink: Some(Duration::from_secs(15)),
            quiet: false,
        }
    }
}

pub struct Search<'a> {
    pub judge: &'a Judge<'a>,
    /// What answers the inputs. Without one, only crashes and broken limits are looked for.
    pub reference: Option<Program>,
    pub is_original: bool,
    /// Inputs come from the generator if there is one, and else from the spec.
    pub generator: Option<Generator>,
    pub validity: Validity,
    listing: feed::Listing,
    /// The topics that have had their warning.
    warned: Mutex<HashSet<&'static str>>,
}

/// The programs that have a role in a search, before they are built.
struct Cast {
    reference: Option<Source>,
    generator: Option<Source>,
    validators: Vec<Source>,
}

impl Cast {
    fn of(problem: &Problem, setup: &Setup) -> Result<Self> {
        let named = |path: &Option<PathBuf>| path.as_deref().map(|path| problem.source(path)).transpose();
        let usual_generator =
            problem.generator.clone().filter(|_| setup.spec.is_none() && !setup.without_generator);
        Ok(Self {
            reference: named(&setup.against)?
                .or(problem.reference.clone())
                .filter(|_| !setup.without_reference),
            generator: named(&setup.generator)?.or(usual_generator),
            validators: named(&setup.validator)?
                .map_or(problem.validators.clone(), |validator| vec![validator]),
        })
    }
}

impl<'a> Search<'a> {
    /// Reads the spec, and builds the programs that have a role together with `solutions`, whose builds it returns.
    pub fn prepare(
        judge: &'a Judge<'a>,
        workers: &mut [Worker],
        setup: &Setup,
        solutions: &[&Source],
    ) -> Result<(Self, Vec<Build>)> {
        let spec = load_spec(judge.problem, setup.spec.as_ref())?;
        let cast = Cast::of(judge.problem, setup)?;
        let roles = cast.reference.iter().chain(&cast.generator).chain(&cast.validators);
        let sources: Vec<&Source> = solutions.iter().copied().chain(roles).collect();
        let steps = Steps::begin(judge.events, "building", sources.len());
        let builds = pool::map(workers, sources, |worker, source| {
            let build = judge.build(worker, source);
            steps.advance();
            build
        });
        let mut builds = builds.into_iter().collect::<Result<Vec<Build>>>()?;
        let mut roles = builds.split_off(solutions.len()).into_iter();
        let mut built = |role: &str, source: &Source| {
            let build =
                roles.next().ok_or_else(|| Diagnostic::new(format!("{} was not built", source.name)))?;
            build.map_err(|unbuilt| unbuilt.into_error(role, source))
        };
        let reference =
            cast.reference.as_ref().map(|source| built(title(setup.is_original), source)).transpose()?;
        let generator = cast.generator.as_ref().map(|source| built("the generator", source)).transpose()?;
        let validators =
            cast.validators.iter().map(|source| built("the validator", source)).collect::<Result<_>>()?;
        if let Some(program) = reference.clone().filter(|_| !setup.is_original) {
            Reference { program }.prove(judge, workers, PROOF_TIME)?;
        }
        let search = Self {
            judge,
            reference,
            is_original: setup.is_original,
            generator: generator.map(Generator::new),
            validity: Validity { spec, guessed: false, validators },
            listing: feed::Listing::default(),
            warned: Mutex::default(),
        };
        search
            .validity
            .doubt_spec(&judge.problem.cases)
            .map(Event::Warning)
            .into_iter()
            .for_each(judge.events);
        Ok((search, builds))
    }

    /// With neither a spec nor a generator, takes its inputs from a spec that is guessed from the cases, and says so.
    pub fn guess_if_needed(&mut self) -> Result<()> {
        if self.has_inputs() || self.judge.problem.cases.is_empty() {
            return Ok(());
        }
        let guess = super::guess::spec(self.judge.problem)?;
        if !guess.fits {
            return Err(Diagnostic::new(
                "there is no spec and no generator, and no guess at a spec fits the cases",
            )
            .help(
                "`blockhouse cases infer --save` writes a start to edit, or name a program with --generator",
            ));
        }
        let heading =
            "there is no spec, so this one is a guess; `blockhouse cases infer --save` keeps it to edit";
        let lines = guess.text.lines().skip(1).map(|line| format!("    {line}"));
        [heading.to_owned()].into_iter().chain(lines).map(Event::Note).for_each(self.judge.events);
        (self.validity.spec, self.validity.guessed) = (Some(Spec::parse("the guess", &guess.text)?), true);
        Ok(())
    }

    /// Whether the valid tests are so few that a hunt may well try them all.
    pub fn can_list(&self) -> bool {
        let spec = self.validity.spec.as_ref().filter(|_| self.generator.is_none() && !self.validity.guessed);
        spec.is_some_and(|spec| {
            self.listing
                .up_to(spec, if spec.packs() { 200_000 } else { 2000 })
                .is_ok_and(|tests| tests.is_some())
        })
    }

    /// Whether there is a spec or a generator.
    pub fn has_inputs(&self) -> bool {
        self.generator.is_some() || self.validity.spec.is_some()
    }

    /// "the reference brute.py".
    fn reference_title(&self) -> String {
        format!("{} {}", title(self.is_original), self.reference.as_ref().map_or("", Program::name))
    }

    /// Gives one warning for each topic.
    fn warn(&self, plan: &Plan, topic: &'static str, warning: impl FnOnce() -> Diagnostic) {
        if !plan.quiet && self.warned.lock().unwrap_or_else(PoisonError::into_inner).insert(topic) {
            (self.judge.events)(Event::Warning(warning()));
        }
    }

    fn progress(&self, plan: &Plan, label: impl FnOnce() -> String, done: u64, total: Option<u64>) {
        if !plan.quiet {
            (self.judge.events)(Event::Progress { label: &label(), done, total });
        }
    }
}

fn title(is_original: bool) -> &'static str {
    if is_original { "the original" } else { "the reference" }
}

/// The spec that is `named`, or else the problem's, if it has one.
pub fn load_spec(problem: &Problem, named: Option<&PathBuf>) -> Result<Option<Spec>> {
    let path = named.map(|path| problem.root.join(path)).or(problem.spec.clone());
    path.map(|path| Spec::load(&problem.name_of(&path), &path)).transpose()
}

/// The error for a command that has no inputs to try.
pub fn no_inputs() -> Diagnostic {
    Diagnostic::new("there is no spec and no generator to make inputs").help(
        "describe the input in input.spec, as in the two lines `n: 1..2e5` and `list(n, 1..1e9)`, \
         or name a program with --generator",
    )
}
