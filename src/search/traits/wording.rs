//! Says what an input has that no sample has.

use super::property::SeriesProperty::{self, *};
use super::series::{Aspect, SeriesKey, SpecFields};
use crate::spec::FieldContent;

/// So many of the samples' letters are listed.
const MOST_LETTERS: usize = 12;

/// How a series with `key` fails to have `property`, in words that follow "no sample has".
pub fn difference(fields: &SpecFields, key: SeriesKey, property: &SeriesProperty) -> String {
    let title = |site| match &fields[&site].name {
        Some(name) => format!("`{name}`"),
        None => format!("the field `{}`", fields[&site].text),
    };
    let (one, other) = (title(key.site), key.other.map(title));
    let both = match &other {
        Some(other) if key.other != Some(key.site) => format!("{one} and {other}"),
        _ => one.clone(),
    };
    let listed = |values: &[i128]| match &fields[&key.site].content {
        FieldContent::Letter(alphabet) if key.aspect != Aspect::Length => {
            let letters = values.iter().filter_map(|&index| alphabet.get(index as usize));
            let more = if values.len() > MOST_LETTERS { "…" } else { "" };
            format!("`{}{more}`", String::from_iter(letters.take(MOST_LETTERS)))
        }
        _ => Vec::from_iter(values.iter().map(i128::to_string)).join(", "),
    };
    let parity = |remainder: i128| if remainder == 0 { "an odd" } else { "an even" };
    let is_within_row = key.other == Some(key.site);
    match (key.aspect, property, &other) {
        (_, NonZero, _) => format!("a zero for {one}"),
        (_, NonNegative, _) => format!("a negative value for {one}"),
        (Aspect::Length, AtLeast(least), _) => format!("a length of {one} below {least}"),
        (_, AtLeast(least), _) => format!("a value below {least} for {one}"),
        (Aspect::StatedLength, _, Some(other)) => format!("a length of {other} other than {one}"),
        (Aspect::Length, Parity(remainder), _) => format!("{} length of {one}", parity(*remainder)),
        (_, Parity(remainder), _) => format!("{} value for {one}", parity(*remainder)),
        (Aspect::Length, Among(seen), _) => format!("a length of {one} other than {}", listed(seen)),
        (Aspect::FirstLetter, Among(seen), _) => {
            format!("a first letter of {one} other than {}", listed(seen))
        }
        (Aspect::LastLetter, Among(seen), _) => format!("a last letter of {one} other than {}", listed(seen)),
        (Aspect::Diagonal, Among(seen), _) => {
            format!("anything but {} on the diagonal of {one}", listed(seen))
        }
        (Aspect::Punctuation, ..) => format!("such punctuation in {one}"),
        (_, Among(seen), _) => format!("a letter in {one} outside {}", listed(seen)),
        (Aspect::Rows, ..) => format!("two equal rows of {both}"),
        (Aspect::Letters, Distinct, _) => format!("a repeated letter in {one}"),
        (_, Distinct | UnequalNeighbours, Some(_)) if is_within_row => {
            format!("a row of {one} with two equal ends")
        }
        (_, Distinct | UnequalNeighbours, Some(other)) => format!("{one} equal to {other}"),
        (_, Distinct, None) => format!("equal values in {one}"),
        (_, UnequalNeighbours, None) => format!("equal neighbours in {one}"),
        (_, AllEqual, _) => format!("different lengths of {both}"),
        (_, Rising, Some(_)) if is_within_row => format!("a row of {one} with the greater end first"),
        (_, Falling, Some(_)) if is_within_row => format!("a row of {one} with the lesser end first"),
        (_, Rising, Some(other)) => format!("{one} greater than {other}"),
        (_, Falling, Some(other)) => format!("{one} less than {other}"),
        (_, Rising, None) => format!("{one} out of rising order"),
        (_, Falling, None) => format!("{one} out of falling order"),
        (_, Permutation(_), _) => format!("values of {both} that are not a permutation"),
        (_, NoRepeatedEdge, _) => format!("a repeated edge in {both}"),
        (_, Connected, _) => format!("a disconnected graph in {both}"),
        (_, Acyclic, _) => format!("a cycle in {both}"),
        (_, Symmetric, _) => format!("a table of {one} that is not symmetric"),
    }
}
