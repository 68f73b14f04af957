//! The report of `cases list`.

use super::style::{DIM, DOUBT, pad, paint, width};
use crate::problem::Case;
use crate::text::escape;
use crate::units::count;

pub fn list(cases: &[Case]) -> String {
    let widest =
        |part: fn(&Case) -> &str| cases.iter().map(|case| width(&escape(part(case)))).max().unwrap_or(0);
    let (names, inputs) = (widest(|case| &case.name), widest(|case| &case.input.name));
    let line = |case: &Case| {
        let answer =
            case.answer.as_ref().map_or(paint(DOUBT, "no answer"), |answer| paint(DIM, escape(&answer.name)));
        format!(
            "{}  {}  {answer}\n",
            pad(&escape(&case.name), names),
            paint(DIM, pad(&escape(&case.input.name), inputs))
        )
    };
    format!("{}\n{}\n", cases.iter().map(line).collect::<String>(), count(cases.len(), "case"))
}
