//! Python, and what PyPy shares with it.

mod bundle;
mod caller;
mod edits;
mod frameworks;
mod imports;
mod porting;
mod skeleton;
mod tracer;

use std::path::Path;

use crate::exec::{ForkServer, Loading, Runner};
use crate::language::added_code::{DeepStack, Seeds};
use crate::language::crash::{Crash, Fault, last_starting};
use crate::language::definition::Language;
use crate::language::scan::{first_word, mentions};
use crate::language::traits::{Compiler, Linkage, Profiles, Runtime, Syntax, Tool, Traits};
use crate::sys::for_this_system;
use crate::units::Bytes;

/// The arguments that check a file's syntax without running it.
pub const PARSE: &str =
    r#"-I -S -W ignore -c "p=__import__('sys').argv[1];compile(open(p,'rb').read(),p,'exec')" {source}"#;

pub fn language() -> Language {
    Language::new("python", "py py3", &[format!("python3 {PARSE}")], "python3 {source}", TRAITS)
        .with_extra_memory(16)
}

pub const TRAITS: Traits = Traits {
    editor_servers: &["pyright-langserver", "basedpyright-langserver", "pylsp", "ty"],
    install: for_this_system(
        "install Python 3, as with `apt install python3`",
        "install Python 3, as with `brew install python`",
        "install Python 3, as with `winget install Python.Python.3.13`",
    ),
    sample: "print(sum(map(int, input().split())))\n",
    variant_of: None,
    tools: &[Tool {
        ask: &["-c", "import sys; print(sys.executable)"],
        list_search_path: &["-c", "import sys; print(*sys.path, sep='\\n')"],
        ..Tool::named("python")
    }],
    syntax: Syntax {
        family: "python",
        starts,
        imports: imports::imports,
        linkage: Linkage::Scripts,
        usual_entries: &["__main__.py", "main.py"],
        package_files: &["__init__.py", "__main__.py"],
        test_libraries: &["unittest", "pytest"],
        ..Traits::NONE.syntax
    },
    edits: Some(&edits::EDITS),
    frameworks: frameworks::FRAMEWORKS,
    skeleton: Some(&skeleton::SKELETON),
    bundler: Some(bundle::BUNDLER),
    compiler: Compiler {
        locale_flags: &["-Xutf8"],
        error_marks: &["Error: "],
        // The frame of `PARSE` itself.
        noise: &[TRACEBACK, "  File \"<string>\", line 1"],
        ..Traits::NONE.compiler
    },
    runtime: Runtime {
        runner: Runner::ForkServer(&ForkServer {
            words: 2,
            plain_runs: 0,
            runs: (16, 1500),
            loading: Loading::Module {
                file_name: "sitecustomize.py",
                source: include_str!("fork_server.py"),
                search_path: "PYTHONPATH",
            },
        }),
        prelude: Some((caller::CALLER.script, include_str!("caller.py"))),
        caller: Some(caller::CALLER),
        deep_stack: Some(DeepStack {
            file_name: "deep_stack.py",
            source: include_str!("deep_stack.py"),
            // Windows gives Python's threads less than 256 MiB.
            size: Bytes::mib(255),
            suits: |code| {
                mentions(code, "stack_size")
                    || mentions(code, "setrecursionlimit")
                        && !OF_MAIN_THREAD.iter().any(|it| mentions(code, it))
            },
        }),
        inherits: &["PYTHONPATH", "PYTHONHOME"],
        environment: &["PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1"],
        seeds: Seeds { environment: &[("PYTHONHASHSEED", "0")], agent: None },
        module_path: Some("PYTHONPATH"),
        user_folders: &[(".local", "PYTHONUSERBASE")],
        demanding_modules: &[
            "/multiprocessing/synchronize.py",
            "/multiprocessing/forkserver.py",
            "/multiprocessing/heap.py",
            "/multiprocessing/connection.py",
            "/multiprocessing/popen_fork.py",
        ],
        end_of_input: &["EOFError"],
        flush: Some("print(…, flush=True)"),
        unbuffered: Some("PYTHONUNBUFFERED"),
        crash,
        faults: &[
            ("\nMemoryError", Fault::OutOfMemory),
            ("_ArrayMemoryError", Fault::OutOfMemory),
            ("\nRecursionError", Fault::StackOverflow),
            ("IndexError", Fault::OutOfBounds),
        ],
        library: &["/lib/python", "/lib/pypy", "/Lib/site-packages/"],
        ..Traits::NONE.runtime
    },
    profiles: Profiles { start_ms: 40, ..Traits::NONE.profiles },
};

/// Modules that can tell the main thread from another.
const OF_MAIN_THREAD: [&str; 6] =
    ["signal", "threading", "multiprocessing", "concurrent", "asyncio", "tkinter"];

const TRACEBACK: &str = "Traceback (most recent call last)";

fn starts(path: &Path, code: &str) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    stem == "__main__" || stem != "__init__" && code.lines().any(runs)
}

/// Whether a line does work as soon as its file is run: it is not indented, and reads, prints or calls.
fn runs(line: &str) -> bool {
    let first = first_word(line);
    match first {
        "" | "def" | "class" | "import" | "from" => false,
        "if" => line.contains("__main__"),
        "while" | "print" => true,
        _ if line.contains("lambda") => false,
        _ => {
            line[first.len()..].starts_with('(')
                || ["input(", "open(0", "stdout.write(", ".start("].iter().any(|call| line.contains(call))
                || line.contains("stdin") && line.contains([')', ':'])
        }
    }
}

/// The last traceback. A long one may have lost its first line, and a syntax error in the entry has none.
fn crash(stderr: &str) -> Option<Crash> {
    let headed = last_starting(stderr, TRACEBACK).map(|(report, _)| report);
    let innermost =
        last_starting(headed.unwrap_or(stderr), "  File \"").filter(|(_, rest)| rest.contains("\", line "));
    let ending = innermost.map(|(ending, _)| ending).or(headed)?;
    let cause =
        ending.lines().skip(1).find(|line| !line.starts_with(' ') && line.contains(char::is_alphabetic));
    let frames = headed.unwrap_or(stderr).lines().rev().filter(|line| line.starts_with("  File \""));
    Some(Crash::new(cause.unwrap_or_default(), &frames.collect::<Vec<_>>().join("\n")))
}
