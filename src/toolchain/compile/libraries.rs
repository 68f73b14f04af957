//! Headers that are no part of the compiler: finding them near the source, and what to say if they are nowhere.

use std::path::{Path, PathBuf};

use crate::language::{self, Language, Linkage, Source};
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::{BuildFailure, Cause};

/// The AtCoder Library's folder of headers, and the folder that holds it in a clone or a download.
const ATCODER: (&str, &str) = ("atcoder", "ac-library");

/// The folders to search last for the headers of `entry`: its own, and any with the AtCoder Library as far up as
/// the problem folder.
pub fn folders(language: &Language, source: &Source, entry: &Path, root: &Path) -> Vec<PathBuf> {
    if language.custom || language.traits.syntax.linkage != Linkage::Objects {
        return Vec::new();
    }
    let homes: Vec<&Path> =
        entry.parent().into_iter().chain(source.include.iter().map(PathBuf::as_path)).collect();
    let mut found = Vec::new();
    for name in language::included_headers(entry) {
        let mut places: Vec<PathBuf> = homes.iter().map(PathBuf::from).collect();
        if name.starts_with(ATCODER.0) {
            let above = homes.iter().flat_map(|home| home.ancestors()).filter(|it| it.starts_with(root));
            places.extend(above.map(Path::to_owned));
            places = places.into_iter().flat_map(|place| [place.join(ATCODER.1), place]).collect();
        }
        found.extend(places.into_iter().find(|place| place.join(&name).is_file() && !found.contains(place)));
    }
    found
}

/// Says what to do about a header that is missing.
pub fn advise(context: &BuildContext, unbuilt: BuildFailure) -> BuildFailure {
    let Cause::MissingHeader(name) = &unbuilt.cause else { return unbuilt };
    let flags = |folder: &str| {
        format!("add `flags = [\"-I{folder}\"]` under [languages.{}] in a config", context.language.name)
    };
    let (foreign, renaming) = context.language.traits.compiler.foreign_headers.unwrap_or_default();
    let advice = match name.to_lowercase().as_str() {
        "conio.h" => "it exists only on Windows, and not on Linux; remove that line, and any call of \
                      getch() or clrscr()"
            .into(),
        "windows.h" | "tchar.h" | "intrin.h" | "process.h" | "dos.h" | "direct.h" | "io.h" => {
            "it exists only on Windows, and not on Linux; remove that line, and what uses it".into()
        }
        "sys/resource.h" | "sys/mman.h" | "sys/wait.h" | "sys/times.h" | "sys/ioctl.h" | "termios.h"
        | "execinfo.h" => {
            "it exists only on Linux and macOS; put `#ifndef _WIN32` around that line, and what uses it"
                .into()
        }
        "stdafx.h" | "pch.h" => "it belongs to a Visual Studio project; remove that line".into(),
        "iostream.h" => "write <iostream>, and `using namespace std;`".into(),
        name if foreign.contains(&name) => renaming.into(),
        name if context.uses_clang()
            && ["ext/", "bits/", "tr1/", "tr2/"].iter().any(|it| name.starts_with(it)) =>
        {
            "only GCC's library has it, and this compiler is Clang; install GCC and name it in `compile`"
                .into()
        }
        // A student cannot change how a submission is built.
        _ if context.options.throwaway => return unbuilt,
        name if Path::new(name).starts_with(ATCODER.0) => format!(
            "it is the AtCoder Library; put its `atcoder` folder beside the source, or {}",
            flags("~/ac-library")
        ),
        _ => format!("put it beside the source, or {}", flags("FOLDER")),
    };
    BuildFailure { message: format!("{}: {advice}", unbuilt.message), ..unbuilt }
}
