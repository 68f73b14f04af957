//! Ctrl-C and cancelling, as a flag that long work looks at.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys;

#[derive(Debug, Clone, Default)]
pub struct Interrupt {
    /// Once set, it stays set.
    ctrl_c: Arc<AtomicBool>,
    /// How many calls of `cancel` are under way.
    cancels: Arc<AtomicUsize>,
}

impl Interrupt {
    /// From now on Ctrl-C, or a request that we end, sets the flag for good.
    pub fn watch(&self) -> Result<()> {
        sys::set_on_interrupt(&self.ctrl_c).to("watch for Ctrl-C")
    }

    /// A flag that hears the same Ctrl-C, but is cancelled apart from this one.
    pub fn separate(&self) -> Self {
        Self { ctrl_c: Arc::clone(&self.ctrl_c), cancels: Arc::default() }
    }

    /// Sets the flag for as long as `join` takes, which must wait for all the work that looks at it.
    pub fn cancel<T>(&self, join: impl FnOnce() -> T) -> T {
        self.cancels.fetch_add(1, Ordering::Relaxed);
        let joined = join();
        self.cancels.fetch_sub(1, Ordering::Relaxed);
        joined
    }

    /// Sets this flag for good, and no separate one.
    pub fn stop(&self) {
        self.cancels.fetch_add(1, Ordering::Relaxed);
    }

    /// As a Ctrl-C.
    pub fn stop_all(&self) {
        self.ctrl_c.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.ctrl_c.load(Ordering::Relaxed) || self.cancels.load(Ordering::Relaxed) > 0
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Diagnostic::new("interrupted")) } else { Ok(()) }
    }
}

/// A `OnceLock` that does not keep the result of work that was interrupted.
pub struct Memo<T> {
    value: OnceLock<T>,
    turn: Mutex<()>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), turn: Mutex::default() }
    }
}

impl<T> Memo<T> {
    pub fn get_or_init(&self, interrupt: &Interrupt, work: impl FnOnce() -> T) -> Result<&T> {
        let _turn = self.turn.lock();
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let value = work();
        interrupt.check().map(|()| self.value.get_or_init(|| value))
    }

    /// Takes `value`, unless it has one.
    pub fn offer(&self, value: T) {
        let _ = self.value.set(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_no_separate_flag_and_forgets_no_ctrl_c() {
        let flag = Interrupt::default();
        let other = flag.separate();
        assert_eq!(flag.cancel(|| (flag.is_set(), other.is_set())), (true, false));
        assert!(!flag.is_set());
        flag.cancel(|| flag.stop_all());
        assert!(flag.is_set() && other.is_set());
    }
}
