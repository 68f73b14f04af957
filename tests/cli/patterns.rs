//! Answers that are looked for in the output, a case's title and points, and GitHub Classroom's tests.

use serde_json::{Value, json};

use crate::folder::{Folder, SHELL};

fn verdicts(solution: &Value) -> Vec<&str> {
    solution["cases"].as_array().unwrap().iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}

#[test]
fn an_answer_is_looked_for_in_the_output_the_error_output_and_a_file() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", "[check]\nmode = 'contains'\n");
    folder.file("cases/1.in", "").file("cases/1.ans", "\u{feff}sum is 5\r\n");
    folder.file("cases/2.toml", "mode = 'regex'\nstderr = '^took \\d+ ms$'\n");
    folder
        .file("cases/3.toml", "mode = 'regex'\n")
        .file("cases/3.expected/log", "\u{feff}^done( in \\d)?$\r\n");
    folder.file("cases/4.in", "").file("cases/4.ans", "");
    folder.script("right", "echo 'n? The sum is 5.'; echo 'took 12 ms' >&2; printf 'a\\ndone\\n' > log");
    folder.script("wrong", "echo 'Sum is 5'; echo 'took no ms' >&2; echo undone > log");
    let printed = folder.run("run right wrong --json").exits(1);
    assert_eq!(verdicts(&printed.solution("right")), ["AC", "AC", "AC", "WA"]);
    assert_eq!(verdicts(&printed.solution("wrong")), ["WA"; 4]);
    printed.says("stderr: expected a match for the pattern `^took \\\\d+ ms$`").says("expected no output");
    let card = folder.run("run wrong").says("expected to find `sum is 5`").says("another letter case");
    card.says("looked for").never_says("- 1 │");
    folder
        .file("blockhouse.toml", format!("{SHELL}[check]\nmode = 'contains'\n"))
        .file("class/ada.sh", "echo 5");
    folder.run("grade class --out results").exits(0);
    let page = folder.read("results/feedback/ada.html");
    assert!(page.contains("Expected somewhere in the output") && !page.contains("Where they first differ"));
    folder.run("run wrong --case 1 --ignore-case").exits(0);
    folder.run("run right --case 1 --mode regex").exits(0);
    folder.run("run right --case 1 --mode tokens").exits(1);
    folder.file("cases/1.expected/log", "done\n").run("run right --case 1").exits(1).says("log: line 1");
}

#[test]
fn a_pattern_that_is_none_or_passes_anything_stops_before_anyone_is_graded() {
    let folder = Folder::sum();
    folder
        .file("blockhouse.toml", format!("{SHELL}[check]\nmode = 'regex'\n"))
        .file("class/ada.sh", "echo 5");
    for (answer, why) in [
        ("(5", "1.ans is no regular expression: unclosed group"),
        ("5(?!0)", "look-around"),
        ("\\d*", "the pattern in 1.ans matches any output"),
    ] {
        folder.file("1.ans", answer).run("grade class --out results").exits(2).says(why);
        assert!(!folder.path("results").exists());
    }
    folder.file("1.ans", "5").file("1.toml", "stderr = '['");
    folder.run("grade class").exits(2).says("`stderr` of 1.toml is no regular expression");
}

#[test]
fn the_output_of_a_reference_or_an_original_is_no_pattern() {
    let folder = Folder::new();
    folder
        .file("blockhouse.toml", "reference = 'brute'\n[check]\nmode = 'regex'\n")
        .file("cases/1.in", "1\n");
    folder.file("input.spec", "n: 1..2\n").script("brute", "echo 'f(1.5'");
    folder.script("right", "echo 'so f(1.5'").script("wrong", "echo 'f(125'");
    folder.run("run right wrong --json").gives("right", "AC").gives("wrong", "WA");
    std::fs::remove_file(folder.path("cases/1.in")).unwrap();
    folder.run("stress right --seed 1").exits(0);
    folder.run("stress wrong --seed 1 --save").exits(1).says("expected to find `f(1.5`");
    folder.run("run right wrong --json").never_says("answers the").gives("right", "AC").gives("wrong", "WA");
    folder
        .file("statement.md", "## Sample Input 1\n\n```\n9\n```\n\n## Sample Output 1\n\n```\nf(1.5\n```\n");
    folder.run("run right --case sample-1").exits(0);
    folder.run("compare brute right --mode regex --seed 1").exits(0);
}

