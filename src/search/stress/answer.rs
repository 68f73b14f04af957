//! What the validators and the reference make of an input.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::state::StressState;
use super::time_budget::Load;
use crate::diagnostic::Result;
use crate::judge::{Judgement, LoadedCase, Worker};
use crate::search::batch::Origin;
use crate::spec::Test;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct AnsweredCase<'a> {
    pub case: LoadedCase<'a>,
    pub reference: ReferenceRun,
}

#[derive(Clone)]
pub enum ReferenceRun {
    Answer(Box<Judgement>),
    /// There is no reference.
    NoReference,
    TooSlow,
    /// Or it hangs on an input that is not hard.
    Crash,
    Invalid,
}

impl StressState<'_, '_> {
    pub fn ask_reference(
        &self,
        worker: &mut Worker,
        origin: Origin,
        case: &LoadedCase,
        tests: &[Test],
    ) -> Result<ReferenceRun> {
        let (StressState { search, options, .. }, mode) = (self, self.mode_for(origin));
        if origin.is_from_spec() && search.is_skipped(worker, case, options)? {
            return Ok(ReferenceRun::Invalid);
        }
        let load = Load::of(tests);
        let is_easy = tests.len() == 1 && origin.is_from_spec() && search.is_as_easy_as_a_sample(&case.input);
        let patience = if options.exhaustive || origin == Origin::Stored {
            Some(Duration::MAX)
        } else if is_easy || origin == Origin::Affordable {
            Some(self.patience_if_easy())
        } else {
            self.patience(load)
        };
        let Some(patience) = patience else { return Ok(ReferenceRun::TooSlow) };
        let Some(run) = search.ask(worker, case, patience, mode)? else {
            return Ok(ReferenceRun::NoReference);
        };
        let timed_out = run.verdict == Verdict::Tle;
        // That says nothing of how large an input it can answer.
        let hangs = timed_out && is_easy;
        match hangs {
            true => search.reference_has_hung.store(true, Ordering::Relaxed),
            false => self.note_reference_run(load, &run),
        }
        if search.is_answer(&run) {
            return Ok(ReferenceRun::Answer(Box::new(run)));
        }
        if tests.len() == 1 {
            self.note_no_answer(&case.input, &run, is_easy);
        }
        Ok(if timed_out && !hangs { ReferenceRun::TooSlow } else { ReferenceRun::Crash })
    }
}
