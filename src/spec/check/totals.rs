//! Finds the numbers whose sum a `require` limits, so that random inputs need not meet the limit by chance.

use super::names::Names;
use crate::spec::checked::Total;
use crate::spec::expr::{Expr, Operator, Precedence};

impl Names<'_> {
    pub fn note_totals(&mut self, condition: &Expr) {
        let Expr::Apply(operator, operands, _) = condition else { return };
        let [left, right] = &**operands;
        match operator {
            Operator::And => operands.iter().for_each(|part| self.note_totals(part)),
            _ if operator.precedence() == Precedence::Comparison && *operator != Operator::Unequal => {
                self.note_total(left, *operator, right);
                self.note_total(right, mirrored(*operator), left);
            }
            _ => {}
        }
    }

    fn note_total(&mut self, sum: &Expr, relation: Operator, limit: &Expr) {
        let mut terms = self.scope_sums.iter().flat_map(|sums| &sums.terms);
        let Some((sum, term)) = terms.find(|term| Expr::At(term.0) == *sum) else { return };
        let Some(site) = term.sites().into_iter().max() else { return };
        let is_floor = matches!(relation, Operator::Greater | Operator::AtLeast);
        let info = &mut self.sites[site as usize];
        let condition = match term {
            Expr::At(_) if !is_floor => None,
            Expr::Apply(operator, ..)
                if operator.precedence() <= Precedence::Comparison && info.total.is_none() =>
            {
                Some(term.clone())
            }
            _ => return,
        };
        if limit.sites().iter().all(|&read| read < site) {
            info.total = Some(Total { sum: *sum, relation, limit: limit.clone(), condition });
        }
    }
}

/// The comparison with its sides changed over.
fn mirrored(relation: Operator) -> Operator {
    match relation {
        Operator::Less => Operator::Greater,
        Operator::AtMost => Operator::AtLeast,
        Operator::Greater => Operator::Less,
        Operator::AtLeast => Operator::AtMost,
        other => other,
    }
}
