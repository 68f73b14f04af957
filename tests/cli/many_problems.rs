//! A folder that holds several problems, in the layout of each tool.

use serde_json::json;

use crate::folder::{Folder, Printed};

/// Each problem's stem, extension and operator. All of them read `7 3`.
const ROUND: [(&str, &str, char); 5] =
    [("a", "c", '+'), ("b", "py", '-'), ("c", "cpp", '*'), ("d", "py", '%'), ("e", "py", '&')];
const ANSWERS: [&str; 5] = ["10\n", "4\n", "21\n", "1\n", "3\n"];
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";

fn source(extension: &str, operator: char) -> String {
    match extension {
        "c" | "cpp" => format!(
            "#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a {operator} b); }}\n"
        ),
        "py" => format!("a, b = map(int, input().split())\nprint(a {operator} b)\n"),
        _ => format!("read a b; echo $((a {operator} b))\n"),
    }
}

/// Problems A, a sum, and B, a product, as shell scripts with a case each.
fn two() -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL).file("A.sh", source("sh", '+')).file("B.sh", source("sh", '*'));
    folder.file("A1.in", "7 3\n").file("A1.out", "10\n").file("B1.in", "7 3\n").file("B1.out", "21\n");
    folder
}

/// From `--json`: `problem:name:verdict:cases` for each solution.
fn summary(printed: &Printed) -> String {
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("-").to_owned();
    let row = |it: &serde_json::Value| {
        let cases: Vec<_> = it["cases"].as_array().unwrap().iter().map(|case| text(&case["name"])).collect();
        [text(&it["problem"]), text(&it["name"]), text(&it["verdict"]), cases.join(",")].join(":")
    };
    printed.json()["solutions"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join(" ")
}

fn judged(folder: &Folder, arguments: &str, status: i32) -> String {
    summary(&folder.run(&format!("{arguments} --json")).exits(status))
}

fn cph(answer: &str) -> String {
    json!({"timeLimit": 1500, "memoryLimit": 256, "tests": [{"input": "7 3\n", "output": answer}]})
        .to_string()
}

fn competitest(answer: &str) -> Vec<u8> {
    [b"\x81\x00\x82\xa5input\xa47 3\n\xa6output", &[0xa0 + answer.len() as u8][..], answer.as_bytes()]
        .concat()
}

#[test]
#[ignore = "needs Python"]
fn five_problems_in_three_languages_are_judged_in_every_layout() {
    let layouts = [
        ("@.#", "@.in", "@.ans"),
        ("@.#", "@1.in", "@1.out"),
        ("@.#", "@_1.in", "@_1.ans"),
        ("@.#", "@-1.in", "@-1.out"),
        ("@.#", "@.1.in", "@.1.ans"),
        ("@.#", "@_input0.txt", "@_output0.txt"),
        ("@.#", "@/1.in", "@/1.out"),
        ("@.#", "tests/@/01", "tests/@/01.a"),
        ("@.#", "test/@/sample-1.in", "test/@/sample-1.out"),
        ("@.#", "in/@1.txt", "out/@1.txt"),
        ("@/main.#", "@/tests/sample-1.in", "@/tests/sample-1.out"),
        ("@/@.#", "@/in1.txt", "@/ans1.txt"),
        ("@.#", "@.testcases", ""),
        ("@.#", ".cph/.@.#_0f1e.prob", ""),
        ("@.#", "testcases/@.yml", ""),
    ];
    // One folder and one cache for all, so that a program is compiled once for each place that it has.
    let folder = Folder::new();
    for (program, input, answer_file) in layouts {
        std::fs::remove_dir_all(&folder.root).unwrap();
        for ((stem, extension, operator), answer) in ROUND.into_iter().zip(ANSWERS) {
            let name = |pattern: &str| pattern.replace('@', stem).replace('#', extension);
            folder.file(&name(program), source(extension, operator));
            let yaml = format!(
                "type: Batch\nmatch: Lines\ncases:\n  - in: |\n      7 3\n    out: |\n      {answer}"
            );
            match input.rsplit('.').next() {
                Some("testcases") => folder.file(&name(input), competitest(answer)),
                Some("prob") => folder.file(&name(input), cph(answer)),
                Some("yml") => folder.file(&name(input), yaml),
                _ => folder.file(&name(input), "7 3\n").file(&name(answer_file), answer),
            };
        }
        let printed = folder.run("run --json").exits(0).never_says("warning");
        let solutions = printed.json()["solutions"].as_array().cloned().unwrap();
        let rows = solutions
            .iter()
            .map(|it| (it["problem"].as_str().unwrap(), it["cases"].as_array().unwrap().len()));
        assert_eq!(rows.collect::<Vec<_>>(), ROUND.map(|(stem, ..)| (stem, 1)), "{input}");
        assert!(judged(&folder, "run B", 0).starts_with("b:b"), "{input}");
    }
}

#[test]
fn each_solution_is_judged_on_its_own_cases_however_it_is_named() {
    let folder = two();
    folder.file("template.sh", "").script("A", "echo stale");
    assert_eq!(judged(&folder, "run", 0), "A:A.sh:AC:A1 B:B.sh:AC:B1");
    for arguments in ["A", "a", "A.sh", "./A.sh", "--cases A1.in", "A --cases A1.out", "--case A1"] {
        assert_eq!(judged(&folder, &format!("run {arguments}"), 0), "A:A.sh:AC:A1", "{arguments}");
    }
    assert_eq!(judged(&folder, "run ./A", 1), "A:A:WA:A1");
    assert_eq!(judged(&folder, "run B --cases A1.in", 1), "B:B.sh:WA:A1");
    folder.run("run Z").exits(2).says("the problems here are A and B");
    folder.run("run --case Z1").exits(2).says("no case matches `Z1`");
    folder.run("cases list").exits(0).says("problem B\nB1  B1.in  B1.out\n");
    folder.run("cases list A").exits(0).never_says("B1");
}

#[test]
fn the_longest_stem_wins_and_letter_case_does_not_count() {
    let folder = two();
    folder.file("A1.sh", source("sh", '+')).file("a_2.in", "1 1\n").file("a_2.out", "2\n");
    folder.file("a.c", source("c", '+')).file("A_slow.sh", source("sh", '+'));
    assert_eq!(
        judged(&folder, "run A A1", 0),
        "a:a.c:AC:a_2 a:A.sh:AC:a_2 a:A_slow.sh:AC:a_2 A1:A1.sh:AC:A1"
    );
    folder.run("explain A").exits(2).says("A stands for A.sh, A_slow.sh and a.c");
}

#[test]
fn a_source_with_no_cases_is_never_accepted_and_stops_no_other() {
    let folder = two();
    folder.file("C.sh", "echo").file("D.c", "int mai").file("D1.in", "1\n").file("D1.out", "1\n");
    folder.file("E.sh", "cat").file("E1.in", "1\n").file("F.sh", "cat").file("F.testcases", b"\x81\x00");
    let rows = "A:A.sh:AC:A1 B:B.sh:AC:B1 C:C.sh:SKIP: D:D.c:CE: E:E.sh:JE:E1 F:F.sh:JE:";
    assert_eq!(judged(&folder, "run", 2), rows);
    folder.run("run").says("C.sh: it has no cases; save an input as C_1.in").says("cannot read F.testcases");
    folder.run("run C").exits(2).says("no cases found").says("C_1.ans");
}

#[test]
fn files_of_no_problem_are_named() {
    let folder = two();
    folder.file("1.in", "0 0\n").file("1.ans", "9\n").file("C1.in", "").file("brute.sh", "echo 0");
    let printed = folder.run("run").exits(0).says("warning: skipped 1.in").says("skipped C1.in: no source");
    printed.says("brute.sh could be for any problem");
    std::fs::remove_file(folder.path("B.sh")).unwrap();
    assert_eq!(judged(&folder, "run", 0), "A:A.sh:AC:A1");
}

#[test]
fn a_folder_in_which_one_stem_has_cases_is_one_problem_and_says_so() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL).file("a.sh", source("sh", '+')).file("fast.sh", source("sh", '+'));
    folder.file("a.in", "7 3\n").file("a.ans", "10\n").file("template.sh", "");
    assert_eq!(judged(&folder, "run", 0), "a:a.sh:AC:a a:fast.sh:AC:a");
    folder
        .run("run fast")
        .exits(0)
        .says("only a.sh has cases, so fast.sh is taken to solve the same problem");
    folder.file("b.in", "1 1\n").file("b.ans", "2\n").file("big.in", "2 2\n").file("big.ans", "4\n");
    assert_eq!(judged(&folder, "run a", 0), "a:a.sh:AC:a,b,big");
    folder.file("old/b.sh", "").file("old/1.in", "").file("old/1.ans", "");
    assert_eq!(judged(&folder, "run", 0), "a:a.sh:AC:a,b,big a:fast.sh:AC:a,b,big");
}

