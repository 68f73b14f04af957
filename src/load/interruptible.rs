//! Waiting for slow work only until the user gives up.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::diagnostic::{Context, Result};

/// The result of `work`, or the first error of `check`, which leaves the work behind. So the work may only read.
pub fn abandon_on<T: Send + 'static>(
    check: impl Fn() -> Result<()>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || drop(sender.send(work())))
        .to("start a thread")?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => check()?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Diagnostic;

    #[test]
    fn an_interrupt_does_not_wait_for_the_load() {
        let (_held, never) = mpsc::channel::<()>();
        let result = abandon_on(
            || Err(Diagnostic::new("interrupted")),
            move || never.recv_timeout(Duration::from_secs(20)),
        );
        assert_eq!(result.unwrap_err().message, "interrupted");
    }
}
