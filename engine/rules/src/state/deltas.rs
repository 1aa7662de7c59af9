//! How cards differ from their printed selves.

use crate::catalog::reads::Tier;
use crate::catalog::{Face, MAX_POWER};
use crate::ids::{Card, CardSet, DECK_SIZE, PerCard, Seat, SideSet};
use crate::program::Stat;

/// What effects add to one card's printed numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Delta {
    /// The change in power.
    pub power: i32,
    /// The change in soul.
    pub soul: i16,
    /// The change in level.
    pub level: i8,
    /// The change in cost.
    pub cost: i8,
    /// One bit for each [`crate::program::Flag`] that it has.
    pub flags: u32,
}

impl Delta {
    #[inline(always)]
    pub(crate) fn applied_to(&self, face: &Face, stat: Stat) -> i32 {
        match stat {
            Stat::Power => face.power + self.power,
            Stat::Soul => i32::from(face.soul) + i32::from(self.soul),
            Stat::Level => i32::from(face.level) + i32::from(self.level),
            Stat::Cost => i32::from(face.cost) + i32::from(self.cost),
        }
    }

    /// The limits are far past any game's, and leave room to add a printed number.
    #[inline(always)]
    pub(crate) fn add(&mut self, stat: Stat, amount: i32) {
        let sum = |old: i64, limit: i32| (old + i64::from(amount)).clamp((-limit).into(), limit.into());
        match stat {
            Stat::Power => self.power = sum(self.power.into(), MAX_POWER) as i32,
            Stat::Soul => self.soul = sum(self.soul.into(), 30_000) as i16,
            Stat::Level => self.level = sum(self.level.into(), i8::MAX.into()) as i8,
            Stat::Cost => self.cost = sum(self.cost.into(), i8::MAX.into()) as i8,
        }
    }

    #[inline(always)]
    fn clear(&mut self, tier: Tier) {
        match tier {
            Tier::Facts => (self.level, self.cost) = (0, 0),
            Tier::Abilities => self.flags = 0,
            Tier::Strength => (self.power, self.soul) = (0, 0),
        }
    }
}

/// Few cards have a delta at once, so those are kept together, in a few cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Deltas {
    /// The cards that have an entry, which they keep until they change zone.
    pub holders: CardSet,
    /// A bit for each entry in use. The first always is: it stays blank, for all the other cards.
    taken: u128,
    entry_of: PerCard<u8>,
    entries: [Delta; 1 + 2 * DECK_SIZE],
}

impl Default for Deltas {
    fn default() -> Deltas {
        Deltas {
            holders: CardSet::EMPTY,
            taken: 1,
            entry_of: PerCard::default(),
            entries: [Delta::default(); _],
        }
    }
}

impl Deltas {
    /// How many of its first bytes most steps read.
    pub const CORE_BYTES: usize = std::mem::offset_of!(Deltas, entries) + 12 * size_of::<Delta>();

    #[inline(always)]
    fn index(&self, card: Card) -> usize {
        self.entry_of[card].into()
    }

    #[inline(always)]
    pub fn of(&self, card: Card) -> &Delta {
        &self.entries[self.index(card)]
    }

    #[inline(always)]
    pub fn change(&mut self, card: Card) -> &mut Delta {
        if self.entry_of[card] == 0 {
            self.enter(card);
        }
        &mut self.entries[self.index(card)]
    }

    #[inline(never)]
    fn enter(&mut self, card: Card) {
        self.entry_of[card] = self.taken.trailing_ones() as u8;
        self.taken |= self.taken + 1;
        self.holders.insert(card);
    }

    #[inline(always)]
    pub fn clear(&mut self, card: Card, tier: Tier) {
        self.entries[self.index(card)].clear(tier);
    }

    #[inline(always)]
    pub fn remove(&mut self, seat: Seat, cards: SideSet) {
        for card in (self.holders[seat] & cards).of(seat) {
            let index = self.index(card);
            (self.entries[index], self.entry_of[card]) = Default::default();
            self.taken ^= 1 << index;
        }
        self.holders[seat] -= cards;
    }
}
