//! One player's side of the table.

use super::{
    Cell, GRANTS_SHOWN, LEVEL_FACE_DOWN, MARKER_FACE_DOWN, MEMORY_FACE_DOWN, Observer, SideSection, UNSEEN,
    small,
};
use crate::catalog::code::Alteration;
use crate::ids::{Card, CardSet, Seat, Slot};
use crate::program::{Stat, Zone};
use strum::VariantArray;

fn place_of(zone: Zone) -> i16 {
    1 + zone as i16
}

impl Observer<'_> {
    pub(super) fn side<T: Cell>(&mut self, seat: Seat, into: &mut SideSection<T>) {
        let (game, board) = (self.game, &self.game.board);
        for (size, &zone) in into.pile_sizes.iter_mut().zip(Zone::VARIANTS) {
            *size = small(board.count(seat, zone));
        }
        into.waiting_room_climaxes =
            small((board.cards_in(seat, Zone::WaitingRoom) & self.setup.matchup.climaxes).len());
        into.climax = board.top(seat, Zone::Climax).map_or(T::ZERO, |card| self.id(card));
        for slot in Slot::ALL {
            if let Some(card) = board.at(seat, slot) {
                self.character(card, slot.index(), into);
            }
        }
        if !(game.waiting.is_empty() && game.delayed.is_empty()) {
            self.pending(seat, into);
        }
        let mut next = 0;
        self.for_each_known(seat, |card, place, depth| {
            (into.cards[next], into.places[next]) = (self.id(card), T::of(place));
            if depth != 0 {
                into.depths[next] = small(depth);
            }
            next += 1;
        });
    }

    fn character<T: Cell>(&mut self, card: Card, slot: usize, into: &mut SideSection<T>) {
        let (game, catalog) = (self.game, self.setup.catalog);
        let (delta, face) = (game.delta(card), &self.setup.matchup.faces[card]);
        into.stage_card[slot] = self.id(card);
        into.stage_state[slot] = small(1 + game.board.spots[card].state as usize);
        into.stage_power[slot] = self.large(delta.applied_to(face, Stat::Power));
        into.stage_soul[slot] = self.large(delta.applied_to(face, Stat::Soul));
        into.stage_level[slot] = self.large(delta.applied_to(face, Stat::Level));
        into.stage_flags[slot] = small(delta.flags.into());
        into.stage_from_hand[slot] = small(game.board.from_hand_this_turn.has(card).into());
        if game.board.count(card.owner(), Zone::Markers) > 0 {
            into.stage_markers[slot] = small(game.board.markers(card.into()).len());
        }
        let used = game.uses.iter().filter(|used| used.held.card == card);
        into.stage_used[slot] = T::of(
            used.fold(0, |bits, used| bits | 1 << (catalog[used.held.ability].number - 1).clamp(0, 14)),
        );
        if !game.derived.altered.has(card) {
            return;
        }
        let passing = game.modifiers.iter().filter(|modifier| modifier.card == card && modifier.turns <= 1);
        into.stage_power_this_turn[slot] =
            self.large(passing.fold(0, |sum: i32, modifier| match modifier.alteration {
                Alteration::Stat(Stat::Power, amount) => sum.saturating_add(amount),
                _ => sum,
            }));
        for (index, held) in game.derived.granted.iter().filter(|held| held.card == card).enumerate() {
            into.stage_grant_count[slot] = small(index + 1);
            if index < GRANTS_SHOWN {
                into.stage_grant_card[slot * GRANTS_SHOWN + index] =
                    small(catalog[held.ability].origin.into());
                into.stage_grant_ability[slot * GRANTS_SHOWN + index] = T::of(catalog[held.ability].number);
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

    pub fn place(&self, card: Card) -> i16 {
        match (self.game.board.zone(card), self.game.board.face_down.has(card)) {
            (Zone::Level, true) => LEVEL_FACE_DOWN,
            (Zone::Memory, true) => MEMORY_FACE_DOWN,
            (Zone::Markers, true) => MARKER_FACE_DOWN,
            (zone, _) => place_of(zone),
        }
    }

    /// Visits, with its place and depth, each card of `seat` that the viewer knows of, but for the viewer's hand
    /// and the characters in the slots. Cards in no known order come by library id.
    #[inline]
    pub fn for_each_known(&self, seat: Seat, mut visit: impl FnMut(Card, i16, usize)) {
        let (board, known) = (&self.game.board, &self.game.knowledge[self.viewer]);
        let located = self.located & seat.cards();
        let unplaced = (known.in_pile & seat.cards()) - located;
        let in_zone = |zone| board.cards_in(seat, zone);

        macro_rules! unordered {
            ($cards:expr, $place:expr) => {
                $cards.owned_by(seat).for_each(|card| visit(card, $place, 0))
            };
        }
        unordered!(in_zone(Zone::WaitingRoom), place_of(Zone::WaitingRoom));
        for zone in [Zone::Clock, Zone::Level, Zone::Stock, Zone::Deck, Zone::Climax, Zone::Resolution] {
            let mut left = in_zone(zone) & located;
            let mut pile = board.pile(seat, zone).iter().rev().zip(1..);
            while let Some((&card, depth)) = left.any().then(|| pile.next()).flatten() {
                if left.has(card) {
                    left.remove(card);
                    visit(card, if zone == Zone::Level { self.place(card) } else { place_of(zone) }, depth);
                }
            }
        }
        unordered!(in_zone(Zone::Deck) & unplaced, place_of(Zone::Deck));
        if seat != self.viewer {
            unordered!(in_zone(Zone::Hand) & (located | unplaced), place_of(Zone::Hand));
        }
        unordered!(in_zone(Zone::Memory) - board.face_down, place_of(Zone::Memory));
        if (board.face_down | in_zone(Zone::Markers)).any() {
            unordered!(in_zone(Zone::Memory) & board.face_down & located, MEMORY_FACE_DOWN);
            for &card in board.pile(seat, Zone::Markers).iter().filter(|&&card| located.has(card)) {
                visit(card, self.place(card), 1 + board.spots[board.spots[card].host].slot.index());
            }
        }
        let in_slots: CardSet = Slot::ALL.into_iter().map(|slot| board.at(seat, slot)).collect();
        for card in (in_zone(Zone::Stage) - in_slots).owned_by(seat) {
            visit(card, place_of(Zone::Stage), 1 + board.spots[card].slot.index());
        }
        unordered!(known.listed - located - unplaced, UNSEEN);
    }
}
