//! The fork server that is linked into statically built programs. `fork_server.c` is its source.

use std::path::Path;

use super::folder::{SCRATCH, write};
use crate::diagnostic::Result;
use crate::exec::{ForkServer, Loading, Runner};

/// Empty on a system that it is not written for.
const OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.o"));

/// A server takes about as long to start as eight plain runs, or a hundred in a persistent process.
pub const RUNNER: Runner = Runner::ForkServer(&ForkServer {
    words: usize::MAX,
    plain_runs: 8,
    runs: (1000, 5000),
    loading: Loading::Linked { variable: "BLOCKHOUSE_FORK_SERVER" },
});

/// The words that link it into the build in `folder`, if there is one to link. `flag` passes a word to the linker.
pub fn linking_words(folder: &Path, flag: &str) -> Result<Vec<String>> {
    if OBJECT.is_empty() {
        return Ok(Vec::new());
    }
    let file = format!("{SCRATCH}/fork_server.o");
    write(&folder.join(&file), OBJECT)?;
    Ok(flag.replace("{word}", &format!("{{build}}/{file}")).split(' ').map(Into::into).collect())
}