#[test]
fn the_cases_that_name_a_source_beat_scratch_files() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL).file("input.txt", "4 9\n").file("output.txt", "36\n");
    folder.file("A_Sum.sh", source("sh", '+')).file(".cph/.A_Sum.sh_0a.prob", cph("10"));
    assert_eq!(judged(&folder, "run", 0), "A_Sum:A_Sum.sh:AC:1");
    folder.file("B_Product.sh", source("sh", '*')).file(".cph/.B_Product.sh_1b.prob", cph("21"));
    assert_eq!(judged(&folder, "run A", 0), "A_Sum:A_Sum.sh:AC:1");
    folder.run("run").exits(0).says("skipped input.txt").says("limits: 1.5 s, 256 MiB");
}

#[test]
fn two_tools_cases_are_joined_and_must_agree() {
    let folder = two();
    folder.file(".cph/.A.sh_0a.prob", cph("10")).file("A.testcases", competitest("10\n"));
    assert_eq!(judged(&folder, "run A", 0), "A:A.sh:AC:A1");
    folder.file("A1.in", "6 4\n");
    assert_eq!(judged(&folder, "run A", 0), "A:A.sh:AC:A1,1");
    folder.file("A.testcases", competitest("11\n"));
    folder.run("run A").exits(2).says(".cph/.A.sh_0a.prob and case 0 of A.testcases give different answers");
}

