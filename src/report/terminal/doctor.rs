//! The report of `doctor`.

use super::style::{BAD, DOUBT, GOOD, pad, paint, widest};
use crate::text::escape;
use crate::workflows::doctor::{Check, Health};

pub fn report(checks: &[Check]) -> String {
    let names = widest(checks.iter().map(|check| &check.name));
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
