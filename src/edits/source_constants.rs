//! The numbers and words that are written in a program. Its inputs may need one to take a branch.

use std::collections::BTreeSet;

use super::propose::constants::whole_number;
use super::syntax::SyntaxConstruct::*;
use super::syntax::{FormatString, Node, SourceGrammar, Tree, prints};
use crate::diagnostic::Result;

/// Random draws hit smaller numbers by themselves.
const LEAST: i128 = 6;
const LONGEST_WORD: usize = 40;

#[derive(Debug, Default, PartialEq)]
pub struct SourceConstants {
    pub numbers: BTreeSet<i128>,
    pub words: BTreeSet<String>,
}

impl SourceConstants {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.words.is_empty()
    }

    pub fn add(&mut self, grammar: &SourceGrammar, source: &str) -> Result<()> {
        let tree = Tree::parse(grammar, source)?;
        self.numbers
            .extend(tree.nodes().filter_map(|node| value(node, 0)?.checked_abs()).filter(|it| *it >= LEAST));
        let formats =
            tree.nodes().filter(|node| !node.lineage().take(3).any(prints)).filter_map(FormatString::of);
        let words = formats.filter(|it| it.slots.is_empty() && !it.body.contains('\\')).map(|it| it.body);
        self.words.extend(words.filter(|word| (2..=LONGEST_WORD).contains(&word.len())).map(String::from));
        Ok(())
    }
}

/// Of a literal, or of arithmetic on literals such as `24 * 60 * 60`.
fn value(node: Node, depth: usize) -> Option<i128> {
    let inner = |part: Node| value(part, depth + 1);
    if depth > 8 {
        None
    } else if node.is(Brackets) {
        inner(node.parts().next()?)
    } else if node.is(Binary) {
        let (left, right) = node.sides()?;
        let (right, left) = (inner(right)?, inner(left)?);
        match node.operator() {
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "**" => left.checked_pow(right.try_into().ok()?),
            "<<" => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
            _ => None,
        }
    } else {
        whole_number(node)
    }
}
