//! ICPC and Polygon packages, judged as they come.

use std::io::Write;

use crate::folder::Folder;
use crate::system::with_cpu_clock;

const MODERN: &str = "problem_format_version: 2025-09\n";

/// A C program with this body, in which `n` is the first number of the input.
fn c(body: &str) -> String {
    with_cpu_clock(&format!(
        "#include <stdio.h>\n#include <time.h>\nint main(int count, char **args) {{ int n = 0; scanf(\"%d\", &n); {body}; }}\n"
    ))
}

fn case(folder: &Folder, name: &str, input: &str, answer: &str) {
    folder.file(&format!("data/{name}.in"), input).file(&format!("data/{name}.ans"), answer);
}

#[test]
fn a_legacy_package_has_its_own_comparison_and_a_derived_time_limit() {
    let folder = Folder::new();
    folder.file("problem.yaml", "validator_flags: float_tolerance 1e-3\nlimits: {time_multiplier: 8}");
    case(&folder, "secret/1", "1", "Yes 1000000");
    folder.file(
        "submissions/accepted/slow.c",
        c("while (clock() < 0.14 * CLOCKS_PER_SEC); puts(\"YES 1000001\")"),
    );
    folder.file("submissions/accepted/parts/main.c", "void say(void);\nint main() { say(); }");
    folder.file(
        "submissions/accepted/parts/say.c",
        "#include <stdio.h>\nvoid say(void) { puts(\"yes 1e6\"); }",
    );
    folder
        .file("submissions/wrong_answer/no.c", c("puts(\"no\")"))
        .file("submissions/accepted/a.hs", "main = 1");
    folder
        .run("run")
        .exits(0)
        .says("the time limit is 2 s")
        .says("limits: 2 s, 2 GiB")
        .says("submissions/accepted/a.hs")
        .says("2 accepted");
    folder
        .script("mine", "echo yes 1000000")
        .run("run mine -v")
        .exits(0)
        .says("limits: 2 s,")
        .never_says("slow.c:");
    folder
        .file("other/1.in", "")
        .file("other/1.ans", "yes 1e6")
        .run("run mine --cases other")
        .exits(0)
        .says("limits: 2 s,");
    folder.run("run mine -t 3").never_says("the time limit is");
}

#[test]
fn a_submission_that_was_timed_is_not_run_twice() {
    let folder = Folder::new();
    case(&folder, "secret/1", "", "");
    folder
        .file("problem.yaml", "")
        .script("submissions/accepted/a.sh", &format!("echo run >> '{}'", folder.shared("log")));
    for runs in ["run\n", "run\nrun\n"] {
        folder.run("run --json").exits(0).says("the time limit is 1 s").gives("a.sh", "AC");
        assert_eq!(folder.read(&folder.shared("log")), runs);
    }
}

