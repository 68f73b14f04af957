//! `blockhouse explain`.

use std::env::consts::EXE_SUFFIX;

use serde_json::Value;

use crate::folder::{Folder, Printed};

/// Given n numbers, print their sum. The reference is only an executable.
fn sums() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..3\nlist(n, 1..3)\n").file("1.in", "2\n1 2\n").file("1.ans", "3\n");
    folder.script("brute", "read n; read line; sum=0; for x in $line; do sum=$((sum + x)); done; echo $sum");
    folder
}

const SUM_C: &str = r#"#include <stdio.h>
int a[3];
int main(void) {
    int n, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    for (int i = 0; i < n; i++) sum += a[i];
    printf("%d\n", sum);
}
"#;

/// A header with which a program prints the wrong number in any shared build.
pub const SPOILS_SHARED_BUILDS: &str = r#"#include <stdio.h>
#include <stdlib.h>
#define TWO 2
static int number(void) { int n = 0; return scanf("%d", &n) == 1 ? n : 0; }
static void show(int n) { printf("%d\n", getenv("BLOCKHOUSE_EDIT") ? -7 : n); }
"#;

/// Long enough that a loaded machine does not cut a search short.
fn explain(folder: &Folder, arguments: &str) -> Printed {
    folder.run(&format!("explain {arguments} --for 10min"))
}

fn findings(printed: &Printed) -> Vec<Value> {
    printed.json()["solutions"][0]["findings"].as_array().unwrap_or_else(|| panic!("{printed}")).clone()
}

#[track_caller]
fn assert_finds(printed: &Printed, kind: &str, line: u64, words: &str) {
    let matches = |it: &Value| {
        it["kind"] == kind && it["line"] == line && it["message"].as_str().unwrap().contains(words)
    };
    assert!(findings(printed).iter().any(matches), "no {kind} with {words:?} at line {line} in {printed}");
}

#[test]
fn a_prompt_and_a_result_returned_from_main_are_mended_together() {
    let source =
        SUM_C.replace("    printf(\"%d\\n\", sum);", "    printf(\"Total: %d\\n\", sum);\n    return sum;");
    let source = source.replace("return 1;", "return 0;");
    let printed = explain(sums().file("a.c", &source), "a.c --against brute --json").exits(1);
    assert!(
        repaired(&source, &printed).ends_with("printf(\"%d\\n\", sum);\n    return 0;\n}\n"),
        "{printed}"
    );
}

/// The text of `source` with the first finding of `printed`, which must be a repair.
#[track_caller]
fn repaired(source: &str, printed: &Printed) -> String {
    let first = &findings(printed)[0];
    assert_eq!(first["kind"], "repair", "{printed}");
    let lines = source.split_inclusive('\n').take(first["line"].as_u64().unwrap() as usize - 1);
    let (head, rest) = source.split_at(lines.map(str::len).sum());
    let tail = rest.strip_prefix(first["before"].as_str().unwrap()).unwrap_or_else(|| panic!("{printed}"));
    [head, first["after"].as_str().unwrap(), tail].concat()
}

#[test]
fn each_of_fire_nets_three_faults_is_repaired() {
    let faults = [
        ("upward_scan.cpp", "WALL; up--)"),
        ("no_reset.rs", "self.guns = "),
        ("no_undo.rs", "self.search(m + 1);\n            self.board[row][column] = Cell::Free;"),
    ];
    let scratch = Folder::new();
    scratch.file("small.spec", "cases until \"0\" {\n  n: 1..3\n  grid(n, n, \".X\")\n}\n");
    let spec = scratch.path("small.spec");
    for (file, mended) in faults {
        let (folder, name) = (Folder::fire_net(), format!("solutions/wrong_answer/{file}"));
        let source = folder.read(&name);
        let printed = explain(&folder, &format!("{name} --spec {} --json", spec.display())).exits(1);
        assert!(!source.contains(mended) && repaired(&source, &printed).contains(mended), "{printed}");
        assert_eq!((&findings(&printed)[0]["file"], folder.read(&name)), (&name.into(), source));
    }
}

#[test]
fn a_wrong_idea_gets_its_line_and_what_the_failures_share_but_no_repair() {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..4\nlist(n, 1..40)\n").file("1.in", "1\n5\n").file("1.ans", "5\n");
    let right = "#include <stdio.h>\nint main(void) {\n    int n, x;\n    if (scanf(\"%d%d\", &n, &x) != 2) return 1;\n    \
                 if (n == 3)\n        x = x * x % 97 + 41;\n    printf(\"%d\\n\", x);\n}\n";
    folder.file("brute.c", right).file("a.c", right.replace("x = x * x % 97 + 41", "x = 0"));
    let printed = explain(&folder, "a.c --json").exits(1).says("It fails only when n = 3: on ");
    let findings = findings(&printed);
    assert!(findings.len() <= 3 && findings.iter().all(|it| it["kind"] == "suspect"), "{printed}");
    assert!(findings.iter().any(|it| it["line"] == 6 && it["weak"] == false), "{printed}");
}

