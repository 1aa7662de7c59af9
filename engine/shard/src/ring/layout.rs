//! Where everything lies in a pool's ring. Python reads this through [`Layout::describe`].

use super::bell::Bell;
use super::queue::{LaneCounts, Task};
use super::sheet::{Note, ROOM_A_ROW};
use super::spill::Spill;
use super::{Ending, Legal, ManyIds};
use crate::recovery::Record;
use serde::Deserialize;
use serde_json::{Value, json};
use std::mem::offset_of;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64};
use strum::{EnumCount, IntoStaticStr, VariantArray};
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL};
use weiss_rules::observation;
use weiss_rules::observation::tokens::{self, ActionRecord};
use weiss_rules::search::Finding;
use zerocopy::FromBytes;

/// A slot is a set of columns. The first so many each hold a batch, in the order that the caller named its envs.
pub const BATCH_SLOTS: usize = 3;
/// The slot in which a row waits at its env's index, until the client copies it out.
pub const BY_ENV: usize = BATCH_SLOTS;
/// The slot for the stretches of a rollout: some steps of one env, played while its game is in the cache.
pub const STRETCHES: usize = BY_ENV + 1;
const SLOTS: usize = STRETCHES + 1;

/// The most steps of a stretch.
pub const STRETCH_STEPS: usize = 16;
const MAX_STRETCHES: usize = 32;
const MAX_OUTBOX_ENTRIES: usize = 32;
const LINE: usize = 64;

/// How a pool's observations are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ObsFormat {
    /// Layout 1, in cells of two bytes.
    Int16,
    /// Layout 1, in cells of four.
    Int32,
    /// Layout 2.
    Tokens,
}

/// What decides the layouts of a pool's segments.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// How many envs the pool has.
    pub num_envs: u32,
    /// How many workers share the envs.
    pub lanes: u32,
    /// How observations are written.
    pub obs: ObsFormat,
    /// Whether batches have legal ids.
    pub legal_ids: bool,
    /// Whether rows have masks.
    pub masks: bool,
    /// Whether the records of finished games go to the client.
    pub records: bool,
    /// The most unforced decisions of a game.
    pub max_decisions: u32,
}

impl Shape {
    /// The envs of a lane.
    pub fn envs_of(&self, lane: usize) -> Range<usize> {
        let bound = |lane: usize| lane * self.num_envs as usize / self.lanes as usize;
        bound(lane)..bound(lane + 1)
    }

    /// Whether each legal id comes with a record.
    #[inline(always)]
    pub fn has_action_records(&self) -> bool {
        self.legal_ids & (self.obs == ObsFormat::Tokens)
    }

    /// How many rows a slot has.
    #[inline]
    pub fn rows_of(&self, slot: usize) -> usize {
        match slot {
            ..STRETCHES => self.num_envs as usize,
            STRETCHES => self.lanes as usize * self.stretches() * STRETCH_STEPS,
            _ => 0,
        }
    }

    fn most_envs_a_lane(&self) -> usize {
        self.num_envs.div_ceil(self.lanes) as usize
    }

    /// How many games each lane's outbox holds. It is even.
    pub fn outbox_entries(&self) -> usize {
        if self.lanes > 1 { self.most_envs_a_lane().next_multiple_of(2).min(MAX_OUTBOX_ENTRIES) } else { 0 }
    }

    /// How many stretches a lane can have under way. With two, the client reads one while the worker writes the other. It
    /// has more if that takes no more room than a batch.
    pub fn stretches(&self) -> usize {
        let envs = self.most_envs_a_lane();
        (envs / STRETCH_STEPS).clamp(envs.min(2), MAX_STRETCHES)
    }

    /// The size of one observation.
    pub fn observation_bytes(&self) -> usize {
        Column::Obs.row_bytes(self)
    }
}

