//! Reading a statement, in `cases infer` and in searches. `src/infer/statement` tests the readers themselves.

use serde_json::json;

use crate::folder::Folder;

const DIFFERENCE: &str = r"Time limit: 3 sec

## Problem Statement

Print $A - B$.

## Constraints

- $3 \leq B < A \leq 10^{12}$
- All input values are integers.

## Input

> $A$ $B$

## Output

Print the answer.

## Sample Input 1

```
7 4
```

## Sample Output 1

```
3
```
";

fn with_sample() -> Folder {
    let folder = Folder::new();
    folder.file("1.in", "7 4\n").file("1.out", "3\n");
    folder
}

#[test]
fn a_word_that_the_statement_quotes_is_tried() {
    let statement = "## Problem Statement\n\nIs $S$ `north` or `south`?\n\n## Constraints\n\n\
                     - $S$ is a string of length between $1$ and $20$ consisting of lowercase English letters.\n\n\
                     ## Input\n\n> $S$\n\n## Sample Input 1\n\n```\nup\n```\n";
    let program = |last: &str| {
        format!(
            "#include <stdio.h>\n#include <string.h>\nint main(void) {{ char s[21]; scanf(\"%20s\", s); \
             puts(strcmp(s, \"north\") && strcmp(s, \"{last}\") ? \"No\" : \"Yes\"); }}\n"
        )
    };
    let folder = Folder::new();
    folder.file("statement.md", statement).file("a.c", program("sotuh")).file("brute.c", program("south"));
    let solution = folder.run("stress a.c --json --seed 1 --count 2000").exits(1).solution("a.c");
    assert!(["south\n", "sotuh\n"].iter().any(|word| solution["counterexample"]["input"] == *word));
}

#[test]
fn a_number_that_the_statement_names_is_tried() {
    let statement = "## Problem Statement\n\nIs $X$ at least $-7 \\times 10^{11}$, and below $123456789$?\n\n\
                     ## Constraints\n\n- $-10^{15} \\leq X \\leq 10^{15}$\n\n\
                     ## Input\n\n> $X$\n\n## Sample Input 1\n\n```\n5\n```\n";
    let test =
        |low: &str, high: &str| format!("read x; echo $((x {low} -700000000000 && x {high} 123456789))");
    let folder = Folder::new();
    folder.file("statement.md", statement).script("brute", &test(">=", "<"));
    folder.script("low", &test(">", "<")).script("high", &test(">=", "<="));
    let printed = folder.run("stress low high --against brute --json --seed 1 --count 2000").exits(1);
    assert_eq!(printed.solution("low")["counterexample"]["input"], "-700000000000\n");
    assert_eq!(printed.solution("high")["counterexample"]["input"], "123456789\n");
}

#[test]
fn a_statement_alone_gives_a_spec_and_its_samples() {
    let folder = Folder::new();
    let printed = folder.file("statement.md", DIFFERENCE).run("cases infer --json").exits(0).json();
    assert_eq!(
        printed["spec"],
        "# Read from statement.md, and checked against 1 sample.\nA: 4..1e12, B: 3..A-1\n"
    );
    assert_eq!((&printed["spec_source"], &printed["unread"]), (&json!("statement"), &json!([])));
    assert_eq!(
        (&printed["statement"]["samples"], &printed["statement"]["time_ms"]),
        (&json!(1), &json!(3000))
    );
}

#[test]
fn unread_constraints_are_listed_and_saved_as_comments() {
    let folder = with_sample();
    let text = DIFFERENCE.replace("All input values are integers.", "The answer is lucky\u{1b}[31m.");
    folder.file("notes.txt", text.replace('\n', "\r\n"));
    let printed = folder.run("cases infer --statement notes.txt --save --json").exits(0).json();
    assert_eq!(printed["unread"].as_array().unwrap().len(), 1);
    let saved = folder.read("input.spec");
    assert!(saved.contains("\n# unread: The answer is lucky") && !saved.contains('\u{1b}'), "{saved}");
    folder.run("cases validate").exits(0);
}

#[test]
fn a_search_reaches_the_statements_limits_and_keeps_to_its_rules() {
    let folder = with_sample();
    folder.file("statement.md", DIFFERENCE).script("brute", "read a b; echo $((a - b))");
    folder.script("narrow", "read a b; echo $(((a - b) % 2147483648))");
    folder.script("right", "read a b; [ $b -ge 3 ] && [ $a -gt $b ] && echo $((a - b))");
    let found = folder.run("stress narrow --against brute --count 300 --seed 1 --json").exits(1).json();
    assert_eq!(found["spec_source"], "statement");
    folder.run("stress right --against brute --count 100 --seed 1").exits(0);
}

#[test]
fn a_statement_that_gives_no_spec_says_why_and_the_samples_are_used() {
    let another = DIFFERENCE.replace("7 4", "9 8 7").replace("> $A$ $B$", "> $A$ $B$ $C$");
    for (name, content, message) in [
        ("statement.md", b"".to_vec(), "no text was found in statement.md"),
        ("statement.html", b"<html><body><img src=a.png></body></html>".to_vec(), "no text was found"),
        ("statement.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(), "is not a text file"),
        ("statement.md", b"Subtract them.".to_vec(), "no section headed \"Input\""),
        ("statement.md", another.into_bytes(), "does not fit 1.in"),
        ("statement.html", b"<p>a</p>\n".repeat(1 << 20), "over the limit of 4 MiB"),
    ] {
        let folder = with_sample();
        let printed = folder.file(name, content).run("cases infer").exits(0);
        printed.says(message).says("so the spec is guessed from the samples").says("# A guess from 1 sample");
    }
}

#[test]
fn with_no_samples_either_the_error_names_both() {
    let folder = Folder::new();
    folder.file("statement.md", "").run("cases infer").exits(2).says("no text was found").says("no sample");
    folder.run("cases infer --statement missing.md").exits(2).says("missing.md");
}

#[test]
fn an_answer_that_the_statement_rules_out_accuses_nobody() {
    let folder = with_sample();
    let text = DIFFERENCE
        .replace("10^{12}", "99")
        .replace("All input values are integers.", "The answer is at most $50$.");
    folder.file("statement.md", text).script("brute", "read a b; echo $((a - b))");
    let search = "stress a --against brute --seed 1 --count 300";
    folder.script("a", "read a b; echo $((a - b > 50 ? 0 : a - b))");
    folder.run(search).exits(0).says("brute prints a number past the statement's 50");
    // The simplest input that differs is `54 3`, which shrinking must not reach.
    folder.script("a", "read a b; echo $((a > 53 ? 0 : a - b))");
    let solution = folder.run(&format!("{search} --json")).exits(1).solution("a");
    assert_eq!(solution["counterexample"]["input"], "54 4\n");
}
