//! What the client keeps of finished games, from one call to the next.

use crate::ring::{ENDED, Ending, RECORDED, Ring, UNLISTED};
use serde::Serialize;
use std::collections::BTreeMap;
use weiss_rules::episode::Episode;

/// A game that ended and was sampled for a replay.
#[derive(Serialize)]
pub struct Finished {
    env: u32,
    number: u64,
    episode: Episode,
}

/// The records and the results of a pool's finished games.
#[derive(Default)]
pub struct Endings {
    /// These stay until the caller says that it has them, and `forgotten` counts those that have gone.
    finished: Vec<Finished>,
    forgotten: usize,
    /// For each opponent, how many games have had each [`Ending::result`].
    pub results: BTreeMap<i32, [u64; 4]>,
}

impl Endings {
    /// How many sampled games have ended since the pool was opened.
    pub fn finished_count(&self) -> usize {
        self.forgotten + self.finished.len()
    }

    /// Forgets the first `taken` of those, and gives the rest.
    pub fn finished_after(&mut self, taken: usize) -> &[Finished] {
        let count = taken.saturating_sub(self.forgotten).min(self.finished.len());
        self.forgotten += self.finished.drain(..count).len();
        &self.finished
    }

    /// Counts the game that ended in the env's latest row, if the flags of its note say that one did, and keeps any record.
    pub(crate) fn note(&mut self, ring: &Ring, env: u32, flags: u16) -> Option<Ending> {
        let ending: Ending = (flags & ENDED != 0).then(|| ring.memory.read(ring.ending(env as usize)))?;
        if ending.labels.opponent != UNLISTED {
            self.results.entry(ending.labels.opponent).or_default()[ending.result as usize % 4] += 1;
        }
        if flags & RECORDED != 0 && ring.layout.shape.records {
            let record = ring.layout.finished(env as usize);
            let progress = record.progress(&ring.memory);
            let (number, episode) =
                (progress.episodes.saturating_sub(1), record.episode(&ring.memory, progress.extent));
            self.finished.push(Finished { env, number, episode });
        }
        Some(ending)
    }
}