/// The fields of a batch that have one fixed-size entry a row.
#[derive(Clone, Copy, PartialEq, Eq, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    /// The observation.
    Obs,
    /// The mask of legal actions.
    Masks,
    /// The env.
    EnvIds,
    /// The seat to act.
    Actor,
    /// The kind of decision.
    DecisionKind,
    /// How many decisions that seat has answered.
    DecisionId,
    /// Each seat's reward.
    Rewards,
    /// Whether the game was decided.
    Terminated,
    /// Whether it was stopped undecided.
    Truncated,
    /// The winner.
    Winner,
    /// Why it ended.
    EndReason,
    /// Whether the engine was at fault.
    EngineStatus,
    /// The action just taken.
    Actions,
    /// Its log-probability.
    Logp,
    /// What the game was worth before it.
    Values,
    /// The episode's [`super::Labels`].
    Labels,
}

impl Column {
    /// Its NumPy dtype, that type's size, and how many a row holds.
    #[inline]
    fn format(self, shape: &Shape) -> (&'static str, usize, usize) {
        match self {
            Column::Obs => match shape.obs {
                ObsFormat::Int16 => ("int16", 2, observation::LENGTH),
                ObsFormat::Int32 => ("int32", 4, observation::LENGTH),
                ObsFormat::Tokens => ("uint8", 1, size_of::<tokens::Row>()),
            },
            Column::Masks => ("bool", 1, if shape.masks { ACTION_COUNT } else { 0 }),
            Column::EnvIds | Column::Actions => ("int32", 4, 1),
            Column::Actor | Column::DecisionKind | Column::Winner => ("int8", 1, 1),
            Column::DecisionId => ("uint32", 4, 1),
            Column::Rewards => ("float32", 4, 2),
            Column::Terminated | Column::Truncated => ("bool", 1, 1),
            Column::EndReason | Column::EngineStatus => ("uint8", 1, 1),
            Column::Logp | Column::Values => ("float32", 4, 1),
            Column::Labels => ("int32", 4, 4),
        }
    }

    /// The size of one row's entry.
    #[inline]
    pub fn row_bytes(self, shape: &Shape) -> usize {
        let (_, size, width) = self.format(shape);
        size * width
    }
}

/// The start of a ring.
#[derive(FromBytes)]
#[repr(C, align(64))]
pub struct Header {
    /// The client sleeps on this.
    pub bell: Bell,
    /// It waits until the lanes have done this many tasks between them.
    pub awaited: AtomicU32,
    /// The bits of the share of episodes whose records the client wants.
    pub record_rate: AtomicU64,
    /// The daemon sets this when the pool can no longer be served.
    pub lost: AtomicU32,
    /// It changes this when a name that the pool uses has been published again, or withdrawn.
    pub publications: AtomicU32,
    /// A worker raises this when a value has not fitted an observation.
    pub saturations: AtomicU32,
}

/// Offsets in bytes. The header is at 0, and every part starts on a cache line.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The shape that it was made for.
    pub shape: Shape,
    lanes: usize,
    tasks: usize,
    /// A power of two, with room for a task for each env and each outbox entry of a lane.
    pub queue_length: usize,
    // These have an entry for each env.
    pub(super) inputs: usize,
    pub(super) legal: usize,
    pub(super) many_ids: usize,
    finals: usize,
    pub(super) endings: usize,
    finished: usize,
    // These have one for each env, and then for each row of the stretches.
    pub(super) notes: usize,
    pub(super) ids: usize,
    pub(super) action_records: usize,
    columns: [[usize; Column::COUNT]; SLOTS],
    /// Only the memory before this is reserved from the start. Whoever is to use the rest finds the memory first.
    reserved: usize,
    pub(super) logits: usize,
    pub(super) spills: usize,
    pub(super) findings: usize,
    /// The size of the whole ring.
    pub size: usize,
}

