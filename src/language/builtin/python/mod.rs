//! Python, and what PyPy shares with it.

mod caller;
mod edits;
mod frameworks;
mod porting;
mod tracer;

use std::path::{Path, PathBuf};

use crate::exec::{ForkServer, Loading, Runner};
use crate::language::crash::{Crash, Fault, last_starting};
use crate::language::definition::Language;
use crate::language::scan::{Import, Lookup, after_word, first_word, literal};
use crate::language::traits::{Compiler, Linkage, Profiles, Runtime, Seeds, Syntax, Tool, Traits};

/// The arguments that check a file's syntax without running it.
pub const PARSE: &str =
    r#"-I -S -W ignore -c "p=__import__('sys').argv[1];compile(open(p,'rb').read(),p,'exec')" {source}"#;

pub fn language() -> Language {
    Language::new("python", "py py3", &[format!("python3 {PARSE}")], "python3 {source}", TRAITS)
        .with_extra_memory(16)
}

pub const TRAITS: Traits = Traits {
    editor_servers: &["pyright-langserver", "basedpyright-langserver", "pylsp", "ty"],
    install: "install Python 3, as with `apt install python3`",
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
        imports,
        linkage: Linkage::Scripts,
        usual_entries: &["__main__.py", "main.py"],
        package_files: &["__init__.py", "__main__.py"],
        test_libraries: &["unittest", "pytest"],
        ..Traits::NONE.syntax
    },
    edits: Some(&edits::EDITS),
    frameworks: frameworks::FRAMEWORKS,
    compiler: Compiler {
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
        library: &["/lib/python", "/lib/pypy"],
        ..Traits::NONE.runtime
    },
    profiles: Profiles { start_ms: 40, ..Traits::NONE.profiles },
};

const TRACEBACK: &str = "Traceback (most recent call last)";

/// Modules that an interpreter may hold already, and then takes in place of a file with the same name.
const PRELOADED: &str = "abc array atexit binascii builtins cmath codecs encodings errno fcntl gc io itertools \
                         marshal math os posix select site stat sys time unicodedata zlib";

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

fn imports(_: &Path, code: &str) -> Vec<Import> {
    let code = code.replace("\\\n", " ");
    let added = code.lines().filter(|line| line.contains("sys.path"));
    let added: Vec<&str> = added.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).collect();
    let (mut imports, mut long_string, mut rest) = (Vec::new(), None, code.as_str());
    for line in code.split_inclusive('\n') {
        // With the path changed, there is no telling which file a name leads to.
        let is_certain = long_string.is_none() && added.is_empty();
        let mut start = 0;
        for statement in line.split([';', ':']) {
            let is_first = start == 0 && !statement.starts_with([' ', '\t']);
            for module in modules(statement.trim(), &rest[start..]) {
                imports.extend(files(&module, is_certain && is_first, &added));
            }
            start += statement.len() + 1;
        }
        for quotes in ["\"\"\"", "'''"] {
            if line.matches(quotes).count() % 2 == 1 && long_string.is_none_or(|open| open == quotes) {
                long_string = long_string.xor(Some(quotes));
            }
        }
        rest = &rest[line.len()..];
    }
    let dynamic = ["import_module", "__import__"].into_iter().flat_map(|call| after_word(&code, call));
    imports
        .extend(dynamic.filter_map(|rest| literal(rest, &['('])).flat_map(|name| files(name, false, &added)));
    imports
}

/// The dotted names that `statement` imports. `onward` is the code from its start, for a list in brackets.
fn modules(statement: &str, onward: &str) -> Vec<String> {
    let names = |list: &str| -> Vec<String> {
        let items = list.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(','));
        items.filter_map(|item| item.split_whitespace().next()).map(Into::into).collect()
    };
    if let Some(list) = statement.strip_prefix("import ") {
        return names(list);
    }
    let Some((package, list)) = statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import"))
    else {
        return Vec::new();
    };
    let in_brackets = onward.split(['(', ')']).nth(1).filter(|_| list.trim_start().starts_with('('));
    let package = package.trim();
    let dot = if package.ends_with('.') { "" } else { "." };
    names(in_brackets.unwrap_or(list)).iter().map(|name| format!("{package}{dot}{name}")).collect()
}

/// The file of `module`, and of each package on the way to it. `added` are more folders to search.
fn files(module: &str, is_certain: bool, added: &[&str]) -> Vec<Import> {
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    let lookup = match dots {
        _ if !is_certain => Lookup::Anywhere,
        0 if PRELOADED.split(' ').any(|it| it == first_word(name)) => Lookup::Anywhere,
        0 => Lookup::AtEntry,
        _ => Lookup::Beside,
    };
    let mut path = PathBuf::from("../".repeat(dots.saturating_sub(1)));
    let import = |part: &str| {
        path.push(part);
        let own = [path.join("__init__.py"), path.with_extension("py")];
        let folders = [""].iter().chain(added).map(Path::new);
        Import::new(lookup, folders.flat_map(|folder| own.iter().map(|file| folder.join(file))))
    };
    name.split('.').take(32).map(import).collect()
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
