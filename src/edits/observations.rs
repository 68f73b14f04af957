//! What the runs of a program say about the edits that could mend it.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Default)]
pub struct Observations {
    /// The starts of some right answers, that of the failing input first.
    pub answers: Vec<String>,
    /// The start of the failing input.
    pub input: String,
    /// The starts of what it printed where it failed, one after another.
    pub outputs: String,
    /// An input or an answer holds a number with a decimal point.
    pub has_fractions: bool,
    /// The reference is in another language.
    pub is_port: bool,
    /// The input is a call, and the output is its value.
    pub is_call: bool,
    /// It fails only where the first number of the input is this, and the answer is then always that.
    pub smallest: Option<(i128, String)>,
}

impl Observations {
    pub(super) fn words(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let words = self.answers.iter().flat_map(|answer| answer.split_whitespace().take(20));
        // A program compares what it reads with words of its own.
        let read =
            self.input.split_whitespace().filter(|word| word.len() > 2 && word.parse::<f64>().is_err());
        read.take(2).chain(words).filter(|word| seen.insert(*word)).collect()
    }

    pub(super) fn is_in_an_answer(&self, text: &str) -> bool {
        self.answers.iter().any(|answer| answer.contains(text))
    }

    /// Whether the first wrong number is off by a multiple of 2^32.
    pub(super) fn shows_wrapping(&self) -> bool {
        let answer = self.answers.first().map_or("", String::as_str).split_whitespace();
        let numbers = |(a, b): (&str, &str)| a.parse::<i128>().ok()?.checked_sub(b.parse().ok()?);
        let wrong = answer.zip(self.outputs.split_whitespace()).find(|(a, b)| a != b);
        wrong.and_then(numbers).is_some_and(|error| error != 0 && error % (1 << 32) == 0)
    }

    fn numbers(&self) -> impl Iterator<Item = &str> {
        self.answers.iter().flat_map(|answer| answer.split(|c: char| !c.is_ascii_digit() && c != '.'))
    }

    /// How many digits follow a point in the answers.
    pub(super) fn decimals(&self) -> Option<usize> {
        self.numbers().filter_map(|number| Some(number.split_once('.')?.1.len())).find(|&digits| digits > 0)
    }

    /// The width to which whole numbers in the answers are filled with zeros.
    pub(super) fn padding(&self) -> Option<usize> {
        let is_padded = |number: &&str| number.len() > 1 && number.starts_with('0') && !number.contains('.');
        self.numbers().find(is_padded).map(str::len)
    }
}
