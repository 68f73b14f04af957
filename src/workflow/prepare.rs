//! Completes a package before any command judges it: makes the case files that it leaves out, and derives
//! the time limit that it does not state. Both are kept in the cache.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Steps;
use crate::cache::Cache;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::{Event, Events};
use crate::exec::Caps;
use crate::judge::{Judge, Trial, Worker};
use crate::language::Source;
use crate::pool;
use crate::problem::{Archive, Case, CaseFile, Gauge, Limits, Problem, Recipe, Timing};
use crate::sys::files;
use crate::sys::interrupt::Interrupt;
use crate::toolchain::{Program, stamp};
use crate::units::{self, Bytes};
use crate::verdict::Verdict;

/// CPU time for one run of a generator, and for one run of a solution that is being timed.
const GENERATOR_TIME: Duration = Duration::from_secs(60);
const GAUGE_TIME: Duration = Duration::from_secs(20);

pub struct Preparation<'a> {
    /// It must stay open for as long as the problem is in use.
    pub cache: &'a Cache,
    pub interrupt: &'a Interrupt,
    pub events: Events<'a>,
    pub jobs: usize,
    /// Whether a case will be judged. The others are left as they are.
    pub wanted: &'a (dyn Fn(&Case) -> bool + Sync),
}

pub fn is_needed(problem: &Problem) -> bool {
    let mut files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    problem.timing.is_some() && problem.limits.time_assumed || files.any(|file| file.recipe().is_some())
}

/// The folder in the cache that holds the problem in the zip at `path`.
pub fn unpack(cache: &Cache, path: &Path) -> Result<PathBuf> {
    let folder = cache.folder("packages")?;
    let place = folder.join(digest(&stamps(path)));
    if !place.is_dir() {
        let draft = tempfile::tempdir_in(&folder).to_path("make a folder in", &folder)?;
        Archive::open(path, &path.display().to_string())?.unpack(draft.path()).to_path("unpack", path)?;
        // Another Blockhouse may have been quicker.
        fs::rename(draft.path(), &place)
            .or_else(|error| if place.is_dir() { Ok(()) } else { Err(error) })
            .to_path("write", &place)?;
    }
    Cache::touch(&place);
    Ok(place)
}

