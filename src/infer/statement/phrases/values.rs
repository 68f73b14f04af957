//! What a sentence says of the letters of a word, or of the few values that something may have.

use std::collections::HashSet;

use crate::infer::statement::claim::Fact;
use crate::infer::statement::formula;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term};
use crate::infer::statement::pattern::{groups, items, number_word, re, take};

pub enum Values {
    Any,
    Letters(String),
    Choice(Vec<String>),
}

/// Takes out an alphabet, or a list of the values that something may have.
pub fn take_values(text: &mut String, is_text: bool) -> Values {
    *text = re!(r"\b(?:contains?|containing) only|\bonly contains?|\bmade up of")
        .replace(text, "consists of")
        .into_owned();
    // Digits are often written as formulas.
    let numbers = re!(
        r"\b(?:consist\w+ (?:only )?of(?: only)?(?: the)?(?: digits| characters)?|is|are|either|one of|digits from) (?:⟦[-0-9, ]+⟧(?:'s)?(?:,? (?:and|or|to|through) |, )?)+"
    );
    if let Some(found) = numbers
        .find(text)
        .filter(|found| is_text && !found.as_str().starts_with(['i', 'a']) || found.as_str().contains(" or "))
    {
        let quoted = found.as_str().replace('⟦', "‹").replace('⟧', "›");
        let quoted = re!(r"(\d), ?(-?\d)").replace_all(&quoted, "$1›, ‹$2").into_owned();
        let quoted = re!(r"(\d), ?(-?\d)").replace_all(&quoted, "$1›, ‹$2").into_owned();
        text.replace_range(found.range(), &quoted);
    }
    let mut letters = String::new();
    while let Some(found) = take(
        re!(
            r"(?:from |between )?‹(\w)›(?: ?(?:through|to|-|–) ?|,? ?(?:⟦…⟧|\.\.\.) ?,? ?(?:and |or )?)‹(\w)›|\(⟦(\w) ?- ?(\w)⟧\)"
        ),
        text,
    ) {
        let mut ends = found[1..].iter().flat_map(|end| end.chars());
        letters.extend(ends.next().zip(ends.next()).into_iter().flat_map(|(from, to)| from..=to));
    }
    if take(re!(r"\bbinary\b|\bzeroe?s and ones\b"), text).is_some() {
        letters.push_str("01");
    }
    let classes = [
        (re!(r"\b(?:lower[- ]?case|small)\b"), 'a'..='z'),
        (re!(r"\b(?:upper[- ]?case|capital)\b"), 'A'..='Z'),
        (re!(r"\b(?:of|and|or|a|are),? (?:decimal )?digits?\b"), '0'..='9'),
    ];
    *text = re!(r"\bdigits (‹\d›)").replace(text, "$1").into_owned();
    for (phrase, class) in classes {
        // A range narrows its class: "digits from `1` through `9`".
        if take(phrase, text).is_some() && !letters.contains(|letter| class.contains(&letter)) {
            letters.extend(class);
        }
    }
    if !letters.is_empty() {
        *text = re!(r"\bdigits\b").replace(text, "").into_owned();
    }
    let mut options = Vec::new();
    while let Some(found) = take(re!("(?:digits )?@"), text) {
        options.push(found[1].clone());
    }
    let are_letters = options.iter().all(|option| option.chars().count() == 1);
    if are_letters && (!letters.is_empty() || is_text && !options.is_empty()) {
        return Values::Letters(letters + &options.concat());
    }
    if !letters.is_empty() || re!(r"\bconsist").is_match(text) && !options.is_empty() {
        // Words made of words are not understood.
        text.push_str(" ?");
        return Values::Any;
    }
    if options.is_empty() { Values::Any } else { Values::Choice(options) }
}

fn words(listed: &str) -> Option<Vec<Term>> {
    items(listed)
        .iter()
        .map(|word| formula::term(word).filter(|word| matches!(word, Term::Name(_))))
        .collect()
}

