//! Loads small problems from disk.

mod icpc;
mod new_case;
mod statement;

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use proptest::prelude::*;
use tempfile::TempDir;

use crate::files::tests::{folder, mangled, seeded};
use crate::language::Form;
use crate::problem::{CaseFile, Credit, Overrides, Problem};
use crate::verdict::Expectation;

const MAIN: &str = "int main() {}";

pub fn load(folder: &TempDir) -> Problem {
    Problem::load(folder.path(), &Overrides::default()).unwrap()
}

pub fn cases(problem: &Problem) -> Vec<&str> {
    problem.cases.iter().map(|case| case.name.as_str()).collect()
}

pub fn solutions(problem: &Problem) -> Vec<&str> {
    problem.solutions.iter().map(|solution| solution.source.name.as_str()).collect()
}

fn text(file: &CaseFile) -> String {
    String::from_utf8(file.load().unwrap().head(100).unwrap()).unwrap()
}

#[test]
fn every_layout_is_found_with_no_flag() {
    let table = [
        ("10.in 10.out 2.in 2.out", "2 10"),
        ("cases/a/1.in cases/a/1.ans", "a/1"),
        ("test/sample-1.in test/sample-1.out", "sample-1"),
        ("input/input0.txt output/output0.txt", "0"),
        ("in1.txt ans1.txt", "1"),
        ("tests/01 tests/01.a", "01"),
        ("in/max.txt out/max.txt", "max"),
        ("I.1 O.1", "1"),
        ("sum/sum.in.1a sum/sum.out.1a sum/sum.dummy.in.1 sum/sum.dummy.out.1", "sum.1a sum.dummy.1"),
        ("SUM/test01/SUM.INP SUM/test01/sum.out", "test01/SUM"),
        ("one/in.txt one/out.txt two/in.txt two/out.txt", "one two"),
        ("input.txt output.txt", "input"),
        ("1.in 1.out output.txt cases/input.spec other/b.cpp other/2.in other/2.out", "1"),
    ];
    for (paths, expected) in table {
        let folder = folder(&[(paths, "1\n"), ("a.cpp", MAIN)]);
        let problem = load(&folder);
        assert_eq!(cases(&problem).join(" "), expected, "{paths}");
        assert!(
            problem.messages.case_errors.is_empty() && problem.cases.iter().all(|case| case.answer.is_some()),
            "{paths}"
        );
    }
}

#[test]
fn clutter_and_compiled_programs_are_ignored() {
    let folder = folder(&[
        ("a.in a.ans a.in~ #a.in# .DS_Store tests/__MACOSX/b.in notes.txt a.ans.bak", "1\n"),
        ("a.out b.out", "\x7fELF"),
        ("a.cpp a.cpp~ .#a.cpp", MAIN),
    ]);
    symlink("..", folder.path().join("tests/loop")).unwrap();
    symlink("self.in", folder.path().join("tests/self.in")).unwrap();
    let problem = load(&folder);
    assert_eq!((cases(&problem), solutions(&problem)), (vec!["a"], vec!["a.cpp"]));
    assert_eq!(problem.messages.case_errors, []);
}

#[test]
fn what_cannot_be_paired_is_named() {
    let problem = load(&folder(&[("cases/1.in cases/1.ans cases/1.out cases/2.ans cases/3.in", "")]));
    let messages: Vec<_> = problem.messages.case_errors.iter().map(|error| error.message.as_str()).collect();
    let two = "cases/1.ans and cases/1.out could each be the answer to cases/1.in";
    assert_eq!(messages, [two, "cases/2.ans is an answer with no input"]);
    assert_eq!(cases(&problem), ["3"]);
    let problem = load(&folder(&[("A/1.in A/1.out A/2.in A/2.out B/1.in B/1.out", "")]));
    assert!(problem.require_cases().unwrap_err().message.contains("A/ and B/ each hold cases"));
}

#[test]
fn cases_are_read_from_a_zip() {
    let folder = folder(&[]);
    let mut zip = zip::ZipWriter::new(fs::File::create(folder.path().join("t.zip")).unwrap());
    for name in ["t\\in\\1.txt", "t\\out\\1.txt", "__MACOSX/t/._1.txt"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writeln!(zip, "{name}").unwrap();
    }
    zip.finish().unwrap();
    let problem =
        Problem::load(folder.path(), &Overrides { cases: Some("t.zip".into()), ..Overrides::default() })
            .unwrap();
    assert_eq!(cases(&problem), ["1"]);
    assert_eq!(text(problem.cases[0].answer.as_ref().unwrap()), "t\\out\\1.txt\n");
}

