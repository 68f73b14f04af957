//! Inputs that follow what the programs do. One that reaches something new is kept, and then changed: at random, and
//! so that a number which was compared meets the other side.
//!
//! It works in rounds. The inputs of a round only run in the tracing builds. Their traces are taken in together and in
//! order, so that the seed still fixes the inputs, and those that were new are then proposed to be judged.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::aiming::{interpolated, toward, with_constant};
use super::mutation::mutated;
use super::random::PACK_BYTES;
use super::strategy::{Feedback, Guidance, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::edits::tracing::Trace;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::search::novelty::{Novelty, TracePoint};
use crate::shrink::Choice;
use crate::spec::{Scale, Spec, Test};

const ROUND: usize = 8;

/// How many inputs are aimed at a comparison after the last that did something new there, before the rounds slow down.
const TRIES: u32 = 16;
/// How many may follow one of those, each made from the last two.
const MOST_STEPS: u32 = 8;

/// The turns that others get between rounds. That doubles with every second round in a row that brings nothing.
const LEAST_REST: u64 = 8;
const MOST_REST: u64 = 256;

/// While it rests, one turn in so many goes to changed inputs that are judged without a trace.
const UNTRACED_ONE_IN: u64 = 8;
const MOST_IN_PACK: usize = 64;

/// So that memory stays flat.
const MOST_KEPT: usize = 500;
const MOST_KEPT_BYTES: usize = 2 << 10;

#[derive(Clone)]
struct TracedInput {
    choices: Vec<Choice>,
    /// For each comparison that it makes, the sides when they were nearest.
    comparisons: BTreeMap<TracePoint, [i128; 2]>,
}

/// A comparison that inputs are changed toward.
struct Target {
    /// The index of the kept input that last did something new there, and how many have been tried since.
    best: usize,
    tries: u32,
}

/// An input that is on its way to the tracing builds.
struct Trial {
    test: Test,
    /// If it is aimed at a comparison: which, from what input, and how many more steps may follow.
    aim: Option<(TracePoint, TracedInput, u32)>,
}

pub struct Guided<'s> {
    spec: &'s Spec,
    packs: bool,
    guidance: Guidance<'s>,
    novelty: Novelty,
    kept: Vec<TracedInput>,
    targets: BTreeMap<TracePoint, Target>,
    /// The inputs of this round, and the traces of those that have ended.
    round: Vec<Trial>,
    traces: BTreeMap<usize, Vec<Trace>>,
    follow_ups: VecDeque<Trial>,
    to_judge: VecDeque<Test>,
    /// How many of the samples have been traced.
    samples: usize,
    dry_rounds: u32,
    rest: u64,
    is_reference_slow: bool,
}

impl<'s> Guided<'s> {
    pub fn new(spec: &'s Spec, packs: bool, guidance: Guidance<'s>) -> Self {
        Self {
            spec,
            packs,
            guidance,
            novelty: Novelty::default(),
            kept: Vec::new(),
            targets: BTreeMap::new(),
            round: Vec::new(),
            traces: BTreeMap::new(),
            follow_ups: VecDeque::new(),
            to_judge: VecDeque::new(),
            samples: 0,
            dry_rounds: 0,
            rest: 0,
            is_reference_slow: false,
        }
    }

    fn end_round(&mut self, rng: &mut Rng) {
        let (mut is_dry, traces) = (true, std::mem::take(&mut self.traces).into_values());
        for (Trial { test, aim }, traces) in std::mem::take(&mut self.round).into_iter().zip(traces) {
            let new = self.novelty.add(&traces);
            let input = (new.is_some() || aim.is_some()).then(|| self.traced_input(&test, &traces)).flatten();
            if let Some((aim, input)) = aim.zip(input.as_ref()) {
                self.follow_ups.extend(self.follow_up(aim, input, rng));
            }
            let Some(points) = new else { continue };
            if let Some(input) = input.filter(|_| self.kept.len() < MOST_KEPT) {
                self.targets
                    .extend(points.into_iter().map(|it| (it, Target { best: self.kept.len(), tries: 0 })));
                self.kept.push(input);
            }
            self.to_judge.push_back(test);
            is_dry = false;
        }
        self.targets.retain(|point, _| self.novelty.is_open(*point));
        let has_work = !is_dry || self.targets.values().any(|target| target.tries < TRIES);
        self.dry_rounds = if has_work { 0 } else { self.dry_rounds + 1 };
    }

