//! The shared memory between a client and the workers of one pool.

mod bell;
mod layout;
mod queue;
mod row;
mod segment;

pub use bell::{Bell, NAP, Waiter};
pub use layout::*;
pub use queue::*;
pub use row::{Place, Row, RowCell};
pub use segment::{Plain, Segment};

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL};

pub struct Ring {
    pub memory: Segment,
    pub layout: Layout,
}

impl Ring {
    pub fn open(path: &Path, shape: Shape) -> Result<Ring, String> {
        let layout = Layout::new(shape);
        Ok(Ring { memory: Segment::open(path, layout.size)?, layout })
    }

    pub fn header(&self) -> &Header {
        self.memory.get(0)
    }

    pub fn lane(&self, lane: usize) -> &Lane {
        self.memory.get(self.layout.lane(lane))
    }

    /// Whether the lanes have done this many tasks between them. The count wraps around.
    pub fn has_done(&self, tasks: u32) -> bool {
        let done = (0..self.layout.shape.lanes as usize).map(|lane| self.lane(lane).done.load(SeqCst));
        done.fold(0, u32::wrapping_add).wrapping_sub(tasks).cast_signed() >= 0
    }

    #[inline]
    pub fn legal(&self, env: usize) -> &Legal {
        self.memory.get(self.layout.legal(env))
    }

    /// The legal ids of the env's latest decision. `spare` holds them if they are many.
    #[inline]
    pub fn actions<'a>(&'a self, env: usize, spare: &'a mut Vec<ActionId>) -> &'a [ActionId] {
        let legal = self.legal(env);
        legal.ids.get(..legal.count.into()).unwrap_or_else(|| {
            spare.clear();
            spare.extend(self.many_ids(env));
            spare
        })
    }

    /// For a decision with more than [`FIRST_IDS`].
    pub fn many_ids(&self, env: usize) -> impl Iterator<Item = ActionId> {
        let bits: ManyIds = self.memory.read(self.layout.many_ids(env));
        let is_set = move |&id: &ActionId| bits[usize::from(id / 8)] >> (id % 8) & 1 != 0;
        (0..ACTION_COUNT as ActionId).filter(is_set).take(MAX_LEGAL)
    }

    #[cold]
    pub fn set_many_ids(&mut self, env: usize, ids: &[ActionId]) {
        let bits: &mut ManyIds = self.memory.get_mut(self.layout.many_ids(env));
        bits.fill(0);
        ids.iter().for_each(|&id| bits[usize::from(id / 8)] |= 1 << (id % 8));
    }
}

/// The workers' bells: one segment for the whole daemon, which every client maps.
pub struct Bells(Segment);

impl Bells {
    pub fn open(path: &Path, workers: usize) -> Result<Bells, String> {
        Segment::open(path, workers * size_of::<Bell>()).map(Bells)
    }

    pub fn count(&self) -> usize {
        self.0.size() / size_of::<Bell>()
    }

    pub fn of(&self, worker: usize) -> &Bell {
        self.0.get(worker * size_of::<Bell>())
    }
}
