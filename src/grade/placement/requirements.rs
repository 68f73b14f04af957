//! From the files of one exercise to the programs that they could be: allowed languages, the teacher's driver, and
//! the entry points.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, Placement};
use crate::config::holds_name;
use crate::edits::functions;
use crate::files::{file_name, stem};
use crate::grade::decision::{Loss, Rank};
use crate::language::Linkage;
use crate::problem::{CalledNames, Problem};
use crate::sources::recognise::MAKEFILES;
use crate::sources::submission::{Files, listed};
use crate::sources::{CodeFile, EntryPoints, Supplied, can_call, data, is_untouched};
use crate::sys::Slashed;
use crate::units::list;

/// The size from which a file that no code names is not copied for each candidate.
const LARGE: usize = 4 << 20;
/// With more likely programs than this, none is judged. No more possible ones are.
const MOST_CANDIDATES: usize = 12;

/// What the assignment asks of a program.
pub struct Requirements<'a> {
    pub problem: &'a Problem,
    /// The languages of the teacher's files that start the program.
    pub drivers: Vec<String>,
}

/// The files that are for one exercise.
#[derive(Default)]
pub struct Share {
    pub files: Files,
    /// Those that are called as the task asks.
    pub named: BTreeSet<PathBuf>,
    /// Those that are the program only if no other is.
    pub spare: BTreeSet<PathBuf>,
}

impl Share {
    /// Puts what is in the folder `home` at the top.
    fn lift(&mut self, home: &Path) {
        let lifted = |path: PathBuf| path.strip_prefix(home).map_or(path.clone(), Path::to_owned);
        let contents = std::mem::take(&mut self.files.contents);
        let (inside, outside): (Vec<_>, Vec<_>) = contents.into_iter().partition(|it| it.0.starts_with(home));
        self.files.contents =
            outside.into_iter().chain(inside).map(|(path, it)| (lifted(path), it)).collect();
        for paths in [&mut self.named, &mut self.spare] {
            *paths = std::mem::take(paths).into_iter().map(lifted).collect();
        }
    }
}

