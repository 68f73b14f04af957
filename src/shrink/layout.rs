//! Writes choices as text where there is no spec, in the layout of the input that they came from.

use super::choices::{Choice, ChoiceKind, Example, Site, weight};

/// How the choices of one site are written.
#[derive(Debug, Clone)]
pub(super) enum SiteStyle {
    /// Never outside the range seen, but for going down to 1.
    Integer {
        low: i128,
        high: i128,
    },
    /// A count that is not written.
    Hidden,
    /// Tokens that stay as they are; the value says which.
    Tokens(Vec<Vec<u8>>),
    Letters(Vec<u8>),
    LineBreak,
    /// A run with this many more elements than its count says.
    Repetition {
        surplus: i128,
        is_word: bool,
        sorted: bool,
    },
}

/// What it takes to write an input's choices as text again.
#[derive(Debug)]
pub struct TextLayout {
    pub(super) styles: Vec<SiteStyle>,
    /// No validator will see the result, so whatever looks like structure is left alone.
    pub(super) careful: bool,
}

impl TextLayout {
    /// The text of `choices`, unless a count and what it announces have come apart.
    pub fn build(&self, choices: &[Choice]) -> Option<Example> {
        let mut sample = Example { choices: choices.to_vec(), ..Example::default() };
        let mut latest = vec![0; self.styles.len()];
        // The runs that are open: where each starts, and its elements so far.
        let mut open: Vec<(usize, i128)> = Vec::new();
        for at in 0..choices.len() {
            let choice = &mut sample.choices[at];
            let in_flat = open
                .last()
                .is_some_and(|run| matches!(choices[run.0].kind, ChoiceKind::Open(run) if run.is_flat()));
            if choice.kind == ChoiceKind::Pass || in_flat && choice.is_number() {
                open.last_mut()?.1 += 1;
            }
            match (choice.kind, &self.styles[choice.site as usize]) {
                (ChoiceKind::Open(_), style) => {
                    open.push((at, 0));
                    if matches!(style, SiteStyle::Repetition { is_word: true, .. }) {
                        start_token(&mut sample);
                    }
                }
                (ChoiceKind::Close, &SiteStyle::Repetition { surplus, sorted, .. }) => {
                    let (start, len) = open.pop()?;
                    let announced =
                        choices[start].count.map_or(len, |count| latest[count as usize] + surplus);
                    if len != announced
                        || sorted && !sample.choices[start + 1..at].is_sorted_by_key(|each| each.value)
                    {
                        return None;
                    }
                }
                (ChoiceKind::Pass | ChoiceKind::Close, _) => {}
                (_, style) => {
                    self.settle(choice, style, &latest)?;
                    let value = choice.value;
                    latest[choice.site as usize] = value;
                    write(&mut sample, style, value)?;
                }
            }
        }
        Some(sample)
    }

    /// Brings `choice` into its range, or refuses if that would break the structure.
    fn settle(&self, choice: &mut Choice, style: &SiteStyle, latest: &[i128]) -> Option<()> {
        let (low, high) = match *style {
            SiteStyle::Integer { low, high } => (low, high),
            SiteStyle::Hidden => (1, i128::MAX),
            SiteStyle::Letters(ref letters) => (0, letters.len() as i128 - 1),
            _ => return Some(()),
        };
        let value = choice.value.clamp(low, high);
        let frozen = self.careful && matches!(choice.kind, ChoiceKind::Index { .. });
        let beyond = |count: Site| value - low >= latest[count as usize];
        if value != choice.value && (frozen || choice.kind == ChoiceKind::Count)
            || frozen && choice.count.is_some_and(beyond)
        {
            return None;
        }
        (choice.value, choice.settled) = (value, frozen || value == 0.clamp(low, high));
        Some(())
    }
}

fn start_token(sample: &mut Example) {
    sample.size.tokens += 1;
    if sample.text.last().is_some_and(|&byte| byte != b'\n') {
        sample.text.push(b' ');
    }
}

fn write(sample: &mut Example, style: &SiteStyle, value: i128) -> Option<()> {
    sample.size.choices += 1;
    sample.size.weight = sample.size.weight.saturating_add(weight(value).try_into().unwrap_or(u64::MAX));
    match style {
        SiteStyle::Integer { .. } => {
            start_token(sample);
            sample.text.extend(value.to_string().bytes());
        }
        SiteStyle::Tokens(tokens) => {
            start_token(sample);
            sample.text.extend(tokens.get(usize::try_from(value).ok()?)?);
        }
        SiteStyle::Letters(letters) => sample.text.push(letters[value as usize]),
        SiteStyle::LineBreak => sample.text.push(b'\n'),
        SiteStyle::Hidden | SiteStyle::Repetition { .. } => {}
    }
    Some(())
}
