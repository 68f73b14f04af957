//! The contest loop: `init`, `listen` and `run --watch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::{Folder, repository};
use crate::system::interrupt;

/// A command that runs until it is stopped.
pub struct Running {
    child: Child,
    stdout: Receiver<String>,
    pub stderr: Receiver<String>,
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    receiver
}

pub fn next(lines: &Receiver<String>) -> String {
    lines.recv_timeout(Duration::from_secs(60)).unwrap()
}

impl Running {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut child =
            folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self {
            stdout: lines(child.stdout.take().unwrap()),
            stderr: lines(child.stderr.take().unwrap()),
            child,
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&next(&self.stdout)).unwrap()
    }

    fn interrupt(mut self) -> Option<i32> {
        interrupt(&self.child);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_example_is_the_repositorys_own_problem() {
    let folder = Folder::new();
    let written = folder.run("init --example demo --json").exits(0).json();
    for name in written["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
        assert_eq!(folder.read(&format!("demo/{name}")), std::fs::read_to_string(repository(name)).unwrap());
    }
    assert_eq!(folder.run("-C demo cases list").stdout, Folder::fire_net().run("cases list").stdout);
    folder.run("-C demo run solutions/wrong_answer/upward_scan.cpp").exits(0).says("wrong answer on sample");
}

#[test]
fn init_starts_a_problem_and_replaces_nothing() {
    let folder = Folder::new();
    folder.run("init new").exits(0).says("blockhouse -C new run");
    folder
        .file("new/a.c", "int main() {}")
        .file("new/1.in", "")
        .file("new/1.out", "")
        .run("-C new run")
        .exits(0);
    folder.file("new/blockhouse.toml", "# mine");
    for command in ["init new", "init --example new"] {
        folder.run(command).exits(2).says("new/blockhouse.toml is there already");
    }
    assert_eq!(folder.read("new/blockhouse.toml"), "# mine");
    assert!(!folder.path("new/cases/sample.in").exists());
}

pub fn post(port: u16, headers: &str, body: &Value) -> String {
    let (mut stream, body) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), body.to_string());
    let head = format!(
        "POST / HTTP/1.1\r\nHost: localhost:{port}\r\n{headers}Content-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    let mut status = String::new();
    BufReader::new(stream).read_line(&mut status).unwrap();
    status[9..12].into()
}

#[test]
fn listen_makes_a_folder_of_each_problem_and_guards_the_rest() {
    let folder = Folder::new();
    let listener = Running::start(&folder, "listen --json --port 0");
    let port = next(&listener.stderr).split([':', ';']).find_map(|word| word.parse().ok()).unwrap();
    let _silent = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let problem = |name: &str, answer: &str| {
        json!({"name": name, "timeLimit": 1500, "memoryLimit": 64, "tests": [{"input": "2 3\n", "output": answer}],
               "input": {"type": "stdin"}, "output": {"type": "file", "fileName": "sum.out"}})
    };
    assert_eq!(post(port, "Origin: https://page.example\r\n", &problem("Page", "")), "403");
    assert_eq!(post(port, "Content-Length: 999999999999\r\n", &problem("Huge", "")), "413");
    assert_eq!(post(port, "", &json!({"name": 1})), "400");
    let table = [
        ("A. Sum", "5\n", "a-sum"),
        ("A. Sum", "5\n", "a-sum"),
        ("A. Sum", "6\n", "a-sum-2"),
        ("../up", "", "up"),
    ];
    for (name, answer, expected) in table {
        assert_eq!(post(port, "Origin: chrome-extension://abc\r\n", &problem(name, answer)), "200");
        assert_eq!(listener.json()["folder"], expected);
    }
    // Linux lists a listening socket by its address in hex, and 127.0.0.1 backwards.
    #[cfg(target_os = "linux")]
    assert!(
        std::fs::read_to_string("/proc/net/tcp")
            .unwrap()
            .contains(&format!("0100007F:{port:04X} 00000000:0000"))
    );
    assert_eq!(listener.interrupt(), Some(130));
    assert_eq!(folder.root.read_dir().unwrap().count(), 3);
    folder
        .script("a-sum/a", "read a b; echo $((a + b)) > sum.out")
        .run("-C a-sum run a")
        .exits(0)
        .says("limits: 1.5 s, 64 MiB");
}

