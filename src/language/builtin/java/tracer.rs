//! How Java is traced for a search.

use crate::edits::syntax::Node;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::tracing::{Tracer, at_end, usual_statement};

pub const TRACER: Tracer = Tracer {
    code: include_str!("tracer.java"),
    place: at_end,
    statement,
    operand: |_| Some(["(BlockhouseTracerFILE.side(POINT, SIDE, (".into(), ")))".into()]),
};

/// In a `switch` that has a value, a block must yield what the expression after an arrow gave.
fn statement(node: Node) -> Option<[String; 2]> {
    let [before, after] = usual_statement(node, "BlockhouseTracerFILE.reach(POINT)")?;
    let has_value = |switch: Node| {
        !switch.is_in(Block | Case | If | Loop) && !switch.is_in_kind("constructor_body labeled_statement")
    };
    let is_arm = node.is(ExpressionStatement) && node.is_in(Arm);
    let yields = is_arm && node.enclosing(Switch).is_some_and(has_value);
    Some([if yields { before + "yield " } else { before }, after])
}
