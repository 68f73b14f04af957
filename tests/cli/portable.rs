//! The portable back end: judging tests of the other modules, run again through it, and what it lacks.

use std::path::Path;
use std::process::Stdio;

use crate::folder::{Folder, Printed};
use crate::system::eventually;

const VARIABLE: &str = "BLOCKHOUSE_BACKEND";

/// Runs the tests of these names in a process whose every `blockhouse` uses the portable back end.
#[track_caller]
fn pass_through_it(tests: &[&str]) {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--color=never"]).args(tests).env(VARIABLE, "portable");
    Printed::of(&mut command).exits(0).says(&format!("ok. {} passed", tests.len()));
}

fn run(folder: &Folder, arguments: &str) -> Printed {
    Printed::of(folder.command(arguments).env(VARIABLE, "portable"))
}

#[test]
fn every_accident_in_c_gets_its_verdict() {
    pass_through_it(&["accidents::c::in_the_open"]);
}

#[test]
fn interactions_are_judged() {
    pass_through_it(&[
        "interaction::blame_goes_to_the_side_that_failed_first",
        "interaction::a_solution_that_does_not_flush_is_told_so",
    ]);
}

#[test]
fn programs_are_started_and_measured_as_on_linux() {
    pass_through_it(&[
        "processes::each_run_starts_afresh",
        "processes::a_program_is_not_charged_for_the_harness",
        "processes::a_full_stack_is_named",
        "processes::a_file_that_cannot_be_started_is_not_the_programs_fault",
        "processes::a_program_killed_from_outside_is_tried_again_and_then_not_blamed",
    ]);
}

/// A solution that leaves sleepers in its own process group and in another, notes all ids, and then does `last`.
fn leaves_children(last: &str) -> Folder {
    let folder = Folder::sum();
    let ids = folder.path("ids").display().to_string();
    let leave = "sleep 60 &\napart=$(bash -mc 'sleep 60 > /dev/null & echo $!')";
    folder.script(
        "solutions/s",
        &format!("{leave}\necho $$ $! $apart > {ids}.part; mv {ids}.part {ids}\n{last}"),
    );
    folder
}

/// Orphans are left for the system to reap, so one that has ended may still be listed.
fn is_clean(folder: &Folder) -> bool {
    let ids = folder.read("ids");
    assert_eq!(ids.split_whitespace().count(), 3);
    let state = |id| std::fs::read_to_string(Path::new("/proc").join(id).join("stat"));
    ids.split_whitespace().flat_map(state).all(|stat| stat.contains(") Z "))
        && folder.outer.path().join("tmp").read_dir().unwrap().next().is_none()
}

#[test]
fn no_process_group_outlives_its_run() {
    for (last, verdict) in [("echo 5", "AC"), ("kill -KILL $PPID", "RE"), ("yes", "OLE")] {
        let folder = leaves_children(last);
        run(&folder, "run --json --output-limit 1MiB").gives("/s", verdict);
        assert!(is_clean(&folder), "{last}");
    }
    let folder = leaves_children("sleep 60");
    let mut command = folder.command("run -t 50s");
    let mut blockhouse = command.env(VARIABLE, "portable").stderr(Stdio::null()).spawn().unwrap();
    eventually(|| folder.path("ids").exists());
    blockhouse.kill().and_then(|()| blockhouse.wait()).unwrap();
    eventually(|| is_clean(&folder));
}

#[test]
fn a_run_is_shown_as_it_goes() {
    let folder = Folder::sum();
    folder.script("s", "read a b; echo note >&2; echo $((a + b))");
    let mut command = folder.command("try s");
    command.env(VARIABLE, "portable").stdin(std::fs::File::open(folder.path("1.in")).unwrap());
    assert_eq!(Printed::of(&mut command).exits(0).says("note").stdout, "5\n");
}

#[test]
fn grading_needs_leave_to_do_without_a_sandbox() {
    let folder = Folder::new();
    let mark = folder.path("ran");
    folder.file("cases/1.in", "2 3\n").file("cases/1.ans", "5\n");
    let source = format!("#include <stdio.h>\nint main() {{ fopen({mark:?}, \"w\"); puts(\"5\"); }}");
    folder.file("class/ada/a.c", source);
    run(&folder, "grade class").exits(2).says("there is no sandbox").says("--no-sandbox");
    assert!(!mark.exists());
    run(&folder, "grade class --no-sandbox --json").exits(0).gives("a.c", "AC");
    assert!(mark.exists());
}

#[test]
fn doctor_says_what_is_not_enforced() {
    let folder = Folder::new();
    let doctor =
        |name: &str| Printed::of(folder.command("doctor").env("PATH", "/nonexistent").env(VARIABLE, name));
    doctor("portable").exits(0).says("not enforced").says("setsid").says("there is no sandbox");
    doctor("linux").exits(0).never_says("not enforced");
    doctor("mac").exits(2).says("BLOCKHOUSE_BACKEND: this system has no back end `mac`");
}
