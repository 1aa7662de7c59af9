//! The order of each zone's cards.
//!
//! All of a side's piles share two cache lines. Each has some room to grow, and when one runs out they are spaced afresh.

use crate::ids::{Card, DECK_SIZE, Seat};
use crate::program::Zone;
use std::ops::Range;
use strum::EnumCount;

/// How many cards are handled at once, as the bytes of a word. Hands and stages are seldom larger.
pub(crate) const WORD: usize = 8;
/// The places that one side's piles share. A word read at the last of them stays within the array.
const ROOM: usize = (256 - WORD) / 2;

/// How many more cards a pile is given room for, while there is any to give.
const fn slack(zone: usize) -> usize {
    let mut slack = [2; Zone::COUNT];
    (slack[Zone::Hand as usize], slack[Zone::Clock as usize], slack[Zone::Stock as usize]) = (6, 7, 7);
    (slack[Zone::Stage as usize], slack[Zone::Resolution as usize], slack[Zone::WaitingRoom as usize]) =
        (5, 6, 8);
    slack[zone]
}

const _: () = assert!(ROOM >= 2 * DECK_SIZE, "all of a side's cards can go to any pile at once");

/// One zone's cards in order of arrival, so the top card is last.
#[derive(Clone, Copy)]
pub struct Pile<'a> {
    all: &'a [Card; 256],
    start: u8,
    len: u8,
}

