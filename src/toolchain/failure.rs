//! Why a build gave no program.

use crate::diagnostic::Diagnostic;
use crate::language::Source;
use crate::verdict::Verdict;

#[derive(Debug, Clone, PartialEq)]
pub struct BuildFailure {
    /// CE; SKIP where a tool is missing; JE where the set-up is at fault.
    pub verdict: Verdict,
    /// One line.
    pub message: String,
    /// What the compiler printed.
    pub log: String,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// The compiler broke a limit and was stopped, or the sandbox held it back.
    Stopped,
    /// The compiler is too old for the dialect that it was asked for.
    UnknownDialect,
    /// With the name by which it is included.
    MissingHeader(String),
    /// It compiles, but has no `main`.
    NoMain,
    Linking,
    Other,
}

impl Cause {
    /// What a compiler that failed says in its `log`.
    pub(super) fn of_log(log: &str) -> Self {
        // GCC's words, then Clang's.
        let header = log.lines().filter_map(|line| line.split_once("fatal error: ")).find_map(|(_, rest)| {
            let name = rest.strip_suffix(": No such file or directory");
            name.or_else(|| rest.strip_prefix('\'')?.strip_suffix("' file not found"))
        });
        let says = |marks: &[&str]| marks.iter().any(|mark| log.contains(mark));
        match header {
            Some(name) => Self::MissingHeader(name.into()),
            None if says(&["error: unrecognized command", "error: invalid value 'gnu"]) => {
                Self::UnknownDialect
            }
            None if says(&[
                "reference to `main'",
                "reference to 'main'",
                "\"_main\", referenced from",
                "reference to `WinMain",
            ]) =>
            {
                Self::NoMain
            }
            None if says(&["ld: ", "ld returned", "linking with", "linker"]) => Self::Linking,
            None => Self::Other,
        }
    }
}

impl BuildFailure {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), log: String::new(), cause: Cause::Other }
    }

    pub(super) fn not_found(tool: &str, advice: &str) -> Self {
        Self::new(Verdict::Skip, format!("`{tool}` was not found; {advice}"))
    }

    /// Whether it is for want of the header that is included as `name`, from any folder.
    pub fn lacks_header(&self, name: &str) -> bool {
        matches!(&self.cause, Cause::MissingHeader(missing) if std::path::Path::new(missing).ends_with(name))
    }

    /// For a program that the problem cannot do without; `role` is "the checker" or the like.
    pub fn into_error(self, role: &str, source: &Source) -> Diagnostic {
        let trouble = if self.verdict == Verdict::Skip { "cannot be built" } else { "does not compile" };
        Diagnostic::new(format!("{role} {} {trouble}: {}", source.name, self.message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gives_its_cause() {
        let table = [
            ("a.c:1:10: fatal error: x/y.h: No such file or directory", Cause::MissingHeader("x/y.h".into())),
            ("a.c:1:10: fatal error: 'y.h' file not found", Cause::MissingHeader("y.h".into())),
            ("g++: error: unrecognized command line option '-std=gnu++20'", Cause::UnknownDialect),
            ("Undefined symbols for architecture arm64:\n  \"_main\", referenced from:\nld: ", Cause::NoMain),
            ("crt1.o:function _start: error: undefined reference to 'main'\nld returned 1", Cause::NoMain),
            ("/usr/bin/ld: cannot find -lc", Cause::Linking),
            ("compiling a.c:1:1: error: expected ';'", Cause::Other),
        ];
        table.into_iter().for_each(|(log, cause)| assert_eq!(Cause::of_log(log), cause));
    }
}
