//! Seeded random numbers. All of it is integer arithmetic, so a seed means the same on any machine.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng as _;

#[derive(Debug, Clone)]
pub struct Rng(Pcg64Mcg);

impl Rng {
    /// One of the independent streams of `seed`.
    pub fn new(seed: u64, stream: u64) -> Self {
        let high = mix(mix(seed) ^ stream);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(mix(high ^ seed))))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform from 0 to `most`, both included.
    pub fn up_to(&mut self, most: u128) -> u128 {
        if most < 1 << 32 {
            return (u128::from(self.bits()) * (most + 1)) >> 64;
        }
        loop {
            let value = (u128::from(self.bits()) << 64 | u128::from(self.bits())) >> most.leading_zeros();
            if value <= most {
                return value;
            }
        }
    }

    /// From 0 to `most`, with every number of binary digits as likely as any other.
    pub fn any_order_up_to(&mut self, most: u128) -> u128 {
        match self.below(129 - most.leading_zeros() as usize) {
            0 => 0,
            digits => {
                let least = 1 << (digits - 1);
                least + self.up_to((least - 1).min(most - least))
            }
        }
    }

    /// Uniform from `low` to `high`, both included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low.wrapping_add_unsigned(self.up_to(high.abs_diff(low)))
    }

    /// An index into `len` things, of which there must be some.
    pub fn below(&mut self, len: usize) -> usize {
        self.up_to(len as u128 - 1) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// SplitMix64's scrambler, so that neighbouring seeds give unrelated streams.
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_reach_both_ends_and_never_pass_them() {
        let mut rng = Rng::new(1, 2);
        let mut seen: Vec<i128> = (0..200).map(|_| rng.between(-2, 2)).collect();
        seen.sort_unstable();
        seen.dedup();
        assert_eq!(seen, [-2, -1, 0, 1, 2]);
        for most in [0, 1, 5, 1 << 32, 10u128.pow(30), u128::MAX] {
            assert!((0..200).all(|_| rng.up_to(most) <= most && rng.any_order_up_to(most) <= most));
        }
    }
}
