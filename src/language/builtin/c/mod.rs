//! C, and what C++ shares with it.

mod bundle;
pub mod edits;
mod fallbacks;
mod formats;
mod porting;
pub mod skeleton;
mod syntax;
mod tracer;

use std::path::Path;

use crate::language::crash::{Crash, Fault, marked};
use crate::language::definition::Language;
use crate::language::first_error::FirstError;
use crate::language::scan::{Import, Lookup, after_word, mentions, opens};
use crate::language::traits::{Compiler, Linkage, Profiles, Runtime, Syntax, Tool, Traits};
use crate::sys::for_this_system;

pub fn language() -> Language {
    Language::new("c", "c", &["gnu17", "gnu2x"].map(|dialect| gcc("gcc", dialect)), "{binary}", TRAITS)
}

pub fn gcc(tool: &str, dialect: &str) -> String {
    format!("{tool} -std={dialect} -O2 -DONLINE_JUDGE {{source}} -o {{binary}} -lm")
}

pub const TRAITS: Traits = Traits {
    editor_servers: &["clangd", "ccls"],
    install: for_this_system(
        "install gcc, as with `apt install gcc`",
        "install Apple's compilers with `xcode-select --install`",
        "install MinGW-w64, as with `winget install BrechtSanders.WinLibs.POSIX.UCRT`, or put its `bin` folder on the PATH",
    ),
    sample: "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }\n",
    variant_of: None,
    tools: &[Tool::wrapped("cc"), Tool::wrapped("gcc"), Tool::wrapped("clang")],
    syntax: Syntax {
        family: "c",
        headers: &["h", "hpp", "hh", "hxx"],
        slash_comments: true,
        starts: |_, code| after_word(code, "main").any(opens),
        imports,
        linkage: Linkage::Objects,
        usual_entries: &[],
        opens_files: &["freopen(", "fopen("],
        package_files: &[],
        test_libraries: &["gtest", "catch2", "doctest", "CUnit", "cmocka", "TEST_CASE"],
    },
    edits: Some(&edits::C),
    frameworks: &[],
    skeleton: None,
    bundler: Some(bundle::BUNDLER),
    compiler: Compiler {
        static_flags: "-static",
        linker_flag: "-Xlinker {word}",
        stack_flags: "-Wl,-stack_size,0x20000000",
        dialect_flag: Some("-std="),
        older_dialects: &[("-std=gnu17", "-std=gnu11"), ("-std=gnu++17", "-std=gnu++14")],
        fails_every_dialect,
        fallback: fallbacks::fallback,
        own_checks: Some(fallbacks::OWN_CHECKS),
        foreign_headers: Some((
            &["bits/stdc++.h", "iostream"],
            "it is C++, so name the file with .cpp in place of .c",
        )),
        advice_flags: "-Wall -Wextra -Wno-unused-result -Wc90-c99-compat",
        zeroing_flags: "-ftrivial-auto-var-init=zero",
        any_encoding: true,
        inherits: &[
            "LIBRARY_PATH",
            "PKG_CONFIG_PATH",
            "CC",
            "CFLAGS",
            "CPPFLAGS",
            "LDFLAGS",
            "DEVELOPER_DIR",
            "SDKROOT",
        ],
        error_marks: &["error: ", "undefined reference", "\", referenced from"],
        ..Traits::NONE.compiler
    },
    runtime: Runtime {
        is_native: true,
        success: "main must return 0",
        flush: Some("fflush(stdout)"),
        crash,
        faults: &[
            ("integer overflow", Fault::IntegerOverflow),
            ("shift", Fault::IntegerOverflow),
            ("bounds", Fault::OutOfBounds),
        ],
        library: &["/include/c++/"],
        ..Traits::NONE.runtime
    },
    profiles: Profiles {
        quick_flags: "-O0",
        checked_flags: "-O0 -g -fsanitize=address,undefined -D_GLIBCXX_DEBUG \
                        -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG",
        checked_environment: &[
            (
                "ASAN_OPTIONS",
                "detect_leaks=0:handle_abort=1:print_legend=0:color=never:verify_asan_link_order=0",
            ),
            ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:color=never"),
        ],
        checked_dump: Some("Shadow bytes around"),
        debug_flags: "-DLOCAL",
        debugger_environment: &[
            ("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1:print_legend=0:verify_asan_link_order=0"),
            ("UBSAN_OPTIONS", "halt_on_error=1:abort_on_error=1"),
        ],
        warning_flags: "-Werror=return-type -Werror=uninitialized -Werror=empty-body -Werror=misleading-indentation \
                        -Werror=overflow -Werror=shift-count-overflow -Werror=format \
                        -Werror=maybe-uninitialized -Werror=parentheses",
        ..Traits::NONE.profiles
    },
};

