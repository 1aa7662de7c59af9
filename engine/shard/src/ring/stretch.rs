//! A stretch of a rollout: some steps of one env, which a worker plays in one task while the game is in its cache.
//!
//! Its rows lie together in a slot, and its legal actions in a place of its own. It stops early at the end of a game,
//! or at a row with effects beside it, since an env has room for just one of each.

use super::{FIRST_IDS, FIRST_RECORDS, Ring};
use std::mem::offset_of;
use weiss_rules::Game;
use weiss_rules::action::{ActionId, MAX_LEGAL};
use weiss_rules::observation::tokens::ActionRecord;
use zerocopy::FromBytes;

/// The most steps of a stretch.
pub const STRETCH_STEPS: usize = 16;
/// How many legal actions a stretch has room for.
const ROOM: usize = 2 * MAX_LEGAL;

/// How many steps a stretch has, and where each one's legal actions end.
#[derive(Clone, Copy, FromBytes)]
#[repr(C)]
pub struct StretchIndex {
    steps: u16,
    ends: [u16; STRETCH_STEPS],
}

impl StretchIndex {
    /// For each step, how many legal actions it and those before it have.
    pub fn ends(&self) -> &[u16] {
        &self.ends[..usize::from(self.steps).clamp(1, STRETCH_STEPS)]
    }
}

#[repr(C, align(64))]
pub(super) struct StretchPlace {
    index: StretchIndex,
    ids: [ActionId; ROOM],
    records: [ActionRecord; ROOM],
}

impl StretchPlace {
    pub fn size(has_records: bool) -> usize {
        if has_records {
            size_of::<Self>()
        } else {
            offset_of!(Self, records).next_multiple_of(align_of::<Self>())
        }
    }
}

/// One of a ring's stretches.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    ring: &'a Ring,
    offset: usize,
}

impl Ring {
    /// The stretch that begins at this row of a slot, if there is one.
    #[inline(always)]
    pub fn stretch(&self, row: usize) -> Option<Stretch<'_>> {
        let is_there = row.is_multiple_of(STRETCH_STEPS) && row < self.layout.stretch_rows;
        is_there.then(|| Stretch { ring: self, offset: self.layout.stretch(row / STRETCH_STEPS) })
    }
}

impl Stretch<'_> {
    /// Makes this the last step, with the game's legal actions, and their records if the ring has any. Returns whether there is room for another.
    #[inline(always)]
    pub fn add(self, step: usize, game: &Game, records: &[ActionRecord; MAX_LEGAL]) -> bool {
        let (memory, actions) = (&self.ring.memory, game.legal_actions());
        let end_of = |step| self.offset + offset_of!(StretchPlace, index.ends) + step * size_of::<u16>();
        let start = step.checked_sub(1).map_or(0, |last| memory.read::<u16>(end_of(last)));
        let start = usize::from(start).min(ROOM - MAX_LEGAL);
        let ids = self.offset + offset_of!(StretchPlace, ids) + start * size_of::<ActionId>();
        if actions.len() <= FIRST_IDS {
            memory.write(ids, game.padded_legal_actions::<FIRST_IDS>());
        } else {
            memory.write(ids, actions);
        }
        if self.ring.layout.shape.action_records {
            let offset = self.offset + offset_of!(StretchPlace, records) + start * size_of::<ActionRecord>();
            memory.write(offset, &records[..FIRST_RECORDS]);
            if actions.len() > FIRST_RECORDS {
                memory.write(offset, &records[..actions.len()]);
            }
        }
        let end = start + actions.len();
        memory.write(end_of(step), &(end as u16));
        memory.write(self.offset + offset_of!(StretchPlace, index.steps), &(step as u16 + 1));
        step + 1 < STRETCH_STEPS && end + MAX_LEGAL <= ROOM
    }

    /// A copy of its index, in which the ends rise and stay within the room.
    pub fn index(self) -> StretchIndex {
        let mut index: StretchIndex = self.ring.memory.read(self.offset);
        let mut last = 0;
        for end in &mut index.ends {
            last = (*end).clamp(last, ROOM as u16);
            *end = last;
        }
        index
    }

    /// Fills `records` with those of its first legal actions.
    pub fn read_records(self, records: &mut [ActionRecord]) {
        self.ring.memory.read_into(self.offset + offset_of!(StretchPlace, records), records);
    }

    /// Fills `ids` with its first legal actions.
    pub fn read_ids(self, ids: &mut [ActionId]) {
        self.ring.memory.read_into(self.offset + offset_of!(StretchPlace, ids), ids);
    }
}
