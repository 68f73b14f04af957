//! What a statement or a saved problem says of judging holds in every command.

use serde_json::{Value, json};

use crate::folder::{Folder, SHELL};

const ANY: &str = "If there are several, print any of them.";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL);
    folder
}

/// `head` comes first, `output` is its section on the output, and each of `samples` is an input with its answer.
fn statement(head: &str, output: &str, samples: &[(&str, &str)]) -> String {
    let sample = |(input, answer): &(&str, &str)| {
        format!("## Sample Input\n\n```\n{input}\n```\n\n## Sample Output\n\n```\n{answer}\n```\n\n")
    };
    let samples: String = samples.iter().map(sample).collect();
    format!(
        "# Task\n\n{head}\n\n## Input\n\nThe only line contains an integer $n$ ($1 \\le n \\le 9$).\n\n## Output\n\n{output}\n\n{samples}"
    )
}

fn verdicts(solution: &Value) -> String {
    let case =
        |case: &Value| format!("{}:{}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap());
    solution["cases"].as_array().unwrap().iter().map(case).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_problem_of_a_round_is_judged_by_its_own_statement() {
    let folder = folder();
    let round = [
        ("A", "", "Print it.", "1", "echo 2", "WA"),
        ("B", "", "The absolute or relative error may be $10^{-4}$.", "0.33333", "echo 0.3333", "AC"),
        ("C", "", "The absolute error may be $10^{-4}$.", "1000.0", "echo 1000.01", "WA"),
        ("D", "", "You may print each letter in any case.", "YES", "echo yEs", "AC"),
        ("E", "input: e.in\n\noutput: e.out", "Print it.", "1", "cat e.in > e.out", "AC"),
        ("F", "", ANY, "1", "echo 2", "UNKNOWN"),
        ("G", "", ANY, "1", "echo 1", "AC"),
        ("H", "This is an interactive problem.", "", "! 1", "echo '? 1'", "SKIP"),
        ("I", "time limit: 7 seconds\n\nmemory limit: 96 MB", "Print it.", "1", "cat", "AC"),
    ];
    for (name, head, output, answer, code, _) in round {
        folder.file(&format!("{name}.md"), statement(head, output, &[("1", answer)]));
        folder.file(&format!("{name}.sh"), code);
    }
    let run = folder.run("run --json").exits(2);
    for (name, .., verdict) in round {
        assert_eq!(run.solution(&format!("{name}.sh"))["verdict"], verdict, "{name} in {run}");
    }
    folder.run("run I").exits(0).says("limits: 7 s, 96 MiB\n");
    folder.run("try D sample-1").exits(0);
    folder.run("try F sample-1").exits(2).says("?    F.sh").says("--checker");
    for command in ["run H", "stress H", "explain H"] {
        folder.run(command).exits(2).says("is interactive").says("--interactor");
    }
    // The user's word comes first.
    folder.run("run I -t 3s").exits(0).says("limits: 3 s, 96 MiB\n");
    for flags in ["B --tolerance 0", "B --mode exact", "F --mode tokens", "F --checker wcmp"] {
        folder.run(&format!("run {flags}")).exits(1);
    }
    let settings = "[check]\nignore-case = false\ninteractive = false\n[files]\ninput = 'stdin'\n";
    folder.file("blockhouse.toml", format!("{SHELL}{settings}"));
    folder.run("run D E H --json").exits(1).gives("D.sh", "WA").gives("E.sh", "RE").gives("H.sh", "WA");
}

#[test]
fn samples_join_the_cases_that_lack_them_but_never_change_a_score() {
    let folder = folder();
    folder.file("statement.md", statement("", "Print it.", &[("1", "1"), ("2", "2")])).file("a.sh", "echo 2");
    let judged = |command: &str| verdicts(&folder.run(command).solution("a.sh"));
    assert_eq!(judged("run --json"), "sample-1:WA sample-2:AC");
    folder.file("cases/own.in", "2\r\n").file("cases/own.ans", "2\n");
    assert_eq!(judged("run --json"), "sample-1:WA own:AC");
    assert_eq!(judged("run --json --cases cases"), "own:AC");
    folder.file("class/ann.sh", "echo 2");
    folder.run("grade class --out out --no-sandbox").exits(0);
    assert!(folder.read("out/grades.csv").contains("AC"));

    folder.file("statement.md", [0, 1, 2, 0xff, 0]).file("other.md", statement("", "", &[("3", "3")]));
    assert_eq!(judged("run --json"), "own:AC");
    assert_eq!(judged("run --json --statement other.md"), "sample-1:WA own:AC");
}

#[test]
fn another_right_answer_is_unknown_and_hides_no_failure() {
    let folder = folder();
    folder.file("statement.md", statement("", ANY, &[("1", "1"), ("2", "2"), ("3", "3")]));
    folder.file("other.sh", "echo 2").file("crash.sh", "read n; echo 2; test $n != 3");
    let run = folder.run("run --json --fail-fast --junit report.xml").exits(2).gives("crash.sh", "RE");
    assert_eq!(verdicts(&run.solution("other.sh")), "sample-1:UNKNOWN sample-2:AC sample-3:UNKNOWN");
    let report = folder.read("report.xml");
    assert_eq!((report.matches("<error ").count(), report.matches("<failure ").count()), (3, 1), "{report}");
    folder.run("run").says("?    other.sh  ?✓?").says("run-time error on sample-3").says("2 not judged");
    folder.run("cases audit").exits(2).says("`blockhouse new checker`, or name one");

    folder.file("class/ann.sh", "echo 2").file("class/bob.sh", "cat");
    let scores = |flags: &str, status| {
        let graded =
            folder.run(&format!("grade class --out out --no-sandbox --json {flags}")).exits(status).json();
        let all = graded["solutions"].as_array().unwrap().iter();
        all.map(|it| it["score"].as_f64()).collect::<Vec<_>>()
    };
    assert_eq!(scores("--mode tokens", 0), [Some(1.0), Some(3.0)]);
    assert_eq!(scores("", 2), [None, Some(3.0)]);

    folder
        .file("checker.sh", "grep -q 2 $2")
        .run("run other.sh")
        .exits(0)
        .says("took checker.sh as the checker")
        .never_says("skipped checker.sh");
}

#[test]
fn what_cph_saved_holds_as_a_statement_does() {
    let folder = folder();
    let file = |name| json!({"type": "file", "fileName": name});
    let saved = [
        ("A", "cat a.in > a.out", json!({"input": file("a.in"), "output": file("a.out")}), "AC"),
        ("B", "cat", json!({"input": {"type": "regex", "pattern": "b.*"}, "output": file("b.out")}), "AC"),
        ("C", "echo '? 1'", json!({"interactive": true}), "SKIP"),
        ("D", "echo 2", json!({"customCheckerPath": "check.py"}), "UNKNOWN"),
        ("E", "cat", json!({"local": true, "timeLimit": 3000, "memoryLimit": 1024}), "AC"),
    ];
    for (name, code, fields, _) in &saved {
        let mut problem = fields.clone();
        problem["tests"] = json!([{"input": "1\n", "output": "1\n"}]);
        folder
            .file(&format!("{name}.sh"), code)
            .file(&format!(".cph/.{name}.sh_0f.prob"), problem.to_string());
    }
    let run = folder.run("run --json").exits(2);
    for (name, .., verdict) in saved {
        assert_eq!(run.solution(&format!("{name}.sh"))["verdict"], verdict, "{name} in {run}");
    }
    folder.run("run E").exits(0).says("2 s (assumed), 1 GiB (assumed)");
}
