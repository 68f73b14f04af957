//! Reads English with regular expressions, and gives layouts and claims. A new phrase goes in one of these:
//!
//! | The phrase | File |
//! |---|---|
//! | Another wording of one that is understood | `paraphrase` |
//! | What something is: "`S` is a string of length `N`" | `predicate` |
//! | Letters, or a few allowed values | `values` |
//! | A property of a graph or a polygon | `shapes` |
//! | What earlier queries have left | `queries` |
//! | Any other constraint | `constraint` |
//! | A rule outside the list of constraints | `story` |
//! | The lines of the input, told in prose | `prose` |

pub mod constraint;
mod paraphrase;
mod predicate;
pub mod prose;
pub mod queries;
pub mod sentence;
mod shapes;
pub mod story;
mod values;
