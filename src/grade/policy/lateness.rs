//! How late a submission is, by the due time, the roster and the adjustments.

use chrono::{DateTime, FixedOffset};

use super::adjustments::Adjustment;
use crate::diagnostic::{Diagnostic, Result};
use crate::grade::dates::{self, Moment};
use crate::grade::submissions::Submission;
use crate::problem::LatePenalty;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lateness {
    /// Days begun; 0 is on time.
    Days(u32),
    /// Late, by an unknown time.
    Late,
    /// It may or may not be late.
    Unknown,
}

/// What the roster says of one student's times.
#[derive(Debug, Clone, Copy, Default)]
pub struct Times {
    pub submitted: Option<Moment>,
    extension: Option<Moment>,
    /// By the LMS's own due time.
    is_marked_late: bool,
}

impl Times {
    /// The roster's times are read only where there is a `due` time, in whose zone they are taken to be.
    pub fn of(submission: &Submission, due: Option<DateTime<FixedOffset>>) -> Result<Self> {
        let enrolment = &submission.enrolment;
        let read = |cell: &str| {
            let zone = due.filter(|_| !cell.is_empty() && !submission.is_missing()).map(|due| *due.offset());
            let time = zone.map(|zone| dates::parse(cell, zone)).transpose();
            time.map_err(|why| Diagnostic::new(format!("{}: {why}", enrolment.place)))
        };
        Ok(Self {
            submitted: read(&enrolment.submitted)?,
            extension: read(&enrolment.extension)?,
            is_marked_late: submission.student.late || enrolment.is_late,
        })
    }

    /// Of `rows`, the first that says something counts.
    pub fn lateness(&self, due: Option<DateTime<FixedOffset>>, rows: &[&Adjustment]) -> Lateness {
        if let Some(days) = rows.iter().find_map(|row| row.days_late) {
            return Lateness::Days(days);
        }
        let extension = rows.iter().find_map(|row| row.due);
        let due = extension.or(self.extension).map(|moment| moment.latest).or(due);
        // As in the LMS, seconds do not count.
        let days = |time: DateTime<FixedOffset>, due: DateTime<FixedOffset>| {
            u32::try_from(time.timestamp() / 60 - due.timestamp() / 60).unwrap_or(0).div_ceil(24 * 60)
        };
        match rows.iter().find_map(|row| row.submitted).or(self.submitted).zip(due) {
            Some((time, due)) => match (days(time.earliest, due), days(time.latest, due)) {
                (least, most) if least == most => Lateness::Days(most),
                (0, _) => Lateness::Unknown,
                _ => Lateness::Late,
            },
            None if !self.is_marked_late => Lateness::Days(0),
            None if extension.is_some() => Lateness::Unknown,
            None => Lateness::Late,
        }
    }
}

impl Lateness {
    /// The share of the score that it costs, unless that depends on what is not known.
    pub fn cost(self, penalty: Option<LatePenalty>) -> Option<f64> {
        let Some(LatePenalty { share, is_daily }) = penalty else { return Some(0.0) };
        match self {
            Self::Days(days) => Some((share * f64::from(if is_daily { days } else { days.min(1) })).min(1.0)),
            Self::Late => (!is_daily).then_some(share),
            Self::Unknown => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_that_is_begun_counts_and_nothing_is_guessed() {
        let due = DateTime::parse_from_rfc3339("2026-03-01T12:00:00+01:00").unwrap();
        let at = |text: &str| dates::parse(text, *due.offset()).ok();
        let table = [
            ("2026-03-01 12:00:59", "", true, Lateness::Days(0)),
            ("2026-03-01 11:01Z", "", false, Lateness::Days(1)),
            ("2026-03-02 12:00", "", false, Lateness::Days(1)),
            ("2026-03-02 12:01", "", false, Lateness::Days(2)),
            ("2026-03-04 22:00", "2026-03-04", true, Lateness::Days(0)),
            ("2026-03-01", "", false, Lateness::Unknown),
            ("2026-03-03", "", false, Lateness::Late),
            ("", "", true, Lateness::Late),
            ("", "2026-03-04", true, Lateness::Unknown),
            ("", "2026-03-04", false, Lateness::Days(0)),
        ];
        for (submitted, extension, is_marked_late, wanted) in table {
            let times = Times { submitted: at(submitted), extension: None, is_marked_late };
            let row = Adjustment { due: at(extension), ..Adjustment::default() };
            assert_eq!(times.lateness(Some(due), &[&row]), wanted, "{submitted} {extension}");
        }
    }
}
