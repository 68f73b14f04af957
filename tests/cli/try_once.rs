//! `try`, `--debug`, `cases add`, and the commands that reports suggest.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::folder::{BINARY, Folder, Printed};

const SUM: &str = "read a b; echo \"sum of $a\" >&2; echo $((a + b))";
/// Right, but for an index that is out of range when the first number is 2.
const OVERRUN: &str = "#include <stdio.h>\nint seen[2];\nint main(void) {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  \
                       seen[a] = 1;\n  printf(\"%d\\n\", a + b);\n}\n";

fn piped(folder: &Folder, arguments: &str, input: &str) -> Printed {
    let mut command = folder.command(arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap().into()
}

/// Runs, through a shell, the command that `printed` suggests after `label`.
#[track_caller]
fn pasted(folder: &Folder, printed: &Printed, label: &str) -> Printed {
    let mut lines = printed.stdout.lines().chain(printed.stderr.lines());
    let line = lines.find_map(|line| line.trim().strip_prefix(label)?.strip_prefix(": blockhouse"));
    let command = format!("{BINARY:?}{}", line.unwrap_or_else(|| panic!("no {label} in {printed}")));
    Printed::of(folder.command_of("sh", "-c").arg(command))
}

#[test]
fn only_the_programs_output_goes_to_stdout_from_any_kind_of_input() {
    let folder = Folder::sum();
    folder.script("sum", SUM).file("mine.txt", "\u{feff}4 5\r\n");
    for (input, output, said) in [("1", "5\n", "AC"), ("1.in", "5\n", "AC"), ("mine.txt", "9\n", "done")] {
        let printed = folder.run(&format!("try sum {input}")).exits(0).says("sum of").says(" ms ");
        assert_eq!(printed.stdout, output);
        assert!(printed.stderr.lines().last().unwrap().starts_with(said), "{printed}");
    }
    assert_eq!(piped(&folder, "try sum", "7 8\n").exits(0).never_says("AC").stdout, "15\n");
    folder.run("try sum 2").exits(2).says("no file or case `2`");
    let json = piped(&folder, "try sum - --json", "7 8\n").exits(0).json();
    assert_eq!([&json["output"], &json["stderr"]], ["15\n", "sum of 7\n"]);
    assert_eq!(json["checked"], false);
}

#[test]
fn a_crash_a_broken_limit_and_a_missed_answer_are_findings() {
    let folder = Folder::sum();
    folder
        .script("wrong", "echo 6")
        .script("crash", "exit 3")
        .script("asleep", "sleep 20")
        .file("bad.c", "int");
    folder.run("try wrong 1").exits(1).says("expected 5, got 6");
    folder.run("try asleep 1 -t 50ms").exits(1).says("TLE");
    folder.run("try bad.c 1").exits(1).says("CE").says("bad.c:1");
    let printed = piped(&folder, "try crash", "typed once\n").exits(1).says("exit status 3");
    let kept = printed.stderr.lines().find_map(|line| line.trim().strip_prefix("kept: ")).unwrap();
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "typed once\n");
}

