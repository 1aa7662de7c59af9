//! Writing lists of cards, which is most of an observation. A caller with wide vectors can bring a faster way.

use super::{Cell, SideSection, small};
use crate::ids::{Card, DECK_SIZE};

/// A number for each of one seat's cards, by [`Card::index`].
pub type Column = [u16; 64];

/// Builds one side's `cards`, `places` and `depths`, which start blank. A set of cards has a bit for each index.
///
/// The value is the list so far. `ids` and `into` are the same in each call for one list.
pub trait Lister: Copy {
    /// One card more.
    fn add<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, card: Card, place: i16, depth: usize);

    /// By library id, which says nothing about how the cards lie.
    fn unordered<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, cards: u64, place: i16);

    /// A pile, from its top down.
    fn whole<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, pile: &[Card], place: i16);

    /// Those of the pile's cards that are among `cards`, which holds no others.
    fn part<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        pile: &[Card],
        cards: u64,
        place: i16,
    );

    fn finish<T: Cell>(self, ids: &Column, into: &mut SideSection<T>);

    /// Apart from any list: each card's number in `column`, in order. `into` starts blank.
    fn look_up<T: Cell>(self, column: &Column, pile: &[Card], into: &mut [T; DECK_SIZE]);
}

/// The way that any processor can.
#[derive(Clone, Copy, Default)]
pub struct OneByOne {
    len: usize,
}

impl Lister for OneByOne {
    #[inline(always)]
    fn add<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        card: Card,
        place: i16,
        depth: usize,
    ) {
        into.cards[self.len] = T::from(ids[card.index()] as i16);
        into.places[self.len] = T::from(place);
        into.depths[self.len] = small(depth);
        self.len += 1;
    }

    #[inline(always)]
    fn unordered<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, mut cards: u64, place: i16) {
        while cards != 0 {
            into.cards[self.len] = T::from(ids[cards.trailing_zeros() as usize] as i16);
            into.places[self.len] = T::from(place);
            self.len += 1;
            cards &= cards - 1;
        }
    }

    #[inline(always)]
    fn whole<T: Cell>(&mut self, ids: &Column, into: &mut SideSection<T>, pile: &[Card], place: i16) {
        pile.iter().rev().zip(1..).for_each(|(&card, depth)| self.add(ids, into, card, place, depth));
    }

    #[inline(always)]
    fn part<T: Cell>(
        &mut self,
        ids: &Column,
        into: &mut SideSection<T>,
        pile: &[Card],
        mut cards: u64,
        place: i16,
    ) {
        let mut depth = 0;
        while cards != 0 {
            depth += 1;
            let card = pile[pile.len() - depth];
            if cards >> card.index() & 1 != 0 {
                cards ^= 1 << card.index();
                self.add(ids, into, card, place, depth);
            }
        }
    }

    #[inline(always)]
    fn finish<T: Cell>(self, _: &Column, _: &mut SideSection<T>) {}

    #[inline(always)]
    fn look_up<T: Cell>(self, column: &Column, pile: &[Card], into: &mut [T; DECK_SIZE]) {
        into.iter_mut().zip(pile).for_each(|(cell, card)| *cell = T::from(column[card.index()] as i16));
    }
}