impl Preparation<'_> {
    pub fn make_cases(&self, problem: &mut Problem) -> Result<()> {
        let sides: [fn(&mut Case) -> Option<&mut CaseFile>; 2] =
            [|case| Some(&mut case.input), |case| case.answer.as_mut()];
        for side in sides {
            let unmade = problem.cases.iter_mut().enumerate().filter(|(_, case)| (self.wanted)(case));
            let unmade: Vec<_> =
                unmade.filter_map(|(index, case)| Some((index, side(case)?.recipe()?.clone()))).collect();
            if !unmade.is_empty() {
                for (path, (index, _)) in self.make(problem, &unmade)?.into_iter().zip(unmade) {
                    side(&mut problem.cases[index]).into_iter().for_each(|file| file.made_at(path.clone()));
                }
            }
        }
        Ok(())
    }

    /// Where each file lies, after making those that the cache does not have.
    fn make(&self, problem: &Problem, unmade: &[(usize, Recipe)]) -> Result<Vec<PathBuf>> {
        let folder = self.cache.folder("generated")?;
        let mut places = Vec::new();
        let mut missing = Vec::new();
        for (index, recipe) in unmade {
            let case = &problem.cases[*index];
            let source = maker(problem, case, recipe)?;
            let of_input =
                (*recipe == Recipe::Answer).then(|| case.input.path().map(|path| (path, stamps(path))));
            let interactor = problem.checking.interactor.as_ref().map(|it| stamps(&it.path));
            let headers = stamps(&problem.root.join("files"));
            let place = folder.join(digest(&(stamps(&source.path), headers, recipe, of_input, interactor)));
            if place.is_file() {
                Cache::touch(&place);
            } else {
                missing.push((case, recipe, source, place.clone()));
            }
            places.push(place);
        }
        if missing.is_empty() {
            return Ok(places);
        }
        let judge = Judge::new(problem, self.interrupt, self.events)?;
        let workers = &mut judge.workers(self.jobs);
        let mut sources: Vec<&Source> = missing.iter().map(|(_, _, source, _)| *source).collect();
        sources.sort_by_key(|source| &source.name);
        sources.dedup();
        let steps = Steps::begin(self.events, "generating", missing.len());
        let programs = pool::map(workers, sources, |worker, source| {
            let role = if problem.has_role(source) { "the generator" } else { "the main solution" };
            judge.build(worker, source)?.map_err(|unbuilt| unbuilt.into_error(role, source))
        });
        let programs: Vec<Program> = programs.into_iter().collect::<Result<_>>()?;
        let made = pool::map(workers, missing, |worker, (case, recipe, source, place)| {
            for program in programs.iter().filter(|program| program.name() == source.name) {
                keep(&place, &follow(&judge, worker, program, case, recipe)?)?;
            }
            steps.advance();
            Ok(())
        });
        made.into_iter().collect::<Result<()>>().map(|()| places)
    }

    pub fn derive_time_limit(&self, problem: &mut Problem) -> Result<()> {
        let Some(timing) =
            problem.timing.as_ref().filter(|_| problem.limits.time_assumed && !problem.cases.is_empty())
        else {
            return Ok(());
        };
        let Some((slowest, gauge, whole)) = self.slowest(problem, timing)? else {
            let warning = Diagnostic::new(
                "the package states no time limit, and has no accepted submission to derive one from",
            );
            (self.events)(Event::Warning(warning.help("state one with -t")));
            return Ok(());
        };
        let limit = timing.limit(slowest);
        let [limit_text, slowest] = [limit, slowest].map(units::duration);
        let scope = if whole { "" } else { " on the chosen cases" };
        (self.events)(Event::Note(format!(
            "the time limit is {limit_text}: at least {} times the {slowest} that {} takes{scope}",
            timing.above_accepted, gauge.source.name
        )));
        (problem.limits.time, problem.limits.time_assumed) = (limit, false);
        Ok(())
    }

    /// The slowest run of any gauge, whose it is, and whether every case was counted.
    fn slowest<'p>(
        &self,
        problem: &Problem,
        timing: &'p Timing,
    ) -> Result<Option<(Duration, &'p Gauge, bool)>> {
        let folder = self.cache.folder("timings")?;
        let mut times = Vec::new();
        let mut unknown = Vec::new();
        let mut whole = true;
        for gauge in &timing.gauges {
            let place = |cases: &[&Case]| {
                let inputs: Vec<_> = cases
                    .iter()
                    .map(|case| (&case.input.name, case.input.path().map(stamps), &case.setup.args))
                    .collect();
                let language = problem.languages.named(gauge.source.language());
                folder.join(digest(&(stamps(&gauge.source.path), language, inputs)))
            };
            let known = |cases: &[&Case]| {
                Some(Duration::from_micros(fs::read_to_string(place(cases)).ok()?.parse().ok()?))
            };
            let all: Vec<&Case> = problem
                .cases
                .iter()
                .filter(|case| gauge.cases.as_ref().is_none_or(|glob| glob.matches(&case.name)))
                .collect();
            let chosen: Vec<&Case> = all.iter().copied().filter(|case| (self.wanted)(case)).collect();
            let of_all = known(&all);
            whole &= of_all.is_some() || chosen.len() == all.len();
            match of_all.or_else(|| known(&chosen)) {
                Some(time) => times.push((time, gauge)),
                None => unknown.push((gauge, place(&chosen), chosen)),
            }
        }
        if !unknown.is_empty() {
            let judge = Judge::new(problem, self.interrupt, self.events)?;
            let workers = &mut judge.workers(self.jobs);
            let steps = Steps::begin(
                self.events,
                "deriving the time limit",
                unknown.iter().map(|(_, _, cases)| 1 + cases.len()).sum(),
            );
            let builds = pool::map(workers, &unknown, |worker, (gauge, ..)| {
                judge.build(worker, &gauge.source).inspect(|_| steps.advance())
            });
            for ((gauge, place, cases), build) in unknown.iter().zip(builds) {
                // One that does not build is reported where it is judged.
                let Ok(Ok(program)) = build else { continue };
                if let Some(time) = measure(&judge, workers, &program, cases, &steps) {
                    self.interrupt.check()?;
                    let _ = files::write_atomically(place, time.as_micros().to_string().as_bytes());
                    times.push((time, gauge));
                }
            }
        }
        self.interrupt.check()?;
        Ok(times.into_iter().max_by_key(|(time, _)| *time).map(|(time, gauge)| (time, gauge, whole)))
    }
}

