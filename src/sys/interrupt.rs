//! Ctrl-C, as a flag that long work looks at.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use crate::diagnostic::{Context, Diagnostic, Result};

/// From now on, a write past `ulimit -f` is an error like any other. The signal is caught rather than ignored, since
/// a program that we start would inherit the ignoring.
pub fn survive_file_size_limit() -> Result<()> {
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop).to("catch SIGXFSZ")
}

#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on Ctrl-C, SIGTERM or a hang-up sets the flag.
    pub fn watch(&self) -> Result<()> {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            // Under `nohup` a hang-up must stay ignored.
            if signal != SIGHUP || !super::process::ignores(signal) {
                signal_hook::flag::register(signal, Arc::clone(&self.0)).to("watch for Ctrl-C")?;
            }
        }
        Ok(())
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Diagnostic::new("interrupted")) } else { Ok(()) }
    }
}
