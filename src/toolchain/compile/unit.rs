//! The files that a compiler is given: the user's own, or copies that it will accept.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::text;
use crate::toolchain::context::BuildContext;
use crate::toolchain::folder::{COPIES, copy_tree};
use crate::units::Bytes;

pub const LARGEST_SOURCE: Bytes = Bytes::mib(16);

pub struct CompileUnit<'a> {
    pub folder: &'a Path,
    /// The folder of the user's entry file.
    pub home: &'a Path,
    /// What the compiler is given, the entry first.
    pub files: Vec<PathBuf>,
    pub text: String,
    /// Folders that are searched for headers after all others.
    pub libraries: &'a [PathBuf],
}

/// Puts clean copies, under names that the compiler accepts, in place of the unit's files.
pub fn copy(context: &BuildContext, unit: &mut CompileUnit) -> Result<()> {
    let copies = unit.folder.join(COPIES);
    let whole = context.source.path.is_dir();
    let base = if whole { &context.source.path } else { unit.home };
    if whole {
        copy_tree(base, &copies, |file| !unit.files.iter().any(|own| own == file))?;
    }
    for (index, file) in unit.files.iter_mut().enumerate() {
        let text = if index == 0 { unit.text.clone() } else { text::read(file, LARGEST_SOURCE)? };
        let mut copy =
            copies.join(file.strip_prefix(base).ok().or(file.file_name().map(Path::new)).unwrap_or(file));
        if let Some(name) = context.language.traits.compiler.copy_name {
            copy.set_file_name(name(&text, file));
            crate::writing::check_names([(crate::files::file_name(&copy).into_owned(), ())])?;
        }
        // Two files may ask for one name, and a link of the user's must not be written through.
        if copy.symlink_metadata().is_ok() {
            copy = copies.join(index.to_string()).join(copy.file_name().unwrap_or_default());
        }
        let written =
            fs::create_dir_all(copy.parent().unwrap_or(&copies)).and_then(|()| fs::File::create_new(&copy));
        written
            .and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()))
            .to_path("write", &copy)?;
        *file = copy;
    }
    Ok(())
}
