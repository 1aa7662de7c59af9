//! The writer that any processor can use.

use super::*;
use crate::ids::SideSet;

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
    fn list<T: Cell>(self, ids: &Column, into: &mut SideSection<T>) -> impl ListWriter {
        OneByOne { ids, into, len: 0 }
    }
}

struct OneByOne<'a, 'b, T> {
    ids: &'a Column,
    into: &'b mut SideSection<T>,
    len: usize,
}

impl<T: Cell> ListWriter for OneByOne<'_, '_, T> {
    #[inline(always)]
    fn add(&mut self, wanted: bool, card: Card, place: i16, depth: usize) {
        if wanted {
            (self.into.cards[self.len], self.into.places[self.len]) =
                (self.ids.of(card).into(), place.into());
            self.into.depths[self.len] = small(depth);
            self.len += 1;
        }
    }

    #[inline(always)]
    fn unordered(&mut self, cards: SideSet, place: i16) {
        for card in cards.of(Seat::default()) {
            (self.into.cards[self.len], self.into.places[self.len]) =
                (self.ids.of(card).into(), place.into());
            self.len += 1;
        }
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
    fn finish(&mut self) {}
}
