//! Abilities at work: reading the game, continuous effects, triggering and resolving.

mod choose;
mod continuous;
mod cost;
mod dependency;
mod modifiers;
mod options;
mod query;
mod resolve;
mod transfer;
mod trigger;

pub(crate) use trigger::Occurrence;
