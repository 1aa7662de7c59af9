//! Keeping busy workers off each other's cores.
//!
//! A client that polls looks as busy to the scheduler as a worker that plays. With as many workers as cores,
//! Linux is content to leave two workers on one core and the client alone on another, which halves the speed.
//! So a worker that finds itself where another last ran moves to a free one. It is not pinned there.

use crate::ring::Bells;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use std::time::{Duration, Instant};

/// The least time between two attempts to move.
const PAUSE: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Affinity {
    last_attempt: Option<Instant>,
}

impl Affinity {
    pub fn make_room(&mut self, bells: &Bells, worker: usize) {
        let taken = |core| (0..bells.count()).any(|other| other != worker && bells.of(other).core() == core);
        let mut core = sched_getcpu();
        if taken(core) && self.last_attempt.is_none_or(|last| last.elapsed() > PAUSE) {
            self.last_attempt = Some(Instant::now());
            if let Ok(allowed) = sched_getaffinity(None)
                && let Some(free) = (0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core) && !taken(core))
            {
                let mut only = CpuSet::new();
                only.set(free);
                // If the move is refused, the worker is only slower.
                if sched_setaffinity(None, &only).and_then(|()| sched_setaffinity(None, &allowed)).is_ok() {
                    core = free;
                }
            }
        }
        bells.of(worker).set_core(core);
    }
}
