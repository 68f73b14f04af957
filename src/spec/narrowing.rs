//! Specs that make only some of their inputs: within a bound that the user has lowered, or with small numbers.
//! They still read every valid input.

use super::checked::NamedRange;
use super::magnitudes::Magnitudes;
use super::model::Spec;
use super::pack::Test;
use super::random::Scale;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::rng::Rng;
use crate::shrink::Site;
use crate::units;

/// How many steps may go to waste before a narrowed spec is taken to have no inputs.
const MOST_WASTE: usize = 2_000_000;
/// The same for one draw within magnitudes, which a search can do without.
const MOST_WASTE_OF_DRAW: usize = 20_000;

impl Spec {
    /// With nothing over `most` for `name`: a number, the numbers of a list, or the length of a word.
    pub fn with_maximum(mut self, name: &str, most: i128) -> Result<Self> {
        let (names, ranges) = (|| self.bounds.iter().map(|bound| bound.name.as_str()), self.ranges(name));
        if ranges.is_empty() {
            let help = match nearest(name, names()) {
                Some(other) => format!("did you mean `{other}`?"),
                None if self.bounds.is_empty() => "name a range in the spec, as in `n: 1..100`".into(),
                None => format!("it has {}", units::list(names())),
            };
            return Err(Diagnostic::new(format!("{} has no range called `{name}`", self.name)).help(help));
        }
        for bound in ranges {
            let (info, most) =
                (&mut self.sites[bound.site as usize], most.saturating_mul(10i128.pow(bound.digits)));
            info.most = Some(info.most.map_or(most, |earlier| earlier.min(most)));
            if let Some(packing) = self.packing.as_mut().filter(|packing| packing.count == bound.site) {
                packing.most = packing.most.min(most.clamp(0, u32::MAX.into()) as usize);
            }
        }
        if self.most_tests() == Some(0) || !self.generates(MOST_WASTE) {
            let message = format!("{} has no input with `{name}` at most {}", self.name, units::number(most));
            return Err(Diagnostic::new(message).help("give a higher value"));
        }
        Ok(self)
    }

    /// The upper bound of what is called `name`, if that is a whole constant.
    pub fn highest(&self, name: &str) -> Option<i128> {
        let highs = self.ranges(name).into_iter().map(|range| range.high.filter(|_| range.digits == 0));
        highs.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// Those called `name`, in any letter case if none has just that.
    fn ranges(&self, name: &str) -> Vec<NamedRange> {
        let is_exact = self.bounds.iter().any(|range| range.name == name);
        let is_meant = |known: &str| if is_exact { known == name } else { known.eq_ignore_ascii_case(name) };
        self.bounds.iter().filter(|range| is_meant(&range.name)).cloned().collect()
    }

    /// One test at about `scale` whose numbers keep within `magnitudes` where their ranges allow, if one is soon found.
    pub fn test_within(&self, magnitudes: Magnitudes, rng: &mut Rng, scale: Scale) -> Option<Test> {
        let mut narrowed = self.clone();
        for (site, info) in (0..).zip(&mut narrowed.sites) {
            info.reach = Some(magnitudes.reach(site));
        }
        narrowed.test_for_little(MOST_WASTE_OF_DRAW, rng, scale)
    }

    /// The name for `with_maximum` of what has this `place` among a test's magnitudes, if only one has.
    pub fn name_at(&self, place: usize) -> Option<&str> {
        let mut named = self.bounds.iter().filter(|bound| Magnitudes::place(bound.site) == place);
        named.next().filter(|_| named.next().is_none()).map(|bound| bound.name.as_str())
    }

    /// The part of the range at `site` that inputs are made from.
    pub(super) fn narrowed(&self, site: Site, low: i128, high: i128) -> (i128, i128) {
        let info = &self.sites[site as usize];
        let high = info.most.map_or(high, |most| high.min(most));
        match info.reach {
            Some(reach) if low <= high => ((-reach).clamp(low, high), reach.clamp(low, high)),
            _ => (low, high),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "cases t: 1..50 {\n N: 1..1e5, k: 1..N\n a: list(N, -1e9..1e9)\n s: string(1..99, \"ab\")\n}";

    fn spec() -> Spec {
        Spec::parse("input.spec", TEXT).unwrap()
    }

    #[test]
    fn a_maximum_holds_for_numbers_lists_words_and_the_number_of_tests() {
        let maxima = [("t", 3), ("n", 4), ("a", 7), ("s", 2)];
        let narrowed =
            maxima.iter().fold(spec(), |spec, (name, most)| spec.with_maximum(name, *most).unwrap());
        let mut highest = [i128::MIN; 4];
        for turn in 0..200 {
            let tests = narrowed.generate_pack(&mut Rng::new(1, turn), Scale::LIMITS, 99, 1 << 20).unwrap();
            let input = narrowed.pack(tests.iter().map(|test| &*test.text));
            spec().validate("input", &input).unwrap();
            let numbers = |line: &str| Vec::from_iter(line.split(' ').map(|it| it.parse::<i128>().unwrap()));
            let lines = Vec::from_iter(str::from_utf8(&input).unwrap().lines());
            let largest = numbers(lines[2]).into_iter().max().unwrap();
            let seen = [numbers(lines[0])[0], numbers(lines[1])[0], largest, lines[3].len() as i128];
            highest = std::array::from_fn(|index| highest[index].max(seen[index]));
        }
        assert_eq!(highest, [3, 4, 7, 2]);
        narrowed.validate("input", b"1\n5 5\n9 9 9 9 9\nabab\n").unwrap();
    }

    #[test]
    fn a_maximum_needs_a_range_that_it_leaves_something_of() {
        let error = |name, most| spec().with_maximum(name, most).unwrap_err().message;
        assert_eq!(error("m", 3), "input.spec has no range called `m`");
        assert_eq!(error("k", 0), "input.spec has no input with `k` at most 0");
        assert_eq!(error("t", 0), "input.spec has no input with `t` at most 0");
    }

    #[test]
    fn a_test_within_magnitudes_goes_beyond_them_only_where_it_must() {
        let spec =
            Spec::parse("spec", "year: 1900..2100, x: -1e18..1e18, word: string(1..999, \"a\")").unwrap();
        for turn in 0..50 {
            let test = spec.test_within(Magnitudes::all(3), &mut Rng::new(1, turn), Scale::LIMITS).unwrap();
            let words = Vec::from_iter(str::from_utf8(&test.text).unwrap().split_whitespace());
            assert!(words[0] == "1900" && words[1].parse::<i64>().unwrap().abs() <= 7 && words[2].len() <= 7);
        }
    }
}
