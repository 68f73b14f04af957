//! What building depends on in the operating system.

use std::path::Path;

use crate::exec;
use crate::language::Language;
use crate::units::Bytes;

const IS_MACOS: bool = cfg!(target_os = "macos");

/// How this system's machine code starts: Mach-O or ELF.
pub const MAGIC: [u8; 4] = if IS_MACOS { *b"\xcf\xfa\xed\xfe" } else { *b"\x7fELF" };

/// macOS has no static C library.
pub const LINKS_STATICALLY: bool = !IS_MACOS;

/// macOS grants a stack of at most 64 MiB by a limit, but one of 512 MiB to a program that was linked for it.
pub const LINKS_STACK: bool = IS_MACOS;

/// The most stack that a program in `language` can get.
pub fn largest_stack(language: &Language) -> Bytes {
    let is_linked = LINKS_STACK && !language.custom && !language.traits.compiler.stack_flags.is_empty();
    if is_linked { Bytes::mib(512) } else { exec::largest_stack() }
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
