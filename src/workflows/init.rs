//! `init`: starting a problem folder, without touching anything that is there.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::diagnostic::{Advice, Context, Result};
use crate::event::Events;
use crate::language::{Languages, template};
use crate::toolchain::on_path;
use crate::writing::write_new;

/// The repository's own problem: each file's path and text. See `build.rs`.
const EXAMPLE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/example.rs"));

const CONFIG: &str = r#"# Every key is optional. Put sources in solutions/, and NAME.in with NAME.ans in cases/.

[limits]
# time = "2s"
# memory = "256MiB"

[check]
# tolerance = 1e-6
# checker = "check.cpp"
"#;

/// The example, less its solutions in a language that is not installed, as long as another is. A search needs a reference
/// that can be built.
fn example_for_here(events: &Events) -> Vec<(&'static str, &'static str)> {
    let languages = Languages::built_in();
    let compiler =
        |name: &str| template::words(languages.of_file(name.as_ref())?.compile.first()?).into_iter().next();
    let compilers = BTreeSet::from_iter(EXAMPLE.iter().filter_map(|(name, _)| compiler(name)));
    let mut missing = Vec::from_iter(compilers.iter().filter(|name| on_path(name).is_none()));
    if missing.len() == compilers.len() {
        missing.clear();
    }
    missing.iter().for_each(|name| {
        events.note(format!("`{name}` was not found, so the solutions that need it are left out"))
    });
    EXAMPLE
        .iter()
        .copied()
        .filter(|(name, _)| compiler(name).is_none_or(|it| !missing.contains(&&it)))
        .collect()
}

/// Writes a new problem into `folder`, and gives the paths of its files.
pub fn init(folder: &Path, example: bool, events: &Events) -> Result<Vec<&'static str>> {
    let files = if example { example_for_here(events) } else { vec![("blockhouse.toml", CONFIG)] };
    let is_new = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    let advice = Advice::with_command("name a new folder, as in `", ["init", "--example", "demo"], "`");
    write_new(&files.iter().map(|(name, text)| (folder.join(name), text)).collect::<Vec<_>>())
        .map_err(|error| if error.help.is_some() { error } else { error.help(advice) })?;
    let mut names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    // A folder that is in use has its own layout already.
    if is_new && !example {
        for name in ["cases/", "solutions/"] {
            fs::create_dir(folder.join(name)).to_path("make", &folder.join(name))?;
            names.push(name);
        }
    }
    Ok(names)
}
