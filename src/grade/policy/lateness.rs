//! How late a submission is, by the due time, the download, the roster and the adjustments.

use std::cell::OnceCell;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::adjustments::{Adjustment, Adjustments};
use crate::config::{LatePenalty, Policy};
use crate::diagnostic::{Diagnostic, Result};
use crate::grade::dates::{self, Moment};
use crate::grade::submissions::{Class, Submission};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lateness {
    /// Days begun; 0 is on time.
    Days(u32),
    /// Late, by an unknown time.
    Late(Lack),
    /// It may or may not be late.
    Unknown(Lack),
}

/// What would settle how late the work is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lack {
    /// Nothing at all is known of when it came.
    AnyTime,
    ExactTime,
    DueTime,
    Zone,
}

impl Lack {
    /// Why a student has no grade.
    pub fn reason(self) -> &'static str {
        match self {
            Self::AnyTime => "nothing says when it came; give the time with --adjust",
            Self::ExactTime => "late, but it is not known by how much; give the time with --adjust",
            Self::DueTime => "it is not known when the work was due; set `due` under [grading]",
            Self::Zone => "how late it is depends on the time zone; set `time-zone` under [grading]",
        }
    }
}

/// What the download and the roster say of one student's times.
#[derive(Debug, Clone, Copy, Default)]
pub struct Times {
    submitted: Option<Moment>,
    due: Option<Moment>,
    /// `due` is the LMS's for the class, and not one of their own.
    is_usual_due: bool,
    /// By the LMS's own due time, if it says.
    is_late: Option<bool>,
}

impl Times {
    /// Each student's. The roster's times are read only where the policy has a use for them.
    pub fn all(class: &Class, policy: &Policy) -> Result<Vec<Self>> {
        let of = |submission: &Submission| {
            let enrolment = &submission.enrolment;
            let is_wanted = policy.has_times() && !submission.is_missing();
            let read = |cell: &str| {
                let time = (is_wanted && !cell.is_empty()).then(|| dates::parse(cell)).transpose();
                time.map_err(|why| Diagnostic::new(format!("{}: {why}", enrolment.place)))
            };
            let is_marked = submission.student.late;
            Ok(Self {
                submitted: read(&enrolment.submitted)?.or(submission.time),
                due: read(&enrolment.due)?,
                is_usual_due: enrolment.is_usual_due,
                is_late: (is_marked || class.lms.traits().marks_late_work)
                    .then_some(is_marked)
                    .or(enrolment.is_late),
            })
        };
        class.submissions.iter().map(of).collect()
    }
}

/// The due time, and the clock that other times are read on.
pub struct Deadline<'a> {
    policy: &'a Policy,
    machine: TimeZone,
    /// Each zone that the class may be in.
    zones: OnceCell<Vec<TimeZone>>,
    /// Only the teacher's adjustments say when any work came, so work that they leave out is on time.
    is_late_work_listed: bool,
}

impl<'a> Deadline<'a> {
    pub fn new(policy: &'a Policy, machine: TimeZone, class: &[Times], adjustments: &Adjustments) -> Self {
        let is_late_work_listed =
            class.iter().all(|times| times.submitted.is_none() && times.is_late.is_none())
                && adjustments.values().any(|row| row.submitted.is_some() || row.days_late.is_some());
        Self { policy, machine, zones: OnceCell::new(), is_late_work_listed }
    }

    /// The config's, or the machine's if it fits `due`. Otherwise any that fits: they differ once clocks change.
    fn zones(&self) -> &[TimeZone] {
        self.zones.get_or_init(|| {
            let due = self.policy.due.as_ref();
            let fits =
                |zone: &TimeZone| due.is_none_or(|due| zone.to_offset(due.timestamp()) == due.offset());
            if let Some(zone) = self.policy.time_zone.as_ref().or(Some(&self.machine).filter(|it| fits(it))) {
                return vec![zone.clone()];
            }
            let named = jiff::tz::db().available().filter_map(|name| TimeZone::get(name.as_str()).ok());
            due.map(|due| TimeZone::fixed(due.offset())).into_iter().chain(named.filter(fits)).collect()
        })
    }

