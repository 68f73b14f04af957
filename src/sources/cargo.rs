//! The programs of a Cargo package, as its manifest and its `src/bin/` give them, and the crates that go into each.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Value;

use crate::files::{self, extension, file_name};
use crate::text;
use crate::units::Bytes;

const MANIFEST: &str = "Cargo.toml";

/// One program of a package.
#[derive(Debug)]
pub struct Bin {
    /// The folder of the manifest.
    pub package: PathBuf,
    /// For `cargo build --bin`, or `--example`.
    pub name: String,
    pub is_example: bool,
    pub path: PathBuf,
    /// It may use a dependency or the package's library, so rustc alone cannot build it.
    pub needs_cargo: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CargoManifest {
    package: CargoTarget,
    bin: Vec<CargoTarget>,
    example: Vec<CargoTarget>,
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
    edition: Option<Value>,
}

pub fn is_package(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// The manifest is read here and not by Cargo, since that would cost every run a process, and fails while it is
/// half saved. What is wrong with it is Cargo's to say, when it builds.
fn targets(package: &Path, is_example: bool) -> Vec<Bin> {
    let text = text::read(&package.join(MANIFEST), Bytes::mib(1)).ok();
    let manifest: Option<CargoManifest> = text.and_then(|text| toml::from_str(&text).ok());
    let needs_cargo = is_example
        || ["src/lib.rs", "build.rs"].iter().any(|file| package.join(file).exists())
        || manifest.as_ref().is_none_or(|it| {
            let is_current =
                matches!(it.package.edition.as_ref().and_then(Value::as_str), Some("2021" | "2024"));
            !is_current || it.lib.is_some() || it.dependencies.len() + it.target.len() + it.features.len() > 0
        });
    let CargoManifest { package: own, bin, example, .. } = manifest.unwrap_or_default();
    let (stated, folder) = if is_example { (example, "examples") } else { (bin, "src/bin") };
    let inside = files::children(&package.join(folder)).unwrap_or_default();
    let files = inside.files.into_iter().filter(|file| extension(file) == "rs");
    let usual = (files.map(|file| (files::stem(&file).into_owned(), file)))
        .chain(inside.folders.iter().map(|it| (file_name(it).into_owned(), it.join("main.rs"))))
        .chain((!is_example).then(|| (own.name, package.join("src/main.rs"))));
    let stated =
        stated.into_iter().filter_map(|bin| Some((bin.name, package.join(bin.path?).components().collect())));
    let mut bins: Vec<Bin> = Vec::new();
    for (name, path) in stated.chain(usual) {
        if path.is_file() && bins.iter().all(|bin| bin.path != path) {
            bins.push(Bin { package: package.to_owned(), name, is_example, path, needs_cargo });
        }
    }
    bins
}

fn bins(package: &Path) -> Vec<Bin> {
    targets(package, false)
}

/// The program or the example that starts in the file at `path`, if that is one of a package.
pub fn bin_at(path: &Path) -> Option<Bin> {
    let package = path.ancestors().skip(1).take(4).find(|it| extension(path) == "rs" && is_package(it))?;
    [false, true].into_iter().flat_map(|is_example| targets(package, is_example)).find(|bin| bin.path == path)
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
    bins.len() < 2 || telling(&bins, folder).is_some()
}

fn telling(bins: &[Bin], folder: &Path) -> Option<usize> {
    let names = [&file_name(folder), "solution", "main", "run"];
    names.iter().find_map(|name| bins.iter().position(|bin| bin.name == *name))
}

/// A crate whose source is the user's.
pub struct Crate {
    /// The folder of its manifest.
    pub package: PathBuf,
    /// The file that it starts in.
    pub root: PathBuf,
}

/// The crates of the program at `path`, which is a package or one program of it: its own first, and then the libraries
/// of its package and of all that it depends on by path. What only the build or the tests run is left out.
pub fn crates(path: &Path) -> Vec<Crate> {
    let in_folder = || {
        let bins = bins(path);
        let index = telling(&bins, path).unwrap_or(0);
        bins.into_iter().nth(index)
    };
    let Some(Bin { package, path, .. }) = bin_at(path).or_else(in_folder) else { return Vec::new() };
    let mut crates = vec![Crate { package: package.clone(), root: path }];
    let (mut packages, mut next) = (vec![package], 0);
    while let Some(package) = packages.get(next).cloned() {
        next += 1;
        let manifest = manifest(&package);
        let library = |key: &str| manifest.get("lib")?.get(key);
        if library("proc-macro").and_then(Value::as_bool) == Some(true) {
            continue;
        }
        for found in path_dependencies(&package, &manifest) {
            if !packages.contains(&found) {
                packages.push(found);
            }
        }
        let root = package.join(library("path").and_then(Value::as_str).unwrap_or("src/lib.rs"));
        crates.extend(root.is_file().then(|| Crate { package, root: without_dots(&root) }));
    }
    crates
}

/// What code calls the library of the package in `folder`.
pub fn library_name(folder: &Path) -> String {
    let manifest = manifest(folder);
    let name = ["lib", "package"].into_iter().find_map(|table| manifest.get(table)?.get("name")?.as_str());
    name.unwrap_or_default().replace('-', "_")
}

/// The names and texts of a manifest and a lock file for the program at `path`, once its `crates` are part of it.
/// `None` if it then depends on nothing.
pub fn without_own_crates(path: &Path) -> Option<Vec<(String, String)>> {
    let packages = Vec::from_iter(crates(path).into_iter().map(|it| it.package));
    let mut others = toml::Table::new();
    for package in packages.iter().rev() {
        let shared = |name: &str| {
            let of = |base| manifest(base).get("workspace")?.get("dependencies")?.get(name).cloned();
            package.ancestors().find_map(of)
        };
        let own = manifest(package).remove("dependencies").and_then(|it| it.try_into::<toml::Table>().ok());
        for (name, it) in own.into_iter().flatten() {
            let it = if it.get("workspace").is_some() { shared(&name).unwrap_or(it) } else { it };
            others.extend(it.get("path").is_none().then_some((name, it)));
        }
    }
    let home = packages.first().filter(|_| !others.is_empty())?;
    let edition =
        manifest(home).get("package").and_then(|it| it.get("edition")).filter(|it| it.is_str()).cloned();
    let edition = edition.unwrap_or("2021".into());
    let listed = String::from_iter(others.iter().map(|(name, it)| format!("{name:?} = {it}\n")));
    let text =
        format!("[package]\nname = \"bundle\"\nedition = {edition}\n[workspace]\n[dependencies]\n{listed}");
    let lock = home.ancestors().find_map(|it| text::read(&it.join("Cargo.lock"), Bytes::mib(16)).ok());
    Some([(MANIFEST.into(), text)].into_iter().chain(lock.map(|it| ("Cargo.lock".into(), it))).collect())
}

fn manifest(package: &Path) -> toml::Table {
    let text = text::read(&package.join(MANIFEST), Bytes::mib(1)).unwrap_or_default();
    toml::from_str(&text).unwrap_or_default()
}

fn path_dependencies(package: &Path, own: &toml::Table) -> Vec<PathBuf> {
    let inside = |key: &str| own.get(key).and_then(Value::as_table).into_iter().flat_map(toml::Table::values);
    let lists = inside("target").filter_map(|target| target.get("dependencies")).chain(inside("patch"));
    let stated = lists.chain(own.get("dependencies")).filter_map(Value::as_table).flatten();
    let place = |base: &Path, it: &Value| Some(without_dots(&base.join(it.get("path")?.as_str()?)));
    let inherited = |name: &str| {
        let shared = |base| place(base, manifest(base).get("workspace")?.get("dependencies")?.get(name)?);
        package.ancestors().find_map(shared)
    };
    let find = |(name, it): (&String, &Value)| {
        if it.get("workspace").is_some() { inherited(name) } else { place(package, it) }
    };
    stated.filter_map(find).collect()
}

/// Cargo follows `..` by a path's text, whatever links lie on it.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path {
        if !(part == ".." && plain.pop()) {
            plain.push(part);
        }
    }
    plain
}
