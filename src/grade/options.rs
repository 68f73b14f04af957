//! What `grade` is asked to do, and where.

use std::path::PathBuf;
use std::time::Duration;

use super::judging::slurm::Slurm;

#[derive(Debug)]
pub struct GradeOptions {
    pub submissions: PathBuf,
    /// All of `submissions` is one student's.
    pub single: bool,
    pub roster: Option<PathBuf>,
    pub adjust: Option<PathBuf>,
    pub out: PathBuf,
    pub place: RunOn,
    pub stress: Option<Duration>,
    pub explain: bool,
    pub sandbox: bool,
    pub jobs: usize,
}

/// Where the programs are run.
#[derive(Debug)]
pub enum RunOn {
    Here(Shard),
    Slurm(Slurm),
    /// Here, as one task of a Slurm array, which need not know about the other shards.
    Task(Shard),
}

/// Every `of`th student, starting with the `number`th.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn holds(self, index: usize) -> bool {
        index % self.of == self.number - 1
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
        let shard = parts.map(|(number, of)| Self { number, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("write K/N with K from 1 to N, such as 2/8")
    }
}