    /// Of `rows`, the first that says something counts.
    pub fn lateness(&self, times: &Times, rows: &[&Adjustment]) -> Lateness {
        if let Some(days) = rows.iter().find_map(|row| row.days_late) {
            return Lateness::Days(days);
        }
        let extension = rows.iter().find_map(|row| row.due);
        let (own, submitted) =
            (extension.or(times.due), rows.iter().find_map(|row| row.submitted).or(times.submitted));
        let Some(time) = submitted.filter(|_| own.is_some() || self.policy.due.is_some()) else {
            let lack = if submitted.is_some() { Lack::DueTime } else { Lack::ExactTime };
            return match times.is_late {
                Some(true) if extension.is_some() || !self.policy.grace.is_zero() => Lateness::Unknown(lack),
                Some(true) => Lateness::Late(lack),
                Some(false) => Lateness::Days(0),
                None if submitted.is_some() => Lateness::Unknown(lack),
                None if self.is_late_work_listed => Lateness::Days(0),
                None => Lateness::Unknown(Lack::AnyTime),
            };
        };
        let stated = self.policy.due.as_ref().map(jiff::ZonedDateTime::timestamp);
        let stated = stated.filter(|_| own.is_none() || extension.is_none() && times.is_usual_due);
        let in_zone = |zone: &TimeZone| {
            let due = own.and_then(|own| Some(own.range(zone)?.1)).max(stated)?;
            let (earliest, latest) = time.range(zone)?;
            Some((self.days(earliest, due), self.days(latest, due)))
        };
        let zones = if time.needs_zone() || own.is_some_and(Moment::needs_zone) {
            self.zones()
        } else {
            std::slice::from_ref(&self.machine)
        };
        let days: Vec<(u32, u32)> = zones.iter().filter_map(in_zone).collect();
        let lack = if days.iter().all(|(least, most)| least == most) { Lack::Zone } else { Lack::ExactTime };
        match days.into_iter().reduce(|all, it| (all.0.min(it.0), all.1.max(it.1))) {
            Some((least, most)) if least == most => Lateness::Days(most),
            Some((1.., _)) => Lateness::Late(lack),
            _ => Lateness::Unknown(lack),
        }
    }

    /// As in the LMS, seconds do not count.
    fn days(&self, time: Timestamp, due: Timestamp) -> u32 {
        let minutes = time.as_second() / 60 - (due.as_second() + self.policy.grace.as_secs()) / 60;
        u32::try_from(minutes).unwrap_or(0).div_ceil(24 * 60)
    }
}

impl Lateness {
    /// The share of the score that it costs, or what that depends on.
    pub fn cost(self, penalty: Option<LatePenalty>) -> Result<f64, Lack> {
        let Some(LatePenalty { share, is_daily }) = penalty else { return Ok(0.0) };
        match self {
            Self::Days(days) => Ok((share * f64::from(if is_daily { days } else { days.min(1) })).min(1.0)),
            Self::Late(_) if !is_daily => Ok(share),
            Self::Late(lack) | Self::Unknown(lack) => Err(lack),
        }
    }

    /// Whether anything suggests that the work is late.
    pub fn is_late(self) -> bool {
        !matches!(self, Self::Days(0) | Self::Unknown(Lack::AnyTime | Lack::DueTime))
    }
}

#[cfg(test)]
mod tests {
    use super::Lateness::{Days, Late, Unknown};
    use super::*;

    fn policy(due: &str, zone: Option<&str>, grace: &str) -> Policy {
        let time_zone = zone.map(|name| TimeZone::get(name).unwrap());
        let due = format!("{due}+01:00[+01:00]").parse().ok();
        Policy { due, time_zone, grace: grace.parse().unwrap(), ..Policy::default() }
    }

