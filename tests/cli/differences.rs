//! `compare` on real ports: installed programs, kinds of difference, baselines and `[[compare]]` tables.

use serde_json::{Value, json};

use crate::docs::follow;
use crate::evidence::replay;
use crate::folder::Folder;

/// The options, the standing and the count of each kind, and its example's arguments and input.
fn kinds(port: &Value) -> Value {
    let kinds = port["kinds"].as_array().unwrap().iter();
    let row = |it: &Value| {
        json!([
            it["options"],
            it["standing"],
            it["count"],
            it["counterexample"]["args"],
            it["counterexample"]["input"]
        ])
    };
    kinds.map(row).collect()
}

fn take_baseline(folder: &Folder, command: &str) {
    folder.file("known.json", folder.run(&format!("{command} --json")).exits(1).stdout);
}

#[test]
fn the_page_on_differences_is_true() {
    follow("differences.md");
}

#[test]
#[cfg(unix)]
fn an_installed_program_keeps_its_name_and_that_name_is_no_difference() {
    let folder = Folder::new();
    let body = "read n; env | grep ^LANG; [ $n = 1 ] || { echo \"$0: bad; try '${0##*/} --help' for a new one\" >&2; exit 1; }";
    folder
        .file("input.spec", "1..2\n")
        .script("../bin/greet", body)
        .script("greet", body)
        .script("new", body);
    folder
        .script("../multi", &format!("[ \"${{0##*/}}\" = greet ] || exit 9; {body}"))
        .file("../links/other", "");
    crate::system::symlink("../multi", folder.path("../links/greet"));
    let printed = folder.run_with_tools("compare greet ./greet ../links/greet new --stderr exact");
    printed.exits(0).says("bin/greet for greet").says("3 with no difference").never_says("warning");
    folder.script("greet", &body.replace("bad", "worse"));
    folder.run_with_tools("compare greet ./greet --stderr exact --save").exits(1).says("stderr: line 1");
    folder.run("run ../bin/greet ../links/greet").exits(0);
    folder.run("run ./greet").exits(1);
    // With nothing else to name it, the word is the file that lies here.
    folder.run_with_tools("compare greet ../bin/greet --stderr exact").exits(1).never_says("took");
    folder.run("compare ../bin/greet ../problem/../bin/greet").exits(0).says("are the same file");
}

#[test]
fn each_kind_is_counted_and_shrunk_without_slipping_to_a_smaller_one() {
    let folder = Folder::new();
    folder.file("input.spec", "args { oneof(\"\", \"-a\"), oneof(\"\", \"--width=3\") }\n1..6\n");
    let faults =
        "case \"$*:$n\" in *:1) exit 3;; -a*:[45]) n=0;; *width*:6) echo > log;; *:2) n=\"$n \";; esac";
    folder.script("old", "cat").script("new", &format!("read n; {faults}; echo \"$n\""));
    let port = folder.run("compare old new --keep-going --junit out.xml --json").exits(1).solution("new");
    let expected = json!([
        [[], "new", 4, [], "2\n"],
        [[], "new", 4, [], "1\n"],
        [["-a"], "new", 4, ["-a"], "4\n"],
        [["--width"], "new", 2, ["--width=3"], "6\n"],
    ]);
    assert_eq!((kinds(&port), &port["failed"]), (expected, &json!(14)));
    for name in
        ["blanks in stdout", "status 3 in place of status 0", "stdout, with -a", "the file log, with --width"]
    {
        assert!(folder.read("out.xml").contains(&format!("name=\"{name}\"")), "{name}");
    }
    folder.file("twice.spec", "args { list(0..2, \"-a\") }\n1\n").script("once", "[ $# = 2 ] || cat");
    folder.run("compare old once --spec twice.spec --keep-going").exits(1).says("1  stdout, with -a -a\n");
    folder.file("big.in", "5\n").file("big.toml", "args = ['-a', '--width=3']");
    let found = &folder.run("shrink new big.in --original old --json").solution("new")["counterexample"];
    assert_eq!(json!([found["args"], found["input"]]), json!([["-a"], "4\n"]));
}

