//! A Python forked from a server is like a fresh one.

use std::collections::HashSet;
use std::fs::File;
use std::io::{IoSlice, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Output, Stdio};

use rustix::net;

use crate::folder::Folder;

#[rustfmt::skip]
const SCRIPTS: &[&str] = &[
    // What a script starts with.
    "import sys\nprint(sys._getframe().f_back, sys.getrecursionlimit())",
    "def f(k):\n try: return f(k + 1)\n except RecursionError: return k\nprint(f(0))",
    "import sys\nprint(sorted(sys.modules))",
    "import sys, collections\nprint(sorted(sys.modules))\nimport heapq\nprint(sorted(sys.modules))",
    "import collections\nprint(hasattr(collections, 'abc'))\nimport typing",
    "import sys\ninput = sys.stdin.readline\nimport heapq, json\nprint(list(sys.modules)[-3:])\nimport re",
    "import sys\nprint(sys.flags, sys.argv, getattr(sys, 'orig_argv', 0), sys.path, sys.exc_info())",
    "print(list(globals()), __name__, __file__, __doc__, __spec__, __package__, type(__loader__))",
    "import os\nprint(sorted(os.environ.items()), os.listdir('/proc/self/fd'), os.getcwd())",
    "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr:\n print(s.mode, s.name, s.encoding, s.errors, \
     s.line_buffering, s.seekable(), s.isatty(), s.fileno(), s.buffer.mode, type(s.buffer))",
    "import os, sys\nprint(os.fstat(0).st_size, input(), repr(sys.stdin.read()))",
    "import gc\nprint(gc.isenabled(), hasattr(gc, 'get_freeze_count') and gc.get_freeze_count())",
    "import signal\nprint([signal.getsignal(s) for s in (2, 13, 15, 17)], signal.pthread_sigmask(0, []))",
    "import threading as t\nprint(t.active_count(), t.current_thread().name, t.main_thread().is_alive())",
    "import random\nrandom.seed(1)\nprint(random.random())",
    // How it ends.
    "import sys\nprint(5)\nsys.exit(3)",
    "exit('why')",
    "print(5)\nexit()",
    "globals().clear()\nraise SystemExit(4)",
    "def f(): 1 / 0\nprint(5)\nf()",
    "raise KeyboardInterrupt",
    "import os\nprint(5)\nos._exit(0)",
    "import os\nprint(5)\nos.close(1)",
    "import os\nprint(5)\nos.write(1, b'6')",
    "o = open(1, 'w')\ndef f(): pass\no.write('5')",
    "import sys\nsys.o = open(1, 'w')\ndef f(): pass\nsys.o.write('5')",
    "import sys\nsys.stdout = open(1, 'w', buffering=9999)\nprint(5)",
    "import sys, io\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(5)",
    "import sys\nprint(5)\nsys.stdout.close()",
    "class A:\n def __del__(self): print(5)\na = A()",
    "def g():\n try: yield\n finally: print(5)\nit = g()\nnext(it)",
    "import _weakref\nclass A: pass\na = A()\nr = _weakref.ref(a, lambda _, p=print: p(5))",
    "import threading\nthreading.Timer(0.02, print, [5]).start()",
    "import atexit\natexit.register(print, 5)",
];

fn python(folder: &Folder, name: &str) -> Command {
    let mut command = Command::new(name);
    command.arg(folder.path("a.py")).current_dir(&folder.root).env_clear();
    command.env("PATH", "/usr/local/bin:/usr/bin:/bin").env("LANG", "C.UTF-8");
    command.stdin(File::open(folder.path("1.in")).unwrap()).stdout(Stdio::piped());
    command
}

