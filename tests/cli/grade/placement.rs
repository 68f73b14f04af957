//! Which file is the program, for `grade` and for `run`, and what leaves no grade.

use std::io::Write;

use super::exercises::lab;
use super::{CONFIG, GRADE, RIGHT, SUBTRACTS, grades, problem, zip};
use crate::folder::Folder;

const ADD_IN_C: &str = "#include <stdio.h>\nint add(int, int);\n\
                        int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
const ADD: &str = "int add(int a, int b) { return a + b; }\n";

/// A name that ends in `@` is a symbolic link.
fn tar(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, text) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_entry_type(if name.ends_with('@') {
            tar::EntryType::Symlink
        } else {
            tar::EntryType::Regular
        });
        // The builder would refuse a name that climbs.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_cksum();
        builder.append(&header, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn notebook(code: &str) -> String {
    let metadata = serde_json::json!({"language_info": {"file_extension": ".sh"}});
    serde_json::json!({"metadata": metadata, "cells": [{"cell_type": "code", "source": [code]}]}).to_string()
}

#[test]
fn what_cannot_be_opened_or_placed_leaves_no_grade_and_is_listed_first() {
    let folder = problem("");
    let packed = gzip(&tar(&[("./hw/sum.sh", RIGHT), ("./hw/._sum.sh", "x")]));
    let mut huge = tar::Header::new_gnu();
    huge.set_path("data").unwrap();
    huge.set_size(1 << 40);
    huge.set_cksum();
    folder
        .file("class/a-tgz.tar.gz", &packed)
        .file("class/b-tar.TAR", tar(&[("sum.sh", SUBTRACTS)]))
        .file("class/c-text.sh.txt", RIGHT)
        .file("class/d-cells.ipynb", notebook(RIGHT))
        .file("class/e-essay/essay.pdf", "%PDF")
        .file("class/e-essay/notes.txt", "I ran out of time.")
        .file("class/f-same/a.sh", SUBTRACTS)
        .file("class/f-same/b.sh", "echo 4")
        .file("class/g-full/sum.sh", RIGHT)
        .file("class/g-full/old.rar", "Rar!")
        .file("class/r-cut.tgz", &packed[..packed.len() / 3])
        .file("class/s-climbs.tar", tar(&[("../sum.sh", RIGHT)]))
        .file("class/t-link.tar", tar(&[("sum.sh@", "")]))
        .file("class/u-huge.tar", huge.as_bytes())
        .file("class/v-ruby.rb", "puts 5")
        .file("class/w-differ/a.sh", RIGHT)
        .file("class/w-differ/b.sh", SUBTRACTS)
        .file("class/x-part/sum.sh", SUBTRACTS)
        .file("class/x-part/final.7z", "7z")
        .file("class/y-code.txt", "print(5)")
        .file("class/z-built/Sum.class", [0xca, 0xfe]);
    let printed = folder.run(GRADE).exits(2);
    let graded = ["a-tgz,3,3,AC", "b-tar,1,3,WA", "c-text.sh,3,3,AC", "d-cells,3,3,AC", "e-essay,0,3,"];
    let rows = grades(&folder);
    assert_eq!(rows[..7], [&graded[..], &["f-same,1,3,WA", "g-full,3,3,AC"]].concat());
    assert!(rows.len() == 16 && rows[7..].iter().all(|row| row.ends_with(",,3,")), "{rows:?}");
    let lines = [
        "`r-cut.tgz` could not be opened",
        "climbs out of its folder; put only its source files",
        "is a symbolic link",
        "it expands to more than",
        "add a [languages.NAME] table with `extensions = [\"rb\"]`",
        "`a.sh` and `b.sh` could each be the program, and score 3 and 1 of 3",
        "`final.7z` could not be opened",
        "`y-code.txt` may be the program",
        "`Sum.class` may be the program",
    ];
    assert!(printed.stdout.lines().zip(lines).all(|(line, wanted)| line.contains(wanted)), "{printed}");
    folder.run("run class/a-tgz.tar.gz class/c-text.sh.txt class/d-cells.ipynb").exits(0).says("3 accepted");
    // The verdicts of both files are kept.
    folder.run(GRADE).exits(2).says("(0 judged now");
    std::fs::remove_file(folder.path("class/w-differ/a.sh")).unwrap();
    folder.run(GRADE).exits(2).says("(0 judged now");
    assert_eq!(grades(&folder)[12], "w-differ,1,3,WA");
}

#[test]
fn a_starter_file_or_a_test_is_never_preferred_and_a_readme_raises_no_warning() {
    let folder = lab("[submission]\nstarter = \"handout\"\n");
    let stub = "read a b\necho 12 # your code here\n";
    folder.file("handout/ex1.sh", stub).file("handout/ex3.sh", stub);
    for student in ["a", "b", "c", "d", "e", "f"] {
        folder
            .file(&format!("class/{student}/README.md"), "Lab")
            .file(&format!("class/{student}/ex1.sh"), RIGHT);
    }
    folder.file("class/b/test_ex1.sh", "echo ok").file("class/b/ex1_old.sh", SUBTRACTS);
    folder.file("class/c/ex1.sh", stub.replace('\n', "\r\n")).file("class/c/ex1_final.sh", RIGHT);
    folder.file("class/d/ex1.sh", SUBTRACTS).file("class/d/ex1_final.sh", RIGHT);
    folder.file("class/e/ex2.sh.txt", SUBTRACTS).file("class/e/ex3.tar", tar(&[("a.sh", "echo 12")]));
    folder.file("class/f/ex2.rb", "puts 4");
    folder
        .run(GRADE)
        .exits(2)
        .says("chosen by a guess for c\n")
        .says("ex1: `ex1.sh` and `ex1_final.sh` could each");
    assert_eq!(grades(&folder), ["a,1,10,", "b,1,10,", "c,1,10,", "d,,10,", "e,10,10,AC", "f,,10,"]);
}

#[test]
fn of_two_canvas_uploads_of_one_file_the_later_counts() {
    let folder = problem("");
    let uploads = [
        ("al_1_95_a-1.sh", SUBTRACTS),
        ("al_1_101_a.sh", RIGHT),
        ("bo_2_96_a.sh", SUBTRACTS),
        ("bo_2_102_a-1.sh", RIGHT),
    ];
    folder.file("canvas.zip", zip(&uploads)).run("grade canvas.zip --out out").says("guess for al and bo");
    assert_eq!(grades(&folder), ["al,3,3,AC", "bo,3,3,AC"]);
}

#[test]
fn a_file_that_the_program_does_not_use_costs_nothing_in_run_or_grade() {
    let folder = Folder::sum();
    folder.file("class/al/main.c", format!("#include \"Empty.h\"\n{ADD_IN_C}")).file("class/al/empty.h", "");
    folder.file("class/al/add.c", ADD).file("class/al/draft.c", "int broken(");
    folder
        .file("class/bo/main.c", ADD_IN_C)
        .file("class/bo/add.c", ADD)
        .file("class/bo/draft.c", "int broken(");
    folder.file("class/bo/test_add.c", "int main(void) { return 1; }").run(GRADE).exits(0);
    assert_eq!(grades(&folder), ["al,1,1,AC", "bo,1,1,AC"]);
    std::fs::remove_file(folder.path("class/bo/test_add.c")).unwrap();
    folder.run("run class/bo").exits(0);
}

#[test]
fn a_program_finds_the_data_that_it_names_however_it_spells_it() {
    let folder = problem("[submission]\nsupply = \"Given.txt\"\n");
    let opens = |name: &str| format!("read a b; echo $((a $(cat '{name}') b))");
    folder.file("Given.txt", "+").file("class/a.sh", opens("given.txt"));
    folder
        .file("class/b/src/sum.sh", opens("data/Sign.txt"))
        .file("class/b/data/sign.txt", "+")
        .run(GRADE)
        .exits(0);
    assert_eq!(grades(&folder), ["a,3,3,AC", "b,3,3,AC"]);
    folder.run("run class/a.sh").exits(0);

    let folder = problem("");
    folder.file("class/a/sum.sh", opens("sign.txt")).file("class/a/sign.txt", "+");
    folder.file("class/b/sum.sh", opens("input.txt")).file("class/b/input.txt", "+");
    folder.file("class/c/sum.sh", format!("[ -f 'input.txt' ] && exec < input.txt\n{RIGHT}"));
    folder.file("class/c/input.txt", "1 1\n").run(GRADE).exits(0);
    assert_eq!(grades(&folder), ["a,3,3,AC", "b,3,3,AC", "c,3,3,AC"]);
    folder.run("run class/a/sum.sh class/c").exits(0);
}

#[test]
fn run_fits_a_solution_to_the_driver_as_grade_does() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", "[exercises.add]\n").file("add/1.in", "2 3\n").file("add/1.ans", "5\n");
    folder.file("add/blockhouse.toml", "[submission]\nsupply = \"driver.c\"\n");
    folder
        .file("add/driver.c", format!("#include \"add.c\"\n{ADD_IN_C}"))
        .file("add/solutions/reference.c", ADD);
    folder.run("-C add run").exits(0);
    folder.file("add/driver.c", ADD_IN_C).file("class/al/add.c", format!("{ADD}int main(void) {{}}"));
    let message = "`add.c` has a `main`, and so has the teacher's driver";
    folder.run("run class/al/add.c").exits(1).says(message);
    folder.run("grade class --out out -v").exits(0);
    assert!(folder.read("out/results/add/al.json").contains(message));
}

