//! The passes that make an input's numbers and letters simpler, and put them in order.

use std::collections::BTreeSet;

use super::choices::{Choice, ChoiceKind, Site, elements};
use super::shrinker::{Shrinker, Step, changed, places};

/// Inputs with more choices than this are not worth the passes that try every pair.
const SMALL: usize = 150;

/// Whether `choice` could be simpler by itself. A count goes down only together with what it counts.
fn can_lower(choice: &Choice) -> bool {
    !choice.settled && choice.kind != ChoiceKind::Count
}

fn towards_zero(value: i128, amount: u128) -> i128 {
    let amount = amount.min(value.unsigned_abs());
    if value < 0 { value.wrapping_add_unsigned(amount) } else { value.wrapping_sub_unsigned(amount) }
}

impl Shrinker<'_> {
    pub(super) fn lower(&mut self) -> Step {
        let sites: BTreeSet<Site> =
            self.best.choices.iter().filter(|choice| can_lower(choice)).map(|choice| choice.site).collect();
        self.lower_together(&|choice| choice.kind == ChoiceKind::Value)?;
        for &site in sites.iter().take(4 * self.most_places()) {
            self.zero(site)?;
            self.lower_together(&|choice| choice.kind == ChoiceKind::Value && choice.site == site)?;
        }
        for at in self.places(can_lower) {
            self.lower_with_equals(at)?;
        }
        for at in self.places(can_lower) {
            self.minimise(&[at])?;
        }
        if self.best.choices.len() <= SMALL {
            self.lower_pairs()?;
            self.reorder()?;
            self.relabel()?;
        }
        Ok(())
    }

    fn zero(&mut self, site: Site) -> Step {
        let unsettled = |choices: &[Choice]| {
            let places = places(choices, |choice| can_lower(choice) && choice.site == site);
            (places.len(), places)
        };
        self.sweep(unsettled, 1, |choices, places, window, _| changed(choices, &places[window], |_| 0))
    }

    /// Lowers many numbers in ways that keep their order, their ratios or their differences.
    fn lower_together(&mut self, wanted: &dyn Fn(&Choice) -> bool) -> Step {
        let all = places(&self.best.choices, wanted);
        if all.len() < 2 {
            return Ok(());
        }
        let mut values: Vec<i128> = all.iter().map(|&at| self.best.choices[at].value).collect();
        values.sort_unstable();
        values.dedup();
        let rank = |value: i128| values.partition_point(|&other| other < value) as i128;
        self.first([0, 1, -rank(0)], |choices, shift| changed(choices, &all, |value| rank(value) + shift))?;
        while self.first([1000, 10, 2], |choices, by| changed(choices, &all, |value| value / by))?.is_some() {
        }
        let movable = places(&self.best.choices, |choice| wanted(choice) && can_lower(choice));
        let most = movable.iter().map(|&at| self.best.choices[at].value.unsigned_abs()).min().unwrap_or(0);
        self.go_furthest(most, |choices, amount| {
            changed(choices, &movable, |value| towards_zero(value, amount))
        })
    }

    /// Minimises the number at `at` together with those equal to it, which may have to stay equal.
    fn lower_with_equals(&mut self, at: usize) -> Step {
        let Some(&one) = self.best.choices.get(at).filter(|choice| can_lower(choice)) else { return Ok(()) };
        let equal = |other: &Choice| other.kind == one.kind && other.value == one.value && can_lower(other);
        let equals = places(&self.best.choices, equal);
        if equals.len() > 1 { self.minimise(&equals) } else { Ok(()) }
    }

    /// Makes the equal numbers at `all` as simple as it can.
    fn minimise(&mut self, all: &[usize]) -> Step {
        while let Some(&Choice { value, kind, .. }) =
            self.best.choices.get(all[0]).filter(|choice| can_lower(choice))
        {
            // Failing is seldom monotone in a value, so some guesses come before the bisection.
            let (sign, top_bit) = (value.signum(), 1 << value.unsigned_abs().max(1).ilog2().min(126));
            let mut guesses = vec![0, 1, -1, 2 * sign, 3 * sign];
            if self.best.choices.len() <= SMALL && kind != ChoiceKind::Pick {
                guesses.extend((4..=10).map(|small| small * sign));
                guesses.extend([
                    value % 1000,
                    value / 10,
                    value % top_bit,
                    value / 2,
                    value.saturating_neg(),
                ]);
            }
            if self.first(guesses, |choices, &guess| changed(choices, all, |_| guess))?.is_none() {
                let lower =
                    |choices: &[Choice], amount| changed(choices, all, |value| towards_zero(value, amount));
                return self.go_furthest(value.unsigned_abs(), lower);
            }
            if self.best.choices.get(all[0]).is_none_or(|now| now.value == value) {
                break;
            }
        }
        Ok(())
    }

    /// Bisects for the largest amount, up to `most`, by which `edit` can change the best as it is now.
    fn go_furthest(&mut self, most: u128, edit: impl Fn(&[Choice], u128) -> Vec<Choice>) -> Step {
        if most == 0 {
            return Ok(());
        }
        let start = self.best.choices.clone();
        // A step of two keeps parity. If neither small step works, the bisection is spared.
        let Some(mut good) = self.first([most, 2.min(most), 1], |_, &amount| edit(&start, amount))? else {
            return Ok(());
        };
        let (step, mut bad) = (good, most);
        while bad - good > step {
            // The amounts that bisection would try, if each of them went too far.
            let halve =
                |&high: &u128| Some(good + (high - good) / step / 2 * step).filter(|&middle| middle > good);
            let amounts: Vec<u128> = std::iter::successors(halve(&bad), halve).collect();
            let Some(found) = self.first(amounts.iter().copied(), |_, &amount| edit(&start, amount))? else {
                break;
            };
            bad = amounts.iter().copied().rfind(|&amount| amount > found).unwrap_or(bad);
            good = found;
        }
        Ok(())
    }

    /// Lowers two numbers and keeps their difference, or lowers one and keeps their sum.
    fn lower_pairs(&mut self) -> Step {
        let numbers = places(&self.best.choices, |choice| {
            matches!(choice.kind, ChoiceKind::Value | ChoiceKind::Index { .. })
        });
        for (index, &one) in numbers.iter().enumerate() {
            for &other in numbers.iter().skip(index + 1).take(3) {
                for keep_sum in [false, true] {
                    let partner = self.best.choices.get(other).map(|choice| choice.kind);
                    let movable = |choice: &&Choice| can_lower(choice) && Some(choice.kind) == partner;
                    let Some(&Choice { value, .. }) = self.best.choices.get(one).filter(movable) else {
                        break;
                    };
                    self.go_furthest(value.unsigned_abs(), |choices, amount| {
                        let lowered = towards_zero(value, amount);
                        changed(&changed(choices, &[one], |_| lowered), &[other], |partner| match keep_sum {
                            true => partner.saturating_add(value - lowered),
                            false => towards_zero(partner, amount),
                        })
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Swaps neighbours: elements of a run, and numbers of one kind, such as the ends of an edge.
    fn reorder(&mut self) -> Step {
        loop {
            let choices = &self.best.choices;
            let mut swaps = Vec::new();
            for (at, pair) in choices.windows(2).enumerate() {
                if let ChoiceKind::Open(_) = pair[0].kind {
                    swaps.extend(
                        elements(choices, at).windows(2).map(|two| (two[0].start..two[1].end, two[0].len())),
                    );
                } else if pair[0].kind == pair[1].kind && pair[0].site == pair[1].site && can_lower(&pair[0])
                {
                    swaps.push((at..at + 2, 1));
                }
            }
            let swap = |choices: &[Choice], (both, first_len): &(std::ops::Range<usize>, usize)| {
                let mut choices = choices.to_vec();
                choices[both.clone()].rotate_left(*first_len);
                choices
            };
            if self.first(swaps, swap)?.is_none() {
                return Ok(());
            }
        }
    }

    /// Exchanges two vertices, or two letters, wherever they appear.
    fn relabel(&mut self) -> Step {
        loop {
            let labels = self
                .best
                .choices
                .iter()
                .filter(|choice| can_lower(choice) && choice.kind != ChoiceKind::Value);
            let labels: Vec<Choice> = labels.copied().collect();
            let exchanges =
                labels.iter().flat_map(|label| (0..label.value.min(8)).map(move |lower| (label, lower)));
            let exchange = |choices: &[Choice], &(label, lower): &(&Choice, i128)| {
                let alike = places(choices, |other| other.kind == label.kind && other.count == label.count);
                changed(choices, &alike, |value| match value {
                    _ if value == label.value => lower,
                    _ if value == lower => label.value,
                    _ => value,
                })
            };
            if self.first(exchanges, exchange)?.is_none() {
                return Ok(());
            }
        }
    }
}
