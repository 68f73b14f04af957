//! Building a Cargo package, or one program of it, without writing in the user's folder.

use std::collections::{HashMap, HashSet};
use std::env::consts::{EXE_EXTENSION, EXE_SUFFIX};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::staging::{choose, real_paths, stage};
use crate::cache::Cache;
use crate::diagnostic::{Context, Result};
use crate::exec::Command;
use crate::fingerprint::Fingerprint;
use crate::sources::cargo::bin_at;
use crate::sys::files;
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::BuildFailure;
use crate::toolchain::folder::{SCRATCH, binary_name};
use crate::toolchain::options::Options;
use crate::toolchain::store::{Product, stamp};
use crate::toolchain::{environment, inputs};
use crate::verdict::Verdict;
use crate::writing;

pub fn build(context: &mut BuildContext, folder: &Path) -> Result<Result<Product, BuildFailure>> {
    let in_place = context.options.builds_in_place;
    let options =
        Options { grant: context.options.grant.clone().filter(|_| !in_place), ..context.options.clone() };
    let context = &mut BuildContext {
        options: &options,
        launcher: context.launcher,
        warnings: String::new(),
        ..*context
    };
    let bin = Some(&context.source.path).filter(|path| path.is_file()).and_then(|path| bin_at(path));
    let package = bin.as_ref().map_or(&context.source.path, |bin| &bin.package).clone();
    let is_shared = (bin.is_some() || in_place) && options.grant.is_none();
    let shared =
        is_shared.then(|| SharedTarget::open(context.cache, &package, &options.flags)).transpose()?;
    let work = shared.as_ref().map_or(folder.join(SCRATCH), |shared| shared.folder.clone());
    let (target, copies) = (work.join("target"), work.join("copy"));
    let build = |context: &mut BuildContext, place: &Path, more: &[&str]| {
        let chosen =
            bin.iter().flat_map(|bin| [if bin.is_example { "--example" } else { "--bin" }, &bin.name]);
        let words = ["cargo", "build", "--release", "--offline", "--quiet"].into_iter().chain(chosen);
        let words = words.chain(more.iter().copied()).map(OsString::from);
        let words = words.chain(["--target-dir".into(), target.clone().into()]).collect();
        context.run(&with_flags(context.command(words, place, folder)?, &options), folder)
    };
    let (mut place, mut around) = (package.clone(), Vec::new());
    // Cargo must write a missing or outdated lock file, so then it gets a copy.
    let is_direct =
        in_place || options.grant.is_none() && package.ancestors().any(|it| it.join("Cargo.lock").exists());
    let locking: &[&str] = if in_place { &[] } else { &["--locked"] };
    let mut failure = if is_direct { build(context, &place, locking)? } else { None };
    let foreign = |failure: &BuildFailure| {
        failure.log.contains("--locked") || failure.log.contains("in a workspace when it's not")
    };
    if !is_direct || failure.as_ref().is_some_and(foreign) {
        if copies.exists() {
            files::remove_tree(&copies).to_path("empty", &copies)?;
        }
        (place, around) = stage(context, &package, &copies, |_| true)?;
        detach(&place.join("Cargo.toml"))?;
        failure = build(context, &place, &[])?;
    }
    if let Some(failure) = failure {
        let advice = "its dependencies are not on this machine; run `cargo fetch` in its folder";
        let unfetched = failure.log.contains("offline") && !failure.log.contains("could not compile");
        return Ok(Err(if unfetched { BuildFailure::new(Verdict::Skip, advice) } else { failure }));
    }
    let products =
        if bin.as_ref().is_some_and(|bin| bin.is_example) { "release/examples" } else { "release" };
    let made = fs::read_dir(target.join(products)).into_iter().flatten().flatten().map(|entry| entry.path());
    let made = made.filter(|file| match &bin {
        Some(bin) => file.ends_with(bin.name.clone() + EXE_SUFFIX),
        None => {
            file.extension().unwrap_or_default() == EXE_EXTENSION
                && !file.is_symlink()
                && files::is_machine_code(file)
        }
    });
    let binary = match choose(made.collect(), &package) {
        Ok(binary) => binary,
        Err(unbuilt) => return Ok(Err(unbuilt)),
    };
    let original =
        |file: PathBuf| file.strip_prefix(&place).map_or(file.clone(), |inside| package.join(inside));
    let listed = inputs::listed(&binary.with_extension("d"), &place);
    let mut read = real_paths(listed.map(|files| files.into_iter().map(original).collect()), &work);
    shared.iter().for_each(|shared| shared.note(&read));
    read.extend(around.into_iter().chain([context.source.path.clone()]));
    let settings = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];
    let near: HashSet<&Path> = read.iter().flat_map(|file| file.ancestors().skip(1)).collect();
    let settings: Vec<PathBuf> = near.iter().flat_map(|it| settings.map(|name| it.join(name))).collect();
    read.extend(settings);
    let kept = folder.join(binary_name());
    // Cargo links the binary to another name in its target folder, and may write through that.
    fs::copy(&binary, &kept).to_path("keep", &binary)?;
    Ok(Ok(Product { binary: binary_name(), inputs: read, ..Product::default() }))
}

