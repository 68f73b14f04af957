//! Sentences that say what something is: "`S` is a string of length `N` consisting of `o` and `x`".

use super::values::{Values, take_values};
use crate::infer::statement::claim::Fact;
use crate::infer::statement::formula;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term, collapse_runs};
use crate::infer::statement::pattern::{items, number_word, re, take};

/// What is said of each subject.
enum Predication {
    /// Of its value, or of its length or sum if the sentence is about that.
    Compares(char, Term),
    Length(Term),
    Remainder(Term, i128),
    Permutation(Option<(Term, Term)>),
    Places(u32),
    Sorted,
    Distinct,
    Brackets,
    Prime,
    SameLength,
}

/// Adds the facts of `text`, and says whether they are all that it says. `topic` is its subject if it names none.
pub fn read(text: &str, topic: &[Term], facts: &mut Vec<Fact>) -> bool {
    let text = re!(r",? (?:and )?none of (?:them|which) is #").replace(text, " is not ⟦$1⟧");
    // Under these words, a phrase that is understood may mean its opposite.
    if re!(r"\b(?:if|unless|exists?|no|none|neither|except|some|at least one|there (?:is|are))\b")
        .is_match(&text.replace("no more", "").replace("no greater", "").replace("no less", ""))
    {
        return false;
    }
    let formulas = re!("⟦([^⟧]*[<≤>≥=≠∈][^⟧]*)⟧");
    let unknown = formulas
        .captures_iter(&text)
        .filter(|found| relations::facts(&found[1]).map(|found| facts.extend(found)).is_none());
    let is_whole = unknown.count() == 0;
    let Some(left) = apply(formulas.replace_all(&text, " ").into_owned(), topic, true, facts) else {
        return false;
    };
    let is_declaration = re!(r"\b(?:integers?|strings?|numbers?)\b").is_match(&left);
    is_whole && only_filler(&left) && (!facts.is_empty() || is_declaration)
}

/// Adds what `text` says of `subjects`, whatever else it names, and gives the words that are left.
pub fn describe(text: &str, subjects: &[Term], facts: &mut Vec<Fact>) -> Option<String> {
    let text = re!(r"(?:exactly )?# ((?:[a-z-]+ ){0,3}(?:letters|characters|digits|symbols))").replace(
        text,
        |found: &regex::Captures| {
            let is_bound = re!(r"(?:most|least|to|than) $").is_match(&text[..found.get_match().start()]);
            if is_bound || !text.contains("string") {
                found[0].to_owned()
            } else {
                format!("of length ⟦{}⟧ of {}", &found[1], &found[2])
            }
        },
    );
    apply(text.into_owned(), subjects, false, facts)
}

