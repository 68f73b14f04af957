//! How often, and how soon, `explain` names the faulty line of the programs in `tests/data/slips`.
//!
//! `cargo bench --bench explain [-- WORD]` takes some minutes, and needs g++, Python and a JDK. With a
//! word, it tries only the slips whose program's path holds it.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde_json::Value;

/// The share of slips whose line must be among the first three findings.
const TARGET: f64 = 0.8;

#[derive(serde::Deserialize)]
struct Corpus {
    slips: Vec<(String, String, String)>,
}

fn blockhouse(folder: &Path, cache: &Path, arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blockhouse"));
    command
        .current_dir(folder)
        .env("BLOCKHOUSE_CACHE", cache)
        .args(arguments)
        .arg("--json")
        .stderr(Stdio::null());
    serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
}

/// Makes a contestant's folder: the spec, a reference, three small cases and the program with the slip.
/// Gives that program's name and the line of the slip.
fn set_up(folder: &Path, cache: &Path, right: &Path, piece: &str, slip: &str) -> (String, usize) {
    let problem = right.parent().unwrap();
    let files = fs::read_dir(problem).unwrap().map(|file| file.unwrap().path());
    let reference = files.filter(|file| file.file_stem().unwrap() == "right").min().unwrap();
    fs::copy(&reference, folder.join("brute").with_extension(reference.extension().unwrap())).unwrap();
    let spec = fs::read_to_string(problem.join("input.spec")).unwrap();
    let small = ["2e5", "1e4", "2e4", "1000", "300", "100", "50"]
        .iter()
        .fold(spec.clone(), |spec, limit| spec.replace(limit, "6"));
    fs::write(folder.join("input.spec"), small.replace("1e9", "20").replace("2e9", "30")).unwrap();
    let made =
        blockhouse(folder, cache, &["cases", "generate", "--count", "3", "--seed", "1", "--out", "cases"]);
    assert_eq!(made["ok"], true, "{made}");
    fs::write(folder.join("input.spec"), spec).unwrap();
    let text = fs::read_to_string(right).unwrap();
    let at = text.find(piece).unwrap_or_else(|| panic!("no `{piece}` in {}", right.display()));
    let name = format!("a.{}", right.extension().unwrap().display());
    fs::write(folder.join(&name), text.replacen(piece, slip, 1)).unwrap();
    (name, text[..at].matches('\n').count() + 1)
}

fn main() -> ExitCode {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/slips");
    let Corpus { mut slips } =
        toml::from_str(&fs::read_to_string(corpus.join("slips.toml")).unwrap()).unwrap();
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    slips.retain(|slip| slip.0.contains(&word));
    let cache = tempfile::tempdir().unwrap();
    let (mut times, mut firsts, mut named) = (Vec::new(), 0, 0);
    for (file, piece, slip) in &slips {
        let folder = tempfile::tempdir().unwrap();
        let (name, line) = set_up(folder.path(), cache.path(), &corpus.join(file), piece, slip);
        let start = Instant::now();
        let result = blockhouse(folder.path(), cache.path(), &["explain", &name]);
        times.push(start.elapsed().as_secs_f64());
        let findings = result["solutions"][0]["findings"].as_array().cloned().unwrap_or_default();
        let place = findings.iter().take(3).position(|finding| finding["line"] == line);
        firsts += usize::from(place == Some(0));
        named += usize::from(place.is_some());
        let outcome = place.map_or("missed".into(), |place| {
            format!("{} {}", findings[place]["kind"].as_str().unwrap(), place + 1)
        });
        println!("{outcome:12} {:5.1} s  {file:25} {}", times[times.len() - 1], slip.trim());
    }
    times.sort_by(f64::total_cmp);
    let (median, longest) = (times.get(times.len() / 2).unwrap_or(&0.0), times.last().unwrap_or(&0.0));
    println!(
        "{named} of {} among the first three findings, {firsts} first; median {median:.1} s, longest {longest:.1} s",
        slips.len()
    );
    if named as f64 >= TARGET * slips.len() as f64 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