/// "`S` contains at least one `1`", or "exactly two `a` and `b`, and three or more `c`". Several words may have so many
/// "in total".
pub fn letter_counts(text: &str) -> Option<Vec<Fact>> {
    if let Some(found) = groups(
        re!(r"^(~) (?:contains?|has|have) an (even|odd) number of (?:occurrences of )?‹(.)›(?:'?s)?$"),
        text,
    ) {
        let (left, letter) = (Term::Number((found[2] == "odd").into()), found[3].parse().ok()?);
        let rule = |word: Term| {
            word.call(Function::Count(letter, letter)).with('%', Term::Number(2)).with('=', left.clone())
        };
        return Some(words(&found[1])?.into_iter().map(rule).map(Fact::Holds).collect());
    }
    let contains = re!(r"^(each of |the string )?(~) (?:contains?|has|have) (.*?)( in total)?$");
    let found = groups(contains, text)?;
    let (subjects, mut rest, mut facts) = (words(&found[2])?, found[3].clone(), Vec::new());
    let is_total = !found[4].is_empty() && subjects.len() > 1 && found[1] != "each of ";
    while !rest.is_empty() {
        let (sign, count, classes) = take_letter_count(&mut rest)?;
        for [first, last] in classes {
            if is_total {
                let counts = subjects.iter().map(|word| word.clone().call(Function::Count(first, last)));
                facts.push(Fact::Holds(
                    counts.reduce(|sum, next| sum.with('+', next))?.with(sign, count.clone()),
                ));
            } else {
                let each = |word: &Term| Fact::Contains(word.clone(), [first, last], sign, count.clone());
                facts.extend(subjects.iter().map(each));
            }
        }
    }
    Some(facts).filter(|facts| !facts.is_empty())
}

/// Takes "at most two `a` and `b`" from the start: its relation, its number, and each letter or range of letters.
fn take_letter_count(text: &mut String) -> Option<(char, Term, Vec<[char; 2]>)> {
    let count = re!(
        r"^(at least |at most |exactly )?(?:#|(\w+)) (or more |or fewer )?(?:(?:occurrences? of |characters? |letters? )?",
        r"(‹.›(?:'?s)?(?:(?: ?,| and| ?, and) ‹.›(?:'?s)?)*)|(upper|lower)-? ?case (?:english )?letters?)(?: ?, and | ?, | and |$)"
    );
    let found = take(count, text)?;
    let sign = match (found[1].as_str(), found[4].as_str()) {
        ("at least ", "") | ("", "or more ") => '≥',
        ("at most ", "") | ("", "or fewer ") => '≤',
        ("exactly ", "") => '=',
        _ => return None,
    };
    let number =
        formula::term(&found[2]).or(number_word(&found[3]).map(|count| Term::Number(count as i128)))?;
    let classes = match found[6].as_str() {
        "upper" => vec![['A', 'Z']],
        "lower" => vec![['a', 'z']],
        _ => items(&found[5]).iter().map(|letter| Some([letter.parse().ok()?; 2])).collect::<Option<_>>()?,
    };
    Some((sign, number, classes))
}

/// "The characters of `S` are distinct", and "`S` is a permutation of `abc`".
pub fn distinct_letters(text: &str) -> Option<Vec<Fact>> {
    let differ = re!(
        r"^(?:all |the )+(?:characters|letters|digits) (?:in|of) (~) are (?:pairwise )?(?:distinct|different)$"
    );
    if let Some(found) = groups(differ, text) {
        return Some(words(&found[1])?.into_iter().map(Fact::DistinctLetters).collect());
    }
    let found = groups(
        re!(r"^(?:each of )?(~) (?:is|are) (?:a string (?:that )?is )?(?:a )?permutations? of (‹.*›)$"),
        text,
    )?;
    let mut listed = re!("^‹(.)›, ‹.›, ")
        .replace(&found[2], if found[2].contains('…') { "‹$1›, " } else { "$0" })
        .into_owned();
    let letters = match take_values(&mut listed, true) {
        Values::Letters(letters) => letters,
        Values::Choice(words) => words.concat(),
        Values::Any => return None,
    };
    let count = letters.chars().collect::<HashSet<_>>().len();
    (count == letters.chars().count() && re!("^(?:and|[, ])*$").is_match(&listed)).then_some(())?;
    let subjects = formula::list(&items(&found[1]).join(","))?;
    // As many names as letters are one letter each.
    let (length, mut facts) =
        if subjects.len() == count { (1, relations::distinct(&subjects)?) } else { (count, Vec::new()) };
    for word in subjects {
        facts.push(Fact::Holds(word.clone().call(Function::Bars).with('=', Term::Number(length as i128))));
        facts.extend((length > 1).then(|| Fact::DistinctLetters(word.clone())));
        facts.push(Fact::Letters(word, letters.clone()));
    }
    Some(facts)
}

