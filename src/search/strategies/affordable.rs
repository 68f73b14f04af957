//! Inputs that the programs are quick on, where others go unanswered or take nearly all the time.
//!
//! Every number of the spec has a ceiling, which starts low. Half of the draws lift one, and a quick run keeps it
//! there. So the number that costs time stays small, and the others grow to their limits.

use std::time::Duration;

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
/// Many is one in so many.
const MANY_MISSES: u64 = 3;

/// What a quick batch may take beyond the quickest.
const QUICK: Duration = Duration::from_millis(10);
/// Slow batches get so many times as long as quick ones, after a head start in which the search gets to the limits.
const MOST_SLOW_SHARE: u32 = 2;
const HEAD_START: Duration = Duration::from_secs(2);

pub struct Affordable<'s> {
    spec: &'s Spec,
    packs: bool,
    /// Times differ from run to run. So in a search that is to repeat, it acts only if many batches go unanswered.
    must_repeat: bool,
    /// The least CPU time and wall time of any batch.
    quickest: Option<[Duration; 2]>,
    /// The time that quick batches have taken, and that of the others.
    spent: [Duration; 2],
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
    pub fn new(spec: &'s Spec, packs: bool, must_repeat: bool) -> Self {
        let (ceilings, seen, setbacks) =
            (Magnitudes::all(FIRST_CEILING), Default::default(), Default::default());
        let (quickest, spent, batches, misses, turns) = Default::default();
        Self {
            spec,
            packs,
            must_repeat,
            quickest,
            spent,
            batches,
            misses,
            turns,
            ceilings,
            seen,
            setbacks,
            pack: 2,
        }
    }

    fn is_due(&self) -> bool {
        match self.must_repeat {
            true => self.turns > 0 && self.misses * MANY_MISSES >= self.batches,
            false => self.turns > 0 || self.spent[1] > self.spent[0] * MOST_SLOW_SHARE + HEAD_START,
        }
    }

    /// By either measure: a busy machine adds to the wall time, and a warm process is charged CPU time for a start.
    fn is_quick(&mut self, Effort { cpu, wall, is_too_slow }: Effort) -> bool {
        if is_too_slow {
            return false;
        }
        let [least_cpu, least_wall] = self.quickest.get_or_insert([cpu, wall]);
        (*least_cpu, *least_wall) = (cpu.min(*least_cpu), wall.min(*least_wall));
        cpu <= *least_cpu * 5 / 4 + QUICK || wall <= *least_wall * 3 + QUICK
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

    fn learn(&mut self, test: Magnitudes, is_quick: bool, corpus: &mut Corpus) {
        let above =
            Vec::from_iter((0..Magnitudes::PLACES).filter(|&place| test[place] > self.ceilings[place]));
        if is_quick {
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
        if !self.is_due() {
            return Ok(None);
        }
        self.turns = self.turns.saturating_sub(1);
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
                    let test = self.spec.test_within(self.ceilings, rng, scale);
                    bytes += test.as_ref().map_or(0, |test| test.text.len());
                    tests.extend(test);
                    if bytes >= PACK_BYTES {
                        break;
                    }
                }
            }
        }
        if tests.is_empty() {
            // The spec's rules ask for larger numbers.
            self.ceilings = self.lifted(rng).unwrap_or(self.ceilings);
        }
        self.spec.keep_fitting(&mut tests);
        Ok(Some(Batch::new(Origin::Affordable, tests).into()))
    }

    fn observe(&mut self, batch: &Batch, feedback: &Feedback, corpus: &mut Corpus) {
        let Some(effort) = feedback.effort else {
            // An empty batch of its own must use up its share too.
            self.spent[0] += if batch.origin == Origin::Affordable { QUICK } else { Duration::ZERO };
            return;
        };
        let is_quick = self.is_quick(effort);
        // What a quick batch takes beyond its CPU time goes to starting servers and to cross-checks.
        let time = if is_quick { effort.wall.min(effort.cpu + QUICK) } else { effort.wall };
        self.spent[usize::from(!is_quick && batch.origin != Origin::Affordable)] += time;
        match (batch.origin, &*batch.tests) {
            (Origin::Affordable, [test]) => self.learn(test.magnitudes, is_quick, corpus),
            (Origin::Affordable, _) if is_quick => self.pack = MOST_IN_PACK.min(self.pack + 2),
            (Origin::Affordable, _) => self.pack = 2.max(self.pack / 2),
            (Origin::Random, tests) => {
                self.seen = tests.iter().fold(self.seen, |seen, test| seen.union(test.magnitudes));
                self.batches += 1;
                if effort.is_too_slow {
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

    /// Of a batch that took so many milliseconds, or went unanswered.
    fn feedback(time: Option<u64>) -> Feedback {
        let wall = Duration::from_millis(time.unwrap_or(0));
        Feedback {
            effort: Some(Effort { cpu: wall, wall, is_too_slow: time.is_none() }),
            ..Feedback::default()
        }
    }

    #[test]
    fn quick_inputs_get_a_third_of_the_time_unless_the_search_must_repeat() {
        let spec = spec("1..1e9");
        let own_turns = |must_repeat| {
            let (mut strategy, mut corpus) = (Affordable::new(&spec, false, must_repeat), Corpus::default());
            for time in [2, 5000, 3000] {
                strategy.observe(
                    &Batch::whole(Origin::Random, Some(b"1\n".into())),
                    &feedback(Some(time)),
                    &mut corpus,
                );
            }
            let turn = |turn| {
                let batch = strategy.propose(&corpus, &mut Rng::new(1, turn)).unwrap()?.batch;
                strategy.observe(&batch, &feedback(Some(2)), &mut corpus);
                Some(())
            };
            (0..9999).map_while(turn).count()
        };
        assert_eq!([own_turns(false), own_turns(true)], [1499, 0]);
    }

    #[test]
    fn the_number_that_costs_time_stays_small_and_the_others_grow() {
        let spec = spec("n: 1..100, h: 1..1e18, x: 1..1e9\nlist(n, 0..1)");
        let (mut strategy, mut corpus) = (Affordable::new(&spec, false, true), Corpus::default());
        assert!(strategy.propose(&corpus, &mut Rng::new(1, 0)).unwrap().is_none());
        let (mut answered, mut slow) = (Vec::new(), 0);
        for turn in 0..600 {
            let rng = &mut Rng::new(1, turn);
            let missed = Batch::new(Origin::Random, spec.generate_pack(rng, Scale::LIMITS, 1, 0).unwrap());
            strategy.observe(&missed, &feedback(None), &mut corpus);
            let batch = strategy.propose(&corpus, rng).unwrap().unwrap().batch;
            let input = numbers(str::from_utf8(&batch.tests[0].text).unwrap());
            let time = (input[1] < 1 << 16).then_some(1);
            strategy.observe(&batch, &feedback(time), &mut corpus);
            slow += usize::from(time.is_none());
            answered.extend(time.map(|_| input));
        }
        assert!(slow <= 6, "{slow}");
        assert!(answered.iter().any(|it| it[0] > 64 && it[1] > 1 << 12 && it[2] > 1 << 29));
        assert_eq!(corpus.costly.unwrap().0, "h");
    }
}
