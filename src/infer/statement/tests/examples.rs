//! The examples beside each language's table, as `docs/phrase-tables.md` describes them.

use super::*;

/// What is wrong with the reading of one example, if anything is.
fn fault(example: &str) -> Option<String> {
    let lines = || example.lines().filter(|line| !line.starts_with('#'));
    let values =
        |key: &'static str| lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "));
    let told =
        |key| values(key).map(|text| format!("{}\n\n", text.replace(" | ", "\n- "))).collect::<String>();
    let fenced = |text: &str| format!("```\n{}\n```\n\n", text.replace(" / ", "\n"));
    let rules: String = values("rules").map(|text| format!("- {}\n", text.replace(" | ", "\n- "))).collect();
    let format: String = values("format").map(fenced).collect();
    let samples: String = values("sample").map(|it| format!("## Sample Input\n\n{}", fenced(it))).collect();
    let text = format!(
        "## Statement\n\n{}## Constraints\n\n{rules}\n## Input\n\n{}{format}## Scoring\n\n{}{samples}",
        told("story"),
        told("input"),
        told("remarks")
    );
    let unread = values("unread").next().map_or(0, |count| count.parse().unwrap());
    match derive(&text) {
        Ok(derived) if values("spec").eq([flat(&derived)]) && derived.unread.len() == unread => None,
        Ok(derived) => Some(format!("{example}\n  gave: {}\n  unread: {:?}", flat(&derived), derived.unread)),
        Err(obstacle) => Some(format!("{example}\n  gave: {obstacle:?}")),
    }
}

#[track_caller]
fn check(examples: &str) {
    let examples = examples.split("\n\n").filter(|text| text.lines().any(|line| !line.starts_with('#')));
    let faults: Vec<Option<String>> = examples.map(fault).collect();
    assert!(!faults.is_empty(), "there are no examples");
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}

#[test]
fn english() {
    check(include_str!("../languages/english/examples.txt"));
    check(include_str!("../languages/english/input-examples.txt"));
}

#[test]
fn japanese() {
    check(include_str!("../languages/japanese/examples.txt"));
}

#[test]
fn chinese() {
    check(include_str!("../languages/chinese/examples.txt"));
}