#[test]
fn prompts_and_a_second_slip_are_repaired_together() {
    let folder = sums();
    let source = SUM_C
        .replace("    if (", "    printf(\"How many? \");\n    if (")
        .replace("\"%d\\n", "\"Total: %d\\n");
    folder.file("a.c", &source);
    explain(&folder, "a.c --against brute").says("so is a prompt or a label").says("With these 2 changes");
    let source = source.replace("sum += a[i]", "sum -= a[i]");
    folder.file("a.c", &source);
    let printed = explain(&folder, "a.c --against brute --json");
    assert_eq!(repaired(&source, &printed).replace("    \n", ""), SUM_C);
    assert_eq!(findings(&printed)[0]["changes"].as_array().unwrap().len(), 3);
}

#[test]
fn a_beginners_mistakes_are_put_in_plain_words() {
    let mistakes = [
        ("&a[i]", "a[i]", "diagnostic", 6, "put `&` before it"),
        ("    printf", "    if (sum = n) printf", "diagnostic", 8, "a comparison needs `==`"),
        ("i < n; i++) sum", "i <= n; i++) sum", "sanitizer", 7, "one past the end"),
        (
            "i < n; i++) scanf(\"%d\", &a[i])",
            "i < n; i++) scanf(\"%d,%d\", &a[i], &n)",
            "sanitizer",
            6,
            "this read fails",
        ),
    ];
    for (right, wrong, kind, line, words) in mistakes {
        let folder = Folder::new();
        let source = SUM_C.replace(right, wrong).replace("sum);", "sum + 1);");
        folder.file("1.in", "3\n1 2 3\n").file("1.ans", "6\n").file("a.c", source);
        assert_finds(&folder.run("explain a.c --json --for 4s -j 1").exits(1), kind, line, words);
    }
}

#[test]
fn an_edit_that_passes_by_reading_outside_an_array_is_no_repair() {
    let folder = Folder::new();
    folder.file("input.spec", "0..2\n").file("1.in", "0\n").file("1.ans", "5\n");
    folder.script("brute", "read n; echo $((n + 5))");
    // `n` for `n % 2` passes, since the next field lies just behind the array.
    let source = "#include <stdio.h>\nstruct { int a[2], b, c; } s = {{5, 6}, 7};\nint main(void) {\n    int n;\n    \
                  if (scanf(\"%d\", &n) != 1) return 1;\n    printf(\"%d\\n\", s.a[n % 2]);\n}\n";
    folder.file("a.c", source);
    let printed = explain(&folder, "a.c --against brute --json").exits(1);
    assert!(findings(&printed).iter().all(|it| it.get("after").is_none()), "{printed}");
    assert_finds(&printed, "suspect", 6, "an edit here mends");
}

#[test]
fn a_repair_is_shown_as_a_diff_with_what_it_passed_and_leaves_nothing_behind() {
    let folder = sums();
    // Fewer tests than make a proof by their number, so that however slow the machine, all must be tried.
    folder.file("input.spec", "n: 1..2\nlist(n, 1..3)\n");
    folder.file("a.c", SUM_C.replace("sum += a[i]", "sum += a[i] > 2 ? 2 : a[i]").replace('\n', "\r\n"));
    explain(&folder, "a.c --against brute")
        .exits(1)
        .says("1. a.c:7: ")
        .says("-   7 │ for (int i = 0; i < n; i++) sum += a[i] > 2 ? 2 : a[i];")
        .says("passes the one case and all 12 valid tests");
    let files = |root| walkdir::WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    assert_eq!(
        files(folder.cache.clone()).filter(|path| path.ends_with(format!("solution{EXE_SUFFIX}"))).count(),
        1
    );
    assert_eq!(files(folder.outer.path().join("tmp")).count(), 1);
}

#[test]
fn an_array_that_is_too_small_is_named_by_the_sanitizer_and_repaired() {
    let folder = sums();
    folder.file("input.spec", "n: 1..3000\nlist(n, 1..3)\n").file("a.c", SUM_C.replace("a[3]", "a[300]"));
    folder.file("2.in", format!("3000\n{}1\n", "1 ".repeat(2999))).file("2.ans", "3000\n");
    let printed = explain(&folder, "a.c --against brute --json").exits(1);
    assert_finds(&printed, "sanitizer", 6, "write outside a global array");
    assert_finds(&printed, "repair", 2, "array too small");
}

