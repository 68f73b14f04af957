//! How C and C++ are traced for a search.

use crate::edits::tracing::{Tracer, before_first_use, in_braces};

/// Its code must follow the includes, or no precompiled header is used.
pub const TRACER: Tracer = Tracer {
    code: include_str!("tracer.c"),
    place: before_first_use,
    statement: |node| in_braces(node, "blockhouse_reach(POINT)"),
    operand: |_| Some(["blockhouse_side(POINT, SIDE, (".into(), "))".into()]),
};
