//! Seats, slots, cards and sets of cards.

use serde::{Deserialize, Serialize};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

/// The most cards that a player has.
pub const DECK_SIZE: usize = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct Seat(bool);

impl Seat {
    pub const BOTH: [Seat; 2] = [Seat(false), Seat(true)];

    pub fn other(self) -> Seat {
        Seat(!self.0)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// This seat, then the other.
    pub fn and_other(self) -> [Seat; 2] {
        [self, self.other()]
    }

    /// Every card that this seat could own.
    pub fn cards(self) -> CardSet {
        CardSet::of(self, u64::MAX)
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> u8 {
        u8::from(seat.0)
    }
}

impl TryFrom<u8> for Seat {
    type Error = String;

    fn try_from(seat: u8) -> Result<Seat, String> {
        Seat::BOTH.get(usize::from(seat)).copied().ok_or_else(|| format!("a seat is 0 or 1, not {seat}"))
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat.index()]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.index()]
    }
}

/// A stage position: 0 to 2 are the center stage from the owner's left, 3 and 4 the back stage (3.6.4).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Slot(pub(crate) u8);

impl Slot {
    pub const ALL: [Slot; 5] = [Slot(0), Slot(1), Slot(2), Slot(3), Slot(4)];
    pub const CENTER: [Slot; 3] = [Slot(0), Slot(1), Slot(2)];
    pub const MIDDLE: Slot = Slot(1);

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The opponent's slot across from this one (3.6.6).
    pub fn facing(self) -> Option<Slot> {
        2u8.checked_sub(self.0).map(Slot)
    }

    /// Whether this center slot is in front of the back slot `back` (3.6.5).
    pub fn is_in_front_of(self, back: Slot) -> bool {
        matches!((self.0, back.0), (0 | 1, 3) | (1 | 2, 4))
    }
}

/// One physical card of a game. A seat's cards are numbered in order of library id, so copies are neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[repr(transparent)]
pub struct Card(u8);

impl Card {
    /// No card, for code that avoids a branch. It is in no set, and its entry in a [`PerCard`] is the default.
    pub(crate) const NONE: Card = Card(63);

    /// The card, or [`Card::NONE`] unless `keep`.
    pub(crate) fn only_if(self, keep: bool) -> Card {
        std::hint::select_unpredictable(keep, self, Card::NONE)
    }

    pub fn at(owner: Seat, index: u8) -> Card {
        Card(u8::from(owner) << 6 | index)
    }

    pub fn owner(self) -> Seat {
        Seat(self.0 & 64 != 0)
    }

    /// Its number among its owner's cards. A card's byte has this in its low six bits.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 & 63)
    }

    fn bit(self) -> u64 {
        1 << (self.0 & 63)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerCard<T>([T; 128]);

impl<T: Copy + Default> Default for PerCard<T> {
    fn default() -> Self {
        PerCard([T::default(); 128])
    }
}

impl<T> PerCard<T> {
    /// The seat's half, by [`Card::index`].
    #[inline]
    pub(crate) fn of(&self, seat: Seat) -> &[T; 64] {
        &self.0.as_chunks().0[seat.index()]
    }
}

impl<T> Index<Card> for PerCard<T> {
    type Output = T;

    fn index(&self, card: Card) -> &T {
        &self.0[usize::from(card.0 & 127)]
    }
}

impl<T> IndexMut<Card> for PerCard<T> {
    fn index_mut(&mut self, card: Card) -> &mut T {
        &mut self.0[usize::from(card.0 & 127)]
    }
}

/// One word a seat, one bit a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CardSet([u64; 2]);

impl CardSet {
    pub const EMPTY: CardSet = CardSet([0; 2]);

    pub(crate) fn of(owner: Seat, bits: u64) -> CardSet {
        let second = u64::from(owner.0).wrapping_neg();
        CardSet([bits & !second, bits & second])
    }

    /// `first` and the cards numbered next after it, `len` in all.
    pub fn run(first: Card, len: u8) -> CardSet {
        CardSet::of(first.owner(), ((1 << len) - 1) * first.bit())
    }

    /// The seat's cards, by index.
    pub(crate) fn bits(self, owner: Seat) -> u64 {
        std::hint::select_unpredictable(owner.0, self.0[1], self.0[0])
    }

    pub fn has(&self, card: Card) -> bool {
        self.0[card.owner()] >> (card.0 & 63) & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        !self.any()
    }

    pub fn any(self) -> bool {
        self.0[0] | self.0[1] != 0
    }

    pub fn len(self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    pub fn first(self) -> Option<Card> {
        self.into_iter().next()
    }

    /// The card, if there is exactly one.
    pub fn single(self) -> Option<Card> {
        self.first().filter(|&card| self == card.into())
    }

    pub fn insert(&mut self, card: Card) {
        self.0[card.owner()] |= card.bit();
    }

    pub fn remove(&mut self, card: Card) {
        self.0[card.owner()] &= !card.bit();
    }

    #[inline]
    pub fn filter(self, mut keep: impl FnMut(Card) -> bool) -> CardSet {
        CardSet(Seat::BOTH.map(|seat| {
            self.owned_by(seat).fold(0, |bits, card| bits | (card.bit() * u64::from(keep(card))))
        }))
    }

    /// The cards that `seat` owns, by library id. This is faster than iterating over the intersection.
    pub fn owned_by(self, seat: Seat) -> CardSetIter {
        CardSetIter { bits: self.bits(seat), base: u8::from(seat) << 6, later: 0 }
    }
}

pub struct CardSetIter {
    bits: u64,
    base: u8,
    /// Seat 1's cards, while seat 0's are being visited.
    later: u64,
}

impl Iterator for CardSetIter {
    type Item = Card;

    #[inline]
    fn next(&mut self) -> Option<Card> {
        if self.bits == 0 {
            if self.later == 0 {
                return None;
            }
            *self = CardSetIter { bits: self.later, base: 64, later: 0 };
        }
        let card = Card(self.base | self.bits.trailing_zeros() as u8);
        self.bits &= self.bits - 1;
        Some(card)
    }
}

impl IntoIterator for CardSet {
    type Item = Card;
    type IntoIter = CardSetIter;

    fn into_iter(self) -> CardSetIter {
        CardSetIter { bits: self.0[0], base: 0, later: self.0[1] }
    }
}

impl From<Card> for CardSet {
    fn from(card: Card) -> CardSet {
        CardSet::of(card.owner(), card.bit())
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
        impl $op for CardSet {
            type Output = CardSet;

            fn $method(self, other: CardSet) -> CardSet {
                let word = |$a: u64, $b: u64| $bits;
                CardSet([word(self.0[0], other.0[0]), word(self.0[1], other.0[1])])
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
