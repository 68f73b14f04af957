//! Where the cases of a problem are: in `cases/`, where `--cases` says, or lying about in a bare folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::case_parts::{PartsByCase, part_folder};
use super::stems::is_named_for_cases;
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, DEEPEST, FileList, file_name};
use crate::formats::description::{CaseSet, Description};
use crate::formats::handout::is_handout;
use crate::formats::saved;
use crate::problem::case_layouts::{self, CaseFiles};
use crate::problem::{Archive, Case, CaseFile, CaseOptions, Messages, Root, Storage};
use crate::units::list;

/// The files under one folder or in one zip, and the sets that they form.
pub(super) struct CaseListing {
    /// What makes a path below into a name that is shown: `cases/`.
    prefix: String,
    paths: Vec<String>,
    stores: Vec<Storage>,
    pub sets: Vec<CaseFiles>,
    parts: PartsByCase,
    /// The paths of settings that belong to no case.
    strays: Vec<String>,
    faults: Vec<Diagnostic>,
}

impl CaseListing {
    /// The `files` are in `folder`, or in a zip if there is none.
    fn new(
        shown: String,
        folder: Option<&Path>,
        mut files: Vec<(String, Storage)>,
        mut faults: Vec<Diagnostic>,
    ) -> Self {
        let mut parts = PartsByCase::among(&files, folder);
        files.retain(|(path, _)| part_folder(path).is_none());
        let (mut paths, mut stores): (Vec<String>, Vec<Storage>) = files.into_iter().unzip();
        let mut sets = case_layouts::pair(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        let prefix = if shown == "." { String::new() } else { shown + "/" };
        let alone =
            parts.iter().filter(|own| own.make_a_case()).filter_map(|own| Some(own.name()?.0.to_owned()));
        let names = Vec::from_iter(alone.chain(sets.iter().map(|set| set.name.clone())));
        for (path, meant) in
            folder.into_iter().flat_map(|folder| parts.add_beside(folder, names.iter().map(String::as_str)))
        {
            let message = format!("{prefix}{path} would not be read as a part of its case");
            faults.push(Diagnostic::new(message).help(format!("end its name in .{meant}, or move it away")));
        }
        let mut strays = Vec::new();
        let known: HashMap<String, usize> =
            sets.iter().enumerate().map(|(at, set)| (set.name.to_lowercase(), at)).collect();
        for (own, (name, path)) in parts.iter().filter_map(|own| Some((own, own.name()?))) {
            let at = match known.get(&name.to_lowercase()) {
                Some(&at) if sets[at].inputs.is_empty() => at,
                None if own.make_a_case() => {
                    sets.push(CaseFiles { name: name.into(), ..CaseFiles::default() });
                    sets.len() - 1
                }
                None if own.are_settings() => {
                    strays.push(format!("{prefix}{path}"));
                    continue;
                }
                _ => continue,
            };
            // Its standard input is empty, and goes by the name of its first part.
            (sets[at].inputs, sets[at].certain) = (vec![paths.len()], true);
            paths.push(path.into());
            stores.push(Storage::Held(Content::default()));
        }
        sets.sort_by(|a, b| files::natural(&a.name, &b.name));
        Self { prefix, paths, stores, sets, parts, strays, faults }
    }

    fn on_disk(root: Root, folder: &Path, listing: FileList) -> Self {
        let skip = folder.join("").as_os_str().len();
        // `g++ a.cpp` and `g++ b.cpp -o b.out` leave programs that are named like answers.
        let is_program = |relative: &str, path: &Path| {
            let beside_sources = folder == root.path && !relative.contains('/');
            relative.ends_with(".out")
                && (beside_sources || file_name(path) == "a.out")
                && files::is_compiled(path)
        };
        let files = listing.files.into_iter().filter_map(|path| {
            let relative = String::from_utf8_lossy(&path.as_os_str().as_encoded_bytes()[skip..]).into_owned();
            (!is_program(&relative, &path)).then_some((relative, Storage::Disk(path)))
        });
        Self::new(root.name_of(folder), Some(folder), files.collect(), listing.faults)
    }

    fn under(root: Root, folder: &Path) -> Result<Self> {
        Ok(Self::on_disk(root, folder, files::walk(folder, DEEPEST)?))
    }

    fn in_zip(path: &Path, mut shown: String) -> Result<Self> {
        let archive = Archive::open(path, &shown)?;
        let (files, wrapper) = archive.files();
        shown.extend(wrapper.map(|wrapper| format!("/{wrapper}")));
        let files = files.into_iter().map(|(index, path)| (path, Storage::Zip(archive.clone(), index)));
        Ok(Self::new(shown, None, files.collect(), Vec::new()))
    }

    fn pairs(&self) -> usize {
        self.sets
            .iter()
            .filter(|set| set.is_pair() || set.inputs.len() == 1 && self.parts.of(&set.name).is_some())
            .count()
    }

    pub fn path(&self, index: usize) -> Option<PathBuf> {
        match &self.stores[index] {
            Storage::Disk(path) => Some(path.clone()),
            _ => None,
        }
    }

    pub fn name(&self, index: usize) -> String {
        format!("{}{}", self.prefix, self.paths[index])
    }

    fn names(&self, indices: &[usize]) -> String {
        list(indices.iter().map(|&index| self.name(index)))
    }

    /// Adds them to `cases`. Among `other_files`, a lone `output.txt` is a scratch file, not a lost case.
    fn add_to(
        mut self,
        cases: &mut CaseSet,
        options: &CaseOptions,
        other_files: bool,
        messages: &mut Messages,
    ) {
        cases.errors.append(&mut self.faults);
        let has_pairs = self.pairs() > 0;
        let file = |index: usize| CaseFile::new(self.name(index), self.stores[index].clone());
        let (mut orphans, mut scratch) = (Vec::new(), Vec::new());
        for set in &self.sets {
            let parts = self.parts.of(&set.name);
            let doubtful = other_files && !set.certain && parts.is_none();
            let mut ambiguous = |message: String| {
                cases.errors.push(Diagnostic::new(message).help("remove or rename all but one"));
            };
            match (&set.inputs[..], &set.answers[..]) {
                ([], answers) if doubtful => scratch.extend(answers),
                ([], answers) => orphans.extend(answers),
                (inputs, []) if doubtful && has_pairs => scratch.extend(inputs),
                ([input], [] | [_]) => {
                    let answer = set.answers.first().copied().map(file);
                    let case = Case {
                        options: options.clone(),
                        ..Case::new(set.name.clone(), file(*input), answer)
                    };
                    match parts.map_or(Ok(case.clone()), |parts| parts.added_to(case, &self.prefix)) {
                        Ok(case) => cases.cases.push(case),
                        Err(error) => cases.errors.push(error),
                    }
                }
                ([input], answers) => {
                    ambiguous(format!(
                        "{} could each be the answer to {}",
                        self.names(answers),
                        self.name(*input)
                    ));
                }
                (inputs, _) => {
                    ambiguous(format!("{} could each be the input of case {}", self.names(inputs), set.name));
                }
            }
        }
        if !orphans.is_empty() {
            let what = if orphans.len() == 1 { "is an answer" } else { "are answers" };
            cases.errors.push(
                Diagnostic::new(format!("{} {what} with no input", self.names(&orphans))).help(
                    "give an input and its answer the same name, as in 1.in and 1.ans, or remove the answer",
                ),
            );
        }
        if !self.strays.is_empty() && !other_files {
            let message = format!("no case has the name of {}", list(&self.strays));
            cases.errors.push(
                Diagnostic::new(message)
                    .help("name it as its case's input, as in 1.in and 1.toml, or give it `args`"),
            );
        }
        if !scratch.is_empty() {
            messages.notes.push(format!("skipped {}: not one of a pair of case files", self.names(&scratch)));
        }
        if self.sets.is_empty() && !other_files && !self.paths.is_empty() {
            self.paths.sort_by(|a, b| files::natural(a, b));
            cases.searched += &format!(", which holds only {}", list(&self.paths));
        }
    }
}

/// Takes the cases in what `--cases` names: a folder, a zip, a tool's file or one case. Each gets the problem's options.
pub fn named_cases(
    root: Root,
    named: &Path,
    problem: &mut Description,
    messages: &mut Messages,
) -> Result<()> {
    let path = root.locate(named)?;
    let folder = path.is_dir().then(|| path.clone());
    problem.cases = CaseSet {
        folder: folder.clone().or(problem.cases.folder.take()),
        pattern: problem.cases.pattern.take().filter(|_| folder.is_none()),
        searched: path.display().to_string(),
        ..CaseSet::default()
    };
    let found = if folder.is_some() {
        CaseListing::under(root, &path)?
    } else if saved::is_saved(&path) {
        saved::add(root, &[path], problem, messages);
        return Ok(());
    } else if is_archive(&path) {
        CaseListing::in_zip(&path, root.name_of(&path))?
    } else {
        one_case(root, &path)?
    };
    found.add_to(&mut problem.cases, &problem.options, path == root.path, messages);
    Ok(())
}

/// Whether it is a zip, or else what is refused best as one.
fn is_archive(path: &Path) -> bool {
    let is_named = ["zip", "kpp", "gz", "tgz", "tar", "xz", "7z", "rar"]
        .contains(&&*files::extension(path).to_lowercase());
    is_named || !path.is_file() || files::head(path, 4) == b"PK\x03\x04"
}

/// The case that `file` is the input or the answer of. A file of any other name is an input with no answer.
fn one_case(root: Root, file: &Path) -> Result<CaseListing> {
    let parent = file.parent().unwrap_or(root.path);
    let (folder, depth) = match parent.parent() {
        Some(above) if case_layouts::is_role_folder(&file_name(parent)) => (above, 2),
        _ => (parent, 1),
    };
    let mut found =
        CaseListing::on_disk(root, folder, FileList { faults: Vec::new(), ..files::walk(folder, depth)? });
    let own = (0..found.paths.len()).find(|index| found.path(*index).is_some_and(|path| path == file));
    let own =
        own.ok_or_else(|| Diagnostic::new(format!("{} is no case, folder or zip", root.name_of(file))))?;
    let path = found.paths[own].clone();
    let stands_for_it =
        |set: &CaseFiles| found.parts.of(&set.name).and_then(|it| it.name()).is_some_and(|it| it.1 == path);
    found.sets.retain(|set| set.inputs.contains(&own) || set.answers.contains(&own) || stands_for_it(set));
    match found.sets.first_mut() {
        Some(set) if stands_for_it(set) => {}
        Some(set) if set.inputs.contains(&own) => set.inputs = vec![own],
        Some(set) => set.answers = vec![own],
        None => found.sets.push(CaseFiles {
            name: files::stem(file).into(),
            inputs: vec![own],
            ..CaseFiles::default()
        }),
    }
    Ok(found)
}

/// The case whose input, or whose `NAME.toml`, is at `file`, wherever that lies.
pub fn case_at(root: Root, file: &Path, options: &CaseOptions) -> Result<Option<Case>> {
    let Ok(found) = one_case(root, file) else { return Ok(None) };
    let mut cases = CaseSet::default();
    let has_parts = found.sets.iter().any(|set| found.parts.of(&set.name).is_some());
    has_parts.then(|| found.add_to(&mut cases, options, false, &mut Messages::default()));
    let is_it = |case: &Case| case.config.iter().chain([&case.input]).any(|it| it.path() == Some(file));
    cases.errors.pop().map_or(Ok(cases.cases.pop().filter(is_it)), Err)
}

/// The cases that `files` form, named from `folder`.
pub(super) fn listed_cases(
    root: Root,
    folder: &Path,
    files: Vec<PathBuf>,
    messages: &mut Messages,
) -> CaseSet {
    let mut cases = CaseSet::default();
    let found = CaseListing::on_disk(root, folder, FileList { files, faults: Vec::new() });
    found.add_to(&mut cases, &CaseOptions::default(), true, messages);
    cases
}

/// The cases in `cases/`, if it holds any case file.
pub fn filed_cases(root: Root, messages: &mut Messages) -> Result<Option<CaseSet>> {
    let folder = root.join("cases");
    let found = folder.is_dir().then(|| CaseListing::under(root, &folder)).transpose()?;
    let Some(found) = found.filter(|found| !found.sets.is_empty() || !found.faults.is_empty()) else {
        return Ok(None);
    };
    let mut cases = CaseSet { searched: folder.display().to_string(), ..CaseSet::default() };
    found.add_to(&mut cases, &CaseOptions::default(), false, messages);
    messages.warnings.extend(cases_beside(root)?);
    Ok(Some(cases))
}

/// Adds what `cases/` holds to a `package`'s cases, for no points.
pub fn add_extra_cases(
    root: Root,
    package: &mut CaseSet,
    options: &CaseOptions,
    messages: &mut Messages,
) -> Result<()> {
    let folder = root.join("cases");
    if folder.is_dir() {
        let known: HashSet<String> = package.cases.iter().map(|case| case.input.name.clone()).collect();
        let own = package.cases.len();
        CaseListing::under(root, &folder)?.add_to(package, options, false, messages);
        for mut case in
            package.cases.split_off(own).into_iter().filter(|case| !known.contains(&case.input.name))
        {
            case.name.insert_str(0, "cases/");
            package.cases.push(case);
        }
    }
    Ok(())
}

/// A warning if there are cases beside `cases/` too.
fn cases_beside(root: Root) -> Result<Option<Diagnostic>> {
    let found = gather(root, files::children(root.path)?.files, &[])?;
    let inputs: Vec<usize> = found.sets.iter().filter(|set| set.is_pair()).map(|set| set.inputs[0]).collect();
    Ok((!inputs.is_empty()).then(|| {
        let message = format!("skipped {}, since there is a cases/ folder", found.names(&inputs));
        Diagnostic::new(message).help("move every case there")
    }))
}

/// The cases of a folder that has none in `cases/`.
pub fn loose_cases(root: Root, messages: &mut Messages) -> Result<CaseSet> {
    let searched = format!("{}, nor in its cases/, tests/ or other folders", root.path.display());
    let mut cases = CaseSet { searched, ..CaseSet::default() };
    let children = files::children(root.path)?;
    let (likely, others): (Vec<_>, Vec<_>) =
        children.folders.into_iter().partition(|path| is_named_for_cases(&file_name(path)));
    let mut found = gather(root, children.files.clone(), &likely)?;
    if found.sets.iter().all(|set| set.inputs.is_empty() || !set.certain && !set.is_pair()) {
        let holders = folders_with_cases(root, others, &mut cases.errors)?;
        if !holders.is_empty() {
            found = gather(root, Vec::new(), &holders)?;
        }
    }
    if found.sets.iter().all(|set| set.inputs.is_empty() && !set.certain) {
        cases.errors.append(&mut found.faults);
        return Ok(cases);
    }
    let folder = only_folder(&found).map(|name| root.join(name)).filter(|folder| folder.is_dir());
    if let Some(folder) = &folder {
        found = CaseListing::under(root, folder)?;
    }
    found.add_to(&mut cases, &CaseOptions::default(), folder.is_none(), messages);
    Ok(CaseSet { folder: folder.or_else(|| Some(root.path.into())), ..cases })
}

/// `loose` files of the problem folder together with everything under `folders`.
pub(super) fn gather(root: Root, loose: Vec<PathBuf>, folders: &[PathBuf]) -> Result<CaseListing> {
    let mut all = FileList { files: loose, faults: Vec::new() };
    for folder in folders {
        let listing = files::walk(folder, DEEPEST)?;
        all.files.extend(listing.files);
        all.faults.extend(listing.faults);
    }
    Ok(CaseListing::on_disk(root, root.path, all))
}

/// Those of `folders` that hold cases and no program: one, or a folder for each case.
fn folders_with_cases(
    root: Root,
    folders: Vec<PathBuf>,
    errors: &mut Vec<Diagnostic>,
) -> Result<Vec<PathBuf>> {
    let mut holders = Vec::new();
    let mut most = 0;
    for folder in folders.into_iter().filter(|folder| !is_handout(folder)) {
        let Ok(listing) = files::walk(&folder, 2) else { continue };
        let is_program = |path: &PathBuf| root.languages.of_file(path).is_some();
        if !listing.files.iter().any(is_program) {
            let pairs = CaseListing::on_disk(root, &folder, listing).pairs();
            most = most.max(pairs);
            holders.extend((pairs > 0).then_some(folder));
        }
    }
    if holders.len() > 1 && most > 1 {
        let names = list(holders.drain(..).map(|folder| root.name_of(&folder) + "/"));
        errors.push(
            Diagnostic::new(format!("{names} each hold cases, perhaps of different problems"))
                .help("choose one with --cases, or take them all with `--cases .`"),
        );
    }
    Ok(holders)
}

/// The one folder that holds every case, if there is one and it is not a single case's own.
fn only_folder(found: &CaseListing) -> Option<&str> {
    let sets = found.sets.iter().filter(|set| set.certain || set.is_pair());
    let mut tops = (sets.flat_map(|set| set.inputs.iter().chain(&set.answers)))
        .map(|&index| found.paths[index].split_once('/').map(|(top, _)| top));
    let first = tops.next()??;
    let is_one_case = found.pairs() == 1 && first.ends_with(|last: char| last.is_ascii_digit());
    (tops.all(|top| top == Some(first)) && !case_layouts::is_role_folder(first) && !is_one_case)
        .then_some(first)
}
