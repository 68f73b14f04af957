//! `doctor`: each toolchain proves itself on a tiny program, and the sandbox says what it can enforce.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::workspace::Workspace;
use crate::cache::{COUNTEREXAMPLES, Cache, INPUTS, SELF_TESTS};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::event::{Stage, Steps};
use crate::exec::{self, BackEnd, Caps, Command, Grant, Sandbox, containment};
use crate::judge::{Judge, LoadedCase, RunMode, Worker};
use crate::language::{Form, Framework, Language, Source};
use crate::pool;
use crate::problem::Limits;
use crate::sys::{Slashed, console};
use crate::toolchain::{self, Options};
use crate::units::{self, Bytes};
use crate::verdict::Verdict;

const CONFIRMED: &str = "CPU time, memory, children and crashes are measured right";
const CONTAINED: &str = "solutions write only to their own folders, and have no network";
const UNWATCHED: &str =
    "seccomp has no listener to give, so `tmpfile` fails, and what may be the sandbox's doing is JE";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Health {
    Working,
    /// Not there, which matters only to those who need it.
    Absent,
    Broken,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: String,
    #[serde(rename = "ok", serialize_with = "is_working")]
    pub health: Health,
    pub message: String,
}

fn is_working<S: Serializer>(health: &Health, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(*health == Health::Working)
}

pub fn examine(judge: &Judge, workspace: &Workspace) -> Result<Vec<Check>> {
    let folder = tempfile::Builder::new().prefix("blockhouse-").tempdir().to("make a temporary folder")?;
    let sandbox = judge.sandbox([]);
    let languages = judge.problem.languages.all();
    let steps = Steps::begin(&judge.events, Stage::TryingToolchains, languages.len());
    let mut checks = pool::map(&mut judge.workers(workspace.jobs), languages, |worker, language| {
        let proved = prove(judge, worker, language, folder.path(), sandbox.as_ref().ok());
        let (health, message) = proved.unwrap_or_else(|error| (Health::Broken, error.to_string()));
        steps.advance();
        Check { name: language.name.clone(), health, message }
    });
    let worker = &mut judge.worker();
    for language in languages.iter().filter(|it| it.traits.variant_of.is_none()) {
        for framework in language.traits.frameworks {
            let (health, message) = match is_installed(judge, worker, language, framework)? {
                true => (Health::Working, "found, for unit tests".into()),
                false => (Health::Absent, format!("only unit tests need it; {}", framework.install)),
            };
            checks.push(Check { name: framework.name.into(), health, message });
        }
    }
    judge.interrupt.check()?;
    let tried = sandbox.and_then(|grant| grant.sandbox.try_rules(&judge.problem.root).map(|()| grant));
    let (health, message) = match tried.and_then(|grant| Ok((grant.sandbox.is_watched(), Sandbox::probe()?)))
    {
        Ok((true, enforced)) => (Health::Working, enforced),
        Ok((false, enforced)) => (Health::Working, format!("{enforced}\n- {UNWATCHED}")),
        Err(error) => (Health::Absent, error.to_string()),
    };
    checks.push(Check { name: "sandbox".into(), health, message });
    let (health, message) = match containment::check() {
        Ok(()) => (Health::Working, [&[CONTAINED], &containment::gaps()[..]].concat().join("\n- ")),
        Err(error) => {
            (Health::Absent, format!("solutions run with all of your rights, since {}", error.message))
        }
    };
    checks.push(Check { name: "containment".into(), health, message });
    let (health, message) = match exec::self_test(&judge.interrupt)?.gaps() {
        gaps if gaps.is_empty() => (Health::Working, CONFIRMED.into()),
        gaps => (Health::Broken, format!("this system failed it:\n- {}", gaps.join("\n- "))),
    };
    checks.push(Check { name: "self-test".into(), health, message });
    let back_end = BackEnd::chosen()?;
    let gaps = [back_end.gaps(), toolchain::GAPS].concat();
    if !gaps.is_empty() {
        let message = format!("not enforced by the {} back end:\n- {}", back_end.name(), gaps.join("\n- "));
        checks.push(Check { name: "limits".into(), health: Health::Absent, message });
    }
    let cache = judge.toolchain.cache();
    let (health, message) = match cache.lasts() {
        true => (Health::Working, cache_use(cache)),
        false => (Health::Absent, "builds are not kept; set BLOCKHOUSE_CACHE to a folder with room".into()),
    };
    checks.push(Check { name: "cache".into(), health, message });
    if let Some(path) = &workspace.user_config {
        let state = if path.exists() { "" } else { "none yet; your own flags and template go in " };
        let message = format!("{state}{}", path.slashed());
        checks.push(Check { name: "config".into(), health: Health::Working, message });
    }
    Ok(checks)
}

