//! Whether the tests of a spec can share an input, and within what limits.

use super::checked::{Block, End, Instruction, SiteInfo};
use super::expr::{Expr, Operator};
use crate::shrink::Site;

/// How the tests of a spec share an input.
#[derive(Debug, Clone)]
pub struct Packing {
    pub count: Site,
    pub(super) end: End,
    pub(super) is_separated: bool,
    pub(super) most: usize,
    pub(super) sums: Vec<Site>,
    pub(super) requirements: Vec<Expr>,
}

impl Packing {
    /// A spec packs if it is one `cases` block that allows a single test, with only ceilings on sums after it.
    /// Then every test is valid alone, and means the same beside any others.
    pub fn of(body: &Block, sums: &[Site], sites: &[SiteInfo]) -> Option<Self> {
        let [Instruction::Cases(cases), rest @ ..] = body.statements.as_slice() else { return None };
        let requirements = rest.iter().map(|statement| match statement {
            Instruction::Require(_, condition) if is_ceiling(condition) => Some(condition.clone()),
            _ => None,
        });
        let (fewest, most) = (cases.count.low.constant()?, cases.count.high.constant()?);
        (fewest <= 1 && most >= 1 && !sites[cases.count.site as usize].is_read).then_some(Self {
            count: cases.count.site,
            end: cases.end.clone(),
            is_separated: cases.is_separated,
            most: most.try_into().unwrap_or(usize::MAX),
            sums: sums.to_vec(),
            requirements: requirements.collect::<Option<_>>()?,
        })
    }
}

/// Whether `condition` only keeps sums from growing too large.
fn is_ceiling(condition: &Expr) -> bool {
    let Expr::Apply(operator, operands, _) = condition else { return false };
    match (operator, &**operands) {
        (Operator::And, both) => both.iter().all(is_ceiling),
        (Operator::Less | Operator::AtMost, [total, Expr::Constant(_)])
        | (Operator::Greater | Operator::AtLeast, [Expr::Constant(_), total]) => is_total(total),
        _ => false,
    }
}

fn is_total(expr: &Expr) -> bool {
    match expr {
        Expr::Constant(value) => *value >= 0,
        Expr::At(_) => true,
        Expr::Element(..) | Expr::If(_) => false,
        Expr::Apply(operator, operands, _) => {
            matches!(operator, Operator::Add | Operator::Multiply | Operator::Max)
                && operands.iter().all(is_total)
        }
    }
}
