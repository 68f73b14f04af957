//! Sizes, durations and counts, as people write and read them.

use std::fmt;
use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }

    pub const fn as_kib(self) -> u64 {
        self.0.div_ceil(1 << 10)
    }

    pub const fn as_mib(self) -> u64 {
        self.0.div_ceil(1 << 20)
    }

    /// The size without rounding, as a limit is written: `10000 KiB`.
    pub fn exact(self) -> String {
        let (unit, shift) = [("GiB", 30), ("MiB", 20), ("KiB", 10)]
            .into_iter()
            .find(|(_, shift)| self.0 > 0 && self.0.is_multiple_of(1 << shift))
            .unwrap_or(("B", 0));
        format!("{} {unit}", self.0 >> shift)
    }
}

impl std::ops::Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Rounded, as a measurement is read: `1.3 MiB`.
impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scaled = |shift: u32| self.0 as f64 / f64::from(1u32 << shift);
        f.pad(&match self.0 {
            0..1024 => format!("{} B", self.0),
            1024..0x10_0000 => format!("{} KiB", self.as_kib()),
            0x10_0000..0x4000_0000 => format!("{:.1} MiB", scaled(20)),
            _ => format!("{:.1} GiB", scaled(30)),
        })
    }
}

/// Splits `1.5 s` into its number and its unit in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim().replace('_', "");
    let number = text.trim_end_matches(char::is_alphabetic);
    let value: f64 = number.trim_end().parse().ok()?;
    (value.is_finite() && value >= 0.0).then(|| (value, text[number.len()..].to_lowercase()))
}

/// Why a text is no size or no duration, and what to write instead.
#[derive(Debug, PartialEq, Eq)]
pub struct BadQuantity(pub String, pub String);

impl fmt::Display for BadQuantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.0, self.1)
    }
}

impl std::error::Error for BadQuantity {}

/// Reads `256MiB`, `10000 KiB` or `1G`. A bare number is MiB, and `MB` means MiB too, as on judges.
pub fn parse_bytes(text: &str) -> Result<Bytes, BadQuantity> {
    let advice =
        || BadQuantity(format!("`{text}` is not a size"), "write one like 256MiB or 10000KiB".into());
    let (value, unit) = quantity(text).ok_or_else(advice)?;
    let shift = match unit.as_str() {
        "b" | "byte" | "bytes" => 0,
        "k" | "kb" | "kib" | "kilobytes" => 10,
        "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => 20,
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => 30,
        _ => return Err(advice()),
    };
    let bytes = value * f64::from(1u32 << shift);
    if bytes > (1u64 << 40) as f64 {
        return Err(BadQuantity(
            format!("`{text}` is over 1024 GiB"),
            "a bare number is MiB, so add a unit like KiB or B".into(),
        ));
    }
    Ok(Bytes(bytes.round() as u64))
}

/// Reads `2s`, `500ms`, `1.5` or `3min`, which must be above zero. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, BadQuantity> {
    let advice = || BadQuantity(format!("`{text}` is not a duration"), "write one like 2s or 500ms".into());
    let (value, unit) = quantity(text).ok_or_else(advice)?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "milliseconds" => value / 1000.0,
        "" | "s" | "sec" | "second" | "seconds" => value,
        "m" | "min" | "minute" | "minutes" => value * 60.0,
        "h" | "hour" | "hours" => value * 3600.0,
        _ => return Err(advice()),
    };
    if !(0.001..=1e6).contains(&seconds) {
        return Err(BadQuantity(
            format!("`{text}` is out of range"),
            "a duration is from 1ms to 1000000s".into(),
        ));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// `0.4 ms`, `41 ms`, `1.25 s`.
pub fn duration(duration: Duration) -> String {
    let ms = duration.as_secs_f64() * 1e3;
    match ms {
        ..9.95 => format!("{} ms", decimal(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", decimal(ms / 1e3, 2)),
    }
}

/// `7`, `7.5`, `33.33`.
pub fn points(score: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    decimal(score + 0.0, 2)
}

/// Rounded to one or more `places`, without the zeros at its end.
fn decimal(value: f64, places: usize) -> String {
    format!("{value:.places$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `66,066`, `1,000.25`.
pub fn number(value: impl fmt::Display) -> String {
    let digits = value.to_string();
    let (mut grouped, whole) = (String::new(), digits.find('.').unwrap_or(digits.len()));
    for (index, digit) in digits.char_indices() {
        if index > 0 && index < whole && (whole - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 case`, `2,000 cases`.
pub fn count(value: impl fmt::Display, noun: &str) -> String {
    let value = number(value);
    format!("{value} {noun}{}", if value == "1" { "" } else { "s" })
}

/// `a`, `a and b`, or `a, b, c and 4 more`.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    if names.len() > 6 {
        let more = names.split_off(5).len();
        names.push(format!("{} more", number(more)));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_part_of_a_number_is_grouped() {
        assert_eq!([6.67, 1234.5].map(|it| count(points(it), "point")), ["6.67 points", "1,234.5 points"]);
    }

    #[test]
    fn sizes_read_as_judges_write_them() {
        for text in ["256", "256MB", "256 MiB", "262144KiB", "0.25g", "256\u{a0}megabytes"] {
            assert_eq!(parse_bytes(text), Ok(Bytes::mib(256)), "{text}");
        }
        for text in ["", "MiB", "-1", "nan", "inf", "1,5", "2 apples", "268435456"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations_read_with_or_without_a_unit() {
        for text in ["1.5", "1.5s", "1500 ms", "1.5e3ms", "0.025min"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["0", "-1s", "1e99", "fast", "1,5"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_print_plainly() {
        let printed =
            [0, 400, 41_000, 100_000, 1_250_000, 10_000_000].map(|us| duration(Duration::from_micros(us)));
        assert_eq!(printed, ["0 ms", "0.4 ms", "41 ms", "100 ms", "1.25 s", "10 s"]);
        assert_eq!(Bytes::kib(10000).exact(), "10000 KiB");
        assert_eq!(Bytes::kib(10000).to_string(), "9.8 MiB");
        assert_eq!([count(1, "case"), count(66066, "case")], ["1 case", "66,066 cases"]);
    }
}
