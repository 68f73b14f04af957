//! What a confined program was refused, and the log by which Blockhouse hears of that.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempted {
    Read,
    Write,
    Network,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub attempted: Attempted,
    /// As the program named it, if that was a whole path. It is empty for the network.
    pub path: PathBuf,
    /// With no link in it.
    pub real: PathBuf,
}

impl Refusal {
    const ATTEMPTS: [Attempted; 3] = [Attempted::Read, Attempted::Write, Attempted::Network];

    /// A record of the log: three fields, each ended by a NUL.
    #[cfg(target_os = "linux")]
    pub(super) fn record(attempted: Attempted, path: &Path, real: &Path) -> Vec<u8> {
        [&[b'0' + attempted as u8], path.as_os_str().as_bytes(), real.as_os_str().as_bytes(), b""].join(&0)
    }

    pub(super) fn all_in(log: &[u8]) -> Vec<Self> {
        let fields: Vec<&[u8]> = log.split(|byte| *byte == 0).collect();
        let of = |[attempted, path, real]: &[&[u8]; 3]| {
            let [path, real] = [path, real].map(|bytes| Path::new(OsStr::from_bytes(bytes)).to_owned());
            let attempted = *Self::ATTEMPTS.get(usize::from(attempted.first()?.checked_sub(b'0')?))?;
            Some(Self { attempted, path, real })
        };
        fields.as_chunks().0.iter().filter_map(of).collect()
    }
}
