//! ICPC packages at the edges of their format: nothing is judged that it excludes, or left out in silence.

use crate::folder::{Folder, SHELL};

const MODERN: &str = "problem_format_version: 2025-09\n";

/// A package with a time limit, a sample, and a program `mine` that passes it.
fn package(yaml: &str) -> Folder {
    let folder = Folder::new();
    folder.file("problem.yaml", yaml).file(".timelimit", "5").script("mine", "cat");
    case(&folder, "sample/1");
    folder
}

fn case(folder: &Folder, name: &str) {
    folder.file(&format!("data/{name}.in"), "7\n").file(&format!("data/{name}.ans"), "7\n");
}

#[test]
fn a_legacy_validator_gets_the_flags_under_its_name() {
    let folder = package("");
    folder.script("input_validators/v", r#"[ "$*" = "--most 9" ] && exit 42; exit 43"#);
    folder.script("input_validators/w", "[ $# = 0 ] && exit 42; exit 43");
    for flags in ["{name: v, flags: --most 9}", "[{name: v, flags: --most 9}, {name: w}]", "{v: --most 9}"] {
        folder.file("data/testdata.yaml", format!("input_validator_flags: {flags}"));
        folder.run("cases validate").exits(0).never_says("warning");
    }
    folder.file("data/testdata.yaml", "input_validator_flags: {name: x, flags: --most 9}");
    folder.run("cases validate").exits(1).says("the input validator x, which is not run");
}

#[test]
fn names_that_the_format_ignores_are_left_out_with_a_warning() {
    let folder = package(MODERN);
    case(&folder, "secret/1");
    for name in ["secret/1 copy", "secret/-old/1"] {
        folder.file(&format!("data/{name}.in"), "7\n").file(&format!("data/{name}.ans"), "8\n");
    }
    folder.script("submissions/accepted/a.sh", "cat").script("submissions/accepted/a (1).sh", "exit 1");
    let printed = folder.run("run --json").exits(0).gives("a.sh", "AC");
    assert_eq!(printed.json()["solutions"].as_array().unwrap().len(), 1);
    printed.says("data/secret/1 copy.in").says("data/secret/-old").says("submissions/accepted/a (1).sh");
}

#[test]
fn no_program_vanishes_in_silence() {
    let folder = package("");
    folder.script("submissions/accepted/a.sh", "cat").file("submissions/accepted/README.md", "");
    let unknown = ["accepted/a.rkt", "accepted/b.cob", "accepted/c.xyz", "accepted/d/main.xyz", "loose.c"];
    for name in unknown {
        folder.file(&format!("submissions/{name}"), "");
    }
    let printed = folder.file("input_validators/v.xyz", "").run("run").exits(0).never_says("README");
    for name in
        unknown.map(|name| name.trim_end_matches("/main.xyz")).iter().chain(&["input_validators/v.xyz"])
    {
        assert!(printed.stderr.contains(name), "no {name} in {printed}");
    }
}

#[test]
fn cases_that_have_yet_to_be_generated_are_named_as_the_cause() {
    let listed = "data:\n  sample: {data: [{one: {in: '7'}}]}\n  secret:\n    data:\n      - a: gen.py 1\n      \
                  - more: {data: {b: {generate: 'gen.py {seed}', count: 2}}}\n";
    let folder = package("");
    folder
        .file("data/generator.sh", "")
        .run("run mine")
        .exits(2)
        .says("yet to be generated")
        .says("generator.sh");
    folder.file("generators/generators.yaml", listed);
    for (has, next) in [
        ("has none", "secret/1-a"),
        ("has 1 of the 3", "secret/2-more/b-1"),
        ("has 2 of the 3", "secret/2-more/b-2"),
    ] {
        folder.run("run mine --json").exits(2).gives("mine", "JE").says("bt generate");
        let message = folder.run("run mine --json").solution("mine")["message"].to_string();
        assert!(message.contains("yet to be generated") && message.contains(has), "{message}");
        folder.run("run mine --cases data/sample").exits(0);
        case(&folder, next);
    }
    folder.run("run mine").exits(0);
}

#[test]
fn an_input_validator_runs_among_its_own_files_and_those_of_the_case() {
    let folder = package(&format!("{MODERN}constants: {{most: 9}}"));
    case(&folder, "secret/1");
    folder
        .file("data/secret/1.files/extra", "")
        .file("data/secret/1.yaml", "input_validator_args: {v: [extra]}");
    folder.file("input_validators/v/most", "{{most}}\n").script(
        "input_validators/v/run",
        r#"read n; [ "$n" -le "$(cat most)" ] && [ "$(ls | grep -vx -e most -e run)" = "$1" ] && exit 42; exit 43"#,
    );
    folder.script("input_validators/single", "[ -f single ] && [ ! -e v ] && exit 42; exit 43");
    folder.run("cases validate").exits(0);
    folder
        .file("data/secret/1.in", "10\n")
        .run("cases validate")
        .exits(1)
        .says("input_validators/v rejects it");
    folder.file("data/secret/1.in", "7\n").file("data/secret/1.files/most", "1\n");
    folder.run("cases validate").exits(2).says("1.files/most has the name of a file of input_validators/v");
}

#[test]
fn a_validator_of_the_users_own_may_accept_with_0_whatever_its_name() {
    package("").script("input_check", "exit 0").run("cases validate --validator input_check").exits(0);
}

#[test]
fn stderr_counts_towards_the_output_limit_only_in_2025_09() {
    for (version, bytes, verdict) in
        [(MODERN, (1 << 20) - 2, "AC"), (MODERN, (1 << 20) - 1, "OLE"), ("", 2 << 20, "AC")]
    {
        let folder = package(&format!("{version}limits: {{output: 1}}"));
        folder
            .script("mine", &format!("cat; head -c {bytes} /dev/zero >&2"))
            .run("run mine --json")
            .gives("mine", verdict);
    }
}

#[test]
fn expected_grades_are_held_to_each_secret_group_in_turn() {
    let folder = package("");
    case(&folder, "secret/group2/1");
    folder.file("data/secret/group10/1.in", "8\n").file("data/secret/group10/1.ans", "8\n");
    let stated = [
        ("right", "AC WA", true),
        ("swapped", "WA AC", false),
        ("crash", "AC RTE", false),
        ("few", "AC", true),
    ];
    for (name, grades, _) in stated {
        folder.file(
            &format!("submissions/wrong_answer/{name}.sh"),
            format!("# @EXPECTED_GRADES@ {grades}\necho 7"),
        );
    }
    let run =
        folder.file("blockhouse.toml", SHELL).run("run --json").exits(1).says("1 grade for 2 secret groups");
    for (name, _, is_met) in stated {
        assert_eq!(run.solution(&format!("{name}.sh"))["as_expected"], is_met, "{name}");
    }
}

#[test]
fn a_modern_output_validator_runs_among_the_submitted_files_alone() {
    let folder = package(MODERN);
    folder.file("blockhouse.toml", SHELL).file("submissions/accepted/a.sh", "cat");
    folder.file("submissions/accepted/b/main.sh", "cat").file("submissions/accepted/b/answer", "8");
    let validator = r#"case $(echo *) in a.sh | "answer main.sh") cmp -s - "$2" && exit 42; esac; exit 43"#;
    folder.file("output_validator/v.sh", validator).run("run").exits(0).says("2 accepted");
}
