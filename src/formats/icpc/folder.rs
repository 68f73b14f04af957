//! The tree of folders under `data/`, from which the groups are made.

use super::settings::DataSettings;

/// A folder under `data/`, or `data/` itself, whose name is empty.
pub struct DataFolder {
    pub name: String,
    pub settings: DataSettings,
    /// It has a YAML file of its own.
    pub configured: bool,
    /// In judging order.
    pub members: Vec<DataItem>,
}

pub enum DataItem {
    /// An index into the problem's cases.
    Case(usize),
    Folder(Box<DataFolder>),
}

impl DataFolder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|item| match item {
            DataItem::Folder(folder) => Some(&**folder),
            DataItem::Case(_) => None,
        })
    }

    /// Itself and every folder below, in order.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.folders().flat_map(Self::all)).collect()
    }

    pub fn cases(&self) -> Vec<usize> {
        let cases = |item: &DataItem| match item {
            DataItem::Case(index) => vec![*index],
            DataItem::Folder(folder) => folder.cases(),
        };
        self.members.iter().flat_map(cases).collect()
    }
}
