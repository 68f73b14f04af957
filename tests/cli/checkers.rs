//! Checkers, named files and points in a problem folder.

use crate::folder::Folder;

/// Accepts any two numbers that add up to the input.
const SUMS: &str = r#"read n < "$1"; read a b < "$2"
[ "$((a + b))" = "$n" ] 2>/dev/null || { echo "wrong answer $a and $b do not make $n" >&2; exit 1; }"#;

fn split() -> Folder {
    let folder = Folder::new();
    folder
        .file("cases/1.in", "5\n")
        .file("cases/1.ans", "0 5\n")
        .script("solutions/other", "read n; echo $n 0");
    folder
}

#[test]
fn a_testlib_checker_accepts_another_right_answer_and_gives_its_reason() {
    let folder = split();
    folder.script("check", SUMS).script("solutions/wrong_answer/ones", "echo 1 1");
    let printed =
        folder.run("run --json --checker check").exits(0).gives("other", "AC").never_says("accepts anything");
    assert_eq!(printed.solution("ones")["message"], "1: 1 and 1 do not make 5");
    folder.run("run --json").gives("other", "WA");
}

#[test]
fn an_icpc_checker_reads_stdin_and_writes_feedback() {
    let folder = split();
    let check = r#"read a b; [ "$b" = 0 ] && exit 42; echo "no zero" > "${3}judgemessage.txt"; exit 43"#;
    folder.script("check", check).script("solutions/wrong_answer/ones", "echo 1 1");
    folder.run("run --json --checker check").exits(2).gives("other", "JE").says(r#"protocol = \"icpc\""#);
    folder.file("blockhouse.toml", "[check]\nchecker = 'check'\nprotocol = 'icpc'");
    folder.run("run").exits(0).says("no zero");
}

#[test]
#[cfg(unix)]
fn a_checker_that_crashes_fails_or_does_not_compile_never_blames_the_solution() {
    let folder = split();
    folder.script("crash", "kill -SEGV $$").script("fail", "echo 'FAIL the answer is bad' >&2; exit 3");
    folder.script("raise", "printf 'Traceback (most recent call last):\\nKeyError: 1\\n' >&2; exit 1");
    folder.file("typo.c", "int main() { return }").file("needy.cpp", "#include \"testlib.h\"\nint main() {}");
    let table = [
        ("crash", "the checker crash crashed: segmentation fault"),
        ("fail", "the checker fail failed: the answer is bad"),
        ("raise", "KeyError: 1"),
        ("typo.c", "the checker typo.c does not compile"),
        ("needy.cpp", "github.com/MikeMirzayanov/testlib"),
    ];
    for (checker, words) in table {
        folder.run(&format!("run --json --checker {checker}")).exits(2).gives("other", "JE").says(words);
    }
}

#[test]
fn a_checker_that_hangs_is_a_judge_error_and_is_not_waited_for_on_every_case() {
    let folder = Folder::new();
    folder.file("problem.yaml", "validation: custom\nlimits: {time_limit: 1, validation_time: 0.2}");
    folder.script("output_validators/hang", "sleep 8").file("submissions/accepted/a.c", "int main() {}");
    for case in 1..=4 {
        folder.file(&format!("data/secret/{case}.in"), "").file(&format!("data/secret/{case}.ans"), "");
    }
    folder
        .run("run --json -j1")
        .exits(2)
        .gives("a.c", "JE")
        .says("output_validators/hang did not finish")
        .says("not run again");
}

#[test]
fn a_checker_that_accepts_anything_or_gives_no_verdict_proves_nothing() {
    let folder = split();
    folder.script("lax", "echo WA").script("info", "echo 'points points_info=a=1,b=2 near' >&2; exit 7");
    for (checker, why) in [("lax", "the checker lax accepts anything"), ("info", "`a=1,b=2` for a scorer")] {
        folder.run(&format!("run --json --checker {checker}")).exits(2).gives("other", "UNKNOWN").says(why);
    }
}

#[test]
fn the_problems_own_testlib_header_is_found_from_any_folder() {
    let folder = split();
    folder
        .file("testlib.h", "#define WRONG 1\n")
        .file("tools/check.cpp", "#include <testlib.h>\nint main() { return WRONG; }");
    folder.run("run --json --checker tools/check.cpp").gives("other", "WA");
}

#[test]
fn standard_checkers_go_by_name() {
    let folder = split();
    folder.run("run --json --checker uncmp").gives("other", "AC");
    folder.run("run --json --checker std::ncmp.cpp").gives("other", "WA");
    folder.run("run --json --checker yesno").gives("other", "JE").says("does not suit the answer");
    folder.run("run --checker wcpm").exits(2).says("did you mean the standard checker `wcmp`?");
}

#[test]
fn groups_add_up_whole_shared_and_partial_points() {
    let folder = Folder::new();
    let config = "[check]\nchecker = 'check'\n[groups.small]\npoints = 30\n[groups.large]\npoints = 60\nscoring = 'each'\n\
                  [groups.bonus]\ncases = 'small/1'\npoints = 10\nrequires = 'large'";
    folder.file("blockhouse.toml", config).script("solutions/echo", "cat");
    folder.script("check", r#"read share < "$2"; echo "points $share" >&2; exit 7"#);
    for (case, share) in [("small/1", "1"), ("large/1", "1"), ("large/2", "0.5"), ("large/3", "0")] {
        folder.file(&format!("cases/{case}.in"), share).file(&format!("cases/{case}.ans"), "");
    }
    let solution = folder.run("run --json").exits(1).solution("echo");
    assert_eq!(
        [&solution["score"], &solution["max_score"], &solution["groups"][1]["score"]],
        [60.0, 100.0, 30.0]
    );
    folder.run("run").says("60/100").says("bonus 0/10 (needs large)");
    assert!(folder.run("run --json --case small").solution("echo")["score"].is_null());
}

#[test]
#[cfg(unix)]
fn named_files_take_the_place_of_the_streams() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", "[files]\ninput = 'sum.in'\noutput = 'sum.out'");
    folder.file("cases/1.in", "2 3\n").file("cases/1.ans", "5\n").file("cases/2.in", "4 4\n");
    folder.script("solutions/reference", "read a b < sum.in; echo $((a + b)) > sum.out; echo chatter");
    folder.script("solutions/appends", "read a b < sum.in; echo $((a + b)) >> sum.out");
    folder
        .script("solutions/prints", "echo 5")
        .script("solutions/links", &format!("ln -s '{}' sum.out", folder.path("cases/1.ans").display()));
    folder.script("solutions/floods", "exec head -c 5000 /dev/zero > sum.out");
    let printed = folder
        .run("run --json -j1 --output-limit 1KiB")
        .gives("appends", "AC")
        .gives("links", "WA")
        .gives("floods", "OLE");
    assert_eq!(printed.solution("prints")["message"], "1: wrote no file sum.out, but printed to stdout");
}

#[test]
fn searches_use_the_checker_and_the_named_files() {
    let folder = Folder::new();
    folder
        .file("blockhouse.toml", "[check]\nchecker = 'check'\n[files]\ninput = 'in'\noutput = 'out'")
        .script("check", SUMS);
    folder
        .file("cases/input.spec", "n: 0..20\n")
        .script("solutions/reference", "read n < in; echo 0 $n > out");
    folder
        .script("other", "read n < in; echo $n 0 > out")
        .script("small", "read n < in; echo $((n % 8)) 0 > out");
    let printed = folder.run("stress other small --exhaustive --json").exits(1).gives("other", "AC");
    assert_eq!(printed.solution("small")["counterexample"]["input"], "8\n");
    folder.file("big.txt", "17\n").run("shrink small big.txt").exits(1).says("0 and 0 do not make 8");
    folder.run("compare solutions/reference other --json").exits(1).gives("other", "WA");
}

#[test]
fn a_standard_checker_skips_a_bom_at_the_start_of_the_output() {
    let folder = Folder::sum();
    folder.script("solutions/marked", r"printf '\357\273\2775\n'");
    folder.script("solutions/wrong_answer/six", r"printf '\357\273\2776\n'");
    let printed = folder.run("run --json --checker ncmp").exits(0).gives("marked", "AC");
    assert!(printed.solution("six")["message"].as_str().unwrap().ends_with("expected 5, got 6"), "{printed}");
    folder.run("run --json").gives("marked", "WA");
}

#[test]
fn a_checker_whose_answers_are_no_outputs_is_not_asked_without_one() {
    let folder = Folder::new();
    folder.file("cases/1.in", "2\n").file("cases/1.ans", "best 4\n").file("cases/2.in", "3\n");
    folder.file("input.spec", "1..5\n").script("right", "read n; echo $((n * n))");
    folder.script("judge", "[ \"best $(cat \"$2\")\" = \"$(cat \"$3\")\" ]");
    folder.run("run right --checker judge --json").exits(2).gives("right", "JE").says("has no answer file");
    folder.run("stress right --checker judge --json").exits(0).gives("right", "UNKNOWN");
}
