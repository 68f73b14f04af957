//! Canvas: a flat zip of numbered uploads, and the gradebook's export and import.

use std::collections::BTreeSet;
use std::path::Path;

use super::interface::{
    Download, Entrant, Exemption, GradeColumn, Lms, LmsTraits, Numbers, Owner, RosterField, UploadRow,
    UploadTarget, Version,
};
use crate::diagnostic::Diagnostic;
use crate::files::is_number;
use crate::grade::sheet::{CsvTable, Sheet, cell, fold};
use crate::grade::student::Student;
use crate::language::Languages;

pub struct Canvas;

impl Lms for Canvas {
    fn traits(&self) -> LmsTraits {
        LmsTraits {
            name: "Canvas",
            upload: Some("canvas.csv"),
            roster: "gradebook",
            has_columns: true,
            numbers: Numbers::Users,
            marks_late_work: true,
            numbers_files: true,
            shares_grades: true,
            ..LmsTraits::default()
        }
    }

    fn owner(&self, name: &str, _: bool, _: &Download) -> Option<Owner> {
        parse(name)
    }

    /// Each file has a number of its own, which `hw_1_2_ann.c` and `hw_1_2_bo.c` do not have.
    fn made(&self, download: &Download) -> bool {
        let owners = || download.names.iter().filter_map(|name| parse(name));
        let numbers: BTreeSet<_> = owners().map(|owner| (owner.student.id, owner.order)).collect();
        let files: BTreeSet<_> =
            owners().map(|it| (it.student.label, without_count(&it.file).unwrap_or(it.file))).collect();
        download.is_mostly(|name| parse(name).is_some()) && 2 * numbers.len() > files.len()
    }

    /// A download holds one attempt, but teachers add later ones to it.
    fn replaces(&self, one: &Version, other: &Version) -> bool {
        let ([new], [old]) = (one.path, other.path) else { return false };
        if one.owner.student.late == other.owner.student.late {
            return new == old && one.owner.order > other.owner.order;
        }
        let languages = Languages::built_in();
        let program = |name: &str| {
            let stem = Path::new(name).file_stem().map(ToOwned::to_owned);
            stem.filter(|_| languages.of_file(Path::new(name)).is_some())
        };
        let is_rewritten = |new: &String| program(new).is_some() && program(new) == program(old);
        one.owner.student.late
            && without_count(new).iter().chain([new]).any(|new| new == old || is_rewritten(new))
    }

    fn headings(&self) -> &'static [(RosterField, &'static [&'static str])] {
        &[
            (RosterField::Name, &["sortablename"]),
            (RosterField::Id, &["canvasid", "canvasuserid"]),
            (RosterField::Alias, &["sisloginid", "sisuserid"]),
        ]
    }

    fn exported(&self, roster: &Sheet) -> bool {
        roster.headings().iter().any(|heading| title(heading).is_some())
    }

    fn columns(&self, roster: &Sheet) -> Vec<GradeColumn> {
        let points = roster.rows.iter().find(|row| row.cells.iter().any(|it| fold(it) == "pointspossible"));
        let column = |(at, heading): (usize, &String)| {
            // A total has `(read only)` there, and may have a grading period such as `(2026)` in its heading.
            let is_total = points.is_some_and(|row| row.cell(Some(at)).starts_with('('));
            let maximum = points.map_or(Ok(None), |row| roster.points(row, at));
            Some(GradeColumn::new(at, title(heading).filter(|_| !is_total)?, maximum))
        };
        roster.headings().iter().enumerate().filter_map(column).collect()
    }

    fn exemption(&self, cell: &str) -> Option<Exemption> {
        match fold(cell).as_str() {
            "ex" => Some(Exemption::Excused),
            "na" => Some(Exemption::NotAssigned),
            _ => None,
        }
    }

    fn obstacle(&self, class: &[Entrant], _: bool) -> Option<Diagnostic> {
        class.iter().any(|it| it.student.is_anonymous()).then(|| {
            Diagnostic::new("the download is anonymous, and Canvas imports by student").help(
                "enter the scores from grades.csv in SpeedGrader, or download again once names are shown",
            )
        })
    }

    /// Canvas finds the assignment by the number at the end of its heading.
    fn table(&self, target: &UploadTarget, scores: &[UploadRow]) -> Option<CsvTable> {
        let heading = cell(target.heading.as_ref().unwrap_or(&target.title));
        let mut table =
            CsvTable::new(&["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &heading], 1, 5);
        table.push(None, &["Points Possible", "", "", "", "", &target.maximum]);
        for UploadRow { index, entrant: Entrant { student, .. }, points, .. } in scores {
            let id = cell(student.id.as_deref().unwrap_or_default());
            table.push(Some(*index), &[&cell(student.shown()), &id, "", "", "", points]);
        }
        Some(table)
    }
}

/// `Lab 1` for `Lab 1 (501)`.
fn title(heading: &str) -> Option<&str> {
    let (title, id) = heading.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    is_number(id).then_some(title)
}

/// `NAME[_LATE]_USER_UPLOAD_FILE`, `NAME[_LATE]_USER_text.html` or `[LATE_]anon_ID_UPLOAD_FILE`.
fn parse(name: &str) -> Option<Owner> {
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
    Some(Owner { student, file: without_uuid(&file), order: upload.unwrap_or(0), ..Owner::default() })
}

/// Canvas puts its mark before the whole of an extension such as `.tar.gz`.
fn split_extension(file: &str) -> (&str, &str) {
    let is_extension = |at: &usize| {
        let parts = || file[at + 1..].split('.');
        parts().all(|part| part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            && parts().rev().skip(1).all(|part| part.starts_with(|first: char| first.is_ascii_alphabetic()))
    };
    let dots = file.match_indices('.').map(|(at, _)| at);
    file.split_at(dots.clone().find(is_extension).or(dots.max()).unwrap_or(file.len()))
}

/// `Main.java` for `Main-2.java`, as Canvas calls a third upload of that name. A student may call a file so too.
pub fn without_count(file: &str) -> Option<String> {
    let (stem, extension) = split_extension(file);
    let (first, count) = stem.rsplit_once('-')?;
    let is_count = is_number(count) && count.len() <= 2 && !count.starts_with('0');
    (is_count && !first.trim_matches('.').is_empty()).then(|| format!("{first}{extension}"))
}

/// `file` less the `-UUID` that Canvas adds from the ninth upload of a name on.
fn without_uuid(file: &str) -> String {
    let (stem, extension) = split_extension(file);
    let parts: Vec<&str> = stem.rsplitn(6, '-').collect();
    let fits = |(part, length): (&&str, usize)| {
        part.len() == length && part.bytes().all(|it| it.is_ascii_hexdigit())
    };
    match parts.get(5).filter(|first| !first.trim_matches('.').is_empty()) {
        Some(first) if parts.iter().zip([12, 4, 4, 4, 8]).all(fits) => format!("{first}{extension}"),
        _ => file.to_owned(),
    }
}
