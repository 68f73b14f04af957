//! Cases with arguments, files, an exit status and error output: stored, generated, shrunk, replayed and saved.

use serde_json::json;

use crate::evidence::replay;
use crate::folder::Folder;
use crate::system::symlink;

#[test]
fn the_manuals_example_works() {
    crate::docs::follow("cases.md");
}

#[test]
#[cfg(unix)]
fn a_case_holds_a_program_to_each_thing_that_it_states() {
    let folder = Folder::new();
    folder.file(
        "cases/1.toml",
        "\u{feff}args = ['a b', '$(x)', '', 3]\r\nexit = 2\r\nstderr = 'no'\r\nabsent = ['old']\r\n",
    );
    folder.file("cases/1.files/old", "x\n").file("cases/1.files/in/.data.in", "7\n");
    folder.file("cases/1.expected/out/copy", "7\r\n").file("cases/1.expected/.DS_Store", "");
    let steps = [
        (
            "[ \"$#:$1:$2:$3:$4\" = '4:a b:$(x)::3' ] || exit 9",
            "exit 9",
            "WA",
            "exit status 9, where 2 is wanted",
        ),
        (
            "mkdir out",
            "ln -s in out; cp in/.data.in in/copy; rm old; echo no >&2; exit 2",
            "WA",
            "there is no out/ at the end",
        ),
        ("cp in/.data.in out/copy", "echo 8 > out/copy", "WA", "out/copy: line 1: expected 7, got 8"),
        ("rm old", "", "WA", "old is there at the end"),
        ("echo no >&2", "echo yes >&2", "WA", "stderr: line 1: expected no, got yes"),
        ("exit 2", "", "WA", "exit status 0, where 2 is wanted"),
    ];
    let script = |wrong: usize| {
        Vec::from_iter(steps.iter().enumerate().map(|(at, it)| if at == wrong { it.1 } else { it.0 }))
            .join("\n")
    };
    folder
        .script("s", &format!("echo anything\n{}", script(9)))
        .run("run s --json")
        .exits(0)
        .gives("s", "AC");
    for (wrong, (.., verdict, message)) in steps.iter().enumerate() {
        folder.script("s", &script(wrong)).run("run s --json").exits(1).gives("s", verdict).says(message);
    }
    folder.run("run s").says("arguments: 'a b' '$(x)' '' 3").says("file in/.data.in:");
}

#[test]
fn feedback_shows_the_file_that_is_wrong() {
    let folder = Folder::new();
    folder.file("cases/1.toml", "args = ['<b>']").file("cases/1.expected/Out.txt", "wanted\n");
    folder.file("blockhouse.toml", crate::folder::SHELL);
    folder.script("class/ada.sh", "echo written > Out.txt").script("class/bob.sh", "echo wanted > Out.txt");
    folder.run("grade class --out results --no-sandbox --json").gives("ada.sh", "WA").gives("bob.sh", "AC");
    let page = folder.read("results/feedback/ada.html");
    for words in ["Expected Out.txt", "Your Out.txt", "written", "&#60;b&#62;"] {
        assert!(page.contains(words), "{words}");
    }
    folder.file("cases/1.expected/Out.txt", "written\n");
    folder.run("grade class --out results --no-sandbox --json").gives("ada.sh", "AC").gives("bob.sh", "WA");
}

#[test]
fn parts_are_found_in_a_bare_folder_and_other_tools_files_are_left_alone() {
    let folder = Folder::new();
    folder.file("echo.py", "import sys\nprint(*sys.argv[1:])\nopen('made', 'w')\n");
    folder.file("1.toml", "args = ['X']\nignore-case = true").file("1.ans", "x\n");
    folder.file("2.expected/made", "").file("2.files/helper.py", "print(1)\n");
    folder.file("pyproject.toml", "[project]\nargs = 1\n").file("info.toml", "title = 'x'\n");
    let report = folder.run("run --json").exits(0).json();
    assert_eq!(report["solutions"].as_array().unwrap().len(), 1);
    let cases = report["solutions"][0]["cases"].as_array().unwrap();
    assert_eq!(Vec::from_iter(cases.iter().map(|it| &it["name"])), ["1", "2"]);
    folder.run("run --cases 1.toml --mode exact").exits(0);
    folder.run("try echo.py 1.toml").exits(0).says("X");
}

