//! Boiling a sanitizer's report, a traceback or a compiler's log down to the user's line and the cause.

/// What a check objects to.
#[derive(Debug, Clone, PartialEq)]
pub struct Objection {
    /// The index of the user's file, among those asked about.
    pub file: usize,
    pub line: usize,
    pub cause: String,
}

/// AddressSanitizer's names for what it finds.
const FAULTS: &[(&str, &str)] = &[
    ("heap-buffer-overflow", "outside a block on the heap"),
    ("stack-buffer-overflow", "outside a local array"),
    ("stack-buffer-underflow", "outside a local array"),
    ("global-buffer-overflow", "outside a global array"),
    ("heap-use-after-free", "of memory that was freed, perhaps as a vector grew"),
    ("stack-use-after", "of a local variable that no longer exists"),
    ("stack-overflow", "stack overflow, probably endless or very deep recursion"),
    ("SEGV", "segmentation fault: a wild pointer, or an index far out of range"),
    ("FPE", "division by zero"),
    ("allocation-size-too-big", "an allocation that is far too large"),
    ("ABRT", "aborted"),
];

/// What a program that crashed says on `stderr`, if that names a line of one of `files`.
pub fn of_run(stderr: &str, files: &[&str]) -> Option<Objection> {
    let (report, cause) = python(stderr)
        .or_else(|| undefined_behaviour(stderr))
        .or_else(|| library(stderr))
        .or_else(|| address(stderr))
        .or_else(|| panic(stderr))
        .or_else(|| exception(stderr))?;
    let mut places = report.lines().filter_map(|text| place(text, files));
    // Python lists the innermost call last.
    let (file, line) = if report.starts_with("Traceback") { places.next_back() } else { places.next() }?;
    Some(Objection { file, line, cause: cause.chars().take(300).collect() })
}

/// The lines of `files` that a compiler's `log` marks with `severity`: `warning` or `error`.
pub fn of_compiler(log: &str, severity: &str, files: &[&str]) -> Vec<Objection> {
    let lines: Vec<&str> = log.lines().collect();
    let objection = |(index, text): (usize, &&str)| {
        // rustc gives the place on the next line, and Python a few lines before.
        let (cause, nearby) = match text.split_once(&format!(": {severity}: ")) {
            Some((_, cause)) => (cause, &lines[index..=index]),
            None if text.starts_with(severity) => {
                (text.split_once(": ")?.1, lines.get(index + 1..index + 2)?)
            }
            None if severity == "error" && text.contains("Error: ") => (*text, &lines[..index]),
            None => return None,
        };
        let (file, line) = nearby.iter().find_map(|text| place(text, files))?;
        Some(Objection { file, line, cause: cause.split(" [-W").next()?.chars().take(300).collect() })
    };
    lines.iter().enumerate().filter_map(objection).collect()
}

/// The first mention in `text` of a line of one of `files`: `a.cpp:12`, or `a.py", line 12`.
fn place(text: &str, files: &[&str]) -> Option<(usize, usize)> {
    // Frames of a standard library, which may have a file of the same name.
    if ["/rustc/", "java.base/", "/include/c++/", "/lib/python"].iter().any(|library| text.contains(library))
    {
        return None;
    }
    files.iter().enumerate().find_map(|(index, file)| {
        let mut mentions = text.match_indices(file).map(|(at, _)| (&text[..at], &text[at + file.len()..]));
        mentions.find_map(|(before, after)| {
            let digits = after.strip_prefix(':').or(after.strip_prefix("\", line "))?;
            let line = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            (before.is_empty() || file.starts_with('.') || before.ends_with(['/', ' ', '(', '"']))
                .then_some((index, line))
        })
    })
}

/// `text` from the start of the first line that holds `mark`, and the rest of that line after the mark.
fn marked<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let at = text.find(mark)?;
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    Some((&text[start..], text[at + mark.len()..].lines().next().unwrap_or_default()))
}

fn python(stderr: &str) -> Option<(&str, String)> {
    let report = &stderr[stderr.rfind("Traceback (most recent call last)")?..];
    Some((
        report,
        report
            .lines()
            .skip(1)
            .find(|line| !line.starts_with(' ') && line.contains(char::is_alphabetic))?
            .to_owned(),
    ))
}

fn undefined_behaviour(stderr: &str) -> Option<(&str, String)> {
    marked(stderr, ": runtime error: ").map(|(report, cause)| (report, cause.to_owned()))
}

/// The C++ library's debug mode, an assertion, or an exception that nothing caught.
fn library(stderr: &str) -> Option<(&str, String)> {
    if let Some((report, _)) =
        marked(stderr, "Error: ").filter(|_| stderr.contains("Objects involved in the operation"))
    {
        let words: Vec<&str> = report.split("\n\n").next()?.split_whitespace().skip(1).collect();
        return Some((report, words.join(" ").trim_end_matches('.').to_owned()));
    }
    if let Some((report, condition)) = marked(stderr, ": Assertion ") {
        return Some((report, format!("assertion {}", condition.trim_end_matches('.'))));
    }
    let (report, kind) = marked(stderr, "terminate called after throwing an instance of ")?;
    let detail = marked(report, "what():").map_or(String::new(), |(_, what)| format!(": {}", what.trim()));
    Some((report, format!("uncaught {}{detail}", kind.trim_matches('\''))))
}

