//! Builds that behave alike on every run: variables with a first value, and a runtime with fixed seeds.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::context::BuildContext;
use crate::diagnostic::{Context, Result};
use crate::language::read_code;

const JAR: &str = "seeds.jar";

/// Writes the language's agent into the build's `folder`, if one of `sources` needs it, and gives its source.
pub fn add_agent(context: &BuildContext, folder: &Path, sources: &[PathBuf]) -> Result<Option<PathBuf>> {
    let language = context.language;
    let is_usual =
        !language.custom && language.run.starts_with("java ") && language.run.contains("-cp {build}");
    let Some(agent) = language.traits.runtime.seeds.agent.filter(|_| context.options.fixes_seeds && is_usual)
    else {
        return Ok(None);
    };
    if !sources
        .iter()
        .map(|path| read_code(path))
        .any(|code| agent.needed_by.iter().any(|it| code.contains(it)))
    {
        return Ok(None);
    }
    let source = folder.join(format!("{}.java", agent.class));
    let write = || -> io::Result<()> {
        fs::write(&source, agent.source)?;
        // The class itself is found among the program's.
        let mut jar = zip::ZipWriter::new(File::create(folder.join(JAR))?);
        jar.start_file("META-INF/MANIFEST.MF", zip::write::SimpleFileOptions::default())?;
        write!(
            jar,
            "Manifest-Version: 1.0\nPremain-Class: {}\nCan-Retransform-Classes: true\n",
            agent.class
        )?;
        Ok(jar.finish().map(drop)?)
    };
    write().to_path("write in", folder)?;
    Ok(Some(source))
}

/// The runtime's flag that loads the agent of the build in `folder`, if it has one.
pub fn agent_flag(folder: &Path) -> Option<String> {
    folder.join(JAR).is_file().then(|| format!("-javaagent:{{build}}/{JAR}"))
}
