//! Guesses, from one input's text alone, which numbers announce which tokens and lines.

/// A line with more tokens than this is a list, whether or not a count announces it.
pub const WIDEST_HEADER: usize = 6;

/// A line's tokens.
pub type Tokens<'a> = Vec<&'a [u8]>;

/// Where a token is: its line, and its place on that line.
pub type TokenPlace = (usize, usize);

/// A line that no count announces, and what follows it that some count does.
#[derive(Debug)]
pub struct Section {
    pub header: usize,
    pub parts: Vec<CountedLines>,
}

/// Lines that a count announces.
#[derive(Debug)]
pub struct CountedLines {
    pub lines: std::ops::Range<usize>,
    /// The count of the lines. There is none for a single list or word.
    pub height: Option<TokenPlace>,
    /// The count of the tokens on each line, or of the letters of its only word.
    pub width: Option<TokenPlace>,
    /// Each line is one word, and `width` counts its letters.
    pub letters: bool,
}

#[derive(Debug)]
pub struct Outline {
    /// Line 0 holds only the number of tests.
    pub counted: bool,
    /// The tests, each of one or more sections. Any of them can go.
    pub tests: Vec<Vec<Section>>,
    /// What follows the tests. Without tests, it is the whole input.
    pub rest: Vec<Section>,
}

/// The value of a token that is written as a plain integer.
pub fn integer(token: &[u8]) -> Option<i128> {
    let plain = !matches!(token, [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]) && token.len() < 20;
    str::from_utf8(token).ok().filter(|_| plain)?.parse().ok()
}

/// The number of letters, if the line is one word.
fn letters(line: &Tokens) -> Option<usize> {
    match line[..] {
        [word] if is_word(word) => Some(word.len()),
        _ => None,
    }
}

/// Whether the line is a list that starts with its own length.
pub fn counts_itself(line: &Tokens) -> bool {
    line.len() > 4 && integer(line[0]) == Some(line.len() as i128 - 1)
}

/// Whether `token` is made of letters. A row of bits is.
fn is_word(token: &[u8]) -> bool {
    let is_bits = token.len() > 1 && token.iter().all(|byte| matches!(byte, b'0' | b'1'));
    token.is_ascii() && (integer(token).is_none() || is_bits)
}

/// A number that may announce something, and whether it has yet.
struct Announcer {
    spot: TokenPlace,
    value: usize,
    used: bool,
}

impl Outline {
    pub fn of(lines: &[Tokens]) -> Self {
        let announced = lines.first().filter(|line| line.len() == 1).and_then(|line| integer(line[0]));
        if let Some(tests) =
            announced.and_then(|tests| usize::try_from(tests).ok()).filter(|&tests| tests > 0)
        {
            if let Some(tests) = evenly(lines, tests) {
                return Self { counted: true, tests, rest: Vec::new() };
            }
            let inner = sections(lines, 1);
            let each = inner.len() / tests;
            let explains = inner.iter().any(|section| !section.parts.is_empty());
            let alike = || (each..inner.len()).all(|at| inner[at].is_like(&inner[at - each], lines));
            if inner.len() == each * tests
                && (1..=3).contains(&each)
                && (explains || each > 1 && tests > 2)
                && alike()
            {
                return Self { counted: true, tests: grouped(inner, each), rest: Vec::new() };
            }
        }
        let mut all = sections(lines, 0);
        let is_terminator = |last: &Section| {
            last.parts.is_empty()
                && lines[last.header].iter().all(|token| integer(token).is_none_or(|value| value <= 0))
        };
        let len = all.len() - usize::from(all.last().is_some_and(is_terminator));
        let repeats = match all.iter().any(|section| !section.parts.is_empty()) {
            true => len > 1 && all[..len].iter().all(|section| section.is_like(&all[0], lines)),
            false => len > 3,
        };
        let rest = all.split_off(if repeats { len } else { 0 });
        Self { counted: false, tests: grouped(all, 1), rest }
    }
}

/// The lines after the first as `tests` tests of a few lines each, if each starts with what counts the rest.
fn evenly(lines: &[Tokens], tests: usize) -> Option<Vec<Vec<Section>>> {
    let each = Some((lines.len() - 1) / tests)
        .filter(|each| (2..=8).contains(each) && each * tests + 1 == lines.len())?;
    let test = |start: usize| {
        let sections = sections(&lines[..start + each], start);
        (lines[start].len() == lines[1].len() && sections.iter().any(|section| !section.parts.is_empty()))
            .then_some(sections)
    };
    (1..lines.len()).step_by(each).map(test).collect()
}

