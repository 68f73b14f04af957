//! The groups of a scoring problem, by the legacy rules or by those of 2025-09.

use super::folder::{DataFolder, DataItem};
use super::metadata::Metadata;
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::{Aggregate, Case, Credit, Group, GroupMember, Worth};

/// `None` if the points cannot be given. Also tells `cases` what each is worth.
pub fn assign(
    root: &DataFolder,
    cases: &mut [Case],
    metadata: &Metadata,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Group>> {
    let folders = root.all();
    if let Some(folder) = folders.iter().find(|folder| folder.settings.grading.custom) {
        let message = format!("data/{} asks for a custom grader, which is not supported", folder.name);
        warnings.push(
            Diagnostic::new(message).help("the cases are judged, but the package's points are not given"),
        );
        Ok(None)
    } else if metadata.legacy || folders.iter().any(|folder| folder.settings.grading.stated) {
        let worth = match (metadata.validator_scores, metadata.legacy) {
            (true, _) => Worth::Unbounded,
            (_, true) => Worth::Unscored,
            _ => Worth::Open,
        };
        cases.iter_mut().for_each(|case| case.options.worth = worth);
        Ok(Some(graded(root, cases, metadata)))
    } else {
        let mut groups = Vec::new();
        for folder in root.folders() {
            groups.push(match folder.name.as_str() {
                "secret" => scored(folder, cases, true)?,
                _ => Group { ignored: true, ..over_cases(folder, cases, Some(Aggregate::Min), 0.0) },
            });
        }
        for case in cases.iter_mut().filter(|case| !case.name.starts_with("secret/")) {
            case.options.worth = Worth::Unscored;
        }
        check_requirements(&folders)?;
        Ok(Some(Group::total(groups)))
    }
}

/// In the legacy format every folder is a group.
fn graded(folder: &DataFolder, cases: &[Case], metadata: &Metadata) -> Group {
    let grading = &folder.settings.grading;
    let member = |item: &DataItem| match item {
        DataItem::Case(index) => GroupMember::Case {
            name: cases[*index].name.clone(),
            points: grading.accept_score.unwrap_or(1.0),
            consolation: grading.reject_score,
        },
        DataItem::Folder(inner) => GroupMember::Group(Group {
            ignored: grading.ignores_sample && inner.name == "sample",
            ..graded(inner, cases, metadata)
        }),
    };
    let mut group = Group {
        name: folder.name.clone(),
        aggregate: grading.aggregate,
        members: folder.members.iter().map(member).collect(),
        passing: grading.passing,
        stops_at_failure: !grading.continues,
        ..Group::default()
    };
    let stated = grading.range.map(|(_, most)| most).filter(|most| most.is_finite());
    let flawless = || group.score(&|_| Credit { passed: true, award: None }).points;
    // A range is inherited, so it may be far above what a group of plain cases can score.
    group.points = if metadata.validator_scores || !metadata.legacy && stated.is_some() {
        stated
    } else {
        Some(flawless())
    };
    group
}

/// `secret`, or a group in it, in the 2025-09 format.
fn scored(folder: &DataFolder, cases: &mut [Case], is_secret: bool) -> Result<Group> {
    let scoring = &folder.settings.scoring;
    let most = scoring.max_score.unwrap_or(if is_secret { 100.0 } else { f64::INFINITY });
    let aggregate = scoring.aggregate.unwrap_or(is_secret.then_some(Aggregate::Sum));
    let error =
        |what: &str, help: &str| Err(Diagnostic::new(format!("data/{} {what}", folder.name)).help(help));
    if aggregate.is_none() && most.is_infinite() {
        return error("is a pass-fail group with no `max_score`", "give it one in its test_group.yaml");
    }
    let mut group = if aggregate.is_some() && folder.folders().any(|inner| inner.configured) {
        if folder.folders().filter(|inner| inner.configured).count() < folder.members.len() {
            return error(
                "holds both groups and cases",
                "put every case in a folder that has a test_group.yaml",
            );
        }
        let groups: Vec<Group> =
            folder.folders().map(|inner| scored(inner, cases, false)).collect::<Result<_>>()?;
        if most.is_finite() && groups.iter().any(|group| group.points.is_none()) {
            return error(
                "has a `max_score`, but a group in it has none",
                "give each group one in its test_group.yaml",
            );
        }
        Group { aggregate: aggregate.unwrap_or_default(), ..Group::total(groups) }
    } else {
        over_cases(folder, cases, aggregate, most)
    };
    if group.aggregate == Aggregate::Sum && group.points.is_some_and(|sum| sum > most) {
        return error(
            "has groups that add up to more than its `max_score`",
            "raise it in its test_group.yaml",
        );
    }
    group.name.clone_from(&folder.name);
    group.points = Some(most).filter(|most| most.is_finite());
    group.requires = scoring.require_pass.iter().map(|name| full_name(name)).collect();
    Ok(group)
}

/// A group of all the cases under `folder`. No `aggregate` is `pass-fail`.
fn over_cases(folder: &DataFolder, cases: &mut [Case], aggregate: Option<Aggregate>, most: f64) -> Group {
    let indices = folder.cases();
    let each = if aggregate == Some(Aggregate::Sum) { most / indices.len() as f64 } else { most };
    let (worth, each) = match aggregate {
        None => (Worth::PassOrFail, each),
        Some(_) if each.is_finite() => (Worth::AtMost(each), each),
        Some(_) => (Worth::Unbounded, 0.0),
    };
    indices.iter().for_each(|index| cases[*index].options.worth = worth);
    Group {
        name: folder.name.clone(),
        aggregate: aggregate.unwrap_or(Aggregate::Min),
        members: indices.iter().map(|index| GroupMember::case(&cases[*index], each)).collect(),
        ..Group::default()
    }
}

fn full_name(group: &str) -> String {
    if group == "sample" || group.starts_with("secret/") { group.into() } else { format!("secret/{group}") }
}

fn check_requirements(folders: &[&DataFolder]) -> Result<()> {
    let mut earlier = std::collections::HashSet::from(["sample"]);
    for folder in folders {
        if let Some(name) = folder
            .settings
            .scoring
            .require_pass
            .iter()
            .find(|name| !earlier.contains(full_name(name).as_str()))
        {
            return Err(Diagnostic::new(format!(
                "data/{} requires `{name}`, which is no earlier group",
                folder.name
            ))
            .help("name `sample` or an earlier group, as in `require_pass: secret/group1`"));
        }
        earlier.extend(folder.configured.then_some(folder.name.as_str()));
    }
    Ok(())
}
