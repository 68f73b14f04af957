//! What the feedback and the class report say of a mistake, and of copied work.

use super::{CONFIG, GRADE, RIGHT, problem};
use crate::folder::Folder;

fn in_c(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{\nint a, b; scanf(\"%d %d\", &a, &b);\n{body}\n}}\n")
}

#[test]
fn warnings_and_the_suspected_line_are_in_the_source_and_the_repair_only_if_allowed() {
    let folder = problem("");
    folder.file("class/al.c", in_c("int spare; // mine\nprintf(\"%d\\n\", a - b);"));
    folder.run(GRADE).exits(0);
    let page = folder.read("out/feedback/al.html");
    assert!(page.contains(
        "<i>4</i>int spare; // mine</span><span class=\"remark slow\"><b>Warning:</b> unused variable"
    ));
    assert!(!page.contains("C90") && !page.contains("Look here"), "{page}");
    folder.run(&format!("{GRADE} --explain")).exits(0).says("1 judged now");
    let page = folder.read("out/feedback/al.html");
    assert!(
        page.contains("a - b);</span><span class=\"remark info\"><b>Look here") && !page.contains("a + b"),
        "{page}"
    );
    folder.file("blockhouse.toml", format!("{CONFIG}[grading]\nshow-repairs = true\n"));
    folder.run(&format!("{GRADE} --explain")).exits(0).says("0 judged now");
    assert!(folder.read("out/feedback/al.html").contains("a + b"));
}

#[test]
fn feedback_has_no_word_of_a_contest_and_opens_the_source_at_the_fault() {
    let folder = problem("[limits]\ntime = \"100ms\"\n[groups.large]\nhidden = true\n");
    let filler = "// filler\n".repeat(40);
    folder.file("class/al.c", in_c(&format!("{filler}oops;\n{filler}")));
    folder
        .file("class/bo.sh", "read a b; [ $b = 3 ] && exit 1; while [ $b = 0 ]; do :; done")
        .file("class/cy.sh", RIGHT);
    folder.run(GRADE).exits(0);
    folder.run("grade class/bo.sh --gradescope out/bo.json").exits(0);
    let [al, bo, cy] = ["al", "bo", "cy"].map(|name| folder.read(&format!("out/feedback/{name}.html")));
    for page in [&al, &bo, &cy, &folder.read("out/bo.json")] {
        let words: Vec<&str> = page.split(|letter: char| !letter.is_alphabetic()).collect();
        assert!(["AC", "WA", "TLE", "RE", "CE"].iter().all(|code| !words.contains(code)), "{page}");
        for word in ["verdict", "judge", "accepted", "wrong answer", "exceeded"] {
            assert!(!page.to_lowercase().contains(word), "{word} in {page}");
        }
    }
    assert!(["wrong output", "too slow", "crashed"].iter().all(|words| bo.contains(words)), "{bo}");
    let is_open = |page: &str| page.contains(" open>\n  <summary><h3>Your ");
    assert!(is_open(&al) && is_open(&bo) && !is_open(&cy));
    assert!(al.contains("<summary>Lines 1 to 38<") && al.contains("</details><pre><span><i>39</i>"), "{al}");
}

#[test]
fn the_warnings_that_feedback_asks_for_fail_no_build() {
    let folder = problem("[languages.c]\nflags = [\"-Werror\", \"-Wno-unused-result\"]\n");
    folder.file("class/al.c", in_c("int spare; // mine\nprintf(\"%d\\n\", a + b);")).run(GRADE).exits(0);
    assert_eq!(super::grades(&folder), ["al,3,3,AC"]);
}

#[test]
fn a_diff_has_both_rows_and_hidden_cases_show_only_if_allowed() {
    let folder = problem("[groups.large]\nhidden = true\n[grading]\nshow-hidden = true\n");
    folder.file("cases/small.ans", "1 2 3\n").file("cases/zero.ans", "1 2\n3\n");
    folder.file("class/a.sh", "echo 1 2").file("class/b.sh", "echo 1 2 3 4").run(GRADE).exits(0);
    let (a, b) = (folder.read("out/feedback/a.html"), folder.read("out/feedback/b.html"));
    assert!(a.contains("expected    1 │ 1 2 3<") && a.contains("yours       1 │ 1 2<"), "{a}");
    assert!(b.contains("expected    1 │ 1 2 3<") && b.contains("yours       1 │ 1 2 3 4<"), "{b}");
    assert!(a.contains("yours         │ (no such line)") && a.contains("770001"), "{a}");
}

#[test]
fn one_mistake_is_one_group_and_spacing_is_visible() {
    let folder = problem("[check]\nmode = \"exact\"\n");
    folder.file("class/a.sh", format!("{RIGHT}; echo")).file("class/b.sh", format!("{RIGHT}; echo; echo"));
    folder.file("class/c.sh", format!("{RIGHT}; [ $b = 0 ] || echo"));
    folder.file("class/d.c", in_c("a = 1\nreturn 0;")).file("class/e.c", in_c("\nb = 2\nputs(\"\");"));
    folder.run(GRADE).exits(0);
    let report = folder.read("out/index.html");
    assert!(report.contains("<b>3 students</b>, only spacing is wrong"), "{report}");
    assert!(
        report.contains("<b>2 students</b>, the same compile error") && report.contains("<pre>5↵\n↵</pre>")
    );
    assert!(folder.read("out/feedback/a.html").contains("<pre>5↵\n↵</pre>"));
}

#[test]
fn students_who_lack_the_same_function_at_linking_are_one_group() {
    let folder = problem("");
    let calls = |name: &str| in_c(&format!("int {name}(int); return {name}(a);"));
    folder.file("class/a.c", calls("twice")).file("class/b.c", format!("\n{}", calls("twice")));
    folder.file("class/c.c", calls("thrice")).run(GRADE).exits(0);
    let report = folder.read("out/index.html");
    assert!(report.contains("<b>2 students</b>, the same compile error"), "{report}");
    assert!(report.contains("· undefined reference to `twice`"), "{report}");
}

#[test]
fn an_icpc_interaction_shows_the_message_for_the_team_and_nothing_of_the_judges() {
    let folder = Folder::new();
    folder.file(
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 5}\n",
    );
    let validator = r#"read guess; echo "it was $(cat "$1")" > "$3/judgemessage.txt"; echo "too low" > "$3/teammessage.txt"; exit 43"#;
    folder.script("output_validator/run", validator).file("blockhouse.toml", CONFIG);
    for name in ["sample/1", "secret/1"] {
        folder.file(&format!("data/{name}.in"), "770001\n").file(&format!("data/{name}.ans"), "880003\n");
    }
    folder.file("../class/al.sh", "echo 1").run("grade ../class --out out").exits(0).says("it was 770001");
    folder.run("grade ../class/al.sh --gradescope results.json").exits(0);
    for shown in [folder.read("out/feedback/al.html"), folder.read("results.json")] {
        assert_eq!(shown.matches("too low").count(), 2, "{shown}");
        assert!(!shown.contains("770001") && !shown.contains("880003"), "{shown}");
    }
}

