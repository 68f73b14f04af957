//! A folder that is no package: one problem or many, with cases in any of the usual layouts and programs known by
//! their names.

mod case_listing;
mod case_parts;
mod contest;
mod find_cases;
mod find_programs;
mod read;
mod scan;
mod stems;

pub use self::contest::{FoundProblem, members};
pub use self::find_cases::{add_extra_cases, case_at, named_cases};
pub use self::find_programs::named_programs;
pub use self::scan::{FolderScan, has_filed_solutions};
pub use self::stems::{ProgramRole, is_template};
