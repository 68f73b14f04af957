//! Languages, and programs written in them. All that is particular to one is in its file under `builtin/`.

mod builtin;
mod class_file;
mod crash;
mod definition;
mod dependencies;
mod first_error;
mod flags;
mod guards;
mod registry;
mod scan;
mod source;
pub mod template;
mod traits;
mod unknown;

pub use builtin::traits_of;
pub use class_file::main_class;
pub use crash::{Fault, Frame};
pub use definition::Language;
pub use dependencies::{HEADER_PATHS, header_folders, included_headers, loaded_modules, read_code};
pub use first_error::FirstError;
pub use flags::{PATH_FLAGS, config_path};
pub use guards::hidden_line;
pub use registry::{Change, Languages};
pub use scan::{Import, Lookup, mentions};
pub use source::{Form, Source};
pub use traits::{Linkage, Tool, Traits};
pub use unknown::{built_in, read_crash};
