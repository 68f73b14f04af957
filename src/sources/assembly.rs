//! What a package adds to a program before it is built: included files, and the values of constants.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::submission::unpack;
use super::supplied::Supplied;
use super::{data, recognise};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files;
use crate::fingerprint::{Fingerprint, Part};
use crate::language::{Form, Languages, Source, traits_of};
use crate::units::Bytes;

/// The most that a program and the files added to it may hold together.
const LARGEST: Bytes = Bytes::mib(256);

#[derive(Debug, Clone, Default)]
pub struct AddedFiles {
    pub includes: Vec<Include>,
    /// By what stands between `{{` and `}}`.
    pub constants: BTreeMap<String, String>,
    /// By the config. They come after the package's, and so replace them too.
    pub supplied: Supplied,
}

/// Files that are copied over each solution in one language.
#[derive(Debug, Clone)]
pub struct Include {
    /// `None` for every language that has none of its own.
    pub language: Option<String>,
    /// Each file's name in the program, and its path.
    pub files: Vec<(PathBuf, PathBuf)>,
}

/// A program's files, by their paths inside its folder.
pub type Assembly = BTreeMap<PathBuf, Vec<u8>>;

impl AddedFiles {
    /// Every file that may be added to a program.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let included = self.includes.iter().flat_map(|include| &include.files);
        included.chain(&self.supplied.files).map(|(_, path)| path.clone())
    }

    pub fn fill_in(&self, text: Vec<u8>) -> Vec<u8> {
        if self.constants.is_empty() {
            return text;
        }
        let (mut filled, mut copied) = (Vec::new(), 0);
        for end in memchr::memmem::find_iter(&text, b"}}") {
            let window = copied.max(end.saturating_sub(200)).min(end);
            let Some(start) = memchr::memmem::rfind(&text[window..end], b"{{").map(|at| window + at) else {
                continue;
            };
            let value = str::from_utf8(&text[start + 2..end]).ok().and_then(|name| self.constants.get(name));
            if let Some(value) = value.filter(|_| filled.len() as u64 <= LARGEST.0) {
                filled.extend([&text[copied..start], value.as_bytes()].concat());
                copied = end + 2;
            }
        }
        [&filled, &text[copied..]].concat()
    }

    fn included(&self, language: &str) -> Vec<(PathBuf, PathBuf)> {
        let language = traits_of(language).variant_of.map_or(language, |(of, _)| of);
        let find = |language| self.includes.iter().find(|include| include.language.as_deref() == language);
        let own = find(Some(language)).or_else(|| find(None)).into_iter().flat_map(|include| &include.files);
        own.chain(&self.supplied.files).cloned().collect()
    }

    /// The files to build in place of `source`, or `None` if it is built where it lies.
    /// Files are included only if it `is_solution`.
    pub fn assemble(
        &self,
        source: &Source,
        is_solution: bool,
        languages: &Languages,
    ) -> Result<Option<Assembly>> {
        let is_code = matches!(source.form, Form::Code { .. });
        let included = if is_code && is_solution { self.included(source.language()) } else { Vec::new() };
        let mut changed = source.is_scripted() || source.is_packed();
        if !changed && (!is_code || included.is_empty() && self.constants.is_empty()) {
            return Ok(None);
        }
        let home = home(source);
        let own = match &source.form {
            _ if source.path.is_dir() => files::all_files(home)?,
            _ if source.is_packed() => Vec::new(),
            Form::Code { entry, others, .. } => others.iter().chain([entry]).cloned().collect(),
            _ => Vec::new(),
        };
        let own: Vec<_> = own.into_iter().map(|path| (files::shown(home, &path).into(), path)).collect();
        let mut assembly = Assembly::new();
        if source.is_packed() {
            assembly = unpack::open(&source.path, languages)?.contents;
        }
        changed |= !included.is_empty();
        let mut size = 0;
        let mut read = |(name, path): &(PathBuf, PathBuf)| {
            let content = Content::open(path)?;
            size += content.len();
            if size > LARGEST.0 {
                let message =
                    format!("{} and its included files are larger than {}", source.name, LARGEST.exact());
                return Err(Diagnostic::new(message).help("keep large data out of a program's folder"));
            }
            let bytes = content.head(usize::MAX).to_path("read", path)?;
            let filled = self.fill_in(bytes.clone());
            changed |= filled != bytes;
            Ok((name.clone(), filled))
        };
        assembly.extend(own.iter().map(&mut read).collect::<Result<Vec<_>>>()?);
        if let Form::Code { entry, .. } = &source.form
            && let entry = PathBuf::from(files::shown(home, entry))
            && let Some(wanted) = self.supplied.name_for(&entry, assembly.keys().map(PathBuf::as_path))
            && let Some(bytes) = is_solution.then(|| assembly.remove(&entry)).flatten()
        {
            assembly.insert(wanted, bytes);
        }
        let tests = self.supplied.tests.as_ref().filter(|_| is_solution);
        tests.iter().for_each(|tests| tests.prepare(&mut assembly));
        assembly.extend(included.iter().map(read).collect::<Result<Vec<_>>>()?);
        tests.iter().for_each(|tests| tests.recode(&mut assembly));
        data::add_spellings(&mut assembly, languages);
        Ok(changed.then_some(assembly))
    }

    /// `source` as the program in `folder`, which holds its assembly. An included driver becomes its entry point.
    pub fn assembled(
        &self,
        source: &Source,
        is_solution: bool,
        folder: &Path,
        languages: &Languages,
    ) -> Result<Source> {
        let Form::Code { language, entry, .. } = &source.form else {
            return Ok(Source { path: folder.join("run"), ..source.clone() });
        };
        let included = if is_solution { self.included(language) } else { Vec::new() };
        let included: Vec<_> = included.iter().map(|(name, _)| folder.join(name)).collect();
        // Where the config has said how it starts, no other included file takes over.
        let is_settled = self.supplied.entry.is_some() || self.supplied.are_modules;
        let included = if is_settled { &[][..] } else { &included };
        let driver = self.supplied.driver_for(language, languages).filter(|_| is_solution);
        let own = folder.join(files::shown(home(source), entry));
        let renamed = || self.supplied.name_for(&own, std::iter::empty()).filter(|_| !own.exists());
        let entry = driver.map(|driver| folder.join(driver)).or_else(renamed).unwrap_or(own.clone());
        let form = recognise::with_added_files(folder, &entry, included, language, languages)?;
        // Headers that lie beside a single file are not copied with it.
        let is_tool = !is_solution && !source.path.is_dir();
        let include =
            source.include.iter().cloned().chain(is_tool.then(|| home(source).to_owned())).collect();
        Ok(Source { name: source.name.clone(), path: folder.to_owned(), form, include })
    }

    /// Whether the file of this `name` in the assembly of `solution` is one of those added.
    pub fn adds(&self, solution: &Source, name: &Path) -> bool {
        self.included(solution.language()).iter().any(|(added, _)| added == name)
    }
}

