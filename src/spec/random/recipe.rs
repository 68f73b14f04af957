//! Extreme inputs, each made from a few settings for every site, so that a search can climb by changing one.

use super::collisions::HashTable;
use super::distribution::{Distribution, ValuePattern, largest_prime};
use super::shape::TREE_SHAPES;
use crate::rng::Rng;
use crate::shrink::{ChoiceKind, Site};
use crate::spec::model::Spec;
use crate::spec::walk::Pass;

/// The factors whose products are the superior highly composite numbers.
const FACTORS: [i128; 26] =
    [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43, 47];

/// One value of a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RangePoint {
    Highest,
    Lowest,
    /// About the square root of the range's width.
    Root,
    /// So many 65,536ths of the way up.
    Share(u16),
    /// The largest prime.
    Prime,
    /// A large number with many divisors.
    Composite,
}

/// How a site that repeats gets its values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repeated {
    All(RangePoint),
    Drawn(ValuePattern),
    Colliding(HashTable),
}

#[derive(Debug, Clone, Copy)]
pub struct SiteRecipe {
    /// For a count, and for a number that comes once.
    pub point: RangePoint,
    pub values: Repeated,
    /// Which of the shapes a tree has.
    pub tree: usize,
    pub salt: u64,
}

#[derive(Debug, Clone)]
pub struct Recipe {
    pub(super) seed: u64,
    pub(super) styles: Vec<SiteRecipe>,
    /// Tests are made smaller until so many fit in one input.
    pub(super) tests: usize,
    /// What it started from, in words.
    pub title: &'static str,
    /// How many changes it has had since.
    pub changes: usize,
}

/// The values that a style has worked out for one range.
#[derive(Debug, Clone)]
pub struct Styled {
    rng: Rng,
    distribution: Distribution,
    range: Option<(i128, i128)>,
    values: Vec<i128>,
    drawn: usize,
}

impl Recipe {
    /// Whether every value that repeats is at one end of its range, or all of them rise or fall.
    pub fn is_plain(&self) -> bool {
        self.styles.iter().all(|style| {
            matches!(
                style.values,
                Repeated::All(RangePoint::Highest | RangePoint::Lowest)
                    | Repeated::Drawn(ValuePattern::Rising | ValuePattern::Falling)
            )
        })
    }
}

impl RangePoint {
    pub fn within(self, low: i128, high: i128) -> i128 {
        let width = high.abs_diff(low);
        let value = match self {
            Self::Highest => high,
            Self::Lowest => low,
            Self::Root => low.saturating_add_unsigned(width.isqrt()),
            Self::Share(share) => {
                let part = |whole: u128| whole * u128::from(share);
                low.saturating_add_unsigned(part(width >> 16) + (part(width & 0xffff) >> 16))
            }
            Self::Prime => u64::try_from(high).ok().and_then(largest_prime).map_or(high, i128::from),
            Self::Composite => {
                let grow =
                    |value: i128, factor| value.checked_mul(factor).filter(|it| *it <= high).unwrap_or(value);
                FACTORS.into_iter().fold(1, grow)
            }
        };
        value.clamp(low, high)
    }
}

impl Styled {
    pub fn new(style: &SiteRecipe) -> Self {
        let pattern =
            if let Repeated::Drawn(pattern) = style.values { pattern } else { ValuePattern::Uniform };
        let mut rng = Rng::new(style.salt, 0);
        let distribution = Distribution::new(&mut rng, pattern, style.salt).without_noise();
        Self { rng, distribution, range: None, values: Vec::new(), drawn: 0 }
    }

    pub fn draw(
        &mut self,
        style: &SiteRecipe,
        (low, high): (i128, i128),
        pass: Pass,
        earlier: &[i128],
    ) -> i128 {
        let is_new = self.range.replace((low, high)) != Some((low, high));
        match style.values {
            Repeated::All(point) if is_new => {
                self.values.clear();
                self.values.push(point.within(low, high));
            }
            // Keys are worked out once, for the first range.
            Repeated::Colliding(table) if self.drawn == 0 => {
                self.values = table.keys(low, high, pass.repeats)
            }
            _ => {}
        }
        self.drawn += 1;
        let planned = self.values.get((self.drawn - 1) % self.values.len().max(1));
        let planned = planned.copied().filter(|value| (low..=high).contains(value));
        planned.unwrap_or_else(|| self.distribution.draw(&mut self.rng, (low, high), pass, earlier))
    }
}

