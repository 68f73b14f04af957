//! Inputs that a slow reference can answer, in place of those that it could not.
//!
//! Every number of the spec has a ceiling, which starts low. Half of the draws lift one, and a quick answer keeps it
//! there. So the number that costs time stays small, and the others grow to their limits.

use super::random::PACK_BYTES;
use super::strategy::{Effort, Feedback, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::spec::{Magnitudes, Scale, Spec};

/// In binary digits.
const FIRST_CEILING: u8 = 3;
const MOST_IN_PACK: usize = 256;

/// Each batch that goes unanswered earns it so many turns, up to a stock.
const TURNS_PER_MISS: u64 = 2;
const MOST_TURNS: u64 = 64;

pub struct Affordable<'s> {
    spec: &'s Spec,
    packs: bool,
    /// It acts only while at least one in so many of the other batches has gone unanswered.
    one_in: u64,
    batches: u64,
    misses: u64,
    turns: u64,
    ceilings: Magnitudes,
    /// How large each number has been in any batch.
    seen: Magnitudes,
    /// How often each has been above its ceiling in a test that was not answered quickly.
    setbacks: [u8; Magnitudes::PLACES],
    pack: usize,
}

impl<'s> Affordable<'s> {
    pub fn new(spec: &'s Spec, packs: bool, one_in: u64) -> Self {
        let (ceilings, seen, setbacks) =
            (Magnitudes::all(FIRST_CEILING), Default::default(), Default::default());
        Self { spec, packs, one_in, batches: 0, misses: 0, turns: 0, ceilings, seen, setbacks, pack: 2 }
    }

    /// The ceilings with one of them higher, unless chance spares one that has had setbacks.
    fn lifted(&self, rng: &mut Rng) -> Option<Magnitudes> {
        let open =
            Vec::from_iter((0..Magnitudes::PLACES).filter(|&place| self.ceilings[place] < self.seen[place]));
        let place = *open.get(rng.below(open.len().max(1)))?;
        let (mut lifted, setbacks) = (self.ceilings, self.setbacks[place]);
        lifted[place] = lifted[place].saturating_add(if setbacks == 0 { 1 + lifted[place] / 3 } else { 1 });
        rng.one_in(1 << (2 * setbacks.min(8))).then_some(lifted)
    }

    fn learn(&mut self, test: Magnitudes, effort: Effort, corpus: &mut Corpus) {
        let above =
            Vec::from_iter((0..Magnitudes::PLACES).filter(|&place| test[place] > self.ceilings[place]));
        if effort == Effort::Quick {
            self.ceilings = self.ceilings.union(test);
        } else if above.is_empty() {
            // Together they cost too much. Those that are free soon rise again.
            for place in 0..Magnitudes::PLACES {
                self.ceilings[place] -= u8::from(test[place] == self.ceilings[place] && test[place] > 1);
            }
        } else {
            above.into_iter().for_each(|place| self.setbacks[place] = self.setbacks[place].saturating_add(1));
        }
        let is_costly =
            |place: &usize| self.setbacks[*place] > 1 && self.ceilings[*place] < self.seen[*place];
        let costliest = (0..Magnitudes::PLACES).filter(is_costly).max_by_key(|&place| self.setbacks[place]);
        corpus.costly =
            costliest.and_then(|place| Some((self.spec.name_at(place)?.into(), self.ceilings[place])));
    }
}

impl<'s, 'a> Strategy<'s, 'a> for Affordable<'s> {
    fn propose(&mut self, _: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        if self.turns == 0 || self.misses.saturating_mul(self.one_in) < self.batches {
            return Ok(None);
        }
        self.turns -= 1;
        let (mut tests, mut bytes) = (Vec::new(), 0);
        match self.lifted(rng).filter(|_| rng.one_in(2)) {
            Some(lifted) => {
                let count = rng.pick(&[8, Scale::LIMITS.count]);
                tests.extend(self.spec.test_within(lifted, rng, Scale { count, ..Scale::LIMITS }));
            }
            None => {
                for _ in 0..if self.packs && rng.one_in(2) { self.pack } else { 1 } {
                    let mut scale = Scale::up_to(rng.pick(&[3, 5, 8, 8, 20, 100, 3000]), rng);
                    scale.magnitude = rng.pick(&[scale.magnitude, u128::MAX]);
                    let test =
                        self.spec.test_within(self.ceilings, rng, scale).filter(|_| bytes < PACK_BYTES);
                    bytes += test.as_ref().map_or(0, |test| test.text.len());
                    tests.extend(test);
                }
            }
        }
        if tests.is_empty() {
            // The spec's rules ask for larger numbers.
            self.ceilings = self.lifted(rng).unwrap_or(self.ceilings);
        }
        tests.truncate(self.spec.fitting(&tests).max(1));
        Ok(Some(Batch::new(Origin::Affordable, tests).into()))
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        let Some(effort) = feedback.effort else { return };
        match (batch.origin, &*batch.tests) {
            (Origin::Affordable, [test]) => self.learn(test.magnitudes, effort, corpus),
            (Origin::Affordable, _) if effort == Effort::Quick => self.pack = MOST_IN_PACK.min(self.pack + 2),
            (Origin::Affordable, _) => self.pack = 2.max(self.pack / 2),
            (Origin::Random, tests) => {
                self.seen = tests.iter().fold(self.seen, |seen, test| seen.union(test.magnitudes));
                self.batches += 1;
                if effort == Effort::TooSlow {
                    (self.misses, self.turns) =
                        (self.misses + 1, MOST_TURNS.min(self.turns + TURNS_PER_MISS));
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{numbers, spec};
    use super::*;

    #[test]
    fn the_number_that_costs_time_stays_small_and_the_others_grow() {
        let spec = spec("n: 1..100, h: 1..1e18, x: 1..1e9\nlist(n, 0..1)");
        let (mut strategy, mut corpus) = (Affordable::new(&spec, false, 4), Corpus::default());
        let feedback = |effort| Feedback { effort: Some(effort), ..Feedback::default() };
        assert!(strategy.propose(&corpus, &mut Rng::new(1, 0)).unwrap().is_none());
        let (mut answered, mut slow) = (Vec::new(), 0);
        for turn in 0..600 {
            let rng = &mut Rng::new(1, turn);
            let missed = Batch::new(Origin::Random, spec.generate_pack(rng, Scale::LIMITS, 1, 0).unwrap());
            strategy.observe(&missed, &feedback(Effort::TooSlow), &mut corpus);
            let batch = strategy.propose(&corpus, rng).unwrap().unwrap().batch;
            let input = numbers(str::from_utf8(&batch.tests[0].text).unwrap());
            let effort = if input[1] < 1 << 16 { Effort::Quick } else { Effort::TooSlow };
            strategy.observe(&batch, &feedback(effort), &mut corpus);
            slow += usize::from(effort != Effort::Quick);
            answered.extend((effort == Effort::Quick).then_some(input));
        }
        assert!(slow <= 6, "{slow}");
        assert!(answered.iter().any(|it| it[0] > 64 && it[1] > 1 << 12 && it[2] > 1 << 29));
        assert_eq!(corpus.costly.unwrap().0, "h");
    }
}
