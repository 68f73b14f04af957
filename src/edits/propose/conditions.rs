//! Edits to a whole condition: a clause that is missing, and its value forced, to see what depends on it.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Spelling, Variables};

/// How many variables a missing clause may be about.
const MOST_VARIABLES: usize = 5;

/// The `if`, `while` or conditional expression that tests `node`.
pub fn tested_by(node: Node) -> Option<Node> {
    let parent = node.parent().filter(|_| !node.is_token() && !node.is(Binding))?;
    let owner = match node {
        _ if parent.is(Brackets) && parent.plays("condition") => parent.parent()?,
        _ if node.is(Condition) || node.plays("condition") && !node.is(Brackets) => parent,
        _ => return None,
    };
    (!owner.is(MacroLoop | Switch)).then_some(owner)
}

pub fn propose(node: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    let Some(owner) = tested_by(node) else { return };
    let Spelling { and, or, truths: values, .. } = *node.spelling();
    if owner.is(For) || values.contains(&node.text()) {
        return;
    }
    if !owner.is(Loop) {
        edits.extend(values.map(|value| Edit::new(node, value, EditKind::Forced, 0.4)));
    }
    let conjunct = if node.applies("|| or") { node.operand() } else { node.text().to_owned() };
    let mut add = |joiner: &str, clause: String, likelihood| {
        let old = if joiner == and { &conjunct } else { node.text() };
        edits.push(Edit::new(node, format!("{old} {joiner} {clause}"), EditKind::Clause, likelihood));
    };
    let names = variables.numbers_near(node, MOST_VARIABLES);
    for name in &names {
        for value in [0, 1] {
            add(or, format!("{name} == {value}"), 0.03);
            add(and, format!("{name} != {value}"), 0.03);
        }
        // One variable's type would be inferred from the other's.
        for other in names.iter().filter(|other| *other != name && !node.grammar().infers_types) {
            add(and, format!("{name} < {other}"), 0.008);
            add(and, format!("{name} <= {other}"), 0.008);
            if name < other {
                add(and, format!("{name} != {other}"), 0.012);
                add(or, format!("{name} == {other}"), 0.012);
            }
        }
    }
}
