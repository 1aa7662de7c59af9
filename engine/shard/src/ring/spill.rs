//! What layout 2 has beside its rows: the records of the legal actions, and the effects that a row has no room for.
//!
//! An env's spill has room for the most that can ever come, and takes no memory until some does.

use super::{FIRST_IDS, Ring};
use std::mem::offset_of;
use weiss_rules::action::MAX_LEGAL;
use weiss_rules::observation::tokens::{ActionRecord, EFFECTS_IN_ROW, Effect, MAX_EFFECTS, Row};
use zerocopy::{FromZeros, Immutable, IntoBytes};

/// How many records both ends copy whatever the count, since a copy of a length that cannot be predicted costs more.
pub const FIRST_RECORDS: usize = 16;

#[repr(C)]
pub(super) struct Spill {
    action_records: [ActionRecord; MAX_LEGAL],
    /// Of each seat's final observation, and then of the latest row.
    effects: [[Effect; MAX_EFFECTS]; 3],
}

/// Which of an env's observations the latest row has. Each final one goes by its seat's index.
pub const LATEST: usize = 2;

impl Ring {
    #[cold]
    fn spill<T: IntoBytes + Immutable>(&self, offset: usize, values: &[T]) {
        self.memory.reserve(offset, size_of_val(values));
        self.memory.write(offset, values);
    }

    fn effects_of(&self, env: usize, which: usize) -> usize {
        self.layout.spill(env) + offset_of!(Spill, effects) + which * size_of::<[Effect; MAX_EFFECTS]>()
    }

    /// Publishes the effects that one of the env's observations has no room for.
    pub fn set_more_effects(&self, env: usize, which: usize, effects: &[Effect]) {
        self.spill(self.effects_of(env, which), effects);
    }

    /// Those effects. The observation lies at `offset`.
    pub fn more_effects(&self, env: usize, which: usize, offset: usize) -> Vec<Effect> {
        let count = self.memory.read::<u16>(offset + offset_of!(Row, effect_count));
        let mut effects =
            vec![Effect::new_zeroed(); usize::from(count).min(MAX_EFFECTS).saturating_sub(EFFECTS_IN_ROW)];
        self.memory.read_into(self.effects_of(env, which), &mut effects[..]);
        effects
    }

    /// Publishes the first `count` records as those of the env's legal actions.
    #[inline(always)]
    pub fn set_action_records(&self, env: usize, records: &[ActionRecord; MAX_LEGAL], count: usize) {
        match count {
            ..=FIRST_RECORDS => self.memory.write(self.layout.action_records(env), &records[..FIRST_RECORDS]),
            _ if count <= FIRST_IDS => self.memory.write(self.layout.action_records(env), &records[..count]),
            _ => self.spill(self.layout.spill(env) + offset_of!(Spill, action_records), &records[..count]),
        }
    }

    /// Adds those to a list.
    #[inline(always)]
    pub fn read_action_records(&self, env: usize, count: usize, into: &mut Vec<ActionRecord>) {
        let (start, mut offset) = (into.len(), self.layout.action_records(env));
        if count <= FIRST_RECORDS {
            into.extend_from_slice(&self.memory.read::<[ActionRecord; FIRST_RECORDS]>(offset));
            return into.truncate(start + count);
        } else if count > FIRST_IDS {
            offset = self.layout.spill(env) + offset_of!(Spill, action_records);
        }
        into.resize(start + count, ActionRecord::new_zeroed());
        self.memory.read_into(offset, &mut into[start..]);
    }

    /// The address of the env's first records, for a prefetch.
    #[inline(always)]
    pub fn action_records_address(&self, env: usize) -> Option<*const u8> {
        self.layout.shape.action_records.then(|| self.memory.address(self.layout.action_records(env)))
    }
}
