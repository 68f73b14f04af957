//! The traits that all samples share by more than chance, and which of them another input lacks.

use std::collections::{BTreeMap, BTreeSet};

use super::property::{SampleSeries, SeriesProperty};
use super::rules::names;
use super::series::{SeriesKey, SpecFields, each_series};
use super::wording::difference;
use crate::shrink::{Choice, Site};
use crate::spec::Spec;

/// A trait counts if it is this surprising, in bits: one chance in eight.
const LEAST_SURPRISE: f64 = 3.0;

/// So many bits are added where an unread rule names its fields.
const NAMED_BY_RULE: f64 = 1.9;

/// Traits by their numbers. The lower a number, the likelier that a rule is behind it.
pub type TraitSet = BTreeSet<usize>;

#[derive(Debug)]
struct SharedTrait {
    key: SeriesKey,
    property: SeriesProperty,
    /// In bits.
    weight: f64,
}

#[derive(Debug, Default)]
pub struct SharedTraits {
    fields: SpecFields,
    /// The weightiest first.
    traits: Vec<SharedTrait>,
    by_key: BTreeMap<SeriesKey, Vec<usize>>,
}

impl SharedTraits {
    /// `samples` are the choices of single tests, and `unread` the rules that `spec` may not honour. With `nothing_read`
    /// the spec is a guess from the samples, so any field may have a rule, and a lower bound.
    pub fn of(spec: &Spec, samples: &[Vec<Choice>], unread: &[String], nothing_read: bool) -> Self {
        let mut shared =
            Self { fields: samples.iter().flat_map(|it| spec.fields(it)).collect(), ..Self::default() };
        let mut series = BTreeMap::<SeriesKey, Vec<SampleSeries>>::new();
        let values = |sample: &[Choice]| Vec::from_iter(sample.iter().map(|choice| choice.value));
        let mut met = BTreeSet::new();
        for sample in samples.iter().filter(|sample| met.insert(values(sample))) {
            let mut own = BTreeMap::<SeriesKey, SampleSeries>::new();
            each_series(&shared.fields, sample, &mut |it| {
                own.entry(it.key).or_default().push(it.values.into())
            });
            own.into_iter().for_each(|(key, own)| series.entry(key).or_default().push(own));
        }
        for (key, samples) in series {
            let is_named =
                nothing_read || unread.iter().any(|rule| key.sites().all(|site| shared.is_named(rule, site)));
            let bound = SeriesProperty::lower_bound(key.aspect, &samples).filter(|_| nothing_read);
            for property in SeriesProperty::candidates(key.aspect, &samples).into_iter().chain(bound) {
                let weight =
                    property.surprise(key.aspect, &samples) + if is_named { NAMED_BY_RULE } else { 0.0 };
                if weight >= LEAST_SURPRISE && samples.iter().flatten().all(|values| property.holds(values)) {
                    shared.traits.push(SharedTrait { key, property, weight });
                }
            }
        }
        shared.traits.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        for (number, it) in shared.traits.iter().enumerate() {
            shared.by_key.entry(it.key).or_default().push(number);
        }
        shared
    }

    fn is_named(&self, rule: &str, site: Site) -> bool {
        self.fields[&site].name.as_ref().is_some_and(|name| names(rule, name))
    }

    pub fn all(&self) -> TraitSet {
        (0..self.traits.len()).collect()
    }

    /// Those that the input with these `choices` lacks.
    pub fn lacking(&self, choices: &[Choice]) -> TraitSet {
        let mut lacking = TraitSet::new();
        if !self.traits.is_empty() {
            each_series(&self.fields, choices, &mut |series| {
                for &number in self.by_key.get(&series.key).into_iter().flatten() {
                    if !lacking.contains(&number) && !self.traits[number].property.holds(series.values) {
                        lacking.insert(number);
                    }
                }
            });
        }
        lacking
    }

    /// `choices`, changed toward the `wanted` traits. A replay makes an input of them, which may still lack some.
    pub fn imposed(&self, choices: &[Choice], wanted: &TraitSet) -> Vec<Choice> {
        let mut changed = choices.to_vec();
        each_series(&self.fields, choices, &mut |series| {
            let numbers = self.by_key.get(&series.key).into_iter().flatten();
            for number in numbers.filter(|number| wanted.contains(number) && !series.places.is_empty()) {
                let mut values = Vec::from_iter(series.places.iter().map(|&place| changed[place].value));
                self.traits[*number].property.impose(&mut values);
                series.places.iter().zip(values).for_each(|(&place, value)| changed[place].value = value);
            }
        });
        changed
    }

    /// How much speaks against an input that lacks these.
    pub fn weight(&self, lacking: &TraitSet) -> f64 {
        lacking.iter().map(|&number| self.traits[number].weight).sum()
    }

    /// What such an input has and no sample has: the weightiest difference of each series.
    pub fn differences(&self, lacking: &TraitSet) -> Vec<String> {
        let mut met = BTreeSet::new();
        let traits = lacking.iter().map(|&number| &self.traits[number]).filter(|it| met.insert(it.key));
        traits.map(|it| difference(&self.fields, it.key, &it.property)).collect()
    }

