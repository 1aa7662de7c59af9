//! The list of one side's cards that the viewer knows of. Most of an observation's time goes here.

use super::{
    Cell, LEVEL_FACE_DOWN, MARKER_FACE_DOWN, MEMORY_FACE_DOWN, Observer, SideSection, UNSEEN, place_of, small,
};
use crate::ids::{Card, CardSet, PerCard, Seat};
use crate::program::Zone;

struct Listing<'a, T> {
    into: &'a mut SideSection<T>,
    ids: &'a PerCard<u16>,
    seat: Seat,
    len: usize,
}

impl<T: Cell> Listing<'_, T> {
    #[inline(always)]
    fn add(&mut self, card: Card, place: i16, depth: usize) {
        self.into.cards[self.len] = T::from(self.ids[card] as i16);
        self.into.places[self.len] = T::from(place);
        self.into.depths[self.len] = small(depth);
        self.len += 1;
    }

    /// By library id, which says nothing about how the cards lie.
    #[inline(always)]
    fn unordered(&mut self, cards: CardSet, place: i16) {
        for card in cards.owned_by(self.seat) {
            self.into.cards[self.len] = T::from(self.ids[card] as i16);
            self.into.places[self.len] = T::from(place);
            self.len += 1;
        }
    }

    #[inline(always)]
    fn whole(&mut self, pile: &[Card], place: i16) {
        pile.iter().rev().zip(1..).for_each(|(&card, depth)| self.add(card, place, depth));
    }

    /// Those of the pile's cards that are among `cards`, which holds no others.
    #[inline(always)]
    fn part(&mut self, pile: &[Card], mut cards: CardSet, place: impl Fn(Card) -> i16) {
        let mut depth = 0;
        while cards.any() {
            depth += 1;
            let card = pile[pile.len() - depth];
            if cards.has(card) {
                cards -= card.into();
                self.add(card, place(card), depth);
            }
        }
    }
}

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
    pub(super) fn known_cards<T: Cell>(&self, seat: Seat, into: &mut SideSection<T>) {
        let (board, known) = (&self.game.board, &self.game.knowledge[self.viewer]);
        let mut list = Listing { into, ids: &self.setup.matchup.ids, seat, len: 0 };
        let located = self.located & seat.cards();
        let unplaced = known.in_pile - located;
        let located_in = |zone| board.all_in(zone) & located;
        let all_face_up = (board.face_down & seat.cards()).is_empty();

        list.unordered(board.all_in(Zone::WaitingRoom), place_of(Zone::WaitingRoom));
        list.whole(board.pile(seat, Zone::Clock), place_of(Zone::Clock));
        if all_face_up {
            list.whole(board.pile(seat, Zone::Level), place_of(Zone::Level));
        } else {
            list.part(board.pile(seat, Zone::Level), located_in(Zone::Level), |card| self.place(card));
        }
        let stock = board.pile(seat, Zone::Stock);
        if located_in(Zone::Stock) == board.cards_in(seat, Zone::Stock) {
            list.whole(stock, place_of(Zone::Stock));
        } else {
            list.part(stock, located_in(Zone::Stock), |_| place_of(Zone::Stock));
        }
        list.part(board.pile(seat, Zone::Deck), located_in(Zone::Deck), |_| place_of(Zone::Deck));
        list.unordered(board.all_in(Zone::Deck) & unplaced, place_of(Zone::Deck));
        list.whole(board.pile(seat, Zone::Climax), place_of(Zone::Climax));
        list.whole(board.pile(seat, Zone::Resolution), place_of(Zone::Resolution));
        if seat != self.viewer {
            list.unordered(board.all_in(Zone::Hand) & (located | unplaced), place_of(Zone::Hand));
        }
        list.unordered(board.all_in(Zone::Memory) - board.face_down, place_of(Zone::Memory));
        if !all_face_up || board.count(seat, Zone::Markers) > 0 || board.covered.any() {
            let slot = |card: Card| board.spots[card].slot;
            list.unordered(located_in(Zone::Memory) & board.face_down, MEMORY_FACE_DOWN);
            for &card in board.pile(seat, Zone::Markers).iter().filter(|&&card| located.has(card)) {
                list.add(card, self.place(card), 1 + slot(board.spots[card].host).index());
            }
            for &card in board.pile(seat, Zone::Stage).iter().filter(|&&card| board.covered.has(card)) {
                list.add(card, place_of(Zone::Stage), 1 + slot(card).index());
            }
        }
        list.unordered(known.listed - located - unplaced, UNSEEN);
    }
}
