//! One player's side of the table.

use super::{Cell, GRANTS_SHOWN, Lister, Observer, SideSection, small};
use crate::ids::{Card, Seat};
use crate::program::{Stat, Zone};
use strum::VariantArray;

const FLAGS_PER_CELL: usize = 15;

impl Observer<'_> {
    #[inline(always)]
    pub(super) fn side<T: Cell>(&mut self, seat: Seat, into: &mut SideSection<T>, lister: impl Lister) {
        let (game, board) = (self.game, &self.game.board);
        for (size, &zone) in into.pile_sizes.iter_mut().zip(Zone::VARIANTS) {
            *size = small(board.count(seat, zone));
        }
        into.waiting_room_climaxes =
            small((board.cards_in(seat, Zone::WaitingRoom) & self.setup.matchup.climaxes).len());
        into.climax = self.id(board.top(seat, Zone::Climax).unwrap_or(Card::NONE));
        // An empty slot's cells come out as 0, with no branch.
        for (slot, &card) in board.occupants(seat).iter().enumerate() {
            self.character(card, slot, into);
        }
        for &marker in board.pile(seat, Zone::Markers).iter() {
            self.in_slot(board.host(marker), &mut into.stage_markers, |markers| markers + 1);
        }
        for used in game.uses.iter().filter(|used| used.held.card.owner() == seat) {
            let number = self.setup.catalog[used.held.ability].number;
            self.in_slot(used.held.card, &mut into.stage_used, |bits| bits | 1 << (number - 1).clamp(0, 14));
        }
        if !(game.modifiers.is_empty() && game.derived.gains[seat].abilities.is_empty()) {
            self.effects(seat, into);
        }
        if game.derived.labelled.any() {
            for &(card, label) in game.derived.gains[seat].labels.iter() {
                self.in_slot(card, &mut into.stage_label_count, |count| count + 1);
                self.in_slot(card, &mut into.stage_label_card, |_| label.origin.into());
            }
        }
        if !(game.waiting.is_empty() && game.delayed.is_empty()) {
            self.pending(seat, into);
        }
        self.known_cards(seat, into, lister);
    }

    #[inline(always)]
    fn character<T: Cell>(&mut self, card: Card, slot: usize, into: &mut SideSection<T>) {
        let (game, face) = (self.game, &self.setup.matchup.faces[card]);
        into.stage_card[slot] = self.id(card);
        into.stage_state[slot] = small(usize::from(card != Card::NONE) + game.board.state(card) as usize);
        into.stage_from_hand[slot] = small(game.board.from_hand_this_turn.has(card).into());
        let delta = game.delta(card);
        into.stage_power[slot] = self.large(delta.applied_to(face, Stat::Power));
        into.stage_power_this_turn[slot] = self.large(delta.power_this_turn);
        into.stage_soul[slot] = T::from(delta.applied_to(face, Stat::Soul) as i16);
        into.stage_level[slot] = T::from(delta.applied_to(face, Stat::Level) as i16);
        into.stage_flags[slot] = small(delta.flags as usize % (1 << FLAGS_PER_CELL));
        into.stage_more_flags[slot] = small(delta.flags as usize >> FLAGS_PER_CELL);
    }

    fn slot_of(&self, card: Card) -> Option<usize> {
        let slot = self.game.board.slot(card);
        (self.game.board.at(card.owner(), slot) == Some(card)).then_some(slot.index())
    }

    /// Changes the cell of the card's slot, if it is the character there.
    fn in_slot<T: Cell>(&mut self, card: Card, cells: &mut [T; 5], change: impl FnOnce(i32) -> i32) {
        if let Some(slot) = self.slot_of(card) {
            cells[slot] = self.large(change(cells[slot].into()));
        }
    }

    fn effects<T: Cell>(&mut self, seat: Seat, into: &mut SideSection<T>) {
        let (game, catalog) = (self.game, self.setup.catalog);
        for held in game.derived.gains[seat].abilities.iter() {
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

    fn pending<T: Cell>(&self, seat: Seat, into: &mut SideSection<T>) {
        // An AUTO of a card in a hidden zone is secret until it resolves.
        let waiting = self
            .game
            .waiting
            .iter()
            .filter(|waiting| waiting.cards[0].was_on_stage || self.located.has(waiting.source()));
        let all = waiting.chain(self.game.delayed.iter().map(|delayed| &delayed.waiting));
        for (index, waiting) in all.filter(|waiting| waiting.source().owner() == seat).enumerate() {
            into.pending_count = small(index + 1);
            if index < into.pending_card.len() {
                (into.pending_card[index], into.pending_ability[index]) =
                    self.ability(waiting.source(), waiting.ability);
            }
        }
    }
}
