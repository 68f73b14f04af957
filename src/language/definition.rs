//! A language, as the config can change it.

use super::traits::Traits;
use crate::units::Bytes;

#[derive(Debug, Clone, Default)]
pub struct Language {
    /// Its key in the config and in JSON.
    pub name: String,
    /// Without the dot.
    pub extensions: Vec<String>,
    /// Commands to try in turn, newest dialect first. A source that none accepts does not compile.
    pub compile: Vec<String>,
    pub run: String,
    /// What the configs add to `compile`, or to `run` where nothing is compiled: see `with_flags`.
    pub flags: Vec<String>,
    /// Likewise, under `--debug`.
    pub debug_flags: Vec<String>,
    /// What else its toolchain reads in the sandbox, as the configs name it.
    pub read: Vec<String>,
    pub time_factor: f64,
    pub extra_memory: Bytes,
    /// The user wrote `compile`, so nothing of ours is added to it.
    pub custom: bool,
    pub traits: Traits,
}

impl Language {
    /// `extensions` are separated by spaces.
    pub(super) fn new(name: &str, extensions: &str, compile: &[String], run: &str, traits: Traits) -> Self {
        Self {
            name: name.into(),
            extensions: extensions.split_whitespace().map(Into::into).collect(),
            compile: compile.to_vec(),
            run: run.into(),
            time_factor: 1.0,
            traits,
            ..Self::default()
        }
    }

    /// `mib` is what the runtime holds before the program has done anything, with room to spare.
    pub(super) fn with_extra_memory(self, mib: u64) -> Self {
        Self { extra_memory: Bytes::mib(mib), ..self }
    }
}