fn is_installed(
    judge: &Judge,
    worker: &mut Worker,
    language: &Language,
    framework: &Framework,
) -> Result<bool> {
    let form = Form::Code { language: language.name.clone(), entry: PathBuf::new(), others: Vec::new() };
    let Some(tool) = judge.tools(worker, language, &form)?.ok().and_then(|mut tools| tools.pop()) else {
        return Ok(false);
    };
    if framework.probe.is_empty() {
        return Ok((framework.libraries)(&[]).is_some());
    }
    let words = [tool.into()].into_iter().chain(framework.probe.iter().map(Into::into)).collect();
    let command = Command { words, environment: toolchain::running_environment(), ..Command::default() };
    let run = judge.launch(worker, &command, &Content::default(), &Caps::generous(Duration::from_secs(30)));
    Ok(run.is_ok_and(|run| run.succeeded()))
}

/// Its size, what holds that, and how to clear it.
fn cache_use(cache: &Cache) -> String {
    let mut sizes: BTreeMap<&str, u64> = BTreeMap::new();
    for entry in cache.entries().into_iter().filter(|entry| entry.kind != SELF_TESTS) {
        let what = match entry.kind.as_str() {
            "builds" if toolchain::is_header(&entry.path) => "precompiled headers",
            "builds" | "manifests" | "assemblies" | "copies" | "missed" | "shims" | "tests" => "builds",
            "tools" => "compilers' own caches",
            COUNTEREXAMPLES | INPUTS => "failing inputs",
            _ => "packages and projects",
        };
        *sizes.entry(what).or_default() += entry.size.0;
    }
    let total = Bytes(sizes.values().sum());
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    let parts: Vec<String> = sizes.iter().map(|(what, size)| format!("{what} {}", Bytes(*size))).collect();
    let parts = if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) };
    let (remove, root) = (console::REMOVE_FOLDER, console::quote(&cache.root().slashed()));
    format!(
        "{total} of at most {}{parts}\n`{remove} {root}` clears it; BLOCKHOUSE_CACHE_SIZE sets the cap",
        cache.cap().exact()
    )
}

fn prove(
    judge: &Judge,
    worker: &mut Worker,
    language: &Language,
    folder: &Path,
    sandbox: Option<&Grant>,
) -> Result<(Health, String)> {
    let name = format!("{}/sum.{}", language.name, language.extensions.first().map_or("txt", String::as_str));
    let path = folder.join(&name);
    let form = Form::Code { language: language.name.clone(), entry: path.clone(), others: Vec::new() };
    let tools = match judge.tools(worker, language, &form)? {
        Ok(tools) => tools.iter().map(|tool| tool.slashed()).collect::<Vec<_>>().join(", "),
        Err(missing) => return Ok((Health::Absent, missing.message)),
    };
    if language.traits.sample.is_empty() {
        return Ok((Health::Working, format!("{tools} found, but not tried")));
    }
    let written = std::fs::create_dir_all(folder.join(&language.name))
        .and_then(|()| std::fs::write(&path, language.traits.sample));
    written.to_path("write", &path)?;
    let source = Source { name, path, form, include: Vec::new() };
    let mut attempt = |grant: Option<&Grant>| {
        let options = Options { throwaway: true, grant: grant.cloned(), ..Options::default() };
        let program = match judge.build_with(worker, &source, &options)? {
            Ok(program) => program,
            Err(unbuilt) => return Ok(Err(unbuilt.message)),
        };
        let limits = Limits { time: Duration::from_secs(10), ..Limits::default() };
        let run = judge.run(
            worker,
            &program,
            &LoadedCase::of_stdin(&judge.problem, "2 3\n".into()).with_limits(&limits),
            RunMode::Plain,
        )?;
        let printed = run.run.stdout.head(100).to("read the output")?;
        Result::<_>::Ok(match run.verdict {
            Verdict::Ac if printed.trim_ascii() == b"5" => Ok(run.run),
            Verdict::Ac => Err(format!("2 + 3 gave `{}`", String::from_utf8_lossy(printed.trim_ascii()))),
            _ => Err(run.message),
        })
    };
    // What works in the sandbox works outside it, so the second build is seldom needed.
    Ok(match attempt(sandbox)? {
        Ok(run) => {
            (Health::Working, format!("{tools}; starts in {} and {}", units::duration(run.cpu), run.memory))
        }
        Err(why) if sandbox.is_some() && attempt(None)?.is_ok() => {
            (Health::Broken, format!("works, but not in the sandbox: {why}"))
        }
        Err(why) => (Health::Broken, why),
    })
}
