//! Running as an ordinary user, also when the tests are run by root.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::folder::{BINARY, Folder};

const NOBODY: u32 = 65534;

impl Folder {
    /// The binary, where any user can reach it.
    pub fn reachable_binary(&self) -> PathBuf {
        let copy = self.outer.path().join("blockhouse");
        // A copy made in this process could still be open in another test's child, and so be busy.
        assert!(copy.exists() || Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success());
        copy
    }

    /// If we are root, gives the folder and `command` to an ordinary user.
    pub fn hand_over<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        if !rustix::process::getuid().is_root() {
            return command;
        }
        for entry in walkdir::WalkDir::new(self.outer.path()) {
            std::os::unix::fs::lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command
            .uid(NOBODY)
            .gid(NOBODY)
            .env("HOME", self.outer.path().join("home"))
            .env("PATH", "/usr/bin:/bin")
    }

    pub fn as_ordinary_user(&self, arguments: &str) -> Command {
        let mut command = self.command_of(self.reachable_binary(), arguments);
        self.hand_over(&mut command);
        command
    }
}
