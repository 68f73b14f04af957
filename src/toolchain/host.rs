//! What building depends on in the operating system.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::diagnostic::{Context, Result};
use crate::exec;
use crate::language::Language;
use crate::units::Bytes;

const IS_MACOS: bool = cfg!(target_os = "macos");

/// How this system's machine code starts: Mach-O or ELF.
pub const MAGIC: [u8; 4] = if IS_MACOS { *b"\xcf\xfa\xed\xfe" } else { *b"\x7fELF" };

/// macOS has no static C library.
pub const LINKS_STATICALLY: bool = !IS_MACOS;

/// Elsewhere they are less well tried with a static C library.
pub const HAS_QUICK_LINKERS: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// macOS grants a stack of at most 64 MiB by a limit, but one of 512 MiB to a program that was linked for it.
pub const LINKS_STACK: bool = IS_MACOS;

/// The most stack that a program in `language` can get.
pub fn largest_stack(language: &Language) -> Bytes {
    let is_linked = LINKS_STACK && !language.custom && !language.traits.compiler.stack_flags.is_empty();
    if is_linked { Bytes::mib(512) } else { exec::largest_stack() }
}

/// The words that let a C or C++ program which is linked for its stack call `setrlimit`. A header goes in `scratch`.
pub fn linked_stack_words(scratch: &Path) -> Result<[OsString; 2]> {
    let header = scratch.join("linked_stack.h");
    let written =
        fs::create_dir_all(scratch).and_then(|()| fs::write(&header, include_str!("linked_stack.h")));
    written.to_path("write", &header).map(|()| ["-include".into(), header.into()])
}

/// A UTF-8 locale that is always there.
pub const LOCALE: &str = if IS_MACOS { "en_US.UTF-8" } else { "C.UTF-8" };

/// What the toolchain cannot enforce here, a line for each.
pub const GAPS: &[&str] = if LINKS_STACK {
    &["the stack limit: C, C++ and Rust are linked for 512 MiB, and other programs get at most 64 MiB"]
} else {
    &[]
};

/// Whether the tool at `path` is one of those that macOS always has, and that lead to the real one or to an offer to
/// install it.
pub fn is_stub(path: &Path) -> bool {
    IS_MACOS && path.starts_with("/usr/bin")
}

/// Where users install headers for every compiler to find.
pub const INSTALLED_HEADERS: [&str; 3] = ["/usr/local/include", "/opt/homebrew/include", "/usr/include"];

/// Whether `header` came with the system or the compiler.
pub fn is_system_header(header: &Path) -> bool {
    let folders: &[&str] = match IS_MACOS {
        true => {
            &["/Library/Developer", "/Applications/Xcode.app", "/opt/homebrew/Cellar", "/usr/local/Cellar"]
        }
        false => &["/usr/include", "/usr/lib"],
    };
    folders.iter().any(|folder| header.starts_with(folder))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_program_that_is_linked_for_its_stack_can_set_that_limit_and_any_other() {
        let folder = tempfile::tempdir().unwrap();
        // No system takes a limit above its own maximum, as macOS takes none for such a stack.
        let code = "#include <sys/resource.h>\nint main(void) { struct rlimit bad = {2, 1}, none = {0, 0};\n\
                    return setrlimit(RLIMIT_STACK, &bad) || !setrlimit(RLIMIT_CORE, &bad) || setrlimit(RLIMIT_CORE, &none); }";
        fs::write(folder.path().join("a.c"), code).unwrap();
        let words = linked_stack_words(folder.path()).unwrap();
        for (compiler, words, succeeds) in
            [("gcc", &words[..], true), ("g++", &words, true), ("gcc", &[], false)]
        {
            assert!(
                Command::new(compiler)
                    .arg("a.c")
                    .args(words)
                    .current_dir(&folder)
                    .status()
                    .unwrap()
                    .success()
            );
            assert_eq!(Command::new(folder.path().join("a.out")).status().unwrap().success(), succeeds);
        }
    }
}
