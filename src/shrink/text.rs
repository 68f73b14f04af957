//! Shrinking with no spec: text becomes choices by its outline, so that the same passes apply.

use std::collections::HashMap;

use super::choices::{Choice, ChoiceKind, Example, Repetition, Site, Size};
use super::layout::{SiteStyle, TextLayout};
use super::outline::{
    CountedLines, Outline, Section, TokenPlace, Tokens, WIDEST_HEADER, counts_itself, integer,
};

const LINE_BREAK: Site = 0;

impl TextLayout {
    /// Guesses the layout of `text`, and gives its choices.
    pub fn of(text: &[u8], careful: bool) -> (Self, Example) {
        let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
        let lines: Vec<Tokens> = lines
            .map(|line| line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect())
            .collect();
        let layout = Self { styles: vec![SiteStyle::LineBreak], careful };
        let mut reader = ChoiceReader {
            layout,
            lines: &lines,
            choices: Vec::new(),
            numbers: HashMap::new(),
            recent: Vec::new(),
        };
        reader.whole(&Outline::of(&lines));
        let ChoiceReader { layout, choices, .. } = reader;
        let unknown = Size { tokens: u32::MAX, ..Size::default() };
        let size = layout.build(&choices).map_or(unknown, |sample| sample.size);
        (layout, Example { text: text.to_vec(), choices, size })
    }
}

/// Turns lines into choices, as their outline says.
struct ChoiceReader<'a> {
    layout: TextLayout,
    lines: &'a [Tokens<'a>],
    choices: Vec<Choice>,
    /// Where among the choices each number of a header is.
    numbers: HashMap<TokenPlace, usize>,
    /// Those of the current test, which its indices may point into.
    recent: Vec<usize>,
}

