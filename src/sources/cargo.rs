//! The programs of a Cargo package, as its manifest and its `src/bin/` give them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::files::{self, extension, file_name};
use crate::text;
use crate::units::Bytes;

const MANIFEST: &str = "Cargo.toml";

/// One program of a package.
#[derive(Debug)]
pub struct Bin {
    /// The folder of the manifest.
    pub package: PathBuf,
    /// For `cargo build --bin`.
    pub name: String,
    pub path: PathBuf,
    /// It may use a dependency or the package's library, so rustc alone cannot build it.
    pub needs_cargo: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CargoManifest {
    package: CargoTarget,
    bin: Vec<CargoTarget>,
    lib: Option<toml::Table>,
    dependencies: toml::Table,
    target: toml::Table,
    features: toml::Table,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CargoTarget {
    name: String,
    path: Option<PathBuf>,
    edition: Option<toml::Value>,
}

pub fn is_package(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// The manifest is read here and not by Cargo, since that would cost every run a process, and fails while it is
/// half saved. What is wrong with it is Cargo's to say, when it builds.
fn bins(package: &Path) -> Vec<Bin> {
    let text = text::read(&package.join(MANIFEST), Bytes::mib(1)).ok();
    let manifest: Option<CargoManifest> = text.and_then(|text| toml::from_str(&text).ok());
    let needs_cargo = ["src/lib.rs", "build.rs"].iter().any(|file| package.join(file).exists())
        || manifest.as_ref().is_none_or(|it| {
            let is_current =
                matches!(it.package.edition.as_ref().and_then(toml::Value::as_str), Some("2021" | "2024"));
            !is_current || it.lib.is_some() || it.dependencies.len() + it.target.len() + it.features.len() > 0
        });
    let CargoManifest { package: own, bin: stated, .. } = manifest.unwrap_or_default();
    let inside = files::children(&package.join("src/bin")).unwrap_or_default();
    let files = inside.files.into_iter().filter(|file| extension(file) == "rs");
    let usual = (files.map(|file| (files::stem(&file).into_owned(), file)))
        .chain(inside.folders.iter().map(|it| (file_name(it).into_owned(), it.join("main.rs"))))
        .chain([(own.name, package.join("src/main.rs"))]);
    let stated =
        stated.into_iter().filter_map(|bin| Some((bin.name, package.join(bin.path?).components().collect())));
    let mut bins: Vec<Bin> = Vec::new();
    for (name, path) in stated.chain(usual) {
        if path.is_file() && bins.iter().all(|bin| bin.path != path) {
            bins.push(Bin { package: package.to_owned(), name, path, needs_cargo });
        }
    }
    bins
}

/// The program that starts in the file at `path`, if that is one of a package.
pub fn bin_at(path: &Path) -> Option<Bin> {
    let package = path.ancestors().skip(1).take(4).find(|it| extension(path) == "rs" && is_package(it))?;
    bins(package).into_iter().find(|bin| bin.path == path)
}

/// The programs of the package in `folder` that could each be a problem's: all but `src/main.rs`.
pub fn problem_bins(folder: &Path) -> Vec<PathBuf> {
    let bins = if is_package(folder) { bins(folder) } else { Vec::new() };
    let is_apart = |path: &PathBuf| !path.ends_with("src/main.rs") && path.parent() != Some(folder);
    bins.into_iter().map(|bin| bin.path).filter(is_apart).collect()
}

/// Whether building the package in `folder` leaves no doubt which program is meant.
pub fn is_one_program(folder: &Path) -> bool {
    let bins = bins(folder);
    let is_telling = |bin: &Bin| ["solution", "main", "run", &file_name(folder)].contains(&bin.name.as_str());
    bins.len() < 2 || bins.iter().any(is_telling)
}
