//! What a run must leave behind beside its output: an exit status, error output and files.

use super::files::ChangedFiles;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Difference, Mode, Rule};
use crate::problem::{CaseOptions, Problem, RequiredExit, RequiredStderr, read_case_folder};
use crate::text::{self, is_binary};

#[derive(Debug, Clone, Default)]
pub struct Expected {
    /// In place of the problem's.
    pub exit: Option<RequiredExit>,
    pub stderr: Option<RequiredStderr>,
    /// `None` for one that must not be there.
    pub files: ChangedFiles,
}

/// A file or the error output that is not as it should be.
#[derive(Debug, Clone)]
pub struct Mismatch {
    /// The file's path, or `stderr`.
    pub name: String,
    pub message: String,
    /// What is wanted, what is there, and where they part, if both exist.
    pub texts: Option<(Content, Content, Difference)>,
}

impl Mismatch {
    pub fn new(name: &str, message: String) -> Self {
        Self { name: name.into(), message, texts: None }
    }

    /// `None` if `written` passes for `wanted`. What is no text has no blanks or letters to be lenient about.
    pub fn of(name: &str, wanted: &Content, written: &Content, rule: &Rule) -> Result<Option<Self>> {
        let compare = || {
            let exact = Rule { mode: Mode::Exact, ..Rule::default() };
            diff::compare(wanted, written, if is_binary(wanted) { &exact } else { rule })
        };
        Ok(compare().to(&format!("compare {name}"))?.map(|difference| Self {
            name: name.into(),
            message: format!("{name}: {}", difference.message),
            texts: Some((wanted.clone(), written.clone(), difference)),
        }))
    }
}

impl Expected {
    pub fn read(problem: &Problem, options: &CaseOptions) -> Result<Self> {
        let files = options.expected.as_deref().map(|folder| read_case_folder(folder, &problem.root));
        let files = files.transpose()?.into_iter().flatten().map(|(name, content)| (name, Some(content)));
        let files = files.chain(options.absent.iter().map(|name| (name.clone(), None))).collect();
        Ok(Self { exit: options.exit, stderr: options.stderr.clone(), files })
    }

    pub fn is_empty(&self) -> bool {
        self.exit.is_none() && self.stderr.is_none() && self.files.is_empty()
    }

    /// The first thing that is amiss. `left` gives a file as the run left it. With `cleans`, a file that is expected
    /// passes both as it was saved and as an answer would be read.
    pub(super) fn mismatch<'c>(
        &self,
        stderr: &[u8],
        left: impl Fn(&str) -> Option<&'c Content>,
        [stderr_rule, file_rule]: [&Rule; 2],
        cleans: bool,
    ) -> Result<Option<Mismatch>> {
        let compare = |name: &str, wanted: &Content, written: &Content, rule: &Rule| {
            let as_saved = Mismatch::of(name, wanted, written, rule)?;
            if as_saved.is_none() || !cleans || is_binary(wanted) {
                return Ok(as_saved);
            }
            Mismatch::of(name, &text::clean(wanted.clone()).to(&format!("read {name}"))?, written, rule)
        };
        for (name, wanted) in &self.files {
            let mismatch = match (wanted, left(name)) {
                (Some(wanted), Some(written)) => compare(name, wanted, written, file_rule)?,
                (Some(_), None) => Some(Mismatch::new(name, format!("there is no {name} at the end"))),
                (None, written) => written
                    .or_else(|| left(&format!("{name}/")))
                    .map(|_| Mismatch::new(name, format!("{name} is there at the end, and should not be"))),
            };
            if mismatch.is_some() {
                return Ok(mismatch);
            }
        }
        let amiss = |message: &str| Ok(Some(Mismatch::new("stderr", message.into())));
        match &self.stderr {
            Some(RequiredStderr::Text(wanted)) => {
                compare("stderr", &wanted.as_str().into(), &stderr.to_vec().into(), stderr_rule)
            }
            Some(RequiredStderr::Present(true)) if stderr.is_empty() => {
                amiss("it should print a message on stderr")
            }
            Some(RequiredStderr::Present(false)) if !stderr.is_empty() => {
                amiss("it should print nothing on stderr")
            }
            _ => Ok(None),
        }
    }
}
