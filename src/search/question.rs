//! What the validators and the reference make of an input.

use std::time::Duration;

use super::batches::Origin;
use super::budget::Load;
use super::state::State;
use crate::diagnostic::Result;
use crate::judge::{Judgement, LoadedCase, Worker};
use crate::spec::Test;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Question<'a> {
    pub case: LoadedCase<'a>,
    pub reply: Reply,
}

#[derive(Clone)]
pub enum Reply {
    Answer(Box<Judgement>),
    /// There is no reference.
    Nobody,
    TooSlow,
    Crash,
    Invalid,
}

impl State<'_, '_> {
    pub fn reply(
        &self,
        worker: &mut Worker,
        origin: Origin,
        case: &LoadedCase,
        tests: &[Test],
    ) -> Result<Reply> {
        let (State { search, options, .. }, mode) = (self, self.mode_for(origin));
        if matches!(origin, Origin::Listed | Origin::Proof | Origin::Random)
            && search.is_skipped(worker, case, options)?
        {
            return Ok(Reply::Invalid);
        }
        let load = Load::of(tests);
        let patience =
            if options.exhaustive || origin.is_stored() { Some(Duration::MAX) } else { self.patience(load) };
        let Some(patience) = patience else { return Ok(Reply::TooSlow) };
        let Some(run) = search.ask(worker, case, patience, mode)? else { return Ok(Reply::Nobody) };
        let timed_out = run.verdict == Verdict::Tle;
        self.note_reference_run(load, &run);
        if search.is_answer(&run) {
            return Ok(Reply::Answer(Box::new(run)));
        }
        if tests.len() == 1 {
            self.note_no_answer(&case.input, &run);
        }
        Ok(if timed_out { Reply::TooSlow } else { Reply::Crash })
    }
}
