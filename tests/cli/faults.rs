//! Machines that are short of something.

use std::os::unix::fs::PermissionsExt;

use crate::folder::{BINARY, Folder, Printed, repository};

fn problem() -> Folder {
    let folder = Folder::sum();
    folder.file("solutions/right.c", "#include <stdio.h>\nint main() { puts(\"5\"); }");
    folder.script("solutions/wrong_answer/wrong", "echo 6");
    folder
}

#[track_caller]
fn judges(printed: Printed) -> Printed {
    printed.exits(0).gives("right.c", "AC").gives("wrong", "WA")
}

/// Runs Blockhouse after `setup`, which may mount things where only it sees them.
fn with_mounts(folder: &Folder, setup: &str, arguments: &str) -> Printed {
    let script = format!("set -e; mkdir -p \"$BLOCKHOUSE_CACHE\"; {setup}; exec \"$0\" {arguments}");
    Printed::of(folder.command_of("unshare", "--map-root-user --mount sh -c").args([&script, BINARY]))
}

#[test]
fn an_ordinary_user_with_no_home_and_a_read_only_problem_gets_verdicts() {
    let folder = problem();
    let mut command = folder.as_ordinary_user("run --json");
    let mode = |mode| std::fs::set_permissions(&folder.root, std::fs::Permissions::from_mode(mode)).unwrap();
    mode(0o555);
    let printed = Printed::of(
        command.env_remove("BLOCKHOUSE_CACHE").env_remove("XDG_CACHE_HOME").env("HOME", "/nonexistent"),
    );
    mode(0o755);
    judges(printed).says("nothing is kept");
    assert_eq!(folder.outer.path().join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn home_is_not_needed() {
    judges(Printed::of(problem().command("run --json").env_remove("HOME")));
}

#[test]
fn a_case_that_cannot_be_read_is_named_and_nothing_passes() {
    let folder = problem();
    let mut command = folder.as_ordinary_user("run --json");
    std::fs::set_permissions(folder.path("1.ans"), std::fs::Permissions::from_mode(0o0)).unwrap();
    Printed::of(&mut command).exits(2).gives("right.c", "JE").says("1.ans: Permission denied");
}

#[test]
fn few_descriptors_give_the_right_verdict_or_none() {
    let folder = problem();
    let mut judged = 0;
    for most in (6..40).step_by(3) {
        let script = format!("ulimit -n {most}; exec \"$0\" run --json -j2");
        let printed = Printed::of(folder.command_of("sh", "-c").args([&script, BINARY]));
        if printed.status == 2 {
            printed.says("ulimit -n").never_says("\"CE\"").never_says("\"RE\"").never_says("\"SKIP\"");
        } else {
            judges(printed);
            judged += 1;
        }
    }
    assert!(judged > 0);
}

#[test]
#[ignore = "needs mount namespaces"]
fn a_cache_that_is_read_only_full_or_noexec_is_done_without() {
    for options in ["ro", "size=4k", "noexec"] {
        let setup = format!("mount -t tmpfs -o {options} none \"$BLOCKHOUSE_CACHE\"");
        judges(with_mounts(&problem(), &setup, "run --json")).says("nothing is kept");
    }
}

#[test]
#[ignore = "needs mount namespaces"]
fn a_noexec_temporary_folder_does_no_harm() {
    judges(with_mounts(&problem(), "mount -t tmpfs -o noexec none \"$TMPDIR\"", "run --json"))
        .never_says("warning");
}

#[test]
#[ignore = "needs mount namespaces"]
fn a_full_disk_blames_no_program_and_leaves_no_half_report() {
    let folder = problem();
    folder.script("solutions/loud", "yes 5 | head -c 5000000");
    let printed = with_mounts(&folder, "mount -t tmpfs -o size=1m none \"$TMPDIR\"", "run --json");
    printed.exits(2).gives("loud", "JE").says("No space left");
    let setup = "mkdir out; mount -t tmpfs -o size=4k none out; echo '<testsuites/>' > out/r.xml";
    let then = "; s=$?; cat out/* out/.b* >&2; exit $s";
    let script = format!("{setup}; \"$0\" run solutions/right.c --junit out/r.xml{then}");
    let printed =
        Printed::of(folder.command_of("unshare", "--map-root-user --mount sh -c").args([&script, BINARY]));
    printed.exits(2).says("No space left").says("<testsuites/>").never_says("<?xml");
}

#[test]
fn a_kernel_without_landlock_or_pidfd_judges_but_refuses_to_grade() {
    let folder = problem();
    let without = folder.outer.path().join("without");
    let mut compile = folder.command_of("gcc", "-o");
    Printed::of(compile.arg(&without).arg(repository("tests/data/sandbox/without.c"))).exits(0);
    let calls =
        [libc::SYS_landlock_create_ruleset, libc::SYS_pidfd_open, libc::SYS_clone3, libc::SYS_close_range];
    let old = |arguments: &str| {
        let mut command = folder.command_of(&without, "");
        Printed::of(
            command.args(calls.map(|call| call.to_string())).args(["--", BINARY]).args(arguments.split(' ')),
        )
    };
    judges(old("run --json"));
    folder.copy("tests/data/accidents/accidents.c", "class/ada.c");
    old("grade class").exits(2).says("no Landlock").says("--no-sandbox");
    old("grade class --no-sandbox").exits(0);
}
