//! The writer that any processor can use.

use super::*;
use crate::ids::{DECK_SIZE, SideSet};

#[derive(Clone, Copy)]
pub struct Portable;

impl CardWriter for Portable {
    #[inline(always)]
    fn stage<T: Cell>(self, printed: &Columns, stage: Stage, into: &mut SideSection<T>) -> bool {
        let mut largest = 0;
        for (slot, &card) in stage.cards.iter().enumerate() {
            let delta = stage.deltas[slot];
            into.stage_card[slot] = printed.ids.of(card).into();
            into.stage_power[slot] = printed.powers.of(card).wrapping_add(delta.power as i16).into();
            into.stage_power_this_turn[slot] = (delta.power_this_turn as i16).into();
            into.stage_soul[slot] = (printed.souls.of(card) + delta.soul).into();
            into.stage_level[slot] = (printed.levels.of(card) + i16::from(delta.level)).into();
            largest |= printed.powers.of(card) as u32
                | delta.power.unsigned_abs()
                | delta.power_this_turn.unsigned_abs();
            if delta.flags != 0 {
                into.stage_flags[slot] = small(delta.flags as usize % (1 << FLAGS_PER_CELL));
                into.stage_more_flags[slot] = small(delta.flags as usize >> FLAGS_PER_CELL);
            }
        }
        for (slot, &card) in stage.cards.iter().enumerate() {
            let count = |set: SideSet| i16::from(set.has(card));
            into.stage_state[slot] =
                (count(stage.occupied) + count(stage.rested) + 2 * count(stage.reversed)).into();
            into.stage_from_hand[slot] = count(stage.from_hand).into();
        }
        largest < MODEST_POWER as u32
    }

    #[inline(always)]
    fn hand<T: Cell>(self, printed: &Columns, (pile, len): (&Pile, usize), into: &mut HandSection<T>) {
        for (index, &card) in pile.0[..len].iter().enumerate() {
            (into.card[index], into.level[index], into.cost[index]) =
                (printed.ids.of(card).into(), printed.levels.of(card).into(), printed.costs.of(card).into());
        }
    }

    #[inline(always)]
    fn list(self, ids: &Column) -> impl ListWriter {
        OneByOne { ids, cards: [0; _], places: [0; _], depths: [0; _], len: 0 }
    }
}

struct OneByOne<'a> {
    ids: &'a Column,
    cards: [i16; DECK_SIZE],
    places: [u8; DECK_SIZE],
    depths: [u8; DECK_SIZE],
    len: usize,
}

impl ListWriter for OneByOne<'_> {
    #[inline(always)]
    fn add(&mut self, wanted: bool, card: Card, place: i16, depth: usize) {
        if wanted {
            (self.cards[self.len], self.places[self.len]) = (self.ids.of(card), place as u8);
            self.depths[self.len] = depth as u8;
            self.len += 1;
        }
    }

    #[inline(always)]
    fn unordered(&mut self, cards: SideSet, place: i16) {
        cards.of(Seat::default()).for_each(|card| self.add(true, card, place, 0));
    }

    #[inline(always)]
    fn unseen(&mut self, cards: SideSet, piles: u8) {
        cards.of(Seat::default()).for_each(|card| self.add(true, card, UNSEEN, piles.into()));
    }

    #[inline(always)]
    fn whole(&mut self, (pile, len): (&Pile, usize), place: i16) {
        for depth in 1..len + 1 {
            self.add(true, pile.at(len - depth), place, depth);
        }
    }

    #[inline(always)]
    fn part(&mut self, (pile, len): (&Pile, usize), mut cards: SideSet, place: i16) {
        let mut depth = 0;
        while cards.any() {
            depth += 1;
            let card = pile.at(len - depth);
            self.add(cards.has(card), card, place, depth);
            cards -= card.into();
        }
    }

    #[inline(always)]
    fn finish<T: Cell, P: Small>(&mut self, into: ListCells<T, P>) -> usize {
        *into.cards = self.cards.map(T::from);
        (*into.places, *into.depths) = (self.places.map(P::from), self.depths.map(P::from));
        self.len
    }
}
