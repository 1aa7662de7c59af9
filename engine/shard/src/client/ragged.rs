//! The parts of a batch whose size depends on the games.

use crate::ring::{CROWDED, Column, ENDED, LATEST, ObsFormat, Place, RECORDED, Ring, SPILLED, Shape};
use serde::Serialize;
use weiss_rules::action::{ActionId, MAX_LEGAL};
use weiss_rules::episode::Episode;
use weiss_rules::observation::tokens::{ActionRecord, Effect};
use zerocopy::IntoBytes;

/// A game that ended and was sampled for a replay.
#[derive(Serialize)]
pub struct Finished {
    env: u32,
    number: u64,
    episode: Episode,
}

/// An effect that its observation had no room for.
#[derive(Clone, Copy, IntoBytes)]
#[repr(C, packed)]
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

/// The legal actions of some rows, one row after another.
#[derive(Default)]
pub struct LegalActions {
    /// Their ids.
    pub ids: Vec<ActionId>,
    /// One for each id, if the ring has any.
    pub records: Vec<ActionRecord>,
    /// Where each row's end.
    pub offsets: Vec<u32>,
}

impl LegalActions {
    /// Notes that a row begins here.
    pub fn mark(&mut self) {
        self.offsets.push(self.ids.len() as u32);
    }

    /// Adds those of a task's rows. `env_of` gives the env of each.
    pub(crate) fn add_rows(&mut self, ring: &Ring, place: Place, env_of: impl Fn(usize) -> usize) {
        let (margin, has_records) = (ring.margin(place), ring.layout.shape.has_action_records());
        let (mut row, mut start) = (0, 0);
        while row < place.rows {
            // The rows up to a crowded one are taken together.
            let (before, mut end, mut crowded) = (self.ids.len() - start, start, None);
            while row < place.rows && crowded.is_none() {
                let note = margin.notes.get(row);
                end = (end + usize::from(note.packed)).min(margin.ids.count());
                self.offsets.push((before + end) as u32);
                (crowded, row) = ((note.flags & CROWDED != 0).then_some(row), row + 1);
            }
            margin.ids.part(start, end - start).append_to(&mut self.ids);
            if has_records {
                margin.records.part(start, end - start).append_to(&mut self.records);
            }
            if let Some(row) = crowded {
                self.add_crowded(ring, env_of(row));
            }
            start = end;
        }
    }

    #[cold]
    fn add_crowded(&mut self, ring: &Ring, env: usize) {
        let mut room = [0; MAX_LEGAL];
        let ids = ring.legal(env, &mut room);
        self.ids.extend_from_slice(ids);
        if ring.layout.shape.has_action_records() {
            ring.spilled_records(env, ids.len()).append_to(&mut self.records);
        }
        self.offsets.pop();
        self.mark();
    }

    /// Adds a row that has so many of the other's actions, from a start on. The other has [`PADDING`] after its last.
    #[inline(always)]
    pub fn add_from(&mut self, other: &LegalActions, [start, count]: [u32; 2]) {
        #[inline(always)]
        fn add<T: Copy>(list: &mut Vec<T>, from: &[T], count: usize) {
            let len = list.len();
            if count > PADDING {
                return list.extend_from_slice(&from[..count]);
            }
            list.extend_from_slice(&from[..PADDING]);
            list.truncate(len + count);
        }
        add(&mut self.ids, &other.ids[start as usize..], count as usize);
        if !other.records.is_empty() {
            add(&mut self.records, &other.records[start as usize..], count as usize);
        }
        self.mark();
    }
}

/// How many actions are copied at once, whatever their count, since a copy of a length that cannot be predicted costs more.
pub const PADDING: usize = 16;

#[derive(Default)]
pub struct Ragged {
    /// A step's offsets begin with where its first row's actions do.
    pub legal: LegalActions,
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
    /// Leaves just the room that one step can need, so that a step allocates nothing and a rollout's memory goes back.
    pub fn clear(&mut self, shape: &Shape) {
        fn clear<T>(list: &mut Vec<T>, room: usize) {
            list.clear();
            list.shrink_to(room);
            list.reserve_exact(room);
        }
        let envs = shape.num_envs as usize;
        let most = |is_there: bool| usize::from(is_there) * envs * MAX_LEGAL;
        clear(&mut self.legal.ids, most(shape.legal_ids));
        clear(&mut self.legal.records, most(shape.has_action_records()));
        clear(&mut self.legal.offsets, envs + 1);
        self.more_effects.iter_mut().for_each(Vec::clear);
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

    /// Adds one step's. `runs` says where its rows lie, a task's together.
    pub fn gather(&mut self, ring: &Ring, runs: &[Place]) {
        let (has_ids, mut first) = (ring.layout.shape.legal_ids, 0);
        if has_ids {
            self.legal.mark();
        }
        for &run in runs {
            if has_ids {
                self.legal.add_rows(ring, run, |index| run.env + index);
            }
            let notes = ring.margin(run).notes;
            for index in (0..run.rows).filter(|&index| notes.get(index).flags & (ENDED | SPILLED) != 0) {
                let (flags, mut finals) = (notes.get(index).flags, std::mem::take(&mut self.final_obs));
                let place = Place { row: run.row + index, env: run.env + index, ..run };
                let effects = self.read_rarities(ring, place, flags, &mut finals);
                self.final_obs = finals;
                self.note_rarities(first + index, (flags & ENDED != 0).then_some(place.env as u32), effects);
            }
            first += run.rows;
        }
    }

    /// What came with an env's latest row, whose note has these flags, if anything did. A finished game's record is kept at once.
    pub fn rarities_of(&mut self, ring: &Ring, place: Place, flags: u16) -> Option<Rarities> {
        (flags & (ENDED | SPILLED) != 0).then(|| {
            let mut finals = Vec::new();
            let effects = self.read_rarities(ring, place, flags, &mut finals);
            Rarities { env: place.env as u32, finals, effects }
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
        place: Place,
        flags: u16,
        finals: &mut Vec<u8>,
    ) -> [Vec<Effect>; 3] {
        let (shape, index, mut effects) = (ring.layout.shape, place.env, <[Vec<Effect>; 3]>::default());
        let (bytes, start) = (shape.observation_bytes(), finals.len());
        if flags & ENDED != 0 {
            finals.resize(start + 2 * bytes, 0);
            ring.memory.read_into(ring.layout.finals(index), &mut finals[start..]);
            self.keep_record(ring, index as u32, flags);
        }
        if shape.obs == ObsFormat::Tokens {
            for seat in (0..2).filter(|_| flags & ENDED != 0) {
                effects[seat] = ring.more_effects(index, seat, ring.layout.finals(index) + seat * bytes);
            }
            if flags & SPILLED != 0 {
                effects[LATEST] =
                    ring.more_effects(index, LATEST, ring.layout.cell(place.slot, place.row, Column::Obs));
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

    /// Keeps the record of the game that ended in the env's latest row, if the flags of its note say that there is one.
    pub fn keep_record(&mut self, ring: &Ring, env: u32, flags: u16) {
        if flags & RECORDED != 0 && ring.layout.shape.records {
            let record = ring.layout.finished(env as usize);
            let progress = record.progress(&ring.memory);
            let (number, episode) =
                (progress.episodes.saturating_sub(1), record.episode(&ring.memory, progress.extent));
            self.finished.push(Finished { env, number, episode });
        }
    }
}
