//! One player's side of the table.

use super::{CardList, Cell, FLAGS_PER_CELL, GRANTS_SHOWN, ListCells, Observer, SideSection, UNSEEN, small};
use crate::catalog::code::Alteration;
use crate::catalog::reads::Tier;
use crate::ids::{Card, Seat};
use crate::program::{Stat, Zone};
use crate::state::effects::{Held, Waiting};

/// The character in a slot, with every effect. An empty slot's numbers are all 0.
pub(super) struct Character {
    pub id: i16,
    /// 1 + its state.
    pub state: u8,
    pub from_hand: u8,
    pub power: i32,
    pub soul: i16,
    pub level: i16,
    pub flags: u32,
}

impl Observer<'_> {
    #[inline(always)]
    pub(super) fn character(&self, seat: Seat, slot: usize) -> Character {
        let (board, card) = (&self.game.board, self.game.board.occupants(seat)[slot]);
        let (face, delta) = (&self.setup.matchup.faces[card], self.game.delta(card));
        let [occupied, rested, reversed, from_hand] =
            [&board.all_in(Zone::Stage), &board.rested, &board.reversed, &board.from_hand_this_turn]
                .map(|set| u8::from(set[seat].has(card)));
        Character {
            id: self.id(card),
            state: occupied + rested + 2 * reversed,
            from_hand,
            power: face.power + delta.power,
            soul: i16::from(face.soul) + delta.soul,
            level: i16::from(face.level) + i16::from(delta.level),
            flags: delta.flags,
        }
    }

    /// Visits each change of a number that ends with the turn or sooner.
    #[inline(always)]
    pub(super) fn for_each_brief_change(&self, mut visit: impl FnMut(Card, Stat, i32)) {
        for modifier in self.game.tables.modifiers() {
            if let (Alteration::Stat(stat, amount), ..=1) = (modifier.alteration, modifier.turns) {
                visit(modifier.card, stat, amount);
            }
        }
    }

    /// The abilities that the seat's cards have been granted.
    #[inline(always)]
    pub(super) fn granted(&self, seat: Seat) -> &[Held] {
        let derived = &self.game.derived;
        if derived.tier(Tier::Abilities).altered[seat].any() { &derived.gains[seat].abilities } else { &[] }
    }

    /// What every side has.
    #[inline(always)]
    pub(super) fn side<T: Cell>(
        &mut self,
        seat: Seat,
        is_own: bool,
        into: &mut SideSection<T>,
        mut list: impl CardList,
    ) {
        let (board, matchup) = (&self.game.board, self.setup.matchup);
        self.known_cards(seat, is_own, &mut list);
        if self.unseen(seat).any() {
            list.unordered(self.unseen(seat), UNSEEN, 0);
        }
        into.pile_sizes = std::array::from_fn(|zone| small(board.counts(seat)[zone].into()));
        into.waiting_room_climaxes =
            small((board.side(seat, Zone::WaitingRoom) & matchup.climaxes[seat]).len());
        into.climax = self.id(board.climax(seat));
        for slot in 0..into.stage_card.len() {
            let Character { id, state, from_hand, power, soul, level, flags } = self.character(seat, slot);
            (into.stage_card[slot], into.stage_power[slot]) = (id.into(), self.large(power));
            (into.stage_state[slot], into.stage_from_hand[slot]) = (state.into(), from_hand.into());
            (into.stage_soul[slot], into.stage_level[slot]) = (soul.into(), level.into());
            into.stage_flags[slot] = small(flags as usize % (1 << FLAGS_PER_CELL));
            into.stage_more_flags[slot] = small(flags as usize >> FLAGS_PER_CELL);
        }
        let cells = ListCells { cards: &mut into.cards, places: &mut into.places, depths: &mut into.depths };
        list.finish(matchup.ids.of(seat), cells);
    }

    #[inline(always)]
    pub(super) fn powers_this_turn<T: Cell>(
        &mut self,
        own: &mut SideSection<T>,
        opponent: &mut SideSection<T>,
    ) {
        let mut powers = [[0i32; 5]; 2];
        self.for_each_brief_change(|card, stat, amount| {
            if let Some(slot) = self.slot_of(card) {
                let sum = &mut powers[card.owner()][slot];
                *sum = sum.saturating_add(amount * i32::from(stat == Stat::Power));
            }
        });
        own.stage_power_this_turn = powers[self.viewer].map(|power| self.large(power));
        opponent.stage_power_this_turn = powers[self.viewer.other()].map(|power| self.large(power));
    }

    /// Whether [`Self::rarities`] has anything to write.
    #[inline(always)]
    pub(super) fn has_rarities(&self) -> bool {
        let game = self.game;
        (game.board.all_in(Zone::Markers) | game.derived.labelled).any() | !game.tables.uses().is_empty()
    }

    /// What few sides have: markers, abilities with a limit, and labels.
    #[inline(never)]
    pub(super) fn rarities<T: Cell>(&mut self, seat: Seat, into: &mut SideSection<T>) {
        let (game, board) = (self.game, &self.game.board);
        for &marker in board.pile(seat, Zone::Markers) {
            self.in_slot(board.host(marker), &mut into.stage_markers, |markers| markers + 1);
        }
        for used in game.tables.uses().iter().filter(|used| used.held.card.owner() == seat) {
            let number = self.setup.catalog[used.held.ability].number;
            self.in_slot(used.held.card, &mut into.stage_used, |bits| bits | 1 << (number - 1).clamp(0, 14));
        }
        for &(card, label) in game.derived.gains[seat].labels.iter() {
            self.in_slot(card, &mut into.stage_label_count, |count| count + 1);
            self.in_slot(card, &mut into.stage_label_card, |_| label.origin.into());
        }
    }

    #[inline(always)]
    pub(super) fn slot_of(&self, card: Card) -> Option<usize> {
        let slot = self.game.board.slot(card);
        (self.game.board.occupants(card.owner()).get(slot.index()) == Some(&card)).then_some(slot.index())
    }

    /// Changes the cell of the card's slot, if it is the character there.
    fn in_slot<T: Cell>(&mut self, card: Card, cells: &mut [T; 5], change: impl FnOnce(i32) -> i32) {
        if let Some(slot) = self.slot_of(card) {
            cells[slot] = self.large(change(cells[slot].into()));
        }
    }

    #[inline(always)]
    pub(super) fn grants<T: Cell>(&self, seat: Seat, into: &mut SideSection<T>) {
        let catalog = self.setup.catalog;
        for held in self.granted(seat) {
            let Some(slot) = self.slot_of(held.card) else { continue };
            let index = into.stage_grant_count[slot].into() as usize;
            into.stage_grant_count[slot] = small(index + 1);
            if index < GRANTS_SHOWN {
                into.stage_grant_card[slot * GRANTS_SHOWN + index] =
                    small(catalog[held.ability].origin.into());
                into.stage_grant_ability[slot * GRANTS_SHOWN + index] = T::from(catalog[held.ability].number);
            }
        }
    }

    #[inline(never)]
    pub(super) fn pending<T: Cell>(&self, own: &mut SideSection<T>, opponent: &mut SideSection<T>) {
        self.for_each_pending(|waiting| {
            let into = if waiting.source().owner() == self.viewer { &mut *own } else { &mut *opponent };
            let index = into.pending_count.into() as usize;
            into.pending_count = small(index + 1);
            if index < into.pending_card.len() {
                (into.pending_card[index], into.pending_ability[index]) =
                    self.ability(waiting.source(), waiting.ability);
            }
        });
    }

    /// The abilities that the viewer knows to be waiting, and then the delayed ones.
    pub(super) fn for_each_pending(&self, mut add: impl FnMut(&Waiting)) {
        // An AUTO of a card in a hidden zone is secret until it resolves.
        let is_open =
            |waiting: &&Waiting| waiting.cards[0].was_on_stage || self.located.has(waiting.source());
        self.game.tables.waiting().iter().filter(is_open).for_each(&mut add);
        self.game.tables.delayed().iter().for_each(|delayed| add(&delayed.waiting));
    }
}
