//! Walks the items of a line.

use std::collections::HashSet;

use super::copies::Copies;
use super::source::{ChoiceSource, Draw, DrawForm, JointDraw, WalkStop, Walked};
use super::state::Walk;
use crate::shrink::{Components, Repetition, Site};
use crate::spec::checked::{Item, LengthRule, ListItem, Range, TimePart};
use crate::spec::decimal::decimal;
use crate::spec::model::MOST_STEPS;

const OUT_OF_ORDER: &str = "the list must be sorted, and this is out of order";
const REPEATED: &str = "this is already in the list, which must have no repeats";

impl<S: ChoiceSource> Walk<'_, S> {
    pub(super) fn finish_line(&mut self, site: Site, items: &[Item]) -> Walked {
        items.iter().try_for_each(|item| self.item(item))?;
        if self.in_args && self.text.ends_with(b"\n") { Ok(()) } else { self.write(site, b"\n") }
    }

    fn item(&mut self, item: &Item) -> Walked {
        if !self.in_args {
            return self.tokens(item);
        }
        let (start, site) = (self.text.len(), item.site());
        match item {
            Item::List(list) => self.greedily(&list.length, |walk| walk.tokens(item))?,
            _ => self.tokens(item)?,
        }
        // An empty word is an argument too, but an empty option stands for none.
        let is_optional =
            matches!(item, Item::List(_)) || matches!(item, Item::OneOf(_, options) if options.len() > 1);
        let has_ended = if self.text.len() == start { is_optional } else { self.text.ends_with(b"\n") };
        if has_ended { Ok(()) } else { self.write(site, b"\n") }
    }

    fn tokens(&mut self, item: &Item) -> Walked {
        match item {
            Item::Number { range, digits } => {
                self.start_token(range.site)?;
                let value = self.choose(&self.draw_from(range, DrawForm::Number { digits: *digits })?)?;
                self.put(range.site, value, *digits);
                if self.spec.sites[range.site as usize].is_indexed {
                    let column = self.lists.entry(range.site).or_default();
                    column.truncate(self.pass.index);
                    column.push(value);
                }
                Ok(())
            }
            Item::OneOf(site, options) => self.one_of(*site, options),
            Item::Word { length, site, alphabet, rule } => self.word(length, *site, alphabet, rule),
            Item::Time(site, parts) => self.time(*site, parts),
            Item::Brackets { length, site, alphabet } => self.brackets(length, *site, alphabet),
            Item::Member { site, set, width, takes } => self.member(*site, *set, *width, *takes),
            Item::List(list) => match &list.item {
                Item::Number { range, digits } => self.numbers(list, range, *digits),
                _ => self.words(list),
            },
        }
    }

    pub(super) fn put(&mut self, site: Site, value: i128, digits: u32) {
        self.magnitudes.note(site, value);
        match self.source.token(self.text.len()).filter(|_| digits > 0) {
            Some(token) => self.text.extend_from_slice(token),
            None => decimal(&mut self.text, value, digits),
        }
    }

    fn time(&mut self, site: Site, parts: &[TimePart]) -> Walked {
        self.start_token(site)?;
        let mut time = 0;
        for part in parts {
            let value = self.choose(&self.draw(part.site, 0, part.values - 1, DrawForm::TwoDigits))?;
            self.text.extend(format!("{value:02}").bytes());
            self.write(site, part.after.as_bytes())?;
            time = time * part.values + value;
        }
        self.values[site as usize] = time;
        Ok(())
    }

    fn one_of(&mut self, site: Site, options: &[String]) -> Walked {
        let index = self.choose(&self.draw(site, 0, options.len() as i128 - 1, DrawForm::OneOf(options)))?;
        let option = &options[index as usize];
        self.values[site as usize] = option.chars().count() as i128;
        if !option.is_empty() {
            self.start_token(site)?;
        }
        self.text.extend_from_slice(option.as_bytes());
        Ok(())
    }

    fn numbers(&mut self, list: &ListItem, range: &Range, digits: u32) -> Walked {
        let ListItem { sorted, falling, distinct, symmetric, .. } = *list;
        let len = self.measure(&list.length, DrawForm::ListLength)?;
        let form = DrawForm::Number { digits };
        let varies = match &list.length.rule {
            LengthRule::Indexed(index) => {
                [&range.low, &range.high].iter().any(|end| end.sites().contains(&index.site))
            }
            _ => false,
        };
        if len > 0 && !varies && (sorted || distinct) && !S::READS {
            let Draw { low, high, .. } = self.draw_from(range, form)?;
            if low > high || distinct && high.abs_diff(low) < len as u128 - 1 {
                return Err(self.invalid(range.site, "this range has too few values for the list"));
            }
            self.source.draw_ahead(range.site, JointDraw::List { low, high, len, sorted, distinct });
        }
        if len > 0 && varies && sorted && !S::READS {
            self.draw_sorted_ahead(list, range, len)?;
        }
        if falling {
            self.source.draw_ahead(range.site, JointDraw::Reversed);
        }
        let is_indexed = self.spec.sites[range.site as usize].is_indexed;
        if is_indexed {
            self.lists.insert(range.site, Vec::new());
        }
        // The length of a row, and then the rows so far.
        let (matrix, row) = (list.length.site, self.pass.index);
        if symmetric {
            let cells = self.lists.entry(matrix).or_default();
            cells.truncate(if row == 0 { 0 } else { 1 + row * len });
            cells.extend((row == 0).then_some(len as i128));
            if cells.first() != Some(&(len as i128)) || row >= len {
                return Err(self.invalid(matrix, "a symmetric matrix must be square"));
            }
        }
        let mut copies = self.start_copies(list, range, len)?;
        let mut tree = list.parents.then(|| Components::new(len.min(MOST_STEPS) + 2));
        let mut seen = HashSet::new();
        let (mut previous, mut spare) = (None::<i128>, i128::MIN);
        self.repeat(
            if distinct { Repetition::Distinct } else { Repetition::Flat },
            &list.length,
            len,
            |walk, index| {
                walk.scoped(list.scope, |walk| {
                    walk.start_token(range.site)?;
                    let mut draw = walk.draw_from(range, form)?;
                    let (least, most) = match previous.filter(|_| sorted) {
                        Some(last) if falling => (i128::MIN, last.saturating_sub(distinct.into())),
                        Some(last) => (last.saturating_add(distinct.into()), i128::MAX),
                        None => (i128::MIN, i128::MAX),
                    };
                    // A reader keeps the whole range, so that its message can name the rule that is broken.
                    if sorted && !S::READS {
                        let to_come = if distinct && !varies { (len - 1 - index) as i128 } else { 0 };
                        let (below, above) = if falling { (to_come, 0) } else { (0, to_come) };
                        draw.low = draw.low.saturating_add(below).max(least);
                        draw.high = draw.high.saturating_sub(above).min(most);
                    } else if distinct && !varies {
                        draw.taken = index;
                    }
                    let mirror =
                        (symmetric && index < row).then(|| walk.lists[&matrix][1 + index * len + row]);
                    if let Some(mirror) = mirror.filter(|_| !S::READS) {
                        (draw.low, draw.high) = (draw.low.max(mirror), draw.high.min(mirror));
                    }
                    let value = walk.choose_by_rule(&draw, |value| {
                        if mirror.is_some_and(|mirror| mirror != value) {
                            return Some(("this differs from its mirror image, in a symmetric matrix", None));
                        }
                        if distinct && seen.contains(&value) {
                            let free_from =
                                |from| (from..=draw.high).take(len + 1).find(|value| !seen.contains(value));
                            let free = free_from(spare.max(draw.low))
                                .or_else(|| varies.then(|| free_from(draw.low))?);
                            spare = free.unwrap_or(spare);
                            return Some((REPEATED, free));
                        }
                        if let Some(tree) = &mut tree
                            && !((1..=len.min(MOST_STEPS) as i128 + 1).contains(&value)
                                && tree.root(value as usize) != tree.root(index + 2))
                        {
                            let root = Some(1)
                                .filter(|root| (draw.low..=draw.high).contains(root) && !seen.contains(root));
                            return Some(("with this parent, the vertex does not lead to the root", root));
                        }
                        let by_count = copies.as_mut().and_then(|copies| copies.objection(value));
                        by_count.or((value < least || value > most).then_some((OUT_OF_ORDER, None)))
                    })?;
                    copies.iter_mut().for_each(|copies| copies.add(value));
                    tree.iter_mut().for_each(|tree| _ = tree.join(value as usize, index + 2));
                    seen.extend(distinct.then_some(value));
                    if is_indexed {
                        walk.lists.entry(range.site).or_default().push(value);
                    }
                    if symmetric {
                        walk.lists.entry(matrix).or_default().push(value);
                    }
                    previous = Some(value);
                    walk.put(range.site, value, digits);
                    Ok(())
                })
            },
        )
    }

    fn start_copies(&mut self, list: &ListItem, range: &Range, len: usize) -> Walked<Option<Copies>> {
        let Some([least, most]) = &list.each else { return Ok(None) };
        let Draw { low, high, .. } = self.draw_from(range, DrawForm::Tests)?;
        let copies = Copies::new((low, high), len, (self.evaluate(least)?, self.evaluate(most)?))
            .ok_or_else(|| self.invalid(range.site, "no list of this length has each value that often"))?;
        if copies.least() > 0 {
            self.source.draw_ahead(range.site, JointDraw::Covering { low, high, len, least: copies.least() });
        }
        Ok(Some(copies))
    }

    /// Spreads a sorted list over all that its ranges span. Drawn one by one, its numbers would crowd at the top.
    fn draw_sorted_ahead(&mut self, list: &ListItem, range: &Range, len: usize) -> Walked {
        let LengthRule::Indexed(index) = &list.length.rule else { return Ok(()) };
        let (first, mut low, mut high) = (self.evaluate(&index.low)?, i128::MAX, i128::MIN);
        for value in (first..).take(len) {
            self.values[index.site as usize] = value;
            (low, high) = (low.min(self.evaluate(&range.low)?), high.max(self.evaluate(&range.high)?));
        }
        if low <= high && (!list.distinct || high.abs_diff(low) >= len as u128 - 1) {
            self.source.draw_ahead(
                range.site,
                JointDraw::List { low, high, len, sorted: true, distinct: list.distinct },
            );
        }
        Ok(())
    }

    /// A list of anything but numbers. Its order is that of bytes.
    fn words(&mut self, list: &ListItem) -> Walked {
        let len = self.measure(&list.length, DrawForm::ListLength)?;
        let begin = self.text.len();
        let mut seen = HashSet::new();
        let mut words: Vec<Vec<u8>> = Vec::new();
        self.repeat(Repetition::Passes, &list.length, len, |walk, index| {
            let start = walk.text.len();
            walk.attempt(if list.distinct { index } else { 0 }, |walk| {
                walk.scoped(list.scope, |walk| walk.item(&list.item))?;
                let word = walk.text[start..].strip_prefix(b" ").unwrap_or(&walk.text[start..]);
                let refuse =
                    |why| Err(WalkStop::invalid(list.length.site, walk.text.len() - word.len(), why));
                if list.sorted && !S::REPAIRS && words.last().is_some_and(|last| word < last.as_slice()) {
                    return refuse(OUT_OF_ORDER);
                }
                if list.distinct && !seen.insert(word.to_vec()) {
                    return refuse(REPEATED);
                }
                words.extend(list.sorted.then(|| word.to_vec()));
                Ok(())
            })
        })?;
        if S::REPAIRS && !words.is_sorted() {
            words.retain(|word| !word.is_empty());
            words.sort_unstable();
            self.text.truncate(begin + usize::from(self.text[begin] == b' '));
            self.text.extend(if self.in_args { words.concat() } else { words.join(&b' ') });
        }
        Ok(())
    }
}
