//! Fixing the order of `Set.of` and its kin, by a class that is compiled with a program and that the JVM runs first.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::language::added_code::Agent;

pub const AGENT: Agent = Agent {
    needed_by: &["Set.of", "Map.of", "Set.copyOf", "Map.copyOf", ">of(", "ofEntries", "toUnmodifiable"],
    suits: |run| run.starts_with("java ") && run.contains("-cp ") && run.contains("{build}"),
    write,
    flag: |folder| folder.join(JAR).is_file().then(|| format!("-javaagent:{{build}}/{JAR}")),
};

const JAR: &str = "seeds.jar";

fn write(folder: &Path) -> io::Result<PathBuf> {
    let source = folder.join("BlockhouseSeeds.java");
    fs::write(&source, include_str!("BlockhouseSeeds.java"))?;
    // The class itself is found among the program's.
    let mut jar = zip::ZipWriter::new(File::create(folder.join(JAR))?);
    jar.start_file("META-INF/MANIFEST.MF", zip::write::SimpleFileOptions::default())?;
    jar.write_all(b"Manifest-Version: 1.0\nPremain-Class: BlockhouseSeeds\nCan-Retransform-Classes: true\n")?;
    jar.finish()?;
    Ok(source)
}
