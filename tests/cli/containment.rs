//! What solutions are kept from by default, with harmless programs that succeed under `--no-sandbox`.

use std::net::TcpListener;
use std::path::PathBuf;

use crate::folder::{BINARY, Folder, Printed, repository};

const SUM: &str = "read a b; echo $((a + b))";
const TMPFILE: &str = "#include <stdio.h>\nint main() { fputc('5', tmpfile()); puts(\"5\"); }";

/// Builds a program or a library of `tests/data/sandbox`.
fn built(folder: &Folder, name: &str, flags: &str) -> PathBuf {
    let made = folder.outer.path().join(name);
    let source = repository(&format!("tests/data/sandbox/{name}.c"));
    Printed::of(folder.command_of("gcc", flags).arg(source).arg("-o").arg(&made)).exits(0);
    made
}

#[test]
#[ignore = "needs Landlock"]
fn a_solution_reads_but_changes_nothing_outside_and_has_no_network() {
    for is_ordinary in [false, true] {
        let folder = Folder::new();
        folder.copy("tests/data/sandbox/probe.c", "probe.c");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let attempts = ["read", "write", "remove", "truncate", "link", "chmod", "utime", "tcp"];
        for kind in attempts {
            let path = folder.outer.path().join(kind);
            std::fs::write(&path, "the user's").unwrap();
            let port = listener.local_addr().unwrap().port();
            let target = if kind == "tcp" { port.to_string() } else { path.display().to_string() };
            folder.file(&format!("cases/{kind}.in"), format!("{kind} {target}"));
            folder.file(&format!("cases/{kind}.ans"), "worked");
        }
        let cases = |flags: &str| {
            let line = format!("run probe.c --json {flags}");
            let mut command =
                if is_ordinary { folder.as_ordinary_user(&line) } else { folder.command(&line) };
            Printed::of(&mut command).solution("probe.c")["cases"].as_array().unwrap().clone()
        };
        let contained = cases("");
        assert_eq!(contained.len(), attempts.len());
        for case in contained {
            let (name, message) = (case["name"].as_str().unwrap(), case["message"].as_str().unwrap());
            assert_eq!(case["verdict"], if name == "read" { "AC" } else { "WA" }, "{case}");
            // The link would be in its own folder.
            if !["read", "link"].contains(&name) {
                let refused = if name == "tcp" { "the network".into() } else { format!("/{name}") };
                assert!(message.ends_with(&format!("{refused}, which --no-sandbox allows")), "{case}");
            }
        }
        assert!(cases("--no-sandbox").iter().all(|case| case["verdict"] == "AC"));
    }
}

#[test]
#[ignore = "needs Landlock"]
fn every_command_contains_its_solution_and_its_reference() {
    let folder = Folder::sum();
    let mark = folder.outer.path().join("mark");
    let marking = format!("echo 2>/dev/null >> {}; {SUM}", mark.display());
    folder.script("a", &marking).script("brute", &marking).script("wrong", &format!("{marking}; echo 1"));
    folder
        .file("input.spec", "1..9, 1..9\n")
        .file("blockhouse.toml", "reference = 'brute'")
        .file("more.txt", "4 4");
    let commands = [
        "run a",
        "try a 1",
        "stress a --count 5",
        "shrink wrong more.txt",
        "hack a --for 100ms",
        "compare brute a --count 5",
        "explain wrong",
        "cases add --input more.txt",
        "cases generate --count 1",
    ];
    for command in commands {
        let printed = folder.run(command);
        assert!(!mark.exists(), "{command}: {printed}");
        printed.says("mark, which --no-sandbox allows");
        let printed = folder.run(&format!(
            "{} --no-sandbox",
            command.replace("--input more.txt", "--input 1.in --name again")
        ));
        assert!(std::fs::remove_file(&mark).is_ok(), "{command}: {printed}");
    }
    for flag in ["--sandbox", "--no-sandbox"] {
        let printed = folder.run(&format!("stress wrong {flag}")).exits(1);
        assert!(
            printed.stdout.lines().any(|line| line.contains("blockhouse") && line.contains(flag)),
            "{printed}"
        );
    }
}

#[test]
#[ignore = "needs Landlock, Python and a JDK"]
fn warm_processes_are_contained_too() {
    let folder = Folder::new();
    let (mark, log) = (folder.outer.path().join("mark"), folder.shared("log"));
    folder.file("input.spec", "n: 1..1e9\n").script("brute", "cat");
    let programs = [
        (
            "a.c",
            format!(
                "#include <stdio.h>\n#include <unistd.h>\nint main() {{ int n; scanf(\"%d\", &n); fopen({mark:?}, \"w\");\n\
                 fprintf(fopen({log:?}, \"a\"), \"%d\\n\", getppid()); printf(\"%d\", n); }}"
            ),
        ),
        (
            "a.py",
            format!(
                "import os\nprint(input())\nwith open({log:?}, 'a') as log: print(os.getppid(), file=log)\n\
                 try: open({mark:?}, 'w')\nexcept OSError: pass"
            ),
        ),
        (
            "A.java",
            format!(
                "import java.io.*;\nclass A {{ public static void main(String[] a) throws Exception {{\n\
                 System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());\n\
                 try (Writer log = new FileWriter({log:?}, true)) {{ log.write(A.class.getClassLoader().getClass() + \"\\n\"); }}\n\
                 try {{ new FileWriter({mark:?}); }} catch (IOException refused) {{}} }} }}"
            ),
        ),
    ];
    for (name, source) in programs {
        folder.file(name, source).file(&log, "");
        folder.run(&format!("stress {name} --against brute --count 25 -j1 -t 20s")).exits(0);
        // Plain runs all log the same.
        let logged = folder.read(&log);
        assert!(logged.lines().any(|line| !logged.starts_with(line)), "{name} was never run warm");
        assert!(!mark.exists(), "{name}");
    }
}

