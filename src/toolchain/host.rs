//! What building depends on in the operating system.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::exec;
use crate::language::{Language, Linkage, mentions};
use crate::sys::files;
use crate::units::Bytes;

const IS_MACOS: bool = cfg!(target_os = "macos");
const IS_WINDOWS: bool = cfg!(windows);

/// macOS has no static C library. On Windows only MinGW's programs need DLLs that the system lacks.
pub fn links_statically(language: &Language) -> bool {
    !IS_MACOS && (!IS_WINDOWS || language.traits.syntax.linkage == Linkage::Objects)
}

/// Threads crash a static program under glibc before 2.34.
pub const HAS_STATIC_THREADS: bool = IS_WINDOWS;

/// Elsewhere they are less well tried with a static C library.
pub const HAS_QUICK_LINKERS: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// For C and C++. Without it an older MinGW uses Microsoft's `printf` and `scanf`, which get `%Lf` wrong.
pub const STANDARD_LIBRARY_FLAGS: &[&str] = if IS_WINDOWS { &["-D__USE_MINGW_ANSI_STDIO=1"] } else { &[] };

/// MinGW's GCC has no sanitizer's library.
pub const GCC_HAS_SANITIZERS: bool = !IS_WINDOWS;

/// Whether the system starts a file by its `#!` line.
pub const STARTS_SCRIPTS: bool = !IS_WINDOWS;

pub const SHELL: &str = if IS_WINDOWS { "sh" } else { "/bin/sh" };

/// Whether a tool, and what it builds, finds the libraries that came with it by the `PATH`.
pub const FINDS_LIBRARIES_ON_PATH: bool = IS_WINDOWS;

/// macOS grants a stack of at most 64 MiB by a limit, but one of 512 MiB to a program that was linked for it.
pub const LINKS_STACK: bool = IS_MACOS;

/// Whether an interpreter's main thread has a small stack, which nothing that starts it can change.
pub const HAS_FIXED_STACKS: bool = IS_WINDOWS;

/// What any process holds before its program has done anything. Windows counts the system's libraries in.
pub const LEAST_MEMORY: Bytes = Bytes::mib(if IS_WINDOWS { 4 } else { 0 });

/// The stack that a program's own file asks for.
const OWN_STACK: Bytes = Bytes::mib(512);

/// On Windows that is written into the file once it is built, which serves every compiler, linker and build tool.
fn writes_stack(language: &Language) -> bool {
    IS_WINDOWS
        && language.run == "{binary}"
        && (language.traits.runtime.is_native || !language.traits.is_known())
}

/// Gives a `binary` that was just built its stack, where neither a limit nor a flag has.
#[cfg_attr(not(windows), expect(unused_variables))]
pub fn give_stack(language: &Language, binary: &Path) -> Result<()> {
    #[cfg(windows)]
    if writes_stack(language) {
        crate::sys::windows::image::reserve_stack(binary, OWN_STACK).to_path("set the stack of", binary)?;
    }
    Ok(())
}

/// The most stack that a program in `language` can get.
pub fn largest_stack(language: &Language) -> Bytes {
    let is_linked = LINKS_STACK && !language.custom && !language.traits.compiler.stack_flags.is_empty();
    let deep = language.traits.runtime.deep_stack.filter(|deep| language.run.contains(deep.file_name));
    match deep {
        _ if is_linked || writes_stack(language) => OWN_STACK,
        // A runtime that is told the size makes a thread for the program.
        _ if IS_WINDOWS && language.run.contains("{stack}") => Bytes::mib(1024),
        Some(deep) => deep.size,
        None => exec::largest_stack(),
    }
}

/// The words that let a C or C++ program which is linked for its stack call `setrlimit`. A header goes in `scratch`.
pub fn linked_stack_words(scratch: &Path) -> Result<[OsString; 2]> {
    let header = scratch.join("linked_stack.h");
    let written =
        fs::create_dir_all(scratch).and_then(|()| fs::write(&header, include_str!("linked_stack.h")));
    written.to_path("write", &header).map(|()| ["-include".into(), header.into()])
}

/// The words that MinGW's GCC needs for the habits of Windows in this `code`. A source goes in the build's `folder`.
pub fn habit_words(code: &str, folder: &Path) -> Result<Vec<OsString>> {
    let mut words = Vec::new();
    // It works, but GCC holds formats to the standard.
    if IS_WINDOWS && code.contains("%I64") {
        words.push("-Wno-format".into());
    }
    if IS_WINDOWS && mentions(code, "system") {
        let source = folder.join("console_commands.c");
        fs::write(&source, include_str!("console_commands.c")).to_path("write", &source)?;
        words.extend(["-Wl,--wrap=system".into(), source.into()]);
    }
    Ok(words)
}

/// Whether runtimes take their encoding and their language from `LANG`. Where not, each is told by flags of its own.
pub const HEEDS_LOCALE: bool = !IS_WINDOWS;

/// The variables that choose UTF-8: by a locale that is always there, or for any Python that a script starts.
pub const LOCALE: &[(&str, &str)] = match (IS_MACOS, IS_WINDOWS) {
    (true, _) => &[("LANG", "en_US.UTF-8")],
    (_, true) => &[("LANG", "C.UTF-8"), ("PYTHONUTF8", "1")],
    _ => &[("LANG", "C.UTF-8")],
};

