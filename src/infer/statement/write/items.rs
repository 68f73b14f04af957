//! The items, ranges and expressions of the spec.

use super::writer::{HELD, ModelWriter, store_name};
use crate::infer::statement::formula::term::{Function, Term, operator};
use crate::infer::statement::model::ValueKind;
use crate::spec::tree::build::{self, call, decimal, element, flags, name, number, option, text};
use crate::spec::tree::{Clause, SyntaxNode};

/// In order, with a plain `-` last.
pub fn alphabet(letters: &str) -> SyntaxNode {
    let mut letters: Vec<char> = letters.chars().collect();
    letters.sort_unstable_by_key(|&letter| (letter == '-', letter));
    letters.dedup();
    build::alphabet(letters)
}

/// For what a spec cannot say. It names nothing, so the spec is refused.
fn unsayable() -> SyntaxNode {
    name("?")
}

impl ModelWriter<'_> {
    pub fn line(&self, fields: &[usize]) -> Clause {
        let blank = fields.is_empty().then(|| text(""));
        Clause::Line(fields.iter().map(|&field| self.item(field)).chain(blank).collect())
    }

    fn item(&self, field: usize) -> SyntaxNode {
        let (model, own) = (self.model, &self.names[field]);
        let column = &model.columns[field];
        if let Some(word) = model.layout.word_in(field) {
            return match self.model.is_used(&Term::Field(field)) {
                true => word.parse().map_or_else(|_| unsayable(), number).named(own),
                false => text(word),
            };
        }
        if let Some(store) = model.stores.iter().position(|store| store.members.contains(&field)) {
            return call("member", [name(&store_name(store))]).named(own);
        }
        let string = |length| {
            let letters = column.letters.as_deref().unwrap_or_default();
            let least = column.least.iter().map(|least| match least {
                Term::Field(word) => option("least", name(&self.names[*word])),
                _ => option("least", self.term(least)),
            });
            let options =
                flags([("distinct", column.has_distinct_letters), ("words", letters.contains(' '))]);
            call(
                "string",
                [length, alphabet(&letters.replace(' ', ""))].into_iter().chain(options).chain(least),
            )
        };
        let value = match (&column.options, column.form) {
            (Some(options), _) => call("oneof", options.iter().map(|option| text(option))),
            (_, ValueKind::Real(places)) => {
                let end =
                    |bounds: &[Term]| decimal(bounds.first().and_then(Term::number).unwrap_or(0), places);
                call("real", [end(&column.lows).to(end(&column.highs)), number(places.into())])
            }
            (_, ValueKind::Time) => call("time", [text(&column.time_form)]),
            (_, ValueKind::Word) if column.is_brackets => call("brackets", [self.range(field), text("()")]),
            (_, ValueKind::Word) => string(self.range(field)),
            _ => self.range(field),
        };
        let Some(scope) = model.layout.list_of(field) else { return value.named(own) };
        let (count, distinct) = (self.count(scope), model.distinct.contains(&vec![field]));
        if column.form == ValueKind::Letter {
            return string(count).named(own);
        }
        let is_free = !column.is_sorted && column.each.is_none() && !self.model.is_used(&Term::Index(scope));
        if distinct && is_free && value == number(1).to(count.clone()) {
            return call("permutation", [count]).named(own);
        }
        let each = column.each.iter().map(|[least, most]| option("each", self.between(least, most)));
        let options = flags([
            (if column.is_falling { "falling" } else { "sorted" }, column.is_sorted),
            ("distinct", distinct),
            ("symmetric", column.is_symmetric),
        ]);
        let is_ordered = column.highs.iter().any(|high| high.parts().contains(&&Term::Index(scope)));
        let options = options.chain(flags([("parents", column.is_parent && !is_ordered)]));
        let list = |item| call("list", [self.passes(scope), item].into_iter().chain(options).chain(each));
        match column.form == ValueKind::Word && self.model.is_used(&Term::Field(field)) {
            true => list(value.named(own)),
            false => list(value).named(own),
        }
    }

    /// How often a loop goes round, with its index if that is used.
    pub fn passes(&self, scope: usize) -> SyntaxNode {
        match self.model.layout.range(scope) {
            Some((from, to)) if self.model.is_used(&Term::Index(scope)) => {
                self.term(from).to(self.term(to)).indexed(&self.index(scope))
            }
            _ => self.count(scope),
        }
    }

    pub fn count(&self, scope: usize) -> SyntaxNode {
        self.model.layout.count(scope).map_or_else(unsayable, |count| self.term(&count))
    }

    pub fn range(&self, field: usize) -> SyntaxNode {
        let column = &self.model.columns[field];
        let end = |bounds: &[Term], function| match bounds {
            [only] => only.clone(),
            _ => Term::Call(function, bounds.to_vec()),
        };
        self.between(&end(&column.lows, Function::Max), &end(&column.highs, Function::Min))
    }

    fn between(&self, low: &Term, high: &Term) -> SyntaxNode {
        if low == high { self.term(low) } else { self.term(low).to(self.term(high)) }
    }

    pub fn term(&self, term: &Term) -> SyntaxNode {
        match term {
            Term::Number(value) => number(*value),
            Term::Field(field) if self.model.is_text(*field) => call("len", [name(&self.names[*field])]),
            Term::Field(field) => name(&self.names[*field]),
            Term::Letter(letter) => text(&letter.to_string()),
            Term::Index(scope) => name(&self.index(*scope)),
            Term::Held => name(HELD),
            Term::Pass(pass) => name(&pass_name(*pass)),
            Term::Apply('-', zero, right) if **zero == Term::Number(0) => self.term(right).negated(),
            Term::Apply(sign, left, right) => self.term(left).apply(operator(*sign), self.term(right)),
            Term::Call(function, arguments) => {
                let mut inner: Vec<SyntaxNode> =
                    arguments.iter().map(|argument| self.term(argument)).collect();
                let first = term.fields().first().map_or("", |&field| &self.names[field]);
                match function {
                    Function::Element => element(first, inner.remove(1)),
                    Function::Count(from, to) => {
                        call("count", [name(first), alphabet(&String::from_iter(*from..=*to))])
                    }
                    Function::Prime => call("prime", inner),
                    Function::Gcd => call("gcd", inner),
                    Function::If => call("if", inner),
                    Function::Text => call("text", [name(first)]),
                    Function::Min => call("min", inner),
                    Function::Max => call("max", inner),
                    Function::Bars => call("max", [inner[0].clone(), inner.remove(0).bracketed().negated()]),
                    Function::Sum | Function::RowSum | Function::Total => call("sum", inner),
                    Function::Not => inner.remove(0).denied(),
                    Function::Tuple | Function::Set => unsayable(),
                }
            }
            Term::Decimal(..) | Term::Name(_) | Term::Dots => unsayable(),
        }
    }
}

/// The variable for `Term::Pass`.
pub fn pass_name(pass: usize) -> String {
    format!("at_{}", pass + 1)
}
