//! Building a Makefile's project in a copy of its folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::staging::{choose, paths_upward, real_paths, remove_links_above, stage};
use crate::diagnostic::Result;
use crate::sys::files;
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::BuildFailure;
use crate::toolchain::folder::COPIES;
use crate::toolchain::inputs;
use crate::toolchain::store::Product;
use crate::verdict::Verdict;

pub fn build(context: &mut BuildContext, folder: &Path) -> Result<Result<Product, BuildFailure>> {
    // Binaries left by an earlier `make` may be older than their sources.
    let (place, around) =
        stage(context, &context.source.path, &folder.join(COPIES), |file| !files::is_machine_code(file))?;
    let stamps =
        |place: &Path| inputs::files_under(place).map(|file| (crate::toolchain::store::stamp(&file), file));
    let before: HashSet<_> = stamps(&place).collect();
    let command =
        context.command(["make", "--silent", "--always-make"].map(Into::into).into(), &place, folder)?;
    if let Some(failure) = context.run(&command, folder)? {
        let missing = ["Error 127", "make (e=2)"].iter().any(|words| failure.log.contains(words));
        return Ok(Err(BuildFailure {
            verdict: if missing && command.grant.is_none() { Verdict::Skip } else { failure.verdict },
            ..failure
        }));
    }
    let is_part = |file: &Path| {
        file.extension().is_some_and(|it| ["o", "so", "a", "dll"].iter().any(|part| it == *part))
    };
    let made = stamps(&place).filter(|entry| !before.contains(entry)).map(|(_, file)| file);
    let made = made.filter(|file| {
        !file.is_symlink()
            && !is_part(file)
            && (files::is_machine_code(file) || files::is_marked_executable(file))
    });
    let mut read = real_paths(inputs::listed(&folder.join(inputs::LIST), &place), folder);
    // The compiler's list has only headers, and only gcc writes one.
    let makefiles = ["Makefile", "makefile", "GNUmakefile"]
        .map(|name| fs::read_to_string(place.join(name)).unwrap_or_default());
    let outside = makefiles
        .iter()
        .flat_map(|text| paths_upward(text))
        .map(|name| context.source.path.join(name))
        .chain(around);
    read.extend(outside.filter(|_| command.grant.is_none()).chain([context.source.path.clone()]));
    remove_links_above(&place, folder);
    Ok(choose(made.collect(), &context.source.path).map(|binary| Product {
        binary: binary.strip_prefix(folder).unwrap_or(&binary).to_owned(),
        inputs: read,
        ..Product::default()
    }))
}
