//! `blockhouse run`: verdicts, exit statuses and reports.

use crate::folder::{Folder, Printed};
use crate::system::{allowed, symlink, with_cpu_clock};

const ADDS: &str = "read a b; echo $((a + b))";

fn verdicts(printed: &Printed, solution: &str) -> String {
    let cases = printed.solution(solution)["cases"].as_array().unwrap().clone();
    let entry = |case: &serde_json::Value| format!("{}:{}", case["name"], case["verdict"]).replace('"', "");
    cases.iter().map(entry).collect::<Vec<_>>().join(" ")
}

/// Cases `1`, `2` and `10`, each `N 1` with the answer N + 1.
fn three_cases() -> Folder {
    let folder = Folder::new();
    for n in [1, 2, 10] {
        folder
            .file(&format!("cases/{n}.in"), format!("{n} 1\n"))
            .file(&format!("cases/{n}.ans"), format!("{}\n", n + 1));
    }
    folder
}

#[test]
fn fire_net_has_six_accepted_and_six_flagged() {
    let printed = Folder::fire_net().run("run").exits(0).says("6 accepted, 6 flagged, all as expected");
    assert_eq!(printed.stdout.matches("   answer\n").count(), 6, "{printed}");
    printed
        .says("wrong_answer/upward_scan.cpp: wrong answer on sample\n  line 4: expected 2, got 3")
        .never_says("\x1b");
}

#[test]
fn the_upward_scan_among_the_accepted_is_a_finding() {
    let folder = Folder::new();
    folder
        .copy("cases", "cases")
        .copy("solutions/wrong_answer/upward_scan.cpp", "solutions/accepted/upward_scan.cpp");
    folder.run("run").exits(1).says("UNEXPECTED").says("expected AC, got WA");
}

#[test]
fn a_folder_changes_only_the_exit_status() {
    let folder = three_cases();
    folder.script("solutions/wrong_answer/w", "echo 2");
    folder.run("run").exits(0).says("WA").says("expected 3, got 2");
    folder.script("solutions/wrong_answer/w", ADDS);
    folder.run("run").exits(1).says("expected WA, but no case gave it");
    folder.run("run --case 1").exits(0);
    folder.run("run --fail-fast").exits(0);
    folder.script("solutions/wrong_answer/w", "read a b; echo 0; test $a != 10");
    folder.run("run").exits(1).says("wrong answer on 1").says("and run-time error on 10");
}

#[test]
fn the_first_failing_case_in_natural_order_decides() {
    let folder = three_cases();
    folder.script("solutions/s", "read a b; case $a in 1) echo 2;; 2) sleep 0.3; echo 0;; *) exit 3;; esac");
    assert_eq!(verdicts(&folder.run("run --json -j3").gives("s", "WA"), "s"), "1:AC 2:WA 10:RE");
    assert_eq!(verdicts(&folder.run("run --json -j3 --fail-fast"), "s"), "1:AC 2:WA");
    assert_eq!(verdicts(&folder.run("run --json --case '1*'"), "s"), "1:AC 10:RE");
    folder.run("run --case 3").exits(2).says("no case matches `3`");
}

#[test]
fn total_time_blames_the_case_that_crosses_it() {
    let folder = three_cases();
    let source = "#include <stdio.h>\n#include <time.h>\n\
                  int main() { int a, b; scanf(\"%d %d\", &a, &b); while (clock() < CLOCKS_PER_SEC / 5); printf(\"%d\", a + b); }";
    folder.file("a.c", with_cpu_clock(source)).file("blockhouse.toml", "limits.total-time = '300ms'");
    let printed = folder.run("run --json").exits(1).says("the limit for all of them is 300 ms");
    assert_eq!(verdicts(&printed, "a.c"), "1:AC 2:TLE 10:AC");
    folder.file("blockhouse.toml", "limits.total-time = '300ms'\nlanguages.c.time-factor = 4");
    folder.run("run -t 100ms").exits(0);
}

#[test]
fn a_case_with_no_answer_is_never_accepted() {
    let folder = three_cases();
    folder.file("cases/3.in", "3 1\n").script("solutions/s", ADDS);
    folder.run("run").exits(2).says("cases/3.in has no answer file").says("output:\n    │ 4");
    folder.run("run --json").gives("s", "JE");
}