#[test]
fn run_in_an_assignments_folder_gives_each_file_its_own_exercises_cases() {
    let folder = lab("");
    folder.run("run").exits(2).says("no file here is named for one of the exercises");
    folder.file("ex1.sh", RIGHT).file("test_ex1.sh", "echo ok").file("my_ex2.sh", SUBTRACTS);
    let printed = folder.run("run --json").exits(0).says("the exercise ex3 has no file");
    printed.gives("ex1.sh", "AC").gives("my_ex2.sh", "AC").never_says("test_ex1");
    folder.run("run ex2").exits(0).never_says("ex1.sh");
    folder.file("other.sh", RIGHT).run("run other.sh").exits(2).says("named for none of the exercises");
}

#[test]
fn cases_in_a_folder_named_as_hidden_are_hidden_unless_the_config_shows_them() {
    let folder = problem("");
    for (name, number) in [("hidden", 4201), ("more/Secret", 4202), ("private_tests", 4203)] {
        folder
            .file(&format!("cases/{name}/1.in"), format!("{number} 1\n"))
            .file(&format!("cases/{name}/1.ans"), "0\n");
    }
    let shown = || {
        folder.file("class/al.sh", SUBTRACTS).run(GRADE).exits(0);
        ["4201", "4202", "4203", "770001"].map(|input| folder.read("out/feedback/al.html").contains(input))
    };
    assert_eq!(shown(), [false, false, false, true]);
    folder.file("blockhouse.toml", format!("{CONFIG}[groups.hidden]\nhidden = false\n"));
    assert_eq!(shown(), [true, false, false, true]);
}

