//! Runs a program that tells whether an input is valid.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::case::LoadedCase;
use super::fast_path::RunMode;
use super::files;
use super::judging::Judge;
use super::worker::Worker;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::{Caps, Command, Exit};
use crate::language::Source;
use crate::toolchain::Program;
use crate::units::Bytes;

const TIME: Duration = Duration::from_secs(30);

impl Judge {
    /// Why `validator` rejects the input of `case`, if it does.
    pub fn validate(
        &self,
        worker: &mut Worker,
        validator: &Program,
        case: &LoadedCase,
        mode: RunMode,
    ) -> Result<Option<String>> {
        let icpc = self.problem.package.input_validator(validator.source());
        let caps = Caps::generous(TIME);
        let mut command = validator.command(Bytes(caps.memory.0 / 2), caps.stack);
        command.words.extend(case.options.args_of(validator.source()));
        command.words.extend(case.input.args.iter().map(Into::into));
        let is_alike = case.input.files.is_empty() && case.input.args == self.problem.options.args;
        let run = self.fast_paths.run(
            validator,
            command,
            &caps,
            if is_alike { mode } else { RunMode::Plain },
            |command| {
                if icpc.is_none() && case.input.files.is_empty() {
                    return self.launch(worker, command, &case.input.stdin, &caps);
                }
                let folder = self.working_folder(validator, icpc, case)?;
                let command = Command { folder: Some(folder.path().into()), ..command.clone() };
                self.launch(worker, &command, &case.input.stdin, &caps)
            },
        )?;
        let why = Self::trouble(validator, &run, TIME).unwrap_or("exit status 0".into());
        if run.stop.is_some() {
            return Err(Diagnostic::new(format!("the validator {} failed: {why}", validator.name())));
        }
        if run.exit == Exit::Code(42) || icpc.is_none() && run.exit == Exit::Code(0) {
            return Ok(None);
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let last = stderr.lines().rfind(|line| !line.trim().is_empty());
        let why = last.map_or(why, |line| line.chars().take(200).collect());
        Ok(Some(format!("the validator {} rejects it: {why}", validator.name())))
    }

    /// It holds the case's files and, for an `icpc` input validator, its own, with their constants filled in.
    fn working_folder(
        &self,
        validator: &Program,
        icpc: Option<&Source>,
        case: &LoadedCase,
    ) -> Result<TempDir> {
        let folder = tempfile::tempdir().to("make a folder for a validator")?;
        files::put_all(&case.input.files, folder.path())?;
        let Some(source) = icpc else { return Ok(folder) };
        let from = match self.assembly_of(validator) {
            Some(run) if source.is_scripted() => run.parent().unwrap_or(run),
            assembly => assembly.unwrap_or(&source.path),
        };
        let top = if from.is_dir() { from } else { from.parent().unwrap_or(Path::new("")) };
        for entry in WalkDir::new(from).follow_links(true) {
            let entry = entry.to_path("read", from)?;
            let name = entry.path().strip_prefix(top).unwrap_or(entry.path());
            let copy = folder.path().join(name);
            if copy.is_file() || copy.is_dir() && !entry.file_type().is_dir() {
                let name = self.problem.name_of(&case.options.files.clone().unwrap_or_default().join(name));
                return Err(Diagnostic::new(format!("{name} has the name of a file of {}", source.name))
                    .help("rename one of them: they share the validator's working folder"));
            } else if entry.file_type().is_dir() {
                fs::create_dir_all(&copy).to_path("make", &copy)?;
            } else if entry.file_type().is_file() {
                fs::copy(entry.path(), &copy).to_path("copy", entry.path())?;
            }
        }
        Ok(folder)
    }
}
