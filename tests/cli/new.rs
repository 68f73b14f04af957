//! `new`: skeletons that are found, read or write the input, and decide nothing until they are finished.

use std::fs::File;
use std::path::Path;

use crate::folder::{Folder, Printed, repository};
use crate::system::NOTHING;

/// What the recipes lack.
const MORE_SPECS: [&str; 5] = [
    "separated cases 1..3 {\n  int: 0..2, class: 0..2\n  string(int, \"a b\"), 1..9\n  string(class, \"ab\")\n  list(0..3, 1..9)\n}",
    "n: 1..3\nrepeat n {\n  k: 1..3, list(k, list(2, 1..9))\n  repeat k { w: oneof(\"a\", \"b\\\"\"), 0..10^20 }\n}",
    "repeat any 0..4 { \"add\", real(-1..1, 3) }\n\"end of it\"\nlist(3, string(2, \"xy\"), sorted), list(2, 1..5, falling)",
    "let left = 6\nrepeat 2 {\n  k: 0..left / 2\n  update left = left - k\n}\nlist(left, 7), 2^3\nrequire 0 <= left <= 6",
    "cases until \"0 0\" {\n  n: 0..3, m: 1..3\n  graph(n + 1, m, directed, loops, multi)\n}",
];

/// A folder for each recipe of the manual, with smaller bounds: its spec, a solution and some cases.
fn recipes() -> (Folder, Vec<String>) {
    let (folder, page) = (Folder::new(), std::fs::read_to_string(repository("docs/input-spec.md")).unwrap());
    let specs = page.split("```spec\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut names = Vec::new();
    for (number, spec) in specs.chain(MORE_SPECS).enumerate() {
        let spec =
            ["2e5", "1e5", "1e6", "1000", "1..1e4", "3..1e4"].iter().fold(spec.to_owned(), |spec, large| {
                spec.replace(large, &format!("{}30", large.strip_suffix("1e4").unwrap_or_default()))
            });
        folder.file(&format!("r{number}/input.spec"), spec).file(&format!("r{number}/a.c"), "");
        folder.run(&format!("-C r{number} cases generate --count 4 --seed 1 --out made")).exits(0);
        names.push(format!("r{number}"));
    }
    assert!(names.len() > 20);
    (folder, names)
}

/// With the line deleted that says that it is not.
fn finished(code: &str) -> String {
    let lines = code.lines().filter(|line| line.trim().trim_end_matches(';') != "unfinished()");
    lines.map(|line| format!("{line}\n")).collect()
}

/// Writes the skeleton, unless the spec has parts that a generator cannot make.
fn skeleton(folder: &Folder, name: &str, kind: &str, language: &str) -> Option<String> {
    let printed = folder.run(&format!("-C {name} new {kind} --language {language}"));
    if kind == "generator" && folder.read(&format!("{name}/input.spec")).contains("args {") {
        printed.exits(2).says("arguments or files");
        return None;
    }
    Some(finished(&folder.read(&format!("{name}/{}", printed.exits(0).stdout.trim()))))
}

/// One run of a skeleton: its name, its argument, its working folder, and the files of its two streams.
type Run = [String; 5];

/// Has `run_all` run each brute force on its cases, which it must read to their ends, and each generator that leaves no
/// rule open. Their inputs must be valid.
fn agree_with_the_specs(language: &str, run_all: impl FnOnce(&Folder, &[(String, String)], &[Run])) {
    let (folder, names) = recipes();
    let (mut programs, mut runs, mut generating) = (Vec::new(), Vec::new(), Vec::new());
    let whole = |name: String| folder.path(&name).display().to_string();
    for name in &names {
        let (brute, generator) = (format!("{name}_brute"), format!("{name}_generator"));
        programs.push((brute.clone(), skeleton(&folder, name, "brute", language).unwrap()));
        for entry in folder.path(&format!("{name}/made")).read_dir().unwrap() {
            let (path, none) = (entry.unwrap().path().display().to_string(), String::from(NOTHING));
            match path.rsplit_once('.').unwrap() {
                (_, "files") => runs.push([brute.clone(), "0".into(), path, none.clone(), none]),
                (case, "in") if !Path::new(&format!("{case}.files")).exists() => {
                    runs.push([brute.clone(), "0".into(), "/".into(), path, none])
                }
                _ => {}
            }
        }
        let Some(code) = skeleton(&folder, name, "generator", language) else { continue };
        if !code.contains("TODO: see to `") {
            for seed in 1..=8 {
                folder.file(&format!("{name}/drawn/{seed}.ans"), "");
                let drawn = whole(format!("{name}/drawn/{seed}.in"));
                runs.push([generator.clone(), seed.to_string(), "/".into(), NOTHING.into(), drawn]);
            }
            generating.push(name);
        }
        programs.push((generator, code));
    }
    assert!(names.iter().all(|name| runs.iter().any(|run| run[0] == format!("{name}_brute"))));
    assert!(generating.len() >= 14);
    run_all(&folder, &programs, &runs);
    for name in generating {
        folder.run(&format!("-C {name} cases validate --cases drawn")).exits(0).says("8 cases valid");
    }
}

#[test]
fn cpp_skeletons_read_and_write_every_recipe() {
    agree_with_the_specs("cpp", |folder, programs, runs| {
        // One program holds them all, with each paragraph that they share once, since compiling costs so much.
        let (mut shared, mut own) = (Vec::new(), String::new());
        for (name, code) in programs {
            let (start, end) = (
                code.find("#include").unwrap(),
                code.find("void generate(").or(code.find("int main(")).unwrap(),
            );
            for paragraph in code[start..end].split("\n\n") {
                shared.extend((!shared.contains(&paragraph)).then_some(paragraph));
            }
            own += &format!("\nnamespace {name} {{\n{}}}", &code[end..]);
        }
        let mut all = shared.join("\n") + &own;
        all += "\nint main(int argc, char** argv) {\n";
        for (name, _) in programs {
            let arguments = if name.ends_with("brute") { "" } else { "argc, argv + 1" };
            all += &format!("if (argv[1] == std::string(\"{name}\")) return {name}::main({arguments});\n");
        }
        folder.file("all.cpp", all + "return 9; }");
        Printed::of(&mut folder.command_of("g++", "-std=c++17 -pedantic-errors all.cpp -o all")).exits(0);
        for [name, seed, place, input, output] in runs {
            let mut command = folder.command_of(folder.path("all"), &format!("{name} {seed}"));
            command
                .current_dir(place)
                .stdin(File::open(input).unwrap())
                .stdout(File::create(output).unwrap());
            let printed = Printed::of(&mut command);
            assert_eq!(printed.status, 0, "{name} {input}: {printed}");
        }
    });
}

#[test]
#[ignore = "needs Python"]
fn python_skeletons_read_and_write_every_recipe() {
    // One process runs them all, since starting Python costs so much more than a run.
    let driver = "import json, os, sys\nprograms, runs = json.load(open('all.json'))\n\
        programs = {name: compile(code, name, 'exec') for name, code in programs}\n\
        for name, seed, place, given, written in runs:\n    \
            print(name, given, file=sys.stderr); os.chdir(place); sys.argv = [name, seed]\n    \
            with open(given) as sys.stdin, open(written, 'w') as sys.stdout: exec(programs[name], {})\n\
        sys.stdout = sys.stderr";
    agree_with_the_specs("python", |folder, programs, runs| {
        folder.file("all.json", serde_json::json!([programs, runs]).to_string()).file("all.py", driver);
        Printed::of(&mut folder.command_of(if cfg!(windows) { "python" } else { "python3" }, "all.py"))
            .exits(0);
    });
}

const SPLIT: &str = "Input\nThe only line contains an integer n (2 <= n <= 100).\n\nOutput\nPrint two positive \
    integers whose sum is n. If there are several answers, print any of them.\n\nSample Input 1\n5\nSample Output 1\n1 4\n";

fn finish(folder: &Folder, name: &str, code: &str) {
    let text = folder.read(name);
    let line = text.lines().find(|line| line.trim().trim_end_matches(';') == "unfinished()").unwrap();
    folder.file(name, text.replace(&format!("\n{line}\n"), &format!("\n    {code}\n")));
}

#[test]
fn a_cpp_checker_and_interactor_blame_nobody_until_they_are_finished() {
    let folder = Folder::new();
    // Optimising would only take time.
    folder.user_config("languages.cpp.flags = ['-O0']").file("statement.md", SPLIT);
    folder.script("right", "read n; echo 2 $((n - 2))").script("wrong", "echo 0 x");
    folder.run("-C . run right").exits(2).says("next: blockhouse -C . new checker");
    assert_eq!(folder.run("new checker --language c++").exits(0).says("a guess").stdout, "checker.cpp\n");
    finish(
        &folder,
        "checker.cpp",
        "if (n > 5) unfinished(); if (out.integer(1, n) + out.integer(1, n) != n) reject(\"sum\");",
    );
    folder
        .run("run right wrong --json")
        .exits(1)
        .gives("right", "AC")
        .gives("wrong", "WA")
        .says("0 is not in 1..5");
    folder.file("6.in", "6\n").file("6.ans", "3 3\n");
    folder
        .run("run right --json")
        .exits(2)
        .gives("right", "JE")
        .says("checker.cpp is not finished")
        .never_says("crashed");

    let folder = Folder::new();
    folder.user_config("languages.cpp.flags = ['-O0']").file("blockhouse.toml", "check.interactive = true");
    folder.file("1.in", "7\n").script("right", "read n; echo ! $n").script("mute", "read n");
    folder.run("run right").exits(2).says("blockhouse new interactor");
    folder.run("new checker").exits(2).says("needs no checker").says("blockhouse new interactor");
    folder.run("new interactor right --language cpp").exits(0);
    let name = "interactor.cpp";
    finish(&folder, name, "say(7); Reader line = hear(); line.expect(\"!\"); line.integer(7, 7);");
    folder
        .run("run right mute --json")
        .exits(1)
        .gives("right", "AC")
        .gives("mute", "WA")
        .says("ended too early");
}

#[test]
#[ignore = "needs Python"]
fn an_unfinished_skeleton_passes_nothing_and_blames_nobody() {
    for (kind, command) in [
        ("checker", "run A"),
        ("checker", "stress A --count 5"),
        ("interactor", "run A"),
        ("brute", "stress A --count 5"),
        ("generator", "stress A --count 5"),
    ] {
        let folder = Folder::new();
        folder
            .file("A.py", "print(1, int(input()) - 1)")
            .file("A.spec", "n: 2..9")
            .file("B.py", "")
            .file("B1.in", "");
        folder.file("A1.in", "5\n").file("A1.ans", "1 4\n");
        assert_eq!(
            folder.run(&format!("new {kind} A")).exits(0).never_says("warning").stdout,
            format!("A_{kind}.py\n")
        );
        let printed = folder
            .run(&format!("{command} --json"))
            .exits(2)
            .says("is not finished")
            .never_says("crashed")
            .never_says("break a rule")
            .never_says("may mean");
        ["AC", "WA", "RE"]
            .iter()
            .fold(printed, |it, verdict| it.never_says(&format!("\"verdict\":\"{verdict}\"")));
        folder.run(&format!("new {kind} A")).exits(2).says("already, so nothing was written");
    }
}

#[test]
fn a_skeleton_gets_the_name_that_its_layout_finds() {
    let table: [(&[&str], _, _); 6] = [
        (&["a.c"], "brute", "brute.py"),
        (&["a.c"], "checker", "a_checker.py"),
        (&["a.c", "b.c"], "gen b", "b_generator.py"),
        (&["A.c", "A/blockhouse.toml"], "interactor A", "A_interactor.py"),
        (&["a/main.c", "a/1.in", "b/main.c", "b/1.in"], "brute b", "b/brute.py"),
        (&["a/main.c", "a/1.in", "b/main.c", "b/1.in"], "checker b", "b/main_checker.py"),
    ];
    for (files, words, path) in table {
        let folder = Folder::new();
        files.iter().for_each(|name| _ = folder.file(name, ""));
        assert_eq!(folder.run(&format!("new {words}")).exits(0).never_says("warning").stdout.trim(), path);
    }
    let folder = Folder::sum();
    folder
        .file("solutions/a.c", "")
        .run("new checker")
        .exits(0)
        .says("add `checker = \"checker.py\"` under [check]");
    folder.file("checker.py", "mine").run("new checker").exits(2).says("checker.py is there already");
    folder.run("new brute --language rust").exits(2).says("no skeleton in `rust`").says("cpp");
    assert_eq!(folder.read("checker.py"), "mine");
}