    fn traced_input(&self, test: &Test, traces: &[Trace]) -> Option<TracedInput> {
        if test.text.len() > MOST_KEPT_BYTES {
            return None;
        }
        let mut comparisons = BTreeMap::new();
        for (program, trace) in traces.iter().enumerate() {
            let mut nearest_last = trace.comparisons.clone();
            nearest_last.sort_by_key(|it| Reverse(it.difference().unsigned_abs()));
            comparisons.extend(nearest_last.into_iter().map(|it| ((program, it.point), it.sides)));
        }
        Some(TracedInput { choices: self.spec.read("", &self.spec.alone(test)).ok()?.choices, comparisons })
    }

    /// The next step after `input`, which was made from `earlier` to meet the comparison at `point`. If it no longer gets
    /// there, the step is back to an equality that it has lost.
    fn follow_up(
        &self,
        (point, earlier, steps): (TracePoint, TracedInput, u32),
        input: &TracedInput,
        rng: &mut Rng,
    ) -> Option<Trial> {
        let difference =
            |input: &TracedInput, point| input.comparisons.get(&point).map(|[a, b]| a.saturating_sub(*b));
        let (point, choices) = match difference(&earlier, point).zip(difference(input, point)) {
            Some((before, after)) => {
                (point, interpolated((&earlier.choices, before), (&input.choices, after))?)
            }
            None => {
                let is_lost = |&(point, [left, right]): &(&TracePoint, &[i128; 2])| {
                    left != right && difference(&earlier, *point) == Some(0)
                };
                let (lost, sides) = input.comparisons.iter().rfind(is_lost)?;
                (*lost, toward(self.spec, &input.choices, *sides, rng))
            }
        };
        let aim = Some((point, input.clone(), steps.checked_sub(1)?));
        Some(Trial { test: self.spec.replay_filled(&choices, rng)?, aim })
    }

    fn trial(&mut self, corpus: &Corpus, rng: &mut Rng) -> Option<Trial> {
        let test = match (corpus.seeds.get(self.samples), rng.below(8)) {
            (Some(sample), _) => {
                self.samples += 1;
                self.spec.replay_test(sample, false)
            }
            (_, roll) if roll == 0 || self.kept.is_empty() => {
                let scale = Scale::up_to(rng.pick(&[2, 3, 4, 6, 8, 12, 30, 100]), rng);
                self.spec.generate_pack(rng, scale, 1, 0).ok()?.pop()
            }
            (_, roll) => {
                let aimed =
                    (roll > 2).then(|| self.follow_ups.pop_front().or_else(|| self.aimed(rng))).flatten();
                if aimed.is_some() {
                    return aimed;
                }
                self.changed(rng)
            }
        };
        test.map(|test| Trial { test, aim: None })
    }

    /// An input that is changed toward the target that has had the fewest tries.
    fn aimed(&mut self, rng: &mut Rng) -> Option<Trial> {
        let (&point, target) = self.targets.iter_mut().min_by_key(|(_, target)| target.tries)?;
        target.tries = target.tries.saturating_add(1);
        let others = Vec::from_iter(self.kept.iter().filter(|kept| kept.comparisons.contains_key(&point)));
        let best = &self.kept[target.best];
        let is_met = best.comparisons.get(&point).is_some_and(|[left, right]| left == right);
        let kept = if rng.one_in(3) || is_met && !rng.one_in(3) { rng.pick(&others) } else { best };
        let choices = toward(self.spec, &kept.choices, *kept.comparisons.get(&point)?, rng);
        Some(Trial {
            test: self.spec.replay_filled(&choices, rng)?,
            aim: Some((point, kept.clone(), MOST_STEPS)),
        })
    }

