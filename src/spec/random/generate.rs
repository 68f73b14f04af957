//! Whole inputs and tests from the random source: drawing again until one is valid.

use super::recipe::{Recipe, SiteRecipe};
use super::scale::Scale;
use super::source::RandomSource;
use crate::diagnostic::Result;
use crate::rng::Rng;
use crate::spec::model::{MOST_INPUT, Spec};
use crate::spec::pack::Test;
use crate::spec::walk::{StopCause, Walk, WalkStop};

/// How many draws, and how many steps in them, may be dropped before the spec is blamed.
const MOST_ATTEMPTS: usize = 20_000;
const MOST_WASTE: usize = 30_000_000;
/// The largest input that is made only to see that one can be.
const MOST_TRIAL_STEPS: usize = 1_200_000;

/// The most tests and bytes in an input from a recipe, and how many of those tests are made afresh.
const MOST_FOLLOWED_TESTS: usize = 1_000_000;
const MOST_FOLLOWED_BYTES: usize = 32 << 20;
const DIFFERENT_TESTS: usize = 1000;

impl Spec {
    /// A whole valid input at about `scale`.
    pub fn generate(&self, rng: &mut Rng, scale: Scale) -> Result<Vec<u8>> {
        self.draw(rng, scale, false, None).map(|walk| walk.text)
    }

    /// Whether small inputs are found within `most_waste` steps, with small numbers and with large ones.
    pub fn generates(&self, most_waste: usize) -> bool {
        for (count, magnitude) in [(2, 2), (5, 100), (12, u128::MAX)] {
            let (rng, scale) = (&mut Rng::new(0, count as u64), Scale { count, magnitude, full: false });
            match self.draw_within(most_waste, rng, scale, true, None) {
                // It has no small inputs.
                Ok(walk) if walk.steps > most_waste => break,
                Ok(_) => {}
                Err(_) => return false,
            }
        }
        true
    }

    /// One valid test at about `scale`.
    pub(in crate::spec) fn generate_test(&self, rng: &mut Rng, scale: Scale) -> Result<Test> {
        self.draw(rng, scale, true, None).map(|walk| Test::of(self, &walk))
    }

    /// The same, unless that takes over `most_waste` steps to find.
    pub(in crate::spec) fn test_for_little(
        &self,
        most_waste: usize,
        rng: &mut Rng,
        scale: Scale,
    ) -> Option<Test> {
        self.draw_within(most_waste, rng, scale, true, None).ok().map(|walk| Test::of(self, &walk))
    }

    /// One test of the largest size, in the shape of `recipe`.
    pub fn largest_test(&self, recipe: &Recipe) -> Result<Test> {
        let rng = &mut Rng::new(recipe.seed, 0);
        self.draw(rng, Scale::LIMITS, true, Some(recipe)).map(|walk| Test::of(self, &walk))
    }

    /// Up to `most` tests that fit into one input, or fewer once they have `room` bytes.
    pub fn generate_pack(&self, rng: &mut Rng, scale: Scale, most: usize, room: usize) -> Result<Vec<Test>> {
        let most = most.min(self.most_tests().unwrap_or(most));
        // Each test also holds its share of every sum.
        let most = most.min(MOST_INPUT.0 as usize / size_of::<i128>() / self.sums.len().max(1));
        let (mut tests, mut bytes) = (Vec::new(), 0);
        while tests.is_empty() || tests.len() < most && bytes < room {
            // Small tests should differ in size.
            let scale = Scale { full: scale.full && (tests.is_empty() || scale.count > 1000), ..scale };
            tests.push(self.generate_test(rng, scale)?);
            bytes += tests[tests.len() - 1].text.len();
            if tests.len().is_power_of_two() && self.fitting(&tests) < tests.len() {
                break;
            }
        }
        self.keep_fitting(&mut tests);
        Ok(tests)
    }

    /// The input that `recipe` makes. If it `packs`, it holds as many tests as fit.
    pub fn follow(&self, recipe: &Recipe, packs: bool) -> Result<Vec<u8>> {
        let rng = &mut Rng::new(recipe.seed, 0);
        let most = self.most_tests().filter(|_| packs).unwrap_or(1).min(MOST_FOLLOWED_TESTS);
        let mut make = |scale, recipe: &Recipe| {
            self.draw(rng, scale, true, Some(recipe)).map(|walk| Test::of(self, &walk))
        };
        let fitting = |tests: &[Test]| {
            let room =
                MOST_FOLLOWED_BYTES / tests.iter().map(|test| test.text.len()).max().unwrap_or(0).max(1);
            self.fitting(tests.iter().cycle().take(most.min(room))).max(1)
        };
        let (mut scale, mut tests) = (Scale::LIMITS, vec![make(Scale::LIMITS, recipe)?]);
        let wanted = recipe.tests.min(most);
        while fitting(&tests) < wanted && scale.count > 1 {
            let size = if tests[0].lead > 0 { tests[0].lead } else { tests[0].size.choices };
            scale.count = (scale.count.min(size as usize) * fitting(&tests) / wanted).max(1);
            tests[0] = make(scale, recipe)?;
        }
        // Tests that are all the same would flatter a program that remembers its answers.
        for salt in 1..fitting(&tests).min(DIFFERENT_TESTS) as u64 {
            let styles = recipe.styles.iter().map(|&style| SiteRecipe { salt: style.salt ^ salt, ..style });
            tests.push(make(scale, &Recipe { styles: styles.collect(), ..recipe.clone() })?);
        }
        Ok(self.pack((0..fitting(&tests)).map(|index| &*tests[index % tests.len()].text)))
    }

    fn draw<'a>(
        &'a self,
        rng: &'a mut Rng,
        scale: Scale,
        single: bool,
        recipe: Option<&'a Recipe>,
    ) -> Result<Walk<'a, RandomSource<'a>>> {
        self.draw_within(MOST_WASTE, rng, scale, single, recipe)
    }

    fn draw_within<'a>(
        &'a self,
        most_waste: usize,
        rng: &'a mut Rng,
        scale: Scale,
        single: bool,
        recipe: Option<&'a Recipe>,
    ) -> Result<Walk<'a, RandomSource<'a>>> {
        let random = RandomSource::new(self, rng, scale, recipe);
        let mut walk = Walk::new(self, random);
        walk.single = single;
        let mut dropped: Vec<(usize, Box<WalkStop>)> = Vec::new();
        for attempt in 0.. {
            walk.source.start();
            walk.most_steps = walk.source.most_steps().min(most_waste.max(MOST_TRIAL_STEPS));
            let Err(stop) = walk.run() else { return Ok(walk) };
            if stop.cause == StopCause::Mistake {
                return Err(self.mistake(&stop));
            }
            // Such a draw did much work in what may be few steps.
            walk.waste += if stop.cause == StopCause::Silent { MOST_WASTE / 8 } else { walk.checks / 8 };
            walk.source.back_off(attempt, stop.cause, walk.steps);
            match dropped.iter_mut().find(|(_, earlier)| earlier.site == stop.site) {
                Some((times, _)) => *times += 1,
                None => dropped.push((1, stop)),
            }
            walk.waste += walk.steps + self.sites.len() / 8;
            if attempt >= MOST_ATTEMPTS || walk.waste + attempt > most_waste {
                break;
            }
        }
        dropped.sort_by_key(|(times, _)| std::cmp::Reverse(*times));
        Err(self.unmet(&dropped[0].1))
    }
}
