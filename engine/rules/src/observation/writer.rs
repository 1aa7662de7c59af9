//! Writing rows of cards, which is most of an observation. A caller with wide vectors can bring a faster way.

use super::{Cell, HandSection, Observation, SideSection, place_of};
pub use crate::catalog::{Column, Columns};
use crate::ids::{Card, DECK_SIZE, SideSet};
use crate::program::{Flag, Zone};
pub use crate::state::deltas::Delta;
pub use crate::state::pile::Pile;
use strum::EnumCount;

/// One side's slots. An empty one has a card that is in no set, and whose numbers are all 0.
pub struct Stage<'a> {
    /// The card in each slot.
    pub cards: &'a [Card; 5],
    /// What effects do to each.
    pub deltas: [&'a Delta; 5],
    /// The cards on the stage.
    pub occupied: SideSet,
    /// The rested cards.
    pub rested: SideSet,
    /// The reversed cards.
    pub reversed: SideSet,
    /// The cards that came from hand this turn.
    pub from_hand: SideSet,
}

/// The limit of a modest power. A power and a change of power that are both nearer 0 than this fit a cell, and so does their sum.
pub const MODEST_POWER: i16 = 1 << 14;
/// How many flags one cell shows. Two cells show them all.
pub const FLAGS_PER_CELL: u32 = 15;

const _: () =
    assert!(Flag::COUNT as u32 <= 2 * FLAGS_PER_CELL, "the observation has no cell for another flag");

/// A way to write the cards of an observation. Every method but `clear` writes over blank cells.
pub trait CardWriter: Copy {
    /// Blanks the observation.
    #[inline(always)]
    fn clear<T: Cell>(self, into: &mut Observation<T>) {
        into.clear();
    }

    /// Each slot's card, state, power, soul, level, flags and origin. Returns whether the powers were all modest,
    /// and so came out right.
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool;

    /// The id, level and cost that are printed on each card of a pile of this length.
    fn hand<T: Cell>(self, printed: &Columns, pile: (&Pile, usize), into: &mut HandSection<T>);

    /// Starts a side's list of cards, which have these ids.
    fn list(self, ids: &Column) -> impl ListWriter;
}

/// An integer type that places and depths are written in.
pub trait Small: Copy + From<u8> {}

impl Small for u8 {}
impl<T: Cell> Small for T {}

/// Where a side's list goes.
pub struct ListCells<'a, T, P> {
    /// Each card's id.
    pub cards: &'a mut [T; DECK_SIZE],
    /// Its place.
    pub places: &'a mut [P; DECK_SIZE],
    /// Its depth.
    pub depths: &'a mut [P; DECK_SIZE],
}

/// Builds one side's list of cards, each with a place and a depth.
pub trait ListWriter {
    /// One card more, if `wanted`.
    fn add(&mut self, wanted: bool, card: Card, place: i16, depth: usize);

    /// In the order of the deck list, which says nothing about how the cards lie.
    fn unordered(&mut self, cards: SideSet, place: i16);

    /// As [`Self::unordered`], for cards whose pile is not known, with these bits in place of a depth. They come last.
    fn unseen(&mut self, cards: SideSet, piles: u8);

    /// A hand of this length, from its first card on, with no depths.
    #[inline(always)]
    fn hand(&mut self, (pile, len): (&Pile, usize)) {
        pile.0[..len].iter().for_each(|&card| self.add(true, card, place_of(Zone::Hand), 0));
    }

    /// A pile of this length, from its top down.
    fn whole(&mut self, pile: (&Pile, usize), place: i16);

    /// Those of its cards that are among `cards`, which holds no others.
    fn part(&mut self, pile: (&Pile, usize), cards: SideSet, place: i16);

    /// Writes all of the list, with zeros after its end, and returns its length. `P` is a [`Cell`] or a byte.
    fn finish<T: Cell, P: Small>(&mut self, into: ListCells<T, P>) -> usize;
}
