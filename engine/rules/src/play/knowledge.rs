//! What each seat learns as cards move, are shuffled and are shown.

use super::Table;
use crate::catalog::reads::{Reads, Tier};
use crate::event::Event;
use crate::ids::{Card, CardSet, Seat, SideSet};
use crate::program::Zone;
use crate::random;
use crate::state::board::Destination;

impl Table<'_> {
    /// The card has left `pile`, which is in `from`.
    #[inline(always)]
    pub(super) fn witness(&mut self, card: Card, pile: SideSet, from: Zone, to: Destination) {
        let (seat, matchup) = (card.owner(), self.setup.matchup);
        for is_owner in [true, false] {
            let known = &mut self.game.knowledge[seat.other_if(!is_owner)];
            if from.shows(is_owner, true) {
                // It was located already.
            } else if to.zone().shows(is_owner, to.is_face_down()) || known.shown.has(card) {
                known.locate(card, (from, pile), matchup, is_owner);
            } else if from != to.zone() {
                known.lose_one(card, (from, pile), to.zone(), matchup);
            }
        }
        if to.zone() == Zone::Hand {
            self.game.knowledge[seat.other()].mix_side(seat, card.into(), Zone::Hand);
        }
    }

    /// Turns cards of the level zone and memory face up or down, and returns those that were not so already.
    pub(crate) fn turn_over(&mut self, cards: CardSet, up: bool) -> CardSet {
        let board = &self.game.board;
        let cards = cards & (board.all_in(Zone::Level) | board.all_in(Zone::Memory));
        let turning = if up { cards & board.face_down } else { cards - board.face_down };
        if up {
            Seat::BOTH.into_iter().for_each(|viewer| self.show_all(viewer, turning, true));
            self.game.board.face_down -= turning;
        } else {
            self.game.board.face_down |= turning;
        }
        for (seat, tier) in Seat::BOTH.into_iter().flat_map(|seat| Tier::ALL.map(|tier| (seat, tier))) {
            self.game.derived.staleness.note_effect(seat, tier, true);
        }
        turning
    }

    /// Shuffles a deck or a stock.
    pub(crate) fn shuffle(&mut self, seat: Seat, zone: Zone) {
        let game = &mut *self.game;
        random::shuffle(game.board.sorted(seat, zone), game.seed, seat, game.shuffles[seat]);
        game.shuffles[seat] += 1;
        game.derived.staleness.note(seat, Reads::zone(zone));
        let cards = game.board.cards_in(seat, zone);
        if zone == Zone::Deck {
            game.knowledge.iter_mut().for_each(|known| known.mix(cards));
            self.emit(|| Event::Shuffles { seat });
        } else {
            game.knowledge.iter_mut().for_each(|known| known.mix_stock(cards));
        }
    }

    /// An ordered pile's cards are shown in their order, and the others by number.
    pub(crate) fn show_all(&mut self, viewer: Seat, cards: CardSet, in_place: bool) {
        let stock = cards & self.game.board.all_in(Zone::Stock);
        (cards - stock).into_iter().for_each(|card| self.show(viewer, card, in_place));
        for seat in Seat::BOTH.into_iter().filter(|seat| (stock & seat.cards()).any()) {
            for height in 0..self.game.board.count(seat, Zone::Stock) {
                let card = self.game.board.padded(seat, Zone::Stock).at(height);
                if stock.has(card) {
                    self.show(viewer, card, true);
                }
            }
        }
    }

    /// `viewer` looks through a deck whose order nobody knows.
    pub(crate) fn show_deck(&mut self, viewer: Seat, deck: CardSet) {
        if deck[viewer.other()].any() || self.sink.is_some() {
            deck.into_iter().for_each(|card| self.show(viewer, card, false));
        }
        for side in Seat::BOTH.into_iter().filter(|&side| deck[side].any()) {
            self.game.knowledge[viewer].learn_deck(side, deck[side], self.setup.matchup);
        }
    }

    /// `viewer` sees what the card is and, with `in_place`, exactly where it lies.
    pub(crate) fn show(&mut self, viewer: Seat, card: Card, in_place: bool) {
        let (zone, matchup) = (self.game.board.zone(card), self.setup.matchup);
        let (pile, is_own) = (self.game.board.side(card.owner(), zone), card.owner() == viewer);
        if self.game.board.is_visible(card, viewer) {
            return;
        }
        if zone == Zone::Hand || (zone == Zone::Deck && !in_place) {
            self.game.knowledge[viewer].show(card, (zone, pile), matchup, is_own);
        } else {
            self.game.knowledge[viewer].locate(card, (zone, pile), matchup, is_own);
        }
        self.emit(|| Event::Sees { seat: viewer, card: matchup.ids[card] });
    }
}
