//! The `[groups.NAME]` tables.

use super::document::Location;
use crate::files::Glob;

#[derive(Debug)]
pub struct GroupTable {
    pub name: String,
    /// With none, the cases in the folder of the group's name.
    pub cases: Vec<Glob>,
    pub points: Option<f64>,
    pub each: bool,
    pub hidden: Option<bool>,
    pub requires: Vec<String>,
    pub heading: Location,
}

impl GroupTable {
    pub fn new(name: &str, heading: Location) -> Self {
        let name = name.to_owned();
        Self {
            name,
            cases: Vec::new(),
            points: None,
            each: false,
            hidden: None,
            requires: Vec::new(),
            heading,
        }
    }
}
