//! The shared memory between a client and the workers of one pool.

mod bell;
mod ending;
mod findings;
mod layout;
mod legal;
mod player;
mod queue;
mod segment;
mod sheet;
mod spill;

pub use bell::{Bell, NAP, Waiter};
pub use ending::*;
pub use layout::*;
pub use legal::{Legal, ManyIds};
pub use player::Player;
pub use queue::*;
#[cfg(test)]
pub use segment::stores;
pub use segment::{Cells, Segment};
pub(crate) use sheet::*;
pub use spill::LATEST;

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use weiss_rules::action::MAX_LEGAL;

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

    /// Whether the lanes' counts of what is done come to this much between them. The count wraps around.
    pub fn has_done(&self, tasks: u32) -> bool {
        let done = (0..self.layout.shape.lanes as usize).map(|lane| self.lane(lane).done.load(SeqCst));
        done.fold(0, u32::wrapping_add).wrapping_sub(tasks).cast_signed() >= 0
    }

    /// For each env, what a task of the kind [`TaskKind::Step`] or [`TaskKind::Sample`] needs to know.
    #[inline(always)]
    pub fn inputs(&self) -> Cells<'_, i32> {
        self.memory.cells(self.layout.inputs, self.layout.shape.num_envs as usize)
    }

    /// The logits of the legal actions of a step's rows, one row after another. See [`Self::reserve_logits`].
    #[inline(always)]
    pub fn logits(&self) -> Cells<'_, f32> {
        self.memory.cells(self.layout.logits, self.layout.shape.num_envs as usize * MAX_LEGAL)
    }

    /// Finds memory for a slot, and returns whether there was any.
    pub fn reserve_slot(&self, slot: usize) -> bool {
        let pages = self.layout.pages_of(slot);
        self.memory.reserve(pages.start, pages.len())
    }

    /// Finds memory for the first so many logits, and returns whether there was any.
    pub fn reserve_logits(&self, count: usize) -> bool {
        self.memory.reserve(self.layout.logits, count.min(self.logits().count()) * size_of::<f32>())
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
