//! Single tests, and packing many of them into one valid input.

use super::checked::End;
use super::expr::IndexedLists;
use super::magnitudes::Magnitudes;
use super::model::Spec;
use super::walk::{ChoiceSource, Walk};
use crate::shrink::{Site, Size};

/// One test of a spec that packs, or else one whole input.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Test {
    /// Without the count before it or the terminator after it.
    pub text: Box<[u8]>,
    pub size: Size,
    pub magnitudes: Magnitudes,
    /// The value of the spec's first named count, which is how people say how large a test is.
    pub lead: u32,
    /// The work of making it that its text does not show, in steps.
    overhead: u32,
    /// What it adds to each sum over all tests.
    pub(super) sums: Box<[i128]>,
}

impl Test {
    /// An input that no spec made.
    pub fn whole(text: Vec<u8>) -> Self {
        let tokens = || text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let size = Size { tokens: tokens().count() as u32, choices: text.len() as u32, weight: 0 };
        let digits = tokens().filter(|token| token.iter().all(u8::is_ascii_digit)).map(<[u8]>::len).max();
        let magnitudes = Magnitudes::all((digits.unwrap_or(0).min(38) * 10 / 3) as u8);
        Self { text: text.into(), size, magnitudes, ..Self::default() }
    }

    /// What a walk with `single` set has just made.
    pub(super) fn of<S: ChoiceSource>(spec: &Spec, walk: &Walk<S>) -> Self {
        let value = |site: Site| walk.values[site as usize];
        let (text, sums) = match &spec.packing {
            Some(packing) => {
                (&walk.text[walk.tests[0].clone()], packing.sums.iter().copied().map(value).collect())
            }
            None => (&walk.text[..], Box::default()),
        };
        Self {
            text: text.into(),
            size: walk.size,
            magnitudes: walk.magnitudes,
            lead: spec.lead.map_or(0, |site| value(site).clamp(0, u32::MAX.into()) as u32),
            overhead: walk.overhead().try_into().unwrap_or(u32::MAX),
            sums,
        }
    }

    /// Its bytes, and as many again as could have been made in the time that went to waste.
    pub fn cost(&self) -> u64 {
        const BYTES_PER_STEP: u64 = 6;
        self.text.len() as u64 + BYTES_PER_STEP * u64::from(self.overhead)
    }
}

impl Spec {
    /// Whether several tests can share an input.
    pub fn packs(&self) -> bool {
        self.packing.is_some()
    }

    /// The most tests that an input may hold, if the spec says.
    pub fn most_tests(&self) -> Option<usize> {
        match &self.packing {
            Some(packing) => (packing.end == End::Counted).then_some(packing.most),
            None => Some(1),
        }
    }

    /// How many of `tests`, from the first on, make a valid input together. One always does.
    pub fn fitting<'t>(&self, tests: impl IntoIterator<Item = &'t Test>) -> usize {
        let Some(packing) = &self.packing else { return tests.into_iter().take(1).count() };
        let mut values = vec![0i128; self.sites.len()];
        let fits = |test: &&Test| {
            for (&sum, term) in packing.sums.iter().zip(&test.sums) {
                values[sum as usize] = values[sum as usize].saturating_add(*term);
            }
            packing.requirements.iter().all(|condition| {
                condition.evaluate(&values, &IndexedLists::new()).is_ok_and(|holds| holds != 0)
            })
        };
        tests.into_iter().take(packing.most).take_while(fits).count()
    }

    /// Drops those of `tests` that do not fit in one input with the ones before them.
    pub fn keep_fitting(&self, tests: &mut Vec<Test>) {
        tests.truncate(self.fitting(&*tests).max(1));
    }

    /// The input that holds the tests with these texts, which must fit together.
    pub fn pack<'t>(&self, tests: impl ExactSizeIterator<Item = &'t [u8]>) -> Vec<u8> {
        let end = self.packing.as_ref().map(|packing| &packing.end);
        let mut input = Vec::new();
        if end == Some(&End::Counted) {
            input.extend(format!("{}\n", tests.len()).bytes());
        }
        let is_separated = self.packing.as_ref().is_some_and(|packing| packing.is_separated);
        for (index, test) in tests.enumerate() {
            input.extend((is_separated && index > 0).then_some(b'\n'));
            input.extend_from_slice(test);
        }
        if let Some(End::Line(line)) = end {
            input.extend(line.bytes().chain([b'\n']));
        }
        input
    }

    /// The input that holds only `test`.
    pub fn alone(&self, test: &Test) -> Vec<u8> {
        self.pack([&*test.text].into_iter())
    }
}