#[test]
fn the_points_of_cases_combine_with_those_of_groups() {
    let folder = Folder::new();
    for (name, answer, config) in
        [("a/1", 1, "points = 3"), ("a/2", 0, ""), ("b/1", 1, "points = 0.5"), ("c", 1, "")]
    {
        let part = |end: &str| format!("cases/{name}.{end}");
        folder.file(&part("in"), "").file(&part("ans"), answer.to_string()).file(&part("toml"), config);
    }
    folder.file("class/ada.sh", "echo 1");
    let table = [
        ("", 4.5, 5.5),
        ("[groups.a]\nhidden = true", 4.5, 5.5),
        ("[groups.a]\nscoring = 'all'", 1.5, 5.5),
        ("[groups.a]\n[groups.b]\nrequires = 'a'", 4.0, 5.5),
        ("[groups.a]\npoints = 20\nscoring = 'each'", 15.5, 20.5),
        ("[groups.a]\npoints = 20", 0.5, 20.5),
        ("[grading]\npoints = 11", 9.0, 11.0),
    ];
    for (config, score, most) in table {
        let printed = folder.file("blockhouse.toml", format!("{SHELL}{config}")).run("grade class --json");
        let ada = printed.solution("ada.sh");
        assert_eq!((&ada["score"], &ada["max_score"]), (&json!(score), &json!(most)), "{config}");
        assert_eq!(printed.stderr.contains("do not count"), config.ends_with("points = 20"), "{config}");
    }
}

#[test]
fn a_title_shows_wherever_its_case_may() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL).file("class/ada.sh", "echo 0");
    for (name, title) in [("1", "adds <two> numbers"), ("hidden/2", "overflows")] {
        folder.file(&format!("cases/{name}.toml"), format!("title = '{title}'\nexit = 0"));
        folder.file(&format!("cases/{name}.ans"), "5");
    }
    folder.run("run class/ada.sh --junit report.xml").says("wrong answer on 1 (adds <two> numbers)");
    assert!(folder.read("report.xml").contains("1 (adds &lt;two&gt; numbers)"));
    for command in ["run class/ada.sh --json", "grade class --out results --json"] {
        assert_eq!(folder.run(command).solution("ada.sh")["cases"][1]["title"], "overflows");
    }
    let page = folder.read("results/feedback/ada.html");
    assert!(page.contains("numbers") && page.contains("hidden case 1") && !page.contains("overflows"));
}

fn classroom(tests: Value) -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL);
    folder.file(".github/classroom/autograding.json", json!({ "tests": tests }).to_string());
    folder
}

fn test(name: &str, comparison: &str, output: &str, points: u32) -> Value {
    json!({
        "name": name, "setup": "", "run": "make && ./greet 'Dr X'", "input": "Ada", "output": output,
        "comparison": comparison, "timeout": 10, "points": points,
    })
}

