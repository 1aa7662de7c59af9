//! Which parts of a game a continuous effect depends on, so that it is recomputed only when one changes.

use crate::program::Zone;
use std::ops::BitOrAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads(u16);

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

    /// Which cards are in the zone, on either side, and where.
    pub fn zone(zone: Zone) -> Reads {
        Reads(1 << zone as u16)
    }

    pub fn overlaps(self, other: Reads) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOrAssign for Reads {
    fn bitor_assign(&mut self, other: Reads) {
        self.0 |= other.0;
    }
}
