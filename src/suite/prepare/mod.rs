//! Completes a package before any command judges it: makes the case files that it leaves out, and derives
//! the time limit that it does not state. Lists unit tests too. All of that is kept in the cache.

mod generate;
mod preparation;
mod time_limit;
mod unit_tests;
mod unpack;

pub use preparation::{Preparation, is_needed};
pub use time_limit::Passes;
pub use unit_tests::list_tests;
pub use unpack::unpack;
