//! What a clause is about: the terms and the letters that its meanings stand for.

use super::clause::renamed;
use crate::infer::statement::formula;
use crate::infer::statement::formula::notation::{self, RELATIONS};
use crate::infer::statement::formula::term::{Function, Name, Term, collapse_runs};
use crate::infer::statement::grammar::{self, Meaning};
use crate::infer::statement::layout::{Layout, LayoutScope, Subscript};
use crate::infer::statement::observe::FieldTokens;

const TERMS: [&str; 17] = [
    "text",
    "grid",
    "list",
    "only",
    "counts",
    "of",
    "added",
    "tuple",
    "times",
    "passes",
    "topic",
    "numbers",
    "strings",
    "points",
    "whole_row",
    "size",
    "any",
];

pub fn is_term(meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Formula(text) => {
            !text.contains(RELATIONS) || text.starts_with('∑') && formula::term(text).is_some()
        }
        Meaning::Text(_) => false,
        Meaning::Node(head, _) => TERMS.contains(head),
    }
}

/// What the names in one clause refer to.
pub struct Referents<'a> {
    pub layout: &'a Layout,
    pub seen: &'a [FieldTokens],
    pub topic: &'a [usize],
    /// The fields that are told as words, whatever the samples look like.
    pub words: &'a [usize],
    pub reused: &'a [(String, String)],
    /// Each `legend` of the statement: a letter, and what it is called.
    pub legends: &'a [&'a Meaning],
}

