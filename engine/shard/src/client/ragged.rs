//! The parts of a batch whose size depends on the games.

use super::endings::Endings;
use crate::ring::{CROWDED, Column, ENDED, LATEST, Labels, ObsFormat, Place, Ring, SPILLED, Shape};
use weiss_rules::action::{ActionId, MAX_LEGAL};
use weiss_rules::observation::tokens::{ActionRecord, Effect};
use zerocopy::IntoBytes;

/// A game that ended in a batch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FinalGame {
    /// The index of its last row among the batch's, counting through all axes.
    row: u64,
    labels: Labels,
    values: [f32; 2],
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

/// What seldom comes with a row of a rollout. It is read at once, and added to the batch when the rows before it have been.
pub struct Rarities(Ragged);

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
    pub final_games: Vec<FinalGame>,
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
        clear(&mut self.final_games, envs);
    }

    /// Adds one step's. `runs` says where its rows lie, a task's together, and `first` is the index of the first in the batch.
    pub fn gather(&mut self, ring: &Ring, runs: &[Place], first: usize, endings: &mut Endings) {
        self.gather_decisions(ring, runs, first);
        for_each_flagged(ring, runs, first, ENDED, |place, row, flags| {
            self.add_ending(ring, place, row, flags, endings)
        });
    }

    /// As [`Self::gather`], without the games that ended.
    pub fn gather_decisions(&mut self, ring: &Ring, runs: &[Place], first: usize) {
        if ring.layout.shape.legal_ids {
            self.legal.mark();
            runs.iter().for_each(|&run| self.legal.add_rows(ring, run, |index| run.env + index));
        }
        if ring.layout.shape.obs == ObsFormat::Tokens {
            for_each_flagged(ring, runs, first, SPILLED, |place, row, _| self.add_effects(ring, place, row));
        }
    }

    /// Adds the effects beside the observation at a place, which is that of this row of the batch.
    pub fn add_effects(&mut self, ring: &Ring, place: Place, row: usize) {
        let offset = ring.layout.cell(place.slot, place.row, Column::Obs);
        self.more_effects[0].extend(spilled(row, ring.more_effects(place.env, LATEST, offset)));
    }

    fn add_ending(&mut self, ring: &Ring, place: Place, row: usize, flags: u16, endings: &mut Endings) {
        let Some(ending) = endings.note(ring, place.env as u32, flags) else { return };
        let (bytes, finals, start) =
            (ring.layout.shape.observation_bytes(), ring.layout.finals(place.env), self.final_obs.len());
        self.final_obs.resize(start + 2 * bytes, 0);
        ring.memory.read_into(finals, &mut self.final_obs[start..]);
        for seat in (0..2).filter(|_| ring.layout.shape.obs == ObsFormat::Tokens) {
            let effects = ring.more_effects(place.env, seat, finals + seat * bytes);
            self.more_effects[1].extend(spilled(2 * self.final_games.len() + seat, effects));
        }
        self.final_games.push(FinalGame { row: row as u64, labels: ending.labels, values: ending.values });
    }

    /// Adds those of a later row than any so far.
    pub fn add_rarities(&mut self, Rarities(other): Rarities) {
        let ([of_row, of_finals], before) = (other.more_effects, 2 * self.final_games.len() as u64);
        self.more_effects[0].extend(of_row);
        self.more_effects[1]
            .extend(of_finals.into_iter().map(|effect| Spilled { row: before + effect.row, ..effect }));
        self.final_obs.extend(other.final_obs);
        self.final_games.extend(other.final_games);
    }
}

impl Rarities {
    /// What came with an env's latest row, which is this row of the batch and whose note has these flags, if anything did.
    pub fn of(ring: &Ring, place: Place, row: usize, flags: u16, endings: &mut Endings) -> Option<Rarities> {
        (flags & (ENDED | SPILLED) != 0).then(|| {
            let mut ragged = Ragged::default();
            ragged.add_ending(ring, place, row, flags, endings);
            if flags & SPILLED != 0 && ring.layout.shape.obs == ObsFormat::Tokens {
                ragged.add_effects(ring, place, row);
            }
            Rarities(ragged)
        })
    }
}

/// Visits each row that has the flag, with its place, its index in the batch and all its flags.
#[inline(always)]
fn for_each_flagged(
    ring: &Ring,
    runs: &[Place],
    mut first: usize,
    flag: u16,
    mut visit: impl FnMut(Place, usize, u16),
) {
    for &run in runs {
        let notes = ring.margin(run).notes;
        for index in (0..run.rows).filter(|&index| notes.get(index).flags & flag != 0) {
            visit(
                Place { row: run.row + index, env: run.env + index, ..run },
                first + index,
                notes.get(index).flags,
            );
        }
        first += run.rows;
    }
}
