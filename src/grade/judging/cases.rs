//! The cases as `grade` needs them: each with a sample for the reports, and a fingerprint so that a change shows.

use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::event::{Stage, Steps};
use crate::grade::store::fingerprints;
use crate::judge::{Judge, Worker};
use crate::pool;
use crate::suite::{self, Suite};
use crate::units::Bytes;

/// How much of a text a page shows.
const SHOWN_BYTES: usize = 1500;
const SHOWN_LINES: usize = 40;

/// What the reports and the stored results know of a case.
#[derive(Debug, Clone, Default)]
pub struct CaseInfo {
    pub name: String,
    pub title: Option<String>,
    pub hidden: bool,
    /// It has no input and no answer.
    pub is_unit_test: bool,
    pub input: String,
    pub answer: String,
    /// The answer is looked for in the output.
    pub is_sought: bool,
    /// Empty if the case cannot be read.
    pub digest: String,
    /// Its input or its answer was changed on its way in.
    pub was_cleaned: bool,
    pub cleaning_hint: Option<String>,
}

pub fn prepare<'a>(judge: &'a Judge, workers: &mut [Worker]) -> Result<(Suite<'a>, Vec<CaseInfo>)> {
    let problem = &judge.problem;
    let needed =
        problem.reference.as_ref().filter(|_| problem.cases.iter().any(|case| problem.lacks_answer(case)));
    let reference = needed.map(|source| suite::checked_reference(judge, workers, source)).transpose()?;
    let suite = Suite::new(judge, problem.cases.iter().collect(), reference.map(Ok)).held_in_memory();
    let steps = Steps::begin(&judge.events, Stage::ReadingCases, problem.cases.len());
    let infos = pool::map(workers, problem.cases.iter().enumerate(), |worker, (index, case)| {
        let unread = CaseInfo {
            name: case.name.clone(),
            title: case.options.title.clone(),
            hidden: case.hidden,
            is_unit_test: case.options.is_unit_test,
            ..CaseInfo::default()
        };
        let mut read = || -> Result<CaseInfo> {
            judge.interrupt.check()?;
            let loaded = suite.load(worker, index)?;
            Ok(CaseInfo {
                input: sample_of_input(&loaded.input)?,
                answer: loaded.answer.as_ref().map(sample).transpose()?.unwrap_or_default(),
                is_sought: loaded.rule.mode.searches() && problem.checking.compares(),
                digest: fingerprints::case(problem, &loaded)?,
                was_cleaned: loaded.cleaning_hint().is_some() || loaded.answer_as_saved.is_some(),
                cleaning_hint: loaded.cleaning_hint(),
                ..unread.clone()
            })
        };
        // A case that cannot be read says why when a program is judged on it.
        let info = read().or_else(|error| match problem.checking.call {
            Some(_) => Err(error.prefixed(&format!("nobody is graded, since on {} ", case.name))),
            None => Ok(unread),
        });
        steps.advance();
        info
    });
    judge.interrupt.check()?;
    Ok((suite, infos.into_iter().collect::<Result<_>>()?))
}

pub fn sample_of_input(input: &CaseInput) -> Result<String> {
    sample(&input.shown(SHOWN_BYTES / 3).to("read a case")?)
}

/// The start of a text, saying how much is left out.
pub fn sample(content: &Content) -> Result<String> {
    let head = content.head(SHOWN_BYTES).to("read a case or an output")?;
    let lines = memchr::memchr_iter(b'\n', &head).nth(SHOWN_LINES - 1);
    let head = &head[..lines.map_or(head.len(), |newline| newline + 1)];
    let text = String::from_utf8_lossy(head);
    Ok(match content.len() - head.len() as u64 {
        0 => text.into_owned(),
        left => format!("{}\n… and {} more", text.trim_end_matches(['\n', '\u{fffd}']), Bytes(left)),
    })
}
