//! Our own stdin, read with a time-out. Windows has no one way to wait on a console, a pipe and a file.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use parking_lot::Mutex;

/// The pieces from a thread that blocks on it, and what is left of the last.
type Reader = (Receiver<io::Result<Vec<u8>>>, VecDeque<u8>);

static READER: LazyLock<Mutex<Reader>> = LazyLock::new(|| {
    let (sender, pieces) = sync_channel(0);
    std::thread::spawn(move || while sender.send(next_piece()).is_ok() {});
    Mutex::new((pieces, VecDeque::new()))
});

/// Empty at the end, which at a console is Ctrl-Z. There Enter gives CRLF, and the line is passed on with LF.
fn next_piece() -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; 64 << 10];
    let count = io::stdin().read(&mut bytes)?;
    bytes.truncate(count);
    if io::stdin().is_terminal() {
        bytes.retain(|byte| *byte != b'\r');
    }
    Ok(bytes)
}

/// What is not asked for stays for the next call, so that a program can be given the rest. `None` if nothing comes in
/// time.
pub fn read_stdin(buffer: &mut [u8], patience: Duration) -> io::Result<Option<usize>> {
    let (pieces, left) = &mut *READER.lock();
    if left.is_empty() {
        match pieces.recv_timeout(patience) {
            Ok(piece) => *left = piece?.into(),
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => {}
        }
    }
    left.read(buffer).map(Some)
}
