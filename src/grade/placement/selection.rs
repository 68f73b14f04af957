//! From all that a student handed in to the programs for one exercise, and to what could not be judged.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, Placement};
use super::claims::{ExerciseFiles, Sorting};
use super::file_kind::FileKind;
use super::renaming::restore_names;
use super::requirements::{Requirements, Share};
use crate::config::{Exercise, exercise_of, exercise_of_folder};
use crate::files::{file_name, stem};
use crate::grade::decision::{Loss, Rank};
use crate::problem::Problem;
use crate::sources::submission::{Files, listed};
use crate::sources::{CodeFile, text_of};

pub struct Selector<'a> {
    /// With none, the one problem takes all files.
    exercises: &'a [Exercise],
    requirements: Vec<Requirements<'a>>,
    is_from_canvas: bool,
    /// The text of all supplied code, which may name the student's files.
    supplied: String,
}

impl<'a> Selector<'a> {
    pub fn new(exercises: &'a [Exercise], problems: &[&'a Problem], is_from_canvas: bool) -> Self {
        let code = problems.iter().flat_map(|problem| {
            problem.package.added.files().filter(|path| problem.languages.traits_of_file(path).is_some())
        });
        let supplied = code.map(|path| text_of(&std::fs::read(path).unwrap_or_default()) + "\n").collect();
        let requirements = problems.iter().map(|problem| Requirements::of(problem)).collect();
        Self { exercises, requirements, is_from_canvas, supplied }
    }

    /// What the `files` of the student called `label` hold for the exercise at `index`.
    pub fn place(&self, mut files: Files, label: &str, index: usize) -> Placement {
        let requirements = &self.requirements[index];
        let (problem, mut placement) = (requirements.problem, Placement::default());
        self.requirements.iter().for_each(|it| files.convert(&it.problem.languages));
        if self.is_from_canvas {
            placement.is_guess =
                restore_names(&mut files, &problem.languages, &self.supplied, &|path| self.is_wanted(path));
        }
        placement.notes = std::mem::take(&mut files.notes);
        // Each exercise may have languages of its own.
        let read = |(path, bytes): (&PathBuf, &Vec<u8>)| {
            [requirements]
                .into_iter()
                .chain(&self.requirements)
                .find_map(|it| CodeFile::of(path, bytes, &it.problem.languages))
        };
        let units: Vec<CodeFile> = files.contents.iter().filter_map(read).collect();
        let (mut share, guessed) = match self.exercises {
            [] => (Share { files: files.clone(), ..Share::default() }, BTreeSet::new()),
            _ => self.share(&files, &units, index, &mut placement),
        };
        share.spare.extend(files.converted.keys().cloned());
        let is_live = |unit: &CodeFile| unit.language.is_some() && !requirements.is_untouched(unit, &units);
        let has_program = units.iter().any(|it| is_live(it) && share.files.contents.contains_key(&it.path));
        requirements.place(share, &mut placement);
        self.note_unread(&files, &units, index, has_program, &mut placement);
        if let Some(line) = placement.candidates.first().and_then(|it| doubt_of_start(it, &files, &units)) {
            placement.leave_unjudged(line, Loss::AllByCrash);
        }
        for (at, Candidate { work, .. }) in placement.candidates.iter_mut().enumerate() {
            let entry = work.entry.as_mut().filter(|entry| !requirements.supplied().imports(entry));
            let notes = work.files.fit_names(entry, &problem.languages);
            placement.notes.extend(notes.into_iter().filter(|_| at == 0));
        }
        let Some((first, others)) = placement.candidates.split_first_mut() else { return placement };
        let passed_over = others.iter().filter(|it| it.rank == Rank::Possible).map(|it| Path::new(&it.name));
        let passed_over: Vec<&Path> =
            passed_over.filter(|it| !first.work.files.contents.contains_key(*it)).collect();
        if !passed_over.is_empty() {
            placement.notes.push(format!("not taken for the program: {}", listed(passed_over)));
        }
        if guessed.iter().any(|path| path.ends_with(&first.name)) {
            placement.notes.push(format!("`{}` was taken for {}", first.name, self.exercises[index].name));
            placement.is_guess = true;
        }
        if let ([unit], 1) = (&units[..], first.work.files.contents.len()) {
            first.work.is_anonymous = stem(&unit.path) == label
                && !unit.imports(&unit.path)
                && first.work.entry.as_ref() == Some(&unit.path)
                && !requirements.supplied().imports(&unit.path);
        }
        placement
    }

    /// Whether the assignment asks for a file of this name.
    fn is_wanted(&self, path: &Path) -> bool {
        let mut supplied = self.requirements.iter().map(Requirements::supplied);
        self.exercises.iter().any(|exercise| exercise.names(path))
            || supplied.any(|it| it.entry.as_deref() == Some(&*file_name(path)) || it.replaces(path))
    }

    /// The files for the exercise at `index`, and those of them that are taken by a guess.
    fn share(
        &self,
        files: &Files,
        units: &[CodeFile],
        index: usize,
        placement: &mut Placement,
    ) -> (Share, BTreeSet<PathBuf>) {
        let sorting = Sorting { files, units, exercises: self.exercises, requirements: &self.requirements };
        let claims = sorting.claims();
        let with_used = |index: usize| {
            let mut chosen = &claims[index].named | &claims[index].guessed;
            chosen.extend(sorting.linked_with(&chosen, &claims));
            sorting.with_used(&chosen)
        };
        let used: Vec<BTreeSet<PathBuf>> = (0..claims.len()).map(with_used).collect();
        let is_unused = |unit: &&CodeFile| {
            used.iter().all(|it| !it.contains(&unit.path))
                && self
                    .requirements
                    .iter()
                    .all(|it| !it.supplied().replaces(&unit.path) && !it.is_untouched(unit, units))
        };
        let unused: Vec<&PathBuf> = units.iter().filter(is_unused).map(|unit| &unit.path).collect();
        placement
            .notes
            .extend((!unused.is_empty()).then(|| format!("not part of any exercise: {}", listed(unused))));
        let claim = &claims[index];
        if !claim.unsure.is_empty() {
            let names = listed(&claim.unsure).replace("` and `", "` or `");
            placement.leave_unjudged(
                format!("no file is named for it, but it may be {names}; rename the right one"),
                Loss::Any,
            );
        }
        let is_empty = |claim: &ExerciseFiles| claim.named.is_empty() && claim.guessed.is_empty();
        if claim.named.is_empty()
            && !claim.guessed.is_empty()
            && !claim.guessed.iter().any(|path| self.exercises[index].is_hinted_by(path))
            && claims.iter().any(is_empty)
        {
            let names = listed(&claim.guessed);
            placement.leave_unjudged(
                format!("{names} gets no points here, and may be for another exercise; rename it"),
                Loss::All,
            );
        }
        let contents = files.contents.iter().filter(|(path, _)| used[index].contains(*path));
        let contents = contents.map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
        let exercise = &self.exercises[index];
        let named =
            claim.named.iter().filter(|path| exercise.wanted_stem().is_some() && exercise.names(path));
        // A name that is near to the exercise's counts for more than none.
        let is_spare =
            |path: &&PathBuf| !claim.named.is_empty() || exercise_of(path, self.exercises).is_none();
        let share = Share {
            files: Files { contents, ..Files::default() },
            named: named.cloned().collect(),
            spare: claim.guessed.iter().filter(is_spare).cloned().collect(),
        };
        (share, claim.guessed.clone())
    }

    /// Notes each file that is no source of ours, and yet may be the work for the exercise at `index`.
    fn note_unread(
        &self,
        files: &Files,
        units: &[CodeFile],
        index: usize,
        has_program: bool,
        placement: &mut Placement,
    ) {
        let requirements = &self.requirements[index];
        let has_source =
            units.iter().any(|it| it.language.is_some() && !requirements.is_untouched(it, units));
        let mut documents = Vec::new();
        for (path, bytes) in
            files.contents.iter().filter(|(path, _)| units.iter().all(|it| it.path != **path))
        {
            let owner =
                exercise_of(path, self.exercises).or_else(|| exercise_of_folder(path, self.exercises));
            let is_given = self.requirements.iter().any(|it| it.supplied().replaces(path));
            if is_given || owner.is_some_and(|owner| owner != index) {
                continue;
            }
            let may_be_it = owner.is_some() || !has_source;
            match FileKind::of(path, bytes) {
                kind @ FileKind::Archive => placement.leave_unjudged(kind.remedy(path), Loss::Any),
                FileKind::Foreign if !requirements.wanted_languages().is_empty() => {
                    placement.absence.get_or_insert_with(|| requirements.wrong_language([path]));
                }
                kind @ FileKind::Foreign => placement
                    .leave_unjudged(kind.remedy(path), if has_program { Loss::All } else { Loss::Any }),
                kind @ FileKind::Unknown if may_be_it && !has_program => {
                    placement.leave_unjudged(kind.remedy(path), Loss::Any);
                }
                _ if may_be_it => documents.push(path),
                _ => {}
            }
        }
        documents.extend(units.iter().filter(|_| !has_source).map(|unit| &unit.path));
        if !documents.is_empty() {
            placement
                .absence
                .get_or_insert_with(|| format!("there is no program, only {}", listed(documents)));
        } else if files.contents.is_empty() {
            placement.absence =
                Some("the submission is empty, but for hidden files and folders such as `venv`".into());
        }
    }
}

/// Why a crash of `candidate` may come of how it is started here, and what would settle that.
fn doubt_of_start(candidate: &Candidate, files: &Files, units: &[CodeFile]) -> Option<String> {
    let unit = units.iter().find(|unit| unit.path == Path::new(&candidate.name))?;
    let is_beside = |name: &&str| files.contents.contains_key(&unit.path.with_file_name(name));
    let cause = match files.converted.get(&unit.path) {
        Some(holder) if !holder.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt")) => {
            "may need a notebook to run in"
        }
        _ if unit.traits.syntax.package_files.iter().any(is_beside) => "may need to be started as a package",
        _ if files.contents[&unit.path].starts_with(br"{\rtf") => "was saved as rich text",
        _ => return None,
    };
    Some(format!(
        "`{}` fails, but {cause}; try it by hand, or put a plain program in its place",
        candidate.name
    ))
}