#[test]
fn a_known_difference_hides_no_new_one_of_its_own_kind() {
    for spec in ["1..12\n", "cases until eof { 1..12 }\n"] {
        let folder = Folder::new();
        let port = |arms: &str| {
            folder.script("new", &format!("while read n; do case $n in {arms} esac; echo $n; done"));
            folder.run("compare old new --baseline known.json --json")
        };
        folder.file("input.spec", spec).script("old", "cat");
        folder.script("new", "while read n; do case $n in 2|3) n=0;; esac; echo $n; done");
        take_baseline(&folder, "compare old new --keep-going");
        let same = port("3|2) n=0;;").exits(0).solution("new");
        assert_eq!((&same["verdict"], &same["kinds"][0]["count"]), (&json!("WA"), &json!(2)), "{spec}");
        for (arms, standing, input) in
            [("2|3|9) n=0;;", "was-equal", "9\n"), ("2) n=0;; 3) n=1;;", "changed", "3\n")]
        {
            assert_eq!(
                kinds(&port(arms).exits(1).solution("new"))[0],
                json!([[], standing, 1, [], input]),
                "{spec}"
            );
        }
        assert_eq!(port("").exits(0).solution("new")["gone"][0]["streams"], json!(["stdout"]));
    }
}

#[test]
fn an_input_that_the_baseline_lacks_is_known_by_its_kind_only_where_that_is_safe() {
    let folder = Folder::new();
    let port = |arms: &str| folder.script("new", &format!("read n; case \"$*:$n\" in {arms} esac; echo $n"));
    folder.file("input.spec", "args { oneof(\"\", \"-x\") }\n1..5\n").script("old", "cat");
    // Without --keep-going, it has one input.
    take_baseline(port("*:[23]) n=0;;"), "compare old new");
    folder.run("compare old new --baseline known.json").exits(0).says("3 by kind alone");
    port("*:[25]) n=0;;").run("compare old new --baseline known.json").exits(1).says("perhaps new");
    take_baseline(port("-x:*) n=0;;"), "compare old new");
    port("-x:?) n=0;;").run("compare old new --baseline known.json").exits(0);
    let printed = port("-x:*|:4) n=0;;").run("compare old new --baseline known.json --json").exits(1);
    assert_eq!(printed.solution("new")["counterexample"]["input"], "4\n");
    for (text, why) in [("{", "EOF"), (r#"{"format":1,"command":"run"}"#, "it is the output of `run`")] {
        folder.file("known.json", text).run("compare old new --baseline known.json").exits(2).says(why);
    }
}

#[test]
fn a_difference_on_endless_inputs_stays_known_when_the_port_changes() {
    let folder = Folder::new();
    let port = |wrong: &str| folder.script("new", &format!("read n; echo $(({wrong} ? 0 : n))"));
    let search = "compare old new --generator count --count 12 --no-shrink";
    folder.script("count", "echo $(($1 + 1))").script("old", "cat");
    take_baseline(port("n % 3"), &format!("{search} --keep-going --seed 100"));
    let later = format!("{search} --baseline known.json");
    port("n % 3 > 0").run(&format!("{later} --seed 500")).exits(0).says("8 by kind alone");
    port("n % 6").run(&later).exits(1).says("2  stdout (new: equal in the baseline)");
}

#[test]
fn tables_run_together_and_keep_their_cases_apart() {
    let folder = Folder::new();
    let table = |name: &str, port: &str| {
        format!("[[compare]]\nname = '{name}'\noriginal = 'cat'\nports = ['{port}']\nspec = 'n.spec'\n")
    };
    folder.file("n.spec", "1..3\n").script("right", "cat").script("wrong", "tr 2 5");
    let config = table("good", "right") + &table("bad", "wrong");
    let printed =
        folder.file("blockhouse.toml", &config).run("compare --save").exits(1).says("saved: cases/bad/");
    folder.run(replay(&printed.says("1 different, 1 with no difference"))).exits(1).never_says("good");
    folder.run("compare good").exits(0).never_says("wrong");
    folder.run("compare god").exits(2).says("did you mean `good`?");
    take_baseline(&folder, "compare --keep-going");
    folder.run("compare --baseline known.json").exits(0).says("1 with only known differences");
    folder.file("blockhouse.toml", table("lost", "absent") + &config);
    let printed = folder.run("compare --json --junit out.xml").exits(2);
    assert!(printed.json()["comparisons"][0]["error"].as_str().unwrap().contains("there is no absent"));
    assert_eq!(printed.solution("wrong")["problem"], "bad");
    assert!(folder.read("out.xml").contains("name=\"bad: wrong\""));
    for (config, why) in [
        (table("a", "right").repeat(2), "two [[compare]] tables are called `a`"),
        (table("../a", "right"), "blockhouse.toml:2"),
        ("[[compare]]\noriginal = 'cat'\nport = 'right'".into(), "did you mean `ports`?"),
        ("[[compare]]\noriginal = 'cat'".into(), "needs an `original` and its `ports`"),
        (String::new(), "there is nothing to compare"),
    ] {
        folder.file("blockhouse.toml", config).run("compare").exits(2).says(why);
    }
}
