//! `run`, `grade` and `stress` agree.

use serde_json::Value;

use crate::folder::Folder;
use crate::system::with_cpu_clock;

const SUM: &str = "read a b; echo $((a + b))";
const SH: &str = "[languages.sh]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n";
const BUSY: &str = "#include <stdio.h>\n#include <time.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); \
                    while (clock() < CLOCKS_PER_SEC / 5) {} printf(\"%d\\n\", a + b); }";

/// Each case's name and verdict.
fn verdicts(solution: &Value) -> Vec<(Value, Value)> {
    let cases = solution["cases"].as_array().unwrap().iter();
    cases.map(|case| (case["name"].clone(), case["verdict"].clone())).collect()
}

/// Judges each program in `class` by `run` and by `grade`, and gives what both say of it.
#[track_caller]
fn run_and_grade(folder: &Folder, class: &str, flags: &str) -> Vec<Value> {
    let (run, grade) = (format!("run {class} --json {flags}"), format!("grade {class} --json {flags}"));
    let (run, grade) = (folder.run(&run), folder.run(&grade));
    let solutions = run.json()["solutions"].as_array().unwrap_or_else(|| panic!("{run}")).clone();
    assert_eq!(Some(solutions.len()), grade.json()["solutions"].as_array().map(Vec::len), "{run}\n{grade}");
    for solution in &solutions {
        let file = solution["name"].as_str().unwrap().rsplit('/').next().unwrap();
        // `run` shows a folder with one program under the name of the folder.
        let student = grade.solution(&if file == class { String::new() } else { format!("/{file}") });
        assert_eq!(
            (&solution["verdict"], verdicts(solution)),
            (&student["verdict"], verdicts(&student)),
            "{file}"
        );
        let passed = verdicts(solution).iter().filter(|(_, verdict)| verdict == "AC").count() as f64;
        assert_eq!(solution.get("score").unwrap_or(&passed.into()), &student["score"], "{file}");
    }
    solutions
}

/// Has `stress` try each program on each stored input alone, and compares its verdicts with those of `solutions`.
#[track_caller]
fn stress_agrees(folder: &Folder, class: &str, cases: &str, solutions: &[Value], flags: &str) {
    for (index, (case, _)) in solutions.iter().map(verdicts).max_by_key(Vec::len).unwrap().iter().enumerate()
    {
        let input = folder.path(&format!("{cases}/{}.in", case.as_str().unwrap()));
        folder.script("tools/replay", &format!("cat '{}'", input.display()));
        // With its own cases, a search would judge all of those first.
        std::fs::create_dir_all(folder.outer.path().join("none")).unwrap();
        let command = format!(
            "stress {class} --cases ../none --generator tools/replay --count 1 --no-shrink --json {flags}"
        );
        let printed = folder.run(&command);
        for solution in solutions {
            let expected = solution["cases"].get(index).unwrap_or(solution);
            let found = printed.solution(solution["name"].as_str().unwrap());
            assert_eq!(found["verdict"], expected["verdict"], "{} on {case}", solution["name"]);
        }
    }
}

#[test]
fn every_fixture_gets_one_verdict_and_score_from_run_grade_and_stress() {
    let fire_net = Folder::new();
    fire_net.copy("cases", "cases").copy("blockhouse.toml", "blockhouse.toml");
    fire_net.copy("solutions/reference.rs", "solutions/reference.rs");
    for name in ["accepted/rooks.rs", "wrong_answer/upward_scan.rs", "wrong_answer/no_reset.rs"] {
        fire_net.copy(&format!("solutions/{name}"), &format!("class/{}", name.split_once('/').unwrap().1));
    }
    let released = Folder::new();
    released
        .copy("tests/data/released/1/cases", "cases")
        .copy("tests/data/released/1/solutions", "solutions");
    released.copy("tests/data/released/1/blockhouse.toml", "blockhouse.toml");
    released.file("blockhouse.toml", released.read("blockhouse.toml").replace("validator =", "# "));
    released.copy("tests/data/released/1/class/bob/sum.sh", "class/bob.sh");
    released.copy("tests/data/released/1/solutions/wrong_answer/slip.c", "class/slip.c");
    let accidents = Folder::new();
    accidents.file("cases/1.in", "2 3\n").file("cases/1.ans", "5\n").file("solutions/reference.sh", SUM);
    accidents
        .file("blockhouse.toml", format!("[limits]\ntime = \"100ms\"\nmemory = \"32MiB\"\noutput = 1\n{SH}"));
    let programs = [
        ("right.sh", SUM),
        ("wrong.sh", "echo 6"),
        ("silent.sh", "true"),
        ("status.sh", "echo 5; exit 3"),
        ("flood.sh", "yes | head -c 3000000"),
        ("slow.c", &with_cpu_clock(BUSY)),
        ("broken.c", "int main( {"),
        ("crash.c", "int main(void) { return *(volatile int *)0; }"),
        (
            "large.c",
            "volatile char a[1 << 26]; int main(void) { for (int i = 0; i < 1 << 26; i += 4096) a[i] = 1; }",
        ),
    ];
    for (name, text) in programs {
        accidents.file(&format!("class/{name}"), text);
    }
    let mut seen = std::collections::BTreeSet::new();
    for folder in [&fire_net, &released, &accidents] {
        let solutions = run_and_grade(folder, "class", "");
        stress_agrees(folder, "class", "cases", &solutions, "");
        seen.extend(solutions.iter().map(|solution| solution["verdict"].as_str().unwrap().to_owned()));
    }
    assert_eq!(Vec::from_iter(seen), ["AC", "CE", "MLE", "OLE", "RE", "TLE", "WA"]);
}

