//! The shape of the source tree, as `docs/architecture.md` gives it, and made-up trees that break each rule.

mod rules;
mod source;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use self::source::Source;
use crate::folder::repository;
use crate::system::with_slashes;

const NONE: [&str; 0] = [];

fn tree(files: &[(&str, &str)]) -> Vec<Source> {
    files.iter().map(|(file, text)| Source::parse(file, text)).collect()
}

/// Parsing it takes seconds.
static REAL_TREE: LazyLock<Vec<Source>> = LazyLock::new(real_tree);

fn real_tree() -> Vec<Source> {
    let root = repository("src");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let parse = |path: std::path::PathBuf| {
        Source::parse(
            with_slashes(path.strip_prefix(&root).unwrap().into()).to_str().unwrap(),
            &std::fs::read_to_string(&path).unwrap(),
        )
    };
    files.map(parse).collect()
}

#[test]
fn the_source_keeps_the_rules() {
    let (tree, page) = (&*REAL_TREE, std::fs::read_to_string(repository("docs/architecture.md")).unwrap());
    let section = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let layers: Vec<&str> =
        section.lines().filter_map(|line| line.strip_prefix("| `")?.split(['/', '.']).next()).collect();
    let modules = tree.iter().filter_map(|source| source.module.first()).filter(|top| *top != "main");
    let modules: BTreeSet<&str> = modules.map(String::as_str).collect();
    assert_eq!(modules, layers.iter().copied().collect(), "docs/architecture.md lists other modules");
    assert_eq!(rules::upward_imports(tree, &layers), NONE, "these import from a layer above");
    assert_eq!(rules::printing(tree), NONE, "these print");
    assert_eq!(rules::unsafe_code(tree), NONE, "these have unsafe code");
    assert_eq!(rules::knowing_the_system(tree), NONE, "these know which system they are on");
    assert_eq!(rules::knowing_fire_net(tree), NONE, "these know Fire Net");
}

#[test]
fn no_files_of_the_source_import_each_other() {
    assert_eq!(rules::cycles(&REAL_TREE), NONE);
}

#[test]
fn no_debug_output_of_the_source_goes_into_a_hash() {
    assert_eq!(rules::hashing_debug_output(&REAL_TREE), NONE);
}

#[test]
fn an_upward_import_is_seen_in_every_form() {
    let found = |text| {
        let files = [("high.rs", "use crate::low::Y;"), ("low/mod.rs", ""), ("low/inner.rs", text)];
        rules::upward_imports(&tree(&files), &["high", "low"])
    };
    for text in [
        "use crate::high::X;",
        "use crate::high as other;",
        "use crate::{low::{self, Y}, {high::*}};",
        "use super::super::high::X;",
        "mod inline { use super::super::super::high; }",
        "fn f() { g(crate::high::X); }",
        "struct S(Vec<crate::high::X>);",
        "fn f() { assert!(matches!(x, [super::super::high::X, ..])); }",
        "fn f() { crate::high::call!(); }",
        "#[cfg(test)] mod tests { use crate::high::X; }",
    ] {
        assert_eq!(found(text), ["low/inner.rs -> high.rs"], "{text}");
    }
    for text in
        ["use super::Y;", "// crate::high::X", "fn f() { g!(\"crate::high::X\"); }", "use other::high::X;"]
    {
        assert_eq!(found(text), NONE, "{text}");
    }
}

#[test]
fn a_cycle_is_seen_however_long() {
    let found = |text| {
        let files =
            [("m/mod.rs", "mod a; mod b; pub use a::A;"), ("m/a.rs", "use super::b::B;"), ("m/b.rs", text)];
        rules::cycles(&tree(&files))
    };
    assert_eq!(found("fn f() { super::a::g() }"), ["m/a.rs m/b.rs"]);
    assert_eq!(found("use crate::m::A;"), ["m/a.rs m/b.rs m/mod.rs"]);
    assert_eq!(found("pub(in crate::m) struct B; #[cfg(test)] mod tests { use crate::m::A; }"), NONE);
}

