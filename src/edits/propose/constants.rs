//! Edits to literals: a number that is off, an infinity or an array that is too small, a misspelt word.

use std::collections::BTreeSet;

use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree, is_word};

const MODULI: [i128; 3] = [1_000_000_007, 998_244_353, 1_000_000_009];
const HUGE_INT: i128 = 2_000_000_000;
const HUGE_LONG: i128 = 2_000_000_000_000_000_000;
/// How many of the file's other literals are tried in place of each.
const MOST_OTHERS: usize = 8;

/// What might be written in place of a literal: the others in the file, and the words of the answer.
pub struct Literals<'a> {
    numbers: BTreeSet<i128>,
    characters: BTreeSet<&'a str>,
    strings: BTreeSet<&'a str>,
    words: &'a [&'a str],
}

impl<'a> Literals<'a> {
    pub fn of(tree: &'a Tree, words: &'a [&'a str]) -> Self {
        Self {
            numbers: tree
                .nodes()
                .filter_map(Integer::of)
                .map(|number| number.value)
                .filter(|value| *value > 2)
                .collect(),
            characters: tree.nodes().filter(|node| node.is(Character)).map(Node::text).collect(),
            strings: tree.nodes().filter_map(word_in).collect(),
            words,
        }
    }
}

/// A whole number as it is written.
struct Integer<'a> {
    value: i128,
    /// Like `LL` or `_i64`.
    suffix: &'a str,
    /// Like `1e9`, which is a float.
    is_power: bool,
}

impl<'a> Integer<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let text = Some(node.text().trim()).filter(|_| node.is(Number | MacroBody))?;
        if let Some(digits) = text.strip_prefix("0x") {
            let value = i64::from_str_radix(digits, 16).ok()?.into();
            return Some(Self { value, suffix: "", is_power: false });
        }
        let (digits, suffix) = text.split_at(text.find(['l', 'L', 'u', 'U', 'i']).unwrap_or(text.len()));
        let digits = digits.replace(['_', '\''], "");
        let power =
            || digits.parse::<f64>().ok().filter(|value| digits.contains('e') && (1.0..1e19).contains(value));
        let whole = digits.parse::<i64>().ok().map(i128::from);
        let value = whole.or_else(|| power().map(|value| value as i128))?;
        suffix.chars().all(is_word).then_some(Self { value, suffix, is_power: whole.is_none() })
    }

    /// `value`, written as this number is and so that the language of `node` accepts it.
    fn write(&self, value: i128, node: Node) -> String {
        if self.is_power && format!("{value:e}").len() <= 5 {
            return format!("{value:e}");
        }
        let needs_suffix = self.suffix.is_empty() && i32::try_from(value).is_err();
        let suffix = node.spelling().long.filter(|_| needs_suffix).map_or(self.suffix, |(_, suffix)| suffix);
        format!("{value}{suffix}")
    }
}

pub fn whole_number(node: Node) -> Option<i128> {
    Integer::of(node).map(|number| number.value)
}

pub fn propose(node: Node, literals: &Literals, edits: &mut Vec<Edit>) {
    if let Some(number) = Integer::of(node) {
        let is_signed = node.is_in(Unary) || node.is_operand_of("+ -");
        for (value, kind, likelihood) in other_numbers(node, number.value, literals) {
            if value >= 0 || !is_signed {
                let text = node.text().replace(node.text().trim(), &number.write(value, node));
                edits.push(Edit::new(node, text, kind, likelihood));
            }
        }
    } else if node.is(Boolean) {
        let pairs = [("true", "false"), ("false", "true"), ("True", "False"), ("False", "True")];
        let opposite = pairs.iter().find(|pair| pair.0 == node.text());
        edits.extend(opposite.map(|pair| Edit::new(node, pair.1, EditKind::Constant, 0.5)));
    } else if node.is(Character) {
        let others = literals.characters.iter().take(MOST_OTHERS);
        edits.extend(others.map(|other| Edit::new(node, *other, EditKind::Constant, 0.2)));
    }
    if let Some(word) = word_in(node) {
        respell(node, word, literals, edits);
    }
}

