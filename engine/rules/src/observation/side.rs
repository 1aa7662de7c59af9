//! One player's side of the table.

use super::{
    CardWriter, Cell, GRANTS_SHOWN, ListCells, ListWriter, Observer, SideSection, Stage, UNSEEN, small,
};
use crate::ids::{Card, Seat};
use crate::program::{Stat, Zone};
use crate::state::effects::Waiting;

impl Observer<'_> {
    /// What every side has. Returns whether that leaves its powers to be written.
    #[inline(always)]
    pub(super) fn side<T: Cell>(
        &self,
        seat: Seat,
        is_own: bool,
        into: &mut SideSection<T>,
        writer: impl CardWriter,
    ) -> bool {
        let (board, matchup) = (&self.game.board, self.setup.matchup);
        into.pile_sizes = std::array::from_fn(|zone| small(board.counts(seat)[zone].into()));
        into.waiting_room_climaxes =
            small((board.side(seat, Zone::WaitingRoom) & matchup.climaxes[seat]).len());
        into.climax = self.id(board.climax(seat));
        let is_modest = writer.stage(&matchup.columns[seat], self.stage(seat), into);
        let mut list = writer.list(&matchup.columns[seat].ids);
        self.known_cards(seat, is_own, &mut list);
        list.unordered(self.unseen(seat), UNSEEN);
        list.finish(ListCells { cards: &mut into.cards, places: &mut into.places, depths: &mut into.depths });
        !is_modest
    }

    #[inline(always)]
    pub(super) fn stage(&self, seat: Seat) -> Stage<'_> {
        let board = &self.game.board;
        Stage {
            cards: board.occupants(seat),
            deltas: std::array::from_fn(|slot| self.game.delta(board.occupants(seat)[slot])),
            occupied: board.side(seat, Zone::Stage),
            rested: board.rested[seat],
            reversed: board.reversed[seat],
            from_hand: board.from_hand_this_turn[seat],
        }
    }

    /// Whether [`Self::rarities`] has anything to write, but for powers.
    #[inline(always)]
    pub(super) fn has_rarities(&self) -> bool {
        let game = self.game;
        (game.board.all_in(Zone::Markers) | game.derived.labelled).any() | !game.uses.is_empty()
    }

    /// What few sides have: markers, abilities with a limit, labels and great powers.
    #[inline(never)]
    pub(super) fn rarities<T: Cell>(&mut self, seat: Seat, into: &mut SideSection<T>) {
        let (game, board) = (self.game, &self.game.board);
        for (slot, &card) in board.occupants(seat).iter().enumerate() {
            into.stage_power[slot] = self.large(game.stat(self.setup, card, Stat::Power));
            into.stage_power_this_turn[slot] = self.large(game.delta(card).power_this_turn);
        }
        for &marker in board.pile(seat, Zone::Markers) {
            self.in_slot(board.host(marker), &mut into.stage_markers, |markers| markers + 1);
        }
        for used in game.uses.iter().filter(|used| used.held.card.owner() == seat) {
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
        self.game.waiting.iter().filter(is_open).for_each(&mut add);
        self.game.delayed.iter().for_each(|delayed| add(&delayed.waiting));
    }
}
