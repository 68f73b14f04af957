//! The claims of a whole statement about one layout.

use super::clause::{self, Described, ParsedSentence, Parts, RuleClause};
use super::facts::FactReader;
use super::logic::under;
use super::subjects::Referents;
use super::{fallbacks, queries};
use crate::infer::statement::claim::{Fact, InputClaim, Understood};
use crate::infer::statement::grammar::{self, Meaning, Token, all_named};
use crate::infer::statement::observe::FieldTokens;

/// `seen` is what the samples have in each field of the layout.
pub fn claims(parts: &Parts, described: &Described, seen: &[FieldTokens]) -> Vec<InputClaim> {
    let all = [clause::clauses(&parts.constraints), described.clauses.clone(), clause::clauses(&parts.story)]
        .concat();
    let legends: Vec<&Meaning> = all.iter().flat_map(legends).collect();
    let told = all.iter().filter(|clause| clause.declares && clause.meaning.head() == "word");
    let words: Vec<usize> = told.flat_map(|clause| clause.topic.clone()).collect();
    let reader = ClaimReader { described, seen, words: &words, legends: &legends };
    let (mut claims, mut subtasks) = (Vec::new(), Vec::<Vec<InputClaim>>::new());
    let mut unstated: Vec<Vec<Fact>> =
        (0..seen.len()).filter_map(|field| Some(vec![reader.told_letters(field, &all)?])).collect();
    // The clause that a list of further rules hangs from.
    let mut above: Option<&RuleClause> = None;
    let (mut previous, mut suggested) = (0..0, Vec::new());
    for sentence in all.chunk_by(|one, next| std::ptr::eq(one.of, next.of)) {
        let (ParsedSentence { sentence: text, meanings }, start) = (sentence[0].of, claims.len());
        above = above.filter(|above| above.of.sentence.depth < text.depth);
        for clause in sentence {
            let (claim, hints) = reader.claim(clause, above.map(|above| above.meaning));
            for hint in hints.into_iter().filter(|_| clause.meaning.head() != "subtask") {
                if suggested.iter().all(|known: &InputClaim| known.facts != hint.facts) {
                    suggested.push(hint);
                }
            }
            match (clause.meaning.head(), subtasks.last_mut()) {
                ("subtask", _) => subtasks.push(vec![claim]),
                (_, Some(subtask)) if above.is_some_and(|it| it.meaning.head() == "subtask") => {
                    subtask.push(claim)
                }
                ("default", _) => unstated.push(claim.facts),
                _ if claim.facts.is_empty() && claim.reading != Understood::Partial => {}
                _ if claims.last().is_some_and(|last: &InputClaim| {
                    (&last.shown, &last.facts) == (&claim.shown, &claim.facts)
                }) => {}
                _ => claims.push(claim),
            }
        }
        above = above.or(sentence.last().filter(|last| ["if", "subtask"].contains(&last.meaning.head())));
        if meanings.first().is_some_and(|first| first.head() == "restated") {
            let (earlier, own) = claims[previous.start..].split_at_mut(previous.len());
            keep_one_reading(earlier, own);
        }
        previous = start..claims.len();
    }
    let (layout, is_overall) =
        (&described.layout, all.iter().any(|clause| clause.meaning.head() == "overall"));
    let numbers: Vec<usize> = (0..seen.len()).filter(|&it| reader.referents(&[], 0).is_number(it)).collect();
    claims.append(&mut suggested);
    fallbacks::add_widest(&mut claims, subtasks, is_overall, layout);
    fallbacks::add_unstated(&mut claims, unstated, layout);
    fallbacks::apply_to_unbounded(&mut claims, layout, &numbers);
    for &count in &described.unstated_counts {
        if let Some(other) =
            (0..seen.len()).find(|&other| other != count && seen[other].tokens == seen[count].tokens)
        {
            let [count, other] = [count, other].map(|field| described.layout.shown(field));
            let shown = format!("{count} was taken for a count that the samples do not tell from {other}");
            claims.push(InputClaim::new(shown, Vec::new(), Understood::Partial));
        }
    }
    claims.extend(queries::hints(&claims, parts, &described.layout));
    claims
}

fn legends<'p>(clause: &RuleClause<'p>) -> Vec<&'p Meaning> {
    all_named(std::slice::from_ref(clause.meaning), "legend")
}

