//! Puts the facts of a claim into a model.

use super::columns::{Model, ValueKind};
use super::resolve::{Instance, instances};
use crate::infer::statement::claim::{Fact, InputClaim};
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term};

impl Model<'_> {
    /// Takes in what it can of `claim`, and says whether that was all.
    pub fn add(&mut self, claim: &InputClaim) -> bool {
        claim.facts.iter().filter(|fact| self.add_fact(fact, claim).is_none()).count() == 0
    }

    fn add_fact(&mut self, fact: &Fact, claim: &InputClaim) -> Option<()> {
        let layout = self.layout;
        match fact {
            Fact::Holds(condition)
                if self.states_a_count(condition, claim) || self.ranges_an_index(condition) => {}
            Fact::Holds(condition) => {
                if let Some((subject, digits)) = self.digits_allowed(condition) {
                    return self.add_fact(&Fact::Letters(subject.clone(), digits), claim);
                }
                let all = instances(layout, &self.with_sums(condition, claim), &claim.kinds);
                let one = |Instance { term, only_at }| {
                    let elsewhere = relations::joined('∧', only_at).map(Term::negated);
                    self.require(&elsewhere.map_or(term.clone(), |elsewhere| elsewhere.with('∨', term)))
                };
                if all.and_then(|all| all.into_iter().try_for_each(one)).is_none() {
                    claim.kinds.is_empty().then_some(())?;
                    self.require_across_passes(condition).or_else(|| self.require_of_elements(condition))?;
                }
            }
            // The statement has a name for the word that a query starts with.
            Fact::Occurs(Term::Apply('=', kind, word))
                if kind.names().iter().all(|name| !layout.has(&name.base)) =>
            {
                self.add_fact(&Fact::KindOccurs(word.number()?.to_string()), claim)?;
            }
            Fact::Occurs(condition) => {
                let all = instances(layout, condition, &claim.kinds)?;
                let plain = all.into_iter().map(|it| it.only_at.is_empty().then_some(it.term));
                self.require(&Term::Number(1).with('≤', self.total(plain.collect::<Option<_>>()?)?))?;
            }
            Fact::KindOccurs(word) => {
                let first = (0..layout.fields.len()).find(|&field| layout.word_in(field) == Some(word))?;
                let is_there = Term::Field(first).with('=', Term::Number(word.parse().ok()?));
                self.require(&Term::Number(1).with('≤', is_there.call(Function::Sum)))?;
            }
            Fact::State(rule) => self.add_state_rule(rule)?,
            Fact::Distinct(subject) => self.add_distinct(subject, claim)?,
            Fact::Permutation(subject) => {
                self.add_distinct(subject, claim)?;
                for field in self.whole_fields(subject, claim)? {
                    let from = self.seen[field].integers()?.0.clamp(0, 1);
                    self.columns[field].lows.push(Term::Number(from));
                    self.columns[field].highs.push(layout.count(layout.loops(field).pop()?)?.plus(from - 1));
                }
            }
            Fact::Sorted(Term::Apply('-', _, subject)) => self.add_sorted(subject, true, claim)?,
            Fact::Sorted(subject) => self.add_sorted(subject, false, claim)?,
            Fact::Same(subject) => self.add_same(subject, claim)?,
            Fact::Time(subject, form) => {
                for field in self.whole_fields(subject, claim)? {
                    self.columns[field].time_form = form.to_lowercase();
                }
            }
            Fact::Word(_) | Fact::Places(..) | Fact::Shape(_) => {}
            Fact::Letters(subject, letters) => match self.whole_fields(subject, claim) {
                Some(fields) => fields.into_iter().for_each(|field| self.allow(field, letters)),
                None => self.add_letter_at(subject, letters)?,
            },
            // The statement has a name for the word that a query starts with.
            Fact::Choice(Term::Name(name), options)
                if !layout.has(&name.base) && layout.kinds() == *options => {}
            Fact::Choice(subject, options) => match self.whole_fields(subject, claim).as_deref() {
                Some(&[field])
                    if self.is_off_diagonal(field, claim)
                        && options.iter().all(|it| it.chars().count() == 1) =>
                {
                    self.add_other_letters(field, &options.concat())?
                }
                Some(fields) => fields.iter().try_for_each(|&field| self.add_choice(field, options))?,
                None if options.iter().all(|option| option.chars().count() == 1)
                    && self.add_letter_at(subject, &options.concat()).is_some() => {}
                None => self.add_fact(&Fact::Holds(relations::all_of(vec![fact.clone()])?), claim)?,
            },
            Fact::End { word, is_first, is_denied, texts } => {
                for field in self.whole_fields(word, claim)? {
                    self.add_end(field, *is_first, *is_denied, texts)?;
                }
            }
            Fact::Numeral(word) => {
                self.whole_fields(word, claim)?.into_iter().try_for_each(|field| self.add_numeral(field))?;
            }
            Fact::OtherLetters(word, letters) => {
                let [field] = self.whole_fields(word, claim)?[..] else { return None };
                self.add_other_letters(field, letters)?;
            }
            Fact::Each { list, values, least, most } => {
                let [field] = self.whole_fields(list, claim)?[..] else { return None };
                let resolve = |term| layout.resolve_count(term, &layout.fields[field].path);
                let length = layout.count(layout.list_of(field)?)?;
                let each = [resolve(least)?, most.as_ref().map_or(Some(length), resolve)?];
                let (low, high) = (resolve(&values[0])?, resolve(&values[1])?);
                let column = &mut self.columns[field];
                (column.form == ValueKind::Integer && column.each.is_none()).then_some(())?;
                column.lows.push(low);
                column.highs.push(high);
                column.each = Some(each);
            }
            Fact::DistinctQueries => {
                let queries = *layout.loops(layout.fields.len().checked_sub(1)?).first()?;
                layout.is_rows(queries).then(|| self.distinct_loops.push(queries))?;
            }
            Fact::NoThreeInLine(_) if self.is_convex_polygon() => {}
            Fact::NoThreeInLine(pair) => {
                let [Instance { term, .. }] = &instances(layout, pair, &claim.kinds)?[..] else {
                    return None;
                };
                self.require_no_three_in_line(term.fields().try_into().ok()?)?;
            }
            Fact::Brackets(subject) => {
                for field in self.whole_fields(subject, claim)? {
                    self.columns[field].is_brackets = true;
                    self.columns[field].letters = Some("()".into());
                }
            }
            Fact::DistinctLetters(subject) => {
                self.whole_fields(subject, claim)?
                    .into_iter()
                    .for_each(|field| self.columns[field].has_distinct_letters = true);
            }
            Fact::Symmetric(subject) => {
                let [field] = self.whole_fields(subject, claim)?[..] else { return None };
                let is_matrix = layout.list_of(field).is_some() && layout.loops(field).len() == 2;
                (is_matrix && !self.is_text(field)).then(|| self.columns[field].is_symmetric = true)?;
            }
            Fact::Disjoint(subjects) => self.add_disjoint(subjects, claim)?,
            Fact::Once(letter) => {
                let words = (0..self.columns.len()).filter(|&field| self.is_text(field));
                let has_it =
                    |&field: &usize| self.seen[field].tokens.iter().any(|token| token.contains(*letter));
                let base = &layout.fields[words.clone().find(has_it)?].base;
                match words.filter(|&field| layout.fields[field].base == *base).collect::<Vec<_>>()[..] {
                    [grid] if !layout.loops(grid).is_empty() => self.columns[grid].once.push(*letter),
                    ref rows => {
                        let count = |&row| Term::Field(row).call(Function::Count(*letter, *letter));
                        self.require(
                            &self.total(rows.iter().map(count).collect())?.with('=', Term::Number(1)),
                        )?;
                    }
                }
            }
        }
        Some(())
    }

    /// `condition`, with sums of single fields written out, and the letters of a name with no subscript counted over
    /// all its rows.
    fn with_sums(&self, condition: &Term, claim: &InputClaim) -> Term {
        let is_grid = |of: &Term| {
            let has_rows =
                |&field: &usize| self.layout.loops(field).iter().any(|&it| self.layout.is_rows(it));
            of.names().iter().all(|name| name.subscripts.iter().all(|index| index == "*"))
                && self.whole_fields(of, claim).is_some_and(|fields| fields.iter().all(has_rows))
        };
        condition.replace(&|part| match part {
            Term::Call(function @ (Function::Sum | Function::Total), of) => {
                // `a_1`, `a_2` and `a_3` are each a field.
                let all = instances(self.layout, &of[0], &claim.kinds).unwrap_or_default();
                let is_single =
                    |it: &Instance| it.term.fields().iter().all(|&field| self.layout.loops(field).is_empty());
                let (are_singles, in_tests) = (
                    all.len() > 1 && all.iter().all(is_single),
                    self.layout.scopes.iter().enumerate().any(|it| self.layout.is_tests(it.0)),
                );
                let added = relations::joined('+', all.into_iter().map(|it| it.term).collect())
                    .filter(|_| are_singles);
                Some(added.map_or(part.clone(), |added| {
                    if in_tests && *function == Function::Total { added.call(*function) } else { added }
                }))
            }
            Term::Call(Function::Count(..), of) if is_grid(&of[0]) => Some(part.clone().call(Function::Sum)),
            _ => None,
        })
    }

    /// The sum of `terms`, each over all its passes.
    fn total(&self, terms: Vec<Term>) -> Option<Term> {
        let whole = |term: Term| match term.fields().iter().all(|&field| self.layout.loops(field).is_empty())
        {
            true => term,
            false => term.call(Function::Sum),
        };
        relations::joined('+', terms.into_iter().map(whole).collect())
    }

    /// Whether `condition` is like `i ≤ n`, and says only what a subscript runs over.
    fn ranges_an_index(&self, condition: &Term) -> bool {
        let Term::Apply('<' | '≤', low, high) = condition else { return false };
        let is_index =
            |term: &Term| ["i", "j"].iter().any(|it| *term == Term::name(it, &[]) && !self.layout.has(it));
        (is_index(low) || is_index(high)) && condition.names().iter().all(|name| name.subscripts.is_empty())
    }

    /// Whether `condition` only says that a list is as long as the layout has it.
    fn states_a_count(&self, condition: &Term, claim: &InputClaim) -> bool {
        let Term::Apply('=', length, count) = condition else { return false };
        let Term::Call(Function::Bars, of) = &**length else { return false };
        let own = || {
            let [field] = self
                .whole_fields(&of[0], claim)
                .filter(|_| of[0].names().iter().all(|it| it.subscripts.is_empty()))?[..]
            else {
                return None;
            };
            let stated = self.layout.resolve_count(count, &self.layout.fields[field].path)?;
            Some(self.layout.count(self.layout.list_of(field)?)? == stated)
        };
        own().unwrap_or(false)
    }

    pub fn allow(&mut self, field: usize, letters: &str) {
        self.columns[field]
            .letters
            .get_or_insert_with(|| letters.to_owned())
            .retain(|letter| letters.contains(letter));
    }

    fn add_choice(&mut self, field: usize, options: &[String]) -> Option<()> {
        let are_letters = options.iter().all(|option| option.chars().count() == 1);
        match self.columns[field].form {
            ValueKind::Word | ValueKind::Letter if are_letters => self.allow(field, &options.concat()),
            ValueKind::Word => self.keep_options(field, options),
            ValueKind::Integer => {
                let values: Vec<i128> =
                    options.iter().map(|option| option.parse().ok()).collect::<Option<_>>()?;
                let (low, high) = (*values.iter().min()?, *values.iter().max()?);
                self.columns[field].lows.push(Term::Number(low));
                self.columns[field].highs.push(Term::Number(high));
                if (low..high).take(values.len() + 1).any(|value| !values.contains(&value)) {
                    self.keep_options(field, options);
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn keep_options(&mut self, field: usize, options: &[String]) {
        self.columns[field]
            .options
            .get_or_insert_with(|| options.to_vec())
            .retain(|own| options.contains(own));
    }

    /// A choice of texts is no number to a spec, so a choice of numbers that has other rules becomes a rule too.
    pub fn settle_choices(&mut self) {
        for field in 0..self.columns.len() {
            let (column, own) = (&self.columns[field], Term::Field(field));
            let is_grouped =
                self.distinct.iter().chain(self.disjoint.iter().flatten()).any(|all| all.contains(&field));
            let has_rules = column.lows.len() + column.highs.len() > 2 || column.is_sorted || column.is_same;
            if column.form == ValueKind::Integer && (has_rules || is_grouped || self.is_used(&own)) {
                let options =
                    self.columns[field].options.take().map(|options| vec![Fact::Choice(own, options)]);
                options.and_then(relations::all_of).and_then(|rule| self.require(&rule));
            }
        }
    }
}
