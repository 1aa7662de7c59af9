//! Seats, slots and cards.

pub use crate::sets::{CardSet, SideSet};
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// The most cards that a player has.
pub const DECK_SIZE: usize = 50;

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct Seat(bool);

impl Seat {
    /// Seat 0 and seat 1.
    pub const BOTH: [Seat; 2] = [Seat(false), Seat(true)];

    /// The opposing seat.
    pub fn other(self) -> Seat {
        Seat(!self.0)
    }

    pub(crate) fn other_if(self, swap: bool) -> Seat {
        Seat(self.0 ^ swap)
    }

    /// The seat's number, 0 or 1.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// This seat, then the other.
    pub fn and_other(self) -> [Seat; 2] {
        [self, self.other()]
    }

    /// Every card that this seat could own.
    pub fn cards(self) -> CardSet {
        CardSet::of(self, SideSet::ALL)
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct Slot(pub(crate) u8);

impl From<Slot> for u8 {
    fn from(slot: Slot) -> u8 {
        slot.0
    }
}

impl TryFrom<u8> for Slot {
    type Error = String;

    fn try_from(slot: u8) -> Result<Slot, String> {
        Slot::ALL.get(usize::from(slot)).copied().ok_or_else(|| format!("there is no slot {slot}"))
    }
}

impl Slot {
    /// Every slot, in order.
    pub const ALL: [Slot; 5] = [Slot(0), Slot(1), Slot(2), Slot(3), Slot(4)];
    /// The center stage.
    pub const CENTER: [Slot; 3] = [Slot(0), Slot(1), Slot(2)];
    /// The middle of the center stage.
    pub const MIDDLE: Slot = Slot(1);

    /// The slot's number, from 0 to 4.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The opponent's slot across from this one (3.6.6).
    pub fn facing(self) -> Option<Slot> {
        2u8.checked_sub(self.0).map(Slot)
    }

    /// The center slots in front of this one (3.6.5).
    pub(crate) fn in_front(self) -> SlotSet {
        SlotSet([0, 0, 0, 0b011, 0b110][self.index()])
    }

    /// The back slots behind this one.
    pub(crate) fn behind(self) -> SlotSet {
        SlotSet([0b01000, 0b11000, 0b10000, 0, 0][self.index()])
    }
}

/// One bit a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotSet(u8);

impl SlotSet {
    pub(crate) const ALL: SlotSet = SlotSet(0b11111);

    /// Each number is below 5.
    pub(crate) fn of(slots: &[u8]) -> SlotSet {
        SlotSet(slots.iter().fold(0, |bits, slot| bits | 1 << slot))
    }

    pub(crate) fn has(self, slot: Slot) -> bool {
        self.0 >> slot.0 & 1 != 0
    }

    pub(crate) fn and(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 & other.0)
    }
}

/// One physical card of a game. A seat's cards are numbered in the order of its deck list, with copies as neighbours.
///
/// It is stored as its index in that list, plus [`DECK_SIZE`] for seat 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
#[repr(transparent)]
pub struct Card(pub(crate) u8);

impl Card {
    /// No card, for code that avoids a branch. It is in no set, and its entry in a [`PerCard`] is the default.
    pub(crate) const NONE: Card = Card(63);

    /// The card, or [`Card::NONE`] unless `keep`.
    pub(crate) fn only_if(self, keep: bool) -> Card {
        std::hint::select_unpredictable(keep, self, Card::NONE)
    }

    /// The card that has this index among the seat's.
    pub fn at(owner: Seat, index: u8) -> Card {
        Card(u8::from(owner) << 6 | index)
    }

    /// The seat whose card it is.
    pub fn owner(self) -> Seat {
        Seat(self.0 & 64 != 0)
    }

    /// Its number among its owner's cards. A card's byte has this in its low six bits.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 & 63)
    }
}

impl From<Card> for u8 {
    fn from(card: Card) -> u8 {
        (card.owner().index() * DECK_SIZE + card.index()) as u8
    }
}

impl TryFrom<u8> for Card {
    type Error = String;

    fn try_from(number: u8) -> Result<Card, String> {
        let seat =
            Seat::try_from(number / DECK_SIZE as u8).map_err(|_| format!("there is no card {number}"))?;
        Ok(Card::at(seat, number % DECK_SIZE as u8))
    }
}

/// A value for each card of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerCard<T>([T; 128]);

impl<T: Copy + Default> Default for PerCard<T> {
    fn default() -> Self {
        PerCard([T::default(); 128])
    }
}

impl<T> PerCard<T> {
    /// The values of one seat's cards, by [`Card::index`].
    #[inline(always)]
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
