//! The processes below one process, and what they use, as `/proc` tells it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::time::Duration;

use super::process::Pid;
use crate::units::Bytes;

/// One look at one process.
#[derive(Debug, Clone, PartialEq)]
pub struct Process {
    pub pid: Pid,
    pub parent: Pid,
    state: char,
    /// With that of the children that it has waited for.
    pub cpu: Duration,
    pub threads: u64,
    pub resident: Bytes,
}

impl Process {
    pub fn read(pid: Pid) -> Option<Self> {
        Self::parse(pid, &read(&format!("/proc/{pid}/stat"))?)
    }

    fn parse(pid: Pid, stat: &str) -> Option<Self> {
        // The name, in brackets, may hold anything. Numbers are those of the manual page.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
        Some(Self {
            pid,
            parent: field(4)? as Pid,
            state: fields[0].chars().next()?,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            threads: field(20)?,
            resident: Bytes(field(24)? * rustix::param::page_size() as u64),
        })
    }

    /// Whether a thread is running, or waiting for a processor or the disk.
    pub fn is_busy(&self) -> bool {
        let busy = |process: &Self| matches!(process.state, 'R' | 'D');
        let thread = |entry: fs::DirEntry| Self::parse(self.pid, &read(entry.path().join("stat").to_str()?)?);
        busy(self) || self.threads > 1 && self.entries("task").filter_map(thread).any(|thread| busy(&thread))
    }

    /// Whether it only waits to be reaped.
    pub fn has_ended(&self) -> bool {
        matches!(self.state, 'Z' | 'X') && self.threads <= 1
    }

    pub fn stack(&self) -> Option<Bytes> {
        self.figure("status", "VmStk:")
    }

    /// Resident memory, with each shared page split among those who share it.
    pub fn share(&self) -> Option<Bytes> {
        self.figure("smaps_rollup", "Pss:")
    }

    /// The disk space of the files that it holds open after deleting them.
    pub fn deleted_files(&self) -> Bytes {
        let files = self.entries("fd").filter(|entry| entry.file_name() != "0");
        let files = files.filter_map(|entry| fs::metadata(entry.path()).ok());
        Bytes(files.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.blocks() * 512).sum())
    }

    fn entries(&self, folder: &str) -> impl Iterator<Item = fs::DirEntry> + use<> {
        fs::read_dir(format!("/proc/{}/{folder}", self.pid)).into_iter().flatten().flatten()
    }

    fn figure(&self, file: &str, key: &str) -> Option<Bytes> {
        let text = read(&format!("/proc/{}/{file}", self.pid))?;
        let line = text.lines().find_map(|line| line.strip_prefix(key))?;
        line.split_whitespace().next()?.parse().ok().map(Bytes::kib)
    }
}

fn read(path: &str) -> Option<String> {
    let mut buffer = [0; 4096];
    let length = std::io::Read::read(&mut fs::File::open(path).ok()?, &mut buffer).ok()?;
    Some(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

pub fn all_ids() -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Finds descendants by listing `/proc`, since not every kernel lists a process's children.
pub struct ProcessTree {
    pub root: Pid,
    /// Processes known to be outside. The inode tells a reused id from its first owner.
    outside: HashMap<Pid, u64>,
}

impl ProcessTree {
    pub fn below(root: Pid) -> Self {
        Self { root, outside: HashMap::new() }
    }

    pub fn descendants(&mut self) -> Vec<Process> {
        let known = std::mem::take(&mut self.outside);
        let mut undecided = Vec::new();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Some(pid) = entry.file_name().to_str().and_then(|name| name.parse().ok()) else { continue };
            if pid == self.root || known.get(&pid) == Some(&entry.ino()) {
                self.outside.insert(pid, entry.ino());
            } else {
                undecided.extend(Process::read(pid).map(|process| (process, entry.ino())));
            }
        }
        let mut inside = HashSet::from([self.root]);
        let mut found = Vec::new();
        // Ids wrap around, so a child may be listed before its parent.
        loop {
            let before = undecided.len();
            undecided.retain(|(process, inode)| {
                if inside.contains(&process.parent) {
                    inside.insert(process.pid);
                    found.push(process.clone());
                } else if process.parent == 0 || self.outside.contains_key(&process.parent) {
                    self.outside.insert(process.pid, *inode);
                } else {
                    return true;
                }
                false
            });
            if undecided.len() == before {
                return found;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_brackets_and_spaces_does_not_shift_the_fields() {
        let stat = "7 (a) R 1 (b) S 5 7 7 0 -1 0 0 0 0 0 100 50 30 20 20 0 3 0 9 4096 2 0";
        let process = Process::parse(7, stat).unwrap();
        assert_eq!((process.parent, process.state, process.threads), (5, 'S', 3));
        assert_eq!(process.cpu, Duration::from_secs(2));
    }
}
