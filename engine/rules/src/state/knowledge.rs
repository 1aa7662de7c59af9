//! What one seat knows of where cards are.
//!
//! Players cannot tell copies apart. So a mark on a hidden card means only that *a* copy of it is there, and
//! marks pass between copies as cards come into view. What the marks say by card number then depends on
//! nothing but what the seat has seen.

use super::whereabouts::Whereabouts;
use crate::catalog::Matchup;
use crate::ids::{Card, CardSet, Seat, SideSet};
use crate::program::Zone;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knowledge {
    /// Cards whose exact place is known. That includes every visible card.
    pub located: CardSet,
    /// Cards known to be in the deck or hand that they are in, but not where.
    pub in_pile: CardSet,
    /// Cards known to exist: the two sets above, the seat's own deck list, and all that it has seen.
    pub listed: CardSet,
    /// Those of `in_pile` that the running ability has singled out, so that they can be followed if they move.
    pub shown: CardSet,
    pub whereabouts: Whereabouts,
}

impl Knowledge {
    /// The seat learns what `card` is. `pile` holds the other cards that it could have been. There is no branch,
    /// since nothing here can be predicted.
    #[inline(always)]
    fn identify(&mut self, card: Card, pile: SideSet, matchup: &Matchup, is_own: bool) {
        let side = card.owner();
        let known = self.located[side] | self.in_pile[side];
        // It may be a copy that was known of already, so that copy's marks move to it.
        let copies = matchup.copies[card].only_if(!known.has(card));
        let marked = (copies & ((self.in_pile[side] & pile) - self.shown[side])).lowest();
        self.in_pile[side] -= marked;
        // A seat's own cards are all listed from the start.
        if !is_own {
            let listed = self.listed[side];
            let loose = (copies & (listed - known)).lowest().only_if(marked.is_empty());
            self.listed[side] = (listed - (marked | loose).only_if(!listed.has(card))) | card.into();
        }
    }

    /// The seat finds the card in the zone. The `others` are copies that it has just told from this one.
    #[inline(always)]
    fn find(&mut self, card: Card, zone: Zone, others: SideSet, matchup: &Matchup) {
        let side = card.owner();
        let told_apart = self.located[side] | self.shown[side] | others;
        self.whereabouts.identify(
            card,
            zone,
            (matchup.copies[card] - told_apart).only_if(!told_apart.has(card)),
        );
    }

    /// The seat sees the card and exactly where it lies. It is, or has just left, `pile`, which is in `zone`.
    #[inline(always)]
    pub fn locate(&mut self, card: Card, (zone, pile): (Zone, SideSet), matchup: &Matchup, is_own: bool) {
        self.find(card, zone, SideSet::EMPTY, matchup);
        self.identify(card, pile, matchup, is_own);
        self.in_pile.remove(card);
        self.shown.remove(card);
        self.located.insert(card);
        self.note_rest(card.owner(), zone, pile);
    }

    /// The zone holds `pile`. If the place of each of those is known, no other card can be there.
    #[inline(always)]
    pub fn note_rest(&mut self, side: Seat, zone: Zone, pile: SideSet) {
        self.whereabouts.limit(side, zone, SideSet::ALL.only_if((pile - self.located[side]).any()));
    }

    /// The seat is shown a card of a deck or hand, but not where in it the card lies.
    pub fn show(&mut self, card: Card, (zone, pile): (Zone, SideSet), matchup: &Matchup, is_own: bool) {
        if !self.located.has(card) {
            self.find(card, zone, SideSet::EMPTY, matchup);
            self.whereabouts.confine(card.owner(), card.into(), zone);
            self.identify(card, pile, matchup, is_own);
            self.in_pile.insert(card);
            self.shown.insert(card);
            if (pile - self.located[card.owner()] - self.shown[card.owner()]).is_empty() {
                self.whereabouts.limit(card.owner(), zone, pile);
            }
        }
    }

    /// The seat has looked through a deck, whose order nobody knows.
    pub fn learn_deck(&mut self, side: Seat, deck: SideSet, matchup: &Matchup) {
        let mut found = SideSet::EMPTY;
        for card in deck.of(side) {
            self.find(card, Zone::Deck, found, matchup);
            found |= card.into();
        }
        self.whereabouts.confine(side, deck, Zone::Deck);
        self.whereabouts.limit(side, Zone::Deck, deck);
        self.in_pile[side] |= deck;
        self.shown[side] -= deck;
    }

    /// `card` has gone unseen from `pile`, which is in `from`. If its place was not known, one copy of each card
    /// known to be there may be the one that left.
    #[inline(always)]
    pub fn lose_one(&mut self, card: Card, (from, pile): (Zone, SideSet), to: Zone, matchup: &Matchup) {
        let (side, is_lost) = (card.owner(), !self.located.has(card));
        let known = (self.in_pile[side] & pile.only_if(is_lost)) - self.shown[side];
        self.whereabouts.note_stray(side, from, known.any());
        self.whereabouts.note_unseen_move(side, from, to, self.shown[side] | SideSet::ALL.only_if(!is_lost));
        self.note_rest(side, from, pile - card.into());
        let others = known - matchup.copies[card].only_if(known.has(card));
        self.in_pile[side] -= others.lowest_of_each(matchup.first_copies[side]) | (known & card.into());
    }

    /// The cards were mixed up within a deck.
    pub fn mix(&mut self, cards: CardSet) {
        Seat::BOTH.into_iter().for_each(|side| self.mix_side(side, cards[side], Zone::Deck));
    }

    /// The cards were mixed up within a deck or hand.
    #[inline(always)]
    pub fn mix_side(&mut self, side: Seat, cards: SideSet, zone: Zone) {
        self.whereabouts.confine(side, self.located[side] & cards, zone);
        self.in_pile[side] |= self.located[side] & cards;
        self.located[side] -= cards;
        self.shown[side] -= cards;
    }

    /// The cards were mixed up within a stock.
    pub fn mix_stock(&mut self, cards: CardSet) {
        for side in Seat::BOTH {
            self.whereabouts.confine(side, self.located[side] & cards[side], Zone::Stock);
            self.whereabouts.note_stray(side, Zone::Stock, (self.located[side] & cards[side]).any());
        }
        self.located -= cards;
    }
}
