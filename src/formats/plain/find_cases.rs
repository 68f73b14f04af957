//! Where the cases of a problem are: in `cases/`, where `--cases` says, or lying about in a bare folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::case_listing::CaseListing;
use super::stems::is_named_for_cases;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, DEEPEST, FileList, file_name};
use crate::formats::description::{CaseSet, Description};
use crate::formats::handout::is_handout;
use crate::formats::saved;
use crate::problem::case_layouts::{self, CaseFiles};
use crate::problem::{Case, CaseOptions, Messages, Root};
use crate::sys::Slashed;
use crate::units::list;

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
        searched: path.slashed(),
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
    found.strays.clear();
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
    let mut cases = CaseSet { searched: folder.slashed(), ..CaseSet::default() };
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
    let searched = format!("{}, nor in its cases/, tests/ or other folders", root.path.slashed());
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
