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
use weiss_rules::action::{ActionId, MAX_LEGAL};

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

    /// The legal ids of the env's latest decision.
    #[inline]
    pub fn actions(&self, env: usize) -> &[ActionId] {
        let (legal, count) = (self.legal(env), usize::from(self.legal(env).count));
        legal
            .ids
            .get(..count)
            .unwrap_or_else(|| self.memory.slice(self.layout.many_ids(env), count.min(MAX_LEGAL)))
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
