//! Small random inputs with the constants of the programs' sources in them. That needs no build.

use super::aiming::with_constant;
use super::strategy::{Guidance, Proposal, Strategy};
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::corpus::Corpus;
use crate::spec::{Scale, Spec, Test};

/// Most faults show before this many tests, and need no help.
const FIRST_TEST: u64 = 50;

/// Its share of the turns falls by half whenever each constant has had about so many more.
const TRIES: u64 = 24;
const MOST_IN_PACK: usize = 32;

pub struct WithConstants<'s> {
    spec: &'s Spec,
    packs: bool,
    guidance: Guidance<'s>,
    proposed: u64,
    rest: u64,
}

impl<'s> WithConstants<'s> {
    pub fn new(spec: &'s Spec, packs: bool, guidance: Guidance<'s>) -> Self {
        Self { spec, packs, guidance, proposed: 0, rest: 0 }
    }

    fn test(&self, rng: &mut Rng) -> Option<Test> {
        let scale = Scale::up_to(rng.pick(&[2, 3, 5, 8, 20]), rng);
        let test = self.spec.generate_pack(rng, scale, 1, 0).ok()?.pop()?;
        let choices = self.spec.read("", &self.spec.alone(&test)).ok()?.choices;
        self.spec.replay_filled(&with_constant(self.spec, &choices, (self.guidance.constants)(), rng), rng)
    }
}

impl<'s, 'a> Strategy<'s, 'a> for WithConstants<'s> {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        if self.rest > 0 || corpus.tests < FIRST_TEST || (self.guidance.constants)().is_empty() {
            self.rest = self.rest.saturating_sub(1);
            return Ok(None);
        }
        self.proposed += 1;
        self.rest =
            4 << (self.proposed / (TRIES * ((self.guidance.constants)().numbers.len() as u64 + 4))).min(3);
        let wanted = if self.packs { MOST_IN_PACK } else { 1 };
        let mut tests = Vec::from_iter((0..wanted).filter_map(|_| self.test(rng)));
        self.spec.keep_fitting(&mut tests);
        Ok(Some(Batch::new(Origin::Guided, tests).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::spec;
    use super::*;
    use crate::edits::SourceConstants;

    #[test]
    fn a_constant_becomes_a_value_or_a_count_and_a_word_is_spelt() {
        let spec = spec("n: 1..999, 0..1e9\nlist(n, 1..9)\nstring(1..20, \"a-z\")");
        let written = SourceConstants { numbers: [737, 86_400].into(), words: ["xylophone".into()].into() };
        let constants = || &written;
        let mut strategy =
            WithConstants::new(&spec, false, Guidance { constants: &constants, can_trace: &|_| false });
        let mut corpus = Corpus::default();
        corpus.tests = FIRST_TEST;
        let proposed =
            (0..2000).filter_map(|turn| strategy.propose(&corpus, &mut Rng::new(1, turn)).unwrap());
        let inputs =
            Vec::from_iter(proposed.filter_map(|it| String::from_utf8(it.batch.input(Some(&spec))?).ok()));
        inputs.iter().for_each(|input| spec.validate("input", input.as_bytes()).unwrap());
        assert!(inputs.iter().any(|input| input.starts_with("737 ") && input.contains(" 9 ")));
        for wanted in [" 86400\n", " 86399\n", " 86401\n", "\nxylophone\n"] {
            assert!(inputs.iter().any(|input| input.contains(wanted)), "{wanted}");
        }
    }
}
