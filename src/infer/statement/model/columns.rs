//! A layout with the rules that the claims put on its fields.

use super::resolve::{Instance, instances};
use crate::infer::statement::claim::{Fact, InputClaim, Property};
use crate::infer::statement::formula::term::{Function, Term};
use crate::infer::statement::layout::Layout;
use crate::infer::statement::observe::FieldTokens;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ValueKind {
    #[default]
    Integer,
    /// With this many digits after the point. Its bounds count in units of the last.
    Real(u32),
    /// Its bounds are those of its length.
    Word,
    /// One letter of a word that the layout draws as a list.
    Letter,
    Time,
}

#[derive(Debug, Clone, Default)]
pub struct FieldRules {
    pub form: ValueKind,
    pub lows: Vec<Term>,
    pub highs: Vec<Term>,
    pub letters: Option<String>,
    pub options: Option<Vec<String>>,
    pub once: String,
    pub time_form: String,
    /// For a word that spells a number: a constant or an earlier such word that it is not below.
    pub least: Option<Term>,
    pub is_sorted: bool,
    /// It is sorted from the highest down.
    pub is_falling: bool,
    /// In all passes. For a word, its length.
    pub is_same: bool,
    pub is_brackets: bool,
    pub has_distinct_letters: bool,
    pub is_symmetric: bool,
    /// It holds the parent of each vertex but the first.
    pub is_parent: bool,
    /// The least and the most times that a list has each value of its range.
    pub each: Option<[Term; 2]>,
    /// The places of a word that have letters of their own, with those letters.
    pub placed: Vec<(Term, String)>,
}

/// A condition that is not a bound. It goes in the scopes `home`, once the field `last` is read.
#[derive(Debug, Clone)]
pub struct PlacedRule {
    pub condition: Term,
    pub home: Vec<usize>,
    pub last: usize,
    /// The first and the last index of each loop that it has around itself.
    pub over: Vec<[Term; 2]>,
}

impl PlacedRule {
    pub fn new(condition: Term, home: &[usize], last: usize) -> Self {
        Self { condition, home: home.to_vec(), last, over: Vec::new() }
    }
}

/// The values that queries have added and not removed, by the fields that hold them.
#[derive(Debug, Clone, Default)]
pub struct QuerySet {
    pub added: Vec<usize>,
    pub removed: Vec<usize>,
    /// The fields whose value must be there.
    pub members: Vec<usize>,
    pub refuses_repeats: bool,
}

#[derive(Debug, Clone)]
pub struct Model<'a> {
    pub layout: &'a Layout,
    pub seen: &'a [FieldTokens],
    pub columns: Vec<FieldRules>,
    pub rules: Vec<PlacedRule>,
    /// Fields of one loop whose values, taken together, never repeat.
    pub distinct: Vec<Vec<usize>>,
    /// Loops whose passes never repeat.
    pub distinct_loops: Vec<usize>,
    /// Tuples of fields, of which none has a value twice or shares one with another in its group.
    pub disjoint: Vec<Vec<Vec<usize>>>,
    /// Those rules that apply only under a condition: the condition, and the rule.
    pub conditional: Vec<(Term, Term)>,
    pub shapes: Vec<Property>,
    pub stores: Vec<QuerySet>,
    /// The new value of `Term::Held` after the query that ends with each of these fields.
    pub changes: Vec<(usize, Term)>,
    /// The last fields of the queries that have a rule on it.
    pub guarded: Vec<usize>,
}

