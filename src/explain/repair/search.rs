//! The search for a repair. The first round tries patches of the user's text. A patch that mends part of the
//! failure and breaks nothing starts a round of its own, which looks for the rest.

use std::time::{Duration, Instant};

use super::round::Round;
use super::trial::{PatchEffect, PatchTrial};
use super::verify::{Verified, Verifier};
use crate::diagnostic::Result;
use crate::edits::{EditKind, Observations, Patch};
use crate::explain::finding::{EditCount, Passed};
use crate::explain::ranking::weight;
use crate::explain::sample::{KnownTest, ScoringTests};
use crate::judge::{LoadedCase, RunMode, Worker};
use crate::toolchain::Program;

const MOST_ROUNDS: usize = 4;
/// A later round tries only patches that are this likely, and starts once its parent has tried those.
const LIKELY: f64 = 0.1;
/// After so many patches that pass everything and are unsound, a fault that none of them touches is the likely cause.
const MOST_UNSOUND: usize = 4;
/// The time that verifying takes, besides its builds.
const VERIFYING: Duration = Duration::from_millis(2000);

pub struct Repair {
    /// Of the user's text.
    pub patch: Patch,
    pub passed: Passed,
}

pub struct RepairSearch<'s, 'a> {
    pub program: &'s Program,
    pub verifier: Verifier<'s, 'a>,
    pub observations: Observations,
    /// Every small test so far. Those that have failed a patch come first.
    pub known: Vec<KnownTest<'a>>,
    /// The first is of the user's text.
    pub rounds: Vec<Round<'s, 'a>>,
    pub unsound: usize,
}

