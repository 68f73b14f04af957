//! Languages, and programs written in them. All that is particular to one is under its name in `builtin/`.

mod added_code;
mod builtin;

mod bundle;
mod crash;
mod definition;
mod dependencies;
mod first_error;
mod flags;
mod framework;
mod local_only_code;
mod registry;
mod scan;
mod skeleton;
mod source;
pub mod template;
mod traits;
mod unknown;

pub use builtin::{main_class, traits_of};

pub use bundle::{BUNDLE_MARK, BundleParts, is_bundle};
pub use crash::{Fault, Frame};
pub use definition::Language;
pub use dependencies::{HEADER_PATHS, header_folders, included_headers, loaded_modules};
pub use first_error::FirstError;
pub use flags::{PATH_FLAGS, config_path};
pub use framework::Framework;
pub use local_only_code::hidden_line;
pub use registry::{LanguageChange, Languages};
pub use scan::{Import, Lookup, mentions, read_code};
pub use skeleton::Skeleton;
pub use source::{Form, Source, plain_name};
pub use traits::{Fallback, Linkage, Syntax, Tool, Traits};
pub use unknown::{built_in, read_crash};
