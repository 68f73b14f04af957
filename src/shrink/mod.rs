//! Making a failing input small. The passes see only choices, an order and a predicate.
//!
//! A pass edits the choices, a `Rebuild` turns them into a valid input or drops them, and the input
//! becomes the new best if it is simpler and still fails. The result does not depend on how many
//! candidates are tried at once, since the first that fails, in order, always wins.

mod choices;
mod components;
mod cut;
mod layout;
mod lower;
mod outline;
mod remove;
mod restart;
mod shrinker;
mod text;

pub use self::choices::{Choice, ChoiceKind, Example, Repetition, Site, Size, weight};
pub use self::components::Components;
pub use self::layout::TextLayout;
pub use self::restart::Redraw;
pub use self::shrinker::{Halted, Rebuild, Shrinker};
