//! Lays claims over a layout: the range of each field, and the rules between fields.

mod apply;
pub mod bounds;
mod columns;
mod conditions;
pub mod figures;
mod numerals;
mod order;
mod passes;
pub mod piecewise;
mod places;
pub mod resolve;
mod state;

pub use self::columns::{Model, PlacedRule, QuerySet, ValueKind};
