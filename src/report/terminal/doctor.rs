//! The report of `doctor`.

use super::style::{BAD, DOUBT, GOOD, pad, paint, width};
use crate::text::escape;
use crate::workflows::doctor::{Check, Health};

pub fn report(checks: &[Check]) -> String {
    let names = checks.iter().map(|check| width(&escape(&check.name))).max().unwrap_or(0);
    let line = |check: &Check| {
        let health = match check.health {
            Health::Working => paint(GOOD, "ok     "),
            Health::Absent => paint(DOUBT, "missing"),
            Health::Broken => paint(BAD, "broken "),
        };
        let message = check.message.lines().map(escape).collect::<Vec<_>>();
        let message = message.join(&format!("\n{:1$}", "", names + 11));
        format!("{health}  {}  {message}\n", pad(&escape(&check.name), names))
    };
    checks.iter().map(line).collect()
}
