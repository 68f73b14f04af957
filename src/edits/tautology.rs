//! Code that no one would write on purpose: `m == m`, `x = x`, `n - n`, `min(a, a)`, `if (1 < 2)`.

use super::propose::conditions::tested_by;
use super::rules::EditRules;
use super::syntax::SyntaxConstruct::*;
use super::syntax::{Node, Tree, is_among};

/// Whether `after` has more of it than `before`.
pub fn adds_tautology(rules: &EditRules, before: &str, after: &str) -> bool {
    let count = |source| {
        Tree::parse(&rules.grammar, source).map_or(0, |tree| tree.nodes().filter(|it| is_idle(*it)).count())
    };
    count(after) > count(before)
}

fn is_constant(node: Node) -> bool {
    !node.descendants().any(|inner| inner.is(Name))
}

fn is_idle(node: Node) -> bool {
    let bare = |side: Node| side.text().replace([' ', '(', ')'], "");
    let are_same = |(left, right): (Node, Node)| left != right && bare(left) == bare(right);
    if node.applies("< <= > >= == != && || and or") && is_constant(node) {
        return true;
    }
    if node.applies("< <= > >= == != - / // % ^ & | && || and or")
        || node.is(Assignment) && is_among(node.operator(), "= -= ^=")
    {
        // `i < i + 1` is as idle as `i <= i`.
        let is_shifted = |(plain, sum): (Node, Node)| {
            sum.applies("+ -")
                && sum.sides().is_some_and(|(base, step)| step.is(Number) && are_same((plain, base)))
        };
        let compares = node.applies("< <= > >= == !=");
        return node.sides().is_some_and(|(a, b)| {
            are_same((a, b)) || compares && (is_shifted((a, b)) || is_shifted((b, a)))
        });
    }
    if node.calls("min max swap") {
        return node.child("arguments").and_then(Node::sides).is_some_and(are_same);
    }
    tested_by(node).is_some() && is_constant(node)
}
