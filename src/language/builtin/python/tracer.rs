//! How Python is traced for a search.

use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree};
use crate::edits::tracing::Tracer;

pub const TRACER: Tracer = Tracer {
    code: include_str!("tracer.py"),
    place,
    statement: |node| {
        let is_simple = node.is(ExpressionStatement | Return | Jump)
            || node.has_kind("raise_statement delete_statement pass_statement");
        (is_simple && !is_docstring(node)).then(|| ["_blockhouse_reach(POINT); ".into(), String::new()])
    },
    operand: |_| Some(["(_blockhouse_side(POINT, SIDE, (".into(), ")))".into()]),
};

fn is_docstring(node: Node) -> bool {
    node.is(ExpressionStatement) && node.parts().all(|part| part.is(Text))
}

/// Only a docstring and imports from `__future__` must come first.
fn place(tree: &Tree, first: Node) -> usize {
    let is_free =
        |node: &Node| node.is_in(Module) && !is_docstring(*node) && !node.has_kind("future_import_statement");
    tree.nodes().find(is_free).unwrap_or(first).span().start
}
