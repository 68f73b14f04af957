//! The file that a new problem's source starts as.

use std::fs;
use std::path::{Path, PathBuf};

use crate::config::UserConfig;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::language::Languages;
use crate::sys::Slashed;
use crate::writing::write_new;

pub struct Template {
    bytes: Vec<u8>,
    extension: String,
    languages: Languages,
}

impl Template {
    /// The one that is `named`, by its language or as the file at a path; else the first in the user's config.
    pub fn choose(config: UserConfig, named: Option<(&Path, PathBuf)>) -> Result<Option<Self>> {
        let UserConfig { languages, templates, .. } = config;
        let wanted =
            |(language, _): &(String, PathBuf)| named.as_ref().is_none_or(|(name, _)| *name == language);
        let (language, path) = match (templates.into_iter().find(wanted), named) {
            (Some((language, path)), _) => (languages.named(&language), path),
            (None, Some((name, _))) if name.to_str().and_then(|name| languages.named(name)).is_some() => {
                let name = name.display();
                return Err(Diagnostic::new(format!("your config has no template for {name}")).help(
                    format!("add `template = \"FILE\"` under [languages.{name}], or name a file here"),
                ));
            }
            (None, Some((_, path))) => (languages.of_file(&path), path),
            (None, None) => return Ok(None),
        };
        let bytes = Content::open(&path)?.head(usize::MAX).to_path("read", &path)?;
        let extensions = language.map_or(&[][..], |language| &language.extensions);
        let own = extensions.iter().find(|known| path.extension().is_some_and(|it| it == known.as_str()));
        let extension = own.or(extensions.first()).cloned().ok_or_else(|| {
            Diagnostic::new(format!("the template {} is in no known language", path.slashed()))
                .help("give it the extension of a source file, such as .cpp")
        })?;
        Ok(Some(Self { bytes, extension, languages }))
    }

    /// An empty file in the language of that name.
    pub fn empty(languages: Languages, name: &str) -> Result<Self> {
        let extension = languages.named(name).and_then(|language| language.extensions.first()).cloned();
        let extension = extension.ok_or_else(|| {
            let known = crate::units::list(languages.all().iter().map(|language| &language.name));
            Diagnostic::new(format!("there is no language `{name}`")).help(format!("there are {known}"))
        })?;
        Ok(Self { bytes: Vec::new(), extension, languages })
    }

    /// The name of a source in `folder` with this stem, whatever its case and language.
    pub fn existing(&self, folder: &Path, stem: &str) -> Option<String> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_its = |path: &PathBuf| {
            path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
                && self.languages.of_file(path).is_some()
        };
        Some(paths.filter(is_its).min()?.file_name()?.to_string_lossy().into_owned())
    }

    /// The name of the source with this stem, which is written unless there is one.
    pub fn create(&self, folder: &Path, stem: &str) -> Result<String> {
        let name = format!("{stem}.{}", self.extension);
        self.existing(folder, stem)
            .map_or_else(|| write_new(&[(folder.join(&name), &self.bytes)]).map(|()| name.clone()), Ok)
    }
}