#[test]
fn an_array_that_is_too_small_is_found_even_where_the_output_is_right() {
    let folder = Folder::new();
    folder.file("input.spec", "0..2\n").file("1.in", "0\n").file("1.ans", "0\n").script("brute", "cat");
    // What is written past the array lands in the next field, and is read back from there.
    let source = "#include <stdio.h>\nstruct { volatile int a[2], b; } s;\nint main(void) {\n    int n;\n    \
                  if (scanf(\"%d\", &n) != 1) return 1;\n    s.a[n] = n;\n    printf(\"%d\\n\", s.a[n]);\n}\n";
    let printed = explain(folder.file("a.c", source), "a.c --against brute --json").exits(1);
    assert_finds(&printed, "sanitizer", 6, "one past the end");
    assert_eq!(findings(&printed)[0]["line"], 2, "{printed}");
}

#[test]
fn a_shrunk_input_that_breaks_an_unread_rule_does_not_hide_the_line() {
    let folder = Folder::new();
    let statement = "## Input\n\nThe first line contains two integers $a$ and $b$ ($1 \\le a, b \\le 6$). \
                     It is guaranteed that the two knights never meet.\n\n## Output\n\nPrint the score.\n";
    folder.file("statement.md", statement).file("1.in", "2 1\n").file("1.ans", "2\n");
    folder.script("brute", "read a b; echo $((a == b ? 77 : a > b ? a : a * b + 100))");
    let source = "#include <stdio.h>\nint main(void) {\n    int a, b;\n    if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n    \
                  int score = a;\n    if (a < b)\n        score = a + b + 100;\n    printf(\"%d\\n\", score);\n}\n";
    let printed = explain(folder.file("a.c", source), "a.c --against brute --json").exits(1);
    assert_eq!(findings(&printed)[0]["line"], 7, "{printed}");
    assert!(findings(&printed).iter().all(|finding| finding["kind"] != "repair"), "{printed}");
}

#[test]
fn an_overflow_in_rust_is_named_and_its_type_widened() {
    let folder = sums();
    let source = "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    let mut sum: i32 = 0;\n    \
                  for word in text.split_whitespace().skip(1) {\n        sum += word.parse::<i32>().unwrap();\n    }\n    \
                  println!(\"{sum}\");\n}\n";
    folder.file("input.spec", "n: 1..3\nlist(n, 999999999..1e9)\n").file("a.rs", source);
    let printed = explain(&folder, "a.rs --against brute --json").exits(1);
    assert_finds(&printed, "sanitizer", 5, "attempt to add with overflow");
    assert_finds(&printed, "repair", 3, "type too narrow");
}

#[test]
fn an_edit_is_no_repair_without_a_reference_to_stress_it_against() {
    let folder = Folder::new();
    folder.file("1.in", "2\n1 2\n").file("1.ans", "3\n").file("a.c", SUM_C.replace("sum +=", "sum -="));
    let printed = explain(&folder, "a.c --json").exits(1);
    assert_finds(&printed, "diagnostic", 7, "could not be tried on fresh inputs");
    assert!(findings(&printed).iter().all(|finding| finding["kind"] != "repair"), "{printed}");
}

#[test]
fn cases_with_no_answer_are_not_counted_as_passed() {
    let folder = Folder::new();
    folder.file("1.in", "2\n1 2\n").file("1.ans", "3\n").file("2.in", "1\n2\n").file("3.in", "1\n3\n");
    folder.file("a.c", SUM_C.replace("sum +=", "sum -=")).file("b.c", SUM_C);
    for program in ["a.c", "b.c"] {
        explain(&folder, program)
            .says("passes the one case that has an answer")
            .says("with no answer, 2 cases")
            .never_says("all 3 cases")
            .never_says("there was time for");
    }
}

#[test]
fn a_repair_that_shared_builds_wrongly_reject_is_still_found() {
    let folder = Folder::new();
    folder
        .file("input.spec", "1..3\n")
        .file("1.in", "2\n")
        .file("1.ans", "1\n")
        .file("spoil.h", SPOILS_SHARED_BUILDS);
    folder.script("brute", "read n; echo $((n <= 2))");
    folder.file("a.c", "#include \"spoil.h\"\nint main(void) {\n    show(number() < TWO);\n}\n");
    let printed = explain(&folder, "a.c --against brute -j 1 --json")
        .exits(1)
        .says("acts differently in a shared build");
    assert_finds(&printed, "repair", 3, "`<` should be `<=`");
}

