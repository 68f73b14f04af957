//! How Java is traced for a search.

use crate::edits::tracing::{Tracer, at_end, in_braces};

pub const TRACER: Tracer = Tracer {
    code: include_str!("tracer.java"),
    place: at_end,
    statement: |node| in_braces(node, "BlockhouseTracerFILE.reach(POINT)"),
    operand: |_| Some(["(BlockhouseTracerFILE.side(POINT, SIDE, (".into(), ")))".into()]),
};
