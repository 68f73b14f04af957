//! How C and C++ are traced for a search.

use crate::edits::syntax::Node;
use crate::edits::syntax::SyntaxConstruct::Block;
use crate::edits::tracing::{Tracer, before_first_use, usual_statement};

/// Its code must follow the includes, or no precompiled header is used.
pub const TRACER: Tracer = Tracer {
    code: concat!(include_str!("report.c"), include_str!("tracer.c")),
    place: before_first_use,
    statement: |node| {
        usual_statement(node, "blockhouse_reach(POINT)")
            .filter(|_| node.is_within(Block) && !node.lineage().any(may_be_left_out))
    },
    operand: |_| Some(["blockhouse_side(POINT, SIDE, (".into(), "))".into()]),
};

/// Whether it is an `#if`, other than the guard of a header. What is never compiled must not count as unreached.
fn may_be_left_out(node: Node) -> bool {
    let is_guard = || {
        let mut parts = node.parts();
        let (name, defined) = (parts.next()?, parts.next()?.child("name")?);
        Some(name.text() == defined.text() && !node.is_within(Block))
    };
    node.has_kind("preproc_if preproc_ifdef") && is_guard() != Some(true)
}
