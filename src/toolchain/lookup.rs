//! The files that a tool's name may mean, by the `PATH`.

use std::path::{Path, PathBuf};

use super::{host, script};
use crate::sys::files;

/// A file that may be the tool, or lead to it.
#[derive(Clone)]
pub struct ToolCandidate {
    pub path: PathBuf,
    /// If it has another name than the tool: the arguments with which it stands for that.
    pub stands_in_with: Option<Vec<&'static str>>,
}

fn folders() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    host::tool_folders(std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect())
}

/// The executable that a shell would start for `name`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    folders().into_iter().find_map(|folder| files::program_at(&folder.join(name)))
}

/// The best first. A `name` with a folder in it starts from `root`.
pub fn candidates<'a>(name: &'a str, root: &Path) -> Box<dyn Iterator<Item = ToolCandidate> + 'a> {
    let own = |path| ToolCandidate { path, stands_in_with: None };
    if name.contains(std::path::is_separator) {
        let path = root.join(name);
        let script = || (script::interpreter(&path).is_some()).then(|| path.clone());
        return Box::new(files::program_at(&path).or_else(script).map(own).into_iter());
    }
    let stand_in = |folder: &Path, command: &'static str| {
        let mut words = command.split(' ');
        let path = files::program_at(&folder.join(words.next()?))?;
        Some(ToolCandidate { path, stands_in_with: Some(words.collect()) })
    };
    let groups = host::stand_ins(name);
    let in_group = move |index: usize| {
        folders().into_iter().flat_map(move |folder| {
            let named = (index == 0).then(|| files::program_at(&folder.join(name))).flatten().map(own);
            let others = groups.get(index).copied().unwrap_or_default().iter();
            named.into_iter().chain(others.filter_map(move |command| stand_in(&folder, command)))
        })
    };
    let all = (0..groups.len().max(1)).flat_map(in_group);
    let better = all.clone().filter(|it| !host::is_last_resort(&it.path));
    Box::new(better.chain(all.filter(|it| host::is_last_resort(&it.path))))
}
