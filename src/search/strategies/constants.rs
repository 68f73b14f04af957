//! Small random inputs with the constants of the programs' sources in them. That needs no build.

use super::mutation::with_constant;
use super::strategy::{Proposal, Strategy};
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

pub struct WithConstants {
    /// With the programs' words among those that it favours.
    spec: Spec,
    packs: bool,
    has_words: bool,
    proposed: u64,
    rest: u64,
}

impl WithConstants {
    pub fn new(spec: &Spec, packs: bool, words: impl IntoIterator<Item = String>) -> Self {
        let (mut own, words) = (spec.clone(), Vec::from_iter(words));
        let has_words = !words.is_empty();
        own.mentions.words.extend(words);
        Self { spec: own, packs, has_words, proposed: 0, rest: 0 }
    }

    fn test(&self, corpus: &Corpus, rng: &mut Rng) -> Option<Test> {
        let scale = Scale::up_to(rng.pick(&[2, 3, 5, 8, 20]), rng);
        let test = self.spec.generate_pack(rng, scale, 1, 0).ok()?.pop()?;
        if corpus.constants.is_empty() || self.has_words && rng.one_in(3) {
            return Some(test);
        }
        let choices = self.spec.read("", &self.spec.alone(&test)).ok()?.choices;
        self.spec.replay_filled(&with_constant(&choices, &corpus.constants, rng), rng)
    }
}

impl<'s, 'a> Strategy<'s, 'a> for WithConstants {
    fn propose(&mut self, corpus: &Corpus, rng: &mut Rng) -> Result<Option<Proposal<'s, 'a>>> {
        if self.rest > 0 || corpus.tests < FIRST_TEST || corpus.constants.is_empty() && !self.has_words {
            self.rest = self.rest.saturating_sub(1);
            return Ok(None);
        }
        self.proposed += 1;
        self.rest = 4 << (self.proposed / (TRIES * (corpus.constants.len() as u64 + 4))).min(3);
        let wanted = if self.packs { MOST_IN_PACK } else { 1 };
        let mut tests = Vec::from_iter((0..wanted).filter_map(|_| self.test(corpus, rng)));
        tests.truncate(self.spec.fitting(&tests).max(1));
        Ok(Some(Batch::new(Origin::Guided, tests).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::spec;
    use super::*;

    #[test]
    fn a_constant_becomes_a_value_or_a_count_and_a_word_is_spelt() {
        let spec = spec("n: 1..999, 0..1e9\nlist(n, 1..9)\nstring(1..20, \"a-z\")");
        let mut strategy = WithConstants::new(&spec, false, ["xylophone".to_owned()]);
        let mut corpus = Corpus::default();
        (corpus.constants, corpus.tests) = (vec![737, 86_400], FIRST_TEST);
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