#[test]
#[ignore = "needs Python and Java"]
fn a_students_own_tests_are_not_run_as_the_program() {
    let folder = Folder::sum();
    let add =
        "def add(a, b): return a + b\nif __name__ == '__main__': print(add(*map(int, input().split())))";
    let main = "public class Main { public static void main(String[] x) { System.out.println(5); } }";
    folder.file("class/al/add.py", add).file("class/al/test_add.py", "from add import add\nprint('passed')");
    folder.file("class/al/Makefile", "all:\n\ttrue\n");
    folder
        .file("class/bo/Main.java", main)
        .file("class/bo/MainTest.java", "import org.junit.Test; class MainTest {}");
    folder.file("class/cy/add.py", add).file("class/cy/demo.py", "from add import add\nprint(add(1, 1))");
    folder.run(GRADE).exits(2).says("`demo.py` and `add.py` could each be the program");
    assert_eq!(grades(&folder), ["al,1,1,AC", "bo,1,1,AC", "cy,,1,"]);
    std::fs::remove_file(folder.path("class/al/Makefile")).unwrap();
    folder.run("run class/al class/bo").exits(0).says("2 accepted");
}

#[test]
#[ignore = "needs Python"]
fn a_driver_gets_the_students_file_under_the_name_that_it_imports() {
    let folder = Folder::sum();
    let (config, add, stub) =
        ("[submission]\nsupply = \"drive.py\"\n", "def add(a, b): return a + b", "def add(a, b): return 0");
    folder.file("blockhouse.toml", config).file("drive.py", "from adding import add\nprint(add(2, 3))");
    folder.file("class/al.py", add).run(GRADE).exits(2).says("driver does not ask for `al.py`");
    folder
        .file("blockhouse.toml", format!("{config}starter = \"handout\"\n"))
        .file("handout/adding.py", stub);
    folder.file("class/bo/adding.py", stub).file("class/bo/mine.py", add).file("class/cy/adding.py", stub);
    folder
        .file("class/di/adding.py", add.replace('+', "-"))
        .file("class/di/adding_v2.py", add)
        .run(GRADE)
        .exits(2);
    assert_eq!(grades(&folder), ["al,1,1,AC", "bo,1,1,AC", "cy,0,1,WA", "di,,1,"]);
}

