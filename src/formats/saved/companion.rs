//! What Competitive Companion says of a problem beside its samples. CPH keeps it as it came.

use std::time::Duration;

use serde::Deserialize;

use crate::diagnostic::Result;
use crate::problem::NamedFiles;
use crate::units::Bytes;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    input: Option<PostedStream>,
    output: Option<PostedStream>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PostedStream {
    r#type: String,
    file_name: Option<String>,
}

impl Header {
    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    pub fn time(&self) -> Option<Duration> {
        self.time_limit.filter(|ms| (1.0..=1e9).contains(ms)).map(|ms| Duration::from_millis(ms as u64))
    }

    pub fn memory(&self) -> Option<Bytes> {
        self.memory_limit.filter(|mib| (1.0..=1e6).contains(mib)).map(|mib| Bytes::mib(mib as u64))
    }

    /// An input that is found by a pattern is one that contestants download. They run the program themselves and
    /// upload what it printed, so neither name binds the program.
    pub fn files(&self) -> Result<NamedFiles> {
        if self.input.as_ref().is_some_and(|input| input.r#type == "regex") {
            return Ok(NamedFiles::default());
        }
        let name = |stream: &Option<PostedStream>| {
            let file = stream.as_ref().filter(|stream| stream.r#type == "file");
            NamedFiles::plain(file.and_then(|file| file.file_name.as_deref()).unwrap_or_default())
        };
        Ok(NamedFiles { input: name(&self.input)?, output: name(&self.output)? })
    }
}