/// The names of the included files and the constants. What the files hold is no part of it.
impl Part for AddedFiles {
    fn write(&self, fingerprint: &mut Fingerprint) {
        let includes: Vec<(_, Vec<_>)> = (self.includes.iter())
            .map(|include| (&include.language, include.files.iter().map(|(name, _)| name).collect()))
            .collect();
        fingerprint.add("includes", includes);
        fingerprint.add("constants", self.constants.iter().collect::<Vec<_>>());
        let Supplied { files, entry, .. } = &self.supplied;
        if !files.is_empty() || entry.is_some() {
            fingerprint.add("supplied", (files.iter().map(|(name, _)| name).collect::<Vec<_>>(), entry));
        }
        if let Some(tests) = &self.supplied.tests {
            fingerprint.add("unit tests", tests.files.iter().map(|file| &file.name).collect::<Vec<_>>());
            fingerprint.add("runner", (tests.framework.name, tests.framework.runner));
        }
    }
}

impl Source {
    /// Whether it is a folder with a `run` script, or a `build` script that makes one.
    pub fn is_scripted(&self) -> bool {
        self.form == Form::Executable && self.path.is_dir()
    }

    /// Whether it is an archive, a notebook or the like, and its files' paths go on from that file's.
    pub fn is_packed(&self) -> bool {
        matches!(&self.form, Form::Code { entry, .. } if *entry != self.path && entry.starts_with(&self.path))
            && self.path.is_file()
    }
}

fn home(source: &Source) -> &Path {
    source.path.parent().filter(|_| !source.path.is_dir() && !source.is_packed()).unwrap_or(&source.path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_constants_are_filled_in() {
        let added = AddedFiles { constants: [("n".into(), "5".into())].into(), ..AddedFiles::default() };
        assert_eq!(added.fill_in(b"{{n}} {{{n}}} {{m}} {{1,2}}{{n}}".into()), b"5 {5} {{m}} {{1,2}}5");
    }

    #[test]
    fn the_fingerprint_has_names_and_constants_but_not_where_the_package_lies() {
        let key = |name: &str, path: &str, value: &str| {
            let includes = vec![Include { language: None, files: vec![(name.into(), path.into())] }];
            let added = AddedFiles {
                includes,
                constants: [("n".into(), value.into())].into(),
                ..AddedFiles::default()
            };
            Fingerprint::of("test").with("additions", added).finish()
        };
        assert_eq!(key("a.h", "/x/a.h", "1"), key("a.h", "/y/a.h", "1"));
        assert_ne!(key("a.h", "/x/a.h", "1"), key("b.h", "/x/a.h", "1"));
        assert_ne!(key("a.h", "/x/a.h", "1"), key("a.h", "/x/a.h", "2"));
    }
}
