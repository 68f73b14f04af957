//! How one site draws its values throughout one input. Bugs hide in patterns that uniform draws never make.

use crate::rng::Rng;
use crate::spec::expr::is_prime;
use crate::spec::walk::Pass;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValuePattern {
    Uniform,
    Highest,
    Lowest,
    NearHighest,
    /// At or next to either end, or zero.
    Ends,
    /// Short numbers as often as long ones.
    AnyOrder,
    /// Next to a power of two or of ten, a square, or a usual modulus.
    Notable,
    /// A prime, a product of two large ones, or a product of many small ones.
    Factored,
    /// Written with one digit throughout, as 1, 11 and 111 are.
    OneDigit,
    /// Related to numbers earlier in the input.
    Echo,
    Constant,
    /// A few different values.
    Few,
    /// A few neighbouring values.
    Close,
    Periodic,
    /// Long stretches of one value.
    Stretches,
    Palindrome,
    Rising,
    Falling,
    /// Counting up by one, often from the lowest.
    Consecutive,
}

impl ValuePattern {
    /// How often each comes up for a number that repeats, and for one that an input has only once.
    const WEIGHTS: [(Self, usize, usize); 19] = [
        (Self::Uniform, 7, 6),
        (Self::Highest, 2, 2),
        (Self::Lowest, 1, 1),
        (Self::NearHighest, 1, 2),
        (Self::Ends, 2, 2),
        (Self::AnyOrder, 2, 4),
        (Self::Notable, 1, 3),
        (Self::Factored, 1, 3),
        (Self::OneDigit, 1, 1),
        (Self::Echo, 1, 4),
        (Self::Constant, 1, 1),
        (Self::Few, 2, 0),
        (Self::Close, 1, 1),
        (Self::Periodic, 1, 0),
        (Self::Stretches, 1, 0),
        (Self::Palindrome, 1, 0),
        (Self::Rising, 1, 0),
        (Self::Falling, 1, 0),
        (Self::Consecutive, 1, 0),
    ];

    pub fn choose(rng: &mut Rng, repeats: bool) -> Self {
        let times = |(pattern, often, once)| std::iter::repeat_n(pattern, if repeats { often } else { once });
        rng.pick(&Self::WEIGHTS.into_iter().flat_map(times).collect::<Vec<_>>())
    }
}

#[derive(Debug, Clone)]
pub struct Distribution {
    pub pattern: ValuePattern,
    /// Fixes what the draws of a pattern have in common.
    salt: u64,
    /// How many values a pattern with few has.
    variety: usize,
    /// One draw in this many ignores the pattern, if any does.
    noise: Option<usize>,
    /// How many numbers have been drawn.
    drawn: usize,
}

impl Distribution {
    pub fn new(rng: &mut Rng, pattern: ValuePattern, salt: u64) -> Self {
        let noise = rng.pick(&[None, None, None, None, Some(3), Some(8), Some(50)]);
        Self { pattern, salt, variety: rng.pick(&[2, 2, 2, 3, 3, 5, 12]), noise, drawn: 0 }
    }

    pub fn without_noise(self) -> Self {
        Self { noise: None, ..self }
    }

    /// A value from `low` to `high`. `earlier` holds some numbers of the input so far.
    pub fn draw(&mut self, rng: &mut Rng, (low, high): (i128, i128), pass: Pass, earlier: &[i128]) -> i128 {
        self.drawn += 1;
        if self.noise.is_some_and(|odds| rng.one_in(odds)) {
            return rng.between(low, high);
        }
        let width = high.abs_diff(low);
        let simplest = 0.clamp(low, high);
        let shared = |key: usize| Rng::new(self.salt, key as u64).between(low, high);
        let within =
            |value, rng: &mut Rng| if (low..=high).contains(&value) { value } else { rng.between(low, high) };
        let value = match self.pattern {
            ValuePattern::Highest => high,
            ValuePattern::Lowest => low,
            ValuePattern::NearHighest => high.saturating_sub_unsigned(rng.up_to((width / 16).max(2))),
            ValuePattern::Ends => {
                rng.pick(&[low, low, high, high, low.saturating_add(1), high.saturating_sub(1), 0])
            }
            ValuePattern::AnyOrder => {
                let end = if simplest == high || simplest > low && rng.one_in(2) { low } else { high };
                let distance = rng.any_order_up_to(end.abs_diff(simplest));
                if end < simplest {
                    simplest.wrapping_sub_unsigned(distance)
                } else {
                    simplest.wrapping_add_unsigned(distance)
                }
            }
            // Finding a prime takes a hundred times as long as any other draw.
            ValuePattern::Factored if pass.repeats <= 100 => within(factored(rng, high), rng),
            ValuePattern::Notable | ValuePattern::Factored => within(notable(rng, low, high), rng),
            ValuePattern::OneDigit => {
                let len = 1 + rng.below(self.variety.min(high.max(1).ilog10() as usize + 1));
                let digit = Rng::new(self.salt, 0).pick(&[1, 1, 2, 9]);
                within((0..len).fold(0, |number, _| number * 10 + digit), rng)
            }
            ValuePattern::Echo if !earlier.is_empty() => {
                let (one, other) = (rng.pick(earlier), rng.pick(earlier));
                let related = [one, one, one.saturating_add(1), one.saturating_sub(1), one.saturating_neg()];
                let combined =
                    [one.saturating_add(other), one.saturating_sub(other), one.saturating_mul(other)];
                let value = if rng.one_in(3) { rng.pick(&combined) } else { rng.pick(&related) };
                within(value, rng)
            }
            ValuePattern::Uniform | ValuePattern::Echo => rng.between(low, high),
            ValuePattern::Constant => shared(0),
            ValuePattern::Few => shared(rng.below(self.variety)),
            ValuePattern::Close => shared(0).saturating_add(rng.below(self.variety + 1) as i128 - 1),
            ValuePattern::Periodic => shared(pass.index % self.variety),
            ValuePattern::Stretches => shared(self.drawn / (pass.len / self.variety + 1)),
            ValuePattern::Palindrome => shared(pass.index.min(pass.len.saturating_sub(pass.index + 1))),
            ValuePattern::Rising => low.saturating_add_unsigned(along(rng, width, pass)),
            ValuePattern::Falling => high.saturating_sub_unsigned(along(rng, width, pass)),
            ValuePattern::Consecutive => {
                let start = if self.salt.is_multiple_of(2) { low } else { shared(0) };
                let offset = start.abs_diff(low).saturating_add(self.drawn as u128 - 1);
                low.saturating_add_unsigned(offset % width.saturating_add(1))
            }
        };
        value.clamp(low, high)
    }
}

