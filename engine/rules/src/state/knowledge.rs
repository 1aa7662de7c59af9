//! What one seat knows of where cards are.
//!
//! Players cannot tell copies apart. So a mark on a hidden card means only that *a* copy of it is there, and
//! marks pass between copies as cards come into view. What the marks say by card number then depends on
//! nothing but what the seat has seen.

use crate::catalog::Matchup;
use crate::ids::{Card, CardSet};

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
    /// The seat learns what `card` is. `pile` holds the other cards that it could have been.
    #[inline(always)]
    fn identify(&mut self, card: Card, pile: CardSet, matchup: &Matchup) {
        if self.located.has(card) || self.in_pile.has(card) {
            return;
        }
        // It may be a copy that was known of already, so that copy's marks move to it.
        let marked = (self.in_pile & pile) - self.shown;
        let marked = if marked.any() { matchup.copy_among(card, marked) } else { None };
        if let Some(copy) = marked {
            self.in_pile.remove(copy);
        }
        if !self.listed.has(card) {
            let loose = self.listed - self.located - self.in_pile;
            if let Some(copy) = marked.or_else(|| matchup.copy_among(card, loose)) {
                self.listed.remove(copy);
            }
            self.listed.insert(card);
        }
    }

    /// The seat sees the card and exactly where it lies.
    #[inline(always)]
    pub fn locate(&mut self, card: Card, pile: CardSet, matchup: &Matchup) {
        self.identify(card, pile, matchup);
        self.in_pile.remove(card);
        self.shown.remove(card);
        self.located.insert(card);
    }

    /// The seat is shown a card of a deck or hand, but not where in it the card lies.
    pub fn show(&mut self, card: Card, pile: CardSet, matchup: &Matchup) {
        if !self.located.has(card) {
            self.identify(card, pile, matchup);
            self.in_pile.insert(card);
            self.shown.insert(card);
        }
    }

    /// `card` has left `pile` unseen, so one copy of each card known to be there may be the one that left.
    pub fn lose_one(&mut self, card: Card, pile: CardSet, matchup: &Matchup) {
        let known = (self.in_pile & pile) - self.shown;
        let mut doubted = CardSet::EMPTY;
        let leaver = known.has(card).then_some(card);
        for copy in leaver.into_iter().chain(known.owned_by(card.owner())) {
            let first_copy = matchup.faces[copy].first_copy;
            if !doubted.has(first_copy) {
                doubted.insert(first_copy);
                self.in_pile.remove(copy);
            }
        }
    }

    /// The cards were mixed up within a deck or hand.
    pub fn mix(&mut self, cards: CardSet) {
        self.in_pile |= self.located & cards;
        self.located -= cards;
        self.shown -= cards;
    }

    /// The cards were mixed up elsewhere, where only exact places are kept track of.
    pub fn lose_track(&mut self, cards: CardSet) {
        self.located -= cards;
    }
}
