//! Rules that are stated outside the list of constraints.

use super::constraint;
use super::predicate;
use super::sentence::Sentence;
use super::shapes::take_shapes;
use crate::infer::statement::claim::{Fact, InputClaim, Property, Understood};
use crate::infer::statement::formula;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::Term;
use crate::infer::statement::layout::Layout;
use crate::infer::statement::pattern::{groups, items, re};

/// Every promise in `sentences`, read or not, the special kinds of input that no spec makes, and hints from how they describe what is given.
pub fn claims(sentences: &[Sentence], layout: &Layout) -> Vec<InputClaim> {
    let promised = |sentence: &Sentence| {
        Some(constraint::read(&Sentence { text: promise(&sentence.text)?, ..sentence.clone() }, layout, &[]))
    };
    let special = re!(
        r"\b(?:given|there is|we have) (?:an?|two|⟦[^⟧]*⟧) (?:[^ ]+ ){0,4}?(?:(?:skew-|anti)?symmetric|alternating|bipartite|planar|cactus",
        r"|strongly connected|biconnected|invertible|coprime|square-free|palindromic|unimodal|monic) ",
        r"|\b(?:information|input|data|records?) (?:is|are) (?:always )?(?:consistent|valid)\b"
    );
    let unread = sentences.iter().filter(|sentence| special.is_match(&sentence.text));
    let unread =
        unread.map(|sentence| InputClaim::new(sentence.shown.clone(), Vec::new(), Understood::Partial));
    sentences.iter().filter_map(promised).chain(unread).chain(hints(sentences, layout)).collect()
}

pub fn hints(sentences: &[Sentence], layout: &Layout) -> Vec<InputClaim> {
    let all = sentences.iter().flat_map(|sentence| suggested(&sentence.text, layout));
    all.map(|facts| InputClaim::new(String::new(), facts, Understood::Hint)).collect()
}

/// What `text` promises about the input, unless that only follows from the constraints.
fn promise(text: &str) -> Option<String> {
    let follows =
        re!(r"\bconstraints?\b|\?$|not guaranteed|can be (?:proved|shown)|rational|irreducible|denominator");
    let promises = re!(
        r"\bguarantee[ds],? (?:that )?(.*)|\byou (?:may|can) (?:safely )?assume (?:that )?(.*)|\b(?:input|test cases?|tests) (?:is|are) (?:given )?such that (.*)"
    );
    let found = groups(promises, text).filter(|_| !follows.is_match(text))?;
    let rule = found[1..].concat();
    // "`N` is guaranteed to be even"
    Some(if rule.starts_with("to ") {
        text.replace("guaranteed to be ", "")
    } else {
        rule.trim_end_matches([')', '.']).to_owned()
    })
}

