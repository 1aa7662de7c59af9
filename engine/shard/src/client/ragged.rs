//! The parts of a batch whose size depends on the games.

use super::LOOKAHEAD;
use crate::prefetch::fetch;
use crate::ring::{ENDED, FIRST_IDS, Legal, RECORDED, Ring, Shape};
use serde::Serialize;
use weiss_rules::action::{ActionId, MAX_LEGAL};
use weiss_rules::episode::Episode;

/// A game that ended and was sampled for a replay.
#[derive(Serialize)]
pub struct Finished {
    env: u32,
    number: u64,
    episode: Episode,
}

/// A game that has ended, and both seats' last observations.
pub struct Ending {
    env: u32,
    observations: Vec<u8>,
}

#[derive(Default)]
pub struct Ragged {
    /// Whether legal ids are wanted.
    pub packs_legal: bool,
    pub legal_ids: Vec<ActionId>,
    /// One more than the rows, for each step.
    pub legal_offsets: Vec<u32>,
    pub final_obs: Vec<u8>,
    /// The env of each game in `final_obs`.
    pub final_envs: Vec<u32>,
    /// These stay until the caller says that it has them, and `forgotten` counts those that have gone.
    finished: Vec<Finished>,
    forgotten: usize,
}

impl Ragged {
    /// How many ids are copied at once, whatever their count, since a copy of a length that cannot be predicted costs more.
    pub const PADDING: usize = 32;

    /// Leaves just the room that one step can need, so that a step allocates nothing and a rollout's memory goes back.
    pub fn clear(&mut self, shape: &Shape) {
        fn clear<T>(list: &mut Vec<T>, room: usize) {
            list.clear();
            list.shrink_to(room);
            list.reserve_exact(room);
        }
        let envs = shape.num_envs as usize;
        clear(&mut self.legal_ids, envs * MAX_LEGAL);
        clear(&mut self.legal_offsets, envs + 1);
        clear(&mut self.final_obs, envs * 2 * shape.observation_bytes());
        clear(&mut self.final_envs, envs);
    }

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

    /// Adds one step's.
    pub fn gather(&mut self, ring: &Ring, envs: &[u32]) {
        if self.packs_legal {
            self.legal_offsets.push(self.legal_ids.len() as u32);
        }
        for (row, &env) in envs.iter().enumerate() {
            if let Some(&later) = envs.get(row + LOOKAHEAD) {
                fetch::<Legal>(ring.memory.address(ring.layout.legal(later as usize)));
            }
            let legal = ring.legal(env as usize);
            if self.packs_legal {
                let (count, start) = (usize::from(legal.count), self.legal_ids.len());
                if count <= FIRST_IDS {
                    self.legal_ids.extend_from_slice(&legal.ids);
                    self.legal_ids.truncate(start + count);
                } else {
                    self.legal_ids.extend(ring.many_ids(env as usize));
                }
                self.legal_offsets.push(self.legal_ids.len() as u32);
            }
            if legal.ending & ENDED != 0 {
                let bytes = 2 * ring.layout.shape.observation_bytes();
                let start = self.final_obs.len();
                self.final_obs.resize(start + bytes, 0);
                ring.memory.read_into(ring.layout.finals(env as usize), &mut self.final_obs[start..]);
                self.final_envs.push(env);
                self.keep_record(ring, env);
            }
        }
    }

    /// Adds one step's legal actions. Each row has a list that starts with them and is padded, and their count.
    pub fn add_step<'a>(&mut self, rows: impl Iterator<Item = (&'a [ActionId], usize)>) {
        if self.packs_legal {
            self.legal_offsets.push(self.legal_ids.len() as u32);
            for (ids, count) in rows {
                let end = self.legal_ids.len() + count;
                self.legal_ids.extend_from_slice(&ids[..Self::PADDING]);
                self.legal_ids.extend_from_slice(ids.get(Self::PADDING..count).unwrap_or_default());
                self.legal_ids.truncate(end);
                self.legal_offsets.push(end as u32);
            }
        }
    }

    /// The game that ended in the env's latest row, if one did. Its record is kept at once.
    pub fn ending_of(&mut self, ring: &Ring, env: u32) -> Option<Ending> {
        (ring.legal(env as usize).ending & ENDED != 0).then(|| {
            let mut observations = vec![0; 2 * ring.layout.shape.observation_bytes()];
            ring.memory.read_into(ring.layout.finals(env as usize), &mut observations[..]);
            self.keep_record(ring, env);
            Ending { env, observations }
        })
    }

    pub fn add_ending(&mut self, ending: &Ending) {
        self.final_obs.extend_from_slice(&ending.observations);
        self.final_envs.push(ending.env);
    }

    /// Keeps the record of the game that ended in the env's latest row, if one did and it was sampled.
    pub fn keep_record(&mut self, ring: &Ring, env: u32) {
        if ring.legal(env as usize).ending & RECORDED != 0 && ring.layout.shape.records {
            let record = ring.layout.finished(env as usize);
            let progress = record.progress(&ring.memory);
            let (number, episode) =
                (progress.episodes.saturating_sub(1), record.episode(&ring.memory, progress.extent));
            self.finished.push(Finished { env, number, episode });
        }
    }
}
