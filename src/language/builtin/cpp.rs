//! C++.

use super::c;
use crate::language::crash::{Crash, Fault, marked};
use crate::language::definition::Language;
use crate::language::first_error::FirstError;
use crate::language::scan::mentions;
use crate::language::traits::{Compiler, Profiles, Runtime, Syntax, Tool, Traits};
use crate::sys::for_this_system;

pub fn language() -> Language {
    let compile = ["gnu++20", "gnu++17", "gnu++11"].map(|dialect| c::gcc("g++", dialect));
    Language::new("cpp", "cpp cc cxx c++ C", &compile, "{binary}", TRAITS)
}

const TRAITS: Traits = Traits {
    editor_servers: &["clangd", "ccls"],
    install: for_this_system(
        "install g++, as with `apt install g++`",
        "install Apple's compilers with `xcode-select --install`",
        "install MinGW-w64, as with `winget install BrechtSanders.WinLibs.POSIX.UCRT`, or put its `bin` folder on the PATH",
    ),
    sample: "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n",
    variant_of: None,
    tools: &[Tool::wrapped("c++"), Tool::wrapped("g++"), Tool::wrapped("clang++")],
    syntax: Syntax { opens_files: &["freopen(", "fopen(", "ofstream"], ..c::TRAITS.syntax },
    edits: Some(&c::edits::CPP),
    frameworks: &[],
    skeleton: Some(&c::skeleton::CPP),
    bundler: c::TRAITS.bundler,
    compiler: Compiler {
        fails_every_dialect,
        takes_family: true,
        foreign_headers: None,
        advice_flags: "-Wall -Wextra -Wno-unused-result -Wno-sign-compare",
        quick_linker: Some("gold"),
        precompiled: Some(("bits/stdc++.h", "c++-header")),
        inherits: &["CXX", "CXXFLAGS"],
        ..c::TRAITS.compiler
    },
    runtime: Runtime {
        flush: Some("std::endl or fflush(stdout)"),
        fills_allocations: true,
        crash: |stderr| c::crash_with(stderr, library),
        faults: &[
            ("instance of 'std::bad_alloc'", Fault::OutOfMemory),
            ("exception of type std::bad_alloc", Fault::OutOfMemory),
            ("integer overflow", Fault::IntegerOverflow),
            ("shift", Fault::IntegerOverflow),
            ("bounds", Fault::OutOfBounds),
        ],
        ..c::TRAITS.runtime
    },
    profiles: Profiles {
        quick_flags: "",
        quick_preamble: "#ifdef __clang__\n#pragma clang optimize off\n#else\n#pragma GCC optimize(\"O0\")\n#endif\n",
        ..c::TRAITS.profiles
    },
};

/// Slips that are slips in C++11 too, in GCC's words.
const MISTAKES: &[&str] = &[
    "was not declared in this scope",
    "does not name a type",
    "has not been declared",
    "has no member named",
    "is not a member of",
    "request for member",
    "expected ';'",
    "expected ',' or ';'",
    "expected initializer before",
    "expected primary-expression",
    "expected declaration before",
    "expected '('",
    "expected ')'",
    "expected ']'",
    "expected '}'",
    "a function-definition is not allowed here",
    "without a previous 'if'",
    "statement not within",
    "stray '",
    "missing terminating",
    "invalid preprocessing directive",
    "redeclaration of",
    "conflicting declaration",
    "too few arguments to function",
    "too many arguments to function",
    "no matching function for call to",
    "no match for 'operator",
    "no match for call to",
    "invalid types '",
    "invalid operands of types",
    "invalid conversion from",
    "invalid initialization of reference",
    "cannot convert",
    "could not convert",
    "conversion from",
    "cannot bind non-const lvalue reference",
    "cannot be used as a function",
    "lvalue required",
    "assignment of read-only",
    "is not captured",
    "return-statement with",
];

/// What is in those messages when the cause is a change in the language or the library: `cin >> s + 1`, `gets`,
/// aggregates with constructors, the allocator's members, or a new name in `std`.
const OF_A_DIALECT: &[&str] = &[
    "char*",
    "'gets'",
    "brace-enclosed",
    "convert '{",
    "allocator<",
    "overloaded",
    "auto_ptr",
    "random_shuffle",
    "unary_function",
    "binary_function",
    "result_of",
    "bind1st",
    "bind2nd",
    "ptr_fun",
    "mem_fun",
    "is not a member of 'std",
    "std::byte",
    "tuple_",
    "noexcept",
];

/// Names that were free before C++17 or C++20, and what was allowed until then.
const CHANGED_WORDS: &str = "concept requires consteval constinit co_await co_return co_yield char8_t module import u8 throw register";

/// Functions that came into `std` with C++17 or C++20, or with the `<unistd.h>` that C++20's headers include. One may
/// hide a type of the program's, or be called in place of its function.
const NEW_FUNCTIONS: &str = "data size ssize empty gcd lcm clamp sample reduce apply invoke visit erase erase_if \
                             midpoint lerp popcount rotl rotr beta format shift_left shift_right link pipe read write \
                             access pause sleep sync dup alarm nice fork crypt brk truncate close unlink";

fn fails_every_dialect(error: &FirstError) -> bool {
    // `vector<int, std::allocator<int> >` is only how a type is printed.
    let line = &error.line.replace(", std::allocator<", ", ");
    // `Node<T>(int x)` no longer declares a constructor.
    let may_be_constructor = error.says(&["expected ')'"]) && mentions(error.code, "template");
    let quoted = error.log.lines().skip_while(|line| *line != error.line).nth(1).unwrap_or_default();
    let is_used = |name: &str| mentions(&quoted.replace(&format!(".{name}"), ""), name);
    error.is_in_entry()
        && !NEW_FUNCTIONS.split(' ').any(is_used)
        && error.says(MISTAKES)
        && !FirstError { line, ..*error }.says(OF_A_DIALECT)
        && !may_be_constructor
        && !error.code.contains("<=>")
        && !CHANGED_WORDS.split(' ').any(|word| mentions(error.code, word))
}

/// The library's debug mode, or an exception that nothing caught.
fn library(stderr: &str) -> Option<Crash> {
    // Before GCC 6 it follows the name of a header.
    if let Some((report, _)) = (marked(stderr, "Error: ").or_else(|| marked(stderr, "error: ")))
        .filter(|_| stderr.contains("Objects involved in the operation"))
    {
        let words: Vec<&str> =
            report.split_once("rror: ")?.1.split("\n\n").next()?.split_whitespace().collect();
        return Some(Crash::new(words.join(" ").trim_end_matches('.'), report));
    }
    // Clang's library. Its hardening names the place of a check, which is one of its own headers.
    if let Some((report, rest)) =
        marked(stderr, " assertion ").filter(|(report, _)| report.contains("/c++/v1/"))
        && let Some((_, what)) = rest.split_once(" failed: ")
    {
        return Some(Crash::new(what, report));
    }
    if let Some((report, what)) = marked(stderr, " uncaught exception of type ") {
        return Some(Crash::new(&format!("uncaught {what}"), report));
    }
    let (report, kind) = marked(stderr, "terminate called after throwing an instance of ")?;
    let detail = marked(report, "what():").map_or(String::new(), |(_, what)| format!(": {}", what.trim()));
    Some(Crash::new(&format!("uncaught {}{detail}", kind.trim_matches('\'')), report))
}