fn grouped(sections: Vec<Section>, each: usize) -> Vec<Vec<Section>> {
    let groups = sections.len() / each;
    let mut sections = sections.into_iter();
    (0..groups).map(|_| sections.by_ref().take(each).collect()).collect()
}

impl Section {
    fn is_like(&self, other: &Self, lines: &[Tokens]) -> bool {
        lines[self.header].len() == lines[other.header].len()
    }
}

fn sections(lines: &[Tokens], start: usize) -> Vec<Section> {
    // For each line, where the stretch of lines with as many tokens ends.
    let mut alike_until = vec![lines.len(); lines.len() - start];
    for at in (start + 1..lines.len()).rev() {
        alike_until[at - 1 - start] =
            if lines[at - 1].len() == lines[at].len() { alike_until[at - start] } else { at };
    }
    let mut sections: Vec<Section> = Vec::new();
    let mut counts: Vec<Announcer> = Vec::new();
    let mut at = start;
    while at < lines.len() {
        let best = counts
            .iter()
            .rev()
            .flat_map(|count| readings(lines, at, alike_until[at - start], count, &counts));
        match (best.max_by_key(|(evidence, _)| *evidence), sections.last_mut()) {
            (Some((1.., part)), Some(section)) => {
                counts
                    .iter_mut()
                    .for_each(|count| count.used |= [part.height, part.width].contains(&Some(count.spot)));
                at = part.lines.end;
                section.parts.push(part);
            }
            (_, last) => {
                // Counts on lines of their own, as in `n` and then `m`, stay in force together.
                if last.is_none_or(|last| !last.parts.is_empty()) || counts.len() > WIDEST_HEADER {
                    counts.clear();
                }
                let header = lines[at]
                    .iter()
                    .enumerate()
                    .filter(|_| lines[at].len() <= WIDEST_HEADER && !counts_itself(&lines[at]));
                counts.extend(header.filter_map(|(place, token)| {
                    let value = integer(token)?.try_into().ok().filter(|&value| value > 0)?;
                    Some(Announcer { spot: (at, place), value, used: false })
                }));
                sections.push(Section { header: at, parts: Vec::new() });
                at += 1;
            }
        }
    }
    sections
}

/// The ways in which `count` could announce what starts at line `at`, each with the evidence for it.
fn readings(
    lines: &[Tokens],
    at: usize,
    alike_until: usize,
    count: &Announcer,
    counts: &[Announcer],
) -> Vec<(i32, CountedLines)> {
    let mut readings = Vec::new();
    let line = &lines[at];
    for (len, doubt) in [(count.value, 0), (count.value - 1, 3), (count.value.saturating_add(1), 5)] {
        let evidence = 1 + len.min(8) as i32 - doubt - if count.used { 3 } else { 0 };
        let is_word = letters(line) == Some(len);
        if len > 0 && (line.len() == len || is_word) {
            let stands_out = if alike_until == at + 1 && len > 1 { 2 } else { 0 };
            readings.push((
                evidence + stands_out,
                CountedLines { lines: at..at + 1, height: None, width: Some(count.spot), letters: is_word },
            ));
        }
        let Some(rows) =
            lines[at..].get(..len).filter(|rows| !rows.is_empty() && doubt < 5 && (len > 2 || !count.used))
        else {
            continue;
        };
        let end = at + len;
        if end <= alike_until {
            // Rows of two or three numbers are more likely edges or queries than a matrix.
            let is_grid = |other: &&Announcer| {
                rows.iter()
                    .all(|row| letters(row) == Some(other.value) || row.len() > 3 && row.len() == other.value)
            };
            let width = counts
                .iter()
                .filter(is_grid)
                .min_by_key(|other| other.spot == count.spot)
                .map(|other| other.spot);
            let bonus = if end == alike_until { 2 } else { 0 } + if width.is_some() { 3 } else { 0 };
            readings.push((
                evidence + bonus,
                CountedLines { lines: at..end, height: Some(count.spot), width, letters: line.len() == 1 },
            ));
        } else if end == lines.len() && doubt == 0 && !count.used {
            readings.push((
                evidence.min(3),
                CountedLines { lines: at..end, height: Some(count.spot), width: None, letters: false },
            ));
        }
    }
    readings
}
