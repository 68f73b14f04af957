//! Random inputs: `source` makes the choices, and `generate` whole inputs from them.

mod collisions;
mod distribution;
mod generate;
mod polygon;
mod recipe;
mod reuse;
mod scale;
mod shape;
mod source;

pub use self::recipe::Recipe;
pub use self::scale::Scale;
