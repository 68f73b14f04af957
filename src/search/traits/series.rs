//! An input as series of numbers: each list, column, word, pair of fields and graph, whatever the spec is.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::rng::mix;
use crate::shrink::{Choice, ChoiceKind, Site};
use crate::spec::{FieldContent, SpecField};

/// Only so many fields of a row are compared with each other.
const MOST_PAIRED: usize = 8;

pub type SpecFields = BTreeMap<Site, SpecField>;

/// What a series holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// Some values of a field, in no order.
    Numbers,
    /// The numbers of a list or a column, or two of one row.
    List,
    Letters,
    FirstLetter,
    LastLetter,
    /// Of one word or list, where the input does not state it.
    Length,
    /// A number, and such a length later in its row.
    StatedLength,
    /// A hash of where a word has its punctuation, or 0 unless it has both that and other letters.
    Punctuation,
    /// A hash of each word or list of a column, or of two in one row.
    Texts,
    /// The lengths of those.
    Lengths,
    /// A hash of each row of several fields.
    Rows,
    /// The number of vertices, and then both ends of each edge.
    Edges,
    /// The cells of a square table, row by row.
    Square,
    Diagonal,
}

/// Which series it is, in any input of the spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SeriesKey {
    pub aspect: Aspect,
    pub site: Site,
    /// The second field, if it is of two. The ends of an edge may share a site.
    pub other: Option<Site>,
}

impl SeriesKey {
    pub fn sites(self) -> impl Iterator<Item = Site> {
        [self.site].into_iter().chain(self.other)
    }
}

pub struct Series<'v> {
    pub key: SeriesKey,
    pub values: &'v [i128],
    /// Where each value is among the choices. Empty if the values are worked out from those.
    pub places: &'v [usize],
}

/// One number of a row, or one list or word.
struct RowItem {
    site: Site,
    places: Range<usize>,
    is_run: bool,
    /// Where its length is among the choices, unless the spec fixes that.
    length: Option<usize>,
}

/// Calls `visit` with every series of the input that has these `choices`.
pub fn each_series(fields: &SpecFields, choices: &[Choice], visit: &mut dyn FnMut(Series)) {
    Splitter { fields, choices, at: 0, latest: HashMap::new(), visit }.row();
}

struct Splitter<'c> {
    fields: &'c SpecFields,
    choices: &'c [Choice],
    at: usize,
    /// The latest value of each number.
    latest: HashMap<Site, i128>,
    visit: &'c mut dyn FnMut(Series),
}

