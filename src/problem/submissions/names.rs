//! Whose file is whose, by the names that Canvas, Moodle, GitHub Classroom and teachers give them.

use std::collections::{BTreeMap, BTreeSet};

use super::store::{Entry, Kind};
use super::{Origin, Student, Submission};
use crate::diagnostic::Diagnostic;

const MOST_WRAPPERS: usize = 8;

/// What the name of a file or folder at the top of a download says.
#[derive(Debug, Default, PartialEq)]
pub struct Owner {
    pub student: Student,
    /// The name that the student gave it. Empty for a folder that stands for the student.
    pub file: String,
    /// Canvas numbers uploads in order of time.
    pub upload: u64,
}

struct Upload {
    number: u64,
    late: bool,
    entry: Entry,
}

/// Groups the entries of the download called `title` by student.
pub fn sort_out(
    title: &str,
    mut entries: Vec<Entry>,
    warnings: &mut Vec<Diagnostic>,
) -> (Origin, Vec<Submission>) {
    let mut title = title.to_owned();
    for _ in 0..MOST_WRAPPERS {
        let Some(folder) = wrapper(&entries, &title) else { break };
        entries.iter_mut().filter(|entry| entry.path[0] == folder).for_each(|entry| _ = entry.path.remove(0));
        entries.retain(|entry| !entry.path.is_empty());
        title = folder;
    }
    let prefix = title.rsplit_once("-submissions").map(|(slug, _)| format!("{slug}-")).unwrap_or_default();
    let origin = origin(&names_at(&entries, 0), &prefix);
    let mut students: BTreeMap<_, (Student, Vec<Upload>)> = BTreeMap::new();
    for mut entry in entries {
        let name = entry.path.remove(0);
        let is_file = entry.path.is_empty() && !matches!(entry.kind, Kind::Folder);
        let stated = match origin {
            Origin::Canvas => canvas(&name),
            Origin::Moodle => moodle(&name),
            Origin::Classroom if !is_file => name.strip_prefix(&prefix).map(|login| plain(login, false)),
            _ => None,
        };
        if stated.is_none() && is_file && is_paperwork(&name) {
            warnings.push(Diagnostic::new(format!("`{name}` is not taken for a student's submission")));
            continue;
        }
        let Owner { student, file, upload } = stated.unwrap_or_else(|| plain(&name, is_file));
        // A name such as `..` must not steer where the file is put.
        if !matches!(file.as_str(), "" | "." | "..") || is_file {
            entry.path.insert(0, if file.trim_matches('.').is_empty() { name } else { file });
        }
        let key = (student.label.clone(), student.id.clone());
        let (known, files) = students.entry(key).or_insert_with(|| (student.clone(), Vec::new()));
        known.late |= student.late;
        files.push(Upload { number: upload, late: student.late, entry });
    }
    (origin, students.into_values().map(|(student, files)| latest_attempt(origin, student, files)).collect())
}

/// The distinct names at `depth`, leaving out entries whose paths cannot be trusted.
fn names_at(entries: &[Entry], depth: usize) -> BTreeSet<&str> {
    let trusted = entries.iter().filter(|entry| !matches!(entry.kind, Kind::Unsafe(_)));
    trusted
        .filter_map(|entry| entry.path.get(depth))
        .map(String::as_str)
        .filter(|name| !is_paperwork(name))
        .collect()
}

fn is_paperwork(name: &str) -> bool {
    let name = name.to_lowercase();
    name == "readme" || name.starts_with("readme.") || name.ends_with(".csv") || name.ends_with(".xlsx")
}

fn origin(names: &BTreeSet<&str>, classroom_prefix: &str) -> Origin {
    let most = |fits: &dyn Fn(&str) -> bool| {
        2 * names.iter().filter(|name| fits(name)).count() >= names.len().max(1)
    };
    if most(&|name| moodle(name).is_some()) {
        Origin::Moodle
    } else if most(&|name| canvas(name).is_some()) && are_uploads(names) {
        Origin::Canvas
    } else if !classroom_prefix.is_empty() && most(&|name| name.starts_with(classroom_prefix)) {
        Origin::Classroom
    } else {
        Origin::Plain
    }
}

/// Canvas gives each file a number of its own, which `hw_1_2_ann.c` and `hw_1_2_bo.c` do not have.
fn are_uploads(names: &BTreeSet<&str>) -> bool {
    let owners = || names.iter().filter_map(|name| canvas(name));
    let numbers: BTreeSet<_> = owners().map(|owner| (owner.student.id, owner.upload)).collect();
    let files: BTreeSet<_> = owners().map(|owner| (owner.student.label, attempt(&owner.file).0)).collect();
    2 * numbers.len() > files.len()
}

/// The one folder that holds the whole class, as opposed to the folder of a class's only student.
fn wrapper(entries: &[Entry], title: &str) -> Option<String> {
    let (top, inside) = (names_at(entries, 0), names_at(entries, 1));
    let folder =
        *top.first().filter(|_| top.len() == 1 && !inside.is_empty() && origin(&top, "") == Origin::Plain)?;
    let is_named_so = folder == title || folder.to_lowercase().contains("submissions");
    let branching = (1..MOST_WRAPPERS).map(|depth| names_at(entries, depth)).find(|names| names.len() > 1);
    (is_named_so || are_students(&branching.unwrap_or(inside))).then(|| folder.to_owned())
}

/// Whether `entries` are a class's work rather than one student's.
pub fn is_class(entries: &[Entry]) -> bool {
    are_students(&names_at(entries, 0)) || wrapper(entries, "").is_some()
}

