//! Makes the inputs and answers that a package leaves out.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::preparation::{Preparation, stamps};
use crate::cache::Cache;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::{Stage, Steps};
use crate::exec::Caps;
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, LoadedCase, RunMode, Worker};
use crate::language::Source;
use crate::pool;
use crate::problem::{Case, CaseFile, CaseRecipe, Problem};
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// CPU time for one run of a generator.
const GENERATOR_TIME: Duration = Duration::from_secs(60);

impl Preparation<'_> {
    pub fn make_cases(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(params) = &problem.package.params {
            let folders = self.write_params(params)?;
            problem = problem.with_headers(folders);
        }
        // An answer is made from its input.
        let sides: [fn(&Case) -> Option<&CaseFile>; 2] =
            [|case| Some(&case.input), |case| case.answer.as_ref()];
        for side in sides {
            let wanted = problem.cases.iter().enumerate().filter(|(_, case)| (self.wanted)(case));
            let unmade: Vec<_> =
                wanted.filter_map(|(index, case)| Some((index, side(case)?.recipe()?.clone()))).collect();
            if !unmade.is_empty() {
                let places = self.make(&problem, &unmade)?;
                problem = problem.with_generated(unmade.into_iter().zip(places));
            }
        }
        Ok(problem)
    }

    /// The folders to search so that both `params.h` and `../params.h` find a file that holds `text`.
    fn write_params(&self, text: &str) -> Result<[PathBuf; 2]> {
        let folder =
            self.cache.folder("generated")?.join(Fingerprint::of("params").with("text", text).finish());
        let (inner, header) = (folder.join("inner"), folder.join("params.h"));
        std::fs::create_dir_all(&inner).to_path("make", &inner)?;
        if !std::fs::read(&header).is_ok_and(|written| written == text.as_bytes()) {
            keep(&header, &text.as_bytes().to_vec().into())?;
        }
        Cache::touch(&folder);
        Ok([folder, inner])
    }

    /// Where each file lies, after making those that the cache does not have.
    fn make(&self, problem: &Problem, unmade: &[(usize, CaseRecipe)]) -> Result<Vec<PathBuf>> {
        let folder = self.cache.folder("generated")?;
        let mut places = Vec::new();
        let mut missing = Vec::new();
        let mut included: HashMap<&Path, Vec<Fingerprint>> = HashMap::new();
        for (index, recipe) in unmade {
            let case = &problem.cases[*index];
            let source = maker(problem, case, recipe)?;
            let key = match recipe {
                CaseRecipe::Input { args, file, .. } => {
                    Fingerprint::of("input").with("arguments", args).with("file", file)
                }
                CaseRecipe::Answer => Fingerprint::of("answer")
                    .with("input", case.input.path().map(stamps))
                    .with("arguments", &case.options.args)
                    .with("interactor", problem.checking.interactor.as_ref().map(|it| stamps(&it.path))),
            };
            let included = included.entry(&source.path).or_insert_with(|| {
                problem.languages.files_of(source, &problem.root).iter().map(|file| stamps(file)).collect()
            });
            let key = key.with("program", &*included).with("headers", stamps(&problem.root.join("files")));
            let place = folder.join(key.finish());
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
        let judge = Judge::new(problem, self.interrupt, self.events)?.with_confinement(self.confinement)?;
        let workers = &mut judge.workers(self.jobs);
        let mut sources: Vec<&Source> = missing.iter().map(|(_, _, source, _)| *source).collect();
        sources.sort_by_key(|source| &source.name);
        sources.dedup();
        let steps = Steps::begin(self.events, Stage::Generating, missing.len());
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
}

fn maker<'p>(problem: &'p Problem, case: &Case, recipe: &CaseRecipe) -> Result<&'p Source> {
    match recipe {
        CaseRecipe::Input { generator, .. } => Ok(&problem.package.generators[*generator]),
        CaseRecipe::Answer => problem.package.main_solution.as_ref().ok_or_else(|| {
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
    recipe: &CaseRecipe,
) -> Result<Content> {
    let failed =
        |why: String| Diagnostic::new(format!("{} failed on {}: {why}", program.name(), case.input.name));
    let CaseRecipe::Input { args, file, .. } = recipe else {
        let loaded = LoadedCase::read_input(&judge.problem, case)?.with_limits(&judge.reference_limits());
        let judgement = judge.judge(worker, program, &loaded, RunMode::Plain)?;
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
        let mut draft = crate::sys::files::create_draft(place.parent().unwrap_or(place))?;
        io::copy(&mut content.reader(), &mut draft)?;
        crate::sys::files::replace(draft.into_temp_path(), place)
    };
    write().to_path("write", place)
}
