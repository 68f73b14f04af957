//! The tree of folders under `data/`, from which the groups are made.

use super::settings::Settings;

/// A folder under `data/`, or `data/` itself, whose name is empty.
pub struct Folder {
    pub name: String,
    pub settings: Settings,
    /// It has a YAML file of its own.
    pub configured: bool,
    /// In judging order.
    pub members: Vec<Item>,
}

pub enum Item {
    /// An index into the problem's cases.
    Case(usize),
    Folder(Box<Folder>),
}

impl Folder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|item| match item {
            Item::Folder(folder) => Some(&**folder),
            Item::Case(_) => None,
        })
    }

    /// Itself and every folder below, in order.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.folders().flat_map(Self::all)).collect()
    }

    pub fn cases(&self) -> Vec<usize> {
        let cases = |item: &Item| match item {
            Item::Case(index) => vec![*index],
            Item::Folder(folder) => folder.cases(),
        };
        self.members.iter().flat_map(cases).collect()
    }
}