#[test]
fn a_case_may_have_arguments_files_and_flags_of_its_own() {
    let folder = Folder::new();
    folder
        .file("problem.yaml", format!("{MODERN}limits: {{time_limit: 1}}"))
        .script("a", r#"printf "%s" "$1"; cat extra.txt"#);
    case(&folder, "secret/1", "", "AB");
    case(&folder, "secret/2", "", "xy");
    folder
        .file("data/secret/test_group.yaml", "args: [a]")
        .file("data/secret/1.files/extra.txt", "b\n")
        .file("data/secret/2.files/extra.txt", "y");
    folder
        .file("data/secret/2.yaml", "args: [x]\noutput_validator_args: [space_change_sensitive]")
        .run("run a")
        .exits(0);
    folder.file("data/secret/2.files/extra.txt", "y\n").run("run --json a").exits(1).says("secret/2: ");
}

#[test]
fn included_files_and_constants_are_built_into_submissions_and_validators() {
    let folder = Folder::new();
    folder.file("problem.yaml", format!("{MODERN}constants: {{k: 7}}\nlimits: {{time_limit: 1}}"));
    case(&folder, "secret/1", "2", "");
    folder
        .file(
            "include/c/driver.c",
            format!("int f(int);\n{}", c("printf(\"%d\\n\", f(n) + !fopen(\"data.txt\", \"r\"))")),
        )
        .file("include/c/data.txt", "");
    folder.file("submissions/accepted/times.c", "int f(int n) { return n * {{k}}; }");
    folder
        .script("output_validator/build", "cp check run")
        .script("output_validator/check", "read n; [ \"$n\" = $((2 * {{k}})) ] && exit 42 || exit 43");
    folder.run("run --json").exits(0).gives("submissions/accepted/times.c", "AC");
    assert!(!folder.path("output_validator/run").exists());
    folder.file("include/c/driver.c", c("puts(\"0\")")).run("run --json").gives("times.c", "WA");
}

#[test]
fn scores_and_messages_are_held_to_submissions_yaml() {
    let folder = Folder::new();
    folder.file("problem.yaml", format!("{MODERN}type: scoring\nlimits: {{time_limit: 1}}"));
    case(&folder, "secret/1", "1", "");
    case(&folder, "secret/2", "2", "");
    folder.script(
        "output_validator/run",
        r#"read n; echo "0.$n" > "$3/score_multiplier.txt"; echo "saw $n" > "$3/judgemessage.txt"; exit 42"#,
    );
    folder.file("submissions/accepted/a.c", c("printf(\"%d\\n\", n)"));
    folder.file("submissions/submissions.yaml", "accepted/a.c: {score: 15, message: saw 2}");
    assert_eq!(folder.run("run --json").exits(0).solution("a.c")["score"], 15.0);
    folder
        .file("submissions/submissions.yaml", "accepted/*: {score: [20, 100]}")
        .run("run")
        .exits(1)
        .says("from 20 to 100, got 15");
    folder
        .file("submissions/submissions.yaml", "accepted/*: {message: saw 3}")
        .run("run")
        .exits(1)
        .says("to say `saw 3`");
}

#[test]
fn a_partially_accepted_submission_must_score_some_but_not_all() {
    let folder = Folder::new();
    folder.file("problem.yaml", "type: scoring").file(".timelimit", "1");
    folder.file(
        "data/testdata.yaml",
        "on_reject: continue\ngrader_flags: accept_if_any_accepted\naccept_score: 50",
    );
    case(&folder, "secret/1", "1", "1");
    case(&folder, "secret/2", "2", "2");
    folder.file("submissions/partially_accepted/one.c", c("puts(\"1\")"));
    assert_eq!(folder.run("run --json").exits(0).solution("one.c")["score"], 50.0);
    folder.file("data/secret/2.ans", "1").run("run").exits(1).says("expected a partial score");
}

#[test]
#[cfg(unix)]
fn an_allocation_far_over_the_limit_is_no_time_out_however_slowly_it_fills() {
    let folder = Folder::new();
    folder.file("problem.yaml", "limits: {memory: 128}").file(".timelimit", "0.2");
    case(&folder, "secret/1", "", "");
    let fills = "int main() { volatile char *all = new char[1 << 29]; for (long at = 0; at < 1L << 45; at += 4096) all[at % (1 << 23)] = 1; }";
    folder
        .file("submissions/run_time_error/fills.cpp", fills)
        .run("run --json")
        .exits(0)
        .gives("fills.cpp", "MLE");
}

fn polygon(judging: &str, tests: &str, assets: &str) -> Folder {
    let folder = Folder::new();
    let xml = format!(
        r#"<?xml version="1.0"?><problem short-name="p"><judging {judging}><testset name="tests">
        <time-limit>700</time-limit><memory-limit>67108864</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        {tests}</testset></judging>
        <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
        <assets>{assets}<solutions>
        <solution tag="wrong-answer"><source path="solutions/small.c" type="c.gcc"/></solution>
        <solution tag="do-not-run"><source path="solutions/gone.c" type="c.gcc"/></solution>
        <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
        </solutions></assets></problem>"#
    );
    folder.file("problem.xml", xml).file("tests/01", "1\r\n");
    folder.file("files/gen.c", c("puts(args[1]); fputs(\"9\\n\", fopen(\"4\", \"w\"))"));
    folder
        .file("solutions/main.c", c("printf(\"%d\\n\", n)"))
        .file("solutions/small.c", c("printf(\"%d\\n\", n % 8)"));
    folder
}

#[test]
fn a_standard_polygon_package_has_its_tests_generated_and_scored() {
    let tests = r#"<tests><test method="manual" group="a" points="10"/><test cmd="gen 2" group="b" points="20"/>
        <test cmd="gen 3" group="c" points="30"/><test cmd="gen 0" from-file="4" group="b" points="40"/></tests>
        <groups><group name="b" points-policy="complete-group"/>
        <group name="c" points-policy="each-test"><dependencies><dependency group="b"/></dependencies></group></groups>"#;
    let folder = polygon("", tests, r#"<checker name="std::ncmp.cpp" type="testlib"/>"#);
    let printed = folder.run("run --json").exits(0).says("do-not-run").says("04: line 1: expected 9, got 1");
    assert_eq!(["main.c", "small.c"].map(|name| printed.solution(name)["score"].clone()), [100.0, 10.0]);
    assert!(!folder.path("tests/02").exists());
    folder.run("run -v").says("limits: 700 ms, 64 MiB").never_says("gen.c");
    folder
        .file("cases/mine.in", "7")
        .file("cases/mine.ans", "7")
        .run("cases list")
        .says("cases/mine")
        .says("5 cases");
    folder.file("solutions/main.c", c("while (clock() < 0.8 * CLOCKS_PER_SEC); printf(\"%d\\n\", n)"));
    folder.run("run --json --case 01").gives("main.c", "TLE");
    folder.file("files/gen.c", c("return 1")).run("run").exits(2).says("files/gen.c failed on tests/02");
}

#[test]
fn a_zipped_polygon_package_brings_its_checker_and_its_header() {
    let checker = r#"<checker type="testlib"><source path="check.c" type="c.gcc"/></checker>"#;
    let folder = polygon(r#"output-file="stdout""#, "<test-count>1</test-count>", checker);
    folder
        .file("tests/01.a", "1")
        .file("files/testlib.h", "#define WRONG 1\n")
        .file("check.c", "#include \"testlib.h\"\nint main() { return WRONG; }");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("p.zip")).unwrap());
    for name in [
        "problem.xml",
        "check.c",
        "files/testlib.h",
        "tests/01",
        "tests/01.a",
        "solutions/main.c",
        "solutions/small.c",
        "../escape",
    ] {
        zip.start_file(format!("p/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(folder.path(name)).unwrap_or_default()).unwrap();
    }
    zip.finish().unwrap();
    folder.run("-C p.zip run --json").exits(1).gives("main.c", "WA").says("the checker check.c rejects it");
    assert!(
        walkdir::WalkDir::new(folder.outer.path())
            .into_iter()
            .flatten()
            .all(|entry| entry.file_name() != "escape")
    );
}

#[test]
fn a_polygon_package_that_lacks_tests_or_needs_what_we_lack_says_so() {
    polygon("", r#"<tests><test method="manual"/><test method="manual"/></tests>"#, "")
        .run("cases list")
        .exits(2)
        .says("lacks tests/02");
    polygon(r#"run-count="2""#, "", "")
        .run("run")
        .exits(2)
        .says("run-twice problems from Polygon are not supported");
}

#[test]
fn loading_a_package_reads_none_of_its_data() {
    let folder = Folder::new();
    folder.file("problem.yaml", "").file("data/secret/note", "");
    for name in (0..500).flat_map(|case| ["in", "ans"].map(|end| format!("data/secret/{case}.{end}"))) {
        // Sparse, and so large that reading them would take minutes.
        std::fs::File::create(folder.path(&name)).unwrap().set_len(1 << 31).unwrap();
    }
    folder.run("cases list").exits(0).says("500 cases");
}

#[test]
fn a_checker_in_a_language_that_we_lack_can_be_replaced() {
    let checker = r#"<checker type="testlib"><source path="check.dpr" type="delphi.7"/></checker>"#;
    let folder = polygon("", "<test-count>1</test-count>", checker);
    folder.file("check.dpr", "").run("cases list").exits(2).says("check.dpr is in no language");
    folder.run("run solutions/main.c --checker ncmp").exits(0);
}

#[test]
fn input_validators_get_their_groups_flags_and_must_exit_42() {
    let folder = Folder::new();
    folder.file("problem.yaml", "").file("data/secret/small/testdata.yaml", "input_validator_flags: 5");
    folder.script("input_validators/most", r#"read n; [ "$n" -le "${1:-100}" ] && exit 42; exit 0"#);
    case(&folder, "secret/large", "50", "");
    folder.run("cases validate").exits(0).never_says("time limit");
    case(&folder, "secret/small/1", "50", "");
    folder.run("cases validate").exits(1).says("input_validators/most rejects it");
}

#[test]
fn a_polygon_checker_is_told_the_testset_and_the_group_only_if_it_reads_them() {
    let checker = r#"<checker type="testlib"><source path="check.c" type="c.gcc"/></checker>"#;
    let folder = polygon("", r#"<tests><test method="manual" group="b"/></tests>"#, checker);
    folder
        .file("tests/01.a", "1")
        .file("check.c", c("return count != 4"))
        .run("run solutions/main.c")
        .exits(0);
    let reads =
        r#"return count != 8 || strcmp(args[5], "tests") || strcmp(args[6], "--group") || *args[7] != 'b'"#;
    folder.file("check.c", format!("#include <string.h>\n{}", c(reads))).run("run solutions/main.c").exits(0);
    folder.script("other", "[ $# = 3 ] && cmp -s $2 $3").run("run solutions/main.c --checker other").exits(0);
}
