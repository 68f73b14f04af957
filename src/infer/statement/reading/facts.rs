//! The facts that a clause states, with its subjects, its "or" and its "not" kept.

use super::clause::renamed;
use super::logic::{conjuncts, either, negation, options, over_tests, under};
use super::subjects::{Referents, is_term, substitute};
use crate::infer::statement::claim::{Fact, Property};
use crate::infer::statement::formula::notation::{self, RELATIONS};
use crate::infer::statement::formula::term::{Function, Name, Term};
use crate::infer::statement::formula::{self, relations};
use crate::infer::statement::grammar::Meaning;

/// Meanings that others read, and that state no fact.
const SILENT: [&str; 13] = [
    "count", "names", "mention", "form", "letter", "spread", "rows", "tests", "until", "legend", "restated",
    "overall", "kind",
];

const SHAPES: [(&str, Property); 11] = [
    ("tree", Property::Tree),
    ("connected", Property::Connected),
    ("acyclic", Property::Acyclic),
    ("no_loops", Property::NoLoops),
    ("no_repeats", Property::NoRepeats),
    ("directed", Property::Directed),
    ("undirected", Property::Undirected),
    ("polygon", Property::Polygon),
    ("convex", Property::Convex),
    ("clockwise", Property::Clockwise),
    ("counterclockwise", Property::Counterclockwise),
];

pub struct FactReader<'a> {
    pub referents: Referents<'a>,
    /// The formulas of the sentence, which show which letters are indices.
    pub formulas: Vec<&'a str>,
    /// The words of the kinds of query that the clause turned out to be about.
    pub kinds: Vec<String>,
    /// The conditions that it puts on indices alone.
    pub indices: Vec<Term>,
    /// What it only suggests.
    pub hints: Vec<Vec<Fact>>,
}

