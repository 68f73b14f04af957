//! The `[groups.NAME]` tables.

use std::collections::HashSet;

use super::document::{KeyValue, Location};
use super::keys::unknown;
use crate::diagnostic::Result;
use crate::files::Glob;

#[derive(Debug)]
pub struct GroupTable {
    pub name: String,
    /// With none, the cases in the folder of the group's name.
    pub cases: Vec<Glob>,
    pub points: Option<f64>,
    /// Whether each case scores by itself, if `scoring` is stated.
    pub each: Option<bool>,
    pub hidden: Option<bool>,
    pub requires: Vec<String>,
    pub heading: Location,
}

pub fn read(all: &KeyValue) -> Result<Vec<GroupTable>> {
    let (mut groups, mut above) = (Vec::new(), HashSet::new());
    for table in all.entries()? {
        let (cases, points, each, hidden, requires) = Default::default();
        let (name, heading) = (table.key.into(), table.key_location());
        let mut group = GroupTable { name, cases, points, each, hidden, requires, heading };
        let earlier = |item: &KeyValue| match item.scalar()? {
            name if above.contains(name) => Ok(name.to_owned()),
            name => Err(item.error(format!("there is no group `{name}` above this one"), "")),
        };
        for entry in table.entries()? {
            match entry.key {
                "cases" => group.cases = entry.each(|item| item.parsed(Glob::new))?,
                "points" => group.points = Some(entry.number()?),
                "scoring" => group.each = Some(entry.choice(&[("all", false), ("each", true)])?),
                "hidden" => group.hidden = Some(entry.boolean()?),
                "requires" => group.requires = entry.each(earlier)?,
                _ => return Err(unknown(&entry, "groups.NAME")),
            }
        }
        groups.push(group);
        above.insert(table.key);
    }
    Ok(groups)
}
