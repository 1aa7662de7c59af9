//! The rules of Weiss Schwarz. Comments cite the English Comprehensive Rules, version 2.10, by section.
//!
//! A [`Game`] is a plain value that holds all that changes. A [`Setup`] holds all that doesn't: the cards, the
//! two decks and the settings. A [`Table`] joins the two, and plays.

mod ability;
pub mod action;
pub mod bots;
pub mod catalog;
pub mod episode;
pub mod event;
mod fingerprint;
pub mod ids;
mod invariants;
mod list;
pub mod observation;
mod play;
pub mod position;
pub mod program;
pub mod random;
mod redeal;
pub mod search;
mod sets;
pub mod settings;
mod setup;
pub mod state;
pub mod stored;
pub mod view;

pub use ability::{Part, Role};
pub use play::{Start, Table};
pub use setup::Setup;
pub use state::Game;

/// The version of the rules. It rises with any change that can make a seeded game go differently: to the engine, to
/// how text is read, or to the cards' corrections. `CHANGELOG.md` says what each version changed.
pub const RULES_VERSION: u32 = 2;
