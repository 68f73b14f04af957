//! Rules about what earlier queries have left, such as "the queue is not empty". Which queries add and which remove
//! is told from their verbs. That is a guess, so such a rule narrows the spec and stays unread.

use super::sentence::Sentence;
use crate::infer::statement::claim::{Fact, InputClaim, StateRule, Understood};
use crate::infer::statement::formula;
use crate::infer::statement::formula::term::Term;
use crate::infer::statement::layout::Layout;
use crate::infer::statement::pattern::{groups, number_word, re};

/// How many sentences may describe one kind of query.
const MOST_SENTENCES: usize = 4;

/// One kind of query, as the story tells it.
struct Query<'s> {
    word: String,
    /// Without the one that holds `word`.
    fields: Vec<usize>,
    last: usize,
    sentences: &'s [Sentence],
    /// `+` if it adds, and `-` if it removes.
    sign: Option<char>,
    /// The field that says how many.
    amount: Option<usize>,
}

/// Hints for those of `claims` that are about the state at one kind of query. `all` has their sentences.
pub fn hints(claims: &[InputClaim], all: &[Sentence], layout: &Layout) -> Vec<InputClaim> {
    let queries: Vec<Query> = layout.kinds().into_iter().map(|word| Query::new(word, all, layout)).collect();
    let mut rules = Vec::new();
    for claim in claims.iter().filter(|claim| claim.reading == Understood::Partial) {
        let is_own = |sentence: &&Sentence| sentence.shown == claim.shown;
        let Some(sentence) = all.iter().find(is_own) else { continue };
        let is_about = |query: &&Query| match claim.kinds.is_empty() {
            true => query.sentences.iter().any(|sentence| is_own(&sentence)),
            false => claim.kinds.contains(&query.word),
        };
        for query in queries.iter().filter(is_about) {
            rules.extend(query.rules(&sentence.text, &queries, layout).unwrap_or_default());
        }
    }
    rules
        .into_iter()
        .map(|rule| InputClaim::new(String::new(), vec![Fact::State(rule)], Understood::Hint))
        .collect()
}

/// The word of the kind of query that `sentence` starts to describe.
fn described(sentence: &Sentence) -> Option<String> {
    let label = re!(
        r"^(?:(?:an?|the|if|query|operation|event|type|kind|of|form|format)[ -])*(?:[a-z]+ query )?",
        r"[‹⟦](?:[A-Za-z](?:_.)?=)?([^ ›⟧]+)[^›⟧]*[›⟧](?: query)? ?(?:[:,—-]|⟦(?::|\\?colon)⟧)"
    );
    groups(label, &sentence.text)?.pop()
}

impl<'s> Query<'s> {
    fn new(word: &str, all: &'s [Sentence], layout: &Layout) -> Self {
        let own: Vec<usize> =
            (0..layout.fields.len()).filter(|&field| layout.kind_of(field) == Some(word)).collect();
        let start = all.iter().position(|sentence| described(sentence).as_deref() == Some(word));
        let sentences = start.map_or(&[][..], |start| {
            let goes_on = |next: &&Sentence| next.depth >= all[start].depth && described(next).is_none();
            &all[start..=start + all[start + 1..].iter().take(MOST_SENTENCES - 1).take_while(goes_on).count()]
        });
        let mut query = Self {
            word: word.to_owned(),
            fields: own.iter().skip(1).copied().collect(),
            last: own.last().copied().unwrap_or_default(),
            sentences,
            sign: None,
            amount: None,
        };
        let text = query.story();
        let adds = re!(r"\b(?:add|append|insert|push|put|place|enqueue|join|arrive|enter)s?\b").find(&text);
        let removes =
            re!(r"\b(?:remove|delete|pop|erase|discard|dequeue|leave|eat|take|throw)s?\b").find(&text);
        let raises = re!(r"\badd ⟦[^⟧]*⟧ to (?:each|every|all|⟦[^⟧]*_)").is_match(&text);
        if let (Some(verb), None) | (None, Some(verb)) = (adds.filter(|_| !raises), removes) {
            let counted = re!(r"# (?:[a-z]+most |[a-z]+est )?[a-z]{3,}s\b|min ?\(⟧?(\w)");
            let mut counts = counted
                .captures_iter(&text)
                .filter(|found| found.get_match().start() > verb.start() || found.get(2).is_some());
            query.amount =
                counts.find_map(|found| query.field(found.get(1).or(found.get(2))?.as_str(), layout));
            query.sign = Some(if removes.is_some() { '-' } else { '+' });
        }
        query
    }

