//! `init`: starting a problem folder, without touching anything that is there.

use std::fs;
use std::path::Path;

use crate::diagnostic::{Advice, Context, Result};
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

/// Writes a new problem into `folder`, and gives the paths of its files.
pub fn init(folder: &Path, example: bool) -> Result<Vec<&'static str>> {
    let files = if example { EXAMPLE } else { &[("blockhouse.toml", CONFIG)] };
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
