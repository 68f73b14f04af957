//! Grouping a download's entries by student.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::listing::{DownloadFiles, is_readme, is_sheet};
use super::submission::Submission;
use crate::diagnostic::Diagnostic;
use crate::grade::lms::interface::{Download, Lms, Numbers, Owner, Version};
use crate::grade::lms::{self, PLAIN};
use crate::sources::submission::archive::{ListedFile, ListedKind};

/// Each pair of a student's files is compared, if they have at most so many.
const MOST_UPLOADS: usize = 200;

pub struct Grouped {
    pub lms: &'static dyn Lms,
    /// The assignment's title, if the download's names agree on one.
    pub title: Option<String>,
    pub submissions: Vec<Submission>,
}

type Upload = (Rc<Owner>, ListedFile);

pub fn by_student(listing: &DownloadFiles, warnings: &mut Vec<Diagnostic>) -> Grouped {
    let read = |name: &str| listing.read(&[name.to_owned()]);
    let download = Download { title: &listing.title, names: listing.names_at(0), read: Some(&read) };
    let lms = lms::of_download(&download).unwrap_or(PLAIN);
    let mut owners: HashMap<(&str, bool), Option<Rc<Owner>>> = HashMap::new();
    let mut students: BTreeMap<_, Vec<Upload>> = BTreeMap::new();
    for entry in &listing.entries {
        let (name, mut path) = (entry.path[0].as_str(), entry.path[1..].to_vec());
        let is_file = path.is_empty() && !matches!(entry.kind, ListedKind::Folder);
        let owner = owners.entry((name, is_file)).or_insert_with(|| {
            let other = || {
                if is_file && is_sheet(name) {
                    warnings
                        .push(Diagnostic::new(format!("`{name}` is not taken for a student's submission")));
                }
                let is_nobodys = is_sheet(name) || is_readme(name) || lms.traits().own_files.contains(&name);
                PLAIN.owner(name, is_file, &download).filter(|_| !(is_file && is_nobodys))
            };
            let stated = lms.owner(name, is_file, &download).filter(|_| !lms.traits().name.is_empty());
            stated.or_else(other).map(Rc::new)
        });
        let Some(owner) = owner.clone() else { continue };
        // A name such as `..` must not steer where the file is put.
        if !matches!(owner.file.as_str(), "" | "." | "..") || is_file {
            path.insert(0, if owner.file.trim_matches('.').is_empty() { name } else { &owner.file }.into());
        }
        let student = &owner.student;
        let has_own_id = lms.traits().numbers == Numbers::Users && student.id.is_some();
        let key = ((!has_own_id).then(|| student.label.clone()), student.id.clone());
        students.entry(key).or_default().push((owner, ListedFile { path, kind: entry.kind.clone() }));
    }
    let mut titles = owners.values().flatten().filter_map(|owner| owner.assignment.as_ref());
    let title = titles.next().filter(|first| titles.all(|other| other == *first)).cloned();
    Grouped { lms, title, submissions: students.into_values().map(|files| latest(lms, files)).collect() }
}

/// Keeps every file but those that a later one replaces.
fn latest(lms: &dyn Lms, mut files: Vec<Upload>) -> Submission {
    fn version((owner, entry): &Upload) -> Version<'_> {
        Version { owner, path: &entry.path }
    }
    let mut submission =
        Submission { student: files[0].0.student.clone(), is_in_download: true, ..Submission::default() };
    submission.student.late = files.iter().any(|(owner, _)| owner.student.late);
    files.retain(|(owner, _)| !owner.is_receipt);
    let rivals = if files.len() <= MOST_UPLOADS { &files[..] } else { &[] };
    let (replaced, kept): (Vec<&Upload>, Vec<&Upload>) = files
        .iter()
        .partition(|file| rivals.iter().any(|rival| lms.replaces(&version(rival), &version(file))));
    submission.time =
        kept.iter().map(|(owner, _)| owner).max_by_key(|owner| owner.order).and_then(|it| it.time);
    let is_gone =
        |(_, entry): &&&Upload| submission.time.is_some() && kept.iter().all(|it| it.1.path != entry.path);
    submission.dropped = replaced.iter().filter(is_gone).map(|it| it.1.path.join("/")).collect();
    submission.entries = kept.into_iter().map(|(_, entry)| entry.clone()).collect();
    submission.notes = match submission.time {
        Some(time) if !replaced.is_empty() => vec![format!("handed in again at {time}, which counts")],
        _ => replaced
            .iter()
            .map(|it| format!("`{}` was replaced by a later upload", it.1.path.join("/")))
            .collect(),
    };
    submission
}
