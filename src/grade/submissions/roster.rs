//! The list of who is enrolled: a list of names, or an LMS's export.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::grade::lms::gradebook::{Gradebook, Title};
use crate::grade::lms::interface::{Enrolment, Exemption, Lms, RosterField};
use crate::grade::lms::{self, PLAIN};
use crate::grade::sheet::{DUE, SUBMITTED, Sheet, fold, identifier, is_rounded, number, word_orders};

fn field(folded: &str) -> Option<RosterField> {
    let mut headings = lms::ALL.iter().chain([&PLAIN]).flat_map(|lms| lms.headings());
    headings.find(|(_, names)| names.contains(&folded)).map(|(field, _)| *field)
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Person {
    /// The cells that identify them, by column.
    pub cells: Vec<String>,
    pub name: String,
    pub id: String,
    /// `id` is Moodle's participant number.
    pub is_participant: bool,
    pub team: String,
    pub enrolment: Enrolment,
    /// What holds for them if the download has nothing of theirs.
    pub if_absent: Option<Exemption>,
    /// Among the sheet's rows of people.
    row: usize,
    pub line: u64,
}

impl Person {
    fn new(columns: &[Option<RosterField>], row: &[String]) -> Self {
        let cell = |index: usize| row.get(index).map(|cell| identifier(cell)).unwrap_or_default();
        let last_of =
            |kind| columns.iter().rposition(|column| *column == Some(kind)).map(cell).unwrap_or_default();
        let (first, last) = (last_of(RosterField::FirstName), last_of(RosterField::LastName));
        let mut name = last_of(RosterField::Name);
        if name.is_empty() || !first.is_empty() && !name.contains(&first) {
            name = format!("{first} {}", if last.is_empty() { name } else { last }).trim().to_owned();
        }
        let identifies = |index: &usize| {
            matches!(
                columns[*index],
                Some(RosterField::Name | RosterField::Id | RosterField::Login | RosterField::Alias)
            )
        };
        let mut cells = vec![name.clone()];
        cells.extend((0..columns.len()).filter(identifies).map(cell));
        let id =
            columns.iter().position(|column| *column == Some(RosterField::Id)).map(cell).unwrap_or_default();
        let participant = fold(&id).strip_prefix("participant").map(String::from);
        Self {
            cells,
            name,
            is_participant: participant.is_some(),
            id: participant.unwrap_or(id),
            team: last_of(RosterField::Team),
            enrolment: Enrolment { login: last_of(RosterField::Login), ..Enrolment::default() },
            ..Self::default()
        }
    }

    /// Each folded name that their submission may bear, with the cell that it comes from.
    pub fn aliases(&self) -> Vec<(String, usize)> {
        let local_part =
            |(index, cell): (usize, &String)| (fold(cell.split('@').next().unwrap_or(cell)), index);
        let mut aliases: Vec<_> = self.cells.iter().enumerate().map(local_part).collect();
        aliases.extend(self.cells.iter().enumerate().map(|(index, cell)| (fold(cell), index)));
        aliases.extend(word_orders(&self.name).into_iter().skip(1).map(|name| (name, 0)));
        aliases.retain(|(alias, _)| !alias.is_empty());
        aliases
    }
}

pub struct Roster {
    pub(super) people: Vec<Person>,
    sheet: Sheet,
    lms: &'static dyn Lms,
    aliases: HashSet<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(path, |heading| field(heading).is_some())?;
        let columns: Vec<_> = match &sheet.header {
            Some(header) => header.cells.iter().map(|cell| field(&fold(cell))).collect(),
            None if sheet.is_list => vec![Some(RosterField::Name)],
            None => {
                return Err(Diagnostic::new(format!(
                    "cannot tell which column of {} names the students",
                    sheet.file
                ))
                .help("give it a header row with `name`, `id`, `login` or `email`"));
            }
        };
        let lms = lms::of_roster(&sheet);
        let (mut people, mut seen, mut lines) = (Vec::new(), HashSet::new(), HashMap::new());
        let usual_due = usual_due(&sheet);
        for (at, row) in sheet.people().enumerate() {
            // In a list of one column, `Doe, Jane` is one name.
            let whole = [row.cells.join(if sheet.separator == b',' { ", " } else { " " })];
            let mut person = Person::new(&columns, if columns.len() == 1 { &whole } else { &row.cells });
            if row.is_unclosed || person.cells.iter().any(|cell| cell.contains('\n')) {
                return Err(sheet
                    .error(row, "a cell runs over several lines")
                    .help("look there for a line break, or a quotation mark that is never closed"));
            }
            person.enrolment.aliases = person.aliases().into_iter().map(|(alias, _)| alias).collect();
            let enrolment = &mut person.enrolment;
            (enrolment.submitted, enrolment.due) =
                (sheet.value(row, &SUBMITTED).into(), sheet.value(row, &DUE).into());
            enrolment.is_usual_due = usual_due == Some(&enrolment.due);
            lms.read_row(&sheet, row, enrolment);
            if ["studenttest", "teststudent"].contains(&fold(&person.name).as_str()) {
                enrolment.exemption = Some(Exemption::TestStudent);
            }
            person.if_absent =
                enrolment.exemption.or(enrolment.has_submitted.then_some(Exemption::NotDownloaded));
            if !person.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
                || !seen.insert(person.clone())
            {
                continue;
            }
            if is_rounded(&person.id) {
                return Err(sheet
                    .error(row, format!("the ID `{}` was rounded by a spreadsheet", person.id))
                    .help("use the file as it was exported"));
            }
            if let Some(first) = lines.insert(person.id.clone(), row.line).filter(|_| !person.id.is_empty()) {
                let twice = format!("the ID {} is also on line {first}", person.id);
                return Err(sheet.error(row, twice).help("keep one row for each student"));
            }
            (person.enrolment.place, person.row, person.line) = (sheet.place(row), at, row.line);
            people.push(person);
        }
        if people.is_empty() {
            let empty = format!("{} lists no students", sheet.file);
            return Err(Diagnostic::new(empty).help("give it a row for each student"));
        }
        let aliases =
            people.iter().flat_map(|it| it.enrolment.aliases.iter().cloned().chain([fold(&it.team)]));
        Ok(Self { aliases: aliases.filter(|alias| !alias.is_empty()).collect(), people, sheet, lms })
    }

    pub(super) fn file(&self) -> &str {
        &self.sheet.file
    }

    /// Whether a student or a team goes by `name`.
    pub(super) fn knows(&self, name: &str) -> bool {
        self.aliases.contains(&fold(name))
    }

    /// Finds the assignment's column, and takes in what it says of each person.
    /// What a column says that only may be the assignment's spares someone a 0, and takes no grade away.
    pub(super) fn take_column(&mut self, title: Title) -> Result<Gradebook> {
        let rows: Vec<_> = self.sheet.people().collect();
        let rows: Vec<_> = self.people.iter().map(|person| rows[person.row]).collect();
        let gradebook = Gradebook::read(&self.sheet, &rows, self.lms, title)?;
        for (person, row) in self.people.iter_mut().zip(rows) {
            let mut cells = gradebook.candidates.iter().map(|column| row.cell(column.at));
            let exemption = cells.find_map(|cell| self.lms.exemption(cell));
            let points = gradebook.column().and_then(|column| number(row.cell(column.at)));
            let graded = points.is_some_and(|points| points > 0.0).then_some(Exemption::GradedElsewhere);
            person.if_absent = person.enrolment.exemption.or(exemption).or(person.if_absent).or(graded);
            let own = exemption.filter(|it| gradebook.column().is_some() && *it != Exemption::NotDownloaded);
            person.enrolment.exemption = person.enrolment.exemption.or(own);
        }
        Ok(gradebook)
    }
}

/// The due time that most of the class has.
fn usual_due(sheet: &Sheet) -> Option<&str> {
    let mut dues: Vec<&str> = sheet.people().map(|row| sheet.value(row, &DUE)).collect();
    dues.sort_unstable();
    dues.chunk_by(|a, b| a == b).find(|same| 2 * same.len() > dues.len()).map(|same| same[0])
}
