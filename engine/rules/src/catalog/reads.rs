//! Which parts of a game a continuous effect depends on, so that it is recomputed only when one changes.

use crate::ids::Seat;
use crate::program::Zone;
use std::ops::{BitOr, BitOrAssign};

/// Parts of the game, on the side of the effect's master unless it is [`Reads::ACROSS`] too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads(u32);

impl Reads {
    pub const NOTHING: Reads = Reads(0);
    pub const PHASE: Reads = Reads(1 << 11);
    /// Whose turn it is.
    pub const TURN: Reads = Reads(1 << 12);
    /// Who attacks and who defends.
    pub const BATTLE: Reads = Reads(1 << 13);
    /// Who stands, rests or is reversed.
    pub const STATES: Reads = Reads(1 << 14);
    /// Which effects exist. Every computation reads this.
    pub const EFFECTS: Reads = Reads(1 << 15);
    /// The effect reads or changes the opponent's cards as well.
    pub const ACROSS: Reads = Reads(1 << 16);

    /// Which cards are in the zone, and where.
    pub fn zone(zone: Zone) -> Reads {
        Reads(1 << zone as u16)
    }

    pub fn overlaps(self, other: Reads) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Reads {
    type Output = Reads;

    fn bitor(self, other: Reads) -> Reads {
        Reads(self.0 | other.0)
    }
}

impl BitOrAssign for Reads {
    fn bitor_assign(&mut self, other: Reads) {
        self.0 |= other.0;
    }
}

/// For each side, what its effects read when they were last computed, and what has changed since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Staleness {
    pub reads: [Reads; 2],
    pub changed: [Reads; 2],
}

impl Staleness {
    pub fn note(&mut self, seat: Seat, change: Reads) {
        self.changed[seat] |= change;
    }

    pub fn note_both(&mut self, change: Reads) {
        self.changed = self.changed.map(|changed| changed | change);
    }

    pub fn is_stale(&self, seat: Seat) -> bool {
        self.changed[seat].overlaps(self.reads[seat])
    }

    pub fn is_any_stale(&self) -> bool {
        let [first, second] = Seat::BOTH;
        self.is_stale(first) | self.is_stale(second)
    }

    /// Whether the two sides have to be computed together.
    pub fn is_coupled(&self) -> bool {
        (self.reads[0] | self.reads[1]).overlaps(Reads::ACROSS)
    }
}
