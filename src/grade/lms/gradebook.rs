//! Which column of a gradebook is the assignment's, and whether that and its maximum are certain enough to upload to.

use super::interface::{GradeColumn, Lms, UploadTarget};
use crate::diagnostic::{Diagnostic, Result};
use crate::grade::sheet::{Sheet, SheetRow, fold, number};
use crate::units::list;

const SET_COLUMN: &str = "give this assignment's title as `column` under [grading]";

/// What the assignment is called.
#[derive(Debug, Clone, Copy, Default)]
pub struct Title<'a> {
    pub stated: Option<&'a str>,
    pub in_download: Option<&'a str>,
    pub folder: &'a str,
}

/// What a roster says of the assignment.
#[derive(Debug, Clone, Default)]
pub struct Gradebook {
    /// The columns that may be the assignment's.
    pub candidates: Vec<GradeColumn>,
    /// Why none of them is taken for it.
    pub doubt: Option<NoUpload>,
    /// Of the column that is taken.
    pub heading: Option<String>,
    pub maximum: Option<f64>,
    /// The LMS that exported it.
    pub source: &'static str,
}

/// Why no file is written for the LMS.
#[derive(Debug, Clone)]
pub struct NoUpload {
    pub cause: Diagnostic,
    /// An upload would have replaced other grades.
    pub is_failure: bool,
}

impl Title<'_> {
    pub fn best(&self) -> &str {
        self.stated.or(self.in_download).unwrap_or(self.folder)
    }

    /// Those of `columns` that bear this title.
    fn find(&self, sheet: &Sheet, columns: &[GradeColumn]) -> Vec<GradeColumn> {
        let wanted = fold(self.best());
        let heading = |column: &GradeColumn| column.at.map(|at| fold(&sheet.headings()[at]));
        type Test<'a> = &'a dyn Fn(&GradeColumn, &str) -> bool;
        let tests: [Test; 2] = [
            &|column, own| fold(own) == wanted || heading(column).as_ref() == Some(&wanted),
            // `lab3` is "Lab 3: Pointers", and not "Lab 31".
            &|_, own| own.split_once(':').is_some_and(|(start, _)| fold(start) == wanted),
        ];
        let passing = |test: Test| -> Vec<GradeColumn> {
            columns.iter().filter(|it| it.title.as_ref().is_none_or(|own| test(it, own))).cloned().collect()
        };
        tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

impl Gradebook {
    /// | Columns | Taken |
    /// |---|---|
    /// | One has the title | That one |
    /// | None has it, and there is only one | That one, unless it holds grades or the download has the title |
    /// | Any other | None |
    pub fn read(sheet: &Sheet, people: &[&SheetRow], lms: &dyn Lms, title: Title) -> Result<Self> {
        let columns = lms.columns(sheet);
        let titled = title.find(sheet, &columns);
        let is_guess = titled.is_empty();
        if let Some(stated) = title.stated.filter(|_| is_guess && !columns.is_empty()) {
            let titles = list(columns.iter().filter_map(|column| column.title.as_ref()));
            return Err(Diagnostic::new(format!("{} has no column for `{stated}`", sheet.file))
                .help(format!("set `column` under [grading] to one of {titles}")));
        }
        let candidates = if is_guess { columns } else { titled };
        let heading = |column: &GradeColumn| column.at.map(|at| sheet.headings()[at].clone());
        let holds_grades = |column: &GradeColumn| {
            let is_grade = |cell: &str| {
                number(cell).is_some()
                    || cell.contains(char::is_alphanumeric) && lms.exemption(cell).is_none()
            };
            people.iter().any(|row| is_grade(row.cell(column.at)))
        };
        let mut book = Self { source: lms.traits().name, ..Self::default() };
        match &candidates[..] {
            [] => {}
            [column] if is_guess && (holds_grades(column) || title.in_download.is_some()) => {
                let (heading, is_failure) = (heading(column).unwrap_or_default(), holds_grades(column));
                let other = match is_failure {
                    true => format!("and `{heading}` already holds grades"),
                    false => format!("only `{heading}`"),
                };
                let cause = format!("{} has no column for `{}`, {other}", sheet.file, title.best());
                let help = format!("export it again with this assignment in it, or {SET_COLUMN}");
                book.doubt = Some(NoUpload { cause: Diagnostic::new(cause).help(help), is_failure });
            }
            [column] => {
                book.heading = column.title.as_ref().and(heading(column));
                book.maximum = column.maximum.clone()?;
            }
            several => {
                let names = list(several.iter().filter_map(heading));
                let cause = format!("cannot tell which column of {} is this assignment: {names}", sheet.file);
                book.doubt =
                    Some(NoUpload { cause: Diagnostic::new(cause).help(SET_COLUMN), is_failure: false });
            }
        }
        Ok(Self { candidates, ..book })
    }

    /// The column that is taken for the assignment's.
    pub fn column(&self) -> Option<&GradeColumn> {
        self.candidates.first().filter(|_| self.doubt.is_none())
    }

    /// Where an upload to `lms` would put its grades, but for their maximum.
    pub fn target(&self, lms: &dyn Lms, title: Title) -> UploadTarget {
        let is_own = self.source == lms.traits().name;
        UploadTarget {
            title: title.best().into(),
            heading: self.heading.clone().filter(|_| is_own),
            maximum: String::new(),
            takes_comments: is_own && self.column().is_some_and(|column| column.takes_comments),
        }
    }

    /// Why scores out of the config's `points` cannot go to `lms`, which like every LMS scales nothing that it imports.
    pub fn refusal(&self, lms: &dyn Lms, points: Option<f64>) -> Option<NoUpload> {
        let (name, roster) = (lms.traits().name, lms.traits().roster);
        let other_scale = self.column().and_then(|column| column.other_scale.as_ref());
        let (cause, help) = match (other_scale, points, self.maximum) {
            _ if self.doubt.is_some() => return self.doubt.clone(),
            (Some(scale), ..) => (
                format!("the assignment has {scale} in {name}, which does not take points"),
                format!(
                    "grade it by points in {name} and export the {roster} again, or enter the grades from grades.csv"
                ),
            ),
            (_, None, None) => (
                format!("the assignment's maximum is not known, and {name} will not scale the scores"),
                match self.source == name {
                    true => "set `points` under [grading]".into(),
                    false => format!("set `points` under [grading], or give {name}'s {roster} as --roster"),
                },
            ),
            (_, Some(ours), Some(theirs)) if ours != theirs => (
                format!("the scores are out of {ours}, but the roster says that {name} has {theirs}"),
                "make the two agree, or leave out `points` under [grading]".into(),
            ),
            _ => return None,
        };
        Some(NoUpload { cause: Diagnostic::new(cause).help(help), is_failure: false })
    }
}
