//! The folders in which programs find their files and leave theirs.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::protocol::CheckerOutput;
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Result};
use crate::exec::{Command, Execution, Launcher};
use crate::problem::Protocol;
use crate::sys::files;

/// How much of a checker's message is kept.
const REMARKS: usize = 64 << 10;

pub fn put(path: &Path, content: &Content) -> Result<()> {
    // What is there may be a link that an earlier program left.
    let _ = fs::remove_file(path);
    File::create_new(path)
        .and_then(|mut file| io::copy(&mut content.reader(), &mut file))
        .map(drop)
        .to_path("write", path)
}

/// A file that a program has written, if it has. A link does not count, since it could lead to the answer.
pub fn take(path: &Path) -> Result<Option<Content>> {
    let Some(mut file) = files::open_regular(path) else { return Ok(None) };
    let mut spool = Spool::default();
    io::copy(&mut file, &mut spool).and_then(|_| spool.finish()).map(Some).to_path("read", path)
}

/// Copies what is under `from` into `to`, over what is there.
pub fn copy_into(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true).min_depth(1) {
        let entry = entry.to_path("read", from)?;
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy).to_path("make", &copy)?;
        } else {
            put(&copy, &Content::open(entry.path())?)?;
        }
    }
    Ok(())
}

/// Copies each of `files` to its name in `to`.
pub fn copy_files(files: &BTreeMap<PathBuf, PathBuf>, to: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, from)| {
        let copy = to.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(to)).to_path("make a folder for", &copy)?;
        put(&copy, &Content::open(from)?)
    })
}

/// The working folder of a checker or an interactor. It lasts for all the passes of one case.
pub struct CheckerDir {
    folder: PathBuf,
    /// Where the program runs: `folder`, or one inside it.
    working: PathBuf,
}

impl CheckerDir {
    pub fn clear(launcher: &mut Launcher) -> Result<Self> {
        let folder = launcher.empty_folder(&Command::default())?.to_owned();
        let folder = Self { working: folder.clone(), folder };
        fs::create_dir(folder.feedback()).to_path("make", &folder.feedback())?;
        Ok(folder)
    }

    /// With a working folder that holds only the `solution`, a file or a folder. No file of that can then pass for
    /// the answer or for feedback.
    pub fn among(self, solution: &Path) -> Result<Self> {
        let working = self.folder.join("solution");
        fs::create_dir(&working).to_path("make", &working)?;
        match solution.file_name().filter(|_| !solution.is_dir()) {
            Some(name) => put(&working.join(name), &Content::open(solution)?)?,
            None => copy_into(solution, &working)?,
        }
        Ok(Self { working, ..self })
    }

    /// The ICPC protocol insists on the final slash.
    fn feedback(&self) -> PathBuf {
        self.folder.join("feedback/")
    }

    pub fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    /// Writes the files that `command` is to read, and names them to it as `protocol` has it.
    pub fn lay_out(
        &self,
        command: &mut Command,
        protocol: Protocol,
        input: &Content,
        answer: &Content,
        output: &Content,
    ) -> Result<()> {
        let (input_path, answer_path) = (self.folder.join("input"), self.folder.join("answer"));
        put(&input_path, input)?;
        put(&answer_path, answer)?;
        command.words.extend(
            match protocol {
                Protocol::Testlib => {
                    put(&self.output(), output).map(|()| [input_path, self.output(), answer_path])?
                }
                Protocol::Icpc => [input_path, answer_path, self.feedback()],
            }
            .map(Into::into),
        );
        command.folder = Some(self.working.clone());
        Ok(())
    }

    /// What the program of `run` has said. Its scores are taken away, so that a later pass starts without them.
    pub fn said(&self, run: &Execution) -> Result<CheckerOutput> {
        let text = |content: &Content| {
            String::from_utf8_lossy(&content.head(REMARKS).unwrap_or_default()).into_owned()
        };
        let read = |name: &str| Ok(take(&self.feedback().join(name))?.as_ref().map(text));
        let remove = |name: &str| read(name).inspect(|_| drop(fs::remove_file(self.feedback().join(name))));
        let stderr = String::from_utf8_lossy(&run.stderr).into_owned();
        let mut texts = [
            read("judgemessage.txt")?,
            read("teammessage.txt")?,
            Some(stderr.clone()),
            Some(text(&run.stdout)),
        ]
        .into_iter()
        .flatten();
        let remarks = texts.find(|text| !text.trim().is_empty()).unwrap_or_default();
        Ok(CheckerOutput {
            exit: run.exit,
            stderr,
            remarks,
            score: remove("score.txt")?,
            multiplier: remove("score_multiplier.txt")?,
        })
    }

    /// What an ICPC validator wrote for the program's author, who may see nothing else that it says.
    pub fn team_message(&self) -> Result<String> {
        let message = take(&self.feedback().join("teammessage.txt"))?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&message.head(REMARKS).unwrap_or_default()).into_owned())
    }

    /// Empties the feedback folder.
    pub fn forget(&self) -> Result<()> {
        let feedback = self.feedback();
        fs::remove_dir_all(&feedback).and_then(|()| fs::create_dir(&feedback)).to_path("empty", &feedback)
    }

    pub fn has_next_pass(&self) -> bool {
        self.feedback().join("nextpass.in").exists()
    }

    /// The input of the next pass, if one is asked for.
    pub fn next_pass(&self) -> Result<Option<Content>> {
        let path = self.feedback().join("nextpass.in");
        take(&path).inspect(|_| drop(fs::remove_file(&path)))
    }
}
