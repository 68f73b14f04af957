//! The manual's examples are true, and its links lead somewhere.
//!
//! Each `console` block is run in a fresh copy of Fire Net. Measured figures and spacing do not count,
//! and a line that is only `…` stands for any lines. A page that shows files of its own, each after a line that is only
//! its path in backticks and a colon, is followed from top to bottom in an empty folder, by a test of its subject.

use std::path::{Path, PathBuf};

use crate::folder::{BINARY, Folder, Printed, repository};
use crate::system::search_path_from;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "CHANGELOG.md"].map(repository));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    all_blocks(page).into_iter().filter(|it| it.0 == kind && it.1.is_none()).map(|it| it.2).collect()
}

/// Each block's kind, the path of the file that it shows, and its text.
fn all_blocks(page: &str) -> Vec<(&str, Option<&str>, &str)> {
    let pieces = Vec::from_iter(page.split("\n```"));
    let blocks = pieces.chunks_exact(2).map(|pair| {
        let (kind, text) = pair[1].split_once('\n').unwrap_or((pair[1], ""));
        let line = pair[0].trim_end().lines().next_back().unwrap_or_default();
        let path = line.strip_prefix('`').and_then(|it| it.strip_suffix("`:"));
        (kind, path.filter(|it| !it.contains(['`', ' '])), text)
    });
    blocks.collect()
}

/// Runs the commands of a `console` block, and says how many there are.
fn try_block(folder: &Folder, page: &str, block: &str) -> usize {
    let search_path = search_path_from(Path::new(BINARY).parent().unwrap());
    let block = format!("\n{block}");
    for example in block.split("\n$ ").skip(1) {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let leave = if cfg!(target_os = "linux") { " grade " } else { " grade --no-sandbox " };
        let command = command.replacen(" grade ", leave, 1);
        let printed = Printed::of(folder.command_of("sh", "-c").arg(&command).env("PATH", &search_path));
        let whole = format!("{}{}", printed.stderr, printed.stdout);
        assert!(fits(expected, &printed.stdout) || fits(expected, &whole), "{page}: {command}\n{printed}");
    }
    block.matches("\n$ ").count()
}

/// Writes the files that `page` of the manual shows, and runs its commands.
pub fn follow(page: &str) {
    let (folder, text) = (Folder::new(), std::fs::read_to_string(repository("docs").join(page)).unwrap());
    let mut tried = 0;
    for block in all_blocks(&text) {
        match block {
            (_, Some(path), text) => _ = folder.file(path, format!("{text}\n")),
            ("console", None, text) => tried += try_block(&folder, page, text),
            _ => {}
        }
    }
    assert!(tried > 0, "{page} shows no command");
}

/// The text without spaces, with `#` for each time, size and seed, and `@` for a path into the cache.
fn masked(text: &str) -> String {
    let spaced = text.replace(['(', ')', ':', '{', '}', '"'], " ").replace(", ", " ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let mut masked = String::new();
    let mut index = 0;
    while let Some(word) = words.get(index) {
        let number = word.starts_with(|first: char| first.is_ascii_digit());
        let unit = words.get(index + 1).map(|next| next.trim_end_matches([',', '.', ';']));
        let measured = number && unit.is_some_and(|unit| ["ms", "s", "KiB", "MiB"].contains(&unit));
        let named = index > 0 && ["_ms", "_kib", "seed"].iter().any(|end| words[index - 1].ends_with(end));
        masked += match word {
            _ if measured || number && named => "#",
            _ if word.contains("/blockhouse-1/") => "@",
            _ => word,
        };
        index += 1 + usize::from(measured);
    }
    masked.replace(',', "")
}

fn fits(expected: &str, printed: &str) -> bool {
    let lines: Vec<&str> = expected.lines().collect();
    let pieces: Vec<String> =
        lines.split(|line| line.trim() == "…").map(|lines| masked(&lines.join("\n"))).collect();
    let printed = masked(printed);
    let [first, middle @ .., last] = &pieces[..] else { return pieces[0] == printed };
    let after = |rest: &str, piece: &String| Some(rest.split_once(piece.as_str())?.1.to_owned());
    let rest = printed.strip_prefix(first.as_str()).map(str::to_owned);
    middle.iter().fold(rest, |rest, piece| after(&rest?, piece)).is_some_and(|rest| rest.ends_with(last))
}

#[test]
fn an_example_fits_only_what_says_the_same() {
    assert!(fits("AC a  1 ms  980 KiB\n…\nend", "AC a 2.5 s 1.2 MiB\nmore\nend\n"));
    assert!(!fits("AC a 1 ms\n…", "WA a 1 ms\n"));
    assert!(!fits("…\nexpected 2\n…", "expected 3\n"));
    assert!(!fits("one", "one\ntwo"));
}

#[test]
fn console_examples_print_what_they_show() {
    // One folder and one cache for all, so that each solution is compiled once.
    let folder = Folder::new();
    let mut tried = 0;
    for (path, page) in
        pages().into_iter().filter(|(_, page)| all_blocks(page).iter().all(|it| it.1.is_none()))
    {
        for block in blocks(&page, "console") {
            std::fs::remove_dir_all(&folder.root).unwrap();
            folder
                .copy("solutions", "solutions")
                .copy("cases", "cases")
                .copy("blockhouse.toml", "blockhouse.toml");
            tried += try_block(&folder, &path.to_string_lossy(), block);
        }
    }
    assert!(tried >= 8, "{tried}");
}

#[test]
fn toml_examples_are_valid_configs() {
    let folder = Folder::sum();
    for program in ["solutions/brute.py", "gen.py", "check.cpp", "check.py", "interact.py", "validate.cpp"] {
        folder.file(program, "");
    }
    for group in ["small", "large", "hidden", "sample", "samples", "public", "secret", "visible"] {
        folder.file(&format!("cases/{group}/1.in"), "").file(&format!("cases/{group}/1.ans"), "");
    }
    let pages = pages();
    let configs: Vec<_> = pages.iter().flat_map(|(_, page)| blocks(page, "toml")).collect();
    assert!(configs.len() >= 2);
    for config in configs {
        let (users, problems) = if config.starts_with("# config.toml") { (config, "") } else { ("", config) };
        folder.user_config(users).file("blockhouse.toml", problems).run("cases list").exits(0);
    }
}

#[test]
fn links_lead_somewhere() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "")
            .trim()
            .replace(' ', "-")
    };
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, section) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(file.exists(), "{}: {target}", path.display());
            let text = std::fs::read_to_string(file).unwrap_or_default();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            assert!(
                section.is_empty() || headings.any(|it| anchor(it) == section),
                "{}: {target}",
                path.display()
            );
        }
    }
}
