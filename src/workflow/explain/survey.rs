//! One build with a switch at every site and no edit behind it, which shows what edits will cost, which
//! sites can hold a switch, and which lines the failing input reaches.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::diagnostic::Result;
use crate::judge::{Trial, Worker};
use crate::mutate::{Edit, Site, Switchboard};
use crate::problem::Limits;
use crate::verdict::Verdict;
use crate::workflow::edited::{Batches, Edited, Manner, Subject};
use crate::workflow::examiner::Test;

/// A run that takes longer than this is taken to hang.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Survey {
    pub build: Duration,
    /// How long the unedited program takes on the failing input, if it ends.
    pub run: Option<Duration>,
    /// Whether it still fails there. Undefined behaviour often does not, once it is compiled another way.
    pub fails: bool,
    pub reached: Option<BTreeSet<usize>>,
    /// The sites that do not compile with a switch.
    pub unusable: HashSet<Site>,
}

pub fn survey(subject: &Subject, worker: &mut Worker, edits: &[Edit], test: &Test) -> Result<Survey> {
    let mut sites = HashSet::new();
    let firsts = edits.iter().filter(|edit| edit.site.as_ref().is_some_and(|site| sites.insert(site)));
    let blanks: Vec<Edit> = firsts.map(Edit::unchanged).collect();
    let (batch, start) = (Batches::whole(subject, &blanks, Manner::Quick), Instant::now());
    let built = (0..blanks.len()).map(|index| batch.get(worker, index)).collect::<Result<Vec<_>>>()?;
    let apart = blanks.iter().zip(&built).filter(|(_, built)| !matches!(built, Edited::Ready { .. }));
    let unusable = apart.filter_map(|(edit, _)| edit.site.clone()).collect();
    let mut survey = Survey { build: start.elapsed(), run: None, fails: true, reached: None, unusable };
    let mut builds = built.iter().filter_map(|edited| match edited {
        Edited::Ready { board, .. } => Some(board),
        _ => None,
    });
    let Some(board) = builds.next() else { return Ok(survey) };
    let (judge, usual) = (subject.judge, &subject.judge.problem.limits);
    let limits = Limits { time: usual.time.min(PATIENCE), ..usual.clone() };
    let plain = test.judge(judge, worker, &board.unedited, &limits, true)?;
    survey.fails = plain.verdict != Verdict::Ac;
    survey.run = Some(plain.run.cpu).filter(|_| plain.verdict != Verdict::Tle);
    // The marks go to stdout, where an interactor or a named output file would hide them.
    if builds.all(|other| Arc::ptr_eq(other, board)) && judge.problem.checking.interactor.is_none() {
        let traced = judge.run(
            worker,
            &board.tracing,
            Trial { input: &test.input, answer: None, limits: &limits, hasty: true },
        )?;
        let lines = Switchboard::reached(&traced.run.stdout.head(64 << 20).unwrap_or_default());
        // Tracing is slow, so a run that it cut short may have had further to go.
        let is_whole = traced.verdict != Verdict::Tle || plain.verdict == Verdict::Tle;
        survey.reached = Some(lines).filter(|lines| is_whole && !lines.is_empty());
    }
    Ok(survey)
}
