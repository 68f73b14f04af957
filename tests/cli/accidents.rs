//! Every ordinary accident gets its verdict, in every language that can have it, on every path.

use serde_json::Value;

use crate::folder::{Folder, Printed};
use crate::system::with_cpu_clock;

pub const LIMITS: &str = "-t 1s -m 64MiB --output-limit 8MiB";

/// The accident, the verdicts that it may get, and words from the reason.
pub const ACCIDENTS: [(&str, &str, &str); 21] = [
    ("echo", "AC", ""),
    ("blanks", "AC", ""),
    ("unended", "AC", ""),
    ("silent", "AC", ""),
    ("chatty", "AC", ""),
    ("deep", "AC", ""),
    ("untouched", "AC", ""),
    ("array", "AC", ""),
    ("late", "AC", ""),
    ("half", "AC", ""),
    ("child", "AC", ""),
    ("loop", "TLE", "CPU time"),
    ("slow", "TLE", "CPU time"),
    ("sleep", "TLE", "asleep"),
    ("flood", "OLE", "8 MiB"),
    ("grow", "MLE", "64 MiB"),
    ("recursion", "MLE RE", ""),
    ("crash", "RE", ""),
    ("status", "RE", "exit status 1"),
    ("surplus", "WA", "0"),
    ("prompt", "WA", "Enter"),
];

pub fn case(accident: &str) -> (String, String) {
    let answer = match accident {
        "echo" => (1_000_000..1_300_000).map(|number| format!("{number}\n")).collect(),
        "silent" => String::new(),
        _ => "5\n".to_owned(),
    };
    (format!("{accident}\n{}", if accident == "echo" { &answer } else { "" }), answer)
}

fn problem(program: &str, name: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&format!("tests/data/accidents/{program}"), name);
    if program.ends_with(".go") {
        folder.file(name, with_cpu_clock(&folder.read(name)));
    }
    for (accident, ..) in ACCIDENTS {
        let (input, answer) = case(accident);
        folder.file(&format!("cases/{accident}.in"), input).file(&format!("cases/{accident}.ans"), answer);
    }
    folder
}

#[track_caller]
fn check(solution: &Value) {
    let cases = solution["cases"].as_array().unwrap();
    assert_eq!(cases.len(), ACCIDENTS.len(), "{solution}");
    for (accident, verdicts, words) in ACCIDENTS {
        let case = cases.iter().find(|case| case["name"] == accident).unwrap();
        // There the stack of node.exe is fixed.
        let is_short = cfg!(windows) && accident == "deep" && solution["language"] == "javascript";
        let (verdicts, words) = if is_short { ("RE", "stack could be granted") } else { (verdicts, words) };
        assert!(verdicts.split(' ').any(|verdict| case["verdict"] == verdict), "wanted {verdicts}: {case}");
        assert!(case["message"].as_str().unwrap().contains(words), "wanted {words:?}: {case}");
    }
}

/// Also: a tiny program fits a tiny limit, whatever its runtime holds.
fn in_the_open(program: &str, name: &str, config: &str) {
    let folder = problem(program, &format!("solutions/{name}"));
    folder.file("blockhouse.toml", config);
    check(&folder.run(&format!("run --json -j4 {LIMITS}")).exits(1).solution(name));
    folder.run("run --json --case blanks -m 10MiB").exits(0);
}

#[cfg(target_os = "linux")]
fn in_the_sandbox(program: &str, name: &str, config: &str) {
    let folder = problem(program, &format!("class/ada/{name}"));
    folder.file("blockhouse.toml", config);
    check(&folder.run(&format!("grade class --json -j4 {LIMITS}")).exits(0).solution(name));
}