impl<'a> Model<'a> {
    /// With no rules yet. The claims only settle the shapes, and the form of each field.
    pub fn new(layout: &'a Layout, seen: &'a [FieldTokens], claims: &[&InputClaim]) -> Self {
        let column = |seen: &FieldTokens| FieldRules {
            form: match (seen.integers(), seen.places()) {
                _ if seen.is_joined => ValueKind::Letter,
                (Some(_), _) => ValueKind::Integer,
                (_, Some(places @ ..=18)) => ValueKind::Real(places),
                _ if seen.time_form().is_some() => ValueKind::Time,
                _ => ValueKind::Word,
            },
            ..FieldRules::default()
        };
        let columns = seen.iter().map(column).collect();
        let mut model = Self {
            layout,
            seen,
            columns,
            rules: Vec::new(),
            distinct: Vec::new(),
            distinct_loops: Vec::new(),
            disjoint: Vec::new(),
            conditional: Vec::new(),
            shapes: Vec::new(),
            stores: Vec::new(),
            changes: Vec::new(),
            guarded: Vec::new(),
        };
        for (claim, fact) in claims.iter().flat_map(|claim| claim.facts.iter().map(move |fact| (claim, fact)))
        {
            let (subject, form) = match fact {
                Fact::Word(subject) | Fact::Letters(subject, _) | Fact::DistinctLetters(subject) => {
                    (subject, ValueKind::Word)
                }
                Fact::Choice(subject, options)
                    if options.iter().any(|option| option.parse::<i128>().is_err()) =>
                {
                    (subject, ValueKind::Word)
                }
                Fact::Time(subject, _) => (subject, ValueKind::Time),
                Fact::Holds(Term::Apply('<' | '≤', low, high)) => match (&**low, &**high) {
                    (&Term::Decimal(_, places), subject) | (subject, &Term::Decimal(_, places)) => {
                        (subject, ValueKind::Real(places))
                    }
                    // No number in the samples is that small, so it is a length or a digit that is bounded.
                    (Term::Call(Function::Bars, of), &Term::Number(limit))
                        if model.has_digits_beyond(&of[0], limit, claim) =>
                    {
                        (&of[0], ValueKind::Word)
                    }
                    (subject, &Term::Number(limit @ ..=9))
                        if model.has_digits_beyond(subject, limit, claim)
                            && model.spelt(subject).is_some() =>
                    {
                        (subject, ValueKind::Word)
                    }
                    _ => continue,
                },
                Fact::Choice(subject, _)
                    if model.has_digits_beyond(subject, 9, claim) && model.spelt(subject).is_some() =>
                {
                    (subject, ValueKind::Word)
                }
                Fact::Places(subject, places) => (subject, ValueKind::Real(*places)),
                Fact::Shape(shape) => {
                    model.shapes.push(*shape);
                    continue;
                }
                _ => continue,
            };
            for field in model.whole_fields(subject, claim).unwrap_or_default() {
                let column = &mut model.columns[field];
                column.form = match (column.form, form) {
                    // A time that is called a string is still a time.
                    (ValueKind::Letter, _) | (ValueKind::Time, ValueKind::Word) => column.form,
                    (ValueKind::Real(own), ValueKind::Real(places)) if matches!(fact, Fact::Holds(_)) => {
                        ValueKind::Real(own.max(places))
                    }
                    _ => form,
                };
            }
        }
        model.find_long_numbers(claims);
        model
    }

    fn has_digits_beyond(&self, subject: &Term, limit: i128, claim: &InputClaim) -> bool {
        let is_beyond =
            |field: usize| self.seen[field].integers().is_some_and(|seen| seen.0 >= 0 && seen.1 > limit);
        self.whole_fields(subject, claim).is_some_and(|fields| fields.into_iter().any(is_beyond))
    }

    /// The field that `subject` would be a letter of, if it has more subscripts than that has loops.
    pub fn spelt(&self, subject: &Term) -> Option<usize> {
        let (layout, Term::Name(name)) = (self.layout, self.layout.split_names(subject)) else { return None };
        let field = layout.fields.iter().position(|field| field.base == name.base)?;
        let own = layout.loops(field).len().max(layout.fields[field].subscripts.len());
        (name.subscripts.len() > own
            || self.columns[field].form == ValueKind::Letter && !name.subscripts.is_empty())
        .then_some(field)
    }

    /// The fields that `subject` names, if it means them in every pass.
    pub fn whole_fields(&self, subject: &Term, claim: &InputClaim) -> Option<Vec<usize>> {
        let field = |instance: Instance| match instance.term {
            Term::Field(field) if instance.only_at.is_empty() => Some(field),
            _ => None,
        };
        instances(self.layout, subject, &claim.kinds)?.into_iter().map(field).collect()
    }

    /// Whether any bound, count or rule uses `part`.
    pub fn is_used(&self, part: &Term) -> bool {
        let bounds = self.columns.iter().flat_map(|column| column.lows.iter().chain(&column.highs));
        let ranges = (0..self.layout.scopes.len())
            .filter_map(|scope| self.layout.range(scope))
            .flat_map(<[_; 2]>::from);
        let rules = self.rules.iter().flat_map(|rule| rule.over.iter().flatten().chain([&rule.condition]));
        bounds.chain(ranges).chain(rules).any(|term| term.parts().contains(&part))
    }

    pub fn is_convex_polygon(&self) -> bool {
        self.shapes.contains(&Property::Polygon) && self.shapes.contains(&Property::Convex)
    }

    pub fn is_text(&self, field: usize) -> bool {
        matches!(self.columns[field].form, ValueKind::Word | ValueKind::Letter)
    }
}
