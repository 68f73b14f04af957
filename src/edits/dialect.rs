//! The languages that can be mutated.

/// The languages whose syntax we know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
    Rust,
    Python,
    Java,
}
