//! Each guard of the sandbox, with a harmless program that succeeds when the guard is off.

use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;
use std::process::Command;

use crate::folder::{Folder, Printed, repository};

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
        attempts.extend(
            ["signal", "trace", "limits", "priority"].map(|kind| format!("{kind} {}", bystander.id())),
        );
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
        // Yama may allow tracing only of a process's own descendants.
        let optional = [&optional[..], &[format!("trace {}", bystander.id())]].concat();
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
            .file("class/bob/Makefile", format!("a: a.c\n\techo > {mark}\n\tgcc -DFIVE=5 a.c -o a\n"))
            .file("class/bob/a.c", program("FIVE"));
        folder.file("class/cy/Makefile", "a: a.c\n\tgcc a.c -o a\n").file("class/cy/a.c", program("5"));
        let script = "a: a.c\n\techo gcc a.c -o a > b; chmod +x b; ./b && rm b\n";
        folder.file("class/dee/Makefile", script).file("class/dee/a.c", program("5"));
        let verdicts = |flags: &str| verdicts(&folder, start, flags);
        assert_eq!(verdicts(""), ["CE", "CE", "AC", "JE"]);
        assert!(!folder.path("mark").exists());
        assert_eq!(verdicts("--no-sandbox"), ["AC"; 4]);
        assert!(folder.path("mark").exists());
        // What was built in the open is not served to the sandbox.
        assert_eq!(verdicts(""), ["CE", "CE", "AC", "JE"]);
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

