//! What a solution is built and run with: the teacher's drivers, the files that it uses, and its data.

use std::path::{Path, PathBuf};

use super::model::Problem;
use crate::files::file_name;
use crate::language::{Form, Language, Linkage, Source, template};
use crate::sources::data::{self, DataFiles};
use crate::sources::{CodeFile, can_call, recognise, starts_program};

impl Problem {
    /// What the commands of `row` name in the problem folder, such as a driver or a folder of headers.
    pub fn named_by(&self, row: &Language) -> Vec<PathBuf> {
        let words = row.compile.iter().chain([&row.run]).flat_map(|command| template::words(command));
        let named =
            words.chain(row.flags.iter().cloned()).map(|word| self.root.join(word.trim_start_matches("-I")));
        named.filter(|path| path.starts_with(&self.root) && *path != self.root && path.exists()).collect()
    }

    /// The languages of the drivers. Where the cases are calls, ours is one.
    pub fn drivers(&self) -> Vec<String> {
        let languages = &self.languages;
        let supplied = self.package.added.supplied.drivers.iter().map(|(_, language)| language.clone());
        let named = languages.all().iter().filter(|row| row.custom || !row.flags.is_empty()).filter(|row| {
            let is_driver = |path: &PathBuf| {
                languages.of_file(path).is_some_and(|own| can_call(&own.name, &row.name, languages))
                    && row.traits.syntax.linkage == Linkage::Objects
                    && starts_program(path, languages)
            };
            self.named_by(row).iter().any(is_driver)
        });
        let mut callable = languages.all().iter().filter(|row| row.traits.runtime.caller.is_some());
        let called = callable.next().filter(|_| self.checking.call.is_some());
        supplied.chain(named.chain(called).map(|row| row.name.clone())).collect()
    }

    /// What to try when the solution `source` does not build, and the compiler says `log`.
    pub fn without_unused(&self, source: &Source, log: &str) -> Vec<Source> {
        let added: Vec<PathBuf> = self.package.added.files().collect();
        let is_added = |path: &Path| added.iter().any(|it| it.file_name() == path.file_name());
        recognise::without_unused(source, log, is_added, &self.languages)
    }

    /// The data that a solution opens. `forms` are its source as it was given, and as it was built.
    pub fn data_of<'a>(&self, forms: impl IntoIterator<Item = &'a Source>) -> DataFiles {
        let mut forms: Vec<&Source> = forms.into_iter().collect();
        forms.dedup_by_key(|source| &source.path);
        let mut found: DataFiles =
            forms.iter().flat_map(|source| data::of(source, &self.languages)).collect();
        let is_stream = |name: &Path| {
            [&self.files.input, &self.files.output].into_iter().flatten().any(|it| name == Path::new(it))
        };
        // A supplied file beats one that lies beside the solution.
        found.retain(|name, _| {
            !is_stream(name) && !self.package.added.supplied.files.iter().any(|(own, _)| own == name)
        });
        found
    }

    /// Why `source` cannot be linked, if that is because its only file has a `main` and so has a driver.
    pub fn second_main(&self, source: &Source) -> Option<String> {
        let Form::Code { language, entry, others } = &source.form else { return None };
        let has_driver = self.drivers().iter().any(|driver| can_call(driver, language, &self.languages));
        let has_main =
            CodeFile::read(entry, &self.languages).is_some_and(|it| it.starts && it.links_objects());
        (has_driver && has_main && others.is_empty() && !self.has_role(source)).then(|| {
            format!("`{}` has a `main`, and so has the teacher's driver; take yours out", file_name(entry))
        })
    }
}