/// The user's variables by which programs find their own files and the user's.
#[rustfmt::skip]
pub const RUNNING_VARIABLES: &[&str] = match IS_WINDOWS {
    true => &[
        "PATH", "HOME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "ProgramData", "ProgramFiles",
        "ProgramFiles(x86)", "ProgramW6432", "PROCESSOR_ARCHITECTURE", "OS",
    ],
    false => &["PATH", "HOME", "LD_LIBRARY_PATH"],
};

/// Those by which compilers find Microsoft's linker and libraries.
#[rustfmt::skip]
pub const BUILDING_VARIABLES: &[&str] = match IS_WINDOWS {
    true => &[
        "INCLUDE", "LIB", "LIBPATH", "VCINSTALLDIR", "VSINSTALLDIR", "VCToolsInstallDir", "VCToolsVersion",
        "VisualStudioVersion", "VSCMD_ARG_TGT_ARCH", "WindowsSdkDir", "WindowsSDKVersion",
    ],
    false => &[],
};

/// What the toolchain cannot enforce here, a line for each.
pub const GAPS: &[&str] = match (IS_MACOS, IS_WINDOWS) {
    (true, _) => {
        &["the stack limit: C, C++ and Rust are linked for 512 MiB, and other programs get at most 64 MiB"]
    }
    (_, true) => &[
        "the stack limit: C, C++ and Rust get 512 MiB, Python at most 255 MiB, and a prebuilt program its own",
    ],
    _ => &[],
};

/// The commands that may stand for the tool `name`. Those of one group are looked for together, folder by folder, so that
/// a virtual environment's `python` comes before a later `python3`. Python 2 refuses `-X`.
pub fn stand_ins(name: &str) -> &'static [&'static [&'static str]] {
    match name {
        _ if !IS_WINDOWS => &[],
        "python3" => &[&["python -Xutf8"], &["py -3"]],
        "python" => &[&[], &["py"]],
        "pypy3" => &[&["pypy -Xutf8"]],
        "make" => &[&["mingw32-make"]],
        _ => &[],
    }
}

/// The folders to look for tools in, from those `listed` in the `PATH`.
pub fn tool_folders(mut listed: Vec<PathBuf>) -> Vec<PathBuf> {
    if IS_WINDOWS {
        // Git for Windows has `sh` and `bash`, and puts only `git` on the PATH.
        let of_git =
            listed.iter().filter(|folder| folder.ends_with("cmd") && folder.join("git.exe").is_file());
        listed.extend(of_git.map(|folder| folder.with_file_name("bin")).collect::<Vec<_>>());
    }
    listed
}

/// Whether any other tool of its name is better than that at `path`: WSL's `bash`, which runs in another system, or a `java` without a compiler,
/// which is older than one with, and would refuse what that compiles.
pub fn is_last_resort(path: &Path) -> bool {
    let beside = |name| path.with_file_name(name).is_file();
    IS_WINDOWS
        && (path.ends_with("bash.exe") && beside("wsl.exe")
            || path.ends_with("java.exe") && !beside("javac.exe"))
}

/// Whether the tool at `path` is one of those that the system always has, and that lead to the real one or to an offer to
/// install it. The Microsoft Store's make no offer if they are given an argument.
pub fn is_stub(path: &Path) -> bool {
    IS_MACOS && path.starts_with("/usr/bin")
        || IS_WINDOWS && path.parent().is_some_and(|folder| folder.ends_with("WindowsApps"))
}

/// The folder for a compiler's temporary files: `scratch`, unless it cannot take that path, nor any other to it. It makes
/// a relative one whole. Any user may add files to the system's folder, and no other can read them.
pub fn temporary_folder(scratch: &Path) -> PathBuf {
    let own = files::plain_form(scratch);
    let of_system = std::env::var_os("SystemRoot").filter(|_| !files::is_plain(&own));
    of_system.map_or(own, |root| Path::new(&root).join("Temp"))
}

/// Where users install headers for every compiler to find.
pub const INSTALLED_HEADERS: [&str; 3] = ["/usr/local/include", "/opt/homebrew/include", "/usr/include"];

/// Whether `header` came with the system or the compiler.
pub fn is_system_header(header: &Path) -> bool {
    if IS_WINDOWS {
        // MinGW may be installed anywhere.
        let is_its_own = |folder: &Path| {
            folder.ends_with("lib/gcc")
                || folder.ends_with("include/c++")
                || folder.ends_with("include") && folder.join("_mingw.h").is_file()
        };
        return header.ancestors().any(is_its_own);
    }
    let folders: &[&str] = match IS_MACOS {
        true => {
            &["/Library/Developer", "/Applications/Xcode.app", "/opt/homebrew/Cellar", "/usr/local/Cellar"]
        }
        false => &["/usr/include", "/usr/lib"],
    };
    folders.iter().any(|folder| header.starts_with(folder))
}

#[cfg(test)]
#[cfg(unix)]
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
