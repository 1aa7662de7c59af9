//! Abilities at work: reading the game, continuous effects, triggering and resolving.

mod choose;
mod continuous;
mod cost;
mod dependency;
mod modifiers;
mod options;
mod parts;
mod query;
mod resolve;
mod traits;
mod transfer;
mod trigger;

pub use parts::{Part, Role};
pub(crate) use query::Query;
pub(crate) use trigger::Occurrence;
