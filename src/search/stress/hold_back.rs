//! Holds back a counterexample that may break an unread rule, and searches for one that is more like the samples.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::diagnostic::Result;
use crate::judge::Worker;
use crate::search::failure::{Counterexample, InputDoubt};
use crate::search::inputs::validity::text_of;
use crate::search::options::{Restriction, SearchOptions, Tracing};
use crate::search::setup::Search;
use crate::search::traits::shared::TraitSet;
use crate::shrink::Choice;
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// The further searches get this long together, or twice as long as the first took if that is more.
const LEAST_TIME: Duration = Duration::from_secs(2);

/// Each further search rules out one more trait.
const MOST_SEARCHES: u64 = 3;

/// A reference that hangs speaks against an input as much as a trait of so many bits.
const HANG_WEIGHT: f64 = 16.0;

/// A counterexample, and what speaks against its input.
struct HeldFailure<'a> {
    found: Counterexample<'a>,
    choices: Vec<Choice>,
    lacking: TraitSet,
    reference_hangs: bool,
    weight: f64,
}

impl<'a> Search<'a> {
    /// `first` if its input is like the samples. Else the one most like them that brief searches find, with the doubt that remains.
    /// The search that found `first` took the time `spent`.
    pub(super) fn least_doubtful(
        &self,
        workers: &mut [Worker],
        program: &Program,
        (first, spent): (Counterexample<'a>, Duration),
        options: &SearchOptions,
    ) -> Result<Counterexample<'a>> {
        let (shared, mut best) = (&self.validity.shared, self.held(first)?);
        let mut time = options.time.map(|time| time.min(LEAST_TIME.max(spent * 2)));
        let (mut restriction, mut passed) = (Restriction::default(), 0);
        let mut latest = (best.lacking.first().copied(), best.reference_hangs);
        for nth in 1..=MOST_SEARCHES {
            let until_deadline = options.deadline.map(|end| end.saturating_duration_since(Instant::now()));
            time = [time, until_deadline.map(|left| left * 2 / 3)].into_iter().flatten().min();
            if best.weight <= 0.0 || time == Some(Duration::ZERO) || self.judge.interrupt.is_set() {
                break;
            }
            if nth == 1 {
                let name = program.name();
                self.judge
                    .events
                    .note(format!("{name} fails on an input that may be invalid; looking for another"));
            }
            restriction.traits.extend(latest.0);
            restriction.needs_answer |= latest.1;
            restriction.near = best.choices.clone();
            let further = SearchOptions {
                seed: options.seed.wrapping_add(nth),
                time,
                keep_going: false,
                most_to_prove: 0,
                tracing: Tracing::Off,
                restriction: Some(restriction.clone()),
                ..options.clone()
            };
            let started = Instant::now();
            let total = match self.totals(workers, &[program], further.clone()) {
                Ok(mut totals) => totals.remove(0),
                // A failure that was found outlives an error.
                Err(error) => {
                    self.warn(options, "error", || error);
                    break;
                }
            };
            time = time.map(|time| time.saturating_sub(started.elapsed()));
            let found = self.smallest_first(workers, program, total.failures, &further)?.into_iter().next();
            let Some(found) = found.filter(|found| found.failure.verdict().blames_program()) else {
                passed = total.counts.decided();
                break;
            };
            let held = self.held(found)?;
            latest = (held.lacking.first().copied(), held.reference_hangs);
            if held.weight < best.weight {
                best = held;
            }
        }
        let hang = best
            .reference_hangs
            .then(|| format!("an input on which {} may hang too", self.reference_title()));
        let doubt = (best.weight > 0.0).then(|| InputDoubt {
            rules: shared.likeliest_first(&self.validity.provenance.unread, &best.lacking),
            traits: hang.into_iter().chain(shared.differences(&best.lacking)).collect(),
            passed,
        });
        Ok(Counterexample { doubt, ..best.found })
    }

    fn held(&self, found: Counterexample<'a>) -> Result<HeldFailure<'a>> {
        let (failure, shared) = (&found.failure, &self.validity.shared);
        let read = self.validity.choices("", &text_of("the input", &failure.case.input)?);
        let choices = read.ok().flatten().map(|it| it.choices).unwrap_or_default();
        let lacking = shared.lacking(&choices);
        let is_unanswered =
            self.reference.is_some() && failure.expected.is_none() && !failure.reference_crashes;
        let reference_hangs = is_unanswered
            && failure.verdict() == Verdict::Tle
            && (self.reference_has_hung.load(Ordering::Relaxed)
                || self.is_as_easy_as_a_sample(&failure.case.input));
        let weight = shared.weight(&lacking) + if reference_hangs { HANG_WEIGHT } else { 0.0 };
        Ok(HeldFailure { found, choices, lacking, reference_hangs, weight })
    }
}
