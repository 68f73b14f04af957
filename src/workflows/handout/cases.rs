//! The visible cases in a handout, each with all its parts and with the answer that the reference gives.

use super::contents::{HandoutFiles, bytes};
use super::secrets::Secrets;
use crate::case_input::check_path;
use crate::config::CaseConfig;
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::handout::{CASES, HandedCase};
use crate::judge::{Judge, LoadedCase};
use crate::pool;
use crate::problem::Case;
use crate::search::UnsavedCase;
use crate::suite::{self, Suite};

/// Adds those of the problem whose place in the handout starts with `home`.
pub fn add(
    all: &mut HandoutFiles,
    home: &str,
    judge: &Judge,
    secrets: &Secrets,
    jobs: usize,
) -> Result<Vec<HandedCase>> {
    let (problem, workers) = (&judge.problem, &mut judge.workers(jobs));
    let visible = Vec::from_iter(problem.cases.iter().filter(|case| !case.hidden));
    if problem.unit_tests().is_some() {
        // Their files are among those that are supplied.
        return Ok(visible.into_iter().map(|case| HandedCase::of(case, false, None)).collect());
    }
    let unanswered = visible.iter().find(|case| problem.lacks_answer(case));
    let reference = match (unanswered, &problem.reference) {
        (None, _) => None,
        (Some(_), Some(source)) => Some(Ok(suite::checked_reference(judge, workers, source)?)),
        (Some(case), None) => {
            return Err(Diagnostic::new(format!(
                "{} has no answer file, and there is no reference",
                case.input.name
            ))
            .help("add one or the other"));
        }
    };
    let suite = Suite::new(judge, visible, reference);
    let loaded = pool::map(workers, 0..suite.cases.len(), |worker, index| suite.load(worker, index));
    let mut handed = Vec::new();
    for (case, loaded) in suite.cases.iter().zip(loaded) {
        let loaded = loaded.map_err(|error| error.prefixed(&format!("case {}: ", case.name)))?;
        check_path(&case.name)?;
        for path in case.paths().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true)).flatten() {
            if let Some(why) = secrets.objection(path.path()) {
                let name = problem.name_of(path.path());
                return Err(Diagnostic::new(format!("the visible case {} has {name}, but {why}", case.name))
                    .help("hide that case too, or give it a file of its own"));
            }
        }
        for (end, content) in parts(case, &loaded) {
            all.give(format!("{home}{CASES}/{}.{end}", case.name), bytes(&content)?);
        }
        handed.push(HandedCase::of(case, loaded.answer.is_some(), judge.prompts_of_reference(&loaded)?));
    }
    Ok(handed)
}

/// Each file, by what follows the case's name and a dot.
fn parts(case: &Case, loaded: &LoadedCase) -> Vec<(String, Content)> {
    let answer = loaded.answer_as_saved.clone().or(loaded.answer.clone());
    let (unsaved, options) = (UnsavedCase { answer, ..loaded.into() }, &case.options);
    // What the reference wrote is compared as it is.
    let is_references = case.answer.is_none() && loaded.answer.is_some();
    let raw = case.input.is_raw() || is_references && !unsaved.is_clean();
    let config =
        CaseConfig { raw, title: options.title.clone(), points: options.points, ..unsaved.config(&[]) };
    let mut parts = unsaved.parts(&config);
    parts.extend(options.expected.as_ref().map(|_| ("expected/".into(), Content::default())));
    parts
}
