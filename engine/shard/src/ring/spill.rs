//! What layout 2 seldom has beside a row: the effects that the row has no room for, and the records of very many actions.
//!
//! An env's spill has room for the most that can ever come, and takes no memory until some does.

use super::{Cells, Ring};
use std::mem::offset_of;
use weiss_rules::action::MAX_LEGAL;
use weiss_rules::observation::tokens::{ActionRecord, EFFECTS_IN_ROW, Effect, MAX_EFFECTS, Row};

#[repr(C)]
pub(super) struct Spill {
    action_records: [ActionRecord; MAX_LEGAL],
    /// Of each seat's final observation, and then of the latest row.
    effects: [[Effect; MAX_EFFECTS]; 3],
}

/// Which of an env's observations the latest row has. Each final one goes by its seat's index.
pub const LATEST: usize = 2;

impl Ring {
    /// Some values from this offset of the env's spill on. It panics if there is no memory for them.
    #[cold]
    fn spill<T>(&self, env: usize, offset: usize, count: usize) -> Cells<'_, T> {
        let offset = self.layout.spills + env * size_of::<Spill>() + offset;
        assert!(self.memory.reserve(offset, count * size_of::<T>()), "the shared memory is full");
        self.memory.cells(offset, count)
    }

    /// The place of so many effects beside one of the env's observations.
    pub fn spilled_effects(&self, env: usize, which: usize, count: usize) -> Cells<'_, Effect> {
        self.spill(env, offset_of!(Spill, effects) + which * size_of::<[Effect; MAX_EFFECTS]>(), count)
    }

    /// The effects beside one of the env's observations, which lies at `offset`.
    pub fn more_effects(&self, env: usize, which: usize, offset: usize) -> Vec<Effect> {
        let (count, mut effects) =
            (self.memory.read::<u16>(offset + offset_of!(Row, effect_count)), Vec::new());
        if let more @ 1.. = usize::from(count).min(MAX_EFFECTS).saturating_sub(EFFECTS_IN_ROW) {
            self.spilled_effects(env, which, more).append_to(&mut effects);
        }
        effects
    }

    /// The place of the records of so many legal actions.
    pub fn spilled_records(&self, env: usize, count: usize) -> Cells<'_, ActionRecord> {
        self.spill(env, offset_of!(Spill, action_records), count)
    }
}
