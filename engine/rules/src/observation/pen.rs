//! Writing rows of cards, which is most of an observation. A caller with wide vectors can bring a faster way.

use super::{Cell, Observation, SideSection, small};
use crate::ids::{Card, DECK_SIZE, SideSet};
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
    fn of(&self, card: Card) -> i16 {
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
///
/// The value is one side's `cards`, `places` and `depths` so far. `ids` and `into` are the same in each call for one list.
pub trait Pen: Copy {
    fn clear<T: Cell>(self, into: &mut Observation<T>);

    /// Each slot's card, state, power, soul, level, flags and origin. Returns whether the powers were all modest,
    /// and so came out right.
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool;

    /// The number in `column` of each of the pile's first `len` cards.
    fn look_up<T: Cell>(self, column: &Column, pile: &Pile, len: usize, into: &mut [T; DECK_SIZE]);

    /// Lists one card more.
    fn add<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, card: Card, place: i16, depth: usize);

    /// Lists by library id, which says nothing about how the cards lie.
    fn unordered<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, cards: SideSet, place: i16);

    /// Lists a pile of this length, from its top down.
    fn whole<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, pile: (&Pile, usize), place: i16);

    /// Lists those of its cards that are among `cards`, which holds no others.
    fn part<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        pile: (&Pile, usize),
        cards: SideSet,
        place: i16,
    );

    fn finish<T: Cell>(self, ids: &Column, into: &mut SideSection<T>);
}

/// The way that any processor can.
#[derive(Clone, Copy, Default)]
pub struct OneByOne {
    len: usize,
}

impl Pen for OneByOne {
    #[inline(always)]
    fn clear<T: Cell>(self, into: &mut Observation<T>) {
        into.clear();
    }

    #[inline(always)]
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool {
        let mut largest = 0;
        for (slot, &card) in stage.cards.iter().enumerate() {
            let (delta, power, count) =
                (stage.deltas[slot], printed.powers.of(card), |set: SideSet| i16::from(set.has(card)));
            into.stage_card[slot] = printed.ids.of(card).into();
            into.stage_state[slot] =
                (count(stage.occupied) + count(stage.rested) + 2 * count(stage.reversed)).into();
            into.stage_power[slot] = power.wrapping_add(delta.power as i16).into();
            into.stage_power_this_turn[slot] = (delta.power_this_turn as i16).into();
            into.stage_soul[slot] = (printed.souls.of(card) + delta.soul).into();
            into.stage_level[slot] = (printed.levels.of(card) + i16::from(delta.level)).into();
            into.stage_flags[slot] = small(delta.flags as usize % (1 << FLAGS_PER_CELL));
            into.stage_more_flags[slot] = small(delta.flags as usize >> FLAGS_PER_CELL);
            into.stage_from_hand[slot] = count(stage.from_hand).into();
            largest |= power as u32 | delta.power.unsigned_abs() | delta.power_this_turn.unsigned_abs();
        }
        largest < MODEST_POWER as u32
    }

    #[inline(always)]
    fn look_up<T: Cell>(self, column: &Column, pile: &Pile, len: usize, into: &mut [T; DECK_SIZE]) {
        into.iter_mut().zip(pile.0).take(len).for_each(|(cell, card)| *cell = column.of(card).into());
    }

    #[inline(always)]
    fn add<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        card: Card,
        place: i16,
        depth: usize,
    ) {
        into.cards[self.len] = ids.of(card).into();
        into.places[self.len] = place.into();
        into.depths[self.len] = small(depth);
        self.len += 1;
    }

    #[inline(always)]
    fn unordered<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, cards: SideSet, place: i16) {
        for card in cards.of(Default::default()) {
            (into.cards[self.len], into.places[self.len]) = (ids.of(card).into(), place.into());
            self.len += 1;
        }
    }

    #[inline(always)]
    fn whole<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        (pile, len): (&Pile, usize),
        place: i16,
    ) {
        (1..len + 1).for_each(|depth| self.add(ids, into, pile.at(len - depth), place, depth));
    }

    #[inline(always)]
    fn part<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        (pile, len): (&Pile, usize),
        mut cards: SideSet,
        place: i16,
    ) {
        let mut depth = 0;
        while cards.any() {
            depth += 1;
            let card = pile.at(len - depth);
            if cards.has(card) {
                cards -= card.into();
                self.add(ids, into, card, place, depth);
            }
        }
    }

    #[inline(always)]
    fn finish<T: Cell>(self, _: &Column, _: &mut SideSection<T>) {}
}
