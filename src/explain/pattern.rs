//! What the failures have in common: a way in which only the form of the output is wrong, or a simple
//! condition on the input or the answer.

use std::collections::BTreeSet;

use super::sample::KnownTest;
use crate::verdict::Verdict;

/// A condition is stated only if so many tests that played no part in choosing it pass without meeting it.
const LEAST_OTHERS: usize = 15;
/// The most that the chance may be of all failures meeting it by luck.
const MOST_LUCK: f64 = 0.03;

/// All that is wrong with every wrong output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormFault {
    Spacing,
    Case,
    /// The numbers are right to a digit or two, or written another way.
    Rounding,
    /// The answer is there, among words of the program's own.
    Prompt,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Condition {
    /// About the input's first number.
    FirstIs(i128),
    FirstAtMost(i128),
    FirstAtLeast(i128),
    FirstIsOdd(bool),
    AnswerIs(String),
    AnswerIsNegative,
    AnswerExceeds32Bits,
    HasZero,
    HasNegative,
    HasRepeat,
    /// A number of at least this size.
    HasLarge(i128),
}

/// A condition that every failing test meets.
#[derive(Debug, Clone, PartialEq)]
pub struct InputPattern {
    pub condition: Condition,
    pub failing: usize,
    /// How many tests meet it, and how many there are.
    pub meeting: usize,
    pub tests: usize,
}

fn numbers(text: &str) -> impl Iterator<Item = i128> {
    text.split_whitespace().filter_map(|word| word.parse().ok())
}

fn first(test: &KnownTest) -> Option<i128> {
    test.input.split_whitespace().next()?.parse().ok()
}

impl Condition {
    fn holds(&self, test: &KnownTest) -> bool {
        let (mut input, mut answer) = (numbers(&test.input), numbers(&test.answer));
        match self {
            Self::FirstIs(value) => first(test) == Some(*value),
            Self::FirstAtMost(most) => first(test).is_some_and(|first| first <= *most),
            Self::FirstAtLeast(least) => first(test).is_some_and(|first| first >= *least),
            Self::FirstIsOdd(is_odd) => first(test).is_some_and(|first| (first % 2 != 0) == *is_odd),
            Self::AnswerIs(text) => test.answer.trim() == text,
            Self::AnswerIsNegative => answer.any(|number| number < 0),
            Self::AnswerExceeds32Bits => answer.any(|number| i32::try_from(number).is_err()),
            Self::HasZero => input.any(|number| number == 0),
            Self::HasNegative => input.any(|number| number < 0),
            Self::HasLarge(least) => input.any(|number| number.saturating_abs() >= *least),
            Self::HasRepeat => {
                let mut seen = BTreeSet::new();
                let last = test.input.lines().next_back().unwrap_or_default();
                !numbers(last).all(|number| seen.insert(number))
            }
        }
    }
}

/// The narrowest condition that the failures among `early` suggest, if it holds for those among `fresh` too.
pub fn pattern(early: &[KnownTest], fresh: &[KnownTest]) -> Option<InputPattern> {
    use Condition::*;
    let failing: Vec<&KnownTest> = early.iter().filter(|test| test.fails()).collect();
    let firsts = || failing.iter().filter_map(|test| first(test));
    let largest = |test: &&KnownTest| numbers(&test.input).map(i128::saturating_abs).max();
    let answer = Some(failing.first()?.answer.trim()).filter(|it| it.len() <= 20 && !it.contains('\n'));
    let mut conditions = vec![AnswerExceeds32Bits];
    conditions.extend(firsts().next().map(FirstIs));
    conditions.extend([
        AnswerIsNegative,
        HasZero,
        HasNegative,
        HasRepeat,
        FirstIsOdd(true),
        FirstIsOdd(false),
    ]);
    conditions.extend(answer.filter(|answer| !answer.is_empty()).map(|answer| AnswerIs(answer.into())));
    conditions.extend(firsts().max().map(FirstAtMost).into_iter().chain(firsts().min().map(FirstAtLeast)));
    conditions.extend(
        failing
            .iter()
            .filter_map(largest)
            .min()
            .filter(|it| *it >= 100)
            .map(|it| HasLarge(10i128.pow(it.ilog10()))),
    );
    let all = || early.iter().chain(fresh);
    let pattern = |condition: Condition| {
        let meeting = all().filter(|test| condition.holds(test)).count();
        let (failing, tests) = (all().filter(|test| test.fails()).count(), all().count());
        let is_common = all().all(|test| !test.fails() || condition.holds(test));
        let others = fresh.iter().filter(|test| !condition.holds(test)).count();
        let luck = (meeting as f64 / tests as f64).powi(failing as i32);
        let tells = others >= LEAST_OTHERS && luck <= MOST_LUCK && 2 * failing >= meeting;
        // One failing input alone would meet any number of conditions.
        let is_edge = matches!(condition, FirstIs(-1..=2));
        (is_common && tells && (failing >= 3 || is_edge)).then_some(InputPattern {
            condition,
            failing,
            meeting,
            tests,
        })
    };
    conditions.into_iter().filter_map(pattern).min_by_key(|pattern| pattern.meeting)
}