#[test]
fn classroom_tests_are_judged_by_classrooms_rules() {
    let folder = classroom(json!([
        test("Greets", "included", " Hello, Ada\r\n", 1),
        test("Exactly", "exact", "Hello, Ada\r\nfrom Dr X", 2),
        test("Whole", "regex", "^Hello[^]*X$", 4),
        test("Whole", "regex", "^from", 8),
        test("Ends well", "included", "", 16),
    ]));
    folder
        .file("class/ada/greet.sh", "read name; printf '\\n Hello, %s\\r\\nfrom %s \\n\\n' \"$name\" \"$1\"");
    folder.file("class/bob/greet.sh", "read name; echo \"Hello, $name \"; echo \"from $1\"");
    folder.file(
        "class/bob/autograding.json",
        json!({ "tests": [test("Mine", "included", "", 100)] }).to_string(),
    );
    let printed = folder
        .run("grade class --json")
        .exits(0)
        .says("took 5 cases from .github/classroom/autograding.json");
    let [ada, bob] = ["ada/greet.sh", "bob/greet.sh"].map(|name| printed.solution(name));
    assert_eq!(verdicts(&ada), ["AC", "AC", "AC", "WA", "AC"]);
    assert_eq!((&ada["score"], &bob["score"], &bob["max_score"]), (&json!(23.0), &json!(21.0), &json!(31.0)));
    assert_eq!(ada["cases"][4]["title"], "Ends well");
}

#[test]
fn a_classroom_test_that_is_not_read_leaves_no_score_and_runs_nothing() {
    let mark = Folder::new();
    let script = json!({ "name": "Style", "run": format!("touch {}", mark.shared("ran")), "points": 5 });
    let folder = classroom(json!([test("Greets", "included", "Hello", 1), script]));
    let printed = folder.file("class/ada.sh", "echo Hello").run("grade class --json").exits(2);
    assert_eq!(printed.says("the test `Style` in").solution("ada.sh")["score"], Value::Null);
    assert!(!std::path::Path::new(&mark.shared("ran")).exists());
    folder
        .file("autograding.json", "{\"tests\": [{]}")
        .run("grade class")
        .exits(2)
        .says("cannot read autograding.json");
    let slip = json!({ "tests": [{ "name": "Adds", "run": "./a", "input": "1", "expected-output": "2" }] });
    folder
        .file("autograding.json", slip.to_string())
        .run("grade class")
        .exits(2)
        .says("key `expected-output`");
}

#[test]
fn each_exercise_takes_the_classroom_tests_of_its_program_with_their_timeouts() {
    let of = |name: &str, timeout: f64| json!({ "name": name, "run": format!("./{name}"), "output": name, "timeout": timeout });
    let folder = classroom(json!([of("one", 1.0), of("one", 0.001), of("two", 1.0)]));
    folder.file("class/ada/one.sh", "echo one").file("class/ada/two.sh", "echo two");
    folder.run("grade class").exits(2).says("run different programs: one and two");
    folder.file(
        "blockhouse.toml",
        format!("{SHELL}[exercises.one]\nproblem = '.'\n[exercises.two]\nproblem = '.'\n"),
    );
    assert_eq!(verdicts(&folder.run("grade class --json").exits(0).solution("ada")), ["AC"; 3]);
    let folder = classroom(json!([of("one", 1.0), of("one", 0.001)]));
    folder.file("one.sh", "while :; do :; done").run("run --case one+").exits(1).says("60 ms");
}

#[test]
fn the_users_own_check_gives_way_to_the_problem_and_never_changes_a_grade() {
    let folder = Folder::new();
    folder
        .file("1.in", "")
        .file("1.ans", "Yes")
        .file("class/ada.sh", "echo YES; exit 3")
        .file("blockhouse.toml", SHELL);
    folder.user_config("[check]\nignore-case = true\nexit = 'any'\n");
    folder.run("run class/ada.sh").exits(0).says("in your own config");
    assert_eq!(folder.run("grade class --json").solution("ada.sh")["score"], 0.0);
    folder
        .file("blockhouse.toml", format!("{SHELL}[check]\nignore-case = false"))
        .run("run class/ada.sh")
        .exits(1);
    folder
        .user_config("[check]\nchecker = 'wcmp'\n")
        .run("run class/ada.sh")
        .exits(2)
        .says("unknown key `checker`");
}

#[test]
#[ignore = "needs python3"]
fn the_manuals_examples_are_true() {
    crate::docs::follow("patterns.md");
}
