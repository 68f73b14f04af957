//! A table as spreadsheets save it: any separator, a title above the header, empty rows. And one for them to open.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Diagnostic, Result};
use crate::sys::Slashed;
use crate::text;
use crate::units::{self, Bytes};

const MOST_BYTES: Bytes = Bytes::mib(16);
/// Empty ones do not count.
const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 16_384;
/// How far down the header may be.
const MOST_TITLE_ROWS: usize = 20;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The headings of a column that says when the work was handed in, and of one that says when it was due.
pub const SUBMITTED: [&str; 5] =
    ["submitted", "submittedat", "submissiontime", "handedin", "lastmodifiedsubmission"];
pub const DUE: [&str; 3] = ["due", "duedate", "extension"];

pub struct Sheet {
    pub file: String,
    /// `None` if no row has a known heading. The rows are then split at commas.
    pub header: Option<SheetRow>,
    folded_headings: Vec<String>,
    pub rows: Vec<SheetRow>,
    /// It has no header, and no separator splits any row.
    pub is_list: bool,
    pub separator: u8,
}

/// Its cells have no blanks around them, and the last is not empty.
#[derive(Debug, Clone, Default)]
pub struct SheetRow {
    pub line: u64,
    pub cells: Vec<String>,
    /// It runs over several lines, and has a quotation mark too few.
    pub is_unclosed: bool,
}

impl SheetRow {
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }
}

impl Sheet {
    /// The header is the row with the most headings that are known, once they are folded.
    pub fn read(path: &Path, is_known: impl Fn(&str) -> bool) -> Result<Self> {
        let file = path.slashed();
        // Blackboard calls its text with tabs `.xls`.
        let is_workbook = path.is_file()
            && path
                .extension()
                .is_some_and(|own| ["xlsx", "xls", "ods", "numbers"].iter().any(|it| own == *it));
        let text = text::read(path, MOST_BYTES).map_err(|error| match is_workbook {
            true => Diagnostic::new(format!("{file} is a workbook")).help("save it as CSV"),
            false => error,
        })?;
        let start: String =
            text.split_inclusive('\n').filter(|line| is_filled(line)).take(2 * MOST_TITLE_ROWS).collect();
        let known = |row: &SheetRow| row.cells.iter().filter(|cell| is_known(&fold(cell))).count();
        let candidates = SEPARATORS.into_iter().rev().flat_map(|separator| {
            rows(&start, separator).take(MOST_TITLE_ROWS).map(move |row| (separator, row))
        });
        let best =
            candidates.filter(|(_, row)| known(row) > 0).max_by_key(|(_, row)| (known(row), row.cells.len()));
        let (separator, headings) =
            best.map_or((b',', None), |(separator, row)| (separator, Some(row.cells)));
        let mut all: Vec<SheetRow> = rows(&text, separator).take(MOST_ROWS + 1).collect();
        if all.len() > MOST_ROWS || all.iter().any(|row| row.cells.len() > MOST_COLUMNS) {
            let [rows, columns] = [MOST_ROWS, MOST_COLUMNS].map(units::number);
            return Err(Diagnostic::new(format!("{file} has over {rows} rows or {columns} columns"))
                .help("check that this is the file that you meant"));
        }
        let is_header = |row: &SheetRow| Some(&row.cells) == headings.as_ref();
        let header = all.iter().position(is_header).and_then(|at| all.drain(..=at).next_back());
        all.retain(|row| !is_header(row));
        let is_list = header.is_none()
            && SEPARATORS.iter().all(|separator| rows(&text, *separator).all(|row| row.cells.len() == 1));
        let folded_headings = header.iter().flat_map(|row| &row.cells).map(|cell| fold(cell)).collect();
        Ok(Self { file, header, folded_headings, rows: all, is_list, separator })
    }

    pub fn headings(&self) -> &[String] {
        self.header.as_ref().map_or(&[], |header| &header.cells)
    }