impl<'a> RepairSearch<'_, 'a> {
    pub fn tally(&self) -> EditCount {
        let total = self.rounds.iter().map(|round| round.total).sum::<usize>();
        EditCount { tried: total.saturating_sub(self.rounds.iter().map(Round::untried).sum()), total }
    }

    /// Tries one more wave of patches, unless there is no patch, no time or no hope left. `suspicion` weighs
    /// the lines of the user's text.
    pub fn advance(&mut self, workers: &mut [Worker], suspicion: impl Fn(usize) -> f64) -> Result<bool> {
        let first = &self.rounds[0];
        let reserve = if first.trials.is_empty() { Duration::ZERO } else { VERIFYING + first.survey.build };
        let reserve = if self.verifier.suite.is_some() { reserve } else { Duration::ZERO };
        if first.subject.is_late()
            || Instant::now() + reserve > first.subject.deadline
            || self.unsound >= MOST_UNSOUND
        {
            return Ok(false);
        }
        self.open_round(&mut workers[0])?;
        let promise = |round: &Round| {
            Some(
                round.best_likelihood()?
                    * if round.base.has(EditKind::Text) || round.base.has(EditKind::Status) {
                        10.0
                    } else {
                        1.0
                    },
            )
        };
        let open = self.rounds.iter_mut().filter_map(|round| Some((promise(round)?, round)));
        let Some((_, round)) = open.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(false) };
        let is_first = round.base.edits().is_empty();
        round.wave(workers, |line| if is_first { suspicion(line) } else { 1.0 })?;
        Ok(true)
    }

    /// Starts a round from the best partial repair, if there is one whose turn has come.
    fn open_round(&mut self, worker: &mut Worker) -> Result<()> {
        let is_due = |round: &Round, trial: &PatchTrial| {
            let is_partial = trial.variant.is_some() && trial.score.broken == 0 && !trial.score.is_perfect();
            let is_plain = trial.patch.likelihood >= LIKELY && !trial.patch.has(EditKind::Forced);
            let is_turn = trial.patch.has(EditKind::Text)
                || trial.patch.has(EditKind::Status)
                || round.best_likelihood().is_none_or(|best| best < 3.0 * LIKELY);
            is_partial
                && is_plain
                && is_turn
                && (trial.effect == PatchEffect::Closer || 4 * trial.score.fixed >= trial.score.failing)
        };
        let trials = self.rounds.iter().enumerate().flat_map(|(number, round)| {
            let due = round.trials.iter().enumerate().filter(move |(_, trial)| is_due(round, trial));
            // The further a round has come, the sooner it is taken further.
            due.map(move |(index, trial)| {
                (weight(trial) * (1 + round.base.edits().len()) as f64, number, index)
            })
        });
        let best = trials.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| self.rounds.len() < MOST_ROUNDS);
        let Some((_, number, index)) = best else { return Ok(()) };
        let variant = self.rounds[number].trials[index].variant.take();
        let (parent, original) = (&self.rounds[number], &self.rounds[0].subject);
        let Some((variant, base)) = variant.zip(self.whole(parent, &parent.trials[index].patch)) else {
            return Ok(());
        };
        let mut tests: Vec<KnownTest> =
            parent.sample.all().chain(self.known.iter().take(4)).cloned().collect();
        let runs: Vec<_> = tests.iter().map(|test| (&variant, test)).collect();
        let outcomes = parent.survey.runner.run(&parent.subject, worker, &runs)?;
        tests.truncate(outcomes.len());
        for (test, outcome) in tests.iter_mut().zip(outcomes) {
            (test.verdict, test.output) = (outcome.verdict, outcome.output);
        }
        let Some(sample) = ScoringTests::choose(&tests) else { return Ok(()) };
        let subject = original.with_text(base.apply(&original.text));
        let outputs =
            sample.failing.iter().filter_map(KnownTest::compared).map(|[_, output]| output).collect();
        let answers =
            sample.all().map(|test| test.answer.clone()).chain(self.observations.answers.clone()).collect();
        let observations = Observations { outputs, answers, smallest: None, ..self.observations.clone() };
        let mut patches = subject.patches(&observations).unwrap_or_default();
        patches.retain(|patch| patch.likelihood >= LIKELY && !patch.has(EditKind::Forced));
        self.rounds.push(Round::open(subject, worker, base, patches, sample, self.verifier.checked)?);
        Ok(())
    }

    /// `patch`, which is one of `round`, as a patch of the user's text, unless that is no code to suggest.
    fn whole(&self, round: &Round, patch: &Patch) -> Option<Patch> {
        let original = &self.rounds[0].subject;
        let whole = round.base.then(patch, &original.text)?;
        let is_idle = original.adds_tautology(&whole);
        (!is_idle && !whole.has(EditKind::Forced)).then_some(whole)
    }

    /// Verifies the patches that pass the sample, the simplest first, until one fails nothing. Among equally
    /// simple ones, a likely patch of a suspect line comes first.
    pub fn verify(
        &mut self,
        workers: &mut [Worker],
        suspicion: impl Fn(usize) -> f64,
    ) -> Result<Option<Repair>> {
        let mut perfect = Vec::new();
        for (number, round) in self.rounds.iter().enumerate() {
            for (index, trial) in round.trials.iter().enumerate() {
                if trial.score.is_perfect() && !trial.is_examined {
                    // A special case mends the symptom, so any other repair is better.
                    let size = (trial.patch.has(EditKind::Guard), round.base.edits().len());
                    let suspicion = if number == 0 {
                        trial.patch.lines().map(&suspicion).fold(0.0, f64::max)
                    } else {
                        1.0
                    };
                    perfect.push((size, trial.patch.likelihood.sqrt() * suspicion, number, index));
                }
            }
        }
        perfect.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for (.., number, index) in perfect {
            self.rounds[number].trials[index].is_examined = true;
            let round = &self.rounds[number];
            let PatchTrial { patch, variant, .. } = &round.trials[index];
            let patch = &round.completed(patch);
            if round.subject.is_late() || self.unsound >= MOST_UNSOUND {
                break;
            }
            let Some((variant, whole)) = variant.as_ref().zip(self.whole(round, patch)) else { continue };
            match self.verifier.verify(workers, round, (patch, variant), &mut self.known)? {
                Verified::Passed(passed) => return Ok(Some(Repair { patch: whole, passed })),
                Verified::Unsound => self.unsound += 1,
                Verified::Fails(case) => {
                    let failed_before = self.learn(&mut workers[0], *case)?;
                    self.rounds[number].trials[index].score.add(failed_before, false);
                }
            }
        }
        Ok(None)
    }

    /// Puts a case that has failed a patch first among the known, and says whether the program fails it too.
    fn learn(&mut self, worker: &mut Worker, case: LoadedCase<'a>) -> Result<bool> {
        let judgement = self.rounds[0].subject.judge.judge(worker, self.program, &case, RunMode::Fast)?;
        let test = KnownTest::judged(case, &judgement);
        self.known.retain(|other| other.input != test.input);
        self.known.insert(0, test);
        Ok(self.known[0].fails())
    }
}
