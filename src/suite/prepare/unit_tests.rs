//! Lists a problem's unit tests, by running them on its reference.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Stage;
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::problem::ListedTests;
use crate::sources::UnitTests;
use crate::toolchain::stamp;
use crate::units::list;
use crate::verdict::Verdict;
use crate::writing;

/// As the cache keeps it.
#[derive(Serialize, Deserialize)]
struct StoredListing {
    names: Vec<String>,
    skipped: Vec<String>,
    release: String,
    /// A file of the framework, and its stamp.
    installed: (String, Option<String>),
}

/// The tests that the `reference` passes. It is an error if it fails one, or if a file has none.
pub fn list_tests(judge: &Judge, reference: &Source, tests: &UnitTests) -> Result<ListedTests> {
    let worker = &mut judge.worker();
    let place = judge.toolchain.cache().root().join("tests").join(key(judge, worker, reference, tests)?);
    let stored = std::fs::read(&place).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let listing = match stored
        .filter(|it: &StoredListing| stamp(Path::new(&it.installed.0)) == it.installed.1)
    {
        Some(listing) => listing,
        None => {
            let listing = run(judge, worker, reference, tests)?;
            judge.toolchain.cache().folder("tests")?;
            let bytes = serde_json::to_vec(&listing).map_err(std::io::Error::from).to("list the tests")?;
            writing::write_atomically(&place, &bytes)?;
            listing
        }
    };
    Cache::touch(&place);
    if !listing.skipped.is_empty() {
        let names = list(&listing.skipped);
        judge
            .events
            .note(format!("skipped or expected to fail with the reference, and so no cases: {names}"));
    }
    Ok(ListedTests::new(reference, tests, listing.names, listing.release))
}

fn key(judge: &Judge, worker: &mut Worker, reference: &Source, tests: &UnitTests) -> Result<String> {
    let problem = &judge.problem;
    let language = problem.languages.named(reference.language());
    let tools = language.map(|it| judge.tools(worker, it, &reference.form)).transpose()?;
    let installed = tools.into_iter().flatten().flatten().chain(tests.libraries.iter().cloned());
    let program = problem.assemble(reference)?.unwrap_or_default();
    let data = problem.data_of([reference]);
    Ok(Fingerprint::of("unit tests")
        .with("program", Vec::from_iter(program.iter().map(|(name, bytes)| (name, blake3::hash(bytes)))))
        .with("data", Vec::from_iter(data.values().map(|path| stamp(path))))
        .with("added", &problem.package.added)
        .with("commands", language.map(|it| ((&it.compile, &it.run), &it.flags)))
        .with("installed", Vec::from_iter(installed.map(|path| (stamp(&path), path))))
        .finish())
}

fn run(judge: &Judge, worker: &mut Worker, reference: &Source, tests: &UnitTests) -> Result<StoredListing> {
    judge.events.begin(Stage::CheckingReference);
    let program = judge
        .build(worker, reference)?
        .map_err(|it| it.into_error("with its tests, the reference", reference))?;
    let found = judge.find_tests(worker, &program, tests)?;
    if let Some((test, failed)) = found.judged.iter().find(|(_, it)| it.verdict != Verdict::Ac) {
        let (name, test) = (&reference.name, if test.is_empty() { "the tests" } else { test });
        let supplied = &judge.problem.package.added.supplied;
        let is_unnamed = tests.file_of(test).is_some_and(|it| it.stem == test)
            && supplied.stem.is_none()
            && !supplied.has_starter();
        let help = match failed.hints.first() {
            _ if is_unnamed => {
                "call the reference's file as the tests do, or name that file as `starter` under [submission]"
                    .into()
            }
            Some(line) => format!("mend the reference or the test; {line}"),
            None => "mend the reference or the test".to_owned(),
        };
        return Err(
            Diagnostic::new(format!("the reference {name} fails {test}: {}", failed.message)).help(help)
        );
    }
    let mut seen = HashSet::new();
    let names: Vec<String> =
        found.judged.into_iter().map(|(name, _)| name).filter(|it| seen.insert(it.clone())).collect();
    if let Some(file) = tests.files.iter().find(|it| !names.iter().any(|name| it.holds(name))) {
        let (framework, name) = (tests.framework.name, judge.problem.name_of(&file.path));
        return Err(Diagnostic::new(format!("{framework} runs no test in {name}"))
            .help("see that its tests are named and marked as that framework wants, and not skipped; a file that only serves them goes under `supply`"));
    }
    let (release, file) = found.framework;
    let installed = tests.libraries.iter().filter(|path| path.is_absolute());
    let hashes = Vec::from_iter(installed.map(|path| Content::open(path).ok()?.hash().ok()));
    let release = Fingerprint::of("framework").with("release", release).with("libraries", hashes).finish();
    Ok(StoredListing {
        names,
        skipped: found.skipped,
        release,
        installed: (file.clone(), stamp(Path::new(&file))),
    })
}
