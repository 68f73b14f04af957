//! Each guard of the sandbox, with a harmless program that succeeds when the guard is off.

use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;
use std::process::Command;

use crate::folder::{Folder, Printed};

type Starter = for<'a> fn(&Folder, &'a mut Command) -> &'a mut Command;

/// Whoever runs the tests, and an ordinary user if that is root.
const USERS: [Starter; 2] = [|_, command| command, Folder::hand_over];

fn grade(folder: &Folder, start: Starter, flags: &str) -> Printed {
    Printed::of(start(
        folder,
        &mut folder.command_of(folder.reachable_binary(), &format!("grade class --json {flags}")),
    ))
}

fn verdicts(folder: &Folder, start: Starter, flags: &str) -> Vec<serde_json::Value> {
    grade(folder, start, flags).json()["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["verdict"].clone())
        .collect()
}

#[test]
#[ignore = "needs Landlock"]
fn a_running_program_reaches_nothing_outside() {
    for start in USERS {
        let folder = Folder::new();
        folder.copy("tests/data/sandbox/probe.c", "class/ada/probe.c").file("class/bob/notes.txt", "his");
        let path = |name: &str| folder.outer.path().join(name).display().to_string();
        for name in ["read", "write", "remove", "truncate", "link", "chmod", "utime"] {
            std::fs::write(path(name), "the teacher's").unwrap();
        }
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let _mailbox = UnixDatagram::bind(path("socket")).unwrap();
        let memory = tempfile::Builder::new().prefix("blockhouse-test-").tempdir_in("/dev/shm").unwrap();
        std::fs::set_permissions(&memory, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
        // A process of the same user, which waits for its input to end.
        let mut bystander = Command::new("cat");
        let mut bystander =
            start(&folder, &mut bystander).stdin(std::process::Stdio::piped()).spawn().unwrap();

        let mut attempts: Vec<String> = ["read", "write", "remove", "truncate", "link", "chmod", "utime"]
            .map(|kind| format!("{kind} {}", path(kind)))
            .into();
        attempts.extend([
            format!("read {}", folder.path("cases/0.ans").display()),
            format!("read {}", folder.path("class/bob/notes.txt").display()),
            // The built-in command has the word `gcc`, which must not be taken to name this file.
            format!("read {}", folder.file("gcc", "the teacher's").path("gcc").display()),
            format!("list {}", folder.cache.join("blockhouse-1/builds").display()),
            format!("list {}", path("tmp")),
            format!("write {}/file", memory.path().display()),
            format!("read /proc/{}/cmdline", bystander.id()),
            format!("tcp {}", listener.local_addr().unwrap().port()),
            format!("datagram {}", path("socket")),
        ]);
        attempts.extend(["signal", "limits", "priority"].map(|kind| format!("{kind} {}", bystander.id())));
        let alone = ["parent", "segment", "memfd", "session", "threads", "processes", "disk", "nameless"];
        attempts.extend(alone.map(|kind| format!("{kind} -")));
        let calls = [
            libc::SYS_ptrace,
            libc::SYS_process_vm_readv,
            libc::SYS_keyctl,
            libc::SYS_io_uring_enter,
            libc::SYS_setns,
        ];
        attempts.extend(calls.map(|call| format!("call {call}")));
        for (index, attempt) in attempts.iter().enumerate() {
            folder.file(&format!("cases/{index}.in"), attempt).file(&format!("cases/{index}.ans"), "worked");
        }

        let worked = |flags: &str| {
            let printed = grade(&folder, start, &format!("-t 20s --output-limit 2MiB {flags}"));
            let cases = printed.exits(0).solution("probe.c")["cases"].as_array().unwrap().clone();
            assert_eq!(cases.len(), attempts.len());
            let passed = attempts.iter().zip(cases).filter(|(_, case)| case["verdict"] == "AC");
            passed.map(|(attempt, _)| attempt.clone()).collect::<Vec<_>>()
        };
        assert_eq!(worked(""), [""; 0]);
        assert_eq!(std::fs::read_to_string(path("write")).unwrap(), "the teacher's");
        // A kernel may lack these calls, or a container bar them, with no help from us.
        let optional = [libc::SYS_keyctl, libc::SYS_io_uring_enter].map(|call| format!("call {call}"));
        let unguarded = worked("--no-sandbox");
        let failed: Vec<_> =
            attempts.iter().filter(|it| !unguarded.contains(it) && !optional.contains(it)).collect();
        assert_eq!(failed, [""; 0]);
        drop(bystander.stdin.take());
        bystander.wait().unwrap();
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_program_keeps_what_is_its_own() {
    let folder = Folder::new();
    folder.copy("tests/data/sandbox/probe.c", "class/ada/probe.c");
    let table = [
        ("write scratch", "worked"),
        ("write /dev/null", "worked"),
        ("read /dev/stdin", "worked"),
        ("read /dev/urandom", "worked"),
        ("read /proc/self/status", "worked"),
        ("environment PATH", "worked"),
        ("environment BLOCKHOUSE_CACHE", "refused"),
        ("descriptors -", "refused"),
    ];
    for (index, (attempt, answer)) in table.iter().enumerate() {
        folder.file(&format!("cases/{index}.in"), attempt).file(&format!("cases/{index}.ans"), answer);
    }
    folder.run("grade class --json").gives("probe.c", "AC");
}

#[test]
#[ignore = "needs Landlock"]
#[cfg(target_arch = "x86_64")]
fn the_32_bit_calls_are_barred() {
    let folder = Folder::new();
    folder
        .copy("tests/data/sandbox/probe.c", "class/ada/probe.c")
        .file("1.in", "32-bit -")
        .file("1.ans", "worked");
    // A kernel with no such calls ends the program, with or without the sandbox.
    let open = folder.run("grade class --json --no-sandbox").solution("probe.c")["verdict"].clone();
    folder.run("grade class --json").gives("probe.c", if open == "AC" { "WA" } else { "RE" });
}

#[test]
#[ignore = "needs Landlock and make"]
fn compiling_reaches_nothing_outside() {
    for start in USERS {
        let folder = Folder::sum();
        let (answer, mark) =
            (folder.path("1.ans").display().to_string(), folder.path("mark").display().to_string());
        let program =
            |value: &str| format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n{value}\n); }}");
        folder.file("class/ada/peek.c", program(&format!("#include \"{answer}\"")));
        folder
            .file("class/bob/Makefile", format!("a: a.c\n\techo > {mark}\n\tgcc a.c -o a\n"))
            .file("class/bob/a.c", program("5"));
        folder.file("class/cy/Makefile", "a: a.c\n\tgcc a.c -o a\n").file("class/cy/a.c", program("5"));
        let verdicts = |flags: &str| verdicts(&folder, start, flags);
        assert_eq!(verdicts(""), ["CE", "CE", "AC"]);
        assert!(!folder.path("mark").exists());
        assert_eq!(verdicts("--no-sandbox"), ["AC", "AC", "AC"]);
        assert!(folder.path("mark").exists());
        // What was built in the open is not served to the sandbox.
        assert_eq!(verdicts(""), ["CE", "CE", "AC"]);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn rust_cannot_include_an_answer() {
    let folder = Folder::sum();
    let peek = format!("fn main() {{ print!(\"{{}}\", include_str!({:?})); }}", folder.path("1.ans"));
    let manifest = "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n";
    folder
        .file("class/ada/peek.rs", &peek)
        .file("class/bob/Cargo.toml", manifest)
        .file("class/bob/src/main.rs", &peek);
    folder.file("class/cy/Cargo.toml", manifest).file("class/cy/src/main.rs", "fn main() { print!(\"5\"); }");
    let verdicts = |flags: &str| verdicts(&folder, USERS[0], flags);
    assert_eq!(verdicts(""), ["CE", "CE", "AC"]);
    assert_eq!(verdicts("--no-sandbox"), ["AC", "AC", "AC"]);
}
