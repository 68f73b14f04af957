//! Other flags for a C or C++ compile that failed because of which compiler this is, and not because of the source.
//!
//! The compiler's own complaint says what to change, so nothing here depends on its name or its version.

use crate::language::added_code::OwnChecks;
use crate::language::scan::mentions;
use crate::language::traits::Fallback;

/// Errors since GCC 14 or 15, or in Clang, of which GCC 12 only warns or says nothing.
const LATER_ERRORS: [&str; 12] = [
    "implicit-int",
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-mismatch",
    "declaration-missing-parameter-type",
    "template-body",
    "register",
    "c++11-narrowing",
    "c++11-narrowing-const-reference",
    "reserved-user-defined-literal",
];

/// Headers that included `<cstdint>` up to GCC 12.
const WITH_INTEGERS: [&str; 8] =
    ["<string>", "<iostream>", "<istream>", "<ostream>", "<sstream>", "<fstream>", "<iomanip>", "<bitset>"];

/// What takes the place of each set of sanitizers when their library is missing, and what is then lost.
const SANITIZERS: [(&str, &[&str], &str); 3] = [
    (
        "-fsanitize=address,undefined",
        &["-fsanitize=undefined"],
        "AddressSanitizer, so stray pointers go unchecked",
    ),
    (
        "-fsanitize=undefined",
        &[TRAP],
        "sanitizer's library, so stray pointers go unchecked, and a check that fails names no line",
    ),
    (TRAP, &[], "sanitizers, so only containers are checked"),
];
const TRAP: &str = "-fsanitize-undefined-trap-on-error";

pub const OWN_CHECKS: OwnChecks = OwnChecks {
    replaced: SANITIZERS[0].0,
    flags: &["-fsanitize=undefined", "{build}/checks.c", "-L", "{build}"],
    // The compiler asks for the library all the same, and is given an empty one.
    files: &[("checks.c", include_str!("checks.c")), ("libubsan.a", "!<arch>\n")],
    lost: SANITIZERS[0].2,
};

/// Our own warnings that GCC 4.9 or 5 does not have.
const LATER_WARNINGS: [&str; 2] = ["c90-c99-compat", "misleading-indentation"];

pub fn fallback(words: &[String], log: &str, code: &str) -> Option<Fallback> {
    if lacks_sanitizer(words, log) {
        return Some(Fallback::FewerChecks(fewer_sanitizers(words)));
    }
    without_unknown_warnings(words, log).or_else(|| lenient(words, log, code)).map(Fallback::Command)
}

fn without_unknown_warnings(words: &[String], log: &str) -> Option<Vec<String>> {
    let complaints =
        log.lines().filter(|line| line.contains("unrecognized command") || line.contains("no option -W"));
    let is_unknown = |word: &str| {
        LATER_WARNINGS
            .iter()
            .any(|name| word.ends_with(name) && complaints.clone().any(|line| line.contains(name)))
    };
    let kept = Vec::from_iter(words.iter().filter(|word| !is_unknown(word)).cloned());
    (kept.len() < words.len()).then_some(kept)
}

/// `words` with what it takes to build `code` as GCC 12 does, if the `log` shows that to be more than they have.
fn lenient(words: &[String], log: &str, code: &str) -> Option<Vec<String>> {
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let errors = || log.lines().filter(|line| line.contains(": error: "));
    let mut added: Vec<String> = Vec::new();
    for name in LATER_ERRORS {
        let strict = [
            "-Werror".into(),
            "-pedantic-errors".into(),
            format!("-Werror={name}"),
            format!("-Werror-{name}"),
        ];
        if !strict.iter().any(|flag| has(flag)) && errors().any(|line| line.ends_with(&format!("[-W{name}]")))
        {
            added.push(format!("-Wno-error={name}"));
        }
    }
    let mut integers = ["int", "uint"]
        .into_iter()
        .flat_map(|sign| ["8", "16", "32", "64", "max", "ptr"].map(|size| format!("{sign}{size}_t")));
    let is_unknown = |name: String| {
        let complaints = ["not declared", "not been declared", "does not name a type", "is not a member of"];
        errors().any(|line| mentions(line, &name) && complaints.iter().any(|words| line.contains(words)))
    };
    if WITH_INTEGERS.iter().any(|header| code.contains(header))
        && (log.contains("is defined in header '<cstdint>'") || integers.any(is_unknown))
    {
        added.push("--include=cstdint".into());
    }
    // The `<filesystem>` of MinGW-w64 8.1 does not compile, and `<bits/stdc++.h>` includes it. This is its guard.
    if errors().any(|line| line.contains("bits/fs_path.h:")) && !code.contains("filesystem") {
        added.push("-D_GLIBCXX_FILESYSTEM".into());
    }
    added.retain(|flag| !has(flag));
    (!added.is_empty()).then(|| [words, &added].concat())
}

