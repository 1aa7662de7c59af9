//! One row of a batch, as a worker writes it.

use super::{Column, Ring};
use weiss_rules::action::{ACTION_COUNT, ActionId};
use zerocopy::{Immutable, IntoBytes};

/// Where a row goes.
#[derive(Clone, Copy)]
pub struct Place {
    /// Which of the ring's batches.
    pub slot: usize,
    /// The index in that batch.
    pub row: usize,
}

/// The row's entry in each [`Column`] but the observation and the mask.
pub(crate) struct Row {
    pub env_id: i32,
    pub actor: i8,
    pub decision_kind: i8,
    pub decision_id: u32,
    pub rewards: [f32; 2],
    pub terminated: bool,
    pub truncated: bool,
    pub winner: i8,
    pub end_reason: u8,
    pub engine_status: u8,
    pub action: i32,
    pub logp: f32,
}

impl Ring {
    /// Whether the ring has that place.
    #[inline(always)]
    pub fn has(&self, Place { slot, row }: Place) -> bool {
        (slot < self.layout.shape.slots()) & (row < self.layout.shape.num_envs as usize)
    }

    /// The address of a row's mask, for a prefetch, so the place need not be valid.
    #[inline(always)]
    pub fn mask_address(&self, place: Place) -> Option<*const u8> {
        let is_there = self.layout.shape.masks && place.slot < self.layout.shape.slots();
        is_there.then(|| self.memory.address(self.entry(place, Column::Masks)))
    }

    /// The offset of the row's entry in a column.
    #[inline(always)]
    pub fn entry(&self, Place { slot, row }: Place, column: Column) -> usize {
        self.layout.column(slot, column) + row * column.row_bytes(&self.layout.shape)
    }

    #[inline(always)]
    fn put<T: IntoBytes + Immutable>(&self, place: Place, column: Column, value: &T) {
        assert!(size_of::<T>() == column.row_bytes(&self.layout.shape));
        self.memory.write(self.entry(place, column), value);
    }

    /// Writes all of a row but its observation.
    #[inline(always)]
    pub(crate) fn write_row(&self, place: Place, row: &Row, legal: &[ActionId]) {
        self.put(place, Column::EnvIds, &row.env_id);
        self.put(place, Column::Actor, &row.actor);
        self.put(place, Column::DecisionKind, &row.decision_kind);
        self.put(place, Column::DecisionId, &row.decision_id);
        self.put(place, Column::Rewards, &row.rewards);
        self.put(place, Column::Terminated, &row.terminated);
        self.put(place, Column::Truncated, &row.truncated);
        self.put(place, Column::Winner, &row.winner);
        self.put(place, Column::EndReason, &row.end_reason);
        self.put(place, Column::EngineStatus, &row.engine_status);
        self.put(place, Column::Actions, &row.action);
        self.put(place, Column::Logp, &row.logp);
        if self.layout.shape.masks {
            self.put(place, Column::Masks, &[false; ACTION_COUNT]);
            let start = self.entry(place, Column::Masks);
            legal.iter().for_each(|&action| self.memory.write(start + usize::from(action), &true));
        }
    }
}
