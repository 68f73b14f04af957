use crate::rng::Rng;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::spec::Scale;

#[derive(serde::Deserialize)]
struct Problem {
    truth: String,
    samples: Vec<(String, usize)>,
}

fn problems() -> BTreeMap<String, Problem> {
    toml::from_str(include_str!("../../../tests/data/samples.toml")).unwrap()
}

fn guess(samples: &[(impl AsRef<str>, usize)]) -> Guess {
    let sample = |(input, lines): &(_, usize)| SampleInput {
        input: AsRef::<str>::as_ref(input).replace('/', "\n"),
        answer_lines: Some(*lines),
    };
    infer(&samples.iter().map(sample).collect::<Vec<_>>()).unwrap()
}

/// Why the guess for `problem` is no good, if it is not.
fn fault(problem: &Problem, guess: &Guess) -> Option<String> {
    let (truth, spec) = (Spec::parse("truth", &problem.truth).unwrap(), &guess.spec);
    let generate = |index| {
        let mut rng = Rng::new(1, index);
        let scale = Scale::up_to(index as usize % 12 + 1, &mut rng);
        spec.generate(&mut rng, scale).unwrap()
    };
    let inputs: BTreeSet<Vec<u8>> = (0..300).map(generate).collect();
    let invalid = inputs.iter().find_map(|input| truth.validate("input", input).err());
    let dull = (!guess.fits || inputs.len() < 20).then(|| format!("{} inputs", inputs.len()));
    invalid.map(|error| error.to_string()).or(dull)
}

#[test]
fn guesses_for_typical_problems_generate_only_valid_inputs() {
    let mut faulty = Vec::new();
    for (name, problem) in problems() {
        let guess = guess(&problem.samples);
        let fault = fault(&problem, &guess);
        println!("# {name}: {}\n{}", fault.as_deref().unwrap_or("valid"), guess.spec.text());
        faulty.extend(fault.map(|_| name));
    }
    // Its one sample cannot show that a polygon needs three corners.
    assert_eq!(faulty, ["polygon-area"]);
}

#[test]
fn a_guess_reads_like_a_spec_that_was_written() {
    let table: [(&[(&str, usize)], &str); 4] = [
        (&[("2/X./.X/1/./0", 2)], "cases until \"0\" {\n  n: 1..2\n  grid(n, n, \".X\")\n}\n"),
        (&[("3/3 1 2", 1), ("4/2 4 1 3", 1)], "n: 2..4\npermutation(n)\n"),
        (&[("4/1 2/3 1/3 4", 1)], "n: 2..4\ntree(n)\n"),
        (&[("4/5 9 9 70", 1)], "n: 2..4\nlist(n, 1..70, sorted)\n"),
    ];
    for (samples, spec) in table {
        assert_eq!(guess(samples).spec.text(), spec);
    }
}

#[test]
fn sizes_that_are_all_odd_are_a_rule_only_beyond_chance() {
    let spec = |sizes: &[usize]| {
        let tests: Vec<String> = sizes.iter().map(|&n| format!("{n}/{}", vec!["70"; n].join(" "))).collect();
        guess(&[(format!("{}/{}", sizes.len(), tests.join("/")), sizes.len())]).spec
    };
    assert!(!spec(&[1, 3, 5, 7]).text().contains('%'));
    assert!(spec(&[1, 3, 5, 7, 9, 11]).text().contains("n%2 == 1"));
}

#[test]
fn where_nothing_fits_there_is_a_start_to_edit() {
    // It has more lines than a layout can list, and no count or pattern explains them.
    let mut rng = Rng::new(1, 0);
    let rest: Vec<String> = (0..40).map(|_| vec!["x"; rng.below(7)].join(" ")).collect();
    let irregular = format!("12 ab/-40/70 80 90/c/99/{}/x", rest.join("/"));
    let table = [
        (
            irregular,
            "1..12, string(1..2, \"ab\")\n-40..-40\n1..70, 1..80, 1..90\nstring(1..1, \"c\")\n1..99\n",
        ),
        (String::new(), "n: 1..10\nlist(n, 1..100)\n"),
    ];
    for (input, start) in table {
        let guess = guess(&[(input, 1)]);
        assert_eq!((guess.fits, guess.spec.text()), (false, start));
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mangled_samples_give_a_spec_that_loads_again_as_itself(which: prop::sample::Index, cut: prop::sample::Index, length in 0..5usize, noise in "[-0-3 /é\"\\\\.a]{0,6}|9{38}") {
        let mut samples = which.get(&problems().into_values().map(|problem| problem.samples).collect::<Vec<_>>()).clone();
        let input = &mut samples[0].0;
        let at = cut.index(input.len());
        input.replace_range(at..(at + length).min(input.len()), &noise);
        let spec = guess(&samples).spec;
        let saved = Spec::parse(&spec.name, spec.text()).unwrap();
        prop_assert_eq!(format!("{saved:?}"), format!("{spec:?}"));
    }
}
