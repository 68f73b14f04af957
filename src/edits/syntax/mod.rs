//! A syntax tree that reads alike in every language, and what can be told from it.

mod construct;
mod format;
mod io;
mod name_uses;
pub mod site;
mod spelling;
mod tree;
mod variables;

pub use construct::{SiteRole, SyntaxConstruct};
pub use format::{FormatString, unescaped};
pub use io::{is_printed, prints, reads};
pub use name_uses::name_uses;
pub use spelling::Spelling;
pub use tree::{ConstructTest, Node, SourceGrammar, Tree, is_among, is_word};
pub use variables::{Variable, Variables};
