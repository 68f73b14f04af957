//! The lines that a search has reached, in words.

use crate::search::LineCoverage;
use crate::units::{count, list, number};

/// One line on the program called `name`, with the first few places. If it `lists` them all, each has a line.
pub fn words(name: &str, coverage: &LineCoverage, lists: bool) -> Vec<String> {
    let (lines, unreached) = (count(coverage.lines(), "traced line"), number(coverage.unreached().count()));
    let place = |(file, first, last)| {
        if first == last { format!("{file}:{first}") } else { format!("{file}:{first}-{last}") }
    };
    let places = Vec::from_iter(coverage.stretches().into_iter().map(place));
    let subject = match coverage.is_complete {
        true => "no input".to_owned(),
        false => format!("none of {}", count(coverage.traced, "traced test")),
    };
    match () {
        () if places.is_empty() => vec![format!("all traced lines of {name} were reached")],
        () if lists => {
            let heading = format!("{subject} reached {unreached} of the {lines} of {name}:");
            [heading].into_iter().chain(places.iter().map(|place| format!("  {place}"))).collect()
        }
        () => vec![format!("{subject} reached {}", list(places))],
    }
}
