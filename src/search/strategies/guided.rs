//! Inputs that follow what the programs do. One that reaches something new is kept, and then changed: at random, and
//! so that a number which was compared meets the other side.
//!
//! It works in rounds. The inputs of a round only run in the tracing builds. Their traces are taken in together and in
//! order, so that the seed still fixes the inputs, and those that were new are then proposed to be judged.

use std::collections::{BTreeMap, VecDeque};

use super::mutation::{mutated, toward, with_constant};
use super::random::PACK_BYTES;
use super::strategy::{Feedback, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::edits::tracing::{Comparison, Trace};
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::search::novelty::Novelty;
use crate::shrink::Choice;
use crate::spec::{Scale, Spec, Test};

const ROUND: usize = 8;

/// The turns that others get between rounds. That doubles with every second round in a row that brings nothing.
const LEAST_REST: u64 = 8;
const MOST_REST: u64 = 512;

/// While it rests, one turn in so many goes to changed inputs that are judged without a trace.
const UNTRACED_ONE_IN: u64 = 8;
const MOST_IN_PACK: usize = 64;

/// So that memory stays flat.
const MOST_KEPT: usize = 1000;
const MOST_KEPT_BYTES: usize = 4 << 10;

struct KeptInput {
    choices: Vec<Choice>,
    /// Each with the index of the program that made it.
    comparisons: Vec<(usize, Comparison)>,
}

pub struct Guided<'s> {
    spec: &'s Spec,
    packs: bool,
    /// Whether the tracing builds are there, when the search has had so many tests.
    can_trace: &'s (dyn Fn(u64) -> bool + Sync),
    novelty: Novelty,
    kept: Vec<KeptInput>,
    /// The inputs of this round, and the traces of those that have ended.
    round: Vec<Test>,
    traces: BTreeMap<usize, Vec<Trace>>,
    to_judge: VecDeque<Test>,
    /// How many of the samples have been traced.
    samples: usize,
    dry_rounds: u32,
    rest: u64,
    is_reference_slow: bool,
}

impl<'s> Guided<'s> {
    pub fn new(spec: &'s Spec, packs: bool, can_trace: &'s (dyn Fn(u64) -> bool + Sync)) -> Self {
        Self {
            spec,
            packs,
            can_trace,
            novelty: Novelty::default(),
            kept: Vec::new(),
            round: Vec::new(),
            traces: BTreeMap::new(),
            to_judge: VecDeque::new(),
            samples: 0,
            dry_rounds: 0,
            rest: 0,
            is_reference_slow: false,
        }
    }

    fn end_round(&mut self) {
        let mut is_dry = true;
        for (test, traces) in
            std::mem::take(&mut self.round).into_iter().zip(std::mem::take(&mut self.traces).into_values())
        {
            if !self.novelty.add(&traces) {
                continue;
            }
            is_dry = false;
            let is_kept = self.kept.len() < MOST_KEPT && test.text.len() <= MOST_KEPT_BYTES;
            if let Some(read) = is_kept.then(|| self.spec.read("", &self.spec.alone(&test)).ok()).flatten() {
                let numbered = traces.iter().enumerate();
                let comparisons =
                    numbered.flat_map(|(program, it)| it.comparisons.iter().map(move |it| (program, *it)));
                self.kept
                    .push(KeptInput { choices: read.choices, comparisons: comparisons.take(500).collect() });
            }
            self.to_judge.push_back(test);
        }
        self.dry_rounds = if is_dry { self.dry_rounds + 1 } else { 0 };
    }

    fn explored(&mut self, corpus: &Corpus, rng: &mut Rng) -> Option<Test> {
        if let Some(sample) = corpus.seeds.get(self.samples) {
            self.samples += 1;
            return self.spec.replay_test(sample, false);
        }
        if self.kept.len() < ROUND / 2 || rng.one_in(5) {
            let scale = Scale::up_to(rng.pick(&[2, 3, 4, 6, 8, 12, 30, 100]), rng);
            return self.spec.generate_pack(rng, scale, 1, 0).ok()?.pop();
        }
        self.changed(corpus, rng)
    }

    fn changed(&self, corpus: &Corpus, rng: &mut Rng) -> Option<Test> {
        // The latest have got furthest.
        let back = match rng.one_in(2) {
            true => rng.any_order_up_to(self.kept.len() as u128 - 1) as usize,
            false => rng.below(self.kept.len()),
        };
        let KeptInput { choices, comparisons } = &self.kept[self.kept.len() - 1 - back];
        let open =
            Vec::from_iter(comparisons.iter().filter(|(program, it)| self.novelty.is_open(*program, it)));
        let choices = match rng.below(8) {
            0..4 if !open.is_empty() => toward(self.spec, choices, rng.pick(&open).1, rng),
            4 if !comparisons.is_empty() => toward(self.spec, choices, rng.pick(comparisons).1, rng),
            5 if !corpus.constants.is_empty() => with_constant(choices, &corpus.constants, rng),
            _ => mutated(choices, rng),
        };
        self.spec.replay_filled(&choices, rng)
    }

