//! Ctrl-C, as a flag that long work looks at.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys;

#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on Ctrl-C, SIGTERM or a hang-up sets the flag.
    pub fn watch(&self) -> Result<()> {
        sys::set_on_interrupt(&self.0).to("watch for Ctrl-C")
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Diagnostic::new("interrupted")) } else { Ok(()) }
    }
}
