//! Builds a program with what belongs to it. One that files or constants are added to gets a folder named for its
//! contents.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use super::{Judge, Worker};
use crate::cache::Cache;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::exec::{Caps, Command};
use crate::fingerprint::Fingerprint;
use crate::language::Source;
use crate::sources::{Assembly, data};
use crate::sys::files;
use crate::toolchain::{Build, BuildFailure, Cause, Options, Program};
use crate::verdict::Verdict;

const KIND: &str = "assemblies";
const SCRIPT_TIME: Duration = Duration::from_secs(120);

impl Judge {
    /// Builds `source` with the files that are added to it, and gives a solution its data.
    pub(super) fn build_placed(
        &self,
        worker: &mut Worker,
        source: &Source,
        options: &Options,
    ) -> Result<Build> {
        // It was copied from a program that had them.
        if options.is_copy {
            return self.build_used(worker, source, options);
        }
        let build = match self.problem.assemble(source)? {
            Some(assembly) => self.build_assembled(worker, source, &assembly, options)?,
            None => self.build_used(worker, source, options)?,
        };
        Ok(match build {
            Ok(program) if !self.problem.has_role(source) => {
                let mut data = self.problem.data_of([source, program.source()]);
                data.retain(|name, _| !data::is_case_like(name));
                Ok(if data.is_empty() { program } else { program.with_data(data) })
            }
            Err(unbuilt) if unbuilt.cause == Cause::Linking => Err(match self.problem.second_main(source) {
                Some(message) => BuildFailure::new(Verdict::Ce, message),
                None => unbuilt,
            }),
            build => build,
        })
    }

    /// A file that the program turns out not to need does not keep it from being built.
    fn build_used(&self, worker: &mut Worker, source: &Source, options: &Options) -> Result<Build> {
        let unbuilt = match self.toolchain.build(&mut worker.launcher, source, options)? {
            Err(it)
                if it.verdict == Verdict::Ce
                    && it.cause != Cause::Stopped
                    && options.experiment.is_none() =>
            {
                it
            }
            build => return Ok(build),
        };
        for fewer in self.problem.without_unused(source, &unbuilt.log) {
            if let Ok(program) = self.toolchain.build(&mut worker.launcher, &fewer, options)? {
                return Ok(Ok(program));
            }
        }
        Ok(Err(unbuilt))
    }

    fn build_assembled(
        &self,
        worker: &mut Worker,
        source: &Source,
        assembly: &Assembly,
        options: &Options,
    ) -> Result<Build> {
        let entry = self.toolchain.cache().folder(KIND)?.join(name(assembly));
        let (folder, done) = (entry.join("program"), entry.join("done"));
        fs::create_dir_all(&entry).to_path("make", &entry)?;
        // A script may record where it ran, so the folder is made in place, by one process at a time.
        let lock = crate::sys::files::lock_file_of(&entry).to_path("open", &entry)?;
        let _ = lock.lock();
        let is_intact =
            || assembly.iter().all(|(name, bytes)| fs::read(folder.join(name)).is_ok_and(|it| it == *bytes));
        if !(done.exists() && if source.is_scripted() { folder.join("run").exists() } else { is_intact() }) {
            let _ = fs::remove_file(&done);
            write(&folder, assembly)?;
            if source.is_scripted()
                && let Some(unbuilt) = self.run_build_script(worker, &folder)?
            {
                return Ok(Err(unbuilt));
            }
            File::create(&done).to_path("write", &done)?;
        }
        Cache::touch(&entry);
        drop(lock);
        self.build_used(worker, &self.problem.assembled(source, &folder)?, options)
    }

    /// The folder of a program that was assembled. Its files belong in its working folder too.
    pub(super) fn assembly_of<'p>(&self, program: &'p Program) -> Option<&'p Path> {
        let path = program.source().path.as_path();
        path.strip_prefix(self.toolchain.cache().root())
            .is_ok_and(|inside| inside.starts_with(KIND))
            .then_some(path)
    }

    fn run_build_script(&self, worker: &mut Worker, folder: &Path) -> Result<Option<BuildFailure>> {
        let script = folder.join("build");
        if script.is_file() {
            let words = match self.toolchain.script_words(&mut worker.launcher, &script)? {
                Ok(words) => words,
                Err(missing) => return Ok(Some(missing)),
            };
            let environment =
                std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())).collect();
            let command = Command { words, environment, folder: Some(folder.into()), ..Command::default() };
            let run = worker.launcher.run(&command, &Content::default(), &Caps::generous(SCRIPT_TIME))?;
            if !run.succeeded() {
                let log = String::from_utf8_lossy(&run.stderr).into_owned();
                let message = format!(
                    "its build script failed: {}",
                    log.lines()
                        .find(|line| line.contains("error"))
                        .or(log.lines().last())
                        .unwrap_or("no message")
                );
                return Ok(Some(BuildFailure { log, ..BuildFailure::new(Verdict::Ce, message) }));
            }
        }
        Ok((!files::is_marked_executable(&folder.join("run")))
            .then(|| BuildFailure::new(Verdict::Ce, "its build script made no executable `run`")))
    }
}

fn name(assembly: &Assembly) -> String {
    let files: Vec<_> = assembly.iter().map(|(name, bytes)| (name, blake3::hash(bytes))).collect();
    Fingerprint::of("assembly").with("files", files).finish()
}

/// Every file is made executable, since a zip may have lost the modes of scripts.
fn write(folder: &Path, assembly: &Assembly) -> Result<()> {
    files::remove_tree(folder).to_path("empty", folder)?;
    crate::writing::write_tree(folder, assembly, |_| true)
}
