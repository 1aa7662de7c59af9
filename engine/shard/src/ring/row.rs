//! One row of a batch, as a worker writes it.

use super::{Column, Layout, Plain, Ring};
use weiss_rules::action::ACTION_COUNT;
use weiss_rules::observation::{Cell, Observation};

pub trait RowCell: Cell + Plain {}
impl<T: Cell + Plain> RowCell for T {}

#[derive(Clone, Copy)]
pub struct Place {
    pub slot: usize,
    pub row: usize,
}

/// The row's entry in each [`Column`].
pub struct Row<'a, T> {
    pub obs: &'a mut Observation<T>,
    pub mask: Option<&'a mut [u8; ACTION_COUNT]>,
    pub env_id: &'a mut i32,
    pub actor: &'a mut i8,
    pub decision_kind: &'a mut i8,
    pub decision_id: &'a mut u32,
    pub rewards: &'a mut [f32; 2],
    pub terminated: &'a mut u8,
    pub truncated: &'a mut u8,
    pub winner: &'a mut i8,
    pub end_reason: &'a mut u8,
    pub engine_status: &'a mut u8,
    pub action: &'a mut i32,
    pub logp: &'a mut f32,
}

impl Ring {
    #[inline(always)]
    pub fn has(&self, Place { slot, row }: Place) -> bool {
        (slot < self.layout.shape.slots()) & (row < self.layout.shape.num_envs as usize)
    }

    /// For a prefetch, so the place need not be valid.
    #[inline(always)]
    pub fn mask_address(&self, Place { slot, row }: Place) -> Option<*const u8> {
        let is_there = self.layout.shape.masks && slot < self.layout.shape.slots();
        is_there.then(|| self.memory.address(self.layout.column(slot, Column::Masks) + row * ACTION_COUNT))
    }

    /// It checks the bounds once for all the columns.
    #[inline(always)]
    pub fn row<T: RowCell>(&mut self, place: Place) -> Row<'_, T> {
        assert!(self.has(place) && self.layout.size <= self.memory.size());
        let (start, layout) = (self.memory.start(), &self.layout);
        macro_rules! entry {
            ($column:ident) => {{
                let entry = entry_of(start, layout, place, Column::$column);
                // SAFETY: the layout lies within the mapping. Each of its columns starts on a cache line, overlaps no
                // other, and has an entry of this size for each env. `&mut self` rules out any other reference.
                unsafe { &mut *entry }
            }};
        }
        Row {
            obs: entry!(Obs),
            mask: if layout.shape.masks { Some(entry!(Masks)) } else { None },
            env_id: entry!(EnvIds),
            actor: entry!(Actor),
            decision_kind: entry!(DecisionKind),
            decision_id: entry!(DecisionId),
            rewards: entry!(Rewards),
            terminated: entry!(Terminated),
            truncated: entry!(Truncated),
            winner: entry!(Winner),
            end_reason: entry!(EndReason),
            engine_status: entry!(EngineStatus),
            action: entry!(Actions),
            logp: entry!(Logp),
        }
    }
}

#[inline(always)]
fn entry_of<T: Plain>(start: *mut u8, layout: &Layout, Place { slot, row }: Place, column: Column) -> *mut T {
    assert!(size_of::<T>() == column.row_bytes(&layout.shape));
    start.wrapping_add(layout.column(slot, column)).cast::<T>().wrapping_add(row)
}
