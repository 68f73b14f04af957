//! The few variables that programs and compilers inherit. The rest, `PYTHONUNBUFFERED` or
//! `RUST_BACKTRACE` for instance, would make a verdict depend on the shell that asked for it.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::host;
use crate::language::{HEADER_PATHS, built_in};
use crate::sys::{LIST_SEPARATOR, RealPath};

/// Any language's variables are kept for all, since a Makefile or a script may call on any of them.
fn running() -> impl Iterator<Item = &'static str> {
    let own = built_in().flat_map(|traits| traits.runtime.inherits).copied();
    host::RUNNING_VARIABLES.iter().copied().chain(own)
}

pub fn entry(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut entry = OsString::from(format!("{name}="));
    entry.push(value);
    entry
}

/// Sets `name`, in place of any value that it had.
pub fn set(environment: &mut Vec<OsString>, name: &str, value: impl AsRef<OsStr>) {
    environment.retain(|entry| !is_for(entry, name));
    environment.push(entry(name, value));
}

/// Adds `folder` to the end of the list that `name` holds.
pub fn append(environment: &mut Vec<OsString>, name: &str, folder: &Path) {
    match environment.iter_mut().find(|entry| is_for(entry, name)) {
        Some(list) => list.extend([LIST_SEPARATOR.as_ref(), folder.as_os_str()]),
        None => environment.push(entry(name, folder)),
    }
}

/// Puts the folders of `tools` first on the `PATH`.
pub fn prefer_folders<'a>(environment: &mut Vec<OsString>, tools: impl Iterator<Item = &'a PathBuf>) {
    let own = tools.filter_map(|tool| tool.parent()).map(Path::to_owned);
    let path = std::env::var_os("PATH").unwrap_or_default();
    set(
        environment,
        "PATH",
        std::env::join_paths(own.chain(std::env::split_paths(&path))).unwrap_or_default(),
    );
}

fn is_for(entry: &OsStr, name: &str) -> bool {
    entry.as_encoded_bytes().starts_with(format!("{name}=").as_bytes())
}

fn inherited<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<OsString> {
    let entries =
        BTreeSet::from_iter(names).into_iter().filter_map(|name| Some(entry(name, std::env::var_os(name)?)));
    entries.chain(host::LOCALE.iter().map(|(name, value)| entry(name, value))).collect()
}

pub fn for_running() -> Vec<OsString> {
    inherited(running())
}

pub fn for_building() -> Vec<OsString> {
    let own = built_in().flat_map(|traits| traits.compiler.inherits).chain(host::BUILDING_VARIABLES).copied();
    inherited(running().chain(HEADER_PATHS).chain(own))
}

/// The variables that list folders with the user's headers or modules.
fn search_paths() -> impl Iterator<Item = &'static str> {
    HEADER_PATHS.into_iter().chain(built_in().filter_map(|traits| traits.runtime.module_path))
}

pub fn remove_search_paths(environment: &mut Vec<OsString>) {
    environment.retain(|entry| !search_paths().any(|name| is_for(entry, name)));
}

pub fn is_on_search_path(folder: &Path) -> bool {
    let is_it = |listed: PathBuf| listed.real_path().ok() == folder.real_path().ok();
    search_paths().filter_map(std::env::var_os).any(|list| std::env::split_paths(&list).any(is_it))
}
