//! Finds the numbers whose sum a `require` limits, so that random inputs need not meet the limit by chance.

use super::names::Names;
use crate::spec::checked::Total;
use crate::spec::expr::{Expr, Operator};

impl Names<'_> {
    pub fn note_totals(&mut self, condition: &Expr) {
        let Expr::Apply(operator, operands, _) = condition else { return };
        let [left, right] = &**operands;
        match operator {
            Operator::And => operands.iter().for_each(|part| self.note_totals(part)),
            Operator::AtMost | Operator::Less => self.note_total(left, *operator, right),
            Operator::AtLeast => self.note_total(right, Operator::AtMost, left),
            Operator::Greater => self.note_total(right, Operator::Less, left),
            Operator::Equal => {
                self.note_total(left, *operator, right);
                self.note_total(right, *operator, left);
            }
            _ => {}
        }
    }

    fn note_total(&mut self, sum: &Expr, relation: Operator, limit: &Expr) {
        let mut terms = self.scope_sums.iter().flat_map(|sums| &sums.terms);
        if let Some(&(sum, Expr::At(site))) = terms.find(|term| Expr::At(term.0) == *sum)
            && limit.sites().iter().all(|&read| read < site)
        {
            self.sites[site as usize].total = Some(Total { sum, relation, limit: limit.clone() });
        }
    }
}
