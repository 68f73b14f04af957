//! `cases validate` and `cases generate`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::workspace::Workspace;
use crate::diagnostic::{Advice, Context, Diagnostic, Result};
use crate::event::{Stage, Steps};
use crate::judge::{Judge, LoadedCase, RunMode, Worker};
use crate::problem::{Case, NewCase, Overrides, Problem};
use crate::rng::Rng;
use crate::search::{self, Generator, Repeats, Roles, Search, text_of};
use crate::spec::{Scale, Spec};
use crate::units::{self, Bytes};
use crate::{pool, suite};

/// How many draws in a row may repeat an earlier case before there are taken to be no more.
const MOST_REPEATS: u64 = 200;

/// Why a case is invalid, if it is; an `Err` if there is no telling.
pub type Validation = Result<Option<Diagnostic>>;

/// The problem with its cases made. No solution is run, so no time limit is derived.
pub fn to_validate(workspace: &Workspace, overrides: &Overrides) -> Result<Problem> {
    Ok(workspace.prepare(workspace.problem_as_found(overrides)?.without_timing(), &|_| true)?.0)
}

/// Checks the input of every case against the spec and the validators.
pub fn validate<'a>(judge: &'a Judge, roles: &Roles, jobs: usize) -> Result<Vec<(&'a Case, Validation)>> {
    judge.problem.require_cases()?;
    let workers = &mut judge.workers(jobs);
    let roles = Roles { without_generator: true, without_reference: true, ..roles.clone() };
    let validity = Search::prepare(judge, workers, &roles, &[])?.0.validity;
    if !validity.is_known() {
        return Err(Diagnostic::new("there is no spec and no validator to check the cases with").help(
            Advice::with_command(
                "describe the input in input.spec; `",
                ["cases", "infer"],
                "` prints a start",
            ),
        ));
    }
    let steps = Steps::begin(&judge.events, Stage::Validating, judge.problem.cases.len());
    let check = |worker: &mut Worker, case: &Case| {
        judge.interrupt.check()?;
        let (name, loaded) = (&case.input.name, LoadedCase::read_input(&judge.problem, case)?);
        if let Some(spec) = &validity.spec
            && let Err(fault) = spec.validate(name, &text_of(name, &loaded.input)?)
        {
            let is_the_specs = fault.place.as_ref().is_some_and(|place| !place.file.starts_with(name));
            return if is_the_specs { Err(fault) } else { Ok(Some(fault)) };
        }
        let objection = validity.objection(judge, worker, &loaded, RunMode::Confirmed)?;
        Ok(objection.map(|why| Diagnostic::new(format!("{name}: {why}"))))
    };
    Ok(pool::map(workers, &judge.problem.cases, |worker, case| {
        let validation = check(worker, case);
        steps.advance();
        (case, validation)
    }))
}

pub struct GenerateOptions<'a> {
    pub roles: Roles,
    pub seed: u64,
    pub count: u64,
    /// `None` for the problem's own.
    pub folder: Option<&'a Path>,
    pub jobs: usize,
}

/// Where the cases of this `seed` go, if the user has named no place.
pub fn folder_in_cache(judge: &Judge, seed: u64) -> Result<PathBuf> {
    judge.events.note("without --save or --out, the cases go to the cache".into());
    Ok(judge.toolchain.cache().folder("generated")?.join(seed.to_string()))
}

/// A case that was written.
pub struct Written {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
    pub size: Bytes,
}

struct CaseMaker<'a> {
    search: Search<'a>,
    options: &'a GenerateOptions<'a>,
    /// Counts stay below this, once the reference has proved unable to answer them.
    ceiling: AtomicUsize,
}