impl Splitter<'_> {
    fn content(&self, site: Site) -> Option<&FieldContent> {
        self.fields.get(&site).map(|field| &field.content)
    }

    fn values(&self, item: &RowItem) -> impl Iterator<Item = i128> {
        self.choices[item.places.clone()].iter().map(|choice| choice.value)
    }

    fn chosen(&mut self, aspect: Aspect, site: Site, other: Option<Site>, places: &[usize]) {
        let values = Vec::from_iter(places.iter().map(|&place| self.choices[place].value));
        (self.visit)(Series { key: SeriesKey { aspect, site, other }, values: &values, places });
    }

    fn derived(&mut self, aspect: Aspect, site: Site, other: Option<Site>, values: &[i128]) {
        (self.visit)(Series { key: SeriesKey { aspect, site, other }, values, places: &[] });
    }

    /// Reads up to the end of a pass or of the input, and gives what is directly in it.
    fn row(&mut self) -> Vec<RowItem> {
        let (choices, mut items) = (self.choices, Vec::new());
        while let Some(choice) = choices.get(self.at) {
            let start = self.at;
            if matches!(choice.kind, ChoiceKind::Pass | ChoiceKind::Close) {
                break;
            }
            self.at += 1;
            match choice.kind {
                ChoiceKind::Open(run) if run.is_flat() => items.extend(self.run(start)),
                // Tests are independent, and are their own count.
                ChoiceKind::Open(_) if choice.count == Some(choice.site) => drop(self.passes()),
                ChoiceKind::Open(_) => {
                    let rows = self.passes();
                    self.table(&rows);
                }
                _ if choices
                    .get(self.at)
                    .is_some_and(|next| !next.is_number() && next.site == choice.site) => {}
                _ if self.content(choice.site) == Some(&FieldContent::Integer) => {
                    self.latest.insert(choice.site, choice.value);
                    self.chosen(Aspect::Numbers, choice.site, None, &[start]);
                    items.push(RowItem {
                        site: choice.site,
                        places: start..self.at,
                        is_run: false,
                        length: None,
                    });
                }
                _ => {}
            }
        }
        for (index, second) in items.iter().enumerate().take(MOST_PAIRED) {
            for first in &items[..index] {
                if first.is_run == second.is_run {
                    self.side_by_side(&[first, second], Some(second.site));
                } else if let Some(length) = second.length {
                    self.chosen(
                        Aspect::StatedLength,
                        first.site,
                        Some(second.site),
                        &[first.places.start, length],
                    );
                }
            }
        }
        items
    }

    /// The rows of the run that has just opened.
    fn passes(&mut self) -> Vec<Vec<RowItem>> {
        let mut rows = Vec::new();
        while let Some(choice) = self.choices.get(self.at) {
            self.at += usize::from(matches!(choice.kind, ChoiceKind::Pass | ChoiceKind::Close));
            if choice.kind == ChoiceKind::Close {
                break;
            }
            rows.push(self.row());
        }
        rows
    }

    /// The list or word that opens at `open`.
    fn run(&mut self, open: usize) -> Option<RowItem> {
        let (choices, fields) = (self.choices, self.fields);
        let places = self.at..self.at + choices[self.at..].iter().take_while(|it| it.is_number()).count();
        self.at = places.end;
        self.passes();
        let site = choices[places.clone()].first()?.site;
        let is_length = |at: &usize| {
            choices[*at].is_number() && self.content(choices[*at].site) == Some(&FieldContent::Length)
        };
        let length = open.checked_sub(1).filter(is_length);
        let (all, item) = (Vec::from_iter(places.clone()), RowItem { site, places, is_run: true, length });
        length.into_iter().for_each(|place| self.chosen(Aspect::Length, site, None, &[place]));
        if let FieldContent::Letter(alphabet) = &fields.get(&site)?.content {
            self.chosen(Aspect::Letters, site, None, &all);
            self.chosen(Aspect::FirstLetter, site, None, &all[..1]);
            self.chosen(Aspect::LastLetter, site, None, &all[all.len() - 1..]);
            let mark = |index: i128| alphabet.get(index as usize).filter(|letter| !letter.is_alphanumeric());
            let marks = Vec::from_iter(self.values(&item).map(|index| mark(index).map_or(0, |_| index + 1)));
            let is_mixed = marks.contains(&0) && marks.iter().any(|&mark| mark != 0);
            self.derived(Aspect::Punctuation, site, None, &[if is_mixed { hash(marks) } else { 0 }]);
        } else {
            self.chosen(Aspect::Numbers, site, None, &all);
            self.chosen(Aspect::List, site, None, &all);
        }
        Some(item)
    }

    /// A column, or two items of a row.
    fn side_by_side(&mut self, items: &[&RowItem], other: Option<Site>) {
        let site = items[0].site;
        if !items[0].is_run {
            let places = Vec::from_iter(items.iter().map(|item| item.places.start));
            return self.chosen(Aspect::List, site, other, &places);
        }
        let lengths = Vec::from_iter(items.iter().map(|item| item.places.len() as i128));
        self.derived(Aspect::Lengths, site, other, &lengths);
        let texts = Vec::from_iter(items.iter().map(|item| hash(self.shown(item))));
        self.derived(Aspect::Texts, site, other, &texts);
    }

    /// Its numbers, or its letters as they compare with those of another alphabet.
    fn shown(&self, item: &RowItem) -> impl Iterator<Item = i128> {
        let content = self.content(item.site);
        self.values(item).map(move |value| match content {
            Some(FieldContent::Letter(alphabet)) => alphabet.get(value as usize).map_or(0, |&it| it as i128),
            _ => value,
        })
    }

    fn table(&mut self, rows: &[Vec<RowItem>]) {
        let Some(head) = rows.first().filter(|head| !head.is_empty()) else { return };
        let sites = |row: &[RowItem]| Vec::from_iter(row.iter().map(|item| item.site));
        let columns = sites(head);
        if rows.iter().any(|row| sites(row) != columns) {
            return;
        }
        for (index, site) in columns.iter().enumerate() {
            if columns.iter().filter(|&other| other == site).count() == 1 {
                self.side_by_side(&Vec::from_iter(rows.iter().map(|row| &row[index])), None);
            }
        }
        match &head[..] {
            [first, second, ..] => {
                let row_hash = |row: &Vec<RowItem>| hash(row.iter().map(|item| hash(self.values(item))));
                let hashes = Vec::from_iter(rows.iter().map(row_hash));
                self.derived(Aspect::Rows, first.site, Some(second.site), &hashes);
                if let Some(vertices) = self.vertices(first, second) {
                    let ends = rows.iter().flat_map(|row| &row[..2]).flat_map(|end| self.values(end));
                    let values = Vec::from_iter([vertices].into_iter().chain(ends));
                    self.derived(Aspect::Edges, first.site, Some(second.site), &values);
                }
            }
            [only] if only.is_run && rows.iter().all(|row| row[0].places.len() == rows.len()) => {
                let cells = Vec::from_iter(rows.iter().flat_map(|row| row[0].places.clone()));
                self.chosen(Aspect::Square, only.site, None, &cells);
                let diagonal = Vec::from_iter(cells.into_iter().step_by(rows.len() + 1));
                self.chosen(Aspect::Diagonal, only.site, None, &diagonal);
            }
            _ => {}
        }
    }

    /// The number that bounds both items, if one does.
    fn vertices(&self, first: &RowItem, second: &RowItem) -> Option<i128> {
        let ceiling = |item: &RowItem| self.fields.get(&item.site)?.ceiling.filter(|_| !item.is_run);
        self.latest.get(&ceiling(first).filter(|&it| Some(it) == ceiling(second))?).copied()
    }
}

fn hash(values: impl IntoIterator<Item = i128>) -> i128 {
    let add = |all: u64, value: i128| mix(mix(all ^ value as u64).wrapping_add((value >> 64) as u64) ^ 1);
    values.into_iter().fold(1, add).into()
}