/// The second run from one server, asked for as Blockhouse asks.
fn forked(folder: &Folder, name: &str) -> Output {
    let (unix, packets) = (net::AddressFamily::UNIX, net::SocketType::SEQPACKET);
    let (socket, theirs) = net::socketpair(unix, packets, net::SocketFlags::CLOEXEC, None).unwrap();
    let mut server =
        python(folder, name).env("PYTHONPATH", folder.path("server")).stderr(theirs).spawn().unwrap();
    let receive = || {
        let mut bytes = [0; 256];
        let length = rustix::io::read(&socket, &mut bytes).unwrap();
        bytes[..length].to_vec()
    };
    assert_eq!(receive(), u64::from(std::process::id()).to_le_bytes());
    let mut request = [60, 0, 1 << 30, 0, 3].map(u64::to_le_bytes).concat();
    request.extend(format!("{}\0python\0a.py\0word\0", folder.root.display()).bytes());
    let [_, second] = [(); 2].map(|()| {
        let [(stdout, out), (stderr, err)] = [(); 2].map(|()| std::io::pipe().unwrap());
        let streams: [OwnedFd; 3] = [File::open(folder.path("1.in")).unwrap().into(), out.into(), err.into()];
        let fds = streams.each_ref().map(AsFd::as_fd);
        let mut space = [std::mem::MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = net::SendAncillaryBuffer::new(&mut space);
        control.push(net::SendAncillaryMessage::ScmRights(&fds));
        net::sendmsg(&socket, &[IoSlice::new(&request)], &mut control, net::SendFlags::empty()).unwrap();
        drop(streams);
        let [stdout, stderr] = [stdout, stderr].map(|mut pipe| {
            let mut bytes = Vec::new();
            pipe.read_to_end(&mut bytes).unwrap();
            bytes
        });
        let status = ExitStatus::from_raw(i32::from_le_bytes(receive()[16..20].try_into().unwrap()));
        Output { status, stdout, stderr }
    });
    drop(socket);
    server.wait().unwrap();
    second
}

/// `BLOCKHOUSE_TEST_PYTHONS` names other interpreters to try, with spaces between them.
#[test]
#[ignore = "needs Python"]
fn a_forked_script_prints_and_ends_as_a_fresh_one_does() {
    let folder = Folder::sum();
    folder
        .copy("src/language/builtin/python/fork_server.py", "server/sitecustomize.py")
        .file("1.in", "2 3\r\n4\n");
    let mut differences = Vec::new();
    for name in std::env::var("BLOCKHOUSE_TEST_PYTHONS").unwrap_or("python3".into()).split(' ') {
        for script in SCRIPTS {
            folder.file("a.py", script);
            let (fresh, forked) =
                (python(&folder, name).arg("word").output().unwrap(), forked(&folder, name));
            if fresh != forked {
                differences.push(format!("{name}: {script}\n{fresh:?}\n{forked:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

/// Searches 70 inputs with a script that starts with `start`. Gives what `noted` was in each forked run.
fn noted_when_forked(folder: &Folder, start: &str, noted: &str) -> Vec<String> {
    let log = folder.shared("log");
    folder.file(&log, "");
    let script = format!(
        "{start}\nif b'/server' in open('/proc/self/environ', 'rb').read():\n \
         with open({log:?}, 'a') as log: print({noted}, file=log)\nprint(input())"
    );
    folder.file("a.py", script).script("brute", "cat").file("input.spec", "1..70\n");
    folder
        .run(&format!("stress a.py --against brute {} -j1", folder.counting()))
        .exits(0)
        .never_says("warning");
    folder.read(&log).lines().map(Into::into).collect()
}

#[test]
#[ignore = "needs Python"]
fn a_search_forks_most_runs_under_several_hash_seeds() {
    let noted = noted_when_forked(&Folder::new(), "import random", "hash('a'), random.random()");
    let distinct =
        |column| noted.iter().map(|line| line.split(' ').nth(column)).collect::<HashSet<_>>().len();
    assert!(noted.len() >= 20 && (2..5).contains(&distinct(0)), "{noted:?}");
    assert_eq!(distinct(1), noted.len());
}

#[test]
#[ignore = "needs Python"]
fn a_module_beside_the_script_is_not_replaced_by_a_preloaded_one() {
    let folder = Folder::new();
    let noted = noted_when_forked(folder.file("heapq.py", "OWN = 7"), "import heapq", "heapq.OWN");
    assert!(noted.len() >= 20 && noted.iter().all(|line| line == "7"), "{noted:?}");
}

#[test]
#[ignore = "needs Python"]
fn only_a_search_forks_and_no_run_sees_the_state_of_another() {
    let folder = Folder::new();
    let noted = noted_when_forked(
        &folder,
        "import sys\nsys.runs = getattr(sys, 'runs', 0) + 1",
        "sys.runs, __name__",
    );
    assert!(noted.len() >= 20 && noted.iter().all(|line| line == "1 __main__"), "{noted:?}");
    for case in 1..=8 {
        folder
            .file(&format!("{case}.in"), format!("{case}\n"))
            .file(&format!("{case}.ans"), format!("{case}\n"));
    }
    folder.file("log.txt", "").run("run a.py -j1").exits(0);
    assert_eq!(folder.read("log.txt"), "");
}
