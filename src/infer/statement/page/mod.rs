//! From a saved page to the parts of a statement: its story, constraints, input format and samples.

mod headings;
pub mod markup;
pub mod sections;