impl FactReader<'_> {
    fn all(&mut self, parts: &[&Meaning], it: &[Term]) -> Option<Vec<Fact>> {
        Some(parts.iter().map(|part| self.facts(part, it)).collect::<Option<Vec<_>>>()?.concat())
    }

    /// What `meaning` says, of the subjects `it` unless it names others. `None` if that cannot be said.
    pub fn facts(&mut self, meaning: &Meaning, it: &[Term]) -> Option<Vec<Fact>> {
        let known = self.hints.len();
        let facts = self.stated(meaning, it);
        // A hint would hold there with no condition.
        if ["or", "not", "if", "some"].contains(&meaning.head()) {
            self.hints.truncate(known);
        }
        facts
    }

    fn stated(&mut self, meaning: &Meaning, it: &[Term]) -> Option<Vec<Fact>> {
        let (head, parts): (_, Vec<&Meaning>) = (meaning.head(), meaning.parts().iter().collect());
        let (terms, rules): (Vec<&Meaning>, Vec<&Meaning>) = parts.iter().partition(|part| is_term(part));
        let is_of_each =
            it.len() > 1 && !parts.iter().any(|part| ["", "is", "same", "distinct"].contains(&part.head()));
        match head {
            "" if !is_term(meaning) && matches!(meaning, Meaning::Formula(_)) => {
                self.relation(meaning.leaf()?)
            }
            _ if head.is_empty() || SILENT.contains(&head) => Some(Vec::new()),
            "hint" => {
                let hints: Vec<_> = parts.iter().filter_map(|part| self.facts(part, it)).collect();
                self.hints.extend(hints);
                Some(Vec::new())
            }
            "all" | "default" | "subtask" | "when" => self.all(&parts, it),
            "is" => match terms[..] {
                [] => self.all(&rules, it),
                [choice] if choice.head() == "any" => {
                    let subjects = self.subjects(&choice.parts().iter().collect::<Vec<_>>(), it)?;
                    either(
                        subjects
                            .into_iter()
                            .map(|subject| self.all(&rules, &[subject]))
                            .collect::<Option<_>>()?,
                    )
                }
                _ => {
                    let subjects = self.subjects(&terms, it)?;
                    self.all(&rules, &subjects)
                }
            },
            "or" | "not" if is_of_each => Some(
                it.chunks(1)
                    .map(|subject| self.facts(meaning, subject))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
            "or" if parts.iter().all(|part| part.leaf().is_some_and(|it| self.is_on_indices(it))) => {
                Some(Vec::new())
            }
            "or" if parts.len() > 1 && meaning.leaves().len() == parts.len() => relations::alternatives(
                &meaning.leaves().iter().map(|it| renamed(it, self.referents.reused)).collect::<Vec<_>>(),
            ),
            "or" => either(parts.iter().map(|part| self.facts(part, it)).collect::<Option<_>>()?),
            "not" => negation(self.all(&parts, it)?),
            "if" => {
                let condition = self.condition(meaning, it)?;
                under(
                    condition,
                    self.all(&parts.into_iter().filter(|it| it.head() != "when").collect::<Vec<_>>(), it)?,
                )
            }
            "query" => self.query(&parts),
            "some" => match (self.beside_kinds(&parts, it)?, std::mem::take(&mut self.kinds)) {
                (facts, kinds) if kinds.is_empty() => Some(vec![Fact::Occurs(relations::all_of(facts)?)]),
                (facts, kinds) => facts.is_empty().then(|| kinds.into_iter().map(Fact::KindOccurs).collect()),
            },
            "distinct" => relations::distinct(it),
            "same" => match it {
                [] => None,
                [only] => Some(vec![Fact::Same(only.clone())]),
                [first, others @ ..] => {
                    Some(others.iter().map(|it| Fact::Holds(it.clone().with('=', first.clone()))).collect())
                }
            },
            "distinct_queries" => Some(vec![Fact::DistinctQueries]),
            "degree" => Some(vec![Fact::Shape(Property::Degree(self.number(&parts)?.try_into().ok()?))]),
            "once" => {
                self.referents.texts(&parts)?.iter().map(|it| it.parse().ok().map(Fact::Once)).collect()
            }
            "holds" if !meaning.leaves().first()?.contains("it") => self.quality(meaning, &Term::Dots),
            // As many subjects as letters are one letter each.
            "anagram" if it.len() > 1 && it.len() == self.referents.texts(&parts)?.len() => {
                let letters = self.referents.texts(&parts)?;
                let each = it.iter().map(|letter| Fact::Choice(letter.clone(), letters.clone()));
                Some(each.chain(relations::distinct(it)?).collect())
            }
            _ => match SHAPES.iter().find(|shape| shape.0 == head) {
                Some(shape) => Some(vec![Fact::Shape(shape.1)]),
                None if it.is_empty() => None,
                None => Some(
                    it.iter()
                        .map(|subject| self.quality(meaning, subject))
                        .collect::<Option<Vec<_>>>()?
                        .concat(),
                ),
            },
        }
    }

    fn subjects(&mut self, terms: &[&Meaning], it: &[Term]) -> Option<Vec<Term>> {
        if let [passes] = terms
            && passes.head() == "passes"
        {
            let facts = self.all(&passes.parts().iter().collect::<Vec<_>>(), it)?;
            return Some(vec![relations::all_of(facts)?.call(Function::Sum)]);
        }
        self.referents.terms(terms, it).filter(|subjects| subjects.iter().any(|it| !it.names().is_empty()))
    }

    fn number(&self, parts: &[&Meaning]) -> Option<i128> {
        self.referents.terms(parts, &[])?.first()?.number()
    }

    /// What `meaning` says of one subject.
    fn quality(&mut self, meaning: &Meaning, subject: &Term) -> Option<Vec<Fact>> {
        let parts: Vec<&Meaning> = meaning.parts().iter().collect();
        let (terms, rules): (Vec<&Meaning>, Vec<&Meaning>) = parts.iter().partition(|part| is_term(part));
        let (own, texts) = (subject.clone(), self.referents.texts(&parts));
        let letters =
            texts.as_ref().filter(|all| all.iter().all(|it| it.chars().count() == 1)).map(|all| all.concat());
        Some(match meaning.head() {
            "holds" => {
                let values = self.referents.terms(parts.get(1..)?, std::slice::from_ref(subject))?;
                let text = notation::plain(parts.first()?.leaf()?);
                // A capital that names no field is a letter.
                if let (Term::Name(_), [Term::Name(Name { base, subscripts })], "it=x") =
                    (subject, &values[..], &*text)
                    && base.parse().is_ok_and(char::is_uppercase)
                    && subscripts.is_empty()
                    && !self.referents.layout.has(base)
                {
                    return Some(vec![Fact::Choice(own, vec![base.clone()])]);
                }
                let template = relations::condition(&text).or_else(|| formula::term(&text))?;
                // A formula of one value holds for each of several.
                let each = || {
                    values
                        .chunks(1)
                        .map(|value| substitute(&template, subject, value))
                        .collect::<Option<Vec<_>>>()
                };
                let conditions = substitute(&template, subject, &values).map(|it| vec![it]).or_else(each)?;
                Some(conditions)
                    .filter(|all| !all.is_empty())?
                    .into_iter()
                    .flat_map(conjuncts)
                    .map(over_tests)
                    .collect()
            }
            "word" => vec![Fact::Word(own)],
            "letters" => vec![Fact::Letters(own, letters?)],
            "choice" => vec![Fact::Choice(own, texts?)],
            "elsewhere" => vec![Fact::OtherLetters(own, letters?)],
            "starts" | "ends" => {
                vec![Fact::End {
                    word: own,
                    is_first: meaning.head() == "starts",
                    is_denied: false,
                    texts: texts?,
                }]
            }
            "at" => {
                let Term::Name(name) = subject else { return None };
                let placed = |place: &str| {
                    Term::Name(Name {
                        subscripts: [&name.subscripts[..], &[place.to_owned()]].concat(),
                        ..name.clone()
                    })
                };
                let facts =
                    self.all(&rules, &meaning.leaves().into_iter().map(placed).collect::<Vec<_>>())?;
                let at_place = |fact| match fact {
                    Fact::Letters(it, letters) => {
                        Some(Fact::Choice(it, letters.chars().map(String::from).collect()))
                    }
                    Fact::Word(_) => None,
                    other => Some(other),
                };
                facts.into_iter().filter_map(at_place).collect()
            }
            "anagram" => {
                let letters = texts?.concat();
                let length =
                    own.clone().call(Function::Bars).with('=', Term::Number(letters.chars().count() as i128));
                vec![Fact::Holds(length), Fact::DistinctLetters(own.clone()), Fact::Letters(own, letters)]
            }
            "permutation" => match &self.referents.terms(&parts, &[])?[..] {
                [] => vec![Fact::Permutation(own)],
                [from, to] => {
                    let bounds = [from.clone().with('≤', own.clone()), own.clone().with('≤', to.clone())];
                    bounds.into_iter().map(Fact::Holds).chain([Fact::Distinct(own)]).collect()
                }
                _ => return None,
            },
            "each" => {
                let (mut least, mut most) = (Term::Number(0), None);
                for fact in self.all(&rules, &[Term::Held])? {
                    let Fact::Holds(Term::Apply(sign @ ('≤' | '='), left, right)) = fact else {
                        return None;
                    };
                    let (is_high, limit) = if *left == Term::Held { (true, *right) } else { (false, *left) };
                    least = if is_high && sign != '=' { least } else { limit.clone() };
                    most = if is_high || sign == '=' { Some(limit) } else { most };
                }
                vec![Fact::Each {
                    list: own,
                    values: self.referents.terms(&terms, &[])?.try_into().ok()?,
                    least,
                    most,
                }]
            }
            "places" => vec![Fact::Places(own, self.number(&parts).filter(|it| *it <= 18)?.try_into().ok()?)],
            "time" => vec![Fact::Time(own, texts?.concat().to_lowercase())],
            "sorted" => vec![Fact::Sorted(own)],
            "numeral" => vec![Fact::Numeral(own)],
            "brackets" => vec![Fact::Brackets(own)],
            "distinct_letters" => vec![Fact::DistinctLetters(own)],
            "symmetric" => vec![Fact::Symmetric(own)],
            "no_three_in_line" => vec![Fact::NoThreeInLine(own)],
            _ => return None,
        })
    }

    fn relation(&mut self, text: &str) -> Option<Vec<Fact>> {
        let (layout, text) = (self.referents.layout, renamed(text, self.referents.reused));
        if self.is_on_indices(&text) {
            self.indices.extend(relations::condition(&text));
            return Some(Vec::new());
        }
        let mut facts = relations::facts(&text)?;
        // The statement may have a name for the word that a query starts with, and give its range.
        let kinds: Vec<i128> = layout.kinds().iter().filter_map(|word| word.parse().ok()).collect();
        let is_kind = |term: &Term| matches!(term, Term::Name(name) if !layout.has(&name.base));
        let is_end = |term: &Term, end: Option<&i128>| end.is_some() && term.number().as_ref() == end;
        facts.retain(|fact| {
            let Fact::Holds(Term::Apply('≤', low, high)) = fact else { return true };
            !(is_kind(high) && is_end(low, kinds.iter().min())
                || is_kind(low) && is_end(high, kinds.iter().max()))
        });
        Some(facts)
    }

    /// Whether `formula` only says which indices are meant, as `1 ≤ i < j ≤ n` does.
    fn is_on_indices(&self, formula: &str) -> bool {
        let is_index = |piece: &str| {
            let has_it = |rest: &str| match rest.strip_prefix('{') {
                Some(group) => group.split('}').next().is_some_and(|group| group.contains(piece)),
                None => rest.starts_with(piece),
            };
            let is_subscript = |other: &&str| other.split('_').skip(1).any(has_it);
            let is_letter = piece.trim_end_matches('\'').len() == 1 && piece.starts_with(char::is_lowercase);
            is_letter
                && !self.referents.layout.has(piece)
                && !is_subscript(&formula)
                && ("ij".contains(piece) || self.formulas.iter().any(is_subscript))
        };
        formula
            .split(|sign| RELATIONS.contains(&sign) || "(),".contains(sign))
            .any(|piece| is_index(piece.trim()))
    }

    /// The kinds of query with these words, or at these places among the kinds.
    fn query(&mut self, parts: &[&Meaning]) -> Option<Vec<Fact>> {
        let layout = self.referents.layout;
        let (all, mut words) = (layout.kinds(), Vec::new());
        for part in parts {
            match part.leaf() {
                Some(forms) => {
                    words.extend(forms.split(',').filter_map(|form| form.split_whitespace().next()))
                }
                None if all.is_empty() => words.extend(part.leaves()),
                None => {
                    words.push(all.get(usize::try_from(self.number(&[part.parts().first()?])? - 1).ok()?)?)
                }
            }
        }
        if all.is_empty() {
            // The kind may be the first item of every row.
            let path = &layout.fields.last().filter(|last| !last.path.is_empty())?.path;
            let kind = layout.name(layout.fields.iter().position(|field| field.path == *path)?);
            return Some(vec![Fact::Choice(kind, words.into_iter().map(str::to_owned).collect())]);
        }
        words
            .iter()
            .all(|word| all.contains(word))
            .then(|| self.kinds.extend(words.into_iter().map(str::to_owned)))?;
        Some(Vec::new())
    }

    /// The condition of an `if`, which is none if that only picks kinds of query or indices.
    pub fn condition(&mut self, meaning: &Meaning, it: &[Term]) -> Option<Option<Term>> {
        let facts = self.beside_kinds(&meaning.named("when").collect::<Vec<_>>(), it)?;
        if facts.is_empty() { Some(None) } else { relations::all_of(facts).map(Some) }
    }

    /// The facts of `parts`, but for `t = 2` where the format has no `t` and draws each kind with its number.
    fn beside_kinds(&mut self, parts: &[&Meaning], it: &[Term]) -> Option<Vec<Fact>> {
        let (layout, mut facts) = (self.referents.layout, self.all(parts, it)?);
        facts.retain(|fact| {
            let Some((Term::Name(name), words)) = options(fact) else { return true };
            let is_kind =
                !layout.has(&name.base) && words.iter().all(|word| layout.kinds().contains(&word.as_str()));
            self.kinds.extend(words.into_iter().filter(|_| is_kind));
            !is_kind
        });
        Some(facts)
    }
}
