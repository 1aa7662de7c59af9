//! What tells episodes apart, and what is left of one that has ended.

use super::Ring;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// Stands for an opponent or a deck that is not among the pool's.
pub const UNLISTED: i32 = -1;

/// What a row says of the episode that it belongs to.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Labels {
    /// How many episodes its env had begun before it.
    pub episode: i32,
    /// An index into the pool's opponents, or [`UNLISTED`].
    pub opponent: i32,
    /// For each seat, the same for the pool's decks.
    pub decks: [i32; 2],
}

/// An env's latest finished game.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Ending {
    /// Its episode's.
    pub labels: Labels,
    /// If it was truncated while a network played for the caller, what that makes of each seat's last view.
    pub values: [f32; 2],
    /// The seat that won, or [`Ending::DRAWN`] or [`Ending::TRUNCATED`].
    pub result: u64,
}

impl Ending {
    /// Neither seat won.
    pub const DRAWN: u64 = 2;
    /// It was stopped undecided.
    pub const TRUNCATED: u64 = 3;
}

impl Ring {
    /// Where the env's [`Ending`] lies.
    pub fn ending(&self, env: usize) -> usize {
        self.layout.endings + env * size_of::<Ending>()
    }
}
