//! Rules on the letters that a word has at given places.

use super::columns::{Model, PlacedRule, ValueKind};
use crate::infer::statement::claim::InputClaim;
use crate::infer::statement::formula;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term, operator};
use crate::infer::statement::pattern::{groups, re};

fn letter_at(word: usize, place: Term) -> Term {
    Term::Call(Function::Element, vec![Term::Field(word), place])
}

/// That `letter` is one of `letters`.
fn is_among(letter: &Term, letters: &str) -> Option<Term> {
    let letters: Vec<char> = letters.chars().collect();
    let runs = letters.chunk_by(|one, next| *one as u32 + 1 == *next as u32).map(|run| match *run {
        [first, .., last] => Term::Letter(first)
            .with('≤', letter.clone())
            .with('∧', letter.clone().with('≤', Term::Letter(last))),
        _ => letter.clone().with('=', Term::Letter(run[0])),
    });
    relations::joined('∨', runs.collect())
}

impl Model<'_> {
    /// "`S_{1,W}` is `.`", and the same of a whole row, a whole column or the diagonal.
    pub fn add_letter_at(&mut self, subject: &Term, letters: &str) -> Option<()> {
        let (layout, Term::Name(name)) = (self.layout, self.layout.split_names(subject)) else { return None };
        let field = (0..self.columns.len())
            .find(|&field| layout.fields[field].base == name.base && self.is_text(field))?;
        let rows: Vec<usize> =
            layout.loops(field).into_iter().filter(|&scope| Some(scope) != layout.list_of(field)).collect();
        let place = |text: &str| {
            if let ("i", [row]) = (text, &rows[..]) {
                return Some(Term::Index(*row));
            }
            let place = layout.resolve_count(&formula::term(text)?, &layout.fields[field].path)?;
            place.fields().iter().all(|&other| other < field).then_some(place)
        };
        let (row, column) = match (&rows[..], &name.subscripts[..]) {
            ([], [column]) => ("i".to_owned(), column.clone()),
            ([_], [row, column]) => (row.clone(), column.clone()),
            ([_], [both]) => {
                let mut found = groups(re!(r"^(\w(?:_\w)?)(\w(?:_\w)?)$"), both)?;
                (found.remove(1), found.remove(1))
            }
            _ => return None,
        };
        let first = layout.list_of(field).map_or(Some(1), |list| layout.range(list)?.0.number())?;
        let column =
            if column == "j" && row != "i" { Term::Pass(0) } else { place(&column)?.plus(1 - first) };
        let mut condition = is_among(&letter_at(field, column.clone()), letters)?;
        if row == "i" {
            self.columns[field].placed.push((column, letters.to_owned()));
        } else {
            condition = Term::Index(rows[0]).with('≠', place(&row)?).with('∨', condition);
        }
        self.require_of_word(field, condition)
    }

    /// The places of a word of digits that `condition` compares with a digit, and the digits that it allows there.
    pub fn digits_allowed<'t>(&self, condition: &'t Term) -> Option<(&'t Term, String)> {
        let Term::Apply(sign @ ('<' | '≤' | '=' | '≠'), left, right) = condition else { return None };
        let (subject, is_left) = if left.number().is_some() { (&**right, false) } else { (&**left, true) };
        let limit = if is_left { right } else { left }.number().filter(|limit| (0..=10).contains(limit))?;
        self.spelt(subject).filter(|&field| self.is_text(field))?;
        let holds = |digit: &i128| {
            let (left, right) = if is_left { (*digit, limit) } else { (limit, *digit) };
            operator(*sign).apply(left, right) == Ok(1)
        };
        Some((subject, (0..=9).filter(holds).map(|digit| digit.to_string()).collect()))
    }

    /// Whether `claim` is "for `i ≠ j`", of a grid whose only known letters are those of its diagonal.
    pub fn is_off_diagonal(&self, field: usize, claim: &InputClaim) -> bool {
        let is_diagonal = matches!(self.columns[field].placed[..], [(Term::Index(_), _)]);
        is_diagonal && claim.indices.is_some() && claim.indices == relations::condition("i≠j")
    }

    /// "The other characters are digits"
    pub fn add_other_letters(&mut self, field: usize, letters: &str) -> Option<()> {
        let placed = self.columns[field].placed.clone();
        let mut cases: Vec<Term> = placed.iter().map(|own| Term::Pass(0).with('=', own.0.clone())).collect();
        cases.push(is_among(&letter_at(field, Term::Pass(0)), letters).filter(|_| !placed.is_empty())?);
        self.allow(
            field,
            &placed.into_iter().map(|own| own.1).chain([letters.to_owned()]).collect::<String>(),
        );
        self.require_of_word(field, relations::joined('∨', cases)?)
    }

    pub fn add_end(&mut self, field: usize, is_first: bool, is_denied: bool, texts: &[String]) -> Option<()> {
        let has = |text: &String| {
            let len = text.chars().count() as i128;
            let start = if is_first { Term::Number(1) } else { Term::Field(field).plus(1 - len) };
            let is_long = (len > 1).then(|| Term::Number(len).with('≤', Term::Field(field)));
            let letters = (0..).zip(text.chars()).map(|(offset, letter)| {
                letter_at(field, start.clone().plus(offset)).with('=', Term::Letter(letter))
            });
            relations::joined('∧', is_long.into_iter().chain(letters).collect())
        };
        let any = relations::joined('∨', texts.iter().map(has).collect::<Option<_>>()?)?;
        self.require_of_word(field, if is_denied { any.negated() } else { any })
    }

    /// Adds a rule that goes right after the word `field`. One that uses `Pass(0)` holds at every place.
    fn require_of_word(&mut self, field: usize, condition: Term) -> Option<()> {
        let (mut home, list) = (self.layout.fields[field].path.clone(), self.layout.list_of(field));
        home.retain(|&scope| Some(scope) != list);
        let is_word =
            self.columns[field].form == if list.is_some() { ValueKind::Letter } else { ValueKind::Word };
        let places =
            condition.parts().contains(&&Term::Pass(0)).then_some([Term::Number(1), Term::Field(field)]);
        is_word.then(|| {
            self.rules
                .push(PlacedRule { over: Vec::from_iter(places), ..PlacedRule::new(condition, &home, field) })
        })
    }
}
