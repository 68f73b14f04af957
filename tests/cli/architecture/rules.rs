//! The rules of `docs/architecture.md`. Each gives what breaks it in a tree of sources.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{Code, Path, Source};

/// The file that `path` leads to from `source`, unless that is in another crate.
fn target<'a>(tree: &'a [Source], source: &Source, path: &Path) -> Option<&'a Source> {
    let (path, least) = match path.split_first()? {
        (first, rest) if first == "crate" => (rest.to_vec(), 0),
        _ => ([&source.module[..], path].concat(), source.module.len() + 1),
    };
    let around = tree.iter().filter(|it| it.module.len() >= least && path.starts_with(&it.module));
    around.max_by_key(|it| it.module.len())
}

/// `layers` are the top modules, highest first. This rule holds for unit tests too.
pub fn upward_imports(tree: &[Source], layers: &[&str]) -> Vec<String> {
    let level = |source: &Source| {
        layers.iter().position(|layer| source.module.first().is_some_and(|top| top == layer))
    };
    let mut found = BTreeSet::new();
    for source in tree.iter().filter(|source| level(source).is_some()) {
        let paths = source.product.iter().chain([&source.tests]).flat_map(|code| &code.paths);
        let above =
            paths.filter_map(|path| target(tree, source, path)).filter(|it| level(it) < level(source));
        found.extend(above.map(|it| format!("{} -> {}", source.file, it.file)));
    }
    found.into_iter().collect()
}

/// Each set of files that all reach each other by imports. `mod x;` is no import.
pub fn cycles(tree: &[Source]) -> Vec<String> {
    let imports = |source: &Source| -> BTreeSet<&str> {
        let paths = source.product.iter().flat_map(|code| &code.paths);
        let files = paths.filter_map(|path| target(tree, source, path)).map(|it| it.file.as_str());
        files.filter(|file| *file != source.file).collect()
    };
    let imports: BTreeMap<&str, _> =
        tree.iter().map(|source| (source.file.as_str(), imports(source))).collect();
    let reach = |from: &str| {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(&imports[from]));
        while let Some(&file) = pending.pop() {
            if seen.insert(file) {
                pending.extend(&imports[file]);
            }
        }
        seen
    };
    let reached: BTreeMap<&str, _> = imports.keys().map(|&file| (file, reach(file))).collect();
    let cycles = reached.iter().map(|(file, others)| {
        others.iter().copied().filter(|other| reached[other].contains(file)).collect::<Vec<_>>().join(" ")
    });
    cycles.filter(|cycle| !cycle.is_empty()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The files, but for those under `exempt`, in whose product some function `breaks` a rule.
fn files_where(tree: &[Source], exempt: &[&str], breaks: impl Fn(&Code) -> bool) -> Vec<String> {
    let bound = tree.iter().filter(|source| !exempt.iter().any(|start| source.file.starts_with(start)));
    bound.filter(|source| source.product.iter().any(&breaks)).map(|source| source.file.clone()).collect()
}

pub fn printing(tree: &[Source]) -> Vec<String> {
    let is_stream = |path: &Path| matches!(&path[..], [.., from, name] if (from == "io" || from == "anstream") && (name == "stdout" || name == "stderr"));
    let prints = |name: &String| ["print", "println", "eprint", "eprintln", "dbg"].contains(&name.as_str());
    // The probe is a program of its own, whose output goes to Blockhouse.
    files_where(tree, &["cli/", "report/console.rs", "exec/self_test/probe.rs"], |code| {
        code.macros.iter().any(prints) || code.paths.iter().any(is_stream)
    })
}

pub fn unsafe_code(tree: &[Source]) -> Vec<String> {
    let is_unsafe = |source: &&Source| source.tokens.iter().any(|it| it == "unsafe" || it == "unsafe_code");
    let outside = tree.iter().filter(|source| !source.file.starts_with("sys/"));
    outside.filter(is_unsafe).map(|source| source.file.clone()).collect()
}

/// The help in `cli/` may name the example.
pub fn knowing_fire_net(tree: &[Source]) -> Vec<String> {
    files_where(tree, &["cli/"], |code| {
        let mut words =
            code.names.iter().chain(&code.strings).map(|it| it.to_lowercase().replace([' ', '_', '-'], ""));
        words.any(|word| word.contains("firenet") || word.contains("upwardscan"))
    })
}

/// A function that both formats with `{:?}` and hashes. Text that goes from one function to another is not followed.
pub fn hashing_debug_output(tree: &[Source]) -> Vec<String> {
    let hashes =
        |name: &String| ["blake3", "hash", "hasher", "fingerprint"].contains(&name.to_lowercase().as_str());
    files_where(tree, &[], |code| {
        code.strings.iter().any(|text| text.contains("?}")) && code.names.iter().any(hashes)
    })
}

/// The files that use a name which only Unix has, or import from a folder `unix`, or ask which system they are on.
/// `exec/` and `sys/` may choose their system's folder. Tests may do anything.
pub fn knowing_the_system(tree: &[Source]) -> Vec<String> {
    const OF_SYSTEM: [&str; 4] = ["libc", "rustix", "signal_hook", "windows_sys"];
    let is_of_system =
        |path: &Path| OF_SYSTEM.contains(&path[0].as_str()) || path.starts_with(&["std".into(), "os".into()]);
    // `windows` is also a method of slices.
    let is_behind_seam =
        |path: &Path| path.iter().any(|name| name == "unix" || name == "windows" && path.len() > 1);
    let asks = |name: &String| name.starts_with("target_") || name == "unix" || name == "windows";
    let mut found = files_where(
        tree,
        &["exec/unix/", "exec/windows/", "sys/unix/", "sys/windows/", "toolchain/host.rs"],
        |code| code.paths.iter().any(is_of_system),
    );
    found.extend(files_where(tree, &["exec/", "sys/", "toolchain/host.rs"], |code| {
        code.paths.iter().any(is_behind_seam) || code.conditions.iter().any(asks)
    }));
    found.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
}