#[test]
fn a_checker_alone_can_fail_a_case_with_no_answer_but_never_pass_it() {
    let folder = Folder::new();
    folder.file("cases/1.in", "4\n").script("check", "read n < $1; read d < $2; [ $((n % d)) = 0 ]");
    folder.script("wrong", "echo 3").script("right", "echo 2");
    folder.run("run wrong right --checker check --json").gives("wrong", "WA").gives("right", "UNKNOWN");
    folder.run("run right --checker check").exits(2).says("cannot tell that a better output").says("│ 2");
}

#[test]
fn the_reference_answers_others_but_never_itself() {
    let folder = three_cases();
    folder.file("cases/3.in", "3 1\n").script("solutions/reference", ADDS);
    folder.script("solutions/s", "read a b; test $a = 3 && b=0; echo $((a + b))");
    let printed = folder.run("run --json").exits(1);
    assert_eq!(verdicts(&printed, "solutions/s"), "1:AC 2:AC 3:WA 10:AC");
    assert_eq!(verdicts(&printed, "reference"), "1:AC 2:AC 10:AC");

    folder.script("solutions/reference", "echo 2").script("solutions/s", ADDS);
    folder
        .run("run --json")
        .exits(2)
        .gives("solutions/s", "JE")
        .says("the reference solutions/reference is wrong on 2");
    folder.script("solutions/reference", "read a b; test $a != 3 && echo $((a + b))");
    folder.run("run --json").exits(2).gives("solutions/s", "JE").says("solutions/reference gave no answer");
}

#[test]
fn files_saved_on_windows_judge_as_clean_ones_even_for_a_solver_that_reads_lines() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let folder = Folder::new();
    let saved = [b"ab\r\n".to_vec(), b"\xef\xbb\xbfab\n".to_vec(), b"ab".to_vec(), utf16("ab\r\n")];
    for (index, bytes) in saved.iter().enumerate() {
        folder.file(&format!("{index}.IN"), bytes).file(&format!("{index}.OUT"), bytes);
    }
    folder.script("solutions/s", "read line && test \"$line\" = ab && echo ab");
    folder.file("solutions/wide.c", utf16("#include <stdio.h>\r\nint main() { puts(\"ab\"); }"));
    folder.file("solutions/legacy.rs", b"// caf\xe9\r\nfn main() { println!(\"ab\"); }");
    folder.run("run --mode exact").exits(0).says("3 accepted");
    folder.file("blockhouse.toml", "files.raw = true").run("run solutions/s").exits(1);
}

#[test]
fn a_wrong_answer_says_why_and_which_flag_would_accept_it() {
    let table = [
        ("5\n", "5 \\n\\n", "", "AC", ""),
        ("5\n", "5 \\n", "--mode exact", "WA", "--mode"),
        ("5\n", "5 6", "", "WA", "6"),
        ("5 6\n", "5", "", "WA", "expected 6"),
        ("Yes\n", "YES", "", "WA", "--ignore-case"),
        ("Yes\n", "YES", "--ignore-case", "AC", ""),
        ("0.3333333\n", "0.333333", "", "WA", "--tolerance"),
        ("1.0\n", "nan", "--tolerance 0.5", "WA", "nan"),
        ("1.0\n", "inf", "--tolerance 0.5", "WA", "inf"),
        ("1.0\n", "0x1p0", "--tolerance 0.5", "WA", "0x1p0"),
        ("1000000007\n", "1000000008", "--tolerance 1e-6", "WA", "1000000008"),
        ("2\n", "2.0000001", "--tolerance 1e-6", "AC", ""),
        ("0.1 0.0\n", "0.101 -0.0", "--tolerance 1e-3", "AC", ""),
        ("", "", "", "AC", ""),
        ("", "0", "", "WA", "0"),
        ("1\n2\n", "1 2", "--mode lines", "WA", "--mode"),
    ];
    let folder = Folder::sum();
    for (answer, output, flags, verdict, words) in table {
        folder.file("1.ans", answer).script("s", &format!("printf -- '{output}'"));
        folder.run(&format!("run s --json {flags}")).gives("s", verdict);
        folder.run(&format!("run s {flags}")).says(words);
    }
    folder.run("run s --tolerance 1e6").exits(2).says("1e-6");
}

