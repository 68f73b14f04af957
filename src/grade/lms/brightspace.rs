//! D2L Brightspace: a folder or a file for each submission, and the export and import of Grades.

use super::interface::{
    Download, Enrolment, Entrant, GradeColumn, Lms, LmsTraits, Numbers, Owner, RosterField, UploadRow,
    UploadTarget, Version,
};
use crate::diagnostic::Diagnostic;
use crate::files::is_number;
use crate::grade::dates::{self, Moment};
use crate::grade::sheet::{CsvTable, Sheet, SheetRow, cell, number};
use crate::grade::student::Student;

/// Either says whose a row of an import is.
const KEYS: [&str; 2] = ["OrgDefinedId", "Username"];

pub struct Brightspace;

impl Lms for Brightspace {
    fn traits(&self) -> LmsTraits {
        LmsTraits {
            name: "Brightspace",
            upload: Some("brightspace.csv"),
            roster: "export of grades",
            has_columns: true,
            own_files: &["index.html"],
            numbers: Numbers::Users,
            ..LmsTraits::default()
        }
    }

    /// `USER-ASSIGNMENT - Full Name - Mar 1, 2026 1015 AM[ - FILE]`. An ID or a group may stand before the name.
    fn owner(&self, name: &str, _: bool, _: &Download) -> Option<Owner> {
        let parts: Vec<&str> = name.split("- ").collect();
        let (user, _) = parts[0].trim().split_once('-').filter(|it| is_number(it.0) && is_number(it.1))?;
        let has_year = |part: &str| part.split([' ', ',', '-', '.']).any(|it| it.len() == 4 && is_number(it));
        let at = (2..parts.len()).find(|at| has_year(parts[*at]))?;
        let time = time(parts[at]);
        Some(Owner {
            student: Student { label: parts[1].trim().into(), id: Some(user.into()), ..Student::default() },
            file: parts[at + 1..].join("- "),
            order: time.map_or(0, Moment::order),
            time,
            ..Owner::default()
        })
    }

    /// Students hand in one file at a time, so a later submission replaces only the files that it has again.
    fn replaces(&self, one: &Version, other: &Version) -> bool {
        one.owner.order > other.owner.order && one.path == other.path
    }

    fn headings(&self) -> &'static [(RosterField, &'static [&'static str])] {
        &[(RosterField::Id, &["orgdefinedid"])]
    }

    fn exported(&self, roster: &Sheet) -> bool {
        roster.column(&["orgdefinedid", "endoflineindicator"]).is_some() || !self.columns(roster).is_empty()
    }

    /// `Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>`.
    fn columns(&self, roster: &Sheet) -> Vec<GradeColumn> {
        let column = |(at, heading): (usize, &String)| {
            let lowered = heading.to_ascii_lowercase();
            let (name, details) = lowered.rsplit_once(" <").unwrap_or((&lowered, ""));
            let maximum = details.split([' ', '>']).find_map(|it| number(it.strip_prefix("maxpoints:")?));
            let (title, is_points) = match name.strip_suffix(" points grade") {
                Some(title) => (title, details.is_empty() || details.starts_with("numeric")),
                None => (name.strip_suffix(" grade symbol").or(name.strip_suffix(" text grade"))?, false),
            };
            let title = &heading[..title.len()];
            let other_scale = (!is_points).then(|| "a grade item that is not numeric".into());
            Some(GradeColumn {
                other_scale,
                ..GradeColumn::new(at, title, Ok(maximum.filter(|it| *it > 0.0)))
            })
        };
        roster.headings().iter().enumerate().filter_map(column).collect()
    }

    fn read_row(&self, roster: &Sheet, row: &SheetRow, enrolment: &mut Enrolment) {
        enrolment.echoed = KEYS.map(|key| roster.value(row, &[&key.to_lowercase()]).into());
    }

    fn obstacle(&self, class: &[Entrant], _: bool) -> Option<Diagnostic> {
        class.iter().all(|entrant| keys(entrant) == ["", ""]).then(|| {
            Diagnostic::new("Brightspace imports by username, and its download has none").help(
                "give its export of grades as --roster, with the usernames and the first and last names",
            )
        })
    }

    fn table(&self, target: &UploadTarget, scores: &[UploadRow]) -> Option<CsvTable> {
        let own = format!("{} Points Grade <Numeric MaxPoints:{}>", target.title, target.maximum);
        let used: Vec<usize> = (0..KEYS.len())
            .filter(|key| scores.iter().any(|it| !keys(&it.entrant)[*key].is_empty()))
            .collect();
        let row = |keys: [&str; 2], rest: [&str; 2]| -> Vec<String> {
            used.iter().map(|key| keys[*key]).chain(rest).map(cell).collect()
        };
        let header = row(KEYS, [target.heading.as_ref().unwrap_or(&own), "End-of-Line Indicator"]);
        let mut table = CsvTable::new(&header, used.len().saturating_sub(1), used.len());
        for UploadRow { index, entrant, points, .. } in
            scores.iter().filter(|it| keys(&it.entrant) != ["", ""])
        {
            table.push(Some(*index), &row(keys(entrant), [points, "#"]));
        }
        Some(table)
    }
}

/// A student's cells under `KEYS`.
fn keys<'a>(entrant: &Entrant<'a>) -> [&'a str; 2] {
    let Enrolment { echoed: [id, username], login, .. } = entrant.enrolment;
    [id, if username.is_empty() { login } else { username }]
}

/// A name has no `:`, so the time is `915 PM` or `2115`.
fn time(text: &str) -> Option<Moment> {
    let mut words: Vec<String> = text.split_whitespace().map(String::from).collect();
    let clock = words.iter_mut().skip(1).rfind(|word| is_number(word) && (3..=4).contains(&word.len()))?;
    clock.insert(clock.len() - 2, ':');
    dates::parse(&words.join(" ")).ok()
}