/// Checks that `rule` finds each of `broken` in a workflow and none in the file `exempt`, and passes each of `sound`.
#[track_caller]
fn check(rule: fn(&[Source]) -> Vec<String>, exempt: &str, broken: &[&str], sound: &[&str]) {
    for text in broken {
        assert_eq!(rule(&tree(&[("workflow/a.rs", text), (exempt, text)])), ["workflow/a.rs"], "{text}");
    }
    for text in sound {
        assert_eq!(rule(&tree(&[("workflow/a.rs", text)])), NONE, "{text}");
    }
}

#[test]
fn printing_is_seen_outside_the_edges() {
    let broken = [
        "fn f() { if x { std::eprintln!(\"x\") } }",
        "fn f() { g!(dbg!(x)); }",
        "fn f() { writeln!(io::stderr(), \"x\"); }",
        "use std::io::{Write, stdout};",
    ];
    let sound = ["const S: &str = \"println!()\";", "#[cfg(test)] mod tests { fn f() { println!(); } }"];
    check(rules::printing, "cli/run.rs", &broken, &sound);
}

#[test]
fn unsafe_code_is_seen_outside_sys() {
    let broken = ["fn f() { unsafe { g() } }", "unsafe impl Send for S {}", "#![allow(unsafe_code)]"];
    check(rules::unsafe_code, "sys/spawn.rs", &broken, &["/// Not unsafe\nfn is_unsafe() {}"]);
}

#[test]
fn knowledge_of_the_system_is_seen_outside_its_folders() {
    let of_unix = [
        "use std::os::unix::fs::PermissionsExt;",
        "use std::{fs, os::fd::AsFd};",
        "fn f() -> bool { matches!(signal, libc::SIGSEGV) }",
        "use rustix as calls;",
        "use windows_sys::Win32::Foundation::HANDLE;",
        "fn f() { signal_hook::low_level::abort() }",
    ];
    let choosing = [
        "use crate::sys::unix::channel;",
        "use crate::sys::windows::job::Job;",
        "#[cfg(not(target_os = \"linux\"))] fn f() {}",
        "#[cfg_attr(windows, path = \"b.rs\")] mod a;",
        "const A: bool = cfg!(unix);",
        "fn f() { g!(if cfg!(target_family = \"unix\") { 1 } else { 2 }); }",
    ];
    let sound = [
        "use crate::sys::files; /* libc::open */ fn f() { x.windows(2); g(\"libc::open\"); }",
        "#[cfg(test)] mod tests { #[cfg(unix)] use std::os::unix::fs::symlink; }",
    ];
    check(rules::knowing_the_system, "exec/unix/server.rs", &of_unix, &sound);
    check(rules::knowing_the_system, "exec/mod.rs", &choosing, &[]);
    assert_eq!(rules::knowing_the_system(&tree(&[("exec/command.rs", of_unix[0])])), ["exec/command.rs"]);
}

#[test]
fn knowledge_of_fire_net_is_seen() {
    let broken =
        ["fn f() -> bool { name == \"upward_scan.cpp\" }", "struct FireNet;", "fn f() { g!(\"Fire Net\") }"];
    check(rules::knowing_fire_net, "cli/init.rs", &broken, &["/// As in Fire Net.\nfn f() {}"]);
}

#[test]
fn debug_output_in_a_hash_is_seen() {
    let broken = [
        "fn f() { blake3::hash(format!(\"{x:?}\").as_bytes()); }",
        "impl S { fn f() { let text = format!(\"{:#?}\", x); Fingerprint::of(\"a\").with(\"b\", text); } }",
    ];
    let sound = ["fn f() { blake3::hash(format!(\"{x}\").as_bytes()); } fn g() { panic!(\"{x:?}\") }"];
    check(rules::hashing_debug_output, "workflow/tests.rs", &broken, &sound);
}
