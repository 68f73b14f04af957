//! Programs whose language is not known, for which every built-in language's knowledge is tried.

use super::builtin;
use super::crash::{Crash, Fault, names_exception};
use super::traits::{Runtime, Traits};

/// What shells and Ruby, in which checkers are often written, print as they give up.
const SCRIPT_FAILURES: [&str; 4] = [": Syntax error: ", ": syntax error ", ":in `<main>'", ":in '<main>'"];

/// The traits of every built-in language.
pub fn built_in() -> impl Iterator<Item = &'static Traits> + Clone {
    builtin::all().iter().map(|language| &language.traits)
}

/// Why a program with these `traits` ended, by its `stderr`. With `Traits::NONE`, it may be in any language.
pub fn read_crash(traits: &Traits, stderr: &[u8]) -> Option<Crash> {
    // On a terminal a report may come in colour.
    let stderr = &anstream::adapter::strip_str(&String::from_utf8_lossy(stderr)).to_string();
    let runtimes: Vec<&Runtime> =
        if traits.is_known() { vec![&traits.runtime] } else { built_in().map(|it| &it.runtime).collect() };
    let reports = runtimes.iter().filter_map(|runtime| report(runtime, stderr));
    // Where two languages read one report, the one that makes more of it knows it better.
    let crash =
        reports.max_by_key(|crash| (crash.is_certain, crash.cause.len())).or_else(|| last_complaint(stderr));
    // A runtime that is out of room may get no further than saying so.
    let exhausted = [Fault::OutOfMemory, Fault::StackOverflow].into_iter().find(|wanted| {
        let mut marks = runtimes.iter().flat_map(|runtime| runtime.faults);
        marks.any(|(mark, fault)| fault == wanted && stderr.contains(mark))
    });
    let Some(fault) = exhausted else { return crash };
    Some(Crash { fault, ..crash.unwrap_or(Crash { is_certain: false, ..Crash::new("", "") }) })
}

fn report(runtime: &Runtime, stderr: &str) -> Option<Crash> {
    let mut crash = (runtime.crash)(stderr)?;
    crash.frames.retain(|frame| !runtime.is_library(&frame.path));
    // A program may quote any words in its message, so these two go by the whole report alone.
    let named = Some(runtime.fault_in(&crash.cause))
        .filter(|fault| matches!(fault, Fault::IntegerOverflow | Fault::OutOfBounds));
    Some(Crash { fault: named.unwrap_or(crash.fault), ..crash })
}

