//! Code of ours that is built or run with a program.

use std::path::{Path, PathBuf};

use crate::units::Bytes;

/// A span of a text, and what takes its place.
pub type Reduction = (std::ops::Range<usize>, String);

/// How a case can call the functions of a file.
#[derive(Clone, Copy)]
pub struct Caller {
    /// The name of the `prelude` that runs in the file's place. It evaluates its input, and prints the value.
    pub script: &'static str,
    /// What such an input is the value of, as a message quotes it.
    pub last_expression: fn(&str) -> Option<String>,
    /// Ways to make such an input the same call on smaller values, the boldest first.
    pub reductions: fn(&str) -> Vec<Reduction>,
    /// The first line of this code that prints as it is imported.
    pub first_print: fn(&str) -> Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Seeds {
    pub environment: &'static [(&'static str, &'static str)],
    pub agent: Option<Agent>,
}

/// Code that is compiled with a program, and that its runtime runs first.
#[derive(Clone, Copy)]
pub struct Agent {
    /// It takes time to load, so only a program with one of these words gets it.
    pub needed_by: &'static [&'static str],
    /// Whether this `run` command can load it.
    pub suits: fn(&str) -> bool,
    /// Writes it into a build's folder, and gives its source.
    pub write: fn(&Path) -> std::io::Result<PathBuf>,
    /// The runtime's flag that loads it, if the build in this folder has it.
    pub flag: fn(&Path) -> Option<String>,
}

/// What takes the place of the sanitizers' libraries, where GCC has none.
#[derive(Clone, Copy)]
pub struct OwnChecks {
    /// One of the checked build's flags, and those that it gives way to.
    pub replaced: &'static str,
    pub flags: &'static [&'static str],
    /// Each file's name and text, put in the build's folder.
    pub files: &'static [(&'static str, &'static str)],
    /// Completes "this compiler has no".
    pub lost: &'static str,
}

/// A script that runs the one named after it on a larger stack, where no limit can enlarge the interpreter's own.
#[derive(Clone, Copy)]
pub struct DeepStack {
    pub file_name: &'static str,
    pub source: &'static str,
    pub size: Bytes,
    /// Whether a program with this code may need it, and is sure to act no differently.
    pub suits: fn(&str) -> bool,
}