#[test]
fn output_comes_before_the_input_ends_and_waiting_for_input_is_no_time_out() {
    let folder = Folder::new();
    folder.script("double", "while read a; do echo $((a * 2)); done");
    let mut command = folder.command("try double -t 100ms");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut stdin, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    // The wall limit is 1.2 s.
    for (question, answer, pause) in [("2", "4", 1600), ("21", "42", 0)] {
        writeln!(stdin, "{question}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
        std::thread::sleep(std::time::Duration::from_millis(pause));
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
#[ignore = "needs script"]
#[cfg(target_os = "linux")]
fn on_a_terminal_output_and_error_output_keep_their_order() {
    let folder = Folder::new();
    let code =
        "#include <stdio.h>\nint main(void) { puts(\"one\"); fputs(\"two\\n\", stderr); puts(\"three\"); }";
    folder.file("a.c", code).file("empty", "");
    let mut script = folder.command_of("script", "-qe /dev/null -c");
    Printed::of(script.arg(format!("{BINARY} try a.c empty"))).exits(0).says("one\r\ntwo\r\nthree\r\n");
}

#[test]
fn an_interaction_shows_both_sides() {
    let folder = Folder::sum();
    folder
        .script("sum", SUM)
        .script("talk", "cat \"$1\"; read said; echo \"heard $said\" >&2; [ \"$said\" = 5 ]");
    let printed = folder.run("try sum 1 --interactor talk").exits(0).says("interactor │ 2 3").says("heard 5");
    assert_eq!(printed.stdout, "5\n");
    piped(&folder, "try sum --interactor talk", "1 1\n").exits(1).says("heard 2");
}

#[test]
fn named_files_are_filled_and_shown() {
    let folder = Folder::new();
    folder
        .file("blockhouse.toml", "files = { input = 'x.in', output = 'x.out' }")
        .script("copy", "cp x.in x.out");
    assert_eq!(piped(&folder, "try copy", "text\n").exits(0).stdout, "text\n");
}

#[test]
fn a_debug_build_names_the_line_in_run_try_and_stress() {
    let folder = Folder::sum();
    folder.file("a.c", OVERRUN).file("input.spec", "a: 0..2\nb: 0..1\n");
    folder.run("run").exits(0);
    folder.run("run --debug").exits(1).says("a.c:6: index 2 out of bounds").says("line 6 is `seen[a] = 1;`");
    folder.run("try a.c 1 --debug").exits(1).says("a.c:6: index 2").says("next: blockhouse try a.c 1 --gdb");
    let found = folder.run("stress a.c --debug --seed 1").exits(1).says("a.c:6: index 2");
    pasted(&folder, &found, "replay").exits(1).says("a.c:6: index 2");
}

#[test]
fn only_the_usual_build_can_break_a_limit() {
    let folder = Folder::sum();
    let code = |slow: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{\n#{slow} LOCAL\nfor (volatile int i;;) i = 0;\n#endif\nputs(\"5\"); }}"
        )
    };
    folder.file("a.c", code("ifdef")).file("b.c", code("if 1 ||"));
    let printed = folder.run("run --debug -t 100ms --json").gives("a.c", "AC").gives("b.c", "TLE");
    printed.says("the debug build of a.c ran out of time").says("the limit is 100 ms");
    // AddressSanitizer alone needs more than this.
    folder.file("c.c", code("if 0 &&")).run("run c.c --debug -m 6MiB").exits(0);
}

#[test]
fn a_debug_build_checks_containers_and_overflow() {
    let folder = Folder::sum();
    folder.file(
        "a.cpp",
        "#include <vector>\nint main() {\n  std::vector<int> v(2); v.reserve(9);\n  return v[2];\n}",
    );
    folder.file("b.rs", "fn main() {\n  let n = std::env::args().count() as u8;\n  #[cfg(LOCAL)]\n  println!(\"{}\", n + 255);\n}");
    let printed = folder.run("run --debug").exits(1).never_says("Shadow bytes");
    printed.says("a.cpp:4: attempt to subscript").says("b.rs:4: attempt to add with overflow");
}

#[test]
#[ignore = "needs Java and Python"]
fn a_debug_run_has_assertions_on_and_local_set() {
    let folder = Folder::sum();
    let java = "class Main { public static void main(String[] a) {\nassert !Boolean.getBoolean(\"LOCAL\");\n\
                System.out.println(5); } }";
    folder.file("a.java", java).file("b.py", "import os\nassert 'LOCAL' not in os.environ\nprint(5)");
    folder.run("run").exits(0);
    folder.run("run --debug").exits(1).says("a.java:2: AssertionError").says("b.py:2: AssertionError");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_at_the_crash_on_that_input() {
    let folder = Folder::sum();
    folder.file("a.c", OVERRUN);
    piped(&folder, "try a.c 1 --gdb", "frame function main\nprint a * 100 + b\n").exits(0).says("= 203");
    folder.file("c.rs", "fn main() { panic!() }");
    piped(&folder, "try c.rs 1 --gdb", "bt\n").exits(0).says("in solution::main");
    folder.file("b.py", "").run("try b.py 1 --gdb").exits(2).says("use --debug");
}

#[test]
fn a_case_is_added_with_its_answer_the_references_or_none() {
    let folder = Folder::sum();
    piped(&folder, "cases add", "1 1\r\n").exits(0).says("wrote 2.in, with no answer").says("is in 2.ans");
    assert_eq!(folder.read("2.in"), "1 1\n");
    folder.file("answer.txt", "7");
    piped(&folder, "cases add --answer answer.txt --name mine", "3 4").exits(0);
    assert_eq!([folder.read("mine.in"), folder.read("mine.ans")], ["3 4\n", "7\n"]);
    folder.script("sum", SUM).file("blockhouse.toml", "reference = 'sum'");
    let json = piped(&folder, "cases add --json", "20 22\n").exits(0).json();
    assert_eq!(json["answered_by"], "sum");
    assert_eq!(folder.read(json["answer"].as_str().unwrap()), "42\n");
    folder.script("sum", "echo 6");
    piped(&folder, "cases add --name doubted", "0 0\n").exits(0).says("is wrong on").says("with no answer");
    assert!(!folder.path("doubted.ans").exists());
}

#[test]
fn adding_a_case_replaces_nothing() {
    let folder = Folder::sum();
    piped(&folder, "cases add --name 1", "9 9\n")
        .exits(2)
        .says("1.in is there already")
        .says("the input is kept in");
    piped(&folder, "cases add --name ../up", "9 9\n").exits(2).says("cannot name a case");
    piped(&folder, "cases add", "").exits(2).says("no input came");
    piped(&folder, "cases add --answer -", "9 9\n").exits(2).says("one pipe");
    assert_eq!((folder.read("1.in").as_str(), folder.root.read_dir().unwrap().count()), ("2 3\n", 2));
}

#[test]
fn a_suggested_command_has_the_flags_that_it_needs_and_takes() {
    let folder = Folder::new();
    folder
        .file("my dir/given/1.in", "2 3\n")
        .file("my dir/given/1.ans", "5\n")
        .file("my dir/in.spec", "a: 1..3\nb: 1..3\n");
    folder.file("my dir/a.c", "int puts(const char *); int main(void) { puts(\"5\"); }");
    folder
        .script("my dir/sum", SUM)
        .script("my dir/-judge", "cmp -s \"$2\" \"$3\" || { echo unlike >&2; exit 1; }");
    let flags = "--checker ./-judge -t 1500ms";
    let found =
        folder.run(&format!("-C 'my dir' stress a.c --against sum --spec in.spec --cases given {flags}"));
    let found = found.exits(1).says("explain a.c --against sum");
    pasted(&folder, &found, "replay").exits(1).says("unlike").says("limits: 1.5 s");
    folder.file("my dir/given/1.ans", "6\n");
    let judged = folder.run(&format!("-C 'my dir' run a.c --cases given --fail-fast {flags}")).exits(1);
    judged.says("next: blockhouse -C 'my dir' explain a.c --cases given -t 1500ms --checker ./-judge\n");
    folder
        .run("-C 'my dir' run a.c --cases given --case zzz")
        .says("`blockhouse -C 'my dir' cases list --cases given`");
}
