//! Integer keys that collide in the standard hash tables.

use std::collections::HashSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HashTable {
    /// libstdc++'s `unordered_map` and `unordered_set`, which take a key modulo a prime.
    Cpp,
    /// Any table that takes the low bits, such as `gp_hash_table`.
    PowerOfTwo,
    /// `HashMap`, which folds the high half of a key onto the low one.
    Java,
    PythonDict,
    PythonSet,
}

/// The numbers of buckets that libstdc++ grows through, each when it has more keys than the last.
const CPP_BUCKETS: [i128; 16] =
    [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697];

impl HashTable {
    pub const ALL: [Self; 5] = [Self::Cpp, Self::PythonDict, Self::PythonSet, Self::Java, Self::PowerOfTwo];

    pub fn words(self) -> &'static str {
        match self {
            Self::Cpp => "keys that collide in C++'s unordered containers",
            Self::PowerOfTwo => "keys with equal low bits",
            Self::Java => "keys that collide in Java's HashMap",
            Self::PythonDict => "keys that collide in Python's dict",
            Self::PythonSet => "keys that collide in Python's set",
        }
    }

    /// `len` keys from `low` to `high` that are slow to put in this table, or none if the range is too narrow.
    pub fn keys(self, low: i128, high: i128, len: usize) -> Vec<i128> {
        // Python hashes a larger number modulo a prime.
        let (low, high) = (low.max(0), high.min((1 << 61) - 2));
        let multiples = |step: i128| {
            let first = low + (step - low % step) % step;
            (0..).map(move |index| first + index * step).take_while(move |key| *key <= high)
        };
        match self {
            _ if low > high => Vec::new(),
            Self::Cpp => {
                let plan = |sizes: &[i128]| {
                    let chain = ((high - low) / sizes[1]).min(sizes[1]).min(len as i128);
                    // Other keys come first, to make the table grow to this size.
                    let filler = (sizes[0] + 1 - chain).max(0);
                    ((len as i128 - filler) * chain, sizes[1], filler, chain as usize)
                };
                let Some((1.., buckets, filler, chain)) = CPP_BUCKETS.windows(2).map(plan).max() else {
                    return Vec::new();
                };
                let filler = (low..=high).filter(|key| key % buckets != 0).take(filler as usize);
                filler.chain(multiples(buckets).take(chain).cycle()).take(len).collect()
            }
            Self::PowerOfTwo => {
                let step = 1 << ((high - low) / len as i128).max(1 << 16).ilog2();
                multiples(step).cycle().take(len).collect()
            }
            Self::Java => {
                multiples(1 + if high >> 50 > 0 { 1 << 32 } else { 1 << 16 }).cycle().take(len).collect()
            }
            Self::PythonDict => python(low, high, len, 1, |size| size / 3..size * 2 / 3 - 1),
            Self::PythonSet => python(low, high, len, 10, |size| size * 3 / 20..size * 3 / 5 - 2),
        }
    }
}

/// Fills the slots that CPython probes for one key, and then repeats that key. It looks at `run` slots in a row before
/// it jumps. A table of some size has more keys than the start of `holds`, and fewer than its end.
fn python(
    low: i128,
    high: i128,
    len: usize,
    run: i128,
    holds: fn(i128) -> std::ops::Range<i128>,
) -> Vec<i128> {
    // Up to 131,072 slots a set grows fourfold, and so has only every other size.
    let sizes = (5..22).filter(|bits| run == 1 || bits % 2 == 1 || *bits > 17).map(|bits| 1i128 << bits);
    let fits = |size: &i128| holds(*size).start < len as i128 / 2 && low + 2 * size <= high;
    let Some(size) = sizes.filter(fits).max() else { return Vec::new() };
    let wanted = holds(size).end.min(len as i128 / 2) as usize;
    let target = low + 2 * size - 1;
    let (mut keys, mut taken) = (Vec::new(), HashSet::new());
    let (mut slot, mut perturb) = (target % size, target);
    while keys.len() < wanted {
        let probed = slot..slot + if slot + run <= size { run } else { 1 };
        keys.extend(
            probed.filter(|&slot| taken.insert(slot)).map(|slot| low + (slot - low).rem_euclid(size)),
        );
        perturb >>= 5;
        slot = (slot * 5 + perturb + 1) % size;
    }
    keys.truncate(wanted);
    keys.resize(len, target);
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_stay_in_their_range_and_come_in_full_or_not_at_all() {
        let ranges = [(1, 1_000_000_000), (-5, 5), (-9, -1), (7, 7), (999, 400_000), (i128::MIN, i128::MAX)];
        for (table, (low, high)) in
            HashTable::ALL.into_iter().flat_map(|table| ranges.map(|range| (table, range)))
        {
            for len in [1, 2, 50, 20_000] {
                let keys = table.keys(low, high, len);
                assert!(keys.len() == len || keys.is_empty(), "{table:?} {low} {len}");
                assert!(keys.iter().all(|key| (low..=high).contains(key)), "{table:?} {low} {len}");
                assert!(len < 20_000 || high < 1 << 29 || !keys.is_empty(), "{table:?} {low}");
            }
        }
    }
}
