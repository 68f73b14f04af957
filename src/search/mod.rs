//! Searches through inputs, for `stress`, `compare`, `hack`, `explain`, `cases audit` and `grade`.
//!
//! `setup` prepares a `Search`. `explorer` is its one loop, over the `strategies` that `plans` picks. `stress` uses the
//! loop to look for a failure, which `confirm` makes sure of and `shrinking` makes small; `hack` uses it to look for
//! the costliest input. `evidence` says what may be claimed of the result, and `traits` how an input differs from the
//! samples. `differences` tells those of a port apart.

mod batch;
mod brief_searches;
mod confirm;
mod corpus;
mod counts;
mod coverage;
mod differences;
mod evidence;
mod explorer;
mod failure;
mod findings;
mod hack;
mod inputs;
mod novelty;
mod options;
mod plans;
mod save;
mod setup;
mod shrinking;
mod stored;
mod strategies;
mod stress;
mod traits;

pub use batch::Batch;
pub use brief_searches::{FreshTests, Stressed, TestSuite};
pub use confirm::suspect_input::is_accepted;
pub use counts::{Extent, TestCounts};
pub use coverage::LineCoverage;
pub use differences::kind::{DifferenceKind, DifferingStream, NAMED_BY_ARGUMENT, RunEnd};
pub use differences::known::{InputRecord, KnownDifferences, KnownKind, Standing};
pub use differences::sightings::FoundKind;
pub use evidence::{Claim, Evidence, Oracle};
pub use explorer::Explorer;
pub use failure::{Counterexample, Failure, InputDoubt};
pub use findings::{Findings, KeptCounterexample, SolutionResult, conclude};
pub use hack::{Goal, Hacked};
pub use inputs::generator::{Generator, Repeats};
pub use inputs::guess;
pub use inputs::provenance::{Maximum, Provenance, SpecSource};
pub use inputs::validity::{check_size, text_of};
pub use options::{DEFAULT_TIME, Roles, SearchOptions, Tracing};
pub use plans::widened_small_inputs;
pub use save::{UnsavedCase, add_case, save_case};
pub use setup::{Search, load_spec, no_inputs};
pub use stored::{LARGE_CASE, StoredResult, judge_stored};
pub use strategies::strategy::Feedback;
pub use stress::checked_build::CHECKS_MEMORY;
pub use stress::tally::{SearchResult, Usage};
