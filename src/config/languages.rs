//! The `[languages.NAME]` tables, which a problem's config and the user's both have; and the user's config.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::document::{Document, KeyValue};
use super::keys::{LANGUAGE, PROMPTS};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::diff::{Mode, Rule, Tolerance};
use crate::language::{LanguageChange, Languages, config_path};
use crate::problem::{RequiredExit, parse_tolerance};
use crate::sys::Slashed;
use crate::text;
use crate::units::{Bytes, parse_bytes};

pub const LARGEST: Bytes = Bytes::mib(1);

/// What `blockhouse/config.toml` in the user's config folder says.
#[derive(Debug)]
pub struct UserConfig {
    pub languages: Languages,
    /// Each language that has a template for new sources, in the order of the file.
    pub templates: Vec<(String, PathBuf)>,
    pub check: UserCheck,
}

/// Its `[check]`: the defaults for a problem that is no package.
#[derive(Debug, Default, PartialEq)]
pub struct UserCheck {
    pub rule: Rule,
    pub exit: RequiredExit,
}

impl UserCheck {
    fn read(&mut self, entry: &KeyValue) -> Result<()> {
        match entry.key {
            "mode" => self.rule.mode = entry.choice(&Mode::NAMED)?,
            "tolerance" => {
                let error = entry.parsed(parse_tolerance)?;
                self.rule.tolerance = Some(Tolerance { absolute: error, relative: error });
            }
            "ignore-case" => self.rule.ignore_case = entry.boolean()?,
            "prompts" => self.rule.ignore_prompts = entry.choice(&PROMPTS)?,
            "exit" => self.exit = entry.parsed(RequiredExit::parse)?,
            _ => {
                return Err(
                    entry.unknown_key("the keys here are mode, tolerance, ignore-case, prompts and exit")
                );
            }
        }
        Ok(())
    }
}

impl UserConfig {
    /// Where it is, or would be.
    pub fn path() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("blockhouse/config.toml"))
    }

    /// With no file at `path`, the defaults.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let mut config =
            Self { languages: Languages::built_in(), templates: Vec::new(), check: UserCheck::default() };
        let Some(path) = path.filter(|path| path.symlink_metadata().is_ok()) else { return Ok(config) };
        let document = Document::toml(&path.slashed(), text::read(path, LARGEST)?)?;
        for entry in document.entries()? {
            if entry.key == "check" {
                entry.entries()?.iter().try_for_each(|entry| config.check.read(entry))?;
                continue;
            } else if entry.key != "languages" {
                let advice = "this file takes only [languages.NAME] tables and [check]; the rest is for a problem's blockhouse.toml";
                return Err(entry.unknown_key(advice));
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

fn unknown(entry: &KeyValue) -> Diagnostic {
    let keys = || LANGUAGE.iter().copied().chain(["template"]);
    let advice = match nearest(entry.key, keys()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys here are {}", keys().collect::<Vec<_>>().join(", ")),
    };
    entry.unknown_key(advice)
}

/// Changes `languages` as one `table` says. A key that is not among `LANGUAGE` goes to `other`.
pub fn apply(
    languages: &mut Languages,
    table: &KeyValue,
    mut other: impl FnMut(&KeyValue) -> Result<()>,
) -> Result<()> {
    let entries = table.entries()?;
    let mut change = LanguageChange::default();
    for entry in &entries {
        match entry.key {
            "extensions" => {
                let extension = |item: &KeyValue| Ok(item.string()?.trim_start_matches('.').to_owned());
                change.extensions = Some(entry.each(extension)?);
            }
            "compile" => change.compile = Some(entry.scalar()?.into()),
            "run" => change.run = Some(entry.string()?.into()),
            "flags" => change.flags = flags(entry)?,
            "debug-flags" => change.debug_flags = flags(entry)?,
            "read" => {
                let path = |item: &KeyValue| match item.string()? {
                    "" => Err(item.error("name a file or a folder", "")),
                    path => Ok(path.to_owned()),
                };
                change.read = entry.each(path)?;
            }
            "time-factor" => change.time_factor = Some(entry.number()?),
            "extra-memory" => change.extra_memory = Some(entry.quantity(parse_bytes)?),
            _ => other(entry)?,
        }
    }
    languages.change(table.key, change).map_err(|(key, why)| {
        match entries.iter().find(|entry| Some(entry.key) == key) {
            Some(entry) => entry.refuse(why),
            None => table.error_at_key(why.to_string(), ""),
        }
    })
}

/// Each text is split as a shell would split it, so that `"-Wall -Wextra"` is two flags.
fn flags(entry: &KeyValue) -> Result<Vec<String>> {
    let split = |item: &KeyValue| match item.scalar()? {
        text if text.contains('\0') => Err(item.error("a flag cannot hold a NUL", "")),
        text if text.contains(['–', '—']) => Err(item.error("this has a long dash", "retype it as -")),
        text => crate::language::template::split(text).ok_or_else(|| item.error("a quote is not closed", "")),
    };
    Ok(entry.each(split)?.concat())
}
