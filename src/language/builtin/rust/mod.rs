//! Rust.

mod bundle;
mod edits;
mod macros;
mod porting;
mod tracer;

use std::path::{Path, PathBuf};

use crate::language::crash::{Crash, Fault, marked};
use crate::language::definition::Language;
use crate::language::first_error::FirstError;
use crate::language::scan::{Import, Lookup, after_word, declares_main, first_word, literal};
use crate::language::traits::{Compiler, Linkage, Profiles, Runtime, Syntax, Tool, Traits};

pub fn language() -> Language {
    let rustc = |edition: &str| {
        format!(
            "rustc --edition {edition} -O --cfg ONLINE_JUDGE -C strip=debuginfo -A warnings --crate-name solution \
             --emit link,dep-info=inputs.d {{source}} -o {{binary}}"
        )
    };
    Language::new("rust", "rs", &["2021", "2024"].map(rustc), "{binary}", TRAITS)
}

const TRAITS: Traits = Traits {
    editor_servers: &["rust-analyzer"],
    install: "install Rust with rustup",
    sample: "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
             println!(\"{}\", text.split_whitespace().flat_map(str::parse::<i32>).sum::<i32>()); }\n",
    variant_of: None,
    tools: &[
        Tool {
            ask: &["--print", "sysroot"],
            answer: ("", "bin/rustc"),
            variable: Some("RUSTC"),
            ..Tool::wrapped("rustc")
        },
        Tool { beside: Some("rustc"), ..Tool::named("cargo") },
    ],
    syntax: Syntax {
        family: "rust",
        slash_comments: true,
        starts: |_, code| declares_main(code, "fn"),
        imports,
        linkage: Linkage::Modules,
        opens_files: &["File::create("],
        ..Traits::NONE.syntax
    },
    edits: Some(&edits::EDITS),
    frameworks: &[],
    skeleton: None,
    bundler: Some(bundle::BUNDLER),
    compiler: Compiler {
        advice_flags: "--force-warn unused-variables --force-warn unused-assignments --force-warn unreachable-code",
        static_flags: "-C target-feature=+crt-static -C relocation-model=static",
        linker_flag: "-Clink-arg={word}",
        stack_flags: "-Clink-arg=-Wl,-stack_size,0x20000000",
        dialect_flag: Some("--edition"),
        fails_every_dialect,
        missing_parts: &[("linker `link.exe` not found", BUILD_TOOLS), ("link: extra operand", BUILD_TOOLS)],
        inherits: &["CARGO_HOME", "RUSTFLAGS"],
        homes: &["CARGO_HOME"],
        error_marks: &["error: ", "error["],
        ..Traits::NONE.compiler
    },
    runtime: Runtime {
        is_native: true,
        flush: Some("flush() on the writer"),
        fills_allocations: true,
        crash,
        faults: &[
            ("memory allocation of ", Fault::OutOfMemory),
            ("has overflowed its stack", Fault::StackOverflow),
            ("with overflow", Fault::IntegerOverflow),
            ("out of bounds", Fault::OutOfBounds),
            ("out of range", Fault::OutOfBounds),
        ],
        library: &["/rustc/"],
        ..Traits::NONE.runtime
    },
    profiles: Profiles {
        quick_flags: "-Copt-level=0 -Coverflow-checks=off -Cdebug-assertions=off",
        checked_flags: "-Copt-level=0 -Coverflow-checks=on -Cdebug-assertions=on -Cdebuginfo=1 -Cstrip=none",
        checked_environment: &[("RUST_BACKTRACE", "1")],
        debug_flags: "--cfg LOCAL -Cdebuginfo=2",
        debug_project_environment: &[
            ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true"),
            ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true"),
            ("CARGO_PROFILE_RELEASE_DEBUG", "true"),
        ],
        debugger_breaks: &["rust_panic"],
        listing_flags: "--error-format=json --cap-lints=allow",
        ..Traits::NONE.profiles
    },
};

/// Git for Windows has a `link.exe` too, which is no linker.
const BUILD_TOOLS: &str = "Microsoft's linker was not found; install Visual Studio's Build Tools for C++, or run `rustup default stable-gnu`";

/// Past this many modules that are written in place, the files that they declare are not looked for.
const MOST_INLINE: usize = 64;

fn imports(path: &Path, code: &str) -> Vec<Import> {
    let modules = after_word(code, "mod").map(|rest| rest.split_at(first_word(rest).len()));
    let (outside, inline): (Vec<_>, Vec<_>) =
        modules.partition(|(_, rest)| rest.trim_start().starts_with(';'));
    // A module's own modules lie in a folder of its name.
    let mut folders = vec![PathBuf::new(), path.file_stem().unwrap_or_default().into()];
    for (name, _) in inline.iter().take(MOST_INLINE) {
        folders.extend([folders[0].join(name), folders[1].join(name)]);
    }
    let declared = outside.iter().map(|(name, _)| {
        let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
        Import::new(
            Lookup::Anywhere,
            folders.iter().flat_map(|folder| files.iter().map(|it| folder.join(it))),
        )
    });
    let named = ["path", "include", "include_str", "include_bytes"]
        .into_iter()
        .flat_map(|word| after_word(code, word));
    let named = named.filter_map(|rest| literal(rest, &['=', '!', '(']));
    declared.chain(named.map(|name| Import::new(Lookup::Anywhere, [name]))).collect()
}

/// Edition 2024 adds syntax and changes when borrows end, and a boxed slice's `into_iter`. It mends none of these.
fn fails_every_dialect(error: &FirstError) -> bool {
    let mistakes =
        ["cannot find value", "cannot find function", "cannot find macro", "expected `;`", "expected one of"];
    let of_binding = ["delimiter", "[E0061]", "[E0384]", "[E0432]", "not declared as mutable"];
    let of_types = ["[E0308]", "[E0277]", "[E0599]", "[E0609]", "[E0282]"];
    let has_boxed_slice = error.code.contains("Box<[") || error.code.contains("boxed_slice");
    !error.log.contains("2024")
        && !error.code.contains("Future")
        && (error.says(&mistakes) || error.says(&of_binding) || error.says(&of_types) && !has_boxed_slice)
}

/// The first panic, since `main` often panics in turn as it joins the thread that did.
fn crash(stderr: &str) -> Option<Crash> {
    let (report, _) = marked(stderr, " panicked at ").filter(|(report, _)| report.contains("thread '"))?;
    Some(Crash::new(report.lines().nth(1).unwrap_or_default(), report))
}