/// Whether the `log` is that of a compiler which lacks a sanitizer that `words` ask for.
fn lacks_sanitizer(words: &[String], log: &str) -> bool {
    let marks = [
        "libasan",
        "-lasan",
        "'asan'",
        "libubsan",
        "-lubsan",
        "'ubsan'",
        "__ubsan_",
        "clang_rt.",
        "-fsanitize",
    ];
    let complaints = [
        "cannot find",
        "cannot open",
        "not found",
        "not supported",
        "unsupported",
        "unrecognized",
        "undefined reference",
    ];
    let says = |line: &str, phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    words.iter().any(|word| word.starts_with("-fsanitize="))
        && log.lines().any(|line| says(line, &marks) && says(line, &complaints))
}

/// `words` with the next fewer of our sanitizers, and what completes "this compiler has no".
fn fewer_sanitizers(words: &[String]) -> Option<(Vec<String>, &'static str)> {
    let (flag, instead, lost) = SANITIZERS.iter().rev().find(|row| words.iter().any(|word| word == row.0))?;
    let is_dropped = |word: &str| match *instead {
        [TRAP] => false,
        [] => word.starts_with("-fsanitize"),
        _ => word == *flag,
    };
    let kept = words.iter().map(String::as_str).filter(|word| !is_dropped(word));
    Some((kept.chain(instead.iter().copied()).map(Into::into).collect(), lost))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::template::words;

    #[test]
    fn only_what_gcc_12_allows_is_let_through_and_only_if_nothing_asks_for_strictness() {
        let old = "a.c:2:1: error: return type defaults to 'int' [-Wimplicit-int]";
        let integer = "a.cpp:2:1: error: 'uint8_t' does not name a type";
        let filesystem = "C:/mingw64/c++/bits/fs_path.h:237:47: error: no match for 'operator!='";
        let table = [
            ("gcc", old, "", Some("gcc -Wno-error=implicit-int")),
            ("gcc -Werror=vla", old, "", Some("gcc -Werror=vla -Wno-error=implicit-int")),
            ("gcc -Wno-error=implicit-int", old, "", None),
            ("gcc -Werror", old, "", None),
            ("gcc -pedantic-errors", old, "", None),
            ("gcc -Werror=implicit-int", old, "", None),
            ("gcc", "a.c:2:1: warning: return type defaults to 'int' [-Wimplicit-int]", "", None),
            ("g++", "a.cpp:2:1: error: narrowing conversion [-Wnarrowing]", "", None),
            ("g++", integer, "#include <iostream>", Some("g++ --include=cstdint")),
            ("g++", integer, "#include <cstdio>", None),
            ("g++", filesystem, "#include <bits/stdc++.h>", Some("g++ -D_GLIBCXX_FILESYSTEM")),
            ("g++", filesystem, "#include <filesystem>", None),
        ];
        for (command, log, code, expected) in table {
            assert_eq!(lenient(&words(command), log, code), expected.map(words), "{command}: {log}");
        }
    }

    #[test]
    fn sanitizers_are_given_up_one_by_one() {
        let first = words("g++ -fsanitize=address,undefined");
        let steps = std::iter::successors(Some(first), |words| Some(fewer_sanitizers(words)?.0));
        let expected = ["g++ -fsanitize=undefined", &format!("g++ -fsanitize=undefined {TRAP}"), "g++"];
        assert_eq!(steps.skip(1).collect::<Vec<_>>(), expected.map(words));
    }
}