    /// The `unread` rules, starting with those that name the fields in which an input differs. Those that name only
    /// other fields come last.
    pub fn likeliest_first(&self, unread: &[String], lacking: &TraitSet) -> Vec<String> {
        let likelihood = |rule: &str| {
            let of_trait = |it: &SharedTrait| {
                let named = it.key.sites().filter(|&site| self.is_named(rule, site)).count();
                it.weight * named as f64 / it.key.sites().count() as f64
            };
            let named = self.fields.keys().filter(|&&site| self.is_named(rule, site)).count();
            let weight: f64 = lacking.iter().map(|&number| of_trait(&self.traits[number])).sum();
            weight - named as f64 / self.fields.len().max(1) as f64
        };
        let mut rules = Vec::from_iter(unread.iter().map(|rule| (likelihood(rule), rule)));
        rules.sort_by(|one, other| other.0.total_cmp(&one.0));
        rules.into_iter().map(|(_, rule)| rule.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Inputs are parted by `;`, and their lines by `/`.
    fn read(spec: &Spec, inputs: &str) -> Vec<Vec<Choice>> {
        let read = |input: &str| spec.read("", (input.replace('/', "\n") + "\n").as_bytes()).unwrap().choices;
        inputs.split(';').map(read).collect()
    }

    const LIST: &str = "n: 1..9\na: list(n, -9..9)";
    const PAIR: &str = "a: 0..99, b: 0..99";
    const WORD: &str = "s: string(1..20, \"a-z0-9:\")";
    const GRAPH: &str = "n: 2..9, m: 1..9\nrepeat m { u: 1..n, v: 1..n }";
    const TREES: &str = "4 3/1 2/3 2/2 4;5 4/2 1/1 3/5 3/3 4;4 3/4 1/1 3/1 2";

    #[test]
    fn an_input_differs_only_in_what_the_samples_share_by_more_than_chance() {
        // The spec, its samples, an unread rule, an input, and the first thing that it has and no sample has.
        let table = [
            (LIST, "4/5 -1 0 8;4/7 2 9 -3", "", "2/3 3", "equal values in `a`"),
            (LIST, "3/5 -1 0", "", "2/3 3", ""),
            (LIST, "3/5 -1 0", "All a_i are lucky.", "2/3 3", "equal values in `a`"),
            (LIST, "5/-1 0 0 4 7;5/1 2 2 5 8", "", "2/3 1", "`a` out of rising order"),
            (LIST, "4/2 4 1 3;3/3 1 2", "", "2/1 3", "values of `a` that are not a permutation"),
            (LIST, "5/2 8 -4 2 0;4/6 6 -2 4", "", "1/3", "an odd value for `a`"),
            (LIST, "3/2 0 2;3/5 5 4;3/8 1 1", "", "1/-3", "a negative value for `a`"),
            (PAIR, "1 2;8 3", "", "4 4", ""),
            (PAIR, "1 2;8 3", "a and b are friends.", "4 4", "`a` equal to `b`"),
            (PAIR, "1 2;1 2;1 2", "a and b are friends.", "4 4", ""),
            (PAIR, "5 9;8 3", "everything", "1 2", "a value below 3 for `a`"),
            ("n: 1..9\ns: string(1..9, \"a-z\")", "2/ab;4/cdef", "", "3/g", "a length of `s` other than `n`"),
            (WORD, "abba;baabab;bbb", "", "abc", "a letter in `s` outside `ab`"),
            (WORD, "hello;stress;ab", "", "zz", ""),
            (WORD, "abb;cdd;eef;ggh", "", "aa", "a length of `s` other than 3"),
            (WORD, "12:21;03:45", "s is a time.", "1:221", "such punctuation in `s`"),
            (GRAPH, TREES, "", "3 2/1 2/2 1", "a repeated edge in `u` and `v`"),
            (GRAPH, TREES, "", "4 2/1 2/3 4", "a disconnected graph in `u` and `v`"),
            (GRAPH, TREES, "", "3 3/1 2/3 2/1 3", "a cycle in `u` and `v`"),
            (GRAPH, TREES, "", "3 2/1 2/3 2", ""),
            ("cases 1..9 { 0..9 }", "1/1;1/2;1/0;1/4;1/5;1/6;1/7", "", "2/3/3", ""),
            (
                "repeat 3 { d: list(3, 0..9) }",
                "0 1 2/1 1 3/2 3 0",
                "",
                "0 1 2/2 1 3/2 3 0",
                "a table of `d` that is not symmetric",
            ),
        ];
        for (text, samples, rule, input, difference) in table {
            let spec = Spec::parse("", text).unwrap();
            let shared = SharedTraits::of(&spec, &read(&spec, samples), &[rule.into()], rule == "everything");
            let differences = shared.differences(&shared.lacking(&read(&spec, input)[0]));
            assert_eq!(differences.first().map_or("", |it| it), difference, "{samples} and {input}");
        }
    }

    #[test]
    fn a_rule_that_names_the_field_comes_first_and_one_that_names_only_others_last() {
        let spec = Spec::parse("", LIST).unwrap();
        let rules = ["n is lucky.", "There is an answer.", "All a_{i} are lucky."].map(String::from);
        let shared = SharedTraits::of(&spec, &read(&spec, "3/5 -1 0"), &rules, false);
        let ordered = shared.likeliest_first(&rules, &shared.lacking(&read(&spec, "3/3 -3 3")[0]));
        assert!(ordered.iter().eq(rules.iter().rev()), "{ordered:?}");
    }
}
