//! Where everything lies in a pool's ring. Python reads this through [`Layout::describe`].

use super::bell::Bell;
use super::queue::{LaneCounts, Task};
use super::spill::Spill;
use super::stretch::{STRETCH_STEPS, StretchPlace};
use crate::recovery::Record;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cmp::Ordering;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64};
use strum::{EnumCount, IntoStaticStr, VariantArray};
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL};
use weiss_rules::observation;
use weiss_rules::observation::tokens::{self, ActionRecord};
use zerocopy::{FromBytes, Immutable, IntoBytes};

const MAX_SLOTS: usize = 3;
const MAX_OUTBOX_ENTRIES: usize = 64;
const MAX_STRETCHES: usize = 32;
const LINE: usize = 64;
const RECORDS_BYTES: usize = size_of::<[ActionRecord; FIRST_IDS]>().next_multiple_of(LINE);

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
    /// Whether legal actions have records.
    pub action_records: bool,
    /// Whether rows have masks.
    pub masks: bool,
    /// Whether the caller reads its rows in the ring.
    pub views: bool,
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

    /// A slot has a row for each env. Views alternate between two, so that the last batch stays readable while
    /// the next is written.
    pub fn slots(&self) -> usize {
        if self.views { MAX_SLOTS } else { MAX_SLOTS - 1 }
    }

    /// The last slot takes the rows of steps in flight.
    pub fn flight_slot(&self) -> usize {
        self.slots() - 1
    }

    fn most_envs_a_lane(&self) -> usize {
        self.num_envs.div_ceil(self.lanes) as usize
    }

    /// How many games each lane's outbox holds. It is even.
    pub fn outbox_entries(&self) -> usize {
        if self.lanes > 1 { self.most_envs_a_lane().next_multiple_of(2).min(MAX_OUTBOX_ENTRIES) } else { 0 }
    }

    /// How many stretches of a rollout a lane can have under way. With two, the client reads one while the worker
    /// writes the other. It has more if its rows of a slot hold more.
    pub fn stretches(&self) -> usize {
        let envs = self.most_envs_a_lane();
        (envs / STRETCH_STEPS).clamp(envs.min(2), MAX_STRETCHES)
    }

    /// How many rows of a slot the stretches of all lanes take up.
    pub fn stretch_rows(&self) -> usize {
        self.lanes as usize * self.stretches() * STRETCH_STEPS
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
            Column::Logp => ("float32", 4, 1),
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
}

/// A game ended in the env's latest row, so its final observations are new.
pub const ENDED: u8 = 1;
/// So is the record of its finished game.
pub const RECORDED: u8 = 2;
/// The latest row has effects beside it.
pub const SPILLED: u8 = 4;

/// How many legal ids a [`Legal`] has room for. Both ends copy these whatever the count, since a copy of a length
/// that cannot be predicted costs more.
pub const FIRST_IDS: usize = 58;

/// An env's latest decision. The client checks actions, samples logits and packs legal ids from these.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Legal {
    /// The random number for this decision.
    pub draw: u64,
    /// 1 once the env has had a game.
    pub started: u8,
    /// The bits above.
    pub ending: u8,
    /// How many actions are legal.
    pub count: u16,
    /// The first of them.
    pub ids: [ActionId; FIRST_IDS],
}

const _: () = assert!(size_of::<Legal>() == 2 * LINE);

/// A bit for each of an env's legal ids, if they are more than [`FIRST_IDS`].
pub type ManyIds = [u8; ACTION_COUNT.div_ceil(8)];

/// Offsets in bytes. The header is at 0, and every part starts on a cache line.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The shape that it was made for.
    pub shape: Shape,
    lanes: usize,
    tasks: usize,
    /// A power of two, with room for a task for each env and each outbox entry of a lane.
    pub queue_length: usize,
    legal: usize,
    many_ids: usize,
    finals: usize,
    finished: usize,
    stretches: usize,
    stretch_bytes: usize,
    action_records: usize,
    /// The spills come last, and only the memory before them is reserved.
    spills: usize,
    /// As [`Shape::stretch_rows`].
    pub stretch_rows: usize,
    columns: [[usize; Column::COUNT]; MAX_SLOTS],
    /// The size of the whole ring.
    pub size: usize,
}

