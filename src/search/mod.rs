//! The search for a failing input, which `stress`, `compare`, `explain`, `cases audit` and `grade` share.
//!
//! Prepare a `Search` once, and `run` it on built programs: `batches` makes the tests, `decide` finds which of
//! them fail, `confirm` makes sure by plain runs, and `reduce` shrinks what was found. `evidence` says what
//! may be claimed of the result. `hack` looks for the costliest input in place of a wrong one.

mod adopt;
mod basis;
mod batches;
mod budget;
mod checked;
mod confirm;
mod context;
mod coverage;
mod decide;
mod doubt;
mod driver;
mod evidence;
mod failure;
mod findings;
mod generator;
pub mod guess;
mod hack;
mod listing;
mod options;
mod pace;
mod ports;
mod predicate;
mod question;
mod reduce;
mod save;
mod state;
mod stored;
mod tally;
mod test_suite;
mod validity;

pub use basis::{Basis, SpecSource};
pub use context::{Search, load_spec, no_inputs};
pub use coverage::{Coverage, Extent};
pub use doubt::is_accepted;
pub use evidence::{Claim, Oracle};
pub use failure::{Counterexample, Failure};
pub use findings::{Entry, Findings, Found, conclude};
pub use generator::{Generator, Repeats};
pub use hack::{Goal, Hacked};
pub use options::{DEFAULT_TIME, Roles, SearchOptions};
pub use save::{add_case, save_case, save_own_case};
pub use stored::LARGE_CASE;
pub use tally::{SearchResult, Usage};
pub use test_suite::{Fresh, Stressed, TestSuite};
pub use validity::{check_size, whole};