#[test]
fn a_case_that_crosses_the_total_time_loses_its_checkers_points() {
    let folder = Folder::new();
    for name in ["1", "2"] {
        folder.file(&format!("cases/all/{name}.in"), "2 3\n").file(&format!("cases/all/{name}.ans"), "5\n");
    }
    let config =
        "[limits]\ntotal-time = \"300ms\"\n[check]\nchecker = \"tools/check\"\n[groups.all]\npoints = 100\n";
    folder.file("blockhouse.toml", config).file("class/slow.c", with_cpu_clock(BUSY));
    folder.script("tools/check", "grep -q 5 \"$2\" || exit 1; echo points 1 >&2; exit 7");
    let solutions = run_and_grade(&folder, "class", "");
    assert_eq!((&solutions[0]["verdict"], &solutions[0]["score"]), (&"TLE".into(), &0.0.into()));
}

#[test]
fn the_reference_and_an_original_get_a_cases_arguments_and_files() {
    let (folder, right) =
        (Folder::new(), "read n; k=0; [ -f k.txt ] && read k < k.txt; echo $((n + k + ${1:-0}))");
    folder.file("problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 1\n");
    folder.file("blockhouse.toml", SH).file("submissions/accepted/a.sh", right).file("class/b.sh", right);
    folder.file("data/sample/1.in", "1\n").file("data/sample/1.ans", "1\n");
    folder.file("data/secret/args.in", "2\n").file("data/secret/args.yaml", "args: ['10']\n");
    folder.file("data/secret/files.in", "3\n").file("data/secret/files.files/k.txt", "100\n");
    assert_eq!(run_and_grade(&folder, "class", "")[0]["verdict"], "AC");
    folder.file("class/b.sh", "read n; echo $n");
    assert_eq!(verdicts(&run_and_grade(&folder, "class", "")[0]).iter().filter(|it| it.1 == "WA").count(), 2);
    folder
        .run("compare submissions/accepted/a.sh class/b.sh --no-shrink --json")
        .exits(1)
        .gives("b.sh", "WA");
}

#[test]
fn output_that_is_the_answers_file_passes_in_every_mode() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SH).script("tools/same", "cmp -s \"$2\" \"$3\"");
    folder.file("cases/1.in", "1\n").file("cases/1.ans", "2").file("cases/2.in", "2\n");
    folder.file("cases/2.ans", "\u{feff}a\r\nb\r\n");
    folder.file("class/a.sh", "read n; [ $n = 1 ] && printf 2 || printf '\\357\\273\\277a\\r\\nb\\r\\n'");
    for flags in ["--mode exact", "--mode lines", "--mode tokens", "--checker fcmp", "--checker tools/same"] {
        assert_eq!(run_and_grade(&folder, "class", flags)[0]["verdict"], "AC", "{flags}");
    }
}

#[test]
fn a_failure_on_a_case_that_was_changed_on_its_way_in_names_raw() {
    let folder = Folder::new();
    folder
        .file("blockhouse.toml", SH)
        .file("cases/1.in", "hi")
        .file("cases/1.ans", "2")
        .file("class/a.sh", "wc -c");
    folder.run("run class").exits(1).says("cases/1.in was changed").says("--raw");
    folder.run("grade class").exits(0).says("failed by 1 student").says("--raw");
    // A hint comes once, and only where it can be the cause.
    let printed = folder.file("class/b.sh", "wc -c").run("run class");
    assert_eq!(printed.stdout.matches("--raw").count(), 1, "{printed}");
    folder.file("crash/a.sh", "exit 3").run("run crash").exits(1).never_says("--raw");
    folder.run("grade crash --out ../crashed").exits(0).never_says("--raw");
    folder.file("cases/1.in", "hi\n").run("run class").exits(1).never_says("--raw");
}

#[test]
fn a_right_output_with_a_wrong_exit_status_is_told_so() {
    let folder = Folder::sum();
    folder.script("a", "echo 5; exit 3").script("b", "echo 6; exit 3");
    folder
        .run("run a --json")
        .gives("a", "RE")
        .says("the output was right, but it must end with exit status 0");
    folder.run("run b --json").gives("b", "RE").never_says("the output was right");
}