    fn lateness(deadline: &Deadline, submitted: &str, extension: &str, is_late: Option<bool>) -> Lateness {
        let times = Times { submitted: dates::parse(submitted).ok(), is_late, ..Times::default() };
        deadline
            .lateness(&times, &[&Adjustment { due: dates::parse(extension).ok(), ..Adjustment::default() }])
    }

    #[test]
    fn a_day_that_is_begun_counts_and_nothing_is_guessed() {
        let policy = policy("2026-03-01T12:00", None, "0s");
        let deadline =
            Deadline::new(&policy, TimeZone::get("Europe/Paris").unwrap(), &[], &Adjustments::new());
        let table = [
            ("2026-03-01 12:00:59", "", Some(true), Days(0)),
            ("2026-03-01 11:01Z", "", Some(false), Days(1)),
            ("2026-03-02 12:00", "", None, Days(1)),
            ("2026-03-02 12:01", "", None, Days(2)),
            ("2026-03-04 22:00", "2026-03-04", Some(true), Days(0)),
            ("2026-03-01", "", None, Unknown(Lack::ExactTime)),
            ("2026-03-03", "", None, Late(Lack::ExactTime)),
            ("", "", Some(true), Late(Lack::ExactTime)),
            ("", "2026-03-04", Some(true), Unknown(Lack::ExactTime)),
            ("", "2026-03-04", Some(false), Days(0)),
            ("", "", None, Unknown(Lack::AnyTime)),
        ];
        for (submitted, extension, is_late, wanted) in table {
            assert_eq!(lateness(&deadline, submitted, extension, is_late), wanted, "{submitted} {extension}");
        }
    }

    #[test]
    fn after_the_clocks_change_a_time_needs_a_zone_where_that_matters() {
        let table = [
            (Some("Europe/Berlin"), "UTC", Days(1)),
            (Some("Africa/Lagos"), "Europe/Berlin", Days(0)),
            (None, "Europe/Berlin", Days(1)),
            (None, "UTC", Unknown(Lack::Zone)),
        ];
        for (zone, machine, wanted) in table {
            let policy = policy("2026-03-27T23:59", zone, "0s");
            let deadline = Deadline::new(&policy, TimeZone::get(machine).unwrap(), &[], &Adjustments::new());
            assert_eq!(
                lateness(&deadline, "2026-03-30 22:30Z", "2026-03-30", None),
                wanted,
                "{zone:?} {machine}"
            );
            assert_eq!(lateness(&deadline, "2026-03-30 23:30", "2026-03-30", None), Days(0));
            assert_eq!(lateness(&deadline, "2026-03-31 00:30", "2026-03-30", None), Days(1));
        }
    }

    #[test]
    fn grace_moves_every_due_time_and_a_students_own_beats_the_classs() {
        let policy = policy("2026-03-02T12:00", Some("Europe/Berlin"), "15m");
        let deadline = Deadline::new(&policy, TimeZone::UTC, &[], &Adjustments::new());
        let table = [
            ("2026-03-02 12:15", "", false, 0),
            ("2026-03-02 12:16", "", false, 1),
            ("2026-03-03 12:15", "", false, 1),
            ("2026-03-05 12:15", "2026-03-05 12:00", false, 0),
            ("2026-03-02 12:00", "2026-03-01 12:00", false, 1),
            ("2026-03-02 12:00", "2026-03-01 12:00", true, 0),
            ("2026-03-05 12:00", "2026-03-05 12:00", true, 0),
        ];
        for (submitted, due, is_usual_due, days) in table {
            let [submitted, due] = [submitted, due].map(|text| dates::parse(text).ok());
            let times = Times { submitted, due, is_usual_due, is_late: None };
            assert_eq!(deadline.lateness(&times, &[]), Days(days), "{times:?}");
        }
        assert_eq!(lateness(&deadline, "", "", Some(true)), Unknown(Lack::ExactTime));
    }
}
