//! The printed numbers of a seat's cards, laid out for vector instructions.

use crate::ids::Card;

/// A number for each of one seat's cards, by [`Card::index`].
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Column(pub [i16; 64]);

impl Default for Column {
    fn default() -> Column {
        Column([0; 64])
    }
}

impl Column {
    #[inline(always)]
    pub(crate) fn of(&self, card: Card) -> i16 {
        self.0[card.index()]
    }
}

/// What is printed on one seat's cards.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    /// Library ids.
    pub ids: Column,
    /// Levels.
    pub levels: Column,
    /// Costs.
    pub costs: Column,
    /// Souls.
    pub souls: Column,
    /// Powers, or the most that a cell holds if that is less.
    pub powers: Column,
}