#[test]
fn a_bad_part_is_an_error_that_names_it() {
    for (config, words) in [
        ("arg = ['-n']", "did you mean `args`?"),
        ("args = \"-n 'a b'\"", r#"write ["-n", "a b"]"#),
        ("absent = ['../1.ans']", "not a path within the working folder"),
        ("exit = 300", "not an exit status"),
    ] {
        let folder = Folder::new();
        folder
            .script("s", "cat")
            .file("cases/1.in", "1\n")
            .file("cases/1.ans", "1\n")
            .file("cases/1.toml", config);
        folder.run("run s").exits(2).says("cases/1.toml").says(words);
    }
    let (folder, outside) = (Folder::new(), Folder::new());
    folder.script("s", "cat secret").file("cases/1.ans", "1\n").file("cases/1.files/a", "");
    symlink(outside.file("secret", "1\n").path("secret"), folder.path("cases/1.files/secret"));
    folder.run("run s").exits(2).says("cases/1.files/secret is a link that leads out");
    folder.file("input.spec", "file \"../x\" { 1..2 }").run("stress s").exits(2).says("not a path within");
}

#[test]
fn a_part_that_would_be_passed_over_is_an_error() {
    for (path, words) in [
        ("cases/1.expect/out", "end its name in .expected"),
        ("cases/1.file/data", "end its name in .files"),
        ("cases/1.toml.txt", "end its name in .toml"),
        ("cases/l.toml", "no case has the name of cases/l.toml"),
    ] {
        let folder = Folder::new();
        folder
            .script("s", "cat")
            .file("cases/1.in", "1\n")
            .file("cases/1.ans", "1\n")
            .file(path, "points = 2");
        folder.run("run s").exits(2).says(words);
    }
}

#[test]
fn an_uncaught_exception_is_not_the_status_that_a_case_wants() {
    let folder = Folder::new();
    folder.file("cases/1.toml", "exit = 1").file("asks.py", "input()\n").file("ends.py", "exit(1)\n");
    folder.run("run --json").gives("asks.py", "RE").gives("ends.py", "AC");
}

#[test]
fn a_reference_that_answers_every_case_with_nothing_is_refused() {
    let folder = Folder::new();
    folder
        .file("cases/1.in", "double(2)\n")
        .file("reference.py", "def double(x):\n    return 2 * x\n")
        .file("a.py", "pass\n");
    folder.run("run a.py").exits(2).says("prints nothing on every case").says("call = true");
    folder.file("blockhouse.toml", "[check]\ncall = true\n").run("run a.py").exits(1);
    folder.file("cases/1.in", "print(double(2))\n").run("run a.py").exits(2).says("leave out the `print`");
    folder.file("cases/1.in", "[].sort()\n").run("run a.py").exits(2).says("returns None on every case");
}

#[test]
fn a_specs_arguments_and_files_are_shrunk_replayed_and_saved() {
    let folder = Folder::new();
    folder.file("input.spec", "1..3\nargs { list(0..3, oneof(\"-a\", \"-b c\")), 0..99, \"in\", \"out\" }\nfile \"in\" { repeat any 0..9 { 0..99 } }\n");
    folder.script("right", "cp in out");
    folder.script("wrong", "cp in out; case \"$*\" in *-b*) head -n 1 in > out; esac");
    let command = "stress wrong --against right --seed 1 --count 300";
    let found = &folder.run(&format!("{command} --json")).exits(1).solution("wrong")["counterexample"];
    assert_eq!(
        json!([found["input"], found["args"], found["files"]]),
        json!(["1\n", ["-b c", "0", "in", "out"], {"in": "0\n0\n"}])
    );
    let printed = folder.run(&format!("{command} --save")).says("arguments: '-b c' 0 in out");
    folder.run(replay(&printed)).exits(1).says("out: ");
    folder.run("cases generate --against right --count 5 --save").exits(0);
    folder.run("cases validate").exits(0);
    folder.run("run right wrong --json").gives("right", "AC").gives("wrong", "WA");
    folder.file("cases/bad.in", "1\n").file("cases/bad.toml", "args = [0, 'in', 'out']");
    folder.run("cases validate").exits(1).says("expected the file in");
    folder
        .file("cases/bad.files/in", "1\nx\n")
        .run("cases validate")
        .exits(1)
        .says("cases/bad.in, file in:2");
}

#[test]
fn every_valid_input_with_arguments_is_listed() {
    let folder = Folder::new();
    folder.file(
        "input.spec",
        "args { oneof(\"\", \"-v\"), string(0..1, \"x\") }\nfile \"f\" { repeat any 0..2 { 0..1 } }\n",
    );
    folder.script("old", "echo $# \"$@\"; cat f").script("new", "echo $# \"$@\"; cat f");
    folder.run("compare old new --exhaustive").exits(0).says("equal on all 28 valid tests");
}

#[test]
fn a_stored_difference_keeps_the_arguments_that_it_needs() {
    let folder = Folder::new();
    folder.script("old", "cat; case \"$*\" in *-v*) echo verbose; esac").script("new", "cat");
    folder
        .file("cases/1.in", "5\n")
        .file("cases/2.in", "5\n")
        .file("cases/2.toml", "args = ['-q', '-v', 'x']");
    folder.file("cases/2.files/unused", "1\n");
    let printed = folder
        .run("compare old new")
        .exits(1)
        .says("from case 2")
        .says("arguments: -v\n")
        .never_says("unused");
    folder.run(replay(&printed)).exits(1);
    assert_eq!(folder.run("compare old old --json").exits(0).solution("old")["tried"], 2);
}

#[test]
fn a_difference_in_a_package_is_saved_with_its_arguments() {
    let folder = Folder::new();
    folder.file("problem.yaml", "problem_format_version: 2025-09\nname: Echo\nlimits:\n  time_limit: 2\n");
    folder
        .file("data/secret/1.in", "")
        .file("data/secret/1.ans", "-v\n")
        .file("data/secret/1.yaml", "args: [-v]\n");
    folder
        .script("old", "printf '%s\\n' \"$1\"")
        .script("new", "printf '%s \\n' \"${1:--}\" | sed 's/^- $//'");
    folder.run("run new").exits(0);
    folder.run("stress new --against old").exits(2).says("no spec is guessed for those");
    folder.run("compare old new --save").exits(1).says("saved: cases/stress-");
    folder.run("run old").exits(0);
    folder.run("run new").exits(1).says("arguments: -v");
}

#[test]
fn a_baseline_is_refused_for_another_original_or_rule() {
    let folder = Folder::new();
    folder
        .file("input.spec", "1..2\n")
        .script("old", "echo 1")
        .script("other", "echo 2")
        .script("new", "echo 2");
    folder.file("known.json", folder.run("compare old new --keep-going --json").exits(1).stdout);
    folder.run("compare old new --baseline known.json").exits(0);
    folder
        .run("compare other new --baseline known.json")
        .exits(2)
        .says("taken against old with --stderr ignore");
    folder.run("compare old new --baseline known.json --stderr exact").exits(2).says("take a new one");
}

#[test]
#[cfg(unix)]
fn a_saved_difference_fails_run_and_can_be_shrunk_further() {
    for (old, new, flags) in [
        ("echo 1", "echo '1 '", ""),
        ("printf 1", "echo 1", ""),
        ("echo 1; exit 3", "echo 1", ""),
        ("kill -SEGV $$", "echo 1", ""),
        ("echo 1 > a", "echo 2 > a", ""),
        ("echo 1", "echo 1; mkdir log", ""),
        ("echo 1; echo a >&2", "echo 1", "--stderr presence"),
        ("echo 1; echo a >&2", "echo 1; echo b >&2", "--stderr exact"),
    ] {
        let folder = Folder::new();
        folder.file("input.spec", "1..9\n").file("big.txt", "9\n").script("old", old).script("new", new);
        if !flags.is_empty() {
            folder.run("compare old new").exits(0);
        }
        folder.run(&format!("compare old new --save {flags}")).exits(1);
        folder.run("run old").exits(0);
        folder.run("run new").exits(1);
        let shrunk = folder.run(&format!("shrink new big.txt --original old --json {flags}")).exits(1);
        assert_eq!(shrunk.solution("new")["counterexample"]["input"], "1\n", "{old}");
    }
}
