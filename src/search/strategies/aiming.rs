//! Changes to an input that are meant to make the two sides of a comparison meet, or to put a constant in it.

use crate::edits::SourceConstants;
use crate::rng::Rng;
use crate::shrink::{Choice, ChoiceKind};
use crate::spec::{FieldContent, Spec};

/// The places of the choices that are quantities, and not letters or branches.
fn quantities(choices: &[Choice]) -> Vec<usize> {
    (0..choices.len()).filter(|&at| choices[at].is_number() && choices[at].kind != ChoiceKind::Pick).collect()
}

/// Those of one field. Each field is as likely as another, however long its list is.
fn some_field(choices: &[Choice], rng: &mut Rng) -> Option<Vec<usize>> {
    let mut places = quantities(choices);
    places.sort_by_key(|&at| choices[at].site);
    let fields = Vec::from_iter(places.chunk_by(|&one, &other| choices[one].site == choices[other].site));
    fields.get(rng.below(fields.len().max(1))).map(|field| field.to_vec())
}

/// Programs single out the ends of a list more often than its middle.
fn some_place(field: &[usize], rng: &mut Rng) -> usize {
    let anywhere = rng.pick(field);
    rng.pick(&[field[0], field[field.len() - 1], anywhere, anywhere])
}

/// Changed so that one of the `sides` of a comparison may meet the other, or just miss it if they do meet. That side is
/// taken to be a number or a letter of the input if one has its value, or else to grow with some field.
pub fn toward(spec: &Spec, choices: &[Choice], sides: [i128; 2], rng: &mut Rng) -> Vec<Choice> {
    let offset =
        if sides[0] == sides[1] { rng.pick(&[-2, -1, 1, 2]) } else { rng.pick(&[0, 0, 0, 0, 0, 0, -1, 1]) };
    let (mut changed, mut direct) = (choices.to_vec(), Vec::new());
    for (value, wanted) in
        [(sides[0], sides[1].saturating_add(offset)), (sides[1], sides[0].saturating_add(offset))]
    {
        let own = quantities(choices).into_iter().filter(|&at| choices[at].value == value);
        direct.extend(own.map(|at| (at, wanted)).chain(letter_changes(spec, choices, value, wanted)));
    }
    if !direct.is_empty() && !rng.one_in(4) {
        let one = [rng.pick(&direct)];
        for &(at, value) in if rng.one_in(4) { &direct[..] } else { &one } {
            changed[at].value = value;
        }
    } else if let Some(field) = some_field(choices, rng) {
        let moved = if rng.one_in(3) { field } else { vec![some_place(&field, rng)] };
        let step =
            sides[1].saturating_sub(sides[0]).saturating_add(offset).saturating_mul(rng.pick(&[1, -1]));
        for &at in &moved {
            // A step that would change a count or leave the range shows less than a smaller one.
            let most = if rng.one_in(2) { i128::MAX } else { choices[at].value.saturating_abs() / 2 + 1 };
            changed[at].value =
                choices[at].value.saturating_add((step / moved.len() as i128).clamp(-most, most));
        }
    }
    changed
}

/// Each place of the letter with the code `value`, and the choice there of that with the code `wanted`.
fn letter_changes(spec: &Spec, choices: &[Choice], value: i128, wanted: i128) -> Vec<(usize, i128)> {
    if !(32..127).contains(&value) || !choices.iter().any(|choice| choice.kind == ChoiceKind::Pick) {
        return Vec::new();
    }
    let fields = spec.fields(choices);
    let change = |(at, choice): (usize, &Choice)| {
        let FieldContent::Letter(alphabet) = &fields.get(&choice.site)?.content else { return None };
        let find =
            |code| alphabet.iter().position(|&letter| letter as i128 == code).map(|index| index as i128);
        (choice.is_number() && find(value)? == choice.value).then_some((at, find(wanted)?))
    };
    choices.iter().enumerate().filter_map(change).collect()
}

/// The secant method: where a difference would be zero, on the line through two inputs of one shape that each have one.
pub fn interpolated(
    (first, before): (&[Choice], i128),
    (second, after): (&[Choice], i128),
) -> Option<Vec<Choice>> {
    if first.len() != second.len() || before == after || after == 0 {
        return None;
    }
    let share = after as f64 / (before as f64 - after as f64);
    let next = |(old, new): (&Choice, &Choice)| {
        let step = (new.value.saturating_sub(old.value) as f64 * share).round() as i128;
        Choice { value: new.value.saturating_add(step), ..*new }
    };
    Some(first.iter().zip(second).map(next).collect()).filter(|third| third != second)
}

/// With one of `constants` in it.
pub fn with_constant(
    spec: &Spec,
    choices: &[Choice],
    constants: &SourceConstants,
    rng: &mut Rng,
) -> Vec<Choice> {
    let word = constants.words.iter().nth(rng.below(constants.words.len().max(1)));
    let word = word.filter(|_| constants.numbers.is_empty() || rng.one_in(2));
    word.and_then(|word| with_word(spec, choices, word, rng))
        .unwrap_or_else(|| with_number(choices, &Vec::from_iter(constants.numbers.iter().copied()), rng))
}

/// With `word` in place of one of the input's, or within it. `None` if that lacks some of its letters.
fn with_word(spec: &Spec, choices: &[Choice], word: &str, rng: &mut Rng) -> Option<Vec<Choice>> {
    let fields = spec.fields(choices);
    let spelt = |first: &Choice| {
        let FieldContent::Letter(alphabet) = &fields.get(&first.site)?.content else { return None };
        let letter =
            |letter| Some(Choice { value: alphabet.iter().position(|it| *it == letter)? as i128, ..*first });
        word.chars().map(letter).collect::<Option<Vec<Choice>>>().filter(|_| first.is_number())
    };
    let starts =
        Vec::from_iter((1..choices.len()).filter(|&at| matches!(choices[at - 1].kind, ChoiceKind::Open(_))));
    let starts = Vec::from_iter(starts.into_iter().filter(|&at| spelt(&choices[at]).is_some()));
    let start = *starts.get(rng.below(starts.len().max(1)))?;
    let (letters, open) = (spelt(&choices[start])?, choices[start - 1]);
    let old = choices[start..].iter().take_while(|it| it.is_number()).count();
    let at = start + rng.below(old + 1);
    let (replaced, mut choices) = (if rng.one_in(2) { start..start + old } else { at..at }, choices.to_vec());
    let len = (old - replaced.len() + letters.len()) as i128;
    choices.splice(replaced, letters);
    let is_length =
        |it: &&mut Choice| it.is_number() && (it.site == open.site || Some(it.site) == open.count);
    choices[..start].iter_mut().rev().find(is_length).into_iter().for_each(|length| length.value = len);
    Some(choices)
}

/// With one of `constants`, its neighbour or a multiple, in place of a number or two.
fn with_number(choices: &[Choice], constants: &[i128], rng: &mut Rng) -> Vec<Choice> {
    let mut changed = choices.to_vec();
    for _ in 0..rng.pick(&[1, 1, 2, 3]) {
        let Some(field) = some_field(choices, rng).filter(|_| !constants.is_empty()) else { break };
        let multiple = rng.pick(constants).saturating_mul(rng.pick(&[1, 1, 1, 1, 1, 1, 1, -1, 2, 3]));
        changed[some_place(&field, rng)].value = multiple.saturating_add(rng.pick(&[0, 0, 0, 0, -1, 1]));
    }
    changed
}