impl Spec {
    /// The recipes to start from: the largest sizes, in each extreme shape.
    pub fn first_recipes(&self, seed: u64) -> Vec<Recipe> {
        let rng = &mut Rng::new(seed, 0);
        let mut recipe = |title, point, tree, values: &dyn Fn(usize) -> Repeated| {
            let mut numbers = 0;
            let style = |site: &crate::spec::checked::SiteInfo| {
                numbers +=
                    usize::from(matches!(site.kind, Some(ChoiceKind::Value | ChoiceKind::Index { .. })));
                let point = if site.kind == Some(ChoiceKind::Count) { RangePoint::Highest } else { point };
                SiteRecipe { point, values: values(numbers), tree, salt: rng.bits() }
            };
            Recipe {
                styles: self.sites.iter().map(style).collect(),
                seed: rng.bits(),
                tests: 1,
                title,
                changes: 0,
            }
        };
        let (top, [highest, lowest]) =
            (RangePoint::Highest, [RangePoint::Highest, RangePoint::Lowest].map(Repeated::All));
        let [path, star, binary, broom, caterpillar, deep, random] = [0, 2, 3, 4, 5, 6, 10];
        let drawn = |pattern| move |_| Repeated::Drawn(pattern);
        let mut recipes = vec![
            recipe("the largest sizes, with random values", top, random, &drawn(ValuePattern::Uniform)),
            recipe("all values at their highest, and trees as paths", top, path, &|_| highest),
            recipe("all values at their lowest, and trees as stars", top, star, &|_| lowest),
            recipe("rising values", top, broom, &drawn(ValuePattern::Rising)),
            recipe("falling values", top, caterpillar, &drawn(ValuePattern::Falling)),
        ];
        recipes.extend(
            HashTable::ALL.map(|table| recipe(table.words(), top, deep, &|_| Repeated::Colliding(table))),
        );
        for turn in 0..2 {
            let values = |number| if number % 2 == turn { highest } else { lowest };
            recipes.push(recipe("low and high values in turn, as in the widest ranges", top, path, &values));
        }
        recipes.extend([
            recipe("large primes", RangePoint::Prime, binary, &|_| Repeated::All(RangePoint::Prime)),
            recipe("numbers with many divisors", RangePoint::Composite, deep, &|_| {
                Repeated::All(RangePoint::Composite)
            }),
            recipe("a few values in a cycle", top, binary, &drawn(ValuePattern::Periodic)),
            recipe("long stretches of one value", top, random, &drawn(ValuePattern::Stretches)),
        ]);
        if let Some(most @ 2..) = self.most_tests() {
            let title = "as many tests as are allowed";
            recipes.insert(1, Recipe { tests: most, title, ..recipes[0].clone() });
        }
        recipes
    }

    /// `recipe` with a setting or two changed.
    pub fn neighbour(&self, recipe: &Recipe, rng: &mut Rng) -> Recipe {
        let mut recipe = Recipe { changes: recipe.changes + 1, ..recipe.clone() };
        let sites: Vec<Site> =
            (0..).zip(&self.sites).filter(|(_, site)| site.kind.is_some()).map(|(site, _)| site).collect();
        if let Some(most @ 2..) = self.most_tests().filter(|_| rng.one_in(6)) {
            recipe.tests = rng.pick(&[1, most.isqrt(), most]);
        }
        for _ in 0..if sites.is_empty() { 0 } else { rng.pick(&[1, 1, 1, 2, 3]) } {
            let style = &mut recipe.styles[rng.pick(&sites) as usize];
            let nudge = |share: u16, rng: &mut Rng| {
                let step = 1 + rng.any_order_up_to(1 << 14) as u16;
                RangePoint::Share(if rng.one_in(2) {
                    share.saturating_add(step)
                } else {
                    share.saturating_sub(step)
                })
            };
            let point = match (style.point, rng.below(8)) {
                (RangePoint::Share(share), 0..5) => nudge(share, rng),
                (_, 0..2) => RangePoint::Share(rng.bits() as u16),
                (_, 2) => nudge(u16::MAX, rng),
                _ => rng.pick(&[
                    RangePoint::Highest,
                    RangePoint::Lowest,
                    RangePoint::Root,
                    RangePoint::Prime,
                    RangePoint::Composite,
                ]),
            };
            let values = match rng.below(8) {
                0..2 => style.values,
                2..4 => Repeated::All(point),
                4 => Repeated::Colliding(rng.pick(&HashTable::ALL)),
                _ => Repeated::Drawn(ValuePattern::choose(rng, true)),
            };
            *style = SiteRecipe { point, values, tree: rng.below(TREE_SHAPES), salt: rng.bits() };
        }
        recipe
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_the_named_value_of_its_range() {
        let table = [
            (RangePoint::Prime, 1_000_000_000, 999_999_937),
            (RangePoint::Prime, 10i128.pow(18), 999_999_999_999_999_989),
            (RangePoint::Prime, 2, 2),
            (RangePoint::Composite, 1_000_000, 720_720),
            (RangePoint::Root, 10_001, 101),
            (RangePoint::Share(1 << 15), 101, 51),
        ];
        for (point, high, value) in table {
            assert_eq!(point.within(1, high), value, "{point:?}");
        }
    }

    #[test]
    fn every_recipe_makes_a_valid_input_and_the_first_are_as_large_as_allowed() {
        let specs = [
            ("n: 2..300, q: 1..50\nlist(n, -1e9..1e9, distinct)\nrepeat q { l: 1..n, l..n }", "300 50\n"),
            ("n: 2..200, m: n-1..min(n*(n-1)/2, 400)\ngraph(n, m, connected) { 1..9 }", "200 400\n"),
            ("cases 1..40 { n: 1..200\nstring(n, \"a-z\") }\nrequire sum(n) <= 200", "1\n200\n"),
            ("n: 1..99, k: 1..1e18\nrequire k % 2 == 1\npermutation(n)", ""),
        ];
        for (text, start) in specs {
            let (spec, rng) = (Spec::parse("spec", text).unwrap(), &mut Rng::new(1, 1));
            let recipes = spec.first_recipes(1);
            assert!(spec.follow(&recipes[0], true).unwrap().starts_with(start.as_bytes()), "{text}");
            for mut recipe in recipes {
                for _ in 0..4 {
                    spec.validate("input", &spec.follow(&recipe, true).unwrap()).unwrap();
                    recipe = spec.neighbour(&recipe, rng);
                }
            }
        }
    }
}
