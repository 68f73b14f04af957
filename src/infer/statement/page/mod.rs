//! From a saved page to the parts of a statement: its story, constraints, input format, samples and terms.

pub mod block;
mod headings;
pub mod markup;
pub mod sections;
mod tables;
pub mod terms;
pub mod wording;