/// AddressSanitizer's names for what it finds. Words that start with `o` follow "read" or "write".
const SANITIZER_FAULTS: &[(&str, Fault, &str)] = &[
    ("heap-buffer-overflow", Fault::OutOfBounds, "outside a block on the heap"),
    ("stack-buffer-overflow", Fault::OutOfBounds, "outside a local array"),
    ("stack-buffer-underflow", Fault::OutOfBounds, "outside a local array"),
    ("global-buffer-overflow", Fault::OutOfBounds, "outside a global array"),
    ("heap-use-after-free", Fault::Other, "of memory that was freed, perhaps as a vector grew"),
    ("stack-use-after", Fault::Other, "of a local variable that no longer exists"),
    ("stack-overflow", Fault::StackOverflow, "stack overflow, probably endless or very deep recursion"),
    ("SEGV", Fault::OutOfBounds, "segmentation fault: a wild pointer, or an index far out of range"),
    ("FPE", Fault::Other, "division by zero"),
    ("allocation-size-too-big", Fault::Other, "an allocation that is far too large"),
    ("ABRT", Fault::Other, "aborted"),
];

fn imports(_: &Path, code: &str) -> Vec<Import> {
    let directives = code.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let named = directives.flat_map(|line| {
        ["include", "include_next", "embed", "__has_include"]
            .into_iter()
            .flat_map(|word| after_word(line, word))
    });
    let import = |rest: &str| {
        let rest = rest.trim_start_matches(['(', ' ']);
        let name = rest.strip_prefix(['"', '<'])?.split(['"', '>']).next().filter(|name| !name.is_empty())?;
        Some(Import::new(if rest.starts_with('<') { Lookup::Library } else { Lookup::Anywhere }, [name]))
    };
    named.filter_map(import).collect()
}

/// C2x adds keywords, `[[attributes]]`, digit separators and labels before declarations; it mends none of these.
fn fails_every_dialect(error: &FirstError) -> bool {
    let is_new = [
        "bool",
        "true",
        "false",
        "nullptr",
        "constexpr",
        "auto",
        "static_assert",
        "alignas",
        "alignof",
        "u8",
    ];
    let mistakes = [
        " undeclared",
        "expected ';'",
        "expected ',' or ';'",
        "at end of input",
        "has no member named",
        "too few arg",
    ];
    error.is_in_entry()
        && error.says(&mistakes)
        && !is_new.iter().any(|word| mentions(error.code, word))
        && !error.code.contains("[[")
        && !error.says(&["before '\\x"])
        && !error.log.contains("multi-character")
}

fn crash(stderr: &str) -> Option<Crash> {
    crash_with(stderr, |_| None)
}

/// `library` reads the reports of a standard library that has its own.
pub fn crash_with(stderr: &str, library: fn(&str) -> Option<Crash>) -> Option<Crash> {
    // A library's report ends in an abort, of which AddressSanitizer adds its own.
    library(stderr)
        .or_else(|| assertion(stderr))
        .or_else(|| address(stderr))
        .or_else(|| undefined_behaviour(stderr))
}

fn assertion(stderr: &str) -> Option<Crash> {
    // In the words of MinGW, of Microsoft's library, of macOS, and of glibc.
    if let Some((report, _)) = marked(stderr, "Assertion failed!")
        && let (Some((_, place)), Some((_, condition))) =
            (marked(report, "File: "), marked(report, "Expression: "))
    {
        return Some(Crash::new(&format!("Assertion `{condition}' failed."), &place.replace(", Line ", ":")));
    }
    if let Some((_, rest)) = marked(stderr, "Assertion failed: ").filter(|(_, rest)| rest.contains(", line "))
        && let Some((condition, place)) =
            rest.rsplit_once(", file ").filter(|_| !rest.contains("), function "))
    {
        return Some(Crash::new(&format!("Assertion `{condition}' failed."), &place.replace(", line ", ":")));
    }
    if let Some((report, rest)) = marked(stderr, "Assertion failed: (")
        && let Some((condition, _)) = rest.rsplit_once("), function ")
    {
        return Some(Crash::new(&format!("Assertion `{condition}' failed."), report));
    }
    let (report, condition) =
        marked(stderr, ": Assertion ").filter(|(_, rest)| rest.ends_with(" failed."))?;
    Some(Crash::new(&format!("Assertion {condition}"), report))
}

/// Unless it is told to stop, the program goes on after this report.
fn undefined_behaviour(stderr: &str) -> Option<Crash> {
    let (report, cause) = marked(stderr, ": runtime error: ")?;
    Some(Crash { is_certain: false, ..Crash::new(cause, report) })
}

fn address(stderr: &str) -> Option<Crash> {
    let (report, kind) = marked(stderr, "ERROR: AddressSanitizer: ")?;
    let name = kind.split(' ').next()?;
    let known = SANITIZER_FAULTS.iter().find(|fault| name.contains(fault.0));
    let access = if report.contains("\nWRITE of size") { "write" } else { "read" };
    let mut cause = match known {
        Some((.., words)) if words.starts_with('o') => format!("{access} {words}"),
        Some((.., words)) => (*words).to_owned(),
        None => kind.split(" on ").next()?.to_owned(),
    };
    if let Some(array) = marked(report, "global variable '").and_then(|(_, rest)| rest.split('\'').next()) {
        cause += &format!(", next to `{array}`");
    }
    Some(Crash { fault: known.map_or(Fault::Other, |known| known.1), ..Crash::new(&cause, report) })
}