impl Layout {
    /// Lays out a ring of this shape.
    pub fn new(shape: Shape) -> Layout {
        let (envs, mut size) = (shape.num_envs as usize, size_of::<Header>());
        let mut take_from = |alignment: usize, bytes: usize| {
            let start = size.next_multiple_of(alignment);
            size = start + bytes;
            start
        };
        let mut take = |bytes| take_from(LINE, bytes);
        let lanes = take(shape.lanes as usize * size_of::<LaneCounts>());
        let queue_length = (shape.most_envs_a_lane() + shape.outbox_entries()).next_power_of_two();
        let tasks = take(shape.lanes as usize * queue_length * size_of::<Task>());
        let inputs = take(envs * size_of::<i32>());
        let (legal, many_ids) = (take(envs * size_of::<Legal>()), take(envs * size_of::<ManyIds>()));
        let finals = take(envs * 2 * shape.observation_bytes());
        let endings = take(envs * size_of::<Ending>());
        let finished = take(if shape.records { envs * Record::whole_size(shape.max_decisions) } else { 0 });
        let entries = envs + shape.rows_of(STRETCHES);
        let room = |is_there: bool| usize::from(is_there) * entries * ROOM_A_ROW;
        let notes = take(entries * size_of::<Note>());
        let ids = take(room(shape.legal_ids) * size_of::<ActionId>());
        let action_records = take(room(shape.has_action_records()) * size_of::<ActionRecord>());

        // A slot has pages of its own, so that it can be lent.
        let (page, mut columns) = (rustix::param::page_size(), [[0; Column::COUNT]; SLOTS]);
        for (slot, offsets) in columns.iter_mut().enumerate() {
            take_from(page, 0);
            *offsets = std::array::from_fn(|index| {
                take_from(LINE, shape.rows_of(slot) * Column::VARIANTS[index].row_bytes(&shape))
            });
        }
        let logits = take_from(page, envs * MAX_LEGAL * size_of::<f32>());
        let spills =
            take_from(LINE, if shape.obs == ObsFormat::Tokens { envs * size_of::<Spill>() } else { 0 });
        let findings = take_from(LINE, envs * MAX_LEGAL * size_of::<Finding>());
        Layout {
            shape,
            lanes,
            tasks,
            queue_length,
            inputs,
            legal,
            many_ids,
            finals,
            endings,
            finished,
            notes,
            ids,
            action_records,
            columns,
            reserved: columns[2][0],
            logits,
            spills,
            findings,
            size,
        }
    }

    /// Where a lane's counts lie.
    pub fn lane(&self, lane: usize) -> usize {
        self.lanes + lane * size_of::<LaneCounts>()
    }

    /// Where a lane's task of this number lies.
    #[inline]
    pub fn task(&self, lane: usize, number: u32) -> usize {
        self.tasks
            + (lane * self.queue_length + (number as usize & (self.queue_length - 1))) * size_of::<Task>()
    }

    pub(crate) fn finished(&self, env: usize) -> Record {
        let max_decisions = self.shape.max_decisions;
        Record::whole(self.finished + env * Record::whole_size(max_decisions), max_decisions)
    }

    /// Both seats' last views of the env's latest finished game.
    pub fn finals(&self, env: usize) -> usize {
        self.finals + env * 2 * self.shape.observation_bytes()
    }

    /// Where a row's entry in a column of a slot lies.
    #[inline(always)]
    pub fn cell(&self, slot: usize, row: usize, column: Column) -> usize {
        self.columns[slot][column as usize] + row * column.row_bytes(&self.shape)
    }

    /// The pages of a slot. Only the first two have memory from the start.
    pub fn pages_of(&self, slot: usize) -> Range<usize> {
        self.columns[slot][0]..self.columns.get(slot + 1).map_or(self.logits, |next| next[0])
    }

    /// What Python needs to know of it.
    pub fn describe(&self) -> Value {
        let columns = Column::VARIANTS.iter().map(|&column| {
            let (dtype, _, width) = column.format(&self.shape);
            let offset = self.cell(0, 0, column) - self.pages_of(0).start;
            json!({"name": <&str>::from(column), "dtype": dtype, "width": width, "offset": offset})
        });
        let lanes = 0..self.shape.lanes as usize;
        json!({
            "size": self.size,
            "reserved": self.reserved,
            "columns": columns.collect::<Vec<_>>(),
            "slots": (0..BATCH_SLOTS).map(|slot| self.pages_of(slot).start).collect::<Vec<_>>(),
            "slot_bytes": self.pages_of(0).len(),
            "max_legal": MAX_LEGAL,
            "lost": offset_of!(Header, lost),
            "publications": offset_of!(Header, publications),
            "lane_starts": lanes.map(|lane| self.shape.envs_of(lane).start).collect::<Vec<_>>(),
        })
    }
}
