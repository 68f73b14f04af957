//! The one interpreter of a spec. It writes an input as a source makes the choices, and enforces every rule.
//!
//! Reading is the same walk, with a source that chooses whatever writes the given input again.

mod copies;
mod graph;
mod history;
mod item;
mod length;
mod reader;
mod sets;
mod shapes;
mod source;
mod state;
mod statement;
mod totals;
mod word;

pub use self::reader::token;
pub use self::source::{ChoiceSource, Draw, DrawForm, JointDraw, Pass, Rest, StopCause, WalkStop, Walked};
pub use self::state::{Walk, check, read};
