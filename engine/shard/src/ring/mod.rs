//! The shared memory between a client and the workers of one pool.

mod bell;
mod layout;
mod queue;
mod row;
mod segment;
mod spill;
mod stretch;

pub use bell::{Bell, NAP, Waiter};
pub use layout::*;
pub use queue::*;
pub use row::Place;
pub(crate) use row::Row;
pub use segment::Segment;
#[cfg(test)]
pub use segment::stores;
pub use spill::{FIRST_RECORDS, LATEST};
pub use stretch::{STRETCH_STEPS, Stretch, StretchIndex};

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use weiss_rules::action::{ACTION_COUNT, ActionId, MAX_LEGAL};

/// One pool's ring, as either end maps it.
pub struct Ring {
    /// The mapping.
    pub memory: Segment,
    /// Where its parts lie.
    pub layout: Layout,
}

impl Ring {
    /// Maps a ring of this shape.
    pub fn open(path: &Path, shape: Shape) -> Result<Ring, String> {
        let layout = Layout::new(shape);
        Ok(Ring { memory: Segment::open(path, layout.size)?, layout })
    }

    /// The ring's header.
    pub fn header(&self) -> &Header {
        // SAFETY: a header holds only atomics.
        unsafe { self.memory.atomics(0) }
    }

    /// A lane's counts of tasks.
    pub fn lane(&self, lane: usize) -> &LaneCounts {
        // SAFETY: the counts are atomics.
        unsafe { self.memory.atomics(self.layout.lane(lane)) }
    }

    /// Whether the lanes have done this many tasks between them. The count wraps around.
    pub fn has_done(&self, tasks: u32) -> bool {
        let done = (0..self.layout.shape.lanes as usize).map(|lane| self.lane(lane).done.load(SeqCst));
        done.fold(0, u32::wrapping_add).wrapping_sub(tasks).cast_signed() >= 0
    }

    /// A copy of the env's latest decision.
    #[inline(always)]
    pub fn legal(&self, env: usize) -> Legal {
        self.memory.read(self.layout.legal(env))
    }

    /// All the ids of `legal`, which is the env's. `spare` holds them if they are many.
    #[inline]
    pub fn actions<'a>(&self, env: usize, legal: &'a Legal, spare: &'a mut Vec<ActionId>) -> &'a [ActionId] {
        legal.ids.get(..legal.count.into()).unwrap_or_else(|| {
            spare.clear();
            spare.extend(self.many_ids(env));
            spare
        })
    }

    /// The legal ids of a decision with more than [`FIRST_IDS`].
    pub fn many_ids(&self, env: usize) -> impl Iterator<Item = ActionId> {
        let bits: ManyIds = self.memory.read(self.layout.many_ids(env));
        let is_set = move |&id: &ActionId| bits[usize::from(id / 8)] >> (id % 8) & 1 != 0;
        (0..ACTION_COUNT as ActionId).filter(is_set).take(MAX_LEGAL)
    }

    /// Publishes the legal ids of a decision with more than [`FIRST_IDS`].
    #[cold]
    pub fn set_many_ids(&self, env: usize, ids: &[ActionId]) {
        let mut bits: ManyIds = [0; _];
        ids.iter().for_each(|&id| bits[usize::from(id / 8)] |= 1 << (id % 8));
        self.memory.write(self.layout.many_ids(env), &bits);
    }
}

/// The workers' bells: one segment for the whole daemon, which every client maps.
pub struct Bells(Segment);

impl Bells {
    /// Maps the bells of at least this many workers.
    pub fn open(path: &Path, workers: usize) -> Result<Bells, String> {
        Segment::open(path, workers * size_of::<Bell>()).map(Bells)
    }

    /// How many bells there are.
    pub fn count(&self) -> usize {
        self.0.size() / size_of::<Bell>()
    }

    /// A worker's bell.
    pub fn of(&self, worker: usize) -> &Bell {
        // SAFETY: a bell holds only atomics.
        unsafe { self.0.atomics(worker * size_of::<Bell>()) }
    }
}