/// Writes distinct cases, from tiny ones up to the limits, with the reference's answers.
pub fn generate<'a>(judge: &'a Judge, options: &'a GenerateOptions<'a>) -> Result<Vec<Written>> {
    let workers = &mut judge.workers(options.jobs);
    let (search, _) = Search::prepare(judge, workers, &options.roles, &[])?;
    if !search.has_inputs() {
        return Err(search::no_inputs(&judge.problem));
    }
    let warn = |warning| judge.events.warn(warning);
    if search.reference.is_none() && judge.problem.checking.needs_answer() {
        warn(
            Diagnostic::new("there is no reference, so the cases get no answers")
                .help(judge.problem.advise_new("name one with --against, or ", "brute", "")),
        );
    }
    let maker = CaseMaker { search, options, ceiling: usize::MAX.into() };
    let steps = Steps::begin(&judge.events, Stage::Generating, options.count as usize);
    let (mut written, mut seen, mut repeats) = (Vec::new(), HashSet::new(), Repeats::default());
    let mut drawn = 0;
    while (written.len() as u64) < options.count
        && repeats.in_a_row < MOST_REPEATS
        && !judge.interrupt.is_set()
    {
        // The size of a round does not depend on --jobs, and so neither do the cases.
        let places = (written.len() as u64..options.count).take(16).zip(drawn..);
        for made in pool::map(workers, places, |worker, (place, draw)| maker.make(worker, place, draw)) {
            let case = match made {
                Err(_) if judge.interrupt.is_set() => break,
                made => made?,
            };
            let is_new = seen.insert(case.input.hash().to("read the input")?);
            drawn += 1;
            repeats.note(is_new);
            maker.search.generator.as_ref().map(|generator| repeats.check(generator)).transpose()?;
            if is_new {
                written.push(maker.write(written.len() + 1, &case)?);
                steps.advance();
            }
        }
    }
    if repeats.in_a_row >= MOST_REPEATS {
        warn(Diagnostic::new(format!(
            "only {} could be made",
            units::count(written.len(), "different input")
        )));
    }
    if let Some(reference) =
        maker.search.reference.as_ref().filter(|_| maker.ceiling.load(Ordering::Relaxed) < usize::MAX)
    {
        let name = reference.name();
        warn(Diagnostic::new(format!(
            "the reference {name} cannot answer the largest inputs, so the cases stop short of the limits"
        )));
    }
    Ok(written)
}

impl<'a> CaseMaker<'a> {
    /// A valid input for case number `place`, and its answer.
    fn make(&self, worker: &mut Worker, place: u64, draw: u64) -> Result<LoadedCase<'a>> {
        let Search { judge, validity, generator, .. } = &self.search;
        let answered = |worker: &mut Worker, case: LoadedCase<'a>| match &self.search.reference {
            Some(reference) => suite::answered(judge, worker, reference, &case),
            None => Ok(case),
        };
        if let Some(generator) = generator {
            let input =
                generator.make(judge, worker, validity, Generator::argument(self.options.seed, draw))?;
            return answered(worker, LoadedCase::of_text(&judge.problem, input));
        }
        let spec = validity.spec.as_ref().ok_or_else(|| search::no_inputs(&self.search.judge.problem))?;
        let rng = &mut Rng::new(self.options.seed, draw);
        let mut scale = Scale::in_suite(place, self.options.count, rng);
        let mut objection = String::new();
        for _ in 0..MOST_REPEATS {
            scale.count = scale.count.min(self.ceiling.load(Ordering::Relaxed));
            let case = LoadedCase::of_text(&judge.problem, draw_case(spec, rng, scale, place)?);
            if let Some(why) = validity.objection(judge, worker, &case, RunMode::Confirmed)? {
                (objection, scale) = (why, Scale::up_to((scale.count / 2).max(6), rng));
                continue;
            }
            let size = case.input.len() as usize;
            match answered(worker, case) {
                Err(_) if scale.count > 8 && !judge.interrupt.is_set() => {
                    self.ceiling.fetch_min(scale.count.min(size).isqrt().max(8), Ordering::Relaxed);
                }
                result => return result,
            }
        }
        Err(Diagnostic::new(format!("hardly any input of {} is valid: {objection}", spec.name))
            .help("narrow the spec, or write a generator program"))
    }

    fn write(&self, number: usize, case: &LoadedCase) -> Result<Written> {
        let (problem, digits) = (&self.search.judge.problem, self.options.count.to_string().len());
        let prefix = format!("generated-{number:0digits$}");
        let NewCase { input: path, answer, .. } =
            search::save_case(problem, self.options.folder, &prefix, &case.into())?;
        let answer = case.answer.is_some().then_some(answer);
        let shown = |path: PathBuf| problem.name_of(&path);
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Written { name, input: shown(path), answer: answer.map(shown), size: Bytes(case.input.len()) })
    }
}

/// Where the spec has `cases`, later files hold more tests, as long as those are small.
fn draw_case(spec: &Spec, rng: &mut Rng, scale: Scale, place: u64) -> Result<Vec<u8>> {
    let most = (1 + 2 * place as usize).min(50);
    let tests = spec.generate_pack(rng, scale, most, 64 << 10)?;
    Ok(spec.pack(tests.iter().map(|test| &*test.text)))
}
