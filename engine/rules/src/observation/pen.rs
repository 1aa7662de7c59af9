//! Writing rows of cards, which is most of an observation. A caller with wide vectors can bring a faster way.

use super::{Cell, HandSection, Observation, SideSection};
use crate::ids::{Card, SideSet};
pub use crate::state::deltas::Delta;
pub use crate::state::pile::Pile;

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
    pub(super) fn of(&self, card: Card) -> i16 {
        self.0[card.index()]
    }
}

/// What is printed on one seat's cards.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    pub ids: Column,
    pub levels: Column,
    pub costs: Column,
    pub souls: Column,
    /// Or the most that a cell holds, if that is less.
    pub powers: Column,
}

/// One side's slots. An empty one has a card that is in no set, and whose numbers are all 0.
pub struct Stage<'a> {
    pub cards: &'a [Card; 5],
    pub deltas: [&'a Delta; 5],
    pub occupied: SideSet,
    pub rested: SideSet,
    pub reversed: SideSet,
    pub from_hand: SideSet,
}

/// A power and a change of power that are both nearer 0 than this fit a cell, and so does their sum.
pub const MODEST_POWER: i16 = 1 << 14;
pub const FLAGS_PER_CELL: u32 = 15;

/// Every method but `clear` writes over blank cells.
pub trait Pen: Copy {
    #[inline(always)]
    fn clear<T: Cell>(self, into: &mut Observation<T>) {
        into.clear();
    }

    /// Each slot's card, state, power, soul, level, flags and origin. Returns whether the powers were all modest,
    /// and so came out right.
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool;

    /// The id, level and cost that are printed on each card of a pile of this length.
    fn hand<T: Cell>(self, printed: &Columns, pile: (&Pile, usize), into: &mut HandSection<T>);

    fn list<T: Cell>(self, ids: &Column, into: &mut SideSection<T>) -> impl Lister;
}

/// Builds one side's `cards`, `places` and `depths`.
pub trait Lister {
    /// One card more, if `wanted`.
    fn add(&mut self, wanted: bool, card: Card, place: i16, depth: usize);

    /// In the order of the deck list, which says nothing about how the cards lie.
    fn unordered(&mut self, cards: SideSet, place: i16);

    /// A pile of this length, from its top down.
    fn whole(&mut self, pile: (&Pile, usize), place: i16);

    /// Those of its cards that are among `cards`, which holds no others.
    fn part(&mut self, pile: (&Pile, usize), cards: SideSet, place: i16);

    fn finish(&mut self);
}