fn address(stderr: &str) -> Option<(&str, String)> {
    let (report, kind) = marked(stderr, "ERROR: AddressSanitizer: ")?;
    let known = FAULTS.iter().find(|fault| kind.split(' ').next().is_some_and(|kind| kind.contains(fault.0)));
    let access = if report.contains("\nWRITE of size") { "write" } else { "read" };
    let cause = match known {
        Some((_, words)) if words.starts_with('o') => format!("{access} {words}"),
        Some((_, words)) => (*words).to_owned(),
        None => kind.split(" on ").next()?.to_owned(),
    };
    let array = marked(report, "global variable '").and_then(|(_, rest)| rest.split('\'').next());
    Some((report, array.map_or(cause.clone(), |name| format!("{cause}, next to `{name}`"))))
}

fn panic(stderr: &str) -> Option<(&str, String)> {
    let (report, _) = marked(stderr, " panicked at ")?;
    Some((report, report.lines().nth(1)?.to_owned()))
}

/// Java, Kotlin, Go and JavaScript: the cause, and then the calls from the innermost out.
fn exception(stderr: &str) -> Option<(&str, String)> {
    if let Some((report, rest)) = marked(stderr, "Exception in thread \"") {
        return Some((report, rest.split_once("\" ")?.1.trim_start_matches("java.lang.").to_owned()));
    }
    let (report, _) = marked(stderr, "panic: ").or_else(|| marked(stderr, "Error: "))?;
    Some((report, report.lines().next()?.to_owned()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const FILES: [&str; 5] = ["a.cpp", "a.rs", "a.py", "Main.java", "a.go"];

    const REPORTS: [(&str, usize, &str); 9] = [
        (
            "debug: a.cpp:1\na.cpp:11:16: runtime error: signed integer overflow: 3 * 2000000000\n    #0 0x55 in main /p/a.cpp:11\n",
            11,
            "signed integer overflow: 3 * 2000000000",
        ),
        (
            "Error: attempt to subscript container with out-of-bounds index 3, but \ncontainer only holds 3 elements.\n\n\
             Objects involved in the operation:\n==1==ERROR: AddressSanitizer: ABRT on unknown address\n\
             #4 0x55 in operator[] /usr/include/c++/12/debug/vector:442\n #5 0x55 in main /p/a.cpp:8\n",
            8,
            "attempt to subscript container with out-of-bounds index 3, but container only holds 3 elements",
        ),
        (
            "==1==ERROR: AddressSanitizer: global-buffer-overflow on address 0x55\nWRITE of size 4 at 0x55\n\
             #0 0x55 in f /p/data.cpp:3\n #1 0x55 in main /p/a.cpp:16\n0 bytes to the right of global variable 'g' defined in 'a.cpp:5:5'",
            16,
            "write outside a global array, next to `g`",
        ),
        (
            "terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi\n #10 0x56 in main /p/a.cpp:13\n",
            13,
            "uncaught std::out_of_range: stoi",
        ),
        (
            "\nthread 'main' (7) panicked at /p/a.rs:4:9:\nattempt to add with overflow\n",
            4,
            "attempt to add with overflow",
        ),
        (
            "thread 'main' panicked at /rustc/59/library/core/src/a.rs:1:1:\ncapacity overflow\n  4: a::main\n     at ./a.rs:6:13\n",
            6,
            "capacity overflow",
        ),
        (
            "Traceback (most recent call last):\n  File \"/p/a.py\", line 9, in <module>\n    f()\n  File \"/p/a.py\", line 3, in f\n\
             \x20 File \"/usr/lib/python3/heapq.py\", line 1\nIndexError: index out of range\n",
            3,
            "IndexError: index out of range",
        ),
        (
            "Exception in thread \"main\" java.lang.ArithmeticException: / by zero\n\tat java.base/java.lang.Math.floorMod(Math.java:1)\n\
             \tat Main.f(Main.java:5)\n\tat Main.main(Main.java:9)\n",
            5,
            "ArithmeticException: / by zero",
        ),
        (
            "panic: runtime error: index out of range [3]\n\ngoroutine 1:\nmain.main()\n\t/p/a.go:7 +0x1d\n",
            7,
            "index out of range [3]",
        ),
    ];

    #[test]
    fn each_kind_of_report_gives_the_users_line_and_the_cause() {
        for (stderr, line, cause) in REPORTS {
            let objection = of_run(stderr, &FILES).expect(stderr);
            assert_eq!((objection.line, objection.cause.as_str()), (line, cause));
        }
        assert_eq!(of_run("my own debugging at a.cpp:3\n", &FILES), None);
    }

    #[test]
    fn each_compilers_complaint_gives_its_line() {
        let table = [
            ("a.cpp:4:1: warning: no return statement [-Wreturn-type]", "warning", 4, "no return statement"),
            ("error[E0308]: mismatched types\n --> a.rs:2:9", "error", 2, "mismatched types"),
            (
                "  File \"a.py\", line 3\n    x =\nSyntaxError: invalid syntax",
                "error",
                3,
                "SyntaxError: invalid syntax",
            ),
        ];
        for (log, severity, line, cause) in table {
            let found = of_compiler(log, severity, &FILES);
            assert_eq!((found[0].line, found[0].cause.as_str()), (line, cause));
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

        #[test]
        fn mangled_reports_never_panic(first in 0..9usize, second in 0..9usize, cut in 0..200usize, noise in "[é:\n\"9]{0,30}") {
            let (head, tail) = (REPORTS[first].0, REPORTS[second].0);
            let text = [&head[..cut.min(head.len())], &noise, &tail[(cut / 2).min(tail.len())..]].concat();
            of_run(&text, &FILES);
            of_compiler(&text, "error", &FILES);
        }
    }
}