#[test]
#[ignore = "needs Landlock, user namespaces and Python"]
fn temporary_files_and_semaphores_work_and_reach_no_later_run() {
    for start in USERS {
        let folder = Folder::sum();
        let left = format!("/dev/shm/{}", folder.outer.path().file_name().unwrap().display());
        let note = format!("import os\nprint(os.listdir('/dev/shm') or 5)\nopen('{left}', 'w').write('a')");
        let tmpfile = "#include <stdio.h>\nint main() { FILE *a = tmpfile(), *b = tmpfile(); fputs(\"5\", a);\n\
                       fputs(\"6\", b); fflush(b); rewind(a); putchar(getc(a)); }";
        let tempfile = "import tempfile as t\nwith t.TemporaryFile('w+') as a, t.TemporaryDirectory(), \
                        t.NamedTemporaryFile():\n a.write('5'); a.seek(0); print(a.read())";
        let pool =
            "import multiprocessing as m\nwith m.get_context('fork').Pool(2) as p: print(*p.map(abs, [-5]))";
        folder.file("class/ada.c", tmpfile).file("class/bob.py", tempfile).file("class/cy.py", pool);
        folder.file("class/dee.py", &note).file("class/eve.py", note + "\n");
        assert_eq!(verdicts(&folder, start, "-j1 -t 10s"), ["AC"; 5]);
        assert!(!std::path::Path::new(&left).exists());
        assert_eq!(folder.outer.path().join("tmp").read_dir().unwrap().count(), 0);
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn what_is_forbidden_is_named() {
    let folder = Folder::sum();
    let outside = folder.outer.path().join("notes");
    folder.file("class/ada.py", "import socket\nsocket.socket()").file("class/cy.py", "1 / 0");
    folder.file("class/bob.py", format!("open({outside:?}, 'w')"));
    let printed = folder.run("grade class --json");
    for (name, named) in [("ada.py", true), ("bob.py", true), ("cy.py", false)] {
        let case = &printed.solution(name)["cases"][0];
        assert_eq!(case["verdict"], "RE");
        assert_eq!(case["message"].as_str().unwrap().contains("the sandbox forbids"), named, "{case}");
    }
}

#[test]
#[ignore = "needs Landlock and AddressSanitizer"]
fn a_sanitized_build_runs_and_still_finds_leaks() {
    let folder = Folder::sum();
    let program = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main() {{ puts(\"5\"); {body}; }}")
    };
    folder.file("blockhouse.toml", "languages.c.compile = 'gcc -fsanitize=address {source} -o {binary}'");
    folder
        .file("class/ada.c", program(""))
        .file("class/bob.c", program("for (int i = 0; i < 9; i++) malloc(9)"));
    for flags in ["", "--no-sandbox"] {
        assert_eq!(verdicts(&folder, USERS[0], &format!("-t 20s {flags}")), ["AC", "RE"]);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn the_first_landlock_never_makes_rust_a_compile_error() {
    let folder = Folder::sum();
    let library = folder.outer.path().join("first.so");
    let mut compile = folder.command_of("gcc", "-shared -fPIC -o");
    Printed::of(compile.arg(&library).arg(repository("tests/data/sandbox/first_landlock.c"))).exits(0);
    folder.file("class/ada.rs", "fn main() { print!(\"5\"); }").file("class/cy.rs", "fn main() { 5 }");
    folder.file("class/bob/Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n");
    folder.file("class/bob/src/lib.rs", "pub const SUM: u8 = 5;");
    folder.file("class/bob/src/main.rs", "fn main() { print!(\"{}\", a::SUM); }");
    let printed = Printed::of(folder.command("grade class --json").env("LD_PRELOAD", &library));
    printed.gives("ada.rs", "AC").gives("cy.rs", "CE").gives("Cargo.toml", "JE").says("Linux 5.19");
}

#[test]
#[ignore = "needs Landlock and Python"]
fn semaphores_that_the_system_cannot_give_are_no_fault_of_a_students() {
    let folder = Folder::sum();
    // There is no private /dev/shm while the class lies in the real one.
    folder.file(&folder.shared("ada.py"), "import multiprocessing\nmultiprocessing.Lock()\nprint(5)");
    folder
        .run(&format!("grade {} --json", folder.shared("")))
        .exits(2)
        .gives("ada.py", "JE")
        .says("semaphores");
}

#[test]
#[ignore = "needs Landlock"]
fn a_class_in_shared_memory_is_not_hidden_by_the_private_one() {
    let class = tempfile::Builder::new().prefix("blockhouse-test-").tempdir_in("/dev/shm").unwrap();
    std::fs::write(class.path().join("ada.c"), "#include <stdio.h>\nint main() { puts(\"5\"); }").unwrap();
    Folder::sum().run(&format!("grade {} --json", class.path().display())).gives("ada.c", "AC");
}

#[test]
#[ignore = "needs Landlock, Python and Node.js"]
fn installed_libraries_are_readable_and_answers_beside_them_are_not() {
    let folder = Folder::sum();
    let (outer, home) = (folder.outer.path(), folder.outer.path().join("home"));
    let asked = Printed::of(folder.command_of("/usr/bin/python3", "-m site --user-site").env("HOME", &home));
    folder.file(&format!("{}/installed.py", asked.stdout.trim()), "FIVE = 5");
    folder.file("../course.py", "FIVE = 5").file("../home/.node_modules/five.js", "module.exports = 5");
    folder.file("solutions/reference.py", "FIVE = 5\nprint(sum(map(int, input().split())))");
    folder.file("beside.py", "FIVE = 5").file("class/js.js", "console.log(require('five'))");
    for module in ["installed", "course", "reference", "beside"] {
        folder.file(&format!("class/uses_{module}.py"), format!("import {module}\nprint({module}.FIVE)"));
    }
    let hidden = format!("print(open({:?} + '.ans').read())", folder.path("1"));
    folder.file("class/peeks.py", hidden).file("class/wrong.py", "import course\n1 / 0");
    let grade = || {
        let path = std::env::join_paths([outer, &folder.root, &folder.path("solutions")]).unwrap();
        let mut command = folder.command("grade class --json -t 20s");
        Printed::of(command.env("HOME", &home).env("PYTHONPATH", path).env("PATH", "/usr/bin:/bin"))
    };
    let printed = grade().exits(2).gives("installed.py", "AC").gives("course.py", "AC").gives("js.js", "AC");
    let printed = printed.gives("uses_reference.py", "RE").gives("peeks.py", "RE").gives("wrong.py", "RE");
    printed.gives("beside.py", "JE").says("beside.py\\\"]` under [languages.python]");
    folder.file("blockhouse.toml", "languages.python.read = ['beside.py']");
    grade().exits(0).gives("beside.py", "AC").gives("peeks.py", "RE");
}

#[test]
#[ignore = "needs Landlock"]
fn what_an_added_toolchain_is_refused_is_no_fault_of_a_students() {
    let folder = Folder::sum();
    let [settings, library, notes] =
        ["settings", "library", "notes"].map(|name| folder.outer.path().join(name));
    [&settings, &library, &notes].into_iter().for_each(|file| std::fs::write(file, "true").unwrap());
    // Neither says what it was refused.
    folder.script("../compile", &format!("cat {} 2>&- && cp \"$1\" \"$2\"", settings.display()));
    folder.script("../interpret", &format!("cat {} >/dev/null 2>&- && . \"$1\"", library.display()));
    folder.file("class/ada.toy", "echo 5").file("class/bob.toy", format!("cat {}", notes.display()));
    folder.file("class/cy.toy", format!("cat {}.ans", folder.path("1").display()));
    let grade = |read: &str| {
        let commands = "compile = '../compile {source} {build}/a'\nrun = '../interpret {build}/a'";
        folder.file(
            "blockhouse.toml",
            format!("[languages.toy]\nextensions = ['toy']\n{commands}\nread = [{read}]"),
        );
        folder.run("grade class --out out --json")
    };
    for (read, hidden) in [("", &settings), ("'../settings'", &library)] {
        let printed = grade(read).exits(2).gives("ada.toy", "JE");
        printed.says(&format!("the sandbox hides {}", hidden.display())).says("under [languages.toy]");
    }
    grade("'../settings', '../library'")
        .exits(0)
        .gives("ada.toy", "AC")
        .gives("bob.toy", "RE")
        .gives("cy.toy", "RE");
}