    fn untraced(&self, corpus: &Corpus, rng: &mut Rng) -> Vec<Test> {
        let (wanted, mut bytes) = (if self.packs { MOST_IN_PACK } else { 1 }, 0);
        let fits = |test: &Test| {
            bytes += test.text.len();
            bytes <= PACK_BYTES
        };
        let mut tests =
            Vec::from_iter((0..wanted).filter_map(|_| self.changed(corpus, rng)).take_while(fits));
        tests.truncate(self.spec.fitting(&tests).max(1));
        tests
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Guided<'s> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        if self.rest > 0 {
            self.rest -= 1;
            let is_due = self.rest % UNTRACED_ONE_IN == 1 && !self.kept.is_empty() && !self.is_reference_slow;
            return Ok(is_due.then(|| Batch::new(Origin::Guided, self.untraced(corpus, rng)).into()));
        }
        if self.round.len() == ROUND {
            self.end_round();
        }
        if let Some(test) = self.to_judge.pop_front() {
            return Ok(Some(Batch::new(Origin::Novel, vec![test]).into()));
        }
        if !(self.can_trace)(corpus.tests) {
            return Ok(None);
        }
        let Some(test) = (0..ROUND).find_map(|_| self.explored(corpus, rng)) else {
            self.rest = LEAST_REST;
            return Ok(Some(Batch::new(Origin::Guided, Vec::new()).into()));
        };
        let batch = Batch::new(Origin::Traced(self.round.len()), vec![test.clone()]);
        self.round.push(test);
        if self.round.len() == ROUND {
            let usual = MOST_REST.min(LEAST_REST << (self.dry_rounds / 2).min(16));
            // With a slow reference, one turn of the others takes as long as many rounds.
            self.rest = if self.is_reference_slow { u64::from(usual > 64) } else { usual };
        }
        Ok(Some(batch.into()))
    }

    fn is_waiting(&self) -> bool {
        self.rest == 0 && self.round.len() == ROUND && self.traces.len() < ROUND
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, _: &mut Corpus) {
        if let Origin::Traced(index) = batch.origin {
            self.traces.insert(index, feedback.traces.clone());
            self.is_reference_slow = feedback.is_reference_slow;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{numbers, spec};
    use super::*;

    /// After how many traced runs it proposes an input on which every comparison of `program` is equal. The program
    /// stops at the first that is not.
    fn runs_to_pass(text: &str, program: impl Fn(&[i128]) -> Vec<[i128; 2]>) -> Option<usize> {
        let (spec, mut corpus, mut runs) = (spec(text), Corpus::default(), 0);
        let mut guided = Guided::new(&spec, false, &|_| true);
        for turn in 0..30_000 {
            let Some(Proposal { batch, .. }) = guided.propose(&corpus, &mut Rng::new(1, turn)).unwrap()
            else {
                continue;
            };
            let Some(input) = batch.input(Some(&spec)) else { continue };
            spec.validate("input", &input).unwrap();
            let compared = program(&numbers(str::from_utf8(&input).unwrap()));
            let equal = compared.iter().take_while(|[left, right]| left == right).count();
            if batch.origin.seeks_new_tests() && equal == compared.len() {
                return Some(runs);
            }
            let comparisons =
                (0..).zip(compared).take(equal + 1).map(|(point, sides)| Comparison { point, sides });
            let traces = vec![Trace { comparisons: comparisons.collect(), ..Trace::default() }];
            runs += usize::from(!batch.origin.seeks_new_tests());
            guided.observe(&batch, &Feedback { traces, ..Feedback::default() }, &mut corpus);
        }
        None
    }

    #[test]
    fn it_passes_one_rare_comparison_after_another() {
        let program = |it: &[i128]| vec![[it[0], 86_400], [7_654_321, it[1]], [it[2] + it[0], 555_555_555]];
        assert!(runs_to_pass("0..1e9, 0..1e9, 0..1e9", program).unwrap() < 400);
    }

    #[test]
    fn it_meets_a_multiple_a_remainder_and_a_sum() {
        assert!(runs_to_pass("0..1e9", |it| vec![[it[0] * 7 + 3, 7 * 123_456_789 + 3]]).unwrap() < 600);
        assert!(runs_to_pass("1e6..1e9", |it| vec![[it[0] % 999_983, 777_777]]).unwrap() < 600);
        let sum = |it: &[i128]| vec![[it[0], 37], [it[1..].iter().sum(), 987_654_321]];
        assert!(runs_to_pass("n: 1..1000\nlist(n, 1..1e9)", sum).unwrap() < 1500);
    }
}
