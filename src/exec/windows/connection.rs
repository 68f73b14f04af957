//! What a `Launcher` keeps between runs: a working folder.

use std::fs::{self, File};
use std::io;
use std::os::windows::io::OwnedHandle;
use std::path::PathBuf;

use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::Command;
use crate::exec::folders;
use crate::sys::{RealPath, files};

#[derive(Default)]
pub struct Connections(Option<Connection>);

impl Connections {
    pub fn of(&mut self, _: &Command) -> Result<&mut Connection> {
        let connection = self.0.take().map_or_else(Connection::new, Ok)?;
        Ok(self.0.insert(connection))
    }

    /// No process lasts between runs.
    pub fn close(&self) {}
}

pub struct Connection {
    private: PathBuf,
    /// The working folder, inside the private one.
    pub folder: PathBuf,
    /// An earlier run has shown that jobs count CPU time.
    pub(super) jobs_keep_accounts: bool,
}

impl Connection {
    fn new() -> Result<Self> {
        let made =
            tempfile::Builder::new().prefix("blockhouse-").tempdir().and_then(|it| it.keep().real_path());
        let private = made.map_err(|error| {
            Diagnostic::io("make a working folder", error).help("set TMP to a folder with room")
        })?;
        Ok(Self { folder: private.join(folders::WORK), private, jobs_keep_accounts: false })
    }

    /// A program's stdin, in which it can seek, and by which it cannot change `content`.
    pub fn input(&self, content: &Content) -> io::Result<OwnedHandle> {
        let mut copy = tempfile::NamedTempFile::new_in(&self.private)?;
        io::copy(&mut io::BufReader::with_capacity(1 << 16, content.reader()), copy.as_file_mut())?;
        File::open(copy.path()).map(Into::into)
    }

    pub fn empty_folder(&self) -> Result<()> {
        if !self.folder.is_symlink()
            && fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none())
        {
            return Ok(());
        }
        files::remove_tree(&self.folder).to_path("empty", &self.folder)?;
        fs::create_dir_all(&self.folder).to_path("make", &self.folder)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = files::remove_tree(&self.private);
    }
}
