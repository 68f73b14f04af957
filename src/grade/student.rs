//! Who a submission is from.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// As the download names them, and unique in the class.
    #[serde(rename = "student")]
    pub label: String,
    /// As the roster or a receipt names them.
    pub name: Option<String>,
    /// The number that the download has for them, or else the roster's ID.
    pub id: Option<String>,
    pub late: bool,
}

impl Student {
    /// The best name that there is for them.
    pub fn shown(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.label)
    }

    /// The LMS hides who they are.
    pub fn is_anonymous(&self) -> bool {
        self.id.is_none() && self.label.starts_with("anon_")
    }
}
