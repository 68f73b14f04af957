//! Scores, and the transcript of an interaction.

use super::style::{DIM, DOUBT, GOOD, PLAIN, clip, pad, paint, width};
use crate::exec::Side;
use crate::judge::Transcript;
use crate::problem::Score;
use crate::text::escape;

/// How many of a transcript's first and last lines are shown.
const SHOWN: (usize, usize) = (6, 10);

/// `30/100`, or `1234.5` where there is no bound.
pub fn fraction(score: &Score) -> String {
    let number = |points: f64| format!("{points:.2}").trim_end_matches('0').trim_end_matches('.').to_owned();
    score.most.map_or(number(score.points), |most| format!("{}/{}", number(score.points), number(most)))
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

/// The start and the end of what each side said.
pub fn transcript(turns: &Transcript, columns: usize) -> String {
    let gap = || paint(DIM, format!("    {:10} ┆\n", ""));
    let mut lines = Vec::new();
    for turn in turns {
        let Some((side, said)) = turn else {
            lines.push(gap());
            continue;
        };
        let name = if *side == Side::Solution { "solution" } else { "interactor" };
        for line in said.strip_suffix(b"\n").unwrap_or(said).split(|byte| *byte == b'\n') {
            lines.push(format!(
                "    {} {}\n",
                paint(DIM, format!("{name:>10} │")),
                clip(&escape(line), columns.saturating_sub(18))
            ));
        }
    }
    if lines.len() > SHOWN.0 + SHOWN.1 + 1 {
        lines.splice(SHOWN.0..lines.len() - SHOWN.1, [gap()]);
    }
    format!(
        "  {}\n{}",
        paint(DIM, if lines.is_empty() { "transcript: neither side said anything" } else { "transcript:" }),
        lines.concat()
    )
}
