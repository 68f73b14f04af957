//! What a program is given, what it is charged for, and that nothing outlives it.

use std::path::Path;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::folder::{Folder, Printed};
use crate::system::eventually;

/// A solution that leaves a sleeper in a session of its own, notes both ids, and then does `last`.
fn leaves_a_child(last: &str) -> Folder {
    let folder = Folder::sum();
    let ids = folder.shared("ids");
    let leave = format!("setsid sleep 60 &\necho $$ $! > {ids}.part; mv {ids}.part {ids}");
    folder.script("solutions/s", &format!("{leave}\n{last}"));
    folder
}

fn is_clean(folder: &Folder) -> bool {
    let alive =
        folder.read(&folder.shared("ids")).split_whitespace().any(|id| Path::new("/proc").join(id).exists());
    !alive && folder.outer.path().join("tmp").read_dir().unwrap().next().is_none()
}

fn signalled(folder: &Folder, signal: Signal) -> Child {
    let mut command = folder.command("run --json -j1 -t 50s");
    let blockhouse = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| Path::new(&folder.shared("ids")).exists());
    kill_process(Pid::from_child(&blockhouse), signal).unwrap();
    blockhouse
}

#[test]
fn nothing_outlives_its_run() {
    let folder = leaves_a_child("echo 5");
    folder.run("run").exits(0);
    assert!(is_clean(&folder));
}

#[test]
fn ctrl_c_ends_everything_and_keeps_the_results_so_far() {
    let folder = leaves_a_child("sleep 60");
    folder.script("solutions/a", "echo 6");
    let blockhouse = signalled(&folder, Signal::INT);
    Printed::from(blockhouse.wait_with_output().unwrap()).exits(130).gives("/a", "WA").gives("/s", "JE");
    assert!(is_clean(&folder));
}

#[test]
fn nothing_outlives_a_sigkill_of_blockhouse() {
    let folder = leaves_a_child("sleep 60");
    signalled(&folder, Signal::KILL).wait().unwrap();
    eventually(|| is_clean(&folder));
}

#[test]
fn a_solution_that_ends_its_parent_fails_alone() {
    for signal in ["KILL", "TERM", "STOP"] {
        let folder = leaves_a_child(&format!("kill -{signal} $PPID; echo 5"));
        folder.script("solutions/t", "echo 5");
        folder
            .run("run --json -j1")
            .exits(1)
            .gives("/s", "RE")
            .gives("/t", "AC")
            .says("the process that started it");
        assert!(is_clean(&folder));
    }
}

#[test]
fn a_solution_that_stops_its_launcher_and_the_supervisor_hangs_nothing() {
    let folder = Folder::sum();
    folder
        .script("solutions/s", "kill -STOP $(cut -d' ' -f4 /proc/$PPID/stat) $PPID")
        .script("solutions/t", "echo 5");
    folder.run("run --json -j1 -t 100ms --no-sandbox").exits(1).gives("/s", "TLE").gives("/t", "AC");
}

#[test]
fn each_run_starts_afresh() {
    let folder = Folder::sum();
    let script = r#"
        test -z "$(ls -A)" || echo dirty folder
        mkdir -p left/behind; chmod 0 left .
        test -z "$SECRET" || echo inherited
        test "$(printf é | wc -m)" = 1 || echo not UTF-8
        grep -Eq 'SigIgn:\s0+$' /proc/self/status || echo ignored signals
        test ! -e /proc/$$/fd/7 || echo inherited descriptor
        read a b; echo $((a + b))
        (echo 0 0 > /dev/stdin) 2> /dev/null; true"#;
    folder
        .script("solutions/a", script)
        .script("solutions/b", script)
        .script("start", "trap '' INT; exec \"$@\" 7< 1.in");
    let mut command = folder.command_of(folder.path("start"), "");
    Printed::of(command.args([crate::folder::BINARY, "run", "-j1"]).env("SECRET", "1"))
        .exits(0)
        .says("2 accepted");
    assert_eq!(folder.read("1.in"), "2 3\n");
}

fn c_program(body: &str) -> String {
    let headers = ["pthread", "stdio", "stdlib", "string", "sys/wait", "time", "unistd"]
        .map(|it| format!("#include <{it}.h>\n"));
    let parts = "void *spin(void *x) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_nsec < 3e8); return x; }\n\
                 void hold(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 1024) p[i] = 1; }\n\
                 int down(int n) { volatile char a[200] = {1}; return n ? down(n - 1) + a[0] : 0; }\n";
    format!("{}{parts}int main() {{ {body}; puts(\"5\"); }}", headers.concat())
}