    /// The first column whose folded heading is one of `names`.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.folded_headings.iter().position(|heading| names.contains(&heading.as_str()))
    }

    /// The cell of `row` in that column. A dash stands for an empty one.
    pub fn value<'a>(&self, row: &'a SheetRow, names: &[&str]) -> &'a str {
        Some(row.cell(self.column(names))).filter(|cell| *cell != "-").unwrap_or_default()
    }

    /// A maximum, unless the cell is empty or 0.
    pub fn points(&self, row: &SheetRow, column: usize) -> Result<Option<f64>> {
        let cell = Some(row.cell(Some(column))).filter(|cell| !cell.is_empty());
        let unread =
            |cell| self.error(row, format!("`{cell}` is not a number of points")).help("write it like 100");
        let points = cell.map(|cell| number(cell).ok_or_else(|| unread(cell))).transpose()?;
        Ok(points.filter(|points| *points > 0.0))
    }

    /// The rows that are about somebody, and so not those with sums or maxima.
    pub fn people(&self) -> impl Iterator<Item = &SheetRow> {
        self.rows.iter().filter(|row| {
            let is_sum = ["total", "average", "mean"].contains(&fold(row.cell(Some(0))).as_str());
            !is_sum && !row.cells.iter().any(|cell| cell.len() >= 14 && fold(cell) == "pointspossible")
        })
    }

    /// `roster.csv, line 4`.
    pub fn place(&self, row: &SheetRow) -> String {
        format!("{}, line {}", self.file, row.line)
    }

    pub fn error(&self, row: &SheetRow, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(format!("{}: {message}", self.place(row)))
    }
}

fn is_filled(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// Those that have a letter or a digit.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = SheetRow> {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader =
        reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut start, mut next_line) = (csv::StringRecord::new(), 0, 1);
    std::iter::from_fn(move || {
        while reader.read_record(&mut record).unwrap_or(false) {
            let end = reader.position().byte() as usize;
            let written = text.get(start..end).unwrap_or_default();
            let own = written.trim_start_matches(['\n', '\r']);
            let breaks = |text: &str| text.bytes().filter(|byte| *byte == b'\n').count() as u64;
            let line = next_line + breaks(&written[..written.len() - own.len()]);
            (start, next_line) = (end, line + breaks(own));
            if is_filled(own) {
                let width =
                    (0..record.len()).rfind(|at| !record[*at].trim().is_empty()).map_or(0, |it| it + 1);
                let cells =
                    record.iter().take(width.min(MOST_COLUMNS + 1)).map(|cell| cell.trim().to_owned());
                let is_unclosed = own.trim_end().contains('\n') && own.matches('"').count() % 2 == 1;
                return Some(SheetRow { line, cells: cells.collect(), is_unclosed });
            }
        }
        None
    })
}

/// A table to write. Where it has scores, it knows whose they are and in which columns.
#[derive(Debug, Default)]
pub struct CsvTable {
    pub header: Vec<String>,
    /// Each with its student's place in the class.
    pub rows: Vec<(Option<usize>, Vec<String>)>,
    /// The column that tells the rows apart.
    pub key: usize,
    pub score: usize,
    pub comment: Option<usize>,
    /// The column of each exercise's score.
    pub exercises: Vec<usize>,
    pub is_quoted: bool,
}

impl CsvTable {
    pub fn new(header: &[impl AsRef<str>], key: usize, score: usize) -> Self {
        Self {
            header: header.iter().map(|cell| cell.as_ref().into()).collect(),
            key,
            score,
            ..Self::default()
        }
    }

    pub fn push(&mut self, student: Option<usize>, cells: &[impl AsRef<str>]) {
        self.rows.push((student, cells.iter().map(|cell| cell.as_ref().into()).collect()));
    }