    /// What it does, without what is promised of it.
    fn story(&self) -> String {
        let told = self.sentences.iter().map(|sentence| sentence.text.as_str());
        told.filter(|text| !text.contains("guarantee")).collect::<Vec<_>>().join(". ")
    }

    fn field(&self, formula: &str, layout: &Layout) -> Option<usize> {
        let Term::Name(name) = formula::term(formula)? else { return None };
        self.fields.iter().copied().find(|&field| layout.fields[field].base == name.base)
    }

    /// Its fields that `text` names, each with the word before it.
    fn named(&self, text: &str, layout: &Layout) -> Vec<(usize, String)> {
        let found = re!(r"(?:([a-z]+) )?#").captures_iter(text);
        let noun = |found: &regex::Captures| found.get(1).map_or("", |noun| noun.as_str()).to_owned();
        found.filter_map(|found| Some((self.field(&found[2], layout)?, noun(&found)))).collect()
    }

    /// The field that holds what it adds or removes: the one that the story calls `noun` too, or has the same name.
    fn element(&self, (base, noun): (&str, &str), layout: &Layout) -> Option<usize> {
        let mut named = self.named(&self.story(), layout);
        named.retain(|(field, _)| Some(*field) != self.amount);
        let is_only = named.iter().all(|(field, _)| *field == named[0].0);
        let by_noun = named.iter().find(|own| noun.len() > 2 && own.1 == noun);
        let by_name = named.iter().find(|own| layout.fields[own.0].base == base);
        by_noun.or(by_name).or(named.first().filter(|_| is_only)).map(|own| own.0)
    }

    /// The ways in which `text` may be meant, from the narrowest on.
    fn rules(&self, text: &str, all: &[Query], layout: &Layout) -> Option<Vec<StateRule>> {
        let with_sign = |sign| all.iter().filter(move |query| query.sign == Some(sign));
        with_sign('+').next()?;
        let least = least_held(text).and_then(|least| match least.number() {
            Some(_) => Some(least),
            None => self.field(&least.names().first()?.base, layout).map(Term::Field),
        });
        let subject = self.named(text, layout).into_iter().find(|own| Some(Term::Field(own.0)) != least);
        if let Some((field, noun)) = subject {
            let name = (layout.fields[field].base.as_str(), noun.as_str());
            let elements =
                |sign| with_sign(sign).filter_map(|query| query.element(name, layout)).collect::<Vec<_>>();
            let is_about_state =
                re!(r"\b(?:contain|exist|present|is (?:not )?in |has been|empty)").is_match(text);
            let is_present = !re!(r"\b(?:not|no)\b").is_match(&text.replace("not empty", ""));
            let (added, removed) = (elements('+'), elements('-'));
            return (is_about_state && !added.is_empty() && added.contains(&field) != is_present)
                .then(|| vec![StateRule::Has { field, is_present, added, removed }]);
        }
        let change = |query: &Query| {
            Some((
                query.last,
                Term::Held.with(query.sign?, query.amount.map_or(Term::Number(1), Term::Field)),
            ))
        };
        let (least, changes): (Term, Vec<_>) = (least?, all.iter().filter_map(change).collect());
        // If a sample breaks the rule with nothing held at the start, then something is.
        let from = |start: i128| StateRule::Holds {
            at: self.last,
            least: least.clone().plus(-start),
            changes: changes.clone(),
        };
        Some(vec![from(0), from(1)])
    }
}

/// How many things `text` says that there are.
fn least_held(text: &str) -> Option<Term> {
    if re!(r"\b(?:not|non-?|never) ?(?:be )?empty|\bone or more\b").is_match(text) {
        return Some(Term::Number(1));
    }
    let counted = re!(
        r"\bat least (?:#|([a-z]+))|# or (?:more|greater)|# (?:is at most|does not exceed|is (?:not greater than|less than or equal to)) the (?:current )?(?:length|number|size)",
        r"|⟦(?:1≤)?([^⟧≤]*)≤\|[A-Z]\|⟧"
    );
    let found = groups(counted, text)?[1..].concat();
    number_word(&found).map(|count| Term::Number(count as i128)).or_else(|| formula::term(&found))
}
