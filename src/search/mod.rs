//! The search for a failing input, which `stress`, `compare`, `explain`, `cases audit` and `grade` share.
//!
//! Prepare a `Search` once, and `run` it on built programs: `batches` makes the tests, `decide` finds which of
//! them fail, `confirm` makes sure by plain runs, and `reduce` shrinks what was found. `evidence` says what
//! may be claimed of the result. `hack` looks for the costliest input in place of a wrong one.

mod batches;
mod confirm;
mod counts;
mod evidence;
mod failure;
mod findings;
mod hack;
mod inputs;
mod options;
mod save;
mod setup;
mod shrinking;
mod stored;
mod stress;
mod test_suite;

pub use confirm::suspect_input::is_accepted;
pub use counts::{Extent, TestCounts};
pub use evidence::{Claim, Oracle};
pub use failure::{Counterexample, Failure};
pub use findings::{Findings, KeptCounterexample, SolutionResult, conclude};
pub use hack::{Goal, Hacked};
pub use inputs::generator::{Generator, Repeats};
pub use inputs::guess;
pub use inputs::provenance::{Provenance, SpecSource};
pub use inputs::validity::{check_size, whole};
pub use options::{DEFAULT_TIME, Roles, SearchOptions};
pub use save::{add_case, save_case, save_own_case};
pub use setup::{Search, load_spec, no_inputs};
pub use stored::LARGE_CASE;
pub use stress::tally::{SearchResult, Usage};
pub use test_suite::{FreshTests, Stressed, TestSuite};
