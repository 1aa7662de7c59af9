//! A rollout, as the client runs it.
//!
//! It goes in rounds, each of which takes every env as many steps further as a stretch holds. So one that is interrupted can
//! end with the same number of steps for all. Within a round, stretches are posted as others are read.

use super::Destination;
use super::queues::Queues;
use super::ragged::{Ending, Ragged};
use crate::ring::{Column, Place, Ring, STRETCH_STEPS, Shape, Task, TaskKind};
use std::collections::VecDeque;
use strum::VariantArray;
use weiss_rules::action::ActionId;
use weiss_rules::bots::Policy;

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
    /// The round's legal actions as they came, and where those of each step and env lie.
    ids: Vec<ActionId>,
    spans: Vec<[u32; 2]>,
    /// The round's finished games, each with its step and index.
    endings: Vec<((usize, usize), Ending)>,
}

impl Rollout {
    pub fn new(policy: Policy, steps: usize, slot: usize, shape: &Shape) -> Rollout {
        let lane = |lane| Lane {
            free: (0..shape.stretches()).map(|at| (lane * shape.stretches() + at) * STRETCH_STEPS).collect(),
            ..Lane::default()
        };
        let (lanes, ids, spans, endings) =
            ((0..shape.lanes as usize).map(lane).collect(), vec![], vec![], vec![]);
        Rollout { policy, slot, steps, steps_done: 0, round: 0, lanes, ids, spans, endings }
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
                let step = leg.step + self.read_stretch(&queues.ring, leg, row, envs.len(), destination);
                let ending = ragged.ending_of(&queues.ring, envs[leg.index]);
                self.endings.extend(ending.map(|ending| ((step, leg.index), ending)));
                let lane = &mut self.lanes[lane];
                lane.posted.pop_front();
                lane.free.push(row);
                if step < self.round {
                    lane.waiting.push_front(Leg { step, ..leg });
                }
            }
        }
        if self.lanes.iter().all(|lane| lane.waiting.is_empty() && lane.posted.is_empty()) {
            self.end_round(envs.len(), ragged);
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

    fn end_round(&mut self, envs: usize, ragged: &mut Ragged) {
        let count = self.ids.len();
        self.ids.resize(count + Ragged::PADDING, 0);
        for step in 0..self.round {
            let spans = self.spans[step * envs..][..envs].iter();
            ragged.add_step(spans.map(|&[start, count]| (&self.ids[start as usize..], count as usize)));
        }
        self.ids.clear();
        self.endings.sort_unstable_by_key(|&(place, _)| place);
        self.endings.drain(..).for_each(|(_, ending)| ragged.add_ending(&ending));
        self.steps_done += std::mem::take(&mut self.round);
    }
}