    fn changed(&self, rng: &mut Rng) -> Option<Test> {
        // The latest have got furthest.
        let back = match rng.one_in(2) {
            true => rng.any_order_up_to(self.kept.len() as u128 - 1) as usize,
            false => rng.below(self.kept.len()),
        };
        let TracedInput { choices, comparisons } = &self.kept[self.kept.len() - 1 - back];
        let constants = (self.guidance.constants)();
        let sides = comparisons.values().nth(rng.below(comparisons.len().max(1)));
        let choices = match (rng.below(4), sides) {
            (0, Some(sides)) => toward(self.spec, choices, *sides, rng),
            (1, _) if !constants.is_empty() => with_constant(self.spec, choices, constants, rng),
            _ => mutated(choices, rng),
        };
        self.spec.replay_filled(&choices, rng)
    }

    fn untraced(&self, rng: &mut Rng) -> Vec<Test> {
        let (wanted, mut bytes) = (if self.packs { MOST_IN_PACK } else { 1 }, 0);
        let fits = |test: &Test| {
            bytes += test.text.len();
            bytes <= PACK_BYTES
        };
        let mut tests = Vec::from_iter((0..wanted).filter_map(|_| self.changed(rng)).take_while(fits));
        self.spec.keep_fitting(&mut tests);
        tests
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Guided<'s> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        if self.rest > 0 {
            self.rest -= 1;
            let is_due = self.rest % UNTRACED_ONE_IN == 1 && !self.kept.is_empty() && !self.is_reference_slow;
            return Ok(is_due.then(|| Batch::new(Origin::Guided, self.untraced(rng)).into()));
        }
        if self.round.len() == ROUND {
            self.end_round(rng);
        }
        if let Some(test) = self.to_judge.pop_front() {
            return Ok(Some(Batch::new(Origin::Novel, vec![test]).into()));
        }
        if !(self.guidance.can_trace)(corpus.tests) {
            return Ok(None);
        }
        let Some(trial) = (0..ROUND).find_map(|_| self.trial(corpus, rng)) else {
            self.rest = LEAST_REST;
            return Ok(Some(Batch::new(Origin::Guided, Vec::new()).into()));
        };
        let batch = Batch::new(Origin::Traced(self.round.len()), vec![trial.test.clone()]);
        self.round.push(trial);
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
    use crate::edits::tracing::Comparison;

    /// After how many traced runs it proposes an input on which every comparison of `program` is equal. The program
    /// stops at the first that is not.
    fn runs_to_pass(text: &str, program: impl Fn(&[i128]) -> Vec<[i128; 2]>) -> Option<usize> {
        let (spec, mut corpus, mut runs) = (spec(text), Corpus::default(), 0);
        let none = Default::default();
        let constants = || &none;
        let mut guided = Guided::new(&spec, false, Guidance { constants: &constants, can_trace: &|_| true });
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
    fn it_finds_another_way_through_an_equality_for_what_follows() {
        let program = |it: &[i128]| vec![[it[0] - it[1], it[2] + 77_777], [i128::from(it[2] > 1_000_000), 1]];
        assert!(runs_to_pass("1..1e9, 1..1e9, 0..1e9", program).unwrap() < 400);
    }

    #[test]
    fn it_meets_a_multiple_a_remainder_and_a_sum() {
        assert!(runs_to_pass("0..1e9", |it| vec![[it[0] * 7 + 3, 7 * 123_456_789 + 3]]).unwrap() < 600);
        assert!(runs_to_pass("1e6..1e9", |it| vec![[it[0] % 999_983, 777_777]]).unwrap() < 600);
        let sum = |it: &[i128]| vec![[it[0], 37], [it[1..].iter().sum(), 987_654_321]];
        assert!(runs_to_pass("n: 1..1000\nlist(n, 1..1e9)", sum).unwrap() < 1500);
    }
}
