//! Whether a compile that failed is worth trying in another way.

use std::path::Path;

use crate::language::{FirstError, Frame};
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::{BuildFailure, Cause};

/// What a failure leaves worth trying.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    /// The source is at fault, in any dialect.
    Nothing,
    /// The source is at fault in this one.
    Dialects,
    /// It may even be our precompiled header, or static linking.
    Everything,
}

/// Someone who waits for a compile error gets it from one run of the compiler, where that is sure. A build for a
/// grade tries everything.
pub fn worth_retrying(context: &BuildContext, unbuilt: &BuildFailure, entry: &Path, text: &str) -> Retry {
    let (traits, log) = (&context.language.traits, unbuilt.log.as_str());
    let code = &traits.syntax.code(text);
    let is_conditional = code.contains("__cplusplus") || code.contains("__cpp_") || code.contains("__STDC");
    match &unbuilt.cause {
        _ if context.options.throwaway || log.contains("internal compiler error") => Retry::Everything,
        Cause::MissingHeader(_) | Cause::NoMain if is_conditional => Retry::Dialects,
        Cause::MissingHeader(_) | Cause::NoMain => Retry::Nothing,
        Cause::Stopped | Cause::UnknownDialect | Cause::Linking => Retry::Everything,
        Cause::Other => {
            let marks = traits.compiler.error_marks;
            let line = log.lines().find(|line| marks.iter().any(|mark| line.contains(mark)));
            let Some(line) = line else { return Retry::Everything };
            if !is_conditional
                && (traits.compiler.fails_every_dialect)(&FirstError { line, log, code, entry })
            {
                Retry::Nothing
            } else if Frame::all_in(line).next().is_some() {
                Retry::Dialects
            } else {
                Retry::Everything
            }
        }
    }
}
