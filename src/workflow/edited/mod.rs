//! Building edited copies of a program, for `explain` and `cases audit`. The user's file is only read.

mod batches;
mod neighbours;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

pub use batches::{Batches, Edited, Sifted, prove_sites};
use tempfile::TempDir;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Event;
use crate::exec::Grant;
use crate::judge::{Judge, Worker};
use crate::language::{Form, Source};
use crate::mutate::Dialect;
use crate::text;
use crate::toolchain::{Build, Experiment, Options, Program};
use crate::units::Bytes;

const LARGEST_SOURCE: Bytes = Bytes::mib(16);

/// How an edited program is compiled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// As the original is.
    Usual,
    /// As fast as can be, to run on small inputs.
    Quick,
    /// With the language's run-time checks.
    Checked,
}

impl Manner {
    pub fn flags(self, dialect: Dialect) -> Vec<String> {
        let flags = match (self, dialect) {
            // Other flags would cost C++ its precompiled header, so there `Batches` uses a pragma.
            (Self::Quick, Dialect::C) => "-O0",
            (Self::Quick, Dialect::Rust) => "-Copt-level=0 -Coverflow-checks=off -Cdebug-assertions=off",
            (Self::Checked, Dialect::C | Dialect::Cpp) => {
                "-O0 -g -fsanitize=address,undefined -D_GLIBCXX_DEBUG"
            }
            (Self::Checked, Dialect::Rust) => {
                "-Copt-level=0 -Coverflow-checks=on -Cdebug-assertions=on -Cdebuginfo=1 -Cstrip=none"
            }
            _ => "",
        };
        flags.split_whitespace().map(Into::into).collect()
    }
}

/// `program`, set to stop at the first thing that its checks object to and to say where that is.
pub fn strictly(program: &Program) -> Program {
    let settings = [
        ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:print_legend=0:color=never:verify_asan_link_order=0"),
        ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:color=never"),
        ("RUST_BACKTRACE", "1"),
    ];
    settings.iter().fold(program.clone(), |program, (name, value)| program.with_variable(name, value))
}

/// The language of `source` and the file with its entry point, if that is a file that we can edit.
pub fn editable(source: &Source) -> Option<(Dialect, &Path)> {
    let Form::Code { language, entry, .. } = &source.form else { return None };
    Some((Dialect::of(language)?, entry))
}

/// A program that is being edited.
pub struct Subject<'a> {
    pub judge: &'a Judge<'a>,
    pub dialect: Dialect,
    /// The file that is edited, as shown.
    pub file: String,
    pub text: String,
    /// No build goes on past this.
    pub deadline: Instant,
    original: Program,
    entry: PathBuf,
    /// What the entry needs beside it, by the path from there.
    modules: Vec<PathBuf>,
    grant: Option<Grant>,
    scratch: TempDir,
    copies: AtomicUsize,
}

impl<'a> Subject<'a> {
    pub fn open(judge: &'a Judge<'a>, original: &Program, deadline: Instant) -> Result<Self> {
        let source = original.source();
        let Some((dialect, entry)) = editable(source) else {
            let message = format!("{} cannot be edited", source.name);
            return Err(Diagnostic::new(message)
                .help("edits are made to source files in C, C++, Rust, Python and Java"));
        };
        let text = text::read(entry, LARGEST_SOURCE)?;
        let mut grant = judge.sandbox([]).inspect_err(|error| {
            let warning =
                format!("edited programs run under the limits but in no sandbox: {}", error.message);
            (judge.events)(Event::Warning(Diagnostic::new(warning)));
        });
        if let (Ok(grant), Form::Code { others, .. }) = (&mut grant, &source.form) {
            grant.read.extend(others.iter().cloned().chain(neighbours::headers(entry, &source.include)));
        }
        Ok(Self {
            judge,
            dialect,
            file: shown(source, entry),
            modules: if matches!(dialect, Dialect::C | Dialect::Cpp) {
                Vec::new()
            } else {
                neighbours::modules(entry)
            },
            text,
            deadline,
            original: original.clone(),
            entry: entry.to_owned(),
            grant: grant.ok(),
            scratch: tempfile::tempdir().to("make a folder for edited programs")?,
            copies: AtomicUsize::new(0),
        })
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline || self.judge.interrupt.is_set()
    }

    /// Builds the program with `text` in place of its own.
    pub fn build(&self, worker: &mut Worker, text: &str, flags: Vec<String>) -> Result<Build> {
        let folder = self.scratch.path().join(self.copies.fetch_add(1, Ordering::Relaxed).to_string());
        let home = self.entry.parent().unwrap_or(&self.entry);
        let copy = folder.join(self.entry.file_name().unwrap_or_default());
        fs::create_dir(&folder).and_then(|()| fs::write(&copy, text)).to_path("write", &copy)?;
        for module in &self.modules {
            let target = folder.join(module);
            let made = fs::create_dir_all(target.parent().unwrap_or(&folder));
            made.and_then(|()| fs::copy(home.join(module), &target)).to_path("copy", &home.join(module))?;
        }
        let mut source = Source { path: copy.clone(), ..self.original.source().clone() };
        if let Form::Code { entry, .. } = &mut source.form {
            *entry = copy;
        }
        if matches!(self.dialect, Dialect::C | Dialect::Cpp) {
            source.include.insert(0, home.to_owned());
        }
        let mut grant = self.grant.clone();
        grant.iter_mut().for_each(|grant| grant.read.push(folder.clone()));
        let options = Options { grant, ..experiment(&self.original, flags, self.deadline) };
        self.judge.build_with(worker, &source, &options)
    }
}

/// For a build of `original`, or of an edit of it, that is not kept and ends by `deadline`.
pub fn experiment(original: &Program, flags: Vec<String>, deadline: Instant) -> Options {
    let experiment = Experiment { dialect: original.dialect(), deadline };
    Options { flags, throwaway: true, experiment: Some(experiment), ..Options::default() }
}

/// The name to show for `file`, which is `source` or is in it.
pub fn shown(source: &Source, file: &Path) -> String {
    match file.strip_prefix(&source.path) {
        Ok(inside) if !inside.as_os_str().is_empty() => {
            Path::new(&source.name).join(inside).display().to_string()
        }
        _ => source.name.clone(),
    }
}
