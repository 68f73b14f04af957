//! Go.

use std::path::Path;

use crate::language::crash::{Crash, Fault, last_starting};
use crate::language::definition::Language;
use crate::language::scan::declares_main;
use crate::language::traits::{Compiler, Linkage, Profiles, Runtime, Syntax, Tool, Traits};
use crate::sys::for_this_system;

pub fn language() -> Language {
    let compile = ["go build -buildvcs=false -o {binary} {source}".into()];
    Language::new("go", "go", &compile, "{binary}", TRAITS).with_extra_memory(4)
}

const TRAITS: Traits = Traits {
    editor_servers: &["gopls"],
    install: for_this_system(
        "install Go, as with `apt install golang-go`",
        "install Go, as with `brew install go`",
        "install Go, as with `winget install GoLang.Go`",
    ),
    sample: "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n",
    tools: &[Tool { ask: &["env", "GOROOT"], answer: ("", "bin/go"), ..Tool::named("go") }],
    syntax: Syntax {
        family: "go",
        slash_comments: true,
        starts: |_, code| declares_main(code, "func"),
        linkage: Linkage::Package,
        opens_files: &["os.Create("],
        ..Traits::NONE.syntax
    },
    compiler: Compiler {
        copy_name: Some(plain_name),
        runs_among_copies: true,
        inherits: &["GOROOT", "GOPATH"],
        environment: &[("GOPROXY", "off"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0")],
        homes: &["GOPATH", "GOCACHE"],
        cache: Some("GOCACHE"),
        error_marks: &[".go:"],
        ..Traits::NONE.compiler
    },
    runtime: Runtime {
        environment: &["GOMEMLIMIT={memory}MiB"],
        flush: Some("Flush() on the writer"),
        crash,
        faults: &[
            ("fatal error: runtime: out of memory", Fault::OutOfMemory),
            ("fatal error: out of memory", Fault::OutOfMemory),
            ("fatal error: stack overflow", Fault::StackOverflow),
            ("out of range", Fault::OutOfBounds),
        ],
        library: &["/src/runtime/"],
        ..Traits::NONE.runtime
    },
    profiles: Profiles { debug_flags: "-tags LOCAL", ..Traits::NONE.profiles },
    ..Traits::NONE
};

/// A name of letters, digits and hyphens, since Go passes over `_a.go` and `a_test.go`.
pub fn plain_name(_: &str, file: &Path) -> String {
    let stem = file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{}{stem}.{extension}", if stem.starts_with('-') { "main" } else { "" })
}

fn crash(stderr: &str) -> Option<Crash> {
    let is_certain = last_starting(stderr, "goroutine ").is_some_and(|(_, rest)| rest.ends_with("]:"));
    let fatal = || last_starting(stderr, "fatal error: ").filter(|_| is_certain);
    let (report, cause) =
        last_starting(stderr, "panic: ").or_else(fatal).or(is_certain.then_some((stderr, "")))?;
    Some(Crash { is_certain, ..Crash::new(cause.trim_start_matches("runtime error: "), report) })
}
