//! The order of one zone's cards.

use crate::ids::Card;

/// How many cards are searched at once, as the bytes of a word. Hands and stages are seldom larger.
const WORD: usize = 8;

/// Cards in order of arrival, so the top card is last. The board keeps the length, and past that lie stale cards.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Pile(pub [Card; 64]);

impl Default for Pile {
    fn default() -> Pile {
        Pile([Card::NONE; 64])
    }
}

impl Pile {
    #[inline(always)]
    pub(crate) fn at(&self, height: usize) -> Card {
        self.0[height % 64]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, height: usize, card: Card) {
        self.0[height % 64] = card;
    }

    /// The first eight places, as the bytes of a word.
    #[inline(always)]
    fn bottom(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|height| self.0[height].0))
    }

    /// How many cards are below one that is among the first `len`.
    #[inline(always)]
    pub(super) fn height(&self, len: usize, card: Card) -> usize {
        if len > WORD {
            return self.0[..len].iter().rposition(|&other| other == card).expect("a card is in its pile");
        }
        // Cards are below 128, so subtracting 1 from each byte first sets a high bit where the byte was 0.
        let ones = u64::from_le_bytes([1; WORD]);
        let differences = self.bottom() ^ (ones * u64::from(card.0));
        (differences.wrapping_sub(ones) & ones << 7).trailing_zeros() as usize / 8
    }

    /// Closes the gap that a card among the first `len` leaves.
    #[inline(always)]
    pub(super) fn remove(&mut self, len: usize, card: Card) {
        let height = self.height(len, card);
        if len > WORD {
            return self.0.copy_within(height + 1..len, height);
        }
        let (cards, above) = (self.bottom(), u64::MAX << (8 * height));
        let closed = (cards & !above) | (cards >> 8 & above);
        self.0[..WORD].copy_from_slice(&closed.to_le_bytes().map(Card));
    }

    pub(super) fn insert(&mut self, len: usize, height: usize, card: Card) {
        self.0.copy_within(height..len, height + 1);
        self.set(height, card);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_keeps_the_order_of_the_rest_whatever_lies_past_the_end() {
        for (len, height) in (1..20).flat_map(|len| (0..len).map(move |height| (len, height))) {
            let mut cards: Vec<Card> = (0..len as u8).map(|index| Card(64 + (index ^ 1))).collect();
            let mut pile = Pile([cards[height]; 64]);
            pile.0[..len].copy_from_slice(&cards);
            assert_eq!(pile.height(len, cards[height]), height);
            pile.remove(len, cards.remove(height));
            assert_eq!(pile.0[..len - 1], cards);
        }
    }
}
