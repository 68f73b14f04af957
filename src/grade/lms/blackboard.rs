//! Blackboard Learn: a flat zip of attempts with a receipt for each, and the Grade Center's download and upload.

use super::interface::{
    Download, Enrolment, Exemption, GradeColumn, Lms, LmsTraits, Owner, UploadRow, UploadTarget, Version,
};
use crate::files::is_number;
use crate::grade::dates;
use crate::grade::sheet::{CsvTable, Sheet, SheetRow, cell, fold, number};
use crate::grade::student::Student;

const MARK: &str = "_attempt_";

pub struct Blackboard;

impl Lms for Blackboard {
    fn traits(&self) -> LmsTraits {
        LmsTraits {
            name: "Blackboard",
            upload: Some("blackboard.csv"),
            roster: "Grade Center download",
            has_columns: true,
            ..LmsTraits::default()
        }
    }

    /// The title and the username may both hold `_`. The receipt says where one ends.
    fn owner(&self, name: &str, _: bool, download: &Download) -> Option<Owner> {
        let AttemptName { head, stamp, rest } = AttemptName::of(name)?;
        let receipt = download.read.and_then(|read| read(&format!("{head}{MARK}{stamp}.txt")));
        let named = receipt
            .as_deref()
            .and_then(person)
            .and_then(|(name, username)| Some((head.strip_suffix(username)?.strip_suffix('_')?.len(), name)));
        let end = named.map(|it| it.0).or_else(|| shared_title(head, download)).or(head.rfind('_'))?;
        let name = named.map(|it| it.1.to_owned());
        Some(Owner {
            student: Student { label: head[end + 1..].into(), name, ..Student::default() },
            file: rest.strip_prefix('_').unwrap_or(rest).into(),
            order: stamp.replace('-', "").parse().ok()?,
            time: dates::parse(&format!("{} {}", &stamp[..10], stamp[11..].replace('-', ":"))).ok(),
            assignment: Some(head[..end].into()),
            is_receipt: rest == ".txt",
        })
    }

    fn made(&self, download: &Download) -> bool {
        download.is_mostly(|name| AttemptName::of(name).is_some())
    }

    /// Only the last attempt counts, as in the download that Blackboard makes by default.
    fn replaces(&self, one: &Version, other: &Version) -> bool {
        one.owner.order > other.owner.order && one.owner.assignment == other.owner.assignment
    }

    fn exported(&self, roster: &Sheet) -> bool {
        roster.headings().iter().any(|heading| parts(heading).is_some())
    }

    fn columns(&self, roster: &Sheet) -> Vec<GradeColumn> {
        let column = |(at, heading): (usize, &String)| {
            let (title, points) = parts(heading)?;
            // A calculated column has `up to 100`.
            let (maximum, display) = points.split_once(' ').unwrap_or((points, ""));
            let column = GradeColumn::new(at, title, Ok(Some(number(maximum)?).filter(|it| *it > 0.0)));
            let other_scale = (!["", "score"].contains(&fold(display).as_str()))
                .then(|| format!("the display `{display}`"));
            Some(GradeColumn { other_scale, ..column })
        };
        roster.headings().iter().enumerate().filter_map(column).collect()
    }

    fn read_row(&self, _: &Sheet, _: &SheetRow, enrolment: &mut Enrolment) {
        enrolment.exemption = enrolment.login.ends_with("_previewuser").then_some(Exemption::TestStudent);
    }

    fn exemption(&self, cell: &str) -> Option<Exemption> {
        match fold(cell) {
            word if word.starts_with("exempt") => Some(Exemption::Excused),
            word if word.starts_with("needs") => Some(Exemption::NotDownloaded),
            _ => None,
        }
    }

    /// Blackboard finds the column by the number at the end of its heading, and without one makes a new column.
    fn table(&self, target: &UploadTarget, scores: &[UploadRow]) -> Option<CsvTable> {
        let heading = cell(target.heading.as_ref().unwrap_or(&target.title));
        let mut table = CsvTable { is_quoted: true, ..CsvTable::new(&["Username", &heading], 0, 1) };
        for UploadRow { index, entrant, points, .. } in scores {
            let username =
                if entrant.is_in_download { &entrant.student.label } else { &entrant.enrolment.login };
            if !username.is_empty() {
                table.push(Some(*index), &[&cell(username), points]);
            }
        }
        Some(table)
    }
}

/// `TITLE_USERNAME_attempt_2026-03-01-10-15-00`, and then `_FILE`, or `.txt` for the receipt.
struct AttemptName<'a> {
    head: &'a str,
    stamp: &'a str,
    rest: &'a str,
}

impl<'a> AttemptName<'a> {
    fn of(name: &'a str) -> Option<Self> {
        name.match_indices(MARK).find_map(|(at, _)| {
            let (stamp, rest) = name[at + MARK.len()..].split_at_checked(19)?;
            let is_stamp =
                stamp.split('-').all(is_number) && stamp.split('-').map(str::len).eq([4, 2, 2, 2, 2, 2]);
            is_stamp.then_some(Self { head: &name[..at], stamp, rest })
        })
    }
}

/// The name and the username in a receipt, whose first line is like `Name: Ann Doe (adoe)`.
fn person(receipt: &str) -> Option<(&str, &str)> {
    let (_, line) = receipt.lines().next()?.split_once(':')?;
    line.trim().strip_suffix(')')?.rsplit_once('(').map(|(name, username)| (name.trim(), username))
}

/// How much of `head` is a title that every attempt in the download starts with.
fn shared_title(head: &str, download: &Download) -> Option<usize> {
    let heads = || download.names.iter().filter_map(|name| Some(AttemptName::of(name)?.head));
    let ends = [heads().next()?, heads().next_back()?];
    head.rmatch_indices('_').map(|(at, _)| at).find(|at| ends.iter().all(|it| it.starts_with(&head[..=*at])))
}

/// `Lab 1` and `10 Score` for `Lab 1 [Total Pts: 10 Score] |12345`.
fn parts(heading: &str) -> Option<(&str, &str)> {
    let (rest, _) = heading.rsplit_once('|').filter(|(_, id)| is_number(id.trim()))?;
    let (title, points) = rest.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    Some((title, points.split_once(':')?.1.trim()))
}