#[test]
#[cfg(target_os = "linux")]
fn edits_reach_the_programs_headers_but_cannot_write_outside_the_sandbox() {
    let folder = sums();
    let (marker, write) = (folder.path("marker"), r#"if (n < 0) fopen(MARKER, "w");"#);
    folder.file("lib/marker.h", format!("#define MARKER {marker:?}\n"));
    let source = format!(
        "#include \"lib/marker.h\"\n{}",
        SUM_C.replace("    printf(\"%d\\n\", sum)", &format!("{write} printf(\"%d\\n\", sum + 1)"))
    );
    folder.file("a.c", &source);
    assert_finds(&explain(&folder, "a.c --against brute --json"), "repair", 9, "`sum + 1` should be `sum`");
    assert!(!marker.exists());
    // One of the likeliest edits does write it, outside the sandbox.
    folder.file("a.c", source.replace("n < 0", "n > 0")).run("run a.c --no-sandbox");
    assert!(marker.exists());
}

#[test]
fn a_right_program_one_that_does_not_compile_and_one_that_cannot_be_edited_are_each_called_that() {
    let folder = sums();
    folder.file("a.c", SUM_C).file("b.c", SUM_C.replace("sum += a[i]", "sum += b[i]")).script("c", "echo 3");
    explain(&folder, "a.c --against brute").exits(0).says("nothing to explain");
    assert_finds(&explain(&folder, "b.c --json").exits(1), "diagnostic", 7, "undeclared");
    explain(&folder, "c --against brute").exits(1).says("expected 1, got 3").says("cannot be edited");
    explain(&folder, "missing.c").exits(2);
}

#[test]
#[ignore = "needs Python"]
fn a_python_traceback_is_boiled_down_and_repaired_beside_its_module() {
    let folder = sums();
    folder.file("reading.py", "def numbers():\n    return list(map(int, input().split()))\n");
    folder.file("a.py", "from reading import numbers\n[n], a = numbers(), numbers()\ntotal = 0\nfor i in range(n + 1):\n    total += a[i]\nprint(total)\n");
    let printed = explain(&folder, "a.py --against brute --json").exits(1);
    assert_finds(&printed, "sanitizer", 5, "IndexError");
    assert_finds(&printed, "repair", 4, "`n + 1` should be `n`");
}

#[test]
#[ignore = "needs Java"]
fn a_java_exception_is_boiled_down_and_repaired_whatever_the_file_is_called() {
    let folder = sums();
    let source = "public class Main {\n    public static void main(String[] args) {\n        var in = new java.util.Scanner(System.in);\n        \
                  int n = in.nextInt(), sum = 0;\n        for (int i = 0; i <= n; i++)\n            sum += in.nextInt();\n        \
                  System.out.println(sum);\n    }\n}\n";
    folder.file("a.java", source);
    let printed = explain(&folder, "a.java --against brute --json").exits(1);
    assert_finds(&printed, "sanitizer", 6, "NoSuchElementException");
    assert_finds(&printed, "repair", 5, "`<=` should be `<`");
}

#[test]
fn a_checker_sees_no_trace_and_fails_the_edits_that_break_it() {
    let folder = sums();
    // It breaks on anything but one number from 1 to 9, which many edits do not print.
    let log = folder.path("../seen");
    let check = "case $(cat $2) in [1-9]) cmp -s $2 $3 ;; *) exit 77 ;; esac";
    folder.script("check", &format!("cat $2 >> {}\n{check}", log.display()));
    folder.file("a.c", SUM_C.replace("sum += a[i]", "sum = a[i]"));
    let printed = explain(&folder, "a.c --against brute --checker check --json").exits(1);
    assert_finds(&printed, "repair", 7, "+=");
    assert!(!folder.read("../seen").contains('\u{1}'));
}

#[test]
fn an_interactor_that_breaks_on_an_edit_fails_it_in_explain_and_in_an_audit() {
    let folder = Folder::new();
    folder.file("input.spec", "1..5\n").file("1.in", "3\n").file("1.ans", "");
    folder.script(
        "talk",
        "read n < $1; echo $n; read got || exit 77; [ $got -gt 0 ] || exit 77; [ $got = $((n + 1)) ]",
    );
    let source = "#include <stdio.h>\nint main(void) {\n    int n;\n    if (scanf(\"%d\", &n) == 1)\n        \
                  printf(\"%d\\n\", n + 1);\n}\n";
    folder.file("a.c", source.replace("n + 1", "n + 2"));
    assert_finds(&explain(&folder, "a.c --interactor talk --json").exits(1), "repair", 5, "");
    let audit = folder.file("reference.c", source).run("cases audit --interactor talk --for 10min --json");
    assert!(audit.json()["mutants"]["caught"].as_u64().unwrap() > 2, "{audit}");
}