/// "`S` does not begin with `0`", "the last character of `S` is `L`", and "there are no leading zeros".
pub fn word_ends(text: &str, topic: &[Term]) -> Option<Vec<Fact>> {
    let zeros = re!(
        r"^(?:(~)|the number|it) (?:has|have|contains?|does(?: not|n't) (?:have|contain)|is given without) (?:no |any )?leading zeroe?s?$"
    );
    if let Some(found) = groups(zeros, text).filter(|_| re!(r"\bno\b|\bnot\b|n't|without").is_match(text)) {
        let words = if found[1].is_empty() { topic.to_vec() } else { words(&found[1])? };
        return Some(words.into_iter().map(Fact::Numeral).collect())
            .filter(|facts: &Vec<Fact>| !facts.is_empty());
    }
    let text = re!("^neither (⟦[^⟧]*⟧) nor (⟦[^⟧]*⟧) ").replace(text, "$1, $2 do not ");
    let text = re!("^the (first|last) (?:character|letter|digit) (?:of|in) (~) is (not )?")
        .replace(&text, "$2 ${3}$1 with ");
    let text = re!("^the first and last (?:characters|letters) of (~) are (‹.›) and (‹.›)$")
        .replace(&text, "$1 first with $2 last with $3");
    const END: &str =
        r"(begins?|starts?|first|ends?|last) with (?:a |either )?((?:(?:,? or |, )?(?:‹[^› ]+›|⟦.⟧))+)";
    let found = groups(re!(r"^(~) (?:do |does )?(not )?((?:(?:and )?", END, " ?)+)$"), &text)?;
    let mut facts = Vec::new();
    for end in re!(END).captures_iter(&found[3]) {
        let (is_first, is_denied) = (!re!("end|last").is_match(&end[1]), !found[2].is_empty());
        let fact = |word| Fact::End { word, is_first, is_denied, texts: items(&end[2]) };
        facts.extend(words(&found[1])?.into_iter().map(fact));
    }
    Some(facts)
}

/// "The second and fifth characters of `S` are digits", and "the other characters are lowercase letters".
pub fn letters_at(text: &str, topic: &[Term]) -> Option<Vec<Fact>> {
    let found = groups(
        re!(
            r"^(?:the|all(?: the)?) (.*?) (?:characters?|letters?)(?: (?:of|in) #)? (?:is|are) (?:all )?(.*)$"
        ),
        text,
    )?;
    let word =
        formula::term(&found[2]).or_else(|| Some(topic.first().filter(|_| topic.len() == 1)?.clone()))?;
    let mut rest =
        re!(r"^digits between ⟦(\d)⟧ and ⟦(\d)⟧").replace(&found[3], "digits from ‹$1› to ‹$2›").into_owned();
    rest.insert_str(0, "are ");
    let (Values::Letters(letters), Term::Name(name)) = (take_values(&mut rest, true), &word) else {
        return None;
    };
    re!(r"^(?:\b(?:are|an?|english|letters?|or|and|either)\b|[, ])*$").is_match(&rest).then_some(())?;
    if re!("^(?:other|remaining|second and subsequent)$").is_match(&found[1]) {
        return Some(vec![Fact::OtherLetters(word.clone(), letters)]);
    }
    let fact = |place: &str| {
        let formula = groups(re!("^#-?(?:st|nd|rd|th)$"), place).map(|found| found[1].clone());
        let mut name = name.clone();
        name.subscripts.push(formula.or_else(|| Some(number_word(place)?.to_string()))?);
        Some(Fact::Choice(Term::Name(name), letters.chars().map(String::from).collect()))
    };
    re!(",? and (?:the )?|, ").split(&found[1]).map(fact).collect()
}

/// "Every integer from `1` to `N` appears exactly twice in `A`"
pub fn occurrences(text: &str) -> Option<Vec<Fact>> {
    let says = re!(
        r"^(?:each|every) (?:of )?(?:the )?(?:(?:integer|number|value)s? )?(?:(?:from|between) # (?:to|and|through) #|⟦(\d),(?: ?\d,)* ?…,? ?([^⟧]*)⟧),? ",
        r"(?:appears|occurs) (?:in (?:the \w+ )?# )?(exactly|at least|at most) (?:(once|twice)|(?:#|(\w+)) times)(?: in (?:the \w+ )?#)?$"
    );
    let found = groups(says, text)?;
    let either = |one: usize, other: usize| formula::term(&format!("{}{}", found[one], found[other]));
    let spelt = ["once", "twice"].iter().position(|word| *word == found[7]).map(|index| index + 1);
    let times = formula::term(&found[8])
        .or(spelt.or(number_word(&found[9])).map(|times| Term::Number(times as i128)))?;
    Some(vec![Fact::Each {
        list: either(5, 10)?,
        values: [either(1, 3)?, either(2, 4)?],
        least: if found[6] == "at most" { Term::Number(0) } else { times.clone() },
        most: (found[6] != "at least").then_some(times),
    }])
}
