//! The list of one side's cards that the viewer knows of.

use super::{
    Cell, LEVEL_FACE_DOWN, Lister, MARKER_FACE_DOWN, MEMORY_FACE_DOWN, Observer, SideSection, UNSEEN,
    place_of,
};
use crate::ids::{Card, CardSet, Seat};
use crate::program::Zone;

impl Observer<'_> {
    pub(super) fn place(&self, card: Card) -> i16 {
        match (self.game.board.zone(card), self.game.board.face_down.has(card)) {
            (Zone::Level, true) => LEVEL_FACE_DOWN,
            (Zone::Memory, true) => MEMORY_FACE_DOWN,
            (Zone::Markers, true) => MARKER_FACE_DOWN,
            (zone, _) => place_of(zone),
        }
    }

    /// Lists them all but the viewer's hand and the characters in the slots.
    #[inline(always)]
    pub(super) fn known_cards<T: Cell>(&self, seat: Seat, into: &mut SideSection<T>, mut list: impl Lister) {
        let (board, known) = (&self.game.board, &self.game.knowledge[self.viewer]);
        let (ids, own) = (self.setup.matchup.ids.of(seat), |cards: CardSet| cards[seat].0);
        let (located, face_down) = (own(self.located), own(board.face_down));
        let (unplaced, all_in) = (own(known.in_pile) & !located, |zone| own(board.all_in(zone)));

        list.unordered(ids, into, all_in(Zone::WaitingRoom), place_of(Zone::WaitingRoom));
        list.whole(ids, into, board.pile(seat, Zone::Clock), place_of(Zone::Clock));
        if face_down == 0 {
            list.whole(ids, into, board.pile(seat, Zone::Level), place_of(Zone::Level));
        } else {
            for (&card, depth) in board.pile(seat, Zone::Level).iter().rev().zip(1..) {
                if self.located.has(card) {
                    list.add(ids, into, card, self.place(card), depth);
                }
            }
        }
        list.part(
            ids,
            into,
            board.pile(seat, Zone::Stock),
            all_in(Zone::Stock) & located,
            place_of(Zone::Stock),
        );
        list.part(
            ids,
            into,
            board.pile(seat, Zone::Deck),
            all_in(Zone::Deck) & located,
            place_of(Zone::Deck),
        );
        list.unordered(ids, into, all_in(Zone::Deck) & unplaced, place_of(Zone::Deck));
        list.whole(ids, into, board.pile(seat, Zone::Climax), place_of(Zone::Climax));
        list.whole(ids, into, board.pile(seat, Zone::Resolution), place_of(Zone::Resolution));
        if seat != self.viewer {
            list.unordered(ids, into, all_in(Zone::Hand) & (located | unplaced), place_of(Zone::Hand));
        }
        list.unordered(ids, into, all_in(Zone::Memory) & !face_down, place_of(Zone::Memory));
        if face_down | all_in(Zone::Markers) | own(board.covered) != 0 {
            let slot = |card: Card| board.slot(card);
            list.unordered(ids, into, all_in(Zone::Memory) & located & face_down, MEMORY_FACE_DOWN);
            for &card in board.pile(seat, Zone::Markers).iter().filter(|&&card| self.located.has(card)) {
                list.add(ids, into, card, self.place(card), 1 + slot(board.host(card)).index());
            }
            for &card in board.pile(seat, Zone::Stage).iter().filter(|&&card| board.covered.has(card)) {
                list.add(ids, into, card, place_of(Zone::Stage), 1 + slot(card).index());
            }
        }
        list.unordered(ids, into, own(known.listed) & !located & !unplaced, UNSEEN);
        list.finish(ids, into);
    }
}