/// The time of the program's slowest run. `None` if it could not be run, or is too slow to be timed.
fn measure(
    judge: &Judge,
    workers: &mut [Worker],
    program: &Program,
    cases: &[&Case],
    steps: &Steps,
) -> Option<Duration> {
    let limits = Limits { time: GAUGE_TIME, ..judge.problem.limits.clone() };
    let hopeless = AtomicBool::new(false);
    let times =
        pool::map(workers, cases.iter().take_while(|_| !hopeless.load(Ordering::Relaxed)), |worker, case| {
            // Only an interaction or a second pass depends on the checking.
            let checking = &judge.problem.checking;
            let answer =
                case.answer.as_ref().filter(|_| checking.interactor.is_some() || checking.passes > 1);
            let (input, answer) = (case.input.load().ok()?, answer.map(CaseFile::load).transpose().ok()?);
            let trial = Trial { input: &input, answer: answer.as_ref(), limits: &limits, hasty: false };
            let judgement = judge.judge_case(worker, program, case, trial).ok()?;
            steps.advance();
            hopeless.fetch_or(judgement.verdict == Verdict::Tle, Ordering::Relaxed);
            (judgement.verdict != Verdict::Je)
                .then(|| judgement.run.cpu.div_f64(program.language().time_factor))
        });
    times.into_iter().flatten().max().filter(|_| !hopeless.into_inner())
}

fn maker<'p>(problem: &'p Problem, case: &Case, recipe: &Recipe) -> Result<&'p Source> {
    match recipe {
        Recipe::Input { generator, .. } => Ok(&problem.case_generators[*generator]),
        Recipe::Answer => problem.answerer.as_ref().ok_or_else(|| {
            Diagnostic::new(format!(
                "{} has no answer, and there is no main solution that can be run to make one",
                case.input.name
            ))
            .help("download the full package, the one for Linux")
        }),
    }
}

/// Makes one file of `case` by its recipe.
fn follow(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    case: &Case,
    recipe: &Recipe,
) -> Result<Content> {
    let failed =
        |why: String| Diagnostic::new(format!("{} failed on {}: {why}", program.name(), case.input.name));
    let Recipe::Input { args, file, .. } = recipe else {
        let trial = Trial {
            input: &case.input.load()?,
            answer: None,
            limits: &judge.reference_limits(),
            hasty: false,
        };
        let judgement = judge.judge_case(worker, program, case, trial)?;
        return if judgement.verdict == Verdict::Ac {
            Ok(judgement.run.stdout)
        } else {
            Err(failed(judgement.message))
        };
    };
    let folder = tempfile::tempdir().to("make a folder for a generator")?;
    let caps = Caps::generous(GENERATOR_TIME);
    let mut command = program.command(Bytes::mib(2048), caps.stack);
    command.words.extend(args.iter().map(Into::into));
    command.folder = Some(folder.path().into());
    let run = judge.launch(worker, &command, &Content::default(), &caps)?;
    if let Some(why) = Judge::trouble(program, &run, GENERATOR_TIME) {
        return Err(failed(why));
    }
    let Some(file) = file else { return Ok(run.stdout) };
    Content::open(&folder.path().join(file)).map_err(|_| failed(format!("it wrote no file `{file}`")))
}

fn keep(place: &Path, content: &Content) -> Result<()> {
    let write = || {
        let mut draft = tempfile::NamedTempFile::new_in(place.parent().unwrap_or(place))?;
        io::copy(&mut content.reader(), &mut draft)?;
        draft.persist(place).map(drop).map_err(|error| error.error)
    };
    write().to_path("write", place)
}

/// What changes whenever a file, or one in a folder, is written.
fn stamps(path: &Path) -> Vec<Option<String>> {
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| stamp(entry.path())).collect()
}

fn digest(parts: &impl std::fmt::Debug) -> String {
    blake3::hash(format!("{parts:?}").as_bytes()).to_hex()[..32].to_owned()
}
