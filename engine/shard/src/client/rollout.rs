//! A rollout, as the client runs it.
//!
//! It goes in rounds, each of which takes every env as many steps further as a stretch holds. So one that is interrupted can
//! end with the same number of steps for all. Within a round, stretches are posted as others are read.

use super::Destination;
use super::queues::Queues;
use super::ragged::{Ragged, Rarities};
use crate::ring::{Column, Place, Ring, STRETCH_STEPS, Shape, Task, TaskKind};
use std::collections::VecDeque;
use strum::VariantArray;
use weiss_rules::action::ActionId;
use weiss_rules::bots::Policy;
use weiss_rules::observation::tokens::ActionRecord;
use zerocopy::FromZeros;

/// The steps of one env that a round has yet to take.
#[derive(Clone, Copy)]
struct Leg {
    /// The env's index in the batch.
    index: usize,
    /// The first of them, counted from the round's start.
    step: usize,
}

#[derive(Default)]
struct Lane {
    waiting: VecDeque<Leg>,
    /// In the order posted, each with the number of its task and the first row of its stretch.
    posted: VecDeque<(Leg, u32, usize)>,
    /// The first row of each stretch that is not in use.
    free: Vec<usize>,
}

pub struct Rollout {
    policy: Policy,
    slot: usize,
    steps: usize,
    /// The steps before this round, and the round's own.
    pub steps_done: usize,
    round: usize,
    lanes: Vec<Lane>,
    /// The round's legal actions and their records as they came, and where those of each step and env lie.
    ids: Vec<ActionId>,
    records: Vec<ActionRecord>,
    spans: Vec<[u32; 2]>,
    /// What else came with the round's rows, each with the index of its row in the batch.
    rarities: Vec<(usize, Rarities)>,
}

impl Rollout {
    pub fn new(policy: Policy, steps: usize, slot: usize, shape: &Shape) -> Rollout {
        let lane = |lane| Lane {
            free: (0..shape.stretches()).map(|at| (lane * shape.stretches() + at) * STRETCH_STEPS).collect(),
            ..Lane::default()
        };
        let (lanes, (ids, records, spans, rarities)) =
            ((0..shape.lanes as usize).map(lane).collect(), Default::default());
        Rollout { policy, slot, steps, steps_done: 0, round: 0, lanes, ids, records, spans, rarities }
    }

    /// Makes the round under way the last.
    pub fn cut_short(&mut self) {
        self.steps = self.steps_done + self.round;
    }

    /// How many stretches have been posted and not read.
    pub fn under_way(&self) -> usize {
        self.lanes.iter().map(|lane| lane.posted.len()).sum()
    }

    /// Posts what there is room for, and begins a round if none is under way. Returns whether any step is left.
    pub fn post(&mut self, queues: &mut Queues, envs: &[u32]) -> bool {
        if self.round == 0 {
            self.round = (self.steps - self.steps_done).min(STRETCH_STEPS);
            if self.round == 0 {
                return false;
            }
            self.spans.resize(self.round * envs.len(), [0; 2]);
            for (index, &env) in envs.iter().enumerate() {
                self.lanes[queues.lane_of(env)].waiting.push_back(Leg { index, step: 0 });
            }
        }
        for lane in &mut self.lanes {
            while !lane.free.is_empty()
                && let Some(leg) = lane.waiting.pop_front()
                && let Some(row) = lane.free.pop()
            {
                let task = Task {
                    extra: (self.round - leg.step) as u64,
                    env: envs[leg.index],
                    row: row as u32,
                    value: self.policy as i32,
                    kind: TaskKind::Rollout as u8,
                    slot: self.slot as u8,
                    flags: 0,
                };
                lane.posted.push_back((leg, queues.write(task), row));
            }
        }
        queues.post();
        true
    }

    /// Reads the stretches that are done, and ends the round if they were its last.
    pub fn read(
        &mut self,
        queues: &Queues,
        envs: &[u32],
        ragged: &mut Ragged,
        destination: &mut impl Destination,
    ) {
        for lane in 0..self.lanes.len() {
            while let Some(&(leg, task, row)) = self.lanes[lane].posted.front()
                && queues.is_done(envs[leg.index], task)
            {
                let steps = self.read_stretch(&queues.ring, leg, row, envs.len(), destination);
                let (step, last) = (leg.step + steps, Place { slot: self.slot, row: row + steps - 1 });
                if let Some(rarities) = ragged.rarities_of(&queues.ring, envs[leg.index], last) {
                    self.rarities.push(((self.steps_done + step - 1) * envs.len() + leg.index, rarities));
                }
                let lane = &mut self.lanes[lane];
                lane.posted.pop_front();
                lane.free.push(row);
                if step < self.round {
                    lane.waiting.push_front(Leg { step, ..leg });
                }
            }
        }
        if self.lanes.iter().all(|lane| lane.waiting.is_empty() && lane.posted.is_empty()) {
            self.end_round(envs.len(), &queues.ring.layout.shape, ragged);
        }
    }

    /// Returns how many steps it has.
    fn read_stretch(
        &mut self,
        ring: &Ring,
        leg: Leg,
        row: usize,
        envs: usize,
        destination: &mut impl Destination,
    ) -> usize {
        let stretch = ring.stretch(row).expect("it is one of the lane's");
        let index = stretch.index();
        let ends = &index.ends()[..index.ends().len().min(self.round - leg.step)];
        let (first, mut start) = (self.ids.len(), 0);
        for (step, &end) in (leg.step..).zip(ends) {
            self.spans[step * envs + leg.index] = [first as u32 + u32::from(start), (end - start).into()];
            start = end;
        }
        self.ids.resize(first + usize::from(start), 0);
        stretch.read_ids(&mut self.ids[first..]);
        if ring.layout.shape.action_records {
            self.records.resize(self.ids.len(), ActionRecord::new_zeroed());
            stretch.read_records(&mut self.records[first..]);
        }

        let target = (self.steps_done + leg.step) * envs + leg.index;
        for &column in Column::VARIANTS {
            let source = ring.entry(Place { slot: self.slot, row }, column);
            let mut copy = |bytes: usize| {
                for step in 0..ends.len() {
                    let room = destination.room(column, (target + step * envs) * bytes, bytes);
                    ring.memory.read_into(source + step * bytes, room);
                }
            };
            // A copy of a size that the compiler knows is one instruction.
            match column.row_bytes(&ring.layout.shape) {
                0 => {}
                1 => copy(1),
                4 => copy(4),
                8 => copy(8),
                bytes => copy(bytes),
            }
        }
        ends.len()
    }

    fn end_round(&mut self, envs: usize, shape: &Shape, ragged: &mut Ragged) {
        self.ids.extend([0; Ragged::PADDING]);
        if shape.action_records {
            self.records.resize(self.ids.len(), ActionRecord::new_zeroed());
        }
        (0..self.round)
            .for_each(|step| ragged.add_step((&self.ids, &self.records), &self.spans[step * envs..][..envs]));
        self.ids.clear();
        self.records.clear();
        self.rarities.sort_unstable_by_key(|&(row, _)| row);
        self.rarities.drain(..).for_each(|(row, rarities)| ragged.add_rarities(row, rarities));
        self.steps_done += std::mem::take(&mut self.round);
    }
}