impl<'a> Pile<'a> {
    /// How many cards it has.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.len.into()
    }

    /// The cards.
    #[inline(always)]
    pub fn cards(self) -> &'a [Card] {
        &self.all[self.start.into()..][..self.count()]
    }

    /// The card with so many below it. Past the top lie other cards.
    #[inline(always)]
    pub(crate) fn at(self, height: usize) -> Card {
        self.all[usize::from(self.start.wrapping_add(height as u8))]
    }

    /// The cards from this height on, which is at most the pile's.
    #[inline(always)]
    pub(crate) fn word(self, height: usize) -> [Card; WORD] {
        let start = (usize::from(self.start) + height).min(2 * ROOM);
        *self.all[start..].first_chunk().expect("a word follows the last place")
    }

    #[inline(always)]
    fn bottom(self) -> u64 {
        u64::from_le_bytes(self.word(0).map(|card| card.0))
    }

    /// How many cards are below one of its own.
    #[inline(always)]
    pub(crate) fn height(self, card: Card) -> usize {
        if self.count() > WORD {
            return self.cards().iter().rposition(|&other| other == card).expect("a card is in its pile");
        }
        // Cards are below 128, so subtracting 1 from each byte first sets a high bit where the byte was 0.
        let ones = u64::from_le_bytes([1; WORD]);
        let differences = self.bottom() ^ (ones * u64::from(card.0));
        (differences.wrapping_sub(ones) & ones << 7).trailing_zeros() as usize / 8
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Piles {
    /// For each side, the size of each zone, and then zeros.
    counts: [[u8; 16]; 2],
    /// Where each of its piles starts, and then where its places end.
    starts: [[u8; 16]; 2],
    cards: [Card; 256],
}

impl Default for Piles {
    fn default() -> Piles {
        let mut piles = Piles { counts: [[0; _]; 2], starts: [[0; _]; 2], cards: [Card::NONE; _] };
        Seat::BOTH.into_iter().for_each(|seat| piles.space_out(seat, Zone::Deck, DECK_SIZE));
        piles
    }
}

impl Piles {
    #[inline(always)]
    pub fn of(&self, seat: Seat, zone: Zone) -> Pile<'_> {
        Pile {
            all: &self.cards,
            start: self.starts[seat][zone as usize],
            len: self.counts[seat][zone as usize],
        }
    }

    #[inline(always)]
    pub fn counts(&self, seat: Seat) -> &[u8; 16] {
        &self.counts[seat]
    }

    #[inline(always)]
    fn places(&self, seat: Seat, zone: Zone) -> Range<usize> {
        let Pile { start, len, .. } = self.of(seat, zone);
        start.into()..usize::from(start) + usize::from(len)
    }

    /// The pile, to be put in another order.
    pub fn cards_mut(&mut self, seat: Seat, zone: Zone) -> &mut [Card] {
        let places = self.places(seat, zone);
        &mut self.cards[places]
    }

    /// Makes the pile so many cards higher, and returns the place of the first of them.
    #[inline(always)]
    pub fn grow(&mut self, seat: Seat, zone: Zone, more: usize) -> usize {
        if self.places(seat, zone).end + more > self.starts[seat][zone as usize + 1].into() {
            self.space_out(seat, zone, more);
        }
        let end = self.places(seat, zone).end;
        self.counts[seat][zone as usize] += more as u8;
        end
    }

    /// Gives each pile its slack, and this one room for so many more and all that is left.
    #[cold]
    fn space_out(&mut self, seat: Seat, growing: Zone, more: usize) {
        let (old, counts) = (*self, self.counts[seat].map(usize::from));
        let (mut left, mut rooms) = (ROOM - counts.iter().sum::<usize>() - more, counts);
        for (zone, room) in rooms[..Zone::COUNT].iter_mut().enumerate() {
            let given = slack(zone).min(left);
            (*room, left) = (*room + given, left - given);
        }
        rooms[growing as usize] += more + left;
        let mut start = seat.index() * ROOM;
        for zone in 0..=Zone::COUNT {
            let cards = &old.cards[old.starts[seat][zone].into()..][..counts[zone]];
            self.cards[start..][..cards.len()].copy_from_slice(cards);
            (self.starts[seat][zone], start) = (start as u8, start + rooms[zone]);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, seat: Seat, zone: Zone, card: Card) {
        let place = self.grow(seat, zone, 1);
        self.cards[place % 256] = card;
    }

    /// Puts the card in with so many below it, or else on top.
    pub fn insert(&mut self, seat: Seat, zone: Zone, height: usize, card: Card) {
        self.push(seat, zone, card);
        let pile = self.cards_mut(seat, zone);
        let height = height.min(pile.len() - 1);
        pile[height..].rotate_right(1);
    }

    /// Takes one of its cards out of the pile, and closes the gap.
    #[inline(always)]
    pub fn remove(&mut self, seat: Seat, zone: Zone, card: Card) {
        let (pile, places) = (self.of(seat, zone), self.places(seat, zone));
        // These are nearly always left from the top.
        let is_stack = matches!(zone, Zone::Deck | Zone::Stock | Zone::WaitingRoom | Zone::Resolution);
        if is_stack && pile.at(pile.count() - 1) == card {
        } else if pile.count() > WORD {
            let place = places.start + pile.height(card);
            self.cards.copy_within(place + 1..places.end, place);
        } else {
            let from = |height: usize| u64::MAX << (8 * (height % WORD));
            let (cards, moving) = (pile.bottom(), from(pile.height(card)) & !from(pile.count() - 1));
            let closed = (cards & !moving) | (cards >> 8 & moving);
            self.cards[places.start.min(2 * ROOM)..][..WORD].copy_from_slice(&closed.to_le_bytes().map(Card));
        }
        self.counts[seat][zone as usize] -= 1;
    }

    /// Moves the cards at these heights of a pile to the top of another, and visits each.
    #[inline(always)]
    pub fn shift(
        &mut self,
        seat: Seat,
        from: Zone,
        heights: Range<usize>,
        to: Zone,
        mut visit: impl FnMut(Card),
    ) {
        let target = self.grow(seat, to, heights.len());
        let Range { start, end } = self.places(seat, from);
        for (index, height) in heights.clone().enumerate() {
            let card = self.cards[(start + height) % 256];
            self.cards[(target + index) % 256] = card;
            visit(card);
        }
        if start + heights.end < end {
            self.cards.copy_within(start + heights.end..end, start + heights.start);
        }
        self.counts[seat][from as usize] -= heights.len() as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::sorting_draws;
    use strum::VariantArray;

    #[test]
    fn any_moves_leave_every_pile_as_a_list_of_its_own_would_be() {
        let (mut below, mut piles) = (sorting_draws(0, Seat::BOTH[0]), Piles::default());
        let mut lists: [[Vec<Card>; Zone::COUNT]; 2] = Default::default();
        for (seat, index) in
            Seat::BOTH.into_iter().flat_map(|seat| (0..DECK_SIZE as u8).map(move |index| (seat, index)))
        {
            piles.push(seat, Zone::Deck, Card::at(seat, index));
            lists[seat][Zone::Deck as usize].push(Card::at(seat, index));
        }
        for _ in 0..30_000 {
            let (seat, [from, to]) =
                (Seat::BOTH[below(2)], [(); 2].map(|()| Zone::VARIANTS[below(Zone::COUNT)]));
            let (len, own) = (lists[seat][from as usize].len(), &mut lists[seat]);
            if len > 0 && from != to && below(4) == 0 {
                let start = below(len) * below(2);
                let heights = start..len - below(len - start) * below(2);
                let moved: Vec<Card> = own[from as usize].drain(heights.clone()).collect();
                own[to as usize].extend(moved);
                piles.shift(seat, from, heights, to, |_| {});
            } else if len > 0 {
                let height = below(len);
                let card = own[from as usize].remove(height);
                assert_eq!(piles.of(seat, from).height(card), height);
                piles.remove(seat, from, card);
                let height = below(own[to as usize].len() + 1);
                own[to as usize].insert(height, card);
                piles.insert(seat, to, height, card);
            }
            for (seat, &zone) in
                Seat::BOTH.into_iter().flat_map(|seat| Zone::VARIANTS.iter().map(move |zone| (seat, zone)))
            {
                assert_eq!(piles.of(seat, zone).cards(), lists[seat][zone as usize]);
            }
        }
    }
}