fn other_numbers(node: Node, value: i128, literals: &Literals) -> Vec<(i128, EditKind, f64)> {
    let is_step = value == 1 && node.plays("right") && node.is_operand_of("+ -");
    let near = if value.abs() > 1000 { 0.15 } else { 0.65 };
    let mut others = vec![(value + 1, EditKind::OffByOne, if is_step { 0.3 } else { near })];
    if !is_step {
        others.push((value - 1, EditKind::OffByOne, if value == 0 { 0.4 } else { near }));
        let usual =
            [(0, 0.25), (1, 0.2), (-value, 0.2), (-1, 0.08), (2, 0.08), (value + 2, 0.06), (value - 2, 0.06)];
        others.extend(usual.map(|(other, likelihood)| (other, EditKind::Constant, likelihood)));
        let mut nearest: Vec<i128> = literals.numbers.iter().copied().collect();
        nearest.sort_by_key(|other| other.abs_diff(value));
        let likelihood = if value > 2 { 0.2 } else { 0.04 };
        others.extend(
            nearest.into_iter().take(MOST_OTHERS).map(|other| (other, EditKind::Constant, likelihood)),
        );
    }
    if value >= 10 {
        let kind =
            if could_be_size(node) && value < 100_000_000 { EditKind::Capacity } else { EditKind::Constant };
        others.extend([
            (value * 2, kind, 0.3),
            (value * 10, kind, 0.28),
            (value / 10, EditKind::Constant, 0.1),
        ]);
        let larger = [100_005, 200_005, 1_000_005]
            .into_iter()
            .filter(|size| kind == EditKind::Capacity && *size > value);
        others.extend(larger.map(|size| (size, kind, 0.25)));
    }
    if value >= 1_000_000 {
        others.extend(
            MODULI.map(|modulus| (modulus, EditKind::Constant, if value % 10 == 0 { 0.05 } else { 0.5 })),
        );
    }
    // The start of a running minimum or maximum, which must lie beyond every value.
    let is_start = node.lineage().take(2).any(|outer| outer.plays("value right") && !outer.is_in(Binary));
    let is_counter = node.lineage().any(|outer| outer.plays("initializer init"));
    if value.abs() >= 100 || (is_start && !is_counter && value.abs() <= 1) {
        let sign = if value <= 0 { -1 } else { 1 };
        others.extend(
            [(sign * HUGE_INT, 0.22), (sign * HUGE_LONG, 0.24)]
                .map(|(huge, odds)| (huge, EditKind::Constant, odds)),
        );
    }
    others.retain(|other| other.0 != value);
    others
}

/// Whether `node` is in the size of an array, or in a named constant that may be one.
fn could_be_size(node: Node) -> bool {
    node.lineage().any(|outer| outer.plays("size length") || outer.is(Dimension | Constant))
}

/// The one word that a string literal holds, like the `YES` of `"YES\n"`.
fn word_in<'a>(node: Node<'a>) -> Option<&'a str> {
    let quoted = node.text().strip_prefix(['"', '\'']).filter(|_| node.is(Text))?;
    let word = quoted.strip_suffix(['"', '\''])?.trim_end_matches("\\n");
    let is_plain = |c: char| c.is_ascii_graphic() && !"%{}\\\"'".contains(c);
    (!word.is_empty() && word.len() <= 20 && word.chars().all(is_plain)).then_some(word)
}

fn respell(node: Node, word: &str, literals: &Literals, edits: &mut Vec<Edit>) {
    let wanted =
        literals.words.iter().filter(|other| other.chars().all(is_word) && other.parse::<f64>().is_err());
    for other in wanted.take(MOST_OTHERS).chain(literals.strings.iter().take(MOST_OTHERS)) {
        let is_misspelt = strsim::levenshtein(&word.to_lowercase(), &other.to_lowercase()) <= word.len() / 4;
        let text = node.text().replacen(word, other, 1);
        edits.push(Edit::new(node, text, EditKind::Constant, if is_misspelt { 0.9 } else { 0.15 }));
    }
}
