//! Other worlds that a seat cannot tell from the real one. Audits use them to look for leaks.

use super::Game;
use crate::ids::{Card, CardSet, Seat};
use crate::play::{Setup, Table};
use crate::program::Zone;
use crate::random;

impl Game {
    /// Permutes the cards whose places `viewer` doesn't know, keeping all that it does know.
    ///
    /// Abilities under way are not told, so play can go on from the result only if [`Self::is_at_rest`].
    pub fn permute_unknown(&mut self, setup: Setup, viewer: Seat, seed: u64) {
        let known = self.knowledge[viewer];
        for owner in Seat::BOTH {
            let unlocated = (setup.matchup.cards & owner.cards()) - known.located;
            let in_pile = |zone| unlocated & known.in_pile & self.board.all_in(zone);
            for alike in [unlocated - known.in_pile, in_pile(Zone::Deck), in_pile(Zone::Hand)] {
                let mut cards: Vec<Card> = alike.into_iter().collect();
                random::shuffle(&mut cards, seed, owner, 0);
                cards.windows(2).for_each(|pair| self.trade_places(pair[0], pair[1], viewer.other()));
            }
        }
        Table::new(self, setup).recompute();
    }

    /// Whether no ability or pick refers to a hidden card.
    pub fn is_at_rest(&self) -> bool {
        let hidden = [Zone::Deck, Zone::Hand, Zone::Stock].map(|zone| self.board.all_in(zone));
        let hidden = hidden.into_iter().collect::<CardSet>() | self.board.face_down;
        !self.frame.running && ((self.singled_out() | self.decision.mulligan_picks) & hidden).is_empty()
    }

    /// What `other` knew of the card in each place, it now knows of the card that is there.
    fn trade_places(&mut self, a: Card, b: Card, other: Seat) {
        self.board.trade_places(a, b);
        let known = &mut self.knowledge[other];
        known.located.trade(a, b);
        known.in_pile.trade(a, b);
        known.listed |= known.located | known.in_pile;
    }
}
