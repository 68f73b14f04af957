//! Embeds the repository's own problem in the binary, for `blockhouse init --example`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const PARTS: [&str; 3] = ["blockhouse.toml", "cases", "solutions"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // `cargo run --release -- run` must not rebuild Blockhouse whenever a solution is edited.
    if env::var("PROFILE").as_deref() != Ok("release") {
        PARTS.iter().for_each(|part| println!("cargo::rerun-if-changed={part}"));
    }
    let mut entries = Vec::new();
    PARTS.iter().try_for_each(|part| collect(Path::new(part), &mut entries))?;
    entries.sort();
    let target = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("example.rs");
    fs::write(target, format!("&[\n{}]", entries.concat()))
}

/// Adds a `(path, text)` literal for each text file at or under `path`.
fn collect(path: &Path, entries: &mut Vec<String>) -> io::Result<()> {
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "target") {
        return Ok(());
    }
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| collect(&entry?.path(), entries));
    }
    if let (Some(name), Ok(text)) = (path.to_str(), fs::read_to_string(path)) {
        entries.push(format!("({name:?}, {text:?}),\n"));
    }
    Ok(())
}