/// A sentence and its restatement are one rule, and one reading of it is enough.
fn keep_one_reading(one: &mut [InputClaim], other: &mut [InputClaim]) {
    let says_all =
        |claims: &[InputClaim]| !claims.is_empty() && claims.iter().all(|it| it.reading == Understood::Whole);
    if says_all(one) || says_all(other) {
        let unread = one.iter_mut().chain(other).filter(|claim| claim.reading == Understood::Partial);
        unread.for_each(|claim| claim.reading = Understood::Hint);
    }
}

struct ClaimReader<'a> {
    described: &'a Described<'a>,
    seen: &'a [FieldTokens],
    words: &'a [usize],
    legends: &'a [&'a Meaning],
}

impl ClaimReader<'_> {
    fn referents<'r>(&'r self, topic: &'r [usize], reused: usize) -> Referents<'r> {
        let Described { layout, reused: names, .. } = self.described;
        Referents {
            layout,
            seen: self.seen,
            topic,
            words: self.words,
            reused: &names[..reused],
            legends: self.legends,
        }
    }

    /// The clause's claim and its hints. `above` is the clause whose conditions hold for this one too.
    fn claim(&self, clause: &RuleClause, above: Option<&Meaning>) -> (InputClaim, Vec<InputClaim>) {
        let formulas = clause.of.sentence.tokens.iter().filter(|token| matches!(token, Token::Formula(_)));
        let read = |reused: usize| {
            let mut reader = FactReader {
                referents: self.referents(&clause.topic, reused),
                formulas: formulas.clone().map(Token::text).collect(),
                kinds: Vec::from_iter(clause.kind.clone()),
                indices: Vec::new(),
                hints: Vec::new(),
            };
            let it = reader.referents.topic(clause.declares);
            let condition = above.map_or(Some(None), |above| reader.condition(above, &it));
            (
                condition.and_then(|condition| under(condition, reader.facts(clause.meaning, &it)?)),
                reader.kinds,
                reader.indices,
                reader.hints,
            )
        };
        let (mut facts, kinds, mut indices, mut hints) = read(clause.reused.unwrap_or(0));
        // Outside the input section, a name that two lines use means both.
        for reused in (1..=self.described.reused.len()).filter(|_| clause.reused.is_none()) {
            if let (Some(facts), Some(further)) = (&mut facts, read(reused).0) {
                facts.extend(further.into_iter().filter(|fact| !facts.contains(fact)).collect::<Vec<_>>());
            }
        }
        let reading = match (clause.meaning.head(), &facts) {
            ("hint" | "default", _) => Understood::Hint,
            (_, Some(_)) => Understood::Whole,
            (_, None) => Understood::Partial,
        };
        let shown = clause.meaning.leaf().map_or_else(|| clause.of.sentence.shown.clone(), grammar::shown);
        let indices = indices.pop().filter(|_| indices.is_empty());
        let claim = InputClaim { shown, facts: facts.unwrap_or_default(), kinds, reading, indices };
        hints.iter_mut().for_each(|facts| facts.retain(|fact| !matches!(fact, Fact::Word(_))));
        hints.retain(|facts| !facts.is_empty() && above.is_none());
        let hint = |facts| InputClaim { facts, reading: Understood::Hint, ..claim.clone() };
        let hints = hints.into_iter().map(hint).collect();
        (claim, hints)
    }

    /// That `field` has only the letters or numbers whose meanings are told, if those are all that the samples have.
    fn told_letters(&self, field: usize, clauses: &[RuleClause]) -> Option<Fact> {
        let (referents, seen) = (self.referents(&[], 0), &self.seen[field]);
        let is_text = !referents.is_number(field) || seen.lengths().1 > 1;
        let told = clauses
            .iter()
            .filter(|it| it.topic.contains(&field) || it.topic.is_empty() && is_text)
            .flat_map(legends);
        let listed: Vec<&Meaning> =
            told.flat_map(Meaning::parts).filter(|it| it.head() != "called").collect();
        let (mut texts, name) = (referents.texts(&listed)?, referents.layout.name(field));
        texts.sort();
        texts.dedup();
        if seen.tokens.iter().all(|token| texts.contains(token)) {
            return (texts.len() > 1).then_some(Fact::Choice(name, texts));
        }
        let letters: String = texts.into_iter().filter(|it| it.chars().count() == 1).collect();
        let is_all = seen.tokens.iter().all(|token| token.chars().all(|letter| letters.contains(letter)));
        is_all.then_some(Fact::Letters(name, letters))
    }
}
