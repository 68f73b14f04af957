//! The keys of every table, from which the advice on an unknown one is made.

use super::document::KeyValue;
use crate::diagnostic::{Diagnostic, nearest};

/// Whether they are ignored.
pub const PROMPTS: [(&str, bool); 2] = [("compare", false), ("ignore", true)];

/// Those of `NAME.toml`.
pub const CASE: &[&str] =
    &["args", "exit", "stderr", "absent", "mode", "tolerance", "ignore-case", "raw", "title", "points"];

const TOP: &[&str] = &[
    "reference",
    "generator",
    "validator",
    "limits",
    "check",
    "files",
    "groups",
    "languages",
    "exercises",
    "submission",
    "grading",
    "compare",
];
const CHECK: &[&str] = &[
    "mode",
    "tolerance",
    "ignore-case",
    "checker",
    "interactor",
    "interactive",
    "protocol",
    "scale",
    "prompts",
    "call",
    "exit",
];
pub const LANGUAGE: &[&str] =
    &["extensions", "compile", "run", "flags", "debug-flags", "read", "time-factor", "extra-memory"];
const GRADING: &[&str] = &[
    "points",
    "due",
    "time-zone",
    "grace",
    "late-penalty",
    "column",
    "show-hidden",
    "show-repairs",
    "check-reference",
];

const COMPARE: &[&str] = &[
    "name",
    "original",
    "ports",
    "spec",
    "generator",
    "validator",
    "cases",
    "include",
    "stderr",
    "mode",
    "tolerance",
];

/// Every table, by its heading.
pub const KEYS: [(&str, &[&str]); 10] = [
    ("", TOP),
    ("limits", &["time", "total-time", "memory", "stack", "output"]),
    ("check", CHECK),
    ("files", &["input", "output", "raw"]),
    ("groups.NAME", &["cases", "points", "scoring", "hidden", "requires"]),
    ("languages.NAME", LANGUAGE),
    ("exercises.NAME", &["problem", "file", "points", "reference"]),
    ("submission", &["supply", "starter", "tests", "entry", "languages", "forbid"]),
    ("grading", GRADING),
    ("[compare]", COMPARE),
];

/// The error for a key that the table `heading` does not have.
pub fn unknown(entry: &KeyValue, heading: &str) -> Diagnostic {
    let own = KEYS.iter().find(|(name, _)| *name == heading).map_or(&[][..], |(_, keys)| keys);
    let home = |key: &str| {
        let (name, _) = KEYS.iter().find(|(_, keys)| keys.contains(&key))?;
        Some(if name.is_empty() {
            "at the top, before any [table]".to_owned()
        } else {
            format!("under [{name}]")
        })
    };
    let all = KEYS.iter().flat_map(|(_, keys)| keys.iter().copied());
    let advice = match (home(entry.key), nearest(entry.key, own.iter().copied()), nearest(entry.key, all)) {
        (Some(home), ..) => format!("it belongs {home}"),
        (_, Some(near), _) => format!("did you mean `{near}`?"),
        (_, _, Some(near)) => format!("did you mean `{near}`, {}?", home(near).unwrap_or_default()),
        _ => format!("the keys here are {}", own.join(", ")),
    };
    entry.unknown_key(advice)
}
