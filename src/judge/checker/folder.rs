//! The folder in which a checker or an interactor finds its files and leaves its own.

use std::fs;
use std::path::{Path, PathBuf};

use super::protocol::CheckerOutput;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::exec::{Command, Execution, Launcher};
use crate::judge::files::{copy_into, put, take};
use crate::problem::Protocol;

/// As much of a checker's message as is kept.
fn text(message: &Content) -> String {
    String::from_utf8_lossy(&message.head(64 << 10).unwrap_or_default()).into_owned()
}

/// The working folder of a checker or an interactor. It lasts for all the passes of one case.
pub struct CheckerFolder {
    folder: PathBuf,
    /// Where the program runs: `folder`, or one inside it.
    working: PathBuf,
}

impl CheckerFolder {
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
        Ok(text(&take(&self.feedback().join("teammessage.txt"))?.unwrap_or_default()))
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
