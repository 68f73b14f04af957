//! Words, lists and columns that are made from an earlier one, or from a word that the statement quotes.
//! Independent draws are almost never equal, nearly equal, or a reordering of each other.

use crate::rng::Rng;
use crate::shrink::Site;
use crate::spec::walk::Draw;

/// The latest values of a site, and the range of the first of them.
struct EarlierRun {
    site: Site,
    range: (i128, i128),
    values: Vec<i128>,
}

#[derive(Default)]
pub struct Reuse {
    earlier: Vec<EarlierRun>,
    /// The letters of a word whose length has just been chosen.
    next_word: Option<Vec<i128>>,
}

impl Reuse {
    pub fn note(&mut self, draw: &Draw, value: i128) {
        if draw.pass.index == 0 {
            self.earlier.retain(|earlier| earlier.site != draw.site);
            self.earlier.push(EarlierRun {
                site: draw.site,
                range: (draw.low, draw.high),
                values: Vec::new(),
            });
        }
        let own = self.earlier.iter_mut().find(|earlier| earlier.site == draw.site);
        own.into_iter().for_each(|earlier| earlier.values.push(value));
    }

    /// Chooses the next word, and gives its length.
    pub fn word_length(&mut self, rng: &mut Rng, alphabet: &[char], quoted: &[String]) -> Option<i128> {
        self.next_word = self.source(rng, (0, alphabet.len() as i128 - 1), alphabet, quoted);
        self.next_word.as_ref().map(|word| word.len() as i128)
    }

    /// The values of the run that `draw` starts. `alphabet` is empty for numbers.
    pub fn run(
        &mut self,
        rng: &mut Rng,
        draw: &Draw,
        alphabet: &[char],
        quoted: &[String],
    ) -> Option<Vec<i128>> {
        let chosen = self.next_word.take();
        let mut values = chosen.or_else(|| self.source(rng, (draw.low, draw.high), alphabet, quoted))?;
        let (own, repeats) = (values.len(), rng.one_in(2));
        for index in own..draw.pass.len {
            values.push(if repeats { values[index - own] } else { rng.between(draw.low, draw.high) });
        }
        let shift = rng.below(values.len() - own.min(draw.pass.len) + 1);
        values.rotate_right(if rng.one_in(2) { shift } else { 0 });
        values.truncate(draw.pass.len);
        Some(values)
    }

    fn source(
        &self,
        rng: &mut Rng,
        range: (i128, i128),
        alphabet: &[char],
        quoted: &[String],
    ) -> Option<Vec<i128>> {
        let index = |letter| alphabet.iter().position(|known| *known == letter).map(|index| index as i128);
        let spelt: Vec<Vec<i128>> =
            quoted.iter().filter_map(|word| word.chars().map(index).collect()).collect();
        let earlier: Vec<&EarlierRun> =
            self.earlier.iter().filter(|earlier| earlier.range == range).collect();
        let mut values: Vec<i128> = match rng.below(4) {
            0 => return None,
            roll if !spelt.is_empty() && (roll > 1 || earlier.is_empty()) => {
                (0..rng.pick(&[1, 1, 1, 2, 3])).flat_map(|_| spelt[rng.below(spelt.len())].clone()).collect()
            }
            _ if earlier.is_empty() => return None,
            _ => rng.pick(&earlier).values.clone(),
        };
        for _ in 0..rng.pick(&[0, 1, 1, 2]) {
            change(rng, &mut values, range);
        }
        Some(values)
    }
}

/// `values` is not empty, and stays so.
fn change(rng: &mut Rng, values: &mut Vec<i128>, (low, high): (i128, i128)) {
    let anywhere = rng.below(values.len());
    let (at, other) = (rng.pick(&[0, values.len() - 1, anywhere, anywhere]), rng.below(values.len()));
    match rng.below(9) {
        0 | 1 => rng.shuffle(values),
        2 => values.reverse(),
        3 => values.rotate_left(at),
        4 => values.swap(at, other),
        5 => values.insert(at + rng.below(2), rng.between(low, high)),
        6 if values.len() > 1 => drop(values.remove(at)),
        7 => values[at] = values[other],
        _ => values[at] = rng.between(low, high),
    }
}

#[cfg(test)]
mod tests {
    use crate::rng::Rng;
    use crate::spec::{Scale, Spec};

    /// The lines of 300 inputs with counts of 12.
    fn inputs(spec: &Spec) -> Vec<Vec<String>> {
        let draw = |index| {
            let input = spec.generate(&mut Rng::new(1, index), Scale { count: 12, ..Scale::LIMITS }).unwrap();
            spec.validate("", &input).unwrap();
            String::from_utf8(input).unwrap().lines().map(str::to_owned).collect()
        };
        (0..300).map(draw).collect()
    }

    #[test]
    fn a_list_is_sometimes_an_earlier_one_in_another_order() {
        let spec = Spec::parse("", "n: 1..99\nlist(n, 1..1e9)\nlist(n, 1..1e9)").unwrap();
        let values =
            |line: &str| line.split(' ').map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
        let is_reordered = |lines: &Vec<String>| {
            lines[1] != lines[2] && values(&lines[1]) == values(&lines[2]) && values(&lines[1]).len() == 12
        };
        assert!(inputs(&spec).iter().any(is_reordered));
    }

    #[test]
    fn quoted_words_appear_alone_and_within_longer_ones() {
        let mut spec = Spec::parse("", "string(1..50, \"a-z\")\nstring(20, \"a-z\")").unwrap();
        spec.mentions.words = vec!["moon".into(), "No".into()];
        let all = inputs(&spec);
        assert!(all.iter().any(|lines| lines[0] == "moon"));
        assert!(all.iter().any(|lines| lines[1].find("moon").is_some_and(|at| at > 0)));
    }
}
