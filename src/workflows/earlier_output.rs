//! Reads what an earlier command printed with `--json`, as a baseline.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Advice, Diagnostic, Result};
use crate::sys::Slashed;
use crate::text;
use crate::units::Bytes;

const LARGEST: Bytes = Bytes::mib(256);

#[derive(Deserialize)]
struct BaselineHeader {
    format: u32,
    command: String,
    error: Option<String>,
}

/// `words` are the command that writes such a file.
pub fn read<T: DeserializeOwned>(path: &Path, words: &[&str]) -> Result<T> {
    let (text, name) = (text::read(path, LARGEST)?, path.slashed());
    let refuse = |why: String| {
        let advice = Advice::with_command("make one with `", words.iter().copied(), " > FILE`");
        Diagnostic::new(format!("{name} is no baseline: {why}")).help(advice)
    };
    match serde_json::from_str(&text).map_err(|error| refuse(error.to_string()))? {
        BaselineHeader { format: 2.., .. } => {
            Err(Diagnostic::new(format!("{name} was written by a newer Blockhouse"))
                .help("upgrade Blockhouse"))
        }
        BaselineHeader { error: Some(error), .. } => {
            Err(refuse(format!("that run could not start ({error})")))
        }
        BaselineHeader { command, .. } if command != words[0] => {
            Err(refuse(format!("it is the output of `{command}`")))
        }
        _ => serde_json::from_str(&text).map_err(|error| refuse(error.to_string())),
    }
}