#[test]
fn time_and_memory_are_those_of_all_threads_and_children() {
    let table = [
        ("threads.c", "pthread_t t; pthread_create(&t, 0, spin, 0); spin(0); pthread_join(t, 0)", "TLE"),
        ("children.c", "if (!fork()) _exit(!!spin(0)); spin(0); wait(0)", "TLE"),
        ("alone.c", "spin(0)", "AC"),
        ("apart.c", "int child = !fork(); hold(40); sleep(1); if (child) _exit(0)", "MLE"),
        ("shared.c", "hold(40); int child = !fork(); usleep(300000); if (child) _exit(0)", "AC"),
        ("brief.c", "hold(66)", "MLE"),
    ];
    let folder = Folder::sum();
    table.iter().for_each(|(name, body, _)| _ = folder.file(name, c_program(body)));
    table.iter().fold(folder.run("run --json -t 500ms -m 64"), |printed, (name, _, verdict)| {
        printed.gives(name, verdict)
    });
}

#[test]
fn a_program_is_not_charged_for_the_harness() {
    let folder = Folder::sum();
    folder
        .file("1.in", "0 ".repeat(20 << 20))
        .file("tiny.c", c_program(""))
        .file("large.c", c_program("hold(30)"));
    let printed = folder.run("run --json").exits(0);
    let kib = |name: &str| printed.solution(name)["cases"][0]["memory_kib"].as_u64().unwrap();
    assert!(kib("tiny.c") < 4096 && (30 << 10..35 << 10).contains(&kib("large.c")), "{printed}");
}

#[test]
fn a_full_stack_is_named() {
    let folder = Folder::sum();
    folder.file("a.c", c_program("printf(\"%d\", down(1000000))"));
    folder.run("run -m 32").exits(1).says("stack");
    folder
        .file("blockhouse.toml", "limits.stack = '8MiB'")
        .run("run --json")
        .gives("a.c", "RE")
        .says("probably stack overflow");
}

#[test]
fn a_borderline_time_out_is_tried_again() {
    let folder = Folder::sum();
    let once =
        format!("if (access(\"{0}\", F_OK)) {{ fopen(\"{0}\", \"w\"); spin(0); }}", folder.shared("seen"));
    folder.file("a.c", c_program(&once)).run("run -t 270ms").exits(0);
    assert!(Path::new(&folder.shared("seen")).exists());
}

#[test]
fn a_file_that_cannot_be_started_is_not_the_programs_fault() {
    let folder = Folder::sum();
    folder.script("s", "").file("s", "#!/bin/sh\r\necho 5\r\n");
    folder.run("run s --json").exits(2).gives("s", "JE").says("Windows line ending");
}

/// Runs a solution, and kills the first `kills` of its runs from outside.
fn killed_from_outside(kills: usize) -> Printed {
    let folder = Folder::sum();
    let ids = folder.shared("ids");
    folder.file(&ids, "");
    folder.script(
        "s",
        &format!("echo $$ >> {ids}\ntest $(wc -l < {ids}) -gt {kills} || exec sleep 60\necho 5"),
    );
    let mut command = folder.command("run s --json -t 50s");
    let mut blockhouse = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut killed = 0;
    eventually(|| {
        if let Some(id) = folder.read(&folder.shared("ids")).lines().take(kills).nth(killed) {
            kill_process(Pid::from_raw(id.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
            killed += 1;
        }
        blockhouse.try_wait().unwrap().is_some()
    });
    assert!(killed >= kills.min(2));
    blockhouse.wait_with_output().unwrap().into()
}

#[test]
fn a_program_killed_from_outside_is_tried_again_and_then_not_blamed() {
    killed_from_outside(1).exits(0).gives("s", "AC");
    killed_from_outside(99).exits(2).gives("s", "JE").says("killed from outside");
}

#[test]
fn a_program_that_kills_itself_is_blamed() {
    let folder = Folder::sum();
    folder.script("solutions/own", "echo 5; kill -KILL $$").script("solutions/group", "kill -KILL 0");
    folder.file("solutions/raise.c", "#include <signal.h>\nint main() { raise(SIGKILL); }");
    let printed = folder.run("run --json").exits(1).says("killed itself");
    printed.gives("own", "RE").gives("group", "RE").gives("raise.c", "RE");
}
