//! The cases as `grade` needs them: read once, answered, and digested so that a change shows.

use std::sync::atomic::{AtomicU64, Ordering};

use super::settings;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::judge::{Judge, Worker};
use crate::pool;
use crate::problem::{Case, CaseFile, Worth};
use crate::units::Bytes;
use crate::workflow::Steps;
use crate::workflow::reference::Reference;

/// Cases stay in memory up to this total. The rest are read again for each student.
const HELD: Bytes = Bytes::mib(32);
/// How much of a text a page shows.
const SHOWN_BYTES: usize = 1500;
const SHOWN_LINES: usize = 40;

/// What the reports show of a case.
#[derive(Debug, Clone, Default)]
pub struct CaseInfo {
    pub name: String,
    pub hidden: bool,
    pub input: String,
    pub answer: String,
    /// Empty if the case cannot be used.
    pub digest: String,
}

pub struct ReadyCase<'a> {
    pub case: &'a Case,
    pub info: CaseInfo,
    /// The input and the answer, where they are kept, or why the case cannot be used.
    held: Result<(Option<Content>, Option<Content>)>,
}

impl ReadyCase<'_> {
    pub fn load(&self) -> Result<(Content, Option<Content>)> {
        let (input, answer) = self.held.clone()?;
        let input = input.map_or_else(|| self.case.input.load(), Ok)?;
        let stored = self.case.answer.as_ref().filter(|_| answer.is_none()).map(CaseFile::load);
        Ok((input, stored.transpose()?.or(answer)))
    }
}

pub fn prepare<'a>(judge: &Judge<'a>, workers: &mut [Worker]) -> Result<Vec<ReadyCase<'a>>> {
    let problem = judge.problem;

    let needed =
        problem.reference.as_ref().filter(|_| problem.cases.iter().any(|case| problem.lacks_answer(case)));
    let reference = needed.map(|source| Reference::prepare(judge, workers, source)).transpose()?;
    let steps = Steps::begin(judge.events, "reading the cases", problem.cases.len());
    let total = AtomicU64::new(0);
    let cases = pool::map(workers, &problem.cases, |worker, case| {
        let mut info = CaseInfo { name: case.name.clone(), hidden: case.hidden, ..CaseInfo::default() };
        let mut read = || {
            judge.interrupt.check()?;
            let input = case.input.load()?;
            let answer = match (&case.answer, &reference) {
                (Some(answer), _) => Some(answer.load()?),
                _ if !problem.lacks_answer(case) => None,
                (None, Some(reference)) => Some(reference.answer(judge, worker, &input)?),

                (None, None) => {
                    return Err(Diagnostic::new(format!(
                        "{} has no answer file, and there is no reference",
                        case.input.name
                    )));
                }
            };
            let shown = answer.clone().unwrap_or_default();
            (info.input, info.answer) = (sample(&input)?, sample(&shown)?);
            let mut setup = case.setup.clone();
            if problem.checking.compares() {
                // Only a checker's verdict can depend on the points.
                setup.worth = Worth::default();
            }
            let own = (digest(&[&input, &shown])?, setup);
            info.digest = settings::digest(problem, &own, case.setup.files.clone());
            let size = input.len() + shown.len();
            let is_held = total.fetch_add(size, Ordering::Relaxed) + size <= HELD.0;
            Ok((is_held.then_some(input), answer.filter(|_| is_held || case.answer.is_none())))
        };
        let held = read();
        steps.advance();
        ReadyCase { case, info, held }
    });
    judge.interrupt.check().map(|()| cases)
}

pub fn digest(contents: &[&Content]) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for content in contents {
        hasher.update(&content.len().to_le_bytes());
        match content {
            Content::Memory(bytes) => hasher.update(bytes),
            Content::File { .. } => hasher.update_reader(content.reader()).to("read a case or an output")?,
        };
    }
    Ok(hasher.finalize().to_hex()[..32].to_owned())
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