fn suggested(text: &str, layout: &Layout) -> Vec<Vec<Fact>> {
    let mut hints = Vec::new();
    if re!(r"\b(?:undirected|bidirectional(?:ly)?|two-way|both directions)\b").is_match(text) {
        hints.push(vec![Fact::Shape(Property::Undirected)]);
    } else if re!(r"\b(?:directed|one-way|unidirectional)\b").is_match(text) {
        hints.push(vec![Fact::Shape(Property::Directed)]);
    }
    if re!(r"\btree\b|\b(?:any|every|each) (?:two|other|pair)\b.*\b(?:reach|travel)|\b(?:reach|travel).*\b(?:any|every|each) (?:two|other|pair)\b").is_match(text) {
        hints.push(vec![Fact::Shape(Property::Tree)]);
    }
    let is_question =
        re!(r"\b(?:determine|whether|find|print|output|count|how many|if|is said|is called|when)\b");
    let given = is_question.find(text).map_or(text, |question| &text[..question.start()]);
    let describes = re!(
        r"\b(?:(?:simple|connected|acyclic|undirected|directed|weighted|and),? )+graph|\bgraph (?:is|has|contains|does not).*|.*\b(?:convex|simple) (?:polygon|⟦.⟧-gon).*|\bno (?:self|multi).*"
    );
    for found in describes
        .find_iter(given)
        .filter(|found| !re!(r"\bnot (?:necessarily|always)|\bmay\b").is_match(&given[..found.end()]))
    {
        let shapes = take_shapes(&mut found.as_str().to_owned());
        hints.extend(shapes.into_iter().map(|shape| vec![Fact::Shape(shape)]));
    }
    if re!(r"\b(?:distinct|different) (?:[^ ]+[ -])?(?:points|pairs|cells|squares|positions)\b")
        .is_match(given)
    {
        hints.extend(constraint::first_pair(layout, true).map(|pair| vec![Fact::Distinct(pair)]));
    }
    let subject = |formula: &str| {
        let first = formula::name(formula.trim_start_matches('('))?.0;
        Some(Term::name(&first.base, &[]))
    };
    let described = re!(
        r"\b(permutation|distinct|different|increasing|non-decreasing|sorted)s?(?: (?:positive|integers?|numbers|sequence|array|strings|of length ⟦[^⟧]*⟧|of ⟦[^⟧]*⟧))*[:,]? #"
    );
    for found in described.captures_iter(given) {
        let Some(subject) = subject(&found[2]) else { continue };
        hints.push(match &found[1] {
            "permutation" | "distinct" | "different" => vec![Fact::Distinct(subject)],
            "increasing" => vec![Fact::Sorted(subject.clone()), Fact::Distinct(subject)],
            _ => vec![Fact::Sorted(subject)],
        });
    }
    if let Some(found) =
        groups(re!(r"\bstrings? (~),? (?:each )?((?:of length|consisting of|which consists of) .*)"), given)
    {
        let (subjects, mut facts): (Vec<Term>, _) =
            (items(&found[1]).iter().filter_map(|name| subject(name)).collect(), Vec::new());
        predicate::describe(&format!("string {}", found[2]), &subjects, &mut facts);
        hints.extend(facts.into_iter().filter(|fact| !matches!(fact, Fact::Word(_))).map(|fact| vec![fact]));
    }
    for found in re!(r"\(#\)|\b(?:where|here,) #").captures_iter(given) {
        hints.extend(found.get(1).or(found.get(2)).and_then(|formula| relations::facts(formula.as_str())));
    }
    hints
}

/// The same for the text around a format block, which may add a rule: "… where `t` is 1 or 2".
pub fn beside_format(sentences: &[Sentence], layout: &Layout) -> Vec<InputClaim> {
    let added = sentences.iter().filter_map(|sentence| {
        let text = groups(re!(r"\b(?:where|here,) (.*)"), &sentence.text)?.pop()?;
        let claim = constraint::read(&Sentence { text, ..sentence.clone() }, layout, &[]);
        (claim.reading == Understood::Whole).then_some(InputClaim { reading: Understood::Hint, ..claim })
    });
    added.chain(claims(sentences, layout)).collect()
}

/// `constraints` with "at least one black square" in terms of the letter that `story` gives for black.
pub fn with_letters(mut constraints: Vec<Sentence>, story: &[Sentence]) -> Vec<Sentence> {
    let counted = re!(
        r"^(?:there (?:is|are)|the (?:given )?grid (?:has|contains)) (at least|at most|exactly) (\w+) ",
        r"(?:(\w+) (?:square|cell)s?|(?:square|cell)s? (?:painted|colou?red) (\w+))(?: in the (?:whole |given )?grid)?$"
    );
    for sentence in &mut constraints {
        let Some(found) = groups(counted, &sentence.text) else { continue };
        let meaning = |told: &Sentence| {
            let grid = groups(re!(r"⟦([A-Za-z])_[^⟧]*⟧ is ‹"), &told.text)?;
            let has_word = |clause: &&str| clause.split([' ', ',']).any(|word| word == found[3..].concat());
            let clauses: Vec<&str> = re!("; |,? and ").split(&told.text).filter(has_word).collect();
            let letters: Vec<_> =
                re!("‹.›").find_iter(clauses.first().filter(|_| clauses.len() == 1)?).collect();
            let [letter] = letters[..] else { return None };
            Some(format!("⟦{}⟧ contains {} {} {}", grid[1], found[1], found[2], letter.as_str()))
        };
        if let Some(text) = story.iter().find_map(meaning) {
            sentence.text = text;
        }
    }
    constraints
}
