//! Cards changing places, as in a redeal.

use crate::ids::{Card, CardSet, PerCard};

/// A permutation of some cards: for each, the card that takes its place.
#[derive(Default)]
pub(crate) struct Permutation {
    pub moved: CardSet,
    pub successors: PerCard<Card>,
}

impl Permutation {
    pub fn of(&self, card: Card) -> Card {
        if self.moved.has(card) { self.successors[card] } else { card }
    }

    pub fn of_all(&self, cards: CardSet) -> CardSet {
        let moved = cards & self.moved;
        if moved == self.moved {
            return cards;
        }
        (cards - moved) | moved.into_iter().map(|card| self.successors[card]).collect()
    }
}