#[test]
#[ignore = "needs Python"]
#[cfg(target_os = "linux")]
fn a_crash_that_may_come_of_how_a_program_is_started_is_no_zero() {
    let folder = problem("[check]\nexit = \"any\"\nprompts = \"ignore\"\n");
    let sum = "print(sum(map(int, input().split())))\n";
    let cells = |code: &str| notebook(code).replace(".sh", ".py");
    folder
        .file("class/a-package/app/__main__.py", "from . import core\n")
        .file("class/a-package/app/core.py", sum)
        .file("class/b-cells.ipynb", cells(&format!("display(1)\n{sum}")))
        .file("class/c-wrong.ipynb", cells("print(-1)"))
        .file("class/d-rich.py", format!("{{\\rtf1\\ansi {sum}}}"))
        .file("class/e-page.md", format!("```\n{sum}```"))
        .file("class/f-waits.py", format!("{sum}input('Press Enter to exit: ')\n"));
    folder.run(GRADE).exits(2);
    let scored = |row: String| match row.split(',').collect::<Vec<_>>()[1..3] {
        ["", _] => "none",
        [score, most] if score == most => "full",
        _ => "lost",
    };
    let scores: Vec<_> = grades(&folder).into_iter().map(scored).collect();
    assert_eq!(scores, ["none", "none", "lost", "none", "none", "full"], "{}", folder.read("out/grades.csv"));
}

#[test]
fn a_zero_rests_on_no_guess_at_the_exercise_and_replaces_no_other_work() {
    let folder = problem("");
    let attempt = |student: &str, hour: u32, file: &str| {
        format!("class/Sum_{student}_attempt_2026-03-01-{hour}-00-00_{file}")
    };
    folder.file(&attempt("ann", 10, "a.sh"), RIGHT).file(&attempt("ann", 11, "report.pdf"), "%PDF");
    folder.file(&attempt("bob", 10, "a.sh"), RIGHT);
    folder.file("roster.csv", "Username,Sum [Total Pts: 10 Score] |7\nann,\nbob,\ncy,8\ndi,0\n");
    folder.run(&format!("{GRADE} --roster roster.csv")).exits(2).says("an earlier one has `a.sh`");
    let upload = folder.read("out/blackboard.csv").replace(['"', '\r'], "");
    assert_eq!(upload.lines().skip(1).collect::<Vec<_>>(), ["bob,10", "di,0"]);

    let folder = Folder::new();
    folder.file(
        "blockhouse.toml",
        "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'\n[exercises.ex1]\n[exercises.ex2]\n",
    );
    for number in [1, 2] {
        folder
            .file(&format!("ex{number}/1.in"), "\n")
            .file(&format!("ex{number}/1.ans"), format!("{number}\n"));
    }
    folder
        .file("class/ann/lab1.sh", "echo 2")
        .file("class/bob/lab1.sh", "echo 1")
        .file("class/cy/ex1.sh", "echo 2");
    folder.run(GRADE).exits(2).says("may be for another exercise");
    let scores: Vec<_> =
        grades(&folder).iter().map(|row| row.split(',').nth(1).unwrap().to_owned()).collect();
    assert_eq!(scores, ["", "50", "0"]);
}
