//! Rules about what earlier queries have left, such as "the queue is not empty". Which queries add and which remove
//! is told from their verbs. That is a guess, so such a rule narrows the spec and stays unread.

use super::clause::Parts;
use crate::infer::statement::claim::{Fact, InputClaim, StateRule, Understood};
use crate::infer::statement::formula;
use crate::infer::statement::formula::term::Term;
use crate::infer::statement::grammar::{Sentence, Token};
use crate::infer::statement::layout::Layout;

/// How many sentences may describe one kind of query.
const MOST_SENTENCES: usize = 4;

/// One kind of query, as the story tells it.
struct Query<'s> {
    word: String,
    /// Without the one that holds `word`.
    fields: Vec<usize>,
    last: usize,
    sentences: &'s [&'s Sentence],
    /// `+` if it adds, and `-` if it removes.
    sign: Option<char>,
    /// The field that says how many.
    amount: Option<usize>,
}

/// Hints for those of `claims` that are about the state at one kind of query.
pub fn hints(claims: &[InputClaim], parts: &Parts, layout: &Layout) -> Vec<InputClaim> {
    let all: Vec<&Sentence> =
        parts.story.iter().chain(&parts.input).chain(&parts.constraints).map(|it| &it.sentence).collect();
    let queries: Vec<Query> = layout.kinds().into_iter().map(|word| Query::new(word, &all, layout)).collect();
    let mut rules = Vec::new();
    for claim in claims.iter().filter(|claim| claim.reading == Understood::Partial) {
        let is_own = |sentence: &&&Sentence| sentence.shown == claim.shown;
        let Some(sentence) = all.iter().find(is_own) else { continue };
        let is_about = |query: &&Query| match claim.kinds.is_empty() {
            true => query.sentences.iter().any(|sentence| is_own(&sentence)),
            false => claim.kinds.contains(&query.word),
        };
        for query in queries.iter().filter(is_about) {
            rules.extend(query.rules(sentence, &queries, layout).unwrap_or_default());
        }
    }
    rules
        .into_iter()
        .map(|rule| InputClaim::new(String::new(), vec![Fact::State(rule)], Understood::Hint))
        .collect()
}

/// The word of the kind of query that `sentence` starts to describe.
fn described(sentence: &Sentence) -> Option<String> {
    let form = sentence.opening("query_label")?.1.first()?.leaf()?.to_owned();
    Some(form.rsplit('=').next()?.split_whitespace().next()?.to_owned())
}

/// The first formula of each phrase of `category`.
fn formulas(sentence: &Sentence, category: &str) -> Vec<String> {
    sentence.find(category).iter().filter_map(|found| Some(found.first()?.leaf()?.to_owned())).collect()
}

impl<'s> Query<'s> {
    fn new(word: &str, all: &'s [&'s Sentence], layout: &Layout) -> Self {
        let own: Vec<usize> =
            (0..layout.fields.len()).filter(|&field| layout.kind_of(field) == Some(word)).collect();
        let start = all.iter().position(|sentence| described(sentence).as_deref() == Some(word));
        let sentences = start.map_or(&[][..], |start| {
            let goes_on = |next: &&&Sentence| next.depth >= all[start].depth && described(next).is_none();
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
        let [adds, removes] =
            ["query_adds", "query_removes"].map(|verb| query.story().any(|it| it.has(verb)));
        if adds != removes {
            let amounts: Vec<String> = query.story().flat_map(|it| formulas(it, "query_amount")).collect();
            query.amount = amounts.iter().find_map(|amount| query.field(amount, layout));
            query.sign = Some(if removes { '-' } else { '+' });
        }
        query
    }

    /// What it does, without what is promised of it.
    fn story(&self) -> impl Iterator<Item = &'s Sentence> {
        self.sentences.iter().copied().filter(|sentence| !sentence.has("promise"))
    }

    /// Its field that `formula` is, or has first.
    fn field(&self, formula: &str, layout: &Layout) -> Option<usize> {
        let base = formula::term(formula)?.names().first()?.base.clone();
        self.fields.iter().copied().find(|&field| layout.fields[field].base == base)
    }

    /// Its fields that `sentence` names, each with the word before it.
    fn named(&self, sentence: &Sentence, layout: &Layout) -> Vec<(usize, String)> {
        let named = |pair: &[Token]| match pair {
            [before, Token::Formula(formula)] => {
                Some((self.field(formula, layout)?, before.text().to_owned()))
            }
            _ => None,
        };
        sentence.tokens.windows(2).filter_map(named).collect()
    }

    /// The field that holds what it adds or removes: the one that the story calls `noun` too, or has the same name.
    fn element(&self, (base, noun): (&str, &str), layout: &Layout) -> Option<usize> {
        let mut named: Vec<_> = self.story().flat_map(|sentence| self.named(sentence, layout)).collect();
        named.retain(|(field, _)| Some(*field) != self.amount);
        let is_only = named.iter().all(|(field, _)| *field == named[0].0);
        let by_noun = named.iter().find(|own| noun.len() > 2 && own.1 == noun);
        let by_name = named.iter().find(|own| layout.fields[own.0].base == base);
        by_noun.or(by_name).or(named.first().filter(|_| is_only)).map(|own| own.0)
    }

    /// The ways in which `sentence` may be meant, from the narrowest on.
    fn rules(&self, sentence: &Sentence, all: &[Query], layout: &Layout) -> Option<Vec<StateRule>> {
        let with_sign = |sign| all.iter().filter(move |query| query.sign == Some(sign));
        with_sign('+').next()?;
        let least = formulas(sentence, "query_least").first().and_then(|least| {
            formula::term(least)
                .filter(|it| it.number().is_some())
                .or(self.field(least, layout).map(Term::Field))
        });
        let subject = self.named(sentence, layout).into_iter().find(|own| Some(Term::Field(own.0)) != least);
        if let Some((field, noun)) = subject {
            let name = (layout.fields[field].base.as_str(), noun.as_str());
            let elements =
                |sign| with_sign(sign).filter_map(|query| query.element(name, layout)).collect::<Vec<_>>();
            let is_present = !sentence.has("query_absent");
            let (added, removed) = (elements('+'), elements('-'));
            return (sentence.has("query_state")
                && !added.is_empty()
                && added.contains(&field) != is_present)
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
