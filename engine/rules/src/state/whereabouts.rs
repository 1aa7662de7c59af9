//! Which hidden piles each card can be in, as far as one seat knows.
//!
//! A refresh shows what a deck holds, and so what the hand and stock hold besides. From then on a card can be in
//! another pile only if some card has gone there unseen from a pile that it could be in.
//!
//! Players cannot tell copies apart, so the sets of piles pass between copies as cards come into view. What they
//! say by card number then depends on nothing but what the seat has seen and the deck lists.

use crate::catalog::Matchup;
use crate::ids::{Card, DECK_SIZE, Seat, SideSet};
use crate::program::Zone;

/// The zones that can hide a card.
pub(crate) const HIDING_PLACES: [Zone; 6] =
    [Zone::Deck, Zone::Hand, Zone::Stock, Zone::Level, Zone::Memory, Zone::Markers];

/// Some of one side's cards for each of the [`HIDING_PLACES`].
pub(crate) type ByPile = [SideSet; HIDING_PLACES.len()];

/// Some of the [`HIDING_PLACES`], one bit each.
pub(crate) type Piles = u8;

/// The zone's index among the [`HIDING_PLACES`]. No card is ever hidden in another.
#[inline(always)]
pub(crate) fn pile_index(zone: Zone) -> usize {
    match zone {
        Zone::Deck => 0,
        Zone::Hand => 1,
        Zone::Stock => 2,
        Zone::Level => 3,
        Zone::Memory => 4,
        _ => 5,
    }
}

/// No real card, but one that stands for all those of the side that the seat has known the pile or place of, and lost.
/// Its piles owe nothing to the side's deck list, so they can be shown to the opponent.
#[inline(always)]
pub(crate) fn stray(side: Seat) -> Card {
    Card::at(side, DECK_SIZE as u8)
}

/// The cards that can be in just one pile.
#[inline(always)]
pub(crate) fn certain(possible: &ByPile) -> SideSet {
    let (once, twice) = possible.iter().fold((SideSet::EMPTY, SideSet::EMPTY), |(once, twice), &cards| {
        (once | cards, twice | (once & cards))
    });
    once - twice
}

/// For each side and pile, the cards that can be there. It says nothing of a card whose exact place is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Whereabouts(pub [ByPile; 2]);

impl Whereabouts {
    pub fn of(&self, card: Card) -> Piles {
        self.0[card.owner()].iter().rfold(0, |piles, cards| piles << 1 | Piles::from(cards.has(card)))
    }

    pub fn set(&mut self, card: Card, piles: Piles) {
        for (index, cards) in self.0[card.owner()].iter_mut().enumerate() {
            *cards = (*cards - card.into()) | SideSet::from(card).only_if(piles >> index & 1 != 0);
        }
    }

    /// A card that the seat knew of may be in the zone, if `is_so`.
    #[inline(always)]
    pub fn note_stray(&mut self, side: Seat, zone: Zone, is_so: bool) {
        self.0[side][pile_index(zone)] |= SideSet::from(stray(side)).only_if(is_so);
    }

    /// A mark says that some copy is in a pile, so it goes with a copy that can be nowhere else, if there is one.
    /// `pile_of` gives the hidden cards of a marked card's pile.
    pub fn align_marks(
        &mut self,
        side: Seat,
        marked: SideSet,
        matchup: &Matchup,
        pile_of: impl Fn(Card) -> SideSet,
    ) {
        for card in (marked - certain(&self.0[side])).of(side) {
            let spare = (matchup.copies[card] & pile_of(card) & certain(&self.0[side])) - marked;
            if let Some(copy) = spare.of(side).next() {
                let (own, other) = (self.of(card), self.of(copy));
                self.set(card, other);
                self.set(copy, own);
            }
        }
    }

    /// The cards are known to be in the zone.
    #[inline(always)]
    pub fn confine(&mut self, side: Seat, cards: SideSet, zone: Zone) {
        self.0[side].iter_mut().for_each(|possible| *possible -= cards);
        self.0[side][pile_index(zone)] |= cards;
    }

    /// No card but these can be in the zone.
    #[inline(always)]
    pub fn limit(&mut self, side: Seat, zone: Zone, cards: SideSet) {
        self.0[side][pile_index(zone)] &= cards;
    }

    /// A card has gone unseen from one zone to the other. It was none of the `excluded`.
    #[inline(always)]
    pub fn note_unseen_move(&mut self, side: Seat, from: Zone, to: Zone, excluded: SideSet) {
        let moving = self.0[side][pile_index(from)] - excluded;
        self.0[side][pile_index(to)] |= moving;
    }

    /// The card turns out to be in the zone. To the seat it could be any of `copies` that can be there.
    #[inline(always)]
    pub fn identify(&mut self, card: Card, zone: Zone, copies: SideSet) {
        let piles = &self.0[card.owner()];
        let suspects = copies & piles[pile_index(zone)];
        let differ = |any, &cards| any | ((suspects & cards).any() & (suspects - cards).any());
        if piles.iter().fold(false, differ) {
            self.identify_among(card, suspects);
        }
    }

    /// The copy that could be in the fewest piles is taken to be the one found. Since it may have been another, one
    /// copy of each other sort can now be wherever that one could.
    #[inline(never)]
    fn identify_among(&mut self, card: Card, suspects: SideSet) {
        let (before, suspects) = (*self, suspects.of(card.owner()));
        let narrowness = |&copy: &Card| (before.of(copy).count_ones(), before.of(copy), copy != card);
        let Some(found) = suspects.clone().min_by_key(narrowness) else { return };
        let mut widened = 1u64 << before.of(found);
        for copy in std::iter::once(card).chain(suspects) {
            if widened >> before.of(copy) & 1 == 0 {
                widened |= 1 << before.of(copy);
                self.set(copy, before.of(copy) | before.of(found));
            }
        }
        self.set(found, self.of(card));
    }
}
