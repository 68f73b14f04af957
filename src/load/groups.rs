//! The `[groups.NAME]` tables of the config: which cases each holds, and which of them are hidden.

use super::points;
use crate::config::GroupTable;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::MOST_PAIRS;
use crate::formats::description::CaseSet;
use crate::problem::{Case, Messages, is_hidden_folder};
use crate::units::{self, list};

/// The indices of each group's cases, in order. A pattern is tried only on the names that start as it does, which
/// are found by bisection.
fn members(groups: &[GroupTable], cases: &[Case]) -> Result<Vec<Vec<usize>>> {
    let with_extension = |case: &Case| {
        let file = case.input.name.rsplit('/').next().unwrap_or_default();
        format!("{}{}", case.name, file.rfind('.').map_or("", |at| &file[at..]))
    };
    let file_names: Vec<String> = cases.iter().map(with_extension).collect();
    let mut sorted: Vec<(&str, usize)> = (cases.iter().zip(&file_names).enumerate())
        .flat_map(|(index, (case, file_name))| {
            [(file_name.as_str(), index), (case.input.name.as_str(), index)]
        })
        .collect();
    sorted.sort_unstable();
    let starting_with = |prefix: &str| {
        let rest = &sorted[sorted.partition_point(|(name, _)| *name < prefix)..];
        &rest[..rest.partition_point(|(name, _)| name.starts_with(prefix))]
    };
    let mut candidates = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        candidates.extend(group.cases.iter().map(|glob| (at, Some(glob), starting_with(glob.prefix()))));
        candidates.extend(group.cases.is_empty().then(|| (at, None, starting_with(&group.name))));
    }
    // Each case is listed under two names.
    if candidates.iter().map(|(.., names)| names.len()).sum::<usize>() > 2 * MOST_PAIRS {
        let (most, cases) = (units::number(MOST_PAIRS), units::count(cases.len(), "case"));
        return Err(Diagnostic::new(format!(
            "matching the groups' patterns with {cases} takes over {most} tries"
        ))
        .help(
            "start each pattern with its cases' own name or folder, as in `large/*`, or use fewer groups",
        ));
    }
    let mut members = vec![Vec::new(); groups.len()];
    for (at, glob, names) in candidates {
        let holds = |index: &usize| {
            let Case { name, input, .. } = &cases[*index];
            match glob {
                Some(glob) => {
                    glob.matches(name)
                        || glob.matches_file(&file_names[*index])
                        || glob.matches_file(&input.name)
                }
                None => name
                    .strip_prefix(&groups[at].name)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            }
        };
        members[at].extend(names.iter().map(|(_, index)| *index).filter(holds));
    }
    for indices in &mut members {
        indices.sort_unstable();
        indices.dedup();
    }
    Ok(members)
}

/// Hides the cases under a folder such as `hidden`, `Secret` or `private_tests`.
pub fn hide_by_folder(set: &mut CaseSet) {
    for case in &mut set.cases {
        // On macOS, many an absolute path starts with `/private`.
        let path =
            if std::path::Path::new(&case.input.name).has_root() { &case.name } else { &case.input.name };
        case.hidden |= path.rsplit('/').skip(1).any(is_hidden_folder);
    }
}

/// Hides the cases of hidden groups and scores the cases, if they or their groups have points.
pub fn apply(set: &mut CaseSet, tables: &[GroupTable], messages: &mut Messages) -> Result<()> {
    if set.cases.is_empty() {
        return Ok(());
    }
    let members = if tables.is_empty() { Vec::new() } else { members(tables, &set.cases)? };
    let groups = || tables.iter().zip(&members);
    let empty: Vec<&GroupTable> =
        groups().filter(|(_, indices)| indices.is_empty()).map(|(table, _)| table).collect();
    set.errors.extend(without_cases(&empty, &set.cases));
    // Of two groups that hold a case, the one that hides it has the last word.
    for (_, indices) in groups().filter(|(table, _)| table.hidden == Some(false)) {
        indices.iter().for_each(|&index| set.cases[index].hidden = false);
    }
    let mut is_loose = vec![true; set.cases.len()];
    for (table, indices) in groups() {
        for &index in indices {
            is_loose[index] = false;
            set.cases[index].hidden |= table.hidden == Some(true);
        }
    }
    // A hidden group with no cases has a slip in its name, and any case in no group may be one of its own.
    let hides_loose = empty.iter().any(|table| table.hidden == Some(true));
    set.cases.iter_mut().zip(&is_loose).for_each(|(case, is_loose)| case.hidden |= hides_loose && *is_loose);
    points::apply(set, tables, &members, messages);
    let has_points = tables.iter().any(|table| table.points.is_some());
    let is_unscored = |index: usize| has_points && set.cases[index].options.points.is_none();
    let loose = (0..set.cases.len()).filter(|index| is_loose[*index] && is_unscored(*index));
    let names = list(loose.map(|index| &set.cases[index].name));
    if !names.is_empty() {
        let exposed = !hides_loose && tables.iter().any(|table| table.hidden == Some(true));
        let also = if exposed { " and not hidden" } else { "" };
        messages.notes.push(format!("in no group, and so worth no points{also}: {names}"));
    }
    Ok(())
}

/// One error for all the `empty` groups, which points at the first.
fn without_cases(empty: &[&GroupTable], cases: &[Case]) -> Option<Diagnostic> {
    let first = empty.first()?;
    let names = list(empty.iter().map(|table| format!("`{}`", table.name)));
    let message = match empty.len() {
        1 => format!("the group {names} has no cases"),
        _ => format!("the groups {names} have no cases"),
    };
    Some(first.heading.error(message, "").help(format!(
        "put them in a folder {}/, or name them with `cases = \"GLOB\"`; there are {}",
        first.name,
        list(cases.iter().map(|case| &case.name))
    )))
}