#[test]
#[ignore = "needs Landlock, Python and a JDK"]
fn everyday_files_threads_and_processes_work() {
    let folder = Folder::sum();
    folder.file("2.in", "1 4").file("2.ans", "5").copy("tests/data/sandbox/everyday.c", "solutions/a.c");
    let python = "import multiprocessing as m, tempfile\nif __name__ == '__main__':\n \
                  with tempfile.NamedTemporaryFile(), m.get_context('forkserver').Pool(1) as p: print(*p.map(abs, [-5]))";
    let java = "import java.nio.file.*;\nclass C { public static void main(String[] a) throws Exception {\n\
                Files.createTempDirectory(\"a\"); java.io.File.createTempFile(\"abc\", null); System.out.println(5); } }";
    folder.file("solutions/b.py", python).file("solutions/C.java", java);
    // A JVM of the config's own tries for a socket, and for a file in /tmp.
    folder.file(
        "blockhouse.toml",
        "[languages.script]\nextensions = ['jv']\nrun = 'java --source 11 {source}'",
    );
    folder
        .file("solutions/d.jv", "class D { public static void main(String[] a) { System.out.println(5); } }");
    folder.run("run -j1 -t 20s").exits(0).never_says("sandbox");
    assert_eq!(folder.outer.path().join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs Landlock and Python"]
fn the_full_sandbox_holds_builds_and_hides_answers_on_request() {
    let folder = Folder::sum();
    let answer = folder.path("1.ans");
    let printing = |value: &str| format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n{value}\n); }}");
    folder.file("includes.c", printing(&format!("#include {answer:?}")));
    folder.script("reads", &format!("cat {}", answer.display()));
    folder.file("five.h", "5").file("header.c", printing("#include \"five.h\""));
    folder.file("five.py", "VALUE = 5").file("module.py", "import five\nprint(five.VALUE)");
    folder.script("check", "cmp -s \"$2\" \"$3\" || test \"$(cat \"$2\")\" = 5");
    let run = |flags: &str| {
        folder.run(&format!("run includes.c reads header.c module.py --checker check --json {flags}"))
    };
    run("").exits(0);
    run("--sandbox")
        .exits(1)
        .gives("includes.c", "CE")
        .gives("reads", "RE")
        .gives("header.c", "AC")
        .gives("module.py", "AC");
}

#[test]
#[ignore = "needs Landlock and gdb"]
fn a_program_in_the_debugger_is_contained() {
    let folder = Folder::sum();
    let mark = folder.path("mark");
    folder.file(
        "a.c",
        format!("#include <stdio.h>\nint main() {{ fopen({mark:?}, \"w\"); return !tmpfile(); }}"),
    );
    folder.run("try a.c 1 --gdb").says("exited normally");
    assert!(!mark.exists());
    folder.run("try a.c 1 --gdb --no-sandbox").says("exited normally");
    assert!(mark.exists());
}

#[test]
#[ignore = "needs Landlock"]
fn a_system_with_no_listener_to_give_causes_no_verdict() {
    let folder = Folder::sum();
    let taken = built(&folder, "listener_taken", "");
    let run = |line: &str| Printed::of(folder.command_of(&taken, "").arg(BINARY).args(line.split(' ')));
    folder.file("class/ada.c", TMPFILE).file("class/bob.c", "int main() { return 1; }");
    run("run class/ada.c").exits(0);
    run("grade class --json").exits(2).gives("ada.c", "JE").gives("bob.c", "RE").says("blockhouse doctor");
    Printed::of(folder.command_of(&taken, "").args([BINARY, "doctor"]).env("PATH", "")).says("no listener");
}

#[test]
#[ignore = "needs Landlock"]
fn a_file_system_that_ignores_rules_causes_no_verdict() {
    let folder = Folder::sum();
    let (library, deaf) = (built(&folder, "deaf_landlock", "-shared -fPIC"), folder.shared(""));
    let run = |line: &str, variables: &[(&str, &str)]| {
        Printed::of(folder.command(line).env("LD_PRELOAD", &library).envs(variables.iter().copied()))
    };
    folder.script("a", "echo 5 > file && cat file").script(&folder.shared("b"), SUM);
    run("run a", &[("TMPDIR", &deaf)]).exits(0);
    run("doctor", &[("TMPDIR", &deaf), ("PATH", "")]).says("all of your rights").says("do not hold");
    run(&format!("run {deaf}b --sandbox"), &[]).exits(2).says("rules do not hold on /dev/shm");
}