    pub fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let style = if self.is_quoted { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        let rows = self.rows.iter().map(|(_, cells)| cells);
        std::iter::once(&self.header).chain(rows).try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

/// Text that no terminal obeys and no spreadsheet takes for a formula, also where `;` separates the columns.
pub fn cell(text: &str) -> String {
    let disarm = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text::escape(text).split(';').map(disarm).collect::<Vec<_>>().join(";")
}

/// Only the letters and digits, in lower case and without accents, since each system drops something else.
pub fn fold(text: &str) -> String {
    // Unicode does not take these apart into a letter and a mark.
    let unstroked = |letter| match letter {
        'đ' => 'd',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        _ => letter,
    };
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let letters = text.to_lowercase();
    letters
        .nfd()
        .filter(|letter| !is_accent(letter))
        .nfc()
        .filter(|letter| letter.is_alphanumeric())
        .map(unstroked)
        .collect()
}

/// The folded words of a person's name.
pub fn name_words(name: &str) -> Vec<String> {
    name.split([' ', '\u{a0}', ',']).map(fold).take(10).collect()
}

/// A name, folded, starting at each of its words in turn: `janedoe` and `doejane`.
pub fn word_orders(name: &str) -> Vec<String> {
    let words = name_words(name);
    (0..words.len()).map(|at| words[at..].concat() + &words[..at].concat()).collect()
}

/// A number with a decimal point or comma. `1,500` could be either of two, and so is none.
pub fn number(cell: &str) -> Option<f64> {
    let cell =
        cell.trim_start_matches('\'').replace(['−', '–'], "-").replace([' ', '\u{a0}', '\u{202f}'], "");
    let plain = match (cell.rfind(','), cell.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => cell.replace(',', ""),
        (Some(comma), None) if cell.len() - comma == 4 && !cell.trim_start_matches('-').starts_with('0') => {
            return None;
        }
        (Some(_), _) => cell.replace('.', "").replace(',', "."),
        (None, _) => cell,
    };
    plain.parse().ok().filter(|number: &f64| number.abs() <= 1e9)
}

/// An ID that a spreadsheet took for a number and wrote as `103.0` or `1,003`, as it was before.
/// The `'` or `#` that guards one against that is no part of it.
pub fn identifier(cell: &str) -> String {
    let cell = cell.strip_prefix("=\"").and_then(|it| it.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.trim_start_matches(['\'', '#']);
    let mut parts: Vec<&str> = cell.split(['.', ',', ' ', '\u{a0}', '\u{202f}']).collect();
    if !parts.iter().all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())) {
        return cell.to_owned();
    }
    if matches!(parts[..], [_, .., "0" | "00"]) {
        parts.pop();
    }
    if parts[1..].iter().all(|part| part.len() == 3) { parts.concat() } else { cell.to_owned() }
}

/// Whether a spreadsheet has cut the number `cell` down to something like `1.2E+11`.
pub fn is_rounded(cell: &str) -> bool {
    cell.to_lowercase()
        .split_once("e+")
        .is_some_and(|(digits, power)| number(digits).and(number(power)).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_stays_text() {
        let cells = ["=1+1", " @x", "a;-b", "\t=1", "Jo-Ann"].map(cell);
        assert_eq!(cells, ["'=1+1", "' @x", "a;'-b", r"\t=1", "Jo-Ann"]);
    }

    #[test]
    fn only_a_number_can_have_been_rounded() {
        assert_eq!(
            ["1.2E+11", "1,2e+11", "lee+cs1@example.edu", "e+1"].map(is_rounded),
            [true, true, false, false]
        );
    }

    #[test]
    fn empty_rows_are_not_kept_and_too_many_others_are_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |filler: &str| {
            let filler = filler.repeat(MOST_ROWS + 1);
            std::fs::write(&file, format!("{filler}id,name\n1,Al\n{filler}")).unwrap();
            Sheet::read(file.path(), |heading| heading == "name")
        };
        let lines: Vec<u64> = read(",\n").unwrap().rows.iter().map(|row| row.line).collect();
        assert_eq!(lines, [MOST_ROWS as u64 + 3]);
        assert!(read("x\n").err().unwrap().message.contains("has over 100,000 rows"));
    }

    #[test]
    fn folding_drops_accents_however_they_are_written() {
        assert_eq!(fold("Nguyễn Đức, Zoë Zoe\u{308} Łoś-Søn İı"), "nguyenduczoezoelossonii");
        assert_eq!(fold("か\u{3099}"), fold("が"));
        assert_ne!(fold("か"), fold("が"));
    }

    #[test]
    fn numbers_and_ids_survive_a_spreadsheet() {
        let numbers = ["7,5", "+7.5", "−2", "1.000,50", "1,000.50", "1,500", "NaN"].map(number);
        assert_eq!(numbers, [Some(7.5), Some(7.5), Some(-2.0), Some(1000.5), Some(1000.5), None, None]);
        let ids = ["103.0", "103,00", "1,003", "0103", "s1.0", "1.5"].map(identifier);
        assert_eq!(ids, ["103", "103", "1003", "0103", "s1.0", "1.5"]);
    }

    #[test]
    fn a_row_knows_its_line() {
        let lines: Vec<u64> = rows("a\n\n\n\"b\nc\"\n,\nd", b',').map(|row| row.line).collect();
        assert_eq!(lines, [1, 4, 7]);
    }
}