#[test]
fn what_a_program_prints_stays_text() {
    let folder = Folder::sum();
    let name = allowed("solutions/<a\x1b[2J>");
    folder.script(&name, r"printf '\033[2J\377\001<b>&'; printf '\033]0;x\007' >&2");
    let printed = folder.run("run --color always --junit report.xml").exits(1).says(r"\x1b[2J\xff");
    printed.says("\x1b[31m").never_says("\x1b[2J").never_says("\x07");
    folder.run("run --json").gives(&name[name.len() - 1..], "WA");
    let xml = folder.read("report.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(report.root_element().attribute("failures"), Some("1"));
}

#[test]
fn a_difference_deep_in_a_large_output_takes_a_few_lines() {
    let folder = Folder::sum();
    let line = "1234567 ".repeat(1 << 20);
    folder
        .file("1.ans", format!("{line}8 {line}\n"))
        .file("1.in", format!("{line}9 {line}\n"))
        .script("s", "cat");
    let printed = folder.run("run s").exits(1).says("expected 8, got 9");
    assert!(printed.stdout.len() < 1500, "{printed}");
}

#[test]
fn a_case_pasted_from_the_web_is_named() {
    let folder = Folder::sum();
    folder.file("1.in", "2\n…\n").script("s", "echo 0");
    folder.run("run s").exits(1).says("in 1.in, line 2, column 1 has").says("U+2026");
}

#[test]
fn an_unused_checker_and_named_files_are_pointed_out() {
    let folder = Folder::sum();
    folder
        .file("a.c", "#include <stdio.h>\nint main() { freopen(\"sum.out\", \"w\", stdout); puts(\"5\"); }");
    folder
        .file("check.c", "int main() {}")
        .run("run a.c")
        .exits(1)
        .says("with --checker")
        .says("under [files]");
}

#[test]
fn odd_paths_work_and_clutter_is_ignored() {
    let folder = Folder::new();
    let inner = &allowed("-o 'dd\" é,$x#");
    let source = "#include <stdio.h>\nint main() { puts(\"5\"); }";
    let rust = "fn main() { println!(\"5\"); }";
    for (name, text) in [("-a 'b\".c", source), ("-é $(x).rs", rust), ("- 1.in", "2 3"), ("- 1.out", "5")] {
        folder.file(&format!("{inner}/{}", allowed(name)), text);
    }
    for clutter in ["a.c~", ".a.c.swp", ".DS_Store", "__MACOSX/._1.in", "notes.txt"] {
        folder.file(&format!("{inner}/{clutter}"), "junk");
    }
    #[cfg(unix)]
    std::fs::copy("/bin/ls", folder.path(inner).join("a.out")).unwrap();
    symlink(".", folder.path(inner).join("loop"));
    let mut command = folder.command("run");
    command.current_dir(folder.path(inner)).env("BLOCKHOUSE_CACHE", folder.outer.path().join(inner));
    Printed::of(&mut command).exits(0).says("2 accepted").says("2 runs");
}

#[test]
fn skipped_cases_never_add_up_to_a_pass() {
    let folder = three_cases();
    folder.script("solutions/s", ADDS).file("cases/7.ans", "8\n");
    folder.run("run --json").exits(2).says("7.ans").gives("s", "JE");
    std::fs::rename(folder.path("cases/7.ans"), folder.path("cases/2.out")).unwrap();
    folder.run("run").exits(2).says("2.ans").says("2.out");
    folder.run("cases list").exits(2);
}

#[test]
fn nothing_to_judge_is_an_error_that_says_where_it_looked() {
    let folder = Folder::new();
    folder.run("run").exits(2).says("no solutions found in").says("problem");
    let printed = folder.script("solutions/s", ADDS).run("run --json").exits(2);
    assert!(printed.json()["error"].as_str().unwrap().contains("no cases found in"), "{printed}");
    assert_eq!(folder.run("run --json --no-such-flag").exits(2).json()["ok"], false);
    folder.run("-C nowhere run").exits(2).says("nowhere");
}

#[test]
fn a_slip_in_the_config_is_pointed_at() {
    let folder = Folder::sum();
    folder.file("blockhouse.toml", "[limits]\ntime-limit = \"1s\"\n");
    folder.run("run").exits(2).says("--> blockhouse.toml:2:1").says("^^^^^^^^^^ did you mean `time`?");
}

#[test]
fn two_hundred_cases_fit_in_eighty_columns() {
    let folder = Folder::new();
    for n in 0..200 {
        folder
            .file(&format!("cases/{n}.in"), format!("{n} 0\n"))
            .file(&format!("cases/{n}.ans"), format!("{}\n", n % 199));
    }
    folder.script("solutions/wrong_answer/a_solution_with_a_rather_long_name", ADDS);
    let printed = folder.run("run -q").exits(0).says("✓✗");
    assert!(printed.stdout.lines().all(|line| line.chars().count() <= 80), "{printed}");
}

#[test]
fn output_that_cannot_be_written_is_no_panic() {
    let folder = Folder::sum();
    folder.script("solutions/s", "echo 0");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Printed::of(folder.command("run").stdout(writer)).exits(1);
    #[cfg(target_os = "linux")]
    {
        let full = || std::fs::File::create("/dev/full").unwrap();
        Printed::of(folder.command("run").stdout(full())).exits(2).says("No space left");
        Printed::of(folder.command("run").stdout(full()).stderr(full())).exits(2);
    }
}

#[test]
fn with_a_baseline_only_what_got_worse_is_a_finding() {
    let folder = three_cases();
    folder.script("solutions/s", "read a b; test $a = 10 || echo $((a + b))");
    folder.file("before.json", folder.run("run --json").exits(1).stdout);
    folder.run("run --baseline before.json --junit report.xml").exits(0).says("none worse than the baseline");
    assert!(folder.read("report.xml").contains("failures=\"0\""));
    folder.script("solutions/s", "read a b; test $a = 2 || echo $((a + b))");
    folder.run("run --baseline before.json --junit report.xml").exits(1).says("2 was AC, and is now WA");
    assert!(folder.read("report.xml").contains("failures=\"1\""));
    folder.script("solutions/s", ADDS).run("run --baseline before.json").exits(0);
    folder
        .script("solutions/new", "echo 0")
        .run("run --baseline before.json")
        .exits(1)
        .says("new, and expected AC");
    folder.run("run --baseline cases/1.in").exits(2).says("cases/1.in is no baseline");
}

#[test]
fn a_known_failure_is_no_finding_and_a_loss_is_one() {
    let folder = three_cases();
    let failing = || {
        let report = folder.read("report.xml");
        let tests = report.split("<testcase name=\"").filter(|test| test.contains("<failure "));
        tests.map(|test| test.split('"').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    folder.script("solutions/s", "read a b; test $a = 10 || echo $((a + b))").script("solutions/t", ADDS);
    folder.file("before.json", folder.run("run --json").exits(1).stdout);
    let again = |flags: &str| folder.run(&format!("run --baseline before.json --junit report.xml {flags}"));
    again("solutions/s --case 1").exits(0);
    folder.script("solutions/s", "read a b; test $a = 10 -o $a = 2 || echo $((a + b))");
    again("").exits(1);
    assert_eq!(failing(), "2");

    folder.script("solutions/s", ADDS);
    std::fs::remove_file(folder.path("solutions/t")).unwrap();
    assert_eq!(again("--json solutions").exits(1).json()["gone"], serde_json::json!(["solutions/t"]));
    again("").exits(1).says("solutions/t: gone").never_says("none worse");
    assert_eq!(failing(), "(solution)");
    ["cases/2.in", "cases/2.ans"].iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    again("solutions/s").exits(1).says("1 case gone: 2");
    assert_eq!(failing(), "2");
}

#[test]
fn a_report_never_replaces_a_file_of_the_users() {
    let folder = Folder::sum();
    folder.script("solutions/s", ADDS).run("run --junit 1.ans").exits(2).says("will not be replaced");
    assert_eq!(folder.read("1.ans"), "5\n");
}

#[test]
fn cases_list_gives_names_and_paths_in_order() {
    let listed = three_cases().run("cases list --json").exits(0).json();
    assert_eq!(listed["command"], "cases list");
    assert_eq!(
        listed["cases"][2],
        serde_json::json!({"name": "10", "input": "cases/10.in", "answer": "cases/10.ans", "message": ""})
    );
}

#[test]
fn help_completions_and_the_manual_cover_the_commands() {
    let folder = Folder::new();
    folder.run("run --help").exits(0).says("Examples:").says("--fail-fast");
    folder.run("completions bash").exits(0).says("--fail-fast");
    folder.run("man").exits(0).says(".TH blockhouse 1").says("BLOCKHOUSE CASES LIST").says(r"\-\-fail\-fast");
}