impl<'a> Requirements<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self { problem, drivers: problem.drivers() }
    }

    pub fn supplied(&self) -> &'a Supplied {
        &self.problem.package.added.supplied
    }

    fn has_driver(&self, language: &str) -> bool {
        self.drivers.iter().any(|driver| can_call(driver, language, &self.problem.languages))
    }

    /// The languages that a program must be in, or none for any.
    pub fn wanted_languages(&self) -> &[String] {
        if self.supplied().languages.is_empty() { &self.drivers } else { &self.supplied().languages }
    }

    /// With a driver, a whole program in another language would skip what is being taught.
    pub fn allows(&self, language: &str) -> bool {
        match &self.supplied().languages[..] {
            [] => self.drivers.is_empty() || self.has_driver(language),
            allowed => allowed.iter().any(|it| it == language),
        }
    }

    pub fn wrong_language<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> String {
        let wanted = list(self.wanted_languages()).replace(" and ", " or ");
        format!("it must be written in {wanted}, unlike {}", listed(paths))
    }

    pub fn is_untouched(&self, unit: &CodeFile, units: &[CodeFile]) -> bool {
        is_untouched(unit, units, &self.problem.languages, |it| self.supplied().is_starter(it))
    }

    /// Adds to `placement` the programs that `share` could be.
    pub fn place(&self, mut share: Share, placement: &mut Placement) {
        let languages = &self.problem.languages;
        self.take_out_unwanted(&mut share, placement);
        data::add_spellings(&mut share.files.contents, languages);
        let units = share.files.units(languages);
        let is_driven = |unit: &&CodeFile| unit.language.as_ref().is_some_and(|it| self.has_driver(it));
        let driven: Vec<&CodeFile> = units.iter().filter(is_driven).collect();
        let called = self.problem.checking.call.as_ref().filter(|_| self.supplied().drivers.is_empty());
        let mut candidates = match called {
            _ if driven.is_empty() => self.whole_programs(&share, &units),
            Some(names) => self.called_files(&share, &units, &driven, names),
            None => self.driven_programs(&share, &units, &driven, placement),
        };
        let likely = candidates.iter().filter(|it| it.rank == Rank::Likely).count();
        if likely > MOST_CANDIDATES {
            let names = listed(candidates.drain(..).take(likely).map(|it| it.name));
            placement.leave_unjudged(
                format!("{names} could each be the program; remove those that are not"),
                Loss::Any,
            );
        }
        candidates.truncate(likely + MOST_CANDIDATES);
        placement.candidates = candidates;
    }

    /// Takes out, with a note, what is replaced or must not be built.
    fn take_out_unwanted(&self, share: &mut Share, placement: &mut Placement) {
        let (supplied, languages) = (self.supplied(), &self.problem.languages);
        let mut remove = |why: &str, is_out: &dyn Fn(&Path) -> bool| {
            let out: Vec<_> =
                share.files.contents.extract_if(.., |path, _| is_out(path)).map(|it| it.0).collect();
            placement.notes.extend((!out.is_empty()).then(|| format!("{why}: {}", listed(&out))));
            out
        };
        remove("replaced by the teacher's", &|path| supplied.replaces(path));
        let is_output = |path: &Path| self.problem.files.output.as_deref() == Some(&*file_name(path));
        remove("left out, since the program must write it", &is_output);
        let is_built_for_them = !supplied.files.is_empty() || !self.drivers.is_empty();
        let is_project =
            |name: &str| is_built_for_them && (MAKEFILES.contains(&name) || name == "Cargo.toml");
        remove("not used, since the teacher's files are built with yours", &|path| {
            is_project(&file_name(path))
        });
        let is_barred = |path: &Path| languages.of_file(path).is_some_and(|it| !self.allows(&it.name));
        let barred = remove("not in a language of this assignment", &is_barred);
        let sources: Vec<&Path> =
            share.files.paths().filter(|path| languages.of_file(path).is_some()).collect();
        if sources.is_empty() && !barred.is_empty() {
            placement.absence = Some(self.wrong_language(barred));
        }
        // Supplied files lie at the top, and must find the student's beside them.
        let home = sources.first().and_then(|path| path.parent()).map(Path::to_owned).unwrap_or_default();
        // Tests may import a package, or one folder of several.
        let tests = supplied.units.iter().filter(|_| supplied.tests.is_some());
        let imported = tests.flat_map(|unit| sources.iter().filter_map(|path| unit.imported_from(path)));
        if let Some(top) = imported.min_by_key(|it| it.iter().count()).map(Path::to_owned) {
            share.lift(&top);
        } else if is_built_for_them && sources.iter().all(|path| path.starts_with(&home)) {
            share.lift(&home);
        } else {
            let first = share.files.paths().next().and_then(Path::parent).unwrap_or(Path::new(""));
            let holds_all = |folder: &&Path| share.files.paths().all(|path| path.starts_with(folder));
            let top = first.ancestors().find(holds_all).map(Path::to_owned).unwrap_or_default();
            share.lift(&top);
        }
    }

    /// A candidate for each entry point.
    fn whole_programs(&self, share: &Share, units: &[CodeFile]) -> Vec<Candidate> {
        let (supplied, languages) = (self.supplied(), &self.problem.languages);
        let is_stated = |unit: &CodeFile| supplied.entry.as_deref() == Some(&*file_name(&unit.path));
        let is_named = |unit: &CodeFile| share.named.contains(&unit.path) || stem(&unit.path) == "__main__";
        let entry_points = |units| EntryPoints::of(units, languages, |it| supplied.is_starter(it), is_named);
        let own: Vec<CodeFile> =
            units.iter().filter(|unit| !share.spare.contains(&unit.path)).cloned().collect();
        let (own, all) = (entry_points(&own), entry_points(units));
        let runs = |unit: &&CodeFile| {
            (unit.starts || unit.is_script() && unit.talks()) && !self.is_untouched(unit, units)
        };
        let mut likely = if own.likely.first().is_some_and(runs) { own.likely } else { all.likely.clone() };
        let mut possible: Vec<&CodeFile> = all.likely.into_iter().chain(all.possible).collect();
        if let Some(stated) = units.iter().find(|unit| is_stated(unit) && !self.is_untouched(unit, units)) {
            (likely, possible) = (vec![stated], Vec::new());
        }
        possible.retain(|unit| likely.iter().all(|it| it.path != unit.path));
        let has = |name: &str| share.files.contents.contains_key(Path::new(name));
        let project = |name: &str| Candidate::new(Path::new(name), Rank::Likely, share.files.clone(), None);
        if has("Cargo.toml") {
            return vec![project("Cargo.toml")];
        }
        // For a script or a class, a Makefile makes nothing that can be run.
        let needs_no_make =
            |unit: &&CodeFile| matches!(unit.traits.syntax.linkage, Linkage::Scripts | Linkage::Classes);
        let makefile =
            MAKEFILES.into_iter().find(|name| has(name) && !likely.first().is_some_and(needs_no_make));
        let first = if makefile.is_some() { Rank::Possible } else { Rank::Likely };
        let ranked =
            likely.iter().map(|it| (*it, first)).chain(possible.iter().map(|it| (*it, Rank::Possible)));
        let candidate = |(entry, rank): (&CodeFile, Rank)| {
            Candidate::new(
                &entry.path,
                rank,
                self.trimmed(&share.files, units, entry),
                Some(entry.path.clone()),
            )
        };
        // Beyond the most that are judged, only names are wanted.
        let ranked = ranked.take(likely.len().min(MOST_CANDIDATES + 1) + MOST_CANDIDATES);
        makefile.map(project).into_iter().chain(ranked.map(candidate)).collect()
    }

    /// `files` without the tests, the other programs and large attachments, unless `entry` uses them.
    fn trimmed(&self, files: &Files, units: &[CodeFile], entry: &CodeFile) -> Files {
        let used = entry.with_needed(units, &self.problem.languages);
        let is_used = |unit: &CodeFile| {
            let names = |user: &&CodeFile| user.is_script() && user.mentions(&stem(&unit.path));
            used.iter().any(|user| user.path == unit.path || names(user))
                || self.supplied().imports(&unit.path)
        };
        // Nothing in a C file shows for sure what it is linked for.
        let is_apart = |unit: &&CodeFile| unit.starts || unit.is_test() && !unit.links_objects();
        let apart: Vec<&CodeFile> = units.iter().filter(is_apart).filter(|it| !is_used(it)).collect();
        let strings: Vec<&str> = units.iter().flat_map(CodeFile::strings).collect();
        let is_kept =
            |(path, bytes): &(&PathBuf, &Vec<u8>)| match units.iter().any(|unit| unit.path == **path) {
                true => apart.iter().all(|unit| unit.path != **path),
                false => bytes.len() < LARGE || data::is_opened(&strings, path),
            };
        let contents =
            files.contents.iter().filter(is_kept).map(|(path, it)| (path.clone(), it.clone())).collect();
        Files { contents, ..Files::default() }
    }

    /// A candidate for each file that the cases may be calling. The likely ones define the most of what they name.
    fn called_files(
        &self,
        share: &Share,
        units: &[CodeFile],
        driven: &[&CodeFile],
        CalledNames(names): &CalledNames,
    ) -> Vec<Candidate> {
        let fit = |unit: &CodeFile| {
            let defined = unit.traits.edits.and_then(|rules| functions(rules, &unit.code).ok());
            let defined = defined.into_iter().flatten().filter_map(|it| it.name);
            let called = BTreeSet::from_iter(defined.filter(|it| names.contains(it))).len();
            let is_stated = self.supplied().entry.as_deref() == Some(&*file_name(&unit.path));
            let is_named = share.named.contains(&unit.path);
            let is_plain = !unit.is_test() && !share.spare.contains(&unit.path);
            (!self.is_untouched(unit, units), is_stated, is_named, called > 0, is_plain, called)
        };
        let mut ranked: Vec<_> = driven.iter().map(|unit| (fit(unit), *unit)).collect();
        ranked.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
        let (best, first) = ranked[0];
        // One that defines nothing may still gather what others define.
        let is_possible = |(is_live, .., called): (bool, bool, bool, bool, bool, usize), unit: &CodeFile| {
            is_live && (called > 0 || !unit.is_test() && unit.imports(&first.path))
        };
        ranked.retain(|(fit, unit)| *fit == best || is_possible(*fit, unit));
        let candidate = |(fit, unit): (_, &CodeFile)| {
            let rank = if fit == best { Rank::Likely } else { Rank::Possible };
            Candidate::new(&unit.path, rank, self.trimmed(&share.files, units, unit), Some(unit.path.clone()))
        };
        ranked.into_iter().take(2 * MOST_CANDIDATES + 1).map(candidate).collect()
    }

    /// A candidate for each version of the file that the teacher's driver calls.
    fn driven_programs(
        &self,
        share: &Share,
        units: &[CodeFile],
        driven: &[&CodeFile],
        placement: &mut Placement,
    ) -> Vec<Candidate> {
        let (supplied, languages) = (self.supplied(), &self.problem.languages);
        let is_linked = driven[0].links_objects();
        let (mains, mut parts): (Vec<&CodeFile>, Vec<&CodeFile>) =
            driven.iter().partition(|unit| is_linked && unit.starts && !supplied.imports(&unit.path));
        if parts.is_empty() {
            parts = mains;
        } else if !mains.is_empty() {
            let mains = listed(mains.iter().map(|unit| &unit.path));
            placement.notes.push(format!("left out, since the teacher's driver has the `main`: {mains}"));
        }
        let is_called = |unit: &CodeFile| {
            share.named.contains(&unit.path) || supplied.units.iter().any(|it| it.uses(&unit.path, languages))
        };
        let is_live = |unit: &CodeFile| !self.is_untouched(unit, units);
        let is_free = |unit: &CodeFile| {
            !parts.iter().any(|user| !user.is_test() && user.path != unit.path && user.imports(&unit.path))
        };
        let (called, mut others): (Vec<&CodeFile>, Vec<&CodeFile>) =
            parts.iter().partition(|unit| is_called(unit));
        others.retain(|unit| !unit.is_test() && is_live(unit) && is_free(unit));
        let has_version =
            |it: &&CodeFile| others.iter().any(|other| holds_name(&stem(&it.path), &other.path));
        let target = called.iter().copied().find(has_version).or(called.first().copied());
        if let Some(target) = target.filter(|_| is_linked || called.iter().any(|unit| is_live(unit))) {
            others.retain(|other| holds_name(&stem(&target.path), &other.path));
        }
        let whole = |entry: &CodeFile, files: Files| {
            let mut candidate = Candidate::new(&entry.path, Rank::Likely, files, Some(entry.path.clone()));
            let asked = target.filter(|it| !entry.imports(&it.path)).map(|it| it.path.clone());
            let asked = asked.filter(|path| !candidate.work.files.contents.contains_key(path) && !is_linked);
            if let Some(asked) =
                asked.or_else(|| supplied.name_for(&entry.path, candidate.work.files.paths()))
            {
                candidate.work.files.rename(&entry.path, &asked);
                candidate.work.entry = Some(asked);
            }
            candidate
        };
        let versions: Vec<&CodeFile> = target.into_iter().chain(others.iter().copied()).collect();
        let alone = |version: &CodeFile| {
            let mut files = share.files.clone();
            let is_out = |it: &&CodeFile| {
                let is_rival =
                    versions.iter().any(|other| other.path == it.path) && !version.imports(&it.path);
                let is_own_test = it.is_test() && !is_linked && !is_called(it) && is_free(it);
                it.path != version.path && (is_rival || is_own_test)
            };
            units.iter().filter(is_out).for_each(|it| _ = files.contents.remove(&it.path));
            whole(version, files)
        };
        let first = versions.first().copied().unwrap_or(parts[0]);
        let possible = |version: &&CodeFile| Candidate { rank: Rank::Possible, ..alone(version) };
        let rest = || others.iter().take(MOST_CANDIDATES + 1);
        let can_be_renamed = || supplied.name_for(&first.path, share.files.paths()).is_some();
        if target.is_none() && !is_linked && !can_be_renamed() {
            let is_mentioned =
                |unit: &&CodeFile| supplied.units.iter().any(|it| it.mentions(&stem(&unit.path)));
            if first.traits.syntax.linkage != Linkage::Classes && !parts.iter().any(is_mentioned) {
                let name = first.path.slashed();
                let line = format!(
                    "the teacher's driver does not ask for `{name}`; name the file that it asks for as `starter` \
                     under [submission]"
                );
                placement.leave_unjudged(line, Loss::All);
            }
            vec![whole(first, share.files.clone())]
        } else if others.is_empty() {
            vec![alone(first)]
        } else if is_linked && is_live(first) {
            // Another file may be a helper as well as a version.
            let each = versions.iter().filter(|_| versions.len() > 1).take(MOST_CANDIDATES).map(possible);
            [whole(first, share.files.clone())].into_iter().chain(each).collect()
        } else if target.is_some_and(is_live) {
            [alone(first)].into_iter().chain(rest().map(possible)).collect()
        } else {
            rest().map(|version| alone(version)).collect()
        }
    }
}