macro_rules! languages {
    ($($(#[$needs:meta])? $test:ident: $program:literal as $name:literal $(with $config:literal)?;)*) => {$(
        mod $test {
            #[test]
            $(#[$needs])?
            fn in_the_open() {
                super::in_the_open($program, $name, concat!("" $(, $config)?));
            }

            #[test]
            #[ignore = "needs Landlock"]
            #[cfg(target_os = "linux")]
            fn in_the_sandbox() {
                super::in_the_sandbox($program, $name, concat!("" $(, $config)?));
            }
        }
    )*};
}

languages! {
    c: "accidents.c" as "a.c";
    cpp: "accidents.c" as "a.cpp";
    cpp_linked_dynamically: "accidents.c" as "a.cpp" with "languages.cpp.compile = 'g++ -O2 {source} -o {binary}'";
    rust: "accidents.rs" as "a b.rs";
    #[ignore = "needs Python"] python: "accidents.py" as "a.py";
    #[ignore = "needs PyPy"] pypy: "accidents.py" as "a.py" with "languages.pypy.extensions = ['py']";
    #[ignore = "needs Java"] java: "renamed.java" as "renamed-1.java";
    #[ignore = "needs Kotlin"] kotlin: "accidents.kt" as "a b.kt";
    #[ignore = "needs Go"] go: "accidents_test.go" as "a_test.go";
    #[ignore = "needs Node.js"] javascript: "accidents.js" as "a.js";
}

#[test]
#[ignore = "slow: precompiles a header"]
fn a_precompiled_header_changes_no_verdict() {
    let folder = problem("accidents.c", "source.txt");
    let edit = |number: u32| {
        folder.file(
            "solutions/a.cpp",
            format!("#include <bits/stdc++.h>\n{}// {number}\n", folder.read("source.txt")),
        )
    };
    edit(1).run("run -v --case blanks").exits(0).never_says("precompiling");
    edit(2).run("run -v --case blanks").exits(0).says("precompiling");
    let printed = edit(3).run(&format!("run -v --json -j4 {LIMITS}")).says(" -I ");
    check(&printed.solution("a.cpp"));
    let special = "#include <bits/stdc++.h>\nint main() { volatile float x = 2; printf(\"%.0f\", std::hermitef(1, x) + 1); }";
    folder.file("solutions/a.cpp", special).run("run --case blanks").exits(0).never_says("only without");
    // These names clash with the header's, so it must not be forced in.
    folder.file(
        "solutions/a.cpp",
        "#include <cstdio>\nusing namespace std;\nint map, y1 = 5;\nint main() { printf(\"%d\", y1); }",
    );
    folder.run("run --case blanks").exits(0);
}

/// A search forks Python from a started interpreter, and must find just what `run` finds. A plain run may correct a
/// fork, so the program also tells how each of its runs began.
#[test]
#[ignore = "needs Python"]
#[cfg(target_os = "linux")]
fn a_forked_python_changes_no_verdict() {
    let folder = Folder::new();
    let log = folder.shared("runs");
    let tell = format!(
        "import os\nparent = open('/proc/%d/comm' % os.getppid()).read()\n\
         with open({log:?}, 'a') as log:\n    \
         print(os.pread(0, 20, 0).split()[0].decode(), 'plain' if 'launcher' in parent else 'forked', file=log)\n"
    );
    folder.copy("tests/data/accidents/accidents.py", "a.py").file("a.py", tell + &folder.read("a.py"));
    folder.script("brute", "read kind; case $kind in echo) cat;; silent) ;; *) echo 5;; esac");
    for (accident, verdicts, _) in ACCIDENTS {
        // A program's first forks are cross-checked, so harmless inputs come first.
        let more = if accident == "echo" { "yes 7 | head -n 3000" } else { "" };
        folder.script("gen", &format!("[ $1 -lt 7 ] && echo harmless$1 && exit; echo {accident}; {more}"));
        let search =
            "--against brute --generator gen --seed 0 --count 8 -j1 --no-shrink --hash-seed 1 --json";
        let printed = folder.run(&format!("stress a.py {search} {LIMITS}")).never_says("afresh");
        let solution = printed.solution("a.py");
        assert!(verdicts.split(' ').any(|verdict| solution["verdict"] == verdict), "{accident}: {printed}");
        assert_eq!(
            (&solution["tried"], &solution["undecided"]),
            (&8.into(), &0.into()),
            "{accident}: {printed}"
        );
        // The fork alone passes what is right. What is wrong it fails, and only that brings a plain run.
        let runs = folder.read(&log);
        let mut runs: Vec<_> =
            runs.lines().filter_map(|run| run.strip_prefix(&format!("{accident} "))).collect();
        runs.dedup();
        let wanted = if verdicts == "AC" { &["forked"][..] } else { &["forked", "plain"] };
        assert_eq!(runs, wanted, "{accident}: {printed}");
    }
}

fn unbuildable(sources: &[(&str, &str)]) -> Printed {
    let folder = Folder::sum();
    for (name, source) in sources {
        let pasted = source.replace("QUOTED", "“5”");
        folder
            .file(&format!("pasted/{name}"), pasted)
            .file(&format!("broken/{name}"), source.replace("QUOTED", "(("));
    }
    let mut printed = folder.run("run --json pasted broken").exits(1);
    for (name, _) in sources {
        let pasted = printed.solution(&format!("pasted/{name}"));
        assert!(pasted["message"].as_str().unwrap().contains("U+201C"), "{pasted}");
        printed = printed.gives(&format!("pasted/{name}"), "CE").gives(&format!("broken/{name}"), "CE");
    }
    printed
}

#[test]
fn a_source_that_does_not_compile_is_ce_and_pasting_is_named() {
    let printed = unbuildable(&[
        ("a.c", "// “quoted”\nint main() {\n  puts(QUOTED);\n}\n"),
        ("a.cpp", "// “quoted”\nint main() {\n  auto s = QUOTED;\n}\n"),
        ("a.rs", "// “quoted”\nfn main() {\n  println!(QUOTED);\n}\n"),
    ]);
    let message = |name: &str| printed.solution(name)["message"].as_str().unwrap().to_owned();
    assert!(message("pasted/a.cpp").starts_with("line 3, column 12"), "{printed}");
    assert!(message("broken/a.cpp").starts_with("broken/a.cpp:3:"), "{printed}");
}

#[test]
#[ignore = "needs Python, Java, Kotlin, Go and Node.js"]
fn the_same_holds_in_the_other_languages() {
    let printed = unbuildable(&[
        ("a.py", "print(QUOTED)\n"),
        ("A.java", "class A {\n  public static void main(String[] a) { System.out.println(QUOTED); }\n}\n"),
        ("a.kt", "fun main() {\n  println(QUOTED)\n}\n"),
        ("a.go", "package main\nfunc main() { println(QUOTED) }\n"),
        ("a.js", "console.log(QUOTED);\n"),
    ]);
    for (name, start) in [
        ("a.py", "SyntaxError"),
        ("A.java", "broken/A.java:2:"),
        ("a.kt", "broken/a.kt:2:"),
        ("a.go", "broken/a.go:2:"),
        ("a.js", "SyntaxError"),
    ] {
        let solution = printed.solution(&format!("broken/{name}"));
        assert!(solution["message"].as_str().unwrap().starts_with(start), "{solution}");
    }
}
