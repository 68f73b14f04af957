//! What a config says of a whole assignment: which exercises it has, and its `[grading]`.

use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, SpanRelativeTo, ZonedDateTime};

use super::document::KeyValue;
use super::exercise::Exercise;
use super::keys::unknown;
use crate::diagnostic::{Diagnostic, Result, nearest};

#[derive(Debug, Clone, Default)]
pub struct Assignment {
    /// Empty if the assignment is the one problem in its folder.
    pub exercises: Vec<Exercise>,
    pub policy: Policy,
}

/// How verdicts become grades and feedback. No verdict depends on it.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub points: Option<f64>,
    pub due: Option<ZonedDateTime>,
    /// Of the times that have no offset of their own.
    pub time_zone: Option<TimeZone>,
    /// It is added to every due time.
    pub grace: SignedDuration,
    pub late_penalty: Option<LatePenalty>,
    /// The assignment's title in the LMS's gradebook.
    pub column: Option<String>,
    pub shows_hidden: bool,
    pub shows_repairs: bool,
    pub trusts_reference: bool,
}

impl Policy {
    pub(super) fn read(table: &KeyValue) -> Result<Self> {
        let time_zone = table.get("time-zone")?.map(|it| it.parsed(parse_zone));
        let mut policy = Self { time_zone: time_zone.transpose()?, ..Self::default() };
        for entry in table.entries()? {
            match entry.key {
                "points" => policy.points = Some(entry.number_in(0.01, 1e9)?),
                "due" => policy.due = Some(entry.parsed(|it| parse_due(it, policy.time_zone.as_ref()))?),
                "time-zone" => {}
                "grace" => policy.grace = entry.parsed(parse_grace)?,
                "late-penalty" => policy.late_penalty = Some(entry.parsed(parse_penalty)?),
                "column" => policy.column = Some(entry.string()?.into()),
                "show-hidden" => policy.shows_hidden = entry.boolean()?,
                "show-repairs" => policy.shows_repairs = entry.boolean()?,
                "check-reference" => policy.trusts_reference = !entry.boolean()?,
                _ => return Err(unknown(&entry, "grading")),
            }
        }
        Ok(policy)
    }

    /// Whether it matters when the work came.
    pub fn has_times(&self) -> bool {
        self.due.is_some() || self.late_penalty.is_some()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LatePenalty {
    /// Of the score, from 0 to 1.
    pub share: f64,
    /// For each day begun; otherwise once.
    pub is_daily: bool,
}

/// An offset that the zone does not have on that day is a slip, such as winter's in summer. UTC is none.
fn parse_due(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let unread = || {
        Diagnostic::new(format!("`{text}` is not a date with a time and a zone"))
            .help("write it like 2026-03-01T23:59:00+01:00, or set `time-zone` in place of the offset")
    };
    let pieces = Pieces::parse(text).map_err(|_| unread())?;
    let (local, offset) =
        (pieces.date().to_datetime(pieces.time().ok_or_else(unread)?), pieces.to_numeric_offset());
    let own = offset.map(TimeZone::fixed).or(zone.cloned()).ok_or_else(unread)?;
    let due = own.into_ambiguous_zoned_datetime(local).later().map_err(|_| unread())?;
    match zone.map(|zone| zone.to_offset(due.timestamp())) {
        Some(real) if offset.is_some_and(|offset| offset != real && offset != Offset::UTC) => {
            Err(Diagnostic::new(format!("`time-zone` has the offset {real} on that day"))
                .help("leave the offset out"))
        }
        _ => Ok(due),
    }
}

fn parse_zone(text: &str) -> Result<TimeZone> {
    TimeZone::get(&text.trim().replace(' ', "_")).ok().filter(|zone| !zone.is_unknown()).ok_or_else(|| {
        let names: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        let city = format!("/{}", text.replace(' ', "_").to_lowercase());
        let by_city = names.iter().map(String::as_str).find(|name| name.to_lowercase().ends_with(&city));
        let advice = by_city.or_else(|| nearest(text, names.iter().map(String::as_str)));
        let advice =
            advice.map_or("write one like Europe/Berlin".into(), |it| format!("did you mean `{it}`?"));
        Diagnostic::new(format!("unknown time zone `{text}`")).help(advice)
    })
}

fn parse_grace(text: &str) -> Result<SignedDuration> {
    let span = if text == "0" { Ok(Span::new()) } else { text.parse() };
    let grace = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours())).ok();
    let is_sound = |grace: &SignedDuration| !grace.is_negative() && grace.as_hours() <= 366 * 24;
    grace.filter(is_sound).ok_or_else(|| {
        Diagnostic::new(format!("`{text}` is not a grace period")).help("write one like \"15m\" or \"2h\"")
    })
}

fn parse_penalty(text: &str) -> Result<LatePenalty> {
    let penalty = text.replace(' ', "").split_once('%').and_then(|(number, unit)| {
        let share = number.parse::<f64>().ok().filter(|percent| (0.0..=100.0).contains(percent))? / 100.0;
        matches!(unit, "" | "/day" | "perday").then_some(LatePenalty { share, is_daily: !unit.is_empty() })
    });
    penalty.ok_or_else(|| {
        Diagnostic::new(format!("`{text}` is not a late penalty"))
            .help("write \"10%/day\", or \"10%\" for once")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_due_time_needs_its_zone_and_a_penalty_its_percent_sign() {
        let due = |text| parse_due(text, None).ok().map(|time| time.timestamp().as_second());
        assert_eq!(due("1970-01-02T01:00:00+01:00"), Some(86_400));
        assert_eq!(due("1970-01-02 00:00Z"), Some(86_400));
        assert_eq!((due("1970-01-02T00:00:00"), due("1970-01-02")), (None, None));
        assert_eq!(parse_penalty("10 % / day"), Ok(LatePenalty { share: 0.1, is_daily: true }));
        assert!(["10", "110%", "5%/hour"].into_iter().all(|text| parse_penalty(text).is_err()));
    }

    #[test]
    fn a_named_zone_stands_for_the_offset_and_a_grace_period_needs_its_unit() {
        let berlin = parse_zone("europe/berlin").unwrap();
        let due = |text| parse_due(text, Some(&berlin)).map(|time| time.timestamp().to_string());
        for text in ["2026-07-01 12:00", "2026-07-01T12:00:00+02:00", "2026-07-01T10:00Z"] {
            assert_eq!(due(text).unwrap(), "2026-07-01T10:00:00Z");
        }
        assert!(due("2026-07-01T12:00:00+01:00").unwrap_err().to_string().contains("the offset +02"));
        assert!(parse_zone("New York").unwrap_err().to_string().ends_with("America/New_York`?"));
        let minutes =
            ["15m", "1h 30m", "2 days", "0", "15", "-5m"].map(|it| Some(parse_grace(it).ok()?.as_mins()));
        assert_eq!(minutes, [Some(15), Some(90), Some(2880), Some(0), None, None]);
    }
}
