//! The `[languages.NAME]` tables, which a problem's config and the user's both have; and the user's config.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::document::{Document, Entry};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::{LanguageChange, Languages, config_path};
use crate::text;
use crate::units::{Bytes, parse_bytes};

pub const LARGEST: Bytes = Bytes::mib(1);

pub const KEYS: &[&str] =
    &["extensions", "compile", "run", "flags", "debug-flags", "read", "time-factor", "extra-memory"];

/// What `blockhouse/config.toml` in the user's config folder says.
#[derive(Debug)]
pub struct UserConfig {
    pub languages: Languages,
    /// Each language that has a template for new sources, in the order of the file.
    pub templates: Vec<(String, PathBuf)>,
}

impl UserConfig {
    /// Where it is, or would be.
    pub fn path() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("blockhouse/config.toml"))
    }

    /// With no file at `path`, the defaults.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let mut config = Self { languages: Languages::built_in(), templates: Vec::new() };
        let Some(path) = path.filter(|path| path.symlink_metadata().is_ok()) else { return Ok(config) };
        let document = Document::toml(&path.to_string_lossy(), text::read(path, LARGEST)?)?;
        for entry in document.entries()? {
            if entry.key != "languages" {
                let advice = "this file takes only [languages.NAME] tables; the rest is for a problem's blockhouse.toml";
                return Err(entry.error_at_key(format!("unknown key `{}`", entry.key), advice));
            }
            for table in entry.entries()? {
                apply(&mut config.languages, &table, |entry| {
                    if entry.key != "template" {
                        return Err(unknown(entry));
                    }
                    let template = config_path(entry.string()?, path.parent().unwrap_or(path));
                    config.templates.push((table.key.into(), template));
                    Ok(())
                })?;
            }
        }
        Ok(config)
    }
}

fn unknown(entry: &Entry) -> Diagnostic {
    let keys = || KEYS.iter().copied().chain(["template"]);
    let advice = match crate::diagnostic::nearest(entry.key, keys()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys here are {}", keys().collect::<Vec<_>>().join(", ")),
    };
    entry.error_at_key(format!("unknown key `{}`", entry.key), advice)
}

/// Changes `languages` as one `table` says. A key that is not among `KEYS` goes to `other`.
pub fn apply(
    languages: &mut Languages,
    table: &Entry,
    mut other: impl FnMut(&Entry) -> Result<()>,
) -> Result<()> {
    let entries = table.entries()?;
    let mut change = LanguageChange::default();
    for entry in &entries {
        match entry.key {
            "extensions" => {
                let extension = |item: &Entry| Ok(item.string()?.trim_start_matches('.').to_owned());
                change.extensions = Some(entry.items().iter().map(extension).collect::<Result<_>>()?);
            }
            "compile" => change.compile = Some(entry.scalar()?.into()),
            "run" => change.run = Some(entry.string()?.into()),
            "flags" => change.flags = flags(entry)?,
            "debug-flags" => change.debug_flags = flags(entry)?,
            "read" => {
                let path = |item: &Entry| match item.string()? {
                    "" => Err(item.error("name a file or a folder")),
                    path => Ok(path.to_owned()),
                };
                change.read = entry.items().iter().map(path).collect::<Result<_>>()?;
            }
            "time-factor" => change.time_factor = Some(entry.number()?),
            "extra-memory" => change.extra_memory = Some(entry.parsed(parse_bytes)?),
            _ => other(entry)?,
        }
    }
    languages.change(table.key, change).map_err(|(key, why)| {
        match entries.iter().find(|entry| Some(entry.key) == key) {
            Some(entry) => entry.error(why),
            None => table.error_at_key(why, ""),
        }
    })
}

/// Each text is split as a shell would split it, so that `"-Wall -Wextra"` is two flags.
fn flags(entry: &Entry) -> Result<Vec<String>> {
    let split = |text: &str| match shlex::split(text) {
        _ if text.contains('\0') => Err("a flag cannot hold a NUL".to_owned()),
        _ if text.contains(['–', '—']) => Err("this has a long dash; retype it as -".into()),
        Some(words) => Ok(words),
        None => Err("a quote is not closed".into()),
    };
    Ok(entry.items().iter().map(|item| item.parsed(split)).collect::<Result<Vec<_>>>()?.concat())
}
