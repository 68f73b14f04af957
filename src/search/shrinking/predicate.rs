//! Decides whether a smaller input fails as the first did.

use std::time::Duration;

use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diagnostic::Result;
use crate::judge::{LoadedCase, RunMode, Worker};
use crate::problem::Limits;
use crate::search::differences::kind::DifferenceKind;
use crate::search::differences::known::Standing;
use crate::search::failure::{Failure, is_limit, is_of_output};
use crate::search::setup::Search;
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// A time-out is shrunk against this much time, since each step would otherwise take the whole limit.
const BRIEF: Duration = Duration::from_millis(120);

pub struct ShrinkPredicate<'s, 'a> {
    search: &'s Search<'a>,
    program: &'s Program,
    /// Candidates get its rule and limits.
    case: LoadedCase<'a>,
    verdict: Verdict,
    limits: Limits,
    /// How long the reference may take, if its answer is needed.
    patience: Option<Duration>,
    /// A candidate does not fail if the reference runs out of time on it.
    must_be_answered: bool,
    /// For a port: a candidate must differ in this way, or it would be the example of another fault.
    kind: Option<(DifferenceKind, Standing)>,
}

impl<'s, 'a> ShrinkPredicate<'s, 'a> {
    /// With nothing to check an input, the reference's being able to answer it is the best sign that it is valid.
    pub fn new(
        search: &'s Search<'a>,
        worker: &mut Worker,
        program: &'s Program,
        first: &Failure<'a>,
        unchecked: bool,
    ) -> Result<Self> {
        let (verdict, mut limits) = (first.verdict(), first.case.limits.clone());
        if verdict == Verdict::Tle {
            // How long it takes to start and give up at once, which for Java is much of a brief time.
            let brief = Limits { time: BRIEF * 5, ..limits.clone() };
            let empty = first.case.with_stdin(Content::default()).with_limits(&brief);
            let start = search.judge.judge(worker, program, &empty, search.quick_mode())?;
            let start = if start.verdict == Verdict::Tle { Duration::ZERO } else { start.run.cpu };
            limits.time = limits.time.min(BRIEF + start * 3);
        } else if verdict == Verdict::Mle {
            // Peaks vary a little from run to run.
            limits.memory = limits.memory + Bytes(limits.memory.0 / 32);
        } else {
            // A candidate that hangs is another bug, and not worth waiting for.
            limits.time = limits.time.min(Duration::from_millis(300) + first.judgement.run.cpu * 4);
        }
        let took = first.expected.as_ref().map_or(Duration::ZERO, |expected| expected.run.cpu);
        let needs_answer = (first.expected.is_some() || first.case.has_result()) && is_of_output(verdict)
            || search.is_original
            || unchecked;
        let patience = needs_answer.then(|| Duration::from_millis(300) + took * 4);
        let must_be_answered = is_of_output(verdict)
            || search.is_original
            || first.expected.is_some() && search.may_break_unread_rules();
        let case = first.case.clone();
        let unsorted =
            Self { search, program, case, verdict, limits, patience, must_be_answered, kind: None };
        Ok(Self { kind: unsorted.kind_of(worker, first)?, ..unsorted })
    }

    fn kind_of(
        &self,
        worker: &mut Worker,
        failure: &Failure<'a>,
    ) -> Result<Option<(DifferenceKind, Standing)>> {
        let brief = Failure { case: failure.case.with_limits(&self.limits), ..failure.clone() };
        let sighting = self.search.sight(worker, self.program, &brief)?;
        // An input of many tests may well shrink to one.
        Ok(sighting.map(|it| (DifferenceKind { packed: false, ..it.sorted.kind }, it.standing)))
    }

    fn is_same_kind(&self, worker: &mut Worker, failure: &Failure<'a>) -> Result<bool> {
        let Some((kind, _)) = &self.kind else { return Ok(true) };
        Ok(self.search.symptom(failure)?.as_ref() == Some(&kind.symptom)
            && self.kind_of(worker, failure)? == self.kind)
    }

    pub fn fails(&self, worker: &mut Worker, input: CaseInput) -> Result<Option<Failure<'a>>> {
        let (search, case) = (self.search, self.case.with_input(input));
        let mode = search.quick_mode();
        if search.validity.objection(search.judge, worker, &case, RunMode::Fast)?.is_some() {
            return Ok(None);
        }
        let reply =
            self.patience.map(|patience| search.ask(worker, &case, patience, mode)).transpose()?.flatten();
        let expected = match reply {
            Some(run) if search.is_answer(&run) => Some(run),
            Some(run) if !is_limit(run.verdict) || self.must_be_answered => {
                return Ok(None);
            }
            _ => None,
        };
        let judgement =
            search.attempt(worker, self.program, &case.with_limits(&self.limits), mode, expected.as_ref())?;
        let failure = Failure::new(case, expected, judgement);
        let stands = failure.verdict() == self.verdict
            && search.odd_answer(failure.answer())?.is_none()
            && search.accepted_that_fails(worker, &failure)?.is_none()
            && self.is_same_kind(worker, &failure)?;
        Ok(stands.then_some(failure))
    }
}
