//! Sets of cards, as bits.

use crate::ids::{Card, Seat};
use serde::{Deserialize, Serialize};
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

/// Some of one seat's cards, a bit for each [`Card::index`]. Whose they are is for the caller to know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SideSet(pub u64);

impl SideSet {
    /// No card.
    pub const EMPTY: SideSet = SideSet(0);
    /// Every card.
    pub const ALL: SideSet = SideSet(u64::MAX);

    /// Whether the card is among them.
    pub fn has(self, card: Card) -> bool {
        self.0 >> card.index() & 1 != 0
    }

    /// Whether there is any.
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many there are.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The set, or no cards unless `keep`, without a branch.
    pub(crate) fn only_if(self, keep: bool) -> SideSet {
        select_unpredictable(keep, self, SideSet::EMPTY)
    }

    /// The lowest-numbered card alone, if there is one.
    pub(crate) fn lowest(self) -> SideSet {
        SideSet(self.0 & self.0.wrapping_neg())
    }

    /// The lowest-numbered card in each run of numbers. A run begins at each card of `starts`.
    pub(crate) fn lowest_of_each(self, starts: SideSet) -> SideSet {
        // A borrow clears the lowest bit of a run. The bit that is set at its end keeps it from the next run.
        let ends = starts.0 >> 1 | 1 << 63;
        SideSet(self.0 & !(self.0 | ends).wrapping_sub(starts.0))
    }

    /// The cards, in the order of the deck list.
    pub fn of(self, owner: Seat) -> impl Iterator<Item = Card> + Clone {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| bits.trailing_zeros() as u8)?;
            bits &= bits - 1;
            Some(Card::at(owner, index))
        })
    }

    #[inline]
    pub(crate) fn filter(self, owner: Seat, mut keep: impl FnMut(Card) -> bool) -> SideSet {
        self.of(owner).fold(SideSet::EMPTY, |kept, card| kept | SideSet::from(card).only_if(keep(card)))
    }
}

impl From<Card> for SideSet {
    fn from(card: Card) -> SideSet {
        SideSet(1 << card.index())
    }
}

/// Cards of either seat. Indexing by a seat gives that seat's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<Card>", from = "Vec<Card>")]
pub struct CardSet([SideSet; 2]);

impl From<CardSet> for Vec<Card> {
    fn from(cards: CardSet) -> Vec<Card> {
        cards.into_iter().collect()
    }
}

impl From<Vec<Card>> for CardSet {
    fn from(cards: Vec<Card>) -> CardSet {
        cards.into_iter().collect()
    }
}

impl CardSet {
    pub(crate) const EMPTY: CardSet = CardSet([SideSet::EMPTY; 2]);
    pub(crate) const ALL: CardSet = CardSet([SideSet::ALL; 2]);

    pub(crate) fn of(owner: Seat, cards: SideSet) -> CardSet {
        let second = SideSet((owner.index() as u64).wrapping_neg());
        CardSet([cards - second, cards & second])
    }

    pub(crate) fn by_seat(side: impl FnMut(Seat) -> SideSet) -> CardSet {
        CardSet(Seat::BOTH.map(side))
    }

    pub(crate) fn has(&self, card: Card) -> bool {
        self[card.owner()].has(card)
    }

    pub(crate) fn is_empty(self) -> bool {
        !self.any()
    }

    pub(crate) fn any(self) -> bool {
        (self.0[0] | self.0[1]).any()
    }

    pub(crate) fn len(self) -> usize {
        self.0[0].len() + self.0[1].len()
    }

    pub(crate) fn first(self) -> Option<Card> {
        self.into_iter().next()
    }

    /// The card, if there is exactly one.
    pub(crate) fn single(self) -> Option<Card> {
        self.first().filter(|&card| self == card.into())
    }

    pub(crate) fn insert(&mut self, card: Card) {
        self[card.owner()] |= card.into();
    }

    pub(crate) fn remove(&mut self, card: Card) {
        self[card.owner()] -= card.into();
    }

    #[inline]
    pub(crate) fn filter(self, mut keep: impl FnMut(Card) -> bool) -> CardSet {
        self.into_iter().fold(CardSet::EMPTY, |kept, card| {
            kept | CardSet::of(card.owner(), SideSet::from(card).only_if(keep(card)))
        })
    }

    /// The cards that `seat` owns, in the order of its deck list.
    pub(crate) fn owned_by(self, seat: Seat) -> impl Iterator<Item = Card> + Clone {
        self[seat].of(seat)
    }
}

impl Index<Seat> for CardSet {
    type Output = SideSet;

    fn index(&self, seat: Seat) -> &SideSet {
        &self.0[seat]
    }
}

impl IndexMut<Seat> for CardSet {
    fn index_mut(&mut self, seat: Seat) -> &mut SideSet {
        &mut self.0[seat]
    }
}

/// Seat 0's cards, and then seat 1's. Its only branch is for the end.
pub struct CardSetIter(u128);

impl Iterator for CardSetIter {
    type Item = Card;

    #[inline]
    fn next(&mut self) -> Option<Card> {
        let card = (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(card)
    }
}

impl IntoIterator for CardSet {
    type Item = Card;
    type IntoIter = CardSetIter;

    fn into_iter(self) -> CardSetIter {
        CardSetIter(u128::from(self.0[0].0) | u128::from(self.0[1].0) << 64)
    }
}

impl From<Card> for CardSet {
    fn from(card: Card) -> CardSet {
        CardSet::of(card.owner(), card.into())
    }
}

impl From<Option<Card>> for CardSet {
    fn from(card: Option<Card>) -> CardSet {
        card.map_or(CardSet::EMPTY, CardSet::from)
    }
}

impl<T: Into<CardSet>> FromIterator<T> for CardSet {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> CardSet {
        parts.into_iter().fold(CardSet::EMPTY, |set, part| set | part.into())
    }
}

macro_rules! set_operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $op for SideSet {
            type Output = SideSet;

            fn $method(self, other: SideSet) -> SideSet {
                let ($a, $b) = (self.0, other.0);
                SideSet($bits)
            }
        }

        impl $op for CardSet {
            type Output = CardSet;

            fn $method(self, other: CardSet) -> CardSet {
                CardSet([$op::$method(self.0[0], other.0[0]), $op::$method(self.0[1], other.0[1])])
            }
        }

        impl $assign for SideSet {
            fn $assign_method(&mut self, other: SideSet) {
                *self = $op::$method(*self, other);
            }
        }

        impl $assign for CardSet {
            fn $assign_method(&mut self, other: CardSet) {
                *self = $op::$method(*self, other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

#[cfg(test)]
mod tests {
    use super::SideSet;

    #[test]
    fn the_lowest_of_each_run_is_what_a_loop_finds() {
        for (cards, starts) in (0..256).flat_map(|cards| (0..128).map(move |starts| (cards, starts << 1 | 1)))
        {
            let (mut expected, mut found) = (0, false);
            for bit in (0..8).map(|index| 1 << index) {
                found &= starts & bit == 0;
                if cards & bit != 0 && !std::mem::replace(&mut found, true) {
                    expected |= bit;
                }
            }
            assert_eq!(SideSet(cards).lowest_of_each(SideSet(starts)), SideSet(expected));
        }
    }
}