fn are_students(names: &BTreeSet<&str>) -> bool {
    const OF_A_PROGRAM: [&str; 10] =
        ["main", "__main__", "solution", "src", "makefile", "cargo", "cmakelists", "h", "hpp", "mod"];
    const DOCUMENTS: [&str; 9] = ["txt", "md", "pdf", "doc", "docx", "png", "in", "out", "ans"];
    let has_part =
        |name: &str, parts: &[&str]| name.to_lowercase().split('.').any(|part| parts.contains(&part));
    let work = names.iter().filter(|name| !has_part(name, &DOCUMENTS));
    let owners: BTreeSet<String> = work.map(|name| plain(name, true).student.label).collect();
    origin(names, "") != Origin::Plain
        || owners.len() > 1 && !names.iter().any(|name| has_part(name, &OF_A_PROGRAM))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `NAME[_LATE]_USER_UPLOAD_FILE`, `NAME[_LATE]_USER_text.html` or `[LATE_]anon_ID_UPLOAD_FILE`.
pub fn canvas(name: &str) -> Option<Owner> {
    let mut parts: Vec<&str> = name.split('_').collect();
    let marker =
        parts.iter().take_while(|part| !is_number(part) || part.len() < 3).position(|part| *part == "LATE");
    let number_at = |parts: &[&str], at: usize| parts.get(at).is_some_and(|part| is_number(part));
    let marker =
        marker.filter(|at| *at == 0 || number_at(&parts, at + 1)).inspect(|at| _ = parts.remove(*at));
    let is_anonymous = parts.first() == Some(&"anon") && !number_at(&parts, 1);
    let user = (marker.unwrap_or(0).max(1)..parts.len()).find(|&at| {
        let is_typed = matches!(parts[at + 1..], ["text.html" | "link.html"]);
        // In `group_2_1045_88213_a.c`, the short number is part of the name.
        let ends_a_name =
            marker.is_none() && number_at(&parts, at + 2) && parts[at].len() < parts[at + 2].len().min(3);
        (is_anonymous || number_at(&parts, at))
            && (is_typed || number_at(&parts, at + 1) && at + 2 < parts.len() && !ends_a_name)
    })?;
    let upload = parts[user + 1].parse().ok();
    let student = Student {
        label: parts[..user + usize::from(is_anonymous)].join("_"),
        id: (!is_anonymous).then(|| parts[user].to_owned()),
        late: marker.is_some(),
        name: None,
    };
    let file = parts[user + 1 + usize::from(upload.is_some())..].join("_");
    Some(Owner { student, file, upload: upload.unwrap_or(0) })
}

/// `Full Name_PARTICIPANT_assignsubmission_KIND[_[FILE]]`.
pub fn moodle(name: &str) -> Option<Owner> {
    let (person, rest) = name.split_once("_assignsubmission_")?;
    let (label, id) = person.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let student = Student { label: label.to_owned(), id: Some(id.to_owned()), ..Student::default() };
    Some(Owner { student, file: rest.split_once('_').map_or("", |(_, file)| file).to_owned(), upload: 0 })
}

/// `alice.cpp`, `alice.tar.gz` or the folder `alice`.
fn plain(name: &str, is_file: bool) -> Owner {
    let stem =
        name.rsplit_once('.').filter(|_| is_file).map_or(name, |(stem, _)| stem.trim_end_matches(".tar"));
    let student = Student { label: stem.to_owned(), ..Student::default() };
    Owner { student, file: if is_file { name.to_owned() } else { String::new() }, upload: 0 }
}

/// `Main-2.java` is attempt 2 of `Main.java`.
fn attempt(file: &str) -> (String, u64) {
    let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    match stem.rsplit_once('-') {
        Some((first, count))
            if !first.trim_matches('.').is_empty() && is_number(count) && count.len() <= 2 =>
        {
            (format!("{first}{extension}"), count.parse().unwrap_or(0))
        }
        _ => (file.to_owned(), 0),
    }
}

/// Takes out each file from before the deadline that shares its stem or its extension with a late one.
fn take_replaced(files: &mut Vec<Upload>) -> Vec<Upload> {
    let parts = |upload: &Upload| {
        let name = attempt(upload.entry.path.first()?).0;
        name.rsplit_once('.').map(|(stem, extension)| (stem.to_owned(), extension.to_owned()))
    };
    let late: Vec<_> = files.iter().filter(|upload| upload.late).filter_map(parts).collect();
    let is_replaced = |own: (String, String)| late.iter().any(|late| late.0 == own.0 || late.1 == own.1);
    files.extract_if(.., |upload| !upload.late && parts(upload).is_some_and(is_replaced)).collect()
}

/// Keeps the last upload of each file, under the name that the student gave it.
fn latest_attempt(origin: Origin, student: Student, mut files: Vec<Upload>) -> Submission {
    let mut submission = Submission { student, ..Submission::default() };
    for Upload { entry, .. } in take_replaced(&mut files) {
        submission.notes.push(format!("`{}` was replaced by a late attempt", entry.path.join("/")));
    }
    let mut versions: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for Upload { number: upload, entry, .. } in files {
        match (origin, &entry.kind, &entry.path[..]) {
            (Origin::Canvas | Origin::Moodle, Kind::File { .. }, [file]) => {
                let (name, count) = attempt(file);
                versions.entry(name).or_default().push(((upload, count), entry));
            }
            _ => submission.entries.push(entry),
        }
    }
    for (name, mut versions) in versions {
        versions.sort_by_key(|(order, _)| *order);
        let Some((_, mut last)) = versions.pop() else { continue };
        if !versions.is_empty() {
            submission.notes.push(format!(
                "`{}` is the latest of {} attempts",
                last.path[0],
                versions.len() + 1
            ));
        }
        if origin == Origin::Canvas || !versions.is_empty() {
            last.path[0] = name;
        }
        submission.entries.push(last);
    }
    submission
}