fn last_complaint(stderr: &str) -> Option<Crash> {
    let mut lines = stderr.lines().rev();
    if let Some(line) = lines.clone().find(|line| SCRIPT_FAILURES.iter().any(|mark| line.contains(mark))) {
        return Some(Crash::new(line, ""));
    }
    lines.find(|line| names_exception(line)).map(|line| Crash { is_certain: false, ..Crash::new(line, "") })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::language::Languages;

    /// The language, its report, and the first line of the user's file there, the fault and the cause.
    const REPORTS: [(&str, &str, usize, Fault, &str); 16] = [
        (
            "a.c",
            "Assertion failed: f(a, b), file C:/p/a.c, line 7\n",
            7,
            Fault::Other,
            "Assertion `f(a, b)' failed.",
        ),
        (
            "a.c",
            "Assertion failed!\n\nProgram: C:/c/solution.exe\nFile: C:/p/a.c, Line 7\n\nExpression: n > 0\n",
            7,
            Fault::Other,
            "Assertion `n > 0' failed.",
        ),
        (
            "a.cpp",
            "/x/include/c++/v1/vector:9: libc++ Hardening assertion __n < size() failed: vector[] index out of bounds\n\
             ==1==ERROR: AddressSanitizer: ABRT on unknown address\n #5 0x55 in main /p/a.cpp:6:18\n",
            6,
            Fault::OutOfBounds,
            "vector[] index out of bounds",
        ),
        (
            "a.py",
            "Traceback (most recent call last):\n  File \x1b[35m\"/p/a.py\"\x1b[0m, line \x1b[35m2\x1b[0m, in f\n\x1b[1;35mMemoryError\x1b[0m\n",
            2,
            Fault::OutOfMemory,
            "MemoryError",
        ),
        (
            "a.cpp",
            "debug: a.cpp:1\na.cpp:11:16: runtime error: signed integer overflow: 3 * 2000000000\n    #0 0x55 in main /p/a.cpp:11\n",
            11,
            Fault::IntegerOverflow,
            "signed integer overflow: 3 * 2000000000",
        ),
        (
            "a.cpp",
            "Error: attempt to subscript container with out-of-bounds index 3, but \ncontainer only holds 3 elements.\n\n\
             Objects involved in the operation:\n==1==ERROR: AddressSanitizer: ABRT on unknown address\n\
             #4 0x55 in operator[] /usr/include/c++/12/debug/a.cpp:442\n #5 0x55 in main /p/a.cpp:8\n",
            8,
            Fault::OutOfBounds,
            "attempt to subscript container with out-of-bounds index 3, but container only holds 3 elements",
        ),
        (
            "a (1).c",
            "==1==ERROR: AddressSanitizer: global-buffer-overflow on address 0x55\nWRITE of size 4 at 0x55\n\
             #0 0x55 in f /p/data.c:3\n #1 0x55 in main /p/a (1).c:16\n0 bytes to the right of global variable 'g' defined in 'a.c:5:5'",
            16,
            Fault::OutOfBounds,
            "write outside a global array, next to `g`",
        ),
        (
            "a.cpp",
            "terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi\n\
             ==1==ERROR: AddressSanitizer: ABRT on unknown address\n #10 0x56 in main /p/a.cpp:13\n",
            13,
            Fault::Other,
            "uncaught std::out_of_range: stoi",
        ),
        (
            "a.rs",
            "\nthread 'main' (7) panicked at /p/a.rs:4:9:\nattempt to add with overflow\n",
            4,
            Fault::IntegerOverflow,
            "attempt to add with overflow",
        ),
        (
            "a.rs",
            "thread 'main' panicked at /rustc/59/library/core/src/a.rs:1:1:\ncapacity overflow\n  4: a::main\n     at ./a.rs:6:13\n",
            6,
            Fault::Other,
            "capacity overflow",
        ),
        (
            "a.py",
            "Traceback (most recent call last):\n  File \"/p/a.py\", line 9, in <module>\n    f()\n  File \"/p/a.py\", line 3, in f\n\
             \x20 File \"/usr/lib/python3/a.py\", line 1\nIndexError: index out of range\n",
            3,
            Fault::OutOfBounds,
            "IndexError: index out of range",
        ),
        (
            "a.py",
            "its start was cut off\n  File \"/p/a.py\", line 2, in f\n    f()\nRecursionError: too deep\n",
            2,
            Fault::StackOverflow,
            "RecursionError: too deep",
        ),
        (
            "Main.java",
            "Exception in thread \"main\" java.lang.ArithmeticException: / by zero\n\tat java.base/java.lang.Math.floorMod(Main.java:1)\n\
             \tat Main.f(Main.java:5)\n\tat Main.main(Main.java:9)\n",
            5,
            Fault::Other,
            "ArithmeticException: / by zero",
        ),
        (
            "a.kt",
            "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n\tat AKt.main(a.kt:2)\n",
            2,
            Fault::OutOfMemory,
            "OutOfMemoryError: Java heap space",
        ),
        (
            "a.go",
            "panic: runtime error: index out of range [3]\n\ngoroutine 1 [running]:\nmain.main()\n\t/p/a.go:7 +0x1d\n",
            7,
            Fault::OutOfBounds,
            "index out of range [3]",
        ),
        (
            "a.js",
            "/p/a.js:4\nx.y\n ^\n\nTypeError: x is null\n    at f (/p/a.js:4:2)\n    at Module._compile (node:internal/a.js:1:1)\n\nNode.js v20.1.0\n",
            4,
            Fault::Other,
            "TypeError: x is null",
        ),
    ];

    #[test]
    fn each_report_gives_its_line_fault_and_cause_whether_or_not_the_language_is_known() {
        let languages = Languages::built_in();
        for (file, stderr, line, fault, cause) in REPORTS {
            for traits in [&languages.of_file(file.as_ref()).unwrap().traits, &Traits::NONE] {
                let crash = read_crash(traits, stderr.as_bytes()).expect(stderr);
                let found = crash.frames.iter().find(|frame| frame.is_in(file)).map(|frame| frame.line);
                assert_eq!((found, crash.fault, crash.cause.as_str()), (Some(line), fault, cause));
            }
        }
    }

    #[test]
    fn what_a_program_may_print_itself_is_never_certain() {
        assert_eq!(read_crash(&Traits::NONE, b"my own debugging at a.cpp:3\n"), None);
        for stderr in ["ValueError: not a number", "a.c:1:2: runtime error: shift exponent", "panic: no path"]
        {
            assert!(read_crash(&Traits::NONE, stderr.as_bytes()).is_none_or(|it| !it.is_certain), "{stderr}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

        #[test]
        fn mangled_reports_never_panic(first in 0..REPORTS.len(), second in 0..REPORTS.len(), cut in 0..200usize, noise in "[é:\n\"9]{0,30}") {
            let (head, tail) = (REPORTS[first].1, REPORTS[second].1);
            let text = [&head[..cut.min(head.len())], &noise, &tail[(cut / 2).min(tail.len())..]].concat();
            read_crash(&Traits::NONE, text.as_bytes());
        }
    }
}
