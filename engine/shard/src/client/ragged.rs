//! The parts of a batch whose size depends on the games.

use super::LOOKAHEAD;
use crate::prefetch::fetch;
use crate::ring::{
    Column, ENDED, FIRST_IDS, FIRST_RECORDS, LATEST, Legal, ObsFormat, Place, RECORDED, Ring, SPILLED, Shape,
};
use serde::Serialize;
use weiss_rules::action::{ActionId, MAX_LEGAL};
use weiss_rules::episode::Episode;
use weiss_rules::observation::tokens::{ActionRecord, Effect};

/// A game that ended and was sampled for a replay.
#[derive(Serialize)]
pub struct Finished {
    env: u32,
    number: u64,
    episode: Episode,
}

/// An effect that its observation had no room for.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Spilled {
    /// The index of that observation among the batch's rows, or among its final observations, counting through all axes.
    row: u64,
    effect: Effect,
}

fn spilled(row: usize, effects: Vec<Effect>) -> impl Iterator<Item = Spilled> {
    effects.into_iter().map(move |effect| Spilled { row: row as u64, effect })
}

/// What seldom comes with a row.
pub struct Rarities {
    env: u32,
    /// Both seats' last observations, if a game has ended.
    finals: Vec<u8>,
    /// The effects beside each of those, and beside the row.
    effects: [Vec<Effect>; 3],
}

#[derive(Default)]
pub struct Ragged {
    /// Whether legal ids are wanted.
    pub packs_legal: bool,
    pub legal_ids: Vec<ActionId>,
    /// One more than the rows, for each step.
    pub legal_offsets: Vec<u32>,
    /// One for each of `legal_ids`, if the ring has any.
    pub action_records: Vec<ActionRecord>,
    /// The effects beside the rows, and those beside the final observations.
    pub more_effects: [Vec<Spilled>; 2],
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
        clear(&mut self.action_records, if shape.action_records { envs * MAX_LEGAL } else { 0 });
        self.more_effects.iter_mut().for_each(Vec::clear);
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

    /// Adds one step's. `place` says where the row of each index lies.
    pub fn gather(&mut self, ring: &Ring, envs: &[u32], place: impl Fn(usize) -> Place) {
        if self.packs_legal {
            self.legal_offsets.push(self.legal_ids.len() as u32);
        }
        for (row, &env) in envs.iter().enumerate() {
            if let Some(&later) = envs.get(row + LOOKAHEAD) {
                fetch::<Legal>(ring.memory.address(ring.layout.legal(later as usize)));
                if let Some(records) = ring.action_records_address(later as usize) {
                    fetch::<[ActionRecord; FIRST_RECORDS]>(records);
                }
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
                if ring.layout.shape.action_records {
                    ring.read_action_records(
                        env as usize,
                        self.legal_ids.len() - start,
                        &mut self.action_records,
                    );
                }
                self.legal_offsets.push(self.legal_ids.len() as u32);
            }
            if legal.ending != 0 {
                let (mut finals, has_ended) =
                    (std::mem::take(&mut self.final_obs), legal.ending & ENDED != 0);
                let effects = self.read_rarities(ring, env, place(row), &mut finals);
                self.final_obs = finals;
                self.note_rarities(row, has_ended.then_some(env), effects);
            }
        }
    }

    /// Adds one step's legal actions. Each row has so many of the padded lists, from a start on.
    pub fn add_step(&mut self, (ids, records): (&[ActionId], &[ActionRecord]), rows: &[[u32; 2]]) {
        #[inline(always)]
        fn add<T: Copy, const N: usize>(list: &mut Vec<T>, from: &[T], [start, count]: [u32; 2]) {
            let (from, count, len) = (&from[start as usize..], count as usize, list.len());
            if count > N {
                return list.extend_from_slice(&from[..count]);
            }
            list.extend_from_slice(&from[..N]);
            list.truncate(len + count);
        }
        if self.packs_legal {
            self.legal_offsets.push(self.legal_ids.len() as u32);
            for &span in rows {
                add::<_, { Self::PADDING }>(&mut self.legal_ids, ids, span);
                if !records.is_empty() {
                    add::<_, FIRST_RECORDS>(&mut self.action_records, records, span);
                }
                self.legal_offsets.push(self.legal_ids.len() as u32);
            }
        }
    }

    /// What came with the env's latest row, which lies at `place`, if anything did. A finished game's record is kept at once.
    pub fn rarities_of(&mut self, ring: &Ring, env: u32, place: Place) -> Option<Rarities> {
        (ring.legal(env as usize).ending != 0).then(|| {
            let mut finals = Vec::new();
            let effects = self.read_rarities(ring, env, place, &mut finals);
            Rarities { env, finals, effects }
        })
    }

    /// `row` is the index in the batch of the row that they came with.
    pub fn add_rarities(&mut self, row: usize, Rarities { env, finals, effects }: Rarities) {
        self.final_obs.extend_from_slice(&finals);
        self.note_rarities(row, (!finals.is_empty()).then_some(env), effects);
    }

    /// Adds any final observations to `finals`, and returns the effects as [`Rarities`] has them.
    fn read_rarities(
        &mut self,
        ring: &Ring,
        env: u32,
        place: Place,
        finals: &mut Vec<u8>,
    ) -> [Vec<Effect>; 3] {
        let (shape, index, mut effects) = (ring.layout.shape, env as usize, <[Vec<Effect>; 3]>::default());
        let (ending, bytes, start) = (ring.legal(index).ending, shape.observation_bytes(), finals.len());
        if ending & ENDED != 0 {
            finals.resize(start + 2 * bytes, 0);
            ring.memory.read_into(ring.layout.finals(index), &mut finals[start..]);
            self.keep_record(ring, env);
        }
        if shape.obs == ObsFormat::Tokens {
            for seat in (0..2).filter(|_| ending & ENDED != 0) {
                effects[seat] = ring.more_effects(index, seat, ring.layout.finals(index) + seat * bytes);
            }
            if ending & SPILLED != 0 {
                effects[LATEST] = ring.more_effects(index, LATEST, ring.entry(place, Column::Obs));
            }
        }
        effects
    }

    /// `ended` is the row's env, if its game has ended.
    fn note_rarities(&mut self, row: usize, ended: Option<u32>, [first, second, latest]: [Vec<Effect>; 3]) {
        let finals = 2 * self.final_envs.len();
        self.more_effects[0].extend(spilled(row, latest));
        self.more_effects[1].extend(spilled(finals, first).chain(spilled(finals + 1, second)));
        self.final_envs.extend(ended);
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
