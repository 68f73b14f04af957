//! The systems that a class's work comes from and its grades go to. Each is one file, and an entry in `ALL`.

mod blackboard;
mod brightspace;
pub mod canvas;
mod classroom;
pub mod gradebook;
pub mod gradescope;
pub mod interface;
mod moodle;
mod plain;

use self::interface::{Download, Lms};
use super::sheet::Sheet;

/// Those with the most telling names come first.
pub const ALL: &[&dyn Lms] = &[
    &moodle::Moodle,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &canvas::Canvas,
    &classroom::Classroom,
];

/// What a download or a roster is if it is none of those.
pub const PLAIN: &dyn Lms = &plain::Plain;

pub fn of_download(download: &Download) -> Option<&'static dyn Lms> {
    ALL.iter().copied().find(|lms| lms.made(download))
}

pub fn of_roster(sheet: &Sheet) -> &'static dyn Lms {
    ALL.iter().copied().find(|lms| lms.exported(sheet)).unwrap_or(PLAIN)
}

/// Whether an LMS would give this name to something that a student handed in.
pub fn is_handed_in(name: &str) -> bool {
    ALL.iter().any(|lms| lms.owner(name, true, &Download::default()).is_some())
}

/// The number of the upload that has this name in a download, if its LMS renames files as it numbers them.
pub fn upload_number(name: &str) -> Option<u64> {
    let mut numbering = ALL.iter().filter(|lms| lms.traits().numbers_files);
    numbering.find_map(|lms| Some(lms.owner(name, true, &Download::default())?.order))
}

/// The names of all the files that are written for an LMS to import.
pub fn upload_names() -> impl Iterator<Item = &'static str> {
    ALL.iter().filter_map(|lms| lms.traits().upload)
}