fn apply(mut text: String, topic: &[Term], names_subjects: bool, facts: &mut Vec<Fact>) -> Option<String> {
    let is_text = re!(r"\b(?:strings?|characters?|letters?|words?|digit sequence|composed)\b")
        .is_match(&text)
        || names_subjects && text.contains("consist");
    let is_about_letters =
        re!(r"\b(?:characters?|letters?|digits?) (?:of|in)\b").is_match(&text) && names_subjects;
    let over_tests = re!(
        r"\b(?:over|across|in|for|among|of) (?:all |the |each |a single |one |an? )+(?:~ )?(?:test ?cases|tests|cases|sets|input file|input|file|test)\b",
    );
    let mut sum = None;
    while names_subjects
        && take(re!(r"\b(?:sum|total)(?: of)?(?: the)?(?: values?(?: of)?)?\b"), &mut text).is_some()
    {
        sum = Some(Function::Sum);
    }
    while sum.is_some() && take(over_tests, &mut text).is_some() {
        sum = Some(Function::Total);
    }
    let of_length = take(re!(r"^(?:,? ?the )*lengths? of\b"), &mut text).is_some();
    let values = take_values(&mut text, is_text);
    let predicates = take_predicates(&mut text)?;
    let of_length = of_length || is_text && !is_about_letters || names_subjects && text.contains("length");

    let listed = items(&text).join(",");
    let says_something = !predicates.is_empty() || !matches!(values, Values::Any);
    let subjects = match names_subjects && !listed.is_empty() {
        true => collapse_runs(formula::list(&listed)?),
        false => topic.to_vec(),
    };
    // A fixed point may stand among those that are distinct.
    let is_named = |subject: &Term| {
        !subject.names().is_empty()
            || matches!((subject, &predicates[..]), (Term::Call(Function::Tuple, _), [Predication::Distinct]))
    };
    if subjects.is_empty() && says_something || !subjects.iter().all(is_named) {
        return None;
    }
    let mut is_whole = true;
    let lengths: Vec<Term> = subjects
        .iter()
        .map(|subject| match subject {
            Term::Name(_) => subject.clone().call(Function::Bars),
            _ => subject.clone(),
        })
        .collect();
    for (subject, length) in subjects.iter().zip(&lengths) {
        let measure = if of_length { length } else { subject }.clone();
        let measure = match sum {
            Some(sum) if !matches!(measure, Term::Call(Function::Sum, _)) => measure.call(sum),
            _ => measure,
        };
        if is_text && matches!(subject, Term::Name(_)) && says_something {
            facts.push(Fact::Word(subject.clone()));
        }
        match &values {
            Values::Letters(letters) => facts.push(Fact::Letters(subject.clone(), letters.clone())),
            Values::Choice(options) => facts.push(Fact::Choice(subject.clone(), options.clone())),
            Values::Any => {}
        }
        for predicate in &predicates {
            let subject = subject.clone();
            match predicate {
                Predication::Compares(sign, bound) => {
                    facts.push(Fact::Holds(measure.clone().with(*sign, bound.clone())))
                }
                Predication::Length(exactly) => {
                    facts.push(Fact::Holds(length.clone().with('=', exactly.clone())))
                }
                Predication::SameLength if *length != lengths[0] => {
                    facts.push(Fact::Holds(length.clone().with('=', lengths[0].clone())))
                }
                Predication::SameLength => is_whole &= lengths.len() > 1,
                Predication::Remainder(divisor, left) => {
                    facts.push(Fact::Holds(
                        measure.clone().with('%', divisor.clone()).with('=', Term::Number(*left)),
                    ));
                }
                Predication::Permutation(range) => {
                    let subject = only_run(subject);
                    match range.clone() {
                        Some((from, to)) => facts.extend([
                            Fact::Holds(from.with('≤', subject.clone())),
                            Fact::Holds(subject.clone().with('≤', to)),
                            Fact::Distinct(subject),
                        ]),
                        None => facts.push(Fact::Permutation(subject)),
                    }
                }
                Predication::Places(places) => facts.push(Fact::Places(subject, *places)),
                Predication::Sorted => facts.push(Fact::Sorted(only_run(subject))),
                Predication::Brackets => facts.push(Fact::Brackets(subject)),
                Predication::Prime => facts.push(Fact::Holds(subject.call(Function::Prime))),
                Predication::Distinct => {}
            }
        }
    }
    if predicates.iter().any(|predicate| matches!(predicate, Predication::Distinct)) {
        let subjects: Vec<Term> = subjects.into_iter().map(only_run).collect();
        is_whole &=
            !is_about_letters && relations::distinct(&subjects).map(|found| facts.extend(found)).is_some();
    }
    is_whole.then_some(text)
}

/// `a_*` for `(a_1, …, a_n)`.
fn only_run(subject: Term) -> Term {
    match &subject {
        Term::Call(Function::Tuple, parts) if parts.contains(&Term::Dots) => {
            <[Term; 1]>::try_from(collapse_runs(parts.clone())).map_or(subject.clone(), |[run]| run)
        }
        _ => subject,
    }
}

fn only_filler(text: &str) -> bool {
    let filler = re!(
        r"\b(?:is|are|be|will|an?|the|and|or|of|each|all|every|both|either|one|in|its?|that|which|whose|with|has|have|such|only|given",
        r"|satisf\w+|holds?|integers?|numbers?|values?|elements?|strings?|words?|characters?|letters?|alphabets?|english|latin|input",
        r"|consists?|consisting|composed|lengths?|sequences?|arrays?|pairs?|triples?|tuples?|points|coordinates|real|decimal|single|these|they|them)\b",
        r"|⟦[^⟧]*⟧|'s|[,():; ]"
    );
    filler.replace_all(text, "").is_empty()
}