impl Referents<'_> {
    /// The topic. Where a clause `declares` it, that is only what one line has.
    pub fn topic(&self, declares: bool) -> Vec<Term> {
        let layout = self.layout;
        let within_line = |field: usize| {
            let own = &layout.fields[field];
            match (layout.list_of(field), &own.subscripts[..]) {
                (Some(_), _) if layout.loops(field).len() == 2 => Term::name(&own.base, &["i", "*"]),
                (None, [Subscript::Index(_)]) => Term::name(&own.base, &[]),
                _ => layout.name(field),
            }
        };
        match self.topic {
            [] if layout.fields.len() == 1 => vec![layout.name(0)],
            fields => fields
                .iter()
                .map(|&it| if declares { within_line(it) } else { self.in_all_passes(it) })
                .collect(),
        }
    }

    fn in_all_passes(&self, field: usize) -> Term {
        let own = &self.layout.fields[field];
        let is_looped = own.subscripts.is_empty() && !self.layout.loops(field).is_empty();
        if is_looped { Term::name(&own.base, &["i"]) } else { self.layout.name(field) }
    }

    fn fields(&self, belongs: impl Fn(usize) -> bool) -> Option<Vec<Term>> {
        let named = (0..self.seen.len())
            .filter(|&field| !self.layout.fields[field].base.is_empty() && belongs(field));
        let mut terms: Vec<Term> = named.map(|field| self.in_all_passes(field)).collect();
        terms.dedup();
        Some(terms).filter(|terms| !terms.is_empty())
    }

    pub fn is_number(&self, field: usize) -> bool {
        let seen = &self.seen[field];
        !seen.is_joined
            && !self.words.contains(&field)
            && (seen.integers().is_some() || seen.places().is_some())
    }

    /// The words of the topic, or else all words, or else the topic's last field, whose letters are then digits.
    fn text(&self) -> Vec<usize> {
        let words: Vec<usize> = (0..self.seen.len()).filter(|&field| !self.is_number(field)).collect();
        let own = words.iter().copied().filter(|field| self.topic.contains(field)).collect();
        let last = self.topic.last().copied().or(self.seen.len().checked_sub(1));
        [own, words].into_iter().find(|all| !all.is_empty()).unwrap_or(Vec::from_iter(last))
    }

    /// The topic's lists, or the single fields of the rows that it is in, or else of the first rows that have several.
    fn row(&self) -> Vec<usize> {
        let layout = self.layout;
        let beside = |field: usize| {
            let is_beside = |other: &usize| layout.fields[*other].path == layout.fields[field].path;
            let in_rows = layout.run_of(field).is_some_and(|scope| layout.is_rows(scope));
            (0..layout.fields.len()).filter(|other| in_rows && is_beside(other)).collect::<Vec<_>>()
        };
        let own = self.topic.first().map(|&field| beside(field)).filter(|row| !row.is_empty());
        let lists: Vec<usize> =
            self.topic.iter().copied().filter(|&it| layout.list_of(it).is_some()).collect();
        let first = || (0..layout.fields.len()).map(beside).find(|row| row.len() > 1);
        Some(lists).filter(|lists| !lists.is_empty()).or(own).or_else(first).unwrap_or_default()
    }

    /// The terms that `parts` stand for, where the subjects so far are `it`.
    pub fn terms(&self, parts: &[&Meaning], it: &[Term]) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        for run in parts.chunk_by(|one, next| one.leaf().is_some() && next.leaf().is_some()) {
            let leaves: Vec<&str> = run.iter().filter_map(|part| part.leaf()).collect();
            terms.extend(if leaves.is_empty() { self.named(run[0], it)? } else { self.written(&leaves)? });
        }
        Some(terms)
    }

    /// A run of names is one term, and a range is its two ends.
    fn written(&self, leaves: &[&str]) -> Option<Vec<Term>> {
        let text = renamed(&leaves.join(","), self.reused);
        let text = text
            .strip_suffix(')')
            .filter(|_| text.starts_with('['))
            .map_or(text.clone(), |open| format!("{open}-1]"));
        if let [low, _, high] = text.split('≤').collect::<Vec<_>>()[..] {
            return formula::list(&format!("{low},{high}"));
        }
        let interval = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        let spaced = grammar::names(&text).filter(|_| !text.contains('('));
        let mut list = spaced.or_else(|| formula::list(interval.unwrap_or(&text)))?;
        if let [Term::Call(Function::Tuple | Function::Set, inner)] = &list[..]
            && inner.contains(&Term::Dots)
        {
            list = inner.clone();
        }
        Some(match collapse_runs(list) {
            list if list.contains(&Term::Dots) && list.len() > 2 => {
                vec![list[0].clone(), list[list.len() - 1].clone()]
            }
            list => list,
        })
    }

    fn named(&self, meaning: &Meaning, it: &[Term]) -> Option<Vec<Term>> {
        let layout = self.layout;
        let parts: Vec<&Meaning> = meaning.parts().iter().collect();
        let or_it = |terms: Vec<Term>| {
            Some(if terms.is_empty() { it.to_vec() } else { terms }).filter(|all| !all.is_empty())
        };
        let topic = || Some(self.topic(false)).filter(|topic| !topic.is_empty());
        let tuple = |fields: &[usize]| match fields {
            [] => None,
            [only] => Some(vec![layout.name(*only)]),
            _ => Some(vec![Term::Call(
                Function::Tuple,
                fields.iter().map(|&field| layout.name(field)).collect(),
            )]),
        };
        match meaning.head() {
            "of" => {
                let (template, rest) = parts.split_first()?;
                let (template, terms) =
                    (formula::term(&notation::plain(template.leaf()?))?, self.terms(rest, it)?);
                match template.names().iter().any(|name| name.base == "it") {
                    true => or_it(terms)?.iter().map(|term| substitute(&template, term, &[])).collect(),
                    false => Some(vec![substitute(&template, &Term::Dots, &terms)?]),
                }
            }
            "added" => Some(vec![
                or_it(self.terms(&parts, it)?)?.into_iter().reduce(|sum, next| sum.with('+', next))?,
            ]),
            "tuple" => Some(vec![Term::Call(Function::Tuple, or_it(self.terms(&parts, it)?)?)]),
            "times" => {
                let (subjects, letters): (Vec<&Meaning>, Vec<_>) =
                    parts.iter().partition(|it| it.leaf().is_none() && is_term(it));
                let letters: Vec<char> =
                    self.texts(&letters)?.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
                let count = |word: &Term| {
                    let runs = letters.chunk_by(|one, next| *one as u32 + 1 == *next as u32);
                    let counts =
                        runs.map(|run| word.clone().call(Function::Count(run[0], run[run.len() - 1])));
                    counts.reduce(|sum, next| sum.with('+', next))
                };
                or_it(self.terms(&subjects, it)?)?.iter().map(count).collect()
            }
            "topic" => topic(),
            "only" => {
                let is_rival = |it: usize| layout.list_of(it).is_some() && !self.topic.contains(&it);
                let is_run = matches!(self.topic, [only] if !layout.loops(*only).is_empty());
                topic().filter(|_| is_run && !(0..self.seen.len()).any(is_rival))
            }
            "counts" => {
                let loops = (0..layout.scopes.len()).filter(|&scope| !layout.is_tests(scope));
                let counts: Vec<usize> =
                    loops.filter_map(|it| layout.count(it)).flat_map(|it| it.fields()).collect();
                self.fields(|field| counts.contains(&field))
            }
            "text" => self.fields(|field| self.text().contains(&field)),
            "grid" => Some(vec![Term::name(&layout.fields[*self.text().first()?].base, &[])]),
            "list" => {
                let lists = self.topic.iter().copied().chain(0..self.seen.len());
                tuple(&[lists.into_iter().find(|&it| layout.list_of(it).is_some() && self.is_number(it))?])
            }
            "numbers" => self.fields(|field| self.is_number(field)),
            "strings" => self
                .fields(|field| !self.is_number(field))
                .or_else(|| topic().filter(|_| self.topic.is_empty())),
            "points" => {
                let (row, is_axis) =
                    (self.row(), |field: &&usize| "xyzXYZ".contains(&layout.fields[**field].base));
                let axes: Vec<usize> = row.iter().filter(is_axis).copied().collect();
                tuple(if axes.is_empty() { &row[..row.len().min(2)] } else { &axes })
            }
            "whole_row" => tuple(&self.row()),
            "size" => {
                let is_size = |&field: &usize| {
                    layout.loops(field).is_empty() && !layout.scopes.contains(&LayoutScope::Cases(field))
                };
                Some(vec![layout.name((0..layout.fields.len()).find(is_size)?)])
            }
            _ => None,
        }
    }

    /// The texts that `parts` list, with each letter of a `range`.
    pub fn texts(&self, parts: &[&Meaning]) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        for part in parts {
            match (part, &part.leaves()[..]) {
                (Meaning::Text(text), _) => texts.push(text.clone()),
                (Meaning::Formula(text), _) if text.len() == 1 => texts.push(text.clone()),
                (Meaning::Formula(text), _) => {
                    texts.extend(text.trim_matches(['{', '}']).split(',').map(|it| it.trim().to_owned()))
                }
                (Meaning::Node("range", _), ends) => {
                    let (from, to) = (ends.first()?.chars().next()?, ends.last()?.chars().last()?);
                    let is_one_class = from.is_alphabetic() == to.is_alphabetic();
                    (is_one_class && (ends.len() == 1 || ends.iter().all(|end| end.len() == 1)))
                        .then_some(())?;
                    texts.extend((from..=to).take(128).map(String::from));
                }
                (Meaning::Node("space", _), _) => texts.push(" ".into()),
                (Meaning::Node("called", _), words) => texts.push(self.letter_called(words)?),
                _ => return None,
            }
        }
        Some(texts)
            .filter(|texts| !texts.is_empty() && texts.iter().all(|it| !it.is_empty() && !it.contains('…')))
    }

    /// The one letter that a legend describes with these words.
    fn letter_called(&self, words: &[&str]) -> Option<String> {
        let has_words =
            |called: &Meaning| called.leaves().windows(words.len().max(1)).any(|own| own == words);
        let fitting = self.legends.iter().filter(|legend| legend.named("called").any(has_words));
        let mut letters: Vec<&str> = fitting.flat_map(|legend| legend.leaves()).collect();
        letters.dedup();
        if let [only] = letters[..] { Some(only.to_owned()) } else { None }
    }
}

/// A table's formula, with `subject` for `it` and `values` for `x`, `y`, `z` and `w`. All of `values` must be used.
pub fn substitute(template: &Term, subject: &Term, values: &[Term]) -> Option<Term> {
    let is_it = |term: &Term| *term == Term::name("it", &[]);
    let is_length = matches!(subject, Term::Call(Function::Bars | Function::Sum | Function::Total, _))
        && subject.parts().iter().any(|part| matches!(part, Term::Call(Function::Bars, _)));
    let place = |name: &Name| "xyzw".find(&name.base).filter(|_| name.base.len() == 1);
    let needed = template.names().into_iter().filter_map(place).max().map_or(0, |last| last + 1);
    (needed == values.len()).then(|| {
        template.replace(&|part| match part {
            // The length of a length, as in "its length is at most 9 letters".
            Term::Call(Function::Bars, of) if is_it(&of[0]) && is_length => Some(subject.clone()),
            _ if is_it(part) => Some(subject.clone()),
            Term::Name(name) => place(name).map(|place| values[place].clone()),
            _ => None,
        })
    })
}
