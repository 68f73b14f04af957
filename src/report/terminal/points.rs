//! The table of each solution's points.

use super::style::{DIM, DOUBT, GOOD, PLAIN, clip, pad, paint, width};
use crate::problem::Score;
use crate::text::escape;
use crate::units::points;

/// `30/100`, or `1234.5` where there is no bound.
fn fraction(score: &Score) -> String {
    score.most.map_or(points(score.points), |most| format!("{}/{}", points(score.points), points(most)))
}

/// A line for each solution, with its points in each of the innermost groups that have any.
pub fn table(scores: &[(String, &Score)], columns: usize) -> String {
    let names = scores.iter().map(|(name, _)| width(name)).max().unwrap_or(0);
    let totals = scores.iter().map(|(_, score)| fraction(score).len()).max().unwrap_or(0).max(6);
    let line = |(name, score): &(String, &Score)| {
        let style = if Some(score.points) == score.most {
            GOOD
        } else if score.most.is_some() {
            DOUBT
        } else {
            PLAIN
        };
        let groups: Vec<String> = leaves(score)
            .into_iter()
            .filter(|group| !group.name.is_empty() && group.most != Some(0.0))
            .map(group)
            .collect();
        let groups = clip(&groups.join(", "), columns.saturating_sub(names + totals + 9).max(20));
        let line = format!(
            "     {}  {}  {}",
            pad(name, names),
            paint(style, format!("{:>totals$}", fraction(score))),
            paint(DIM, groups)
        );
        line.trim_end().to_owned() + "\n"
    };
    let heading = paint(DIM, format!("     {:names$}  {:>totals$}", "", "points"));
    if scores.is_empty() {
        String::new()
    } else {
        format!("\n{heading}\n{}", scores.iter().map(line).collect::<String>())
    }
}

fn leaves(score: &Score) -> Vec<&Score> {
    if score.groups.is_empty() { vec![score] } else { score.groups.iter().flat_map(leaves).collect() }
}

fn group(score: &Score) -> String {
    let short = |name: &str| escape(name.trim_start_matches("secret/"));
    let blocked = score.blocked_by.as_deref().map(|name| format!(" (needs {})", short(name)));
    format!("{} {}{}", short(&score.name), fraction(score), blocked.unwrap_or_default())
}
