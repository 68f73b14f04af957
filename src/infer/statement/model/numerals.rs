//! Numbers that no integer of a spec can hold, and other words that spell numbers.

use super::columns::{Model, ValueKind};
use crate::infer::statement::claim::{Fact, InputClaim};
use crate::infer::statement::formula::term::Term;

impl Model<'_> {
    /// In `l ≤ r ≤ 10^{1000}`, makes a word of `l` as well as of `r`.
    pub fn find_long_numbers(&mut self, claims: &[&InputClaim]) {
        for claim in claims {
            for fact in claim.facts.iter().rev() {
                let Fact::Holds(Term::Apply('<' | '≤', low, high)) = fact else { continue };
                let is_long = |field: usize| self.columns[field].least.is_some();
                if high.long_digits().is_some()
                    || self.whole_fields(high, claim).is_some_and(|all| all.into_iter().any(is_long))
                {
                    for field in self.whole_fields(low, claim).unwrap_or_default() {
                        self.columns[field].form = ValueKind::Word;
                        // As for any number that has only an upper bound.
                        let has_zero = self.seen[field].tokens.iter().any(|token| token == "0");
                        let zero = Fact::Holds(Term::Number(0).with('≤', (**low).clone()));
                        let may_be_zero = has_zero
                            || claims.iter().any(|claim| {
                                claim.facts.iter().any(|fact| *fact == zero || is_after(fact, low))
                            });
                        self.columns[field].least = Some(Term::Number((!may_be_zero).into()));
                    }
                }
            }
        }
    }

    /// Gives a word no leading zero.
    pub fn add_numeral(&mut self, field: usize) -> Option<()> {
        if self.columns[field].form != ValueKind::Integer {
            self.is_text(field).then(|| self.allow(field, "0123456789"))?;
            self.columns[field].least.get_or_insert(Term::Number(0));
        }
        Some(())
    }

    /// Keeps the number that the word `field` spells on one side of `limit`. From above, only its length is bounded.
    pub fn bound_numeral(
        &mut self,
        field: usize,
        limit: &Term,
        is_strict: bool,
        is_high: bool,
    ) -> Option<()> {
        let is_numeral = |token: &String| {
            token.bytes().all(|digit| digit.is_ascii_digit()) && (token == "0" || !token.starts_with('0'))
        };
        self.seen[field].tokens.iter().all(is_numeral).then_some(())?;
        let gap = i128::from(is_strict);
        match (limit, self.columns[field].least.clone().unwrap_or(Term::Number(0))) {
            (Term::Number(limit), _) if is_high => {
                self.columns[field]
                    .highs
                    .push(Term::Number(limit.checked_add(1 - gap)?.checked_ilog10()?.into()));
            }
            _ if is_high => self.columns[field].highs.push(Term::Number(limit.long_digits()?)),
            (Term::Number(limit), Term::Number(least)) => {
                self.columns[field].least = Some(Term::Number(least.max(limit.checked_add(gap)?)));
            }
            (&Term::Field(other), Term::Number(least)) if other < field => {
                let known = self.columns[other].least.as_ref()?.number();
                (least == 0 || known? >= least).then_some(())?;
                self.columns[field].least = Some(limit.clone());
                self.columns[field].lows.push(limit.clone());
                if is_strict {
                    self.require(&limit.clone().with('≠', Term::Field(field)))?;
                }
            }
            // It is not below another number, which this bounds too.
            (Term::Number(_), Term::Field(other)) => self.bound_numeral(other, limit, is_strict, false)?,
            _ => return None,
        }
        self.add_numeral(field)
    }
}

/// Whether `fact` puts `subject` above another name, whose least is then its own.
fn is_after(fact: &Fact, subject: &Term) -> bool {
    matches!(fact, Fact::Holds(Term::Apply('<' | '≤', low, high)) if **high == *subject && low.number().is_none())
}
