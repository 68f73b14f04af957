//! Dates and times as spreadsheets and LMSs write them.

use std::fmt;

use jiff::civil::{self, Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A date as it was written, with its time of day and its offset if it had them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
}

impl Moment {
    /// The first and the last instant that it may mean to someone in `zone`.
    /// They differ for a date with no time, and in the hour in which the clocks change.
    pub fn range(self, zone: &TimeZone) -> Option<(Timestamp, Timestamp)> {
        let zone = self.offset.map_or_else(|| zone.clone(), TimeZone::fixed);
        let first = zone.to_ambiguous_timestamp(self.date.to_datetime(self.time.unwrap_or_default()));
        first.earlier().ok().zip(zone.to_ambiguous_timestamp(self.end()).later().ok())
    }

    pub fn needs_zone(self) -> bool {
        self.offset.is_none()
    }

    /// Greater for a later moment on the same clock.
    pub fn order(self) -> u64 {
        self.end().duration_since(DateTime::MIN).as_secs().unsigned_abs()
    }

    fn end(self) -> DateTime {
        self.date.to_datetime(self.time.unwrap_or(civil::time(23, 59, 0, 0)))
    }
}

/// Its last minute, on its own clock.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.end().strftime("%F %R"))
    }
}

/// An error says what is wrong, and how to write it.
pub fn parse(cell: &str) -> Result<Moment, String> {
    let unread = || format!("`{cell}` is not a date; write it like 2026-03-01 23:59");
    let text =
        cell.to_lowercase().replace(['\u{a0}', '\u{202f}'], " ").replace("a.m.", "am").replace("p.m.", "pm");
    if let Some(local) = serial(&text) {
        let time = Some(local.time()).filter(|time| *time != Time::MIN);
        return Ok(Moment { date: local.date(), time, offset: None });
    }
    let hour = text.find(':').map(|colon| text[..colon].trim_end_matches(|it: char| it.is_ascii_digit()));
    let (date, clock) = text.split_at(hour.map_or(text.len(), str::len));
    let (time, offset) = (!clock.is_empty()).then(|| time(clock).ok_or_else(unread)).transpose()?.unzip();
    match dates(date).ok_or_else(unread)?[..] {
        [date] => Ok(Moment { date, time, offset: offset.flatten() }),
        [one, other] => Err(format!("`{cell}` could be {one} or {other}; write it in that form")),
        _ => Err(unread()),
    }
}

/// A spreadsheet's count of days, from a cell that has lost its format.
fn serial(text: &str) -> Option<DateTime> {
    let days =
        text.replace(',', ".").parse::<f64>().ok().filter(|days| (36_526.0..73_051.0).contains(days))?;
    let start = civil::date(1899, 12, 30).to_datetime(Time::MIN);
    start.checked_add(SignedDuration::from_mins((days * 1440.0).round() as i64)).ok()
}

/// `23:59`, `11:59:00 pm`, `23:59:00.000+01:00`.
fn time(text: &str) -> Option<(Time, Option<Offset>)> {
    let text =
        text.replace(' ', "").replace("utc", "z").replace("gmt", "z").replace("z+", "+").replace("z-", "-");
    let (clock, zone) = text.split_at(text.find(['+', '-', 'z']).unwrap_or(text.len()));
    let formats = ["%H:%M", "%H:%M:%S%.f", "%I:%M%P", "%I:%M:%S%P"];
    let time = formats.into_iter().find_map(|format| Time::strptime(format, clock).ok())?;
    Some((time, Pieces::parse(&format!("2000-01-01T00:00{zone}")).ok()?.to_numeric_offset()))
}

/// Each date that `text` may mean.
fn dates(text: &str) -> Option<Vec<Date>> {
    let starts =
        |names: &[&str], word: &str| names.iter().position(|it| word.len() > 2 && it.starts_with(word));
    let mut month = None;
    for word in text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()) {
        match starts(&MONTHS, word) {
            Some(index) => month = Some(index as u32 + 1),
            None if ["t", "at", "of", "st", "nd", "rd", "th"].contains(&word) => {}
            None => _ = starts(&WEEKDAYS, word)?,
        }
    }
    let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|number| !number.is_empty());
    let numbers: Vec<u32> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let readings = match (month, &numbers[..]) {
        (None, &[whole @ 20_000_101..=20_991_231]) => vec![(whole / 10_000, whole / 100 % 100, whole % 100)],
        (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => vec![(year, month, day)],
        (None, &[year @ 1000..=9999, month, day]) => vec![(year, month, day)],
        (None, &[day, month, year]) if text.contains('.') => vec![(year, month, day)],
        (None, &[one, other, year]) => vec![(year, one, other), (year, other, one)],
        _ => return None,
    };
    let date = |(year, month, day): (u32, u32, u32)| {
        let year =
            Some(if year < 100 { year + 2000 } else { year }).filter(|it| (1970..2200).contains(it))?;
        Date::new(year as i16, month.try_into().ok()?, day.try_into().ok()?).ok()
    };
    let mut dates: Vec<_> = readings.into_iter().filter_map(date).collect();
    dates.dedup();
    Some(dates)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_time_is_that_time() {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        let spellings = [
            "2026-03-14 23:59",
            "2026-03-14T22:59:00Z",
            "2026-03-14T17:59:00.000-05:00",
            "2026-03-14 22:59:00 UTC",
            "2026/3/14",
            "14.03.2026 23:59:00",
            "3/14/26 11:59 PM",
            "14/03/2026",
            "Saturday, 14 March 2026, 11:59 PM",
            "Mar 14, 2026 at 11:59pm",
            "14-Mar-26",
            "46095.99931",
        ];
        for text in spellings {
            assert_eq!(parse(text).unwrap().range(&zone).unwrap().1.as_second(), 1_773_529_140, "{text}");
        }
        assert!(parse("3/4/2026").unwrap_err().contains("2026-03-04 or 2026-04-03"));
        for text in ["tomorrow", "2026-02-30", "14 March", "2026-03-14 25:00", "2026-03-14 23:59 EST", ":"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