#[test]
fn helpers_serve_their_own_problem() {
    let folder = two();
    folder.file("A.sh", "read a b; echo $((a == 2 ? 0 : a + b))").file("A_brute.sh", source("sh", '+'));
    folder.file("A.spec", "a: 1..9, b: 1..9\n").file("brute-B.sh", source("sh", '*'));
    folder.file("gen_B.sh", "echo $(($1 % 9)) 3").file("B_check.sh", "cmp -s \"$2\" \"$3\"");
    assert_eq!(judged(&folder, "run", 0), "A:A.sh:AC:A1 B:B.sh:AC:B1");
    folder.run("stress").exits(2).says("several problems here: A and B").says("blockhouse stress A");
    folder
        .run("stress B --count 5")
        .exits(0)
        .says("inputs from gen_B.sh, answers from brute-B.sh")
        .says("B_check.sh");
    folder.run("stress A --exhaustive --save").exits(1).says("inputs from A.spec, answers from A_brute.sh");
    assert!(judged(&folder, "run A", 1).starts_with("A:A.sh:WA:A1,A_stress-"));
    folder.file("found.txt", "2 8\n").run("shrink A found.txt").exits(1);
    folder.file("port.sh", source("sh", '+')).run("compare A.sh port.sh").exits(1);
    folder.run("cases generate A --count 2 --save").exits(0).says("A_generated-");
    folder.run("cases validate A").exits(0).says("4 cases valid");
    folder.run("cases infer B --save").exits(0).says("wrote B.spec");
    assert_eq!(judged(&folder, "run B", 0), "B:B.sh:AC:B1");
}

#[test]
fn a_problems_own_folder_has_its_config_and_helpers() {
    let folder = Folder::new();
    folder.file("A.c", source("c", '+')).file("A/blockhouse.toml", "[limits]\ntime = '3s'\n");
    folder.file("A/cases/1.in", "7 3\n").file("A/cases/1.ans", "10\n");
    folder.run("run").exits(0).says("limits: 3 s");
    folder
        .file("b/blockhouse.toml", format!("reference = 'slow.sh'\n{SHELL}"))
        .file("b/slow.sh", source("sh", '*'));
    folder.file("b/main.c", source("c", '*')).file("b/tests/1.in", "7 3\n").file("c/main.c", "int main() {}");
    assert_eq!(judged(&folder, "run", 2), "A:A.c:AC:1 b:b/main.c:AC:1 c:c/main.c:SKIP:");
    assert_eq!(judged(&folder, "run b/", 0), "b:b/main.c:AC:1");
    folder.run("run").says("limits of A: 3 s").says("limits of b: 2 s (assumed)");
}

#[test]
fn junit_and_baselines_cover_every_problem() {
    let folder = two();
    folder.file("A.sh", "echo 0");
    folder.file("old.json", folder.run("run --json").exits(1).stdout).run("run --baseline old.json").exits(0);
    folder
        .file("B.sh", "echo 0")
        .run("run --baseline old.json --junit r.xml")
        .exits(1)
        .says("B1 was AC, and is now WA");
    let report = folder.read("r.xml");
    assert!(
        report.contains(r#"name="problem" value="B""#) && report.matches("<failure").count() == 1,
        "{report}"
    );
}
