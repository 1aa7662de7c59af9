//! What one seat knows of where cards are.
//!
//! Players cannot tell copies apart. So a mark on a hidden card means only that *a* copy of it is there, and
//! marks pass between copies as cards come into view. What the marks say by card number then depends on
//! nothing but what the seat has seen.

use crate::catalog::Matchup;
use crate::ids::{Card, CardSet, Seat, SideSet};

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

    /// The seat sees the card and exactly where it lies.
    #[inline(always)]
    pub fn locate(&mut self, card: Card, pile: SideSet, matchup: &Matchup, is_own: bool) {
        self.identify(card, pile, matchup, is_own);
        self.in_pile.remove(card);
        self.shown.remove(card);
        self.located.insert(card);
    }

    /// The seat is shown a card of a deck or hand, but not where in it the card lies.
    pub fn show(&mut self, card: Card, pile: SideSet, matchup: &Matchup, is_own: bool) {
        if !self.located.has(card) {
            self.identify(card, pile, matchup, is_own);
            self.in_pile.insert(card);
            self.shown.insert(card);
        }
    }

    /// `card` has left `pile` unseen, so one copy of each card known to be there may be the one that left.
    #[inline(always)]
    pub fn lose_one(&mut self, card: Card, pile: SideSet, matchup: &Matchup) {
        let side = card.owner();
        let known = (self.in_pile[side] & pile) - self.shown[side];
        let others = known - matchup.copies[card].only_if(known.has(card));
        self.in_pile[side] -= others.lowest_of_each(matchup.first_copies[side]) | (known & card.into());
    }

    /// The cards were mixed up within a deck or hand.
    pub fn mix(&mut self, cards: CardSet) {
        Seat::BOTH.into_iter().for_each(|side| self.mix_side(side, cards[side]));
    }

    #[inline(always)]
    pub fn mix_side(&mut self, side: Seat, cards: SideSet) {
        self.in_pile[side] |= self.located[side] & cards;
        self.located[side] -= cards;
        self.shown[side] -= cards;
    }

    /// The cards were mixed up elsewhere, where only exact places are kept track of.
    pub fn lose_track(&mut self, cards: CardSet) {
        self.located -= cards;
    }
}
