//! How one build differs from the usual.

use crate::exec::Grant;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Added to the end of the compile command. Such a build is linked dynamically.
    pub flags: Vec<String>,
    /// With the checks, `LOCAL` and the configs' `debug-flags`. It too is linked dynamically.
    pub debug: bool,
    /// Ask a built-in compiler for its warnings, and keep those of any: see `Program::warnings`.
    pub warnings: bool,
    /// Remove the build when its `Program` is dropped.
    pub throwaway: bool,
    /// Its runtime draws no seeds afresh, as far as that can be had.
    pub fixes_seeds: bool,
    /// Its variables start as zeros, where a built-in compiler can see to that.
    pub zeroes: bool,
    /// Build and run in the sandbox. The source and the toolchain are added to what is granted.
    pub grant: Option<Grant>,
    pub experiment: Option<Experiment>,
    /// The source is a copy: its include folders come before those that flags name, which hold the originals.
    pub is_copy: bool,
    /// Cargo may write in the source's folder, and runs outside the sandbox even if the program runs in it.
    pub builds_in_place: bool,
    /// No flag and no variable leads it to the user's headers or modules.
    pub is_alone: bool,
}

/// One of many builds of variations on a program, most of which may fail. Its log is kept whole.
#[derive(Debug, Clone, Copy)]
pub struct Experiment {
    /// Only this one of the language's commands is tried: see `Program::dialect`.
    pub dialect: usize,
    pub deadline: std::time::Instant,
}