#[test]
fn the_same_program_under_other_names_is_flagged_to_the_teacher_only() {
    let folder = problem("");
    let long = |name: &str, step: usize| {
        format!("{name}=0\n{}{RIGHT}", format!("{name}=$(({name} + {step}))\n").repeat(12))
    };
    folder
        .file("class/anna.sh", long("n", 1))
        .file("class/bert.sh", format!("# mine\n\n{}", long("total", 1)));
    folder.file("class/cleo.sh", long("n", 2)).file("class/dirk.sh", RIGHT).file("class/emma.sh", RIGHT);
    let printed = folder.run(&format!("{GRADE} --json")).exits(0);
    let same = ["anna.sh", "cleo.sh", "dirk.sh"].map(|name| printed.solution(name)["same_as"].to_string());
    assert_eq!(same, ["[\"bert\"]", "[]", "[]"]);
    assert!(!folder.read("out/feedback/anna.html").contains("bert"));
    assert_eq!(folder.read("out/similarity/dirk/dirk.sh"), RIGHT);
    assert!(folder.read("out/similarity/info.csv").starts_with("filename,full_name\n./anna/anna.sh,anna\n"));
    std::fs::remove_file(folder.path("class/dirk.sh")).unwrap();
    folder.file("out/similarity/report.txt", "mine").run(GRADE).exits(0).says("anna and bert");
    assert!(
        !folder.path("out/similarity/dirk").exists() && folder.path("out/similarity/report.txt").exists()
    );
}