impl ChoiceReader<'_> {
    fn site(&mut self, style: SiteStyle) -> Site {
        self.layout.styles.push(style);
        self.layout.styles.len() as Site - 1
    }

    fn push(&mut self, like: Choice, value: i128) {
        self.choices.push(Choice { value, ..like });
    }

    fn mark(&mut self, kind: ChoiceKind, site: Site) {
        self.choices.push(Choice::mark(kind, site, None));
    }

    fn whole(&mut self, outline: &Outline) {
        if !outline.tests.is_empty() {
            let count = outline
                .counted
                .then(|| self.section(&Section { header: 0, parts: Vec::new() }))
                .map(|()| (0, 0));
            let site = self.open(Repetition::Passes, count, outline.tests.len(), false, false);
            for test in &outline.tests {
                self.mark(ChoiceKind::Pass, site);
                self.recent.clear();
                test.iter().for_each(|section| self.section(section));
            }
            self.mark(ChoiceKind::Close, site);
            self.recent.clear();
        }
        outline.rest.iter().for_each(|section| self.section(section));
    }

    /// Opens a run of `len` elements, which the number at `count` announces, or else a hidden count.
    fn open(
        &mut self,
        run: Repetition,
        count: Option<TokenPlace>,
        len: usize,
        is_word: bool,
        sorted: bool,
    ) -> Site {
        let count = match count {
            Some(spot) => self.make_count(self.numbers[&spot]),
            None => {
                let site = self.site(SiteStyle::Hidden);
                self.push(
                    Choice { settled: len == 1, ..Choice::mark(ChoiceKind::Count, site, None) },
                    len as i128,
                );
                self.choices[self.choices.len() - 1]
            }
        };
        let site = self.site(SiteStyle::Repetition { surplus: len as i128 - count.value, is_word, sorted });
        self.choices.push(Choice::mark(ChoiceKind::Open(run), site, Some(count.site)));
        site
    }

    fn make_count(&mut self, at: usize) -> Choice {
        let choice = &mut self.choices[at];
        (choice.kind, choice.count, choice.settled) = (ChoiceKind::Count, None, choice.value == 1);
        *choice
    }

    fn section(&mut self, section: &Section) {
        let line = &self.lines[section.header];
        let announces = |place| {
            section
                .parts
                .iter()
                .any(|part| [part.height, part.width].contains(&Some((section.header, place))))
        };
        if counts_itself(line) {
            self.header_token((section.header, 0), true);
            self.list(&[&line[1..]], Some((section.header, 0)), None);
        } else if line.len() > WIDEST_HEADER {
            self.list(&[line], None, None);
        } else {
            (0..line.len()).for_each(|place| self.header_token((section.header, place), announces(place)));
        }
        self.mark(ChoiceKind::Fixed, LINE_BREAK);
        section.parts.iter().for_each(|part| self.part(part));
    }

    fn header_token(&mut self, spot: TokenPlace, announces: bool) {
        let token = self.lines[spot.0][spot.1];
        let is_decimal = token.contains(&b'.') && token.iter().any(u8::is_ascii_digit);
        if integer(token).is_none() && token.is_ascii() && token.len() > 4 && !is_decimal {
            return self.word_rows(&[token], None, None);
        }
        let (like, values) = self.column(&[token], None, false);
        self.push(like, values[0]);
        if integer(token).is_some() {
            let at = self.choices.len() - 1;
            self.numbers.insert(spot, at);
            self.recent.push(at);
            if announces {
                self.make_count(at);
            }
        }
    }

    /// One site for `tokens`: a choice to copy for each, and their values. `own` is the count of their run.
    fn column(&mut self, tokens: &[&[u8]], own: Option<TokenPlace>, frozen: bool) -> (Choice, Vec<i128>) {
        let Some(values) =
            tokens.iter().map(|token| integer(token)).collect::<Option<Vec<_>>>().filter(|_| !frozen)
        else {
            let site = self.site(SiteStyle::Tokens(tokens.iter().map(|token| token.to_vec()).collect()));
            return (Choice::mark(ChoiceKind::Fixed, site, None), (0..tokens.len() as i128).collect());
        };
        let (least, high) =
            values.iter().fold((i128::MAX, 0), |(least, high), &value| (least.min(value), high.max(value)));
        let low = least.min(1);
        let site = self.site(SiteStyle::Integer { low, high });
        // Numbers that fill much of the range of an earlier one are taken for indices into it.
        let own = own.map(|spot| self.numbers[&spot]);
        let bounds = |&at: &usize| {
            let bound = self.choices[at];
            let fills = if values.len() == 1 {
                bound.kind == ChoiceKind::Count
            } else {
                2 * high > bound.value || bound.value < 10
            };
            low >= 0 && high - low < bound.value && fills
        };
        let recent = &self.recent[self.recent.len().saturating_sub(12)..];
        let bound = recent.iter().copied().filter(bounds).min_by_key(|&at| Some(at) == own);
        let count = bound.map(|at| self.make_count(at).site);
        let kind = if count.is_some() { ChoiceKind::Index { from: low as u8 } } else { ChoiceKind::Value };
        (
            Choice { settled: count.is_some() && self.layout.careful, ..Choice::mark(kind, site, count) },
            values,
        )
    }

    fn part(&mut self, part: &CountedLines) {
        let rows: Vec<&[&[u8]]> = self.lines[part.lines.clone()].iter().map(Vec::as_slice).collect();
        match part.width {
            None => self.table(&rows, part.height),
            Some(_) if part.letters => {
                self.word_rows(&rows.iter().map(|row| row[0]).collect::<Vec<_>>(), part.width, part.height);
            }
            Some(_) => self.list(&rows, part.width, part.height),
        }
        if part.height.is_none() {
            self.mark(ChoiceKind::Fixed, LINE_BREAK);
        }
    }

    /// Writes `values` as rows of `len`. With a `height`, each row is a line; without, there is one row.
    fn flat_rows(
        &mut self,
        like: Choice,
        values: &[i128],
        len: usize,
        width: Option<TokenPlace>,
        height: Option<TokenPlace>,
    ) {
        let letters = like.kind == ChoiceKind::Pick;
        let mut ordered = values.to_vec();
        ordered.sort_unstable();
        let sorted = self.layout.careful && !letters && len > 4 && ordered == values;
        let distinct = like.count.is_some() && ordered.is_sorted_by(|one, next| one < next);
        let outer = height.map(|_| self.open(Repetition::Passes, height, values.len() / len, false, false));
        let mut opening = None;
        for row in values.chunks(len) {
            outer.into_iter().for_each(|site| self.mark(ChoiceKind::Pass, site));
            match opening {
                Some(opening) => self.choices.push(opening),
                None => {
                    self.open(
                        if distinct { Repetition::Distinct } else { Repetition::Flat },
                        width,
                        len,
                        letters,
                        sorted,
                    );
                    opening = self.choices.last().copied();
                }
            }
            row.iter().for_each(|&value| self.push(like, value));
            opening.into_iter().for_each(|opening| self.mark(ChoiceKind::Close, opening.site));
            outer.into_iter().for_each(|_| self.mark(ChoiceKind::Fixed, LINE_BREAK));
        }
        outer.into_iter().for_each(|site| self.mark(ChoiceKind::Close, site));
    }

    fn list(&mut self, rows: &[&[&[u8]]], width: Option<TokenPlace>, height: Option<TokenPlace>) {
        let (like, values) = self.column(&rows.concat(), None, false);
        self.flat_rows(like, &values, rows[0].len(), width, height);
    }

    fn word_rows(&mut self, words: &[&[u8]], width: Option<TokenPlace>, height: Option<TokenPlace>) {
        let all = words.concat();
        let mut letters: Vec<u8> = (0..=u8::MAX).filter(|letter| all.contains(letter)).collect();
        // In a grid the usual letter is the blank one, and in a word the first of the alphabet is simplest.
        letters.sort_by_key(|letter| *letter != b'.');
        let values: Vec<i128> = all
            .iter()
            .map(|byte| letters.iter().take_while(|letter| *letter != byte).count() as i128)
            .collect();
        let site = self.site(SiteStyle::Letters(letters));
        let like = Choice { settled: false, ..Choice::mark(ChoiceKind::Pick, site, None) };
        self.flat_rows(like, &values, words[0].len(), width, height);
    }

    /// Lines of a few tokens each: edges, queries, points. Lines of one length share their columns.
    fn table(&mut self, rows: &[&[&[u8]]], height: Option<TokenPlace>) {
        let ragged = rows.iter().any(|row| row.len() != rows[0].len());
        let mut columns = HashMap::new();
        for row in rows {
            for (place, token) in row.iter().enumerate() {
                columns.entry((row.len(), place)).or_insert_with(Vec::new).push(*token);
            }
        }
        let mut keys: Vec<_> = columns.keys().copied().collect();
        keys.sort_unstable();
        let mut read = HashMap::new();
        for key in keys {
            // On ragged lines the first token says what the line is.
            let (like, values) = self.column(&columns[&key], height, ragged && key.1 == 0);
            read.insert(key, (like, values.into_iter()));
        }
        let count_of = |place| read.get(&(rows[0].len(), place)).and_then(|(like, _)| like.count);
        let edges = !ragged && count_of(0).is_some() && count_of(0) == count_of(1);
        let site = self.open(
            if edges { Repetition::Edges } else { Repetition::Passes },
            height,
            rows.len(),
            false,
            false,
        );
        for row in rows {
            self.mark(ChoiceKind::Pass, site);
            for place in 0..row.len() {
                if let Some((like, values)) = read.get_mut(&(row.len(), place)) {
                    self.push(*like, values.next().unwrap_or_default());
                }
            }
            self.mark(ChoiceKind::Fixed, LINE_BREAK);
        }
        self.mark(ChoiceKind::Close, site);
    }
}
