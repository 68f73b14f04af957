//! The shape of the source tree, as `docs/architecture.md` gives it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::folder::repository;

/// The modules in the order of the page's table, top first.
fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let names = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(['/', '.']).next());
    names.map(Into::into).collect()
}

/// Each file of each module, with its text less comments.
fn sources() -> Vec<(String, PathBuf, String)> {
    let files = walkdir::WalkDir::new(repository("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let read = |path: PathBuf| {
        let module = path.strip_prefix(repository("src")).unwrap().with_extension("");
        let module = module.iter().next().unwrap().to_str().unwrap().to_owned();
        let text = std::fs::read_to_string(&path).unwrap();
        (
            module,
            path,
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
        )
    };
    files.map(read).filter(|(module, ..)| module != "main" && module != "lib").collect()
}

/// The modules that `crate::a` and `crate::{a, b::{c}}` name.
fn imports(text: &str) -> BTreeSet<String> {
    let word =
        |text: &str| text.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let mut named = BTreeSet::new();
    // One that follows a quote is text, such as the code that `mutate` writes.
    let paths = text.match_indices("crate::").filter(|(at, _)| !text[..*at].ends_with('"'));
    for path in paths.map(|(at, start)| &text[at + start.len()..]) {
        named.insert(word(path));
        let mut depth = 0;
        for (at, character) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => drop(named.insert(word(&path[at + 1..]))),
                _ => {}
            }
        }
    }
    named.remove("");
    named
}

#[test]
fn the_reader_of_imports_sees_every_form() {
    let found = imports("use crate::{a, b::{x, y}, c};\nlet z = crate::d::e();");
    assert_eq!(found, ["a", "b", "c", "d"].map(String::from).into());
}

#[test]
fn imports_point_down() {
    let (layers, sources) = (layers(), sources());
    let modules: BTreeSet<_> = sources.iter().map(|(module, ..)| module.clone()).collect();
    assert_eq!(modules, layers.iter().cloned().collect(), "docs/architecture.md lists other modules");
    let level = |module: &str| layers.iter().position(|layer| layer == module).expect(module);
    for (module, path, text) in &sources {
        for import in imports(text) {
            assert!(
                level(&import) >= level(module),
                "{} imports {import}, which is above it",
                path.display()
            );
        }
    }
}

#[test]
fn only_the_edges_print_or_are_unsafe_and_nothing_knows_fire_net() {
    for (module, path, text) in sources().into_iter().filter(|(_, path, _)| !path.ends_with("tests.rs")) {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let prints = code.lines().any(|line| {
            ["println!(", "eprintln!(", "print!("].iter().any(|it| line.trim_start().starts_with(it))
        });
        assert!(!prints || module == "language", "{} prints", path.display());
        assert!(module == "sys" || !code.contains("unsafe_code"), "{} allows unsafe code", path.display());
        assert!(module == "cli" || !code.contains("upward_scan"), "{} knows Fire Net", path.display());
    }
}
