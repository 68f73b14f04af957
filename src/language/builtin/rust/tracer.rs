//! How Rust is traced for a search.

use crate::edits::syntax::Node;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::tracing::{Tracer, at_end};

pub const TRACER: Tracer = Tracer {
    code: include_str!("tracer.rs.txt"),
    place: at_end,
    statement,
    operand: |node| Some([format!("(*{}::side(POINT, SIDE, &(", path(node)?), ")))".into()]),
};

/// A statement gets no braces, since a macro there may declare variables.
fn statement(node: Node) -> Option<[String; 2]> {
    let is_code =
        !node.is_token() && !node.kind().ends_with("_item") && !node.has_kind("label empty_statement");
    let is_arm = node.plays("value") && node.is_in_kind("match_arm") && !node.is(Block);
    // The report would take an attribute's place.
    let is_statement = is_code && node.is_in(Block) && !has_attribute(node);
    let report = format!("{}::reach(POINT); ", path(Some(node).filter(|_| is_arm || is_statement)?)?);
    Some(if is_arm { [format!("{{ {report}"), " }".into()] } else { [report, String::new()] })
}

fn has_attribute(node: Node) -> bool {
    let before = node.source()[..node.span().start].trim_end();
    before.ends_with(']') && before.rsplit('\n').next().is_some_and(|line| line.contains("#["))
}

/// The way from `node` to the tracer of its file. `None` within tests, which are no part of the program.
fn path(node: Node) -> Option<String> {
    let modules = Vec::from_iter(node.lineage().filter(|outer| outer.has_kind("mod_item")));
    let is_tests = |module: &Node| module.child("name").is_some_and(|name| name.text().starts_with("test"));
    (!modules.iter().any(is_tests))
        .then(|| format!("self::{}blockhouse_tracer", "super::".repeat(modules.len())))
}