#[test]
fn with_a_template_listen_files_each_problem_beside_its_source() {
    let folder = Folder::new();
    let template = "int puts(const char *); int main(void) { puts(\"5\"); }";
    folder.file("../config/blockhouse/start.c", template).user_config("languages.c.template = 'start.c'");
    folder.run("listen --port 0 --template python").exits(2).says("no template for python");
    folder.file("b.c", template.replace('5', "6"));
    let listener = Running::start(&folder, "listen --json --port 0");
    let port = next(&listener.stderr).split([':', ';']).find_map(|word| word.parse().ok()).unwrap();
    let table = [
        ("A. Sum", "5\n", "A", "A.c", true),
        ("B - Six", "6\n", "b", "b.c", true),
        ("A. Sum", "5\n", "A", "A.c", false),
        ("A. Next Round", "7\n", "a-next-round", "a-next-round.c", true),
    ];
    for (name, answer, place, source, is_new) in table {
        let problem =
            json!({"name": name, "timeLimit": 1500, "tests": [{"input": "2 3\n", "output": answer}]});
        assert_eq!(post(port, "", &problem), "200");
        let saved = listener.json();
        assert_eq!([&saved["folder"], &saved["source"]], [place, source]);
        assert_eq!(saved["new"], is_new);
    }
    assert_eq!([folder.read("A.c"), folder.read("b.c")], [template.to_owned(), template.replace('5', "6")]);
    assert_eq!(folder.read("b/cases/sample-1.ans"), "6\n");
}

#[test]
fn watch_runs_again_after_each_change_that_matters_and_outlives_errors() {
    let folder = Folder::sum();
    folder
        .file("a.c", "#include \"a.h\"\nint puts(const char *); int main() { puts(SUM); }")
        .file("a.h", "#define SUM \"4\"");
    // Each change is one rename, so that no run can see half of it.
    let save = |name: &str, text: &str| {
        std::fs::rename(folder.file(".new", text).path(".new"), folder.path(name)).unwrap()
    };
    let watcher = Running::start(&folder, "run --watch --json --junit report.xml");
    assert_eq!(watcher.json()["solutions"][0]["verdict"], "WA");
    save("log.txt", "no reason to run");
    std::thread::sleep(Duration::from_millis(300));
    save("a.h", "#define SUM \"5\"");
    assert_eq!(watcher.json()["ok"], true);
    save("blockhouse.toml", "oops = 1");
    assert!(watcher.json()["error"].as_str().unwrap().contains("oops"));
    save("blockhouse.toml", "");
    assert_eq!(watcher.json()["ok"], true);
    save("1.ans", "6\n");
    assert_eq!(watcher.json()["ok"], false);
    assert_eq!(watcher.interrupt(), Some(130));
}

#[test]
fn raw_passes_case_files_on_as_they_are() {
    let folder = Folder::new();
    folder.file("1.in", "ab\r\n").file("1.ans", "4\n").script("count", "wc -c");
    folder.run("run count --json").exits(1).gives("count", "WA");
    folder.run("run count --raw").exits(0);
    folder.script("zero", "echo 0").script("gen", "echo 1");
    folder
        .run("stress zero --against count --generator gen --count 1 --no-shrink --raw")
        .exits(1)
        .says(" --raw");
    folder.file("1.in", "abc\n").script("gen", "printf 'ab\\r\\n'").script("four", "echo 4");
    folder.run("stress four --against count --generator gen --count 1 --raw").exits(0);
    folder.run("stress four --against count --generator gen --count 1 --no-shrink").exits(1);
}

#[test]
#[ignore = "needs Python"]
fn the_manuals_round_plays_out() {
    crate::docs::follow("contest.md");
}