/// A point in this pass's share of `width`, so that later passes get later points.
fn along(rng: &mut Rng, width: u128, pass: Pass) -> u128 {
    let (index, len) = (pass.index as u128, pass.len.max(1) as u128);
    match width / len {
        0 => index * (width + 1) / len,
        share => share * index + rng.up_to(share - 1),
    }
}

fn notable(rng: &mut Rng, low: i128, high: i128) -> i128 {
    let most = low.unsigned_abs().max(high.unsigned_abs()).clamp(1, 1 << 126);
    let size = match rng.below(6) {
        0 | 1 => 1 << rng.up_to(most.ilog2().into()),
        2 => 1 << most.ilog2(),
        3 => 10u128.pow(rng.up_to(most.ilog10().into()) as u32),
        4 => rng.up_to(most.isqrt()).pow(2),
        _ => rng.pick(&[1_000_000_007, 998_244_353, 1 << 31, 1 << 32, 1 << 53, 46_341, 65_536, 256]),
    };
    let value = size as i128 + rng.pick(&[-1, 0, 0, 1]);
    if low < 0 && rng.one_in(2) { -value } else { value }
}

pub fn largest_prime(most: u64) -> Option<u64> {
    (2..=most).rev().find(|&number| is_prime(number))
}

fn factored(rng: &mut Rng, high: i128) -> i128 {
    let most = high.clamp(4, u64::MAX.into()) as u64;
    let prime_near = |rng: &mut Rng, most: u64| {
        let start = most - rng.any_order_up_to((most / 2).into()) as u64;
        largest_prime(start).unwrap_or(2)
    };
    i128::from(match rng.below(5) {
        0 => prime_near(rng, most),
        1 => prime_near(rng, most.isqrt()).pow(2),
        2 => {
            let prime = prime_near(rng, most.isqrt());
            prime * prime_near(rng, most / prime)
        }
        _ => {
            let primes = &[2, 2, 3, 2, 3, 5, 7, 11, 13, 17][rng.below(3)..3 + rng.below(8)];
            let next = |product: &u64| product.checked_mul(rng.pick(primes)).filter(|&next| next <= most);
            std::iter::successors(Some(1), next).last().unwrap_or(1)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_numbers_include_large_primes_their_squares_and_repeated_digits() {
        let pass = Pass::of(0, 1);
        let draw = |index| {
            let rng = &mut Rng::new(1, index);
            let pattern = ValuePattern::choose(rng, false);
            Distribution::new(rng, pattern, index).draw(rng, (2, 10i128.pow(12)), pass, &[]) as u64
        };
        let drawn: Vec<u64> = (0..300).map(draw).collect();
        let is_square = |number: u64| number.isqrt().pow(2) == number;
        assert!(drawn.iter().any(|&it| it > 10u64.pow(11) && is_prime(it)));
        assert!(drawn.iter().any(|&it| it > 10u64.pow(11) && is_square(it) && is_prime(it.isqrt())));
        assert!(
            drawn
                .iter()
                .any(|&it| it > 10u64.pow(10) && 210u128.pow(16).is_multiple_of(it.into()) && it % 3 == 0)
        );
        assert!(drawn.contains(&11));
    }
}
