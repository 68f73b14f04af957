//! What a strategy proposes: tests that make one valid input together.

use std::borrow::Cow;

use crate::judge::LoadedCase;
use crate::spec::{Recipe, Spec, Test};

/// Tests are numbered as a search first meets them.
pub type TestId = u32;

/// It may be empty, so that the search gets to look at the clock.
#[derive(Debug)]
pub struct Batch<'s, 'a> {
    pub tests: Cow<'s, [Test]>,
    /// One for each test, given by the corpus. A test that has none is new, and is not remembered.
    pub ids: Vec<Option<TestId>>,
    /// How many new tests the search had before it. The corpus knows.
    pub earlier_tests: u64,
    pub origin: Origin,
    /// Its one test is a whole input, which needs no packing.
    pub is_whole: bool,
    /// The search loses nothing if some of its tests stay undecided. The corpus knows.
    pub is_expendable: bool,
    /// The stored case that it is, whose arguments and files its tests get.
    pub stored: Option<Box<LoadedCase<'a>>>,
    /// What made it, if that can be changed a step at a time.
    pub recipe: Option<Recipe>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Stored,
    Generator,
    /// The spec has so few tests that they are taken in turn.
    Listed,
    Random,
    /// By the programs' constants, or by what they did on other inputs.
    Guided,
    /// It has done something new in the tracing builds.
    Novel,
    /// Within what a slow reference can answer.
    Affordable,
    /// It is only to be run in the tracing builds, and is no test of the search. This is its place in its round.
    Traced(usize),
    /// Listed tests once more, in other company.
    Repacked,
    /// A listed test once more, as an input of its own.
    Proof,
}

impl Origin {
    /// Whether its tests are meant to be new, so that they count toward `--count` and an old one is dropped.
    pub fn seeks_new_tests(self) -> bool {
        matches!(
            self,
            Self::Generator | Self::Listed | Self::Random | Self::Guided | Self::Novel | Self::Affordable
        )
    }

    /// If so, no validator has seen it yet.
    pub fn is_from_spec(self) -> bool {
        !matches!(self, Self::Stored | Self::Generator)
    }
}

impl<'s> Batch<'s, '_> {
    pub fn new(origin: Origin, tests: impl Into<Cow<'s, [Test]>>) -> Self {
        Self {
            tests: tests.into(),
            ids: Vec::new(),
            earlier_tests: 0,
            origin,
            is_whole: false,
            is_expendable: false,
            stored: None,
            recipe: None,
        }
    }

    pub fn whole(origin: Origin, input: Option<Vec<u8>>) -> Self {
        Self { is_whole: true, ..Self::new(origin, Vec::from_iter(input.map(Test::whole))) }
    }

    /// The input that holds `tests`, which are some of its own.
    pub fn input_of<'t>(
        &self,
        spec: Option<&Spec>,
        tests: impl ExactSizeIterator<Item = &'t Test>,
    ) -> Vec<u8> {
        let texts = tests.map(|test| &*test.text);
        match spec.filter(|_| !self.is_whole) {
            Some(spec) => spec.pack(texts),
            None => Vec::from_iter(texts).concat(),
        }
    }

    /// `None` if it is empty.
    pub fn input(&self, spec: Option<&Spec>) -> Option<Vec<u8>> {
        (!self.tests.is_empty()).then(|| self.input_of(spec, self.tests.iter()))
    }
}