impl Layout {
    /// Lays out a ring of this shape.
    pub fn new(shape: Shape) -> Layout {
        let (envs, mut size) = (shape.num_envs as usize, size_of::<Header>());
        let mut take = |bytes: usize| {
            let start = size;
            size += bytes.next_multiple_of(LINE);
            start
        };
        let lanes = take(shape.lanes as usize * size_of::<LaneCounts>());
        let queue_length = (shape.most_envs_a_lane() + shape.outbox_entries()).next_power_of_two();
        let tasks = take(shape.lanes as usize * queue_length * size_of::<Task>());
        let legal = take(envs * size_of::<Legal>());
        let many_ids = take(envs * size_of::<ManyIds>());
        let finals = take(envs * 2 * shape.observation_bytes());
        let finished = take(if shape.records { envs * Record::size(shape.max_decisions) } else { 0 });
        let stretch_rows = shape.stretch_rows();
        let stretch_bytes = StretchPlace::size(shape.action_records);
        let stretches = take(stretch_rows / STRETCH_STEPS * stretch_bytes);
        let action_records = take(if shape.action_records { envs * RECORDS_BYTES } else { 0 });
        let columns = std::array::from_fn(|slot| {
            let rows = match slot.cmp(&shape.flight_slot()) {
                Ordering::Less => envs.max(stretch_rows),
                Ordering::Equal => envs,
                Ordering::Greater => 0,
            };
            std::array::from_fn(|index| take(rows * Column::VARIANTS[index].row_bytes(&shape)))
        });
        let spills = take(if shape.obs == ObsFormat::Tokens { envs * size_of::<Spill>() } else { 0 });
        Layout {
            stretch_bytes,
            action_records,
            spills,
            shape,
            lanes,
            tasks,
            queue_length,
            legal,
            many_ids,
            finals,
            finished,
            stretches,
            stretch_rows,
            columns,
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
        let bytes = Record::size(self.shape.max_decisions);
        Record { offset: self.finished + env * bytes, bytes }
    }

    #[inline]
    pub(super) fn stretch(&self, number: usize) -> usize {
        self.stretches + number * self.stretch_bytes
    }

    /// Where the records of an env's legal actions lie, if they are at most [`FIRST_IDS`].
    #[inline]
    pub(super) fn action_records(&self, env: usize) -> usize {
        self.action_records + env * RECORDS_BYTES
    }

    pub(super) fn spill(&self, env: usize) -> usize {
        self.spills + env * size_of::<Spill>()
    }

    /// Where an env's [`Legal`] lies.
    #[inline]
    pub fn legal(&self, env: usize) -> usize {
        self.legal + env * size_of::<Legal>()
    }

    /// Where an env's [`ManyIds`] lie.
    pub fn many_ids(&self, env: usize) -> usize {
        self.many_ids + env * size_of::<ManyIds>()
    }

    /// Both seats' last views of the env's latest finished game.
    pub fn finals(&self, env: usize) -> usize {
        self.finals + env * 2 * self.shape.observation_bytes()
    }

    /// Where a column of a slot begins.
    #[inline]
    pub fn column(&self, slot: usize, column: Column) -> usize {
        self.columns[slot][column as usize]
    }

    /// What Python needs to know of it.
    pub fn describe(&self) -> Value {
        let columns = Column::VARIANTS.iter().map(|&column| {
            let (dtype, _, width) = column.format(&self.shape);
            let offsets: Vec<_> =
                (0..self.shape.flight_slot()).map(|slot| self.column(slot, column)).collect();
            json!({"name": <&str>::from(column), "dtype": dtype, "width": width, "offsets": offsets})
        });
        let lanes = 0..self.shape.lanes as usize;
        json!({
            "size": self.size,
        "reserved": self.spills,
            "columns": columns.collect::<Vec<_>>(),
            "max_legal": MAX_LEGAL,
            "lost": offset_of!(Header, lost),
            "lane_starts": lanes.map(|lane| self.shape.envs_of(lane).start).collect::<Vec<_>>(),
        })
    }
}
