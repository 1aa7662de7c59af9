//! Where everything lies in a pool's ring. Python reads this through [`Layout::describe`].

use super::bell::Bell;
use super::segment::Plain;
use serde::Deserialize;
use serde_json::{Value, json};
use std::mem::offset_of;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use strum::{EnumCount, FromRepr, IntoStaticStr, VariantArray};
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL};
use weiss_rules::observation;

/// Batches alternate between two slots, so the last one stays readable while the next is written.
pub const SLOTS: usize = 2;
const LINE: usize = 64;

/// What decides a ring's layout.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub num_envs: u32,
    /// How many workers share the envs.
    pub lanes: u32,
    /// Whether observations are int32 rather than int16.
    pub wide: bool,
    pub masks: bool,
}

impl Shape {
    pub fn envs_of(&self, lane: usize) -> Range<usize> {
        let bound = |lane: usize| lane * self.num_envs as usize / self.lanes as usize;
        bound(lane)..bound(lane + 1)
    }

    pub fn observation_bytes(&self) -> usize {
        observation::LENGTH * if self.wide { 4 } else { 2 }
    }
}

/// The fields of a batch that have one fixed-size entry a row.
#[derive(Clone, Copy, PartialEq, Eq, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    Obs,
    Masks,
    EnvIds,
    Actor,
    DecisionKind,
    DecisionId,
    Rewards,
    Terminated,
    Truncated,
    Winner,
    EndReason,
    EngineStatus,
    Actions,
    Logp,
}

impl Column {
    /// Its NumPy dtype, that type's size, and how many a row holds.
    fn format(self, shape: &Shape) -> (&'static str, usize, usize) {
        match self {
            Column::Obs if shape.wide => ("int32", 4, observation::LENGTH),
            Column::Obs => ("int16", 2, observation::LENGTH),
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

    pub fn row_bytes(self, shape: &Shape) -> usize {
        let (_, size, width) = self.format(shape);
        size * width
    }
}

#[derive(Clone, Copy, PartialEq, Eq, FromRepr)]
#[repr(u32)]
pub enum Verb {
    Reset,
    Step,
    StepWith,
}

#[repr(C, align(64))]
pub struct Header {
    /// The client sleeps on this.
    pub bell: Bell,
    /// The daemon sets this when the pool can no longer be served.
    pub lost: AtomicU32,
}

/// The client writes the rest, then raises `number`.
#[repr(C, align(64))]
pub struct Request {
    pub number: AtomicU32,
    pub verb: AtomicU32,
    pub policy: AtomicU32,
    pub slot: AtomicU32,
    /// How many inputs name an env, or `ALL_ENVS`.
    pub rows: AtomicU32,
}

/// Row i is env i.
pub const ALL_ENVS: u32 = u32::MAX;

/// The worker writes its rows, then sets `number` to the request's.
#[repr(C, align(64))]
pub struct Reply {
    pub number: AtomicU32,
    /// Running totals of rows stepped, games ended, engine faults and saturated values.
    pub totals: [AtomicU64; 4],
}

const TOTALS: [&str; 4] = ["steps", "games", "faults", "saturated"];

#[repr(C)]
pub struct Lane {
    pub request: Request,
    pub reply: Reply,
}

impl Lane {
    pub fn is_pending(&self) -> bool {
        self.request.number.load(SeqCst) != self.reply.number.load(SeqCst)
    }
}

/// What the client sends for one row.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Input {
    pub env: u32,
    /// For a step, the action. For a reset, the bits below.
    pub value: i32,
    /// For a step, the bits of the action's log-probability. For a reset, the episode's seed.
    pub extra: u64,
}

pub const HAS_SEED: i32 = 1;
/// The decks or position that were staged for this env apply.
pub const USE_STAGED: i32 = 2;

/// An env's latest decision. The client checks actions, samples logits and packs legal ids from these.
#[repr(C, align(64))]
pub struct Legal {
    /// The random number for this decision.
    pub draw: u64,
    pub started: u8,
    /// Whether a game ended in the latest row, so that the env's final observations are new.
    pub ended: u8,
    pub count: u16,
    pub ids: [ActionId; MAX_LEGAL],
}

impl Legal {
    pub fn actions(&self) -> &[ActionId] {
        &self.ids[..usize::from(self.count).min(MAX_LEGAL)]
    }
}

// SAFETY: these are `repr(C)` and hold only integers, some of them atomic.
unsafe impl Plain for Header {}
// SAFETY: as above.
unsafe impl Plain for Lane {}
// SAFETY: as above.
unsafe impl Plain for Input {}
// SAFETY: as above.
unsafe impl Plain for Legal {}

/// Offsets in bytes. The header is at 0, and every part starts on a cache line.
#[derive(Clone, Copy)]
pub struct Layout {
    pub shape: Shape,
    lanes: usize,
    inputs: usize,
    legal: usize,
    finals: usize,
    columns: [[usize; Column::COUNT]; SLOTS],
    pub size: usize,
}

impl Layout {
    pub fn new(shape: Shape) -> Layout {
        let (envs, mut size) = (shape.num_envs as usize, size_of::<Header>());
        let mut take = |bytes: usize| {
            let start = size;
            size += bytes.next_multiple_of(LINE);
            start
        };
        let lanes = take(shape.lanes as usize * size_of::<Lane>());
        let inputs = take(envs * size_of::<Input>());
        let legal = take(envs * size_of::<Legal>());
        let finals = take(envs * 2 * shape.observation_bytes());
        let columns = [(); SLOTS]
            .map(|()| std::array::from_fn(|index| take(envs * Column::VARIANTS[index].row_bytes(&shape))));
        Layout { shape, lanes, inputs, legal, finals, columns, size }
    }

    pub fn lane(&self, lane: usize) -> usize {
        self.lanes + lane * size_of::<Lane>()
    }

    pub fn input(&self, row: usize) -> usize {
        self.inputs + row * size_of::<Input>()
    }

    pub fn legal(&self, env: usize) -> usize {
        self.legal + env * size_of::<Legal>()
    }

    /// Both seats' last views of the env's latest finished game.
    pub fn finals(&self, env: usize) -> usize {
        self.finals + env * 2 * self.shape.observation_bytes()
    }

    pub fn column(&self, slot: usize, column: Column) -> usize {
        self.columns[slot][column as usize]
    }

    pub fn describe(&self) -> Value {
        let columns = Column::VARIANTS.iter().map(|&column| {
            let (dtype, _, width) = column.format(&self.shape);
            let offsets = self.columns.map(|slot| slot[column as usize]);
            json!({"name": <&str>::from(column), "dtype": dtype, "width": width, "offsets": offsets})
        });
        let lanes = 0..self.shape.lanes as usize;
        json!({
            "size": self.size,
            "columns": columns.collect::<Vec<_>>(),
            "max_legal": MAX_LEGAL,
            "lost": offset_of!(Header, lost),
            "total_names": TOTALS,
            "totals": lanes.clone().map(|lane| self.lane(lane) + offset_of!(Lane, reply.totals)).collect::<Vec<_>>(),
            "lane_starts": lanes.map(|lane| self.shape.envs_of(lane).start).collect::<Vec<_>>(),
        })
    }
}