#[test]
fn cph_gives_the_cases_and_limits_of_the_named_source() {
    let saved =
        |input| format!(r#"{{"timeLimit":500,"tests":[{{"id":1,"input":"{input}\n","output":"2"}}]}}"#);
    let folder = folder(&[
        ("a.cpp b.cpp", MAIN),
        (".cph/.a.cpp_0f.prob", &saved(1)),
        (".cph/.b.cpp_1e.prob", &saved(7)),
    ]);
    assert!(
        Problem::load(folder.path(), &Overrides::default())
            .unwrap_err()
            .message
            .contains("several problems here: a and b")
    );
    let problem =
        Problem::load(folder.path(), &Overrides { solutions: vec!["b.cpp".into()], ..Overrides::default() })
            .unwrap();
    assert_eq!((text(&problem.cases[0].input).as_str(), problem.limits.time.as_millis()), ("7\n", 500));
}

#[test]
fn a_bare_folder_gives_each_program_its_role() {
    let problem = load(&folder(&[
        ("a.cpp", "#include \"heap.h\"\nint main() {}"),
        ("heap.h heap.cpp", "int top();"),
        ("b.py", "import tools\nprint(1)"),
        ("tools.py", "def f(): pass"),
        ("gen.py brute.py checker.py", "print(1)"),
        ("run", "#!/bin/sh"),
    ]));
    assert_eq!(solutions(&problem), ["a.cpp", "b.py"]);
    assert!(matches!(&problem.solutions[0].source.form, Form::Code { others, .. } if others.len() == 1));
    assert_eq!(
        [&problem.reference.as_ref().unwrap().name, &problem.inputs.generator.as_ref().unwrap().name],
        ["brute.py", "gen.py"]
    );
    assert!(problem.checking.checkers.is_empty());
    assert!(
        problem.messages.notes.iter().any(|note| note.contains("checker.py") && note.contains("--checker"))
    );
}

#[test]
fn solutions_are_files_executables_and_folders_at_any_depth() {
    let problem = load(&folder(&[
        ("solutions/reference.c solutions/wrong_answer/ann/a.c solutions/wrong_answer/ann/b.c", MAIN),
        ("solutions/accepted/multi/main.cpp solutions/accepted/x.cpp", MAIN),
        ("solutions/accepted/multi/part.cpp solutions/compile_error/typo.cpp", "int mian() {}"),
        ("solutions/accepted/x solutions/a.out solutions/port", "\x7fELF"),
        ("solutions/crate/Cargo.toml solutions/made/Makefile solutions/notes.txt solutions/x.hs", ""),
    ]));
    let names = solutions(&problem).join(" ").replace("solutions/", "");
    let right = "reference.c accepted/multi accepted/x.cpp crate made port";
    assert_eq!(names, format!("{right} compile_error/typo.cpp wrong_answer/ann/a.c wrong_answer/ann/b.c"));
    assert_eq!(Some(problem.solutions[8].expectation), Expectation::of_folder("wrong_answer"));
    assert!(problem.messages.warnings[0].message.contains("x.hs"));
}

#[test]
fn scripts_in_a_folder_are_one_program_only_if_one_uses_the_rest() {
    let problem = load(&folder(&[
        ("solutions/one/a.py solutions/two/a.py", "import tools\nprint(1)"),
        ("solutions/one/tools.py solutions/two/b.py", "try:\n  print(input())\nexcept EOFError: pass"),
    ]));
    assert_eq!(solutions(&problem), ["solutions/one", "solutions/two/a.py", "solutions/two/b.py"]);
}

#[test]
fn a_polygon_package_never_panics_however_it_is_mangled() {
    const XML: &str = r#"<problem><judging input-file=""><testset name="tests"><time-limit>10</time-limit>
        <memory-limit>99</memory-limit><test-count>2</test-count><input-path-pattern>t/%02d</input-path-pattern>
        <tests><test group="a" points="1"/><test cmd="a 'b'" from-file="2" group="b"/></tests>
        <groups><group name="a" points="2"><dependencies><dependency group="b"/></dependencies></group></groups>
        </testset></judging><files><executables><executable><source path="a.c" type="c.gcc"/></executable></executables></files>
        <assets><solutions><solution tag="main"><source path="a.c"/></solution></solutions></assets></problem>"#;
    let loads = |xml: &str| {
        Problem::load(folder(&[("problem.xml", xml), ("a.c t/01", "")]).path(), &Overrides::default()).is_ok()
    };
    assert!(loads(XML) && !loads(&"<a>".repeat(100_000)));
    proptest!(seeded(), |(xml in mangled(XML))| { loads(&xml); });
}

#[test]
fn any_source_text_and_any_cph_file_load_without_a_panic() {
    const SOURCE: &str =
        "#include \"b.h\" /* é */ import b\nclass a { void main() { \"//\" } } // c\nmod b; print(é)";
    const SAVED: &str = r#"{"timeLimit":500,"memoryLimit":64,"tests":[{"input":"1","output":"2"}]}"#;
    proptest!(seeded(), |(source in mangled(SOURCE), saved in mangled(SAVED))| {
        let folder = folder(&[("a.c a.py a.java b.h b.py b.java", &source), (".cph/.a.c_0.prob", &saved)]);
        let _ = Problem::load(folder.path(), &Overrides::default());
    });
}

#[test]
fn the_reference_is_never_in_doubt() {
    let two = folder(&[("brute.c brute.cpp", MAIN)]);
    let error = Problem::load(two.path(), &Overrides::default()).unwrap_err();
    assert_eq!(error.message, "brute.c and brute.cpp could each be the reference");
    let accepted =
        folder(&[("solutions/accepted/a.c solutions/accepted/b.c solutions/wrong_answer/brute.c", MAIN)]);
    let named = Overrides { solutions: vec!["./solutions/accepted/a.c".into()], ..Overrides::default() };
    assert_eq!(
        Problem::load(accepted.path(), &named).unwrap().reference.as_ref().unwrap().name,
        "solutions/accepted/b.c"
    );
}

#[test]
fn a_missing_program_points_at_the_config_and_offers_the_nearest() {
    let folder = folder(&[("blockhouse.toml", "reference = 'slwo.c'"), ("slow.c", MAIN)]);
    let error = Problem::load(folder.path(), &Overrides::default()).unwrap_err();
    assert_eq!(error.to_string(), "blockhouse.toml:1:13: there is no slwo.c; did you mean slow.c?");
}

#[test]
fn groups_take_their_folders_or_their_patterns() {
    let config = "[groups.small]\npoints = 30\n[groups.big]\ncases = 'b*.in'\npoints = 70\nhidden = true\n[groups.none]";
    let problem =
        load(&folder(&[("blockhouse.toml", config), ("cases/small/1.in cases/b1.in cases/b2.in", "")]));
    assert_eq!(problem.cases.iter().map(|case| case.hidden).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(problem.points.as_ref().unwrap().points, Some(100.0));
    assert_eq!(problem.messages.case_errors[0].message, "the group `none` has no cases");
}

const MANY: usize = 17_000;

/// A Polygon package of `MANY` tests that are yet to be generated, each with the attributes that `test` gives.
fn many_tests(test: impl Fn(usize) -> String, groups: &str) -> String {
    let tests: String = (1..=MANY).map(|n| format!(r#"<test cmd="a" {}/>"#, test(n))).collect();
    format!(
        r#"<problem><judging><testset name="tests"><time-limit>10</time-limit><memory-limit>99</memory-limit>
        <input-path-pattern>t/%d</input-path-pattern><tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <files><executables><executable><source path="a.c"/></executable></executables></files></problem>"#
    )
}

fn score_without(problem: &Problem, failing: &str) -> f64 {
    problem.points.as_ref().unwrap().score(&|name| Credit { passed: name != failing, award: None }).points
}

#[test]
fn a_long_chain_of_groups_is_loaded_and_scored() {
    let group = |n| {
        format!(r#"<group name="{n}"><dependencies><dependency group="{}"/></dependencies></group>"#, n + 1)
    };
    let xml = many_tests(|n| format!(r#"group="{n}" points="1""#), &(1..MANY).map(group).collect::<String>());
    let folder = folder(&[("problem.xml", &xml), ("a.c", "")]);
    assert_eq!(score_without(&load(&folder), "100"), (MANY - 100) as f64);
    let table = |n: usize| format!("[groups.{n}]\npoints = 1\ncases = '{n}'\nrequires = '{}'\n", n - 1);
    let config = format!("[groups.1]\npoints = 1\n{}", (2..=MANY).map(table).collect::<String>());
    fs::write(folder.path().join("blockhouse.toml"), config).unwrap();
    assert_eq!(score_without(&load(&folder), "100"), 99.0);
}

#[test]
fn too_many_patterns_for_too_many_cases_are_refused() {
    let config: String = (0..300).map(|n| format!("[groups.{n}]\ncases = '*{n}'\n")).collect();
    let folder = folder(&[
        ("problem.xml", &many_tests(|_| String::new(), "")),
        ("a.c", ""),
        ("blockhouse.toml", &config),
    ]);
    let error = Problem::load(folder.path(), &Overrides::default()).unwrap_err();
    assert!(error.message.ends_with("17,000 cases takes over 5,000,000 tries"), "{error}");
}

#[test]
fn groups_with_no_cases_make_one_error() {
    let problem =
        load(&folder(&[("blockhouse.toml", "[groups.a]\n[groups.b]\n[groups.c]"), ("cases/a/1.in", "")]));
    let [error] = &problem.messages.case_errors[..] else { panic!("{:?}", problem.messages) };
    assert!(
        error.to_string().starts_with("blockhouse.toml:2:9: the groups `b` and `c` have no cases"),
        "{error}"
    );
}

#[test]
fn a_solution_in_an_unknown_language_is_named_even_beside_its_twin() {
    let problem = load(&folder(&[(
        "solutions/a.c solutions/a.hs solutions/b.xyz solutions/a.o solutions/README",
        MAIN,
    )]));
    let mut names: Vec<_> =
        problem.messages.warnings.iter().filter_map(|it| it.message.split(' ').next()).collect();
    names.sort_unstable();
    assert_eq!(names, ["solutions/a.hs", "solutions/b.xyz"]);
}
