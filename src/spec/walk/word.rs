//! Walks strings, letter by letter.

use std::collections::HashSet;

use super::source::{ChoiceSource, Draw, DrawForm, JointDraw, Walked};
use super::state::Walk;
use crate::shrink::{Repetition, Site};
use crate::spec::checked::{Least, Length, WordRule};

impl<S: ChoiceSource> Walk<'_, S> {
    pub(super) fn word(&mut self, length: &Length, site: Site, alphabet: &[char], rule: &WordRule) -> Walked {
        let least: Vec<i128> = match rule {
            WordRule::Least(Least::Digits(digits)) => digits.bytes().map(i128::from).collect(),
            WordRule::Least(Least::Word(word)) => self.lists.get(word).cloned().unwrap_or_default(),
            _ => Vec::new(),
        };
        let len = self.measure_from(least.len(), length, DrawForm::WordLength(alphabet))?;
        if len > 0 {
            self.start_token(site)?;
        }
        let start = self.text.len();
        match rule {
            WordRule::Any => self.repeat(Repetition::Flat, length, len, |walk, _| {
                walk.letter(site, alphabet, 0, |_| None).map(drop)
            }),
            WordRule::Distinct => self.distinct_letters(length, len, site, alphabet),
            WordRule::Words => self.repeat(Repetition::Flat, length, len, |walk, index| {
                let is_barred = index == 0 || index + 1 == len || walk.text.ends_with(b" ");
                let refusal = ("a space goes only between two words", Some(0));
                walk.letter(site, alphabet, is_barred.into(), |letter| {
                    (is_barred && letter == 1).then_some(refusal)
                })
                .map(drop)
            }),
            WordRule::Least(_) => self.digits(length, len, site, alphabet, &least),
        }?;
        self.count_letters(length.site, start);
        Ok(())
    }

    /// A number that is not below the one whose digits have the codes `least`. `alphabet` is in order.
    fn digits(
        &mut self,
        length: &Length,
        len: usize,
        site: Site,
        alphabet: &[char],
        least: &[i128],
    ) -> Walked {
        const TOO_SMALL: &str = "this number is too small";
        if len < least.len() {
            return Err(self.invalid(site, TOO_SMALL));
        }
        let mut is_level = len == least.len();
        self.repeat(Repetition::Flat, length, len, |walk, index| {
            let (floor, why) = match index {
                _ if is_level => (least[index], TOO_SMALL),
                0 => (b'1'.into(), "a number has no leading zero"),
                _ => (0, ""),
            };
            let below = alphabet.partition_point(|digit| i128::from(*digit as u32) < floor);
            let spare = (below < alphabet.len()).then_some(below as i128);
            let digit =
                walk.letter(site, alphabet, below, |digit| (digit < below as i128).then_some((why, spare)))?;
            is_level &= i128::from(alphabet[digit as usize] as u32) == floor;
            Ok(())
        })
    }

    fn distinct_letters(&mut self, length: &Length, len: usize, site: Site, alphabet: &[char]) -> Walked {
        let high = alphabet.len() as i128 - 1;
        if len > alphabet.len() {
            return Err(self.invalid(site, "the alphabet has too few letters for a word with no repeats"));
        }
        self.source.draw_ahead(site, JointDraw::List { low: 0, high, len, sorted: false, distinct: true });
        let mut seen = HashSet::new();
        self.repeat(Repetition::Distinct, length, len, |walk, index| {
            let letter = walk.letter(site, alphabet, index, |letter| {
                let spare = || (0..=high).find(|other| !seen.contains(other));
                seen.contains(&letter)
                    .then(|| ("this is already in the word, which must have no repeats", spare()))
            })?;
            seen.insert(letter);
            Ok(())
        })
    }

    /// Counts or keeps the letters of the word that was just written from `start` on, where an expression asks for that.
    pub(super) fn count_letters(&mut self, length: Site, start: usize) {
        if self.spec.sites[length as usize].is_indexed {
            let word = String::from_utf8_lossy(&self.text[start..]);
            self.lists.insert(length, word.chars().map(|letter| i128::from(letter as u32)).collect());
        }
        for site in &self.spec.sites[length as usize].identities {
            let hash = blake3::hash(&self.text[start..]);
            self.values[*site as usize] =
                hash.as_bytes()[..15].iter().fold(0, |all, byte| all << 8 | i128::from(*byte));
        }
        for (site, letters) in &self.spec.sites[length as usize].letter_counts {
            let word = String::from_utf8_lossy(&self.text[start..]);
            self.values[*site as usize] =
                word.chars().filter(|letter| letters.contains(letter)).count() as i128;
        }
    }

    pub(super) fn letter(
        &mut self,
        site: Site,
        alphabet: &[char],
        taken: usize,
        objection: impl FnOnce(i128) -> Option<(&'static str, Option<i128>)>,
    ) -> Walked<i128> {
        let draw =
            Draw { taken, ..self.draw(site, 0, alphabet.len() as i128 - 1, DrawForm::Letter(alphabet)) };
        let index = self.choose_by_rule(&draw, objection)?;
        match alphabet[index as usize] {
            letter if letter.is_ascii() => self.text.push(letter as u8),
            letter => self.text.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        Ok(index)
    }
}