/// How the outputs of the failing `tests` are wrong, if all are only in form, and in the same way.
pub fn form(tests: &[KnownTest]) -> Option<FormFault> {
    let is_whole = |test: &KnownTest| test.verdict == Verdict::Wa && test.case.answer.is_some();
    let of_test = |test: &KnownTest| {
        test.compared().and_then(|[answer, output]| form_of(answer, output)).filter(|_| is_whole(test))
    };
    let mut forms = tests.iter().filter(|test| test.fails()).map(of_test);
    let first = forms.next()??;
    forms.all(|form| form == Some(first)).then_some(first)
}

fn form_of(answer: &str, output: &str) -> Option<FormFault> {
    let packed = |text: &str| text.split_whitespace().collect::<String>();
    let parts = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && !".-".contains(c));
        words.map(|word| word.trim_end_matches('.').to_owned()).filter(|word| !word.is_empty()).collect()
    };
    let (wanted, printed) = (parts(answer), parts(output));
    let is_near = |(a, b): (&String, &String)| match (a.parse::<f64>(), b.parse::<f64>()) {
        _ if a == b => true,
        (Ok(x), Ok(y)) if a.contains('.') && b.contains('.') => (x - y).abs() <= 0.051,
        (Ok(x), Ok(y)) => x == y && x.abs() < 1e15,
        _ => false,
    };
    let is_added = |word: &String| !wanted.contains(word) && word.chars().any(char::is_alphabetic);
    let rest = printed.iter().filter(|word| !is_added(word));
    let mut rest = rest.collect::<Vec<_>>().into_iter();
    if answer == output || wanted.is_empty() {
        None
    } else if packed(answer) == packed(output) {
        Some(FormFault::Spacing)
    } else if packed(answer).to_lowercase() == packed(output).to_lowercase() {
        Some(FormFault::Case)
    } else if wanted != printed && wanted.len() == printed.len() && wanted.iter().zip(&printed).all(is_near) {
        Some(FormFault::Rounding)
    } else {
        let holds_answer = wanted.iter().all(|word| rest.any(|other| other == word));
        (holds_answer && printed.iter().any(is_added)).then_some(FormFault::Prompt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_difference_of_form_is_called_one() {
        let table = [
            ("1 2\n", "12", Some(FormFault::Spacing)),
            ("Yes\n", "YES\n", Some(FormFault::Case)),
            ("2.33\n", "2.333333\n", Some(FormFault::Rounding)),
            ("01:02\n", "1:2\n", Some(FormFault::Rounding)),
            ("7\n", "Enter 3 numbers: The largest is 7.\n", Some(FormFault::Prompt)),
            ("7\n", "The largest is 8\n", None),
            ("7\n", "7 7\n", None),
            ("2.33\n", "2.00\n", None),
            ("Yes\n", "No\n", None),
            ("9007199254740993\n", "9007199254740992\n", None),
        ];
        for (answer, output, form) in table {
            assert_eq!(form_of(answer, output), form, "{output}");
        }
    }
}
