//! Completes a package before any command judges it: makes the case files that it leaves out, and derives
//! the time limit that it does not state. Both are kept in the cache.

mod generate;
mod preparation;
mod time_limit;
mod unpack;

pub use preparation::{Preparation, is_needed};
pub use time_limit::Passes;
pub use unpack::unpack;