/// `command`, passing the flags of `options` on to rustc.
fn with_flags(mut command: Command, options: &Options) -> Command {
    // Cargo reads rustc's messages itself.
    let (formats, flags): (Vec<&str>, Vec<&str>) =
        options.flags.iter().map(String::as_str).partition(|flag| flag.starts_with("--error-format="));
    command.words.extend(formats.iter().map(|flag| flag.replace("--error", "--message").into()));
    match std::env::var("RUSTFLAGS") {
        _ if flags.is_empty() => {}
        // The variable overrides every config.
        Ok(own) => environment::set(&mut command.environment, "RUSTFLAGS", own + " " + &flags.join(" ")),
        Err(_) => command.words.push(format!("--config=build.rustflags={flags:?}").into()),
    }
    command
}

/// Makes a copied project its own workspace, in case the cache lies inside another.
fn detach(manifest: &Path) -> Result<()> {
    let text = crate::text::read(manifest, crate::units::Bytes::mib(1))?;
    let own = if text.contains("[workspace") { "" } else { "\n[workspace]\n" };
    fs::remove_file(manifest).and_then(|()| fs::write(manifest, text + own)).to_path("write", manifest)
}

/// Where the programs of one package are built, one at a time, so that its dependencies are built once.
struct SharedTarget {
    folder: PathBuf,
    _lock: File,
}

/// For each source that Cargo has built, its stamp and the time of that build.
type BuiltSources = HashMap<PathBuf, (Option<String>, SystemTime)>;

impl SharedTarget {
    /// Cargo goes by modification times, and so misses a source that an older file has replaced. Then all is built anew.
    fn open(cache: &Cache, package: &Path, flags: &[String]) -> Result<Self> {
        let name = Fingerprint::of("cargo").with("package", package).with("flags", flags).finish();
        let folder = cache.folder("cargo")?.join(name);
        fs::create_dir_all(&folder).to_path("make", &folder)?;
        let lock = files::lock_file_of(&folder)
            .and_then(|lock| lock.lock().map(|()| lock))
            .to_path("lock", &folder)?;
        Cache::touch(&folder);
        let shared = Self { folder, _lock: lock };
        let is_missed = |(path, (was, built)): (PathBuf, (Option<String>, SystemTime))| {
            stamp(&path) != was
                && path.metadata().and_then(|it| it.modified()).is_ok_and(|saved| saved <= built)
        };
        if shared.seen().into_iter().any(is_missed) {
            let target = shared.folder.join("target");
            files::remove_tree(&target).to_path("empty", &target)?;
            let _ = fs::remove_file(shared.record());
        }
        Ok(shared)
    }

    fn record(&self) -> PathBuf {
        self.folder.join("seen.json")
    }

    fn seen(&self) -> BuiltSources {
        fs::read(self.record()).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn note(&self, read: &[PathBuf]) {
        let mut seen = self.seen();
        seen.extend(read.iter().map(|path| (path.clone(), (stamp(path), SystemTime::now()))));
        let written =
            serde_json::to_vec(&seen).is_ok_and(|it| writing::write_atomically(&self.record(), &it).is_ok());
        if !written {
            // Nothing could then tell that it is out of date.
            let _ = files::remove_tree(&self.folder.join("target/release/.fingerprint"));
        }
    }
}
