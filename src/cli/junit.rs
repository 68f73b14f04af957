//! `--junit`, which `run`, `stress` and `compare` take.

use std::path::PathBuf;

use super::session::Session;
use crate::diagnostic::Result;
use crate::report::junit;

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Junit {
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Junit {
    /// Where the report goes, if one is wanted. Ask before the work, since a bad path is an error.
    pub fn target(&self, session: &Session) -> Result<Option<PathBuf>> {
        let path = self.junit.as_deref().map(|path| session.output_path(path)).transpose()?;
        path.as_deref().map(junit::check_target).transpose()?;
        Ok(path)
    }
}
