//! Edits to a whole condition: a clause that is missing, and its value forced, to see what depends on it.

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::scope::Scopes;
use super::syntax::Node;

/// How many variables a missing clause may be about.
const MOST_VARIABLES: usize = 5;

/// The `if`, `while` or conditional expression that tests `node`.
pub fn tested_by(node: Node) -> Option<Node> {
    let brackets = "parenthesized_expression condition_clause";
    let parent =
        node.parent().filter(|_| !node.is_token() && !node.is("let_condition let_chain declaration"))?;
    let owner = match node.dialect() {
        Dialect::Python if parent.is("conditional_expression") => {
            return (parent.parts().nth(1) == Some(node)).then_some(parent);
        }
        _ if parent.is(brackets) && parent.plays("condition") => parent.parent()?,
        _ if node.plays("condition") && !node.is(brackets) => parent,
        _ => return None,
    };
    (!owner.is_macro_loop() && !owner.is("switch_statement switch_expression")).then_some(owner)
}

pub fn propose(node: Node, scopes: &Scopes, edits: &mut Vec<Edit>) {
    let Some(owner) = tested_by(node) else { return };
    let (and, or, values) = match node.dialect() {
        Dialect::Python => ("and", "or", ["True", "False"]),
        Dialect::C => ("&&", "||", ["1", "0"]),
        _ => ("&&", "||", ["true", "false"]),
    };
    if owner.is("for_statement") || values.contains(&node.text()) {
        return;
    }
    if !owner.is("while_statement while_expression do_statement") {
        edits.extend(values.map(|value| Edit::new(node, value, EditKind::Forced, 0.4)));
    }
    let conjunct = if node.applies("|| or") { node.operand() } else { node.text().to_owned() };
    let mut add = |joiner: &str, clause: String, likelihood| {
        let old = if joiner == and { &conjunct } else { node.text() };
        edits.push(Edit::new(node, format!("{old} {joiner} {clause}"), EditKind::Clause, likelihood));
    };
    let names = scopes.numbers_near(node, MOST_VARIABLES);
    for name in &names {
        for value in [0, 1] {
            add(or, format!("{name} == {value}"), 0.03);
            add(and, format!("{name} != {value}"), 0.03);
        }
        // Rust would infer one variable's type from the other's.
        for other in names.iter().filter(|other| *other != name && node.dialect() != Dialect::Rust) {
            add(and, format!("{name} < {other}"), 0.008);
            add(and, format!("{name} <= {other}"), 0.008);
            if name < other {
                add(and, format!("{name} != {other}"), 0.012);
                add(or, format!("{name} == {other}"), 0.012);
            }
        }
    }
}
