//! Making a failing input small. The passes see only choices, an order and a predicate.

mod choices;
mod components;

pub use choices::{Choice, Kind, Run, Sample, Site, Size, weight};
pub use components::Components;