fn take_predicates(text: &mut String) -> Option<Vec<Predication>> {
    let mut all = Vec::new();
    let term = |text: &String| formula::term(text);
    if let Some(found) = take(
        re!(
            r"\bpermutations?(?: of (?:(?:size|length) #|(?:the )?(?:integers|numbers) (?:from )?# (?:to|through) #|\{?#\}?))?"
        ),
        text,
    ) {
        let listed = formula::list(&found[4]).map(|list| match list.as_slice() {
            [Term::Call(Function::Tuple | Function::Set, inner)] => inner.clone(),
            _ => list,
        });
        let range = match listed.as_deref() {
            Some([first, .., last]) => Some((first.clone(), last.clone())),
            _ if !found[4].is_empty() => return None,
            _ => term(&found[2]).zip(term(&found[3])),
        };
        all.push(Predication::Permutation(range));
    }
    let places = re!(
        r"(?:(?:with|has|have) )?(?:at most |exactly |up to )?(?:⟦(\d+)⟧|(\w+)) (?:digits? after the decimal point|decimal (?:digits|places))"
    );
    if let Some(found) = take(places, text) {
        all.push(Predication::Places(
            number_word(&format!("{}{}", found[1], found[2]))?
                .try_into()
                .ok()
                .filter(|places| *places <= 18)?,
        ));
    }
    while let Some(found) =
        take(re!(r"\bbetween # and #|\b(?:ranging |in the range )?from # (?:to|through) #"), text)
    {
        let ends: Vec<&String> = found[1..].iter().filter(|end| !end.is_empty()).collect();
        all.extend([
            Predication::Compares('≥', term(ends.first()?)?),
            Predication::Compares('≤', term(ends.get(1)?)?),
        ]);
    }
    let comparisons = [
        (
            re!(
                r"\b(?:at most|up to|(?:does not|doesn't|do not|don't|will not|won't|not) exceed(?:ing|s)?|not? (?:greater|more|larger|longer) than|less than or equal to) #"
            ),
            '≤',
        ),
        (re!(r"\b(?:at least|not? (?:less|smaller) than|greater than or equal to) #"), '≥'),
        (re!(r"\b(?:strictly )?(?:less|smaller) than #"), '<'),
        (re!(r"\b(?:strictly )?(?:greater|larger|more) than #"), '>'),
        (re!(r"\bis not (?:equal to )?#"), '≠'),
    ];
    for (phrase, sign) in comparisons {
        if let Some(found) = take(phrase, text) {
            all.push(Predication::Compares(sign, term(&found[1])?));
        }
    }
    if let Some(found) = take(re!(r"\blengths? (?:is |of )?(?:exactly )?#|#-(?:character|letter)"), text) {
        all.push(Predication::Length(term(&found[1]).or(term(&found[2]))?));
    }
    if let Some(found) = take(re!(r"\b(?:is|are|equals?)(?: equal to| exactly)? #$"), text) {
        all.push(Predication::Compares('=', term(&found[1])?));
    }
    if let Some(found) = take(re!(r"\b(?:multiples? of|divisible by) #"), text) {
        all.push(Predication::Remainder(term(&found[1])?, 0));
    }
    let words = [
        (re!(r"\bnon-?negative\b"), Predication::Compares('≥', Term::Number(0))),
        (re!(r"\bprimes?\b"), Predication::Prime),
        (re!(r"\bpositive\b"), Predication::Compares('>', Term::Number(0))),
        (re!(r"\bnon-?empty\b"), Predication::Compares('≥', Term::Number(1))),
        (re!(r"\bnon-?zero\b"), Predication::Compares('≠', Term::Number(0))),
        (
            re!(r"\beven(?:-length| numbers?| integers?| length|$)"),
            Predication::Remainder(Term::Number(2), 0),
        ),
        (re!(r"\bodd(?:-length| numbers?| integers?| length|$)"), Predication::Remainder(Term::Number(2), 1)),
        (
            re!(r"\b(?:pairwise |mutually )?(?:distinct|different|unique)(?: from each other)?\b"),
            Predication::Distinct,
        ),
        (
            re!(r"\b(?:sorted )?(?:in )?(?:the )?(?:non-?decreasing|ascending)(?: order)?\b"),
            Predication::Sorted,
        ),
        (
            re!(r"\b(?:regular|balanced|correct|valid) (?:bracket|parenthes[ie]s) (?:sequence|string)\b"),
            Predication::Brackets,
        ),
        (re!(r"\b(?:equal|same) lengths?\b|\bare (?:equal|the same)$"), Predication::SameLength),
    ];
    all.extend(words.into_iter().filter(|word| take(word.0, text).is_some()).map(|word| word.1));
    if take(re!(r"(?:\bin |sorted in |^| )(?:strictly )?increasing(?: order)?"), text).is_some() {
        all.extend([Predication::Sorted, Predication::Distinct]);
    }
    Some(all)
}
