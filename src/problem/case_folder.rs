//! Reading the files that a case gives or expects.

use std::path::Path;

use walkdir::WalkDir;

use crate::case_input::FileContents;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files;
use crate::sys::{RealPath, Slashed};

/// What a file manager or git puts in a folder. Any other hidden file is the case's own.
const NOT_OF_THE_CASE: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"];

/// All that is under `folder`. A link may lead to anything beside that, or in the problem's `root`.
pub fn read_case_folder(folder: &Path, root: &Path) -> Result<FileContents> {
    let bounds =
        Vec::from_iter([root, folder.parent().unwrap_or(folder)].iter().flat_map(|it| it.real_path()));
    let mut contents = FileContents::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.to_path("read", folder)?;
        let (path, name) = (entry.path(), entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        if entry.path_is_symlink() {
            let target = path.real_path().to_path("read", path)?;
            if !bounds.iter().any(|bound| target.starts_with(bound)) {
                let message = format!("{} is a link that leads out of the problem", files::shown(root, path));
                return Err(Diagnostic::new(message).help("put a copy in its place"));
            }
        }
        let name = name.slashed();
        if entry.file_type().is_dir() {
            contents.extend((entry.depth() > 0).then(|| (name + "/", Content::default())));
        } else if !NOT_OF_THE_CASE.contains(&&*files::file_name(path)) {
            contents.insert(name, Content::open(path)?);
        }
    }
    Ok(contents)
}
