//! Where the cases of a problem are: in `cases/`, where `--cases` says, or lying about in a bare folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::case::{Case, CaseFile, Store};
use super::files::{self, DEEPEST, Listing, file_name, list};
use super::layout::{self, Set};
use super::{Problem, cph};
use crate::diagnostic::{Diagnostic, Result};

/// The files under one folder or in one zip, and the sets that they form.
struct Found {
    /// What makes a path below into a name that is shown: `cases/`.
    prefix: String,
    paths: Vec<String>,
    stores: Vec<Store>,
    sets: Vec<Set>,
    faults: Vec<Diagnostic>,
}

impl Found {
    fn new(shown: String, files: Vec<(String, Store)>, faults: Vec<Diagnostic>) -> Self {
        let (paths, stores): (Vec<String>, Vec<Store>) = files.into_iter().unzip();
        let sets = layout::pair(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        Self { prefix: if shown == "." { String::new() } else { shown + "/" }, paths, stores, sets, faults }
    }

    fn on_disk(problem: &Problem, folder: &Path, listing: Listing) -> Self {
        let skip = folder.join("").as_os_str().len();
        // `g++ a.cpp` and `g++ b.cpp -o b.out` leave programs that are named like answers.
        let is_program = |relative: &str, path: &Path| {
            let beside_sources = folder == problem.root && !relative.contains('/');
            relative.ends_with(".out")
                && (beside_sources || file_name(path) == "a.out")
                && files::is_compiled(path)
        };
        let files = listing.files.into_iter().filter_map(|path| {
            let relative = String::from_utf8_lossy(&path.as_os_str().as_encoded_bytes()[skip..]).into_owned();
            (!is_program(&relative, &path)).then_some((relative, Store::Disk(path)))
        });
        Self::new(problem.name_of(folder), files.collect(), listing.faults)
    }

    fn under(problem: &Problem, folder: &Path) -> Result<Self> {
        Ok(Self::on_disk(problem, folder, files::walk(folder, DEEPEST)?))
    }

    fn in_zip(path: &Path, mut shown: String) -> Result<Self> {
        let archive = Archive::open(path, &shown)?;
        let (files, wrapper) = archive.files();
        shown.extend(wrapper.map(|wrapper| format!("/{wrapper}")));
        let files = files.into_iter().map(|(index, path)| (path, Store::Zip(archive.clone(), index)));
        Ok(Self::new(shown, files.collect(), Vec::new()))
    }

    fn pairs(&self) -> usize {
        self.sets.iter().filter(|set| set.is_pair()).count()
    }

    fn name(&self, index: usize) -> String {
        format!("{}{}", self.prefix, self.paths[index])
    }

    fn names(&self, indices: &[usize]) -> String {
        list(indices.iter().map(|&index| self.name(index)))
    }

    /// Adds the cases to `problem`. Among `other_files`, a lone `output.txt` is a scratch file, not a lost case.
    fn hand_over(mut self, problem: &mut Problem, other_files: bool) {
        problem.unpaired.append(&mut self.faults);
        let has_pairs = self.pairs() > 0;
        let file = |index: usize| CaseFile::new(self.name(index), self.stores[index].clone());
        let (mut orphans, mut scratch) = (Vec::new(), Vec::new());
        for set in &self.sets {
            let doubtful = other_files && !set.certain;
            let mut ambiguous = |message: String| {
                problem.unpaired.push(Diagnostic::new(message).help("remove or rename all but one"));
            };
            match (&set.inputs[..], &set.answers[..]) {
                ([], answers) if doubtful => scratch.extend(answers),
                ([], answers) => orphans.extend(answers),
                (inputs, []) if doubtful && has_pairs => scratch.extend(inputs),
                ([input], [] | [_]) => {
                    let answer = set.answers.first().copied().map(file);
                    problem.cases.push(Case {
                        setup: problem.setup.clone(),
                        ..Case::new(set.name.clone(), file(*input), answer)
                    });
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
            problem.unpaired.push(
                Diagnostic::new(format!("{} {what} with no input", self.names(&orphans))).help(
                    "give an input and its answer the same name, as in 1.in and 1.ans, or remove the answer",
                ),
            );
        }
        if !scratch.is_empty() {
            problem.notes.push(format!("skipped {}: not one of a pair of case files", self.names(&scratch)));
        }
        if self.sets.is_empty() && !other_files && !self.paths.is_empty() {
            self.paths.sort_by(|a, b| files::natural(a, b));
            problem.searched.cases += &format!(", which holds only {}", list(&self.paths));
        }
    }
}

/// Fills in the problem's cases, from `named` if that is given.
pub fn find_cases(problem: &mut Problem, named: Option<&Path>) -> Result<()> {
    if let Some(named) = named {
        let path = problem.locate(named)?;
        // A package's groups and their points are those of its own cases.
        (problem.cases, problem.points) = (Vec::new(), None);
        problem.searched.cases = path.display().to_string();
        let found = if path.is_dir() {
            problem.cases_folder.clone_from(&path);
            Found::under(problem, &path)?
        } else {
            Found::in_zip(&path, problem.name_of(&path))?
        };
        found.hand_over(problem, path == problem.root);
        return Ok(());
    }
    let folder = problem.cases_folder.clone();
    if folder.is_dir() {
        let found = Found::under(problem, &folder)?;
        if !found.sets.is_empty() || !found.faults.is_empty() {
            problem.searched.cases = folder.display().to_string();
            found.hand_over(problem, false);
            return mention_strays(problem);
        }
    }
    problem.searched.cases =
        format!("{}, nor in its cases/, tests/ or other folders", problem.root.display());
    search_bare_folder(problem)?;
    cph::add_cases(problem)
}

/// Adds what `cases/` holds to a package's cases, for no points.
pub fn add_to_package(problem: &mut Problem) -> Result<()> {
    let folder = problem.root.join("cases");
    if folder.is_dir() {
        let known: HashSet<String> = problem.cases.iter().map(|case| case.input.name.clone()).collect();
        let own = problem.cases.len();
        Found::under(problem, &folder)?.hand_over(problem, false);
        for mut case in
            problem.cases.split_off(own).into_iter().filter(|case| !known.contains(&case.input.name))
        {
            case.name.insert_str(0, "cases/");
            problem.cases.push(case);
        }
    }
    Ok(())
}

/// Says so if there are cases beside `cases/` too.
fn mention_strays(problem: &mut Problem) -> Result<()> {
    let listing = Listing { files: files::children(&problem.root)?.files, faults: Vec::new() };
    let found = Found::on_disk(problem, &problem.root, listing);
    let inputs: Vec<usize> = found.sets.iter().filter(|set| set.is_pair()).map(|set| set.inputs[0]).collect();
    if !inputs.is_empty() {
        let message = format!("skipped {}, since there is a cases/ folder", found.names(&inputs));
        problem.warnings.push(Diagnostic::new(message).help("move every case there"));
    }
    Ok(())
}

fn is_named_for_cases(folder: &Path) -> bool {
    const STARTS: [&str; 8] = ["test", "case", "sample", "example", "data", "secret", "subtask", "group"];
    let name = file_name(folder).to_lowercase();
    layout::is_role_folder(&name)
        || STARTS.iter().any(|start| name.starts_with(start))
        || name.ends_with("tests")
}

fn search_bare_folder(problem: &mut Problem) -> Result<()> {
    let root = problem.root.clone();
    let children = files::children(&root)?;
    let (likely, others): (Vec<_>, Vec<_>) =
        children.folders.into_iter().partition(|path| is_named_for_cases(path));
    let mut found = gather(problem, children.files.clone(), &likely)?;
    if found.sets.iter().all(|set| set.inputs.is_empty() || !set.certain && !set.is_pair()) {
        let holders = folders_with_cases(problem, others)?;
        if !holders.is_empty() {
            found = gather(problem, Vec::new(), &holders)?;
        }
    }
    if found.sets.iter().all(|set| set.inputs.is_empty() && !set.certain) {
        problem.unpaired.append(&mut found.faults);
        return Ok(());
    }
    match only_folder(&found).map(|name| root.join(name)).filter(|folder| folder.is_dir()) {
        Some(folder) => {
            Found::under(problem, &folder)?.hand_over(problem, false);
            problem.cases_folder = folder;
        }
        None => {
            found.hand_over(problem, true);
            problem.cases_folder = root;
        }
    }
    Ok(())
}

/// `loose` files of the problem folder together with everything under `folders`.
fn gather(problem: &Problem, loose: Vec<PathBuf>, folders: &[PathBuf]) -> Result<Found> {
    let mut all = Listing { files: loose, faults: Vec::new() };
    for folder in folders {
        let listing = files::walk(folder, DEEPEST)?;
        all.files.extend(listing.files);
        all.faults.extend(listing.faults);
    }
    Ok(Found::on_disk(problem, &problem.root, all))
}

/// Those of `folders` that hold cases and no program: one, or a folder for each case.
fn folders_with_cases(problem: &mut Problem, folders: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut holders = Vec::new();
    let mut most = 0;
    for folder in folders {
        let Ok(listing) = files::walk(&folder, 2) else { continue };
        let is_program = |path: &PathBuf| problem.languages.of_file(path).is_some();
        if !listing.files.iter().any(is_program) {
            let pairs = Found::on_disk(problem, &folder, listing).pairs();
            most = most.max(pairs);
            holders.extend((pairs > 0).then_some(folder));
        }
    }
    if holders.len() > 1 && most > 1 {
        let names = list(holders.drain(..).map(|folder| problem.name_of(&folder) + "/"));
        problem.unpaired.push(
            Diagnostic::new(format!("{names} each hold cases, perhaps of different problems"))
                .help("choose one with --cases, or take them all with `--cases .`"),
        );
    }
    Ok(holders)
}

/// The one folder that holds every case, if there is one and it is not a single case's own.
fn only_folder(found: &Found) -> Option<&str> {
    let sets = found.sets.iter().filter(|set| set.certain || set.is_pair());
    let mut tops = (sets.flat_map(|set| set.inputs.iter().chain(&set.answers)))
        .map(|&index| found.paths[index].split_once('/').map(|(top, _)| top));
    let first = tops.next()??;
    let is_one_case = found.pairs() == 1 && first.ends_with(|last: char| last.is_ascii_digit());
    (tops.all(|top| top == Some(first)) && !layout::is_role_folder(first) && !is_one_case).then_some(first)
}
